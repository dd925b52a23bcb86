/* Arithmetic that gives the same bits on every platform, and that compilers can vectorize. */
#ifndef FELL_RECIPE_ENGINE_NUMBERS_H
#define FELL_RECIPE_ENGINE_NUMBERS_H

#include "base/floats.h"
#include "base/integer.h"

#include <math.h>

#define FELL_FULL_TURN 6.2831853F
/* From one column of hexes to the next, in rows. */
#define FELL_HEX_COLUMN 0.8660254F
#define FELL_FAR 1e30F

/* For values that an int32_t can hold. */
static inline int32_t fell_floor(float value)
{
    const int32_t whole = (int32_t)value;
    return whole - ((float)whole > value);
}

/* Within 1/5000 of the sine. */
static inline float fell_sine(float turns)
{
    turns = fell_clampf(turns, -1e9F, 1e9F);
    const float near = turns - (float)fell_floor(turns + 0.5F);
    const float x = fell_maxf(fell_minf(near, 0.5F - near), -0.5F - near);
    return x * (6.28128F + x * x * (-41.0953F + x * x * 73.5855F));
}

static inline float fell_cosine(float turns)
{
    return fell_sine(turns + 0.25F);
}

static inline uint32_t fell_scramble(uint32_t bits)
{
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return (bits ^ bits >> 13) * 0x297A2D39U;
}

/* Its high bits are the good ones. */
static inline uint32_t fell_hash_place(uint32_t seed, int32_t x, int32_t y)
{
    return fell_scramble(seed + (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x7FEB352DU);
}

/* From 0 up to 1. */
static inline float fell_share_of(uint32_t hash)
{
    return (float)(int32_t)(hash >> 8) / (1 << 24);
}

static inline float fell_draw(uint64_t seed, uint64_t number)
{
    return fell_share_of((uint32_t)(fell_mix(seed + fell_mix(number + 1)) >> 32));
}

#endif
