/*
 * The `test` kernel, as plain loops that the compiler vectorizes. Each kernel file includes this
 * once and supplies its own `add_turbulence`.
 */
#ifndef FELL_RECIPE_TUNED_KERNEL_LOOPS_H
#define FELL_RECIPE_TUNED_KERNEL_LOOPS_H

#include "base/integer.h"
#include "recipe/tuned/kernels.h"

#include <math.h>

static void add_turbulence(const fell_plan *plan, const fell_turbulence_pass *pass,
                           fell_block block);

/* Tells the compiler that no loop needs a scalar tail. */
static inline size_t whole_vectors(size_t count)
{
    return count & ~(size_t)(FELL_LANES - 1);
}

/* n / d for any d but 0 and -1, given 1.0 / d. The half keeps rounding from crossing an integer. */
static inline int32_t quotient(int32_t n, double reciprocal)
{
    return (int32_t)((n + copysign(0.5, n)) * reciprocal);
}

/* fell_fixed_mul for a factor of at most 1.0, without leaving 32 bits. */
static inline int32_t scaled(int32_t value, int32_t factor)
{
    const uint32_t size = fell_magnitude(value);
    const uint32_t by = fell_magnitude(factor);
    const uint32_t product = (size >> 16) * by + ((size & 0xFFFF) * by >> 16);
    return (int32_t)((value ^ factor) < 0 ? -product : product);
}

static inline void rotate(int32_t *restrict p, int32_t *restrict q, size_t count, int32_t cosine,
                          int32_t sine)
{
    for (size_t i = 0; i < whole_vectors(count); i++) {
        const int32_t turned = fell_sub(scaled(p[i], cosine), scaled(q[i], sine));
        q[i] = fell_add(scaled(q[i], cosine), scaled(p[i], sine));
        p[i] = turned;
    }
}

static inline void scale_and_shift(int32_t *values, size_t count, int32_t scale, int32_t shift)
{
    for (size_t i = 0; i < whole_vectors(count); i++)
        values[i] = fell_sub(fell_mul(values[i], scale), shift);
}

/* From fixed point to u or v. LegacyClonk rounds negative halves down. */
static inline void zoom_and_shift(int32_t *values, size_t count, int32_t zoom, int32_t shift,
                                  int32_t legacy)
{
    for (size_t i = 0; i < whole_vectors(count); i++) {
        const int32_t half = FELL_FIXED_ONE / 2 - (legacy & (values[i] < 0));
        const int32_t rounded =
            (values[i] >> 16) * zoom + (((values[i] & 0xFFFF) * zoom + half) >> 16);
        /* A product of exactly minus one half rounds to 0 in both engines. */
        const bool tie_at_zero = rounded == -1 && fell_mul(values[i], zoom) == -FELL_FIXED_ONE / 2;
        values[i] = fell_sub(rounded + tie_at_zero, shift);
    }
}

static inline void locate(const fell_plan *plan, const fell_probe *probe, fell_block block)
{
    const fell_layer *layer = probe->layer;
    if (!probe->transformed) {
        scale_and_shift(block.x, block.count, layer->zoom_x, probe->shift_u);
        scale_and_shift(block.y, block.count, layer->zoom_y, probe->shift_v);
        return;
    }
    scale_and_shift(block.x, block.count, FELL_FIXED_ONE, 0);
    scale_and_shift(block.y, block.count, FELL_FIXED_ONE, 0);
    for (size_t i = 0; i < probe->pass_count; i++)
        add_turbulence(plan, &probe->passes[i], block);
    if (layer->rotate != 0)
        rotate(block.x, block.y, block.count, probe->cosine, probe->sine);
    const int32_t legacy = plan->scene->recipe->engine == FELL_ENGINE_LEGACYCLONK;
    zoom_and_shift(block.x, block.count, layer->zoom_x, probe->shift_u, legacy);
    zoom_and_shift(block.y, block.count, layer->zoom_y, probe->shift_v, legacy);
}

static inline void test_bounds(const fell_probe *probe, const int32_t *restrict u,
                               const int32_t *restrict v, int32_t *restrict hit, size_t count)
{
    const int32_t any =
        probe->bounds_u.low <= probe->bounds_u.high && probe->bounds_v.low <= probe->bounds_v.high;
    const uint32_t left = (uint32_t)probe->bounds_u.low;
    const uint32_t top = (uint32_t)probe->bounds_v.low;
    const uint32_t width = (uint32_t)(probe->bounds_u.high - probe->bounds_u.low);
    const uint32_t height = (uint32_t)(probe->bounds_v.high - probe->bounds_v.low);
    for (size_t i = 0; i < whole_vectors(count); i++)
        hit[i] = any & ((uint32_t)u[i] - left <= width) & ((uint32_t)v[i] - top <= height);
}

