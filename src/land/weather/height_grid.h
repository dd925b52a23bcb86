/* Heights at one level of detail, as fractions of steps. */
#ifndef FELL_LAND_WEATHER_HEIGHT_GRID_H
#define FELL_LAND_WEATHER_HEIGHT_GRID_H

#include "base/floats.h"
#include "land/envelope.h"

/* Rows without gaps. `area` counts the level's nodes. */
typedef struct fell_height_grid {
    fell_rect area;
    float *values;
} fell_height_grid;

/* What a grid must cover for one of twice the detail to cover `area`. */
fell_rect fell_height_grid_source(fell_rect area);
/* What that one then covers. */
fell_rect fell_height_grid_doubled(fell_rect source);
/*
 * Doubles the detail without making pits or dams. `ground` has the heights before any carving, for
 * fell_height_grid_doubled(coarse.area) and one more row and column. Some of their bumps are kept.
 */
void fell_height_grid_refine(fell_height_grid coarse, const uint16_t *ground, float *fine);

/* Gives `grid` what `tile` has of it. Past the edge of `bounds`, that edge repeats. */
void fell_height_grid_copy(fell_height_grid tile, fell_rect bounds, fell_height_grid grid);
/* `area` is inside the grid. */
void fell_height_grid_crop(fell_height_grid *grid, fell_rect area);

#endif
