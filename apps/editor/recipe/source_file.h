/*
 * Loads and saves a recipe's text with GtkSourceFileLoader and GtkSourceFileSaver. They work on a
 * buffer of their own, so a failed load leaves the page's text alone and a reload can be undone.
 */
#ifndef EDITOR_RECIPE_SOURCE_FILE_H
#define EDITOR_RECIPE_SOURCE_FILE_H

#include "base/library.h"

#include <gtksourceview/gtksource.h>

/* How a file stores its text. Zero is UTF-8 with "\n". */
typedef struct text_format {
    const GtkSourceEncoding *encoding;
    GtkSourceNewlineType newline; /* That of the first line. Saving gives it to every line, */
    bool has_mixed_newlines;      /* unless they differ. Then each keeps its own. */
    bool has_bom;
} text_format;

/* Fails for what is too large or no regular file. A missing file passes. */
fell_status source_file_check(const char *path, fell_error *err);

/*
 * Gives the text as UTF-8, with the file's own line ends. Unless `is_latin1`, the loader chooses
 * the encoding from the start of the file. FELL_ERROR_INPUT means that the encoding does not fit.
 */
fell_status source_file_load(const char *path, bool is_latin1, char **text, text_format *format,
                             fell_error *err);

bool source_file_can_encode(const char *text, text_format format);
/* Replaces the file whole, or leaves it untouched. */
fell_status source_file_save(const char *path, const char *text, text_format format,
                             fell_error *err);

#endif
