#include "land/water/regions.h"

#include <string.h>

static void merge(fell_region *into, const fell_region *other)
{
    if (fell_comes_before((fell_point){other->first_x, other->extent.y},
                          (fell_point){into->first_x, into->extent.y}))
        into->first_x = other->first_x;
    into->vertices += other->vertices;
    into->extent = fell_rect_union(into->extent, other->extent);
    into->lowest = other->lowest < into->lowest ? other->lowest : into->lowest;
    into->highest = other->highest > into->highest ? other->highest : into->highest;
    into->traits |= other->traits;
}

/* The lower root stays, so a root comes before all its members. */
static void unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = fell_find_root(parents, a);
    b = fell_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

typedef struct labeler {
    const fell_block_task *task;
    fell_parts *parts;
    uint8_t *cells;
    uint16_t *values;
    uint32_t *runs; /* The run of each member. */
} labeler;

static void label_row(const labeler *l, int32_t y)
{
    fell_parts *parts = l->parts;
    const size_t start = fell_block_task_row(l->task, y);
    const size_t end = start + (size_t)l->task->own.width;
    const size_t stride = l->task->tiling->stride;
    for (size_t i = start; i < end;) {
        if (!l->cells[i]) {
            i++;
            continue;
        }
        const uint32_t run = (uint32_t)parts->runs.count++;
        const size_t first = i;
        uint32_t joined = run;
        parts->parents.items[run] = run;
        do {
            l->runs[i] = run;
            for (size_t link = i > start ? 0 : 1; y > 0 && link < (i + 1 < end ? 3U : 2U); link++) {
                const size_t above = i - stride - 1 + link;
                if (l->cells[i] & FELL_LINK_NORTHWEST << link && l->runs[above] != joined)
                    unite(parts->parents.items, run, joined = l->runs[above]);
            }
        } while (++i < end && l->cells[i] & FELL_LINK_WEST);
        parts->runs.items[run] = (fell_run){(uint32_t)first, .length = (uint32_t)(i - first)};
    }
}

static fell_region region_of(const labeler *l, const fell_run *run)
{
    const fell_point at = fell_block_task_point(l->task, run->start);
    uint16_t lowest = UINT16_MAX;
    uint16_t highest = 0;
    uint8_t traits = 0;
    for (size_t i = run->start, end = i + run->length; i < end; i++) {
        lowest = l->values[i] < lowest ? l->values[i] : lowest;
        highest = l->values[i] > highest ? l->values[i] : highest;
        traits |= l->cells[i];
    }
    return (fell_region){run->length, {at.x, at.y, (int32_t)run->length, 1}, at.x, lowest, highest,
                         traits};
}

static fell_status gather(const labeler *l, fell_error *err)
{
    fell_parts *parts = l->parts;
    const fell_allocator *allocator = &l->task->tiling->allocator;
    for (uint32_t i = 0; i < parts->runs.count; i++) {
        fell_run *run = &parts->runs.items[i];
        const uint32_t root = fell_find_root(parts->parents.items, i);
        const fell_region own = region_of(l, run);
        if (root != i) {
            run->region = parts->runs.items[root].region;
            merge(&parts->regions.items[run->region], &own);
        } else if (FELL_RESERVE(allocator, &parts->regions, 1)) {
            run->region = (uint32_t)parts->regions.count;
            parts->regions.items[parts->regions.count++] = own;
        } else {
            return FELL_FAIL_MEMORY(err);
        }
    }
    if (!FELL_RESERVE(allocator, &parts->shared, parts->regions.count))
        return FELL_FAIL_MEMORY(err);

    const fell_rect own = l->task->own;
    const fell_rect inside = {own.x + 1, own.y + 1, own.width - 2, own.height - 2};
    for (uint32_t i = 0, count = 0; i < parts->regions.count; i++)
        parts->shared.items[i] =
            fell_rect_contains(inside, parts->regions.items[i].extent) ? 0 : ++count;
    return FELL_OK;
}

static fell_status label(const fell_regions *regions, fell_block_task *task, labeler *l,
                         fell_error *err)
{
    fell_parts *parts = &regions->parts[task->worker];
    const fell_allocator *allocator = &task->tiling->allocator;
    *l = (labeler){task, parts,
                   .cells = memset(fell_block_task_window(task, 1), 0, task->tiling->cells)};
    l->values = fell_block_task_window(task, sizeof *l->values);
    FELL_TRY(regions->describe(regions->user, *task, l->cells, l->values, err));
    l->runs = fell_block_task_window(task, sizeof *l->runs);
    parts->runs.count = parts->regions.count = 0;
    for (int32_t y = 0; y < task->own.height; y++) {
        if (!FELL_RESERVE(allocator, &parts->runs, (size_t)task->own.width) ||
            !FELL_RESERVE(allocator, &parts->parents, parts->runs.capacity))
            return FELL_FAIL_MEMORY(err);
        label_row(l, y);
    }
    return gather(l, err);
}

