/*
 * Elevation data shows the surface of water and not its bed. This digs one, deeper with the
 * distance from the shore. A lake then lies in a pit like any other, so it settles as they do.
 */
#include "land/water/regions.h"
#include "land/water/water.h"

#include <fellmap/internal/water.h>

#include <string.h>

/* Distances are chamfer distances, of 3 along an edge and 4 across a tile. */
enum {
    STRAIGHT = 3,
    DIAGONAL = 4,
    REACH = 16, /* Vertices from the shore at which the sea's floor levels out. */
    FAR = REACH * STRAIGHT,
    SEA_FALL = 3,    /* Steps of depth for each unit of distance. */
    LAKE_DEPTH = 20, /* Shallow, since `rivers` cuts a lake's outflow as deep as its bed. */
    MARGIN = REACH + 2,
    SIDE = FELL_PATCH + 2 * MARGIN,
    ROOM = SIDE * SIDE,
};

/* Rows are as wide as the area. */
typedef struct bed_window {
    fell_rect patch, area;
    uint16_t heights[ROOM], water[ROOM], marks[ROOM];
    uint8_t distances[ROOM]; /* 0 where no bed is dug. */
} bed_window;

typedef struct bed_digger {
    const fell_view *view;
    fell_blocks patches;
    bool digs_lakes;
    fell_scratch scratch;
} bed_digger;

/* Whether water at its height would stay there, and lowering it keeps the slope rule. */
static bool holds_lake(const bed_window *w, int32_t x, int32_t y)
{
    const int32_t width = w->area.width;
    const int32_t at = y * width + x;
    if (!(w->marks[at] & FELL_LOCK_LAKE) || w->water[at] || w->heights[at] == 0 ||
        fell_is_outer((fell_rect){0, 0, width, w->area.height}, (fell_point){x, y}))
        return false;

    for (int way = 0; way < FELL_WAYS; way++) {
        const fell_point other = fell_go((fell_point){x, y}, way);
        const int32_t rise = w->heights[other.y * width + other.x] - w->heights[at];
        if (rise < 0 || rise >= FELL_MAX_STEP)
            return false;
    }
    return true;
}

/* `step` is 1 to go from the first vertex to the last, or -1 to go back. */
static void spread_distances(bed_window *w, int32_t step)
{
    const int32_t width = w->area.width;
    const int32_t height = w->area.height;
    for (int32_t row = 0; row < height; row++) {
        uint8_t *at = w->distances + (step > 0 ? row * width : (height - row) * width - 1);
        for (int32_t column = 0; column < width; column++, at += step) {
            int32_t distance = *at;
            if (column > 0)
                distance = fell_min(distance, at[-step] + STRAIGHT);
            if (row > 0)
                distance = fell_min(distance, at[-step * width] + STRAIGHT);
            if (row > 0 && column > 0)
                distance = fell_min(distance, at[-step * (width + 1)] + DIAGONAL);
            if (row > 0 && column + 1 < width)
                distance = fell_min(distance, at[-step * (width - 1)] + DIAGONAL);
            *at = (uint8_t)distance;
        }
    }
}

static void measure_distances(const bed_digger *d, bed_window *w)
{
    for (int32_t y = 0, at = 0; y < w->area.height; y++) {
        for (int32_t x = 0; x < w->area.width; x++, at++) {
            const bool is_bed = d->digs_lakes ? holds_lake(w, x, y)
                                              : w->water[at] && w->heights[at] == FELL_SHALLOWS;
            w->distances[at] = is_bed ? FAR : 0;
        }
    }
    spread_distances(w, 1);
    spread_distances(w, -1);
}

static bool is_beside_bed(const bed_window *w, fell_point vertex)
{
    for (int way = 0; way < FELL_WAYS; way++) {
        const fell_point other = fell_go(vertex, way);
        if (fell_rect_has_point(w->area, other) &&
            w->distances[fell_rect_index(w->area, other.x, other.y)])
            return true;
    }
    return false;
}

static void dig_vertex(const bed_digger *d, bed_window *w, fell_point vertex)
{
    const size_t at = fell_rect_index(w->area, vertex.x, vertex.y);
    const int32_t offshore = fell_max(w->distances[at] - DIAGONAL, 0);
    if (!d->digs_lakes) {
        w->heights[at] = (uint16_t)(w->heights[at] - SEA_FALL * offshore);
    } else if (w->distances[at]) {
        w->water[at] = w->heights[at];
        w->heights[at] = (uint16_t)fell_max(w->heights[at] - fell_min(1 + offshore, LAKE_DEPTH), 0);
        w->marks[at] |= FELL_WATER_LAKE | FELL_MARK_NEW;
    } else if (is_beside_bed(w, vertex)) {
        w->marks[at] |= FELL_LOCK_LAKE;
    } else {
        w->marks[at] &= (uint16_t)~FELL_LOCK_LAKE;
    }
}

