/* Reading files whole. The path "-" is standard input. */
#ifndef FELL_IO_BASE_FILE_H
#define FELL_IO_BASE_FILE_H

#include <fellmap/internal/error.h>
#include <fellmap/internal/file.h>
#include <fellmap/internal/lock.h>

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_file_lock, fell_file_lock_destroy)

/* Refuses a file past `limit` bytes. The text has a terminator; the name is `path` or "<stdin>". */
fell_status fell_file_read(const fell_context *ctx, const char *path, size_t limit,
                           fell_source *source, fell_error *err);
/* The same for a file in memory, which needs no terminator. */
fell_status fell_file_copy(const fell_source *bytes, size_t limit, fell_source *source,
                           fell_error *err);
void fell_file_release(fell_source *source);

/* The size of the text's byte order mark, or 0. */
size_t fell_file_start(const fell_source *source);
/* The line end that the text uses first, or "\n". */
const char *fell_file_line_end(const fell_source *source);

/* The paths of all that is in a folder and not hidden, by name. */
fell_status fell_folder_list(const char *folder, GPtrArray **paths, fell_error *err);

/* Where a `name` leads that stands in the file at `from`. Free it with g_free. */
char *fell_path_beside(const char *from, const char *name);

/* Fails with "cannot VERB it" and the cause in errno. */
fell_status fell_file_fail(const char *name, const char *verb, fell_error *err);

#endif
