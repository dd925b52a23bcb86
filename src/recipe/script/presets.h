/* The user's values for a scenario's parameters, statics and constants. */
#ifndef FELL_RECIPE_SCRIPT_PRESETS_H
#define FELL_RECIPE_SCRIPT_PRESETS_H

#include "recipe/script/program.h"

typedef struct fell_parameter_name {
    char text[256];
} fell_parameter_name;

/* The name of a parameter's constant, and its value: the last preset for it, or its default. */
fell_status fell_presets_choose(const fell_script_set *set, const fell_script_parameter *parameter,
                                fell_parameter_name *name, int32_t *value, fell_error *err);

/* Gives the other presets to the program's symbols, and fails for a name that has none. */
fell_status fell_presets_apply(fell_program *program, fell_error *err);

#endif
