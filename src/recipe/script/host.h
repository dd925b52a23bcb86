/* Lets a script answer a recipe's `algo=script` layers, through the options' callback. */
#ifndef FELL_RECIPE_SCRIPT_HOST_H
#define FELL_RECIPE_SCRIPT_HOST_H

#include "recipe/scene.h"

/* Generating or checking. It may be run twice, and then gives the same. */
typedef struct fell_scripted_job {
    /* Sets `map` to NULL, or to a map that it made, whatever the outcome. */
    fell_status (*run)(const fell_context *ctx, const struct fell_scripted_job *job, fell_map **map,
                       fell_error *err);
    const fell_recipe *recipe;
    fell_scene *scene;              /* NULL in the fellmap engine. */
    fell_generate_options *options; /* The ones that `run` reads. */
    fell_evaluator evaluator;
    struct fell_program *program; /* A scenario's linked scripts, in place of the options' one. */
    bool is_check;
} fell_scripted_job;

/* Runs the job, with its script if it has one. A failure leaves no map. */
fell_status fell_script_host(const fell_context *ctx, const fell_scripted_job *job, fell_map **map,
                             fell_error *err);

#endif
