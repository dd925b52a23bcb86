#include "canvas/layout.h"

#include <fellmap/internal/rect.h>

#include <math.h>

static double scale_of(const cell_layout *l)
{
    return (1 - l->reduction) / l->shrink;
}

static double slant_of(const cell_layout *l)
{
    const int32_t pixels = l->grid == FELL_GRID_HEX ? l->cell / 4 : 0;
    return pixels * scale_of(l);
}

static double drop_of(const cell_layout *l)
{
    const int32_t pixels = l->grid == FELL_GRID_HEX ? l->cell_height / 2 : 0;
    return pixels * scale_of(l);
}

bool layout_is_same(const cell_layout *a, const cell_layout *b)
{
    return a->grid == b->grid && a->columns == b->columns && a->rows == b->rows &&
           a->cell == b->cell && a->cell_height == b->cell_height && a->shrink == b->shrink &&
           a->level_size.x == b->level_size.x && a->level_size.y == b->level_size.y;
}

vec2 layout_pitch(const cell_layout *l)
{
    if (l->level_cell.x > 0) {
        const double scale = l->cell / l->level_cell.x * scale_of(l);
        return (vec2){scale, scale};
    }
    return (vec2){l->cell * scale_of(l) - slant_of(l), l->cell_height * scale_of(l)};
}

vec2 layout_size(const cell_layout *l)
{
    const vec2 pitch = layout_pitch(l);
    if (l->level_cell.x > 0)
        return (vec2){ceil(l->level_size.x * pitch.x), ceil(l->level_size.y * pitch.y)};
    return (vec2){ceil(l->columns * pitch.x) + slant_of(l), ceil(l->rows * pitch.y) + drop_of(l)};
}

vec2 layout_corner(const cell_layout *l, fell_point cell)
{
    if (l->level) {
        vec2 from;
        vec2 to;
        layout_box(l, fell_rect_between(cell, cell), &from, &to);
        return from;
    }
    const vec2 pitch = layout_pitch(l);
    return (vec2){cell.x * pitch.x, cell.y * pitch.y + (cell.x & 1 ? 0 : drop_of(l))};
}

vec2 layout_center(const cell_layout *l, fell_point cell)
{
    if (l->level) {
        vec2 from;
        vec2 to;
        layout_box(l, fell_rect_between(cell, cell), &from, &to);
        return (vec2){(from.x + to.x) / 2, (from.y + to.y) / 2};
    }
    const vec2 corner = layout_corner(l, cell);
    return (vec2){corner.x + l->cell * scale_of(l) / 2,
                  corner.y + l->cell_height * scale_of(l) / 2};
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
    if (l->level) {
        const double scale = layout_pitch(l).x;
        const fell_point at =
            fell_level_cell_at(l->level, (fell_position){pixel.x / scale, pixel.y / scale});
        return (fell_point){whole(at.x), whole(at.y)};
    }
    const fell_point cell = cell_in_column(l, whole(pixel.x / layout_pitch(l).x), pixel.y);
    const double into = pixel.x - layout_corner(l, cell).x;
    const double edge =
        slant_of(l) * 2 * fabs(pixel.y - layout_center(l, cell).y) / layout_pitch(l).y;
    return into < edge ? cell_in_column(l, cell.x - 1, pixel.y) : cell;
}

static fell_rect level_cells_in(const cell_layout *l, vec2 from, vec2 to)
{
    const fell_rect around =
        fell_rect_union(fell_rect_between(layout_cell_at(l, from), layout_cell_at(l, to)),
                        fell_rect_between(layout_cell_at(l, (vec2){from.x, to.y}),
                                          layout_cell_at(l, (vec2){to.x, from.y})));
    return fell_rect_intersection((fell_rect){0, 0, l->columns, l->rows},
                                  fell_rect_padded(around, 1));
}

fell_rect layout_cells_in(const cell_layout *l, vec2 from, vec2 to)
{
    if (l->level)
        return level_cells_in(l, from, to);
    const vec2 pitch = layout_pitch(l);
    const int32_t left = whole((from.x - slant_of(l)) / pitch.x);
    const int32_t top = whole((from.y - drop_of(l)) / pitch.y);
    return fell_rect_intersection(
        (fell_rect){0, 0, l->columns, l->rows},
        (fell_rect){left, top, whole(to.x / pitch.x) + 1 - left, whole(to.y / pitch.y) + 1 - top});
}

static int level_outline(const cell_layout *l, fell_point cell, vec2 corners[6])
{
    const double scale = layout_pitch(l).x;
    fell_position own[6];
    const int count = fell_level_cell_outline(l->level, cell, own);
    for (int i = 0; i < count; i++)
        corners[i] = (vec2){own[i].x * scale, own[i].y * scale};
    return count;
}

int layout_outline(const cell_layout *l, fell_point cell, vec2 corners[6])
{
    if (l->level)
        return level_outline(l, cell, corners);
    const vec2 a = layout_corner(l, cell);
    const vec2 b = {a.x + l->cell * scale_of(l), a.y + l->cell_height * scale_of(l)};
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

int layout_sides(const cell_layout *l)
{
    return l->level ? fell_level_sides(l->level) : fell_grid_sides(l->grid);
}

fell_point layout_neighbor(const cell_layout *l, fell_point cell, int side)
{
    return l->level ? fell_level_neighbor(l->level, cell, side)
                    : fell_grid_neighbor(l->grid, cell, side);
}

static void level_box(const cell_layout *l, fell_rect cells, vec2 *from, vec2 *to)
{
    /* Staggered edges zigzag, so the second cell from a corner may reach farthest. */
    const int32_t columns[] = {0, MIN(1, cells.width - 1), cells.width - 1};
    const int32_t rows[] = {0, MIN(1, cells.height - 1), cells.height - 1};
    *from = (vec2){INFINITY, INFINITY};
    *to = (vec2){-INFINITY, -INFINITY};
    for (int i = 0; i < 9; i++) {
        vec2 corners[6];
        const fell_point cell = {cells.x + columns[i % 3], cells.y + rows[i / 3]};
        for (int k = level_outline(l, cell, corners); k-- > 0;) {
            *from = (vec2){MIN(from->x, corners[k].x), MIN(from->y, corners[k].y)};
            *to = (vec2){MAX(to->x, corners[k].x), MAX(to->y, corners[k].y)};
        }
    }
}

void layout_box(const cell_layout *l, fell_rect cells, vec2 *from, vec2 *to)
{
    if (l->level) {
        level_box(l, cells, from, to);
        return;
    }
    const vec2 pitch = layout_pitch(l);
    *from = (vec2){cells.x * pitch.x, cells.y * pitch.y};
    *to = (vec2){from->x + (cells.width + 0.5) * pitch.x, from->y + (cells.height + 0.5) * pitch.y};
}
