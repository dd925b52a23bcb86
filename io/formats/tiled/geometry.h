/* Where Tiled draws a cell, in each of its orientations. */
#ifndef FELL_IO_FORMATS_TILED_GEOMETRY_H
#define FELL_IO_FORMATS_TILED_GEOMETRY_H

#include <fellmap/internal/level.h>

typedef enum fell_orientation {
    FELL_ORTHOGONAL,
    FELL_ISOMETRIC,
    FELL_STAGGERED,
    FELL_HEXAGONAL,
    FELL_OBLIQUE,
} fell_orientation;

typedef struct fell_tiled_grid {
    fell_orientation orientation;
    int32_t width, height; /* In cells, as the map states them. */
    int32_t tile_width, tile_height, hex_side;
    bool staggers_rows, staggers_odd;
    fell_position skew; /* Pixels to the right for each row, and down for each column. */
} fell_tiled_grid;

static inline bool fell_is_staggered(const fell_tiled_grid *grid)
{
    return grid->orientation == FELL_STAGGERED || grid->orientation == FELL_HEXAGONAL;
}

/* Whether the cell is one of those that lie half a cell further right or down. */
bool fell_cell_is_shifted(const fell_tiled_grid *grid, fell_point cell);

/* The box around a cell. Its tile stands on the lower left corner. */
fell_position fell_cell_size(const fell_tiled_grid *grid);
fell_position fell_cell_corner(const fell_tiled_grid *grid, fell_point cell);
fell_position fell_cell_center(const fell_tiled_grid *grid, fell_point cell);
/* Returns the number of corners, which is 4 or 6. */
int fell_cell_outline(const fell_tiled_grid *grid, fell_point cell, fell_position corners[6]);
/* Far from the map, it gives some cell that is far too. */
fell_point fell_cell_at(const fell_tiled_grid *grid, fell_position pixel);

/* The pixels that Tiled gives to these cells, and the cells that may touch these pixels. */
fell_rect fell_pixels_of_cells(const fell_tiled_grid *grid, fell_rect cells);
fell_rect fell_cells_near(const fell_tiled_grid *grid, fell_position low, fell_position high);

/* Objects count along the grid's own axes where those are slanted. */
fell_position fell_object_to_screen(const fell_tiled_grid *grid, fell_position place);
fell_position fell_screen_to_object(const fell_tiled_grid *grid, fell_position pixel);

/* The cell across one of the eight sides of a Wang tile. A staggered grid counts as one of
 * diamonds, whose north is the upper right, and so do hexes. */
fell_point fell_wang_neighbor(const fell_tiled_grid *grid, fell_point cell, int side);

#endif