/* A number divides by m = odd * 2^twos if, times 1/odd and rotated by twos, it is at most max/m. */
static inline void test_random(const fell_layer *layer, const int32_t *restrict u,
                               const int32_t *restrict v, int32_t *restrict hit, size_t count)
{
    const int32_t seed = layer->seed;
    const uint32_t modulus = fell_magnitude(fell_add(layer->a, 2));
    const uint32_t twos = (uint32_t)fell_lowest_bit(modulus);
    /* Of a whole division, gcc would make a test for overflow, which it cannot vectorize. */
    const uint32_t max = (uint32_t)((double)UINT32_MAX / modulus);
    uint32_t inverse = modulus >> twos;
    for (int round = 0; round < 4; round++)
        inverse *= 2 - (modulus >> twos) * inverse;
    for (size_t i = 0; i < whole_vectors(count); i++) {
        const int32_t noise = fell_shape_noise(seed, u[i], v[i]);
        const uint32_t product = fell_magnitude(noise) / 17 * inverse;
        hit[i] &= (product >> twos | product << (-twos & 31)) <= max;
    }
}

static inline void test_stripes(fell_stripes stripes, int32_t phase, const int32_t *restrict at,
                                int32_t *restrict hit, size_t count)
{
    const double reciprocal = 1.0 / stripes.period;
    for (size_t i = 0; i < whole_vectors(count); i++) {
        const int32_t n = fell_abs(fell_add(at[i], phase));
        hit[i] &= n - quotient(n, reciprocal) * stripes.period < stripes.width;
    }
}

typedef struct orbits {
    double start_real[FELL_LANES], start_imaginary[FELL_LANES];
    double real[FELL_LANES], imaginary[FELL_LANES];
    double seen_real[FELL_LANES], seen_imaginary[FELL_LANES];
    int64_t bounded[FELL_LANES], cycles[FELL_LANES];
} orbits;

/* Whether some orbit has neither escaped nor come back to exactly where it once was. */
static inline bool advance_orbits(orbits *z, uint32_t rounds)
{
    for (uint32_t round = 0; round < rounds; round++) {
#pragma GCC unroll 1
        for (size_t i = 0; i < FELL_LANES; i++) {
            const double was = z->real[i];
            const double real = was * was - z->imaginary[i] * z->imaginary[i] + z->start_real[i];
            const double imaginary = 2 * was * z->imaginary[i] + z->start_imaginary[i];
            z->real[i] = real;
            z->imaginary[i] = imaginary;
            z->bounded[i] &= !(real * real + imaginary * imaginary > 4);
            z->cycles[i] |= (real == z->seen_real[i]) & (imaginary == z->seen_imaginary[i]);
        }
    }
    int64_t open = 0;
    for (size_t i = 0; i < FELL_LANES; i++)
        open |= z->bounded[i] & ~z->cycles[i];
    return open != 0;
}

static inline void test_mandel_lanes(const fell_layer *layer, const int32_t *u, const int32_t *v,
                                     int32_t *hit)
{
    enum {
        STRIDE = 4
    };
    orbits z;
    for (size_t i = 0; i < FELL_LANES; i++) {
        z.real[i] = z.start_real[i] = fell_mandel_start(u[i], layer->box.width, layer->zoom_x);
        z.imaginary[i] = z.start_imaginary[i] =
            fell_mandel_start(v[i], layer->box.height, layer->zoom_y);
        z.bounded[i] = hit[i];
        z.cycles[i] = 0;
    }
    const uint32_t rounds = fell_mandel_rounds(layer);
    for (uint32_t done = 0; done < rounds; done += STRIDE) {
        for (size_t i = 0; (done & (done - 1)) == 0 && i < FELL_LANES; i++) {
            z.seen_real[i] = z.real[i];
            z.seen_imaginary[i] = z.imaginary[i];
        }
        if (!advance_orbits(&z, rounds - done < STRIDE ? rounds - done : STRIDE))
            break;
    }
    for (size_t i = 0; i < FELL_LANES; i++)
        hit[i] = (int32_t)z.bounded[i];
}

enum {
    POLY_ODD = 1,
    POLY_ON_EDGE = 2,
    POLY_LEVEL_WITH_CORNER = 4,
};

static inline void cross_edge(fell_point from, fell_point to, const int32_t *restrict u,
                              const int32_t *restrict v, int32_t *restrict state, size_t count)
{
    const int32_t left = fell_min(from.x, to.x);
    const int32_t right = fell_max(from.x, to.x);
    const int32_t run = fell_sub(to.x, from.x);
    const double reciprocal = to.y == from.y ? 0 : 1.0 / fell_sub(to.y, from.y);
    for (size_t i = 0; i < whole_vectors(count); i++) {
        const int32_t straddles = (from.y < v[i]) ^ (v[i] >= to.y);
        const int32_t beside = (u[i] >= left) & (u[i] <= right);
        const int32_t x =
            fell_add(quotient(fell_mul(run, fell_sub(v[i], from.y)), reciprocal), from.x);
        const int32_t crosses = straddles & ((u[i] < left) | (beside & (u[i] < x)));
        state[i] = (state[i] ^ crosses) | (straddles & beside & (u[i] == x)) * POLY_ON_EDGE |
                   (v[i] == to.y) * POLY_LEVEL_WITH_CORNER;
    }
}

