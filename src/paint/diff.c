#include "map/palette.h"
#include "paint/align.h"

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

/* What only one map has counts as different. */
static fell_status compare_land(const fell_view *before, const fell_view *after, fell_plane plane,
                                uint64_t *count, fell_error *err)
{
    enum {
        SIDE = 64
    };
    if (!fell_view_has_plane(before, plane) && !fell_view_has_plane(after, plane))
        return FELL_OK;

    const fell_rect bounds[] = {fell_view_bounds(before, plane), fell_view_bounds(after, plane)};
    const fell_rect both = fell_rect_intersection(bounds[0], bounds[1]);
    for (size_t i = 0; i < 2; i++)
        *count += (uint64_t)((int64_t)bounds[i].width * bounds[i].height -
                             (int64_t)both.width * both.height);

    uint16_t values[2][SIDE * SIDE];
    for (int32_t y = 0; y < both.height; y += SIDE) {
        for (int32_t x = 0; x < both.width; x += SIDE) {
            const fell_rect part = fell_rect_intersection(both, (fell_rect){x, y, SIDE, SIDE});
            FELL_TRY(fell_view_read(before, plane, part, values[0], (size_t)part.width, err));
            FELL_TRY(fell_view_read(after, plane, part, values[1], (size_t)part.width, err));
            for (int32_t i = 0; i < part.width * part.height; i++)
                *count += values[0][i] != values[1][i];
        }
    }
    return FELL_OK;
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
    }

    fell_versions_release(&versions);
    for (fell_plane plane = FELL_PLANE_OBJECTS; plane <= FELL_PLANE_LOCKS && status == FELL_OK;
         plane++)
        status = plane == FELL_PLANE_EARTHWORK
                     ? FELL_OK
                     : compare_land(before, after, plane, &difference->land, err);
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
