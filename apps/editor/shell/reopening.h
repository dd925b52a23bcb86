/* Bringing back what the last run had open: its tabs, and its unsaved work after a crash. */
#ifndef EDITOR_SHELL_REOPENING_H
#define EDITOR_SHELL_REOPENING_H

#include "shell/tabs.h"
#include "shell/window.h"

/* Opens a working copy from recovery_list. */
EditorPage *reopen_copy(editor_window *w, const char *copy);
/* Opens the saved_tabs in their order. With `recovers`, all unsaved work comes back too. */
void reopen_tabs(editor_window *w, const GArray *tabs, bool recovers);

#endif
