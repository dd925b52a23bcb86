/**
 * Land that was imported from elevation data remembers where on Earth it lies. These calls of
 * libfellmap-io need GDAL for such land. Degrees are those of WGS 84, as on a GPS or a web map.
 */
#ifndef FELL_EARTH_H
#define FELL_EARTH_H

#include <fellmap/edit.h>

FELL_BEGIN_DECLS

/** In degrees. If `west` is above `east`, it crosses the date line. */
typedef struct fell_box {
    double west, south, east, north;
} fell_box;

typedef struct fell_earth_extent {
    bool is_known;    /**< Without it, nothing else is set. */
    fell_box box;     /**< Around the vertices. */
    char system[128]; /**< The name of the coordinate system whose grid the vertices follow. */
    double z_scale;   /**< By which the true elevations were multiplied. */
} fell_earth_extent;

FELL_API fell_status fell_view_earth_extent(const fell_view *view, fell_earth_extent *extent,
                                            fell_error *err);
/** Where a point of the map lies; `x` and `y` count tiles. Both results are NaN if that is unknown.
 */
FELL_API fell_status fell_view_degrees(const fell_view *view, double x, double y, double *longitude,
                                       double *latitude, fell_error *err);
/** The tiles that a box covers. It fails if there are none. */
FELL_API fell_status fell_view_tiles_in(const fell_view *view, fell_box box, fell_rect *tiles,
                                        fell_error *err);

/**
 * Adds a location for each named place in a CSV or GeoJSON file. Those that lie off the map are
 * left out with a warning, and a repeated name gets a number.
 */
FELL_API fell_status fell_edit_add_places(const fell_context *ctx, fell_edit *edit,
                                          const char *path, fell_error *err);

FELL_END_DECLS

#endif
