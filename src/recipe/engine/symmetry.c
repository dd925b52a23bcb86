/* A symmetry holds throughout: of the cells that it maps onto each other, all take the westernmost.
 */
#include "paint/cells.h"
#include "recipe/engine/mapgen.h"

enum {
    MAX_SYMMETRIC_CELLS = 1 << 24
};

static fell_rect playable_of(const fell_mapgen *m)
{
    const int32_t border = fell_max(m->target.width - m->options.width, 0) / 2;
    return (fell_rect){border, border, m->target.width - 2 * border, m->target.height - 2 * border};
}

static fell_images images_of(fell_symmetry_kind kind, fell_grid grid, fell_rect area)
{
    static const int parts[] = {[FELL_SYMMETRY_TURN2] = 2, 3, 4, 6};
    const int sides = fell_grid_sides(grid);
    fell_images images = {1, {{.grid = grid}}};
    fell_point center = fell_lattice_center(grid, area);
    if (grid == FELL_GRID_HEX && parts[kind] > 2) {
        const fell_point middle =
            fell_to_lattice(grid, (fell_point){area.x + area.width / 2, area.y + area.height / 2});
        center = (fell_point){2 * middle.x, 2 * middle.y};
    } else if (grid == FELL_GRID_HEX && kind != FELL_SYMMETRY_TURN2) {
        /* The axes of a hex grid go through hexes. */
        center = (fell_point){center.x & ~1, center.y & ~1};
    } else if (kind == FELL_SYMMETRY_TURN4) {
        center.y -= (center.x + center.y) & 1;
    }

    for (int part = 1; part < parts[kind]; part++)
        images.motions[images.count++] = (fell_motion){grid, .turns = part * sides / parts[kind]};
    if (kind == FELL_SYMMETRY_MIRROR || kind == FELL_SYMMETRY_MIRROR4)
        images.motions[images.count++] = (fell_motion){grid, .mirrored = true};
    if (kind == FELL_SYMMETRY_MIRROR4) {
        images.motions[images.count++] = (fell_motion){grid, .turns = sides / 2};
        images.motions[images.count++] = (fell_motion){grid, .mirrored = true, .turns = sides / 2};
    }

    for (int i = 0; i < images.count; i++)
        fell_motion_fix_center(&images.motions[i], center);
    return images;
}

fell_status fell_mapgen_find_images(fell_mapgen *m, fell_error *err)
{
    const fell_symmetry_kind kind = m->recipe->symmetry;
    const bool is_hex = m->target.grid == FELL_GRID_HEX;
    m->images = images_of(kind, m->target.grid, playable_of(m));
    if (is_hex ? kind == FELL_SYMMETRY_TURN4
               : kind == FELL_SYMMETRY_TURN3 || kind == FELL_SYMMETRY_TURN6)
        fell_error_set(err, FELL_ERROR_INPUT, "a %s map turns in %s parts",
                       is_hex ? "hex" : "square", is_hex ? "2, 3 or 6" : "2 or 4");
    else if (kind != FELL_SYMMETRY_NONE &&
             (int64_t)m->options.width * m->options.height > MAX_SYMMETRIC_CELLS)
        fell_error_set(err, FELL_ERROR_INPUT,
                       "a symmetric map has at most %d cells, as in 4096x4096",
                       MAX_SYMMETRIC_CELLS);
    else
        return FELL_OK;
    fell_recipe_locate(m->recipe, m->recipe->symmetry_offset, err);
    return FELL_ERROR_INPUT;
}

fell_images fell_mapgen_vertex_images(const fell_mapgen *m)
{
    return images_of(m->recipe->symmetry, FELL_GRID_SQUARE,
                     (fell_rect){0, 0, m->world.x, m->world.y});
}

int fell_mapgen_orbit(const fell_mapgen *m, fell_point cell, fell_point images[FELL_MAX_IMAGES])
{
    int count = 0;
    for (int i = 0; i < m->images.count; i++) {
        const fell_point image = fell_motion_of_cell(&m->images.motions[i], cell);
        if (!fell_rect_has_point(playable_of(m), image))
            return 0;
        bool is_new = true;
        for (int earlier = 0; earlier < count; earlier++)
            is_new &= images[earlier].x != image.x || images[earlier].y != image.y;
        if (is_new)
            images[count++] = image;
    }
    return count;
}

fell_vec2 fell_mapgen_image(const fell_mapgen *m, int image, fell_vec2 at)
{
    static const float cosines[2][6] = {{1, 0, -1, 0}, {1, 0.5F, -0.5F, -1, -0.5F, 0.5F}};
    static const float sines[2][6] = {
        {0, 1, 0, -1},
        {0, FELL_HEX_COLUMN, FELL_HEX_COLUMN, 0, -FELL_HEX_COLUMN, -FELL_HEX_COLUMN}};
    const fell_motion *motion = &m->images.motions[image];
    const fell_vec2 origin = m->target.first;
    const fell_vec2 moved =
        fell_lattice_position(&m->target, fell_motion_of_cell(motion, (fell_point){0, 0}));
    const float cosine = cosines[motion->grid][motion->turns];
    const float sine = sines[motion->grid][motion->turns];
    const fell_vec2 from = {motion->mirrored ? origin.x - at.x : at.x - origin.x, at.y - origin.y};
    return (fell_vec2){moved.x + from.x * cosine - from.y * sine,
                       moved.y + from.x * sine + from.y * cosine};
}

