/* Where the cells of a map lie in its picture at one zoom. This agrees with the renderer. */
#ifndef EDITOR_CANVAS_LAYOUT_H
#define EDITOR_CANVAS_LAYOUT_H

#include "base/library.h"

typedef struct spot {
    double x, y;
} spot;

typedef struct layout {
    fell_grid grid;
    int32_t columns, rows;
    int32_t cell, cell_height; /* In pixels. */
    int32_t shrink;            /* Cells across a pixel. Above 1, `cell` is 1. */
} layout;

/* The pixels from one column to the next, and from one row to the next. */
spot layout_pitch(const layout *l);
/* Of the whole picture. */
spot layout_size(const layout *l);
/* The corner of the box around a cell. On squares, that is also the vertex with these numbers. */
spot layout_corner(const layout *l, fell_point cell);
spot layout_center(const layout *l, fell_point cell);
/* The cell that holds a pixel, even off the map. */
fell_point layout_cell_at(const layout *l, spot pixel);
/* The cells of the map that may reach into a box of pixels. */
fell_rect layout_cells_in(const layout *l, spot from, spot to);
/* Clockwise, so that side n runs from corner n to the next. Returns how many there are. */
int layout_outline(const layout *l, fell_point cell, spot corners[6]);

static inline bool same_point(fell_point a, fell_point b)
{
    return a.x == b.x && a.y == b.y;
}

#endif
