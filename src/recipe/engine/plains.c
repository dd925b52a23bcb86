/*
 * Flood plains with meanders. The large rivers are traced on an overview of the land. Where their
 * valleys are open, the floor is leveled, and a winding channel is cut into it, which the `rivers`
 * step then fills.
 */
#include "land/scratch.h"
#include "land/water/water.h"
#include "land/weather/network.h"
#include "recipe/engine/overview.h"

#include <string.h>

#define DEFAULT_CATCHMENT 0.35F /* In percent of the map. */
#define DEFAULT_WIDTH 2.2F      /* Of the smallest plain, in percent of the map's shorter side. */

/* In meters. */
#define BANK 0.9F     /* Of the plain above the channel. */
#define GORGE 24.0F   /* Where the land around is so much higher than a river, it has no plain. */
#define STEEPEST 1.0F /* Nor where it falls so much from node to node. */

#define KEPT_RELIEF 0.1F /* In the middle of a plain. */

enum {
    SMOOTHING = 10,   /* Passes along a river. */
    BENDS_A_NODE = 4, /* Points of the channel. */
};

/* A point on a river's line. Its place and its width count vertices, and its level meters. */
typedef struct river_point {
    fell_vec2 at;
    float level;    /* Of the channel. */
    float reach;    /* From the middle of the plain to the end of its rim. */
    float strength; /* 0 in a gorge, and 1 in open land. */
    bool is_first;  /* Of a river. Each other point ends a stretch. */
} river_point;

typedef FELL_ARRAY(river_point) river_line;

typedef struct plain_maker {
    const fell_mapgen *m;
    const fell_part *step;
    fell_overview land;
    fell_flow_network network;
    float min_flow, min_reach;

    /* For each node. */
    float *steps; /* The floors, as the network wants them. */
    float *flows;
    uint32_t *sources; /* The neighbor that gives it the most water, or 0. */

    river_line valleys, channels;
    fell_blocks blocks;
    fell_scratch scratch;
} plain_maker;

static river_point between(const river_point *a, const river_point *b, float share)
{
    return (river_point){
        .at = {fell_blend(a->at.x, b->at.x, share), fell_blend(a->at.y, b->at.y, share)},
        .level = fell_blend(a->level, b->level, share),
        .reach = fell_blend(a->reach, b->reach, share),
        .strength = fell_blend(a->strength, b->strength, share)};
}

/* Sums the water going down, and lowers each floor to the lowest above it. */
static void find_flows(plain_maker *p)
{
    const fell_flow_network *network = &p->network;
    const uint8_t *runoff = p->m->climate.runoff;
    for (size_t i = 0; i < fell_coarse_count(p->land.grid); i++)
        p->flows[i] = runoff ? (float)runoff[i] / FELL_MEAN_RUNOFF : 1;

    for (size_t i = network->routed; i-- > 0;) {
        const uint32_t node = network->order[i];
        const size_t next = fell_flow_network_receiver(network, node);
        if (next == node)
            continue;
        p->flows[next] += p->flows[node];
        if (!p->sources[next] || p->flows[node] > p->flows[p->sources[next]])
            p->sources[next] = node;
        if (p->flows[node] >= p->min_flow)
            p->land.floors[next] = fell_minf(p->land.floors[next], p->land.floors[node]);
    }
}

static river_point point_at(const plain_maker *p, size_t node, size_t upstream)
{
    const fell_coarse grid = p->land.grid;
    const size_t row = node / (size_t)grid.width;
    const float level = p->land.floors[node];
    const float openness = 1.6F * (1 - (p->land.heights[node] - level) / GORGE);
    const float calm = 2 * (1 - (p->land.floors[upstream] - level) / STEEPEST);
    return (river_point){
        .at = {((float)(node % (size_t)grid.width) + 0.5F) * (float)grid.step - 0.5F,
               ((float)row + 0.5F) * (float)grid.step - 0.5F},
        .level = fell_maxf(level - BANK, FELL_SEA_METERS),
        .reach = p->min_reach * fell_minf(sqrtf(sqrtf(p->flows[node] / p->min_flow)), 2.4F),
        .strength = fell_clampf(fell_minf(openness, calm), 0, 1)};
}

