/*
 * What the parts of a database page share. No database that the user has seen is ever changed: a
 * change is made in a copy. So a refused one loses nothing, and the earlier ones serve for undo.
 */
#ifndef EDITOR_DATABASE_KEEPER_H
#define EDITOR_DATABASE_KEEPER_H

#include "base/file_watch.h"
#include "base/page.h"
#include "database/list.h"
#include "database/sample.h"

typedef struct keeper {
    EditorPage *page;
    char *origin; /* As for fell_database_open, or NULL for a new database. */
    GPtrArray *history;
    guint now, saved;    /* Places in the history. */
    GPtrArray *problems; /* Texts. */
    char *merging;       /* The database whose conflicts the user is asked about. */
    terrain_list *list;
    file_watch *watch;
    sample *sample;
    GtkWidget *status, *name, *description;
} keeper;

/* history.c */

fell_database *keeper_database(const keeper *k);
/* Opens `origin` and starts the history afresh. A page that has nothing else closes if that fails.
 */
void keeper_open(keeper *k);
/* Takes `changed` and makes it the next step, with `id` selected. With NULL the selection stays. */
void keeper_change(keeper *k, fell_database *changed, const char *id);
void keeper_undo(void *data);
void keeper_redo(void *data);
/* For a database whose file is gone: no state is the saved one. */
void keeper_lose_file(void *data);
/* Fails if `changed` cannot be read, unless `before` cannot either and is being mended. */
fell_status check_change(const fell_database *before, const fell_database *changed,
                         fell_error *err);

/* data_menu.c */

extern const command data_commands[];
/* Calls `next` once the lock code is given, or at once if there is none. */
void keeper_unlock(keeper *k, void (*next)(keeper *k));

/* category.c */

/* Opens the category editor. A new terrain is a copy of `original`, which may then be NULL. */
void category_edit(keeper *k, const char *original, bool is_new);

#endif
