/* The land itself: tints under light, and the lines and hatching that lie on it. */
#include "base/memory.h"
#include "render/relief.h"

#include <fellmap/internal/picture.h>

#define CONTOUR 0xFF6B4420U
#define MESH 0xFF202428U

static inline float tone_within(float tone)
{
    return fell_within(tone, 0, FELL_RELIEF_TONES - 1);
}

/* From the rises along a tile's diagonals. A slope across the light is a little dark too. */
static inline float light_on(const fell_relief *relief, float southeast, float northeast)
{
    return tone_within((southeast - 0.2F * fabsf(northeast)) * relief->lights_per_step +
                       0.5F * (FELL_RELIEF_TONES + 1));
}

static inline int32_t tint_at(const fell_relief *relief, float height)
{
    return (int32_t)tone_within((height - relief->bottom) * relief->tints_per_step);
}

/* A row of pixels that are a tile each. */
typedef struct tones {
    int32_t tints[FELL_PATCH_WIDTH], lights[FELL_PATCH_WIDTH];
} tones;

static void find_tones(const fell_relief *relief, const uint16_t *north, int32_t width,
                       tones *restrict row)
{
    const uint16_t *south = north + FELL_PATCH_STRIDE;
    for (int32_t x = 0; x < width; x++) {
        row->lights[x] = (int32_t)light_on(relief, (float)(south[x + 1] - north[x]),
                                           (float)(north[x + 1] - south[x]));
        row->tints[x] =
            tint_at(relief, (float)(north[x] + north[x + 1] + south[x] + south[x + 1]) / 4);
    }
}

static void dither_row(const fell_patch *patch, int32_t y, int32_t width, const tones *row,
                       uint32_t *restrict pixels)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    const fell_relief_palette *palette = patch->renderer->relief->palette;
    const uint8_t *nudges = bayer[(patch->tiles.y + y) & 3];
    const int32_t left = patch->tiles.x;
    for (int32_t x = 0; x < width; x++) {
        const uint32_t nudge = nudges[(left + x) & 3];
        const uint32_t tint = (palette->tint_places[row->tints[x]] + nudge) / 16;
        const uint32_t light = (palette->light_places[row->lights[x]] + 15 - nudge) / 16;
        pixels[x] = palette->land[tint * FELL_PALETTE_LIGHTS + light];
    }
}

/* Half of each. */
static inline uint32_t mean_color(uint32_t a, uint32_t b)
{
    return (a & b) + ((a ^ b) >> 1 & 0x7F7F7F7F);
}

/* Where a wet tile shows land, that is the bank of a dry one beside it. */
static uint32_t land_tint(const fell_patch *patch, int32_t at)
{
    static const int32_t steps[] = {
        0, 1, FELL_PATCH_STRIDE, FELL_PATCH_STRIDE + 1, -1, -FELL_PATCH_STRIDE};
    for (size_t i = 0; i < FELL_COUNT(steps); i++)
        if (!patch->water[at + steps[i]])
            return patch->renderer->colors[patch->cells[at + steps[i]]];
    return patch->renderer->colors[patch->cells[at]];
}

/* Half the tile's own, and half that of the four beside it. */
static uint32_t soft_tint(const fell_patch *patch, int32_t at)
{
    const uint32_t across = mean_color(land_tint(patch, at - 1), land_tint(patch, at + 1));
    const uint32_t down = mean_color(land_tint(patch, at - FELL_PATCH_STRIDE),
                                     land_tint(patch, at + FELL_PATCH_STRIDE));
    return mean_color(land_tint(patch, at), mean_color(across, down)) | 0xFF000000;
}

