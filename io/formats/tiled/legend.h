/* Which terrain a tile stands for, and what that terrain looks like. */
#ifndef FELL_IO_FORMATS_TILED_LEGEND_H
#define FELL_IO_FORMATS_TILED_LEGEND_H

#include "formats/tiled/model.h"

#include <fellmap/terrain_set.h>

typedef struct fell_legend {
    fell_tiled *tiled;
    GHashTable *looks; /* For each id that a tile gave, where its name and color come from. */
} fell_legend;

typedef struct fell_tile_meaning {
    fell_palette_entry entry; /* Never with NULL names. */
    bool is_ground;           /* It is no overlay, in whichever layer it lies. */
    bool is_stray;            /* Its tileset lacks it. */
} fell_tile_meaning;

fell_legend fell_legend_start(fell_tiled *tiled);
void fell_legend_release(fell_legend *legend);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_legend, fell_legend_release)

fell_tile_meaning fell_legend_explain(fell_legend *legend, const fell_tileset *tileset,
                                      uint32_t id);

/* The terrain that our own tilesets list, and what the view's palette got from other tilesets. */
fell_status fell_legend_make_set(const fell_legend *legend, const fell_view *view,
                                 fell_terrain_set **set, fell_error *err);

#endif
