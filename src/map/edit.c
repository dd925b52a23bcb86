#include "map/model.h"
#include "map/palette.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/georeference.h>
#include <fellmap/internal/rect.h>
#include <fellmap/internal/tracking.h>

#include <string.h>

fell_status fell_edit_begin(fell_map *map, const char *label, fell_edit **edit, fell_error *err)
{
    *edit = NULL;
    if (map->edit)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map already has an open edit");

    const fell_store *store = map->store;
    fell_edit *made = fell_alloc(&store->allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    *made = (fell_edit){
        .map = map,
        .view = {.map = map, .edit = made, .header = &made->step.other},
        .step = {.label = fell_copy_text(&store->allocator, label, label ? strlen(label) : 0)},
        .location_names = store->location_names.list.count,
    };
    if (!made->step.label ||
        !fell_header_copy(&made->step.other, &store->header, &store->allocator)) {
        fell_edit_abort(made);
        return FELL_FAIL_MEMORY(err);
    }
    *edit = map->edit = made;
    return FELL_OK;
}

static void end(fell_edit *edit, bool committed)
{
    fell_store *store = edit->map->store;
    fell_dirty_chunks_release(edit, committed);
    if (!committed) {
        fell_step_release(&edit->step, &store->allocator);
        fell_names_truncate(&store->palette, &store->allocator, edit->map->palette_size);
        fell_names_truncate(&store->location_names, &store->allocator, edit->location_names);
    }
    edit->map->edit = NULL;
    fell_free(&store->allocator, edit);
}

void fell_edit_abort(fell_edit *edit)
{
    if (edit)
        end(edit, false);
}

static fell_status check_usable(const fell_edit *edit, fell_error *err)
{
    const fell_status spoiled = edit->spoiled;
    if (spoiled != FELL_OK)
        return FELL_FAIL(err, spoiled, "an earlier change in this edit failed");
    return FELL_OK;
}

static fell_status collect_changes(const fell_context *ctx, fell_edit *edit, fell_error *err)
{
    FELL_TRY(check_usable(edit, err));
    FELL_TRY(fell_dirty_chunks_spill(edit, err));
    if (edit->map->store->keeps_overviews)
        FELL_TRY(fell_edit_update_overviews(ctx, edit, err));
    fell_step *step = &edit->step;
    if (!FELL_RESERVE(&edit->map->store->allocator, &step->changes, edit->dirty_chunks.count))
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < edit->dirty_chunks.count; i++)
        if (edit->dirty_chunks.items[i].change.after != edit->dirty_chunks.items[i].change.before)
            step->changes.items[step->changes.count++] = edit->dirty_chunks.items[i].change;
    return FELL_OK;
}

fell_status fell_edit_commit_in(const fell_context *ctx, fell_edit *edit, fell_error *err)
{
    fell_map *map = edit->map;
    fell_store *store = map->store;
    fell_status status = collect_changes(ctx, edit, err);
    const bool is_step =
        edit->step.changes.count > 0 || !fell_header_equal(&edit->step.other, &store->header);
    if (status == FELL_OK && is_step)
        status = store->ops->commit(store, &edit->step, err);
    if (status == FELL_OK) {
        map->palette_size = store->palette.list.count;
        map->quiet = !is_step;
    }
    end(edit, status == FELL_OK && is_step);
    return status;
}

fell_status fell_edit_commit(fell_edit *edit, fell_error *err)
{
    return fell_edit_commit_in(NULL, edit, err);
}

const fell_view *fell_edit_view(const fell_edit *edit)
{
    return &edit->view;
}

fell_status fell_edit_intern(fell_edit *edit, const fell_palette_entry *entry, uint16_t *index,
                             fell_error *err)
{
    fell_store *store = edit->map->store;
    return fell_palette_intern(&store->palette, &store->allocator, entry, index, err);
}

fell_status fell_edit_check_area(const fell_edit *edit, fell_plane plane, fell_rect area,
                                 fell_error *err)
{
    FELL_TRY(check_usable(edit, err));
    fell_header header = edit->step.other;
    FELL_TRY(fell_header_check_area(&header, plane, area, err));
    header.planes |= 1U << plane;
    return fell_header_check_size(&header, header.width, header.height, err);
}

