/* The games' polygon fill, to the pixel. */
#ifndef FELL_RECIPE_CLONK_POLYGON_H
#define FELL_RECIPE_CLONK_POLYGON_H

#include "base/integer.h"

#include <fellmap/internal/rect.h>

#include <stddef.h>

#define FELL_MOST_CORNERS 8

typedef struct fell_easel {
    fell_rect clip;
    uint16_t *pixels; /* From the clip's corner. */
    size_t stride;
    bool includes_right; /* As LegacyClonk does. */
} fell_easel;

/* From `left` up to `right`. */
void fell_easel_span(const fell_easel *easel, int32_t y, int32_t left, int32_t right,
                     uint16_t value);
void fell_easel_polygon(const fell_easel *easel, const fell_point *corners, int count,
                        uint16_t value);

#endif
