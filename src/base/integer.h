/* Small integer helpers. */
#ifndef FELL_BASE_INTEGER_H
#define FELL_BASE_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

static inline int32_t fell_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t fell_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int64_t fell_min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t fell_max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int32_t fell_clamp(int64_t value, int32_t low, int32_t high)
{
    return (int32_t)fell_min64(fell_max64(value, low), high);
}

/* All ones or all zeros, for loops that must not branch if they are to vectorize. */
static inline uint16_t fell_mask16(bool condition)
{
    return (uint16_t)-condition;
}

/* Rounds toward minus infinity. The divisor is positive. */
static inline int64_t fell_floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

/* Spreads every bit of `value` over the whole result (the SplitMix64 finalizer). */
static inline uint64_t fell_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

#endif
