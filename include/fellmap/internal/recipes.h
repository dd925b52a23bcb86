/** Recipes as files: their engines, their terrain, and the built-in ones. */
#ifndef FELL_INTERNAL_RECIPES_H
#define FELL_INTERNAL_RECIPES_H

#include <fellmap/internal/error.h>
#include <fellmap/internal/wesnoth.h>

/** The engine that fell_recipe_load picks for a path. */
FELL_API fell_engine fell_recipe_default_engine(const char *path);

/** The name of a built-in recipe, or NULL past the last. `text` may be NULL. */
FELL_API const char *fell_recipe_builtin(size_t index, const char **text);

/** Like fell_recipe_load, for a text that takes the place of the file that `source` names. */
FELL_API fell_status fell_recipe_parse_source(const fell_context *ctx, const fell_source *source,
                                              fell_engine engine, const char *const *values,
                                              fell_recipe **recipe, fell_error *err);

/**
 * Makes a game with the terrain that is `named`, or else with the recipe's. For Wesnoth, its
 * terrain takes the place of the default set. `set` may become NULL. Destroy the game whatever the
 * outcome.
 */
FELL_API fell_status fell_recipe_open_game(const fell_context *ctx, const fell_recipe *recipe,
                                           const fell_game_desc *named, bool is_for_wesnoth,
                                           fell_game **game, const fell_terrain_set **set,
                                           fell_error *err);

/** Like fell_map_create, but a map that would crowd the memory lives in a temporary file. */
FELL_API fell_status fell_map_create_roomy(const fell_context *ctx, const fell_map_desc *desc,
                                           fell_map **map, fell_error *err);

#endif
