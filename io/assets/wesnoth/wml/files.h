/*
 * The files that WML is read from, and what a path in WML means. Each file is read once, and stays
 * as long as this object. Threads may share it. Free all paths with g_free.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_FILES_H
#define FELL_IO_ASSETS_WESNOTH_WML_FILES_H

#include "base/file.h"

#include <glib.h>

#define FELL_MAX_WML_BYTES ((size_t)256 << 20)

/* A part of a source. */
typedef struct fell_slice {
    const fell_source *source;
    size_t start, end;
} fell_slice;

/* Where the folders lie that the game would look in. Each may be NULL. */
typedef struct fell_wml_places {
    const char *data; /* The game's. */
    const char *root; /* The add-on's. */
    /*
     * What WML calls the add-on, such as "add-ons/Name". A checkout need not have that name. If it
     * is not known, any add-on that is not found is taken for the one that the WML is in.
     */
    const char *name;
    const char *const *addons;  /* Other add-ons, ending with NULL, */
    const char *const *shelves; /* and folders that hold more, such as the user's "add-ons". */
} fell_wml_places;

typedef struct fell_wml_files fell_wml_files;

/* Copies the places. */
fell_wml_files *fell_wml_files_create(const fell_wml_places *places);
void fell_wml_files_destroy(fell_wml_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_wml_files, fell_wml_files_destroy)

/* A source's name is its absolute path, so one file is always one source. */
fell_status fell_wml_files_read(const fell_context *ctx, fell_wml_files *files, const char *path,
                                const fell_source **source, fell_error *err);
/* Has a copy of this text stand for the file at `path`, which has not been read. */
void fell_wml_files_put(fell_wml_files *files, const char *path, const fell_source *text);
/* All that were read, by name. */
GPtrArray *fell_wml_files_list(fell_wml_files *files);

/* Notes that WML has included the source. */
void fell_wml_files_mark(fell_wml_files *files, const fell_source *source);
bool fell_wml_files_is_marked(fell_wml_files *files, const fell_source *source);

/* The file or folder that "{name}" in the file at `from` means, or NULL if there is none. */
char *fell_wml_files_find(const fell_wml_files *files, const char *from, const char *name);
/* The same for a path from the game's or the user's folder, such as "data/add-ons/Name". */
char *fell_wml_files_find_binary(const fell_wml_files *files, const char *from, const char *name);
/* The other way: what WML calls the file at `path`. It has at least one slash. */
char *fell_wml_files_name(const fell_wml_files *files, const char *path);
/* Whether the name leads into an add-on, or a game, that is not on this computer. */
bool fell_wml_files_is_elsewhere(const fell_wml_files *files, const char *from, const char *name);

/* For a file that is in no add-on: the folder above its "scenarios" or "maps", or else its own. */
char *fell_wml_home(const char *path);

#endif
