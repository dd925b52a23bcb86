/** Where rain goes, the waters of imported land, and the block size of work on whole maps. */
#ifndef FELL_INTERNAL_WATER_H
#define FELL_INTERNAL_WATER_H

#include <fellmap/land.h>
#include <fellmap/paint.h>

/** For each vertex, how many drain through it, itself included. Pits count as filled. */
typedef struct fell_flow fell_flow;

/** `block_side` is 256, 512 or 1024, or 0 for the best. No result depends on it. */
FELL_API fell_status fell_flow_create(const fell_context *ctx, const fell_view *view,
                                      int32_t block_side, fell_flow **flow, fell_error *err);
/** Call it while the view's map lives. */
FELL_API void fell_flow_destroy(fell_flow *flow);
/** `area` lies inside the map. Several threads may read at once. */
FELL_API fell_status fell_flow_read(const fell_flow *flow, fell_rect area, uint32_t *counts,
                                    size_t stride, fell_error *err);

/** The sea, where the data gives it no depth. */
#define FELL_SHALLOWS (FELL_SEA_LEVEL - 1)

/** Gives sea at FELL_SHALLOWS a floor, which falls with the distance from the shore. */
FELL_API fell_status fell_land_dig_sea_floor(const fell_context *ctx, fell_edit *edit,
                                             fell_error *err);
/**
 * Turns the dry, level ground that has FELL_LOCK_LAKE into lakes. Each gets a shallow bed, and a
 * spring that starts to run when the rivers next settle. `count` is how many there are.
 */
FELL_API fell_status fell_land_dig_lakes(const fell_context *ctx, fell_edit *edit, uint64_t *count,
                                         fell_error *err);

FELL_API fell_status fell_land_plan_in_blocks(const fell_context *ctx, fell_map *map,
                                              const fell_order *order, int32_t block_side,
                                              fell_edit **edit, fell_outcome *outcome,
                                              fell_error *err);

#endif
