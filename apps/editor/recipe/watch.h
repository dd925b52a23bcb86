/* Notices when another program changes a page's file, and asks before a save replaces that. */
#ifndef EDITOR_RECIPE_WATCH_H
#define EDITOR_RECIPE_WATCH_H

#include "base/dialogs.h"
#include "base/page.h"

typedef struct watch watch;

/* The page needs the commands "reload" and "save". `lost` is called when the file disappears. */
watch *watch_create(EditorPage *page, void (*lost)(void *data), void *data);
void watch_destroy(watch *w);

/* After the page has read or written the file. `path` is NULL for a page that has none. */
void watch_agree(watch *w, const char *path);
/* What file_stamp said then, which may be NULL. */
const char *watch_stamp(const watch *w);
/* For work that began when the file had that stamp. */
void watch_backdate(watch *w, const char *stamp);
/* Unless the file has changed, the answer is ANSWER_ACCEPT, at once and without a question. */
void watch_ask_to_replace(const watch *w, void (*answered)(void *data, answer a), void *data);

#endif
