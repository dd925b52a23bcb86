/*
 * Writes a map's cells into the rows of the text that they were read from. Each place keeps its
 * layout: the spaces, line ends and quotes around it. New places copy that of the last row or cell,
 * so growing a map and cropping it again gives back the same bytes.
 */
#ifndef FELL_IO_FORMATS_ROWS_SPLICE_H
#define FELL_IO_FORMATS_ROWS_SPLICE_H

#include "format.h"

/* A row in the text. What lies before `first_cell` and after its last cell goes with the row. */
typedef struct fell_text_row {
    size_t start, first_cell, end;
} fell_text_row;

typedef struct fell_splicer {
    const char *text;
    const GArray *rows; /* Of fell_text_row. */
    int32_t width;
    const char *cell_gap; /* Between the cells of a map that had one column. */
    const char *row_gap;  /* Before each new row. */

    /* The cell that starts at `at`, or with `skips_gap` the one after the cell that ends there. */
    fell_span (*find_cell)(void *user, size_t at, bool skips_gap);
    /* Appends the old cell if it means this value, and else the value in the old one's style. */
    fell_status (*spell)(void *user, fell_span old, uint16_t value, GString *out, fell_error *err);
    void *user;
} fell_splicer;

/* Writes what takes the place of the text from the first row's start to the last one's end. */
fell_status fell_splice_rows(const fell_writing *writing, const fell_splicer *splicer,
                             fell_error *err);

static inline void fell_append_span(GString *out, const char *text, size_t start, size_t end)
{
    g_string_append_len(out, text + start, (gssize)(end - start));
}

#endif
