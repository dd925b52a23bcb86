/* The `unpack` kernel for x86. The including file first defines `hit_bits`. */
#ifndef FELL_RECIPE_TUNED_KERNEL_BMI2_H
#define FELL_RECIPE_TUNED_KERNEL_BMI2_H

#include "recipe/tuned/kernels.h"

#include <immintrin.h>
#include <string.h>

static void unpack(const fell_cell_batch *batch, size_t count, fell_cells *cells)
{
    uint64_t stream[FELL_TILE_WORDS + 2];
    for (size_t i = 0; i < count; i += FELL_LANES) {
        const uint16_t bits = hit_bits(batch->hit + i);
        memcpy((char *)stream + i / 8, &bits, sizeof bits);
    }
    memset((char *)stream + (count + FELL_LANES - 1) / FELL_LANES * 2, 0, 2 * sizeof *stream);
    size_t at = 0;
    for (size_t i = 0; i < FELL_TILE_WORDS; i++) {
        const uint64_t word = cells->words[i];
        const uint64_t bits = stream[at / 64] >> at % 64 | stream[at / 64 + 1] << 1
                                                                               << (63 - at % 64);
        cells->words[i] = _pdep_u64(bits, word);
        at += (size_t)_mm_popcnt_u64(word);
    }
}

#endif
