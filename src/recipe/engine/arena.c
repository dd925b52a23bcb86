#include "recipe/engine/arena.h"

#include "paint/cells.h"
#include "terrain/list.h"

/* For sets without movement types. */
static int32_t cost_by_theme(const char *themes)
{
    static const struct {
        const char *theme;
        int32_t cost;
    } costs[] = {{"road", 1},
                 {"water", FELL_IMPASSABLE},
                 {"bedrock", FELL_IMPASSABLE},
                 {"lava", FELL_IMPASSABLE},
                 {"mountain", 3},
                 {"swamp", 3},
                 {"frozen", 3},
                 {"hills", 2},
                 {"forest", 2},
                 {"sand", 2}};
    for (size_t i = 0; i < FELL_COUNT(costs); i++)
        if (fell_list_has(themes, costs[i].theme))
            return costs[i].cost;
    return 1;
}

/* Without a set, the default set's names mean what they do there. */
static const char *themes_of(const fell_terrain *terrain, const char *name)
{
    static const char *const named[][2] = {{"Shallow,River,Lake,Canal", "water"},
                                           {"Keep", "castle"},
                                           {"Track,Bridge", "road"},
                                           {"Mountains,Peaks", "mountain"},
                                           {"Beach,Desert", "sand"},
                                           {"Snow", "frozen"},
                                           {"Trees", "forest"}};
    for (size_t i = 0; !terrain && i < FELL_COUNT(named); i++)
        if (fell_list_has(named[i][0], name))
            return named[i][1];
    return terrain ? terrain->themes : name;
}

static fell_going going_of(const fell_arena *arena, const fell_palette_entry *entry)
{
    const fell_terrain_set *set = arena->m->options.terrain;
    const fell_terrain_facts facts = fell_terrain_set_describe(set, entry);
    const char *base = themes_of(facts.base, entry->terrain);
    const char *top = facts.overlay || (!set && *entry->overlay)
                          ? themes_of(facts.overlay, entry->overlay)
                          : base;
    fell_going going = {cost_by_theme(top), fell_list_has(base, "water"),
                        facts.traits & (FELL_TRAIT_VILLAGE | FELL_TRAIT_KEEP | FELL_TRAIT_CASTLE) ||
                            fell_list_has(base, "castle") || fell_list_has(base, "village") ||
                            fell_list_has(top, "village"),
                        .matches = arena->pattern && fell_pattern_matches(arena->pattern, entry)};
    if (facts.known &&
        fell_terrain_set_find_rate(set, "smallfoot", "flat", FELL_RATE_COST, &(int32_t){0})) {
        const fell_palette_entry beneath = {entry->terrain, "", "", .background = ""};
        going.cost = fell_terrain_set_footing(set, "smallfoot", entry).cost;
        going.is_water = fell_terrain_set_counts_as(set, &beneath, "shallow_water") ||
                         fell_terrain_set_counts_as(set, &beneath, "deep_water") ||
                         fell_terrain_set_counts_as(set, &beneath, "reef");
    }
    going.can_drown = !going.is_water && !going.is_built && !fell_list_has(top, "road") &&
                      !fell_list_has(top, "bridge");
    return going;
}

static fell_status learn_palette(fell_arena *arena, fell_error *err)
{
    const fell_view *view = arena->edit ? fell_edit_view(arena->edit) : fell_making_view(arena->m);
    while (arena->goings.count < fell_view_palette_size(view)) {
        const fell_palette_entry entry = fell_view_palette_entry(view, arena->goings.count);
        if (!FELL_RESERVE(&arena->m->allocator, &arena->goings, 1))
            return FELL_FAIL_MEMORY(err);
        arena->goings.items[arena->goings.count++] = going_of(arena, &entry);
    }
    return FELL_OK;
}

fell_status fell_arena_open(const fell_making *m, const fell_part *step, fell_arena *arena,
                            fell_error *err)
{
    const fell_view *view = fell_making_view(m);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    *arena = (fell_arena){
        m, step, .sides = fell_grid_sides(m->cells.grid), fell_view_playable(view),
        fell_alloc(&m->allocator, (size_t)all.width * (size_t)all.height, sizeof *arena->cells)};
    const bool is_land = fell_view_has_plane(view, FELL_PLANE_HEIGHT);
    if (is_land)
        arena->water =
            fell_alloc(&m->allocator, (size_t)all.width * (size_t)all.height, sizeof *arena->water);
    if (!arena->cells || (is_land && !arena->water))
        return FELL_FAIL_MEMORY(err);
    if (is_land)
        FELL_TRY(fell_view_read(view, FELL_PLANE_WATER, all, arena->water, (size_t)all.width, err));
    if (step && fell_part_has(step, FELL_ATTR_OF))
        FELL_TRY(fell_making_pattern(m, step, &arena->pattern, err));
    if (step)
        FELL_TRY(fell_edit_begin(m->map, NULL, &arena->edit, err));
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, all, arena->cells, (size_t)all.width, err));
    return learn_palette(arena, err);
}

fell_status fell_arena_close(fell_arena *arena, fell_status status, fell_error *err)
{
    const fell_making *m = arena->m;
    if (arena->edit && status == FELL_OK)
        status = fell_edit_write(arena->edit, FELL_PLANE_TERRAIN,
                                 (fell_rect){0, 0, m->cells.width, m->cells.height}, arena->cells,
                                 (size_t)m->cells.width, err);
    if (arena->edit)
        status = fell_making_commit(m->map, arena->edit, status, err);
    fell_pattern_destroy(arena->pattern);
    FELL_FREE_ALL(&m->allocator, arena->cells, arena->water, arena->goings.items);
    return status;
}

bool fell_arena_is_in_play(const fell_arena *arena, fell_point cell)
{
    fell_point images[FELL_MOST_IMAGES];
    return arena->m->images.count > 1 ? fell_making_orbit(arena->m, cell, images) > 0
                                      : fell_rect_has_point(arena->playable, cell);
}

fell_status fell_arena_paint(fell_arena *arena, fell_point cell, const fell_palette_entry *paint,
                             fell_error *err)
{
    const fell_making *m = arena->m;
    const fell_palette_entry under = fell_view_palette_entry(
        fell_edit_view(arena->edit), arena->cells[fell_arena_index(arena, cell)]);
    const fell_palette_entry mixed = fell_paint_over(paint, &under);
    /* Backward, so that a cell that is its own image ends up as it was asked for. */
    for (int i = m->images.count - 1; i >= 0; i--) {
        fell_turning turning = {m->images.motions[i], .terrain = m->options.terrain};
        const fell_palette_entry turned = i > 0 ? fell_turn_entry(&turning, &mixed) : mixed;
        const fell_point image = fell_motion_of_cell(&turning.motion, cell);
        if (!fell_rect_has_point(arena->playable, image))
            continue;
        fell_trace_paint(m->evaluator.trace, image, arena->step->object);
        FELL_TRY(fell_edit_intern(arena->edit, &turned,
                                  &arena->cells[fell_arena_index(arena, image)], err));
    }
    return learn_palette(arena, err);
}

size_t fell_arena_starts(const fell_arena *arena, fell_point *starts)
{
    size_t count;
    size_t found = 0;
    for (const fell_location *at = fell_view_locations(fell_making_view(arena->m), &count);
         count > 0; count--, at++)
        if (fell_location_side(at->name) && fell_rect_has_point(arena->playable, at->cell))
            starts[found++] = at->cell;
    return found;
}
