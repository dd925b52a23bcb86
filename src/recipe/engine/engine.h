/* The fellmap engine. docs/architecture.md explains how it works. */
#ifndef FELL_RECIPE_ENGINE_H
#define FELL_RECIPE_ENGINE_H

#include <fellmap/internal/evaluator.h>

fell_status fell_engine_generate(const fell_context *ctx, const fell_recipe *recipe,
                                 const fell_generate_options *options, fell_evaluator evaluator,
                                 fell_map **map, fell_error *err);
fell_status fell_engine_check(const fell_context *ctx, const fell_recipe *recipe,
                              const fell_generate_options *options, fell_error *err);

#endif
