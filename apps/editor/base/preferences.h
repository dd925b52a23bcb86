/* What the editor remembers between runs, and what its command line said. */
#ifndef EDITOR_BASE_PREFERENCES_H
#define EDITOR_BASE_PREFERENCES_H

#include "base/library.h"

/* From --game-data and --terrain. */
extern fell_assets_desc preferred_assets;
/* The same with other terrain, which may be NULL. */
fell_assets_desc preferred_assets_with(const char *terrain);

/* Never NULL. */
GStrv preferences_list(const char *key);
/* Puts `item` first in the list, or takes it out. */
void preferences_set_listed(const char *key, const char *item, bool is_listed);

/* NULL if it was never set. */
char *preferences_text(const char *key);
void preferences_set_text(const char *key, const char *text);

/* The terrain folder that a map was last used with, since most formats name none. May be NULL. */
char *preferences_terrain(const char *map_path);
/* Ignores a `terrain` that is not an absolute path. */
void preferences_set_terrain(const char *map_path, const char *terrain);

#endif
