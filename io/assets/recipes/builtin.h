/* The built-in recipes. This needs only the core, so that the web page can use it too. */
#ifndef FELL_IO_ASSETS_RECIPES_BUILTIN_H
#define FELL_IO_ASSETS_RECIPES_BUILTIN_H

#include "assets/terrdb/builtin.h"

#include <fellmap/recipe.h>

/* Those of data/recipes, then one without a name. */
extern const fell_builtin_file fell_builtin_recipes[];
/* Those of data/recipes/1, which are what a recipe of version 1 includes by their names. */
extern const fell_builtin_file fell_version_1_recipes[];

/* In a table that ends with a file without a name. NULL if there is none. */
const fell_builtin_file *fell_builtin_find(const fell_builtin_file *table, const char *name);

/* Answers an `include` as fell_recipe_desc.include does, or returns false for an unknown name. */
bool fell_builtin_include(const char *name, fell_recipe_desc *file);

/* Gives an error about an unknown name its hint. */
void fell_hint_at_builtins(const char *name, fell_error *err);

#endif
