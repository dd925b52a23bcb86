/* Resizing, flipping and turning are one job: each new cell is looked up in the committed map. */
#include "map/model.h"
#include "paint/cells.h"

#include <fellmap/internal/conventions.h>
#include <fellmap/internal/georeference.h>
#include <fellmap/internal/tracking.h>

enum {
    BLOCK = 64,
    SOURCE_BLOCK = 2 * BLOCK, /* Holds a block that is turned by any angle. */
};

typedef struct reshaper {
    const fell_context *ctx;
    fell_edit *edit;
    const fell_view *source;
    const fell_reshaping *options;
    fell_turning turning;
    fell_translation inside, outside;
    uint16_t *buffer;
    uint16_t continued_marks;
} reshaper;

static fell_palette_entry continue_edge(void *user, const fell_palette_entry *entry)
{
    reshaper *r = user;
    if (r->options->fill)
        return *r->options->fill;

    /* The corners that a slanted map leaves are not for play. */
    const fell_conventions *conventions = fell_terrain_set_conventions(r->options->terrain);
    const char *corner = r->options->is_mask ? conventions->transparent : conventions->off_map;
    if (corner && r->options->degrees % 180 != 0)
        return fell_entry_split(corner, &r->turning.storage);

    const fell_palette_entry border = fell_entry_as_border(r->options->terrain, entry);
    return fell_turn_entry(&r->turning, &border);
}

static fell_status choose_turn(const fell_view *view, const fell_reshaping *options,
                               fell_motion *motion, fell_error *err)
{
    const int sides = fell_grid_sides(fell_view_grid(view));
    if (options->degrees % (360 / sides) != 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a %s map turns by multiples of %d degrees",
                         sides == 6 ? "hex" : "square", 360 / sides);
    const int32_t degrees =
        options->degrees % 360 + 360 + (options->flip == FELL_FLIP_VERTICAL ? 180 : 0);
    *motion = (fell_motion){fell_view_grid(view),
                            options->flip != FELL_FLIP_NONE,
                            degrees / (360 / sides) % sides,
                            {0, 0}};
    return FELL_OK;
}

/* Sets the motion's shift, so that the cells for play stay so, and gives the new size. */
static fell_status place(const fell_view *view, fell_margins margins, fell_motion *motion,
                         fell_point *size, fell_error *err)
{
    const int32_t border =
        fell_rect_is_empty(fell_view_playable(view)) ? 0 : fell_view_border(view);
    const fell_rect kept =
        border ? fell_view_playable(view) : fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const int32_t amounts[] = {margins.left, margins.top, margins.right, margins.bottom};
    for (size_t i = 0; i < FELL_COUNT(amounts); i++)
        if (amounts[i] < -FELL_MAX_SIDE || amounts[i] > FELL_MAX_SIDE)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map is at most %d cells a side",
                             FELL_MAX_SIDE);

    const int32_t across = border + margins.left - fell_motion_of_rect(motion, kept).x;
    motion->shift = fell_to_lattice(motion->grid, (fell_point){across, 0});
    const fell_rect image = fell_motion_of_rect(motion, kept);
    motion->shift =
        fell_to_lattice(motion->grid, (fell_point){across, border + margins.top - image.y});
    *size = (fell_point){image.width + margins.left + margins.right,
                         image.height + margins.top + margins.bottom};
    if (size->x < 1 || size->y < 1)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "that would crop all of the %dx%d map",
                         kept.width, kept.height);
    *size = (fell_point){size->x + 2 * border, size->y + 2 * border};
    return FELL_OK;
}

fell_status fell_view_reshaped_size(const fell_view *view, const fell_reshaping *reshaping,
                                    fell_point *size, fell_error *err)
{
    fell_motion motion;
    FELL_TRY(choose_turn(view, reshaping, &motion, err));
    FELL_TRY(place(view, reshaping->margins, &motion, size, err));
    const int32_t border =
        fell_rect_is_empty(fell_view_playable(view)) ? 0 : fell_view_border(view);
    *size = (fell_point){size->x - 2 * border, size->y - 2 * border};
    return FELL_OK;
}

