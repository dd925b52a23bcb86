/* Priority-Flood in one block, with a list of vertices for each level in place of a heap. */
#include "land/water/basins.h"
#include "land/water/water.h"

#include <string.h>

/* In place of a basin. */
enum {
    UNREACHED = 0,
    UNNAMED = UINT16_MAX - 1, /* On the rim: it starts a basin unless one reaches it first. */
    RING = UINT16_MAX,
    MAX_BASINS = 4 * 1024 + 2,
    LEVELS = UINT16_MAX + 1,
};

typedef struct cell {
    uint16_t level, basin;
} cell;

/* A diagonal that opens only when the water has risen to its tile's center. */
typedef struct crossing {
    uint32_t from, to, next;
} crossing;

typedef struct priority_flood {
    const fell_allocator *allocator;
    fell_diagonals diagonals;
    size_t stride;
    uint16_t *heights;
    cell *cells;
    uint32_t *next;
    FELL_ARRAY(crossing) crossings; /* Numbered from 1. */
    fell_flooded *result;
    bool has_failed;
    uint32_t parents[MAX_BASINS];
    uint32_t waiting[LEVELS], waiting_crossings[LEVELS];
} priority_flood;

static void push(priority_flood *f, uint32_t at, uint16_t level, uint16_t basin)
{
    f->cells[at] = (cell){level, basin};
    f->next[at] = f->waiting[level];
    f->waiting[level] = at;
}

/* Levels only rise, so the first saddle between two groups of basins is their lowest. */
static void join(priority_flood *f, uint16_t a, uint16_t b, uint16_t level)
{
    const uint32_t root = fell_find_root(f->parents, a);
    const uint32_t other = fell_find_root(f->parents, b);
    if (root == other)
        return;
    f->parents[root] = other;
    if (FELL_RESERVE(f->allocator, &f->result->saddles, 1))
        f->result->saddles.items[f->result->saddles.count++] = (fell_saddle){{a, b}, level};
    else
        f->has_failed = true;
}

static void meet(priority_flood *f, cell here, uint32_t to)
{
    cell *there = &f->cells[to];
    if (there->basin == UNNAMED)
        there->basin = here.basin;
    else if (there->basin != RING && there->level <= here.level)
        join(f, here.basin, there->basin, here.level);
}

static inline void reach(priority_flood *f, cell here, uint32_t to)
{
    const cell there = f->cells[to];
    if (there.basin == UNREACHED)
        push(f, to, there.level > here.level ? there.level : here.level, here.basin);
    else if (there.basin != here.basin)
        meet(f, here, to);
}

static void cross(priority_flood *f, cell here, uint32_t from, uint32_t to, uint16_t a, uint16_t b)
{
    const uint16_t center = fell_tile_center(f->heights[from], f->heights[to], a, b);
    if (f->diagonals == FELL_DIAGONALS_OPEN || center <= fell_max(here.level, f->cells[to].level)) {
        reach(f, here, to);
    } else if (FELL_RESERVE(f->allocator, &f->crossings, 1)) {
        f->crossings.items[f->crossings.count++] =
            (crossing){from, to, f->waiting_crossings[center]};
        f->waiting_crossings[center] = (uint32_t)f->crossings.count;
    } else {
        f->has_failed = true;
    }
}

/* A diagonal matters only if both ways around it are higher. Those were never raised, then. */
static inline void try_diagonal(priority_flood *f, cell here, uint32_t from, uint32_t to,
                                uint16_t a, uint16_t b)
{
    if (fell_min(a, b) > fell_max(here.level, f->cells[to].level))
        cross(f, here, from, to, a, b);
}

static void expand(priority_flood *f, uint32_t at)
{
    cell *cells = f->cells;
    if (cells[at].basin == UNNAMED) {
        cells[at].basin = ++f->result->last_basin;
        f->parents[cells[at].basin] = cells[at].basin;
    }

    const cell here = cells[at];
    const uint32_t north = at - (uint32_t)f->stride;
    const uint32_t south = at + (uint32_t)f->stride;
    if (f->diagonals != FELL_DIAGONALS_CLOSED) {
        try_diagonal(f, here, at, north - 1, cells[north].level, cells[at - 1].level);
        try_diagonal(f, here, at, north + 1, cells[north].level, cells[at + 1].level);
        try_diagonal(f, here, at, south - 1, cells[south].level, cells[at - 1].level);
        try_diagonal(f, here, at, south + 1, cells[south].level, cells[at + 1].level);
    }

    reach(f, here, north);
    reach(f, here, south);
    reach(f, here, at - 1);
    reach(f, here, at + 1);
}

static void rise(priority_flood *f)
{
    for (uint32_t level = 0; level < LEVELS; level++) {
        for (uint32_t i = f->waiting_crossings[level]; i; i = f->crossings.items[i - 1].next) {
            const crossing over = f->crossings.items[i - 1];
            reach(f, (cell){(uint16_t)level, f->cells[over.from].basin}, over.to);
        }
        for (uint32_t at; (at = f->waiting[level]) != 0;) {
            f->waiting[level] = f->next[at];
            expand(f, at);
        }
    }
}

