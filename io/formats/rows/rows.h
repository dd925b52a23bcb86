/* Maps as bare rows of cells: plain text with a character for each, and CSV. */
#ifndef FELL_IO_FORMATS_ROWS_ROWS_H
#define FELL_IO_FORMATS_ROWS_ROWS_H

#include "formats/rows/splice.h"

/* An origin's `state`: how its text is laid out. */
typedef struct fell_rows_layout {
    GArray *rows; /* Of fell_text_row. */
    int32_t width;
    char separator[2];
    bool quotes_all, has_title;
} fell_rows_layout;

void fell_rows_release(void *state);

/* Collects cells in reading order. */
typedef struct fell_rows {
    fell_reading *reading;
    GHashTable *numbers; /* From a terrain's text to 1 + its place in `texts`. */
    GPtrArray *texts;
    GArray *cells;
    size_t width, height;
    fell_rows_layout *layout;
} fell_rows;

/* Checks that the file is text, calls `scan` and makes the map. */
fell_status fell_rows_read(fell_reading *reading, fell_status (*scan)(fell_rows *, fell_error *),
                           fell_error *err);
/* The value for cells of a terrain such as "Gg^Fp". Offsets are for messages. */
fell_status fell_rows_intern(fell_rows *rows, const char *text, size_t offset, uint16_t *value,
                             fell_error *err);
/* A row without cells is passed over. */
fell_status fell_rows_end(fell_rows *rows, fell_text_row row, fell_error *err);

typedef struct fell_row_style {
    const char *name, *separator;
    bool has_overlays;
    /* Called once for each entry that a cell has. */
    fell_status (*spell)(const fell_writing *writing, const fell_palette_entry *entry, GString *out,
                         fell_error *err);
    /* As in fell_splicer. */
    fell_span (*find_cell)(const fell_origin *origin, size_t at, bool skips_gap);
    /* Appends a cell that `spell` has given, in the style of the old one. NULL leaves it as it is.
     */
    void (*respell)(const fell_origin *origin, fell_span old, const GString *spelled, GString *out);
} fell_row_style;

/* Also warns of what the rows cannot hold, which without an output is all that it does. */
fell_status fell_rows_write(const fell_writing *writing, const fell_row_style *style,
                            fell_error *err);
/* The same into the origin's text, if this is an edit. Then what the rows cannot hold is an error.
 */
fell_status fell_rows_rewrite(const fell_writing *writing, const fell_row_style *style,
                              fell_error *err);

#endif