static fell_status dig_patch(void *user, fell_batch *batch, size_t block, int worker,
                             fell_error *err)
{
    bed_digger *d = user;
    const fell_rect patch = fell_block_at(&d->patches, block);
    const fell_rect area = fell_rect_grown(patch, MARGIN, d->patches.bounds);
    if (fell_is_blank(d->view, d->digs_lakes ? FELL_PLANE_LOCKS : FELL_PLANE_WATER, area))
        return FELL_OK;

    bed_window *w = fell_scratch_get(&d->scratch, worker, sizeof *w);
    if (!w)
        return FELL_FAIL_MEMORY(err);
    w->patch = patch;
    w->area = area;
    FELL_TRY(fell_read(d->view, FELL_PLANE_HEIGHT, area, w->heights, err));
    FELL_TRY(fell_read(d->view, FELL_PLANE_WATER, area, w->water, err));
    FELL_TRY(fell_read(d->view, FELL_PLANE_LOCKS, area, w->marks, err));

    measure_distances(d, w);
    for (int32_t y = patch.y; y < fell_rect_bottom(patch); y++)
        for (int32_t x = patch.x; x < fell_rect_right(patch); x++)
            dig_vertex(d, w, (fell_point){x, y});

    const size_t start = fell_rect_index(area, patch.x, patch.y);
    const size_t stride = (size_t)area.width;
    if (d->digs_lakes) {
        FELL_TRY(fell_batch_put(batch, FELL_PLANE_WATER, w->water + start, stride, err));
        FELL_TRY(fell_batch_put(batch, FELL_PLANE_LOCKS, w->marks + start, stride, err));
    }
    return fell_batch_put(batch, FELL_PLANE_HEIGHT, w->heights + start, stride, err);
}

static fell_status dig(const fell_context *ctx, fell_edit *edit, bool digs_lakes, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    bed_digger d = {view, fell_view_blocks(view, FELL_PLANE_HEIGHT, FELL_PATCH, NULL), digs_lakes,
                    .scratch = {.allocator = fell_context_allocator(ctx)}};
    const fell_status status =
        fell_edit_pass(ctx, edit, &(fell_pass){d.patches, dig_patch, &d, "digging beds"}, err);
    fell_scratch_release(&d.scratch);
    return status;
}

fell_status fell_land_dig_sea_floor(const fell_context *ctx, fell_edit *edit, fell_error *err)
{
    return dig(ctx, edit, false, err);
}

typedef struct spring_placer {
    fell_regions lakes;
    atomic_uint_fast64_t count;
} spring_placer;

/* Water may not cross a tile diagonally, so only edges join a lake. */
static fell_status describe_lakes(void *user, fell_block_task task, uint8_t *cells, uint16_t *marks,
                                  fell_error *err)
{
    (void)user;
    memset(marks, 0, task.tiling->cells * sizeof *marks);
    FELL_TRY(fell_block_task_read(&task, FELL_PLANE_LOCKS, true, marks, err));
    for (int32_t y = 0; y < task.own.height; y++)
        for (size_t i = fell_block_task_row(&task, y), end = i + (size_t)task.own.width; i < end;
             i++)
            if (marks[i] & FELL_WATER_LAKE)
                cells[i] =
                    (uint8_t)(FELL_MEMBER | (marks[i - 1] & FELL_WATER_LAKE ? FELL_LINK_WEST : 0) |
                              (marks[i - task.tiling->stride] & FELL_WATER_LAKE ? FELL_LINK_NORTH
                                                                                : 0));
    return FELL_OK;
}

static fell_status place_springs(void *user, fell_block_task *task, fell_error *err)
{
    spring_placer *p = user;
    if (fell_is_blank(task->tiling->view, FELL_PLANE_LOCKS, task->own))
        return FELL_OK;

    uint16_t *marks = fell_block_task_window(task, sizeof *marks);
    const fell_parts *parts;
    FELL_TRY(fell_regions_read(&p->lakes, *task, &parts, err));
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_LOCKS, false, marks, err));
    for (const fell_run *run = parts->runs.items; run < parts->runs.items + parts->runs.count;
         run++) {
        const fell_region *lake = &parts->regions.items[run->region];
        const fell_point start = fell_block_task_point(task, run->start);
        if (start.x == lake->first_x && start.y == lake->extent.y) {
            marks[run->start] |= FELL_WATER_SPRING;
            atomic_fetch_add(&p->count, 1);
        }
    }
    return fell_block_task_put(task, FELL_PLANE_LOCKS, marks, err);
}

fell_status fell_land_dig_lakes(const fell_context *ctx, fell_edit *edit, uint64_t *count,
                                fell_error *err)
{
    FELL_TRY(dig(ctx, edit, true, err));

    const fell_view *view = fell_edit_view(edit);
    fell_tiling tiling = fell_tiling_start(ctx, view, 0, NULL);
    spring_placer p = {.lakes = {&tiling, .describe = describe_lakes}};
    fell_status status = fell_regions_find(&p.lakes, "finding lakes", err);
    if (status == FELL_OK)
        status = fell_tiling_run(
            &tiling, &(fell_block_job){place_springs, &p, "placing springs", .edit = edit}, err);
    fell_regions_release(&p.lakes);
    fell_scratch_release(&tiling.scratch);
    FELL_TRY(status);

    *count = p.count;
    fell_outcome outcome = {0};
    const fell_order order = {0};
    fell_job job = fell_job_of(ctx, &order, view, edit, &outcome);
    return p.count > 0 ? fell_job_shape_banks(&job, job.vertices, err) : FELL_OK;
}
