/* The image files of a game and an add-on, decoded when first drawn. Threads may share it. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_GALLERY_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_GALLERY_H

#include "assets/wesnoth/wml/preprocessor.h"

typedef struct fell_gallery fell_gallery;

/* A file and the functions applied to it, such as "terrain/a.png~O(50%)". */
typedef struct fell_frame {
    char *path;
    fell_span origin; /* Where a rule first names it. */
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
    int64_t work; /* The pixels that functions gave on the way to it. */
} fell_image;

/* Takes the pixels. */
fell_image *fell_image_wrap(int32_t width, int32_t height, uint32_t *pixels);
void fell_image_release(fell_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_image, fell_image_release)

/*
 * Takes all three. The first folder that has a file gives it. The tables lead from the name of a
 * palette, and from the id of a color range, to its list of colors.
 */
fell_gallery *fell_gallery_create(GPtrArray *folders, GHashTable *palettes, GHashTable *ranges);
void fell_gallery_destroy(fell_gallery *gallery);

/* NULL if the path's file is missing. The frame lives as long as the gallery. */
const fell_frame *fell_gallery_frame(fell_gallery *gallery, const char *path, fell_span origin);
/* Fails if a function of the path will be left out. It decodes nothing. */
fell_status fell_gallery_check(fell_gallery *gallery, const char *path, fell_error *err);
/* Gives NULL if the path's file is missing. */
fell_status fell_gallery_image(fell_gallery *gallery, const char *path, fell_image **image,
                               fell_error *err);

#endif
