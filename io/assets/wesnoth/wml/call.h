/* The syntax of a call: "{NAME argument (another one)}". */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_CALL_H
#define FELL_IO_ASSETS_WESNOTH_WML_CALL_H

#include "assets/wesnoth/wml/files.h"

/* A call's name, or one of its arguments without the brackets. */
typedef struct fell_word {
    fell_slice text;
    bool is_bracketed;
    bool is_plain; /* It holds no call and no comment, and so needs no expanding. */
} fell_word;

/*
 * Adds the words of the call at the start of `text` to `words`, and moves past it. False if it is
 * never closed. `scratch` is for its own use.
 */
bool fell_call_split(fell_slice *text, GArray *words, GString *scratch);

/* Just past the ">>" that ends the "<<" at the slice's start. */
size_t fell_verbatim_end(fell_slice text);

#endif
