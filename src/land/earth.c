/*
 * The least change that meets a demand is clamp(h, L, U), where L and U are the envelopes of its
 * bounds. Each patch is applied on its own, first all lower bounds and then all upper ones, in a
 * window that grows until its rim stays put. So memory follows the reach and not the demand.
 */
#include "land/job.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_MARGIN = 8
};

typedef struct mover {
    fell_job *job;
    const fell_demand *demand;
    int32_t lowest[FELL_PATCH_ROOM], highest[FELL_PATCH_ROOM];
    uint16_t heights[FELL_PATCH_ROOM];
    FELL_ARRAY(uint16_t) window; /* As it was, then as it becomes. */
} mover;

/* A vertex with a bound on it. */
typedef struct height_bound {
    fell_point vertex;
    int32_t height;
    bool is_found;
} height_bound;

static fell_status load_patch(mover *m, size_t index, fell_error *err)
{
    const fell_rect patch = m->demand->patches[index];
    if (fell_context_canceled(m->job->ctx))
        return FELL_FAIL_CANCELED(err);
    for (size_t i = 0; i < fell_rect_size(patch); i++) {
        m->lowest[i] = INT32_MIN;
        m->highest[i] = INT32_MAX;
    }
    FELL_TRY(m->demand->bound(m->demand->user, index, m->lowest, m->highest, err));
    return fell_read(m->job->after, FELL_PLANE_HEIGHT, patch, m->heights, err);
}

static void offer(height_bound *first, fell_rect patch, size_t index, int32_t height)
{
    const fell_point vertex = {patch.x + (int32_t)(index % (size_t)patch.width),
                               patch.y + (int32_t)(index / (size_t)patch.width)};
    if (!first->is_found || fell_comes_before(vertex, first->vertex))
        *first = (height_bound){vertex, height, true};
}

static fell_rect differences(fell_window window, const uint16_t *old)
{
    fell_rect changed = {0};
    const size_t width = (size_t)window.area.width;
    for (int32_t y = 0; y < window.area.height; y++) {
        const uint16_t *now = window.values + (size_t)y * width;
        const uint16_t *was = old + (size_t)y * width;
        if (memcmp(now, was, width * sizeof *now) == 0)
            continue;
        int32_t left = 0;
        int32_t right = window.area.width;
        while (now[left] == was[left])
            left++;
        while (now[right - 1] == was[right - 1])
            right--;
        changed = fell_rect_union(
            changed, (fell_rect){window.area.x + left, window.area.y + y, right - left, 1});
    }
    return changed;
}

/* `m->heights` holds the patch as it must become. */
static fell_status drag_along(mover *m, fell_rect patch, bool upward, fell_error *err)
{
    const fell_job *job = m->job;
    for (int32_t margin = FIRST_MARGIN;; margin = fell_min(3 * margin, FELL_REACH + 1)) {
        fell_window window = {.area = fell_rect_grown(patch, margin, job->vertices)};
        const size_t count = fell_rect_size(window.area);
        if (!FELL_RESERVE(&job->allocator, &m->window, 2 * count))
            return FELL_FAIL_MEMORY(err);
        FELL_TRY(fell_read(job->after, FELL_PLANE_HEIGHT, window.area, m->window.items, err));
        window.values =
            memcpy(m->window.items + count, m->window.items, count * sizeof *window.values);
        for (int32_t y = patch.y; y < patch.y + patch.height; y++)
            memcpy(window.values + fell_rect_index(window.area, patch.x, y),
                   m->heights + fell_rect_index(patch, patch.x, y),
                   (size_t)patch.width * sizeof *m->heights);
        fell_window_close(window, upward);
        const fell_rect changed = differences(window, m->window.items);
        if (margin > FELL_REACH ||
            fell_rect_contains(window.area, fell_rect_grown(changed, 1, job->vertices)))
            return fell_edit_write(job->edit, FELL_PLANE_HEIGHT, changed,
                                   window.values +
                                       fell_rect_index(window.area, changed.x, changed.y),
                                   (size_t)window.area.width, err);
    }
}

/* Also finds the first bound that no height can meet. */
static fell_status apply(mover *m, bool upward, height_bound *impossible, bool *moved,
                         fell_error *err)
{
    *moved = false;
    for (size_t index = 0; index < m->demand->count; index++) {
        const fell_rect patch = m->demand->patches[index];
        FELL_TRY(load_patch(m, index, err));
        bool differs = false;
        for (size_t i = 0; i < fell_rect_size(patch); i++) {
            if (m->lowest[i] > UINT16_MAX || m->highest[i] < 0)
                offer(impossible, patch, i, m->highest[i] < 0 ? m->highest[i] : m->lowest[i]);
            const int32_t height = upward ? fell_max(m->heights[i], m->lowest[i])
                                          : fell_min(m->heights[i], m->highest[i]);
            differs |= height != m->heights[i];
            m->heights[i] = (uint16_t)height;
        }
        *moved |= differs;
        if (differs && !impossible->is_found)
            FELL_TRY(drag_along(m, patch, upward, err));
        fell_context_progress(m->job->ctx, upward ? "raising" : "lowering", index + 1,
                              m->demand->count);
    }
    return FELL_OK;
}

