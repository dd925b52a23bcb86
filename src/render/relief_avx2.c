#include "render/relief_tones.h"

void fell_dither_row_avx2(const fell_patch *patch, int32_t y, uint8_t *indices)
{
    fell_dither_row(patch, y, indices);
}
