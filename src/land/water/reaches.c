/* Joins navigable rivers, lakes and level canals into reaches. */
#include "land/water/regions.h"
#include "land/water/water.h"

#include <stdlib.h>
#include <string.h>

enum {
    IS_NAVIGABLE = FELL_FIRST_TRAIT, /* A pond that has no such vertex is no reach. */
    IS_CANAL = 2 * FELL_FIRST_TRAIT,
    MEETS_SEA = 4 * FELL_FIRST_TRAIT,
    STEEPEST_CANAL = 10,
};

/* The largest that one worker has seen. */
typedef struct ranking {
    fell_reach *reaches;
    size_t kept;
    uint64_t count;
} ranking;

typedef struct finder {
    fell_inventory *inventory;
    size_t capacity; /* A ranking has room for twice that. */
    ranking *rankings;
} finder;

static void mark_canal(const fell_block_task *task, fell_point from, fell_point to, uint8_t *kinds)
{
    const fell_rect area = fell_rect_grown(task->own, 1, task->tiling->blocks.bounds);
    const fell_rect span =
        fell_corners_of(fell_rect_union(fell_rect_of_point(from), fell_rect_of_point(to)));
    for (bool goes_on = !fell_rect_is_empty(fell_rect_intersection(area, span)); goes_on;) {
        for (int corner = 0; corner < 4; corner++) {
            const fell_point at = {from.x + corner % 2, from.y + corner / 2};
            if (fell_rect_has_point(area, at))
                kinds[fell_block_task_index(task, at)] = FELL_MEMBER | IS_NAVIGABLE | IS_CANAL;
        }
        goes_on = from.x != to.x || from.y != to.y;
        from.x += (to.x > from.x) - (to.x < from.x);
        from.y += (to.y > from.y) - (to.y < from.y);
    }
}

/* Returns whether the map has any. */
static bool mark_canals(const finder *f, const fell_block_task *task, uint8_t *kinds)
{
    size_t count;
    bool has_any = false;
    for (const fell_route *route = fell_inventory_routes(f->inventory, &count); count > 0;
         count--, route++) {
        if (strcmp(route->kind, "canal") != 0 || abs(route->grade) > STEEPEST_CANAL)
            continue;
        for (size_t i = 0; i < route->count; i++)
            mark_canal(task, route->tiles[i - (i > 0)], route->tiles[i], kinds);
        has_any = true;
    }
    return has_any;
}

typedef struct windows {
    uint8_t *kinds;
    uint16_t *surfaces, *marks;
} windows;

/* A canal has a lock where it meets other water. All else must be level to within one step. */
static uint8_t describe_member(const windows *w, const int32_t *steps, ptrdiff_t at)
{
    uint8_t cell = w->kinds[at];
    for (int way = 0; way < FELL_WAYS; way++) {
        const ptrdiff_t other = at + steps[way];
        if (!((cell | w->kinds[other]) & IS_CANAL) && abs(w->surfaces[at] - w->surfaces[other]) > 1)
            continue;
        if (w->kinds[other])
            cell |= (uint8_t)(1 << way >> 4);
        else if (fell_is_sea(w->surfaces[other], w->marks[other]))
            cell |= MEETS_SEA;
    }
    return cell;
}

static fell_status describe(void *user, fell_block_task task, uint8_t *cells, uint16_t *surfaces,
                            fell_error *err)
{
    const fell_tiling *tiling = task.tiling;
    windows w = {memset(fell_block_task_window(&task, 1), 0, tiling->cells), .surfaces = surfaces};
    const bool has_canals = mark_canals(user, &task, w.kinds);
    if (!has_canals && fell_is_blank(tiling->view, FELL_PLANE_LOCKS, task.own))
        return FELL_OK;

    w.marks =
        memset(fell_block_task_window(&task, sizeof *w.marks), 0, tiling->cells * sizeof *w.marks);
    memset(surfaces, 0, tiling->cells * sizeof *surfaces);
    FELL_TRY(fell_block_task_read(&task, FELL_PLANE_LOCKS, true, w.marks, err));
    FELL_TRY(fell_block_task_read(&task, FELL_PLANE_WATER, true, surfaces, err));
    if (has_canals) {
        uint16_t *heights = fell_block_task_window(&task, sizeof *heights);
        FELL_TRY(fell_block_task_read(&task, FELL_PLANE_HEIGHT, true, heights, err));
        for (size_t i = 0; i < tiling->cells; i++)
            surfaces[i] = w.kinds[i] && !surfaces[i] ? heights[i] : surfaces[i];
    }

    uint8_t *restrict kinds = w.kinds;
    for (size_t i = 0, count = tiling->cells; i < count; i++)
        kinds[i] |= (w.marks[i] & FELL_WATER_NAVIGABLE ? FELL_MEMBER | IS_NAVIGABLE : 0) |
                    (w.marks[i] & FELL_WATER_LAKE ? FELL_MEMBER : 0);
    for (int32_t y = 0; y < task.own.height; y++)
        for (size_t i = fell_block_task_row(&task, y), end = i + (size_t)task.own.width; i < end;
             i++)
            if (kinds[i])
                cells[i] = describe_member(&w, tiling->steps, (ptrdiff_t)i);
    return FELL_OK;
}

