/*
 * The courses across level stretches, by Dijkstra's method. Each vertex takes a random toll that
 * falls with its depth, so water meanders on a plain and keeps to the bottom of a pit. A stretch
 * that spans blocks is improved in each by what the others have found so far, until nothing
 * changes.
 */
#include "land/water/drainage.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN (INT32_MAX - 256)
#define UNCOUNTED (-1) /* It has a way, whose cost is yet to be summed. */

enum {
    BUCKETS = 128, /* More than any toll. */
};

/* A way out of the block: the cost outside, above the index of the vertex inside and its way. */
typedef uint64_t entrance;

typedef struct level_search {
    const fell_steering *steering;
    const fell_block_task *task;
    bool is_first;
    uint16_t *courses;
    /* A vertex's cost is its toll plus the cost of its best peer. Both are 0 where water falls. */
    uint8_t *tolls;
    int32_t *beyond;
    uint32_t *next;
    int32_t steps[FELL_WAYS];
    uint32_t buckets[BUCKETS];
    size_t waiting;
    size_t entrance_count;
    entrance entrances[4 * FELL_MAX_BLOCK_SIDE];
    int32_t ring[4 * FELL_MAX_BLOCK_SIDE +
                 4]; /* The costs there, taken once, since other blocks are at work. */
} level_search;

static int lowest_bit(unsigned bits)
{
    static const uint8_t places[] = {0, 1, 6, 2, 7, 5, 4, 3}; /* By a de Bruijn sequence. */
    return places[((bits & -bits) * 0x1D & 0xFF) >> 5];
}

static uint8_t toll_of(uint16_t course, uint8_t noise)
{
    const uint8_t toll = (uint8_t)((1 + (noise & 7)) *
                                   (8 - ((course & FELL_COURSE_DEPTH) >> FELL_COURSE_DEPTH_SHIFT)));
    return (uint8_t)(toll & -((course & FELL_COURSE_LEVEL) != 0));
}

static int32_t published_cost(const level_search *s, fell_point at)
{
    return UNKNOWN - (int32_t)atomic_load(&s->steering->rims[fell_rim_slot(s->task->tiling, at)]);
}

/* Keeping all costs would take more time than summing those that are needed along their ways. */
static void count_cost(const level_search *s, ptrdiff_t start)
{
    int32_t sum = 0;
    ptrdiff_t at = start;
    while (s->beyond[at] == UNCOUNTED) {
        at += s->steps[s->courses[at] & FELL_COURSE_WAY];
        sum += s->tolls[at];
    }
    sum += s->beyond[at];
    for (at = start; s->beyond[at] == UNCOUNTED; sum -= s->tolls[at]) {
        s->beyond[at] = sum;
        at += s->steps[s->courses[at] & FELL_COURSE_WAY];
    }
}

/* Before a vertex improves, so that no sum ever passes through a cost that has changed. */
static void count_around(const level_search *s, ptrdiff_t at)
{
    unsigned uncounted = 0;
    for (int way = 0; way < FELL_WAYS; way++)
        uncounted |= (unsigned)(s->beyond[at + s->steps[way]] == UNCOUNTED) << way;
    for (; uncounted; uncounted &= uncounted - 1)
        count_cost(s, at + s->steps[lowest_bit(uncounted)]);
}

/*
 * Tolls belong to vertices and not to steps, so the first offer that improves one is its best.
 * Among equal offers the first way wins, in whichever order they come.
 */
static inline void offer(level_search *s, uint32_t at, int32_t cost, unsigned way)
{
    const unsigned course = s->courses[at];
    if (s->beyond[at] > cost) {
        uint32_t *bucket = &s->buckets[(uint32_t)(cost + s->tolls[at]) % BUCKETS];
        if (!s->is_first)
            count_around(s, (ptrdiff_t)at);
        s->beyond[at] = cost;
        s->next[at] = *bucket;
        *bucket = at;
        s->waiting++;
    } else if (s->beyond[at] < cost || (course & FELL_COURSE_WAY) < way) {
        return;
    }
    s->courses[at] = (uint16_t)((course & ~(unsigned)(FELL_COURSE_WAY | FELL_COURSE_OUTLET)) | way);
}

static void empty_bucket(level_search *s, int32_t cost)
{
    uint32_t *bucket = &s->buckets[(uint32_t)cost % BUCKETS];
    for (uint32_t at = *bucket; at; at = s->next[at], s->waiting--) {
        const int32_t *here = s->beyond + at;
        unsigned dearer = 0;
        for (int way = 0; way < FELL_WAYS; way++)
            dearer |= (unsigned)(here[s->steps[way]] >= cost) << way;
        for (dearer &= s->courses[at] >> FELL_COURSE_PEERS_SHIFT; dearer; dearer &= dearer - 1) {
            const int way = lowest_bit(dearer);
            offer(s, (uint32_t)((int32_t)at + s->steps[way]), cost, (unsigned)way ^ 4);
        }
    }
    *bucket = 0;
}