static fell_status check_terrain(const fell_edit *edit, uint16_t index, fell_error *err)
{
    if (index >= fell_view_palette_size(&edit->view))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the palette has no entry %d", index);
    return FELL_OK;
}

fell_status fell_edit_write(fell_edit *edit, fell_plane plane, fell_rect area,
                            const uint16_t *values, size_t stride, fell_error *err)
{
    FELL_TRY(fell_edit_check_area(edit, plane, area, err));
    if (plane == FELL_PLANE_TERRAIN)
        FELL_TRY(
            check_terrain(edit, fell_values_largest(values, stride, area.width, area.height), err));

    fell_chunk_walk walk = fell_chunk_walk_start(&edit->step.other, plane, area);
    while (fell_chunk_walk_next(&walk)) {
        uint16_t *to;
        edit->spoiled = fell_dirty_chunks_open(edit, walk.key, walk.part, &to, err);
        FELL_TRY(edit->spoiled);
        fell_values_copy(to, FELL_CHUNK_SIDE,
                         values + fell_values_offset(walk.offset.x, walk.offset.y, stride), stride,
                         walk.part.width, walk.part.height);
        edit->step.other.planes |= 1U << plane;
    }
    return FELL_OK;
}

static fell_status fill_part(fell_edit *edit, fell_chunk_key key, fell_rect part, uint16_t value,
                             fell_error *err)
{
    if (part.width == FELL_CHUNK_SIDE && part.height == FELL_CHUNK_SIDE)
        return fell_dirty_chunks_replace(edit, key, value, err);
    uint16_t *to;
    FELL_TRY(fell_dirty_chunks_open(edit, key, part, &to, err));
    fell_values_fill(to, FELL_CHUNK_SIDE, value, part.width, part.height);
    return FELL_OK;
}

fell_status fell_edit_fill(fell_edit *edit, fell_plane plane, fell_rect area, uint16_t value,
                           fell_error *err)
{
    FELL_TRY(fell_edit_check_area(edit, plane, area, err));
    if (plane == FELL_PLANE_TERRAIN)
        FELL_TRY(check_terrain(edit, value, err));
    fell_chunk_walk walk = fell_chunk_walk_start(&edit->step.other, plane, area);
    while (fell_chunk_walk_next(&walk)) {
        edit->spoiled = fill_part(edit, walk.key, walk.part, value, err);
        FELL_TRY(edit->spoiled);
        edit->step.other.planes |= 1U << plane;
    }
    return FELL_OK;
}

/* Cropped chunks keep their values, so whatever comes into view must be overwritten. */
static fell_status fill_around(fell_edit *edit, fell_plane plane, fell_rect old, uint16_t value,
                               fell_error *err)
{
    const fell_rect all = fell_view_bounds(&edit->view, plane);
    const fell_rect kept = fell_rect_intersection(all, old);
    const int32_t right = kept.x + kept.width;
    const int32_t bottom = kept.y + kept.height;
    const fell_rect sides[] = {
        {0, 0, all.width, kept.y},
        {0, kept.y, kept.x, kept.height},
        {right, kept.y, all.width - right, kept.height},
        {0, bottom, all.width, all.height - bottom},
    };
    for (size_t i = 0; i < FELL_COUNT(sides); i++)
        FELL_TRY(fell_edit_fill(edit, plane, sides[i], value, err));
    return FELL_OK;
}

static void move_locations(fell_header *header, int32_t dx, int32_t dy)
{
    size_t kept = 0;
    for (size_t i = 0; i < header->locations.count; i++) {
        fell_location location = header->locations.items[i];
        location.cell.x += dx;
        location.cell.y += dy;
        if (fell_rect_has_point(fell_header_bounds(header, FELL_PLANE_TERRAIN), location.cell))
            header->locations.items[kept++] = location;
    }
    header->locations.count = kept;
}

static bool is_near_origin(int64_t position)
{
    return position > -FELL_MAX_ORIGIN && position < FELL_MAX_ORIGIN;
}