static int find_original(const fell_images *images, fell_rect all, fell_point at,
                         fell_point *original)
{
    int best = 0;
    *original = at;
    for (int i = 1; i < images->count; i++) {
        const fell_point image = fell_motion_of_cell(&images->motions[i], at);
        if (fell_rect_has_point(all, image) && fell_is_west_of(image, *original)) {
            best = i;
            *original = image;
        }
    }
    return best;
}

static fell_status copy(const fell_mapgen *m, fell_edit *edit, fell_plane plane,
                        fell_translation *translations, uint16_t *values, fell_error *err)
{
    const fell_view *view = fell_edit_view(edit);
    const fell_rect all = fell_view_bounds(view, plane);
    const fell_images images =
        plane == FELL_PLANE_TERRAIN ? m->images : fell_mapgen_vertex_images(m);
    const fell_trace *trace = m->evaluator.trace;
    const fell_rect traced = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    fell_turning turnings[FELL_MAX_IMAGES];
    for (int i = 0; i < images.count; i++) {
        turnings[i] =
            (fell_turning){fell_motion_inverse(&images.motions[i]), .terrain = m->options.terrain};
        translations[i] = (fell_translation){edit, view, fell_turn_entry, .user = &turnings[i]};
        FELL_TRY(fell_translation_start(&translations[i], err));
    }

    FELL_TRY(fell_view_read(view, plane, all, values, (size_t)all.width, err));
    for (fell_point at = {0, 0}; at.y < all.height; at.y++) {
        for (at.x = 0; at.x < all.width; at.x++) {
            fell_point original;
            const int image = find_original(&images, all, at, &original);
            uint16_t *value = &values[(size_t)at.y * (size_t)all.width + (size_t)at.x];
            *value = values[(size_t)original.y * (size_t)all.width + (size_t)original.x];
            if (trace && fell_rect_has_point(traced, at) && fell_rect_has_point(traced, original))
                *fell_trace_cell(trace, at) = *fell_trace_cell(trace, original);
            if (image > 0 && plane == FELL_PLANE_TERRAIN)
                FELL_TRY(fell_translation_apply(&translations[image], value, err));
        }
    }
    return fell_edit_write(edit, plane, all, values, (size_t)all.width, err);
}

fell_status fell_mapgen_mirror(const fell_mapgen *m, fell_edit *edit, fell_plane plane,
                               fell_error *err)
{
    if (m->images.count == 1 || (m->is_sampled && !m->samples))
        return FELL_OK;
    const fell_rect all = fell_view_bounds(fell_edit_view(edit), plane);
    fell_translation translations[FELL_MAX_IMAGES] = {0};
    uint16_t *values =
        fell_alloc(&m->allocator, (size_t)all.width * (size_t)all.height, sizeof *values);
    const fell_status status =
        values ? copy(m, edit, plane, translations, values, err) : FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < FELL_MAX_IMAGES && translations[i].edit; i++)
        fell_translation_release(&translations[i]);
    fell_free(&m->allocator, values);
    return status;
}

static bool lacks_images(const fell_mapgen *m, fell_point cell)
{
    fell_point images[FELL_MAX_IMAGES];
    return fell_rect_has_point(playable_of(m), cell) && fell_mapgen_orbit(m, cell, images) == 0;
}

/* The border goes with the cells beside it. */
static bool is_cut_off(const fell_mapgen *m, fell_point cell)
{
    const fell_rect area = playable_of(m);
    bool is_cut =
        lacks_images(m, (fell_point){fell_clamp(cell.x, area.x, area.x + area.width - 1),
                                     fell_clamp(cell.y, area.y, area.y + area.height - 1)});
    for (int side = 0; !fell_rect_has_point(area, cell) && side < fell_grid_sides(m->target.grid);
         side++)
        is_cut |= lacks_images(m, fell_grid_neighbor(m->target.grid, cell, side));
    return is_cut;
}

static fell_status trim(const fell_mapgen *m, const fell_part *step,
                        const fell_palette_entry *paint, fell_edit *edit, fell_error *err)
{
    const fell_view *view = fell_mapgen_view(m);
    for (fell_point at = {0, 0}; at.y < m->target.height; at.y++) {
        for (at.x = 0; at.x < m->target.width; at.x++) {
            const fell_rect cell = {at.x, at.y, 1, 1};
            uint16_t index;
            if (!is_cut_off(m, at))
                continue;
            fell_trace_paint(m->evaluator.trace, at, (step ? step : m->parts)->object);
            FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, cell, &index, 1, err));
            const fell_palette_entry under = fell_view_palette_entry(view, index);
            const fell_palette_entry mixed = fell_paint_over(paint, &under);
            FELL_TRY(fell_edit_intern(edit, &mixed, &index, err));
            FELL_TRY(fell_edit_fill(edit, FELL_PLANE_TERRAIN, cell, index, err));
        }
    }
    return FELL_OK;
}

fell_status fell_mapgen_end_symmetry(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    fell_entry_text storage;
    fell_palette_entry paint =
        fell_mapgen_translate(m, &(fell_palette_entry){"Edge", "", "", .background = ""}, &storage);
    const bool has_paint = step && fell_part_has(step, FELL_ATTR_MATERIAL);
    if (has_paint)
        FELL_TRY(fell_mapgen_entry(m, step, FELL_ATTR_MATERIAL, NULL, &storage, &paint, err));

    fell_edit *edit;
    if (m->images.count > 1 &&
        (has_paint || (m->options.terrain && fell_terrain_set_knows(m->options.terrain, &paint)))) {
        FELL_TRY(fell_edit_begin(m->map, NULL, &edit, err));
        FELL_TRY(fell_mapgen_commit(m->map, edit, trim(m, step, &paint, edit, err), err));
    }
    m->images.count = 1;
    return FELL_OK;
}
