#include "land/routes/course.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

fell_status fell_course_trace(const fell_allocator *allocator, const fell_route *route,
                              fell_course *course, fell_error *err)
{
    course->count = 0;
    for (fell_route_step step = {0}; fell_route_next(route, &step);) {
        if (course->count == FELL_MAX_ROUTE_TILES)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a route has at most %d tiles",
                             FELL_MAX_ROUTE_TILES);
        if (!FELL_RESERVE(allocator, course, 1))
            return FELL_FAIL_MEMORY(err);
        course->items[course->count++] = (fell_course_tile){.at = step.tile,
                                                            .support = step.support,
                                                            .entry = (uint16_t)step.entry,
                                                            .exit = (uint16_t)step.exit};
    }
    return FELL_OK;
}

static bool is_bend(const fell_course_tile *tiles, size_t count, size_t i)
{
    return i == 0 || i + 1 == count || tiles[i - 1].at.x + tiles[i + 1].at.x != 2 * tiles[i].at.x ||
           tiles[i - 1].at.y + tiles[i + 1].at.y != 2 * tiles[i].at.y;
}

static bool starts_structure(const fell_course_tile *tiles, size_t i)
{
    return tiles[i].support != FELL_SUPPORT_GROUND &&
           (i == 0 || tiles[i - 1].support != tiles[i].support);
}

static fell_status record_run(fell_inventory *inventory, fell_route route,
                              const fell_course_tile *tiles, size_t count, fell_error *err)
{
    size_t heights = 0;
    route.count = route.structure_count = 0;
    for (size_t i = 0; i < count; i++) {
        route.count += is_bend(tiles, count, i);
        route.structure_count += starts_structure(tiles, i);
        heights += tiles[i].support != FELL_SUPPORT_GROUND;
    }

    fell_route_room room;
    FELL_TRY(
        fell_inventory_append_route(inventory, route, heights + route.structure_count, &room, err));
    for (size_t i = 0, structures = 0; i < count; i++) {
        const fell_course_tile *tile = &tiles[i];
        if (is_bend(tiles, count, i))
            *room.tiles++ = tile->at;
        if (starts_structure(tiles, i)) {
            room.structures[structures++] = (fell_structure){
                .support = tile->support, .start = i, .first = tile->at, .heights = room.heights};
            *room.heights++ = tile->entry;
        }
        if (tile->support != FELL_SUPPORT_GROUND) {
            fell_structure *structure = &room.structures[structures - 1];
            structure->length++;
            structure->last = tile->at;
            structure->price += (int64_t)tile->price * FELL_MONEY;
            *room.heights++ = tile->exit;
        }
    }
    return FELL_OK;
}

fell_status fell_course_record(fell_inventory *inventory, fell_route model,
                               const fell_course *course, fell_error *err)
{
    for (size_t start = 0, i = 0; i <= course->count; i++) {
        if (i < course->count && !course->items[i].is_lost)
            continue;
        if (i > start)
            FELL_TRY(record_run(inventory, model, course->items + start, i - start, err));
        start = i + 1;
    }
    return FELL_OK;
}

void fell_course_collapse(fell_course *course,
                          void (*on_loss)(void *user, const fell_course_tile *tile), void *user)
{
    fell_course_tile *tiles = course->items;
    for (size_t start = 0, end = 0; start < course->count; start = end + 1) {
        bool falls = start > 0 && tiles[start - 1].is_lost;
        for (end = start; end < course->count && tiles[end].support != FELL_SUPPORT_GROUND; end++)
            falls |= tiles[end].is_lost;
        falls |= end < course->count && tiles[end].is_lost;

        for (size_t i = start; falls && i < end; i++) {
            tiles[i].is_lost = true;
            if (on_loss && starts_structure(tiles, i))
                on_loss(user, &tiles[i]);
        }
    }
}

static fell_status move_route(const fell_route *route, const fell_motion *motion, fell_rect tiles,
                              fell_inventory *to, fell_course *course, size_t *cut, fell_error *err)
{
    bool is_cut = false;
    FELL_TRY(fell_course_trace(&to->allocator, route, course, err));
    for (fell_course_tile *tile = course->items; tile < course->items + course->count; tile++) {
        tile->at = fell_motion_of_cell(motion, tile->at);
        tile->is_lost = !fell_rect_has_point(tiles, tile->at);
        is_cut |= tile->is_lost;
    }
    *cut += is_cut;
    return fell_course_record(to, *route, course, err);
}

fell_status fell_routes_move(const fell_inventory *from, const fell_motion *motion, fell_rect tiles,
                             fell_inventory *to, size_t *cut, fell_error *err)
{
    fell_course course = {0};
    fell_status status = FELL_OK;
    *cut = 0;
    for (size_t i = 0; i < from->routes.count && status == FELL_OK; i++)
        status = move_route(&from->routes.items[i], motion, tiles, to, &course, cut, err);
    fell_free(&to->allocator, course.items);
    return status;
}

fell_rect fell_route_extent(const fell_route *route)
{
    fell_rect extent = {0};
    for (size_t i = 0; i < route->count; i++)
        extent = fell_rect_union(extent, fell_rect_between(route->tiles[i], route->tiles[i]));
    return extent;
}
