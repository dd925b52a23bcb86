/*
 * Moves, turns and reflections that keep every cell's neighbors.
 *
 * They work on lattice points. A square cell is its own point. A hex counts half rows, so its
 * point is (x, 2y - (x & 1)) and the sum of the two is even.
 */
#ifndef FELL_INTERNAL_MOTION_H
#define FELL_INTERNAL_MOTION_H

#include <fellmap/grid.h>

#include <stdbool.h>

typedef struct fell_motion {
    fell_grid grid;
    bool mirrored;    /* First, left becomes right. */
    int turns;        /* Then it turns clockwise, by this many sides of a cell. */
    fell_point shift; /* Then it moves, on the lattice. */
} fell_motion;

static inline fell_point fell_to_lattice(fell_grid grid, fell_point cell)
{
    return grid == FELL_GRID_HEX ? (fell_point){cell.x, 2 * cell.y - (cell.x & 1)} : cell;
}

static inline fell_point fell_from_lattice(fell_grid grid, fell_point point)
{
    return grid == FELL_GRID_HEX ? (fell_point){point.x, (point.y + (point.x & 1)) / 2} : point;
}

static inline bool fell_is_on_lattice(fell_grid grid, fell_point point)
{
    return grid != FELL_GRID_HEX || ((point.x + point.y) & 1) == 0;
}

FELL_API fell_point fell_motion_of_point(const fell_motion *motion, fell_point point);
FELL_API fell_point fell_motion_of_cell(const fell_motion *motion, fell_point cell);
FELL_API fell_motion fell_motion_inverse(const fell_motion *motion);
FELL_API fell_motion fell_motion_then(const fell_motion *first, const fell_motion *second);

/* On squares: the motion that takes the cells' corners along. */
fell_motion fell_motion_of_vertices(const fell_motion *motion);

/* The smallest rectangle around the images of the cells of `area`, which is not empty. */
FELL_API fell_rect fell_motion_of_rect(const fell_motion *motion, fell_rect area);

/* Sets the shift so that `center`, in half steps of the lattice, moves as little as it can. */
void fell_motion_fix_center(fell_motion *motion, fell_point center);
/* The middle of a rectangle of cells, in half steps of the lattice. */
fell_point fell_lattice_center(fell_grid grid, fell_rect area);

#endif
