/* The courses on slopes. The loops go one way at a time over a row, so that they vectorize. */
#include "land/water/drainage.h"

#include "land/water/water.h"

#include <fellmap/internal/tracking.h>

#include <string.h>

enum {
    DISTRICT = 4096, /* Its blocks fit in memory together. */
    STRAIGHT = 256,  /* The weight of a drop along an edge. All weights leave room for a way. */
};

typedef struct steering_row {
    size_t width;
    const uint16_t *heights, *levels;
    uint16_t *courses;
    int16_t steepest[FELL_MAX_BLOCK_SIDE], straight[FELL_MAX_BLOCK_SIDE],
        diagonal[FELL_MAX_BLOCK_SIDE];
    uint16_t centers[2][FELL_MAX_BLOCK_SIDE +
                        1]; /* Of the tiles to the north and south, from the ring on. */
} steering_row;

static void find_centers(const uint16_t *north, const uint16_t *south, size_t count,
                         uint16_t *restrict centers)
{
    for (size_t x = 0; x < count; x++)
        centers[x] = fell_tile_center(north[x], north[x + 1], south[x], south[x + 1]);
}

/* The steepest slope so far is kept above its way, counted backward so that the first wins a tie.
 */
static void look(size_t width, const uint16_t *levels, const uint16_t *others,
                 const uint16_t *sills, const int16_t *weights, int way, int16_t *restrict steepest,
                 uint16_t *restrict peers)
{
    const uint16_t peer = (uint16_t)(1 << (FELL_COURSE_PEERS_SHIFT + way));
    const int16_t tag = (int16_t)(FELL_COURSE_WAY - way);
    for (size_t x = 0; x < width; x++) {
        const uint16_t level = levels[x];
        const uint16_t other = others[x];
        const uint16_t is_open = fell_mask16(sills[x] <= level);
        const uint16_t fall = level > other ? (uint16_t)(level - other) : 0;
        const uint16_t drop = (fall < INT8_MAX ? fall : INT8_MAX) & is_open;
        const int16_t slope = (int16_t)(drop * weights[x] | tag);
        peers[x] |= (uint16_t)(-(level == other) & is_open & peer);
        steepest[x] = (int16_t)(slope > steepest[x] ? slope : steepest[x]);
    }
}

static void finish_row(const steering_row *r, const uint8_t *is_outlet, uint16_t *restrict courses)
{
    for (size_t x = 0; x < r->width; x++) {
        const uint16_t depth = (uint16_t)(r->levels[x] - r->heights[x]);
        const uint16_t bits = (uint16_t)((depth > 0) + (depth > 1) + (depth > 3) + (depth > 7) +
                                         (depth > 15) + (depth > 31) + (depth > 63));
        const int16_t steepest = r->steepest[x];
        const uint16_t way = steepest > FELL_COURSE_WAY ? ~steepest & FELL_COURSE_WAY
                                                        : FELL_COURSE_LEVEL | FELL_COURSE_OUTLET;
        const uint16_t course = (uint16_t)(courses[x] | way | bits << FELL_COURSE_DEPTH_SHIFT);
        const uint16_t kept =
            course & (FELL_COURSE_LEVEL | FELL_COURSE_DEPTH) ? course : course & FELL_COURSE_WAY;
        courses[x] = is_outlet[x] ? FELL_COURSE_OUTLET : kept;
    }
}

static void steer_row(steering_row *r, const fell_tiling *tiling, const uint8_t *noise)
{
    find_centers(r->heights - tiling->stride - 1, r->heights - 1, r->width + 1, r->centers[0]);
    find_centers(r->heights - 1, r->heights + tiling->stride - 1, r->width + 1, r->centers[1]);
    /* A diagonal weighs about 1/(2 - r), as in Fairfield and Leymarie's Rho8. */
    for (size_t x = 0; x < r->width; x++) {
        const uint16_t share = noise[x] >> 2;
        r->diagonal[x] =
            (int16_t)((STRAIGHT / 2 + 4 + (share * (share + 64) >> 6)) & ~FELL_COURSE_WAY);
        r->straight[x] = STRAIGHT;
        r->steepest[x] = 0;
        r->courses[x] = 0;
    }

    for (int way = 0; way < FELL_WAYS; way++) {
        const fell_point step = fell_go((fell_point){0, 0}, way);
        look(r->width, r->levels, r->levels + tiling->steps[way],
             way % 2 ? r->centers[step.y > 0] + (step.x > 0) : r->levels,
             way % 2 ? r->diagonal : r->straight, way, r->steepest, r->courses);
    }
}

