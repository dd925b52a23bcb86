#include "paint/cells.h"

#include <stdlib.h>

enum {
    PIECE = 1024
};

struct fell_clip {
    fell_allocator allocator;
    fell_map *palette; /* Its entry 0 stands for no cell. */
    fell_rect bounds;
    uint16_t *values;
    uint16_t *heights;  /* At the corners of the bounds, or NULL. */
    fell_motion motion; /* Without a shift. */
};

fell_point fell_step_along(fell_grid grid, fell_point from, fell_point to, fell_point cell)
{
    const fell_point a = fell_to_lattice(grid, from);
    const fell_point b = fell_to_lattice(grid, to);
    fell_point best = to;
    int64_t min = INT64_MAX;
    for (int side = 0; side < fell_grid_sides(grid); side++) {
        const fell_point next = fell_grid_neighbor(grid, cell, side);
        const fell_point p = fell_to_lattice(grid, next);
        const int64_t off =
            llabs((int64_t)(p.x - a.x) * (b.y - a.y) - (int64_t)(p.y - a.y) * (b.x - a.x));
        if (fell_grid_distance(grid, next, to) < fell_grid_distance(grid, cell, to) && off < min) {
            min = off;
            best = next;
        }
    }
    return best;
}

int fell_symmetry_images(const fell_view *view, const fell_symmetry *symmetry, fell_point cell,
                         fell_point images[FELL_MAX_PARTS])
{
    fell_motion motions[FELL_MAX_PARTS];
    const int count = fell_symmetry_motions(view, symmetry, motions);
    for (int i = 0; i < count; i++)
        images[i] = fell_motion_of_cell(&motions[i], cell);
    return count;
}

static fell_status copy_cells(const fell_context *ctx, fell_clip *clip, const fell_cell_set *cells,
                              fell_translation *translation, fell_error *err)
{
    FELL_TRY(fell_translation_start(translation, err));
    const fell_rect box = clip->bounds;
    FELL_TRY(fell_view_read(translation->from, FELL_PLANE_TERRAIN, box, clip->values,
                            (size_t)box.width, err));

    uint16_t *value = clip->values;
    for (fell_point at = {0, box.y}; at.y < box.y + box.height; at.y++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        for (at.x = box.x; at.x < box.x + box.width; at.x++, value++) {
            if (fell_cell_set_has(cells, at))
                FELL_TRY(fell_translation_apply(translation, value, err));
            else
                *value = 0;
        }
    }
    return fell_edit_commit(translation->edit, err);
}

static fell_status fill_clip(const fell_context *ctx, fell_clip *clip, const fell_view *view,
                             const fell_cell_set *cells, fell_error *err)
{
    clip->values =
        fell_alloc(&clip->allocator, (size_t)clip->bounds.width * (size_t)clip->bounds.height,
                   sizeof *clip->values);
    if (!clip->values)
        return FELL_FAIL_MEMORY(err);
    const fell_map_desc desc = {.width = 1, .height = 1, .fill = {"no cell", .texture = "at all"}};
    FELL_TRY(fell_map_create(ctx, &desc, &clip->palette, err));
    fell_translation translation = {.from = view};
    FELL_TRY(fell_edit_begin(clip->palette, NULL, &translation.edit, err));
    const fell_status status = copy_cells(ctx, clip, cells, &translation, err);
    fell_translation_release(&translation);
    return status;
}

static fell_status copy_heights(fell_clip *clip, const fell_view *view, fell_error *err)
{
    const fell_rect corners = {clip->bounds.x, clip->bounds.y, clip->bounds.width + 1,
                               clip->bounds.height + 1};
    clip->heights = fell_alloc(&clip->allocator, (size_t)corners.width * (size_t)corners.height,
                               sizeof *clip->heights);
    return clip->heights ? fell_view_read(view, FELL_PLANE_HEIGHT, corners, clip->heights,
                                          (size_t)corners.width, err)
                         : FELL_FAIL_MEMORY(err);
}

