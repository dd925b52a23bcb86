/* A list of the materials and textures that a recipe can name. */
#ifndef EDITOR_RECIPE_MATERIALS_H
#define EDITOR_RECIPE_MATERIALS_H

#include "recipe/generator.h"
#include "recipe/text_pane.h"

/* A click inserts a name in `text`. */
GtkWidget *materials_new(text_pane *text);
/* Those of the generator's set or scenario, or else those in its map. */
void materials_show(GtkWidget *widget, const draft_generator *made);
/* Visits the names in the list. The texts are interned, and a title may be "". */
void materials_each(GtkWidget *widget, bool are_textures,
                    void (*visit)(void *data, const char *name, const char *title), void *data);

#endif
