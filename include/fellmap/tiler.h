/**
 * Chooses the tiles of a map, as its pictures and Tiled exports have them. Terrains stack, so a
 * cell may have several: draw the layers in order, and in each the tile of every cell.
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

typedef struct fell_tiler fell_tiler;

typedef struct fell_tile_layer {
    /** NULL if several share it, since their icons have no outline to overlap. */
    const fell_terrain *terrain;
    int32_t rank; /**< Of its ground. Edge and Unexplored lie above all, at INT32_MAX. */
    bool is_overlay;
    /** It has one more column and row than the map, and lies half a cell up and to the left. */
    bool on_corners;
} fell_tile_layer;

typedef struct fell_tile_look {
    const fell_terrain *terrain;  /**< NULL if the set lacks it. */
    const fell_icon_sheet *sheet; /**< NULL if the tile is only its color. */
    int32_t icon;
    uint32_t color;
    /** Of a corner sheet's icon: the quarters that lie on a sister and are not drawn, as a mask. */
    unsigned hidden;
} fell_tile_look;

/**
 * `view` and `set`, which may be NULL, must outlive the tiler, and the set must not change. It
 * reads the cells as they are at each call, but keeps the palette and the origin that it started
 * with: make a new one when the palette grows or the map is resized.
 */
FELL_API fell_status fell_tiler_create(const fell_context *ctx, const fell_view *view,
                                       const fell_terrain_set *set, uint32_t seed,
                                       fell_tiler **tiler, fell_error *err);
FELL_API void fell_tiler_destroy(fell_tiler *tiler);

/** Those that the palette needs, from the lowest up. */
FELL_API const fell_tile_layer *fell_tiler_layers(const fell_tiler *tiler, size_t *count);

/**
 * Writes the layer's tile, or 0, for each place of `area`, to rows that are `stride` apart. The
 * area may be one cell, and must lie inside the layer. Several threads may choose at once.
 */
FELL_API fell_status fell_tiler_choose(const fell_tiler *tiler, size_t layer, fell_rect area,
                                       uint32_t *tiles, size_t stride, fell_error *err);

/** Tiles count from 1 to this. The icons of the set keep their numbers from map to map. */
FELL_API uint32_t fell_tiler_tile_count(const fell_tiler *tiler);
FELL_API fell_tile_look fell_tiler_describe(const fell_tiler *tiler, uint32_t tile);

FELL_END_DECLS

#endif
