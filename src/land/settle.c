/* What moved earth amounts to: locks in the way, the price, the volume, and objects that are lost.
 */
#include "land/job.h"
#include "land/scratch.h"

#include <string.h>

/* A step that ends this far from the original height costs double. */
#define DOUBLING 100
/* One step at a vertex, in each tile that it touches. */
#define CUBIC_METERS 6.4

typedef struct earthwork_tally {
    fell_obstacle first;
    uint64_t moved, steps, price;
    uint64_t cut, fill; /* Steps times tiles. */
    fell_rect extent;
    int32_t highest;
} earthwork_tally;

typedef struct settle_buffers {
    uint16_t was[FELL_PATCH_ROOM], now[FELL_PATCH_ROOM], earthwork[FELL_PATCH_ROOM];
    uint16_t locks[FELL_PATCH_ROOM], terrain[FELL_PATCH_ROOM];
    uint8_t shaken[FELL_PATCH_ROOM];
} settle_buffers;

typedef struct earthwork_settler {
    fell_job *job;
    bool is_paid;
    fell_changed changed;
    earthwork_tally *tallies; /* For each patch. */
    fell_scratch scratch;
} earthwork_settler;

fell_status fell_job_read_locks(const fell_job *job, fell_rect vertices, uint16_t *locks,
                                uint16_t *scratch, fell_error *err)
{
    const fell_rect tiles = fell_tiles_around(job, vertices);
    FELL_TRY(fell_read(job->before, FELL_PLANE_LOCKS, vertices, locks, err));
    FELL_TRY(fell_read(job->before, FELL_PLANE_TERRAIN, tiles, scratch, err));
    for (int32_t y = tiles.y; job->has_bedrock && y < tiles.y + tiles.height; y++) {
        for (int32_t x = tiles.x; x < tiles.x + tiles.width; x++) {
            for (int corner = 0;
                 corner < 4 && job->soils[scratch[fell_rect_index(tiles, x, y)]].is_bedrock;
                 corner++)
                if (fell_rect_has_point(vertices, (fell_point){x + corner % 2, y + corner / 2}))
                    locks[fell_rect_index(vertices, x + corner % 2, y + corner / 2)] |=
                        FELL_LOCK_BEDROCK;
        }
    }
    return FELL_OK;
}

static int64_t sum_up_to(int64_t steps)
{
    return steps > 0 ? steps * (steps + 1) / 2 : 0;
}

/* Both count from the original height. A step toward it costs DOUBLING, and one away more. */
static int64_t effort(int64_t from, int64_t to)
{
    const int64_t sign = to > from ? 1 : -1;
    return DOUBLING * sign * (to - from) + sum_up_to(sign * to) - sum_up_to(sign * from);
}

/* The price of moving vertex `i`, which touches `own` among `tiles`. It notes the earthwork. */
static uint64_t pay_for(const fell_job *job, settle_buffers *buf, size_t i, fell_rect tiles,
                        fell_rect own)
{
    const int32_t more = own.width - 1;
    int64_t rate = 0;
    for (int32_t row = own.y; row < own.y + own.height; row++) {
        const uint16_t *terrain = buf->terrain + fell_rect_index(tiles, own.x, row);
        const fell_soil *west = &job->soils[terrain[0]];
        const fell_soil *east = &job->soils[terrain[more]];
        rate += buf->now[i] > buf->was[i] ? west->fill + more * east->fill
                                          : west->cut + more * east->cut;
    }
    const int32_t original = (uint16_t)(buf->was[i] - buf->earthwork[i]);
    buf->earthwork[i] = (uint16_t)(buf->now[i] - original);
    return (uint64_t)(rate * effort(buf->was[i] - original, buf->now[i] - original));
}

static void count_row(const earthwork_settler *s, settle_buffers *buf, fell_rect patch, int32_t y,
                      earthwork_tally *sum)
{
    const fell_job *job = s->job;
    const fell_rect tiles = fell_tiles_around(job, patch);
    const unsigned held = s->is_paid && !job->order->overrides_locks
                              ? FELL_LOCK_ANY & ~(job->is_drawn ? FELL_WATER_LOCKS : 0U)
                              : 0;
    const int32_t top = fell_max(y - 1, 0);
    const int32_t bottom = fell_min(y, job->tiles.height - 1);
    earthwork_tally t = *sum;
    int32_t first = -1;
    int32_t last = 0;
    size_t i = fell_rect_index(patch, patch.x, y);
    if (memcmp(buf->was + i, buf->now + i, (size_t)patch.width * sizeof *buf->was) == 0)
        return;

    for (int32_t x = patch.x; x < patch.x + patch.width; x++, i++) {
        const int32_t rise = buf->now[i] - buf->was[i];
        if (rise == 0)
            continue;
        if (held && buf->locks[i] & held && !t.first.locks)
            t.first = (fell_obstacle){{x, y}, buf->locks[i] & held, buf->was[i], buf->now[i]};
        const int32_t left = fell_max(x - 1, 0);
        const int32_t right = fell_min(x, job->tiles.width - 1);
        const uint64_t steps = (uint64_t)fell_max(rise, -rise);
        const uint64_t volume = steps << (right - left + bottom - top);
        if (s->is_paid)
            t.price += pay_for(job, buf, i, tiles,
                               (fell_rect){left, top, right - left + 1, bottom - top + 1});
        t.price = t.price > INT64_MAX ? (uint64_t)INT64_MAX + 1 : t.price;
        t.fill += rise > 0 ? volume : 0;
        t.cut += rise > 0 ? 0 : volume;
        t.moved++;
        t.steps += steps;
        t.highest = fell_max(t.highest, rise > 0 ? buf->now[i] : 0);
        first = first < 0 ? x : first;
        last = x;
    }

    if (first >= 0)
        t.extent = fell_rect_union(t.extent, (fell_rect){first, y, last + 1 - first, 1});
    *sum = t;
}

