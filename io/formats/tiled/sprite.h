/* Draws one image as Qt does for Tiled: moved, flipped, scaled and turned. */
#ifndef FELL_IO_FORMATS_TILED_SPRITE_H
#define FELL_IO_FORMATS_TILED_SPRITE_H

#include "assets/tiled/images.h"
#include "base/deferred_cairo.h"

#include <pixman.h>

/* How all that a layer shows is laid on the picture. */
typedef struct fell_layer_paint {
    bool has_tint;
    uint32_t tint[3]; /* Of blue, green and red, up to 255. */
    uint32_t opacity; /* Up to 255. */
    pixman_op_t mode;
} fell_layer_paint;

static inline bool fell_paint_is_plain(const fell_layer_paint *paint)
{
    return !paint->has_tint && paint->opacity == 255 && paint->mode == PIXMAN_OP_OVER;
}

/* A part of the picture. Its pixels are not premultiplied. */
typedef struct fell_sprite_target {
    fell_rect area;
    uint32_t *pixels;
    size_t stride;
} fell_sprite_target;

typedef struct fell_level_sprite {
    fell_tile_pixels image;
    bool is_opaque;
    bool is_smooth;
    cairo_matrix_t matrix; /* From the image's pixels to the picture's. */
} fell_level_sprite;

void fell_sprite_draw(const fell_level_sprite *sprite, const fell_layer_paint *paint,
                      const fell_sprite_target *target);

#endif