static fell_point nearest_in(fell_rect area, fell_point cell)
{
    return (fell_point){fell_clamp(cell.x, area.x, area.x + area.width - 1),
                        fell_clamp(cell.y, area.y, area.y + area.height - 1)};
}

static fell_status copy_block(reshaper *r, fell_plane plane, const fell_motion *back,
                              fell_rect block, fell_error *err)
{
    const fell_rect old = fell_view_bounds(r->source, plane);
    const fell_rect wanted = fell_motion_of_rect(back, block);
    const fell_point first = nearest_in(old, (fell_point){wanted.x, wanted.y});
    const fell_point last =
        nearest_in(old, (fell_point){wanted.x + wanted.width - 1, wanted.y + wanted.height - 1});
    const fell_rect read = {first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
    FELL_TRY(fell_view_read(r->source, plane, read, r->buffer, SOURCE_BLOCK, err));

    uint16_t values[BLOCK][BLOCK];
    for (int32_t y = 0; y < block.height; y++) {
        for (int32_t x = 0; x < block.width; x++) {
            const fell_point from =
                fell_motion_of_cell(back, (fell_point){block.x + x, block.y + y});
            const fell_point near = nearest_in(read, from);
            const bool inside = near.x == from.x && near.y == from.y;
            values[y][x] = r->buffer[(near.y - read.y) * SOURCE_BLOCK + near.x - read.x];
            if (plane == FELL_PLANE_TERRAIN)
                FELL_TRY(
                    fell_translation_apply(inside ? &r->inside : &r->outside, &values[y][x], err));
            else if (!inside && (plane == FELL_PLANE_OBJECTS || plane == FELL_PLANE_LOCKS))
                values[y][x] &= plane == FELL_PLANE_LOCKS ? r->continued_marks : 0;
        }
    }
    return fell_edit_write(r->edit, plane, block, values[0], BLOCK, err);
}

/* Takes a place in a plane to where it was. */
static fell_motion way_back(const reshaper *r, fell_plane plane)
{
    const fell_motion motion = fell_plane_is_at_vertices(plane)
                                   ? fell_motion_of_vertices(&r->turning.motion)
                                   : r->turning.motion;
    return fell_motion_inverse(&motion);
}

static fell_status move_georeference(const reshaper *r, fell_error *err)
{
    const fell_motion back = way_back(r, FELL_PLANE_HEIGHT);
    const fell_point origin = back.shift;
    const fell_point across = fell_motion_of_point(&back, (fell_point){1, 0});
    const fell_point down = fell_motion_of_point(&back, (fell_point){0, 1});
    const fell_affine transform = {{origin.x, origin.y},
                                   {across.x - origin.x, across.y - origin.y},
                                   {down.x - origin.x, down.y - origin.y}};
    return fell_edit_move_georeference(r->edit, &transform, err);
}

static fell_status copy_plane(reshaper *r, fell_plane plane, fell_error *err)
{
    const fell_motion back = way_back(r, plane);
    const fell_rect all = fell_view_bounds(fell_edit_view(r->edit), plane);
    for (int32_t y = 0; y < all.height; y += BLOCK) {
        if (fell_context_canceled(r->ctx))
            return FELL_FAIL_CANCELED(err);
        for (int32_t x = 0; x < all.width; x += BLOCK)
            FELL_TRY(copy_block(r, plane, &back,
                                fell_rect_intersection(all, (fell_rect){x, y, BLOCK, BLOCK}), err));
        fell_context_progress(r->ctx, "reshaping", (uint64_t)y, (uint64_t)all.height);
    }
    return FELL_OK;
}

static fell_status move_locations(reshaper *r, fell_error *err)
{
    const fell_view *view = fell_edit_view(r->edit);
    size_t count;
    const fell_location *at = fell_view_locations(r->source, &count);
    for (; count > 0; count--, at++) {
        const fell_point cell = fell_motion_of_cell(&r->turning.motion, at->cell);
        const bool kept = fell_rect_has_point(fell_view_bounds(view, FELL_PLANE_TERRAIN), cell);
        FELL_TRY(fell_edit_set_location(r->edit, at->name, kept ? &cell : NULL, err));
        if (fell_rect_has_point(fell_view_playable(view), cell) ||
            (kept && !fell_rect_has_point(fell_view_playable(r->source), at->cell)))
            continue;
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "location '%s' at %d,%d %s", at->name, at->cell.x,
                       at->cell.y, kept ? "is now on the border" : "is cropped away");
        fell_context_warn(r->ctx, &warning);
    }
    return FELL_OK;
}

