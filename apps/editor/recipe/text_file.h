/* Reads a text file as UTF-8 with "\n", and writes it back in the manner it came in. */
#ifndef EDITOR_RECIPE_TEXT_FILE_H
#define EDITOR_RECIPE_TEXT_FILE_H

#include "base/library.h"

typedef struct text_manner {
    bool has_bom, is_latin1;
    bool has_crlf; /* On all lines. Mixed line ends stay in the text as they are. */
} text_manner;

fell_status text_file_read(const char *path, char **text, text_manner *manner, fell_error *err);
bool text_fits(const char *text, text_manner manner);
/* Replaces the file whole, or leaves it untouched. The text must fit the manner. */
fell_status text_file_write(const char *path, const char *text, text_manner manner,
                            fell_error *err);

#endif
