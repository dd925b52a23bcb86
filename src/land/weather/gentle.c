/* Erosion in play: each tick, some vertices hand one step of earth to their lowest neighbor. */
#include "land/job.h"
#include "land/scratch.h"
#include "land/weather/chance.h"

#include <string.h>

enum {
    /* A move writes within 1 of its sample and reads within 2, so samples this far apart are free
     * of each other, and one tick carries a cause REACH vertices at most. */
    SPACING = 4,
    REACH = 3,
    ROUND = SPACING * SPACING, /* Ticks, in which each vertex is sampled once. */
    TICKS_A_PASS = 32,
    DEFAULT_SIDE = 1024,
    TALUS = 10, /* Steps, at a cut rate of 1. */
    MIN_TALUS = 2,
    FIXED = UINT8_MAX, /* In place of a talus limit. */
};

typedef struct eroder {
    const fell_job *job;
    fell_rect area; /* The vertices that may move. None is on the map's edge. */
    fell_blocks blocks;
    uint32_t tick, ticks; /* Of this pass. */
    fell_scratch scratch;
} eroder;

typedef struct slope {
    fell_window window;
    uint8_t *talus;
    ptrdiff_t around[8];
} slope;

/* `patch` has no vertex on the map's edge. `locks` holds two patches. */
static fell_status read_talus(const fell_job *job, fell_rect patch, slope *s, uint16_t *locks,
                              fell_error *err)
{
    const fell_rect tiles = fell_tiles_around(job, patch);
    const unsigned held = job->order->overrides_locks ? 0 : FELL_LOCK_ANY;
    uint16_t *terrain = locks + FELL_PATCH_ROOM;
    FELL_TRY(fell_job_read_locks(job, patch, locks, terrain, err));
    FELL_TRY(fell_read(job->before, FELL_PLANE_TERRAIN, tiles, terrain, err));

    const fell_soil *soils = job->soils;
    for (int32_t y = patch.y; y < patch.y + patch.height; y++, locks += patch.width) {
        const uint16_t *north = terrain + fell_rect_index(tiles, tiles.x, y - 1);
        const uint16_t *south = north + tiles.width;
        uint8_t *talus = s->talus + fell_rect_index(s->window.area, patch.x, y);
        for (int32_t x = 0; x < patch.width; x++) {
            const int64_t rates = soils[north[x]].cut + soils[north[x + 1]].cut +
                                  soils[south[x]].cut + soils[south[x + 1]].cut;
            const int32_t limit = fell_clamp(rates * TALUS / 400, MIN_TALUS, FELL_MAX_STEP);
            talus[x] = (uint8_t)(locks[x] & held ? FIXED : limit);
        }
    }
    return FELL_OK;
}

static bool is_sea_height(int32_t sum, int32_t corners)
{
    return sum < corners * FELL_SEA_LEVEL;
}

/* The sea goes by the heights of vertices and of the centers of tiles. */
static bool moves_shore(const slope *s, const uint16_t *at, int32_t by)
{
    bool moves = is_sea_height(*at, 1) != is_sea_height(*at + by, 1);
    const ptrdiff_t width = s->window.area.width;
    for (int i = 0; i < 4 && *at <= FELL_SEA_LEVEL + FELL_MAX_STEP; i++) {
        const uint16_t *corner = at - i % 2 - i / 2 * width;
        const int32_t sum = corner[0] + corner[1] + corner[width] + corner[width + 1];
        moves |= is_sea_height(sum, 4) != is_sea_height(sum + by, 4);
    }
    return moves;
}

static bool may_move(const slope *s, const uint16_t *at, int32_t by)
{
    bool is_legal = true;
    for (size_t i = 0; i < 8; i++)
        is_legal &= by * (*at - at[s->around[i]]) < FELL_MAX_STEP;
    return is_legal && !moves_shore(s, at, by);
}

static void slide(const slope *s, fell_point vertex, uint64_t key)
{
    const size_t index = fell_rect_index(s->window.area, vertex.x, vertex.y);
    uint16_t *from = s->window.values + index;
    int32_t lowest = *from;
    for (size_t i = 0; i < 8; i++)
        lowest = fell_min(lowest, from[s->around[i]]);
    if (*from - lowest <= s->talus[index])
        return;

    size_t way = fell_chance_at(key, vertex.x, vertex.y) % 8;
    while (from[s->around[way]] != lowest)
        way = (way + 1) % 8;

    uint16_t *to = from + s->around[way];
    if (s->talus[to - s->window.values] != FIXED && may_move(s, from, -1) && may_move(s, to, 1)) {
        --*from;
        ++*to;
    }
}

