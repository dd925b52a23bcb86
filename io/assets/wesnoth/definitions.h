/* Terrain types and movement types from WML. */
#ifndef FELL_IO_ASSETS_WESNOTH_DEFINITIONS_H
#define FELL_IO_ASSETS_WESNOTH_DEFINITIONS_H

#include "assets/wesnoth/wml/preprocessor.h"

#include <fellmap/terrain_set.h>

typedef struct fell_definitions {
    fell_terrain_set *set;
    const fell_terrain_set *looks; /* Colors and old letters, which WML does not give. */
    GArray *problems;              /* Of fell_error. NULL for the game's own files. */
} fell_definitions;

/* Reads one file. With a list of problems, a fault in the file goes there instead of failing. */
fell_status fell_definitions_read(fell_definitions *into, fell_preprocessor *preprocessor,
                                  const char *path, fell_error *err);

/* What a preprocessor that collects has to want. */
extern const char *const fell_defining_tags[];

/* Reads a file, or all those in a folder that define anything. */
fell_status fell_definitions_collect(fell_definitions *into, fell_preprocessor *preprocessor,
                                     const char *root, fell_error *err);

#endif
