/* The tags of GeoTIFF and GDAL: which of them a file has, and writing ours. GDAL reads them. */
#ifndef FELL_IO_FORMATS_HEIGHTMAP_GEOTIFF_H
#define FELL_IO_FORMATS_HEIGHTMAP_GEOTIFF_H

#include "base/deferred_tiff.h"
#include "formats/heightmap/raster.h"

/* What the samples of a TIFF that we write are. */
typedef enum fell_tiff_contents {
    FELL_TIFF_FOREIGN,
    FELL_TIFF_HEIGHTS,    /* A world's, so what lies at sea level is dry. */
    FELL_TIFF_ELEVATIONS, /* Of the data that it was made from. */
    FELL_TIFF_COUNTS,
} fell_tiff_contents;

typedef struct fell_geotiff {
    fell_tiff_contents contents;
    fell_height_range range; /* Of our heights and elevations. */
    bool has_system;         /* It names a coordinate system. */
    bool has_more;           /* It has any other tag or image that only GDAL reads. */
} fell_geotiff;

fell_geotiff fell_geotiff_read(TIFF *file);
/* If `place` has no system, the file gets pixels of one tile. `name` is for warnings. */
fell_status fell_geotiff_write(const fell_context *ctx, TIFF *file, const char *name,
                               const fell_geotiff *tags, const fell_georeference *place,
                               fell_error *err);

#endif
