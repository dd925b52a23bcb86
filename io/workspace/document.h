/* The insides of a document, for checking. */
#ifndef FELL_IO_WORKSPACE_DOCUMENT_H
#define FELL_IO_WORKSPACE_DOCUMENT_H

#include "base/lock.h"
#include "format.h"

#include <fellmap/internal/document.h>

struct fell_document {
    const fell_context *ctx;
    fell_game *game; /* May be NULL. */
    char *path;
    char *scenario;       /* The WML file that was opened, or NULL. */
    fell_file_lock *lock; /* With write access, unless it is a world, which has its own. */
    fell_source source;
    const fell_format *format; /* NULL if it is Wesnoth's. */
    fell_map *map;
    fell_map_text text; /* Has no dialect unless it is Wesnoth's. */
    char **letters;
    bool embedded;
    bool is_live;               /* Each commit is saved by itself. */
    bool is_partial, has_marks; /* See fell_reading. */
    const fell_terrain_set *terrain;
    fell_terrain_set *own_terrain; /* From the file itself, or NULL. */
    GArray *side_colors;
};

/* Reads a file, up to the limit for what its name or `format` says it is, unless that streams. */
fell_status fell_map_file_read(const fell_context *ctx, const char *path, const char *format,
                               fell_source *source, fell_error *err);

#endif
