/*
 * One layer on a tile. Most shapes first give each place a depth: how far it is inside, or below 0
 * outside. A falloff turns that into a strength.
 */
#include "recipe/engine/figures.h"

#include <string.h>

static void measure_box(fell_layer_box box, const float *u, const float *v, float *restrict depths)
{
    FELL_EACH_PLACE (i)
        depths[i] = fell_minf(
            fell_minf(u[i] - box.x + FELL_EPSILON, box.x + box.width - u[i] - FELL_EPSILON),
            fell_minf(v[i] - box.y + FELL_EPSILON, box.y + box.height - v[i] - FELL_EPSILON));
}

static void draw_noise(fell_mapgen_tile *tile, const fell_part *part, float *restrict values)
{
    const float cover = fell_part_cover(tile->m, tile, part);
    const float low = part->low;
    const float span = part->high - low;
    fell_tile_noise(tile, part, values);
    if (cover <= 0 || (!tile->is_soft && cover >= 100)) {
        fell_tile_values_fill(values, (float)(cover > 0));
    } else if (tile->is_soft && !fell_part_has(part, FELL_ATTR_FALLOFF)) {
        FELL_EACH_PLACE (i)
            values[i] = fell_maxf((values[i] - low) / span, 0);
    } else {
        FELL_EACH_PLACE (i)
            values[i] -= low;
        fell_tile_soften(tile, fell_part_number(tile->m, part, FELL_ATTR_FALLOFF, 0) / 100 * span,
                         values);
    }
}

static void draw_border(const fell_mapgen_tile *tile, const fell_part *part, float *hits)
{
    const fell_rect all = {0, 0, tile->lattice->width, tile->lattice->height};
    FELL_EACH_PLACE (i) {
        const fell_point at =
            fell_lattice_point(tile->lattice, (fell_vec2){tile->u[i], tile->v[i]});
        const size_t bit = (size_t)(at.y / part->grid.step) * (size_t)part->grid.width +
                           (size_t)(at.x / part->grid.step);
        hits[i] = (float)(fell_rect_has_point(all, at) && part->bits[bit / 8] >> bit % 8 & 1);
    }
}

static float distance_at(const fell_lattice *lattice, const fell_part *part, fell_vec2 at)
{
    const fell_coarse grid = part->grid;
    if (grid.step == 1) {
        const fell_point point = fell_lattice_point(lattice, at);
        return part
            ->distances[(size_t)fell_clamp(point.y, 0, grid.height - 1) * (size_t)grid.width +
                        (size_t)fell_clamp(point.x, 0, grid.width - 1)];
    }

    const float x =
        fell_clampf(((at.x - lattice->first.x) / lattice->pitch.x + 0.5F) / (float)grid.step - 0.5F,
                    0, (float)(grid.width - 1));
    const float y =
        fell_clampf(((at.y - lattice->first.y) / lattice->pitch.y + 0.5F) / (float)grid.step - 0.5F,
                    0, (float)(grid.height - 1));
    const fell_point home = {(int32_t)x, (int32_t)y};
    const float *north = part->distances + (size_t)home.y * (size_t)grid.width + home.x;
    const float *south = north + (home.y + 1 < grid.height ? grid.width : 0);
    const int east = home.x + 1 < grid.width;
    const float top = north[0] + (north[east] - north[0]) * (x - (float)home.x);
    return top +
           (south[0] + (south[east] - south[0]) * (x - (float)home.x) - top) * (y - (float)home.y);
}

static void measure_range(const float *values, float low, float high, float *restrict depths)
{
    FELL_EACH_PLACE (i)
        depths[i] = fell_minf(values[i] - low, high - values[i]);
}

fell_status fell_tile_select(fell_mapgen_tile *tile, const fell_part *part, float *depths,
                             fell_error *err)
{
    FELL_TRY(fell_tile_load(tile, part->algorithm, err));
    if (part->algorithm == FELL_ALGO_TERRAIN) {
        FELL_EACH_PLACE (i)
            depths[i] = part->matches[tile->terrain[i]] ? FELL_FAR : -1;
        return FELL_OK;
    }

    measure_range(fell_tile_values_of(tile, part->algorithm), part->low, part->high, depths);
    if (part->algorithm == FELL_ALGO_WATER) {
        const char *kind = fell_part_text(tile->m, part, FELL_ATTR_OF, "");
        const uint8_t wanted = *kind == 's'   ? FELL_WET_SEA
                               : *kind == 'r' ? FELL_WET_RIVER
                               : *kind == 'l' ? FELL_WET_LAKE
                                              : UINT8_MAX;
        FELL_EACH_PLACE (i)
            depths[i] = tile->water[i] & wanted ? depths[i] : -1;
    }
    return FELL_OK;
}

static fell_status draw_selection(fell_mapgen_tile *tile, const fell_part *part, float *depths,
                                  fell_error *err)
{
    const fell_mapgen *m = tile->m;
    /* However short the length, it reaches the next cell. */
    const float stated = fell_part_size(m, part, FELL_ATTR_WITHIN, 0);
    const float within = stated > 0 ? fell_maxf(stated, tile->lattice->pitch.y) : 0;
    if (!part->distances) {
        FELL_TRY(fell_tile_select(tile, part, depths, err));
        fell_tile_soften(tile, fell_part_number(m, part, FELL_ATTR_FALLOFF, 0), depths);
        return FELL_OK;
    }

    const bool is_reach = part->algorithm == FELL_ALGO_REACH;
    fell_tile_warp(tile, part);
    FELL_EACH_PLACE (i)
        tile->spare[i] = distance_at(is_reach ? &m->cells : tile->lattice, part,
                                     (fell_vec2){tile->u[i], tile->v[i]});
    measure_range(tile->spare, is_reach ? part->low - FELL_EPSILON : -FELL_FAR,
                  (is_reach ? part->high : within) * (1 + FELL_EPSILON), depths);
    fell_tile_soften(tile, fell_part_length(m, part, FELL_ATTR_FALLOFF, within, 0), depths);
    return FELL_OK;
}

