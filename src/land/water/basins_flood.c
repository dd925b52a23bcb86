/*
 * Floods one block by way of a basin graph, after Cordonnier, Bovy and Braun (2019). Each vertex
 * runs downhill to a pit. Kruskal's method then joins the pits over the passes between them, lowest
 * first, and a pit has its level once it is joined to an outlet or to the rim.
 */
#include "land/water/basins.h"
#include "land/water/water.h"

#include <assert.h>
#include <string.h>

/* In place of a pit. */
#define OUTLETS 0U
#define RIM UINT32_MAX

/* The ways across a tile that may be passes. */
enum {
    NORTH_SIDE = 1,
    WEST_SIDE = 2,
    SOUTH_SIDE = NORTH_SIDE << 2,
    EAST_SIDE = WEST_SIDE << 2,
    DIAGONAL = 16,
    ALL_SIDES = DIAGONAL - 1,
};

typedef struct pit_pass {
    uint32_t pits[2];
    uint16_t level;
} pit_pass;

/* How a pit fills, in the block alone. */
typedef struct pit_pool {
    uint16_t level;
    uint16_t basin; /* 0 while it is closed. */
} pit_pool;

typedef struct block_flood {
    const fell_allocator *allocator;
    const fell_block_task *task;
    fell_diagonals diagonals;
    size_t stride, width, height;
    /* Windows. */
    uint16_t *heights;
    uint8_t *is_outlet;
    uint32_t *pit_at;

    FELL_ARRAY(pit_pass) passes;
    /* For each pit. Those that are joined form a set, and while closed a circular list too. */
    uint32_t pit_count;
    uint32_t *parents, *circle;
    pit_pool *pools;
    fell_flooded *result;
} block_flood;

static inline uint16_t higher(uint16_t a, uint16_t b)
{
    return a > b ? a : b;
}

static inline uint16_t lower(uint16_t a, uint16_t b)
{
    return a < b ? a : b;
}

