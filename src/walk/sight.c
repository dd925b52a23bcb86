/* Lines of sight. They are worked out in whole numbers, with no tie broken, so they are symmetric.
 */
#include "base/integer.h"
#include "walk/walker.h"

#include <fellmap/internal/rect.h>

#include <stdlib.h>

/* A line may graze the rim, which hides nothing. */
static bool is_opaque(const fell_cost_grid *grid, fell_point cell)
{
    return grid->extras[fell_cost_grid_index(grid, cell)];
}

/* Visits each square that the line between the two centers passes through. */
static bool is_clear_on_squares(const fell_cost_grid *grid, fell_point at, fell_point to)
{
    const int32_t across = abs(to.x - at.x);
    const int32_t down = abs(to.y - at.y);
    const fell_point step = {to.x < at.x ? -1 : 1, to.y < at.y ? -1 : 1};

    /* Positive if the line leaves the square sideways, and 0 if through its corner. */
    for (int32_t lead = across - down;;) {
        const fell_point beside = {at.x + step.x, at.y};
        const fell_point ahead = {at.x, at.y + step.y};
        if (lead > 0) {
            at = beside;
            lead -= 2 * down;
        } else if (lead < 0) {
            at = ahead;
            lead += 2 * across;
        } else if (is_opaque(grid, beside) && is_opaque(grid, ahead)) {
            return false;
        } else {
            at = (fell_point){beside.x, ahead.y};
            lead += 2 * (across - down);
        }

        if (fell_point_equal(at, to))
            return true;
        if (is_opaque(grid, at))
            return false;
    }
}

/* Cube coordinates: three axes whose values add up to 0. */
typedef struct hex_cube {
    int32_t axes[3];
} hex_cube;

static hex_cube cube_of(fell_point cell)
{
    const int32_t slant = cell.y - (cell.x + (cell.x & 1)) / 2;
    return (hex_cube){{cell.x, slant, -cell.x - slant}};
}

static fell_point cell_of(hex_cube cube)
{
    const int32_t x = cube.axes[0];
    return (fell_point){x, cube.axes[1] + (x + (x & 1)) / 2};
}

/* Takes a point on the line for each step along its longest axis, and the hex or two nearest it. */
static bool is_clear_on_hexes(const fell_cost_grid *grid, fell_point from, fell_point to)
{
    const hex_cube start = cube_of(from);
    const hex_cube end = cube_of(to);
    int major = 0;
    for (int axis = 1; axis < 3; axis++)
        if (abs(end.axes[axis] - start.axes[axis]) > abs(end.axes[major] - start.axes[major]))
            major = axis;
    const int minor = (major + 1) % 3;
    const int third = (major + 2) % 3;
    const int32_t length = abs(end.axes[major] - start.axes[major]);
    const int64_t drift = end.axes[minor] - start.axes[minor];

    for (int32_t i = 1; i < length; i++) {
        bool is_hidden = true;
        /* A half is rounded up, and then down. */
        for (int down = 0; down < 2 && is_hidden; down++) {
            hex_cube near = start;
            near.axes[major] += end.axes[major] < start.axes[major] ? -i : i;
            near.axes[minor] +=
                (int32_t)fell_floor_div(2 * drift * i + length - down, 2 * (int64_t)length);
            near.axes[third] = -near.axes[major] - near.axes[minor];
            is_hidden = is_opaque(grid, cell_of(near));
        }
        if (is_hidden)
            return false;
    }
    return true;
}

bool fell_walker_can_see(const fell_walker *walker, fell_point from, fell_point to)
{
    const fell_cost_grid *grid = &walker->grid;
    if (!fell_rect_has_point(grid->bounds, from) || !fell_rect_has_point(grid->bounds, to))
        return false;
    if (fell_point_equal(from, to))
        return true;
    return grid->grid == FELL_GRID_HEX ? is_clear_on_hexes(grid, from, to)
                                       : is_clear_on_squares(grid, from, to);
}
