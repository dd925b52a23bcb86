/* Joins the basins of all blocks by Kruskal's method. A basin's level is where it joins the
 * outside. */
#include "land/water/basins.h"

#include "land/water/water.h"

#include <string.h>

enum {
    GROUP = 16 /* Levels that are set at once. */
};

typedef struct basin_edge {
    uint32_t ends[2];
    uint32_t next; /* At the same level, counted from 1. */
} basin_edge;

typedef struct solver {
    fell_basins *basins;
    fell_flooded *flooded; /* For each block. */
    FELL_ARRAY(basin_edge) edges;
    uint32_t *at_level;
    uint32_t *parents, *circle; /* Each group of basins is also a circular list. */
} solver;

/* The outside is 0. */
static uint32_t number_of(const fell_basins *basins, size_t block, uint32_t basin)
{
    return basin > FELL_BASIN_OUTSIDE ? basins->first[block] + basin - FELL_BASIN_OUTSIDE : 0;
}

static uint32_t number_at(const fell_basins *basins, uint32_t slot)
{
    return number_of(basins, fell_rim_block(basins->tiling, slot), basins->rims[slot] >> 16);
}

static uint16_t height_at(const fell_basins *basins, fell_point at)
{
    return (uint16_t)basins->rims[fell_rim_slot(basins->tiling, at)];
}

typedef struct saddle {
    uint32_t a, b;
    int32_t level;
} saddle;

static fell_status add_edge(solver *s, saddle between, fell_error *err)
{
    if (between.a == between.b)
        return FELL_OK;
    if (!FELL_RESERVE(&s->basins->tiling->allocator, &s->edges, 1))
        return FELL_FAIL_MEMORY(err);
    s->edges.items[s->edges.count++] =
        (basin_edge){{between.a, between.b}, s->at_level[between.level]};
    s->at_level[between.level] = (uint32_t)s->edges.count;
    return FELL_OK;
}

/* False if the water has no need, or no leave, to go this way. */
static bool find_saddle(const fell_basins *basins, fell_point from, fell_point to, saddle *found)
{
    const uint32_t here = fell_rim_slot(basins->tiling, from);
    const uint32_t there = fell_rim_slot(basins->tiling, to);
    const uint16_t ends[] = {(uint16_t)basins->rims[here], (uint16_t)basins->rims[there]};
    *found =
        (saddle){number_at(basins, here), number_at(basins, there), fell_max(ends[0], ends[1])};
    if (from.x == to.x || from.y == to.y)
        return true;

    const uint16_t a = height_at(basins, (fell_point){from.x, to.y});
    const uint16_t b = height_at(basins, (fell_point){to.x, from.y});
    if (basins->diagonals == FELL_DIAGONALS_CLOSED || fell_min(a, b) <= found->level)
        return false;
    if (basins->diagonals == FELL_DIAGONALS_OVER_CENTER)
        found->level = fell_max(found->level, fell_tile_center(ends[0], ends[1], a, b));
    return true;
}

/* Along one side of a block. Of a run of saddles between the same basins, it keeps the lowest. */
static fell_status add_seam(solver *s, fell_rect side, int outward, fell_error *err)
{
    const fell_basins *basins = s->basins;
    saddle lowest = {0};
    FELL_EACH_OUTER (at, side) {
        for (int way = outward + FELL_WAYS - 1; way <= outward + FELL_WAYS + 1; way++) {
            const fell_point to = fell_go(at, way % FELL_WAYS);
            saddle found;
            if (!fell_rect_has_point(basins->tiling->area, to) ||
                !find_saddle(basins, at, to, &found))
                continue;
            if (found.a == lowest.a && found.b == lowest.b)
                found.level = fell_min(found.level, lowest.level);
            else
                FELL_TRY(add_edge(s, lowest, err));
            lowest = found;
        }
    }
    return add_edge(s, lowest, err);
}

static fell_status add_block(solver *s, size_t block, fell_error *err)
{
    const fell_basins *basins = s->basins;
    fell_flooded *flooded = &s->flooded[block];
    for (size_t i = 0; i < flooded->saddles.count; i++) {
        const fell_saddle inner = flooded->saddles.items[i];
        FELL_TRY(add_edge(s,
                          (saddle){number_of(basins, block, inner.basins[0]),
                                   number_of(basins, block, inner.basins[1]), inner.level},
                          err));
    }
    const fell_rect own = fell_block_at(&basins->tiling->blocks, block);
    FELL_TRY(add_seam(s, (fell_rect){own.x + own.width - 1, own.y, 1, own.height}, 0, err));
    return add_seam(s, (fell_rect){own.x, own.y + own.height - 1, own.width, 1}, 2, err);
}

static void join(solver *s, const basin_edge *between, uint16_t level)
{
    const uint32_t a = fell_find_root(s->parents, between->ends[0]);
    const uint32_t b = fell_find_root(s->parents, between->ends[1]);
    const uint32_t kept = a < b ? a : b;
    const uint32_t taken = a < b ? b : a;
    if (kept == taken)
        return;

    s->parents[taken] = kept;
    const uint32_t after = s->circle[taken];
    if (kept == 0) {
        s->basins->levels[taken] = level;
        for (uint32_t member = after; member != taken; member = s->circle[member])
            s->basins->levels[member] = level;
    } else {
        s->circle[taken] = s->circle[kept];
        s->circle[kept] = after;
    }
}

static fell_status flood_block(void *user, fell_block_task *task, fell_error *err)
{
    const solver *s = user;
    return fell_basins_flood(s->basins, task, &s->flooded[task->block], err);
}

