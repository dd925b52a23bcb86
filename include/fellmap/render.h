/** Pictures of maps, drawn a region at a time. Pixels are 0xAARRGGBB in the machine's order. */
#ifndef FELL_RENDER_H
#define FELL_RENDER_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_MAX_PICTURE_SIDE (1 << 20)
#define FELL_NO_CONTOURS (-1)
/** The fewest pixels across a tile that have room for its mesh. */
#define FELL_MIN_MESH_CELL 16

typedef struct fell_renderer fell_renderer;

typedef enum fell_style {
    /** Relief for a map with heights, else color. */
    FELL_STYLE_AUTO,
    /** A flat color for each palette entry. Cells of 12 pixels or more also get symbols. */
    FELL_STYLE_COLOR,
    /** The icons of the terrain set, joined up and stacked. What they leave clear stays so. Cells
     * under 6 pixels get their colors instead. */
    FELL_STYLE_ICONS,
    /** Land lit from the northwest, with its water, routes and objects. Needs heights. */
    FELL_STYLE_RELIEF,
    /** The art of the map's own game. It is in files, so a renderer needs the options' `art`. */
    FELL_STYLE_GAME,
} fell_style;

typedef enum fell_tint {
    FELL_TINT_HEIGHT, /**< Fitted to the whole map as last committed, whatever part is drawn. */
    FELL_TINT_TERRAIN,
} fell_tint;

typedef struct fell_relief_options {
    fell_tint tint;
    /**
     * The interval in steps of 0.1 m, or FELL_NO_CONTOURS. Every fifth line is stronger, and stays
     * when the others are too close to tell apart. Default: what fits, from 4 pixels a tile on.
     */
    int32_t contours;
    bool locks; /**< Hatches the land around locked vertices. */
    bool mesh;  /**< Outlines each tile's four triangles, and shades them flat. */
    /** Dithers to 256 colors where a tile is at most one pixel and shows only height and water. */
    bool few_colors;
    bool no_bridges; /**< For a view that raises them itself. */
} fell_relief_options;

/** Colors to lay over a cell, by their alpha. */
typedef struct fell_highlight {
    uint32_t tint, ring;
} fell_highlight;

/** Art from outside the core, for the game style. */
typedef struct fell_cell_art {
    /**
     * Fills `area` of the square of `side` pixels around a cell with opaque colors. Only what lies
     * inside the cell's outline is used. Called from the threads that draw.
     */
    fell_status (*draw)(const void *source, fell_point cell, int32_t side, fell_rect area,
                        uint32_t *pixels, size_t stride, fell_error *err);
    const void *source;
} fell_cell_art;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new fields go last.
typedef struct fell_render_options {
    fell_style style;
    /** Pixels across a cell. Default: an icon's width, 72 in the game style, else 1 for squares and
     * 36 for hexes; at least 56 with coordinates. */
    int32_t cell;
    /** The cells to draw. Default: all, but in the game style only the inner half of the outermost
     * hexes. */
    fell_rect region;
    /** Gives colors and symbols, and terrain that it lacks is labeled. Default: colors by name. */
    const fell_terrain_set *terrain;
    uint32_t seed; /**< Picks among the variants of icons. */
    bool coordinates;
    bool outlines;  /**< Outlines the cells, as the color style always does. */
    bool locations; /**< Marks starts and other locations, as the color style always does. */
    /** For sides 1 and up. A side past the count, or with a 0, gets its usual color. */
    const uint32_t *side_colors;
    size_t side_color_count;
    /**
     * Draws a line of UTF-8 as large as fits, centered in rows of coverage that start as 0. Called
     * only while a renderer is made. Without it there is no text.
     */
    void (*label)(void *user, const char *text, uint8_t *coverage, int32_t width, int32_t height);
    /** Asked for each cell that is drawn, from the threads that draw. May be NULL. */
    fell_highlight (*highlight)(void *user, fell_point cell);
    void *user;
    /**
     * Cells across a pixel: a power of two, and above 1 not with a `cell` above 1. Hexes become
     * squares, and the region grows to whole pixels of the whole map's picture. A pixel shows one
     * of its cells, so the cost follows the picture and not the map.
     */
    int32_t shrink;
    fell_relief_options relief;
    fell_cell_art art;
    /**
     * For libfellmap-io, when it finds the art: draws what players see as a scenario starts, with
     * its units, items, labels and flags, and without the marks of the game's editor.
     */
    bool as_played;
    /** With `as_played`, the id of a time, such as "dusk". Default: the scenario's first. */
    const char *time_of_day;
} fell_render_options;

/** The usual color of a side from 1: first Wesnoth's own, then ever new hues. */
FELL_API uint32_t fell_side_color(int32_t side);

/**
 * `view` must outlive the renderer. It draws the cells as they are at each call, but keeps the
 * region, palette, locations, routes and kinds of objects it started with: make a new one when
 * those change. `options` may be NULL.
 */
FELL_API fell_status fell_renderer_create(const fell_context *ctx, const fell_view *view,
                                          const fell_render_options *options,
                                          fell_renderer **renderer, fell_error *err);
FELL_API void fell_renderer_destroy(fell_renderer *renderer);

/** The whole picture, in pixels from 0,0. */
FELL_API fell_rect fell_renderer_bounds(const fell_renderer *renderer);

/**
 * Draws `area` of the picture to rows that are `stride` pixels apart. Pixels outside every hex
 * are 0. Several threads may draw at once, if the allocator allows that.
 */
FELL_API fell_status fell_renderer_draw(const fell_renderer *renderer, fell_rect area,
                                        uint32_t *pixels, size_t stride, fell_error *err);

FELL_END_DECLS

#endif
