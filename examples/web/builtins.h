/* The built-in recipes and terrain sets, for a program that has only the core and no files. */
#ifndef WEB_BUILTINS_H
#define WEB_BUILTINS_H

#include "assets/recipes/builtin.h"

/* Packed sets, which write_sets.c writes, and then one without a name. */
extern const fell_builtin_file web_sets[];

/* The sets that have been unpacked so far. Start with zeros. */
typedef struct web_set_cache {
    fell_terrain_set *standard, *wesnoth;
    fell_terrain_set *icons[2]; /* The default set with its sheets, by grid. */
} web_set_cache;

void web_set_cache_release(web_set_cache *cache);

/* As fell_recipe_parse, with the built-in recipes to include. */
fell_status web_parse(const fell_context *ctx, fell_recipe_desc desc, fell_recipe **recipe,
                      fell_error *err);

/* The set that a recipe names, or NULL. */
fell_status web_named_set(web_set_cache *cache, const fell_recipe *recipe,
                          const fell_terrain_set **set, fell_error *err);
/* The set that suits a map whose recipe names none, or NULL. */
fell_status web_guess_set(web_set_cache *cache, const fell_view *view, const fell_terrain_set **set,
                          fell_error *err);
/* Replaces `set` by the same with icons, if there are any. */
fell_status web_add_icons(web_set_cache *cache, fell_grid grid, const fell_terrain_set **set,
                          fell_error *err);

#endif
