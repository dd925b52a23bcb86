/* Bringing maps and WML up to today's game. */
#ifndef FELL_IO_FORMATS_WESNOTH_UPGRADE_H
#define FELL_IO_FORMATS_WESNOTH_UPGRADE_H

#include "formats/wesnoth/map_text.h"

#include <fellmap/terrain_set.h>

typedef struct fell_upgrading {
    const fell_terrain_set *terrain;
    bool renames, deprecated;
    fell_dialect dialect; /* Of the WML and its maps, if it is known. */
    const char *const *letters;
} fell_upgrading;

/* Renames codes, with a warning for each. `name` is the file's. */
fell_status fell_upgrade_codes(const fell_context *ctx, fell_map *map, const char *name,
                               const fell_upgrading *wish, fell_error *err);

/* Appends the WML with its terrain letters, rule maps and inline maps rewritten, and all else as it
 * is. */
fell_status fell_upgrade_wml(const fell_context *ctx, const fell_source *source,
                             const fell_upgrading *wish, GString *out, fell_error *err);

#endif
