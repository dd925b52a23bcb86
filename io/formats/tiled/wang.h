/* Painting with the colors of a Wang set, as Tiled's Terrain Brush does. */
#ifndef FELL_IO_FORMATS_TILED_WANG_H
#define FELL_IO_FORMATS_TILED_WANG_H

#include "formats/tiled/model.h"

typedef struct fell_wang_painting {
    const fell_context *ctx;
    const fell_tiled_grid *grid;
    const fell_tile_range *range;
    const fell_wang_set *set;
    fell_gid_grid *cells;
    const uint8_t *colors; /* For each of those: the number of the color that it gets, or 0. */
    uint32_t seed;
} fell_wang_painting;

/* Gives the painted cells and those around them tiles that match. Fails if two colors meet that no
 * chain of transitions joins. */
fell_status fell_wang_paint(const fell_wang_painting *painting, fell_error *err);

#endif
