/* Passes over whole maps. Workers hand their chunks to the store, and the edit gets them last. */
#include "base/integer.h"
#include "map/model.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <assert.h>
#include <string.h>

enum {
    STRIP = 8192 /* Three rows of blocks fit in the cache of a world. */
};

struct fell_batch {
    const fell_edit *edit;
    fell_rect block;
    uint16_t *chunk;
    FELL_ARRAY(fell_chunk_change) made;
    unsigned planes;
};

fell_blocks fell_view_blocks(const fell_view *view, fell_plane plane, int32_t side,
                             const fell_rect *area)
{
    const fell_rect bounds = fell_view_bounds(view, plane);
    const fell_rect wanted = area ? fell_rect_intersection(*area, bounds) : bounds;
    const fell_point origin = view->header->origin;
    const fell_point corner = {
        (int32_t)(fell_floor_div(wanted.x + origin.x, side) * side - origin.x),
        (int32_t)(fell_floor_div(wanted.y + origin.y, side) * side - origin.y)};
    if (fell_rect_is_empty(wanted))
        return (fell_blocks){bounds, corner, side, 0, 0};
    return (fell_blocks){bounds, corner, side, (wanted.x + wanted.width - 1 - corner.x) / side + 1,
                         (wanted.y + wanted.height - 1 - corner.y) / side + 1};
}

fell_rect fell_block_at(const fell_blocks *blocks, size_t index)
{
    const int32_t column = (int32_t)(index % (size_t)blocks->columns);
    const int32_t row = (int32_t)(index / (size_t)blocks->columns);
    return fell_rect_intersection(blocks->bounds,
                                  (fell_rect){blocks->corner.x + column * blocks->side,
                                              blocks->corner.y + row * blocks->side, blocks->side,
                                              blocks->side});
}

size_t fell_blocks_in_turn(const fell_blocks *blocks, size_t turn)
{
    const size_t columns = (size_t)blocks->columns;
    const size_t strip_width = (size_t)fell_max(STRIP / blocks->side, 1);
    const size_t left = turn / (strip_width * (size_t)blocks->rows) * strip_width;
    const size_t width = columns - left < strip_width ? columns - left : strip_width;
    turn -= left * (size_t)blocks->rows;
    assert(width > 0);
    return turn / width * columns + left + turn % width;
}

static bool are_equal(const uint16_t *values, size_t stride, const uint16_t *chunk, fell_rect part)
{
    for (size_t y = 0; y < (size_t)part.height; y++)
        if (memcmp(values + y * stride, chunk + y * FELL_CHUNK_SIDE,
                   (size_t)part.width * sizeof *values) != 0)
            return false;
    return true;
}

fell_status fell_batch_put(fell_batch *batch, fell_plane plane, const uint16_t *values,
                           size_t stride, fell_error *err)
{
    const fell_view *view = &batch->edit->view;
    fell_store *store = view->map->store;
    const fell_rect area = fell_rect_intersection(batch->block, fell_view_bounds(view, plane));
    FELL_TRY(fell_edit_check_area(batch->edit, plane, area, err));
    batch->planes |= 1U << plane;
    for (fell_chunk_walk walk = fell_chunk_walk_start(view->header, plane, area);
         fell_chunk_walk_next(&walk);) {
        const fell_rect part = walk.part;
        const uint16_t *from = values + fell_values_offset(walk.offset.x, walk.offset.y, stride);
        FELL_TRY(fell_view_read_chunk(view, walk.key, part, batch->chunk, FELL_CHUNK_SIDE, err));
        if (are_equal(from, stride, batch->chunk, part))
            continue;
        fell_values_copy(batch->chunk + fell_values_offset(part.x, part.y, FELL_CHUNK_SIDE),
                         FELL_CHUNK_SIDE, from, stride, part.width, part.height);
        /* What lies outside the map repeats its edge, which costs nothing to store. */
        fell_values_pad(batch->chunk, FELL_CHUNK_SIDE,
                        (fell_point){FELL_CHUNK_SIDE, FELL_CHUNK_SIDE}, part);
        if (!FELL_RESERVE(&store->allocator, &batch->made, 1))
            return FELL_FAIL_MEMORY(err);
        fell_chunk_change *change = &batch->made.items[batch->made.count];
        change->key = walk.key;
        FELL_TRY(fell_store_add(store, walk.key, batch->chunk, &change->after, err));
        batch->made.count++;
    }
    return FELL_OK;
}

typedef struct pass_state {
    const fell_pass *pass;
    const fell_edit *edit;
    fell_batch *batches; /* For each worker. */
} pass_state;

static fell_status run_block(void *user, uint64_t item, int worker, fell_error *err)
{
    const pass_state *job = user;
    fell_batch *batch = &job->batches[worker];
    const size_t block = fell_blocks_in_turn(&job->pass->blocks, (size_t)item);
    batch->edit = job->edit;
    batch->block = fell_block_at(&job->pass->blocks, block);
    if (!batch->chunk)
        batch->chunk =
            fell_alloc(&job->edit->map->store->allocator, FELL_CHUNK_VALUES, sizeof *batch->chunk);
    if (!batch->chunk)
        return FELL_FAIL_MEMORY(err);
    return job->pass->run(job->pass->user, batch, block, worker, err);
}

