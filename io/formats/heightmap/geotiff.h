/* What reading and writing TIFF share, and the tags of GeoTIFF and GDAL. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_GEOTIFF_H
#define FELL_IO_FORMATS_HEIGHTMAP_GEOTIFF_H

#include "formats/heightmap/raster.h"

#include <tiffio.h>

/* Sets the raster's units, spacing, row order and value for no data. */
void fell_geotiff_read(TIFF *file, fell_raster *raster);
/* Gives the file pixels of one tile, and with a `range` a scale to meters above the sea. */
void fell_geotiff_write(TIFF *file, const fell_height_range *range);

#endif
