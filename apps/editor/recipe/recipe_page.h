/* The page that shows a recipe's text beside its map. */
#ifndef EDITOR_RECIPE_RECIPE_PAGE_H
#define EDITOR_RECIPE_RECIPE_PAGE_H

#include "base/page.h"

/* Whether the path is that of a recipe or of a Clonk scenario. */
bool recipe_page_opens(const char *path);
/* `path` may also be the name of a built-in recipe, or NULL for a new one. */
EditorPage *recipe_page_new(const char *path);
/* Goes on with a working copy from recovery_list. */
EditorPage *recipe_page_recover(const char *copy);

#endif
