/*
 * The sprite cache. A sprite is the part of an image that shows on one hex: cut out, scaled,
 * premultiplied and trimmed, so that drawing it is one blit. Threads may share the cache.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_SPRITE_CACHE_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_SPRITE_CACHE_H

#include "assets/wesnoth/graphics/image_cache.h"

#include <fellmap/grid.h>
#include <pixman.h>

typedef struct fell_sprite_cache fell_sprite_cache;

/* Each row's ends are drawn out past the outline, so that scaling leaves no seams. */
typedef struct fell_sprite {
    pixman_image_t *image; /* NULL if it is blank. */
    fell_rect box;         /* Where that lies in the hex's square. */
    bool hides_all;        /* It is opaque all over the square. */
} fell_sprite;

fell_sprite_cache *fell_sprite_cache_create(fell_image_cache *image_cache);
void fell_sprite_cache_destroy(fell_sprite_cache *cache);

/* `side` is at most FELL_HEX_SIDE. The sprite lives as long as the cache. */
fell_status fell_sprite_cache_get(fell_sprite_cache *cache, const fell_frame *frame, fell_cut cut,
                                  int32_t side, const fell_sprite **sprite, fell_error *err);

/* Fills `to` with the part from `corner` on of a hex's whole square, scaled to `side` pixels. */
void fell_square_scale(pixman_image_t *square, int32_t side, fell_point corner, pixman_image_t *to);

#endif
