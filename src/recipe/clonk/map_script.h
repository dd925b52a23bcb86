/* Runs a scenario's InitializeMap, from its Map.c or its Script.c. */
#ifndef FELL_RECIPE_CLONK_MAP_SCRIPT_H
#define FELL_RECIPE_CLONK_MAP_SCRIPT_H

#include "recipe/script/program.h"

#include <fellmap/internal/clonk.h>

bool fell_map_script_exists(const fell_program *program);

/* Draws on `map`, or if that is NULL on a transparent one of this size, and replaces it. */
fell_status fell_map_script_run(fell_program *program, const fell_clonk_job *job, fell_point size,
                                fell_map **map, fell_error *err);

/* Tells of what is wrong with Map.c outside its functions. It fails if that may hide the map. */
fell_status fell_map_script_inspect(fell_program *program, fell_error *err);
/* Compiles all functions of Map.c, and warns of the names in them that are unknown. */
fell_status fell_map_script_compile(fell_program *program, fell_error *err);

#endif
