/*
 * The relief style. A shrunk map is drawn as a smaller map of its samples, so "tile" and "vertex"
 * mean those. Only correctly rounded arithmetic is used, and a pixel depends on its place in the
 * whole map's picture alone.
 */
#ifndef FELL_RENDER_RELIEF_H
#define FELL_RENDER_RELIEF_H

#include "base/integer.h"
#include "render/renderer.h"
#include <fellmap/internal/blend.h>

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>
#include <fellmap/land.h>

#include <math.h>

/* The colors of what is only a pixel wide. */
#define FELL_INK_RIVER 0xFF4A97D6U
#define FELL_INK_NAVIGABLE 0xFF2B6FC0U
#define FELL_INK_CANAL 0xFF0E8C9EU
#define FELL_INK_ROAD 0xFFC8321EU
#define FELL_INK_TRACK 0xFF1C1C20U
#define FELL_INK_ROOF 0xFFB5503CU
#define FELL_INK_FOREST 0x992E6B3AU

enum {
    FELL_RELIEF_TONES = 1024,
    FELL_PALETTE_TINTS = 14,
    FELL_PALETTE_LIGHTS = 15,
    /* The most pixels of a patch. */
    FELL_PATCH_WIDTH = 256,
    FELL_PATCH_HEIGHT = 64,
    /* How many vertices away a pixel may look: a river's curve follows its neighbors' neighbors. */
    FELL_PATCH_MARGIN = 4,
    FELL_PATCH_STRIDE = FELL_PATCH_WIDTH + 2 * FELL_PATCH_MARGIN + 1,
    FELL_PATCH_VALUES = FELL_PATCH_STRIDE * (FELL_PATCH_HEIGHT + 2 * FELL_PATCH_MARGIN + 1),
};

typedef enum fell_figure {
    FELL_FIGURE_NONE,
    FELL_FIGURE_TREE,
    FELL_FIGURE_BUILDING,
} fell_figure;

typedef struct fell_site_look {
    uint8_t figures[5]; /* On the four triangles, then on the whole tile. */
} fell_site_look;

/*
 * With a palette, land and water are drawn in its colors, with their index in place of alpha. What
 * is blended over them comes out with an alpha of 255, and gets the nearest color in the end.
 */
typedef struct fell_relief_palette {
    uint32_t colors[UINT8_MAX];
    size_t count;
    uint32_t land[FELL_PALETTE_TINTS * FELL_PALETTE_LIGHTS]; /* The first of the colors. */
    uint8_t light_places[FELL_RELIEF_TONES];                 /* In sixteenths. */
    uint8_t nearest[1 << 12];                                /* By four bits of each channel. */
} fell_relief_palette;

struct fell_relief {
    fell_relief_options options; /* `contours` is the interval that is drawn, or 0. */
    fell_cpu cpu;
    float bottom, tints_per_step;
    float lights_per_step; /* Of a rise toward the southeast, from corner to corner. */
    uint32_t tints[FELL_RELIEF_TONES];
    uint32_t lights[FELL_RELIEF_TONES]; /* To lay over a tint. Level ground is in the middle. */
    uint32_t depths[FELL_RELIEF_TONES]; /* By steps. */
    fell_relief_palette *palette;       /* NULL for full color. */
    fell_inventory *inventory;
    fell_site_look *sites; /* For each value of FELL_PLANE_OBJECTS. */
    size_t site_count;
};

typedef struct fell_canvas {
    uint32_t *pixels;
    size_t stride;
    int32_t width, height;
    int64_t x, y; /* Of its corner, in the whole map's picture. */
    /* A layer keeps the most opaque and then the darkest color, so that overlaps do not show. */
    bool is_layer;
} fell_canvas;

/* A small part of the picture, with the map under and around it. */
typedef struct fell_patch {
    const fell_renderer *renderer;
    fell_canvas canvas;
    fell_rect tiles;
    uint16_t heights[FELL_PATCH_VALUES], water[FELL_PATCH_VALUES], locks[FELL_PATCH_VALUES];
    uint16_t cells[FELL_PATCH_VALUES]; /* Terrain, then objects. */
    uint16_t rivers[FELL_PATCH_VALUES];
    uint32_t layer[FELL_PATCH_WIDTH * FELL_PATCH_HEIGHT];
} fell_patch;

/* Where a patch keeps the values of a tile and of its northwest vertex. */
static inline int32_t fell_patch_index(const fell_patch *patch, int32_t x, int32_t y)
{
    return (y - patch->tiles.y + FELL_PATCH_MARGIN) * FELL_PATCH_STRIDE + x - patch->tiles.x +
           FELL_PATCH_MARGIN;
}

/* A tile's share of a patch. */
typedef struct fell_plot {
    int32_t index;
    fell_rect part;   /* Its pixels on the canvas, from the tile's own corner. */
    uint32_t *pixels; /* The first of them. */
    size_t stride;
    float pixel; /* The width of one, in tiles. */
} fell_plot;

