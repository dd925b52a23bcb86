/* An earthquake: one side of a wavy fault rises and the other sinks, in a disc that is in memory.
 */
#include "land/job.h"
#include "land/weather/chance.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_MOVE = 3, /* Steps, for each vertex of the radius. */
    MIN_DEFAULT_MOVE = 20,
    MAX_DEFAULT_MOVE = 1000,
};

typedef struct quake {
    fell_job *job;
    fell_point center;
    int32_t radius, amount;
    uint64_t key;
    float east, south;  /* The way across the fault, 1 long. */
    fell_blocks blocks; /* Patches around the disc. */
    fell_rect area;     /* The disc and a ring, whose heights speak for all farther out. */
    uint16_t *heights, *lowest, *highest;
    uint16_t locks[FELL_PATCH_ROOM], scratch[FELL_PATCH_ROOM];
    uint8_t mask[FELL_PATCH_ROOM];
} quake;

static bool is_in_disc(const quake *q, int32_t x, int32_t y)
{
    const int32_t dx = x - q->center.x;
    const int32_t dy = y - q->center.y;
    return dx * dx + dy * dy <= q->radius * q->radius;
}

static float eased(float share)
{
    return share * share * (3 - 2 * share);
}

/* From -1 to 1, with bumps about 1 apart. `x` and `y` are above -8. */
static float smooth_noise(uint64_t key, float x, float y)
{
    const int32_t column = (int32_t)(x + 8);
    const int32_t row = (int32_t)(y + 8);
    const float east = eased(x + 8 - (float)column);
    float ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = fell_chance_signed(fell_chance_at(key, column, row + i)) * (1 - east) +
                  fell_chance_signed(fell_chance_at(key, column + 1, row + i)) * east;
    return ends[0] + (ends[1] - ends[0]) * eased(y + 8 - (float)row);
}

static int32_t move_at(const quake *q, int32_t x, int32_t y)
{
    const float radius = (float)q->radius + 0.5F;
    const float u = (float)(x - q->center.x) / radius;
    const float v = (float)(y - q->center.y) / radius;
    const float across = u * q->east + v * q->south;
    const float along = u * q->south - v * q->east;
    const float bumps = smooth_noise(q->key, 4 * across, 4 * along);
    const float fault = across + 0.1F * smooth_noise(~q->key, 0, 3 * along) + 0.03F * bumps;
    const float side = fault / (fabsf(fault) + 0.02F);
    const float move = (float)q->amount * eased(1 - u * u - v * v) * (0.85F * side + 0.3F * bumps);
    return fell_clamp((int32_t)(move + (move < 0 ? -0.5F : 0.5F)), -q->amount, q->amount);
}

static void aim_fault(quake *q)
{
    float length = 0;
    for (int32_t i = 0; length < 0.1F || length > 1; i++) {
        const uint64_t bits = fell_chance_at(q->key, i, -1);
        q->east = fell_chance_signed(bits);
        q->south = fell_chance_signed(bits >> 16);
        length = sqrtf(q->east * q->east + q->south * q->south);
    }
    q->east /= length;
    q->south /= length;
}

static fell_status shake_row(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    (void)err;
    const quake *q = user;
    const int32_t y = q->area.y + (int32_t)item;
    uint16_t *at = q->heights + fell_rect_index(q->area, q->area.x, y);
    for (int32_t x = q->area.x; x < q->area.x + q->area.width; x++, at++)
        if (is_in_disc(q, x, y))
            *at = (uint16_t)fell_clamp(*at + move_at(q, x, y), 0, UINT16_MAX);
    return FELL_OK;
}

static void balance(const quake *q)
{
    const size_t count = fell_rect_size(q->area);
    memcpy(q->lowest, q->heights, count * sizeof *q->heights);
    fell_window_close((fell_window){q->area, q->lowest}, false);
    fell_window_close((fell_window){q->area, q->heights}, true);
    for (size_t i = 0; i < count; i++)
        q->heights[i] = (uint16_t)((q->heights[i] + q->lowest[i]) / 2);
}

static fell_status bound_patch(quake *q, fell_rect patch, fell_error *err)
{
    const unsigned held = q->job->order->overrides_locks ? 0 : FELL_LOCK_BEDROCK;
    FELL_TRY(fell_job_read_locks(q->job, patch, q->locks, q->scratch, err));
    FELL_TRY(fell_read(q->job->before, FELL_PLANE_HEIGHT, patch, q->scratch, err));
    for (int32_t y = patch.y, i = 0; y < patch.y + patch.height; y++) {
        for (int32_t x = patch.x; x < patch.x + patch.width; x++, i++) {
            const bool is_fixed = q->locks[i] & held || !is_in_disc(q, x, y);
            q->lowest[fell_rect_index(q->area, x, y)] = is_fixed ? q->scratch[i] : 0;
            q->highest[fell_rect_index(q->area, x, y)] = is_fixed ? q->scratch[i] : UINT16_MAX;
        }
    }
    return FELL_OK;
}

