/* The sheets of the built-in set. */
#ifndef FELL_ART_SHEETS_H
#define FELL_ART_SHEETS_H

#include "tile.h"

enum {
    MAX_ICONS = 128,
};

typedef struct sheet_image {
    int width, height;
    color pixels[MAX_ICONS * SIDE * SIDE];
} sheet_image;

/* The stem of a terrain's file names, or NULL past the last. */
const char *sheet_name(int index);
void sheet_draw(int index, bool hex, sheet_image *image);

#endif