static int compare_entrances(const void *a, const void *b)
{
    return (*(const entrance *)a > *(const entrance *)b) -
           (*(const entrance *)a < *(const entrance *)b);
}

static fell_status spread(level_search *s, fell_error *err)
{
    qsort(s->entrances, s->entrance_count, sizeof *s->entrances, compare_entrances);
    const entrance *next = s->entrances;
    const entrance *end = next + s->entrance_count;
    for (int32_t cost = 0; s->waiting > 0 || next < end; cost++) {
        cost = s->waiting > 0 ? cost : (int32_t)(*next >> 32);
        if (cost > UNKNOWN - BUCKETS)
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "water would wind across level land for more than 33 million tiles");
        for (; next < end && (int32_t)(*next >> 32) == cost; next++)
            offer(s, (uint32_t)*next >> 3, cost, *next & FELL_COURSE_WAY);
        empty_bucket(s, cost);
    }
    return FELL_OK;
}

/* The ways in which an outer vertex that is level has peers in other blocks. */
static unsigned peers_outside(const level_search *s, fell_point at)
{
    const uint16_t course = s->courses[fell_block_task_index(s->task, at)];
    const fell_rect own = s->task->own;
    const unsigned outward = (at.x == own.x + own.width - 1 ? 0x83U : 0) |
                             (at.y == own.y + own.height - 1 ? 0x0EU : 0) |
                             (at.x == own.x ? 0x38U : 0) | (at.y == own.y ? 0xE0U : 0);
    return course & FELL_COURSE_LEVEL ? course >> FELL_COURSE_PEERS_SHIFT & outward : 0;
}

/* Lists the outer vertices that have a cheaper way out of the block now, or as cheap and earlier.
 */
static void find_entrances(level_search *s)
{
    const fell_block_task *task = s->task;
    const fell_rect ringed = fell_block_task_ringed(task);
    int32_t *ring = s->ring;
    FELL_EACH_OUTER (at, ringed)
        *ring++ = s->beyond[fell_block_task_index(task, at)] =
            fell_rect_has_point(task->tiling->area, at) ? published_cost(s, at) : UNKNOWN;
    FELL_EACH_OUTER (at, task->own) {
        const size_t i = fell_block_task_index(task, at);
        uint64_t best = UINT64_MAX;
        for (unsigned peers = peers_outside(s, at); peers; peers &= peers - 1) {
            const int32_t cost = s->beyond[(ptrdiff_t)i + s->steps[lowest_bit(peers)]];
            const uint64_t bid = (uint64_t)cost << 3 | (unsigned)lowest_bit(peers);
            best = cost != UNKNOWN && bid < best ? bid : best;
            /* A vertex where the water falls does not know its peers, and so asks for no block. */
            if (cost == UNKNOWN && s->is_first)
                fell_steering_request(s->steering, task->block, 2);
        }
        if (best == UINT64_MAX)
            continue;
        const int32_t known =
            published_cost(s, at) - toll_of(s->courses[i], *fell_noise_at(s->steering, at));
        if (best < ((uint64_t)known << 3 | (s->courses[i] & FELL_COURSE_WAY)))
            s->entrances[s->entrance_count++] = best >> 3 << 32 | i << 3 | (best & FELL_COURSE_WAY);
    }
    FELL_EACH_OUTER (at, ringed)
        s->beyond[fell_block_task_index(task, at)] = 0;
}

static void start_row(const level_search *s, int32_t y)
{
    const fell_block_task *task = s->task;
    const size_t width = (size_t)task->own.width;
    const uint8_t *noise = fell_noise_at(s->steering, (fell_point){task->own.x, task->own.y + y});
    const uint16_t *courses = s->courses + fell_block_task_row(task, y);
    uint8_t *restrict tolls = s->tolls + fell_block_task_row(task, y);
    int32_t *restrict beyond = s->beyond + fell_block_task_row(task, y);
    for (size_t x = 0; x < width; x++)
        tolls[x] = toll_of(courses[x], noise[x]);
    for (size_t x = 0; x < width; x++) {
        const int32_t level = courses[x] & FELL_COURSE_OUTLET ? UNKNOWN : UNCOUNTED;
        beyond[x] = level & -((courses[x] & FELL_COURSE_LEVEL) != 0);
    }
}

