/* Which terrain a tile stands for, which tile a terrain, and what that terrain looks like. */
#ifndef FELL_IO_FORMATS_TILED_LEGEND_H
#define FELL_IO_FORMATS_TILED_LEGEND_H

#include "formats/tiled/model.h"

/* The terrain of a cell without a tile. */
#define FELL_NO_TILE "Unexplored"

typedef struct fell_legend {
    const fell_tiled *tiled;
    GHashTable *looks; /* For each id that a tile gave, where its name and color come from. */
    GStringChunk *strings;
} fell_legend;

typedef struct fell_tile_meaning {
    fell_palette_entry entry; /* Never with NULL names. They live as long as the legend. */
    bool is_ground;           /* It is no overlay, in whichever layer it lies. */
} fell_tile_meaning;

fell_legend fell_legend_start(const fell_tiled *tiled);
void fell_legend_release(fell_legend *legend);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_legend, fell_legend_release)

fell_tile_meaning fell_legend_explain(fell_legend *legend, const fell_tile_range *range,
                                      uint32_t id);

/*
 * For a map of one layer, whose cells can be copied without loss. A plain tile of one Wang color is
 * that color. Any other has its name as the texture, with its flips, as in "desert_27/hv".
 */
fell_palette_entry fell_legend_identify(fell_legend *legend, const fell_tile_range *range,
                                        uint32_t gid);
/* The name of just that tile. */
const char *fell_legend_spell(fell_legend *legend, const fell_tile_range *range, uint32_t gid);
/* The reverse. False if there is no such tile. */
bool fell_tiled_find_tile(const fell_tiled *tiled, const char *name, uint32_t *gid);
/* The first tile that has this id by its properties or its class, or 0. */
uint32_t fell_legend_find_named(fell_legend *legend, const char *id);

/*
 * The terrain that our own tileset lists, and what the view's palette got from other tilesets.
 * With `for_painting`, also all else that they offer. `lost_sheets` counts those without an image.
 */
fell_status fell_legend_make_set(const fell_context *ctx, fell_legend *legend,
                                 const fell_view *view, fell_image_store *images, bool for_painting,
                                 fell_terrain_set **set, uint64_t *lost_sheets, fell_error *err);

#endif