static inline fell_plot fell_patch_plot(const fell_patch *patch, int32_t x, int32_t y)
{
    const fell_canvas *canvas = &patch->canvas;
    const int32_t cell = patch->renderer->cell;
    const fell_rect seen = {(int32_t)(canvas->x - (int64_t)x * cell),
                            (int32_t)(canvas->y - (int64_t)y * cell), canvas->width,
                            canvas->height};
    const fell_rect part = fell_rect_intersection(seen, (fell_rect){0, 0, cell, cell});
    return (fell_plot){fell_patch_index(patch, x, y), part,
                       canvas->pixels + (size_t)(part.y - seen.y) * canvas->stride +
                           (part.x - seen.x),
                       canvas->stride, 1 / (float)cell};
}

static inline uint32_t *fell_plot_row(const fell_plot *plot, int32_t y)
{
    return plot->pixels + (size_t)y * plot->stride;
}

/* A place in a tile, from its center, in tiles. */
typedef struct fell_tile_offset {
    float x, y;
} fell_tile_offset;

static inline fell_tile_offset fell_plot_offset(const fell_plot *plot, int32_t x, int32_t y)
{
    return (fell_tile_offset){((float)(plot->part.x + x) + 0.5F) * plot->pixel - 0.5F,
                              ((float)(plot->part.y + y) + 0.5F) * plot->pixel - 0.5F};
}

typedef struct fell_corners {
    float nw, ne, sw, se, center;
} fell_corners;

static inline fell_corners fell_corners_of(float nw, float ne, float sw, float se)
{
    return (fell_corners){nw, ne, sw, se, (nw + ne + sw + se) / 4};
}

static inline fell_corners fell_corners_at(const uint16_t *at)
{
    return fell_corners_of(at[0], at[1], at[FELL_PATCH_STRIDE], at[FELL_PATCH_STRIDE + 1]);
}

/* A value on one of the four triangles, and how it rises over a tile. */
typedef struct fell_facet {
    float value, east, south;
} fell_facet;

static inline fell_facet fell_facet_at(fell_corners c, fell_tile_offset at)
{
    const float twice = 2 * c.center;
    fell_facet facet;
    if (fabsf(at.y) >= fabsf(at.x))
        facet = at.y < 0 ? (fell_facet){0, c.ne - c.nw, twice - c.nw - c.ne}
                         : (fell_facet){0, c.se - c.sw, c.sw + c.se - twice};
    else
        facet = at.x < 0 ? (fell_facet){0, twice - c.nw - c.sw, c.sw - c.nw}
                         : (fell_facet){0, c.ne + c.se - twice, c.se - c.ne};
    facet.value = c.center + facet.east * at.x + facet.south * at.y;
    return facet;
}

/* How much it rises over a pixel; never 0. */
static inline float fell_facet_rise(fell_facet facet, float pixel)
{
    return (sqrtf(facet.east * facet.east + facet.south * facet.south) + 1e-3F) * pixel;
}

static inline float fell_within(float value, float low, float high)
{
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/* The color with a share of its alpha. The share is clamped. */
static inline uint32_t fell_color_faded(uint32_t color, float share)
{
    return (uint32_t)((float)(color >> 24) * fell_within(share, 0, 1)) << 24 | (color & 0xFFFFFF);
}

/* A point of a line in the whole map's picture, and half the line's width there. */
typedef struct fell_knot {
    double x, y, radius;
} fell_knot;

typedef struct fell_pen {
    uint32_t color;
    double dash; /* The length of dashes and of gaps. Default: none. */
} fell_pen;

/* With round ends. */
void fell_canvas_stroke(const fell_canvas *canvas, fell_knot from, fell_knot to, fell_pen pen);
void fell_canvas_square(const fell_canvas *canvas, fell_knot center, uint32_t color);

/* The layers, from the bottom. Each expects the planes that it shows to be in the patch. */
void fell_relief_draw_ground(const fell_patch *patch);
void fell_relief_draw_contours(const fell_patch *patch);
void fell_relief_draw_rivers(fell_patch *patch);
void fell_relief_draw_water(const fell_patch *patch);
void fell_relief_draw_locks(const fell_patch *patch);
void fell_relief_draw_mesh(const fell_patch *patch);
void fell_relief_draw_objects(const fell_patch *patch);
void fell_relief_draw_routes(const fell_renderer *renderer, const fell_canvas *canvas);

/* A row of the ground alone, as indices of the palette. */
void fell_relief_dither_row(const fell_patch *patch, int32_t y, uint8_t *indices);
/* Fills a zeroed palette from the relief's tables, and puts its colors among the depths. */
void fell_relief_fit_palette(fell_relief *relief);
/* These finish what was drawn with a palette: as its indices, or in place as its colors. */
void fell_relief_pick_colors(const fell_relief_palette *palette, const fell_canvas *canvas,
                             uint8_t *indices, size_t stride);
void fell_relief_settle_colors(const fell_relief_palette *palette, const fell_canvas *canvas);

/* Sets `renderer->relief`, which is to be destroyed even after a failure. */
fell_status fell_relief_create(const fell_context *ctx, fell_renderer *renderer,
                               const fell_render_options *options, fell_error *err);
void fell_relief_destroy(fell_relief *relief, const fell_allocator *allocator);
fell_status fell_relief_draw(const fell_renderer *renderer, fell_rect area,
                             fell_render_target surface, fell_error *err);

#endif
