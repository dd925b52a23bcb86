/* How routes lose their tiles: to an order that removes or harms them, or to nature. */
#include "base/table.h"
#include "land/job.h"
#include "land/routes/course.h"
#include "land/routes/structures.h"

/* Marks the lost tiles of one route. */
typedef fell_status loss_finder(fell_job *job, const void *argument, fell_course *course,
                                fell_error *err);

static void tell_loss(void *user, const fell_course_tile *tile)
{
    const fell_job *job = user;
    job->outcome->destroyed++;
    if (job->order->on_loss)
        job->order->on_loss(job->order->user, tile->at, fell_support_word(tile->support));
}

/* Replaces the route by what is left of it, at the list's end. */
static fell_status cut_route(fell_job *job, size_t index, loss_finder *find, const void *argument,
                             fell_course *course, fell_error *err)
{
    const fell_route route = job->inventory->routes.items[index];
    FELL_TRY(fell_course_trace(&job->allocator, &route, course, err));
    FELL_TRY(find(job, argument, course, err));

    bool has_losses = false;
    for (size_t i = 0; i < course->count; i++)
        has_losses |= course->items[i].is_lost;
    if (!has_losses)
        return FELL_OK;

    fell_course_collapse(course, tell_loss, job);
    fell_inventory_remove_route(job->inventory, index);
    return fell_course_record(job->inventory, route, course, err);
}

/* Looks at those of the first `count` routes that come near `area`. */
static fell_status cut_routes(fell_job *job, size_t count, fell_rect area, loss_finder *find,
                              const void *argument, fell_error *err)
{
    fell_course course = {0};
    fell_status status = FELL_OK;
    for (size_t i = count; i-- > 0 && status == FELL_OK;)
        if (!fell_rect_is_empty(
                fell_rect_intersection(fell_route_extent(&job->inventory->routes.items[i]), area)))
            status = cut_route(job, i, find, argument, &course, err);
    fell_free(&job->allocator, course.items);
    return status;
}

static fell_status find_unpaved(fell_job *job, const void *argument, fell_course *course,
                                fell_error *err)
{
    (void)argument;
    for (fell_course_tile *tile = course->items; tile < course->items + course->count; tile++) {
        uint16_t value;
        if (tile->support != FELL_SUPPORT_GROUND || !fell_rect_has_point(job->broken, tile->at))
            continue;
        FELL_TRY(
            fell_read(job->after, FELL_PLANE_OBJECTS, fell_rect_of_point(tile->at), &value, err));
        tile->is_lost = fell_inventory_occupant(job->inventory, value) < FELL_OCCUPANT_CANAL;
    }
    return FELL_OK;
}

fell_status fell_job_split_routes(fell_job *job, fell_error *err)
{
    return cut_routes(job, job->inventory->routes.count, job->broken, find_unpaved, NULL, err);
}

static bool must_spare_structures(const fell_order *order)
{
    return !order->overrides_locks &&
           (order->tool <= FELL_TOOL_PLACE || order->tool == FELL_TOOL_FILL_PITS);
}

static fell_status find_harmed(fell_job *job, const void *area, fell_course *course,
                               fell_error *err)
{
    const bool must_spare = must_spare_structures(job->order);
    for (fell_course_tile *tile = course->items; tile < course->items + course->count; tile++) {
        if (tile->support == FELL_SUPPORT_GROUND ||
            !fell_rect_has_point(*(const fell_rect *)area, tile->at))
            continue;

        fell_route_ground was;
        fell_route_ground now;
        FELL_TRY(fell_route_ground_read(job->before, job->inventory, tile->at, &was, err));
        FELL_TRY(fell_route_ground_read(job->after, job->inventory, tile->at, &now, err));
        tile->is_lost = fell_structure_is_harmed(tile, &was, &now, !must_spare);
        if (tile->is_lost && must_spare) {
            fell_error_set(err, FELL_ERROR_REFUSED,
                           "the %s at tile %d,%d, at %.1f m, would lose its %s",
                           fell_support_word(tile->support), tile->at.x, tile->at.y,
                           (tile->entry + tile->exit) / 20.0,
                           tile->support == FELL_SUPPORT_BRIDGE ? "clearance" : "cover");
            return fell_job_refuse(job, FELL_REFUSAL_PROTECTED, tile->at, err);
        }
    }
    return FELL_OK;
}

fell_status fell_job_check_structures(fell_job *job, fell_error *err)
{
    static const fell_plane planes[] = {FELL_PLANE_OBJECTS, FELL_PLANE_HEIGHT, FELL_PLANE_WATER};
    const size_t count = job->inventory->routes.count - job->has_laid_route;
    fell_rect area = {0};
    for (size_t i = 0; count > 0 && i < FELL_COUNT(planes); i++) {
        fell_changed changed;
        FELL_TRY(fell_job_changes(job, planes[i], &changed, err));
        for (size_t n = 0; n < changed.count; n++)
            area = fell_rect_union(area, changed.parts[n]);
        fell_free(&job->allocator, changed.parts);
    }

    area = fell_rect_is_empty(area) ? area : fell_tiles_around(job, area);
    return cut_routes(job, count, area, find_harmed, &area, err);
}

