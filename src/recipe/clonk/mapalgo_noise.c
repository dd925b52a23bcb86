/* RndChecker and Turbulence, where a map script spends most of its time. */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

#define MULTIPLIER 214013

/* Dividing by multiplying (Granlund and Montgomery), for magnitudes up to 2^31. */
typedef struct divisor {
    int32_t value;
    uint32_t factor;
    int shift;
} divisor;

static divisor divisor_of(int32_t value)
{
    const uint32_t magnitude = fell_magnitude(value);
    int shift = 31;
    while (UINT64_C(1) << (shift - 31) < magnitude)
        shift++;
    return (divisor){value, (uint32_t)(((UINT64_C(1) << shift) + magnitude - 1) / magnitude),
                     shift};
}

/* As `a / b` in the game. */
static inline int32_t quotient(int32_t a, divisor b)
{
    const uint32_t magnitude = (uint32_t)((uint64_t)fell_magnitude(a) * b.factor >> b.shift);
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
    return fell_add(rest(a, b), a < 0 ? b.value : 0);
}

static inline int32_t hash(int32_t seed, int32_t x, int32_t y, divisor range)
{
    return modulo(fell_mul(seed ^ fell_mul(x, MULTIPLIER), MULTIPLIER) ^ fell_mul(y, MULTIPLIER),
                  range);
}

void fell_mapalgo_test_checker(const fell_mapalgo *checker, fell_point_batch *batch)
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

int32_t fell_mapalgo_iterations(const fell_mapalgo *turbulence)
{
    const int32_t *amplitudes = turbulence->turbulence.amplitudes;
    return (int32_t)fell_min64(
        turbulence->turbulence.iterations,
        fell_max64(fell_magnitude(amplitudes[0]), fell_magnitude(amplitudes[1])));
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

void fell_mapalgo_displace(const fell_mapalgo *turbulence, int32_t iteration,
                           fell_point_batch *batch)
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
