/*
 * One long implicit time step, repeated from the same start until the streams fit the land that
 * they leave. Each round finds receivers, adds up catchments going down, and sets heights going up.
 * The constants were chosen by the pictures that they give.
 */
#include "land/weather/stream.h"

#include "land/weather/chance.h"
#include "land/weather/network.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/work.h>

#include <math.h>
#include <string.h>

/* From a node to its receiver, in steps, except on a plain. Even the greatest height can show it.
 */
#define MIN_FALL (1.0F / 64)
/* These three count the typical fall from node to node nearby. */
#define ROUGHNESS 0.15F
#define UPLIFT 5.0F
#define STEEPEST_SIDE 1.65F
/* These three count the nodes of a catchment. */
#define CHANNEL 8.0F       /* Creep does not fill a larger one. */
#define WIDEST_LOCAL 40.0F /* A larger one was carved at a coarser level. */
#define WIDEST_LIFTED 64.0F
#define CREEP 0.5F
#define BEND 1.5F /* Nodes, at most. */

enum {
    WHOLE_ROUNDS = 16,
    LOCAL_ROUNDS = 2,
    BEND_LENGTH = 4, /* Nodes. */
    BLURS = 2,
    FIELDS = 4,
};

typedef struct basin {
    const fell_streams *streams;
    fell_flow_network network;
    size_t count, row;
    float *heights;
    float *start;  /* The heights before the time step. */
    float *target; /* The same, with the rims of pits cut through. */
    float *fall;   /* The mean slope nearby, in steps a node. */
    float *catchment;
} basin;

static size_t field_room(fell_rect area)
{
    return fell_rect_size(area) * FIELDS * sizeof(float);
}

size_t fell_streams_room(fell_rect area)
{
    return field_room(area) + fell_flow_network_room(area);
}

/* Gives the ring the values next to it. */
static void fill_ring(const basin *b, float *field)
{
    for (float *at = field + b->row; at < field + b->count - b->row; at += b->row) {
        at[0] = at[1];
        at[b->row - 1] = at[b->row - 2];
    }
    memcpy(field, field + b->row, b->row * sizeof *field);
    memcpy(field + b->count - b->row, field + b->count - 2 * b->row, b->row * sizeof *field);
}

static void blur(const basin *b, const float *restrict from, float *restrict to)
{
    const size_t row = b->row;
    for (size_t i = row + 1; i + row + 1 < b->count; i++)
        to[i] = (from[i - row - 1] + from[i - row] + from[i - row + 1] + from[i - 1] + from[i] +
                 from[i + 1] + from[i + row - 1] + from[i + row] + from[i + row + 1]) *
                (1.0F / 9);
    fill_ring(b, to);
}

static void measure_fall(const basin *b)
{
    for (size_t i = b->row; i + b->row < b->count; i++) {
        const float east = b->heights[i + 1] - b->heights[i - 1];
        const float south = b->heights[i + b->row] - b->heights[i - b->row];
        b->fall[i] = 0.5F * sqrtf(east * east + south * south);
    }
    fill_ring(b, b->fall);
    for (int i = 0; i < BLURS; i++) {
        blur(b, b->fall, b->target);
        blur(b, b->target, b->fall);
    }
}

/* Between nodes. `x` and `y` count from the grid's corner. */
static float height_at(const basin *b, float x, float y)
{
    const fell_rect area = b->streams->land.area;
    x = fell_minf(fell_maxf(x, 1), (float)(area.width - 2));
    y = fell_minf(fell_maxf(y, 1), (float)(area.height - 2));
    const float *at = b->heights + (ptrdiff_t)(int32_t)y * area.width + (int32_t)x;
    const float east = x - (float)(int32_t)x;
    return fell_blend(fell_blend(at[0], at[1], east), fell_blend(at[b->row], at[b->row + 1], east),
                      y - (float)(int32_t)y);
}

/* A smooth random shift east and south, on every BEND_LENGTH-th column. */
static void shift_at(uint64_t key, int32_t column, int32_t y, float shift[2])
{
    const uint64_t north = fell_chance_at(~key, column, y / BEND_LENGTH);
    const uint64_t south = fell_chance_at(~key, column, y / BEND_LENGTH + 1);
    for (int i = 0; i < 2; i++)
        shift[i] = BEND * fell_blend(fell_chance_signed(north >> 16 * i),
                                     fell_chance_signed(south >> 16 * i),
                                     (float)(y % BEND_LENGTH) / BEND_LENGTH);
}

/* The coarser level's valleys run in eight directions only, until they are bent. */
static void bend_row(const basin *b, int32_t y)
{
    const fell_rect area = b->streams->land.area;
    float *start = b->start + (size_t)y * b->row;
    float west[2];
    float east[2];
    shift_at(b->streams->key, (area.x + 1) / BEND_LENGTH, area.y + y, east);
    for (int32_t x = 1; x + 1 < area.width; x++) {
        const int32_t past = (area.x + x) % BEND_LENGTH;
        if (x == 1 || past == 0) {
            memcpy(west, east, sizeof west);
            shift_at(b->streams->key, (area.x + x) / BEND_LENGTH + 1, area.y + y, east);
        }
        const float share = (float)past / BEND_LENGTH;
        start[x] = height_at(b, (float)x + fell_blend(west[0], east[0], share),
                             (float)y + fell_blend(west[1], east[1], share));
    }
}

