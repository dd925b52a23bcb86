/* The kernels for NEON on 64-bit Arm. */
#include <fellmap/internal/work.h>

#ifdef FELL_NEON_KERNELS
#include "recipe/tuned/kernel_128.h"

#include <arm_neon.h>
#include <string.h>

static inline unsigned_vector magnitude(vector values)
{
    return (unsigned_vector)vabsq_s32((int32x4_t)values);
}

static inline vector multiply_high(vector values, int32_t factor)
{
    /* The instruction doubles the product. */
    return (vector)vqdmulhq_n_s32((int32x4_t)values, factor) >> 1;
}

static inline unsigned_vector multiply_high_unsigned(unsigned_vector values, uint32_t factor)
{
    const uint64x2_t low = vmull_n_u32(vget_low_u32((uint32x4_t)values), factor);
    const uint64x2_t high = vmull_high_n_u32((uint32x4_t)values, factor);
    return (unsigned_vector)vuzp2q_u32(vreinterpretq_u32_u64(low), vreinterpretq_u32_u64(high));
}

static inline int32_t pair_at(const int16_t *entry)
{
    int32_t pair;
    memcpy(&pair, entry, sizeof pair);
    return pair;
}

static inline vector scale_pairs(const int16_t *table, vector indexes, int32_t factor)
{
    const vector pairs = {pair_at(table + indexes[0]), pair_at(table + indexes[1]),
                          pair_at(table + indexes[2]), pair_at(table + indexes[3])};
    return (vector)vpaddlq_s16((int16x8_t)pairs) * factor;
}
#endif
