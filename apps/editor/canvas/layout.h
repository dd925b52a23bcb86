/* Where the cells of a map lie in its picture at one zoom. This agrees with the renderer. */
#ifndef EDITOR_CANVAS_LAYOUT_H
#define EDITOR_CANVAS_LAYOUT_H

#include "base/library.h"

typedef struct vec2 {
    double x, y;
} vec2;

typedef struct cell_layout {
    fell_grid grid;
    int32_t columns, rows;
    int32_t cell, cell_height; /* In pixels. */
    int32_t shrink;            /* Cells across a pixel. Above 1, `cell` is 1. */
    /* By how much, from 0 to under 1, the picture is shown smaller than it was drawn. That lets a
     * map of few pixels a cell fill the window. */
    double reduction;

    /* A level places the cells in its own picture, which is scaled to their width. Else NULL. */
    const fell_level *level;
    /* That picture and a cell of it, unscaled. The pitch and the size need no more than these, so
     * they are known even after the level is gone. */
    vec2 level_size, level_cell;
} cell_layout;

/* Whether their pictures are drawn at the same scale and size. */
bool layout_is_same(const cell_layout *a, const cell_layout *b);
/* The pixels from one column to the next, and from one row to the next. For a level, those from one
 * pixel of its own picture to the next. */
vec2 layout_pitch(const cell_layout *l);
/* Of the whole picture. */
vec2 layout_size(const cell_layout *l);
/* The corner of the box around a cell. On squares, that is also the vertex with these numbers. */
vec2 layout_corner(const cell_layout *l, fell_point cell);
vec2 layout_center(const cell_layout *l, fell_point cell);
/* The cell that holds a pixel, even off the map. */
fell_point layout_cell_at(const cell_layout *l, vec2 pixel);
/* The cells of the map that may reach into a box of pixels. */
fell_rect layout_cells_in(const cell_layout *l, vec2 from, vec2 to);
/* Side n runs from corner n to the next. Returns how many there are. */
int layout_outline(const cell_layout *l, fell_point cell, vec2 corners[6]);
int layout_sides(const cell_layout *l);
fell_point layout_neighbor(const cell_layout *l, fell_point cell, int side);
/* The pixels of a box around some cells. */
void layout_box(const cell_layout *l, fell_rect cells, vec2 *from, vec2 *to);

static inline bool same_point(fell_point a, fell_point b)
{
    return a.x == b.x && a.y == b.y;
}

#endif
