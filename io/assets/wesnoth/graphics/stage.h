/* What is drawn over the terrain when a map is shown as it is played. Threads may draw it at once.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_STAGE_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_STAGE_H

#include "assets/wesnoth/graphics/art.h"

typedef struct fell_stage fell_stage;

/* A missing image gets a warning. */
fell_status fell_stage_create(const fell_context *ctx, const fell_art *art, const fell_view *view,
                              fell_stage **stage, fell_error *err);
void fell_stage_destroy(fell_stage *stage);

/* These two draw on a hex's whole square, at the game's size. */

/* Items, flags and units, which stand between the ground and the terrain in front. */
void fell_stage_draw_props(const fell_stage *stage, fell_point cell, pixman_image_t *square);
/* The light of the time of day, and over it the labels. */
void fell_stage_finish(const fell_stage *stage, fell_point cell, pixman_image_t *square);

#endif
