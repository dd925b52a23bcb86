/* The tool that scales all heights, with the water and the structures, so that nothing else
 * changes. */
#include "land/job.h"
#include "land/scratch.h"

#include <fellmap/internal/georeference.h>

#include <math.h>
#include <stdatomic.h>

#define MAX_SCALE 1000

typedef struct height_scaler {
    const fell_job *job;
    fell_blocks patches;
    int32_t *table; /* For each height. It may lie outside their range. */
    _Atomic uint32_t steepest, highest;
    fell_scratch scratch;
} height_scaler;

/* The coast stays in place. */
static int32_t scaled(int32_t height, double factor)
{
    const int32_t above = (int32_t)lround((height - FELL_SEA_LEVEL) * factor);
    return FELL_SEA_LEVEL + (height < FELL_SEA_LEVEL ? fell_min(above, -1)
                                                     : fell_max(above, height > FELL_SEA_LEVEL));
}

static uint16_t look_up(const height_scaler *s, uint16_t height)
{
    return (uint16_t)fell_clamp(s->table[height], 0, UINT16_MAX);
}

static void raise_to(_Atomic uint32_t *max, uint32_t value)
{
    for (uint32_t known = atomic_load(max); known < value;)
        if (atomic_compare_exchange_weak(max, &known, value))
            break;
}

static void measure(height_scaler *s, fell_rect area, const uint16_t *heights)
{
    const size_t width = (size_t)area.width;
    int32_t steepest = 0;
    int32_t highest = 0;
    for (const uint16_t *row = heights; row + width < heights + fell_rect_size(area);
         row += width) {
        for (size_t x = 0; x + 1 < width; x++) {
            const int32_t top = s->table[fell_max(fell_max(row[x], row[x + 1]),
                                                  fell_max(row[x + width], row[x + width + 1]))];
            const uint16_t bottom = (uint16_t)fell_min(
                fell_min(row[x], row[x + 1]), fell_min(row[x + width], row[x + width + 1]));
            steepest = fell_max(steepest, top - look_up(s, bottom));
            highest = fell_max(highest, top);
        }
    }
    raise_to(&s->steepest, (uint32_t)steepest);
    raise_to(&s->highest, (uint32_t)highest);
}

static fell_status scale_patch(void *user, fell_batch *batch, size_t block, int worker,
                               fell_error *err)
{
    height_scaler *s = user;
    const fell_view *before = s->job->before;
    const fell_rect patch = fell_block_at(&s->patches, block);
    const fell_rect ringed = fell_rect_grown(patch, 1, s->job->vertices);
    uint16_t *heights =
        fell_scratch_get(&s->scratch, worker, sizeof *heights * 3 * FELL_PATCH_ROOM);
    if (!heights)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(fell_read(before, FELL_PLANE_HEIGHT, ringed, heights, err));
    measure(s, ringed, heights);

    uint16_t *earthwork = heights + FELL_PATCH_ROOM;
    uint16_t *water = earthwork + FELL_PATCH_ROOM;
    FELL_TRY(fell_read(before, FELL_PLANE_HEIGHT, patch, heights, err));
    FELL_TRY(fell_read(before, FELL_PLANE_EARTHWORK, patch, earthwork, err));
    FELL_TRY(fell_read(before, FELL_PLANE_WATER, patch, water, err));
    for (size_t i = 0; i < fell_rect_size(patch); i++) {
        earthwork[i] =
            (uint16_t)(look_up(s, heights[i]) - look_up(s, (uint16_t)(heights[i] - earthwork[i])));
        heights[i] = look_up(s, heights[i]);
        water[i] = water[i] ? (uint16_t)fell_max(look_up(s, water[i]), 1) : 0;
    }

    FELL_TRY(fell_batch_put(batch, FELL_PLANE_HEIGHT, heights, (size_t)patch.width, err));
    if (!fell_is_blank(before, FELL_PLANE_EARTHWORK, patch))
        FELL_TRY(fell_batch_put(batch, FELL_PLANE_EARTHWORK, earthwork, (size_t)patch.width, err));
    return fell_is_blank(before, FELL_PLANE_WATER, patch)
               ? FELL_OK
               : fell_batch_put(batch, FELL_PLANE_WATER, water, (size_t)patch.width, err);
}

