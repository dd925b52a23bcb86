/* The land itself: tints under light, and the lines and hatching that lie on it. */
#include "base/memory.h"
#include "render/relief_tones.h"

#include <fellmap/internal/picture.h>

#define CONTOUR 0xFF6B4420U
#define MESH 0xFF202428U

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

    fell_tones row;
    fell_find_tones(relief, patch->heights + start, width, &row);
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
    return fell_light_on(relief, (float)(east + south) / 2, (float)(east - south) / 2);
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
            const float light = relief->options.mesh ? fell_light_on(relief, land.east + land.south,
                                                                     land.east - land.south)
                                                     : bilinear(lights, offset);
            const uint32_t tint = relief->options.tint == FELL_TINT_HEIGHT
                                      ? relief->tints[fell_tint_at(relief, land.value)]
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

void fell_relief_dither_row(const fell_patch *patch, int32_t y, uint8_t *indices)
{
#ifdef FELL_X86_KERNELS
    if (patch->renderer->relief->cpu >= FELL_CPU_AVX2) {
        fell_dither_row_avx2(patch, y, indices);
        return;
    }
#endif
    fell_dither_row(patch, y, indices);
}

static void dither_row(const fell_patch *patch, int32_t y)
{
    uint8_t indices[FELL_PATCH_WIDTH];
    fell_relief_dither_row(patch, y, indices);
    const uint32_t *land = patch->renderer->relief->palette->land;
    uint32_t *pixels = patch->canvas.pixels + (size_t)y * patch->canvas.stride;
    const int32_t width = patch->canvas.width;
#pragma GCC unroll 8
    for (int32_t x = 0; x < width; x++)
        pixels[x] = land[indices[x]];
}

void fell_relief_draw_ground(const fell_patch *patch)
{
    if (patch->renderer->cell > 1)
        each_plot(patch, shade_plot);
    else
        for (int32_t y = 0; y < patch->canvas.height; y++)
            (patch->renderer->relief->palette ? dither_row : shade_row)(patch, y);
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
