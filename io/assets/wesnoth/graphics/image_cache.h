/*
 * The image cache: finds the image files of a game and an add-on by name, decodes each when it is
 * first drawn, and applies the functions of an image path. Threads may share it.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_IMAGE_CACHE_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_IMAGE_CACHE_H

#include "assets/wesnoth/wml/preprocessor.h"

typedef struct fell_image_cache fell_image_cache;

/* A file and the functions applied to it, such as "terrain/a.png~O(50%)". */
typedef struct fell_frame {
    char *path;
    fell_slice origin; /* Where a rule first names it. */
} fell_frame;

/* Where a hex's square lies in an image, from its corner or its center. */
typedef struct fell_cut {
    int32_t x, y;
    bool from_center;
} fell_cut;

/* Colors are 0xAARRGGBB, not premultiplied. Its references are counted. */
typedef struct fell_image {
    int32_t width, height;
    uint32_t *pixels;
    int64_t work; /* How many pixels were computed to make it, which is limited. */
} fell_image;

/* Takes the pixels. */
fell_image *fell_image_wrap(int32_t width, int32_t height, uint32_t *pixels);
void fell_image_release(fell_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_image, fell_image_release)

/*
 * Takes all three. The first folder that has a file gives it. The tables lead from the name of a
 * palette, and from the id of a color range, to its list of colors.
 */
fell_image_cache *fell_image_cache_create(GPtrArray *folders, GHashTable *palettes,
                                          GHashTable *ranges);
void fell_image_cache_destroy(fell_image_cache *cache);

/* NULL if the path's file is missing. The frame lives as long as the cache. */
const fell_frame *fell_image_cache_frame(fell_image_cache *cache, const char *path,
                                         fell_slice origin);
/* Fails if a function of the path will be left out. It decodes nothing. */
fell_status fell_image_cache_check(fell_image_cache *cache, const char *path, fell_error *err);
/* Gives NULL if the path's file is missing. */
fell_status fell_image_cache_image(fell_image_cache *cache, const char *path, fell_image **image,
                                   fell_error *err);

#endif
