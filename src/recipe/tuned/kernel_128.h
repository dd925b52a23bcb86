/*
 * The kernels for vectors of 128 bits, in the operators that gcc and clang give vector types. The
 * including file defines the few steps that have no operator. kernel_vector.h explains a move.
 */
#ifndef FELL_RECIPE_TUNED_KERNEL_128_H
#define FELL_RECIPE_TUNED_KERNEL_128_H

#include "recipe/tuned/kernels.h"

typedef int32_t vector __attribute__((vector_size(16), may_alias));
typedef uint32_t unsigned_vector __attribute__((vector_size(16)));
enum {
    WIDTH = 4
};

static inline unsigned_vector magnitude(vector values);
/* The upper halves of 64-bit products. The factors are below 2^31, or else unsigned. */
static inline vector multiply_high(vector values, int32_t factor);
static inline unsigned_vector multiply_high_unsigned(unsigned_vector values, uint32_t factor);
/* (table[i] + table[i + 1]) * factor for each index i. The factor has 15 bits. */
static inline vector scale_pairs(const int16_t *table, vector indexes, int32_t factor);

struct vector128_constants {
    int32_t add, phase, strength;
    uint32_t multiplier, shift;
    const int16_t *sine_pairs;
};

struct vector128_angle {
    vector degrees;
};

struct vector128_lookup {
    vector steps;    /* From 0 to 90 degrees. */
    vector negative; /* All bits or none. */
};

/* The names by which kernel_vector.h knows them. */
typedef struct vector128_constants constants;
typedef struct vector128_angle angle;
typedef struct vector128_lookup lookup;

static inline vector negate_where(unsigned_vector values, vector mask)
{
    return (vector)((values ^ (unsigned_vector)mask) - (unsigned_vector)mask);
}

/* `phase` comes times the strength, but is added after dividing here. */
static inline constants prepare(const fell_plan *plan, const fell_turbulence_pass *pass,
                                int32_t add, int32_t phase)
{
    return (constants){
        .add = add,
        .phase = phase / pass->strength,
        .strength = pass->strength,
        .multiplier = pass->multiplier,
        .shift = pass->shift - 32,
        .sine_pairs = plan->sine_pairs,
    };
}

static inline angle to_degrees(const constants *k, vector moved, vector other, bool cosine)
{
    (void)cosine;
    const vector sum = multiply_high(moved, 613566757) - (moved >> 31) + other + k->add;
    const unsigned_vector part = multiply_high_unsigned(magnitude(sum), k->multiplier) >> k->shift;
    const vector radians = negate_where(part, sum >> 31) + k->phase;

    /* Degrees per radian are 469367 / 8192. In two parts, the product needs only 32 bits. */
    const unsigned_vector size = magnitude(radians);
    const unsigned_vector degrees = (size >> 13) * 469367 + ((size & 8191) * 469367 >> 13);
    return (angle){negate_where(degrees, radians >> 31)};
}

static inline lookup to_steps(const constants *k, angle in, bool cosine)
{
    (void)k;
    const unsigned_vector size = magnitude(in.degrees);
    const unsigned_vector whole = (size >> 16) + (cosine ? 90U : 0U);
    const unsigned_vector half_turns = whole * 46604 >> 23; /* Divides by 180. */
    const unsigned_vector within = size + (cosine ? 90U << 16 : 0U) - half_turns * (180U << 16);
    const vector past_peak = (vector)(within * 100 >> 16) - FELL_QUARTER_TURN;

    vector sign = (vector)(half_turns << 31);
    if (!cosine)
        sign ^= in.degrees;
    return (lookup){FELL_QUARTER_TURN - (vector)magnitude(past_peak), sign >> 31};
}

static inline vector apply(const constants *k, vector moved, lookup in)
{
    const vector size =
        (scale_pairs(k->sine_pairs, in.steps, k->strength) + k->strength * (FELL_FIXED_ONE / 2)) >>
        1;
    return moved + negate_where((unsigned_vector)size, in.negative);
}

#include "recipe/tuned/kernel_vector.h"

const fell_kernels fell_kernels_vector128 = {fell_cells_pack_portable, test,
                                             fell_cells_unpack_portable, fell_cells_paint_portable};

#endif
