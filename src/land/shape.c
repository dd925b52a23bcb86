/* Where an order applies: a rectangle, or all within a radius of a line. */
#include "land/job.h"

#include <string.h>

static size_t count_segments(const fell_order *order)
{
    return order->point_count - (order->point_count > 1);
}

static fell_rect around_segment(const fell_order *order, size_t index, fell_rect bounds)
{
    const fell_rect ends =
        fell_rect_union(fell_rect_of_point(order->points[index]),
                        fell_rect_of_point(order->points[index + (order->point_count > 1)]));
    return fell_rect_grown(ends, order->radius, bounds);
}

/* Half a step more than the radius keeps a thin line whole. */
static bool is_near(const fell_order *order, size_t index, double x, double y, double radius)
{
    const fell_point from = order->points[index];
    const fell_point to = order->points[index + (order->point_count > 1)];
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double length = dx * dx + dy * dy;
    const double along = (x - from.x) * dx + (y - from.y) * dy;
    const double reach = (radius + 0.5) * (radius + 0.5);
    if (along > 0 && along < length) {
        const double across = (x - from.x) * dy - (y - from.y) * dx;
        return across * across <= reach * length;
    }
    const fell_point end = along > 0 ? to : from;
    return (x - end.x) * (x - end.x) + (y - end.y) * (y - end.y) <= reach;
}

void fell_shape_mask(const fell_shape *shape, fell_rect patch, uint8_t *mask)
{
    const fell_order *order = shape->order;
    memset(mask, order->point_count == 0, fell_rect_size(patch));
    for (size_t i = 0; i < count_segments(order); i++) {
        const fell_rect part = around_segment(order, i, patch);
        for (int32_t y = part.y; y < part.y + part.height; y++)
            for (int32_t x = part.x; x < part.x + part.width; x++)
                mask[fell_rect_index(patch, x, y)] |= is_near(order, i, x, y, order->radius);
    }
}

bool fell_shape_has(const fell_shape *shape, fell_point place)
{
    uint8_t mask;
    fell_shape_mask(shape, fell_rect_of_point(place), &mask);
    return mask && (shape->order->point_count || fell_rect_has_point(shape->order->area, place));
}

/* What of a block the order may touch. */
static fell_rect patch_in(const fell_order *order, fell_rect block)
{
    fell_rect patch =
        order->point_count ? (fell_rect){0} : fell_rect_intersection(order->area, block);
    for (size_t i = 0; i < count_segments(order); i++)
        if (is_near(order, i, block.x + block.width / 2.0, block.y + block.height / 2.0,
                    order->radius + FELL_PATCH))
            patch = fell_rect_union(patch, around_segment(order, i, block));
    return patch;
}

static fell_status find_extent(const fell_order *order, fell_rect bounds, const char *places,
                               fell_rect *extent, fell_error *err)
{
    *extent = order->point_count ? (fell_rect){0} : order->area;
    if (order->radius < 0 || order->radius > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a radius is 0 to %d", FELL_MAX_SIDE);
    if (!order->point_count &&
        (fell_rect_is_empty(*extent) || !fell_rect_contains(bounds, *extent)))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "the area %d,%d,%dx%d is not inside the map's %dx%d %s", extent->x,
                         extent->y, extent->width, extent->height, bounds.width, bounds.height,
                         places);

    for (size_t i = 0; i < order->point_count; i++)
        if (!fell_rect_has_point(bounds, order->points[i]))
            return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                             "%d,%d is not among the map's %dx%d %s, which count from 0,0",
                             order->points[i].x, order->points[i].y, bounds.width, bounds.height,
                             places);

    for (size_t i = 0; i < count_segments(order); i++)
        *extent = fell_rect_union(*extent, around_segment(order, i, bounds));
    return FELL_OK;
}

fell_status fell_shape_start(const fell_job *job, fell_plane plane, fell_shape *shape,
                             fell_error *err)
{
    *shape = (fell_shape){.order = job->order};
    fell_rect extent;
    FELL_TRY(find_extent(job->order, fell_view_bounds(job->before, plane),
                         plane >= FELL_PLANE_HEIGHT ? "vertices" : "tiles", &extent, err));
    const fell_blocks blocks = fell_view_blocks(job->before, plane, FELL_PATCH, &extent);
    for (size_t i = 0; i < (size_t)blocks.columns * (size_t)blocks.rows; i++) {
        const fell_rect patch = patch_in(job->order, fell_block_at(&blocks, i));
        if (!FELL_RESERVE(&job->allocator, &shape->patches, 1))
            return FELL_FAIL_MEMORY(err);
        if (!fell_rect_is_empty(patch))
            shape->patches.items[shape->patches.count++] = patch;
    }
    return FELL_OK;
}
