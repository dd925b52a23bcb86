/*
 * The level to which each vertex would fill before it spills toward an outlet, after Barnes (2016).
 * Each block is flooded from its rim, which cuts it into basins. A spanning tree of the passes
 * between all basins then gives each its level.
 */
#ifndef FELL_LAND_WATER_BASINS_H
#define FELL_LAND_WATER_BASINS_H

#include "land/water/tiling.h"
#include "map/scratch_store.h"

typedef enum fell_diagonals {
    FELL_DIAGONALS_OVER_CENTER,
    FELL_DIAGONALS_CLOSED,
    FELL_DIAGONALS_OPEN,
} fell_diagonals;

/* Set the first three and zero the rest. The outer vertices of the tiling and the sea are outlets.
 */
typedef struct fell_basins {
    fell_tiling *tiling;
    fell_diagonals diagonals;
    unsigned outlet_marks; /* More outlets, by their bits in FELL_PLANE_LOCKS. */
    fell_scratch_store store;
    uint32_t *rims;  /* The basin, and below it the height. */
    uint32_t *first; /* For each block, where its basins start among `levels`. */
    uint16_t *levels;
} fell_basins;

fell_status fell_basins_find(fell_basins *basins, fell_error *err);
void fell_basins_release(fell_basins *basins);

/* Windows with their rings, which are 0 outside the tiling. They take 5 of the task's bytes, and
 * borrow 6. */
typedef struct fell_filled {
    uint16_t *heights, *levels;
    uint8_t *is_outlet; /* Not in the ring. */
} fell_filled;

fell_status fell_basins_read(const fell_basins *basins, fell_block_task *task, fell_filled *window,
                             fell_error *err);

/* The rest is shared by the two files that do this. */

enum {
    FELL_BASIN_OUTSIDE = 1, /* Of all that drains freely. Those of a block count on from here. */
};

typedef struct fell_saddle {
    uint16_t basins[2], level;
} fell_saddle;

typedef struct fell_flooded {
    FELL_ARRAY(fell_saddle) saddles;
    uint16_t last_basin;
} fell_flooded;

/* Vertices in a row. In the block alone, each fills to its own height or to `level`. */
typedef struct fell_basin_run {
    uint16_t length, level;
    uint16_t basin; /* 0 for outlets. */
} fell_basin_run;

/* Fills in the block's rim, and stores its runs. */
fell_status fell_basins_flood(const fell_basins *basins, fell_block_task *task,
                              fell_flooded *flooded, fell_error *err);

#endif
