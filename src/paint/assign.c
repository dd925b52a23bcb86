/* Makes a map equal to another, inside an edit, so that it keeps its history. */
#include "paint/cells.h"

#include <fellmap/internal/blocks.h>

static fell_status copy_plane(const fell_context *ctx, fell_translation *terrain, fell_plane plane,
                              uint16_t *values, fell_error *err)
{
    const fell_blocks blocks =
        fell_view_blocks(fell_edit_view(terrain->edit), plane, FELL_CHUNK_SIDE, NULL);
    for (size_t block = 0; block < fell_blocks_count(&blocks); block++) {
        const fell_rect area = fell_block_at(&blocks, block);
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(fell_view_read(terrain->from, plane, area, values, (size_t)area.width, err));
        for (int32_t i = 0; plane == FELL_PLANE_TERRAIN && i < area.width * area.height; i++)
            FELL_TRY(fell_translation_apply(terrain, &values[i], err));
        FELL_TRY(fell_edit_write(terrain->edit, plane, area, values, (size_t)area.width, err));
    }
    return FELL_OK;
}

static fell_status copy_locations(fell_edit *edit, const fell_view *view, fell_error *err)
{
    size_t count;
    for (const fell_location *at;
         (at = fell_view_locations(fell_edit_view(edit), &count)) && count > 0;)
        FELL_TRY(fell_edit_set_location(edit, at[count - 1].name, NULL, err));
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        FELL_TRY(fell_edit_set_location(edit, at->name, &at->cell, err));
    return FELL_OK;
}

static fell_status assign(const fell_context *ctx, fell_translation *terrain, uint16_t *values,
                          fell_error *err)
{
    fell_edit *edit = terrain->edit;
    const fell_view *view = terrain->from;
    const fell_rect old = fell_view_bounds(fell_edit_view(edit), FELL_PLANE_TERRAIN);
    const fell_rect now = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    FELL_TRY(fell_edit_set_record(edit, FELL_RECORD_ROUTES, NULL, 0, err));
    FELL_TRY(fell_edit_resize(
        edit, (fell_margins){0, 0, now.width - old.width, now.height - old.height}, 0, err));

    for (fell_plane plane = 0; plane <= FELL_PLANE_LOCKS; plane++)
        if (fell_view_has_plane(view, plane) || fell_view_has_plane(fell_edit_view(edit), plane))
            FELL_TRY(copy_plane(ctx, terrain, plane, values, err));
    FELL_TRY(fell_edit_copy_records(edit, view, FELL_RECORD_OBJECTS, FELL_RECORD_WATERS, err));
    FELL_TRY(
        fell_edit_copy_records(edit, view, FELL_RECORD_GEOREFERENCE, FELL_RECORD_COUNT - 1, err));
    return copy_locations(edit, view, err);
}

fell_status fell_edit_assign(const fell_context *ctx, fell_edit *edit, const fell_view *view,
                             fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_translation terrain = {.edit = edit, .from = view};
    uint16_t *values = fell_alloc(&allocator, FELL_CHUNK_VALUES, sizeof *values);
    fell_status status = values ? fell_translation_start(&terrain, err) : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        status = assign(ctx, &terrain, values, err);
    fell_translation_release(&terrain);
    fell_free(&allocator, values);
    return status;
}