/* The first bound that holds `vertex` up, or down, at `height`. */
static fell_status find_cause(mover *m, fell_point vertex, int32_t height, bool holds_up,
                              height_bound *cause, fell_error *err)
{
    for (size_t index = 0; index < m->demand->count; index++) {
        const fell_rect patch = m->demand->patches[index];
        FELL_TRY(load_patch(m, index, err));
        for (int32_t y = 0, i = 0; y < patch.height; y++) {
            for (int32_t x = 0; x < patch.width; x++, i++) {
                const fell_point away = {patch.x + x - vertex.x, patch.y + y - vertex.y};
                const int32_t slack =
                    FELL_MAX_STEP * fell_max(fell_max(away.x, -away.x), fell_max(away.y, -away.y));
                if (holds_up ? m->lowest[i] >= height + slack : m->highest[i] <= height - slack)
                    offer(cause, patch, (size_t)i, holds_up ? m->lowest[i] : m->highest[i]);
            }
        }
    }
    return FELL_OK;
}

/* Lowering came last, so only a lower bound can be unmet. */
static fell_status check_conflicts(mover *m, fell_error *err)
{
    height_bound unmet = {0};
    for (size_t index = 0; index < m->demand->count; index++) {
        FELL_TRY(load_patch(m, index, err));
        for (size_t i = 0; i < fell_rect_size(m->demand->patches[index]); i++)
            if (m->heights[i] < m->lowest[i])
                offer(&unmet, m->demand->patches[index], i, m->lowest[i]);
    }
    if (!unmet.is_found)
        return FELL_OK;

    height_bound cause = {0};
    FELL_TRY(find_cause(m, unmet.vertex, unmet.height - 1, false, &cause, err));
    fell_error_set(err, FELL_ERROR_REFUSED,
                   "conflict at vertex %d,%d: it cannot be at %.1f m while %d,%d is at %.1f m",
                   unmet.vertex.x, unmet.vertex.y, unmet.height / 10.0, cause.vertex.x,
                   cause.vertex.y, cause.height / 10.0);
    fell_error_hint(
        err, "the corners of a tile differ by at most 10 m; try a gentler grade or wider bends");
    return fell_job_refuse(m->job, FELL_REFUSAL_CONFLICT, unmet.vertex, err);
}

static fell_status refuse_obstacle(mover *m, const fell_obstacle *obstacle, fell_error *err)
{
    height_bound cause = {0};
    FELL_TRY(
        find_cause(m, obstacle->vertex, obstacle->to, obstacle->to > obstacle->from, &cause, err));
    char words[64] = "";
    if (cause.vertex.x != obstacle->vertex.x || cause.vertex.y != obstacle->vertex.y)
        snprintf(words, sizeof words, "for %d,%d to be at %.1f m", cause.vertex.x, cause.vertex.y,
                 cause.height / 10.0);
    return fell_job_refuse_obstacle(m->job, obstacle, words, err);
}

static fell_status move(mover *m, fell_error *err)
{
    height_bound impossible = {0};
    bool moved;
    FELL_TRY(apply(m, true, &impossible, &moved, err));
    if (impossible.is_found) {
        fell_error_set(err, FELL_ERROR_REFUSED,
                       "vertex %d,%d would be at %.1f m, outside the range of 0 to 6553.5 m",
                       impossible.vertex.x, impossible.vertex.y, impossible.height / 10.0);
        return fell_job_refuse(m->job, FELL_REFUSAL_RANGE, impossible.vertex, err);
    }

    FELL_TRY(apply(m, false, &impossible, &moved, err));
    if (moved)
        FELL_TRY(check_conflicts(m, err));

    fell_obstacle obstacle;
    FELL_TRY(fell_job_settle(m->job, &obstacle, err));
    return obstacle.locks ? refuse_obstacle(m, &obstacle, err) : FELL_OK;
}

fell_status fell_job_move_earth(fell_job *job, const fell_demand *demand, fell_error *err)
{
    mover *m = fell_alloc(&job->allocator, 1, sizeof *m);
    if (!m)
        return FELL_FAIL_MEMORY(err);
    m->job = job;
    m->demand = demand;
    memset(&m->window, 0, sizeof m->window);
    const fell_status status = move(m, err);
    fell_free(&job->allocator, m->window.items);
    fell_free(&job->allocator, m);
    return status;
}
