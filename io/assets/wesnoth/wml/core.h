/* The game's own macros, on which every add-on builds. Threads may share them. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_CORE_H
#define FELL_IO_ASSETS_WESNOTH_WML_CORE_H

#include "assets/wesnoth/wml/tree.h"

typedef struct fell_core fell_core;

/* Without `data`, the game's folder, there are no macros. Nothing is read yet. */
fell_core *fell_core_create(const char *data, const char *version);
void fell_core_destroy(fell_core *core);

/* May be NULL. */
const char *fell_core_data(const fell_core *core);

typedef struct fell_core_use {
    const char *const *symbols; /* To define, ending with NULL. May be NULL. */
    bool has_graphics;          /* Else the macros for terrain graphics give nothing. */
} fell_core_use;

/*
 * A preprocessor with the game's macros. `desc` gives the rest: without files it reads the game's,
 * and with a parent that one has the macros already.
 */
fell_preprocessor *fell_core_start(const fell_context *ctx, fell_core *core, fell_core_use use,
                                   fell_preprocessor_desc desc);

/* Reads one of the game's files, such as "core/terrain.cfg". Release `tree` whatever the outcome.
 */
fell_status fell_core_read(const fell_context *ctx, fell_core *core, fell_core_use use,
                           const char *name, fell_wml_filter filter, fell_tree *tree,
                           fell_error *err);

#endif
