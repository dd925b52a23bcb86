/* Makes any heights keep the slope rule. A block's result depends only on what is within reach. */
#include "base/integer.h"
#include "land/envelope.h"
#include "land/scratch.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    SIDE = 1024 /* More than FELL_REACH, so only a block's eight neighbors bear on it. */
};

typedef struct slope_finding {
    uint16_t lowest, highest;
    bool is_illegal;
    fell_repairs repairs;
} slope_finding;

typedef struct repairer {
    const fell_view *view;
    fell_repair how;
    fell_blocks blocks;
    slope_finding *findings;
    fell_scratch scratch;
} repairer;

static fell_status inspect(void *user, fell_batch *batch, size_t block, int worker, fell_error *err)
{
    (void)batch;
    repairer *r = user;
    const fell_rect own = fell_block_at(&r->blocks, block);
    fell_window window = {.area = fell_rect_grown(own, 1, r->blocks.bounds)};
    const size_t count = fell_rect_size(window.area);
    window.values = fell_scratch_get(&r->scratch, worker, count * sizeof *window.values);
    if (!window.values)
        return FELL_FAIL_MEMORY(err);

    FELL_TRY(fell_view_read(r->view, FELL_PLANE_HEIGHT, window.area, window.values,
                            (size_t)window.area.width, err));
    uint16_t lowest = UINT16_MAX;
    uint16_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = window.values[i] < lowest ? window.values[i] : lowest;
        highest = window.values[i] > highest ? window.values[i] : highest;
    }

    r->findings[block] =
        (slope_finding){lowest, highest, .is_illegal = !fell_window_is_legal(window)};
    return FELL_OK;
}

/* How far around the block a height may bear on it. 0 if all there keeps the rule. */
static int32_t margin_of(const repairer *r, size_t block)
{
    const int32_t columns = r->blocks.columns;
    const fell_rect near =
        fell_rect_grown((fell_rect){(int32_t)block % columns, (int32_t)block / columns, 1, 1}, 1,
                        (fell_rect){0, 0, columns, r->blocks.rows});
    int32_t lowest = UINT16_MAX;
    int32_t highest = 0;
    bool is_illegal = false;
    for (int32_t y = near.y; y < near.y + near.height; y++) {
        for (int32_t x = near.x; x < near.x + near.width; x++) {
            const slope_finding *found = &r->findings[y * columns + x];
            lowest = fell_min(lowest, found->lowest);
            highest = fell_max(highest, found->highest);
            is_illegal |= found->is_illegal;
        }
    }
    return is_illegal ? (highest - lowest) / FELL_MAX_STEP + 1 : 0;
}

static fell_status mend(void *user, fell_batch *batch, size_t block, int worker, fell_error *err)
{
    repairer *r = user;
    const int32_t margin = margin_of(r, block);
    if (margin == 0)
        return FELL_OK;

    const fell_rect own = fell_block_at(&r->blocks, block);
    const fell_rect area = fell_rect_grown(own, margin, r->blocks.bounds);
    const size_t count = fell_rect_size(area);
    uint16_t *old = fell_scratch_get(&r->scratch, worker, 3 * count * sizeof *old);
    if (!old)
        return FELL_FAIL_MEMORY(err);

    FELL_TRY(fell_view_read(r->view, FELL_PLANE_HEIGHT, area, old, (size_t)area.width, err));
    uint16_t *mended = memcpy(old + count, old, count * sizeof *old);
    fell_window_close((fell_window){area, mended}, r->how != FELL_REPAIR_CUT);
    if (r->how == FELL_REPAIR_BALANCED) {
        uint16_t *cut = memcpy(mended + count, old, count * sizeof *old);
        fell_window_close((fell_window){area, cut}, false);
        for (size_t i = 0; i < count; i++)
            mended[i] = (uint16_t)((mended[i] + cut[i]) / 2);
    }

    fell_repairs repairs = {0};
    for (int32_t y = own.y; y < own.y + own.height; y++) {
        for (size_t i = fell_rect_index(area, own.x, y), end = i + (size_t)own.width; i < end;
             i++) {
            repairs.moved += mended[i] != old[i];
            repairs.farthest =
                fell_max(repairs.farthest, fell_max(mended[i] - old[i], old[i] - mended[i]));
        }
    }

    r->findings[block].repairs = repairs;
    return fell_batch_put(batch, FELL_PLANE_HEIGHT, mended + fell_rect_index(area, own.x, own.y),
                          (size_t)area.width, err);
}

fell_status fell_land_repair(const fell_context *ctx, fell_edit *edit, fell_repair how,
                             fell_repairs *repairs, fell_error *err)
{
    fell_repairs unwanted;
    repairs = repairs ? repairs : &unwanted;
    *repairs = (fell_repairs){0};
    if (how == FELL_REPAIR_NONE)
        return FELL_OK;

    repairer r = {fell_edit_view(edit), how, .scratch = {.allocator = fell_context_allocator(ctx)}};
    r.blocks = fell_view_blocks(r.view, FELL_PLANE_HEIGHT, SIDE, NULL);
    const size_t count = (size_t)r.blocks.columns * (size_t)r.blocks.rows;
    r.findings = fell_alloc_zeroed(&r.scratch.allocator, count, sizeof *r.findings);
    if (!r.findings)
        return FELL_FAIL_MEMORY(err);

    fell_status status =
        fell_edit_pass(ctx, edit, &(fell_pass){r.blocks, inspect, &r, "checking"}, err);
    if (status == FELL_OK)
        status = fell_edit_pass(ctx, edit, &(fell_pass){r.blocks, mend, &r, "repairing"}, err);

    for (size_t i = 0; i < count; i++) {
        repairs->moved += r.findings[i].repairs.moved;
        repairs->farthest = fell_max(repairs->farthest, r.findings[i].repairs.farthest);
    }

    fell_free(&r.scratch.allocator, r.findings);
    fell_scratch_release(&r.scratch);
    return status;
}
