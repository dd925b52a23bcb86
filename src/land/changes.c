/* Where an order has touched a plane so far, in an order that no thread bears on. */
#include "land/job.h"

/* A change is part of one chunk, or after a resize the whole plane. */
static void note(const fell_job *job, const fell_blocks *blocks, fell_change change,
                 fell_rect *parts)
{
    const fell_blocks under = fell_view_blocks(job->after, change.plane, FELL_PATCH, &change.area);
    for (size_t i = 0; i < fell_blocks_count(&under); i++) {
        const fell_rect part = fell_rect_intersection(fell_block_at(&under, i), change.area);
        parts[fell_blocks_find(blocks, part.x, part.y)] = part;
    }
}

fell_status fell_job_changes(const fell_job *job, fell_plane plane, fell_changed *changed,
                             fell_error *err)
{
    *changed = (fell_changed){0};
    const size_t count = fell_view_changes(job->after, NULL, 0);
    fell_change *changes = fell_alloc(&job->allocator, count, sizeof *changes);
    if (!changes)
        return FELL_FAIL_MEMORY(err);

    fell_view_changes(job->after, changes, count);
    fell_rect extent = {0};
    for (size_t i = 0; i < count; i++)
        extent = changes[i].plane == plane ? fell_rect_union(extent, changes[i].area) : extent;

    const fell_blocks blocks = fell_view_blocks(job->after, plane, FELL_PATCH, &extent);
    fell_rect *parts =
        fell_alloc_zeroed(&job->allocator, fell_blocks_count(&blocks), sizeof *parts);
    for (size_t i = 0; parts && i < count; i++)
        if (changes[i].plane == plane)
            note(job, &blocks, changes[i], parts);
    fell_free(&job->allocator, changes);
    if (!parts)
        return FELL_FAIL_MEMORY(err);
    *changed = (fell_changed){blocks, parts, fell_blocks_count(&blocks)};
    return FELL_OK;
}
