/** More about generators, for the apps. */
#ifndef FELL_INTERNAL_GENERATOR_H
#define FELL_INTERNAL_GENERATOR_H

#include <fellmap/generator.h>
#include <fellmap/internal/evaluator.h>
#include <fellmap/internal/scenario.h>

/** Its maps are made this way from now on. Default: the fastest. */
FELL_API void fell_generator_set_evaluator(fell_generator *generator, fell_evaluator evaluator);
/** Changes the size in its description. Destroy its earlier documents first. */
FELL_API fell_status fell_generator_resize(const fell_context *ctx, fell_generator *generator,
                                           int32_t width, int32_t height, fell_error *err);

/** NULL for a scenario. */
FELL_API const fell_recipe *fell_generator_recipe(const fell_generator *generator);
/** NULL for anything else. */
FELL_API const fell_materials *fell_generator_materials(const fell_generator *generator);
/** A scenario's. */
FELL_API const fell_scenario_parameter *fell_generator_parameters(const fell_generator *generator,
                                                                  size_t *count);

#endif