static void scale_routes(const height_scaler *s)
{
    const fell_inventory *inventory = s->job->inventory;
    for (size_t i = 0; i < inventory->routes.count; i++) {
        fell_route *route = &inventory->routes.items[i];
        const double grade = route->grade * s->job->order->z_scale;
        route->grade = fell_clamp(llround(route->follows_land ? ceil(grade) : grade),
                                  -FELL_MAX_GRADE, FELL_MAX_GRADE);
        for (size_t k = 0; k < route->structure_count; k++) {
            const fell_structure *at = &route->structures[k];
            for (size_t tile = 0; tile <= at->length; tile++)
                ((uint16_t *)at->heights)[tile] = look_up(s, at->heights[tile]);
        }
    }
}

static fell_status scale_records(const fell_job *job, fell_error *err)
{
    fell_georeference place;
    FELL_TRY(fell_edit_set_record(job->edit, FELL_RECORD_GRAYS, NULL, 0, err));
    FELL_TRY(fell_view_georeference(job->before, &place, err));
    place.z_scale *= job->order->z_scale;
    const fell_status status =
        place.system ? fell_edit_set_georeference(job->edit, &place, err) : FELL_OK;
    fell_view_release_record(job->before, &place.record);
    return status;
}

static fell_status scale(height_scaler *s, fell_job *job, fell_error *err)
{
    const double factor = job->order->z_scale;
    for (int32_t height = 0; height <= UINT16_MAX; height++)
        s->table[height] = scaled(height, factor);
    FELL_TRY(fell_edit_pass(job->ctx, job->edit,
                            &(fell_pass){s->patches, scale_patch, s, "scaling"}, err));

    if (s->highest > UINT16_MAX || s->steepest > FELL_MAX_STEP) {
        const bool is_too_high = s->highest > UINT16_MAX;
        fell_error_set(
            err, FELL_ERROR_REFUSED,
            is_too_high ? "the land would reach %.1f m, outside the range of 0 to 6553.5 m"
                        : "the corners of a tile would differ by %.1f m, which is more than 10 m",
            (is_too_high ? s->highest : s->steepest) / 10.0);
        const double room =
            fmin((double)FELL_MAX_STEP / s->steepest,
                 (UINT16_MAX - FELL_SEA_LEVEL) / fmax(s->highest - (double)FELL_SEA_LEVEL, 1));
        fell_error_hint(err, "it can be scaled by up to about %.2f",
                        fmax(floor(100 * factor * room) / 100, 1));
        job->outcome->refusal = is_too_high ? FELL_REFUSAL_RANGE : FELL_REFUSAL_CONFLICT;
        return FELL_ERROR_REFUSED;
    }

    scale_routes(s);
    FELL_TRY(scale_records(job, err));
    return fell_job_settle(job, NULL, err);
}

fell_status fell_job_scale(fell_job *job, fell_error *err)
{
    const double factor = job->order->z_scale;
    if (!(factor > 0 && factor <= MAX_SCALE))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a height scale is above 0 and at most %d",
                         MAX_SCALE);
    job->has_own_water = true;
    if (factor == 1)
        return FELL_OK;

    height_scaler s = {.job = job,
                       .patches =
                           fell_view_blocks(job->before, FELL_PLANE_HEIGHT, FELL_PATCH, NULL),
                       .table = fell_alloc(&job->allocator, UINT16_MAX + 1, sizeof *s.table),
                       .scratch = {.allocator = job->allocator}};
    const fell_status status = s.table ? scale(&s, job, err) : FELL_FAIL_MEMORY(err);
    fell_scratch_release(&s.scratch);
    fell_free(&job->allocator, s.table);
    return status;
}
