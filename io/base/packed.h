/* Clonk's packed groups: a folder and all below it in one gzip file. */
#ifndef FELL_IO_BASE_PACKED_H
#define FELL_IO_BASE_PACKED_H

#include "base/file.h"

typedef struct fell_packed_entry {
    char *path;       /* The packed file's, and then the names of the groups around it. */
    GPtrArray *paths; /* Of a group's entries, in their stored order. NULL for a file. */
    /* With a terminator. NULL for a file that no map needs, such as a sound or a model, unless all
     * are kept. */
    char *bytes;
    size_t size;
} fell_packed_entry;

/* Gives a table from the path of each entry, the file itself included, to its fell_packed_entry. */
fell_status fell_packed_read(const fell_context *ctx, const char *path, bool keeps_all,
                             GHashTable **entries, fell_error *err);

#endif