static fell_status reshape(reshaper *r, fell_error *err)
{
    fell_point size;
    FELL_TRY(choose_turn(r->source, r->options, &r->turning.motion, err));
    FELL_TRY(place(r->source, r->options->margins, &r->turning.motion, &size, err));
    const fell_rect old = fell_view_bounds(r->source, FELL_PLANE_TERRAIN);
    FELL_TRY(fell_edit_resize(
        r->edit, (fell_margins){0, 0, size.x - old.width, size.y - old.height}, 0, err));
    FELL_TRY(fell_translation_start(&r->inside, err));
    FELL_TRY(fell_translation_start(&r->outside, err));
    r->buffer = fell_alloc(&r->inside.allocator, SOURCE_BLOCK, SOURCE_BLOCK * sizeof *r->buffer);
    if (!r->buffer)
        return FELL_FAIL_MEMORY(err);

    for (fell_plane plane = 0; plane < FELL_PLANE_COUNT; plane++)
        if (fell_view_has_plane(r->source, plane))
            FELL_TRY(copy_plane(r, plane, err));
    if (fell_view_has_record(r->source, FELL_RECORD_MOTION))
        FELL_TRY(fell_edit_track(r->edit, &r->turning.motion, err));
    FELL_TRY(fell_edit_add_past_motion(r->edit, &r->turning.motion, err));
    FELL_TRY(move_georeference(r, err));
    return move_locations(r, err);
}

fell_status fell_edit_reshape_planes(const fell_context *ctx, fell_edit *edit,
                                     const fell_reshaping *reshaping, uint16_t continued_marks,
                                     fell_motion *motion, fell_error *err)
{
    const fell_view *source = fell_map_view(edit->map);
    if (edit->dirty_chunks.count > 0 || !fell_header_equal(source->header, edit->view.header))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "reshaping must be an edit's first change");
    FELL_TRY(fell_edit_set_record(edit, FELL_RECORD_ROUTES, NULL, 0, err));

    reshaper r = {ctx,
                  edit,
                  source,
                  reshaping,
                  .turning = {.terrain = reshaping->terrain},
                  .continued_marks = continued_marks};
    r.inside = (fell_translation){edit, source, fell_turn_entry, .user = &r.turning};
    r.outside = (fell_translation){edit, source, continue_edge, .user = &r};
    const fell_status status = reshape(&r, err);
    *motion = r.turning.motion;
    fell_free(&r.inside.allocator, r.buffer);
    fell_translation_release(&r.inside);
    fell_translation_release(&r.outside);
    return status;
}

fell_status fell_edit_reshape(const fell_context *ctx, fell_edit *edit,
                              const fell_reshaping *reshaping, fell_error *err)
{
    fell_motion motion;
    if (fell_view_has_record(fell_edit_view(edit), FELL_RECORD_OBJECTS) ||
        fell_view_has_record(fell_edit_view(edit), FELL_RECORD_ROUTES))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only fell_land_reshape can move a map's objects and routes");
    return fell_edit_reshape_planes(ctx, edit, reshaping, 0, &motion, err);
}
