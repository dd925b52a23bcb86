/* The fields for what players choose before a round of a scenario: their number, and its
 * parameters. */
#ifndef EDITOR_RECIPE_CHOICES_H
#define EDITOR_RECIPE_CHOICES_H

#include "recipe/generator.h"

/* They keep the draft's `players` and `values`, and call `changed`. They start hidden. */
GtkWidget *choices_new(recipe_draft *d, void (*changed)(void *data), void *data);
/* Offers the parameters of this generator, which need not be open. */
void choices_show(GtkWidget *widget, const draft_generator *m);
/* After the draft was changed from elsewhere. The fields follow at the next choices_show. */
void choices_follow_draft(GtkWidget *widget);

#endif
