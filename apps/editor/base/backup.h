/* Keeps a page's unsaved work in a working copy, from which it is recovered after a crash. */
#ifndef EDITOR_BASE_BACKUP_H
#define EDITOR_BASE_BACKUP_H

#include "base/file_watch.h"

typedef struct backup backup;

/* Replaces the file at `copy` with all of the page's work. */
typedef fell_status (*backup_writer)(void *data, const char *copy, fell_error *err);

/* `extension` is static, and one of those in recovery.h. */
backup *backup_create(EditorPage *page, file_watch *w, const char *extension, backup_writer write,
                      void *data);
/* Discards the working copy. */
void backup_destroy(backup *b);

/* After the work, or the page's file, settings or unsaved state has changed. */
void backup_follow(backup *b);
/* Goes on in a copy that a crash left, and expects the page's file as it was then. */
fell_status backup_take(backup *b, const char *copy, fell_error *err);
/* Lets go of such a copy that could not be read, so that it stays for another try. */
void backup_leave(backup *b);

#endif
