/*
 * Where a map script spends most of its time, as plain loops that compilers vectorize. A file for
 * each instruction set includes this once.
 */
#ifndef FELL_RECIPE_CLONK_MAPALGO_LOOPS_H
#define FELL_RECIPE_CLONK_MAPALGO_LOOPS_H

#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

#include <math.h>

#define MULTIPLIER 214013

/* Dividing by multiplying (Granlund and Montgomery), for magnitudes up to 2^31. A factor of 0 is
 * for 1 and -1. */
typedef struct divisor {
    int32_t value;
    uint32_t factor, shift; /* After the product's high half is taken. */
} divisor;

static divisor divisor_of(int32_t value)
{
    const uint32_t magnitude = fell_magnitude(value);
    if (magnitude == 1)
        return (divisor){value, 0, 0};

    uint32_t shift = 0;
    while (UINT64_C(2) << shift < magnitude)
        shift++;
    return (divisor){value, (uint32_t)(((UINT64_C(1) << (32 + shift)) + magnitude - 1) / magnitude),
                     shift};
}

static inline uint32_t divide_magnitude(uint32_t a, divisor b)
{
    return ((uint32_t)((uint64_t)a * b.factor >> 32) >> b.shift) | (b.factor ? 0 : a);
}

/* As `a / b` in the game. */
static inline int32_t quotient(int32_t a, divisor b)
{
    const uint32_t magnitude = divide_magnitude(fell_magnitude(a), b);
    return (int32_t)((a ^ b.value) < 0 ? 0 - magnitude : magnitude);
}

static inline int32_t rest(int32_t a, divisor b)
{
    return fell_sub(a, fell_mul(quotient(a, b), b.value));
}

static inline int32_t floor_quotient(int32_t a, divisor b)
{
    return fell_sub(quotient(a, b), rest(a, b) < 0);
}

/* The game's idea of it, which gives `b` and not 0 for a negative multiple of `b`. */
static inline int32_t modulo(int32_t a, divisor b)
{
    const uint32_t magnitude = fell_magnitude(a);
    const uint32_t left = magnitude - divide_magnitude(magnitude, b) * fell_magnitude(b.value);
    return (int32_t)(a < 0 ? (uint32_t)b.value - left : left);
}

static inline int32_t hash(int32_t seed, int32_t x, int32_t y, divisor range)
{
    return modulo(fell_mul(seed ^ fell_mul(x, MULTIPLIER), MULTIPLIER) ^ fell_mul(y, MULTIPLIER),
                  range);
}

static void test_checker(const fell_mapalgo *checker, fell_point_batch *batch)
{
    const divisor width = divisor_of(checker->width);
    const divisor height = divisor_of(checker->height);
    const divisor percent = divisor_of(100);
    const fell_mapalgo a = *checker;
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++)
        batch->hits[i] =
            hash(a.seed, floor_quotient(fell_add(batch->x[i], a.offset.x), width),
                 floor_quotient(fell_add(batch->y[i], a.offset.y), height), percent) < a.ratio;
}

/* Where the points lie among the corners at which a turbulence has its random values. */
typedef struct lattice_places {
    int32_t columns[FELL_BATCH_POINTS], rows[FELL_BATCH_POINTS];
    int32_t across[FELL_BATCH_POINTS], down[FELL_BATCH_POINTS];
} lattice_places;

