/*
 * The tool that makes rivers: a spring wherever enough land drains, and beds that cut through the
 * rims of pits. A bed is as low as any above it, but never more than the breach below the level at
 * which its pit would spill. So shallow pits drain, and deep ones keep a smaller lake.
 */
#include "land/water/network.h"
#include "land/water/water.h"

enum {
    DEFAULT_CATCHMENT = 4096,
    MIN_CATCHMENT = 16,
    SHARE_OF_MAP = 128, /* The most that the default catchment takes. */
};

typedef struct digger {
    fell_job *job;
    const fell_runoff *runoff;
    int32_t breach;
    int32_t shore; /* Below which no bed is cut. */
    fell_river_network network;
} digger;

/* A bed is kept as its distance below the greatest height, so that 0 bears on nothing. */
static void deepen(uint32_t *bed, uint32_t other)
{
    *bed = other > *bed ? other : *bed;
}

static void sweep_beds(const void *user, const fell_stretch *s, size_t block)
{
    const digger *d = user;
    for (size_t i = 0; i < s->around_count; i++) {
        for (size_t n = 0; n < s->around[i]->count; n++) {
            fell_gate *gate = &s->around[i]->items[n];
            if (gate->to_block == block)
                deepen(&s->downward[gate->to_node], atomic_load(&gate->downward));
        }
    }

    for (size_t i = 0; i < s->count; i++) {
        const fell_river_node *node = &s->nodes[i];
        const int32_t floor = fell_max(node->level - d->breach, fell_min(node->level, d->shore));
        const int32_t bed =
            fell_max(fell_min(node->height, UINT16_MAX - (int32_t)s->downward[i]), floor);
        s->downward[i] = (uint32_t)(UINT16_MAX - bed);
        if (node->end == FELL_END_NODE)
            deepen(&s->downward[node->next], s->downward[i]);
        else if (node->end == FELL_END_GATE)
            fell_gate_tell(s, &s->own->items[node->next], true, s->downward[i]);
    }
}

static void cut(const fell_block_task *task, uint16_t *heights, const fell_river_node *node,
                fell_point vertex, uint32_t depth)
{
    const uint16_t bed = (uint16_t)(UINT16_MAX - depth);
    /* The center of a tile would dam a cutting that crosses it diagonally. */
    const fell_point places[] = {vertex, node->way % 2 && node->end < FELL_END_SEA
                                             ? fell_go(vertex, node->lower_side)
                                             : vertex};
    for (size_t i = 0; bed < node->level && i < FELL_COUNT(places); i++) {
        if (fell_rect_has_point(task->own, places[i])) {
            uint16_t *height = &heights[fell_block_task_index(task, places[i])];
            *height = bed < *height ? bed : *height;
        }
    }
}

static fell_status dig_block(void *user, fell_block_task *task, fell_error *err)
{
    digger *d = user;
    uint16_t *values = fell_block_task_window(task, sizeof *values);
    fell_stretch s;
    FELL_TRY(fell_river_network_read(&d->network, task, &s, err));
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_LOCKS, false, values, err));
    for (int32_t y = 0; y < task->own.height; y++)
        for (size_t i = fell_block_task_row(task, y), end = i + (size_t)task->own.width; i < end;
             i++)
            values[i] &=
                values[i] & FELL_MARK_GENERATED ? (uint16_t)~FELL_MARKS_SPRING : UINT16_MAX;

    for (const fell_river_node *node = s.nodes; node < s.nodes + s.count; node++)
        if (node->is_head && node->end < FELL_END_SEA && !(values[node->at] & FELL_WATER_SPRING))
            values[node->at] |= FELL_MARKS_SPRING;
    FELL_TRY(fell_block_task_put(task, FELL_PLANE_LOCKS, values, err));
    if (d->breach == 0)
        return FELL_OK;

    FELL_TRY(fell_block_task_read(task, FELL_PLANE_HEIGHT, false, values, err));
    sweep_beds(d, &s, task->block);
    for (size_t i = 0; i < s.count; i++)
        cut(task, values, &s.nodes[i], fell_block_task_point(task, s.nodes[i].at), s.downward[i]);
    for (size_t i = 0; i < s.around_count; i++) {
        for (size_t n = 0; n < s.around[i]->count; n++) {
            fell_gate *gate = &s.around[i]->items[n];
            cut(task, values, &gate->from, gate->vertex, atomic_load(&gate->downward));
        }
    }
    return fell_block_task_put(task, FELL_PLANE_HEIGHT, values, err);
}

