/* What fellmap knows about Wesnoth's core terrain without the game. */
#ifndef FELL_IO_ASSETS_WESNOTH_BUILTIN_H
#define FELL_IO_ASSETS_WESNOTH_BUILTIN_H

#include <fellmap/terrain_set.h>

/* The terrain of Wesnoth 1.16, and six of its movement types. */
fell_status fell_builtin_terrain(const fell_context *ctx, fell_terrain_set **set, fell_error *err);

#endif
