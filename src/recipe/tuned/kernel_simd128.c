/* The kernels for WebAssembly's SIMD. */
#include <fellmap/internal/work.h>

#ifdef FELL_SIMD128_KERNELS
#include "recipe/tuned/kernel_128.h"

#include <wasm_simd128.h>

static inline unsigned_vector magnitude(vector values)
{
    return (unsigned_vector)wasm_i32x4_abs(values);
}

static inline vector multiply_high(vector values, int32_t factor)
{
    const v128_t factors = wasm_i32x4_splat(factor);
    return wasm_i32x4_shuffle(wasm_i64x2_extmul_low_i32x4(values, factors),
                              wasm_i64x2_extmul_high_i32x4(values, factors), 1, 3, 5, 7);
}

static inline unsigned_vector multiply_high_unsigned(unsigned_vector values, uint32_t factor)
{
    const v128_t factors = wasm_i32x4_splat((int32_t)factor);
    return (unsigned_vector)wasm_i32x4_shuffle(
        wasm_u64x2_extmul_low_u32x4((v128_t)values, factors),
        wasm_u64x2_extmul_high_u32x4((v128_t)values, factors), 1, 3, 5, 7);
}

static inline vector scale_pairs(const int16_t *table, vector indexes, int32_t factor)
{
    v128_t pairs = wasm_v128_load32_zero(table + indexes[0]);
    pairs = wasm_v128_load32_lane(table + indexes[1], pairs, 1);
    pairs = wasm_v128_load32_lane(table + indexes[2], pairs, 2);
    pairs = wasm_v128_load32_lane(table + indexes[3], pairs, 3);
    return wasm_i32x4_dot_i16x8(pairs, wasm_i16x8_splat((int16_t)factor));
}
#endif
