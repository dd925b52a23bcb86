/*
 * One tab: a map, a recipe or a terrain database. The window's buttons and menu use its commands
 * "save", "save-as", "undo" and "redo", where it has them.
 *
 * Signals: "changed" (its name, path or unsaved state, or its settings), "save-ended" (gboolean
 * saved), "spawn" (a new page to show beside it), "dismiss" (it wants to close without a question)
 * and "restore" (a text that it once gave to page_set_settings, to take back).
 */
#ifndef EDITOR_BASE_PAGE_H
#define EDITOR_BASE_PAGE_H

#include "base/commands.h"
#include "base/worker.h"

#define EDITOR_TYPE_PAGE (editor_page_get_type())
G_DECLARE_FINAL_TYPE(EditorPage, editor_page, EDITOR, PAGE, AdwBin)

typedef struct page_kind {
    const char *icon;
    /* Once the page is in a window, so that it can load and show dialogs. May be NULL. */
    void (*start)(void *owner);
    /* When it closes, after its job has stopped and while its widgets are there. May be NULL. */
    void (*stop)(void *owner);
    /* After its widgets are gone. */
    void (*destroy)(void *owner);
} page_kind;

/* `kind` is static.  */
EditorPage *page_new(const page_kind *kind, void *owner);
/* `focus` gets the keyboard whenever the page comes to the front. */
void page_set_content(EditorPage *page, GtkWidget *content, GtkWidget *focus);
commands *page_commands(EditorPage *page);

/* A page without a file has a name alone. A NULL `name` is that of the file. */
void page_set_file(EditorPage *page, const char *path, const char *name);
void page_set_unsaved(EditorPage *page, bool is_unsaved);
/* Every "save" must end with this, even if it fails or is canceled. */
void page_end_save(EditorPage *page, bool is_saved);
const char *page_path(EditorPage *page);
const char *page_name(EditorPage *page);
/* Its name without the extension. */
char *page_stem(EditorPage *page);
bool page_is_unsaved(EditorPage *page);

/* What opens it again although it has no file, such as the name of a built-in recipe. */
void page_set_address(EditorPage *page, const char *address);
/* Its path, or else that. May be NULL. */
const char *page_address(EditorPage *page);
/* What the user has chosen that no file holds. It comes back with the tab, and after a crash. */
void page_set_settings(EditorPage *page, const char *settings);
/* May be NULL, in both. */
const char *page_settings(EditorPage *page);
void page_restore(EditorPage *page, const char *settings);

/*
 * Runs a job that has the page to itself: until it is done, neither the content nor the commands
 * react. One that is not over in an instant shows `title`, its progress and a button to cancel.
 */
void page_run(EditorPage *page, const char *title, job work);
/* The worker behind that. It outlives the owner. */
worker *page_worker(EditorPage *page);

void page_toast(EditorPage *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A bar across the top with a button. One with the same `name` gives way; a NULL `text` hides it.
 */
void page_banner(EditorPage *page, const char *name, const char *text, const char *command_name);

void page_spawn(EditorPage *page, EditorPage *other);
/* The page closes soon after the caller has returned. */
void page_dismiss(EditorPage *page);

/* For the window. */
const char *page_icon(EditorPage *page);
void page_start(EditorPage *page);
void page_focus(EditorPage *page);
void page_stop(EditorPage *page);

#endif
