/* The page that previews a heightmap before it becomes a map. */
#ifndef EDITOR_IMPORT_IMPORT_PAGE_H
#define EDITOR_IMPORT_IMPORT_PAGE_H

#include "base/page.h"

/* Whether the path is that of a heightmap. */
bool import_opens(const char *path);
EditorPage *import_page_new(const char *path);

#endif
