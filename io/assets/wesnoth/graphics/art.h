/* The graphics rules and images of the game, with those of an add-on and a scenario. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_ART_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_ART_H

#include "assets/wesnoth/graphics/rule_table.h"
#include "assets/wesnoth/graphics/sprite_cache.h"

#include <fellmap/internal/terrain_graphics.h>

struct fell_art {
    fell_rule_table table;
    fell_image_cache *image_cache;
    fell_sprite_cache *sprite_cache;
    fell_preprocessor *core, *addon; /* They keep the texts that messages point into. */
    char *root;
};

typedef struct fell_art_desc {
    const char *data, *version;
    const fell_preprocessor *macros; /* The core's own. All three must outlive the art. */
    const char *addon;               /* A folder or a file. May be NULL, */
    const char *scenario;            /* as may this. */
} fell_art_desc;

/* Adds to `problems` what the game would pass over. */
fell_status fell_art_load(const fell_context *ctx, const fell_art_desc *desc, GArray *problems,
                          fell_art **art, fell_error *err);
void fell_art_destroy(fell_art *art);

#endif
