/* Shapes with an outline, at a tile's `u` and `v`. */
#ifndef FELL_RECIPE_ENGINE_FIGURES_H
#define FELL_RECIPE_ENGINE_FIGURES_H

#include "recipe/engine/tile.h"

/* So that a place exactly on an edge is inside, whatever the rounding. */
#define FELL_EPSILON 1e-3F

#define FELL_EACH_PLACE(i) for (size_t i = 0; (i) < FELL_TILE_COUNT; (i)++)

static inline void fell_tile_values_fill(float *field, float value)
{
    FELL_EACH_PLACE (i)
        field[i] = value;
}

/* A hard layer is true wherever a soft one has any strength. */
static inline void fell_tile_soften(const fell_mapgen_tile *tile, float falloff, float *depths)
{
    if (!tile->is_soft || falloff <= 0) {
        FELL_EACH_PLACE (i)
            depths[i] = depths[i] >= 0 ? 1 : 0;
        return;
    }
    FELL_EACH_PLACE (i) {
        const float t = fell_clampf(depths[i] / falloff, 0, 1);
        depths[i] = t * t * (3 - 2 * t);
    }
}

void fell_draw_ellipse(const fell_mapgen_tile *tile, const fell_part *part, float *restrict depths);
void fell_draw_cells(const fell_mapgen_tile *tile, const fell_part *part, float *depths);
void fell_draw_polygon(fell_mapgen_tile *tile, const fell_part *part, float *restrict depths);
void fell_draw_scatter(const fell_mapgen_tile *tile, const fell_part *part, float *restrict depths);

#endif
