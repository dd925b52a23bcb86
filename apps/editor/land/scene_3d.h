/* A piece of land as a block, drawn from any side. It knows no widgets, and may run in a job. */
#ifndef EDITOR_LAND_SCENE_3D_H
#define EDITOR_LAND_SCENE_3D_H

#include "base/library.h"

typedef struct scene_3d scene_3d;

typedef struct viewpoint {
    double turn; /* In radians, from looking north. */
    double tilt; /* In radians above the horizon, and below a right angle. */
    int width, height;
} viewpoint;

/* Copies some tiles, as finely as a window can show them. The result does not need the view. */
fell_status scene_3d_create(const fell_context *ctx, const fell_view *view,
                            fell_render_options render_options, fell_rect tiles, scene_3d **made,
                            fell_error *err);
scene_3d *scene_3d_ref(scene_3d *d);
void scene_3d_unref(scene_3d *d);

/* How many times its heights are stretched, so that a wide land does not look flat. */
int scene_3d_exaggeration(const scene_3d *d);
fell_status scene_3d_draw(const fell_context *ctx, const scene_3d *d, viewpoint from,
                          GdkTexture **picture, fell_error *err);

#endif
