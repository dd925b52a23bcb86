/**
 * Choosing the tiles of a map, exactly as fellmap's pictures and Tiled exports do. Terrains stack,
 * so a cell may have several tiles. Draw the layers in order, and in each the tile of every cell.
 *
 *     for (size_t layer = 0; layer < count; layer++) {
 *         fell_tiler_choose(tiler, layer, area, tiles, area.width, &err);
 *         ... draw fell_tiler_describe(tiler, tiles[i]) where tiles[i] is not 0 ...
 *     }
 *
 * A changed cell can change the tiles within FELL_TILING_REACH of it.
 */
#ifndef FELL_TILER_H
#define FELL_TILER_H

#include <fellmap/icons.h>
#include <fellmap/map.h>

FELL_BEGIN_DECLS

#define FELL_TILING_REACH 2

/** Chooses the autotiles for one map and terrain set. */
typedef struct fell_tiler fell_tiler;

/** One layer of tiles in the drawing order. */
typedef struct fell_tile_layer {
    /**
     * The layer's terrain. NULL if several share the layer, which they can if their icons have no
     * outlines that overlap.
     */
    const fell_terrain *terrain;
    /** The rank of its base terrain. Edge and Unexplored lie above all others, at INT32_MAX. */
    int32_t rank;
    bool is_overlay;
    /**
     * True if the tiles are centered on the corners of cells. The layer then has one more column
     * and row than the map, and is drawn half a cell up and to the left.
     */
    bool on_corners;
} fell_tile_layer;

/** What to draw for a tile: an icon from a sheet, or a plain color. */
typedef struct fell_tile_look {
    const fell_terrain *terrain;  /**< NULL if the set lacks it. */
    const fell_icon_sheet *sheet; /**< NULL if the tile is only its color. */
    int32_t icon;
    uint32_t color;
    /**
     * For a corner sheet: a mask of the icon's quarters that lie on a sister, and must not be
     * drawn.
     */
    unsigned hidden;
} fell_tile_look;

/**
 * Creates a tiler for a map. Free it with fell_tiler_destroy. `view` and `set` must outlive it. The
 * set may be NULL, and must not change.
 *
 * The tiler reads the cells as they are at each call, but keeps the palette and the origin that it
 * started with. Make a new one when the palette grows or the map is resized.
 */
FELL_API fell_status fell_tiler_create(const fell_context *ctx, const fell_view *view,
                                       const fell_terrain_set *set, uint32_t seed,
                                       fell_tiler **tiler, fell_error *err);
/** Frees a tiler. Accepts NULL. */
FELL_API void fell_tiler_destroy(fell_tiler *tiler);

/**
 * Returns the layers that the map's palette needs, from the bottom up. The tiler owns the array.
 */
FELL_API const fell_tile_layer *fell_tiler_layers(const fell_tiler *tiler, size_t *count);

/**
 * Chooses a layer's tiles in an area. Writes a tile number for each cell, or 0 for none, in rows
 * that are `stride` values apart. The area must lie inside the layer. Several threads may choose at
 * once.
 */
FELL_API fell_status fell_tiler_choose(const fell_tiler *tiler, size_t layer, fell_rect area,
                                       uint32_t *tiles, size_t stride, fell_error *err);

/**
 * Returns the highest tile number. Numbers start at 1, and a set's icons have the same numbers in
 * every map.
 */
FELL_API uint32_t fell_tiler_tile_count(const fell_tiler *tiler);
/** Returns the icon or color of a tile number, or all zeros if there is no such tile. */
FELL_API fell_tile_look fell_tiler_describe(const fell_tiler *tiler, uint32_t tile);

FELL_END_DECLS

#endif
