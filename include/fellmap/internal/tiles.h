/** How a tiler numbers its tiles, and what a renderer of the icon style makes of them. */
#ifndef FELL_INTERNAL_TILES_H
#define FELL_INTERNAL_TILES_H

#include <fellmap/tiler.h>

#define FELL_NO_RUN UINT32_MAX
#define FELL_NO_LAYER UINT32_MAX

/** Whether the type's strip is 2 * mask + variant. */
static inline bool fell_graphic_joins(fell_graphic graphic)
{
    return graphic >= FELL_GRAPHIC_WATER && graphic <= FELL_GRAPHIC_RIVER;
}

/**
 * The tiles of a palette entry's ground or overlay: a terrain's icons, or one that stands in for
 * them. A corner sheet with sisters has its icons 16 times, once for each set of hidden quarters.
 */
typedef struct fell_tile_run {
    fell_palette_entry entry;     /**< Without an overlay, or an overlay alone. */
    const fell_terrain *terrain;  /**< NULL if the set lacks it. */
    const fell_icon_sheet *sheet; /**< May be NULL. */
    uint32_t color;
    uint32_t first, count; /**< Tiles count from 1. */
    uint32_t base;         /**< The run that always lies beneath it, or FELL_NO_RUN. */
    uint32_t layer;        /**< FELL_NO_LAYER if the palette does not need it. */
    bool spreads;
} fell_tile_run;

/** First every terrain of the set that has a sheet, then the rest of the palette. */
FELL_API const fell_tile_run *fell_tiler_runs(const fell_tiler *tiler, size_t *count);
/** The set that it was made with, which may be NULL. */
FELL_API const fell_terrain_set *fell_tiler_terrain(const fell_tiler *tiler);
/** The run of a palette entry's ground or overlay, or NULL if it has none. */
FELL_API const fell_tile_run *fell_tiler_run_of_entry(const fell_tiler *tiler, uint16_t value,
                                                      bool is_overlay);
FELL_API const fell_tile_run *fell_tiler_run_of_tile(const fell_tiler *tiler, uint32_t tile);

/**
 * As fell_tiler_choose, for each cell's own ground or overlay, in whichever layer that is. A corner
 * sheet gives the icon that joins all around.
 */
FELL_API fell_status fell_tiler_choose_own(const fell_tiler *tiler, bool is_overlay, fell_rect area,
                                           uint32_t *tiles, size_t stride, fell_error *err);

#endif
