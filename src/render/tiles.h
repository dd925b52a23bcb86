/* The tiles of the icon style. */
#ifndef FELL_RENDER_TILES_H
#define FELL_RENDER_TILES_H

#include "base/names.h"
#include "render/renderer.h"

#include <fellmap/internal/tiles.h>

#define FELL_NO_RUN UINT32_MAX

typedef struct fell_tile_icon {
    fell_icon_sheet sheet; /* Has no pixels if the run is its color alone. */
    uint32_t *stand_in;    /* The sheet's pixels, if they are ours to free. */
    bool is_opaque;        /* Inside the cell's outline. */
} fell_tile_icon;

struct fell_tiles {
    const fell_terrain_set *set;
    uint32_t seed;
    FELL_ARRAY(fell_tile_run) runs;
    fell_tile_icon *art; /* For each run. */
    uint32_t *run_of;    /* For each tile. */
    uint32_t (*used)[2]; /* For each palette entry, the runs of its ground and its overlay. */
    fell_names keys;     /* Of the runs. */
};

/* Sets `renderer->tiles`. False when memory runs out. */
bool fell_tiles_create(fell_renderer *renderer, const fell_render_options *options);
void fell_tiles_destroy(fell_tiles *tiles, const fell_allocator *allocator);

/* Gives each run without icons its symbols and its label. False when memory runs out. */
bool fell_tiles_draw_stand_ins(const fell_renderer *renderer, const fell_render_options *options);

/* The surface holds colors. */
fell_status fell_tiles_draw(const fell_renderer *renderer, fell_rect area,
                            fell_render_target surface, fell_error *err);

#endif
