#include "walk/grid.h"

#include "base/integer.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>
#include <fellmap/paint.h>

#include <string.h>

enum {
    BLOCK_WIDTH = 256,
    BLOCK_HEIGHT = 64,
    BLOCK_CELLS = BLOCK_WIDTH * BLOCK_HEIGHT,
};

bool fell_cost_grid_init(fell_cost_grid *grid, const fell_allocator *allocator,
                         const fell_view *view)
{
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    *grid = (fell_cost_grid){.allocator = *allocator,
                             .view = view,
                             .grid = fell_view_grid(view),
                             .bounds = bounds,
                             .playable = fell_view_playable(view),
                             .stride = (uint32_t)(bounds.width + 2 + bounds.width % 2),
                             .sides = fell_grid_sides(fell_view_grid(view))};
    grid->cell_count = (size_t)grid->stride * (size_t)(bounds.height + 2);

    for (int32_t column = 0; column < 2; column++) {
        const fell_point from = {column, 0};
        for (int side = 0; side < grid->sides; side++)
            grid->offsets[column][side] =
                fell_cost_grid_index(grid, fell_grid_neighbor(grid->grid, from, side)) -
                fell_cost_grid_index(grid, from);
    }

    grid->costs = fell_alloc(allocator, grid->cell_count, 1);
    grid->extras = fell_alloc_zeroed(allocator, grid->cell_count, 1);
    grid->scratch = fell_alloc(allocator, BLOCK_CELLS, 2 * sizeof *grid->scratch);
    if (!grid->costs || !grid->extras || !grid->scratch)
        return false;
    memset(grid->costs, FELL_IMPASSABLE, grid->cell_count);
    return true;
}

void fell_cost_grid_release(fell_cost_grid *grid)
{
    FELL_FREE_ALL(&grid->allocator, grid->costs, grid->extras, grid->palette.items, grid->scratch);
    *grid = (fell_cost_grid){0};
}

static fell_status read_block(fell_cost_grid *grid, fell_rect block, fell_error *err)
{
    const bool is_land = fell_view_has_plane(grid->view, FELL_PLANE_HEIGHT);
    uint16_t *terrain = grid->scratch;
    uint16_t *water = grid->scratch + BLOCK_CELLS;
    FELL_TRY(fell_view_read(grid->view, FELL_PLANE_TERRAIN, block, terrain, BLOCK_WIDTH, err));
    if (is_land)
        FELL_TRY(fell_view_read(grid->view, FELL_PLANE_WATER, block, water, BLOCK_WIDTH, err));

    const fell_cell_costs *palette = grid->palette.items;
    for (int32_t y = 0; y < block.height; y++, terrain += BLOCK_WIDTH, water += BLOCK_WIDTH) {
        const uint32_t first = fell_cost_grid_index(grid, (fell_point){block.x, block.y + y});
        uint8_t *extras = grid->extras + first;
        for (int32_t x = 0; x < block.width; x++)
            extras[x] = palette[terrain[x]].extra;

        const fell_rect row = fell_rect_intersection(
            grid->playable, (fell_rect){block.x, block.y + y, block.width, 1});
        uint8_t *costs = grid->costs + first;
        for (int32_t x = row.x - block.x; x < row.x - block.x + row.width; x++) {
            const fell_cell_costs *entry = &palette[terrain[x]];
            costs[x] = (uint8_t)((costs[x] & FELL_COST_BLOCKED) |
                                 (is_land && water[x] ? entry->flooded : entry->dry));
        }
    }
    return FELL_OK;
}

fell_status fell_cost_grid_read(fell_cost_grid *grid, fell_rect area, fell_error *err)
{
    area = fell_rect_intersection(area, grid->bounds);
    for (int32_t x = 0; x < area.width; x += BLOCK_WIDTH) {
        for (int32_t y = 0; y < area.height; y += BLOCK_HEIGHT) {
            const fell_rect block = {area.x + x, area.y + y, fell_min(BLOCK_WIDTH, area.width - x),
                                     fell_min(BLOCK_HEIGHT, area.height - y)};
            FELL_TRY(read_block(grid, block, err));
        }
    }
    return FELL_OK;
}
