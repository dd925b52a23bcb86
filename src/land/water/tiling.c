#include "land/water/tiling.h"

enum {
    CACHE_LINE = 64,
    MAX_WINDOWS = 16,
};

/* Blocks of 1024 would halve the 450 MiB that the rims of the largest map take, but are slower. */
static int32_t best_side(fell_rect area)
{
    const uint64_t vertices = (uint64_t)area.width * (uint64_t)area.height;
    return vertices <= UINT64_C(1) << 22 ? 256 : 512;
}

fell_tiling fell_tiling_start(const fell_context *ctx, const fell_view *view, int32_t side,
                              const fell_rect *area)
{
    side = side ? side : best_side(area ? *area : fell_view_bounds(view, FELL_PLANE_HEIGHT));
    fell_tiling tiling = {ctx, fell_context_allocator(ctx), view,
                          .blocks = fell_view_blocks(view, FELL_PLANE_HEIGHT, side, area)};
    tiling.scratch.allocator = tiling.allocator;
    tiling.count = fell_blocks_count(&tiling.blocks);
    tiling.area = fell_rect_union(fell_block_at(&tiling.blocks, 0),
                                  fell_block_at(&tiling.blocks, tiling.count - 1));
    tiling.stride = (size_t)fell_min(side, tiling.area.width) + 2;
    tiling.cells = tiling.stride * ((size_t)fell_min(side, tiling.area.height) + 2);
    for (int way = 0; way < FELL_WAYS; way++) {
        const fell_point step = fell_go((fell_point){0, 0}, way);
        tiling.steps[way] = step.y * (int32_t)tiling.stride + step.x;
    }
    return tiling;
}

typedef struct round {
    fell_tiling *tiling;
    const fell_block_job *block_job;
} round;

static fell_status run_in_pass(void *user, fell_batch *batch, size_t block, int worker,
                               fell_error *err)
{
    const round *r = user;
    fell_tiling *tiling = r->tiling;
    void *memory =
        fell_scratch_get(&tiling->scratch, worker,
                         tiling->cells * FELL_BLOCK_TASK_BYTES + (size_t)MAX_WINDOWS * CACHE_LINE);
    if (!memory)
        return FELL_FAIL_MEMORY(err);
    fell_block_task task = {tiling, block, worker, fell_block_at(&tiling->blocks, block),
                            batch,  memory};
    return r->block_job->run(r->block_job->user, &task, err);
}

/* NULL if no idle block is requested. */
static fell_block_request *most_urgent(const round *r)
{
    fell_block_request *best = NULL;
    uint32_t max_urgency = 0;
    for (size_t i = 0; r->block_job->requests && i < r->tiling->count; i++) {
        fell_block_request *request = &r->block_job->requests[i];
        const uint32_t urgency = atomic_load(&request->urgency);
        if (urgency > max_urgency && !atomic_load(&request->is_running)) {
            best = request;
            max_urgency = urgency;
        }
    }
    return best;
}

static fell_status run_item(void *user, uint64_t item, int worker, fell_error *err)
{
    const round *r = user;
    if (!r->block_job->requests)
        return run_in_pass(user, NULL, fell_blocks_in_turn(&r->tiling->blocks, (size_t)item),
                           worker, err);

    fell_block_request *request = most_urgent(r);
    while (request && atomic_exchange(&request->is_running, true))
        request = most_urgent(r);
    if (!request)
        return FELL_OK;

    atomic_store(&request->urgency, 0);
    const fell_status status =
        run_in_pass(user, NULL, (size_t)(request - r->block_job->requests), worker, err);
    atomic_store(&request->is_running, false);
    return status;
}

fell_status fell_tiling_run(fell_tiling *tiling, const fell_block_job *block_job, fell_error *err)
{
    round r = {tiling, block_job};
    if (block_job->edit)
        return fell_edit_pass(tiling->ctx, block_job->edit,
                              &(fell_pass){tiling->blocks, run_in_pass, &r, block_job->stage}, err);
    do {
        FELL_TRY(fell_work_run(tiling->ctx,
                               &(fell_work){run_item, &r, tiling->count, block_job->stage}, err));
    } while (most_urgent(&r));
    return FELL_OK;
}

void *fell_block_task_window(fell_block_task *task, size_t value_size)
{
    uint8_t *window = fell_align_to_cache_line(task->free);
    task->free = window + task->tiling->cells * value_size;
    return window;
}

fell_status fell_block_task_read(const fell_block_task *task, fell_plane plane, bool ring,
                                 uint16_t *window, fell_error *err)
{
    const fell_rect area = fell_rect_grown(task->own, ring, task->tiling->blocks.bounds);
    return fell_view_read(task->tiling->view, plane, area,
                          window + fell_block_task_index(task, (fell_point){area.x, area.y}),
                          task->tiling->stride, err);
}

fell_status fell_block_task_put(const fell_block_task *task, fell_plane plane,
                                const uint16_t *window, fell_error *err)
{
    return fell_batch_put(task->batch, plane, window + fell_block_task_row(task, 0),
                          task->tiling->stride, err);
}

uint32_t fell_rim_slot(const fell_tiling *tiling, fell_point at)
{
    const fell_blocks *blocks = &tiling->blocks;
    const int32_t side = blocks->side;
    const int32_t x = (at.x - blocks->corner.x) & (side - 1);
    const int32_t y = (at.y - blocks->corner.y) & (side - 1);
    const int32_t along = y == 0 || at.y == 0                                  ? x
                          : y == side - 1 || at.y == blocks->bounds.height - 1 ? side + x
                          : x == 0 || at.x == 0                                ? 2 * side + y
                                                                               : 3 * side + y;
    return (uint32_t)(fell_blocks_find(blocks, at.x, at.y) * 4 * (size_t)side + (size_t)along);
}
