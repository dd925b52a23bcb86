/* Where the cells of a level's map lie in its picture, and which of them touch there. */
#include "formats/tiled/level.h"

#include <math.h>

static const fell_tiled_grid *grid_of(const fell_level *level)
{
    return &level->draft.tiled->grid;
}

fell_position fell_level_cell_size(const fell_level *level)
{
    return fell_cell_size(grid_of(level));
}

bool fell_level_is_staggered(const fell_level *level)
{
    return fell_is_staggered(grid_of(level));
}

int fell_level_sides(const fell_level *level)
{
    return grid_of(level)->orientation == FELL_HEXAGONAL && grid_of(level)->hex_side > 0 ? 6 : 4;
}

/* From the shown layer's pixels to the picture's. */
static fell_position shift_of(const fell_level *level)
{
    const int layer = level->draft.flat.layer;
    const fell_position offset =
        layer < 0 ? (fell_position){0, 0}
                  : fell_tiled_layer_at(level->draft.tiled, (guint)layer)->offset;
    return (fell_position){offset.x - level->scene.bounds.x, offset.y - level->scene.bounds.y};
}

fell_point fell_level_cell_at(const fell_level *level, fell_position pixel)
{
    const fell_position shift = shift_of(level);
    return fell_cell_from_tiled(
        &level->draft.flat, fell_cell_at(&level->draft.tiled->grid,
                                         (fell_position){pixel.x - shift.x, pixel.y - shift.y}));
}

int fell_level_cell_outline(const fell_level *level, fell_point cell, fell_position corners[6])
{
    const fell_position shift = shift_of(level);
    const int count = fell_cell_outline(&level->draft.tiled->grid,
                                        fell_cell_to_tiled(&level->draft.flat, cell), corners);

    /* A staggered diamond is a hex two of whose sides have no length. */
    const bool is_diamond = count > fell_level_sides(level);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!is_diamond || i % 3 != 2)
            corners[kept++] = (fell_position){corners[i].x + shift.x, corners[i].y + shift.y};
    return kept;
}

/*
 * Doubled coordinates, for a staggered grid. x counts the staggered columns, or rows, and y counts
 * half cells along them. So the steps to a cell's neighbors are the same everywhere.
 */
static fell_point to_doubled(const fell_level *level, fell_point cell)
{
    cell = fell_cell_to_tiled(&level->draft.flat, cell);
    const int32_t shifted = fell_cell_is_shifted(grid_of(level), cell);
    return grid_of(level)->staggers_rows ? (fell_point){cell.y, 2 * cell.x + shifted}
                                         : (fell_point){cell.x, 2 * cell.y + shifted};
}

static fell_point from_doubled(const fell_level *level, fell_point at)
{
    const int32_t along = (at.y - (at.y & 1)) / 2;
    return fell_cell_from_tiled(&level->draft.flat, grid_of(level)->staggers_rows
                                                        ? (fell_point){along, at.x}
                                                        : (fell_point){at.x, along});
}

fell_point fell_level_neighbor(const fell_level *level, fell_point cell, int side)
{
    static const fell_point hex[] = {{-1, -1}, {0, -2}, {1, -1}, {1, 1}, {0, 2}, {-1, 1}};
    static const fell_point diamond[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    if (!fell_level_is_staggered(level))
        return fell_grid_neighbor(FELL_GRID_SQUARE, cell, side);

    const fell_point step = fell_level_sides(level) == 6 ? hex[side] : diamond[side];
    const fell_point at = to_doubled(level, cell);
    return from_doubled(level, (fell_point){at.x + step.x, at.y + step.y});
}

int64_t fell_level_distance(const fell_level *level, fell_point from, fell_point to)
{
    if (!fell_level_is_staggered(level))
        return ABS((int64_t)to.x - from.x) + ABS((int64_t)to.y - from.y);

    const fell_point a = to_doubled(level, from);
    const fell_point b = to_doubled(level, to);
    const int64_t across = ABS((int64_t)b.x - a.x);
    const int64_t along = ABS((int64_t)b.y - a.y);
    return MAX(across, fell_level_sides(level) == 6 ? (across + along) / 2 : along);
}

static fell_position center_of(const fell_level *level, fell_point cell)
{
    return fell_cell_center(grid_of(level), fell_cell_to_tiled(&level->draft.flat, cell));
}

/* Of the neighbors that are nearer to the end, the one that strays least from the line. */
fell_point fell_level_step_along(const fell_level *level, fell_point from, fell_point to,
                                 fell_point at)
{
    const fell_position start = center_of(level, from);
    const fell_position end = center_of(level, to);
    fell_point best = to;
    double min = INFINITY;
    for (int side = 0; side < fell_level_sides(level); side++) {
        const fell_point next = fell_level_neighbor(level, at, side);
        const fell_position center = center_of(level, next);
        const double stray = fabs((center.x - start.x) * (end.y - start.y) -
                                  (center.y - start.y) * (end.x - start.x));
        if (stray < min &&
            fell_level_distance(level, next, to) < fell_level_distance(level, at, to)) {
            min = stray;
            best = next;
        }
    }
    return best;
}
