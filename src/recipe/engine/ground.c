/* What a tile finds on the map. */
#include "recipe/engine/tile.h"

#include <string.h>

enum {
    RINGED = FELL_TILE_RINGED
};

size_t fell_tile_bytes(const fell_mapgen *m)
{
    return sizeof(fell_mapgen_tile) +
           (fell_recipe_map(m->recipe)->levels + 1) * sizeof(fell_tile_values[2]);
}

void fell_tile_start(fell_mapgen_tile *tile, const fell_mapgen *m, const fell_view *view,
                     const fell_lattice *lattice, int32_t step, fell_point corner)
{
    const fell_coarse grid = fell_coarse_of(lattice, step);
    tile->m = m;
    tile->view = view;
    tile->lattice = lattice;
    tile->step = step;
    tile->corner = corner;
    tile->size = (fell_point){fell_min(grid.width - corner.x, FELL_TILE_SIDE),
                              fell_min(grid.height - corner.y, FELL_TILE_SIDE)};
    tile->is_soft = lattice->is_vertices;
    tile->has_terrain = tile->has_heights = tile->has_slopes = tile->has_water = false;
    tile->has_temperatures = tile->has_rains = false;

    float lifts[FELL_TILE_SIDE];
    for (int32_t x = 0; x < FELL_TILE_SIDE; x++) {
        const fell_point at = {(corner.x + x) * step, 0};
        tile->x[x] = fell_lattice_position(lattice, at).x;
        lifts[x] = lattice->grid == FELL_GRID_HEX && at.x & 1 ? 0.5F : 0;
    }

    for (int32_t y = 0, i = 0; y < FELL_TILE_SIDE; y++, i += FELL_TILE_SIDE) {
        memmove(tile->x + i, tile->x, FELL_TILE_SIDE * sizeof *tile->x);
        for (int32_t x = 0; x < FELL_TILE_SIDE; x++)
            tile->y[i + x] =
                lattice->first.y + ((float)((corner.y + y) * step) - lifts[x]) * lattice->pitch.y;
    }
}

static fell_status read_ringed(const fell_mapgen_tile *tile, fell_plane plane, uint16_t *values,
                               fell_error *err)
{
    return fell_view_sample(tile->view, plane, tile->step,
                            (fell_rect){tile->corner.x - 1, tile->corner.y - 1, RINGED, RINGED},
                            values, RINGED, err);
}

static void load_samples(fell_mapgen_tile *tile)
{
    const fell_lattice *cells = tile->lattice;
    for (int32_t i = 0; i < FELL_TILE_COUNT; i++) {
        const int32_t x =
            fell_min((tile->corner.x + i % FELL_TILE_SIDE) * tile->step, cells->width - 1);
        const int32_t y =
            fell_min((tile->corner.y + i / FELL_TILE_SIDE) * tile->step, cells->height - 1);
        const fell_sample *sample = &tile->m->samples[(size_t)y * (size_t)cells->width + (size_t)x];
        tile->heights[i] = sample->height;
        tile->slopes[i] = sample->slope;
        tile->depths[i] = sample->depth;
        tile->water[i] = sample->water;
    }
    tile->has_heights = tile->has_slopes = tile->has_water = true;
}

/* A cell has the mean of its corners. */
static fell_status load_heights(fell_mapgen_tile *tile, fell_error *err)
{
    const ptrdiff_t east = !tile->lattice->is_vertices && tile->step == 1;
    FELL_TRY(read_ringed(tile, FELL_PLANE_HEIGHT, tile->ringed[0], err));
    for (ptrdiff_t y = 0; y < FELL_TILE_SIDE; y++) {
        const uint16_t *north = tile->ringed[0] + (y + 1) * RINGED + 1;
        const uint16_t *south = north + east * RINGED;
        float *restrict heights = tile->heights + y * FELL_TILE_SIDE;
        for (ptrdiff_t x = 0; x < FELL_TILE_SIDE; x++)
            heights[x] = (float)(north[x] + north[x + east] + south[x] + south[x + east]) / 40;
    }
    tile->has_heights = true;
    return FELL_OK;
}

