/*
 * A file is written under a temporary name in its folder, and then committed: put in the place of
 * its target. So a crash leaves the target either old or new, and whole.
 *
 * The temporary names are .fellmap-0, .fellmap-1 and so on, and a writer keeps its file locked. One
 * that is not locked was left by a killed program, and the next writer in the folder removes it.
 */
#ifndef FELL_IO_BASE_STAGING_H
#define FELL_IO_BASE_STAGING_H

#include <fellmap/internal/error.h>

#define FELL_STAGING_PREFIX ".fellmap-"

typedef struct fell_staged {
    char *path; /* NULL once it is committed or discarded. */
    char *target;
    int fd;
    /* The target has hard links, or an owner that a new file cannot get. Renaming would lose those,
     * so the bytes are copied into it. */
    bool is_in_place;
} fell_staged;

/* `target` is no symbolic link. Sets errno on failure. */
bool fell_stage(const char *target, fell_staged *staged);
/* A name for a temporary folder, which is removed along with the file. Free it with g_free. */
char *fell_staged_folder(const char *staged_path);
/* Removes the temporary file. */
void fell_staged_discard(fell_staged *staged);
/* Leaves it, under whichever name it has now. */
void fell_staged_release(fell_staged *staged);

#endif
