/* What the formats and the workspace ask of the assets. */
#ifndef FELL_IO_ASSETS_ASSETS_H
#define FELL_IO_ASSETS_ASSETS_H

#include "assets/wesnoth/game.h"

#include <fellmap/internal/assets.h>
#include <fellmap/internal/database.h>

/* The folder in which Wesnoth was found, or NULL. */
const char *fell_assets_game_data(const fell_assets *assets);
/* The packed files that have been read for them. */
struct fell_groups *fell_assets_groups(const fell_assets *assets);
/* The Material folder that was named, or NULL. */
const char *fell_assets_materials(const fell_assets *assets);
/* Whether the terrain that was named stands alone, as a database or materials do. */
bool fell_assets_have_database(const fell_assets *assets);

/* Whether the path is the terrain that was named, or one of that database's sheets. */
bool fell_assets_use_file(const fell_assets *assets, const char *path);

/* Those of a format's game, which may be NULL; or else of the terrain that was named. */
const fell_conventions *fell_assets_conventions(const fell_assets *assets, const char *game);

/* The set that spells a map which has none of its own: the named one, or else the default one. */
fell_status fell_assets_letters(const fell_context *ctx, fell_assets *assets,
                                const fell_terrain_set **set, fell_error *err);
/* The default set, whatever was named. */
fell_status fell_assets_default(const fell_context *ctx, fell_assets *assets, fell_database_use use,
                                const fell_terrain_set **set, fell_error *err);

/*
 * The `terrain` of a fell_assets_desc for a recipe's maps: the `named` one if there is one, or else
 * the recipe's. For Wesnoth, its terrain takes the place of the default set. May be NULL. Free it
 * with g_free.
 */
char *fell_assets_name_for_recipe(const fell_recipe_facts *recipe, const char *named,
                                  bool is_for_wesnoth);

/* The faults in the terrain that an add-on or a loose file defines, as fell_error, or NULL. */
fell_status fell_assets_list_terrain_problems(const fell_context *ctx, fell_assets *assets,
                                              const char *root, const GArray **problems,
                                              fell_error *err);

fell_wesnoth *fell_assets_wesnoth(const fell_assets *assets);

/* The Tiled tileset that the assets have made this set from, or NULL. */
struct fell_tileset *fell_assets_tileset(const fell_assets *assets, const fell_terrain_set *set);

#endif
