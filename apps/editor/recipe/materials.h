/* A list of the materials and textures that a recipe can name. */
#ifndef EDITOR_RECIPE_MATERIALS_H
#define EDITOR_RECIPE_MATERIALS_H

#include "recipe/generator.h"
#include "recipe/text_pane.h"

/* A click inserts a name in `text`. */
GtkWidget *materials_new(text_pane *text);
/* Those of the generator's set or scenario, or else those in its map. */
void materials_show(GtkWidget *widget, const draft_generator *made);

#endif
