/* What moved earth amounts to: locks in the way, the price, the volume, and objects that are lost.
 */
#include "land/job.h"
#include "land/scratch.h"

#include <assert.h>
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

static uint32_t sum_up_to(uint16_t steps)
{
    return ((uint32_t)steps * steps + steps) / 2;
}

/* 0 if it is not higher. */
static uint16_t height_above(uint16_t height, uint16_t base)
{
    return (uint16_t)((height > base ? height : base) - base);
}

/* A step toward the original height costs DOUBLING, and one away from it more. */
static uint32_t effort(uint16_t from, uint16_t to, uint16_t original)
{
    /* Turning the heights over makes a cut a fill. */
    const uint16_t flip = fell_mask16(to < from);
    const uint16_t start = from ^ flip;
    const uint16_t end = to ^ flip;
    const uint16_t base = original ^ flip;
    return DOUBLING * (uint32_t)(uint16_t)(end - start) + sum_up_to(height_above(end, base)) -
           sum_up_to(height_above(start, base));
}

/* Vertices in a row of a patch, from the first that has moved to the last. */
typedef struct moved_row {
    fell_rect line;
    size_t start; /* In the buffers. */
    const uint16_t *was, *now;
} moved_row;

/* The sum of the rates of a column of tiles. */
static int64_t column_rate(const fell_soil *soils, const uint16_t *top, size_t below, bool is_fill)
{
    const int64_t own = is_fill ? soils[*top].fill : soils[*top].cut;
    return below == 0 ? own : own + (is_fill ? soils[top[below]].fill : soils[top[below]].cut);
}

/* A price stops just above INT64_MAX. */
static uint64_t add_price(uint64_t price, uint64_t more)
{
    return price > INT64_MAX || more > INT64_MAX - price ? (uint64_t)INT64_MAX + 1 : price + more;
}

static bool is_one_soil(const uint16_t *terrain, size_t below, int32_t width)
{
    uint16_t differences = 0;
    for (size_t i = 0; i < (size_t)width; i++)
        differences |= (terrain[i] ^ terrain[0]) | (terrain[i + below] ^ terrain[0]);
    return differences == 0;
}

/* Where each vertex has four tiles of one soil, the efforts can be summed first. */
static uint64_t pay_on_one_soil(const fell_soil *soil, moved_row row, const uint32_t *efforts,
                                uint64_t price)
{
    uint64_t all = 0;
    uint64_t filling = 0;
    for (int32_t i = 0; i < row.line.width; i++) {
        all += efforts[i];
        filling += efforts[i] & -(uint32_t)(row.now[i] > row.was[i]);
    }
    const uint64_t sums[] = {4 * filling, 4 * (all - filling)};
    const uint64_t rates[] = {(uint64_t)soil->fill, (uint64_t)soil->cut};
    for (size_t i = 0; i < FELL_COUNT(sums); i++)
        price =
            add_price(price, rates[i] > 0 && sums[i] > UINT64_MAX / rates[i] ? UINT64_MAX
                                                                             : sums[i] * rates[i]);
    return price;
}

/* Returns `price` with the row's, and notes its earthwork. */
static uint64_t pay_for(const fell_job *job, settle_buffers *buf, fell_rect patch, moved_row row,
                        uint64_t price)
{
    uint16_t *restrict earthwork = buf->earthwork + row.start;
    uint32_t efforts[FELL_PATCH] = {0};
    assert(row.line.width <= FELL_PATCH);
    for (int32_t i = 0; i < row.line.width; i++) {
        const uint16_t original = (uint16_t)(row.was[i] - earthwork[i]);
        earthwork[i] = (uint16_t)(row.now[i] - original);
        efforts[i] = effort(row.was[i], row.now[i], original);
    }

    const fell_rect tiles = fell_tiles_around(job, patch);
    const fell_rect near = fell_tiles_around(job, row.line);
    const uint16_t *terrain = buf->terrain + fell_rect_index(tiles, near.x, near.y);
    const size_t below = near.height > 1 ? (size_t)tiles.width : 0;
    if (near.height == 2 && near.width > row.line.width && is_one_soil(terrain, below, near.width))
        return pay_on_one_soil(&job->soils[*terrain], row, efforts, price);

    for (int32_t i = 0; i < row.line.width; i++) {
        if (efforts[i] == 0)
            continue;
        const int32_t east = row.line.x + i - near.x;
        const bool is_fill = row.now[i] > row.was[i];
        int64_t rate = 0;
        if (east > 0)
            rate += column_rate(job->soils, terrain + east - 1, below, is_fill);
        if (east < near.width)
            rate += column_rate(job->soils, terrain + east, below, is_fill);
        price = add_price(price, (uint64_t)rate * efforts[i]);
    }
    return price;
}

