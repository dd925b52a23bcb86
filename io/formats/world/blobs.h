/* The SQLite file: numbered blobs, each compressed and with a checksum, changed by transactions. */
#ifndef FELL_IO_FORMATS_WORLD_BLOBS_H
#define FELL_IO_FORMATS_WORLD_BLOBS_H

#include "base/output.h"

#define FELL_WORLD_VERSION 2
#define FELL_TEMPORARY_NAME "a temporary file (see TMPDIR)"

typedef enum fell_blobs_mode {
    FELL_BLOBS_READ, /* Changes go to a temporary table that hides the file's. */
    FELL_BLOBS_WRITE,
    FELL_BLOBS_CREATE,  /* In an empty file that nobody else knows, or for "" a temporary one. */
    FELL_BLOBS_INSPECT, /* Reads the file as it is, without its journal and without locks. */
} fell_blobs_mode;

/* Threads may share it. */
typedef struct fell_blobs fell_blobs;

/* `name` is for messages. */
fell_status fell_blobs_open(const fell_context *ctx, const char *path, const char *name,
                            fell_blobs_mode mode, fell_blobs **blobs, fell_error *err);
/* Whether a journal lies beside the file that no writer is at work on, so that SQLite would roll it
 * back. */
bool fell_blobs_have_hot_journal(const char *path);
/* Reads a copy of a file that is in memory. */
fell_status fell_blobs_open_memory(const fell_source *file, fell_blobs **blobs, fell_error *err);
/* Forgets what is not committed. */
void fell_blobs_close(fell_blobs *blobs);

/* Free `data` with g_free. One that is missing, or larger than `max`, is damage. */
fell_status fell_blobs_get(fell_blobs *blobs, int64_t id, size_t max, void **data, size_t *size,
                           fell_error *err);
fell_status fell_blobs_put(fell_blobs *blobs, int64_t id, const void *data, size_t size,
                           fell_error *err);
/* Faster and smaller for bytes that have runs, but hardly any other repeats. */
fell_status fell_blobs_put_noise(fell_blobs *blobs, int64_t id, const void *data, size_t size,
                                 fell_error *err);
fell_status fell_blobs_erase(fell_blobs *blobs, int64_t id, fell_error *err);
/* What it takes in the file. It is an error if there is none. */
fell_status fell_blobs_measure(fell_blobs *blobs, int64_t id, uint64_t *bytes, fell_error *err);

/* A failed change may have undone all others since the last commit. Then the next commit fails. */
fell_status fell_blobs_commit(fell_blobs *blobs, fell_error *err);
void fell_blobs_roll_back(fell_blobs *blobs);

/* Gives the space of erased blobs back, also in a file that does not do so at each commit. */
void fell_blobs_compact(fell_blobs *blobs);
fell_status fell_blobs_count(fell_blobs *blobs, int64_t *count, fell_error *err);
bool fell_blobs_are_read_only(const fell_blobs *blobs);
/* False once a reader has made changes, which its file never gets. */
bool fell_blobs_are_in_file(fell_blobs *blobs);
/* Writes a temporary database, which has no file to copy. */
fell_status fell_blobs_serialize(fell_blobs *blobs, fell_output *output, fell_error *err);
fell_status fell_blobs_copy_file(const fell_context *ctx, fell_blobs *blobs, fell_output *output,
                                 fell_error *err);
fell_status fell_blobs_check_pages(fell_blobs *blobs, fell_error *err);
/* Sets `err` and yields its status. */
fell_status fell_blobs_damaged(const fell_blobs *blobs, const char *how, fell_error *err);

#endif
