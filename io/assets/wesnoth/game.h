/* What the rest of libfellmap-io asks of the game. */
#ifndef FELL_IO_ASSETS_WESNOTH_GAME_H
#define FELL_IO_ASSETS_WESNOTH_GAME_H

#include <fellmap/internal/database.h>
#include <fellmap/internal/wesnoth.h>

/* The game's data folder, or NULL. */
const char *fell_game_data(const fell_game *game);

/* The Clonk materials that were named, or NULL. So may `game` be. */
const char *fell_game_material_folder(const fell_game *game);

/* Whether its description named any terrain, and whether that is a database. */
bool fell_game_has_named_terrain(const fell_game *game);
bool fell_game_has_named_database(const fell_game *game);
/* Whether that database is not the built-in one. */
bool fell_game_has_own_art(const fell_game *game);
/* The database that was named, or else the default one. It lives as long as the game. */
fell_status fell_game_database(fell_game *game, fell_database_use use, const fell_terrain_set **set,
                               fell_error *err);

/* Whether any of the view's terrain has a core code, and all of it could be codes. */
bool fell_game_recognizes(fell_game *game, const fell_view *view);

/* Sends the context the faults in the definitions of one file. Takes the arguments of
 * fell_game_terrain. */
fell_status fell_game_report(fell_game *game, const fell_context *ctx, const char *path,
                             const char *fallback, fell_error *err);

#endif
