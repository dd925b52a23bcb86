/* Where the games look for their files. */
#ifndef FELL_IO_ASSETS_CLONK_FOLDER_H
#define FELL_IO_ASSETS_CLONK_FOLDER_H

#include "base/groups.h"

#define FELL_MAX_CLONK_TEXT ((size_t)16 << 20)

/* The path of that name in any letter case in a plain folder, or NULL. Free it with g_free. */
char *fell_folder_find(const char *folder, const char *name);

/* The folders of scenarios that a scenario or a section lies in, the innermost first. */
GPtrArray *fell_scenario_list_parents(const char *scenario);

/* Whether it is a game's folder, or holds definitions or materials for one. */
bool fell_clonk_is_data(const char *folder);

/*
 * Finds a group such as "Material.ocg" or "Objects.ocd\Items.ocd", or gives NULL. It looks in the
 * folder that is `named`, in the installed game, and beside the scenario. Both may be NULL, and
 * "none" stands for no game at all. Free the path with g_free.
 */
char *fell_clonk_find_data(const char *named, const char *scenario, const char *name);

#endif
