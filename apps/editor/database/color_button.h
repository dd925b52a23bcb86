/* A button that shows and chooses the color in an entry. */
#ifndef EDITOR_DATABASE_COLOR_BUTTON_H
#define EDITOR_DATABASE_COLOR_BUTTON_H

#include "base/library.h"

/* It offers alpha while the entry `id` names an overlay. */
GtkWidget *color_button_new(GtkWidget *entry, GtkWidget *id);

#endif
