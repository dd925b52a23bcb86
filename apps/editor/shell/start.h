/* The start page: new, open, work to recover, recent files and the built-in recipes. */
#ifndef EDITOR_SHELL_START_H
#define EDITOR_SHELL_START_H

#include "shell/window.h"

/* It looks afresh each time it is shown. */
GtkWidget *start_page_new(editor_window *w, const commands *window_commands);

#endif
