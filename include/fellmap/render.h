/**
 * Drawing maps into pixel buffers, an area at a time. Pixels are 0xAARRGGBB in the machine's byte
 * order.
 */
#ifndef FELL_RENDER_H
#define FELL_RENDER_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_MAX_PICTURE_SIDE (1 << 20)
#define FELL_NO_CONTOURS (-1)
/** The smallest tile width, in pixels, at which the mesh is drawn. */
#define FELL_MIN_MESH_CELL 16

/** Draws one map in one style, at one scale. */
typedef struct fell_renderer fell_renderer;

/** The ways to draw a map. */
typedef enum fell_style {
    /** Relief for a map with heights, else color. */
    FELL_STYLE_AUTO,
    /** A flat color for each palette entry. Cells of 12 pixels or more also get symbols. */
    FELL_STYLE_COLOR,
    /**
     * The terrain set's autotiles, with their transparency. Cells under 6 pixels get flat colors
     * instead.
     */
    FELL_STYLE_ICONS,
    /** Land lit from the northwest, with its water, routes and objects. Needs heights. */
    FELL_STYLE_RELIEF,
    /** The art of the map's own game. The core reads no files, so the options must supply `art`. */
    FELL_STYLE_GAME,
} fell_style;

/** What the colors of the relief style stand for. */
typedef enum fell_tint {
    /** Heights, on a scale that fits the whole map as last committed, whatever part is drawn. */
    FELL_TINT_HEIGHT,
    FELL_TINT_TERRAIN,
} fell_tint;

/** The settings of the relief style. */
typedef struct fell_relief_options {
    fell_tint tint;
    /**
     * The interval of contour lines in steps of 0.1 m, or FELL_NO_CONTOURS. Every fifth line is
     * stronger, and stays when the others are too close to tell apart. Default: an interval that
     * suits the map, if a tile has at least 4 pixels.
     */
    int32_t contours;
    bool locks; /**< Hatches the land around locked vertices. */
    bool mesh;  /**< Outlines each tile's four triangles, and shades them flat. */
    /** Dithers to 256 colors where a tile is at most one pixel and shows only height and water. */
    bool few_colors;
    bool no_bridges; /**< Leaves out bridges, for a 3D view that draws its own. */
} fell_relief_options;

/** A tint and a ring to blend over a cell, as 0xAARRGGBB. An alpha of 0 draws nothing. */
typedef struct fell_highlight {
    uint32_t tint, ring;
} fell_highlight;

/** A callback that supplies the art of each cell in the game style. */
typedef struct fell_cell_art {
    /**
     * Fills `area` of the square of `side` pixels around a cell with opaque colors. Only what lies
     * inside the cell's outline is used. Called from the threads that draw.
     */
    fell_status (*draw)(const void *source, fell_point cell, int32_t side, fell_rect area,
                        uint32_t *pixels, size_t stride, fell_error *err);
    const void *source;
} fell_cell_art;

/** The style, scale and decorations of a picture. Zero means the default. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct fell_render_options {
    fell_style style;
    /** Pixels across a cell. Default: an icon's width, 72 in the game style, else 1 for squares and
     * 36 for hexes; at least 56 with coordinates. */
    int32_t cell;
    /** The cells to draw. Default: all, but in the game style only the inner half of the outermost
     * hexes. */
    fell_rect region;
    /**
     * Gives colors and symbols. Terrain that it lacks is labeled with its code. Default: colors
     * that are picked from the names.
     */
    const fell_terrain_set *terrain;
    uint32_t seed; /**< Picks among the variants of icons. */
    bool coordinates;
    bool outlines;  /**< Outlines the cells, as the color style always does. */
    bool locations; /**< Marks starts and other locations, as the color style always does. */
    /** The colors of sides 1 and up. A side past the count, or with a 0, gets fell_side_color. */
    const uint32_t *side_colors;
    size_t side_color_count;
    /**
     * Draws one line of UTF-8 text, centered and as large as fits, into an 8-bit alpha mask that
     * starts as 0. Called only during fell_renderer_create. Without it, the picture has no text.
     */
    void (*label)(void *user, const char *text, uint8_t *coverage, int32_t width, int32_t height);
    /**
     * Returns the highlight of each cell that is drawn. Called from the threads that draw. May be
     * NULL.
     */
    fell_highlight (*highlight)(void *user, fell_point cell);
    void *user;
    /**
     * Zooms out to this many cells across a pixel. It is a power of two, and it and `cell` cannot
     * both be above 1. Hexes become squares, and the region grows to whole pixels of the whole
     * map's picture. Each pixel samples one cell, so the time depends on the size of the picture
     * and not of the map.
     */
    int32_t shrink;
    fell_relief_options relief;
    fell_cell_art art;
    /**
     * Draws what players see as a scenario starts: with its units, items, labels and flags, and
     * without the marks of the game's editor. Applies only when libfellmap-io finds the art.
     */
    bool as_played;
    /** With `as_played`, the id of a time, such as "dusk". Default: the scenario's first. */
    const char *time_of_day;
} fell_render_options;

/**
 * Returns the default color of a side, counted from 1. The first sides get Wesnoth's team colors,
 * and later ones generated hues.
 */
FELL_API uint32_t fell_side_color(int32_t side);

/**
 * Creates a renderer for a map. Free it with fell_renderer_destroy. `view` must outlive it, and
 * `options` may be NULL.
 *
 * The renderer draws the cells as they are at each call, but keeps the region, palette, locations,
 * routes and kinds of objects that it started with. Make a new one when those change.
 */
FELL_API fell_status fell_renderer_create(const fell_context *ctx, const fell_view *view,
                                          const fell_render_options *options,
                                          fell_renderer **renderer, fell_error *err);
/** Frees a renderer. Accepts NULL. */
FELL_API void fell_renderer_destroy(fell_renderer *renderer);

/** Returns the size of the whole picture in pixels, as a rectangle at 0,0. */
FELL_API fell_rect fell_renderer_bounds(const fell_renderer *renderer);

/**
 * Draws an area of the picture to `pixels`, in rows that are `stride` pixels apart. Pixels outside
 * every hex are 0. Several threads may draw at once, if the allocator is thread-safe.
 */
FELL_API fell_status fell_renderer_draw(const fell_renderer *renderer, fell_rect area,
                                        uint32_t *pixels, size_t stride, fell_error *err);

FELL_END_DECLS

#endif
