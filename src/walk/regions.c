/*
 * Connected regions, by union-find in the caller's array. A diagonal step needs the cells beside it
 * to be open, so it never joins more than the sides do.
 *
 * During the first pass an open cell holds 1 + the index of its parent, which never comes after it.
 */
#include "walk/walker.h"

static uint32_t find_root(uint32_t *regions, uint32_t cell)
{
    while (regions[cell] - 1 != cell) {
        regions[cell] = regions[regions[cell] - 1];
        cell = regions[cell] - 1;
    }
    return cell;
}

static void join(uint32_t *regions, uint32_t a, uint32_t b)
{
    a = find_root(regions, a);
    b = find_root(regions, b);
    if (a < b)
        regions[b] = a + 1;
    else
        regions[a] = b + 1;
}

static void join_earlier_neighbors(const fell_cost_grid *grid, uint32_t *regions, fell_point cell,
                                   uint32_t place)
{
    const uint32_t index = fell_cost_grid_index(grid, cell);
    const uint32_t *offsets = fell_cost_grid_offsets(grid, index);
    const uint32_t row_start = index - (uint32_t)cell.x - 1;
    const uint32_t rim = grid->stride - (uint32_t)grid->bounds.width;
    for (int side = 0; side < grid->sides; side++) {
        const uint32_t next = index + offsets[side];
        if (next < index && fell_cost_grid_is_open(grid, next))
            join(regions, place, place + offsets[side] + (next < row_start ? rim : 0));
    }
}

uint32_t fell_walker_find_regions(const fell_walker *walker, uint32_t *regions)
{
    const fell_cost_grid *grid = &walker->grid;
    uint32_t cell_count = 0;
    for (fell_point at = {0, 0}; at.y < grid->bounds.height; at.y++) {
        for (at.x = 0; at.x < grid->bounds.width; at.x++, cell_count++) {
            const bool is_open = fell_cost_grid_is_open(grid, fell_cost_grid_index(grid, at));
            regions[cell_count] = is_open ? cell_count + 1 : 0;
            if (is_open)
                join_earlier_neighbors(grid, regions, at, cell_count);
        }
    }

    /* Each parent has its number by the time that its children ask for it. */
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell_count; i++)
        if (regions[i])
            regions[i] = regions[i] - 1 == i ? ++count : regions[regions[i] - 1];
    return count;
}
