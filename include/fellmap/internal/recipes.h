/** Recipes as files: their engines, and the built-in ones. */
#ifndef FELL_INTERNAL_RECIPES_H
#define FELL_INTERNAL_RECIPES_H

#include <fellmap/internal/error.h>
#include <fellmap/io.h>

/** The engine that fell_recipe_load picks for a path. */
FELL_API fell_engine fell_recipe_default_engine(const char *path);

/** Whether a text opens a map or an overlay, as no map in plain text and no Wesnoth map does. */
FELL_API bool fell_text_is_recipe(const char *text);

/** The name of a built-in recipe, or NULL past the last. `text` may be NULL. */
FELL_API const char *fell_recipe_builtin(size_t index, const char **text);

/** Like fell_recipe_load, for a text that takes the place of the file that `source` names. */
FELL_API fell_status fell_recipe_parse_source(const fell_context *ctx, const fell_source *source,
                                              fell_engine engine, const char *const *values,
                                              fell_recipe **recipe, fell_error *err);

#endif
