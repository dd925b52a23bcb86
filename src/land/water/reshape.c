/* Lets the water settle on a map that has been resized, flipped or turned. */
#include "land/water/water.h"
#include "map/model.h"

#include <fellmap/internal/water.h>

static fell_status find_rivers(fell_job *job, uint16_t *marks, fell_error *err)
{
    const fell_blocks patches = fell_view_blocks(job->after, FELL_PLANE_LOCKS, FELL_PATCH, NULL);
    for (size_t i = 0; i < fell_blocks_count(&patches) && !job->must_settle_rivers; i++) {
        const fell_rect patch = fell_block_at(&patches, i);
        if (fell_is_blank(job->after, FELL_PLANE_LOCKS, patch))
            continue;
        FELL_TRY(fell_read(job->after, FELL_PLANE_LOCKS, patch, marks, err));
        for (size_t n = 0, count = fell_rect_size(patch); n < count; n++)
            job->must_settle_rivers |= (marks[n] & FELL_MARKS_FRESH) != 0;
    }
    return FELL_OK;
}

static fell_status dry_old_beds(fell_job *job, fell_error *err)
{
    uint16_t *marks = fell_alloc(&job->allocator, FELL_CHUNK_VALUES, sizeof *marks);
    const fell_status status = marks ? find_rivers(job, marks, err) : FELL_FAIL_MEMORY(err);
    fell_free(&job->allocator, marks);
    return status == FELL_OK && job->must_settle_rivers ? fell_job_dry_beds(job, err) : status;
}

static void warn_of_losses(const fell_context *ctx, uint64_t count)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the water settles again, and destroys %llu %s",
                   (unsigned long long)count, count == 1 ? "object" : "objects");
    if (count > 0)
        fell_context_warn(ctx, &warning);
}

fell_status fell_land_reshape(const fell_context *ctx, fell_edit *edit,
                              const fell_reshaping *reshaping, fell_error *err)
{
    fell_reshaping options = *reshaping;
    options.continued_marks = FELL_MARKS_FRESH; /* Without them, the water would pass for sea. */
    FELL_TRY(fell_edit_reshape(ctx, edit, &options, err));

    const fell_view *after = fell_edit_view(edit);
    if (!fell_view_has_plane(after, FELL_PLANE_HEIGHT))
        return FELL_OK;

    /* Only objects need a "before". A map that has some can only have shifted. */
    fell_header header = *after->header;
    header.origin.x -= options.margins.left;
    header.origin.y -= options.margins.top;

    const fell_view shifted = {edit->map, .header = &header};
    const fell_rect tiles = fell_view_bounds(after, FELL_PLANE_TERRAIN);
    const fell_margins added = options.fill ? (fell_margins){0} : options.margins;
    const fell_rect kept = {added.left, added.top, tiles.width - added.left - added.right,
                            tiles.height - added.top - added.bottom};
    fell_outcome outcome = {0};
    fell_job job = {ctx,
                    fell_context_allocator(ctx),
                    &(fell_order){.area = kept, .terrain = options.terrain},
                    edit,
                    fell_view_has_record(after, FELL_RECORD_OBJECTS) ? &shifted : after,
                    after,
                    tiles,
                    fell_view_bounds(after, FELL_PLANE_HEIGHT),
                    .outcome = &outcome,
                    .own_tool = dry_old_beds};
    FELL_TRY(fell_job_run(&job, err));
    warn_of_losses(ctx, outcome.destroyed);
    return FELL_OK;
}
