/*
 * Flow accumulation, after Barnes (2017): sum inside each block, pass the totals from rim to rim,
 * and sum again with what flows in.
 */
#include "land/water/drainage.h"

#include <string.h>

enum {
    NEVER_READY = 64,     /* More tributaries than a vertex can have. */
    HEADS_AT_ONCE = 2048, /* Their water is followed while their rows are in the cache. */
};

typedef struct adder {
    fell_drainage *drainage;
    const fell_summing *summing;
    _Atomic uint32_t *inflows; /* For each rim vertex, from other blocks. */
    uint32_t *links;           /* One more than the slot where its water enters another, or 0. */
} adder;

static void count_tributaries(const fell_block_task *task, const uint16_t *courses,
                              uint8_t *pending)
{
    const size_t width = (size_t)task->own.width;
    memset(pending, NEVER_READY, task->tiling->cells);
    for (int32_t y = 0; y < task->own.height; y++) {
        uint8_t *restrict row = memset(pending + fell_block_task_row(task, y), 0, width);
        for (int way = 0; way < FELL_WAYS; way++) {
            const uint16_t *others =
                courses + fell_block_task_row(task, y) + task->tiling->steps[way];
            const uint8_t back = (uint8_t)(way ^ 4);
            for (size_t x = 0; x < width; x++)
                row[x] = (uint8_t)(row[x] +
                                   ((others[x] & (FELL_COURSE_OUTLET | FELL_COURSE_WAY)) == back));
        }
    }
}

static size_t list_heads(const fell_block_task *task, const fell_sums *sums, uint8_t *pending)
{
    count_tributaries(task, sums->courses, pending);
    size_t count = 0;
    for (int32_t y = 0; y < task->own.height; y++) {
        for (size_t i = fell_block_task_row(task, y), end = i + (size_t)task->own.width; i < end;
             i++) {
            sums->order[count] = (uint32_t)i;
            count += (pending[i] == 0) &
                     (!(sums->courses[i] & FELL_COURSE_OUTLET) | (sums->flows[i] > 0));
        }
    }
    return count;
}

/* Where few vertices have water, only those downstream of them are counted and listed. */
static size_t list_wet_heads(const fell_block_task *task, const fell_sums *sums, uint8_t *pending)
{
    const size_t width = (size_t)task->own.width;
    size_t sources = 0;
    memset(pending, NEVER_READY, task->tiling->cells);
    for (int32_t y = 0; y < task->own.height; y++) {
        const size_t start = fell_block_task_row(task, y);
        memset(pending + start, 0, width);
        uint32_t any = 0;
        for (size_t i = start; i < start + width; i++)
            any |= sums->flows[i];
        for (size_t i = start; any && i < start + width; i++)
            if (sums->flows[i])
                sums->order[sources++] = (uint32_t)i;
    }

    /* A way ends where another has come before, or where another starts. */
    for (size_t i = 0; i < sources; i++) {
        for (ptrdiff_t at = (ptrdiff_t)sums->order[i]; !(sums->courses[at] & FELL_COURSE_OUTLET);) {
            at += task->tiling->steps[sums->courses[at] & FELL_COURSE_WAY];
            if (pending[at]++ > 0 || sums->flows[at] > 0)
                break;
        }
    }

    size_t count = 0;
    for (size_t i = 0; i < sources; i++)
        if (pending[sums->order[i]] == 0)
            sums->order[count++] = sums->order[i];
    return count;
}

/* Passes on the water of `at`. Returns the count, with the next vertex listed if it has all its
 * own. */
static inline size_t pass_down(fell_sums sums, const int32_t *steps, uint8_t *restrict pending,
                               uint32_t at)
{
    if (sums.courses[at] & FELL_COURSE_OUTLET)
        return sums.count;
    const uint32_t to = (uint32_t)((int32_t)at + steps[sums.courses[at] & FELL_COURSE_WAY]);
    sums.flows[to] += sums.flows[at];
    sums.order[sums.count] = to;
    return sums.count + (--pending[to] == 0);
}

/* Leaves `pending` at 0 inside the block, and above 0 in the ring, which gets what leaves it. */
static void run_down(const adder *a, const fell_block_task *task, fell_sums *result,
                     uint8_t *pending)
{
    fell_sums sums = *result;
    const size_t heads = sums.count =
        (a->summing->pour && !a->summing->is_dense ? list_wet_heads : list_heads)(task, result,
                                                                                  pending);
    int32_t steps[FELL_WAYS];
    memcpy(steps, task->tiling->steps, sizeof steps);
    for (size_t head = 0, done = heads; head < heads;) {
        for (const size_t end = head + HEADS_AT_ONCE; head < end && head < heads; head++)
            sums.count = pass_down(sums, steps, pending, sums.order[head]);
        for (; done < sums.count; done++)
            sums.count = pass_down(sums, steps, pending, sums.order[done]);
    }
    result->count = sums.count;
}

