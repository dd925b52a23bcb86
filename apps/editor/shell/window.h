/* The window: its header bar, its tabs, and the start page behind them. */
#ifndef EDITOR_SHELL_WINDOW_H
#define EDITOR_SHELL_WINDOW_H

#include "base/page.h"

typedef struct editor_window editor_window;

/* It frees itself when it is closed. */
editor_window *window_new(GtkApplication *app);
/* Takes the page. */
void window_add(editor_window *w, EditorPage *page);
/* A map, a recipe, a scenario or a terrain database. One that is open comes to the front. */
void window_open(editor_window *w, const char *path);

#endif
