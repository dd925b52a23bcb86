/*
 * Where a writer puts its bytes: a file, a stream or memory. A file is staged and then committed,
 * so it is replaced whole or left untouched. The path "-" is standard output.
 */
#ifndef FELL_IO_BASE_OUTPUT_H
#define FELL_IO_BASE_OUTPUT_H

#include "base/file.h"
#include "base/staging.h"

#include <fellmap/internal/lock.h>

#include <stdio.h>

/* A finished output in memory. Free the first two with g_free. */
typedef struct fell_memory_file {
    char *name;
    uint8_t *bytes;
    size_t size;
} fell_memory_file;

typedef struct fell_output {
    const char *name;
    FILE *stream;       /* NULL in memory. */
    fell_staged staged; /* Has no path unless it is a file. */
    bool replaces;

    struct fell_output *partner; /* That of a companion. */
    GArray *companions;          /* Of fell_staged: those that are closed, and wait for this one. */
    GPtrArray *companion_names;

    /* The opener may set these. */
    const fell_file_lock *lock;                    /* On the old file. It passes to the new one. */
    void (*written)(void *user, const char *path); /* Told each file once all are in place. */
    void *user;

    /* In memory: */
    GArray *finished; /* Of fell_memory_file. Closing puts this output first in it. */
    uint8_t *bytes;
    size_t size, capacity, position;
} fell_output;

fell_status fell_output_open(fell_output *output, const char *path, fell_error *err);
void fell_output_open_memory(fell_output *output, const char *name, GArray *finished);
/* Opens a file that belongs with `partner`, such as a sidecar. Close it first; it is put in its
 * place only together with the partner, which is no stream. */
fell_status fell_output_open_companion(fell_output *output, fell_output *partner, const char *path,
                                       fell_error *err);
fell_status fell_output_write_companion(fell_output *partner, const char *path, const void *bytes,
                                        size_t size, fell_error *err);
/* A pipe or a device, beside which nothing can lie. */
bool fell_output_is_stream(const fell_output *output);

fell_status fell_output_write(fell_output *output, const void *bytes, size_t size, fell_error *err);
/* As fseek. Returns the new position, or -1 with errno. */
int64_t fell_output_seek(fell_output *output, int64_t offset, int whence);

/* Puts the file in its place if `status` is FELL_OK, else discards it. Returns the outcome. A
 * second call does nothing. */
fell_status fell_output_close(fell_output *output, fell_status status, fell_error *err);

#endif
