/* Standing water by its depth, and rivers as curves through their vertices. */
#include "render/relief.h"

#include <string.h>

#define SHORE 0xB03F7FB0U
#define SPRING_EYE 0xFFE4F4FCU

enum {
    SOUTH = FELL_PATCH_STRIDE,
    SHORE_TILE = FELL_RELIEF_TONES,
    DRY_TILE,
    MIN_SPRING = 4, /* Pixels a tile. */
};

static uint32_t water_color(const fell_relief *relief, int32_t depth)
{
    return relief->depths[fell_min(fell_max(depth, 0), FELL_RELIEF_TONES - 1)];
}

/*
 * Positive under water. The shore is half a step down, where no level ground can lie. A dry corner
 * stays above it however low it is.
 */
static fell_corners depths_of(const uint16_t *heights, const uint16_t *water)
{
    static const int32_t corners[] = {0, 1, SOUTH, SOUTH + 1};
    const float surface =
        (float)fell_max(fell_max(water[0], water[1]), fell_max(water[SOUTH], water[SOUTH + 1]));
    float depths[4];
    float sum = 0;
    for (size_t i = 0; i < 4; i++) {
        const float depth = surface - (float)heights[corners[i]] - 0.5F;
        depths[i] = water[corners[i]] ? fell_within(depth, 0.5F, UINT16_MAX) : -fabsf(depth);
        sum += water[corners[i]] ? depths[i] : depth;
    }
    return (fell_corners){depths[0], depths[1], depths[2], depths[3], sum / 4};
}

static void flood_plot(const fell_patch *patch, const fell_plot *plot)
{
    const fell_corners depths = depths_of(patch->heights + plot->index, patch->water + plot->index);
    const bool has_shore = depths.nw < 0 || depths.ne < 0 || depths.sw < 0 || depths.se < 0;
    for (int32_t y = 0; y < plot->part.height; y++) {
        uint32_t *row = fell_plot_row(plot, y);
        for (int32_t x = 0; x < plot->part.width; x++) {
            const fell_facet depth = fell_facet_at(depths, fell_plot_offset(plot, x, y));
            uint32_t color = water_color(patch->renderer->relief, (int32_t)depth.value);
            if (has_shore) {
                const float offshore = depth.value / fell_facet_rise(depth, plot->pixel);
                color = fell_color_blend(color, fell_color_faded(SHORE, 1.4F - offshore));
                color = fell_color_blend(row[x], fell_color_faded(color, 0.5F + offshore));
            }
            row[x] = color;
        }
    }
}

static bool is_dry_row(const uint16_t *water, int32_t width)
{
    uint16_t any = 0;
    for (int32_t x = 0; x <= width; x++)
        any |= water[x] | water[x + SOUTH];
    return any == 0;
}

/* A tile that is all wet gets the depth of one corner. In 16 bits, this vectorizes well. */
static void sound_row(const uint16_t *land, const uint16_t *water, int32_t width,
                      uint16_t *restrict depths)
{
    for (int32_t x = 0; x < width; x++) {
        const uint16_t *at = water + x;
        const bool is_wet = (at[0] != 0) & (at[1] != 0) & (at[SOUTH] != 0) & (at[SOUTH + 1] != 0);
        const uint16_t any = at[0] | at[1] | at[SOUTH] | at[SOUTH + 1];
        const uint16_t depth = at[0] > land[x] ? (uint16_t)(at[0] - land[x]) : 0;
        const uint16_t tone = depth < FELL_RELIEF_TONES ? depth : FELL_RELIEF_TONES - 1;
        const uint16_t other = any ? SHORE_TILE : DRY_TILE;
        depths[x] = is_wet ? tone : other;
    }
}

/* For a run of tiles that are all wet and a pixel each. Returns its length. */
static int32_t paint_depths(const uint32_t *colors, const uint16_t *depths, uint32_t *pixels)
{
    int32_t x = 0;
    for (; depths[x] < SHORE_TILE; x++)
        pixels[x] = colors[depths[x]];
    return x;
}

