/*
 * Floods or drains the sea from where an order touched it, breadth first. Only the chunks under the
 * front are held, at a byte a vertex.
 */
#include "land/water/tiling.h"
#include "land/water/water.h"

enum {
    LOW = 1,
    SEA = 2,
    FRESH = 4,
    LOW_CENTER = 8,  /* Of the tile to its southeast. */
    IDLE_WAVES = 64, /* After which a chunk is written back. */
};

typedef struct held {
    fell_rect area;
    uint32_t last_wave;
    bool has_changed;
    uint8_t cells[FELL_CHUNK_VALUES];
} held;

typedef FELL_ARRAY(fell_point) front;

typedef struct spreader {
    fell_job *job;
    bool drains;
    fell_blocks chunks;
    held **by_chunk;
    front now, next;
    uint32_t wave;
    uint16_t heights[FELL_PATCH_ROOM], water[FELL_CHUNK_VALUES], marks[FELL_CHUNK_VALUES];
} spreader;

static fell_status read_chunk(spreader *s, fell_rect area, fell_error *err)
{
    const fell_view *view = s->job->after;
    FELL_TRY(fell_view_sample(view, FELL_PLANE_HEIGHT, 1, fell_corners_of(area), s->heights,
                              (size_t)area.width + 1, err));
    FELL_TRY(fell_read(view, FELL_PLANE_WATER, area, s->water, err));
    return fell_read(view, FELL_PLANE_LOCKS, area, s->marks, err);
}

static fell_status load(spreader *s, size_t index, fell_error *err)
{
    const fell_rect area = fell_block_at(&s->chunks, index);
    FELL_TRY(read_chunk(s, area, err));
    held *chunk = s->by_chunk[index] = fell_alloc(&s->job->allocator, 1, sizeof *chunk);
    if (!chunk)
        return FELL_FAIL_MEMORY(err);

    chunk->area = area;
    chunk->has_changed = false;
    for (size_t y = 0, i = 0, stride = (size_t)area.width + 1; y < (size_t)area.height; y++) {
        for (const uint16_t *at = s->heights + y * stride, *end = at + area.width; at < end;
             at++, i++) {
            const bool is_sea = fell_is_sea(s->water[i], s->marks[i]);
            const uint16_t center = fell_tile_center(at[0], at[1], at[stride], at[stride + 1]);
            chunk->has_changed |= is_sea && *at >= FELL_SEA_LEVEL;
            chunk->cells[i] = (uint8_t)((*at < FELL_SEA_LEVEL ? LOW | is_sea * SEA : 0) |
                                        (s->marks[i] & FELL_MARKS_FRESH ? FRESH : 0) |
                                        (center < FELL_SEA_LEVEL ? LOW_CENTER : 0));
        }
    }
    return FELL_OK;
}

static fell_status write_back(spreader *s, const held *chunk, fell_error *err)
{
    FELL_TRY(read_chunk(s, chunk->area, err));
    bool has_taken_marks = false;
    for (size_t i = 0; i < fell_rect_size(chunk->area); i++) {
        if (chunk->cells[i] & SEA) {
            s->job->must_settle_rivers |=
                (s->marks[i] & (FELL_MARKS_FRESH | FELL_WATER_SPRING)) != 0;
            has_taken_marks |= s->marks[i] > FELL_LOCK_ANY;
            s->marks[i] &= FELL_LOCK_ANY;
            s->water[i] = FELL_SEA_LEVEL;
        } else if (!(chunk->cells[i] & FRESH)) {
            s->water[i] = 0;
        }
    }

    if (has_taken_marks)
        FELL_TRY(fell_write(s->job, FELL_PLANE_LOCKS, chunk->area, s->marks, err));
    return fell_write(s->job, FELL_PLANE_WATER, chunk->area, s->water, err);
}

/* Lets go of the chunks that no wave has touched since `wave`. */
static fell_status release_idle(spreader *s, uint32_t wave, fell_error *err)
{
    for (size_t i = 0; i < fell_blocks_count(&s->chunks); i++) {
        if (!s->by_chunk[i] || s->by_chunk[i]->last_wave >= wave)
            continue;
        if (s->by_chunk[i]->has_changed)
            FELL_TRY(write_back(s, s->by_chunk[i], err));
        fell_free(&s->job->allocator, s->by_chunk[i]);
        s->by_chunk[i] = NULL;
    }
    return fell_context_canceled(s->job->ctx) ? FELL_FAIL_CANCELED(err) : FELL_OK;
}

