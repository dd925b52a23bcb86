#include "formats/tiled/geometry.h"

#include <glib.h>
#include <math.h>

enum {
    FAR = 1 << 30
};

static int32_t floor_near(double value)
{
    return value > -FAR ? (int32_t)floor(MIN(value, FAR)) : -FAR;
}

static fell_position swapped_if(bool swaps, fell_position at)
{
    return swaps ? (fell_position){at.y, at.x} : at;
}

bool fell_cell_is_shifted(const fell_tiled_grid *grid, fell_point cell)
{
    return ((grid->staggers_rows ? cell.y : cell.x) & 1) == grid->staggers_odd;
}

/* Tiled rounds the sizes of staggered cells down to even numbers. */
fell_position fell_cell_size(const fell_tiled_grid *grid)
{
    if (!fell_is_staggered(grid))
        return (fell_position){grid->tile_width, grid->tile_height};
    return (fell_position){MAX(grid->tile_width & ~1, 2), MAX(grid->tile_height & ~1, 2)};
}

/* A staggered grid, seen so that its columns are the staggered ones. */
typedef struct staggering {
    fell_position size;
    double slant, step; /* How far columns overlap, and lie apart. */
} staggering;

static staggering staggering_of(const fell_tiled_grid *grid)
{
    const fell_position size = swapped_if(grid->staggers_rows, fell_cell_size(grid));
    const double slant = trunc((size.x - grid->hex_side) / 2);
    return (staggering){size, slant, MAX(slant + grid->hex_side, 1)};
}

fell_position fell_cell_corner(const fell_tiled_grid *grid, fell_point cell)
{
    const fell_position size = fell_cell_size(grid);
    const fell_position at = {cell.x, cell.y};
    if (grid->orientation == FELL_ISOMETRIC)
        return (fell_position){(at.x - at.y + grid->height - 1) * size.x / 2,
                               (at.x + at.y) * size.y / 2};
    if (!fell_is_staggered(grid))
        return (fell_position){at.x * size.x + (at.y + 1) * grid->skew.x,
                               at.y * size.y + at.x * grid->skew.y};

    const staggering s = staggering_of(grid);
    const fell_position column = swapped_if(grid->staggers_rows, at);
    return swapped_if(
        grid->staggers_rows,
        (fell_position){column.x * s.step,
                        (column.y + 0.5 * fell_cell_is_shifted(grid, cell)) * s.size.y});
}

fell_position fell_cell_center(const fell_tiled_grid *grid, fell_point cell)
{
    const fell_position corner = fell_cell_corner(grid, cell);
    const fell_position size = fell_cell_size(grid);
    return (fell_position){corner.x + (size.x - grid->skew.x) / 2,
                           corner.y + (size.y + grid->skew.y) / 2};
}

/* The side of a cell, as objects count it. */
static fell_position object_unit(const fell_tiled_grid *grid)
{
    return (fell_position){grid->orientation == FELL_ISOMETRIC ? grid->tile_height
                                                               : grid->tile_width,
                           grid->tile_height};
}

int fell_cell_outline(const fell_tiled_grid *grid, fell_point cell, fell_position corners[6])
{
    const fell_position unit = object_unit(grid);
    if (!fell_is_staggered(grid)) {
        for (int i = 0; i < 4; i++)
            corners[i] =
                fell_object_to_screen(grid, (fell_position){(cell.x + (i == 1 || i == 2)) * unit.x,
                                                            (cell.y + (i >= 2)) * unit.y});
        return 4;
    }

    const staggering s = staggering_of(grid);
    const fell_position shape[] = {{0, s.size.y / 2},  {s.slant, 0},
                                   {s.step, 0},        {s.size.x, s.size.y / 2},
                                   {s.step, s.size.y}, {s.slant, s.size.y}};
    const fell_position corner = fell_cell_corner(grid, cell);
    for (int i = 0; i < 6; i++) {
        const fell_position at = swapped_if(grid->staggers_rows, shape[i]);
        corners[i] = (fell_position){corner.x + at.x, corner.y + at.y};
    }
    return 6;
}

/* Of the two columns that may hold the pixel, the one whose cell has it deeper inside. */
static fell_point staggered_cell_at(const fell_tiled_grid *grid, fell_position pixel)
{
    const staggering s = staggering_of(grid);
    pixel = swapped_if(grid->staggers_rows, pixel);
    fell_point best = {0, 0};
    double min = INFINITY;
    for (int i = 0; i < 2; i++) {
        const int32_t column = floor_near((pixel.x - s.size.x / 2) / s.step) + i;
        const double drop = (column & 1) == grid->staggers_odd ? s.size.y / 2 : 0;
        const int32_t row = floor_near((pixel.y - drop) / s.size.y);
        const double distance =
            fabs(column * s.step + s.size.x / 2 - pixel.x) +
            fabs((row + 0.5) * s.size.y + drop - pixel.y) * 2 * s.slant / s.size.y;
        if (i == 0 || distance < min) {
            min = distance;
            best = (fell_point){column, row};
        }
    }
    return grid->staggers_rows ? (fell_point){best.y, best.x} : best;
}

