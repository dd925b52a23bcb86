/* The tiles of the icon style. */
#ifndef FELL_RENDER_TILES_H
#define FELL_RENDER_TILES_H

#include "render/renderer.h"
#include "tiling/tiler.h"

typedef struct fell_tile_icons {
    fell_icon_sheet sheet; /* Has no pixels if the run is its color alone. */
    uint32_t *stand_in;    /* The sheet's pixels, if they are ours to free. */
} fell_tile_icons;

struct fell_tiles {
    fell_tiler *tiler;
    fell_tile_icons *art; /* For each run. */
    bool *is_opaque;      /* For each tile that the palette needs: inside the cell's outline. */
    bool has_corners;     /* Some layer lies on them. */
    bool covers_all;      /* Every cell has an opaque tile. */
};

/* Sets `renderer->tiles`, also on failure. */
fell_status fell_tiles_create(const fell_context *ctx, fell_renderer *renderer,
                              const fell_render_options *options, fell_error *err);
void fell_tiles_destroy(fell_tiles *tiles, const fell_allocator *allocator);

/* Gives each run without icons its symbols and its label. False when memory runs out. */
bool fell_tiles_draw_stand_ins(const fell_renderer *renderer, const fell_render_options *options);

/* The surface holds colors. */
fell_status fell_tiles_draw(const fell_renderer *renderer, fell_rect area,
                            fell_render_target surface, fell_error *err);

#endif