/* Bilinear between the centers of a tile and the eight around it, which come row by row. */
static uint32_t tint_within(const uint32_t around[9], fell_tile_offset offset)
{
    const ptrdiff_t aside = offset.x < 0 ? -1 : 1;
    const uint32_t *own = around + 4;
    const uint32_t *other = offset.y < 0 ? own - 3 : own + 3;
    const uint32_t near = fell_color_blend(*own, fell_color_faded(own[aside], fabsf(offset.x)));
    const uint32_t far = fell_color_blend(*other, fell_color_faded(other[aside], fabsf(offset.x)));
    return fell_color_blend(near, fell_color_faded(far, fabsf(offset.y)));
}

static void shade_row(const fell_patch *patch, int32_t y)
{
    const fell_relief *relief = patch->renderer->relief;
    const int32_t start = fell_patch_index(patch, patch->tiles.x, patch->tiles.y + y);
    const int32_t width = patch->canvas.width;
    uint32_t *restrict pixels = patch->canvas.pixels + (size_t)y * patch->canvas.stride;

    tones row;
    find_tones(relief, patch->heights + start, width, &row);
    if (relief->palette) {
        dither_row(patch, y, width, &row, pixels);
        return;
    }

    for (int32_t x = 0; x < width; x++) {
        const uint32_t tint = relief->options.tint == FELL_TINT_HEIGHT
                                  ? relief->tints[row.tints[x]]
                                  : soft_tint(patch, start + x);
        pixels[x] = fell_color_blend(tint, relief->lights[row.lights[x]]);
    }
}

static float light_at_vertex(const fell_relief *relief, const uint16_t *at)
{
    const int32_t east = at[1] - at[-1];
    const int32_t south = at[FELL_PATCH_STRIDE] - at[-FELL_PATCH_STRIDE];
    return light_on(relief, (float)(east + south) / 2, (float)(east - south) / 2);
}

static float bilinear(fell_corners c, fell_tile_offset at)
{
    const float north = c.nw + (c.ne - c.nw) * (at.x + 0.5F);
    const float south = c.sw + (c.se - c.sw) * (at.x + 0.5F);
    return north + (south - north) * (at.y + 0.5F);
}

static void shade_plot(const fell_patch *patch, const fell_plot *plot)
{
    const fell_relief *relief = patch->renderer->relief;
    const uint16_t *at = patch->heights + plot->index;
    const fell_corners heights = fell_corners_at(at);
    const fell_corners lights =
        fell_corners_of(light_at_vertex(relief, at), light_at_vertex(relief, at + 1),
                        light_at_vertex(relief, at + FELL_PATCH_STRIDE),
                        light_at_vertex(relief, at + FELL_PATCH_STRIDE + 1));
    uint32_t around[9] = {0};
    for (int32_t i = 0; i < 9 && relief->options.tint == FELL_TINT_TERRAIN; i++)
        around[i] = soft_tint(patch, plot->index + (i / 3 - 1) * FELL_PATCH_STRIDE + i % 3 - 1);

    for (int32_t y = 0; y < plot->part.height; y++) {
        uint32_t *row = fell_plot_row(plot, y);
        for (int32_t x = 0; x < plot->part.width; x++) {
            const fell_tile_offset offset = fell_plot_offset(plot, x, y);
            const fell_facet land = fell_facet_at(heights, offset);
            const float light = relief->options.mesh ? light_on(relief, land.east + land.south,
                                                                land.east - land.south)
                                                     : bilinear(lights, offset);
            const uint32_t tint = relief->options.tint == FELL_TINT_HEIGHT
                                      ? relief->tints[tint_at(relief, land.value)]
                                      : tint_within(around, offset);
            row[x] = fell_color_blend(tint, relief->lights[(int32_t)light]);
        }
    }
}

static inline void each_plot(const fell_patch *patch,
                             void (*draw)(const fell_patch *, const fell_plot *))
{
    for (int32_t y = patch->tiles.y; y < patch->tiles.y + patch->tiles.height; y++) {
        for (int32_t x = patch->tiles.x; x < patch->tiles.x + patch->tiles.width; x++) {
            const fell_plot plot = fell_patch_plot(patch, x, y);
            draw(patch, &plot);
        }
    }
}

