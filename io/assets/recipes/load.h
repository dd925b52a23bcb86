/* Recipes from files, and the built-in ones. */
#ifndef FELL_IO_ASSETS_RECIPES_LOAD_H
#define FELL_IO_ASSETS_RECIPES_LOAD_H

#include "assets/terrdb/builtin.h"
#include "base/file.h"

#include <fellmap/internal/recipes.h>

/* Those of data/recipes, then one without a name. */
extern const fell_builtin_file fell_builtin_recipes[];
/* Those of data/recipes/1, which are what a recipe of version 1 includes by their names. */
extern const fell_builtin_file fell_version_1_recipes[];

/* By its name alone: a .recipe or a Landscape.txt, in any letter case. */
bool fell_path_is_recipe(const char *path);

#endif