/* Only a position that is level with a corner needs the games' special cases. */
static inline void test_poly(const fell_layer *layer, fell_block block)
{
    int32_t state[FELL_BLOCK] = {0};
    int32_t top = INT32_MAX;
    int32_t bottom = INT32_MIN;
    for (size_t i = 0; i < whole_vectors(block.count); i++) {
        top = fell_min(top, block.y[i]);
        bottom = fell_max(bottom, block.y[i]);
    }
    const size_t corners = layer->point_count;
    fell_point from =
        corners > layer->point_comes_first ? layer->points[corners - 1] : (fell_point){0};
    for (size_t i = 0; i < corners; from = layer->points[i++]) {
        const fell_point to = layer->points[i];
        if (fell_max(from.y, to.y) >= top && fell_min(from.y, to.y) <= bottom)
            cross_edge(from, to, block.x, block.y, state, block.count);
    }
    for (size_t i = 0; i < block.count; i++)
        block.hit[i] &= state[i] & POLY_LEVEL_WITH_CORNER
                            ? fell_shape_poly(layer, block.x[i], block.y[i], NULL)
                            : state[i] != 0;
}

static inline void divide(int32_t *values, size_t count, int32_t divisor)
{
    const double reciprocal = 1.0 / divisor;
    for (size_t i = 0; i < whole_vectors(count); i++)
        values[i] = quotient(values[i], reciprocal);
}

static inline void test_pattern(const fell_plan *plan, const fell_layer *layer,
                                const int32_t *restrict u, const int32_t *restrict v,
                                int32_t *restrict hit, size_t count)
{
    const int32_t seed = layer->seed;
    const int32_t a = layer->a;
    count = whole_vectors(count);
    switch (layer->algorithm) {
    case FELL_ALGO_CHECKER:
        for (size_t i = 0; i < count; i++)
            hit[i] &= fell_shape_checker(u[i], v[i]);
        break;
    case FELL_ALGO_BOZO:
        for (size_t i = 0; i < count; i++)
            hit[i] &= fell_shape_bozo(seed, a, u[i], v[i]);
        break;
    case FELL_ALGO_SIN:
        for (size_t i = 0; i < count; i++)
            hit[i] &= v[i] > fell_plan_wave(plan, u[i] / 100);
        break;
    case FELL_ALGO_GRADIENT:
        for (size_t i = 0; i < count; i++)
            hit[i] = hit[i] && fell_shape_gradient(layer->box.width, u[i], v[i]);
        break;
    case FELL_ALGO_SCRIPT:
        for (size_t i = 0; i < count; i++)
            hit[i] = hit[i] && fell_shape_script(plan->scene, layer, u[i], v[i]);
        break;
    default: /* `solid`, or an `rndall` that is true: culling has dealt with the others. */
        break;
    }
}

static void test(const fell_plan *plan, const fell_probe *probe, fell_block block)
{
    const fell_layer *layer = probe->layer;
    const fell_stripes stripes = fell_shape_stripes(layer);
    locate(plan, probe, block);
    test_bounds(probe, block.x, block.y, block.hit, block.count);
    switch (layer->algorithm) {
    case FELL_ALGO_RANDOM:
        test_random(layer, block.x, block.y, block.hit, block.count);
        break;
    case FELL_ALGO_RNDCHECKER:
        for (size_t i = 0; i < whole_vectors(block.count); i++)
            block.x[i] /= FELL_CHECKER_SIDE;
        for (size_t i = 0; i < whole_vectors(block.count); i++)
            block.y[i] /= FELL_CHECKER_SIDE;
        test_random(layer, block.x, block.y, block.hit, block.count);
        break;
    case FELL_ALGO_BOXES:
        test_stripes(stripes, stripes.phase_v, block.y, block.hit, block.count);
        test_stripes(stripes, stripes.phase_u, block.x, block.hit, block.count);
        break;
    case FELL_ALGO_LINES:
        test_stripes(stripes, stripes.phase_u, block.x, block.hit, block.count);
        break;
    case FELL_ALGO_MANDEL:
        for (size_t i = 0; i < block.count; i += FELL_LANES)
            test_mandel_lanes(layer, block.x + i, block.y + i, block.hit + i);
        break;
    case FELL_ALGO_POLY:
        test_poly(layer, block);
        break;
    case FELL_ALGO_BORDER:
        divide(block.x, block.count, layer->zoom_x);
        divide(block.y, block.count, layer->zoom_y);
        break;
    default:
        test_pattern(plan, layer, block.x, block.y, block.hit, block.count);
        break;
    }
}

#endif