static size_t row_start(const block_flood *f, size_t y)
{
    return fell_block_task_row(f->task, (int32_t)y);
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

/*
 * Points each vertex of a row at the lowest of itself and its four neighbors, and outlets at index
 * 0. Of equal ones it takes the first in the window, so that there are no loops.
 */
static void point_downhill(const block_flood *f, size_t start, uint32_t *restrict below)
{
    const uint16_t *row = f->heights + start;
    const uint16_t *north = row - f->stride;
    const uint16_t *south = row + f->stride;
    const uint8_t *is_outlet = f->is_outlet + start;
    const int16_t stride = (int16_t)f->stride;
    for (int32_t x = 0, width = (int32_t)f->width; x < width; x++) {
        const uint16_t lowest =
            lower(lower(lower(north[x], south[x]), lower(row[x - 1], row[x + 1])), row[x]);
        int16_t step = stride;
        step = (int16_t)(row[x + 1] == lowest ? 1 : step);
        step = (int16_t)(row[x] == lowest ? 0 : step);
        step = (int16_t)(row[x - 1] == lowest ? -1 : step);
        step = (int16_t)(north[x] == lowest ? -stride : step);
        below[x] = (uint32_t)((int32_t)start + x + step) & (is_outlet[x] - 1U);
    }
}

/* Sets `pit_at`. Pointer jumping, in both directions, leaves few paths to be walked to their end.
 */
static void find_pits(block_flood *f, uint32_t *below)
{
    const fell_rect ringed = fell_block_task_ringed(f->task);
    FELL_EACH_OUTER (at, ringed)
        f->heights[fell_block_task_index(f->task, at)] = UINT16_MAX;
    for (size_t y = 0; y < f->height; y++)
        point_downhill(f, row_start(f, y), below + row_start(f, y));

    /* What is as high as the ring might have run into it. */
    FELL_EACH_OUTER (at, f->task->own) {
        const size_t i = fell_block_task_index(f->task, at);
        if (f->heights[i] == UINT16_MAX && !f->is_outlet[i])
            below[i] = (uint32_t)i;
    }

    uint32_t *pit_at = f->pit_at;
    uint32_t count = OUTLETS + 1;
    below[0] = 0;
    pit_at[0] = OUTLETS;
    for (size_t y = 0; y < f->height; y++) {
        for (size_t i = row_start(f, y), end = i + f->width; i < end; i++) {
            pit_at[i] = count;
            count += below[i] == i;
            below[i] = below[below[i]];
        }
    }
    for (size_t y = f->height; y-- > 0;)
        for (size_t first = row_start(f, y), i = first + f->width; i-- > first;)
            below[i] = below[below[below[i]]];
    for (size_t y = 0; y < f->height; y++) {
        for (size_t i = row_start(f, y), end = i + f->width; i < end; i++) {
            uint32_t bottom = below[below[i]];
            while (below[bottom] != bottom)
                bottom = below[bottom];
            below[i] = bottom;
            pit_at[i] = pit_at[bottom];
        }
    }
    f->pit_count = count;
}

/* There must be room for it. */
static void add_pass(block_flood *f, size_t from, size_t to, uint16_t min_level)
{
    const uint16_t level = higher(higher(f->heights[from], f->heights[to]), min_level);
    f->passes.items[f->passes.count] = (pit_pass){{f->pit_at[from], f->pit_at[to]}, level};
    f->passes.count += f->pit_at[from] != f->pit_at[to];
}

/* The edges that go one way from the vertices of a row. */
typedef struct edge_row {
    uint16_t crosses[FELL_MAX_BLOCK_SIDE]; /* A mask: it leads from one pit to another. */
    uint16_t levels[FELL_MAX_BLOCK_SIDE];  /* 0 if it does not. */
} edge_row;

static void weigh_edges(const block_flood *f, size_t y, size_t step, edge_row *restrict edges)
{
    const uint16_t *heights = f->heights + row_start(f, y);
    const uint32_t *pits = f->pit_at + row_start(f, y);
    for (size_t x = 0, count = f->width - (step == 1); x < count; x++) {
        edges->crosses[x] = fell_mask16(pits[x] != pits[x + step]);
        edges->levels[x] = edges->crosses[x] & higher(heights[x], heights[x + step]);
    }
}

/*
 * Marks the sides of a row of tiles that lead from one pit to another, except each tile's highest:
 * that closes a cycle, so no spanning tree needs it. Of equal ones the last is left out. A diagonal
 * matters only if both ways around it are higher. It takes the north sides, and gives the south.
 */
static void mark_ways(const block_flood *f, size_t y, const edge_row *norths, edge_row *souths,
                      uint8_t *restrict ways)
{
    edge_row wests;
    assert(f->width > 0 && f->stride > 1);
    weigh_edges(f, y, f->stride, &wests);
    weigh_edges(f, y + 1, 1, souths);

    const uint16_t *top = f->heights + row_start(f, y);
    const uint16_t *bottom = top + f->stride;
    const uint16_t diagonal = f->diagonals == FELL_DIAGONALS_CLOSED ? 0 : DIAGONAL;
    for (size_t x = 0, tiles = f->width - 1; x < tiles; x++) {
        const uint16_t north = norths->levels[x];
        const uint16_t west = wests.levels[x];
        const uint16_t east = wests.levels[x + 1];
        const uint16_t south = souths->levels[x];
        const uint16_t highest = higher(higher(north, west), higher(east, south));
        uint16_t left_out = NORTH_SIDE;
        left_out = west == highest ? WEST_SIDE : left_out;
        left_out = east == highest ? EAST_SIDE : left_out;
        left_out = south == highest ? SOUTH_SIDE : left_out;
        const uint16_t sides = (norths->crosses[x] & NORTH_SIDE) | (wests.crosses[x] & WEST_SIDE) |
                               (wests.crosses[x + 1] & EAST_SIDE) |
                               (souths->crosses[x] & SOUTH_SIDE);
        const uint16_t is_saddle =
            fell_mask16(lower(top[x], bottom[x + 1]) > higher(top[x + 1], bottom[x])) |
            fell_mask16(lower(top[x + 1], bottom[x]) > higher(top[x], bottom[x + 1]));
        ways[x] = (uint8_t)((sides & ~left_out) | (is_saddle & diagonal));
    }
}

/* Across the tile whose northwest corner is `at`, between its lower corners. */
static void add_diagonal(block_flood *f, size_t at)
{
    const uint16_t *top = f->heights + at;
    const uint16_t *bottom = top + f->stride;
    const size_t east = top[1] < top[0];
    add_pass(f, at + east, at + f->stride + 1 - east,
             f->diagonals == FELL_DIAGONALS_OVER_CENTER
                 ? fell_tile_center(top[0], top[1], bottom[0], bottom[1])
                 : 0);
}

/* `ways` and `above` are those of the tiles to the southeast and northeast of the row's vertices.
 */
static void add_row(block_flood *f, size_t y, const uint8_t *ways, const uint8_t *above)
{
    const size_t width = f->width;
    assert(width > 0);
    uint8_t kept[FELL_MAX_BLOCK_SIDE];
    for (size_t x = 0; x < width; x++)
        kept[x] =
            ways[x] & ((above[x] >> 2 & NORTH_SIDE) | ((ways - 1)[x] >> 2 & WEST_SIDE) | DIAGONAL);
    kept[width - 1] &= (uint8_t)~NORTH_SIDE;

    uint16_t places[FELL_MAX_BLOCK_SIDE];
    size_t count = 0;
    for (size_t x = 0; x < width; x++) {
        places[count] = (uint16_t)x;
        count += kept[x] != 0;
    }

    const size_t start = row_start(f, y);
    const size_t down = y + 1 < f->height ? f->stride : 0;
    for (size_t i = 0; i < count; i++) {
        /* A step of 0 adds nothing, and is faster than a branch. */
        const size_t x = places[i];
        add_pass(f, start + x, start + x + (kept[x] & NORTH_SIDE), 0);
        add_pass(f, start + x, start + x + (kept[x] & WEST_SIDE ? down : 0), 0);
        if (kept[x] & DIAGONAL)
            add_diagonal(f, start + x);
    }
}

static bool find_passes(block_flood *f)
{
    /* Tiles outside the block rule out nothing. */
    uint8_t rows[2][FELL_MAX_BLOCK_SIDE + 1];
    memset(rows, ALL_SIDES, sizeof rows);
    edge_row across[2];
    weigh_edges(f, 0, 1, &across[0]);
    for (size_t y = 0; y < f->height; y++) {
        uint8_t *ways = rows[y % 2] + 1;
        if (y + 1 < f->height)
            mark_ways(f, y, &across[y % 2], &across[(y + 1) % 2], ways);
        else
            memset(ways, ALL_SIDES, f->width);
        if (!FELL_RESERVE(f->allocator, &f->passes, 3 * f->width))
            return false;
        add_row(f, y, ways, rows[(y + 1) % 2] + 1);
    }

    /* These come last, so that a pit starts a basin only if no other reaches it at that level. */
    if (!FELL_RESERVE(f->allocator, &f->passes, 2 * (f->width + f->height)))
        return false;
    FELL_EACH_OUTER (at, f->task->own) {
        const size_t i = fell_block_task_index(f->task, at);
        f->passes.items[f->passes.count++] = (pit_pass){{f->pit_at[i], RIM}, f->heights[i]};
    }
    return true;
}

/* One round of a radix sort: by the byte of the level at `shift`. */
static void sort_passes(const pit_pass *from, size_t count, int shift, pit_pass *restrict to)
{
    uint32_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].level >> shift & UINT8_MAX) + 1]++;
    for (size_t i = 1; i <= UINT8_MAX; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].level >> shift & UINT8_MAX]++] = from[i];
}

