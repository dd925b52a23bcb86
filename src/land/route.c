/* Lays a route: pins the corners of its tiles to a profile, and lets the land follow. */
#include "land/course.h"
#include "land/job.h"

#include <fellmap/internal/landscaping.h>

#include <string.h>

enum {
    STRAIGHT_MM = 16000,
    HALF_DIAGONAL_MM = 11314,
    STRETCH = 64, /* Tiles in a patch. */
};

typedef struct router {
    fell_job *job;
    fell_course course;
    uint32_t (*pins)[4]; /* For each tile, the station of each corner in row order. */
    uint8_t *built;      /* For each tile, a bit for each corner that only a structure locks. */
    fell_station *stations;
    size_t station_count;
    uint64_t *room;
    fell_rect *patches;
    size_t patch_count;
} router;

int32_t fell_route_default_grade(const char *kind)
{
    return strcmp(kind, "road") == 0 ? 1000 : strcmp(kind, "track") == 0 ? 200 : 0;
}

static fell_point corner_of(fell_point tile, int corner)
{
    return (fell_point){tile.x + corner % 2, tile.y + corner / 2};
}

/* The direction in which a tile climbs: none at a sharp bend, whose two ends share a corner. */
static fell_point climb_of(const fell_course *course, size_t i)
{
    if (course->count == 1)
        return (fell_point){0, 0};
    const fell_point *before = course->items + (i > 0 ? i - 1 : 0);
    const fell_point *after = course->items + (i + 1 < course->count ? i : i - 1);
    const fell_point in = {before[1].x - before->x, before[1].y - before->y};
    const fell_point out = {after[1].x - after->x, after[1].y - after->y};
    return in.x * out.x + in.y * out.y <= 0 ? (fell_point){0, 0} : in.x && in.y ? out : in;
}

static void place_stations(router *r)
{
    size_t last = 0;
    for (size_t i = 0; i < r->course.count; i++) {
        const fell_point way = climb_of(&r->course, i);
        for (int corner = 0; corner < 4; corner++)
            r->pins[i][corner] = (uint32_t)last + (way.x && corner % 2 == (way.x > 0)) +
                                 (way.y && corner / 2 == (way.y > 0));
        for (int steps = (way.x != 0) + (way.y != 0); steps > 0; steps--, last++)
            r->stations[last + 1].mm =
                r->stations[last].mm + (way.x && way.y ? HALF_DIAGONAL_MM : STRAIGHT_MM);
    }
    r->station_count = last + 1;
}

/* A station's ground is the mean of its locked pins, or else of all. */
static fell_status survey(router *r, fell_error *err)
{
    const fell_job *job = r->job;
    for (size_t i = 0; i < r->course.count; i++) {
        const fell_rect corners = fell_corners_of(fell_rect_of_point(r->course.items[i]));
        uint16_t heights[4];
        uint16_t locks[4];
        uint16_t scratch[9];
        FELL_TRY(fell_read(job->before, FELL_PLANE_HEIGHT, corners, heights, err));
        FELL_TRY(fell_job_read_locks(job, corners, locks, scratch, err));
        for (size_t corner = 0; corner < 4; corner++) {
            fell_station *station = &r->stations[r->pins[i][corner]];
            const unsigned held = job->order->overrides_locks ? 0 : locks[corner] & FELL_LOCK_ANY;
            r->built[i] |= (uint8_t)((held == FELL_LOCK_STRUCTURE) << corner);
            if (held && !station->is_fixed)
                *station = (fell_station){station->mm, .is_fixed = true};
            if (held || !station->is_fixed) {
                station->ground += heights[corner];
                station->bed++; /* Counts the pins, for now. */
            }
        }
    }

    for (fell_station *at = r->stations; at < r->stations + r->station_count; at++)
        at->ground = (at->ground + at->bed / 2) / at->bed * FELL_FINE;
    return FELL_OK;
}

static int32_t height_of(const fell_station *station)
{
    return fell_clamp(fell_floor_div(station->bed + FELL_FINE / 2, FELL_FINE), INT32_MIN / 2,
                      INT32_MAX / 2);
}

static void choose_beds(router *r)
{
    const fell_order *order = r->job->order;
    if (order->has_height)
        r->stations[0] =
            (fell_station){.ground = (int64_t)order->height * FELL_FINE, .is_fixed = true};
    if (order->follows_land)
        fell_profile_fit(r->stations, r->station_count, order->grade, r->room);
    else
        for (size_t i = 0; i < r->station_count; i++)
            r->stations[i].bed = r->stations[0].ground + order->grade * r->stations[i].mm;
}

static size_t end_of_patch(const router *r, size_t patch)
{
    return (size_t)fell_min64((int64_t)(patch + 1) * STRETCH, (int64_t)r->course.count);
}