static fell_status find_outlets(const fell_basins *basins, fell_block_task task, uint8_t *is_outlet,
                                fell_error *err)
{
    const fell_tiling *tiling = task.tiling;
    memset(is_outlet, 0, tiling->cells);
    if (!fell_is_blank(tiling->view, FELL_PLANE_WATER, task.own) ||
        !fell_is_blank(tiling->view, FELL_PLANE_LOCKS, task.own)) {
        uint16_t *water = fell_block_task_window(&task, sizeof *water);
        uint16_t *marks = fell_block_task_window(&task, sizeof *marks);
        FELL_TRY(fell_block_task_read(&task, FELL_PLANE_WATER, false, water, err));
        FELL_TRY(fell_block_task_read(&task, FELL_PLANE_LOCKS, false, marks, err));
        const uint16_t more = (uint16_t)basins->outlet_marks;
        for (int32_t y = 0; y < task.own.height; y++)
            for (size_t i = fell_block_task_row(&task, y), end = i + (size_t)task.own.width;
                 i < end; i++)
                is_outlet[i] = fell_is_sea(water[i], marks[i]) | ((marks[i] & more) != 0);
    }

    FELL_EACH_OUTER (at, task.own)
        is_outlet[fell_block_task_index(&task, at)] |= fell_is_outer(tiling->area, at);
    return FELL_OK;
}

static bool is_among_outlets(const uint8_t *at, size_t stride)
{
    const uint8_t *north = at - stride;
    const uint8_t *south = at + stride;
    return north[-1] & north[0] & north[1] & at[-1] & at[1] & south[-1] & south[0] & south[1];
}

static void seed(priority_flood *f, const fell_block_task *task, const uint8_t *is_outlet)
{
    const fell_rect ringed = fell_block_task_ringed(task);
    FELL_EACH_OUTER (at, ringed)
        f->cells[fell_block_task_index(task, at)] = (cell){0, RING};
    for (int32_t y = 0; y < task->own.height; y++) {
        const size_t start = fell_block_task_row(task, y);
        const size_t end = start + (size_t)task->own.width;
        cell *restrict cells = f->cells;
        for (size_t i = start; i < end; i++)
            cells[i] = (cell){f->heights[i], is_outlet[i] ? FELL_BASIN_OUTSIDE : UNREACHED};
        for (size_t i = memchr(is_outlet + start, 1, end - start) ? start : end; i < end; i++)
            if (is_outlet[i] && !is_among_outlets(is_outlet + i, f->stride))
                push(f, (uint32_t)i, f->heights[i], FELL_BASIN_OUTSIDE);
    }

    FELL_EACH_OUTER (at, task->own) {
        const size_t i = fell_block_task_index(task, at);
        if (!is_outlet[i])
            push(f, (uint32_t)i, f->heights[i], UNNAMED);
    }
    f->result->last_basin = FELL_BASIN_OUTSIDE;
    f->parents[FELL_BASIN_OUTSIDE] = FELL_BASIN_OUTSIDE;
}

/* A run begins with each basin and each pool. Land that is higher than its pool stays in it. */
static size_t list_runs(const priority_flood *f, const uint8_t *is_outlet, size_t start,
                        size_t width, fell_basin_run *runs)
{
    const cell *cells = f->cells + start;
    const uint16_t *heights = f->heights + start;
    is_outlet += start;

    size_t count = 0;
    for (size_t x = 0; x < width;) {
        const size_t first = x;
        const uint16_t basin = cells[x].basin;
        const uint16_t level = cells[x].level > heights[x] ? cells[x].level : 0;
        do
            x++;
        while (x < width && (cells[x].basin == basin) & (is_outlet[x] == is_outlet[first]) &
                                (cells[x].level == fell_max(level, heights[x])));
        runs[count++] =
            (fell_basin_run){(uint16_t)(x - first), level, is_outlet[first] ? 0 : basin};
    }
    return count;
}

static fell_status flood_block(priority_flood *f, const fell_basins *basins, fell_block_task *task,
                               fell_error *err)
{
    f->heights = fell_block_task_window(task, sizeof *f->heights);
    f->cells = fell_block_task_window(task, sizeof *f->cells);
    f->next = fell_block_task_window(task, sizeof *f->next);

    uint8_t *is_outlet = fell_block_task_window(task, 1);
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_HEIGHT, false, f->heights, err));
    FELL_TRY(find_outlets(basins, *task, is_outlet, err));
    seed(f, task, is_outlet);
    rise(f);
    if (f->has_failed)
        return FELL_FAIL_MEMORY(err);

    FELL_EACH_OUTER (at, task->own) {
        const cell outer = f->cells[fell_block_task_index(task, at)];
        basins->rims[fell_rim_slot(task->tiling, at)] = (uint32_t)outer.basin << 16 | outer.level;
    }

    fell_basin_run *runs = fell_block_task_window(task, sizeof *runs);
    size_t count = 0;
    for (int32_t y = 0; y < task->own.height; y++)
        count += list_runs(f, is_outlet, fell_block_task_row(task, y), (size_t)task->own.width,
                           runs + count);
    return fell_scratch_store_put(&basins->store, task->block, runs, count * sizeof *runs, err);
}

fell_status fell_basins_flood(const fell_basins *basins, fell_block_task *task,
                              fell_flooded *flooded, fell_error *err)
{
    const fell_allocator *allocator = &task->tiling->allocator;
    priority_flood *f = fell_alloc_zeroed(allocator, 1, sizeof *f);
    if (!f)
        return FELL_FAIL_MEMORY(err);
    f->allocator = allocator;
    f->diagonals = basins->diagonals;
    f->stride = task->tiling->stride;
    f->result = flooded;
    const fell_status status = flood_block(f, basins, task, err);
    fell_free(allocator, f->crossings.items);
    fell_free(allocator, f);
    return status;
}