/* Gives `pool` to a closed pit and to all that are joined to it. */
static void open_pits(const block_flood *f, uint32_t pit, pit_pool pool)
{
    for (; f->pools[pit].basin == 0; pit = f->circle[pit])
        f->pools[pit] = pool;
}

/* Levels only rise, so the first saddle between two groups of basins is their lowest. */
static bool join(const block_flood *f, pit_pass over)
{
    const uint32_t a = over.pits[0];
    const uint32_t b = over.pits[1];
    if (b == RIM) {
        if (f->pools[a].basin == 0)
            open_pits(f, a, (pit_pool){over.level, ++f->result->last_basin});
        return true;
    }

    const uint32_t root = fell_find_root(f->parents, a);
    const uint32_t other = fell_find_root(f->parents, b);
    if (root == other)
        return true;
    f->parents[root > other ? root : other] = root > other ? other : root;

    const fell_saddle saddle = {{f->pools[a].basin, f->pools[b].basin}, over.level};
    if (saddle.basins[0] && saddle.basins[1]) {
        if (!FELL_RESERVE(f->allocator, &f->result->saddles, 1))
            return false;
        f->result->saddles.items[f->result->saddles.count++] = saddle;
    } else if (saddle.basins[0] || saddle.basins[1]) {
        open_pits(f, saddle.basins[0] ? b : a,
                  (pit_pool){over.level, higher(saddle.basins[0], saddle.basins[1])});
    } else {
        const uint32_t after = f->circle[a];
        f->circle[a] = f->circle[b];
        f->circle[b] = after;
    }
    return true;
}

