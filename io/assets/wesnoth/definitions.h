/* Terrain types and movement types from WML. */
#ifndef FELL_IO_ASSETS_WESNOTH_DEFINITIONS_H
#define FELL_IO_ASSETS_WESNOTH_DEFINITIONS_H

#include "assets/wesnoth/wml/addon.h"

#include <fellmap/terrain_set.h>

typedef struct fell_definitions {
    fell_terrain_set *set;
    const fell_terrain_set *looks; /* Colors and old letters, which WML does not give. */
    GArray *problems;              /* Of fell_error. NULL for the game's own files. */
    GHashTable *others;            /* While an add-on is read: the codes of its earlier builds. */
} fell_definitions;

fell_status fell_definitions_read_core(const fell_context *ctx, fell_definitions *into,
                                       fell_core *core, fell_error *err);
/* Adds what any of its builds defines. Faults in its WML go to the problems. */
fell_status fell_definitions_read_addon(const fell_context *ctx, fell_definitions *into,
                                        fell_addon *addon, fell_error *err);

#endif