void fell_relief_draw_water(const fell_patch *patch)
{
    const fell_rect tiles = patch->tiles;
    const uint32_t *colors = patch->renderer->relief->depths;
    const bool is_pixel = patch->renderer->cell == 1;
    uint16_t depths[FELL_PATCH_WIDTH + 1];
    depths[tiles.width] = SHORE_TILE; /* Ends every run. */
    for (int32_t y = 0; y < tiles.height; y++) {
        const int32_t start = fell_patch_index(patch, tiles.x, tiles.y + y);
        if (is_dry_row(patch->water + start, tiles.width))
            continue;
        sound_row(patch->heights + start, patch->water + start, tiles.width, depths);
        uint32_t *row = patch->canvas.pixels + (size_t)y * patch->canvas.stride;
        for (int32_t x = 0; x < tiles.width; x++) {
            if (is_pixel)
                x += paint_depths(colors, depths + x, row + x);
            while (depths[x] == DRY_TILE)
                x++;
            if (x < tiles.width) {
                const fell_plot plot = fell_patch_plot(patch, tiles.x + x, tiles.y + y);
                flood_plot(patch, &plot);
            }
        }
    }
}

static uint16_t river_at(const fell_patch *patch, int32_t x, int32_t y)
{
    return patch->rivers[fell_patch_index(patch, x, y)];
}

/*
 * A vertex is drawn toward the river around it, which evens out the grid's steps, and is as wide
 * as that is plentiful.
 */
static fell_knot river_knot(const fell_patch *patch, fell_point at)
{
    static const double radii[] = {0.3, 0.3, 0.3, 0.32, 0.4, 0.58, 0.8, 0.85, 0.9, 0.9};
    fell_point pull = {0, 0};
    int32_t count = 0;
    for (int32_t y = -1; y <= 1; y++) {
        for (int32_t x = -1; x <= 1; x++) {
            const bool is_river = river_at(patch, at.x + x, at.y + y) != 0;
            pull = (fell_point){pull.x + x * is_river, pull.y + y * is_river};
            count += is_river;
        }
    }

    const double cell = patch->renderer->cell;
    const double share = count > 2 ? 1.0 / count : 0;
    /* At a pixel a tile, a line along the tiles' edges would blur over two. */
    const double shift = cell == 1 ? 0.5 : 0;
    const double min_radius = patch->renderer->shrink > 1 ? 0.42 : 0.6;
    const double radius = radii[count] * cell / patch->renderer->shrink;
    return (fell_knot){(at.x + pull.x * share) * cell + shift,
                       (at.y + pull.y * share) * cell + shift,
                       radius > min_radius ? radius : min_radius};
}

static fell_knot knot_between(fell_knot a, fell_knot b, double share)
{
    return (fell_knot){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                       a.radius + (b.radius - a.radius) * share};
}

/* A thin river takes no shortcut across its own corner. A wide one does, for straight banks. */
static bool is_linked(const fell_patch *patch, fell_point a, fell_point b, double radius)
{
    const bool has_detour =
        a.x != b.x && a.y != b.y && (river_at(patch, b.x, a.y) || river_at(patch, a.x, b.y));
    return !has_detour || radius > 0.65 * patch->renderer->cell;
}

/* Where the river leaves a vertex: halfway to each neighbor, or else at a mouth. */
static size_t find_ends(const fell_patch *patch, fell_point at, fell_knot own, fell_knot *ends)
{
    size_t count = 0;
    fell_point mouth = {0, 0};
    for (int32_t y = -1; y <= 1; y++) {
        for (int32_t x = -1; x <= 1; x++) {
            const fell_point next = {at.x + x, at.y + y};
            if (!river_at(patch, next.x, next.y)) {
                const bool is_wet = patch->water[fell_patch_index(patch, next.x, next.y)] != 0;
                mouth = (fell_point){mouth.x + x * is_wet, mouth.y + y * is_wet};
            } else if (x || y) {
                ends[count] = knot_between(own, river_knot(patch, next), 0.5);
                count += is_linked(patch, at, next, ends[count].radius);
            }
        }
    }

    const double cell = patch->renderer->cell;
    if (count < 2 && (mouth.x || mouth.y))
        ends[count++] = (fell_knot){own.x + fell_clamp(mouth.x, -1, 1) * cell,
                                    own.y + fell_clamp(mouth.y, -1, 1) * cell, own.radius};
    return count;
}