static bool fill_pits(block_flood *f)
{
    const size_t count = f->passes.count;
    f->parents = fell_alloc(f->allocator, f->pit_count, sizeof *f->parents);
    f->circle = fell_alloc(f->allocator, f->pit_count, sizeof *f->circle);
    f->pools = fell_alloc_zeroed(f->allocator, f->pit_count, sizeof *f->pools);
    if (!f->parents || !f->circle || !f->pools || !FELL_RESERVE(f->allocator, &f->passes, count))
        return false;

    pit_pass *passes = f->passes.items;
    sort_passes(passes, count, 0, passes + count);
    sort_passes(passes + count, count, 8, passes);
    for (uint32_t pit = 0; pit < f->pit_count; pit++)
        f->parents[pit] = f->circle[pit] = pit;
    f->pools[OUTLETS].basin = f->result->last_basin = FELL_BASIN_OUTSIDE;
    for (size_t i = 0; i < count; i++)
        if (!join(f, passes[i]))
            return false;
    return true;
}

/* A run begins with each basin and each pool. Land that is higher than its pool stays in it. */
static size_t list_runs(const block_flood *f, size_t start, fell_basin_run *runs)
{
    const size_t width = f->width;
    const uint16_t *heights = f->heights + start;
    pit_pool pools[FELL_MAX_BLOCK_SIDE];
#pragma GCC unroll 4
    for (size_t x = 0; x < width; x++)
        pools[x] = f->pools[f->pit_at[start + x]];

    uint16_t levels[FELL_MAX_BLOCK_SIDE];
    uint16_t basins[FELL_MAX_BLOCK_SIDE];
    for (size_t x = 0; x < width; x++) {
        levels[x] = higher(pools[x].level, heights[x]);
        basins[x] = pools[x].basin & fell_mask16(!f->is_outlet[start + x]);
    }

    size_t count = 0;
    for (size_t x = 0; x < width;) {
        const size_t first = x;
        const uint16_t basin = basins[x];
        const uint16_t level = levels[x] > heights[x] ? levels[x] : 0;
        do
            x++;
        while (x < width && basins[x] == basin && levels[x] == higher(level, heights[x]));
        runs[count++] = (fell_basin_run){(uint16_t)(x - first), level, basin};
    }
    return count;
}

static fell_status flood_block(block_flood *f, const fell_basins *basins, fell_block_task *task,
                               fell_error *err)
{
    f->heights = fell_block_task_window(task, sizeof *f->heights);
    f->is_outlet = fell_block_task_window(task, 1);
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_HEIGHT, false, f->heights, err));
    FELL_TRY(find_outlets(basins, *task, f->is_outlet, err));

    f->pit_at = fell_block_task_window(task, sizeof *f->pit_at);
    fell_block_task borrowed = *task;
    find_pits(f, fell_block_task_window(&borrowed, sizeof(uint32_t)));
    if (!find_passes(f) || !fill_pits(f))
        return FELL_FAIL_MEMORY(err);

    FELL_EACH_OUTER (at, task->own) {
        const size_t i = fell_block_task_index(task, at);
        basins->rims[fell_rim_slot(task->tiling, at)] =
            (uint32_t)f->pools[f->pit_at[i]].basin << 16 | f->heights[i];
    }

    fell_basin_run *runs = fell_block_task_window(task, sizeof *runs);
    size_t count = 0;
    for (size_t y = 0; y < f->height; y++)
        count += list_runs(f, row_start(f, y), runs + count);
    return fell_scratch_store_put(&basins->store, task->block, runs, count * sizeof *runs, err);
}

fell_status fell_basins_flood(const fell_basins *basins, fell_block_task *task,
                              fell_flooded *flooded, fell_error *err)
{
    block_flood f = {.allocator = &task->tiling->allocator,
                     .task = task,
                     .diagonals = basins->diagonals,
                     .stride = task->tiling->stride,
                     .width = (size_t)task->own.width,
                     .height = (size_t)task->own.height,
                     .result = flooded};
    const fell_status status = flood_block(&f, basins, task, err);
    FELL_FREE_ALL(f.allocator, f.passes.items, f.parents, f.circle, f.pools);
    return status;
}
