/**
 * Converting between map positions and longitude and latitude. Land that was imported from
 * elevation data records where on Earth it lies. For such land, these calls of libfellmap-io need
 * GDAL. Degrees are those of WGS 84, as on a GPS or a web map.
 */
#ifndef FELL_EARTH_H
#define FELL_EARTH_H

#include <fellmap/edit.h>

FELL_BEGIN_DECLS

/** A bounding box in degrees. If `west` is greater than `east`, it crosses the date line. */
typedef struct fell_box {
    double west, south, east, north;
} fell_box;

/** Where on Earth a map lies. */
typedef struct fell_earth_extent {
    bool is_known;    /**< If this is false, the other fields are 0. */
    fell_box box;     /**< The bounding box of the vertices. */
    char system[128]; /**< The name of the coordinate system whose grid the vertices follow. */
    double z_scale;   /**< The factor by which the true elevations were multiplied. */
} fell_earth_extent;

/** Gets a map's bounding box and coordinate system. It is no error if the map records none. */
FELL_API fell_status fell_view_earth_extent(const fell_view *view, fell_earth_extent *extent,
                                            fell_error *err);
/**
 * Converts a point of the map to longitude and latitude. `x` and `y` are in tiles. Both results are
 * NaN if the map's place on Earth is unknown.
 */
FELL_API fell_status fell_view_degrees(const fell_view *view, double x, double y, double *longitude,
                                       double *latitude, fell_error *err);
/**
 * Finds the rectangle of tiles that a box covers. Fails if the box misses the map, or if the map's
 * place on Earth is unknown.
 */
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
