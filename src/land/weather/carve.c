/*
 * Valleys, from coarse to fine. The coarsest level is carved whole and settles the great rivers.
 * Each finer one starts from the last and adds short streams, so it can be carved in separate
 * tiles.
 */
#include "land/scratch.h"
#include "land/water/water.h"
#include "land/weather/chance.h"
#include "land/weather/stream.h"
#include "map/scratch_store.h"

#define POWER 0.7F
/* No later level bends the streams of the last, so deep ones would show its grid. */
#define FINEST_POWER 0.4F

enum {
    MAX_NODES = 1100000, /* Of the coarsest level, and of any that is finer than FINE_STEP. */
    FEW_NODES = 5000,    /* Of the coarsest, unless its step would pass COARSE_STEP. */
    FINE_STEP = 4,
    COARSE_STEP = 32,
    STEEPEST = 70, /* Steps a vertex, so that a diagonal keeps the slope rule too. */
    TILE = 256,
    MARGIN = 16,
    DEFAULT_SIDE = 512,
};

/* Node i of a level is `step` times i vertices from the corner of the map's first chunk. */
typedef struct level {
    int32_t step;
    fell_blocks tiles;
    fell_scratch_store store; /* The heights of each tile. */
} level;

typedef struct carver {
    const fell_job *job;
    fell_point corner;
    float strength; /* 1 by default. */
    int32_t steepest;
    int32_t finest; /* The step of the last level. */
    level done, next;
    fell_blocks blocks;
    fell_scratch sheets, samples, room;
} carver;

static fell_rect nodes_of(const carver *c, int32_t step)
{
    const fell_rect all = fell_rect_moved(c->job->vertices, -c->corner.x, -c->corner.y);
    return fell_rect_shrunk((fell_rect){all.x, all.y, all.width + step - 1, all.height + step - 1},
                            step);
}

static fell_rect with_margin(fell_rect area, int32_t margin)
{
    return (fell_rect){area.x - margin, area.y - margin, area.width + 2 * margin,
                       area.height + 2 * margin};
}

static fell_status sample(const carver *c, fell_plane plane, int32_t step, fell_rect nodes,
                          uint16_t *values, fell_error *err)
{
    const fell_rect area = fell_rect_moved(nodes, (int32_t)fell_floor_div(c->corner.x, step),
                                           (int32_t)fell_floor_div(c->corner.y, step));
    return fell_view_sample(c->job->before, plane, step, area, values, (size_t)area.width, err);
}

static fell_status load(carver *c, int worker, fell_height_grid grid, fell_error *err)
{
    const fell_blocks *tiles = &c->done.tiles;
    const fell_rect near =
        fell_rect_shrunk(fell_rect_moved(fell_rect_intersection(grid.area, tiles->bounds),
                                         -tiles->corner.x, -tiles->corner.y),
                         TILE);
    float *values = fell_scratch_get(&c->room, worker, sizeof *values * TILE * TILE);
    if (!values)
        return FELL_FAIL_MEMORY(err);

    for (int32_t y = near.y; y < near.y + near.height; y++) {
        for (int32_t x = near.x; x < near.x + near.width; x++) {
            const size_t tile = fell_rect_index((fell_rect){.width = tiles->columns}, x, y);
            FELL_TRY(fell_scratch_store_get(&c->done.store, tile, values, err));
            fell_height_grid_copy((fell_height_grid){fell_block_at(tiles, tile), values},
                                  tiles->bounds, grid);
        }
    }
    return FELL_OK;
}

/* The last level that is done, refined to `step`. The grid covers `nodes` or more. */
static fell_status read_land(carver *c, int worker, int32_t step, fell_rect nodes,
                             fell_height_grid *grid, fell_error *err)
{
    fell_rect source = nodes;
    size_t count = 0;
    for (int32_t at = step; at < c->done.step; at *= 2)
        source = fell_height_grid_source(source);

    fell_rect area = source;
    for (int32_t at = step; at <= c->done.step; at *= 2, area = fell_height_grid_doubled(area))
        count += fell_rect_size(area);
    *grid = (fell_height_grid){source, fell_scratch_get(&c->sheets, worker, count * sizeof(float))};

    uint16_t *ground = fell_scratch_get(&c->samples, worker, 2 * count * sizeof *ground);
    if (!grid->values || !ground)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(load(c, worker, *grid, err));
    for (int32_t at = c->done.step / 2; at >= step; at /= 2) {
        const fell_height_grid coarse = *grid;
        *grid = (fell_height_grid){fell_height_grid_doubled(coarse.area),
                                   coarse.values + fell_rect_size(coarse.area)};
        FELL_TRY(sample(c, FELL_PLANE_HEIGHT, at, fell_corners_of(grid->area), ground, err));
        fell_height_grid_refine(coarse, ground, grid->values);
    }
    return FELL_OK;
}

