/* Lays a bed: pins the corners of its tiles to the profile, lets the land follow, and builds. */
#include "land/routes/bed.h"

enum {
    STRETCH = 64 /* Tiles in a patch. */
};

typedef struct route_layer {
    fell_job *job;
    const fell_bed *bed;
    fell_rect *patches; /* Of vertices. */
    size_t patch_count;
} route_layer;

static size_t end_of_patch(const route_layer *r, size_t patch)
{
    return (size_t)fell_min64((int64_t)(patch + 1) * STRETCH, (int64_t)r->bed->course.count);
}

static fell_status bound(void *user, size_t patch, int32_t *lowest, int32_t *highest,
                         fell_error *err)
{
    (void)err;
    const route_layer *r = user;
    const fell_bed *bed = r->bed;
    for (size_t i = patch * STRETCH; i < end_of_patch(r, patch); i++) {
        for (int corner = 0; corner < 4 && bed->course.items[i].support == FELL_SUPPORT_GROUND;
             corner++) {
            if (fell_bed_spares(bed, r->job->order, i, corner))
                continue;
            const fell_point vertex = fell_corner_of(bed->course.items[i].at, corner);
            const size_t at = fell_rect_index(r->patches[patch], vertex.x, vertex.y);
            const int32_t height =
                fell_station_height(&bed->stations[bed->pins[i].stations[corner]]);
            lowest[at] = fell_max(lowest[at], height);
            highest[at] = fell_min(highest[at], height);
        }
    }
    return FELL_OK;
}

static fell_status build(const route_layer *r, size_t patch, fell_error *err)
{
    const fell_rect tiles = {r->patches[patch].x, r->patches[patch].y, r->patches[patch].width - 1,
                             r->patches[patch].height - 1};
    uint8_t mask[STRETCH * STRETCH] = {0};
    for (size_t i = patch * STRETCH; i < end_of_patch(r, patch); i++) {
        const fell_course_tile *tile = &r->bed->course.items[i];
        mask[fell_rect_index(tiles, tile->at.x, tile->at.y)] |=
            tile->support == FELL_SUPPORT_GROUND;
        FELL_TRY(fell_job_charge(r->job, (uint64_t)tile->price * FELL_MONEY, err));
    }
    return fell_job_build(r->job, tiles, mask, err);
}

static fell_status lay(route_layer *r, fell_error *err)
{
    fell_job *job = r->job;
    const fell_order *order = job->order;
    const fell_course *course = &r->bed->course;
    for (size_t i = 0; i < course->count; i++)
        r->patches[i / STRETCH] = fell_rect_union(
            r->patches[i / STRETCH], fell_corners_of(fell_rect_of_point(course->items[i].at)));
    FELL_TRY(fell_job_move_earth(job, &(fell_demand){r->patches, r->patch_count, bound, r}, err));

    /* Before paving, which would hide that another route's tiles were dug up. */
    FELL_TRY(fell_job_split_routes(job, err));
    job->broken = (fell_rect){0};
    for (size_t patch = 0; patch < r->patch_count; patch++)
        FELL_TRY(build(r, patch, err));

    job->has_laid_route = true;
    const fell_route model = {fell_route_kind(order->kind), order->grade,
                              .follows_land = order->follows_land};
    return fell_course_record(job->inventory, model, course, err);
}

fell_status fell_job_lay_bed(fell_job *job, fell_error *err)
{
    route_layer r = {.job = job, .bed = job->argument};
    r.patch_count = (r.bed->course.count + STRETCH - 1) / STRETCH;
    r.patches = fell_alloc_zeroed(&job->allocator, r.patch_count, sizeof *r.patches);
    const fell_status status = r.patches ? lay(&r, err) : FELL_FAIL_MEMORY(err);
    fell_free(&job->allocator, r.patches);
    return status;
}