/* As if a pixel were a tile, so that a slope is the same at any size. */
static void load_slopes(fell_mapgen_tile *tile)
{
    const float percent =
        100 / (20.0F * FELL_TILE_METERS * (float)tile->step * tile->lattice->pitch.x);
    const bool is_cell = !tile->lattice->is_vertices && tile->step == 1;
    for (ptrdiff_t y = 0; y < FELL_TILE_SIDE; y++) {
        const uint16_t *at = tile->ringed[0] + (y + 1) * RINGED + 1;
        float *restrict slopes = tile->slopes + y * FELL_TILE_SIDE;
        for (ptrdiff_t x = 0; x < FELL_TILE_SIDE; x++) {
            const int32_t falling = at[x + RINGED + 1] - at[x];
            const int32_t rising = at[x + 1] - at[x + RINGED];
            const int32_t across = at[x + 1] - at[x - 1];
            const int32_t down = at[x + RINGED] - at[x - RINGED];
            const float east = (float)(is_cell ? falling + rising : across);
            const float south = (float)(is_cell ? falling - rising : down);
            slopes[x] = sqrtf(east * east + south * south) * percent;
        }
    }
    tile->has_slopes = true;
}

/* A cell has the water of its northwest corner, or a river that squeezes past that diagonally. */
static fell_status load_water(fell_mapgen_tile *tile, fell_error *err)
{
    enum {
        FRESH = FELL_WATER_RIVER | FELL_WATER_LAKE
    };
    FELL_TRY(read_ringed(tile, FELL_PLANE_WATER, tile->ringed[1], err));
    FELL_TRY(read_ringed(tile, FELL_PLANE_LOCKS, tile->ringed[2], err));

    uint16_t all = 0;
    for (size_t i = 0; i < FELL_COUNT(tile->ringed[2]); i++)
        all |= tile->ringed[2][i];
    for (ptrdiff_t y = 0; y < FELL_TILE_SIDE; y++) {
        const uint16_t *heights = tile->ringed[0] + (y + 1) * RINGED + 1;
        const uint16_t *water = tile->ringed[1] + (y + 1) * RINGED + 1;
        const uint16_t *marks = tile->ringed[2] + (y + 1) * RINGED + 1;
        float *restrict depths = tile->depths + y * FELL_TILE_SIDE;
        uint8_t *restrict kinds = tile->water + y * FELL_TILE_SIDE;
        for (ptrdiff_t x = 0; x < FELL_TILE_SIDE; x++)
            depths[x] = (float)fell_max(water[x] - heights[x], 0) / 10;
        for (ptrdiff_t x = 0; x < FELL_TILE_SIDE; x++)
            kinds[x] = water[x] ? FELL_WET_SEA : 0;
        for (ptrdiff_t x = 0; all & FRESH && x < FELL_TILE_SIDE; x++) {
            if (water[x])
                kinds[x] = marks[x] & FELL_WATER_LAKE ? FELL_WET_LAKE
                           : marks[x] & FRESH         ? FELL_WET_RIVER
                                                      : FELL_WET_SEA;
            for (int side = -1; !water[x] && water[x + RINGED] && !tile->is_soft && side <= 1;
                 side += 2)
                if (water[x + side] && !water[x + side + RINGED] &&
                    (marks[x + side] | marks[x + RINGED]) & FRESH)
                    kinds[x] = FELL_WET_RIVER;
        }
    }
    tile->has_water = true;
    return FELL_OK;
}

fell_status fell_tile_load(fell_mapgen_tile *tile, fell_algorithm algorithm, fell_error *err)
{
    if (algorithm == FELL_ALGO_TERRAIN) {
        const bool had_it = tile->has_terrain;
        tile->has_terrain = true;
        return had_it ? FELL_OK
                      : fell_view_sample(tile->view, FELL_PLANE_TERRAIN, tile->step,
                                         (fell_rect){tile->corner.x - tile->m->stage.x,
                                                     tile->corner.y - tile->m->stage.y,
                                                     FELL_TILE_SIDE, FELL_TILE_SIDE},
                                         tile->terrain, FELL_TILE_SIDE, err);
    }

    if (!tile->has_heights && tile->m->samples)
        load_samples(tile);
    if (!tile->has_heights)
        FELL_TRY(load_heights(tile, err));
    if (!tile->has_slopes && algorithm == FELL_ALGO_SLOPE)
        load_slopes(tile);
    if (algorithm == FELL_ALGO_RAIN ? !tile->has_rains
                                    : algorithm == FELL_ALGO_TEMPERATURE && !tile->has_temperatures)
        fell_tile_load_climate(tile, algorithm == FELL_ALGO_RAIN);
    return !tile->has_water && algorithm == FELL_ALGO_WATER ? load_water(tile, err) : FELL_OK;
}

const float *fell_tile_values_of(const fell_mapgen_tile *tile, fell_algorithm algorithm)
{
    switch (algorithm) {
    case FELL_ALGO_HEIGHT:
        return tile->heights;
    case FELL_ALGO_SLOPE:
        return tile->slopes;
    case FELL_ALGO_TEMPERATURE:
        return tile->temperatures;
    case FELL_ALGO_RAIN:
        return tile->rains;
    default:
        return tile->depths;
    }
}