static fell_rect patch_at(const quake *q, size_t index)
{
    return fell_rect_intersection(fell_block_at(&q->blocks, index), q->area);
}

static fell_status hold_fixed_vertices(quake *q, fell_error *err)
{
    for (size_t i = 0; i < fell_blocks_count(&q->blocks); i++)
        FELL_TRY(bound_patch(q, patch_at(q, i), err));
    fell_window_close((fell_window){q->area, q->lowest}, true);
    fell_window_close((fell_window){q->area, q->highest}, false);
    for (size_t i = 0, count = fell_rect_size(q->area); i < count; i++)
        q->heights[i] = (uint16_t)fell_clamp(q->heights[i], q->lowest[i], q->highest[i]);
    return FELL_OK;
}

/* A tile is in the disc if its corner nearest to the center is. */
static fell_status destroy_objects(quake *q, fell_rect patch, fell_error *err)
{
    const fell_rect tiles = fell_rect_intersection(patch, q->job->tiles);
    for (int32_t y = tiles.y, i = 0; y < tiles.y + tiles.height; y++)
        for (int32_t x = tiles.x; x < tiles.x + tiles.width; x++, i++)
            q->mask[i] = is_in_disc(q, x + (x < q->center.x), y + (y < q->center.y));
    return fell_rect_is_empty(tiles) ? FELL_OK : fell_job_clear(q->job, tiles, q->mask, false, err);
}

static fell_status strike(quake *q, fell_error *err)
{
    fell_job *job = q->job;
    aim_fault(q);
    FELL_TRY(fell_read(job->before, FELL_PLANE_HEIGHT, q->area, q->heights, err));
    FELL_TRY(fell_work_run(job->ctx,
                           &(fell_work){shake_row, q, (uint64_t)q->area.height, "shaking"}, err));
    balance(q);
    FELL_TRY(hold_fixed_vertices(q, err));
    FELL_TRY(fell_write(job, FELL_PLANE_HEIGHT, q->area, q->heights, err));
    FELL_TRY(fell_job_settle(job, NULL, err));
    for (size_t i = 0; i < fell_blocks_count(&q->blocks); i++)
        FELL_TRY(destroy_objects(q, patch_at(q, i), err));
    return FELL_OK;
}

static fell_status check_order(const fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    if (order->point_count != 1)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "an earthquake has one center");
    if (!fell_rect_has_point(job->vertices, order->points[0]))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "%d,%d is not among the map's %dx%d vertices, which count from 0,0",
                         order->points[0].x, order->points[0].y, job->vertices.width,
                         job->vertices.height);
    if (order->radius < 1 || order->radius > FELL_MAX_QUAKE_RADIUS)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "an earthquake's radius is 1 to %d",
                         FELL_MAX_QUAKE_RADIUS);
    if (order->amount < 0 || order->amount > UINT16_MAX)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "an earthquake moves land by 0.1 to %.1f m",
                         UINT16_MAX / 10.0);
    return FELL_OK;
}

fell_status fell_job_quake(fell_job *job, fell_error *err)
{
    const fell_order *order = job->order;
    FELL_TRY(check_order(job, err));
    const fell_rect area =
        fell_rect_grown(fell_rect_of_point(order->points[0]), order->radius + 1, job->vertices);
    const size_t count = fell_rect_size(area);
    quake *q = fell_alloc(&job->allocator, 1, sizeof *q + 3 * count * sizeof *q->heights);
    if (!q)
        return FELL_FAIL_MEMORY(err);

    q->job = job;
    q->center = order->points[0];
    q->radius = order->radius;
    q->amount = order->amount ? order->amount
                              : fell_clamp((int64_t)DEFAULT_MOVE * order->radius, MIN_DEFAULT_MOVE,
                                           MAX_DEFAULT_MOVE);
    q->key = fell_chance_at(fell_chance_key(order->seed, 0), q->center.x, q->center.y);
    q->blocks = fell_view_blocks(job->before, FELL_PLANE_HEIGHT, FELL_PATCH, &area);
    q->area = area;
    q->heights = (uint16_t *)(q + 1);
    q->lowest = q->heights + count;
    q->highest = q->lowest + count;

    const fell_status status = strike(q, err);
    fell_free(&job->allocator, q);
    return status;
}
