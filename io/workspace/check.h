/* Checking one file. */
#ifndef FELL_IO_WORKSPACE_CHECK_H
#define FELL_IO_WORKSPACE_CHECK_H

#include <fellmap/check.h>

#include <glib.h>

/* By its name alone. */
bool fell_file_may_be_ours(const char *path);

/* The code for a problem in this file that has none of its own. */
fell_error_code fell_file_default_code(const char *path, bool is_error);

/*
 * `folder` is the one that it was found in, or NULL if it was named. The options have assets.
 * `surveys` leads from a format to the state of its survey. Returns how many files that checked.
 */
size_t fell_file_check(const fell_context *ctx, const char *path, const char *folder,
                       const fell_check_options *options, GHashTable *surveys);

#endif