/* The header has changed by now, so a failure spoils the edit. */
static fell_status shift_records(fell_edit *edit, fell_margins margins, fell_error *err)
{
    const fell_grid grid = fell_view_grid(&edit->view);
    const fell_motion shift = {
        .grid = grid, .shift = fell_to_lattice(grid, (fell_point){margins.left, margins.top})};
    const fell_affine back = fell_affine_of_grid(-margins.left, -margins.top, 1, 1);

    fell_status status = fell_edit_add_past_motion(edit, &shift, err);
    if (status == FELL_OK)
        status = fell_edit_move_georeference(edit, &back, err);
    if (status != FELL_OK)
        edit->spoiled = status;
    return status;
}

fell_status fell_edit_resize(fell_edit *edit, fell_margins margins, uint16_t terrain,
                             fell_error *err)
{
    fell_header *header = &edit->step.other;
    const fell_header old = *header;
    const int64_t width = (int64_t)old.width + margins.left + margins.right;
    const int64_t height = (int64_t)old.height + margins.top + margins.bottom;
    FELL_TRY(check_usable(edit, err));
    FELL_TRY(check_terrain(edit, terrain, err));
    FELL_TRY(fell_header_check_size(header, width, height, err));
    if (fell_view_has_record(&edit->view, FELL_RECORD_ROUTES))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only fell_land_reshape can move a map's routes");
    if (old.grid == FELL_GRID_HEX && margins.left % 2 != 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a hex map's left edge moves by even amounts");
    if (!is_near_origin(margins.left) || !is_near_origin((int64_t)old.origin.x - margins.left) ||
        !is_near_origin(margins.top) || !is_near_origin((int64_t)old.origin.y - margins.top))
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map's edge moves by less than %d cells in all",
                         FELL_MAX_ORIGIN);

    header->width = (int32_t)width;
    header->height = (int32_t)height;
    header->origin = (fell_point){old.origin.x - margins.left, old.origin.y - margins.top};
    move_locations(header, margins.left, margins.top);
    for (fell_plane plane = 0; plane < FELL_PLANE_COUNT; plane++) {
        const fell_rect was =
            fell_rect_moved(fell_header_bounds(&old, plane), margins.left, margins.top);
        if (fell_view_has_plane(&edit->view, plane))
            FELL_TRY(fill_around(edit, plane, was, plane == FELL_PLANE_TERRAIN ? terrain : 0, err));
    }
    return shift_records(edit, margins, err);
}

static fell_status insert_location(fell_edit *edit, size_t index, const char *name, fell_point cell,
                                   fell_error *err)
{
    fell_store *store = edit->map->store;
    fell_header *header = &edit->step.other;
    const size_t length = strlen(name);
    if (length == 0 || length > FELL_MAX_NAME)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a location's name has 1 to %d bytes",
                         FELL_MAX_NAME);
    if (header->locations.count == FELL_MAX_LOCATIONS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map has at most %d locations",
                         FELL_MAX_LOCATIONS);

    size_t number;
    if (!FELL_RESERVE(&store->allocator, &header->locations, 1) ||
        !fell_names_intern(&store->location_names, &store->allocator, name, length, &number))
        return FELL_FAIL_MEMORY(err);

    fell_location *at = header->locations.items + index;
    memmove(at + 1, at, (header->locations.count++ - index) * sizeof *at);
    *at = (fell_location){store->location_names.list.items[number].text, cell};
    return FELL_OK;
}

fell_status fell_edit_set_location(fell_edit *edit, const char *name, const fell_point *cell,
                                   fell_error *err)
{
    fell_header *header = &edit->step.other;
    FELL_TRY(check_usable(edit, err));
    if (cell && !fell_rect_has_point(fell_header_bounds(header, FELL_PLANE_TERRAIN), *cell))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "location '%s' at %d,%d is outside the %dx%d map", name, cell->x, cell->y,
                         header->width, header->height);

    size_t index;
    if (!fell_header_find_location(header, name, &index))
        return cell ? insert_location(edit, index, name, *cell, err) : FELL_OK;

    fell_location *at = header->locations.items + index;
    if (cell)
        at->cell = *cell;
    else
        memmove(at, at + 1, (--header->locations.count - index) * sizeof *at);
    return FELL_OK;
}