/* Carves `nodes` of the next level. `land` then has them and a ring. */
static fell_status carve_nodes(carver *c, int worker, fell_rect nodes, fell_height_grid *land,
                               fell_error *err)
{
    const int32_t step = c->next.step;
    const bool is_first = c->done.step == 0;
    const fell_rect area = with_margin(nodes, 1);
    const size_t count = fell_rect_size(area);
    if (is_first) {
        *land =
            (fell_height_grid){area, fell_scratch_get(&c->sheets, worker, count * sizeof(float))};
    } else {
        FELL_TRY(read_land(c, worker, step, area, land, err));
        fell_height_grid_crop(land, area);
    }

    uint16_t *ground = fell_scratch_get(&c->samples, worker, 3 * count * sizeof *ground);
    void *room = fell_scratch_get(&c->room, worker, fell_streams_room(area));
    if (!land->values || !ground || !room)
        return FELL_FAIL_MEMORY(err);

    uint16_t *water = ground + count;
    uint16_t *marks = water + count;
    FELL_TRY(sample(c, FELL_PLANE_LOCKS, step, area, marks, err));
    FELL_TRY(sample(c, FELL_PLANE_HEIGHT, step, area, ground, err));
    FELL_TRY(sample(c, FELL_PLANE_WATER, step, area, water, err));
    for (size_t i = 0; i < count; i++) {
        water[i] = fell_is_sea(water[i], marks[i]);
        land->values[i] = water[i] ? FELL_SEA_LEVEL : is_first ? (float)ground[i] : land->values[i];
    }

    const float power = step == c->finest ? FINEST_POWER : POWER;
    const fell_streams streams = {.land = *land,
                                  .water = water,
                                  .ground = ground,
                                  .key = fell_chance_key(c->job->order->seed, (uint32_t)step),
                                  .is_whole = is_first,
                                  .is_finest = step == c->finest,
                                  .power = c->strength * power,
                                  .steepest = (float)(step * c->steepest)};
    return fell_streams_carve(c->job->ctx, &streams, room, err);
}

static fell_status store_tile(carver *c, int worker, size_t tile, fell_height_grid land,
                              fell_error *err)
{
    const fell_rect area = fell_block_at(&c->next.tiles, tile);
    const size_t bytes = fell_rect_size(area) * sizeof(float);
    const fell_height_grid part = {area, fell_scratch_get(&c->room, worker, bytes)};
    if (!part.values)
        return FELL_FAIL_MEMORY(err);
    fell_height_grid_copy(land, land.area, part);
    return fell_scratch_store_put(&c->next.store, tile, part.values, bytes, err);
}

static fell_status carve_tile(void *user, uint64_t tile, int worker, fell_error *err)
{
    carver *c = user;
    const fell_blocks *tiles = &c->next.tiles;
    fell_height_grid land;
    FELL_TRY(carve_nodes(c, worker,
                         fell_rect_grown(fell_block_at(tiles, (size_t)tile), MARGIN, tiles->bounds),
                         &land, err));
    return store_tile(c, worker, (size_t)tile, land, err);
}

static fell_status carve_whole(carver *c, fell_error *err)
{
    fell_height_grid land;
    FELL_TRY(carve_nodes(c, 0, c->next.tiles.bounds, &land, err));
    for (size_t tile = 0; tile < fell_blocks_count(&c->next.tiles); tile++)
        FELL_TRY(store_tile(c, 0, tile, land, err));
    return FELL_OK;
}

static fell_status carve_level(carver *c, int32_t step, fell_error *err)
{
    const fell_rect nodes = nodes_of(c, step);
    c->next = (level){step,
                      {nodes,
                       {nodes.x, nodes.y},
                       TILE,
                       (nodes.width + TILE - 1) / TILE,
                       (nodes.height + TILE - 1) / TILE},
                      {0}};

    const size_t count = fell_blocks_count(&c->next.tiles);
    FELL_TRY(fell_scratch_store_open(c->job->before, count, &c->next.store, err));
    const fell_status status =
        c->done.step
            ? fell_work_run(c->job->ctx, &(fell_work){carve_tile, c, count, "carving"}, err)
            : carve_whole(c, err);
    fell_scratch_store_close(&c->done.store);
    c->done = c->next;
    return status;
}

