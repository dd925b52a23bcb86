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

/* Whether the file holds just these. */
bool fell_file_has_bytes(const char *path, const void *bytes, size_t size);

/* Fails for a file that starts as UTF-16 text does, and names that as the cause. */
fell_status fell_file_refuse_utf16(const fell_source *source, fell_error *err);

/* Whether `path` still leads to the open file. */
bool fell_file_is_at(int fd, const char *path);
/* -1 for NULL. */
int fell_file_lock_descriptor(const fell_file_lock *lock);

/* The size of the text's byte order mark, or 0. */
size_t fell_file_start(const fell_source *source);
/* The line end that the text uses first, or "\n". */
const char *fell_file_line_end(const fell_source *source);

/* The paths of all that is in a folder and not hidden, by name. */
fell_status fell_folder_list(const char *folder, GPtrArray **paths, fell_error *err);

/* Where a `name` leads that stands in the file at `from`. Free it with g_free. */
char *fell_path_beside(const char *from, const char *name);

/* Where symbolic links lead, even if nothing is there yet. A descriptor's name, such as /dev/fd/1,
 * is not followed. NULL with errno for a loop. Free it with g_free. */
char *fell_path_follow(const char *path);
/* Unlike g_canonicalize_filename it keeps "..", which may come after a link. Free it with g_free.
 */
char *fell_path_absolute(const char *path);

/* Whether `path` is the folder or lies in it. Both are absolute and have no "..". */
bool fell_path_is_below(const char *path, const char *folder);
/* An absolute path as seen from the working folder, if it lies below that. Free it with g_free. */
char *fell_path_shorten(const char *path);
/* Fails with "cannot VERB it" and the cause in errno. */
fell_status fell_file_fail(const char *name, const char *verb, fell_error *err);

#endif
