/* Around water that has just settled: wider rivers, locked banks, and rivers and lakes as terrain.
 */
#include "land/water/tiling.h"
#include "land/water/water.h"
#include "terrain/list.h"

#include <string.h>

enum {
    WIDEST = FELL_MARKS_WIDTH / FELL_MARK_WIDTH,
    BANK = 2, /* The corners of the tiles that touch the water, and of their neighbors. */
    MARGIN = WIDEST + BANK + 1,
    SIDE = FELL_PATCH + 2 * MARGIN,
    ROOM = SIDE * SIDE,
    HIGHEST_BANK = 12, /* That a river spreads over, for each vertex of its width. */
};

typedef struct spill {
    int32_t at;
    uint16_t surface, marks;
} spill;

/* The windows are 0 outside the map. */
typedef struct bank_buffers {
    fell_rect patch, area;
    uint16_t heights[ROOM], water[ROOM], marks[ROOM], old_marks[ROOM], terrain[ROOM];
    uint8_t is_near[ROOM];
    spill spills[ROOM];
} bank_buffers;

typedef struct shaper {
    fell_job *job;
    fell_blocks patches;
    uint16_t river, lake; /* In the palette. */
    fell_scratch scratch;
    atomic_uint_fast64_t rivers, lakes;
} shaper;

static const int32_t steps[FELL_WAYS] = {1,  SIDE + 1,  SIDE,  SIDE - 1,
                                         -1, -SIDE - 1, -SIDE, 1 - SIDE};

static int32_t index_of(const bank_buffers *buf, int32_t x, int32_t y)
{
    return (y - buf->patch.y + MARGIN) * SIDE + x - buf->patch.x + MARGIN;
}

static fell_status read_window(const bank_buffers *buf, const fell_view *view, fell_plane plane,
                               fell_rect area, uint16_t *window, fell_error *err)
{
    if (area.width < SIDE || area.height < SIDE)
        memset(window, 0, ROOM * sizeof *window);
    return fell_view_read(view, plane, area, window + index_of(buf, area.x, area.y), SIDE, err);
}

/* A dry vertex beside a wide river takes the lowest surface around it, and what is left of the
 * width. */
static bool find_spill(const bank_buffers *buf, int32_t at, int stride, spill *found)
{
    uint16_t surface = UINT16_MAX;
    unsigned width = 0;
    unsigned navigable = FELL_WATER_NAVIGABLE;
    for (int way = 0; way < FELL_WAYS; way++) {
        const unsigned marks = buf->marks[at + steps[way]];
        if (!(marks & FELL_WATER_RIVER))
            continue;
        surface = (uint16_t)fell_min(surface, buf->water[at + steps[way]]);
        navigable &= marks;
        width = way % stride == 0 && (marks & FELL_MARKS_WIDTH) > width ? marks & FELL_MARKS_WIDTH
                                                                        : width;
    }

    const int32_t rise = buf->heights[at] - surface;
    *found = (spill){at, (uint16_t)fell_max(surface, buf->heights[at]),
                     (uint16_t)(FELL_WATER_RIVER | FELL_MARK_NEW | (rise > 0 ? 0 : navigable) |
                                (width - FELL_MARK_WIDTH))};
    return rise <= HIGHEST_BANK && -rise <= HIGHEST_BANK;
}

/* Spreading along the edges, then to all neighbors and then along the edges again, makes it round.
 */
static void widen(bank_buffers *buf, int ring)
{
    const int stride = ring == 1 ? 1 : 2;
    const fell_rect inside = fell_rect_grown(buf->patch, MARGIN - 1, buf->area);
    size_t count = 0;
    memset(buf->is_near, 0, sizeof buf->is_near);
    for (int32_t y = inside.y; y < inside.y + inside.height; y++) {
        const int32_t start = index_of(buf, inside.x, y);
        uint16_t all = 0;
        for (int32_t x = 0; x < inside.width; x++)
            all |= buf->marks[start + x];
        for (int32_t x = 0; all & FELL_MARKS_WIDTH && x < inside.width; x++) {
            for (int way = 0; buf->marks[start + x] & FELL_MARKS_WIDTH && way < FELL_WAYS;
                 way += stride) {
                const int32_t at = start + x + steps[way];
                if (buf->water[at] || buf->is_near[at] ||
                    !fell_rect_has_point(inside, fell_go((fell_point){inside.x + x, y}, way)))
                    continue;
                buf->is_near[at] = true;
                count += find_spill(buf, at, stride, &buf->spills[count]);
            }
        }
    }

    for (const spill *at = buf->spills; at < buf->spills + count; at++) {
        buf->water[at->at] = at->surface;
        buf->marks[at->at] |= at->marks;
    }
}