static void draw_bend(const fell_canvas *layer, const fell_knot *ends, fell_knot own,
                      int32_t pieces, fell_pen pen)
{
    fell_knot from = ends[0];
    for (int32_t i = 1; i <= pieces; i++) {
        const double share = (double)i / pieces;
        const fell_knot to = knot_between(knot_between(ends[0], own, share),
                                          knot_between(own, ends[1], share), share);
        fell_canvas_stroke(layer, from, to, pen);
        from = to;
    }
}

/* A channel colors its banks too, so that a wide river is one tone across. */
static uint32_t river_color(const fell_patch *patch, fell_point at)
{
    uint16_t marks = 0;
    for (int32_t i = 0; i < 9; i++)
        marks |= river_at(patch, at.x - 1 + i % 3, at.y - 1 + i / 3);
    return marks & FELL_WATER_NAVIGABLE ? FELL_INK_NAVIGABLE : FELL_INK_RIVER;
}

static void draw_reach(const fell_patch *patch, const fell_canvas *layer, fell_point at)
{
    const fell_pen pen = {.color = river_color(patch, at)};
    const int32_t cell = patch->renderer->cell;
    const fell_knot own = river_knot(patch, at);
    fell_knot ends[8];
    const size_t count = find_ends(patch, at, own, ends);
    if (count == 2)
        draw_bend(layer, ends, own, fell_min(1 + cell / 3, 8), pen);
    for (size_t i = 0; count != 2 && i < count; i++)
        fell_canvas_stroke(layer, own, ends[i], pen);
    /* Among samples, a lone vertex is a chance hit on a river too thin to show. */
    if (count == 0 && patch->renderer->shrink == 1)
        fell_canvas_stroke(layer, own, own, pen);
}

static void draw_spring(const fell_patch *patch, const fell_canvas *canvas, fell_point at)
{
    fell_knot disc = river_knot(patch, at);
    disc.radius = 0.6 * patch->renderer->cell;
    fell_canvas_stroke(canvas, disc, disc, (fell_pen){.color = FELL_INK_RIVER});
    disc.radius /= 2;
    fell_canvas_stroke(canvas, disc, disc, (fell_pen){.color = SPRING_EYE});
}

static void each_marked(const fell_patch *patch, uint16_t marks, const fell_canvas *canvas,
                        void (*draw)(const fell_patch *, const fell_canvas *, fell_point))
{
    const fell_rect tiles = patch->tiles;
    const int32_t reach = FELL_PATCH_MARGIN - 2;
    for (int32_t y = tiles.y - reach; y <= tiles.y + tiles.height + reach; y++)
        for (int32_t x = tiles.x - reach; x <= tiles.x + tiles.width + reach; x++)
            if (river_at(patch, x, y) & marks)
                draw(patch, canvas, (fell_point){x, y});
}

void fell_relief_draw_rivers(fell_patch *patch)
{
    const fell_canvas *canvas = &patch->canvas;
    const fell_canvas layer = {patch->layer, FELL_PATCH_WIDTH, canvas->width, canvas->height,
                               canvas->x,    canvas->y,        true};
    memset(patch->layer, 0, (size_t)layer.height * layer.stride * sizeof *patch->layer);
    each_marked(patch, UINT16_MAX, &layer, draw_reach);
    for (size_t y = 0; y < (size_t)layer.height; y++) {
        const uint32_t *over = layer.pixels + y * layer.stride;
        uint32_t *row = canvas->pixels + y * canvas->stride;
        for (int32_t x = 0; x < layer.width; x++)
            if (over[x])
                row[x] = fell_color_blend(row[x], over[x]);
    }
    if (patch->renderer->cell >= MIN_SPRING)
        each_marked(patch, FELL_WATER_SPRING, canvas, draw_spring);
}
