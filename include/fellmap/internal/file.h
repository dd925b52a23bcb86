/** Files, for the apps. */
#ifndef FELL_INTERNAL_FILE_H
#define FELL_INTERNAL_FILE_H

#include <fellmap/context.h>

/** Whether both exist and are one file, as by a link. */
FELL_API bool fell_path_is_same_file(const char *path, const char *other);
/** Whether it is "-", or another name for standard output, such as /dev/stdout. */
FELL_API bool fell_path_is_stdout(const char *path);
/** Whether it is one of Clonk's packed groups, or leads into one. */
FELL_API bool fell_path_is_packed(const char *path);
/** Copies a file of at most `limit` bytes out of such a group. */
FELL_API fell_status fell_file_unpack(const char *path, size_t limit, const char *copy,
                                      fell_error *err);
/** In any letter case. */
FELL_API bool fell_path_ends_in(const char *path, const char *suffix);

/** Fails if the path cannot be written, so that this shows before any long work. */
FELL_API fell_status fell_output_check(const char *path, fell_error *err);
/** Replaces the file whole, or leaves it untouched. */
FELL_API fell_status fell_file_write(const char *path, const void *bytes, size_t size,
                                     fell_error *err);

#endif
