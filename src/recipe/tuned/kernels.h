/* The loops that each instruction set has its own version of. */
#ifndef FELL_RECIPE_TUNED_KERNELS_H
#define FELL_RECIPE_TUNED_KERNELS_H

#include "recipe/tuned/cells.h"
#include "recipe/tuned/plan.h"

/* Kernels work on multiples of this many cells, */
#define FELL_LANES 16
/* and on at most this many at once, which stay in the first-level cache beside the sines. */
#define FELL_BLOCK 512

/* Cells of a tile packed densely. The arrays have room for whole vectors past the last cell. */
typedef struct fell_cell_batch {
    int32_t x[FELL_TILE_CELLS + 80];
    int32_t y[FELL_TILE_CELLS + 80];
    int32_t hit[FELL_TILE_CELLS + 80]; /* 0 or 1. */
} fell_cell_batch;

typedef struct fell_block {
    int32_t *x, *y, *hit; /* Aligned to 64 bytes. */
    size_t count;
} fell_block;

typedef struct fell_kernels {
    /* Lists the map positions of `cells`, in order, and returns how many there are. */
    size_t (*pack)(const fell_cells *cells, fell_point corner, fell_cell_batch *batch);
    /*
     * Sets `hit` where a cell is in the probe's shape and bounds. A border is left to the caller:
     * then `hit` tells the bounds alone, and x and y become the cell to look around.
     */
    void (*test)(const fell_plan *plan, const fell_probe *probe, fell_block block);
    /* Keeps those of the packed `cells` that were hit. */
    void (*unpack)(const fell_cell_batch *batch, size_t count, fell_cells *cells);
    /* Writes `value` to those cells of a tile. */
    void (*paint)(const fell_cells *cells, uint16_t value, uint16_t *tile);
} fell_kernels;

extern const fell_kernels fell_kernels_portable;
extern const fell_kernels fell_kernels_avx2;
extern const fell_kernels fell_kernels_avx512;
extern const fell_kernels fell_kernels_vector128;

/* For an instruction set that has nothing better. */
size_t fell_cells_pack_portable(const fell_cells *cells, fell_point corner, fell_cell_batch *batch);
void fell_cells_unpack_portable(const fell_cell_batch *batch, size_t count, fell_cells *cells);
void fell_cells_paint_portable(const fell_cells *cells, uint16_t value, uint16_t *tile);

/* One pass of turbulence over fixed-point positions, whether it is overflow-safe or not. */
void fell_turbulence_portable(const fell_plan *plan, const fell_turbulence_pass *pass,
                              fell_block block);

/* The phase of each of a pass's three moves, in fixed-point radians. */
static inline int32_t fell_move_phase(int32_t move)
{
    return 131072 + 98304 * move;
}

#endif
