/* The images of tilesets and image layers, each decoded once. Threads may share a store. */
#ifndef FELL_IO_ASSETS_TILED_IMAGES_H
#define FELL_IO_ASSETS_TILED_IMAGES_H

#include "assets/tiled/tileset.h"

/* How many pixels a store may come to hold, for drawing and for finding colors alone. */
#define FELL_ART_BUDGET (INT64_C(1) << 28)
#define FELL_COLOR_BUDGET (INT64_C(1) << 23)

typedef struct fell_image_store fell_image_store;

/* A part of an image. Pixels are not premultiplied. It has none if the image is missing, damaged or
 * past the budget. */
typedef struct fell_tile_pixels {
    const uint32_t *pixels;
    int32_t width, height;
    size_t stride;
} fell_tile_pixels;

fell_image_store *fell_image_store_create(void);
void fell_image_store_destroy(fell_image_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_image_store, fell_image_store_destroy)

/* The pixels live as long as the store. */
fell_tile_pixels fell_image_store_get(const fell_context *ctx, fell_image_store *store,
                                      const fell_tiled_image *image, int64_t budget);
fell_tile_pixels fell_image_store_tile(const fell_context *ctx, fell_image_store *store,
                                       const fell_tileset *tileset, uint32_t id, int64_t budget);
/* As fell_tileset_may_have, but like Tiled it also accepts tiles by which the image has grown. */
bool fell_image_store_may_have(fell_image_store *store, const fell_tileset *tileset, uint32_t id);

/* The average color, whose alpha says how much it covers. */
uint32_t fell_tile_pixels_color(const fell_tile_pixels *tile);

#endif