static void measure(const fell_job *job, moved_row row, earthwork_tally *sum)
{
    uint32_t moved = 0;
    uint32_t raised = 0;
    uint32_t lowered = 0;
    uint16_t highest = 0;
    for (int32_t i = 0; i < row.line.width; i++) {
        const uint16_t was = row.was[i];
        const uint16_t now = row.now[i];
        const uint16_t top = now > was ? now : was;
        const uint16_t risen = now & fell_mask16(now > was);
        moved += now != was;
        raised += (uint16_t)(top - was);
        lowered += (uint16_t)(top - now);
        highest = risen > highest ? risen : highest;
    }
    sum->moved += moved;
    sum->steps += raised + lowered;
    sum->highest = fell_max(sum->highest, highest);
    sum->extent = fell_rect_union(sum->extent, row.line);

    /* A vertex touches two columns of tiles, but only one on the map's west and east edges. */
    const int32_t last = row.line.width - 1;
    const int32_t west = row.line.x == 0 ? row.now[0] - row.was[0] : 0;
    const int32_t east = row.line.x + last == job->tiles.width ? row.now[last] - row.was[last] : 0;
    const uint64_t rows = (uint64_t)fell_tiles_around(job, row.line).height;
    sum->fill += rows * (2 * raised - (uint32_t)(fell_max(west, 0) + fell_max(east, 0)));
    sum->cut += rows * (2 * lowered - (uint32_t)(fell_max(-west, 0) + fell_max(-east, 0)));
}

static fell_obstacle find_obstacle(moved_row row, const uint16_t *locks, unsigned held)
{
    uint16_t met = 0;
    for (int32_t i = 0; i < row.line.width; i++)
        met |= locks[i] & fell_mask16(row.was[i] != row.now[i]);
    for (int32_t i = 0; met & held && i < row.line.width; i++)
        if (row.was[i] != row.now[i] && locks[i] & held)
            return (fell_obstacle){
                {row.line.x + i, row.line.y}, locks[i] & held, row.was[i], row.now[i]};
    return (fell_obstacle){0};
}

static void count_row(const earthwork_settler *s, settle_buffers *buf, fell_rect patch, int32_t y,
                      earthwork_tally *sum)
{
    const fell_job *job = s->job;
    size_t start = fell_rect_index(patch, patch.x, y);
    size_t end = start + (size_t)patch.width;
    if (memcmp(buf->was + start, buf->now + start, (end - start) * sizeof *buf->was) == 0)
        return;
    int32_t x = patch.x;
    for (; buf->was[start] == buf->now[start]; start++)
        x++;
    while (buf->was[end - 1] == buf->now[end - 1])
        end--;

    const moved_row row = {
        {x, y, (int32_t)(end - start), 1}, start, buf->was + start, buf->now + start};
    measure(job, row, sum);
    if (!s->is_paid)
        return;
    sum->price = pay_for(job, buf, patch, row, sum->price);
    if (!job->order->overrides_locks && !sum->first.locks)
        sum->first = find_obstacle(row, buf->locks + start,
                                   FELL_LOCK_ANY & ~(job->is_drawn ? FELL_WATER_LOCKS : 0U));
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
