/* Reads the heights along a way. */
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
                              const fell_route *route,
                              void (*visit)(void *user, const fell_waymark *mark), void *user,
                              fell_error *err)
{
    if (route->count == 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a profile needs a waypoint");

    fell_waymark mark = {0};
    for (fell_route_step step = {0}; fell_route_next(route, &step);) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        mark.tile = step.tile;
        mark.distance += FELL_TILE_METERS *
                         sqrt((step.tile.x != step.previous.x) + (step.tile.y != step.previous.y));
        FELL_TRY(measure(view, &mark, err));
        mark.support = step.support;
        mark.way =
            step.support == FELL_SUPPORT_GROUND ? mark.height : (step.entry + step.exit) / 20.0;
        visit(user, &mark);
    }
    return FELL_OK;
}
