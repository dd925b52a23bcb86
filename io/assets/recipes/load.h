/* Recipes from files, and the built-in ones. */
#ifndef FELL_IO_ASSETS_RECIPES_LOAD_H
#define FELL_IO_ASSETS_RECIPES_LOAD_H

#include "assets/recipes/builtin.h"
#include "base/file.h"

#include <fellmap/internal/recipes.h>

/* By its name alone: a .recipe or a Landscape.txt, in any letter case. */
bool fell_path_is_recipe(const char *path);

#endif
