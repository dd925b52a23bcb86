/*
 * Puts staged files in the places of their targets, all or none.
 *
 * One rename is atomic by itself. Several, or a copy in place, are first listed in the folder's
 * commit log, .fellmap-commit. If the program is killed between them, the next one that reads or
 * writes in the folder finds the log and finishes the job.
 */
#ifndef FELL_IO_BASE_COMMIT_H
#define FELL_IO_BASE_COMMIT_H

#include "base/staging.h"

/*
 * The first file is the one that readers open, and the log lies beside it. `lock_fd` holds the
 * caller's lock on that file's target, which passes to the new file; or else it is -1. All files
 * are released, whatever the outcome.
 */
fell_status fell_commit(fell_staged *files, size_t count, int lock_fd, fell_error *err);

/* Finishes a commit that was interrupted in the folder of `path`. If it cannot, it warns. */
void fell_commit_recover(const fell_context *ctx, const char *path);

/* Makes a rename last. Not every file system can, and by then the file is in place anyway. */
void fell_sync_folder_of(const char *path);

#endif
