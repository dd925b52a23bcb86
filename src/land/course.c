#include "land/course.h"

#include "land/job.h"

enum {
    MAX_TILES = 1 << 20
};

static fell_point step_toward(fell_point from, fell_point to)
{
    return (fell_point){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

fell_status fell_course_trace(const fell_allocator *allocator, const fell_point *waypoints,
                              size_t count, fell_course *course, fell_error *err)
{
    course->count = 0;
    fell_point at = waypoints[0];
    for (size_t next = 0; next < count;) {
        if (course->count == MAX_TILES)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a route has at most %d tiles", MAX_TILES);
        if (!FELL_RESERVE(allocator, course, 1))
            return FELL_FAIL_MEMORY(err);
        course->items[course->count++] = at;
        while (next < count && waypoints[next].x == at.x && waypoints[next].y == at.y)
            next++;
        const fell_point step = step_toward(at, waypoints[next - (next == count)]);
        at = (fell_point){at.x + step.x, at.y + step.y};
    }
    return FELL_OK;
}

fell_status fell_course_record(fell_inventory *inventory, fell_route model, fell_point *tiles,
                               size_t count, fell_error *err)
{
    fell_point way = {0};
    model.tiles = tiles;
    model.count = 0;
    for (size_t i = 0; i < count; i++) {
        const fell_point next = step_toward(tiles[i], tiles[i + (i + 1 < count)]);
        if (i == 0 || next.x != way.x || next.y != way.y)
            tiles[model.count++] = tiles[i];
        way = next;
    }
    return fell_inventory_add_route(inventory, model, err);
}

static fell_status is_paved(const fell_job *job, fell_point tile, bool *paved, fell_error *err)
{
    uint16_t value;
    *paved = true;
    if (!fell_rect_has_point(job->broken, tile))
        return FELL_OK;
    FELL_TRY(fell_read(job->after, FELL_PLANE_OBJECTS, fell_rect_of_point(tile), &value, err));
    *paved = fell_route_kind(fell_inventory_objects(job->inventory, value).whole) != NULL;
    return FELL_OK;
}

/* Replaces the route by what is left of it, at the list's end. */
static fell_status split(const fell_job *job, size_t index, fell_course *course, fell_error *err)
{
    const fell_route route = job->inventory->routes.items[index];
    fell_rect extent = {0};
    for (size_t i = 0; i < route.count; i++)
        extent = fell_rect_union(extent, fell_rect_of_point(route.tiles[i]));
    if (fell_rect_is_empty(fell_rect_intersection(extent, job->broken)))
        return FELL_OK;

    FELL_TRY(fell_course_trace(&job->allocator, route.tiles, route.count, course, err));
    fell_inventory_remove_route(job->inventory, index);
    for (size_t start = 0, i = 0; i <= course->count; i++) {
        bool paved = false;
        if (i < course->count)
            FELL_TRY(is_paved(job, course->items[i], &paved, err));
        if (!paved && i > start)
            FELL_TRY(
                fell_course_record(job->inventory, route, course->items + start, i - start, err));
        start = paved ? start : i + 1;
    }
    return FELL_OK;
}

fell_status fell_job_split_routes(fell_job *job, fell_error *err)
{
    fell_course course = {0};
    fell_status status = FELL_OK;
    for (size_t i = job->inventory->routes.count; i-- > 0 && status == FELL_OK;)
        status = split(job, i, &course, err);
    fell_free(&job->allocator, course.items);
    return status;
}
