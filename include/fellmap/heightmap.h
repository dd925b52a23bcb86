/**
 * How libfellmap-io reads and writes heightmaps; see fell_load_options and fell_save_options. Sizes
 * count vertices. Meters count from height 0, so the sea is at 32.
 */
#ifndef FELL_HEIGHTMAP_H
#define FELL_HEIGHTMAP_H

#include <fellmap/land.h>

FELL_BEGIN_DECLS

/** The meters of black and of white. Not set while they are equal. */
typedef struct fell_height_range {
    double low, high;
} fell_height_range;

typedef enum fell_units {
    FELL_UNITS_OF_FILE,
    FELL_UNITS_STEPS,  /**< Of 0.1 m, from height 0. */
    FELL_UNITS_METERS, /**< Above the sea, as are feet. */
    FELL_UNITS_FEET,
} fell_units;

/** What becomes of samples without data. */
typedef enum fell_voids {
    FELL_VOIDS_INTERPOLATE,
    FELL_VOIDS_SEA,
    FELL_VOIDS_REFUSE,
} fell_voids;

typedef struct fell_import_report {
    int32_t source_width, source_height;
    uint64_t voids, clamped; /**< Samples of the source. */
    fell_repairs repairs;
} fell_import_report;

typedef struct fell_import_options {
    int32_t raw_width, raw_height; /**< Of a file without a header. */
    int32_t width, height;         /**< Of the map. Default: true scale, if the file has one. */
    fell_units units;
    fell_height_range range; /**< Takes the place of `units`. */
    double z_scale;          /**< Multiplies the distance from sea level. Default: 1. */
    fell_voids voids;
    fell_repair repair;
    fell_sea sea;
    bool no_height_warning;
    fell_import_report *report; /**< Filled in if a heightmap is read. May be NULL. */
    double sea_rise; /**< Meters by which the sea is higher than in the file, before `z_scale`. */
} fell_import_options;

typedef enum fell_export_plane {
    FELL_EXPORT_DEFAULT, /**< The heights, but a .png is a picture. */
    FELL_EXPORT_HEIGHT,
    FELL_EXPORT_WATER,
    /** How many vertices drain through each. A TIFF has the counts, and other formats their
     * logarithms. */
    FELL_EXPORT_FLOW,
} fell_export_plane;

typedef struct fell_export_options {
    fell_export_plane plane;
    int32_t width, height;   /**< Default: the map's, or the nearest that a preset's game takes. */
    fell_height_range range; /**< Default: steps of 0.1 m, or in 8 bits what holds the map. */
} fell_export_options;

/**
 * Makes a new map from the heights and terrain of the tiles in `region`, or of all if it is empty,
 * as an import would. It has the size in `options`, or else its own. The other options about files
 * do not apply, and `options` may be NULL.
 */
FELL_API fell_status fell_view_resample(const fell_context *ctx, const fell_view *view,
                                        fell_rect region, const fell_import_options *options,
                                        fell_map **map, fell_error *err);

FELL_END_DECLS

#endif