/* The ends stay in their places. */
static void smooth(river_point *points, size_t count)
{
    for (int pass = 0; pass < SMOOTHING; pass++) {
        river_point last = points[0];
        for (size_t i = 1; i + 1 < count; i++) {
            const river_point mean = between(&last, &points[i + 1], 0.5F);
            last = points[i];
            points[i] = between(&points[i], &mean, 0.6F);
        }
    }
}

/* The channel swings from side to side, and a little to and fro, which gives the bends their necks.
 */
static bool add_channel(plain_maker *p, const river_point *points, size_t count, uint64_t seed)
{
    if (!FELL_RESERVE(&p->m->allocator, &p->channels, count * BENDS_A_NODE))
        return false;

    float phase = fell_draw(seed, 0);
    for (size_t i = 0; i <= (count - 1) * BENDS_A_NODE; i++) {
        const size_t node = i / BENDS_A_NODE;
        const float share = (float)(i % BENDS_A_NODE) / BENDS_A_NODE;
        const river_point *before = &points[node - (node > 0)];
        const river_point *next = &points[node + 1 < count ? node + 1 : node];
        const river_point *after = &points[node + 2 < count ? node + 2 : count - 1];
        const fell_vec2 heading = {
            fell_blend(next->at.x - before->at.x, after->at.x - points[node].at.x, share),
            fell_blend(next->at.y - before->at.y, after->at.y - points[node].at.y, share)};
        const float length = fell_maxf(sqrtf(heading.x * heading.x + heading.y * heading.y), 1e-3F);
        river_point point = between(&points[node], next, share);

        /* Each bend has a size and a length of its own. */
        const uint64_t bend = (uint64_t)(2 * phase);
        const float past = 2 * phase - (float)bend;
        const float size =
            fell_blend(fell_draw(seed, 2 * bend + 1), fell_draw(seed, 2 * bend + 3), past);
        const float ends =
            fell_minf((float)fell_min64((int64_t)i, (int64_t)((count - 1) * BENDS_A_NODE - i)) /
                          (2 * BENDS_A_NODE),
                      1);
        const float swing =
            point.reach * point.strength * ends * fell_blend(0.14F, 0.46F, size) / length;
        const float aside = swing * fell_sine(phase);
        const float ahead = -0.33F * swing * fell_sine(2 * phase);
        point.at = (fell_vec2){point.at.x + ahead * heading.x - aside * heading.y,
                               point.at.y + ahead * heading.y + aside * heading.x};
        point.is_first = i == 0;
        p->channels.items[p->channels.count++] = point;
        phase += length / (2 * BENDS_A_NODE) /
                 (point.reach * fell_blend(1.0F, 2.0F, fell_draw(seed, 2 * bend + 2)));
    }
    return true;
}

/* Follows a river up from its mouth, which is in the sea or on a larger one. */
static bool add_river(plain_maker *p, size_t mouth, size_t first)
{
    const size_t start = p->valleys.count;
    for (size_t node = mouth, next = first;; node = next, next = p->sources[node]) {
        if (!FELL_RESERVE(&p->m->allocator, &p->valleys, 1))
            return false;
        const bool is_head = !next || p->flows[next] < p->min_flow;
        river_point *point = &p->valleys.items[p->valleys.count++];
        *point = point_at(p, node, is_head ? node : next);
        point->reach = node == mouth ? point_at(p, first, first).reach : point->reach;
        point->strength = is_head ? 0 : point->strength;
        if (is_head)
            break;
    }

    river_point *points = p->valleys.items + start;
    smooth(points, p->valleys.count - start);
    points->is_first = true;
    return add_channel(p, points, p->valleys.count - start, p->step->seed + first);
}

static fell_status trace_rivers(plain_maker *p, void *room, fell_error *err)
{
    const fell_coarse grid = p->land.grid;
    for (size_t i = 0; i < fell_coarse_count(grid); i++)
        p->steps[i] = 10 * p->land.floors[i];
    p->network =
        fell_flow_network_start((fell_height_grid){{0, 0, grid.width, grid.height}, p->steps},
                                p->land.is_sea, p->step->seed, room);
    fell_flow_network_route(&p->network);
    fell_coarse_blur(grid, 6, p->land.heights, p->flows);
    find_flows(p);

    for (size_t i = 0; i < p->network.routed; i++) {
        const uint32_t node = p->network.order[i];
        const size_t next = fell_flow_network_receiver(&p->network, node);
        const bool is_mouth = next == node || p->land.is_sea[next] || p->sources[next] != node;
        const size_t first = next == node ? p->sources[node] : node;
        if (is_mouth && first && p->flows[first] >= p->min_flow && !add_river(p, next, first))
            return FELL_FAIL_MEMORY(err);
    }
    return FELL_OK;
}

