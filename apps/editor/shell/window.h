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
EditorPage *window_open(editor_window *w, const char *path);
/* The same for the window in `data`, but of a folder of scenarios it asks which. Does nothing for
 * NULL. */
void window_open_or_ask(void *data, const char *path);
/* The page that has this file open, or NULL. */
EditorPage *window_find(const editor_window *w, const char *path);
void window_select(editor_window *w, EditorPage *page);

/* The saved_tabs of the last run. Empty once they are open again. */
GArray *window_last_tabs(const editor_window *w);
/* Opens those, unless a crash ended that run: one of them may have caused it. */
void window_resume(editor_window *w);

#endif
