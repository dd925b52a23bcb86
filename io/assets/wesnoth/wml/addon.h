/*
 * An add-on, read as the game reads it.
 *
 * The game preprocesses an add-on's _main.cfg anew for each thing that a player starts, with other
 * symbols defined: for a campaign at one difficulty, for multiplayer or for the editor. Each such
 * reading is a build. A file that no build includes is a stray. It is read by itself, with all of
 * the add-on's macros, so that a scenario which is not hooked up yet still opens. A loose add-on,
 * whose _main.cfg is missing or includes nothing, has only strays.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_ADDON_H
#define FELL_IO_ASSETS_WESNOTH_WML_ADDON_H

#include "assets/wesnoth/wml/core.h"

typedef struct fell_addon fell_addon;

typedef struct fell_addon_desc {
    fell_core *core;     /* Must outlive the add-on. */
    const char *path;    /* The add-on's folder, or a file that is in no add-on. */
    bool with_neighbors; /* That file comes with the WML beside it and in the usual folders. */
    /* Where other add-ons are, beyond those beside it, as in fell_wml_places. */
    const char *const *addons;
    const char *user_addons;
    const fell_source *text; /* Stands for the file of its name. May be NULL. */
} fell_addon_desc;

/* Files are read when they are first needed, and then never again. */
fell_status fell_addon_open(const fell_context *ctx, const fell_addon_desc *desc,
                            fell_addon **addon, fell_error *err);
void fell_addon_close(fell_addon *addon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_addon, fell_addon_close)

fell_wml_files *fell_addon_files(const fell_addon *addon);
/* Its folder, as an absolute path. */
const char *fell_addon_root(const fell_addon *addon);
/* The game's folder, or NULL. */
const char *fell_addon_game_data(const fell_addon *addon);
/* Whether the file is the add-on's own, and neither the game's nor another add-on's. */
bool fell_addon_owns(const fell_addon *addon, const char *path);

/* One build or stray, once it is read. */
typedef struct fell_build {
    const fell_addon *addon;
    size_t index;             /* Counts the builds and then the strays, in their order. */
    const fell_source *stray; /* NULL for a build. */
    bool is_unused;           /* It is a stray of an add-on that is not loose. */
    fell_tree tree;
    GArray *problems; /* Of fell_error. */
} fell_build;

void fell_build_destroy(fell_build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_build, fell_build_destroy)

typedef struct fell_addon_query {
    fell_wml_filter filter;
    bool has_graphics; /* As in fell_core_use. */
    /* Which builds, beyond those of multiplayer and of each campaign's usual difficulty. */
    bool with_editor, with_difficulties, with_debug;
    /* Strays that this wants are read too. Default: those of a loose add-on that `filter` wants. */
    fell_wml_filter strays;
    bool in_parallel; /* `visit` may be called from several threads at once. */
    /* It may keep the build, by setting it to NULL. */
    fell_status (*visit)(const fell_context *ctx, void *user, fell_build **build, fell_error *err);
    void *user;
    const bool *is_done; /* Ends the reading once it is true. May be NULL. */
} fell_addon_query;

fell_status fell_addon_read(const fell_context *ctx, fell_addon *addon,
                            const fell_addon_query *query, fell_error *err);

#endif