static void take_published_costs(const level_search *s)
{
    FELL_EACH_OUTER (at, s->task->own) {
        const size_t i = fell_block_task_index(s->task, at);
        if (s->beyond[i] == UNCOUNTED)
            s->beyond[i] = published_cost(s, at) - s->tolls[i];
    }
}

/* All bits if water falls there. A choice would keep the loop below from being vectorized. */
static inline uint16_t falls(uint16_t course)
{
    return (uint16_t)(course / FELL_COURSE_LEVEL % 2 - 1);
}

/* Gives whether any vertex of the row has a way. */
static bool look_for_falls(const uint16_t *courses, const int32_t *steps, size_t width,
                           uint16_t *restrict exits)
{
    uint16_t any = 0;
    for (size_t x = 0; x < width; x++) {
        uint16_t ways = 0;
        for (int way = 0; way < FELL_WAYS; way++)
            ways |=
                falls((courses + steps[way])[x]) & (uint16_t)(1 << (FELL_COURSE_PEERS_SHIFT + way));
        any |= exits[x] = ways & courses[x] & (uint16_t)~falls(courses[x]);
    }
    return any;
}

/* Starts at the level vertices with a peer in the block where the water falls. */
static void find_exits(level_search *s, int32_t y)
{
    const size_t width = (size_t)s->task->own.width;
    const size_t start = fell_block_task_row(s->task, y);
    const uint16_t *courses = s->courses + start;
    uint16_t exits[FELL_MAX_BLOCK_SIDE];
    if (!look_for_falls(courses, s->steps, width, exits))
        return;

    for (size_t x = 0; x < width; x++) {
        if (!exits[x])
            continue;
        const fell_point at = {s->task->own.x + (int32_t)x, s->task->own.y + y};
        const unsigned ways = exits[x] >> FELL_COURSE_PEERS_SHIFT & ~peers_outside(s, at);
        if (ways)
            offer(s, (uint32_t)(start + x), 0, (unsigned)lowest_bit(ways));
    }
}

static void publish(const level_search *s)
{
    const fell_tiling *tiling = s->task->tiling;
    const fell_rect ringed = fell_block_task_ringed(s->task);
    const int32_t *ring = s->ring;
    FELL_EACH_OUTER (at, ringed)
        s->beyond[fell_block_task_index(s->task, at)] = *ring++;
    FELL_EACH_OUTER (at, s->task->own) {
        const size_t i = fell_block_task_index(s->task, at);
        const int32_t cost = s->beyond[i] + s->tolls[i];
        if (cost >= published_cost(s, at))
            continue;
        atomic_store(&s->steering->rims[fell_rim_slot(tiling, at)], (uint32_t)(UNKNOWN - cost));
        for (unsigned peers = peers_outside(s, at); peers; peers &= peers - 1) {
            const fell_point to = fell_go(at, lowest_bit(peers));
            /* Only a vertex that costs more can gain by this one.  */
            if (s->beyond[fell_block_task_index(s->task, to)] > cost)
                fell_steering_request(s->steering, fell_blocks_find(&tiling->blocks, to.x, to.y),
                                      (uint32_t)cost);
        }
    }
}

static fell_status run_search(level_search *s, bool *has_changed, fell_error *err)
{
    find_entrances(s);
    *has_changed = s->is_first || s->entrance_count > 0;
    if (!*has_changed)
        return FELL_OK;
    for (int32_t y = 0; y < s->task->own.height; y++) {
        start_row(s, y);
        if (s->is_first)
            find_exits(s, y);
    }

    if (!s->is_first)
        take_published_costs(s);
    FELL_TRY(spread(s, err));
    publish(s);
    return FELL_OK;
}

fell_status fell_steer_levels(const fell_steering *steering, fell_block_task task,
                              uint16_t *courses, bool is_first, bool *has_changed, fell_error *err)
{
    level_search *s = fell_alloc_zeroed(&task.tiling->allocator, 1, sizeof *s);
    if (!s)
        return FELL_FAIL_MEMORY(err);
    s->steering = steering;
    s->task = &task;
    s->is_first = is_first;
    s->courses = courses;
    s->tolls = fell_block_task_window(&task, 1);
    s->beyond = fell_block_task_window(&task, sizeof *s->beyond);
    s->next = fell_block_task_window(&task, sizeof *s->next);
    memcpy(s->steps, task.tiling->steps, sizeof s->steps);

    const fell_status status = run_search(s, has_changed, err);
    fell_free(&task.tiling->allocator, s);
    return status;
}
