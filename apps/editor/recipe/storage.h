/* A recipe's file: opening, saving, recovering, and changes that others make to it. */
#ifndef EDITOR_RECIPE_STORAGE_H
#define EDITOR_RECIPE_STORAGE_H

#include "base/dialogs.h"
#include "base/page.h"
#include "recipe/generator.h"

typedef struct storage storage;

/*
 * Adds "save", "save-as" and "reload". It keeps the draft's `file` and `scenario`, and calls
 * `moved` when they change. The draft's `text` must follow the buffer.
 */
storage *storage_create(EditorPage *page, GtkTextBuffer *buffer, recipe_draft *d,
                        void (*moved)(void *data), void *data);
void storage_destroy(storage *s);

/* Takes a path as recipe_page_new does. */
fell_status storage_open(storage *s, const char *path, fell_error *err);
/* In place of that: opens what a working copy is of, and gives it the copy's text. */
fell_status storage_recover(storage *s, const char *copy, fell_error *err);
/*
 * After an open has failed: if the encoding was the cause, asks whether the file is in Latin-1 and
 * returns true. The loader judges by a file's start, so it misses an umlaut that comes late.
 */
bool storage_offer_latin1(storage *s, void (*answered)(void *data, answer a), void *data);
/* Makes the next open read the file as Latin-1. */
void storage_use_latin1(storage *s);
/* Tells the page whether the draft's text is the saved one. */
void storage_follow_text(const storage *s);
/* Gives the page the draft's seed and controls to keep. */
void storage_follow_settings(const storage *s);

/* The built-in recipe that a path means, or NULL. The command line makes paths of bare names. */
const char *storage_builtin(const char *path, const char **text);

#endif
