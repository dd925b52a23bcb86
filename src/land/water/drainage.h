/*
 * Where the water of each vertex goes once the pits are full: to the steepest lower neighbor, and
 * across a level stretch by the cheapest way out. Both have a pinch of noise that depends on the
 * place alone, since water would otherwise run along the grid.
 */
#ifndef FELL_LAND_WATER_DRAINAGE_H
#define FELL_LAND_WATER_DRAINAGE_H

#include "land/water/basins.h"

/* The bits of a vertex's course. */
enum {
    FELL_COURSE_WAY = 7,
    FELL_COURSE_OUTLET = 8,
    FELL_COURSE_LEVEL = 16, /* No neighbor is lower. It counts as an outlet until it has a way. */
    FELL_COURSE_DEPTH_SHIFT = 5, /* The bits that its depth in a full pit takes, up to 7. */
    FELL_COURSE_DEPTH = 7 << FELL_COURSE_DEPTH_SHIFT,
    FELL_COURSE_PEERS_SHIFT = 8, /* If it is level or deep, the ways to water of the same level. */
};

/* All zeros is an empty one. It must not move. */
typedef struct fell_drainage {
    fell_tiling tiling;
    fell_basins basins;
    fell_scratch_store courses; /* A window for each block, whose ring is all outlets. */
} fell_drainage;

/* The arguments are those of a tiling. Release it whatever the outcome. */
fell_status fell_drainage_find(const fell_context *ctx, const fell_view *view, int32_t side,
                               const fell_rect *area, fell_drainage *drainage, fell_error *err);
void fell_drainage_release(fell_drainage *drainage);

/* A block's sums. They take 11 of the task's bytes. */
typedef struct fell_sums {
    uint16_t *courses;
    uint32_t *flows;
    uint32_t *order; /* Each vertex before the one that it drains to. It may lack dry ones. */
    size_t count;
} fell_sums;

typedef struct fell_summing {
    /* Sets each vertex's own water in the block. Without it, that is 1. */
    fell_status (*pour)(void *user, fell_block_task task, uint32_t *flows, fell_error *err);
    /* Gets each block once, with all that drains through each vertex. */
    fell_status (*take)(void *user, fell_block_task *task, const fell_sums *sums, fell_error *err);
    void *user;
    bool is_dense; /* `pour` wets most vertices, and not just a few springs. */
} fell_summing;

fell_status fell_drainage_sum(fell_drainage *drainage, const fell_summing *summing,
                              fell_error *err);

/* The rest is shared by the two files that find the courses. */

/* Any 65,536 in a row of these are the noise of a row of vertices. */
enum {
    FELL_NOISE_SHIFTS = 4096,
    FELL_NOISE_COUNT = FELL_MAX_SIDE + FELL_NOISE_SHIFTS,
};

typedef struct fell_steering {
    fell_drainage *drainage;
    uint8_t *noise;
    _Atomic uint32_t *rims; /* The higher, the cheaper the way out. 0 while none is known. */
    fell_block_request *requests;
    fell_point shift; /* Of the land, which the noise follows. */
} fell_steering;

static inline const uint8_t *fell_noise_at(const fell_steering *steering, fell_point at)
{
    return steering->noise + at.x +
           fell_mix((uint64_t)(at.y - steering->shift.y)) % FELL_NOISE_SHIFTS;
}

/* Asks for a block. One district is finished after the other, and in each cheap news goes first. */
void fell_steering_request(const fell_steering *steering, size_t block, uint32_t cost);

/*
 * Gives ways to the block's level vertices: the first time to all, and later to those that a
 * neighbor has found a better way for. It asks for the blocks that this bears on.
 */
fell_status fell_steer_levels(const fell_steering *steering, fell_block_task task,
                              uint16_t *courses, bool is_first, bool *has_changed, fell_error *err);

#endif
