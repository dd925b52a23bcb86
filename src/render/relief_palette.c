/* A relief in 256 colors: dithered tints under a few lights, depths, and inks for the rest. */
#include "base/memory.h"
#include "render/relief.h"

#include <string.h>

enum {
    LAND_COLORS = FELL_PALETTE_TINTS * FELL_PALETTE_LIGHTS,
    WATER_COLORS = 28,
    MIXED = 255, /* The alpha that blending leaves. */
};

static uint32_t add_color(fell_relief_palette *palette, uint32_t color)
{
    palette->colors[palette->count] = color;
    return (uint32_t)palette->count++ << 24 | (color & 0xFFFFFF);
}

static void add_land(fell_relief_palette *palette, const fell_relief *relief)
{
    /* From level ground outward. Gentle slopes are the most common. */
    static const int32_t slopes[FELL_PALETTE_LIGHTS] = {-512, -290, -180, -116, -72, -41, -18, 0,
                                                        20,   46,   80,   128,  200, 320, 512};
    for (size_t tint = 0; tint < FELL_PALETTE_TINTS; tint++) {
        const uint32_t color =
            relief->tints[tint * (FELL_RELIEF_TONES - 1) / (FELL_PALETTE_TINTS - 1)];
        for (size_t i = 0; i < FELL_PALETTE_LIGHTS; i++) {
            const int32_t light =
                fell_min(FELL_RELIEF_TONES / 2 + slopes[i], FELL_RELIEF_TONES - 1);
            palette->land[tint * FELL_PALETTE_LIGHTS + i] =
                add_color(palette, fell_color_blend(color, relief->lights[light]));
        }
    }

    for (int32_t tone = 0, below = 0; tone < FELL_RELIEF_TONES; tone++) {
        const int32_t slope = tone - FELL_RELIEF_TONES / 2;
        below += slope >= slopes[below + 1];
        palette->light_places[tone] =
            (uint8_t)(16 * below +
                      16 * (slope - slopes[below]) / (slopes[below + 1] - slopes[below]));
    }
}

static int32_t distance(uint32_t a, uint32_t b)
{
    const int32_t red = (int32_t)(a >> 16 & 255) - (int32_t)(b >> 16 & 255);
    const int32_t green = (int32_t)(a >> 8 & 255) - (int32_t)(b >> 8 & 255);
    const int32_t blue = (int32_t)(a & 255) - (int32_t)(b & 255);
    return red * red + green * green + blue * blue;
}

static void add_water(fell_relief_palette *palette, uint32_t *depths)
{
    const int32_t min_square = 45;
    uint32_t last = add_color(palette, depths[0]);
    for (size_t i = 0; i < FELL_RELIEF_TONES; i++) {
        if (distance(last, depths[i]) >= min_square && palette->count < LAND_COLORS + WATER_COLORS)
            last = add_color(palette, depths[i]);
        depths[i] = last;
    }
}

/* Each is also mixed with land, for smooth edges and for forests. */
static void add_inks(fell_relief_palette *palette, const fell_relief *relief)
{
    static const uint32_t inks[] = {FELL_INK_RIVER, FELL_INK_NAVIGABLE, FELL_INK_CANAL,
                                    FELL_INK_ROAD, FELL_INK_TRACK};
    const uint32_t land = relief->tints[FELL_RELIEF_TONES / 3];
    for (size_t i = 0; i < FELL_COUNT(inks); i++) {
        add_color(palette, inks[i]);
        add_color(palette, fell_color_blend(land, fell_color_faded(inks[i], 0.55F)));
    }
    add_color(palette, FELL_INK_ROOF);
    for (size_t i = 0; i < 6; i++)
        add_color(palette, fell_color_blend(fell_color_blend(land, relief->lights[200 + 90 * i]),
                                            FELL_INK_FOREST));
}

void fell_relief_fit_palette(fell_relief *relief)
{
    fell_relief_palette *palette = relief->palette;
    add_land(palette, relief);
    add_water(palette, relief->depths);
    add_inks(palette, relief);
    for (uint32_t key = 0; key < FELL_COUNT(palette->nearest); key++) {
        const uint32_t color =
            0x080808 | (key & 0xF00) << 12 | (key & 0xF0) << 8 | (key & 0xF) << 4;
        int32_t best = INT32_MAX;
        for (size_t i = 0; i < palette->count; i++)
            best = fell_min(best, distance(color, palette->colors[i]) << 8 | (int32_t)i);
        palette->nearest[key] = (uint8_t)best;
    }
}

static uint8_t index_of(const fell_relief_palette *palette, uint32_t color)
{
    if (color >> 24 != MIXED)
        return (uint8_t)(color >> 24);
    return palette->nearest[(color >> 12 & 0xF00) | (color >> 8 & 0xF0) | (color >> 4 & 0xF)];
}

/* Few pixels are mixed, so all are first taken at their word. */
void fell_relief_pick_colors(const fell_relief_palette *palette, const fell_canvas *canvas,
                             uint8_t *restrict indices, size_t stride)
{
    const size_t width = (size_t)canvas->width;
    for (size_t y = 0; y < (size_t)canvas->height; y++, indices += stride) {
        const uint32_t *row = canvas->pixels + y * canvas->stride;
        for (size_t x = 0; x < width; x++)
            indices[x] = (uint8_t)(row[x] >> 24);
        for (uint8_t *at = indices; (at = memchr(at, MIXED, (size_t)(indices + width - at))); at++)
            *at = index_of(palette, row[at - indices]);
    }
}

void fell_relief_settle_colors(const fell_relief_palette *palette, const fell_canvas *canvas)
{
    for (size_t y = 0; y < (size_t)canvas->height; y++) {
        uint32_t *row = canvas->pixels + y * canvas->stride;
        for (int32_t x = 0; x < canvas->width; x++)
            row[x] = palette->colors[index_of(palette, row[x])];
    }
}
