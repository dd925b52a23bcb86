/* Finds and replaces in a recipe's text. */
#ifndef EDITOR_RECIPE_SEARCH_BAR_H
#define EDITOR_RECIPE_SEARCH_BAR_H

#include "base/commands.h"

/* Adds the commands "find", "find-next" and "find-previous". The bar is hidden until the first
 * runs. */
GtkWidget *search_bar_new(GtkWidget *view, commands *set);

#endif
