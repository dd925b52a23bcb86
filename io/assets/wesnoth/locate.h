/* Finds the installed game and the user's folder. Free all texts with g_free. */
#ifndef FELL_IO_ASSETS_WESNOTH_LOCATE_H
#define FELL_IO_ASSETS_WESNOTH_LOCATE_H

#include <fellmap/status.h>

/* The first two are as in fell_assets_desc. `data` becomes NULL if there is no game. */
fell_status fell_wesnoth_find_data(const char *named, const char *version, char **data,
                                   fell_error *err);

/* The version of the game in `data`, such as "1.18.5", unless another was `asked` for. Both may be
 * NULL. */
char *fell_wesnoth_find_version(const char *data, const char *asked);

/* Where that game keeps the user's files, or NULL. `asked` rules out the folders of other versions.
 */
char *fell_wesnoth_find_user_folder(const char *data, const char *asked);
/* The file in which the game of a user folder keeps its preferences. It may not exist yet. */
char *fell_wesnoth_find_preferences(const char *user_folder);
/* The folder of the editor's maps and scenarios in a user folder. */
char *fell_wesnoth_find_editor_folder(const char *user_folder);

#endif
