/* One thread's share of the tuned evaluator. */
#ifndef FELL_RECIPE_TUNED_WORKER_H
#define FELL_RECIPE_TUNED_WORKER_H

#include "recipe/tuned/kernels.h"

typedef struct fell_border_cache fell_border_cache;

typedef struct fell_worker {
    const fell_context *ctx;
    const fell_plan *plan;
    const fell_kernels *kernels;
    /* Two stacks, since evaluation recurses deeper than a host's thread may have room for. */
    fell_cells *free_cells;
    fell_cell_batch *free_batch;
    fell_border_cache *cache;
    double unpolled; /* Work done since the context was asked about canceling. */
    bool canceled;   /* From then on, results are meaningless. */
    void *memory;
} fell_worker;

/* The most sets that one level of a recipe has on the stack at once. */
#define FELL_SETS_PER_LEVEL 96

/*
 * In all of these, `corner` is the tile's place on the map, and `result` is not `live`. They set
 * `result` to those of the `live` cells that pass, and return whether there are any.
 */
bool fell_evaluate_term(fell_worker *worker, const fell_term *term, fell_point corner,
                        const fell_cells *live, fell_cells *result);
/* The chain that ends in `last`, remembered for the borders inside it. */
bool fell_evaluate_cached(fell_worker *worker, const fell_layer *last, fell_point corner,
                          const fell_cells *live, fell_cells *result);

/* Keeps those of `cells` that are on the border, for a probe that does not move them. */
void fell_border_keep(fell_worker *worker, const fell_layer *layer, fell_point corner,
                      fell_cells *cells);
/* Clears `hit` for those positions of a batch that are not on the border. */
void fell_border_test(fell_worker *worker, const fell_layer *layer, fell_cell_batch *batch,
                      size_t count);

size_t fell_border_cache_size(void);
void fell_border_cache_clear(fell_border_cache *cache);
/* Call between tiles. */
void fell_border_cache_trim(fell_border_cache *cache);

#endif