/* Marks what is within BANK of new water. */
static void find_banks(bank_buffers *buf)
{
    uint8_t *restrict across = (uint8_t *)buf->spills;
    for (int32_t i = BANK; i < ROOM - BANK; i++)
        across[i] = (buf->marks[i - 2] | buf->marks[i - 1] | buf->marks[i] | buf->marks[i + 1] |
                     buf->marks[i + 2]) >= FELL_MARK_NEW;
    for (int32_t i = (BANK + 1) * SIDE; i < ROOM - (BANK + 1) * SIDE; i++)
        buf->is_near[i] = across[i - 2 * SIDE] | across[i - SIDE] | across[i] | across[i + SIDE] |
                          across[i + 2 * SIDE];
}

/* Whether fresh water goes diagonally between two vertices, with dry land on both sides. */
static bool is_pinched(const bank_buffers *buf, int32_t a, int32_t b, int32_t side,
                       int32_t other_side)
{
    return buf->water[a] && buf->water[b] && (buf->marks[a] | buf->marks[b]) & FELL_MARKS_FRESH &&
           !buf->water[side] && !buf->water[other_side];
}

/* A tile goes with its northwest corner. One more at each diagonal step keeps them joined by edges.
 */
static unsigned water_of_tile(const bank_buffers *buf, int32_t at)
{
    if (buf->marks[at] & FELL_MARKS_FRESH)
        return buf->marks[at] & FELL_MARKS_FRESH;
    return is_pinched(buf, at + 1, at + SIDE, at, at + SIDE + 1) ||
                   is_pinched(buf, at - 1, at + SIDE, at, at + SIDE - 1)
               ? FELL_WATER_RIVER
               : 0;
}

/* What was under the water is not known, so the nearest land in the row takes its place. */
static uint16_t land_beside(const shaper *s, const bank_buffers *buf, int32_t start, int32_t x,
                            int32_t width)
{
    for (int32_t away = 1; away < width; away++) {
        for (int32_t other = x - away; other <= x + away; other += 2 * away) {
            const uint16_t terrain =
                other >= 0 && other < width ? buf->terrain[start + other] : s->river;
            if (terrain != s->river && terrain != s->lake)
                return terrain;
        }
    }
    return 0;
}

static void paint_row(const shaper *s, bank_buffers *buf, int32_t start, int32_t width)
{
    for (int32_t x = 0, at = start; x < width; x++, at++) {
        /* On a map that was flipped or turned, a tile went with any of its corners. */
        const bool may_be_dry =
            (buf->old_marks[at] | buf->old_marks[at + SIDE] | buf->old_marks[at + SIDE + 1] |
             buf->old_marks[at - 1] | buf->old_marks[at + 1]) &
            FELL_MARKS_FRESH;
        if (!buf->is_near[at] && !may_be_dry)
            continue;
        const unsigned water = water_of_tile(buf, at);
        if (water && buf->is_near[at])
            buf->terrain[at] = water & FELL_WATER_LAKE ? s->lake : s->river;
        else if (!water && may_be_dry &&
                 (buf->terrain[at] == s->river || buf->terrain[at] == s->lake))
            buf->terrain[at] = land_beside(s, buf, start, x, width);
    }
}

static void lock_banks(shaper *s, bank_buffers *buf)
{
    uint32_t rivers = 0;
    uint32_t lakes = 0;
    for (int32_t y = buf->patch.y; y < buf->patch.y + buf->patch.height; y++) {
        for (int32_t at = index_of(buf, buf->patch.x, y), end = at + buf->patch.width; at < end;
             at++) {
            rivers += (buf->marks[at] & (FELL_MARK_NEW | FELL_WATER_RIVER)) ==
                      (FELL_MARK_NEW | FELL_WATER_RIVER);
            lakes += (buf->marks[at] & (FELL_MARK_NEW | FELL_WATER_LAKE)) ==
                     (FELL_MARK_NEW | FELL_WATER_LAKE);
            buf->marks[at] =
                (uint16_t)(buf->marks[at] % FELL_MARK_WIDTH | buf->is_near[at] * FELL_LOCK_RIVER);
        }
    }
    atomic_fetch_add(&s->rivers, rivers);
    atomic_fetch_add(&s->lakes, lakes);
}