fell_status fell_clip_create(const fell_context *ctx, const fell_view *view,
                             const fell_cell_set *cells, fell_clip **clip, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *clip = NULL;
    if (fell_rect_is_empty(cells->bounds))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there are no cells to copy");

    fell_clip *made = fell_alloc(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    *made = (fell_clip){allocator, .bounds = cells->bounds, .motion.grid = fell_view_grid(view)};

    fell_status status = fill_clip(ctx, made, view, cells, err);
    if (status == FELL_OK && fell_view_has_plane(view, FELL_PLANE_HEIGHT))
        status = copy_heights(made, view, err);
    if (status == FELL_OK)
        *clip = made;
    else
        fell_clip_destroy(made);
    return status;
}

void fell_clip_destroy(fell_clip *clip)
{
    if (!clip)
        return;
    const fell_allocator allocator = clip->allocator;
    fell_map_destroy(clip->palette);
    FELL_FREE_ALL(&allocator, clip->values, clip->heights, clip);
}

fell_grid fell_clip_grid(const fell_clip *clip)
{
    return clip->motion.grid;
}

fell_motion fell_flip_and_turn(fell_grid grid, fell_flip flip, int sides)
{
    const int all = fell_grid_sides(grid);
    const int turns = (sides % all + all + (flip == FELL_FLIP_VERTICAL ? all / 2 : 0)) % all;
    return (fell_motion){grid, flip != FELL_FLIP_NONE, turns, {0, 0}};
}

void fell_clip_turn(fell_clip *clip, fell_flip flip, int sides)
{
    const fell_motion more = fell_flip_and_turn(clip->motion.grid, flip, sides);
    clip->motion = fell_motion_then(&clip->motion, &more);
}

static fell_point middle_of(const fell_clip *clip)
{
    return (fell_point){clip->bounds.x + clip->bounds.width / 2,
                        clip->bounds.y + clip->bounds.height / 2};
}

fell_point fell_clip_aim(fell_clip *clip, const fell_motion *motion)
{
    clip->motion = *motion;
    clip->motion.shift = (fell_point){0, 0};
    return fell_motion_of_cell(motion, middle_of(clip));
}

static fell_motion placing(const fell_clip *clip, fell_point at)
{
    fell_motion motion = clip->motion;
    const fell_point middle = middle_of(clip);
    const fell_point from = fell_motion_of_point(&motion, fell_to_lattice(motion.grid, middle));
    const fell_point to = fell_to_lattice(motion.grid, at);
    motion.shift = (fell_point){to.x - from.x, to.y - from.y};
    return motion;
}

fell_rect fell_clip_bounds(const fell_clip *clip, fell_point at)
{
    const fell_motion motion = placing(clip, at);
    return fell_motion_of_rect(&motion, clip->bounds);
}

bool fell_clip_has(const fell_clip *clip, fell_point cell)
{
    return fell_rect_has_point(clip->bounds, cell) &&
           clip->values[(size_t)(cell.y - clip->bounds.y) * (size_t)clip->bounds.width +
                        (size_t)(cell.x - clip->bounds.x)] != 0;
}

bool fell_clip_covers(const fell_clip *clip, fell_point at, fell_point cell)
{
    const fell_motion motion = placing(clip, at);
    const fell_motion back = fell_motion_inverse(&motion);
    return fell_clip_has(clip, fell_motion_of_cell(&back, cell));
}

static fell_status lay_on_blank(const fell_context *ctx, const fell_clip *clip, fell_point at,
                                fell_map *map, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    FELL_TRY(fell_edit_stroke(ctx, edit, &(fell_stroke){.clip = clip, .at = at}, NULL, err));
    return fell_edit_commit(edit, err);
}

fell_status fell_clip_to_map(const fell_context *ctx, const fell_clip *clip, fell_map **map,
                             fell_error *err)
{
    /* Its columns stay odd or even, so that no hex slides. */
    const fell_point middle = middle_of(clip);
    const fell_rect box = fell_clip_bounds(clip, middle);
    const int32_t left = clip->motion.grid == FELL_GRID_HEX ? box.x - (box.x & 1) : box.x;
    const fell_map_desc desc = {clip->motion.grid, box.x + box.width - left, box.height,
                                .fill = fell_view_palette_entry(fell_map_view(clip->palette), 0)};
    FELL_TRY(fell_map_create(ctx, &desc, map, err));

    const fell_status status =
        lay_on_blank(ctx, clip, (fell_point){middle.x - left, middle.y - box.y}, *map, err);
    if (status != FELL_OK) {
        fell_map_destroy(*map);
        *map = NULL;
    }
    return status;
}

/* One image of a stroke. */
typedef struct part {
    const fell_stroke *stroke;
    fell_turning turning;
    fell_motion back; /* From the map to the shape or the clip. */
    fell_brush brush;
    fell_translation translation;
} part;

static fell_palette_entry apply_brush(void *brush, const fell_palette_entry *entry)
{
    return fell_brush_apply(brush, entry);
}

static fell_status paint_cell(part *p, fell_point cell, uint16_t *value, fell_error *err)
{
    const fell_clip *clip = p->stroke->clip;
    const fell_point source = fell_motion_of_cell(&p->back, cell);
    if (clip ? !fell_rect_has_point(clip->bounds, source)
             : !fell_cell_set_has(&p->stroke->shape, source))
        return FELL_OK;
    if (p->stroke->within && !fell_cell_set_has(p->stroke->within, cell))
        return FELL_OK;

    if (clip) {
        const uint16_t copied =
            clip->values[(size_t)(source.y - clip->bounds.y) * (size_t)clip->bounds.width +
                         (size_t)(source.x - clip->bounds.x)];
        if (copied == 0)
            return FELL_OK;
        *value = copied;
    }
    return fell_translation_apply(&p->translation, value, err);
}

static fell_status paint_area(const fell_context *ctx, part *p, fell_rect area, fell_error *err)
{
    FELL_TRY(fell_translation_start(&p->translation, err));
    fell_edit *edit = p->translation.edit;
    uint16_t values[PIECE];
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        for (int32_t x = area.x; x < area.x + area.width; x += PIECE) {
            const fell_rect piece = {x, y, fell_min(PIECE, area.x + area.width - x), 1};
            FELL_TRY(
                fell_view_read(fell_edit_view(edit), FELL_PLANE_TERRAIN, piece, values, 0, err));
            for (int32_t i = 0; i < piece.width; i++)
                FELL_TRY(paint_cell(p, (fell_point){x + i, y}, &values[i], err));
            FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, piece, values, 0, err));
        }
        fell_context_progress(ctx, "painting", (uint64_t)(y - area.y), (uint64_t)area.height);
    }
    return FELL_OK;
}

