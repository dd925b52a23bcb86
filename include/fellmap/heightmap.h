/**
 * How libfellmap-io reads and writes heightmaps; see fell_load_options and fell_save_options. Sizes
 * count vertices. Meters count from height 0, so the sea is at 32.
 */
#ifndef FELL_HEIGHTMAP_H
#define FELL_HEIGHTMAP_H

#include <fellmap/earth.h>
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
    FELL_UNITS_TERRAIN_RGB, /**< Mapbox's colors: -10000 + (65536 R + 256 G + B) / 10 meters. */
    FELL_UNITS_TERRARIUM,   /**< Mapzen's: 256 R + G + B / 256 - 32768 meters. */
} fell_units;

/** What becomes of samples without data. */
typedef enum fell_voids {
    FELL_VOIDS_INTERPOLATE, /**< Beside the sea they become sea. */
    FELL_VOIDS_SEA,
    FELL_VOIDS_REFUSE,
} fell_voids;

typedef struct fell_import_report {
    int32_t source_width, source_height;
    uint64_t voids, clamped; /**< Samples of the source. */
    fell_repairs repairs;
    int32_t width, height; /**< Of the land. */
    double z_scale;        /**< That was given, or chosen. */
    uint64_t lakes;
} fell_import_report;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct fell_import_options {
    int32_t raw_width, raw_height; /**< Of a file without a header. */
    int32_t width, height;         /**< Of the map. Default: true scale, if the file has one. */
    fell_units units;
    fell_height_range range; /**< Takes the place of `units`. */
    /** Multiplies the distance from sea level. Default: 1, or less if the land would otherwise lose
     * its shape to the slope rule. */
    double z_scale;
    fell_voids voids;
    fell_repair repair;
    fell_sea sea; /**< For elevation data, FELL_SEA_ALL counts only with `has_sea`. */
    bool no_height_warning;
    fell_import_report *report; /**< Filled in if a heightmap is read. May be NULL. */
    double sea_rise; /**< Meters by which the sea is higher than in the file, before `z_scale`. */
    bool has_sea;    /**< Without it, elevation data gets FELL_SEA_CONNECTED, and a world keeps its
                        own. */
    bool has_repair; /**< `repair` holds even for data that only goes to another heightmap. */

    const char *const
        *more_paths; /**< Tiles to join with the file, ending with NULL. May be NULL. */
    fell_box box;    /**< The part to read. All 0 for all. */
    bool has_nodata;
    double nodata; /**< A sample that stands for no data, besides what the file declares. */
    /** A picture or raster that is not black where there is water. Default: lakes are level areas.
     */
    const char *water_mask;
    bool no_lakes;
} fell_import_options;

typedef enum fell_export_plane {
    FELL_EXPORT_DEFAULT, /**< The heights, but a .png is a picture. */
    FELL_EXPORT_HEIGHT,
    FELL_EXPORT_WATER,
    /** How many vertices drain through each. A TIFF has the counts, and other formats their
     * logarithms. */
    FELL_EXPORT_FLOW,
    FELL_EXPORT_TERRAIN, /**< Each tile's place in the palette. A PNG has the terrains' colors. */
} fell_export_plane;

/** Of an OpenTTD scenario. */
typedef enum fell_climate {
    FELL_CLIMATE_TEMPERATE,
    FELL_CLIMATE_ARCTIC,
    FELL_CLIMATE_TROPIC,
    FELL_CLIMATE_TOYLAND,
} fell_climate;

typedef struct fell_export_options {
    fell_export_plane plane;
    int32_t width, height;   /**< Default: the map's, or the nearest that a preset's game takes. */
    fell_height_range range; /**< Default: steps of 0.1 m, or in 8 bits what holds the map. */
    double z_scale;          /**< Default: 1, or less if a game's slopes ask for it. */
    fell_climate climate;
    /** Writes square tiles of this many vertices, which share their edges, in place of one file.
     * For "a.r16" they are named "a_x0_y0.r16" and so on. */
    int32_t tile_side;
} fell_export_options;

/**
 * Makes a new map from the tiles in `region`, or from all if it is empty. It has the size in
 * `options`, or else its own. At its own size it keeps all that is on the land. At another size,
 * with another sea, or at a scale that breaks the slope rule, it gets only the heights, terrain,
 * locations and imported lakes, as an import would. The other options about files do not apply, and
 * `options` may be NULL.
 */
FELL_API fell_status fell_view_resample(const fell_context *ctx, const fell_view *view,
                                        fell_rect region, const fell_import_options *options,
                                        fell_map **map, fell_error *err);

FELL_END_DECLS

#endif
