/* How add-ons lie on the disk. Free all texts with g_free. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_LAYOUT_H
#define FELL_IO_ASSETS_WESNOTH_WML_LAYOUT_H

#include <glib.h>
#include <stdbool.h>

#define FELL_MAIN_FILE "_main.cfg"

bool fell_folder_holds(const char *folder, const char *name);

/* The folder of the add-on that a file lies in, "" for a file of the game's core, or NULL. */
char *fell_addon_find_root(const char *path);

/* By the text of its _main.cfg alone, as is whether it has a part for multiplayer too. */
bool fell_addon_has_campaign(const char *root, bool *has_multiplayer);

/* What WML calls the add-on in this folder, as in fell_wml_places, or NULL if nothing tells. */
char *fell_addon_find_name(const char *root, const char *main_text);

/* The folders that may hold the add-ons beside this one. The array frees them. */
GPtrArray *fell_addon_find_shelves(const char *root);

/* Adds the paths of the .cfg files in a folder, and with `descends` below it, to `paths`. Add-ons
 * inside it are left out. */
void fell_addon_list_files(const char *folder, bool descends, GPtrArray *paths);

#endif
