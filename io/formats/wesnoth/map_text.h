/* The text of a Wesnoth map, in a file of its own or inside WML. */
#ifndef FELL_IO_FORMATS_WESNOTH_MAP_TEXT_H
#define FELL_IO_FORMATS_WESNOTH_MAP_TEXT_H

#include "format.h"

#include <fellmap/edit.h>

/* The most cells a side that the game loads, the border included. */
#define FELL_WESNOTH_MAX_SIDE 1001
/* The most that are written, so that the text can be read again. */
#define FELL_WESNOTH_MAX_CELLS ((int64_t)FELL_MAX_MAP_TEXT / 16)

typedef enum fell_dialect {
    FELL_DIALECT_UNKNOWN,
    FELL_DIALECT_LETTERS,
    FELL_DIALECT_UNLAYERED,
    FELL_DIALECT_LAYERED,
    FELL_DIALECT_HEADER,
    FELL_DIALECT_CURRENT,
} fell_dialect;

const char *fell_dialect_name(fell_dialect dialect);

typedef struct fell_row {
    size_t start, end;
    int line;
} fell_row;

typedef struct fell_map_text {
    const fell_context *ctx; /* Only while it is read. */
    const fell_source *source;
    size_t start, end; /* Of the map in the source. */
    fell_dialect dialect;
    bool is_mask;
    const char *const *letters; /* A campaign's own, as "x=Code". */
    /* When checking, every fault goes to the context, and those that the game refuses as errors. */
    bool checking;
    bool keeps_masks_bare;
    int lines_before; /* Line ends before `start`. */

    /* What reading finds. */
    GArray *rows;
    GHashTable *names; /* From a location's name to its cell. */
    int32_t columns;
    bool bare;    /* The text has no border. */
    int32_t ring; /* 1 if the map was given one. */
    size_t faults, fatal_faults;
    fell_error first_fatal;
    GArray *held; /* When checking, the faults that wait to be told. */
} fell_map_text;

typedef enum fell_severity {
    FELL_SUSPECT, /* The game loads it. */
    FELL_REFUSED, /* The game does not, but its meaning is clear. */
    FELL_FATAL,
} fell_severity;

/* Reports a fault at an offset in a row. `problem` holds its message, its hint and perhaps its cell
 * and code. */
void fell_map_text_fault(fell_map_text *text, fell_severity severity, const fell_row *row,
                         size_t offset, fell_error *problem);
/* Sends the context the faults that checking has found, each kind once. */
void fell_map_text_tell_faults(fell_map_text *text);
/* Points `problem` at a cell of the map, or at the first row. */
void fell_map_text_locate(const fell_map_text *text, fell_error *problem);

/* Finds the header, the rows and, unless it is set, the dialect. Fails if the text is no map. */
fell_status fell_map_text_scan(fell_map_text *text, fell_error *err);
/* Whether scanning would succeed. */
bool fell_map_text_is_likely(const fell_source *source);

/* Scans and reads. When checking, a map with faults is made as well as can be. Release `text`
 * whatever the outcome. */
fell_status fell_map_text_read(fell_map_text *text, fell_map **map, fell_error *err);
void fell_map_text_release(fell_map_text *text);

/* What lies between two commas. */
typedef struct fell_map_field {
    size_t start, first, code, last,
        end; /* Padding, names from `first`, the code, padding from `last`. */
} fell_map_field;

/* The field at `start`. The next one, if there is one, starts 1 past its end. */
fell_map_field fell_map_field_at(const char *bytes, size_t start, size_t row_end);

typedef struct fell_map_style {
    fell_dialect dialect;
    bool is_mask;
    bool pad;
    bool lossy;    /* What the dialect cannot hold is replaced or dropped, instead of refused. */
    bool embedded; /* Inside a WML string. */
    const char *line_end;
    const char *const *letters;
} fell_map_style;

/* Appends a map's text. */
fell_status fell_map_text_write(const fell_context *ctx, const fell_view *view,
                                const fell_map_style *style, GString *out, fell_error *err);
/* Appends the text that was read, changed no more than it takes to show `view`. */
fell_status fell_map_text_rewrite(const fell_context *ctx, const fell_map_text *text,
                                  const fell_view *view, bool embedded, bool lossy, GString *out,
                                  fell_error *err);

#endif