static fell_status find_in_block(void *user, fell_block_task *task, fell_error *err)
{
    const fell_regions *regions = user;
    labeler l;
    FELL_TRY(label(regions, task, &l, err));

    const fell_parts *parts = l.parts;
    fell_region_list *outer = &regions->outer[task->block];
    for (size_t i = 0; i < parts->regions.count; i++) {
        if (parts->shared.items[i] && !FELL_RESERVE(&task->tiling->allocator, outer, 1))
            return FELL_FAIL_MEMORY(err);
        if (parts->shared.items[i])
            outer->items[outer->count++] = parts->regions.items[i];
        else if (regions->take)
            regions->take(regions->user, task->worker, &parts->regions.items[i]);
    }

    FELL_EACH_OUTER (at, task->own) {
        const size_t i = fell_block_task_index(task, at);
        regions->rims[fell_rim_slot(task->tiling, at)] =
            l.cells[i] ? parts->shared.items[parts->runs.items[l.runs[i]].region] << 4 |
                             (l.cells[i] & FELL_LINKS)
                       : 0;
    }
    return FELL_OK;
}

/* `first` has for each block where its regions start among `parents`. */
static void join_block(const fell_regions *regions, size_t block, const uint32_t *first,
                       uint32_t *parents)
{
    const fell_tiling *tiling = regions->tiling;
    const fell_rect own = fell_block_at(&tiling->blocks, block);
    FELL_EACH_OUTER (at, own) {
        const uint32_t rim = regions->rims[fell_rim_slot(tiling, at)];
        for (int link = 0; rim && link < 4; link++) {
            const fell_point to = fell_go(at, 4 + link);
            if (!(rim >> link & 1) || fell_rect_has_point(own, to) ||
                !fell_rect_has_point(tiling->area, to))
                continue;
            const uint32_t slot = fell_rim_slot(tiling, to);
            if (regions->rims[slot])
                unite(parents, first[block] + (rim >> 4) - 1,
                      first[fell_rim_block(tiling, slot)] + (regions->rims[slot] >> 4) - 1);
        }
    }
}

static fell_status join_blocks(const fell_regions *regions, uint32_t *first, fell_error *err)
{
    const fell_tiling *tiling = regions->tiling;
    uint32_t count = 0;
    for (size_t block = 0; block < tiling->count; block++) {
        first[block] = count;
        count += (uint32_t)regions->outer[block].count;
    }

    uint32_t *parents = fell_alloc(&tiling->allocator, count, sizeof *parents);
    fell_region **all = fell_alloc(&tiling->allocator, count, sizeof(fell_region *));
    if (!parents || !all) {
        FELL_FREE_ALL(&tiling->allocator, parents, all);
        return FELL_FAIL_MEMORY(err);
    }

    for (uint32_t i = 0, block = 0; i < count; i++) {
        while (i - first[block] == regions->outer[block].count)
            block++;
        all[i] = &regions->outer[block].items[i - first[block]];
        parents[i] = i;
    }

    for (size_t block = 0; block < tiling->count; block++)
        if (regions->outer[block].count > 0)
            join_block(regions, block, first, parents);
    for (uint32_t i = 0; i < count; i++)
        if (parents[i] != i)
            merge(all[fell_find_root(parents, i)], all[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (parents[i] != i)
            *all[i] = *all[fell_find_root(parents, i)];
        else if (regions->take)
            regions->take(regions->user, 0, all[i]);
    }
    FELL_FREE_ALL(&tiling->allocator, parents, all);
    return FELL_OK;
}

fell_status fell_regions_find(fell_regions *regions, const char *stage, fell_error *err)
{
    fell_tiling *tiling = regions->tiling;
    const fell_allocator *allocator = &tiling->allocator;
    regions->rims = fell_alloc(allocator, fell_rim_count(tiling), sizeof *regions->rims);
    regions->outer = fell_alloc_zeroed(allocator, tiling->count, sizeof *regions->outer);
    regions->parts = fell_alloc_zeroed(allocator, FELL_MAX_WORKERS, sizeof *regions->parts);

    uint32_t *first = fell_alloc(allocator, tiling->count, sizeof *first);
    fell_status status =
        regions->rims && regions->outer && regions->parts && first
            ? fell_tiling_run(tiling, &(fell_block_job){find_in_block, regions, .stage = stage},
                              err)
            : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        status = join_blocks(regions, first, err);
    FELL_FREE_ALL(allocator, first, regions->rims);
    regions->rims = NULL;
    return status;
}

void fell_regions_release(fell_regions *regions)
{
    const fell_allocator *allocator = &regions->tiling->allocator;
    for (size_t i = 0; regions->outer && i < regions->tiling->count; i++)
        fell_free(allocator, regions->outer[i].items);
    for (size_t i = 0; regions->parts && i < FELL_MAX_WORKERS; i++) {
        const fell_parts *parts = &regions->parts[i];
        FELL_FREE_ALL(allocator, parts->runs.items, parts->regions.items, parts->parents.items,
                      parts->shared.items);
    }
    FELL_FREE_ALL(allocator, regions->outer, regions->parts);
}

fell_status fell_regions_read(const fell_regions *regions, fell_block_task task,
                              const fell_parts **parts, fell_error *err)
{
    labeler l;
    FELL_TRY(label(regions, &task, &l, err));
    for (size_t i = 0; i < l.parts->regions.count; i++)
        if (l.parts->shared.items[i])
            l.parts->regions.items[i] =
                regions->outer[task.block].items[l.parts->shared.items[i] - 1];
    *parts = l.parts;
    return FELL_OK;
}