/* The vertices of `area` within `radius` of a stretch's ends. */
static fell_rect near_stretch(const river_point *a, const river_point *b, float radius,
                              fell_rect area)
{
    const fell_point low = {fell_floor(fell_minf(a->at.x, b->at.x) - radius),
                            fell_floor(fell_minf(a->at.y, b->at.y) - radius)};
    const fell_point high = {fell_floor(fell_maxf(a->at.x, b->at.x) + radius),
                             fell_floor(fell_maxf(a->at.y, b->at.y) + radius)};
    return fell_rect_intersection(
        area, (fell_rect){low.x, low.y, high.x - low.x + 2, high.y - low.y + 2});
}

/* For each vertex of a block. */
typedef struct plain_block {
    uint16_t heights[FELL_CHUNK_VALUES], water[FELL_CHUNK_VALUES];
    float weights[FELL_CHUNK_VALUES], levels[FELL_CHUNK_VALUES]; /* Sums over the points nearby. */
    float covers[FELL_CHUNK_VALUES];                             /* How much it is leveled. */
} plain_block;

static void cover(plain_block *restrict b, fell_rect area, const river_point *point, fell_rect near)
{
    const float reach = point->reach * fell_blend(0.5F, 1, point->strength);
    const float scale = 1 / (reach * reach);
    const float strength = fell_minf(2 * point->strength, 1);
    const float level = 10 * (point->level + BANK);
    for (int32_t y = near.y; y < near.y + near.height; y++) {
        const size_t start = fell_rect_index(area, near.x, y);
        const float south = (float)y - point->at.y;
        const float west = (float)near.x - point->at.x;
        for (int32_t x = 0; x < near.width; x++) {
            const float inside =
                fell_maxf(1 - ((west + (float)x) * (west + (float)x) + south * south) * scale, 0);
            const float weight = inside * inside * strength;
            const float rim = fell_minf(inside / 0.75F, 1);
            b->weights[start + (size_t)x] += weight;
            b->levels[start + (size_t)x] += weight * level;
            b->covers[start + (size_t)x] =
                fell_maxf(b->covers[start + (size_t)x], rim * rim * (3 - 2 * rim) * strength);
        }
    }
}

static void cut_channel(plain_block *b, fell_rect area, const river_point *from,
                        const river_point *to, float radius)
{
    const fell_rect near = near_stretch(from, to, radius, area);
    const fell_vec2 way = {to->at.x - from->at.x, to->at.y - from->at.y};
    const float square = fell_maxf(way.x * way.x + way.y * way.y, 1e-6F);
    for (int32_t y = near.y; y < near.y + near.height; y++) {
        for (int32_t x = near.x; x < near.x + near.width; x++) {
            const fell_vec2 arm = {(float)x - from->at.x, (float)y - from->at.y};
            const float share = fell_clampf((arm.x * way.x + arm.y * way.y) / square, 0, 1);
            const fell_vec2 off = {arm.x - share * way.x, arm.y - share * way.y};
            uint16_t *height = &b->heights[fell_rect_index(area, x, y)];
            const int32_t bed = (int32_t)(10 * fell_blend(from->level, to->level, share) + 0.5F);
            /* A deeper cut would be a ditch through a spur. */
            if (off.x * off.x + off.y * off.y <= radius * radius &&
                *height - bed < FELL_MAX_STEP / 3)
                *height = (uint16_t)fell_min(*height, bed);
        }
    }
}

