/* The library's generator on a text that need not be saved, at the sizes that previews need. */
#ifndef EDITOR_RECIPE_GENERATOR_H
#define EDITOR_RECIPE_GENERATOR_H

#include "base/library.h"

#include <fellmap/internal/generator.h>
#include <fellmap/internal/trace.h>

typedef enum grid_choice {
    GRID_OF_RECIPE,
    GRID_SQUARES,
    GRID_HEXES,
    GRID_WESNOTH, /* Hexes, with Wesnoth's terrain in place of the default set. */
} grid_choice;

/* All that decides the map. */
typedef struct recipe_draft {
    char *text;
    char *file;     /* The path that the text stands for, or the name of a built-in recipe. */
    char *scenario; /* The folder, or NULL. */
    int32_t seed;
    fell_point size; /* Or 0. */
    grid_choice grid;
    bool has_engine;
    fell_engine engine;
    char *terrain; /* As in fell_assets_desc, in place of the preferred one. May be NULL. */
    /* For a scenario. */
    int32_t players;
    char **values;
    fell_assets *assets; /* They keep the game unpacked between previews. Borrowed; may be NULL. */
} recipe_draft;

void recipe_draft_clear(recipe_draft *d);
/* A scenario, once it is open, may turn out to be for the other Clonk engine. */
fell_engine recipe_draft_engine(const recipe_draft *d);
fell_assets_desc recipe_draft_assets(const recipe_draft *d);
/* Whether its text is a map script. */
bool recipe_draft_is_script(const recipe_draft *d);

/* One thread at a time may have it. */
typedef struct draft_generator {
    recipe_draft draft;
    fell_generator *generator;
    fell_point size; /* That it makes now, or 0. */
    /* From the last generator_make. */
    fell_document *document;
    fell_map *map;
    fell_trace *trace;
    fell_render_options render_options;
} draft_generator;

/* Copies the draft. */
draft_generator *generator_create(const recipe_draft *d);
void generator_destroy(draft_generator *m);

/* The rest is for after this.  */
fell_status generator_open(const fell_context *ctx, draft_generator *m, fell_error *err);
/* The same for a map that is to be saved in this format, which may need other terrain. */
fell_status generator_open_for(const fell_context *ctx, draft_generator *m,
                               const fell_format *format, fell_error *err);
/* After generator_open has failed: opens the scenario without the text, only for its materials. */
void generator_open_materials(const fell_context *ctx, draft_generator *m);
/* Warns of what is legal but hardly meant. Errors are left to generator_make. */
void generator_check(const fell_context *ctx, const draft_generator *m);
fell_status generator_make(const fell_context *ctx, draft_generator *m, bool is_traced,
                           fell_error *err);

fell_engine generator_engine(const draft_generator *m);
/* The set that the recipe paints with, or NULL. */
const fell_terrain_set *generator_terrain(const draft_generator *m);
/* A scenario's, or NULL. */
const fell_materials *generator_materials(const draft_generator *m);
/* Whether a smaller size gives the same picture, and not only one of its kind. */
bool generator_scales(const draft_generator *m);
/* The size that was asked for or stated, or else 0. */
fell_point generator_size(const draft_generator *m);
/* The same shape with at most about so many cells, though land keeps enough for its heights. */
fell_point generator_size_within(const draft_generator *m, double cells);
fell_status generator_resize(const fell_context *ctx, draft_generator *m, fell_point size,
                             fell_error *err);
/* The map's picture with up to about `side` pixels a side, or NULL. */
GdkTexture *generator_picture(const draft_generator *m, int32_t side);

static inline double area_of(fell_point size)
{
    return (double)size.x * size.y;
}

#endif
