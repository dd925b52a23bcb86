/*
 * What the parts of a database page share. No database that the user has seen is ever changed: a
 * change is made in a copy. So a refused one loses nothing, and the earlier ones serve for undo.
 */
#ifndef EDITOR_DATABASE_PAGE_STATE_H
#define EDITOR_DATABASE_PAGE_STATE_H

#include "base/backup.h"
#include "base/page.h"
#include "database/list.h"
#include "database/sample.h"

typedef struct page_state {
    EditorPage *page;
    char *origin; /* As for fell_database_open, or NULL for a new database. */
    GPtrArray *history;
    guint now, saved;    /* Places in the history. */
    GPtrArray *problems; /* Texts. */
    char *merging;       /* The database whose conflicts the user is asked about. */
    terrain_list *list;
    file_watch *watch;
    backup *backup;
    char *lost_work;   /* A working copy that a crash left. */
    bool is_recovered; /* The page was opened for that. */
    sample *sample;
    GtkWidget *status, *name, *description;
} page_state;

/* history.c */

fell_database *page_state_database(const page_state *state);
/* Opens `origin` and starts the history afresh. A page that has nothing else closes if that fails.
 */
void page_state_open(page_state *state);
/* Takes `changed` and makes it the next step, with `id` selected. With NULL the selection stays. */
void page_state_change(page_state *state, fell_database *changed, const char *id);
/* Makes `lost_work` the next step. */
void page_state_recover(void *data);
void page_state_undo(void *data);
void page_state_redo(void *data);
/* For a database whose file is gone: no state is the saved one. */
void page_state_lose_file(void *data);
/* Fails if `changed` cannot be read, unless `before` cannot either and is being mended. */
fell_status check_change(const fell_database *before, const fell_database *changed,
                         fell_error *err);

/* data_menu.c */

extern const editor_command data_commands[];
/* Calls `next` once the lock code is given, or at once if there is none. */
void page_state_unlock(page_state *state, void (*next)(page_state *state));

/* category.c */

typedef enum category_task {
    CATEGORY_NEW,
    CATEGORY_EDIT,
    CATEGORY_EDIT_SHEET,
} category_task;

/* Opens the category editor. A new terrain is a copy of `original`, which may then be NULL. */
void category_edit(page_state *state, const char *original, category_task task);

#endif