/*
 * A route that is crossed on its slope tilts the crossing sideways. Its corners can stay as they
 * are where our middle line meets them.
 */
static bool is_spared(const router *r, size_t tile, int corner)
{
    const fell_order *order = r->job->order;
    const uint32_t index = r->pins[tile][corner];
    const fell_station *station = &r->stations[index];
    return r->built[tile] >> corner & 1 && order->follows_land && (index || !order->has_height) &&
           (int64_t)height_of(station) * FELL_FINE == station->ground;
}

static fell_status bound(void *user, size_t patch, int32_t *lowest, int32_t *highest,
                         fell_error *err)
{
    (void)err;
    const router *r = user;
    for (size_t i = patch * STRETCH; i < end_of_patch(r, patch); i++) {
        for (int corner = 0; corner < 4; corner++) {
            if (is_spared(r, i, corner))
                continue;
            const fell_point vertex = corner_of(r->course.items[i], corner);
            const size_t at = fell_rect_index(r->patches[patch], vertex.x, vertex.y);
            lowest[at] = fell_max(lowest[at], height_of(&r->stations[r->pins[i][corner]]));
            highest[at] = fell_min(highest[at], height_of(&r->stations[r->pins[i][corner]]));
        }
    }
    return FELL_OK;
}

static fell_status pave(const router *r, size_t patch, fell_error *err)
{
    const fell_rect tiles = {r->patches[patch].x, r->patches[patch].y, r->patches[patch].width - 1,
                             r->patches[patch].height - 1};
    uint8_t mask[STRETCH * STRETCH] = {0};
    for (size_t i = patch * STRETCH; i < end_of_patch(r, patch); i++)
        mask[fell_rect_index(tiles, r->course.items[i].x, r->course.items[i].y)] = true;
    return fell_job_build(r->job, tiles, mask, err);
}

static fell_status check_order(const fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    if (!fell_route_kind(order->kind))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a route is a road, a track or a canal");
    if (order->point_count < 2)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a route needs two or more waypoints");
    if (order->grade > FELL_MAX_GRADE || order->grade < (order->follows_land ? 0 : -FELL_MAX_GRADE))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a route cannot have a grade of %g%%",
                         order->grade / 100.0);

    for (size_t i = 0; i < order->point_count; i++)
        if (!fell_rect_has_point(job->tiles, order->points[i]))
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                             "%d,%d is not among the map's %dx%d tiles, which count from 0,0",
                             order->points[i].x, order->points[i].y, job->tiles.width,
                             job->tiles.height);
    return FELL_OK;
}

static fell_status lay(router *r, fell_error *err)
{
    fell_job *job = r->job;
    const fell_order *order = job->order;
    FELL_TRY(check_order(job, err));
    FELL_TRY(
        fell_course_trace(&job->allocator, order->points, order->point_count, &r->course, err));

    const size_t count = r->course.count;
    r->patch_count = (count + STRETCH - 1) / STRETCH;
    r->pins = fell_alloc(&job->allocator, count, sizeof *r->pins);
    r->built = fell_alloc_zeroed(&job->allocator, count, sizeof *r->built);
    r->stations = fell_alloc_zeroed(&job->allocator, 2 * count + 1, sizeof *r->stations);
    r->room = fell_alloc(&job->allocator, 2 * count + 1, 4 * sizeof *r->room);
    r->patches = fell_alloc_zeroed(&job->allocator, r->patch_count, sizeof *r->patches);
    if (!r->pins || !r->built || !r->stations || !r->room || !r->patches)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < count; i++)
        r->patches[i / STRETCH] = fell_rect_union(
            r->patches[i / STRETCH], fell_corners_of(fell_rect_of_point(r->course.items[i])));
    place_stations(r);
    FELL_TRY(survey(r, err));
    choose_beds(r);
    FELL_TRY(fell_job_move_earth(job, &(fell_demand){r->patches, r->patch_count, bound, r}, err));

    /* Before paving, which would hide that another route's tiles were dug up. */
    FELL_TRY(fell_job_split_routes(job, err));
    job->broken = (fell_rect){0};
    for (size_t patch = 0; patch < r->patch_count; patch++)
        FELL_TRY(pave(r, patch, err));

    const fell_route model = {fell_route_kind(order->kind), order->grade,
                              .follows_land = order->follows_land};
    return fell_course_record(job->inventory, model, r->course.items, count, err);
}

fell_status fell_job_lay_route(fell_job *job, fell_error *err)
{
    router r = {.job = job};
    const fell_status status = lay(&r, err);
    FELL_FREE_ALL(&job->allocator, r.course.items, r.pins, r.built, r.stations, r.room, r.patches);
    return status;
}
