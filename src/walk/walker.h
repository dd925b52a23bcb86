/* The insides of a walker, shared by the files of this folder. */
#ifndef FELL_WALK_WALKER_H
#define FELL_WALK_WALKER_H

#include "walk/grid.h"
#include "walk/search.h"

#include <fellmap/walk.h>

struct fell_walker {
    const fell_terrain_set *terrain;
    const char *movement; /* The set's own text, or NULL to go by the themes. */
    bool has_diagonals;
    uint32_t min_cost;   /* No cell costs less, so estimates from it are never too high. */
    fell_cost_grid grid; /* Its extras say whether a cell blocks sight. */
    fell_search search;
    FELL_ARRAY(fell_path_step) steps; /* The last result. */
};

#endif
