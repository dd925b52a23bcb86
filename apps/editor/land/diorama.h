/* A piece of land as a block, drawn from any side. It knows no widgets, and may run in a job. */
#ifndef EDITOR_LAND_DIORAMA_H
#define EDITOR_LAND_DIORAMA_H

#include "base/library.h"

typedef struct diorama diorama;

typedef struct viewpoint {
    double turn; /* In radians, from looking north. */
    double tilt; /* In radians above the horizon, and below a right angle. */
    int width, height;
} viewpoint;

/* Copies some tiles, as finely as a window can show them. The result does not need the view. */
fell_status diorama_create(const fell_context *ctx, const fell_view *view, fell_render_options look,
                           fell_rect tiles, diorama **made, fell_error *err);
diorama *diorama_ref(diorama *d);
void diorama_unref(diorama *d);

/* How many times its heights are stretched, so that a wide land does not look flat. */
int diorama_exaggeration(const diorama *d);
fell_status diorama_draw(const fell_context *ctx, const diorama *d, viewpoint from,
                         GdkTexture **picture, fell_error *err);

#endif
