/* The list of open tabs, which is kept for the next run. */
#ifndef EDITOR_SHELL_TABS_H
#define EDITOR_SHELL_TABS_H

#include "base/page.h"

typedef struct saved_tab {
    char *address, *settings; /* As the page gave them. */
    bool is_front;
} saved_tab;

/* Leaves out the EditorPages that have no address. `has_quit` marks an orderly end. */
void tabs_save(const GPtrArray *pages, const EditorPage *front, bool has_quit);
/* The saved_tabs whose files still exist. Without `has_quit`, that editor crashed or still runs. */
GArray *tabs_load(bool *has_quit);

#endif
