/* The insides of a tiler, and choosing several layers from one reading of the map. */
#ifndef FELL_TILING_TILER_H
#define FELL_TILING_TILER_H

#include "base/names.h"

#include <fellmap/internal/tiles.h>

struct fell_tiler {
    fell_allocator allocator;
    const fell_view *view;
    const fell_terrain_set *set;
    fell_grid grid;
    uint32_t seed;
    fell_point origin;
    size_t palette_size;

    FELL_ARRAY(fell_tile_run) runs;
    fell_names keys;     /* Of the runs. */
    uint32_t *run_of;    /* For each tile. */
    uint32_t (*used)[2]; /* For each palette entry, the runs of its ground and its overlay. */
    fell_tile_layer *layers;
    size_t layer_count;
};

enum {
    FELL_TILE_PATCH_COLUMNS = 64,
    FELL_TILE_PATCH_ROWS = 8,
    FELL_TILE_PATCH_STRIDE = FELL_TILE_PATCH_COLUMNS + 2 * FELL_TILING_REACH,
    FELL_TILE_PATCH_CELLS = FELL_TILE_PATCH_STRIDE * (FELL_TILE_PATCH_ROWS + 2 * FELL_TILING_REACH),
    FELL_TILE_PATCH_ANSWERS = 256,
};

/* A small area of the map and the cells around it. Start it with only its tiler set. */
typedef struct fell_tile_patch {
    const fell_tiler *tiler;
    fell_rect map, area;
    /* From FELL_TILING_REACH above and left of the area. Beyond the map, its edge repeats. */
    uint16_t values[FELL_TILE_PATCH_CELLS];
    /* The values that occur. */
    uint16_t distinct[FELL_TILE_PATCH_CELLS];
    size_t distinct_count;
    /* A cache of fell_icon_joins: 1 + (run, value), and then the answer in the lowest bit. */
    uint64_t answers[FELL_TILE_PATCH_ANSWERS];
} fell_tile_patch;

/* `area` is no larger than a patch, and within one cell of the map. */
fell_status fell_tile_patch_read(fell_tile_patch *patch, fell_rect area, fell_error *err);
/* The lowest layer from `first` on that may have a tile here, or FELL_NO_LAYER. */
uint32_t fell_tile_patch_next_layer(const fell_tile_patch *patch, uint32_t first);
/* Chooses for `size` places from the area's corner. On corners, that may be one more each way. */
void fell_tile_patch_choose(fell_tile_patch *patch, uint32_t layer, fell_point size,
                            uint32_t *tiles, size_t stride);

#endif
