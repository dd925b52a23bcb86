/*
 * The cost of each cell of a map for one movement type. A rim of impassable cells lies around the
 * map, so that a neighbor is an offset from a cell's index and needs no test of bounds.
 */
#ifndef FELL_WALK_GRID_H
#define FELL_WALK_GRID_H

#include "base/memory.h"

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

/* Added to a cost. It puts any cost above FELL_IMPASSABLE. */
#define FELL_COST_BLOCKED 128

/* What the grid holds for the cells of one palette entry. */
typedef struct fell_cell_costs {
    uint8_t dry, flooded;
    uint8_t extra;
} fell_cell_costs;

typedef struct fell_cost_grid {
    fell_allocator allocator;
    const fell_view *view;
    fell_grid grid;
    fell_rect bounds, playable;
    uint32_t stride;
    size_t cell_count; /* With the rim. */
    uint8_t *costs;
    uint8_t *extras; /* A byte for each cell that is the owner's to choose. */

    /* To the cell across each side, from an even column and from an odd one. They wrap around. */
    int sides;
    uint32_t offsets[2][6];

    FELL_ARRAY(fell_cell_costs) palette; /* The owner fills it before reading. */
    uint16_t *scratch;
} fell_cost_grid;

/* All cells start impassable. False when memory runs out. Release it whatever the outcome. */
bool fell_cost_grid_init(fell_cost_grid *grid, const fell_allocator *allocator,
                         const fell_view *view);
void fell_cost_grid_release(fell_cost_grid *grid);
/* Reads the part of `area` that is on the map. Blocked cells stay so. */
fell_status fell_cost_grid_read(fell_cost_grid *grid, fell_rect area, fell_error *err);

static inline uint32_t fell_cost_grid_index(const fell_cost_grid *grid, fell_point cell)
{
    return (uint32_t)(cell.y + 1) * grid->stride + (uint32_t)(cell.x + 1);
}

static inline fell_point fell_cost_grid_cell(const fell_cost_grid *grid, uint32_t index)
{
    return (fell_point){(int32_t)(index % grid->stride) - 1, (int32_t)(index / grid->stride) - 1};
}

/* The stride is even, so an odd index is in an even column. */
static inline const uint32_t *fell_cost_grid_offsets(const fell_cost_grid *grid, uint32_t index)
{
    return grid->offsets[(index + 1) % 2];
}

static inline bool fell_cost_grid_is_open(const fell_cost_grid *grid, uint32_t index)
{
    return grid->costs[index] < FELL_IMPASSABLE;
}

#endif
