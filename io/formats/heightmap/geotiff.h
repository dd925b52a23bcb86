/* What reading and writing TIFF share, and the tags of GeoTIFF and GDAL. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_GEOTIFF_H
#define FELL_IO_FORMATS_HEIGHTMAP_GEOTIFF_H

#include "formats/heightmap/raster.h"

#include <tiffio.h>

typedef struct fell_tiff {
    TIFF *file;
    char problem[200]; /* libtiff's first complaint. */
} fell_tiff;

/* Works on its own copy of the stream's descriptor. `tiff` must not move until it is closed. */
bool fell_tiff_open(fell_tiff *tiff, FILE *stream, const char *mode);

/* Sets the raster's units, spacing, row order and value for no data. */
void fell_geotiff_read(TIFF *file, fell_raster *raster);
/* Gives the file pixels of one tile, and with a `range` a scale to meters above the sea. */
void fell_geotiff_write(TIFF *file, const fell_height_range *range);

#endif
