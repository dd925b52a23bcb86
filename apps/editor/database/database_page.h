/* The page that edits a terrain database. */
#ifndef EDITOR_DATABASE_DATABASE_PAGE_H
#define EDITOR_DATABASE_DATABASE_PAGE_H

#include "base/page.h"

/* `path` is as for fell_database_open, or NULL for a new database. */
EditorPage *database_page_new(const char *path);
/* Goes on with a working copy from recovery_list. */
EditorPage *database_page_recover(const char *copy);

#endif
