/*
 * Wesnoth's terrain, units and art, of the core and of each add-on. They are loaded when first
 * asked for, and live as long as this object. Threads may share it.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GAME_H
#define FELL_IO_ASSETS_WESNOTH_GAME_H

#include "assets/wesnoth/scenario/units.h"

#include <fellmap/internal/terrain_graphics.h>

typedef struct fell_wesnoth fell_wesnoth;

typedef struct fell_wesnoth_desc {
    const char
        *data; /* The game's folder. Without it, the built-in table stands in for the core. */
    const char *version; /* The one that was asked for, or NULL. */
    /* Files and folders of WML that the user has named, ending with NULL. They add to the core. */
    const char *const *named;
} fell_wesnoth_desc;

fell_wesnoth *fell_wesnoth_create(const fell_wesnoth_desc *desc);
void fell_wesnoth_destroy(fell_wesnoth *game);

/*
 * The terrain of the core, of the named WML and of `root`: an add-on's folder, a loose file or
 * NULL. `problems`, which may be NULL, gets a list of fell_error: the faults in those definitions.
 */
fell_status fell_wesnoth_terrain(const fell_context *ctx, fell_wesnoth *game, const char *root,
                                 const fell_terrain_set **set, const GArray **problems,
                                 fell_error *err);

/* The core's unit types. Without the game there are none. */
fell_status fell_wesnoth_units(const fell_context *ctx, fell_wesnoth *game,
                               const fell_unit_types **units, fell_error *err);

/* Opens an add-on afresh. The game fills in the description's core and other add-ons. */
fell_status fell_wesnoth_open_addon(const fell_context *ctx, fell_wesnoth *game,
                                    fell_addon_desc desc, fell_addon **addon, fell_error *err);
/* The same for the one that a file lies in, or for the loose files around it. `text` may be NULL.
 */
fell_status fell_wesnoth_open_around(const fell_context *ctx, fell_wesnoth *game, const char *path,
                                     const fell_source *text, fell_addon **addon, fell_error *err);

bool fell_wesnoth_has_art(const fell_wesnoth *game);
/* With the rules of the named WML and of `root`, as above. */
fell_status fell_wesnoth_art(const fell_context *ctx, fell_wesnoth *game, const char *root,
                             const fell_art_query *query, const fell_art **art, fell_error *err);

#endif
