/*
 * Wesnoth's terrain and art, of the core and of each add-on. They are loaded when first asked for,
 * and live as long as this object. Threads may share it.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GAME_H
#define FELL_IO_ASSETS_WESNOTH_GAME_H

#include <fellmap/internal/terrain_graphics.h>

typedef struct fell_wesnoth fell_wesnoth;

/* Without `data`, the game's folder, the built-in table stands in for the core. */
fell_wesnoth *fell_wesnoth_create(const char *data);
void fell_wesnoth_destroy(fell_wesnoth *game);

typedef struct fell_addon {
    const char
        *root;     /* The file or folder whose WML adds to the core's. NULL for the core alone. */
    bool is_named; /* The user asked for it, and so is told of its faults when it is loaded. */
} fell_addon;

fell_status fell_wesnoth_terrain(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                                 const fell_terrain_set **set, fell_error *err);
/* Sends the context the faults in the terrain that one file of the add-on defines. */
fell_status fell_wesnoth_report(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                                const char *path, fell_error *err);

bool fell_wesnoth_has_art(const fell_wesnoth *game);
/* With the rules of the add-on, and those inside `scenario`, which may be NULL. */
fell_status fell_wesnoth_art(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                             const char *scenario, const fell_art **art, fell_error *err);

#endif
