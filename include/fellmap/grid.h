/**
 * Square and hex geometry. Cells count from 0,0 at the north-west corner. Hexes are flat-topped
 * and stand in columns; the even columns sit half a hex lower.
 */
#ifndef FELL_GRID_H
#define FELL_GRID_H

#include <fellmap/api.h>

#include <stdint.h>

FELL_BEGIN_DECLS

/** The shape of a map's cells. */
typedef enum fell_grid {
    FELL_GRID_SQUARE,
    FELL_GRID_HEX,
} fell_grid;

/** The column and row of a cell, a vertex or a pixel. */
typedef struct fell_point {
    int32_t x, y;
} fell_point;

/** A rectangle, given by its top left corner and its size. */
typedef struct fell_rect {
    int32_t x, y, width, height;
} fell_rect;

/** Returns how many cells share an edge with one cell: 4 or 6. */
FELL_API int fell_grid_sides(fell_grid grid);

/**
 * Returns the adjacent cell in a direction. `side` counts clockwise from 0 for north, modulo the
 * number of sides.
 */
FELL_API fell_point fell_grid_neighbor(fell_grid grid, fell_point cell, int side);

/** Returns the fewest steps between two cells, where each step crosses an edge. */
FELL_API int64_t fell_grid_distance(fell_grid grid, fell_point from, fell_point to);

FELL_END_DECLS

#endif
