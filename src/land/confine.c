/*
 * Clamps legal heights between the envelopes of the vertices that must not move: those that sank
 * are put back and drag their surroundings up, and then those that rose drag theirs down.
 */
#include "land/job.h"
#include "land/scratch.h"

#include <stdatomic.h>

typedef struct restorer {
    const fell_job *job;
    unsigned held;
    bool upward;
    fell_changed changed;
    atomic_bool has_found, has_restored;
    fell_scratch scratch;
} restorer;

static fell_status restore(void *user, fell_batch *batch, size_t block, int worker, fell_error *err)
{
    restorer *r = user;
    const fell_job *job = r->job;
    const fell_rect patch = fell_block_at(&r->changed.blocks, block);
    if (fell_rect_is_empty(r->changed.parts[block]) ||
        (!job->has_bedrock && fell_is_blank(job->before, FELL_PLANE_LOCKS, patch)))
        return FELL_OK;

    uint16_t *was = fell_scratch_get(&r->scratch, worker, sizeof *was * 3 * FELL_PATCH_ROOM);
    if (!was)
        return FELL_FAIL_MEMORY(err);

    uint16_t *now = was + FELL_PATCH_ROOM;
    uint16_t *locks = now + FELL_PATCH_ROOM;
    FELL_TRY(job->has_bedrock ? fell_job_read_locks(job, patch, locks, now, err)
                              : fell_read(job->before, FELL_PLANE_LOCKS, patch, locks, err));

    uint16_t all = 0;
    for (size_t i = 0, count = fell_rect_size(patch); i < count; i++)
        all |= locks[i];
    if (!(all & r->held))
        return FELL_OK;

    atomic_store(&r->has_found, true);
    FELL_TRY(fell_read(job->before, FELL_PLANE_HEIGHT, patch, was, err));
    FELL_TRY(fell_read(job->after, FELL_PLANE_HEIGHT, patch, now, err));

    bool differs = false;
    for (size_t i = 0, count = fell_rect_size(patch); i < count; i++) {
        if (locks[i] & r->held && (r->upward ? now[i] < was[i] : now[i] > was[i])) {
            now[i] = was[i];
            differs = true;
        }
    }
    if (!differs)
        return FELL_OK;
    atomic_store(&r->has_restored, true);
    return fell_batch_put(batch, FELL_PLANE_HEIGHT, now, (size_t)patch.width, err);
}

static fell_status confine_one_way(const fell_job *job, unsigned held, bool upward, bool *has_found,
                                   fell_error *err)
{
    restorer r = {job, held, upward, .scratch = {.allocator = job->allocator}};
    FELL_TRY(fell_job_changes(job, FELL_PLANE_HEIGHT, &r.changed, err));
    fell_status status = fell_edit_pass(job->ctx, job->edit,
                                        &(fell_pass){r.changed.blocks, restore, &r, "locks"}, err);
    fell_scratch_release(&r.scratch);
    fell_free(&job->allocator, r.changed.parts);
    *has_found = r.has_found;
    if (status == FELL_OK && r.has_restored)
        status = fell_land_repair(job->ctx, job->edit, upward ? FELL_REPAIR_FILL : FELL_REPAIR_CUT,
                                  &(fell_repairs){0}, err);
    return status;
}

fell_status fell_job_confine(const fell_job *job, unsigned held, fell_error *err)
{
    if (job->order->overrides_locks)
        return FELL_OK;
    bool has_found;
    FELL_TRY(confine_one_way(job, held, true, &has_found, err));
    return has_found ? confine_one_way(job, held, false, &has_found, err) : FELL_OK;
}
