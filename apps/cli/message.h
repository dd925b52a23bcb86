/* Errors and warnings, for people and as JSON. */
#ifndef FELL_CLI_MESSAGE_H
#define FELL_CLI_MESSAGE_H

#include <fellmap/status.h>

#include <glib.h>
#include <jansson.h>
#include <stddef.h>
#include <stdio.h>

/* Prints `file:line:column: error: cause`, the source line and the hint on standard error. */
void message_print(const fell_error *message, bool with_name);
/* Prints it on standard output as a workflow command of GitHub Actions. */
void message_annotate(const fell_error *message);
json_t *message_to_json(const fell_error *message);

/* A JSON string from any bytes. */
json_t *text_to_json(const char *text);

/* The ending of an English plural. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* As printf and fprintf, but a name cannot steer the terminal: control characters other than
 * tabs and line ends become '?'. */
int print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void print_to(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
