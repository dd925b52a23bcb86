/* Finds the installed game, and the add-on that a file lies in. Free all results with g_free. */
#ifndef FELL_IO_ASSETS_WESNOTH_LOCATE_H
#define FELL_IO_ASSETS_WESNOTH_LOCATE_H

#include <fellmap/status.h>

/* `named` is as in fell_assets_desc. `data` becomes NULL if there is no game. */
fell_status fell_wesnoth_find_data(const char *named, char **data, fell_error *err);

/* The add-on's folder, "" for a file of the game's core, or NULL. */
char *fell_wesnoth_find_addon(const char *path);

bool fell_folder_holds(const char *folder, const char *name);

#endif
