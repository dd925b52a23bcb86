/*
 * OpenClonk draws the pieces of a texture's shape whole, wherever the cells cover enough of one. A
 * *copy* is one piece in one tile. A piece that touches the tile's edge goes on in the next tile.
 */
#ifndef FELL_RECIPE_CLONK_STAMPS_H
#define FELL_RECIPE_CLONK_STAMPS_H

#include "recipe/clonk/polygon.h"

#include <fellmap/internal/clonk.h>

typedef struct fell_piece_facts {
    int64_t pixels;
    bool wraps_across, wraps_down;
} fell_piece_facts;

typedef struct fell_piece_copy {
    uint32_t covered; /* Pixels. */
    uint16_t value;   /* Of the last cell that covered one. */
} fell_piece_copy;

/* The copies of one foreground index. */
typedef struct fell_stamping {
    fell_clonk_stamp stamp;
    fell_piece_facts pieces[UINT8_MAX + 1];
    size_t piece_count, columns;
    fell_piece_copy copies[];
} fell_stamping;

/* For a landscape of this size. Free it with fell_free. NULL when memory runs out. */
fell_stamping *fell_stamping_create(const fell_allocator *allocator, fell_clonk_stamp stamp,
                                    fell_point size);
/* Counts the pixels of one cell. Go through the cells row by row. */
void fell_stamping_cover(fell_stamping *stamping, fell_rect cell, uint16_t value);
void fell_stamping_draw(const fell_stamping *stamping, const fell_polygon_canvas *canvas);

#endif
