/*
 * Notices when another program changes or removes a page's file, and asks before a save replaces
 * such a change. It polls, which also works through links and on network drives.
 */
#ifndef EDITOR_BASE_FILE_WATCH_H
#define EDITOR_BASE_FILE_WATCH_H

#include "base/dialogs.h"
#include "base/page.h"

typedef struct file_watch file_watch;

/* A text that differs after the file has changed. NULL if there is no such file. */
char *file_stamp(const char *path);

/* The page needs the commands "reload" and "save". `lost` is called when the file disappears. */
file_watch *file_watch_create(EditorPage *page, void (*lost)(void *data), void *data);
void file_watch_destroy(file_watch *w);

/* Call this after the page has read or written the file. `path` is NULL if the page has none. */
void file_watch_reset(file_watch *w, const char *path);
/* The stamp of the version that the page is based on. May be NULL. */
const char *file_watch_stamp(const file_watch *w);
/* Replaces that, for work that began on an earlier version, as recovered work may have. */
void file_watch_set_stamp(file_watch *w, const char *stamp);
/* Unless the file has changed, the answer is ANSWER_ACCEPT, at once and without a question. */
void file_watch_confirm_save(const file_watch *w, void (*answered)(void *data, answer a),
                             void *data);

#endif
