/*
 * Working copies. A map is edited in a world file of its own in the user's state folder, so every
 * step is on disk as it is made and the original stays as it is. While there is unsaved work, a
 * note beside the copy says what it is a copy of.
 */
#ifndef EDITOR_MAP_RECOVERY_H
#define EDITOR_MAP_RECOVERY_H

#include "base/library.h"

typedef struct origin {
    char *path;    /* NULL for a map that was never saved. */
    char *name;    /* With the extension of the format that it is meant for. */
    char *terrain; /* As in fell_game_desc. */
    char *stamp;   /* What file_stamp said when it was last read or saved. */
} origin;

void origin_clear(origin *o);
/* Differs after a file has changed. NULL if there is no such file. */
char *file_stamp(const char *path);

/* A path for a new working copy. */
char *recovery_new_path(void);
/* Writes the note, or with NULL removes it. */
bool recovery_note(const char *copy, const origin *o, GError **error);
/* Clear `o` whatever the outcome. */
bool recovery_read(const char *copy, origin *o);
void recovery_discard(const char *copy);

/* The copies with unsaved work that no editor has open. Those without any are removed. */
GStrv recovery_list(void);

#endif
