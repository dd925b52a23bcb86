/* The JSON map. docs/formats.md describes it. */
#ifndef FELL_IO_FORMATS_JSON_JSON_H
#define FELL_IO_FORMATS_JSON_JSON_H

#include "format.h"

#include <jansson.h>

#define FELL_JSON_VERSION 1
/* The field for fell_view_origin, which is left out while that is 0,0. */
#define FELL_JSON_ORIGIN "variant_origin"

/* An origin's `state`. */
typedef struct fell_json_file {
    size_t root; /* The offset of the opening brace. */
    int32_t width;
    GArray *rows;    /* Of fell_text_row. */
    GPtrArray *keys; /* For each entry of the file's palette, its fell_json_entry_key. */
} fell_json_file;

/* The fields that describe a palette entry, up to a NULL. */
extern const char *const fell_json_entry_fields[];
/* Whether the field is one of those that describe the map itself. */
bool fell_json_is_map_field(const char *name);
/* An entry as JSON, which is the same for equal entries. NULL if a name is not UTF-8. Free it with
 * g_free. */
char *fell_json_entry_key(fell_palette_entry entry);

fell_status fell_json_rewrite(const fell_writing *writing, fell_error *err);
void fell_json_merge(fell_merging *merging);
/* Appends the list of marks that opens at `open`, with its cells moved as the map has. */
void fell_json_move_marks(const fell_writing *writing, size_t open, GString *out);
fell_status fell_json_list_marks(const fell_placing *placing, fell_error *err);

fell_status fell_json_read(fell_reading *reading, fell_error *err);
fell_status fell_json_write(const fell_writing *writing, fell_error *err);

/* The palette as a JSON map has it. NULL if a name is not UTF-8. */
json_t *fell_json_palette(const fell_view *view);

/* Writes the field "marks" and a comma, if the options have any. */
fell_status fell_json_write_marks(const fell_writing *writing, fell_error *err);

/* Whether the file starts as a JSON object does. */
bool fell_json_is_likely(const fell_source *source);

#endif
