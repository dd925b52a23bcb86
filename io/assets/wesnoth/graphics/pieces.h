/* What one image shows of itself on one hex, ready to be laid down. Threads may share the store. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_PIECES_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_PIECES_H

#include "assets/wesnoth/graphics/gallery.h"

#include <pixman.h>

typedef struct fell_pieces fell_pieces;

/* Each row's ends are drawn out past the outline, so that scaling leaves no seams. */
typedef struct fell_piece {
    pixman_image_t *image; /* NULL if it is blank. */
    fell_rect box;         /* Where that lies in the hex's square. */
    bool hides_all;
} fell_piece;

fell_pieces *fell_pieces_create(fell_gallery *gallery);
void fell_pieces_destroy(fell_pieces *pieces);

/* `side` is at most FELL_HEX_SIDE. The piece lives as long as the store. */
fell_status fell_pieces_get(fell_pieces *pieces, const fell_frame *frame, fell_cut cut,
                            int32_t side, const fell_piece **piece, fell_error *err);

/* Fills `to` with the part from `corner` on of a hex's whole square, scaled to `side` pixels. */
void fell_square_scale(pixman_image_t *square, int32_t side, fell_point corner, pixman_image_t *to);

#endif