static fell_status start_sums(const adder *a, fell_block_task *task, fell_sums *sums,
                              fell_error *err)
{
    sums->courses = fell_block_task_window(task, sizeof *sums->courses);
    sums->flows = fell_block_task_window(task, sizeof *sums->flows);
    sums->order = fell_block_task_window(task, sizeof *sums->order);
    memset(sums->flows, 0, task->tiling->cells * sizeof *sums->flows);
    FELL_TRY(fell_scratch_store_get(&a->drainage->courses, task->block, sums->courses, err));
    if (a->summing->pour)
        return a->summing->pour(a->summing->user, *task, sums->flows, err);
    for (int32_t y = 0; y < task->own.height; y++)
        for (size_t i = fell_block_task_row(task, y), end = i + (size_t)task->own.width; i < end;
             i++)
            sums->flows[i] = 1;
    return FELL_OK;
}

/* The link of a vertex. Where `is_known` is set, `links` has it, and so it has for this way after.
 */
static uint32_t follow(const fell_block_task *task, const uint16_t *courses, uint32_t *links,
                       uint8_t *is_known, size_t start)
{
    const int32_t *steps = task->tiling->steps;
    ptrdiff_t end = (ptrdiff_t)start;
    while (!is_known[end] && !(courses[end] & FELL_COURSE_OUTLET))
        end += steps[courses[end] & FELL_COURSE_WAY];
    const uint32_t link = is_known[end] ? links[end] : 0;
    for (ptrdiff_t at = (ptrdiff_t)start; at != end; at += steps[courses[at] & FELL_COURSE_WAY]) {
        links[at] = link;
        is_known[at] = true;
    }
    return link;
}

static fell_status link_block(void *user, fell_block_task *task, fell_error *err)
{
    const adder *a = user;
    fell_sums sums;
    uint8_t *pending = fell_block_task_window(task, 1);
    FELL_TRY(start_sums(a, task, &sums, err));
    run_down(a, task, &sums, pending);

    const fell_rect ringed = fell_block_task_ringed(task);
    FELL_EACH_OUTER (at, ringed) {
        if (!fell_rect_has_point(task->tiling->area, at))
            continue;
        const uint32_t slot = fell_rim_slot(task->tiling, at);
        uint32_t *flow = &sums.flows[fell_block_task_index(task, at)];
        if (*flow)
            atomic_fetch_add(&a->inflows[slot], *flow);
        *flow = slot + 1;
    }
    FELL_EACH_OUTER (at, task->own)
        a->links[fell_rim_slot(task->tiling, at)] =
            follow(task, sums.courses, sums.flows, pending, fell_block_task_index(task, at));
    return FELL_OK;
}

static fell_status pass_totals(const adder *a, fell_error *err)
{
    const fell_tiling *tiling = &a->drainage->tiling;
    const size_t count = fell_rim_count(tiling);
    uint16_t *pending = fell_alloc_zeroed(&tiling->allocator, count, sizeof *pending);
    if (!pending)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < count; i++)
        if (a->links[i])
            pending[a->links[i] - 1]++;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = i; at <= i && pending[at] == 0 && a->links[at];) {
            const size_t to = a->links[at] - 1;
            atomic_fetch_add(&a->inflows[to], atomic_load(&a->inflows[at]));
            pending[to]--;
            at = to;
        }
    }
    fell_free(&tiling->allocator, pending);
    return FELL_OK;
}

static fell_status sum_block(void *user, fell_block_task *task, fell_error *err)
{
    const adder *a = user;
    fell_sums sums;
    uint8_t *pending = fell_block_task_window(task, 1);
    FELL_TRY(start_sums(a, task, &sums, err));
    FELL_EACH_OUTER (at, task->own)
        sums.flows[fell_block_task_index(task, at)] +=
            atomic_load(&a->inflows[fell_rim_slot(task->tiling, at)]);
    run_down(a, task, &sums, pending);
    return a->summing->take(a->summing->user, task, &sums, err);
}

fell_status fell_drainage_sum(fell_drainage *drainage, const fell_summing *summing, fell_error *err)
{
    fell_tiling *tiling = &drainage->tiling;
    const fell_allocator *allocator = &tiling->allocator;
    adder a = {drainage, summing,
               fell_alloc_zeroed(allocator, fell_rim_count(tiling), sizeof *a.inflows),
               fell_alloc_zeroed(allocator, fell_rim_count(tiling), sizeof *a.links)};
    fell_status status = a.inflows && a.links ? FELL_OK : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        status = fell_tiling_run(
            tiling, &(fell_block_job){link_block, &a, .stage = "linking the flow"}, err);
    if (status == FELL_OK)
        status = pass_totals(&a, err);
    fell_free(allocator, a.links);
    if (status == FELL_OK)
        status = fell_tiling_run(
            tiling, &(fell_block_job){sum_block, &a, .stage = "summing the flow"}, err);
    fell_free(allocator, (void *)a.inflows);
    return status;
}