static int32_t first_sample(int32_t start, uint64_t phase)
{
    return start + (int32_t)((phase - (uint64_t)start) % SPACING);
}

static void run_tick(const slope *s, fell_rect part, uint32_t seed, uint32_t tick)
{
    const uint64_t key = fell_chance_key(seed, tick / ROUND);
    for (int32_t y = first_sample(part.y, key + tick); y < part.y + part.height; y += SPACING)
        for (int32_t x = first_sample(part.x, fell_chance_at(key, -1, y) + tick / SPACING);
             x < part.x + part.width; x += SPACING)
            slide(s, (fell_point){x, y}, key);
}

static fell_status erode_block(void *user, fell_batch *batch, size_t block, int worker,
                               fell_error *err)
{
    eroder *e = user;
    const fell_job *job = e->job;
    const fell_rect own = fell_block_at(&e->blocks, block);
    const fell_rect live = fell_rect_grown(own, REACH * (int32_t)e->ticks, e->area);
    const fell_rect area = fell_rect_union(own, fell_rect_grown(live, 1, job->vertices));
    const size_t count = fell_rect_size(area);
    const size_t values = count + (size_t)2 * FELL_PATCH_ROOM;
    uint16_t *heights = fell_scratch_get(&e->scratch, worker, values * sizeof *heights + count);
    if (!heights)
        return FELL_FAIL_MEMORY(err);

    const ptrdiff_t row = area.width;
    slope s = {{area, heights},
               memset(heights + values, FIXED, count),
               {1, row + 1, row, row - 1, -1, -row - 1, -row, 1 - row}};
    FELL_TRY(fell_read(job->after, FELL_PLANE_HEIGHT, area, heights, err));

    const fell_blocks patches = fell_view_blocks(job->before, FELL_PLANE_HEIGHT, FELL_PATCH, &live);
    for (size_t i = 0; i < fell_blocks_count(&patches); i++)
        FELL_TRY(read_talus(job, fell_rect_intersection(fell_block_at(&patches, i), live), &s,
                            heights + count, err));
    for (uint32_t i = 0; i < e->ticks; i++)
        run_tick(&s, fell_rect_grown(own, REACH * (int32_t)(e->ticks - i), live), job->order->seed,
                 e->tick + i);
    return fell_batch_put(batch, FELL_PLANE_HEIGHT, heights + fell_rect_index(area, own.x, own.y),
                          (size_t)area.width, err);
}

static fell_status find_area(const fell_job *job, fell_rect *area, fell_error *err)
{
    const fell_rect asked = job->order->area;
    *area = fell_rect_grown(job->vertices, -1, job->vertices);
    if (fell_rect_is_empty(asked))
        return FELL_OK;
    if (!fell_rect_contains(job->vertices, asked))
        return FELL_FAIL(
            err, FELL_ERROR_ARGUMENT, "the area %d,%d,%dx%d is not inside the map's %dx%d vertices",
            asked.x, asked.y, asked.width, asked.height, job->vertices.width, job->vertices.height);
    *area = fell_rect_intersection(*area, asked);
    return FELL_OK;
}

fell_status fell_job_erode(fell_job *job, fell_error *err)
{
    const uint32_t ticks = job->order->ticks ? job->order->ticks : 1;
    if (ticks > FELL_MAX_TICKS)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "erosion runs for 1 to %d ticks at once",
                         FELL_MAX_TICKS);

    eroder e = {job, .scratch = {.allocator = job->allocator}};
    FELL_TRY(find_area(job, &e.area, err));
    /* Large blocks spend less on their margins, but a small area would pay for all of one. */
    const bool is_large = fell_min(e.area.width, e.area.height) > DEFAULT_SIDE;
    const int32_t side = is_large ? DEFAULT_SIDE : FELL_PATCH;
    e.blocks = fell_view_blocks(job->before, FELL_PLANE_HEIGHT,
                                job->block_side ? job->block_side : side, &e.area);

    const bool is_long = ticks > TICKS_A_PASS;
    const fell_pass pass = {e.blocks, erode_block, &e, is_long ? NULL : "eroding"};
    fell_status status = FELL_OK;
    for (uint32_t done = 0; done < ticks && status == FELL_OK; done += e.ticks) {
        e.tick = job->order->tick + done;
        e.ticks = ticks - done < TICKS_A_PASS ? ticks - done : TICKS_A_PASS;
        status = fell_edit_pass(job->ctx, job->edit, &pass, err);
        if (is_long && status == FELL_OK)
            fell_context_progress(job->ctx, "eroding", done + e.ticks, ticks);
    }
    fell_scratch_release(&e.scratch);
    return status == FELL_OK ? fell_job_settle(job, NULL, err) : status;
}
