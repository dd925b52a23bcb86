/* The land at a few hundred nodes a side, whatever its size, for steps that look at all of it. */
#ifndef FELL_RECIPE_ENGINE_OVERVIEW_H
#define FELL_RECIPE_ENGINE_OVERVIEW_H

#include "recipe/engine/mapgen.h"

#define FELL_SEA_METERS (FELL_SEA_LEVEL / 10.0F)

/* Node x,y stands for the square of `grid.step` vertices from x and y times that on. */
typedef struct fell_overview {
    fell_coarse grid;
    fell_vec2 pitch; /* From node to node, in pixels. */
    /* In meters, and at least at the sea's level: the mean of the square, and its lowest place. */
    float *heights, *floors;
    uint16_t *is_sea;
} fell_overview;

/* Release it whatever the outcome. */
fell_status fell_overview_read(const fell_mapgen *m, fell_overview *overview, fell_error *err);
void fell_overview_release(const fell_mapgen *m, fell_overview *overview);

/* Smooths a field on the grid, by about the square root of `passes` nodes. `spare` is another. */
void fell_coarse_blur(fell_coarse grid, int passes, float *field, float *spare);

#endif
