/** What a renderer of the icon style is made of: numbered tiles, and up to two for each cell. */
#ifndef FELL_INTERNAL_TILES_H
#define FELL_INTERNAL_TILES_H

#include <fellmap/icons.h>
#include <fellmap/render.h>

/** Whether the type's icons are 2 * mask + variant. */
static inline bool fell_graphic_joins(fell_graphic graphic)
{
    return graphic >= FELL_GRAPHIC_WATER && graphic <= FELL_GRAPHIC_RIVER;
}

/** The tiles of one layer of a palette entry: a terrain's icons, or one that stands in for them. */
typedef struct fell_tile_run {
    fell_palette_entry entry;    /**< Without an overlay, or an overlay alone. */
    const fell_terrain *terrain; /**< NULL if the set lacks it. */
    bool has_icons;
    uint32_t color;
    uint32_t first, count; /**< Tiles count from 1. */
} fell_tile_run;

/** First every terrain of the set that has a sheet, then the rest of the palette. */
FELL_API const fell_tile_run *fell_renderer_tile_runs(const fell_renderer *renderer, size_t *count);

/** In pixels. */
FELL_API fell_point fell_renderer_cell_size(const fell_renderer *renderer);

/** Gives each layer's tile, or 0, for a row of `count` cells. Either list may be NULL. */
FELL_API fell_status fell_renderer_choose_tiles(const fell_renderer *renderer, fell_point start,
                                                size_t count, uint32_t *grounds, uint32_t *overlays,
                                                fell_error *err);

/** Draws pixel row `y` of a tile, which is 0 outside the cell's outline. */
FELL_API void fell_renderer_draw_tile(const fell_renderer *renderer, uint32_t tile, int32_t y,
                                      uint32_t *pixels);

#endif