static size_t chunk_of(const spreader *s, fell_point at)
{
    return (size_t)(at.y - s->chunks.corner.y) / FELL_CHUNK_SIDE * (size_t)s->chunks.columns +
           (size_t)(at.x - s->chunks.corner.x) / FELL_CHUNK_SIDE;
}

/* Outside the map it gives 0. */
static fell_status get(spreader *s, fell_point at, uint8_t *cell, fell_error *err)
{
    *cell = 0;
    if (!fell_rect_has_point(s->job->vertices, at))
        return FELL_OK;
    const size_t index = chunk_of(s, at);
    if (!s->by_chunk[index])
        FELL_TRY(load(s, index, err));
    held *chunk = s->by_chunk[index];
    chunk->last_wave = s->wave;
    *cell = chunk->cells[fell_rect_index(chunk->area, at.x, at.y)];
    return FELL_OK;
}

/* The neighbor's cell, which is not LOW if the tile's center bars the way. */
static fell_status get_neighbor(spreader *s, fell_point at, int way, uint8_t *cell, fell_error *err)
{
    const fell_point to = fell_go(at, way);
    uint8_t tile = LOW_CENTER;
    FELL_TRY(get(s, to, cell, err));
    if (way % 2 && *cell & LOW)
        FELL_TRY(get(s, (fell_point){fell_min(at.x, to.x), fell_min(at.y, to.y)}, &tile, err));
    *cell &= tile & LOW_CENTER ? UINT8_MAX : FRESH;
    return FELL_OK;
}

static bool is_wanted(const spreader *s, uint8_t cell)
{
    return (cell & (LOW | SEA)) == (s->drains ? LOW | SEA : LOW);
}

/* The vertex has just been got. */
static fell_status take(spreader *s, fell_point at, fell_error *err)
{
    if (!FELL_RESERVE(&s->job->allocator, &s->next, 1))
        return FELL_FAIL_MEMORY(err);
    held *chunk = s->by_chunk[chunk_of(s, at)];
    chunk->cells[fell_rect_index(chunk->area, at.x, at.y)] ^= SEA;
    chunk->has_changed = true;
    s->next.items[s->next.count++] = at;
    return FELL_OK;
}

static fell_status refuse_drain(const spreader *s, fell_point at, const char *what, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_REFUSED, "this water cannot be drained: at %d,%d it meets %s",
                   at.x, at.y, what);
    fell_error_hint(err, "close it off with a dyke up to 32 m");
    return fell_job_refuse(s->job, FELL_REFUSAL_SITE, at, err);
}

static fell_status pass_on(spreader *s, fell_point at, fell_error *err)
{
    const fell_order *order = s->job->order;
    if (s->drains && fell_is_outer(s->job->vertices, at))
        return refuse_drain(s, at, "the open sea at the map's edge", err);
    if (!s->drains && order->on_flood)
        order->on_flood(order->user, at, s->wave);
    for (int way = 0; way < FELL_WAYS; way++) {
        uint8_t cell;
        FELL_TRY(get_neighbor(s, at, way, &cell, err));
        if (s->drains && cell & FRESH)
            return refuse_drain(s, at, "a river", err);
        if (is_wanted(s, cell))
            FELL_TRY(take(s, fell_go(at, way), err));
    }
    return FELL_OK;
}

static fell_status spread(spreader *s, fell_error *err)
{
    for (; s->next.count > 0; s->wave++) {
        const front emptied = {s->now.items, 0, s->now.capacity};
        s->now = s->next;
        s->next = emptied;
        for (size_t i = 0; i < s->now.count; i++)
            FELL_TRY(pass_on(s, s->now.items[i], err));
        if (s->wave % IDLE_WAVES == IDLE_WAVES - 1)
            FELL_TRY(release_idle(s, s->wave - IDLE_WAVES / 2, err));
    }
    return release_idle(s, UINT32_MAX, err);
}

/* Lists in `now` the dry vertices of `area` that the sea touches. */
static fell_status find_breaches(spreader *s, fell_rect area, fell_error *err)
{
    for (fell_point at = {area.x, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            uint8_t cell;
            FELL_TRY(get(s, at, &cell, err));
            if (!is_wanted(s, cell))
                continue;
            cell = fell_is_outer(s->job->vertices, at) ? SEA : 0;
            for (int way = 0; way < FELL_WAYS && !(cell & SEA); way++)
                FELL_TRY(get_neighbor(s, at, way, &cell, err));
            if (!FELL_RESERVE(&s->job->allocator, &s->now, 1))
                return FELL_FAIL_MEMORY(err);
            s->now.items[s->now.count] = at;
            s->now.count += (cell & SEA) != 0;
        }
    }
    return FELL_OK;
}

