/* The tuned evaluator. docs/architecture.md explains how it works and why it is exact. */
#ifndef FELL_RECIPE_TUNED_H
#define FELL_RECIPE_TUNED_H

#include "recipe/scene.h"

#include <fellmap/internal/work.h>

/* Fills the terrain plane of an edit. The scene is valid, and any script is pure. */
fell_status fell_scene_draw_tuned(const fell_context *ctx, const fell_scene *scene, fell_cpu cpu,
                                  fell_edit *edit, fell_error *err);

#endif