static fell_status find_bridges(fell_job *job, const void *shape, fell_course *course,
                                fell_error *err)
{
    for (fell_course_tile *tile = course->items; tile < course->items + course->count; tile++) {
        uint16_t value;
        if (tile->support != FELL_SUPPORT_BRIDGE || !fell_shape_has(shape, tile->at))
            continue;

        /* What lies under a bridge can be removed alone. */
        FELL_TRY(
            fell_read(job->before, FELL_PLANE_OBJECTS, fell_rect_of_point(tile->at), &value, err));
        tile->is_lost = value == 0;
    }
    return FELL_OK;
}

typedef struct route_remover {
    const fell_shape *shape;
    fell_table *tiles; /* The ground that removed routes have lain on. */
} route_remover;

static fell_status find_touched(fell_job *job, const void *argument, fell_course *course,
                                fell_error *err)
{
    const route_remover *r = argument;
    bool is_touched = false;
    for (size_t i = 0; i < course->count && !is_touched; i++)
        is_touched = fell_shape_has(r->shape, course->items[i].at);
    if (is_touched && !fell_table_reserve(r->tiles, &job->allocator, course->count))
        return FELL_FAIL_MEMORY(err);

    for (fell_course_tile *tile = course->items; is_touched && tile < course->items + course->count;
         tile++) {
        tile->is_lost = true;
        if (tile->support == FELL_SUPPORT_GROUND)
            fell_table_set(r->tiles, fell_point_key(tile->at), true);
    }
    job->outcome->routes += is_touched;
    return FELL_OK;
}

/* A crossing or a junction stays, and becomes a part of the other route alone. */
static fell_status hand_over(fell_job *job, const fell_route *route, fell_table *tiles,
                             fell_error *err)
{
    uint16_t value;
    for (fell_route_step step = {0}; fell_route_next(route, &step);) {
        if (step.support != FELL_SUPPORT_GROUND ||
            !fell_table_get(tiles, fell_point_key(step.tile)))
            continue;
        fell_table_set(tiles, fell_point_key(step.tile), false);
        FELL_TRY(fell_inventory_intern(job->inventory, &(fell_objects){.whole = route->kind},
                                       &value, err));
        FELL_TRY(fell_write(job, FELL_PLANE_OBJECTS, fell_rect_of_point(step.tile), &value, err));
    }
    return FELL_OK;
}

static fell_status clear_tiles(fell_job *job, const fell_inventory *before, fell_table *tiles,
                               fell_error *err)
{
    for (size_t i = 0; i < before->routes.count; i++)
        for (fell_route_step step = {0}; fell_route_next(&before->routes.items[i], &step);)
            if (fell_table_get(tiles, fell_point_key(step.tile)))
                FELL_TRY(fell_job_clear(job, fell_rect_of_point(step.tile), &(uint8_t){true}, true,
                                        err));
    return FELL_OK;
}

static fell_status remove_whole(fell_job *job, const route_remover *r, fell_rect area,
                                fell_error *err)
{
    FELL_TRY(cut_routes(job, job->inventory->routes.count, area, find_touched, r, err));
    if (job->outcome->routes == 0) {
        const fell_point at =
            job->order->point_count ? *job->order->points : (fell_point){area.x, area.y};
        fell_error_set(err, FELL_ERROR_REFUSED, "there is no route at %d,%d", at.x, at.y);
        return fell_job_refuse(job, FELL_REFUSAL_SITE, at, err);
    }

    for (size_t i = 0; i < job->inventory->routes.count; i++)
        FELL_TRY(hand_over(job, &job->inventory->routes.items[i], r->tiles, err));

    /* This goes along the routes, so that the losses are told in their order. */
    fell_inventory *before;
    FELL_TRY(fell_inventory_create(job->ctx, job->before, &before, err));
    const fell_status status = clear_tiles(job, before, r->tiles, err);
    fell_inventory_destroy(before);
    return status;
}

fell_status fell_job_remove_routes(fell_job *job, const fell_shape *shape, fell_error *err)
{
    fell_rect area = {0};
    for (size_t i = 0; i < shape->patches.count; i++)
        area = fell_rect_union(area, shape->patches.items[i]);
    if (!job->order->removes_routes)
        return cut_routes(job, job->inventory->routes.count, area, find_bridges, shape, err);

    fell_table tiles = {0};
    const fell_status status = remove_whole(job, &(route_remover){shape, &tiles}, area, err);
    fell_table_release(&tiles, &job->allocator);
    return status;
}
