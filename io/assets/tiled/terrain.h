/* A tileset as a terrain set: each of its Wang colors is a terrain. */
#ifndef FELL_IO_ASSETS_TILED_TERRAIN_H
#define FELL_IO_ASSETS_TILED_TERRAIN_H

#include "assets/tiled/images.h"

#include <fellmap/internal/conventions.h>

/* A terrain id that resembles the name, with room for a suffix. */
typedef struct fell_tiled_id {
    char text[FELL_MAX_NAME - 32];
} fell_tiled_id;

fell_tiled_id fell_tiled_make_id(const char *name);
/* That of the color with this number from 1. One without a name goes by its set and its number. */
fell_tiled_id fell_wang_color_id(const fell_wang_set *set, unsigned number);

/* Adds the colors whose ids the set lacks. */
fell_status fell_tileset_put_colors(const fell_context *ctx, const fell_tileset *tileset,
                                    fell_image_store *images, fell_terrain_set *set,
                                    fell_error *err);

typedef struct fell_tileset_terrain {
    fell_tileset *tileset;
    fell_terrain_set *set;
    fell_conventions conventions;
    fell_synonym synonyms[32];
} fell_tileset_terrain;

/* Destroy the result whatever the outcome. */
fell_status fell_tileset_terrain_load(const fell_context *ctx, const char *path,
                                      fell_tileset_terrain **terrain, fell_error *err);
void fell_tileset_terrain_destroy(fell_tileset_terrain *terrain);

#endif
