/* The map that the games make when a scenario has no other. */
#ifndef FELL_RECIPE_CLONK_SIMPLE_H
#define FELL_RECIPE_CLONK_SIMPLE_H

#include "recipe/random.h"

#include <fellmap/internal/clonk.h>

int32_t fell_random_in(fell_random *random, fell_clonk_range range);

/* `random` has given the size. */
fell_status fell_simple_map(const fell_context *ctx, const fell_clonk_settings *settings,
                            fell_point size, fell_random *random, fell_map **map, fell_error *err);

#endif
