#include "recipe/engine/play_grid.h"

#include "paint/cells.h"
#include "recipe/engine/tile.h"
#include "walk/costs.h"

fell_move_info fell_play_grid_describe(const fell_play_grid *play, const fell_palette_entry *entry)
{
    const fell_entry_rules rules = fell_entry_rules_of(play->m->options.terrain, entry);
    return (fell_move_info){.cost = rules.foot_cost,
                            .is_water = rules.is_water,
                            .is_built = rules.is_built,
                            .is_village = rules.is_village,
                            .matches = play->pattern && fell_pattern_matches(play->pattern, entry),
                            .can_drown = rules.can_drown};
}

static fell_status learn_palette(fell_play_grid *play, fell_error *err)
{
    const fell_view *view = play->edit ? fell_edit_view(play->edit) : fell_mapgen_view(play->m);
    while (play->move_infos.count < fell_view_palette_size(view)) {
        const fell_palette_entry entry = fell_view_palette_entry(view, play->move_infos.count);
        if (!FELL_RESERVE(&play->m->allocator, &play->move_infos, 1))
            return FELL_FAIL_MEMORY(err);
        play->move_infos.items[play->move_infos.count++] = fell_play_grid_describe(play, &entry);
    }
    return FELL_OK;
}

fell_status fell_play_grid_open(const fell_mapgen *m, const fell_part *step, fell_play_grid *play,
                                fell_error *err)
{
    const fell_view *view = fell_mapgen_view(m);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    *play = (fell_play_grid){
        m, step, .sides = fell_grid_sides(m->cells.grid), fell_view_playable(view),
        fell_alloc(&m->allocator, (size_t)all.width * (size_t)all.height, sizeof *play->cells)};

    const bool is_land = fell_view_has_plane(view, FELL_PLANE_HEIGHT);
    if (is_land)
        play->water =
            fell_alloc(&m->allocator, (size_t)all.width * (size_t)all.height, sizeof *play->water);
    if (!play->cells || (is_land && !play->water))
        return FELL_FAIL_MEMORY(err);

    if (is_land)
        FELL_TRY(fell_view_read(view, FELL_PLANE_WATER, all, play->water, (size_t)all.width, err));
    if (step && fell_part_has(step, FELL_ATTR_OF))
        FELL_TRY(fell_mapgen_pattern(m, step, &play->pattern, err));
    if (step)
        FELL_TRY(fell_edit_begin(m->map, NULL, &play->edit, err));
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, all, play->cells, (size_t)all.width, err));
    return learn_palette(play, err);
}

fell_status fell_play_grid_close(fell_play_grid *play, fell_status status, fell_error *err)
{
    const fell_mapgen *m = play->m;
    if (play->edit && status == FELL_OK)
        status = fell_edit_write(play->edit, FELL_PLANE_TERRAIN,
                                 (fell_rect){0, 0, m->cells.width, m->cells.height}, play->cells,
                                 (size_t)m->cells.width, err);
    if (play->edit)
        status = fell_mapgen_commit(m->map, play->edit, status, err);
    fell_pattern_destroy(play->pattern);
    FELL_FREE_ALL(&m->allocator, play->cells, play->water, play->move_infos.items);
    return status;
}

bool fell_play_grid_is_in_play(const fell_play_grid *play, fell_point cell)
{
    fell_point images[FELL_MAX_IMAGES];
    return play->m->images.count > 1 ? fell_mapgen_orbit(play->m, cell, images) > 0
                                     : fell_rect_has_point(play->playable, cell);
}

int64_t fell_play_grid_distance_to_image(const fell_play_grid *play, fell_point cell)
{
    const fell_mapgen *m = play->m;
    int64_t nearest = INT32_MAX;
    for (int i = 1; i < m->images.count; i++)
        nearest = fell_min64(nearest,
                             fell_grid_distance(m->cells.grid, cell,
                                                fell_motion_of_cell(&m->images.motions[i], cell)));
    return nearest;
}

bool fell_play_grid_is_at_edge(const fell_play_grid *play, fell_point cell)
{
    for (int side = 0; side < play->sides; side++)
        if (!fell_play_grid_is_in_play(play, fell_grid_neighbor(play->m->cells.grid, cell, side)))
            return true;
    return false;
}

void fell_play_grid_mark_edge(const fell_play_grid *play, uint8_t *values, uint8_t value)
{
    const fell_rect area = play->playable;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++)
        for (at.x = area.x; at.x < area.x + area.width; at.x++)
            if (values[fell_play_grid_index(play, at)] < value &&
                fell_play_grid_is_at_edge(play, at))
                values[fell_play_grid_index(play, at)] = value;
}

float fell_play_grid_meander(const fell_play_grid *play, uint32_t seed, float scale,
                             fell_point cell)
{
    const fell_vec2 at = fell_lattice_position(&play->m->cells, cell);
    float height = 0;
    fell_noise_add(&(fell_noise){.seed = seed, .scale = scale, .octaves = 1}, &at.x, &at.y, 1,
                   &height);
    return fell_minf(2 * fabsf(height), 1);
}

void fell_play_grid_spread(const fell_play_grid *play, uint8_t *values, int peak)
{
    const fell_rect area = play->playable;
    for (int level = peak; level > 1; level--) {
        for (int32_t i = 0; i < area.width * area.height; i++) {
            const fell_point at = {area.x + i % area.width, area.y + i / area.width};
            if (values[fell_play_grid_index(play, at)] != level)
                continue;
            for (int side = 0; side < play->sides; side++) {
                const fell_point next = fell_grid_neighbor(play->m->cells.grid, at, side);
                if (fell_rect_has_point(area, next) &&
                    values[fell_play_grid_index(play, next)] < level)
                    values[fell_play_grid_index(play, next)] = (uint8_t)(level - 1);
            }
        }
    }
}

fell_status fell_play_grid_paint(fell_play_grid *play, fell_point cell,
                                 const fell_palette_entry *paint, fell_error *err)
{
    const fell_mapgen *m = play->m;
    const fell_palette_entry under = fell_view_palette_entry(
        fell_edit_view(play->edit), play->cells[fell_play_grid_index(play, cell)]);
    const fell_palette_entry mixed = fell_paint_over(paint, &under);
    /* Backward, so that a cell that is its own image ends up as it was asked for. */
    for (int i = m->images.count - 1; i >= 0; i--) {
        fell_turning turning = {m->images.motions[i], .terrain = m->options.terrain};
        const fell_palette_entry turned = i > 0 ? fell_turn_entry(&turning, &mixed) : mixed;
        const fell_point image = fell_motion_of_cell(&turning.motion, cell);
        if (!fell_rect_has_point(play->playable, image))
            continue;
        fell_trace_paint(m->evaluator.trace, image, play->step->object);
        FELL_TRY(fell_edit_intern(play->edit, &turned,
                                  &play->cells[fell_play_grid_index(play, image)], err));
    }
    return learn_palette(play, err);
}

size_t fell_play_grid_starts(const fell_play_grid *play, fell_point *starts)
{
    size_t count;
    size_t found = 0;
    for (const fell_location *at = fell_view_locations(fell_mapgen_view(play->m), &count);
         count > 0; count--, at++)
        if (fell_location_side(at->name) && fell_rect_has_point(play->playable, at->cell))
            starts[found++] = at->cell;
    return found;
}
