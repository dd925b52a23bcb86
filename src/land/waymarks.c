/* Reads the heights along a way. */
#include "land/course.h"
#include "land/job.h"

#include <fellmap/internal/landscaping.h>

#include <math.h>

static fell_status measure(const fell_view *view, fell_waymark *mark, fell_error *err)
{
    const fell_rect corners = fell_corners_of(fell_rect_of_point(mark->tile));
    uint16_t heights[4];
    uint16_t earthwork[4];
    uint16_t water[4];
    FELL_TRY(fell_read(view, FELL_PLANE_HEIGHT, corners, heights, err));
    FELL_TRY(fell_read(view, FELL_PLANE_EARTHWORK, corners, earthwork, err));
    FELL_TRY(fell_read(view, FELL_PLANE_WATER, corners, water, err));

    int32_t now = 0;
    int32_t before = 0;
    int32_t surface = 0;
    for (size_t i = 0; i < 4; i++) {
        now += heights[i];
        before += (uint16_t)(heights[i] - earthwork[i]);
        surface = fell_max(surface, water[i]);
    }

    mark->height = now / 40.0;
    mark->original = before / 40.0;
    mark->water = surface / 10.0;
    return FELL_OK;
}

fell_status fell_view_profile(const fell_context *ctx, const fell_view *view,
                              const fell_point *waypoints, size_t count,
                              void (*visit)(void *user, const fell_waymark *mark), void *user,
                              fell_error *err)
{
    if (count == 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a profile needs a waypoint");
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_course course = {0};
    fell_status status = fell_course_trace(&allocator, waypoints, count, &course, err);
    fell_waymark mark = {.tile = *waypoints};
    for (size_t i = 0; i < course.count && status == FELL_OK; i++) {
        const fell_point tile = course.items[i];
        mark.distance += FELL_TILE_METERS * sqrt((tile.x != mark.tile.x) + (tile.y != mark.tile.y));
        mark.tile = tile;
        status = fell_context_canceled(ctx) ? FELL_FAIL_CANCELED(err) : measure(view, &mark, err);
        if (status == FELL_OK)
            visit(user, &mark);
    }
    fell_free(&allocator, course.items);
    return status;
}
