/*
 * Working copies. A map is edited in a world file of its own in the user's state folder, so every
 * step is on disk as it is made and the original stays as it is. While there is unsaved work, a
 * note beside the copy says what it is a copy of. A recipe's working copy is its text, and a
 * database's holds its unsaved changes.
 */
#ifndef EDITOR_BASE_RECOVERY_H
#define EDITOR_BASE_RECOVERY_H

#include "base/library.h"

#include <fellmap/internal/motion.h>

/* The extensions of the kinds. */
#define RECOVERY_MAP ".fell"
#define RECOVERY_RECIPE ".recipe"
#define RECOVERY_DATABASE ".terrain"
#define RECOVERY_FAILURE "Unsaved work cannot be recovered after a crash: "

typedef struct recovery_origin {
    char *path;         /* NULL for a map that was never saved. */
    char *name;         /* With the extension of the format that it is meant for. */
    char *terrain;      /* As in fell_assets_desc. */
    char *stamp;        /* What file_stamp said when it was last read or saved. */
    fell_motion motion; /* What fell_view_motion said when it was last saved. */
    char *moves;        /* And what fell_view_placement_moves said. May be NULL. */
    char *settings;     /* As page_settings gave them. May be NULL. */
} recovery_origin;

void origin_clear(recovery_origin *o);

/* A path for a new working copy. */
char *recovery_new_path(const char *extension);
/* Writes the note, or with NULL removes it. */
bool recovery_note(const char *copy, const recovery_origin *o, GError **error);
/* Clear `o` whatever the outcome. */
bool recovery_read(const char *copy, recovery_origin *o);
void recovery_discard(const char *copy);

/* When the copy was last changed, in seconds since 1970. */
int64_t recovery_time(const char *copy);
/* A file for the prices of a map's steps. Unlike the note, it lasts as long as the copy. */
char *recovery_prices_path(const char *copy);
/* Copies a working copy and its prices, but not its note, to the new path `other`. */
bool recovery_duplicate(const char *copy, const char *other, GError **error);

/* The copies with unsaved work that no editor has open, newest first. Those without any are
 * removed. */
GStrv recovery_list(void);
/* The one of those that is a copy of `path`, or NULL. `path` may be NULL. */
char *recovery_find(const char *path, const char *extension);

#endif
