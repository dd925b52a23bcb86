/* Colors and icons from the tilesets' images. An image that is missing or too large gives none. */
#ifndef FELL_IO_FORMATS_TILED_ART_H
#define FELL_IO_FORMATS_TILED_ART_H

#include "formats/tiled/model.h"

typedef struct fell_tile_art {
    const fell_context *ctx;
    GHashTable *images;
    int64_t budget; /* How many more pixels may be decoded or copied. */
} fell_tile_art;

fell_tile_art fell_tile_art_start(const fell_context *ctx, int64_t budget);
void fell_tile_art_release(fell_tile_art *art);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_tile_art, fell_tile_art_release)

/* The tile's average color, whose alpha says how much it covers. False if there is no image. */
bool fell_tile_art_color(fell_tile_art *art, const fell_tileset *tileset, uint32_t id,
                         uint32_t *color);

/* `count` tiles from `first` as one row of icons, or NULL. Free it with g_free. */
uint32_t *fell_tile_art_row(fell_tile_art *art, const fell_tileset *tileset, uint32_t first,
                            int32_t count);

#endif
