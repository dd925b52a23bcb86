/* Ties the preview to the text: lights up the layer at the cursor, and finds that of a click. */
#ifndef EDITOR_RECIPE_LAYERS_H
#define EDITOR_RECIPE_LAYERS_H

#include "canvas/canvas.h"
#include "recipe/preview.h"

typedef struct layers layers;

layers *layers_create(const recipe_draft *d, EditorCanvas *canvas, commands *set,
                      preview_listener listener);
void layers_destroy(layers *l);
/* Names the layer under the pointer, or else the one that is lit. */
GtkWidget *layers_label(const layers *l);

/* `shown` is traced and lasts until the next call. It may be NULL. */
void layers_follow(layers *l, const draft_generator *shown);
void layers_point_at(layers *l, size_t offset);

#endif
