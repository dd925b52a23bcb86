/* The insides of the preprocessor, shared by the files of this folder. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_MACROS_H
#define FELL_IO_ASSETS_WESNOTH_WML_MACROS_H

#include "assets/wesnoth/wml/preprocessor.h"

typedef struct fell_macro {
    GPtrArray *parameters; /* The required ones, then those of `defaults`. */
    GArray *defaults;      /* Of fell_slice. */
    fell_slice body;
    const fell_preprocessor *owner;
    bool is_withdrawn; /* By #undef. Only a skim still knows it. */
} fell_macro;

struct fell_preprocessor {
    const fell_context *ctx;
    fell_preprocessor_desc desc;
    GHashTable *macros; /* NULL for one that is undefined here, whatever the parent says. */
    GHashTable *sources;
    GHashTable *giving;    /* For a macro that was looked into, whether it may give a wanted tag. */
    GHashTable *included;  /* The sources that a skim has followed an include to. */
    GPtrArray *all_macros; /* A macro may be redefined while it is being expanded. */
};

const fell_macro *fell_macro_find(const fell_preprocessor *preprocessor, const char *name);

/* `text` starts after "#define". Moves it past the "#enddef". With `keep` false, only skips. */
fell_status fell_macro_define(fell_preprocessor *preprocessor, fell_slice *text, bool keep,
                              fell_error *err);
/* Takes the text after "#undef", and moves past the name. */
void fell_macro_undefine(fell_preprocessor *preprocessor, fell_slice *text);

/* For a skim: the file or folder of the add-on that an include names, or NULL. */
char *fell_skim_find(const fell_preprocessor *preprocessor, const fell_source *from,
                     const char *name);
/* Whether a skim has to go through this file. True only once. */
bool fell_skim_enters(fell_preprocessor *preprocessor, const fell_source *source);
/* Takes note of a call that a skim leaves out. */
void fell_skim_pass(fell_preprocessor *preprocessor, fell_slice call, const char *name);

/* Takes the next word on the line, or gives an empty one. Free it with g_free. */
char *fell_slice_take_word(fell_slice *text);
/* The offset of `needle` in the span, or the span's end. */
size_t fell_slice_find(fell_slice text, const char *needle);
/* The offset of the line's end, or the span's. */
size_t fell_slice_line_end(fell_slice text);
/* Whether only blanks come before it on its line. */
bool fell_slice_starts_line(fell_slice text);

#endif
