/* Recipes from files, and the built-in ones. */
#ifndef FELL_IO_RECIPE_LOAD_H
#define FELL_IO_RECIPE_LOAD_H

#include "base/file.h"
#include "terrdb/builtin.h"

#include <fellmap/unstable/recipes.h>

/* Those of data/recipes, then one without a name. */
extern const fell_builtin_file fell_builtin_recipes[];

#endif
