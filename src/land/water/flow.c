/* Flow accumulation for export, kept a chunk at a time. */
#include "land/water/drainage.h"

#include <fellmap/internal/water.h>

#include <string.h>

struct fell_flow {
    fell_allocator allocator;
    fell_blocks chunks;
    fell_scratch_store store;
    const fell_view *view;
};

static void copy_counts(uint32_t *to, size_t to_stride, const uint32_t *from, size_t from_stride,
                        fell_rect size)
{
    for (size_t y = 0; y < (size_t)size.height; y++)
        memcpy(to + y * to_stride, from + y * from_stride, (size_t)size.width * sizeof *to);
}

static fell_status keep_block(void *user, fell_block_task *task, const fell_sums *sums,
                              fell_error *err)
{
    const fell_flow *flow = user;
    const fell_blocks under =
        fell_view_blocks(flow->view, FELL_PLANE_HEIGHT, FELL_CHUNK_SIDE, &task->own);
    uint32_t *counts = fell_block_task_window(task, sizeof *counts);
    for (size_t i = 0; i < fell_blocks_count(&under); i++) {
        const fell_rect chunk = fell_block_at(&under, i);
        copy_counts(counts, (size_t)chunk.width,
                    sums->flows + fell_block_task_index(task, (fell_point){chunk.x, chunk.y}),
                    task->tiling->stride, chunk);
        FELL_TRY(fell_scratch_store_put(&flow->store,
                                        fell_blocks_find(&flow->chunks, chunk.x, chunk.y), counts,
                                        fell_rect_size(chunk) * sizeof *counts, err));
    }
    return FELL_OK;
}

fell_status fell_flow_create(const fell_context *ctx, const fell_view *view, int32_t block_side,
                             fell_flow **flow, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *flow = NULL;
    if (!fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has no heights");

    fell_flow *made = fell_alloc(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    *made = (fell_flow){allocator, fell_view_blocks(view, FELL_PLANE_HEIGHT, FELL_CHUNK_SIDE, NULL),
                        .view = view};

    fell_drainage drainage;
    fell_status status = fell_drainage_find(ctx, view, block_side, NULL, &drainage, err);
    fell_basins_release(&drainage.basins);
    if (status == FELL_OK)
        status = fell_scratch_store_open(view, fell_blocks_count(&made->chunks), &made->store, err);
    if (status == FELL_OK)
        status =
            fell_drainage_sum(&drainage, &(fell_summing){.take = keep_block, .user = made}, err);
    fell_drainage_release(&drainage);
    if (status == FELL_OK)
        *flow = made;
    else
        fell_flow_destroy(made);
    return status;
}

void fell_flow_destroy(fell_flow *flow)
{
    if (!flow)
        return;
    const fell_allocator allocator = flow->allocator;
    fell_scratch_store_close(&flow->store);
    fell_free(&allocator, flow);
}

fell_status fell_flow_read(const fell_flow *flow, fell_rect area, uint32_t *counts, size_t stride,
                           fell_error *err)
{
    const fell_blocks under =
        fell_view_blocks(flow->view, FELL_PLANE_HEIGHT, FELL_CHUNK_SIDE, &area);
    uint32_t *kept = fell_alloc(&flow->allocator, FELL_CHUNK_VALUES, sizeof *kept);
    fell_status status = kept ? FELL_OK : FELL_FAIL_MEMORY(err);
    for (size_t i = 0; status == FELL_OK && i < fell_blocks_count(&under); i++) {
        const fell_rect chunk = fell_block_at(&under, i);
        const fell_rect part = fell_rect_intersection(chunk, area);
        status = fell_scratch_store_get(
            &flow->store, fell_blocks_find(&flow->chunks, chunk.x, chunk.y), kept, err);
        if (status == FELL_OK)
            copy_counts(counts + (size_t)(part.y - area.y) * stride + (part.x - area.x), stride,
                        kept + fell_rect_index(chunk, part.x, part.y), (size_t)chunk.width, part);
    }
    fell_free(&flow->allocator, kept);
    return status;
}
