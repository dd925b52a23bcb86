/* The page that edits a map. */
#ifndef EDITOR_MAP_PAGE_MAP_PAGE_H
#define EDITOR_MAP_PAGE_MAP_PAGE_H

#include "base/page.h"

EditorPage *map_page_open(const char *path);

/*
 * Takes a map that has no file yet. `name` is the file name to suggest, such as "island.fell".
 * `terrain` is as in fell_assets_desc, and may be NULL.
 */
EditorPage *map_page_new(fell_map *map, const char *name, const char *terrain);

/* Goes on with the unsaved work that recovery_list found. */
EditorPage *map_page_recover(const char *copy);

/* Asks for the kind, the size and the terrain set of a blank map. */
void map_page_ask_new(GtkWidget *parent, void (*made)(void *data, EditorPage *page), void *data);

#endif
