/* The sea of new land, and its shore. */
#include "base/bytes.h"
#include "land/water/regions.h"
#include "land/water/water.h"
#include "map/model.h"

#include <string.h>

enum {
    AT_EDGE = FELL_FIRST_TRAIT
};

static uint8_t is_low(uint16_t height)
{
    return height < FELL_SEA_LEVEL;
}

static void describe_row(const uint16_t *row, const uint16_t *above, ptrdiff_t width,
                         uint8_t *restrict cells)
{
    for (ptrdiff_t x = 0; x < width; x++) {
        const uint8_t northwest =
            is_low(above[x - 1]) &
            is_low(fell_tile_center(above[x - 1], above[x], row[x - 1], row[x]));
        const uint8_t northeast =
            is_low(above[x + 1]) &
            is_low(fell_tile_center(above[x + 1], above[x], row[x + 1], row[x]));
        const uint8_t cell =
            (uint8_t)(FELL_MEMBER | is_low(row[x - 1]) * FELL_LINK_WEST |
                      northwest * FELL_LINK_NORTHWEST | is_low(above[x]) * FELL_LINK_NORTH |
                      northeast * FELL_LINK_NORTHEAST);
        cells[x] = is_low(row[x]) ? cell : 0;
    }
}

static fell_status describe(void *user, fell_block_task task, uint8_t *cells, uint16_t *heights,
                            fell_error *err)
{
    (void)user;
    memset(heights, UINT8_MAX, task.tiling->cells * sizeof *heights);
    FELL_TRY(fell_block_task_read(&task, FELL_PLANE_HEIGHT, true, heights, err));
    for (int32_t y = 0; y < task.own.height; y++) {
        const size_t start = fell_block_task_row(&task, y);
        describe_row(heights + start, heights + start - task.tiling->stride, task.own.width,
                     cells + start);
    }
    FELL_EACH_OUTER (at, task.own)
        if (fell_is_outer(task.tiling->area, at) && cells[fell_block_task_index(&task, at)])
            cells[fell_block_task_index(&task, at)] |= AT_EDGE;
    return FELL_OK;
}

static fell_status wet_connected(void *user, fell_block_task *task, fell_error *err)
{
    uint16_t *water =
        memset(fell_block_task_window(task, sizeof *water), 0, task->tiling->cells * sizeof *water);
    const fell_parts *parts;
    FELL_TRY(fell_regions_read(user, *task, &parts, err));
    for (const fell_run *run = parts->runs.items; run < parts->runs.items + parts->runs.count;
         run++)
        if (parts->regions.items[run->region].traits & AT_EDGE)
            for (size_t i = run->start, end = i + run->length; i < end; i++)
                water[i] = FELL_SEA_LEVEL;
    return fell_block_task_put(task, FELL_PLANE_WATER, water, err);
}

static fell_status wet_all(void *user, fell_block_task *task, fell_error *err)
{
    (void)user;
    uint16_t *values = fell_block_task_window(task, sizeof *values);
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_HEIGHT, false, values, err));
    for (int32_t y = 0; y < task->own.height; y++)
        for (size_t i = fell_block_task_row(task, y), end = i + (size_t)task->own.width; i < end;
             i++)
            values[i] = is_low(values[i]) ? FELL_SEA_LEVEL : 0;
    return fell_block_task_put(task, FELL_PLANE_WATER, values, err);
}

/* A vertex is a corner of a tile with wet and dry corners if any neighbor differs from it. */
static fell_status lock_shore(void *user, fell_block_task *task, fell_error *err)
{
    (void)user;
    const fell_tiling *tiling = task->tiling;
    uint16_t value;
    if (fell_view_is_uniform(tiling->view, FELL_PLANE_WATER,
                             fell_rect_grown(task->own, 1, tiling->area), &value))
        return FELL_OK;

    uint16_t *water = fell_block_task_window(task, sizeof *water);
    uint16_t *locks = fell_block_task_window(task, sizeof *locks);
    FELL_TRY(fell_view_sample(tiling->view, FELL_PLANE_WATER, 1, fell_block_task_ringed(task),
                              water, tiling->stride, err));
    FELL_TRY(fell_block_task_read(task, FELL_PLANE_LOCKS, false, locks, err));
    for (int32_t y = 0; y < task->own.height; y++) {
        const uint16_t *here = water + fell_block_task_row(task, y);
        uint16_t *restrict row = locks + fell_block_task_row(task, y);
        for (int way = 0; way < FELL_WAYS; way++) {
            const uint16_t *others = here + tiling->steps[way];
            for (size_t x = 0; x < (size_t)task->own.width; x++)
                row[x] |= here[x] != others[x] ? FELL_LOCK_SHORE : 0;
        }
    }
    return fell_block_task_put(task, FELL_PLANE_LOCKS, locks, err);
}

static fell_status flood(fell_regions *regions, fell_edit *edit, fell_sea sea, fell_error *err)
{
    fell_tiling *tiling = regions->tiling;
    uint16_t height;
    if (fell_view_is_uniform(tiling->view, FELL_PLANE_HEIGHT, tiling->area, &height))
        return is_low(height)
                   ? fell_edit_fill(edit, FELL_PLANE_WATER, tiling->area, FELL_SEA_LEVEL, err)
                   : FELL_OK;

    if (sea == FELL_SEA_CONNECTED)
        FELL_TRY(fell_regions_find(regions, "finding the sea", err));
    FELL_TRY(fell_tiling_run(tiling,
                             &(fell_block_job){sea == FELL_SEA_ALL ? wet_all : wet_connected,
                                               regions, "flooding", .edit = edit},
                             err));
    return fell_tiling_run(
        tiling, &(fell_block_job){lock_shore, NULL, "locking the shore", .edit = edit}, err);
}

fell_status fell_land_flood(const fell_context *ctx, fell_edit *edit, fell_sea sea, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    if (sea != FELL_SEA_ALL && sea != FELL_SEA_CONNECTED && sea != FELL_SEA_NONE)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no kind of sea %d", (int)sea);
    if (!fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has no heights");
    if (fell_has_sea(view) ||
        !fell_is_blank(view, FELL_PLANE_WATER, fell_view_bounds(view, FELL_PLANE_WATER)))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the land has its water already");
    if (sea == FELL_SEA_NONE)
        return FELL_OK;

    const uint8_t little_endian[4] = {(uint8_t)sea};
    FELL_TRY(
        fell_edit_set_record(edit, FELL_RECORD_WATERS, little_endian, sizeof little_endian, err));

    fell_tiling tiling = fell_tiling_start(ctx, view, 0, NULL);
    fell_regions regions = {&tiling, .describe = describe};
    const fell_status status = flood(&regions, edit, sea, err);
    fell_regions_release(&regions);
    fell_scratch_release(&tiling.scratch);

    /* Half a sea must not be committed. */
    edit->spoiled = status;
    return status;
}

fell_status fell_view_sea(const fell_view *view, fell_sea *sea, fell_error *err)
{
    fell_bytes bytes;
    FELL_TRY(fell_view_record(view, FELL_RECORD_WATERS, &bytes, err));
    fell_record_unpacker from = {bytes.data, bytes.size, false};
    *sea = bytes.size ? (fell_sea)fell_unpack_number(&from, FELL_SEA_ALL, FELL_SEA_CONNECTED)
                      : FELL_SEA_NONE;
    fell_view_release_record(view, &bytes);
    return FELL_OK;
}