static fell_status shape_block(void *user, fell_batch *batch, size_t block, int worker,
                               fell_error *err)
{
    plain_maker *p = user;
    const fell_rect area = fell_block_at(&p->blocks, block);
    plain_block *b = NULL;
    for (const river_point *at = p->valleys.items; at < p->valleys.items + p->valleys.count; at++) {
        const fell_rect near = near_stretch(at, at, at->reach, area);
        if (at->strength <= 0 || fell_rect_is_empty(near))
            continue;
        if (!b) {
            if (!(b = fell_scratch_get(&p->scratch, worker, sizeof *b)))
                return FELL_FAIL_MEMORY(err);
            memset(b, 0, sizeof *b);
        }
        cover(b, area, at, near);
    }
    if (!b)
        return FELL_OK;

    FELL_TRY(fell_read(fell_mapgen_view(p->m), FELL_PLANE_HEIGHT, area, b->heights, err));
    FELL_TRY(fell_read(fell_mapgen_view(p->m), FELL_PLANE_WATER, area, b->water, err));
    for (size_t i = 0, count = fell_rect_size(area); i < count; i++) {
        const float level = b->levels[i] / fell_maxf(b->weights[i], 1e-20F);
        const float height = fell_blend(b->heights[i], level, (1 - KEPT_RELIEF) * b->covers[i]);
        b->heights[i] =
            b->water[i] ? b->heights[i] : (uint16_t)(int32_t)fell_minf(height + 0.5F, UINT16_MAX);
    }

    const float radius = fell_maxf(p->min_reach / 24, 0.85F);
    for (const river_point *at = p->channels.items + 1; at < p->channels.items + p->channels.count;
         at++)
        if (!at->is_first && at->strength > 0.1F)
            cut_channel(b, area, at - 1, at, radius);
    return fell_batch_put(batch, FELL_PLANE_HEIGHT, b->heights, (size_t)area.width, err);
}

static fell_status shape(fell_job *job, fell_error *err)
{
    plain_maker *p = job->order->user;
    p->blocks = fell_view_blocks(job->before, FELL_PLANE_HEIGHT, FELL_CHUNK_SIDE, NULL);
    FELL_TRY(fell_edit_pass(job->ctx, job->edit,
                            &(fell_pass){p->blocks, shape_block, p, "leveling"}, err));
    return fell_mapgen_finish_land(p->m, job->edit, err);
}

static fell_status lay(plain_maker *p, fell_error *err)
{
    const fell_mapgen *m = p->m;
    FELL_TRY(fell_overview_read(m, &p->land, err));
    const fell_coarse grid = p->land.grid;
    const size_t count = fell_coarse_count(grid);
    const float pixels = m->extent.x * m->extent.y;
    const float catchment =
        fell_part_length(m, p->step, FELL_ATTR_CATCHMENT, pixels, DEFAULT_CATCHMENT / 100 * pixels);
    const float shorter = fell_minf(m->extent.x, m->extent.y);
    const float width =
        fell_part_length(m, p->step, FELL_ATTR_SCALE, shorter, DEFAULT_WIDTH / 100 * shorter);
    p->min_flow = fell_maxf(catchment / pixels, 2e-4F) * (float)count;
    p->min_reach =
        fell_clampf(width / 2, p->land.pitch.x, fell_maxf(shorter / 10, p->land.pitch.x)) /
        m->vertices.pitch.x;

    p->steps = fell_alloc(&m->allocator, count, sizeof *p->steps);
    p->flows = fell_alloc(&m->allocator, count, sizeof *p->flows);
    p->sources = fell_alloc_zeroed(&m->allocator, count, sizeof *p->sources);
    void *room = fell_alloc(&m->allocator,
                            fell_flow_network_room((fell_rect){0, 0, grid.width, grid.height}), 1);
    const fell_status status = p->steps && p->flows && p->sources && room
                                   ? trace_rivers(p, room, err)
                                   : FELL_FAIL_MEMORY(err);
    fell_free(&m->allocator, room);
    if (status != FELL_OK || p->valleys.count == 0)
        return status;

    fell_edit *edit;
    FELL_TRY(fell_land_form(m->ctx, m->map, &(fell_order){.terrain = m->options.terrain, .user = p},
                            shape, &edit, err));
    return fell_mapgen_commit(m->map, edit, FELL_OK, err);
}

fell_status fell_mapgen_lay_plains(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    plain_maker p = {.m = m, .step = step, .scratch = {.allocator = m->allocator}};
    const fell_status status = lay(&p, err);
    fell_overview_release(m, &p.land);
    fell_scratch_release(&p.scratch);
    FELL_FREE_ALL(&m->allocator, p.steps, p.flows, p.sources, p.valleys.items, p.channels.items);
    return status;
}