/* A vertex gives a whole number, so the shares are dithered. Then no sum grows beyond the usual. */
static fell_status pour_rain(void *user, fell_block_task task, uint32_t *flows, fell_error *err)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    (void)err;
    const fell_runoff *runoff = ((const digger *)user)->runoff;
    const fell_rect own = task.own;
    for (int32_t y = own.y; y < own.y + own.height; y++) {
        const uint8_t *nodes = runoff->nodes + (size_t)(y / runoff->step) * (size_t)runoff->width;
        uint32_t *row = flows + fell_block_task_row(&task, y - own.y);
        for (int32_t x = own.x, node = x / runoff->step; x < own.x + own.width; node++)
            for (const int32_t end = fell_min((node + 1) * runoff->step, own.x + own.width);
                 x < end; x++)
                *row++ = (uint32_t)(nodes[node] + bayer[y & 3][x & 3]) / FELL_MEAN_RUNOFF;
    }
    return FELL_OK;
}

static fell_status dig(digger *d, uint32_t catchment, fell_error *err)
{
    const fell_job *job = d->job;
    fell_drainage *drainage = &d->network.drainage;
    FELL_TRY(fell_drainage_find(job->ctx, job->after, job->block_side, NULL, drainage, err));
    const fell_summing summing = {
        .pour = d->runoff ? pour_rain : NULL, .user = d, .is_dense = true};
    FELL_TRY(fell_river_network_trace(&d->network, summing, catchment, err));
    if (d->breach > 0)
        FELL_TRY(fell_river_network_relax(&d->network, sweep_beds, d, err));
    return fell_tiling_run(&drainage->tiling,
                           &(fell_block_job){dig_block, d, "cutting the beds", .edit = job->edit},
                           err);
}

fell_status fell_job_make_rivers_of(fell_job *job, const fell_runoff *runoff, fell_error *err)
{
    const fell_order *order = job->order;
    if (order->catchment > 0 && order->catchment < MIN_CATCHMENT)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a catchment is at least %d vertices",
                         MIN_CATCHMENT);
    if (order->breach < FELL_NO_BREACH || order->breach > FELL_MAX_STEP)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a breach is at most 10 m deep");

    const int64_t default_catchment = fell_min64(
        DEFAULT_CATCHMENT, (int64_t)job->vertices.width * job->vertices.height / SHARE_OF_MAP);
    digger d = {job, runoff, order->breach ? fell_max(order->breach, 0) : FELL_MAX_STEP,
                .shore = fell_has_sea(job->after) ? FELL_SEA_LEVEL : 0};
    fell_changed moved = {0};
    fell_status status =
        dig(&d, order->catchment ? order->catchment : (uint32_t)default_catchment, err);
    if (status == FELL_OK)
        status = fell_job_changes(job, FELL_PLANE_HEIGHT, &moved, err);
    fell_free(&job->allocator, moved.parts);
    if (status == FELL_OK && moved.count == 0)
        return fell_job_settle_rivers_on(job, &d.network, err);

    fell_river_network_release(&d.network);
    FELL_TRY(status);
    job->must_settle_rivers = true;
    FELL_TRY(fell_land_repair(job->ctx, job->edit, FELL_REPAIR_CUT, &(fell_repairs){0}, err));
    FELL_TRY(fell_job_confine(job, FELL_LOCK_ANY & ~(FELL_LOCK_SHORE | FELL_LOCK_RIVER), err));
    return fell_job_settle(job, NULL, err);
}

fell_status fell_job_make_rivers(fell_job *job, fell_error *err)
{
    return fell_job_make_rivers_of(job, NULL, err);
}