static bank_buffers *buffers_for(shaper *s, size_t block, int worker)
{
    bank_buffers *buf = fell_scratch_get(&s->scratch, worker, sizeof *buf);
    if (buf) {
        buf->patch = fell_block_at(&s->patches, block);
        buf->area = fell_rect_grown(buf->patch, MARGIN, s->job->vertices);
    }
    return buf;
}

static fell_status shape_patch(void *user, fell_batch *batch, size_t block, int worker,
                               fell_error *err)
{
    shaper *s = user;
    const fell_job *job = s->job;
    bank_buffers *buf = buffers_for(s, block, worker);
    if (!buf)
        return FELL_FAIL_MEMORY(err);
    if (fell_is_blank(job->after, FELL_PLANE_LOCKS, buf->area) &&
        fell_is_blank(job->before, FELL_PLANE_LOCKS, buf->area))
        return FELL_OK;

    const fell_rect tiles = fell_rect_intersection(buf->patch, job->tiles);
    FELL_TRY(read_window(buf, job->after, FELL_PLANE_LOCKS, buf->area, buf->marks, err));
    FELL_TRY(read_window(buf, job->before, FELL_PLANE_LOCKS, buf->area, buf->old_marks, err));
    FELL_TRY(read_window(buf, job->after, FELL_PLANE_WATER, buf->area, buf->water, err));
    FELL_TRY(read_window(buf, job->after, FELL_PLANE_TERRAIN, tiles, buf->terrain, err));

    uint16_t all = 0;
    for (size_t i = 0; i < ROOM; i++)
        all |= buf->marks[i];
    if (all & FELL_MARKS_WIDTH)
        FELL_TRY(read_window(buf, job->after, FELL_PLANE_HEIGHT, buf->area, buf->heights, err));
    for (int ring = 0; all & FELL_MARKS_WIDTH && ring < WIDEST; ring++)
        widen(buf, ring);
    find_banks(buf);
    for (int32_t y = tiles.y; y < tiles.y + tiles.height; y++)
        paint_row(s, buf, index_of(buf, tiles.x, y), tiles.width);
    lock_banks(s, buf);

    const int32_t start = index_of(buf, buf->patch.x, buf->patch.y);
    FELL_TRY(fell_batch_put(batch, FELL_PLANE_LOCKS, buf->marks + start, SIDE, err));
    FELL_TRY(fell_batch_put(batch, FELL_PLANE_WATER, buf->water + start, SIDE, err));
    return fell_batch_put(batch, FELL_PLANE_TERRAIN, buf->terrain + start, SIDE, err);
}

/* The set's terrain of that name, or else its first that is water. */
static fell_status intern_water(const fell_job *job, const char *name, uint16_t *index,
                                fell_error *err)
{
    const fell_terrain_set *set = job->order->terrain;
    fell_palette_entry entry = {.terrain = name};
    size_t count = 0;
    const fell_terrain *all =
        set && !fell_terrain_set_find(set, name) ? fell_terrain_set_list(set, &count) : NULL;
    while (count > 0) {
        const fell_terrain *terrain = &all[--count];
        if (*terrain->id != '^' && fell_list_has(terrain->themes, "water"))
            entry.terrain = terrain->id;
    }
    return fell_edit_intern(job->edit, &entry, index, err);
}

fell_status fell_job_shape_banks(fell_job *job, fell_rect area, fell_error *err)
{
    area = fell_rect_grown(area, MARGIN, job->vertices);
    shaper s = {job, fell_view_blocks(job->after, FELL_PLANE_HEIGHT, FELL_PATCH, &area),
                .scratch = {.allocator = job->allocator}};
    FELL_TRY(intern_water(job, "River", &s.river, err));
    FELL_TRY(intern_water(job, "Lake", &s.lake, err));

    const fell_status status = fell_edit_pass(
        job->ctx, job->edit, &(fell_pass){s.patches, shape_patch, &s, "shaping the banks"}, err);
    fell_scratch_release(&s.scratch);
    job->outcome->rivers = s.rivers;
    job->outcome->lakes = s.lakes;
    return status;
}
