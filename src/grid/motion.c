#include "base/integer.h"

#include <fellmap/internal/motion.h>
#include <fellmap/internal/rect.h>

fell_point fell_motion_of_point(const fell_motion *motion, fell_point point)
{
    if (motion->mirrored)
        point.x = -point.x;
    for (int turn = 0; turn < motion->turns; turn++)
        point = motion->grid == FELL_GRID_HEX
                    ? (fell_point){(point.x - point.y) / 2, (3 * point.x + point.y) / 2}
                    : (fell_point){-point.y, point.x};
    return (fell_point){point.x + motion->shift.x, point.y + motion->shift.y};
}

fell_point fell_motion_of_cell(const fell_motion *motion, fell_point cell)
{
    return fell_from_lattice(motion->grid,
                             fell_motion_of_point(motion, fell_to_lattice(motion->grid, cell)));
}

fell_motion fell_motion_inverse(const fell_motion *motion)
{
    const int sides = fell_grid_sides(motion->grid);
    fell_motion inverse = {motion->grid,
                           motion->mirrored,
                           motion->mirrored ? motion->turns : (sides - motion->turns) % sides,
                           {0, 0}};
    const fell_point back = fell_motion_of_point(&inverse, motion->shift);
    inverse.shift = (fell_point){-back.x, -back.y};
    return inverse;
}

fell_motion fell_motion_then(const fell_motion *first, const fell_motion *second)
{
    const int sides = fell_grid_sides(first->grid);
    return (fell_motion){
        first->grid, first->mirrored != second->mirrored,
        (second->turns + (second->mirrored ? sides - first->turns : first->turns)) % sides,
        fell_motion_of_point(second, first->shift)};
}

fell_rect fell_motion_of_rect(const fell_motion *motion, fell_rect area)
{
    /* A hex map's edges zigzag, so the second column from each side may reach farthest. */
    const int32_t last = area.width - 1;
    const int32_t columns[] = {0, fell_min(1, last), fell_max(last - 1, 0), last};
    fell_rect around = {0};
    for (int i = 0; i < 8; i++) {
        const fell_point corner = {area.x + columns[i / 2], area.y + i % 2 * (area.height - 1)};
        const fell_point image = fell_motion_of_cell(motion, corner);
        around = fell_rect_union(around, (fell_rect){image.x, image.y, 1, 1});
    }
    return around;
}

void fell_motion_fix_center(fell_motion *motion, fell_point center)
{
    /* In quarter steps, where any point turns without a remainder. */
    const fell_point fine = {2 * center.x, 2 * center.y};
    motion->shift = (fell_point){0, 0};
    const fell_point image = fell_motion_of_point(motion, fine);
    motion->shift = (fell_point){(int32_t)fell_floor_div(fine.x - image.x + 2, 4),
                                 (int32_t)fell_floor_div(fine.y - image.y + 2, 4)};
    motion->shift.y += !fell_is_on_lattice(motion->grid, motion->shift);
}

fell_point fell_lattice_center(fell_grid grid, fell_rect area)
{
    const fell_point doubled = {2 * area.x + area.width - 1, 2 * area.y + area.height - 1};
    return grid == FELL_GRID_HEX ? (fell_point){doubled.x, 2 * doubled.y - 1} : doubled;
}

/* Vertex 0,0 stays a corner of the image of cell 0,0. */
fell_motion fell_motion_of_vertices(const fell_motion *motion)
{
    const fell_point across = fell_motion_of_point(motion, (fell_point){1, 1});
    fell_motion moved = *motion;
    moved.shift.x += across.x < motion->shift.x;
    moved.shift.y += across.y < motion->shift.y;
    return moved;
}
