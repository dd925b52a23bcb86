/* What fellmap knows about Wesnoth's core terrain without the game. */
#ifndef FELL_IO_ASSETS_WESNOTH_BUILTIN_H
#define FELL_IO_ASSETS_WESNOTH_BUILTIN_H

#include <fellmap/terrain_set.h>

#define FELL_OLDEST_WESNOTH "1.16"
#define FELL_NEWEST_WESNOTH "1.18"

/* The terrain of whichever of those is nearer to `version`, and six movement types. */
fell_status fell_builtin_terrain(const fell_context *ctx, const char *version,
                                 fell_terrain_set **set, fell_error *err);

/* The version that brought a terrain or an overlay, or NULL if the oldest has it or none does. */
const char *fell_builtin_version_with(const char *id);

#endif