fell_status fell_edit_pass(const fell_context *ctx, fell_edit *edit, const fell_pass *pass,
                           fell_error *err)
{
    fell_store *store = edit->map->store;
    const size_t workers = (size_t)fell_context_workers(ctx);
    pass_state job = {pass, edit,
                      fell_alloc_zeroed(&store->allocator, workers, sizeof(fell_batch))};
    if (!job.batches)
        return FELL_FAIL_MEMORY(err);

    const uint64_t count = (uint64_t)pass->blocks.columns * (uint64_t)pass->blocks.rows;
    fell_status status = fell_work_run(ctx, &(fell_work){run_block, &job, count, pass->stage}, err);
    for (fell_batch *batch = job.batches; batch < job.batches + workers; batch++) {
        for (size_t i = 0; i < batch->made.count; i++) {
            const fell_chunk_change *change = &batch->made.items[i];
            if (status == FELL_OK)
                status = edit->spoiled =
                    fell_dirty_chunks_replace(edit, change->key, change->after, err);
            else
                fell_store_drop(store, change->after);
        }
        edit->step.other.planes |= status == FELL_OK ? batch->planes : 0;
        fell_free(&store->allocator, batch->made.items);
        fell_free(&store->allocator, batch->chunk);
    }
    fell_free(&store->allocator, job.batches);
    return status;
}

typedef struct copier {
    const fell_view *from;
    fell_point corner;
    fell_blocks blocks;
    fell_plane plane;
    uint16_t *buffers; /* A chunk for each worker. */
} copier;

static fell_status copy_block(void *user, fell_batch *batch, size_t block, int worker,
                              fell_error *err)
{
    const copier *c = user;
    const fell_rect area = fell_block_at(&c->blocks, block);
    const fell_rect source = fell_rect_moved(area, c->corner.x, c->corner.y);
    uint16_t *values = c->buffers + (size_t)worker * FELL_CHUNK_VALUES;
    uint16_t value;
    batch->planes |= 1U << c->plane;
    if (fell_view_is_uniform(c->from, c->plane, source, &value)) {
        if (!FELL_RESERVE(&batch->edit->map->store->allocator, &batch->made, 1))
            return FELL_FAIL_MEMORY(err);
        const fell_chunk_key key =
            fell_chunk_key_of((int)c->plane, area.x / FELL_CHUNK_SIDE, area.y / FELL_CHUNK_SIDE);
        batch->made.items[batch->made.count] = (fell_chunk_change){key, .after = value};
        batch->made.count += value != 0;
        return FELL_OK;
    }
    FELL_TRY(fell_view_read(c->from, c->plane, source, values, FELL_CHUNK_SIDE, err));
    return fell_batch_put(batch, c->plane, values, FELL_CHUNK_SIDE, err);
}

fell_status fell_edit_copy_records(fell_edit *edit, const fell_view *view, fell_record first,
                                   fell_record last, fell_error *err)
{
    for (fell_record record = first; record <= last; record++) {
        fell_bytes bytes;
        FELL_TRY(fell_view_record(view, record, &bytes, err));
        const fell_status status = fell_edit_set_record(edit, record, bytes.data, bytes.size, err);
        fell_view_release_record(view, &bytes);
        FELL_TRY(status);
    }
    return FELL_OK;
}

fell_status fell_edit_copy_tables(fell_edit *edit, const fell_view *view, fell_record first,
                                  fell_record last, fell_error *err)
{
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        uint16_t same_as_i;
        FELL_TRY(fell_edit_intern(edit, &entry, &same_as_i, err));
    }
    return fell_edit_copy_records(edit, view, first, last, err);
}

fell_status fell_edit_copy_part(const fell_context *ctx, fell_edit *edit, const fell_view *view,
                                fell_point corner, fell_error *err)
{
    FELL_TRY(fell_edit_copy_tables(edit, view, 0, FELL_RECORD_COUNT - 1, err));
    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++) {
        const fell_point cell = {at->cell.x - corner.x, at->cell.y - corner.y};
        if (fell_rect_has_point(fell_view_bounds(&edit->view, FELL_PLANE_TERRAIN), cell))
            FELL_TRY(fell_edit_set_location(edit, at->name, &cell, err));
    }

    const fell_allocator allocator = fell_context_allocator(ctx);
    copier c = {view, corner,
                .buffers = fell_alloc(&allocator, (size_t)fell_context_workers(ctx),
                                      FELL_CHUNK_VALUES * sizeof *c.buffers)};
    fell_status status = c.buffers ? FELL_OK : FELL_FAIL_MEMORY(err);
    for (; c.plane < FELL_PLANE_COUNT && status == FELL_OK; c.plane++) {
        c.blocks = fell_view_blocks(&edit->view, c.plane, FELL_CHUNK_SIDE, NULL);
        if (fell_view_has_plane(view, c.plane))
            status =
                fell_edit_pass(ctx, edit, &(fell_pass){c.blocks, copy_block, &c, "saving"}, err);
    }
    fell_free(&allocator, c.buffers);
    return status;
}

fell_status fell_edit_copy(const fell_context *ctx, fell_edit *edit, const fell_view *view,
                           fell_error *err)
{
    return fell_edit_copy_part(ctx, edit, view, (fell_point){0, 0}, err);
}

static fell_status fill_copy(const fell_context *ctx, const fell_view *view, fell_map *map,
                             fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    FELL_TRY(fell_edit_copy(ctx, edit, view, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(map, err);
}

fell_status fell_view_copy(const fell_context *ctx, const fell_view *view, fell_map **map,
                           fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_map_desc desc = {.grid = fell_view_grid(view),
                                .width = all.width,
                                .height = all.height,
                                .border = fell_view_border(view),
                                .fill = fell_view_palette_entry(view, 0)};
    FELL_TRY(fell_map_create(ctx, &desc, map, err));

    const fell_status status = fill_copy(ctx, view, *map, err);
    if (status != FELL_OK) {
        fell_map_destroy(*map);
        *map = NULL;
    }
    return status;
}