static fell_status take_if_wanted(spreader *s, fell_point at, fell_error *err)
{
    uint8_t cell;
    FELL_TRY(get(s, at, &cell, err));
    return is_wanted(s, cell) ? take(s, at, err) : FELL_OK;
}

static fell_status flood(spreader *s, const void *argument, fell_error *err)
{
    const fell_changed *changed = argument;
    for (size_t i = 0; i < changed->count; i++) {
        if (fell_rect_is_empty(changed->parts[i]))
            continue;
        FELL_TRY(find_breaches(s, fell_rect_grown(changed->parts[i], 1, s->job->vertices), err));
        if (++s->wave % IDLE_WAVES == 0)
            FELL_TRY(release_idle(s, UINT32_MAX, err));
    }
    s->wave = 0;
    for (size_t i = 0; i < s->now.count; i++)
        FELL_TRY(take_if_wanted(s, s->now.items[i], err));
    return spread(s, err);
}

static fell_status drain_shape(spreader *s, const fell_shape *shape, uint8_t *mask, fell_error *err)
{
    bool has_found = false;
    s->drains = true;
    for (size_t index = 0; index < shape->patches.count; index++) {
        const fell_rect patch = shape->patches.items[index];
        fell_shape_mask(shape, patch, mask);
        for (int32_t i = 0; i < patch.width * patch.height; i++)
            if (mask[i])
                FELL_TRY(take_if_wanted(
                    s, (fell_point){patch.x + i % patch.width, patch.y + i / patch.width}, err));
        has_found |= s->next.count > 0;
        FELL_TRY(spread(s, err));
    }
    if (has_found)
        return FELL_OK;

    const fell_order *order = shape->order;
    const fell_point at =
        order->point_count ? *order->points : (fell_point){order->area.x, order->area.y};
    fell_error_set(err, FELL_ERROR_REFUSED, "there is no sea to drain at %d,%d", at.x, at.y);
    fell_error_hint(err, "rivers and lakes go with their springs");
    return fell_job_refuse(s->job, FELL_REFUSAL_SITE, at, err);
}

static fell_status drain(spreader *s, const void *shape, fell_error *err)
{
    uint8_t *mask = fell_alloc(&s->job->allocator, FELL_CHUNK_VALUES, sizeof *mask);
    const fell_status status = mask ? drain_shape(s, shape, mask, err) : FELL_FAIL_MEMORY(err);
    fell_free(&s->job->allocator, mask);
    return status;
}

static fell_status with_spreader(fell_job *job,
                                 fell_status (*work)(spreader *, const void *, fell_error *),
                                 const void *argument, fell_error *err)
{
    spreader *s = fell_alloc_zeroed(&job->allocator, 1, sizeof *s);
    if (!s)
        return FELL_FAIL_MEMORY(err);
    s->job = job;
    s->chunks = fell_view_blocks(job->after, FELL_PLANE_HEIGHT, FELL_CHUNK_SIDE, NULL);
    s->by_chunk = fell_alloc_zeroed(&job->allocator, fell_blocks_count(&s->chunks), sizeof(held *));
    const fell_status status = s->by_chunk ? work(s, argument, err) : FELL_FAIL_MEMORY(err);
    for (size_t i = 0; s->by_chunk && i < fell_blocks_count(&s->chunks); i++)
        fell_free(&job->allocator, s->by_chunk[i]);
    FELL_FREE_ALL(&job->allocator, s->by_chunk, s->now.items, s->next.items, s);
    return status;
}

fell_status fell_job_spread_sea(fell_job *job, const fell_changed *changed, fell_error *err)
{
    return with_spreader(job, flood, changed, err);
}

fell_status fell_job_drain(fell_job *job, fell_error *err)
{
    fell_shape shape;
    fell_status status = fell_shape_start(job, FELL_PLANE_WATER, &shape, err);
    if (status == FELL_OK)
        status = with_spreader(job, drain, &shape, err);
    fell_free(&job->allocator, shape.patches.items);
    return status;
}