fell_point fell_cell_at(const fell_tiled_grid *grid, fell_position pixel)
{
    if (fell_is_staggered(grid))
        return staggered_cell_at(grid, pixel);
    const fell_position place = fell_screen_to_object(grid, pixel);
    const fell_position unit = object_unit(grid);
    return (fell_point){floor_near(place.x / unit.x), floor_near(place.y / unit.y)};
}

static fell_rect rect_around(fell_position low, fell_position high)
{
    const fell_point corner = {floor_near(low.x), floor_near(low.y)};
    return (fell_rect){corner.x, corner.y, floor_near(ceil(high.x) - corner.x),
                       floor_near(ceil(high.y) - corner.y)};
}

fell_rect fell_pixels_of_cells(const fell_tiled_grid *grid, fell_rect cells)
{
    /* Staggered edges zigzag, so the second cell from a corner may reach farthest. */
    fell_position low = {INFINITY, INFINITY};
    fell_position high = {-INFINITY, -INFINITY};
    const int32_t columns[] = {0, MIN(1, cells.width - 1), cells.width - 1};
    const int32_t rows[] = {0, MIN(1, cells.height - 1), cells.height - 1};
    for (int i = 0; i < 9; i++) {
        fell_position corners[6];
        const fell_point cell = {cells.x + columns[i % 3], cells.y + rows[i / 3]};
        for (int k = fell_cell_outline(grid, cell, corners); k-- > 0;) {
            low = (fell_position){MIN(low.x, corners[k].x), MIN(low.y, corners[k].y)};
            high = (fell_position){MAX(high.x, corners[k].x), MAX(high.y, corners[k].y)};
        }
    }
    return rect_around(low, high);
}

fell_rect fell_cells_near(const fell_tiled_grid *grid, fell_position low, fell_position high)
{
    const double margin = grid->orientation != FELL_ORTHOGONAL;
    fell_position first = {INFINITY, INFINITY};
    fell_position last = {-INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const fell_point cell =
            fell_cell_at(grid, (fell_position){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y});
        first = (fell_position){MIN(first.x, cell.x - margin), MIN(first.y, cell.y - margin)};
        last = (fell_position){MAX(last.x, cell.x + margin + 1), MAX(last.y, cell.y + margin + 1)};
    }
    return rect_around(first, last);
}

fell_position fell_object_to_screen(const fell_tiled_grid *grid, fell_position place)
{
    const double width = grid->tile_width;
    const double height = grid->tile_height;
    if (grid->orientation == FELL_ISOMETRIC)
        return (fell_position){(place.x / height - place.y / height + grid->height) * width / 2,
                               (place.x / height + place.y / height) * height / 2};
    return (fell_position){place.x + place.y * grid->skew.x / height,
                           place.y + place.x * grid->skew.y / width};
}

fell_position fell_screen_to_object(const fell_tiled_grid *grid, fell_position pixel)
{
    const double width = grid->tile_width;
    const double height = grid->tile_height;
    if (grid->orientation == FELL_ISOMETRIC) {
        const double across = (pixel.x / width - grid->height / 2.0) * height;
        return (fell_position){pixel.y + across, pixel.y - across};
    }
    const fell_position shear = {grid->skew.x / height, grid->skew.y / width};
    const double area = 1 - shear.x * shear.y;
    return area == 0 ? pixel
                     : (fell_position){(pixel.x - pixel.y * shear.x) / area,
                                       (pixel.y - pixel.x * shear.y) / area};
}

fell_point fell_wang_neighbor(const fell_tiled_grid *grid, fell_point cell, int side)
{
    static const fell_point steps[] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                       {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    const fell_point step = steps[side];
    if (!fell_is_staggered(grid))
        return (fell_point){cell.x + step.x, cell.y + step.y};

    /* In half cells on the screen. */
    const fell_point half = {step.x - step.y, step.x + step.y};
    const int32_t shifted = fell_cell_is_shifted(grid, cell);
    const int32_t aside = grid->staggers_rows ? half.x : half.y;
    const int32_t whole = aside % 2 ? (aside + 2 * shifted - 1) / 2 : aside / 2;
    return grid->staggers_rows ? (fell_point){cell.x + whole, cell.y + half.y}
                               : (fell_point){cell.x + half.x, cell.y + whole};
}
