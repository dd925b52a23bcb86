/* Maps as bare rows of cells: plain text with a character for each, and CSV. */
#ifndef FELL_IO_FORMATS_ROWS_ROWS_H
#define FELL_IO_FORMATS_ROWS_ROWS_H

#include "format.h"

/* Collects cells in reading order. */
typedef struct fell_rows {
    fell_reading *reading;
    GHashTable *numbers; /* From a terrain's text to 1 + its place in `texts`. */
    GPtrArray *texts;
    GArray *cells;
    size_t width, height;
} fell_rows;

/* Checks that the file is text, calls `scan` and makes the map. */
fell_status fell_rows_read(fell_reading *reading, fell_status (*scan)(fell_rows *, fell_error *),
                           fell_error *err);
/* The value for cells of a terrain such as "Gg^Fp". Offsets are for messages. */
fell_status fell_rows_intern(fell_rows *rows, const char *text, size_t offset, uint16_t *value,
                             fell_error *err);
/* A row without cells is passed over. */
fell_status fell_rows_end(fell_rows *rows, size_t offset, fell_error *err);

typedef struct fell_row_style {
    const char *name, *separator;
    bool has_overlays;
    /* Called once for each entry that a cell has. */
    fell_status (*spell)(const fell_writing *writing, const fell_palette_entry *entry, GString *out,
                         fell_error *err);
} fell_row_style;

/* Also warns of what the rows cannot hold, which without an output is all that it does. */
fell_status fell_rows_write(const fell_writing *writing, const fell_row_style *style,
                            fell_error *err);

#endif
