/* The tools that work on a shape: raise, lower, level and smooth; place, remove, lock and unlock.
 */
#include "land/job.h"

typedef struct tool_state {
    fell_job *job;
    fell_shape shape;
    int32_t level;
    uint8_t mask[FELL_PATCH_ROOM];
    uint16_t values[FELL_PATCH_ROOM];
} tool_state;

/* Rounded means of heights that keep the slope rule keep it too. */
static int32_t mean_around(const uint16_t *center, size_t stride)
{
    int32_t sum = 4;
    for (const uint16_t *row = center - stride; row <= center + stride; row += stride)
        sum += row[-1] + row[0] + row[1];
    return sum / 9;
}

static fell_status bound(void *user, size_t index, int32_t *lowest, int32_t *highest,
                         fell_error *err)
{
    tool_state *t = user;
    const fell_order *order = t->job->order;
    const fell_rect patch = t->shape.patches.items[index];
    const fell_rect ringed = {patch.x - 1, patch.y - 1, patch.width + 2, patch.height + 2};
    fell_shape_mask(&t->shape, patch, t->mask);
    FELL_TRY(fell_view_sample(t->job->before, FELL_PLANE_HEIGHT, 1, ringed, t->values,
                              (size_t)ringed.width, err));

    size_t i = 0;
    for (int32_t y = patch.y; y < patch.y + patch.height; y++) {
        for (int32_t x = patch.x; x < patch.x + patch.width; x++, i++) {
            const uint16_t *old = t->values + fell_rect_index(ringed, x, y);
            if (!t->mask[i])
                continue;
            if (order->tool == FELL_TOOL_RAISE)
                lowest[i] = order->has_height ? order->height : *old + order->amount;
            else if (order->tool == FELL_TOOL_LOWER)
                highest[i] = order->has_height ? order->height : *old - order->amount;
            else
                lowest[i] = highest[i] = order->tool == FELL_TOOL_LEVEL
                                             ? t->level
                                             : mean_around(old, (size_t)ringed.width);
        }
    }
    return FELL_OK;
}

static fell_status find_mean(tool_state *t, fell_error *err)
{
    uint64_t sum = 0;
    uint64_t count = 0;
    for (size_t index = 0; index < t->shape.patches.count; index++) {
        const fell_rect patch = t->shape.patches.items[index];
        fell_shape_mask(&t->shape, patch, t->mask);
        FELL_TRY(fell_read(t->job->before, FELL_PLANE_HEIGHT, patch, t->values, err));
        for (size_t i = 0; i < fell_rect_size(patch); i++) {
            sum += t->mask[i] ? t->values[i] : 0;
            count += t->mask[i];
        }
    }
    t->level = count ? (int32_t)((sum + count / 2) / count) : 0;
    return FELL_OK;
}

static fell_status shape_land(tool_state *t, fell_error *err)
{
    const fell_order *order = t->job->order;
    if (order->amount < 0 || order->amount > INT32_MAX / 2)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "land cannot be raised or lowered by %.1f m",
                         order->amount / 10.0);
    t->level = order->height;
    if (order->tool == FELL_TOOL_LEVEL && !order->has_height)
        FELL_TRY(find_mean(t, err));
    return fell_job_move_earth(
        t->job, &(fell_demand){t->shape.patches.items, t->shape.patches.count, bound, t}, err);
}

static fell_status set_locks(tool_state *t, fell_rect patch, fell_error *err)
{
    const fell_order *order = t->job->order;
    const bool locks = order->tool == FELL_TOOL_LOCK;
    const unsigned bits = (order->locks ? order->locks
                           : locks      ? FELL_LOCK_AUTHOR
                                        : FELL_LOCK_ANY) &
                          FELL_LOCK_ANY;
    FELL_TRY(fell_read(t->job->after, FELL_PLANE_LOCKS, patch, t->values, err));
    for (size_t i = 0; i < fell_rect_size(patch); i++)
        if (t->mask[i])
            t->values[i] = (uint16_t)(locks ? t->values[i] | bits : t->values[i] & ~bits);
    return fell_write(t->job, FELL_PLANE_LOCKS, patch, t->values, err);
}

static fell_status mark(tool_state *t, fell_error *err)
{
    fell_job *job = t->job;
    if (job->order->tool == FELL_TOOL_REMOVE)
        FELL_TRY(fell_job_remove_routes(job, &t->shape, err));
    if (job->order->tool == FELL_TOOL_REMOVE && job->order->removes_routes)
        return FELL_OK;

    for (size_t i = 0; i < t->shape.patches.count; i++) {
        const fell_rect patch = t->shape.patches.items[i];
        if (fell_context_canceled(job->ctx))
            return FELL_FAIL_CANCELED(err);
        fell_shape_mask(&t->shape, patch, t->mask);
        FELL_TRY(job->order->tool == FELL_TOOL_PLACE ? fell_job_build(job, patch, t->mask, err)
                 : job->order->tool == FELL_TOOL_REMOVE
                     ? fell_job_clear(job, patch, t->mask, true, err)
                     : set_locks(t, patch, err));
    }
    return FELL_OK;
}

static fell_status with_toolkit(fell_job *job, fell_plane plane,
                                fell_status (*work)(tool_state *, fell_error *), fell_error *err)
{
    tool_state *t = fell_alloc(&job->allocator, 1, sizeof *t);
    if (!t)
        return FELL_FAIL_MEMORY(err);
    t->job = job;
    fell_status status = fell_shape_start(job, plane, &t->shape, err);
    if (status == FELL_OK)
        status = work(t, err);
    fell_free(&job->allocator, t->shape.patches.items);
    fell_free(&job->allocator, t);
    return status;
}

fell_status fell_job_shape_land(fell_job *job, fell_error *err)
{
    return with_toolkit(job, FELL_PLANE_HEIGHT, shape_land, err);
}

fell_status fell_job_mark(fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    if (order->tool == FELL_TOOL_PLACE && (!order->kind || !*order->kind))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "an object needs a kind, such as tree");
    if (order->tool == FELL_TOOL_PLACE && fell_route_kind(order->kind))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a %s is laid as a route, and not placed",
                         order->kind);
    const bool is_on_tiles = order->tool == FELL_TOOL_PLACE || order->tool == FELL_TOOL_REMOVE;
    return with_toolkit(job, is_on_tiles ? FELL_PLANE_OBJECTS : FELL_PLANE_LOCKS, mark, err);
}
