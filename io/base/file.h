/* Reading files whole, and replacing them whole. The path "-" is standard input or output. */
#ifndef FELL_IO_BASE_FILE_H
#define FELL_IO_BASE_FILE_H

#include <fellmap/internal/error.h>
#include <fellmap/internal/files.h>

#include <glib.h>
#include <stdio.h>

/* Refuses a file past `limit` bytes. The text has a terminator; the name is `path` or "<stdin>". */
fell_status fell_file_read(const fell_context *ctx, const char *path, size_t limit,
                           fell_source *source, fell_error *err);
void fell_file_release(fell_source *source);

/* The size of the text's byte order mark, or 0. */
size_t fell_file_start(const fell_source *source);

/* The paths of all that is in a folder and not hidden, by name. */
fell_status fell_folder_list(const char *folder, GPtrArray **paths, fell_error *err);

/* In any letter case. `extension` is lower case and starts with its dot. */
bool fell_path_ends_in(const char *path, const char *extension);
/* By its name alone: a .recipe or a Landscape.txt, in any letter case. */
bool fell_path_is_recipe(const char *path);

/* The line end that the text uses first, or "\n". */
const char *fell_file_line_end(const fell_source *source);

typedef struct fell_output {
    const char *name;
    FILE *stream;
    char *temporary, *target; /* NULL when writing straight to a pipe or a device. */
    bool replaces;
} fell_output;

fell_status fell_output_open(fell_output *output, const char *path, fell_error *err);
fell_status fell_output_write(fell_output *output, const void *bytes, size_t size, fell_error *err);
/* Shows whether the disk has room. Call it before replacing a file that belongs with this one, so
 * that both stay old or both become new. */
fell_status fell_output_flush(fell_output *output, fell_error *err);
/* Puts the file in its place if `status` is FELL_OK, else discards it. Returns the outcome. A
 * second call does nothing. */
fell_status fell_output_close(fell_output *output, fell_status status, fell_error *err);

#endif
