/* The games' polygon fill, to the pixel. */
#ifndef FELL_RECIPE_CLONK_POLYGON_H
#define FELL_RECIPE_CLONK_POLYGON_H

#include "base/integer.h"

#include <fellmap/internal/rect.h>

#include <stddef.h>

#define FELL_MAX_CORNERS 8

typedef struct fell_polygon_canvas {
    fell_rect clip;
    uint16_t *pixels; /* From the clip's corner. */
    size_t stride;
    bool includes_right; /* As LegacyClonk does. */
} fell_polygon_canvas;

/* From `left` up to `right`. */
void fell_polygon_canvas_span(const fell_polygon_canvas *canvas, int32_t y, int32_t left,
                              int32_t right, uint16_t value);
void fell_polygon_canvas_fill(const fell_polygon_canvas *canvas, const fell_point *corners,
                              int count, uint16_t value);

#endif
