/* A recipe's text with highlighting, and below it a list of its problems. */
#ifndef EDITOR_RECIPE_TEXT_PANE_H
#define EDITOR_RECIPE_TEXT_PANE_H

#include "base/library.h"

typedef struct text_pane {
    GtkWidget *widget, *view;
    GtkTextBuffer *buffer;
    GtkWidget *problems, *drawer;
    bool is_script;
} text_pane;

/* The pane must not move afterward. Its parts belong to its widget. */
void text_pane_build(text_pane *pane);

/* Switches between the language of recipes and that of a Map.c. */
void text_pane_set_script(text_pane *pane, bool is_script);
/* Lists the fell_errors, and marks those in `file` on their lines. */
void text_pane_show_problems(text_pane *pane, const char *file, const GArray *problems);
/* Puts the cursor before a character, in sight. */
void text_pane_go_to(text_pane *pane, int offset);
/* Makes `name` the value at the cursor if one of its kind belongs there, or else adds an attribute.
 */
void text_pane_insert(text_pane *pane, const char *name, bool is_texture);
/* A name as a recipe must spell it: in quotes, unless it is a plain word. */
char *text_pane_quote(const char *name);

#endif