static fell_status steer_slopes(const fell_steering *s, fell_block_task task, uint16_t *courses,
                                fell_error *err)
{
    fell_filled window;
    FELL_TRY(fell_basins_read(&s->drainage->basins, &task, &window, err));
    for (size_t i = 0, count = task.tiling->cells; i < count; i++)
        courses[i] = FELL_COURSE_OUTLET;

    steering_row r = {.width = (size_t)task.own.width};
    for (int32_t y = 0; y < task.own.height; y++) {
        const size_t start = fell_block_task_row(&task, y);
        if (!memchr(window.is_outlet + start, 0, r.width))
            continue;
        r.heights = window.heights + start;
        r.levels = window.levels + start;
        r.courses = courses + start;
        steer_row(&r, task.tiling, fell_noise_at(s, (fell_point){task.own.x, task.own.y + y}));
        finish_row(&r, window.is_outlet + start, r.courses);
    }
    return FELL_OK;
}

void fell_steering_request(const fell_steering *steering, size_t block, uint32_t cost)
{
    const fell_rect area = fell_block_at(&steering->drainage->tiling.blocks, block);
    const uint32_t district =
        (uint32_t)(area.y / DISTRICT * (FELL_MAX_SIDE / DISTRICT) + area.x / DISTRICT);
    fell_request_block(&steering->requests[block],
                       district << 24 | (cost < 1 << 24 ? cost : (1 << 24) - 1));
}

static fell_status steer_block(void *user, fell_block_task *task, fell_error *err)
{
    const fell_steering *s = user;
    const fell_scratch_store *store = &s->drainage->courses;
    const bool is_first = store->slots[task->block].size == 0;
    uint16_t *courses = fell_block_task_window(task, sizeof *courses);
    bool has_changed;
    FELL_TRY(is_first ? steer_slopes(s, *task, courses, err)
                      : fell_scratch_store_get(store, task->block, courses, err));
    FELL_TRY(fell_steer_levels(s, *task, courses, is_first, &has_changed, err));
    return is_first || has_changed
               ? fell_scratch_store_put(store, task->block, courses,
                                        task->tiling->cells * sizeof *courses, err)
               : FELL_OK;
}

static fell_status steer(fell_steering *s, fell_error *err)
{
    fell_tiling *tiling = &s->drainage->tiling;
    fell_motion past;
    FELL_TRY(fell_view_past_motion(tiling->view, &past, err));
    s->shift = past.shift;
    for (int32_t i = 0; i < FELL_NOISE_COUNT; i++)
        s->noise[i] = (uint8_t)fell_mix(~(uint64_t)(i - s->shift.x));
    for (size_t i = 0; i < tiling->count; i++)
        fell_steering_request(s, i, 0);
    FELL_TRY(fell_scratch_store_open(tiling->view, tiling->count, &s->drainage->courses, err));
    return fell_tiling_run(
        tiling, &(fell_block_job){steer_block, s, "finding the flow", .requests = s->requests},
        err);
}

fell_status fell_drainage_find(const fell_context *ctx, const fell_view *view, int32_t side,
                               const fell_rect *area, fell_drainage *drainage, fell_error *err)
{
    fell_tiling *tiling = &drainage->tiling;
    *drainage =
        (fell_drainage){fell_tiling_start(ctx, view, side, area), .basins = {.tiling = tiling}};
    FELL_TRY(fell_basins_find(&drainage->basins, err));
    const fell_allocator *allocator = &tiling->allocator;
    fell_steering s = {drainage, fell_alloc(allocator, FELL_NOISE_COUNT, 1),
                       fell_alloc_zeroed(allocator, fell_rim_count(tiling), sizeof *s.rims),
                       .requests = fell_alloc_zeroed(allocator, tiling->count, sizeof *s.requests)};
    const fell_status status =
        s.noise && s.rims && s.requests ? steer(&s, err) : FELL_FAIL_MEMORY(err);
    FELL_FREE_ALL(allocator, s.noise, (void *)s.rims, s.requests);
    return status;
}

void fell_drainage_release(fell_drainage *drainage)
{
    if (!drainage->basins.tiling)
        return;
    fell_scratch_store_close(&drainage->courses);
    fell_basins_release(&drainage->basins);
    fell_scratch_release(&drainage->tiling.scratch);
    *drainage = (fell_drainage){0};
}
