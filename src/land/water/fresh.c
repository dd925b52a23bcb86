/* Lets the water of springs run: rivers along the drainage, and a lake in each pit on their way. */
#include "land/water/network.h"
#include "land/water/regions.h"
#include "land/water/water.h"

#include <string.h>

enum {
    IS_FED = FELL_FIRST_TRAIT,
    FIRST_MARGIN = 128,
    WIDENING = 8, /* A river widens each time that it has this many times the springs. */
};

typedef struct river_filler {
    fell_job *job;
    bool adds; /* Only the order's own springs run, over the water that is there. */
    fell_river_network *network;
    fell_regions lakes;
    atomic_uint_fast64_t springs;
} river_filler;

static fell_status pour(void *user, fell_block_task task, uint32_t *flows, fell_error *err)
{
    const river_filler *s = user;
    uint16_t *marks = fell_block_task_window(&task, sizeof *marks);
    const uint16_t wanted = s->adds ? FELL_MARK_NEW : FELL_WATER_SPRING;
    FELL_TRY(fell_block_task_read(&task, FELL_PLANE_LOCKS, false, marks, err));
    for (int32_t y = 0; y < task.own.height; y++)
        for (size_t i = fell_block_task_row(&task, y), end = i + (size_t)task.own.width; i < end;
             i++)
            flows[i] = (marks[i] & wanted) != 0;
    return FELL_OK;
}

/* A peer outside the block may be dry, and then the link leads nowhere. */
static fell_status describe_pits(void *user, fell_block_task task, uint8_t *cells, uint16_t *levels,
                                 fell_error *err)
{
    river_filler *s = user;
    const fell_tiling *tiling = task.tiling;
    uint16_t *courses = fell_block_task_window(&task, sizeof *courses);
    FELL_TRY(fell_scratch_store_get(&s->network->drainage.courses, task.block, courses, err));

    const fell_rect ringed = fell_block_task_ringed(&task);
    FELL_EACH_OUTER (at, ringed)
        courses[fell_block_task_index(&task, at)] = FELL_COURSE_DEPTH;
    for (int32_t y = 0; y < task.own.height; y++) {
        const uint16_t *row = courses + fell_block_task_row(&task, y);
        const uint16_t *above = row - tiling->stride;
        uint8_t *restrict described = cells + fell_block_task_row(&task, y);
        for (ptrdiff_t x = 0; x < task.own.width; x++) {
            const uint16_t deep = (row[x - 1] & FELL_COURSE_DEPTH ? FELL_LINK_WEST : 0) |
                                  (above[x - 1] & FELL_COURSE_DEPTH ? FELL_LINK_NORTHWEST : 0) |
                                  (above[x] & FELL_COURSE_DEPTH ? FELL_LINK_NORTH : 0) |
                                  (above[x + 1] & FELL_COURSE_DEPTH ? FELL_LINK_NORTHEAST : 0);
            const uint8_t cell =
                (uint8_t)(FELL_MEMBER | (row[x] >> (FELL_COURSE_PEERS_SHIFT + 4) & deep));
            described[x] = row[x] & FELL_COURSE_DEPTH ? cell : 0;
        }
    }

    memset(levels, 0, tiling->cells * sizeof *levels);
    fell_stretch stretch;
    FELL_TRY(fell_river_network_read(s->network, &task, &stretch, err));
    for (const fell_river_node *node = stretch.nodes; node < stretch.nodes + stretch.count;
         node++) {
        cells[node->at] |= cells[node->at] ? IS_FED : 0;
        levels[node->at] = node->level;
    }
    return FELL_OK;
}

static void dry_up(const fell_block_task *task, uint16_t *restrict water, uint16_t *restrict marks)
{
    for (int32_t y = 0; y < task->own.height; y++) {
        for (size_t i = fell_block_task_row(task, y), end = i + (size_t)task->own.width; i < end;
             i++) {
            water[i] = marks[i] & FELL_MARKS_FRESH ? 0 : water[i];
            marks[i] &= (uint16_t) ~(FELL_MARKS_FRESH | FELL_WATER_NAVIGABLE | FELL_LOCK_RIVER);
        }
    }
}

static unsigned river_marks(const fell_river_node *node)
{
    unsigned marks = FELL_WATER_RIVER;
    for (uint32_t flow = node->flow;
         flow >= WIDENING && (marks & FELL_MARKS_WIDTH) != FELL_MARKS_WIDTH; flow /= WIDENING)
        marks += FELL_MARK_WIDTH;
    return marks;
}

