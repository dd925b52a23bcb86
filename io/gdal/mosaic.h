/*
 * A mosaic is a window on a grid, and the tiles that reach into it. The grid is that of the finest
 * tile. A tile on the same grid is read as it is, and any other through a warp. Each is open only
 * while its rows are read, so any number of them can be joined.
 */
#ifndef FELL_IO_GDAL_MOSAIC_H
#define FELL_IO_GDAL_MOSAIC_H

#include "gdal/module.h"

typedef struct fell_mosaic_tile {
    const char *name;      /* For GDAL. */
    const char *file;      /* For people. */
    const char *system;    /* As WKT, or NULL if it has no coordinates at all. */
    fell_affine transform; /* Of its pixels' corners. */
    int32_t width, height;
    bool is_color;
    double scale, offset; /* From a sample to what is asked for. */

    fell_rect area; /* In the window, which it may reach past. */
    double turn;    /* Degrees that it is moved east, across the date line. */
    bool is_warped, starts_south;
    GDALDatasetH source, warp; /* While it is being read. */
} fell_mosaic_tile;

struct fell_mosaic {
    GStringChunk *texts;
    char *scratch;
    GBytes *bytes;
    GArray *tiles; /* Of fell_mosaic_tile. Later ones cover earlier ones. */
    const char *system;
    fell_affine grid; /* Of the window's pixels' corners. North is up. */
    int32_t width, height;
    bool has_nodata;
    double nodata;
};

/* Chooses the grid and the window, and puts the tiles on it. */
bool fell_mosaic_lay_out(fell_mosaic *mosaic, const fell_mosaic_desc *desc, bool *is_clipped);
void fell_mosaic_close_tile(fell_mosaic_tile *tile);

#endif
