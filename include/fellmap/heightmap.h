/**
 * Options for importing and exporting heightmaps in libfellmap-io. They are parts of
 * fell_load_options and fell_save_options. Sizes are in vertices. Meters count from height 0, so
 * sea level is at 32.
 */
#ifndef FELL_HEIGHTMAP_H
#define FELL_HEIGHTMAP_H

#include <fellmap/earth.h>
#include <fellmap/land.h>

FELL_BEGIN_DECLS

/**
 * The heights, in meters, that black and white stand for. If they are equal, the range is not set.
 */
typedef struct fell_height_range {
    double low, high;
} fell_height_range;

/** What the numbers in a heightmap mean. */
typedef enum fell_units {
    FELL_UNITS_OF_FILE,
    FELL_UNITS_STEPS,       /**< Steps of 0.1 m, from height 0. */
    FELL_UNITS_METERS,      /**< Meters above sea level. */
    FELL_UNITS_FEET,        /**< Feet above sea level. */
    FELL_UNITS_TERRAIN_RGB, /**< Mapbox's colors: -10000 + (65536 R + 256 G + B) / 10 meters. */
    FELL_UNITS_TERRARIUM,   /**< Mapzen's: 256 R + G + B / 256 - 32768 meters. */
} fell_units;

/** How to fill samples that have no data. */
typedef enum fell_voids {
    FELL_VOIDS_INTERPOLATE, /**< Beside the sea they become sea. */
    FELL_VOIDS_SEA,
    FELL_VOIDS_REFUSE,
} fell_voids;

/** What an import found, and what it changed. */
typedef struct fell_import_report {
    int32_t source_width, source_height;
    uint64_t voids, clamped; /**< Samples of the source that had no data, or were out of range. */
    fell_repairs repairs;
    int32_t width, height; /**< Of the land. */
    double z_scale;        /**< The height scale that was given or chosen. */
    uint64_t lakes;
} fell_import_report;

/** How to turn a heightmap or elevation data into land. Zero means the default. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct fell_import_options {
    int32_t raw_width, raw_height; /**< Of a file without a header. */
    int32_t width, height;         /**< Of the map. Default: true scale, if the file has one. */
    fell_units units;
    fell_height_range range; /**< Takes the place of `units`. */
    /**
     * Multiplies each distance from sea level. Default: 1, or less if the slope rule would
     * otherwise flatten the land's shape.
     */
    double z_scale;
    fell_voids voids;
    fell_repair repair;
    fell_sea sea; /**< Which low land floods. For elevation data, FELL_SEA_ALL needs `has_sea`. */
    bool no_height_warning;
    fell_import_report *report; /**< Filled in if a heightmap is read. May be NULL. */
    double sea_rise; /**< Meters by which the sea is higher than in the file, before `z_scale`. */
    /**
     * True if `sea` was chosen. Otherwise elevation data gets FELL_SEA_CONNECTED, and a world keeps
     * its own sea.
     */
    bool has_sea;
    bool has_repair; /**< Applies `repair` even if the output is only another heightmap. */

    /** More files of elevation data to join with this one, ending with NULL. May be NULL. */
    const char *const *more_paths;
    fell_box box; /**< The part to read. All zeros reads everything. */
    bool has_nodata;
    double nodata; /**< A sample that stands for no data, besides what the file declares. */
    /**
     * The path of a picture or raster that is black on land and not on water. Default: level areas
     * are taken for lakes.
     */
    const char *water_mask;
    bool no_lakes;
} fell_import_options;

/** Which of a map's data to export. */
typedef enum fell_export_plane {
    FELL_EXPORT_DEFAULT, /**< The heights, but a .png is a picture. */
    FELL_EXPORT_HEIGHT,
    FELL_EXPORT_WATER,
    /**
     * How many vertices drain through each vertex. A TIFF has the counts, and other formats their
     * logarithms.
     */
    FELL_EXPORT_FLOW,
    FELL_EXPORT_TERRAIN, /**< Each tile's palette index. A PNG has the terrains' colors. */
} fell_export_plane;

/** The climate of an exported OpenTTD scenario. */
typedef enum fell_climate {
    FELL_CLIMATE_TEMPERATE,
    FELL_CLIMATE_ARCTIC,
    FELL_CLIMATE_TROPIC,
    FELL_CLIMATE_TOYLAND,
} fell_climate;

/** How to write a heightmap. Zero means the default. */
typedef struct fell_export_options {
    fell_export_plane plane;
    int32_t width, height; /**< Default: the map's, or the nearest that a preset's game takes. */
    /** Default: one gray level is 0.1 m. In 8 bits, the range fits the map's heights. */
    fell_height_range range;
    /** Multiplies heights. Default: 1, or less if a game's slope limit needs it. */
    double z_scale;
    fell_climate climate;
    /**
     * Splits the output into square files with this many vertices a side, which share their edges.
     * For "a.r16" they are named "a_x0_y0.r16" and so on.
     */
    int32_t tile_side;
} fell_export_options;

/**
 * Crops and resamples land into a new map, which the caller destroys. It takes the tiles in
 * `region`, or all if that is empty. The new map has the size in `options`, or else the region's.
 *
 * At the same size, everything on the land is kept. With another size, another sea, or a scale that
 * breaks the slope rule, only the heights, terrain, locations and imported lakes are kept, as in an
 * import. Options that concern files are ignored, and `options` may be NULL.
 */
FELL_API fell_status fell_view_resample(const fell_context *ctx, const fell_view *view,
                                        fell_rect region, const fell_import_options *options,
                                        fell_map **map, fell_error *err);

FELL_END_DECLS

#endif
