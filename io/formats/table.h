/* Finding a format in the table. */
#ifndef FELL_IO_FORMATS_TABLE_H
#define FELL_IO_FORMATS_TABLE_H

#include "format.h"

/* The format of that name, or without one that of the path's suffix. Fails with the choices. */
fell_status fell_format_find(const char *path, const char *name, const fell_format **format,
                             fell_error *err);

/* The format that is surest of a file's contents, or else that of its suffix. */
const fell_format *fell_format_sniff(const fell_sniffing *sniffing, fell_confidence *match);

/* For a file that could not be read: adds what to do, if it is of a kind that people bring. */
void fell_format_hint_at_contents(const fell_source *source, fell_error *err);

#endif