static void prepare(const basin *b)
{
    const fell_streams *s = b->streams;
    measure_fall(b);
    memcpy(b->start, b->heights, b->count * sizeof *b->start);
    for (int32_t y = 1; !s->is_whole && y + 1 < s->land.area.height; y++)
        bend_row(b, y);
    for (size_t i = 0; i < b->count; i++) {
        const float bump =
            b->fall[i] * ROUGHNESS * fell_chance_signed(fell_mix(b->network.chances[i]));
        /* Low land stays low, or shores that a coarser level missed would become cliffs. */
        const int32_t highest = FELL_SEA_LEVEL + 2 * fell_max(s->ground[i] - FELL_SEA_LEVEL, 0);
        b->start[i] = s->water[i] ? b->heights[i] : fell_minf(b->start[i] + bump, (float)highest);
    }
    memcpy(b->heights, b->start, b->count * sizeof *b->start);
}

static void gather(const basin *b)
{
    memcpy(b->target, b->start, b->count * sizeof *b->target);
    for (size_t i = 0; i < b->count; i++)
        b->catchment[i] = 1;
    for (size_t i = b->network.routed; i-- > 0;) {
        const size_t node = b->network.order[i];
        const size_t receiver = fell_flow_network_receiver(&b->network, node);
        b->catchment[receiver] += b->catchment[node];
        b->target[receiver] =
            fell_minf(b->target[receiver], fell_maxf(b->target[node], FELL_SEA_LEVEL));
    }
}

/*
 * Uplift gives ridges back what coarser levels took, up to the old ground. A limit on the slope
 * makes the sides of valleys straight, and so the ridges sharp.
 */
static void incise(const basin *b)
{
    const fell_streams *s = b->streams;
    const float widest = s->is_whole ? (float)b->count : WIDEST_LOCAL;
    for (size_t i = 0; i < b->network.routed; i++) {
        const size_t node = b->network.order[i];
        const uint8_t way = b->network.ways[node];
        const float length = fell_way_length(way);
        const float lost = fell_maxf((float)s->ground[node] - b->target[node], 0);
        const float uplift = fell_minf(lost, UPLIFT * s->power * b->fall[node]) *
                             (1 - fell_minf(b->catchment[node], WIDEST_LIFTED) / WIDEST_LIFTED);
        const float power = s->power * sqrtf(fell_minf(b->catchment[node], widest));
        const float below = b->heights[fell_flow_network_receiver(&b->network, node)];
        const float slope = (b->target[node] + uplift - below) / (length + power);
        const float steepest = fell_minf(s->steepest, STEEPEST_SIDE * b->fall[node]);
        const float rise =
            fell_maxf(fell_minf(slope, steepest) * length, fell_minf(b->fall[node], MIN_FALL));
        b->heights[node] = way == FELL_OUTLET ? b->target[node] : below + rise;
    }
}

/* Rounds off what is one node wide, and then lets no stream run uphill. */
static void creep(const basin *b)
{
    const fell_flow_network *n = &b->network;
    float *mean = b->target;
    fill_ring(b, b->heights);
    blur(b, b->heights, mean);
    for (size_t i = 0; i < b->count; i++) {
        const float was = b->heights[i];
        const float highest = b->catchment[i] > CHANNEL ? was : UINT16_MAX;
        const float height = fell_minf(fell_blend(was, mean[i], CREEP), highest);
        b->heights[i] = n->water[i] ? was : height;
    }

    for (size_t i = n->routed; i-- > 0;) {
        const size_t receiver = fell_flow_network_receiver(n, n->order[i]);
        if (!n->water[receiver])
            b->heights[receiver] = fell_minf(b->heights[receiver], b->heights[n->order[i]]);
    }
}

/* Water crosses a tile only if its center is low too, so one of the other corners gives way. */
static void open_diagonals(const basin *b)
{
    const fell_flow_network *n = &b->network;
    for (size_t i = n->routed; i-- > 0;) {
        const uint8_t way = n->ways[n->order[i]];
        if (way % 2 == 0)
            continue;
        float *at = b->heights + n->order[i];
        float *left = at + n->around[way - 1];
        float *right = at + n->around[(way + 1) % 8];
        float *lower = *left < *right ? left : right;
        *lower = fell_minf(*lower, fell_maxf(*at, at[n->around[way]]));
    }
}

fell_status fell_streams_carve(const fell_context *ctx, const fell_streams *streams, void *room,
                               fell_error *err)
{
    const fell_height_grid land = streams->land;
    const size_t count = fell_rect_size(land.area);
    float *fields = room;
    basin b = {streams,
               fell_flow_network_start(land, streams->water, streams->key, fields + FIELDS * count),
               count,
               (size_t)land.area.width,
               land.values,
               fields,
               fields + count,
               fields + 2 * count,
               fields + 3 * count};
    prepare(&b);
    for (int round = 0; round < (streams->is_whole ? WHOLE_ROUNDS : LOCAL_ROUNDS); round++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        fell_flow_network_route(&b.network);
        gather(&b);
        incise(&b);
    }

    creep(&b);
    if (streams->is_finest)
        open_diagonals(&b);
    return FELL_OK;
}
