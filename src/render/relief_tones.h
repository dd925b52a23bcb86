/*
 * From heights to tones, which index a relief's tables. The loops are compiled once for each
 * instruction set, and every operation rounds the same in all.
 */
#ifndef FELL_RENDER_RELIEF_TONES_H
#define FELL_RENDER_RELIEF_TONES_H

#include "render/relief.h"

#include <string.h>

static inline float fell_tone_within(float tone)
{
    return fell_within(tone, 0, FELL_RELIEF_TONES - 1);
}

/* From the rises along a tile's diagonals. A slope across the light is a little dark too. */
static inline float fell_light_on(const fell_relief *relief, float southeast, float northeast)
{
    return fell_tone_within((southeast - 0.2F * fabsf(northeast)) * relief->lights_per_step +
                            0.5F * (FELL_RELIEF_TONES + 1));
}

static inline int32_t fell_tint_at(const fell_relief *relief, float height)
{
    return (int32_t)fell_tone_within((height - relief->bottom) * relief->tints_per_step);
}

/* A row of pixels that are a tile each. */
typedef struct fell_tones {
    uint16_t tints[FELL_PATCH_WIDTH], lights[FELL_PATCH_WIDTH];
} fell_tones;

static inline void fell_find_tones(const fell_relief *relief, const uint16_t *north, int32_t width,
                                   fell_tones *restrict row)
{
    const uint16_t *south = north + FELL_PATCH_STRIDE;
    for (int32_t x = 0; x < width; x++) {
        const int32_t northwest = north[x];
        const int32_t northeast = north[x + 1];
        const int32_t southwest = south[x];
        const int32_t southeast = south[x + 1];
        row->lights[x] = (uint16_t)(int32_t)fell_light_on(relief, (float)(southeast - northwest),
                                                          (float)(northeast - southwest));
        row->tints[x] = (uint16_t)fell_tint_at(
            relief, (float)(northwest + northeast + southwest + southeast) / 4);
    }
}

/* Among the palette's tints, in sixteenths. It is 16 * scaled / last, but stays within 16 bits. */
static inline uint16_t fell_tint_place(uint16_t tone)
{
    const uint16_t scaled = (uint16_t)(tone * (FELL_PALETTE_TINTS - 1));
    const uint16_t last = FELL_RELIEF_TONES - 1;
    return (uint16_t)(scaled + scaled / last) / (FELL_RELIEF_TONES / 16);
}

/* Gives row `y` of a patch as indices of the palette, by ordered dithering of both tint and light.
 */
static inline void fell_dither_row(const fell_patch *patch, int32_t y, uint8_t *restrict indices)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const fell_relief *relief = patch->renderer->relief;
    const fell_point first = {patch->tiles.x, patch->tiles.y + y};
    const int32_t width = patch->canvas.width;
    fell_tones row;
    fell_find_tones(relief, patch->heights + fell_patch_index(patch, first.x, first.y), width,
                    &row);

    uint16_t nudges[FELL_PATCH_WIDTH];
    uint16_t period[4];
    for (int32_t x = 0; x < 4; x++)
        period[x] = bayer[first.y & 3][(first.x + x) & 3];
    for (int32_t x = 0; x < FELL_PATCH_WIDTH; x += 4)
        memcpy(nudges + x, period, sizeof period);

    const uint8_t *light_places = relief->palette->light_places;
    uint8_t places[FELL_PATCH_WIDTH];
#pragma GCC unroll 8
    for (int32_t x = 0; x < width; x++)
        places[x] = light_places[row.lights[x]];
    for (int32_t x = 0; x < width; x++) {
        const uint16_t tint = (uint16_t)(fell_tint_place(row.tints[x]) + nudges[x]) / 16;
        const uint16_t light = (uint16_t)(places[x] + 15 - nudges[x]) / 16;
        indices[x] = (uint8_t)(tint * FELL_PALETTE_LIGHTS + light);
    }
}

void fell_dither_row_avx2(const fell_patch *patch, int32_t y, uint8_t *indices);

#endif
