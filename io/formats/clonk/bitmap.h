/* Static maps: 8-bit BMP files whose pixels are indices. */
#ifndef FELL_IO_FORMATS_CLONK_BITMAP_H
#define FELL_IO_FORMATS_CLONK_BITMAP_H

#include "assets/clonk/materials.h"
#include "format.h"

typedef struct fell_bitmap {
    int32_t width, height;
    uint8_t *pixels; /* From the top down. Free them with g_free. */
    uint32_t colors[FELL_INDICES];
    bool is_top_down, has_short_palette; /* In the file that it was read from. */
} fell_bitmap;

fell_status fell_bitmap_read(const fell_source *source, fell_bitmap *bitmap, fell_error *err);
/* Fails for a file that we can read and the games cannot. */
fell_status fell_bitmap_suits_game(const fell_bitmap *bitmap, const char *path, fell_error *err);
fell_status fell_bitmap_write(const fell_bitmap *bitmap, fell_output *output, fell_error *err);

/*
 * A path that ends in Fg.bmp is one of a pair. `colors` gets the file's own if indices have no
 * names, or NULL. The caller destroys both, whatever the outcome. With `is_for_game`, a file that
 * the games cannot read is refused.
 */
fell_status fell_static_map_load(const fell_context *ctx, const fell_source *source,
                                 fell_materials *materials, bool is_for_game, fell_map **map,
                                 fell_terrain_set **colors, fell_error *err);

/* The materials that the options give, or else those beside `path`, which `own` then holds. */
fell_status fell_materials_for_saving(const fell_writing *writing, fell_materials **own,
                                      fell_materials **materials, fell_error *err);

#endif
