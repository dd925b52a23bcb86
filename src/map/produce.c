/*
 * A worker takes a whole chunk at a time, which stays in its cache until it is stored. The last
 * few chunks are shared out by strips instead, so that all workers finish together and a small
 * map uses them all.
 */
#include "map/produce.h"

#include "map/model.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

enum {
    STRIPS = FELL_CHUNK_SIDE / FELL_STRIP_ROWS
};

typedef struct production {
    const fell_producer *producer;
    fell_store *store;
    fell_plane plane;
    fell_rect bounds;
    size_t columns, whole, shared; /* Chunks in a row, and how many are made each way. */
    uint16_t *buffers;             /* One chunk for each shared chunk, then for each worker. */
    atomic_int *strips_done;       /* For each shared chunk. */
    fell_chunk_ref *refs;
} production;

static fell_chunk_key key_of(const production *job, size_t chunk)
{
    return fell_chunk_key_of((int)job->plane, (int32_t)(chunk % job->columns),
                             (int32_t)(chunk / job->columns));
}

static fell_status make_strip(const production *job, size_t chunk, size_t strip, uint16_t *buffer,
                              int worker, fell_error *err)
{
    const fell_rect full = {
        (int32_t)(chunk % job->columns * FELL_CHUNK_SIDE),
        (int32_t)(chunk / job->columns * FELL_CHUNK_SIDE + strip * FELL_STRIP_ROWS),
        FELL_CHUNK_SIDE,
        FELL_STRIP_ROWS,
    };
    const fell_rect area = fell_rect_intersection(full, job->bounds);
    uint16_t *values = buffer + strip * (FELL_CHUNK_VALUES / STRIPS);
    if (area.width < full.width || area.height < full.height)
        memset(values, 0, FELL_CHUNK_VALUES / STRIPS * sizeof *values);
    if (fell_rect_is_empty(area))
        return FELL_OK;
    return job->producer->fill(job->producer->user, area, values, worker, err);
}

static fell_status run_item(void *user, uint64_t item, int worker, fell_error *err)
{
    const production *job = user;
    if (item < job->whole) {
        uint16_t *buffer = job->buffers + (job->shared + (size_t)worker) * FELL_CHUNK_VALUES;
        for (size_t strip = 0; strip < STRIPS; strip++)
            FELL_TRY(make_strip(job, (size_t)item, strip, buffer, worker, err));
        return fell_store_add(job->store, key_of(job, (size_t)item), buffer, &job->refs[item], err);
    }

    const size_t shared = (size_t)(item - job->whole) / STRIPS;
    const size_t strip = (size_t)(item - job->whole) % STRIPS;
    uint16_t *buffer = job->buffers + shared * FELL_CHUNK_VALUES;
    FELL_TRY(make_strip(job, job->whole + shared, strip, buffer, worker, err));
    if (atomic_fetch_add(&job->strips_done[shared], 1) + 1 < STRIPS)
        return FELL_OK;
    return fell_store_add(job->store, key_of(job, job->whole + shared), buffer,
                          &job->refs[job->whole + shared], err);
}

/* Gives the chunks to the edit, or drops them if `status` is a failure. */
static fell_status hand_over(const production *job, fell_edit *edit, fell_plane plane,
                             fell_status status, fell_error *err)
{
    for (size_t i = 0; i < job->whole + job->shared; i++) {
        if (status == FELL_OK)
            status = edit->spoiled =
                fell_dirty_chunks_replace(edit, key_of(job, i), job->refs[i], err);
        else
            fell_store_drop(job->store, job->refs[i]);
    }
    if (status == FELL_OK)
        edit->step.other.planes |= 1U << plane;
    return status;
}

fell_status fell_edit_produce(const fell_context *ctx, fell_edit *edit, fell_plane plane,
                              const fell_producer *producer, fell_error *err)
{
    assert(edit->view.header->origin.x == 0 && edit->view.header->origin.y == 0);
    const fell_rect bounds = fell_view_bounds(&edit->view, plane);
    FELL_TRY(fell_edit_check_area(edit, plane, bounds, err));
    const size_t columns = ((size_t)bounds.width - 1) / FELL_CHUNK_SIDE + 1;
    const size_t chunks = columns * (((size_t)bounds.height - 1) / FELL_CHUNK_SIDE + 1);
    const size_t workers = (size_t)fell_context_workers(ctx);
    const size_t shared = chunks < 2 * workers ? chunks : 2 * workers;
    const size_t buffers = shared + (shared < chunks ? workers : 0);

    const fell_allocator allocator = fell_context_allocator(ctx);
    void *block = fell_alloc(&allocator, buffers * FELL_CHUNK_VALUES + 32, sizeof(uint16_t));
    production job = {
        .producer = producer,
        .store = edit->map->store,
        .plane = plane,
        .bounds = bounds,
        .columns = columns,
        .whole = chunks - shared,
        .shared = shared,
        .strips_done = fell_alloc_zeroed(&allocator, shared, sizeof(atomic_int)),
        .refs = fell_alloc_zeroed(&allocator, chunks, sizeof(fell_chunk_ref)),
    };
    fell_status status;
    if (block && job.strips_done && job.refs) {
        job.buffers = fell_align_to_cache_line(block);
        const fell_work work = {run_item, &job, job.whole + shared * STRIPS, producer->stage};
        status = hand_over(&job, edit, plane, fell_work_run(ctx, &work, err), err);
    } else {
        status = FELL_FAIL_MEMORY(err);
    }
    fell_free(&allocator, block);
    fell_free(&allocator, job.strips_done);
    fell_free(&allocator, job.refs);
    return status;
}