static fell_status paint_part(const fell_context *ctx, fell_edit *edit, const fell_stroke *stroke,
                              fell_motion motion, fell_rect *area, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    const fell_clip *clip = stroke->clip;
    if (clip) {
        const fell_motion placed = placing(clip, stroke->at);
        motion = fell_motion_then(&placed, &motion);
    }

    *area = fell_rect_intersection(
        fell_view_bounds(view, FELL_PLANE_TERRAIN),
        fell_motion_of_rect(&motion, clip ? clip->bounds : stroke->shape.bounds));

    part p = {stroke,
              {motion, .terrain = stroke->symmetry.terrain},
              fell_motion_inverse(&motion),
              .brush = stroke->brush};
    if (clip) {
        p.translation = (fell_translation){edit, fell_map_view(clip->palette), fell_turn_entry,
                                           .user = &p.turning};
    } else {
        p.brush.entry = fell_turn_entry(&p.turning, &stroke->brush.entry);
        p.translation = (fell_translation){edit, view, apply_brush, .user = &p.brush};
    }

    const fell_status status = paint_area(ctx, &p, *area, err);
    fell_translation_release(&p.translation);
    return status;
}

fell_status fell_edit_stroke(const fell_context *ctx, fell_edit *edit, const fell_stroke *stroke,
                             fell_rect touched[FELL_MAX_PARTS], fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    if (stroke->clip && fell_clip_grid(stroke->clip) != fell_view_grid(view))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "what was copied has another grid than the map");

    fell_motion motions[FELL_MAX_PARTS];
    const bool is_empty = !stroke->clip && fell_rect_is_empty(stroke->shape.bounds);
    const int count = is_empty ? 0 : fell_symmetry_motions(view, &stroke->symmetry, motions);
    /* Where images overlap, the stroke itself wins. */
    for (int i = FELL_MAX_PARTS; i-- > 0;) {
        fell_rect area = {0};
        if (i < count)
            FELL_TRY(paint_part(ctx, edit, stroke, motions[i], &area, err));
        if (touched)
            touched[i] = area;
    }
    return FELL_OK;
}

/* From the clip to each of its images on the map. */
static int image_motions(const fell_view *view, const fell_stroke *stroke,
                         fell_motion motions[FELL_MAX_PARTS])
{
    const int count = stroke->clip && stroke->clip->heights
                          ? fell_symmetry_motions(view, &stroke->symmetry, motions)
                          : 0;
    for (int i = 0; i < count; i++) {
        const fell_motion placed = placing(stroke->clip, stroke->at);
        motions[i] = fell_motion_then(&placed, &motions[i]);
    }
    return count;
}

fell_rect fell_stroke_height_area(const fell_view *view, const fell_stroke *stroke)
{
    fell_motion motions[FELL_MAX_PARTS];
    fell_rect area = {0};
    for (int i = image_motions(view, stroke, motions); i-- > 0;)
        area = fell_rect_union(area, fell_motion_of_rect(&motions[i], stroke->clip->bounds));
    return area;
}

static void lay_heights(const fell_stroke *stroke, const fell_motion *motion, fell_rect vertices,
                        int32_t *heights)
{
    const fell_clip *clip = stroke->clip;
    const fell_motion of_vertices = fell_motion_of_vertices(motion);
    const fell_motion back = fell_motion_inverse(&of_vertices);
    const fell_rect cells = {0, 0, clip->bounds.width, clip->bounds.height};
    for (fell_point at = {0, vertices.y}; at.y < fell_rect_bottom(vertices); at.y++) {
        for (at.x = vertices.x; at.x < fell_rect_right(vertices); at.x++, heights++) {
            const fell_point source = fell_motion_of_point(&back, at);
            const fell_point own = {source.x - clip->bounds.x, source.y - clip->bounds.y};
            for (int corner = 0; corner < 4; corner++) {
                const fell_point cell = {own.x - corner % 2, own.y - corner / 2};
                if (fell_rect_has_point(cells, cell) &&
                    clip->values[(size_t)cell.y * (size_t)cells.width + (size_t)cell.x])
                    *heights =
                        clip->heights[(size_t)own.y * (size_t)(cells.width + 1) + (size_t)own.x];
            }
        }
    }
}

void fell_stroke_heights(const fell_view *view, const fell_stroke *stroke, fell_rect vertices,
                         int32_t *heights)
{
    fell_motion motions[FELL_MAX_PARTS];
    for (int i = image_motions(view, stroke, motions); i-- > 0;)
        lay_heights(stroke, &motions[i], vertices, heights);
}
