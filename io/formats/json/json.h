/* The JSON map. docs/formats.md describes it. */
#ifndef FELL_IO_FORMATS_JSON_JSON_H
#define FELL_IO_FORMATS_JSON_JSON_H

#include "format.h"

#include <jansson.h>

#define FELL_JSON_VERSION 1

fell_status fell_json_read(fell_reading *reading, fell_error *err);
fell_status fell_json_write(const fell_writing *writing, fell_error *err);

/* The palette as a JSON map has it. NULL if a name is not UTF-8. */
json_t *fell_json_palette(const fell_view *view);

/* Writes the field "marks" and a comma, if the options have any. */
fell_status fell_json_write_marks(const fell_writing *writing, fell_error *err);

/* Whether the file starts as a JSON object does. */
bool fell_json_is_likely(const fell_source *source);
/* Whether fellmap wrote the file, which is JSON or XML: an `is_relevant` hook. */
bool fell_text_is_ours(const fell_sniffing *sniffing);

#endif
