/* The insides of the preprocessor, shared by the files of this folder. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_MACROS_H
#define FELL_IO_ASSETS_WESNOTH_WML_MACROS_H

#include "assets/wesnoth/wml/preprocessor.h"

typedef struct fell_wml_parameter {
    fell_slice name;
    fell_slice fallback; /* The default of an optional one. */
} fell_wml_parameter;

typedef struct fell_macro {
    fell_slice body;
    const fell_preprocessor *owner;
    size_t required, count;
    fell_wml_parameter parameters[]; /* The required ones first. */
} fell_macro;

struct fell_preprocessor {
    const fell_context *ctx;
    fell_preprocessor_desc desc;
    GHashTable *macros;     /* NULL for one that is undefined here, whatever the parent says. */
    GPtrArray *all_macros;  /* A macro may be redefined while it is being expanded. */
    GHashTable *relevances; /* What the filter has found out about macros and files. */
    GHashTable *reported;   /* The faults that were listed. */
};

const fell_macro *fell_macro_find(const fell_preprocessor *preprocessor, const char *name);
/* The index of the macro's parameter of that name, or -1. `macro` may be NULL. */
int fell_macro_parameter(const fell_macro *macro, const char *name, size_t length);

/*
 * `text` starts after "#define". Moves it past the "#enddef". With `keep` false, only skips. False
 * if the name or the end is missing.
 */
bool fell_macro_define(fell_preprocessor *preprocessor, fell_slice *text, bool keep);
/* Takes the text after "#undef", and moves past the name. */
void fell_macro_undefine(fell_preprocessor *preprocessor, fell_slice *text);

/* Whether the condition of a directive such as "ifndef" holds. Moves past it. */
bool fell_condition_holds(const fell_preprocessor *preprocessor, const char *directive,
                          fell_slice *line);

/* What a text means to the filter. */
typedef enum fell_relevance {
    FELL_IRRELEVANT,
    FELL_LEADS_ON, /* It may include other WML. */
    FELL_WANTED,
} fell_relevance;

fell_relevance fell_file_relevance(fell_preprocessor *preprocessor, const fell_source *source);

/* Takes the next word on the line, or gives an empty one. */
fell_slice fell_slice_take_word(fell_slice *text);
/* Free it with g_free. */
char *fell_slice_copy(fell_slice text);
/* The offset of `needle` in the slice, or the slice's end. */
size_t fell_slice_find(fell_slice text, const char *needle);
/* The offset of the line's end, or the slice's. */
size_t fell_slice_line_end(fell_slice text);
/* Moves to the start of the next line. */
void fell_slice_skip_line(fell_slice *text);

#endif