static fell_status solve(solver *s, fell_error *err)
{
    fell_basins *basins = s->basins;
    fell_tiling *tiling = basins->tiling;
    FELL_TRY(fell_scratch_store_open(tiling->view, tiling->count, &basins->store, err));
    FELL_TRY(
        fell_tiling_run(tiling, &(fell_block_job){flood_block, s, .stage = "finding basins"}, err));

    uint32_t last = 0;
    for (size_t i = 0; i < tiling->count; i++) {
        basins->first[i] = last;
        last += s->flooded[i].last_basin - FELL_BASIN_OUTSIDE;
    }

    basins->levels = fell_alloc_zeroed(&tiling->allocator, last + 1, sizeof *basins->levels);
    s->parents = fell_alloc(&tiling->allocator, last + 1, sizeof *s->parents);
    s->circle = fell_alloc(&tiling->allocator, last + 1, sizeof *s->circle);
    if (!basins->levels || !s->parents || !s->circle)
        return FELL_FAIL_MEMORY(err);

    for (uint32_t i = 0; i <= last; i++)
        s->parents[i] = s->circle[i] = i;
    for (size_t i = 0; i < tiling->count; i++)
        FELL_TRY(fell_context_canceled(tiling->ctx) ? FELL_FAIL_CANCELED(err)
                                                    : add_block(s, i, err));
    for (uint32_t level = 0; s->edges.items && level <= UINT16_MAX; level++)
        for (uint32_t i = s->at_level[level]; i; i = s->edges.items[i - 1].next)
            join(s, &s->edges.items[i - 1], (uint16_t)level);
    return FELL_OK;
}

fell_status fell_basins_find(fell_basins *basins, fell_error *err)
{
    const fell_tiling *tiling = basins->tiling;
    const fell_allocator *allocator = &tiling->allocator;
    solver s = {basins, fell_alloc_zeroed(allocator, tiling->count, sizeof *s.flooded),
                .at_level = fell_alloc_zeroed(allocator, UINT16_MAX + 1, sizeof *s.at_level)};
    basins->rims = fell_alloc(allocator, fell_rim_count(tiling), sizeof *basins->rims);
    basins->first = fell_alloc(allocator, tiling->count, sizeof *basins->first);
    const fell_status status = s.flooded && s.at_level && basins->rims && basins->first
                                   ? solve(&s, err)
                                   : FELL_FAIL_MEMORY(err);
    for (size_t i = 0; s.flooded && i < tiling->count; i++)
        fell_free(allocator, s.flooded[i].saddles.items);
    FELL_FREE_ALL(allocator, s.flooded, s.edges.items, s.at_level, s.parents, s.circle);
    return status;
}

void fell_basins_release(fell_basins *basins)
{
    fell_scratch_store_close(&basins->store);
    FELL_FREE_ALL(&basins->tiling->allocator, basins->rims, basins->first, basins->levels);
    *basins = (fell_basins){.tiling = basins->tiling};
}

static void read_ring(const fell_basins *basins, const fell_block_task *task,
                      const fell_filled *window)
{
    const fell_rect ringed = fell_block_task_ringed(task);
    FELL_EACH_OUTER (at, ringed) {
        const size_t i = fell_block_task_index(task, at);
        window->heights[i] = window->levels[i] = 0;
        if (fell_rect_has_point(task->tiling->area, at)) {
            const uint32_t slot = fell_rim_slot(task->tiling, at);
            window->heights[i] = (uint16_t)basins->rims[slot];
            window->levels[i] =
                (uint16_t)fell_max(window->heights[i], basins->levels[number_at(basins, slot)]);
        }
    }
}

/* Returns the first run of the next row. */
static fell_basin_run *read_row(const fell_basins *basins, const fell_block_task *task, int32_t y,
                                fell_basin_run *run, const fell_filled *window)
{
    const size_t width = (size_t)task->own.width;
    const size_t start = fell_block_task_row(task, y);
    uint16_t pools[FELL_MAX_BLOCK_SIDE + GROUP];
    memset(window->is_outlet + start, 0, width);
    for (size_t x = 0; x < width; x += run++->length) {
        const uint16_t level = (uint16_t)fell_max(
            run->level, basins->levels[number_of(basins, task->block, run->basin)]);
        /* What goes too far is overwritten by the next run. */
        for (uint16_t *at = pools + x, *end = at + run->length; at < end; at += GROUP)
            for (size_t i = 0; i < GROUP; i++)
                at[i] = level;
        if (run->basin == 0)
            memset(window->is_outlet + start + x, 1, run->length);
    }

    const uint16_t *heights = window->heights + start;
    uint16_t *restrict levels = window->levels + start;
    for (size_t x = 0; x < width; x++)
        levels[x] = heights[x] > pools[x] ? heights[x] : pools[x];
    return run;
}

fell_status fell_basins_read(const fell_basins *basins, fell_block_task *task, fell_filled *window,
                             fell_error *err)
{
    window->heights = fell_block_task_window(task, sizeof *window->heights);
    window->levels = fell_block_task_window(task, sizeof *window->levels);
    window->is_outlet = fell_block_task_window(task, 1);
    fell_block_task borrowed = *task;
    fell_basin_run *run = fell_block_task_window(&borrowed, sizeof *run);
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_HEIGHT, false, window->heights, err));
    FELL_TRY(fell_scratch_store_get(&basins->store, task->block, run, err));
    for (int32_t y = 0; y < task->own.height; y++)
        run = read_row(basins, task, y, run, window);
    read_ring(basins, task, window);
    return FELL_OK;
}
