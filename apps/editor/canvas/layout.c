#include "canvas/layout.h"

#include <fellmap/internal/rect.h>

#include <math.h>

static int32_t slant_of(const cell_layout *l)
{
    return l->grid == FELL_GRID_HEX ? l->cell / 4 : 0;
}

static int32_t drop_of(const cell_layout *l)
{
    return l->grid == FELL_GRID_HEX ? l->cell_height / 2 : 0;
}

vec2 layout_pitch(const cell_layout *l)
{
    return (vec2){(double)(l->cell - slant_of(l)) / l->shrink, (double)l->cell_height / l->shrink};
}

vec2 layout_size(const cell_layout *l)
{
    const vec2 pitch = layout_pitch(l);
    return (vec2){ceil(l->columns * pitch.x) + slant_of(l), ceil(l->rows * pitch.y) + drop_of(l)};
}

vec2 layout_corner(const cell_layout *l, fell_point cell)
{
    const vec2 pitch = layout_pitch(l);
    return (vec2){cell.x * pitch.x, cell.y * pitch.y + (cell.x & 1 ? 0 : drop_of(l))};
}

vec2 layout_center(const cell_layout *l, fell_point cell)
{
    const vec2 corner = layout_corner(l, cell);
    return (vec2){corner.x + l->cell / 2.0 / l->shrink,
                  corner.y + l->cell_height / 2.0 / l->shrink};
}

static int32_t whole(double value)
{
    return (int32_t)floor(CLAMP(value, -4.0 * FELL_MAX_SIDE, 4.0 * FELL_MAX_SIDE));
}

static fell_point cell_in_column(const cell_layout *l, int32_t x, double y)
{
    return (fell_point){x, whole((y - layout_corner(l, (fell_point){x, 0}).y) / layout_pitch(l).y)};
}

fell_point layout_cell_at(const cell_layout *l, vec2 pixel)
{
    const fell_point cell = cell_in_column(l, whole(pixel.x / layout_pitch(l).x), pixel.y);
    const double into = pixel.x - layout_corner(l, cell).x;
    const double edge = slant_of(l) * 2 * fabs(pixel.y - layout_center(l, cell).y) / l->cell_height;
    return into < edge ? cell_in_column(l, cell.x - 1, pixel.y) : cell;
}

fell_rect layout_cells_in(const cell_layout *l, vec2 from, vec2 to)
{
    const vec2 pitch = layout_pitch(l);
    const int32_t left = whole((from.x - slant_of(l)) / pitch.x);
    const int32_t top = whole((from.y - drop_of(l)) / pitch.y);
    return fell_rect_intersection(
        (fell_rect){0, 0, l->columns, l->rows},
        (fell_rect){left, top, whole(to.x / pitch.x) + 1 - left, whole(to.y / pitch.y) + 1 - top});
}

int layout_outline(const cell_layout *l, fell_point cell, vec2 corners[6])
{
    const vec2 a = layout_corner(l, cell);
    const vec2 b = {a.x + (double)l->cell / l->shrink, a.y + (double)l->cell_height / l->shrink};
    const double slant = slant_of(l);
    const double middle = (a.y + b.y) / 2;
    int count = 0;
    corners[count++] = (vec2){a.x + slant, a.y};
    corners[count++] = (vec2){b.x - slant, a.y};
    if (l->grid == FELL_GRID_HEX)
        corners[count++] = (vec2){b.x, middle};
    corners[count++] = (vec2){b.x - slant, b.y};
    corners[count++] = (vec2){a.x + slant, b.y};
    if (l->grid == FELL_GRID_HEX)
        corners[count++] = (vec2){a.x, middle};
    return count;
}
