/*
 * A window of a map is drawn on a stage: the window, grown to the north and west until its tiles
 * lie as those of the whole map do.
 */
#ifndef FELL_RECIPE_WINDOW_H
#define FELL_RECIPE_WINDOW_H

#include "recipe/syntax.h"

#include <fellmap/internal/evaluator.h>

/* Without a window, the stage is the whole map. */
fell_status fell_window_stage(const fell_rect *window, fell_grid grid, fell_point whole,
                              fell_point tile, fell_rect *stage, fell_error *err);
/* Crops the map of a stage to its window, if there is one. */
fell_status fell_window_cut(const fell_rect *window, fell_map *map, fell_error *err);
/* Fails at the object. `need` follows its name. */
fell_status fell_window_refuse(const fell_recipe *recipe, const fell_object *object,
                               fell_attr attribute, const char *need, fell_error *err);

#endif
