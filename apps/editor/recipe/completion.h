/* Offers attributes, algorithms and materials while the user types a recipe. */
#ifndef EDITOR_RECIPE_COMPLETION_H
#define EDITOR_RECIPE_COMPLETION_H

#include "recipe/generator.h"

/* `materials` is from materials_new. It and the draft must last as long as the view. */
void completion_add(GtkWidget *view, const recipe_draft *d, GtkWidget *materials);

#endif