static void wet_rivers(river_filler *s, const fell_stretch *stretch, uint16_t *water,
                       uint16_t *marks)
{
    uint64_t springs = 0;
    for (size_t i = 0; i < stretch->count; i++) {
        const fell_river_node *node = &stretch->nodes[i];
        uint16_t *mark = &marks[node->at];
        if (node->end == FELL_END_SEA) {
            *mark &= FELL_LOCK_ANY;
            continue;
        }
        springs += (*mark & (s->adds ? FELL_MARK_NEW : FELL_WATER_SPRING)) != 0;
        /* Where a new river joins an old one, the old one stays as it is. */
        const bool is_old = *mark & FELL_WATER_RIVER && water[node->at] == fell_max(node->level, 1);
        if (!is_old)
            *mark |= (uint16_t)((*mark & FELL_WATER_LAKE ? 0 : river_marks(node)) |
                                (stretch->upward[i] ? FELL_WATER_NAVIGABLE : 0));
        *mark |= FELL_MARK_NEW;
        water[node->at] = (uint16_t)fell_max(node->level, 1); /* A surface of 0 would mean dry. */
    }
    atomic_fetch_add(&s->springs, springs);
}

static fell_status wet_block(void *user, fell_block_task *task, fell_error *err)
{
    river_filler *s = user;
    uint16_t *water = fell_block_task_window(task, sizeof *water);
    uint16_t *marks = fell_block_task_window(task, sizeof *marks);
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_WATER, false, water, err));
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_LOCKS, false, marks, err));
    if (!s->adds)
        dry_up(task, water, marks);

    const fell_parts *parts;
    FELL_TRY(fell_regions_read(&s->lakes, *task, &parts, err));
    fell_stretch stretch;
    FELL_TRY(fell_river_network_read(s->network, task, &stretch, err));
    fell_sweep_ships(NULL, &stretch, task->block);
    wet_rivers(s, &stretch, water, marks);
    for (size_t n = 0; n < parts->runs.count; n++) {
        const fell_run run = parts->runs.items[n];
        const fell_region *pit = &parts->regions.items[run.region];
        for (size_t i = run.start; pit->traits & IS_FED && i < run.start + run.length; i++) {
            water[i] = pit->highest;
            marks[i] = (uint16_t)((marks[i] & ~(FELL_WATER_RIVER | FELL_MARKS_WIDTH)) |
                                  FELL_WATER_LAKE | FELL_MARK_NEW);
        }
    }
    FELL_TRY(fell_block_task_put(task, FELL_PLANE_WATER, water, err));
    return fell_block_task_put(task, FELL_PLANE_LOCKS, marks, err);
}

static fell_status trace_springs(river_filler *s, fell_error *err)
{
    const fell_status status =
        fell_river_network_trace(s->network, (fell_summing){pour, .user = s}, 1, err);
    fell_basins_release(&s->network->drainage.basins);
    return status;
}

static fell_status trace(river_filler *s, const fell_rect *area, fell_error *err)
{
    const fell_job *job = s->job;
    fell_river_network_release(s->network);
    FELL_TRY(fell_drainage_find(job->ctx, job->after, job->block_side, area, &s->network->drainage,
                                err));
    return trace_springs(s, err);
}

static fell_status finish(river_filler *s, fell_status status, fell_error *err)
{
    fell_job *job = s->job;
    fell_tiling *tiling = &s->network->drainage.tiling;
    const fell_rect area = tiling->area;
    s->lakes = (fell_regions){tiling, describe_pits, .user = s};
    if (status == FELL_OK)
        status = fell_river_network_relax(s->network, fell_sweep_ships, NULL, err);
    if (status == FELL_OK)
        status = fell_regions_find(&s->lakes, "finding lakes", err);
    if (status == FELL_OK)
        status = fell_tiling_run(
            tiling, &(fell_block_job){wet_block, s, "filling the rivers", .edit = job->edit}, err);
    fell_regions_release(&s->lakes);
    fell_river_network_release(s->network);
    job->outcome->springs = s->springs;
    return status == FELL_OK ? fell_job_shape_banks(job, area, err) : status;
}

fell_status fell_job_settle_rivers(fell_job *job, fell_error *err)
{
    fell_river_network network = {0};
    river_filler s = {job, .network = &network};
    return finish(&s, trace(&s, NULL, err), err);
}

fell_status fell_job_settle_rivers_on(fell_job *job, fell_river_network *network, fell_error *err)
{
    river_filler s = {job, .network = network};
    return finish(&s, trace_springs(&s, err), err);
}

/*
 * Water that may leave a window anywhere finds its way out no later than on the whole map. So if it
 * gets to the sea or to the map's own edge all the same, it has taken its true course.
 */
fell_status fell_job_add_rivers(fell_job *job, fell_rect around, fell_error *err)
{
    fell_river_network network = {0};
    river_filler s = {job, .adds = true, &network};
    fell_status status;
    int32_t margin = FIRST_MARGIN;
    do {
        const fell_rect area = fell_rect_grown(around, margin, job->vertices);
        status = trace(&s, &area, err);
        margin *= 3;
    } while (status == FELL_OK && s.network->is_cut_short);
    return finish(&s, status, err);
}
