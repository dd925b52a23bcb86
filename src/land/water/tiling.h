/*
 * Vertices cut into blocks. A worker holds one block at a time in windows, which have a ring of one
 * around it. Blocks learn of each other only through their rims: a number for each outer vertex.
 */
#ifndef FELL_LAND_WATER_TILING_H
#define FELL_LAND_WATER_TILING_H

#include "land/job.h"
#include "land/scratch.h"

#include <stdatomic.h>

/* Clockwise from the east. The odd ones are diagonal, and `way ^ 4` is the way back. */
enum {
    FELL_WAYS = 8
};

enum {
    FELL_MAX_BLOCK_SIDE = 1024
};

static inline fell_point fell_go(fell_point from, int way)
{
    static const int32_t east[FELL_WAYS + 2] = {0, -1, -1, -1, 0, 1, 1, 1, 0, -1};
    return (fell_point){from.x - east[way + 2], from.y - east[way]};
}

typedef struct fell_tiling {
    const fell_context *ctx;
    fell_allocator allocator;
    const fell_view *view;
    fell_blocks blocks;
    size_t count;
    fell_rect area;           /* That the blocks cover. */
    size_t stride, cells;     /* Of a window. */
    int32_t steps[FELL_WAYS]; /* To each neighbor in a window. */
    fell_scratch scratch;
} fell_tiling;

/* Covers `area`, or with NULL all vertices. A `side` of 0 picks one. Release its scratch. */
fell_tiling fell_tiling_start(const fell_context *ctx, const fell_view *view, int32_t side,
                              const fell_rect *area);

/* One block being worked on: where it lies, and the memory of the worker that has it. */
typedef struct fell_block_task {
    const fell_tiling *tiling;
    size_t block;
    int worker;
    fell_rect own;
    fell_batch *batch; /* In an edit's pass. */
    uint8_t *free;     /* What is left of the worker's memory. */
} fell_block_task;

/* Whether a block is to be run, and how soon. All zeros is no. */
typedef struct fell_block_request {
    _Atomic uint32_t urgency;
    atomic_bool is_running;
} fell_block_request;

/* Low ranks go first. */
static inline void fell_request_block(fell_block_request *request, uint32_t rank)
{
    const uint32_t urgency = ~rank | 1;
    for (uint32_t old = atomic_load(&request->urgency);
         old < urgency && !atomic_compare_exchange_weak(&request->urgency, &old, urgency);) {
    }
}

/* A function to run on the blocks of a tiling, on all threads. */
typedef struct fell_block_job {
    fell_status (*run)(void *user, fell_block_task *task, fell_error *err);
    void *user;
    const char *stage;
    fell_edit *edit; /* Makes it a pass of this edit. May be NULL. */
    /* One for each block, or NULL to run all once. Blocks that are requested run, and may request
     * others, until no request is left. */
    fell_block_request *requests;
} fell_block_job;

fell_status fell_tiling_run(fell_tiling *tiling, const fell_block_job *block_job, fell_error *err);

/* Takes a window of the worker's memory, which has room for FELL_BLOCK_TASK_BYTES a vertex. */
#define FELL_BLOCK_TASK_BYTES 23
void *fell_block_task_window(fell_block_task *task, size_t value_size);

static inline size_t fell_block_task_index(const fell_block_task *task, fell_point at)
{
    return (size_t)(at.y - task->own.y + 1) * task->tiling->stride +
           (size_t)(at.x - task->own.x + 1);
}

static inline fell_point fell_block_task_point(const fell_block_task *task, uint32_t index)
{
    const uint32_t stride = (uint32_t)task->tiling->stride;
    return (fell_point){task->own.x - 1 + (int32_t)(index % stride),
                        task->own.y - 1 + (int32_t)(index / stride)};
}

/* The index of the block's first vertex in its row `y`, counted from 0. */
static inline size_t fell_block_task_row(const fell_block_task *task, int32_t y)
{
    return (size_t)(y + 1) * task->tiling->stride + 1;
}

static inline fell_rect fell_block_task_ringed(const fell_block_task *task)
{
    const fell_rect own = task->own;
    return (fell_rect){own.x - 1, own.y - 1, own.width + 2, own.height + 2};
}

/* Reads the block, and with `ring` what the map has of that too. */
fell_status fell_block_task_read(const fell_block_task *task, fell_plane plane, bool ring,
                                 uint16_t *window, fell_error *err);
fell_status fell_block_task_put(const fell_block_task *task, fell_plane plane,
                                const uint16_t *window, fell_error *err);

/* Goes through the outer vertices of a rectangle, row by row. */
#define FELL_EACH_OUTER(at, rect)                                                 \
    for (fell_point at = {(rect).x, (rect).y}; (at).y < (rect).y + (rect).height; \
         (at) = fell_next_outer(rect, at))

static inline fell_point fell_next_outer(fell_rect rect, fell_point at)
{
    const int32_t right = rect.x + rect.width - 1;
    if (at.x == right)
        return (fell_point){rect.x, at.y + 1};
    return (fell_point){at.y == rect.y || at.y == rect.y + rect.height - 1 ? at.x + 1 : right,
                        at.y};
}

static inline bool fell_is_outer(fell_rect rect, fell_point at)
{
    return at.x == rect.x || at.y == rect.y || at.x == rect.x + rect.width - 1 ||
           at.y == rect.y + rect.height - 1;
}

static inline size_t fell_rim_count(const fell_tiling *tiling)
{
    return tiling->count * 4 * (size_t)tiling->blocks.side;
}

/* The number of an outer vertex of some block. */
uint32_t fell_rim_slot(const fell_tiling *tiling, fell_point at);

static inline size_t fell_rim_block(const fell_tiling *tiling, uint32_t slot)
{
    return slot / (4 * (uint32_t)tiling->blocks.side);
}

/* Finds a set's root, and shortens the way there. A root is its own parent. */
static inline uint32_t fell_find_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

#endif