static int compare_reaches(const void *left, const void *right)
{
    const fell_reach *a = left;
    const fell_reach *b = right;
    if (a->vertices != b->vertices)
        return a->vertices > b->vertices ? -1 : 1;
    return fell_comes_before(b->first, a->first) - fell_comes_before(a->first, b->first);
}

static void trim(ranking *own, size_t capacity)
{
    qsort(own->reaches, own->kept, sizeof *own->reaches, compare_reaches);
    own->kept = own->kept < capacity ? own->kept : capacity;
}

static void rank(ranking *own, size_t capacity, const fell_reach *reach)
{
    own->reaches[own->kept++] = *reach;
    if (own->kept > 2 * capacity)
        trim(own, capacity);
}

static void take(void *user, int worker, const fell_region *region)
{
    const finder *f = user;
    if (!(region->traits & IS_NAVIGABLE))
        return;
    f->rankings[worker].count++;
    rank(&f->rankings[worker], f->capacity,
         &(fell_reach){{region->first_x, region->extent.y},
                       region->extent,
                       region->vertices,
                       region->lowest,
                       region->highest,
                       region->traits & IS_CANAL,
                       region->traits & MEETS_SEA});
}

static fell_status find(finder *f, fell_regions *regions, fell_reach *reaches, uint64_t *count,
                        fell_error *err)
{
    const fell_tiling *tiling = regions->tiling;
    const int workers = fell_context_workers(tiling->ctx);
    for (int i = 0; i < workers; i++) {
        f->rankings[i].reaches =
            fell_alloc(&tiling->allocator, f->capacity + 1, 2 * sizeof *reaches);
        if (!f->rankings[i].reaches)
            return FELL_FAIL_MEMORY(err);
    }

    FELL_TRY(fell_inventory_create(tiling->ctx, tiling->view, &f->inventory, err));
    FELL_TRY(fell_regions_find(regions, "finding reaches", err));
    for (int i = 0; i < workers; i++) {
        *count += f->rankings[i].count;
        for (size_t n = 0; i > 0 && n < f->rankings[i].kept; n++)
            rank(f->rankings, f->capacity, &f->rankings[i].reaches[n]);
    }

    trim(f->rankings, f->capacity);
    for (size_t i = 0; i < f->rankings->kept; i++)
        reaches[i] = f->rankings->reaches[i];
    return FELL_OK;
}

fell_status fell_view_reaches(const fell_context *ctx, const fell_view *view, const fell_rect *area,
                              fell_reach *reaches, size_t capacity, uint64_t *count,
                              fell_error *err)
{
    *count = 0;
    if (!fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has no heights");

    const fell_rect all = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    const fell_rect searched = area ? fell_rect_intersection(*area, all) : all;
    if (fell_rect_is_empty(searched) || (!fell_view_has_record(view, FELL_RECORD_ROUTES) &&
                                         fell_is_blank(view, FELL_PLANE_LOCKS, searched)))
        return FELL_OK;

    fell_tiling tiling = fell_tiling_start(ctx, view, 0, &searched);
    ranking rankings[FELL_MAX_WORKERS] = {0};
    finder f = {.capacity = capacity, rankings};
    fell_regions regions = {&tiling, describe, take, .user = &f};
    const fell_status status = find(&f, &regions, reaches, count, err);
    fell_regions_release(&regions);
    fell_scratch_release(&tiling.scratch);
    fell_inventory_destroy(f.inventory);
    for (size_t i = 0; i < FELL_MAX_WORKERS; i++)
        fell_free(&tiling.allocator, rankings[i].reaches);
    return status;
}