/* Adds the bilinear blend of the four corners' values to each coordinate. */
static void push(const lattice_places *restrict places, size_t count, const int32_t scales[2],
                 int32_t seed, int32_t amplitude, int32_t *restrict coordinates)
{
    const int32_t width = scales[0];
    const int32_t height = scales[1];
    const divisor range = divisor_of(amplitude);
    const divisor area = divisor_of(fell_mul(width, height));
    const int32_t bias = fell_mul(amplitude / 2, area.value);
    for (size_t i = 0; i < count; i++) {
        const int32_t x = places->columns[i];
        const int32_t y = places->rows[i];
        const int32_t u = places->across[i];
        const int32_t v = places->down[i];
        const int32_t top = fell_add(fell_mul(hash(seed, x, y, range), fell_sub(width, u)),
                                     fell_mul(hash(seed, fell_add(x, 1), y, range), u));
        const int32_t bottom =
            fell_add(fell_mul(hash(seed, x, fell_add(y, 1), range), fell_sub(width, u)),
                     fell_mul(hash(seed, fell_add(x, 1), fell_add(y, 1), range), u));
        const int32_t sum = fell_add(fell_mul(top, fell_sub(height, v)), fell_mul(bottom, v));
        coordinates[i] = fell_add(coordinates[i], quotient(fell_sub(sum, bias), area));
    }
}

static void displace(const fell_mapalgo *turbulence, int32_t iteration, fell_point_batch *batch)
{
    const int32_t *scales = turbulence->turbulence.scales;
    const divisor width = divisor_of(scales[0]);
    const divisor height = divisor_of(scales[1]);
    const size_t count = batch->count;
    lattice_places places;
    for (size_t i = 0; i < count; i++) {
        places.columns[i] = floor_quotient(batch->x[i], width);
        places.rows[i] = floor_quotient(batch->y[i], height);
        places.across[i] = modulo(batch->x[i], width);
        places.down[i] = modulo(batch->y[i], height);
    }

    for (int axis = 0; axis < 2; axis++) {
        const int32_t amplitude = turbulence->turbulence.amplitudes[axis] / iteration;
        if (amplitude != 0)
            push(&places, count, scales, fell_add(turbulence->seed, axis), amplitude,
                 axis ? batch->y : batch->x);
    }
}

static inline int32_t dot(int32_t ax, int32_t ay, int32_t bx, int32_t by)
{
    return fell_add(fell_mul(ax, bx), fell_mul(ay, by));
}

static void test_outline(fell_point p, fell_point edge, int32_t width, bool has_edge,
                         fell_point_batch *restrict batch)
{
    const int32_t length = dot(edge.x, edge.y, edge.x, edge.y);
    const int32_t radius = fell_mul(width, width);
    const int32_t limit = has_edge ? fell_mul(radius, length) : 0;
    /* A number's square is below the limit just if its magnitude is below this. */
    const uint32_t root = limit > 0 ? (uint32_t)sqrt(limit - 1) + 1 : 0;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const int32_t dx = fell_sub(batch->x[i], p.x);
        const int32_t dy = fell_sub(batch->y[i], p.y);
        const uint32_t aside = fell_magnitude(fell_sub(fell_mul(dx, edge.y), fell_mul(dy, edge.x)));
        const int32_t along = dot(dx, dy, edge.x, edge.y);
        const bool is_near =
            ((aside < root) & (along >= 0) & (along <= length)) | (dot(dx, dy, dx, dy) < radius);
        batch->hits[i] |= is_near ? FELL_ON_OUTLINE : 0;
    }
}

static void count_crossings(fell_point p, fell_point q, fell_point_batch *restrict batch)
{
    const int32_t across = fell_sub(q.x, p.x);
    const divisor down = divisor_of(fell_sub(q.y, p.y));
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const int32_t y = batch->y[i];
        batch->hits[i] ^=
            ((p.y <= y) != (q.y <= y)) &
            (fell_sub(batch->x[i], p.x) > quotient(fell_mul(fell_sub(y, p.y), across), down));
    }
}

static void find_box(fell_point_batch *batch)
{
    fell_mapalgo_box box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < batch->count; i++)
        box =
            (fell_mapalgo_box){fell_min(box.left, batch->x[i]), fell_min(box.top, batch->y[i]),
                               fell_max(box.right, batch->x[i]), fell_max(box.bottom, batch->y[i])};
    batch->box = box;
}

#define FELL_MAPALGO_KERNELS                                            \
    {                                                                   \
        test_checker, displace, test_outline, count_crossings, find_box \
    }

#endif
