#include "compare/land.h"
#include "map/palette.h"

#include <fellmap/internal/tracking.h>

static void compare_cells(const fell_versions *v, const fell_diff_listener *listener,
                          fell_difference *difference)
{
    const fell_terrain_copy *after = &v->maps[1];
    difference->removed = (uint64_t)v->maps[0].bounds.width * (uint64_t)v->maps[0].bounds.height;
    for (fell_point at = {0, 0}; at.y < after->bounds.height; at.y++) {
        for (at.x = 0; at.x < after->bounds.width; at.x++) {
            const int32_t old = fell_value_at(&v->maps[0], fell_offset_undo(v->offsets[1], at));
            const int32_t now = fell_value_at(after, at);
            difference->added += old == FELL_NO_CELL;
            difference->removed -= old != FELL_NO_CELL;
            if (old == FELL_NO_CELL || old == now)
                continue;
            difference->changed++;
            const fell_palette_entry entries[2] = {fell_palette_get(&v->palette, (size_t)old),
                                                   fell_palette_get(&v->palette, (size_t)now)};
            if (listener && listener->cell)
                listener->cell(listener->user, at, &entries[0], &entries[1]);
        }
    }
}

static void compare_locations(const fell_versions *v, const fell_diff_listener *listener,
                              fell_difference *difference)
{
    for (int side = 0; side < 2; side++) {
        size_t count;
        for (const fell_location *at = fell_view_locations(v->maps[side].view, &count); count > 0;
             count--, at++) {
            const fell_point *before = fell_find_location(v->maps[0].view, at->name);
            const fell_point *after = fell_find_location(v->maps[1].view, at->name);
            const fell_point moved = fell_offset_apply(v->offsets[1], at->cell);
            if (side == 1 ? before != NULL : after && after->x == moved.x && after->y == moved.y)
                continue;
            difference->locations++;
            if (listener && listener->location)
                listener->location(listener->user, at->name, before, after);
        }
    }
}

static size_t count_missing_routes(const fell_inventory *routes, const fell_inventory *others)
{
    size_t count = 0;
    for (size_t i = 0; i < routes->routes.count; i++)
        count += !fell_routes_have(others, &routes->routes.items[i]);
    return count;
}

static fell_status compare_land(const fell_context *ctx, const fell_versions *v,
                                fell_difference *difference, fell_error *err)
{
    if (!fell_view_has_plane(v->maps[0].view, FELL_PLANE_HEIGHT) &&
        !fell_view_has_plane(v->maps[1].view, FELL_PLANE_HEIGHT))
        return FELL_OK;

    const fell_rect both = fell_rect_intersection(
        v->maps[1].bounds, fell_rect_moved(v->maps[0].bounds, v->offsets[1].x, v->offsets[1].y[0]));
    fell_land_versions land;
    fell_status status = fell_land_versions_read(ctx, v, 2, 1, both, &land, err);
    if (status == FELL_OK)
        status =
            fell_land_count_differences(&land, 0, 1, fell_corners_of(both), &difference->land, err);
    if (status == FELL_OK) {
        difference->routes_removed = count_missing_routes(land.all[0].routes, land.all[1].routes);
        difference->routes_added = count_missing_routes(land.all[1].routes, land.all[0].routes);
    }
    fell_land_versions_release(&land);
    return status;
}

fell_status fell_view_diff(const fell_context *ctx, const fell_view *before, const fell_view *after,
                           const fell_diff_listener *listener, fell_difference *difference,
                           fell_error *err)
{
    fell_versions versions;
    fell_status status =
        fell_versions_read(ctx, (const fell_view *[]){before, after}, 2, &versions, err);
    *difference = (fell_difference){.offset = versions.offsets[1]};
    if (status == FELL_OK) {
        compare_cells(&versions, listener, difference);
        compare_locations(&versions, listener, difference);
        status = compare_land(ctx, &versions, difference, err);
    }
    fell_versions_release(&versions);
    return status;
}

fell_status fell_view_has_moved(const fell_context *ctx, const fell_view *before,
                                const fell_view *after, bool *has_moved, fell_error *err)
{
    fell_versions versions;
    const fell_status status =
        fell_versions_read(ctx, (const fell_view *[]){before, after}, 2, &versions, err);
    const fell_offset offset = versions.offsets[1];
    *has_moved = status == FELL_OK &&
                 (offset.x || offset.y[0] || offset.y[1] || fell_version_is_turned(&versions, 1));
    fell_versions_release(&versions);
    return status;
}
