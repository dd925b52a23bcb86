/* The tools that place and remove single springs. */
#include "land/water/water.h"

typedef struct placer {
    fell_job *job;
    fell_shape shape;
    fell_rect placed; /* Around the new springs. */
    bool has_found;
    uint8_t mask[FELL_PATCH_ROOM];
    uint16_t heights[FELL_PATCH_ROOM], water[FELL_PATCH_ROOM], marks[FELL_PATCH_ROOM];
} placer;

static void work_on_tile(placer *p, fell_rect corners, fell_point tile)
{
    fell_point lowest = tile;
    for (int corner = 0; corner < 4; corner++) {
        const fell_point at = {tile.x + corner % 2, tile.y + corner / 2};
        const size_t i = fell_rect_index(corners, at.x, at.y);
        lowest =
            p->heights[i] < p->heights[fell_rect_index(corners, lowest.x, lowest.y)] ? at : lowest;
        if (p->job->order->tool == FELL_TOOL_PLUG) {
            p->has_found |= (p->marks[i] & FELL_WATER_SPRING) != 0;
            p->marks[i] &= (uint16_t)~FELL_MARKS_SPRING;
        }
    }

    const size_t i = fell_rect_index(corners, lowest.x, lowest.y);
    if (p->job->order->tool == FELL_TOOL_PLUG || fell_is_sea(p->water[i], p->marks[i]))
        return;
    p->has_found = true;
    if ((p->marks[i] & FELL_MARKS_SPRING) == FELL_WATER_SPRING)
        return;

    p->marks[i] =
        (uint16_t)((p->marks[i] & ~FELL_MARK_GENERATED) | FELL_WATER_SPRING | FELL_MARK_NEW);
    p->placed = fell_rect_union(p->placed, fell_rect_of_point(lowest));
}

static fell_status work_on_patch(placer *p, fell_rect tiles, fell_error *err)
{
    const fell_rect corners = fell_corners_of(tiles);
    fell_shape_mask(&p->shape, tiles, p->mask);
    FELL_TRY(fell_read(p->job->after, FELL_PLANE_HEIGHT, corners, p->heights, err));
    FELL_TRY(fell_read(p->job->after, FELL_PLANE_WATER, corners, p->water, err));
    FELL_TRY(fell_read(p->job->after, FELL_PLANE_LOCKS, corners, p->marks, err));
    for (int32_t i = 0; i < tiles.width * tiles.height; i++)
        if (p->mask[i])
            work_on_tile(p, corners,
                         (fell_point){tiles.x + i % tiles.width, tiles.y + i / tiles.width});
    return fell_write(p->job, FELL_PLANE_LOCKS, corners, p->marks, err);
}

static fell_status place(placer *p, fell_error *err)
{
    fell_job *job = p->job;
    const fell_order *order = job->order;
    FELL_TRY(fell_shape_start(job, FELL_PLANE_TERRAIN, &p->shape, err));
    for (size_t i = 0; i < p->shape.patches.count; i++)
        FELL_TRY(fell_context_canceled(job->ctx)
                     ? FELL_FAIL_CANCELED(err)
                     : work_on_patch(p, p->shape.patches.items[i], err));

    job->must_settle_rivers = order->tool == FELL_TOOL_PLUG;
    if (p->has_found)
        return job->must_settle_rivers || p->placed.width == 0
                   ? FELL_OK
                   : fell_job_add_rivers(job, p->placed, err);

    const fell_point at =
        order->point_count ? *order->points : (fell_point){order->area.x, order->area.y};
    fell_error_set(err, FELL_ERROR_REFUSED, "tile %d,%d %s", at.x, at.y,
                   job->must_settle_rivers ? "has no spring"
                                           : "touches the sea, so it can have no spring");
    return fell_job_refuse(job, FELL_REFUSAL_SITE, at, err);
}

fell_status fell_job_place_springs(fell_job *job, fell_error *err)
{
    placer *p = fell_alloc_zeroed(&job->allocator, 1, sizeof *p);
    if (!p)
        return FELL_FAIL_MEMORY(err);
    p->job = job;
    const fell_status status = place(p, err);
    FELL_FREE_ALL(&job->allocator, p->shape.patches.items, p);
    return status;
}
