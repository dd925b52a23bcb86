/* Which terrain set goes with a map that is read or written. */
#ifndef FELL_IO_WORKSPACE_TERRAIN_H
#define FELL_IO_WORKSPACE_TERRAIN_H

#include "format.h"

#include <fellmap/internal/database.h>
#include <fellmap/internal/wesnoth.h>

fell_status fell_terrain_set_load_for(const fell_context *ctx, const char *path,
                                      fell_database_use use, fell_terrain_set **set,
                                      fell_error *err);

/* Which of a database's sheets writing that format takes. */
fell_database_use fell_format_use(const fell_format *format, const fell_save_options *options,
                                  fell_grid grid);

/* For a .txt, or a file whose name says nothing: "text", or NULL if it is rather Wesnoth's. */
const fell_format *fell_format_of_plain_text(const fell_source *source, bool is_txt,
                                             const fell_game *game);

/* Reads, and finds the map's terrain set or NULL. `game` and `fallback`, as in fell_game_terrain,
 * may be NULL. */
fell_status fell_format_read(const fell_format *format, fell_game *game, const char *fallback,
                             fell_reading *reading, const fell_terrain_set **terrain,
                             fell_error *err);

#endif
