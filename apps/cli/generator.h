/* A recipe with all that `generate` is told about it. */
#ifndef FELL_CLI_GENERATOR_H
#define FELL_CLI_GENERATOR_H

#include "commands.h"

#include <fellmap/internal/scenario.h>

/* What an output can hold decides what is made for it. */
typedef enum audience {
    FOR_ANYTHING,
    FOR_TILES,
    FOR_WESNOTH,
    AUDIENCES,
} audience;

typedef struct generator {
    session *run;
    const arguments *args;
    recipe_settings settings;
    fell_evaluator evaluator;
    fell_recipe *recipe; /* Or: */
    fell_clonk_scenario *scenario;
    int32_t players;
    bool is_zoomed;
    fell_script *script;
    fell_document *base;
    /* For the audience at hand. */
    fell_generate_options options;
    fell_game *game;
    fell_map *resampled;
    fell_terrain_graphics *scenery;
} generator;

/* Loads the recipe and the base. Release `g` whatever the outcome. */
fell_status generator_open(generator *g, fell_error *err);
/* Loads the file in --script, or else the one at `usual`. With neither, `script` is NULL. */
fell_status load_script(const session *run, const arguments *args, const char *usual,
                        fell_script **script, fell_error *err);
void generator_release(generator *g);

/* Before it is open, this goes by --engine and the file's name. */
fell_engine generator_engine(const generator *g);
audience generator_audience(const generator *g, const char *path, const fell_save_options *saving);
fell_status generator_aim(generator *g, audience whom, fell_error *err);
fell_status generator_make(const generator *g, int32_t seed, fell_map **map, fell_error *err);
/* Tries so many seeds from `seed` on, and sets that to the first of the fairest. */
fell_status generator_find_fairest(const generator *g, int32_t count, int32_t *seed,
                                   fell_error *err);
/* Sets the terrain and the art to draw and save the map with, until the next call. */
fell_status generator_dress(generator *g, const fell_map *map, const char *path,
                            fell_save_options *saving, fell_error *err);

#endif
