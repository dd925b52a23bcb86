/** Lets one program at a time read, change and write back a file. */
#ifndef FELL_INTERNAL_LOCK_H
#define FELL_INTERNAL_LOCK_H

#include <fellmap/context.h>

typedef struct fell_file_lock fell_file_lock;

/**
 * Waits a moment for another holder, and then says that `what`, such as "map", is in use. Fails too
 * if the file cannot be written. If `path` is no regular file, `lock` becomes NULL.
 */
FELL_API fell_status fell_file_lock_take(const fell_context *ctx, const char *path,
                                         const char *what, fell_file_lock **lock, fell_error *err);
/** Does not wait. NULL if the file is locked or cannot be opened. */
FELL_API fell_file_lock *fell_file_lock_try(const char *path);
/** Lets others in before the lock is destroyed. Both accept NULL. */
FELL_API void fell_file_lock_yield(const fell_file_lock *lock);
FELL_API void fell_file_lock_destroy(fell_file_lock *lock);

#endif