static void place(fell_mapgen_tile *tile, const fell_part *part)
{
    fell_tile_warp(tile, part);
    fell_tile_add_turbulence(tile, part);
    fell_part_move(tile->m, part, FELL_TILE_COUNT, tile->u, tile->v);
}

static fell_status draw(fell_mapgen_tile *tile, const fell_part *part, float *strengths,
                        fell_error *err)
{
    const fell_algorithm algorithm = part->algorithm;
    if (algorithm >= FELL_ALGO_HEIGHT)
        return draw_selection(tile, part, strengths, err);
    if (algorithm == FELL_ALGO_SOLID) {
        fell_tile_values_fill(strengths, 1);
    } else if (algorithm == FELL_ALGO_NOISE || algorithm == FELL_ALGO_RIDGES) {
        draw_noise(tile, part, strengths);
    } else {
        place(tile, part);
        if (algorithm == FELL_ALGO_ELLIPSE)
            fell_draw_ellipse(tile, part, strengths);
        else if (algorithm == FELL_ALGO_CELLS)
            fell_draw_cells(tile, part, strengths);
        else if (algorithm == FELL_ALGO_POLY)
            fell_draw_polygon(tile, part, strengths);
        else if (algorithm == FELL_ALGO_SCATTER && part->is_prepared)
            fell_draw_scatter(tile, part, strengths);
        else if (algorithm == FELL_ALGO_SCATTER)
            fell_tile_values_fill(strengths, 1); /* While it looks for room. */
        else if (algorithm == FELL_ALGO_BORDER && !part->parent)
            fell_tile_values_fill(strengths, 0);
        else if (algorithm == FELL_ALGO_BORDER)
            draw_border(tile, part, strengths);
        else
            fell_tile_pattern(tile, part, strengths);
    }
    return FELL_OK;
}

/* 1 if the tile is all inside the box, -1 if it is all outside, else 0. */
static int side_of(const fell_mapgen_tile *tile, fell_layer_box box)
{
    const size_t last = (size_t)(tile->size.y - 1) * FELL_TILE_SIDE + (size_t)tile->size.x - 1;
    const float lift = tile->lattice->grid == FELL_GRID_HEX ? tile->lattice->pitch.y / 2 : 0;
    const fell_vec2 min = {tile->x[0] + FELL_EPSILON, tile->y[0] - lift + FELL_EPSILON};
    const fell_vec2 max = {tile->x[last] + FELL_EPSILON, tile->y[last] + lift + FELL_EPSILON};
    if (max.x < box.x || max.y < box.y || min.x > box.x + box.width || min.y > box.y + box.height)
        return -1;
    return min.x >= box.x && min.y >= box.y && max.x <= box.x + box.width &&
           max.y <= box.y + box.height;
}

/* A box that reaches the map's edge takes all places there. */
static fell_layer_box widened(const fell_mapgen_tile *tile, fell_layer_box box)
{
    const fell_vec2 end = {box.x + box.width, box.y + box.height};
    const fell_vec2 slack = {tile->lattice->pitch.x / 4, tile->lattice->pitch.y / 4};
    const fell_vec2 extent = tile->m->extent;
    box.width += end.x >= extent.x - slack.x && box.x < extent.x ? 4 * slack.x : 0;
    box.height += end.y >= extent.y - slack.y && box.y < extent.y ? 4 * slack.y : 0;
    return box;
}

fell_status fell_tile_shape(fell_mapgen_tile *tile, const fell_part *part, float *strengths,
                            fell_error *err)
{
    const fell_mapgen *m = tile->m;
    const bool is_solid = part->algorithm == FELL_ALGO_SOLID;
    const bool is_loose = part->loose || (is_solid && fell_part_has(part, FELL_ATTR_WARP));
    /* An ellipse may be turned or warped out of its box, and a scatter's box holds only its
     * centers. */
    const bool is_boxed = !is_loose && !part->is_unbounded &&
                          part->algorithm != FELL_ALGO_ELLIPSE &&
                          !(part->algorithm == FELL_ALGO_SCATTER && part->is_prepared);
    const float falloff =
        is_solid ? fell_part_length(m, part, FELL_ATTR_FALLOFF,
                                    fell_minf(part->box.width, part->box.height) / 2, 0)
                 : 0;
    const fell_layer_box box = widened(tile, part->box);
    const int side = is_boxed ? side_of(tile, box) : 1;
    if (side < 0) {
        fell_tile_values_fill(strengths, 0);
        return FELL_OK;
    }

    FELL_TRY(draw(tile, part, strengths, err));
    if (is_loose || (tile->is_soft && falloff > 0)) {
        if (is_loose)
            place(tile, part);
        measure_box(box, is_loose ? tile->u : tile->x, is_loose ? tile->v : tile->y, tile->spare);
        fell_tile_soften(tile, falloff, tile->spare);
        FELL_EACH_PLACE (i)
            strengths[i] *= tile->spare[i];
    }

    if (part->invert)
        FELL_EACH_PLACE (i)
            strengths[i] = fell_maxf(1 - strengths[i], 0);
    if (side == 0) {
        measure_box(box, tile->x, tile->y, tile->spare);
        FELL_EACH_PLACE (i)
            strengths[i] = tile->spare[i] >= 0 ? strengths[i] : 0;
    }
    return FELL_OK;
}
