/* The picture that follows a draft: rough at first if the map is slow to make, and then sharp. */
#ifndef EDITOR_RECIPE_PREVIEW_H
#define EDITOR_RECIPE_PREVIEW_H

#include "base/commands.h"
#include "recipe/generator.h"

typedef struct preview preview;

typedef struct preview_listener {
    /* After an error, that is the first of the fell_errors, and `m` may be open or not. */
    void (*ended)(void *data, const draft_generator *m, bool is_made, const GArray *problems);
    /* A click asks for a byte of the draft's text. */
    void (*picked)(void *data, size_t offset);
    void *data;
} preview_listener;

/* `d` must outlive it. Adds the commands for zooming, and the switch "light". */
preview *preview_create(const recipe_draft *d, commands *set, preview_listener listener);
/* While its widget is still there. */
void preview_stop(preview *p);
void preview_destroy(preview *p);
GtkWidget *preview_widget(const preview *p);

/* After the draft has changed. */
void preview_update(preview *p);
/* Lights up the layer at a byte of the draft's text, now and in later pictures. */
void preview_point_at(preview *p, size_t offset);

#endif
