/* Making a walker, and keeping it up to date. */
#include "walk/walker.h"

#include "paint/cells.h"
#include "walk/costs.h"

#include <string.h>

enum {
    /* A step raises a priority by its own cost, and by as much again for the estimate. */
    SPAN = 1 << 15,
};

_Static_assert(SPAN > 2 * FELL_IMPASSABLE * FELL_DIAGONAL_COST, "a step must fit the ring");

static fell_status find_movement(const fell_walker_desc *desc, const char **movement,
                                 fell_error *err)
{
    *movement = fell_foot_movement(desc->terrain);
    if (!desc->movement || !*desc->movement ||
        (!desc->terrain && strcmp(desc->movement, "foot") == 0))
        return FELL_OK;

    fell_suggestion suggestion = {.word = desc->movement};
    for (size_t i = 0; desc->terrain && (*movement = fell_terrain_set_movement(desc->terrain, i));
         i++) {
        if (strcmp(*movement, desc->movement) == 0)
            return FELL_OK;
        fell_suggestion_offer(&suggestion, *movement);
    }

    fell_error_set(err, FELL_ERROR_ARGUMENT, "there is no movement type '%s'", desc->movement);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    return FELL_ERROR_ARGUMENT;
}

static fell_status check_map(const fell_view *view, int neighbors, fell_error *err)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if ((int64_t)all.width * all.height > FELL_MAX_WALK_CELLS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "at most %d cells can be walked",
                         FELL_MAX_WALK_CELLS);

    const bool fits_hexes = neighbors == 6 && fell_view_grid(view) == FELL_GRID_HEX;
    if (neighbors != 0 && neighbors != 4 && neighbors != 8 && !fits_hexes)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a square has 4 or 8 neighbors and a hex has 6, not %d", neighbors);
    return FELL_OK;
}

fell_status fell_walker_create(const fell_context *ctx, const fell_view *view,
                               const fell_walker_desc *desc, fell_walker **walker, fell_error *err)
{
    const fell_walker_desc options = desc ? *desc : (fell_walker_desc){0};
    const char *movement;
    *walker = NULL;
    FELL_TRY(check_map(view, options.neighbors, err));
    FELL_TRY(find_movement(&options, &movement, err));

    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_walker *made = fell_alloc_zeroed(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    made->terrain = options.terrain;
    made->movement = movement;
    made->has_diagonals = options.neighbors == 8 && fell_view_grid(view) == FELL_GRID_SQUARE;
    made->min_cost = FELL_IMPASSABLE;

    const bool has_room = fell_cost_grid_init(&made->grid, &allocator, view) &&
                          fell_search_init(&made->search, &allocator, made->grid.cell_count, SPAN);
    const fell_status status =
        has_room ? fell_walker_update(made, made->grid.bounds, err) : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        *walker = made;
    else
        fell_walker_destroy(made);
    return status;
}

void fell_walker_destroy(fell_walker *walker)
{
    if (!walker)
        return;
    const fell_allocator allocator = walker->grid.allocator;
    fell_search_release(&walker->search);
    fell_cost_grid_release(&walker->grid);
    FELL_FREE_ALL(&allocator, walker->steps.items, walker);
}

/* The palette only grows, so just its new entries need to be looked up. */
static bool learn_palette(fell_walker *walker)
{
    fell_cost_grid *grid = &walker->grid;
    while (grid->palette.count < fell_view_palette_size(grid->view)) {
        if (!FELL_RESERVE(&grid->allocator, &grid->palette, 1))
            return false;
        const fell_palette_entry entry = fell_view_palette_entry(grid->view, grid->palette.count);
        const fell_entry_rules rules = fell_entry_rules_of(walker->terrain, &entry);
        const int32_t dry = walker->movement
                                ? fell_entry_cost(walker->terrain, walker->movement, &entry)
                                : rules.foot_cost;
        const int32_t flooded = fell_entry_flooded_cost(walker->terrain, walker->movement, &entry);

        grid->palette.items[grid->palette.count++] =
            (fell_cell_costs){(uint8_t)dry, (uint8_t)flooded, rules.blocks_sight};
        walker->min_cost = (uint32_t)fell_min((int32_t)walker->min_cost, fell_min(dry, flooded));
    }
    return true;
}

fell_status fell_walker_update(fell_walker *walker, fell_rect area, fell_error *err)
{
    fell_cost_grid *grid = &walker->grid;
    const fell_rect bounds = fell_view_bounds(grid->view, FELL_PLANE_TERRAIN);
    if (bounds.width != grid->bounds.width || bounds.height != grid->bounds.height ||
        fell_view_playable(grid->view).x != grid->playable.x)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map was resized, so it needs a new walker");
    if (!learn_palette(walker))
        return FELL_FAIL_MEMORY(err);
    return fell_cost_grid_read(grid, area, err);
}

void fell_walker_set_blocked(fell_walker *walker, fell_point cell, bool is_blocked)
{
    if (!fell_rect_has_point(walker->grid.bounds, cell))
        return;
    uint8_t *cost = &walker->grid.costs[fell_cost_grid_index(&walker->grid, cell)];
    *cost = (uint8_t)(is_blocked ? *cost | FELL_COST_BLOCKED : *cost & ~FELL_COST_BLOCKED);
}

int32_t fell_walker_cost(const fell_walker *walker, fell_point cell)
{
    if (!fell_rect_has_point(walker->grid.bounds, cell))
        return FELL_IMPASSABLE;
    return fell_min(walker->grid.costs[fell_cost_grid_index(&walker->grid, cell)], FELL_IMPASSABLE);
}
