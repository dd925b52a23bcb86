/* Small float helpers. Unlike fminf and fmaxf they ignore NaN, so each is one instruction. */
#ifndef FELL_BASE_FLOATS_H
#define FELL_BASE_FLOATS_H

static inline float fell_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float fell_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline float fell_clampf(float value, float low, float high)
{
    return fell_minf(fell_maxf(value, low), high);
}

static inline float fell_blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

#endif
