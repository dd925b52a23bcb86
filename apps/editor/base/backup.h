/* Keeps a recipe's unsaved text in a working copy, from which it is recovered after a crash. */
#ifndef EDITOR_RECIPE_BACKUP_H
#define EDITOR_RECIPE_BACKUP_H

#include "base/file_watch.h"
#include "recipe/generator.h"

typedef struct backup backup;

backup *backup_create(EditorPage *page, const recipe_draft *d, file_watch *w);
/* Discards the working copy. */
void backup_destroy(backup *b);

/* After the draft's text, the page's file or its unsaved state has changed. */
void backup_follow(backup *b);
/* Goes on in a copy that a crash left, and gives its text. */
fell_status backup_take(backup *b, const char *copy, char **text, fell_error *err);

#endif
