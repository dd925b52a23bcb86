/* Makes a recipe's map as `fellmap generate` does, but from a text that need not be saved. */
#ifndef EDITOR_RECIPE_MAKER_H
#define EDITOR_RECIPE_MAKER_H

#include "base/library.h"

#include <fellmap/internal/scenario.h>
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
} recipe_draft;

void recipe_draft_clear(recipe_draft *d);
/* A scenario, once it is open, may turn out to be for the other Clonk engine. */
fell_engine recipe_draft_engine(const recipe_draft *d);

/* One thread at a time may have it. */
typedef struct maker {
    recipe_draft draft;
    fell_recipe *recipe; /* Or: */
    fell_clonk_scenario *scenario;
    fell_script *script;
    fell_game *game;
    fell_generate_options options;
    /* From the last maker_make. */
    fell_map *map;
    fell_trace *trace;
    fell_render_options render_options;
} maker;

/* Copies the draft. */
maker *maker_create(const recipe_draft *d);
void maker_destroy(maker *m);

/* The rest is for after this. `ctx` must outlive the maker. */
fell_status maker_open(const fell_context *ctx, maker *m, fell_error *err);
/* After maker_open has failed: opens the scenario without the text, only for its materials. */
void maker_open_materials(const fell_context *ctx, maker *m);
/* Warns of what is legal but hardly meant. Errors are left to maker_make. */
void maker_check(const fell_context *ctx, const maker *m);
fell_status maker_make(const fell_context *ctx, maker *m, bool is_traced, fell_error *err);

fell_engine maker_engine(const maker *m);
/* As in fell_game_desc. May be NULL. */
char *maker_terrain_name(const maker *m);
/* Whether a smaller size gives the same picture, and not only one of its kind. */
bool maker_scales(const maker *m);
/* The size that was asked for or stated, or else 0. */
fell_point maker_size(const maker *m);
/* The same shape with at most about so many cells, though land keeps enough for its heights. */
fell_point maker_size_within(const maker *m, double cells);
fell_status maker_resize(const fell_context *ctx, maker *m, fell_point size, fell_error *err);
/* The map's picture with up to about `side` pixels a side, or NULL. */
GdkTexture *maker_picture(const maker *m, int32_t side);

static inline double area_of(fell_point size)
{
    return (double)size.x * size.y;
}

#endif