void fell_relief_draw_ground(const fell_patch *patch)
{
    if (patch->renderer->cell > 1)
        each_plot(patch, shade_plot);
    else
        for (int32_t y = 0; y < patch->canvas.height; y++)
            shade_row(patch, y);
}

/* A line runs half a step below its height, where no level ground can lie. */
static float contour_cover(fell_facet land, float interval, float pixel)
{
    const float place = (land.value + 0.5F) / interval;
    const int32_t line = (int32_t)(place + 0.5F);
    const float spacing = interval / fell_facet_rise(land, pixel);
    const float distance = fabsf(place - (float)line) * spacing;
    if (distance > 1.2F || line == 0)
        return 0;
    /* Lines fade before they are close enough to merge. */
    if (line % 5 == 0)
        return 0.68F * fell_within(1.2F - distance, 0, 1) * fell_within(spacing - 0.5F, 0, 1);
    return 0.45F * fell_within(0.95F - distance, 0, 1) * fell_within(spacing / 2 - 1, 0, 1);
}

static void contour_plot(const fell_patch *patch, const fell_plot *plot)
{
    const fell_corners heights = fell_corners_at(patch->heights + plot->index);
    const float interval = (float)patch->renderer->relief->options.contours;
    for (int32_t y = 0; y < plot->part.height; y++) {
        uint32_t *row = fell_plot_row(plot, y);
        for (int32_t x = 0; x < plot->part.width; x++) {
            const fell_facet land = fell_facet_at(heights, fell_plot_offset(plot, x, y));
            const float cover = contour_cover(land, interval, plot->pixel);
            if (cover > 0)
                row[x] = fell_color_blend(row[x], fell_color_faded(CONTOUR, cover));
        }
    }
}

void fell_relief_draw_contours(const fell_patch *patch)
{
    each_plot(patch, contour_plot);
}

void fell_relief_draw_locks(const fell_patch *patch)
{
    const fell_canvas *canvas = &patch->canvas;
    const int32_t cell = patch->renderer->cell;
    int32_t nearest[FELL_PATCH_WIDTH];
    for (int32_t x = 0; x < canvas->width; x++)
        nearest[x] = (int32_t)((canvas->x + x + cell / 2) / cell);
    for (int32_t y = 0; y < canvas->height; y++) {
        const int32_t row = (int32_t)((canvas->y + y + cell / 2) / cell);
        uint32_t *pixels = canvas->pixels + (size_t)y * canvas->stride;
        for (int32_t x = 0; x < canvas->width; x++) {
            if (!(patch->locks[fell_patch_index(patch, nearest[x], row)] & FELL_LOCK_ANY))
                continue;
            /* A gray ink darkens land and water alike, and leaves their hues. */
            const bool is_on_line = (canvas->x + x + canvas->y + y) % FELL_HATCH_PERIOD == 0;
            pixels[x] = fell_color_blend(
                pixels[x], fell_color_faded(FELL_HATCH_INK, is_on_line ? 0.6F : 0.12F));
        }
    }
}

static void mesh_plot(const fell_patch *patch, const fell_plot *plot)
{
    const int32_t last = patch->renderer->cell - 1;
    for (int32_t y = 0; y < plot->part.height; y++) {
        uint32_t *row = fell_plot_row(plot, y);
        for (int32_t x = 0; x < plot->part.width; x++) {
            const fell_point at = {plot->part.x + x, plot->part.y + y};
            const bool on_edge = at.x == 0 || at.y == 0;
            if (on_edge || at.x == at.y || at.x + at.y == last + 1)
                row[x] = fell_color_blend(row[x], fell_color_faded(MESH, on_edge ? 0.3F : 0.14F));
        }
    }
}

void fell_relief_draw_mesh(const fell_patch *patch)
{
    each_plot(patch, mesh_plot);
}