static void finish_row(const float *restrict land, const uint16_t *restrict water,
                       const uint16_t *restrict marks, float share, uint16_t *restrict heights,
                       int32_t width)
{
    for (int32_t x = 0; x < width; x++) {
        const int32_t was = heights[x];
        const int32_t now = (int32_t)((float)was + (land[x] - (float)was) * share + 0.5F);
        const int32_t lowest = fell_min(was, FELL_SEA_LEVEL);
        const int32_t highest = fell_is_sea(water[x], marks[x]) ? was : UINT16_MAX;
        heights[x] = (uint16_t)fell_min(fell_max(now, lowest), highest);
    }
}

static fell_status finish_block(void *user, fell_batch *batch, size_t block, int worker,
                                fell_error *err)
{
    carver *c = user;
    const fell_rect own = fell_block_at(&c->blocks, block);
    const fell_rect nodes = fell_rect_moved(own, -c->corner.x, -c->corner.y);
    const size_t count = fell_rect_size(own);
    fell_height_grid land;
    FELL_TRY(read_land(c, worker, 1, nodes, &land, err));

    uint16_t *heights = fell_scratch_get(&c->samples, worker, 3 * count * sizeof *heights);
    if (!heights)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(fell_read(c->job->before, FELL_PLANE_HEIGHT, own, heights, err));
    FELL_TRY(fell_read(c->job->before, FELL_PLANE_WATER, own, heights + count, err));
    FELL_TRY(fell_read(c->job->before, FELL_PLANE_LOCKS, own, heights + 2 * count, err));

    /* Even the weakest streams fill pits and smooth bumps, so that must fade too. */
    const float share = c->strength < 0.25F ? 4 * c->strength : 1;
    for (int32_t y = nodes.y; y < nodes.y + nodes.height; y++) {
        uint16_t *row = heights + fell_rect_index(nodes, nodes.x, y);
        finish_row(land.values + fell_rect_index(land.area, nodes.x, y), row + count,
                   row + 2 * count, share, row, nodes.width);
    }
    return fell_batch_put(batch, FELL_PLANE_HEIGHT, heights, (size_t)own.width, err);
}

/* The least step from `min` to `max` that gives no more than `nodes`. */
static int32_t step_for(const carver *c, int32_t min, int32_t max, size_t nodes)
{
    int32_t step = min;
    while (step < max && fell_rect_size(nodes_of(c, step)) > nodes)
        step *= 2;
    return step;
}

static fell_status carve(carver *c, fell_error *err)
{
    const fell_job *job = c->job;
    c->finest = step_for(c, 1, FINE_STEP, MAX_NODES);
    const int32_t default_step = step_for(c, FINE_STEP, COARSE_STEP, FEW_NODES);
    const int32_t coarsest = step_for(c, default_step, FELL_PATCH, MAX_NODES);
    for (int32_t step = coarsest; step > 0 && step >= c->finest; step /= 2)
        FELL_TRY(carve_level(c, step, err));
    c->blocks = fell_view_blocks(job->before, FELL_PLANE_HEIGHT,
                                 job->block_side ? job->block_side : DEFAULT_SIDE, NULL);
    return fell_edit_pass(job->ctx, job->edit, &(fell_pass){c->blocks, finish_block, c, "shaping"},
                          err);
}

fell_status fell_job_carve_within(fell_job *job, int32_t steepest, fell_error *err)
{
    const int32_t strength = job->order->strength ? job->order->strength : 100;
    if (strength < 0 || strength > FELL_MAX_STRENGTH)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the strength of streams is 1 to %d percent",
                         FELL_MAX_STRENGTH);

    carver c = {job, fell_view_blocks(job->before, FELL_PLANE_HEIGHT, FELL_PATCH, NULL).corner,
                .strength = (float)strength / 100, .steepest = fell_clamp(steepest, 1, STEEPEST)};
    c.sheets.allocator = c.samples.allocator = c.room.allocator = job->allocator;

    const fell_status status = carve(&c, err);
    fell_scratch_store_close(&c.done.store);
    fell_scratch_release(&c.sheets);
    fell_scratch_release(&c.samples);
    fell_scratch_release(&c.room);
    FELL_TRY(status);

    /* Cutting moves neither the sea bed nor any land below the sea's level. */
    FELL_TRY(fell_land_repair(job->ctx, job->edit, FELL_REPAIR_CUT, &(fell_repairs){0}, err));
    FELL_TRY(fell_job_confine(job, FELL_LOCK_ANY & ~(FELL_LOCK_SHORE | FELL_LOCK_RIVER), err));
    return fell_job_settle(job, NULL, err);
}

fell_status fell_job_carve(fell_job *job, fell_error *err)
{
    return fell_job_carve_within(job, STEEPEST, err);
}
