/* Checking one file. */
#ifndef FELL_IO_WORKSPACE_CHECK_H
#define FELL_IO_WORKSPACE_CHECK_H

#include <fellmap/check.h>

/* By its name alone. */
bool fell_file_may_be_ours(const char *path);

/*
 * `folder` is the one that it was found in, or NULL if it was named. The options have assets.
 * Returns how many files that checked.
 */
size_t fell_file_check(const fell_context *ctx, const char *path, const char *folder,
                       const fell_check_options *options);

#endif