static fell_status read_heights(const fell_job *job, settle_buffers *buf, fell_rect patch,
                                fell_error *err)
{
    FELL_TRY(fell_read(job->before, FELL_PLANE_HEIGHT, patch, buf->was, err));
    return fell_read(job->after, FELL_PLANE_HEIGHT, patch, buf->now, err);
}

static fell_status count_patch(void *user, fell_batch *batch, size_t block, int worker,
                               fell_error *err)
{
    earthwork_settler *s = user;
    if (fell_rect_is_empty(s->changed.parts[block]))
        return FELL_OK;

    const fell_rect patch = fell_block_at(&s->changed.blocks, block);
    settle_buffers *buf = fell_scratch_get(&s->scratch, worker, sizeof *buf);
    if (!buf)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(read_heights(s->job, buf, patch, err));
    if (s->is_paid) {
        FELL_TRY(fell_read(s->job->before, FELL_PLANE_EARTHWORK, patch, buf->earthwork, err));
        FELL_TRY(fell_job_read_locks(s->job, patch, buf->locks, buf->terrain, err));
    }

    const fell_rect part = s->changed.parts[block];
    for (int32_t y = part.y; y < part.y + part.height; y++)
        count_row(s, buf, patch, y, &s->tallies[block]);

    /* What nature moves, it moves the original height along with. */
    return s->is_paid && !s->job->is_drawn && !s->tallies[block].first.locks
               ? fell_batch_put(batch, FELL_PLANE_EARTHWORK, buf->earthwork, (size_t)patch.width,
                                err)
               : FELL_OK;
}

static fell_status clear_moved(earthwork_settler *s, fell_rect patch, fell_error *err)
{
    const fell_rect tiles = fell_tiles_around(s->job, patch);
    if (fell_rect_is_empty(patch) || fell_is_blank(s->job->after, FELL_PLANE_OBJECTS, tiles))
        return FELL_OK;

    settle_buffers *buf = fell_scratch_get(&s->scratch, 0, sizeof *buf);
    if (!buf)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(read_heights(s->job, buf, patch, err));
    memset(buf->shaken, 0, fell_rect_size(tiles));
    for (int32_t y = patch.y, i = 0; y < patch.y + patch.height; y++)
        for (int32_t x = patch.x; x < patch.x + patch.width; x++, i++)
            for (int corner = 0; corner < 4 && buf->now[i] != buf->was[i]; corner++)
                if (fell_rect_has_point(tiles, (fell_point){x - corner % 2, y - corner / 2}))
                    buf->shaken[fell_rect_index(tiles, x - corner % 2, y - corner / 2)] = true;
    return fell_job_clear(s->job, tiles, buf->shaken, true, err);
}

static fell_status settle(earthwork_settler *s, fell_obstacle *first, fell_error *err)
{
    fell_job *job = s->job;
    s->tallies = fell_alloc_zeroed(&job->allocator, s->changed.count, sizeof *s->tallies);
    if (!s->tallies)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(fell_edit_pass(job->ctx, job->edit,
                            &(fell_pass){s->changed.blocks, count_patch, s, "measuring"}, err));

    fell_outcome *outcome = job->outcome;
    uint64_t cut = 0;
    uint64_t fill = 0;
    for (const earthwork_tally *t = s->tallies; t < s->tallies + s->changed.count; t++) {
        if (t->first.locks && (!first->locks || fell_comes_before(t->first.vertex, first->vertex)))
            *first = t->first;
        cut += t->cut;
        fill += t->fill;
        outcome->moved += t->moved;
        outcome->steps += t->steps;
        outcome->extent = fell_rect_union(outcome->extent, t->extent);
        outcome->highest = fell_max(outcome->highest, t->highest);
        FELL_TRY(fell_job_charge(job, t->price, err));
    }

    outcome->cut = CUBIC_METERS * (double)cut;
    outcome->fill = CUBIC_METERS * (double)fill;
    for (size_t i = 0; s->is_paid && !first->locks && i < s->changed.count; i++)
        FELL_TRY(clear_moved(s, s->tallies[i].extent, err));
    return FELL_OK;
}

fell_status fell_job_settle(fell_job *job, fell_obstacle *first, fell_error *err)
{
    earthwork_settler s = {job, first != NULL, .scratch = {.allocator = job->allocator}};
    fell_obstacle found = {0};
    if (!first && job->is_unmeasured)
        return FELL_OK;
    FELL_TRY(fell_job_changes(job, FELL_PLANE_HEIGHT, &s.changed, err));
    const fell_status status = settle(&s, &found, err);
    if (first)
        *first = found;
    fell_scratch_release(&s.scratch);
    fell_free(&job->allocator, s.tallies);
    fell_free(&job->allocator, s.changed.parts);
    return status;
}

fell_status fell_job_refuse_obstacle(const fell_job *job, const fell_obstacle *obstacle,
                                     const char *cause, fell_error *err)
{
    static const char *const reasons[] = {"bedrock",   "shore",  "river",
                                          "structure", "author", "lake"};
    size_t reason = 0;
    while (reason + 1 < FELL_COUNT(reasons) && !(obstacle->locks >> reason & 1))
        reason++;
    fell_error_set(err, FELL_ERROR_REFUSED,
                   "vertex %d,%d is protected (%s lock), but would go from %.1f to %.1f m%s%s",
                   obstacle->vertex.x, obstacle->vertex.y, reasons[reason], obstacle->from / 10.0,
                   obstacle->to / 10.0, *cause ? " " : "", cause);
    return fell_job_refuse(job, FELL_REFUSAL_PROTECTED, obstacle->vertex, err);
}
