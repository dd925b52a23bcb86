/* WML's preprocessor: macros, conditions and includes. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_PREPROCESSOR_H
#define FELL_IO_ASSETS_WESNOTH_WML_PREPROCESSOR_H

#include "base/file.h"

#include <glib.h>

#define FELL_MAX_WML_BYTES ((size_t)256 << 20)
/* In a list of problems. */
#define FELL_MAX_WML_PROBLEMS 200

typedef struct fell_preprocessor fell_preprocessor;

typedef struct fell_preprocessor_desc {
    const fell_preprocessor *parent; /* Its macros show through, and it must outlive this one. */
    const char *data, *user_data;    /* Where {path} and {~path} start. May be NULL. */
    const char *version;             /* For #ifver. */
    /* Leaves out includes and calls of unknown macros, for when only a few tags are wanted. */
    bool skims;
    const char *const *wanted; /* What starts those tags, ending with NULL. */
    /* A skim still follows the includes inside this folder, to each file that matters, once. */
    const char *addon;
    /* Of fell_error. Gets the unknown macros that a skim meets beside wanted tags. May be NULL. */
    GArray *problems;
} fell_preprocessor_desc;

fell_preprocessor *fell_preprocessor_create(const fell_context *ctx,
                                            const fell_preprocessor_desc *desc);
void fell_preprocessor_destroy(fell_preprocessor *preprocessor);

void fell_preprocessor_define(fell_preprocessor *preprocessor, const char *symbol);

/* The source lives as long as the preprocessor, and is read only once. */
fell_status fell_preprocessor_read(fell_preprocessor *preprocessor, const char *path,
                                   const fell_source **source, fell_error *err);
/* Learns all the macros that a file defines, under any condition, without expanding anything. */
void fell_preprocessor_harvest(fell_preprocessor *preprocessor, const fell_source *source);
/* Reads a file, or all .cfg files in and below a folder, and adds them to `sources`. */
fell_status fell_preprocessor_read_all(fell_preprocessor *preprocessor, const char *root,
                                       GPtrArray *sources, fell_error *err);
/* Harvests an add-on's sources, and defines the symbols of the editor and of its campaigns. */
void fell_preprocessor_adopt(fell_preprocessor *preprocessor, const GPtrArray *sources);

/* Whether the source holds one of the wanted texts, or calls a macro that may give one. */
bool fell_preprocessor_may_give(fell_preprocessor *preprocessor, const fell_source *source);

/* A part of a source. */
typedef struct fell_slice {
    const fell_source *source;
    size_t start, end;
} fell_slice;

/* Plain WML, which knows where each part of it came from. */
typedef struct fell_expansion {
    GString *text;
    GArray *origins;
} fell_expansion;

/* Takes a file or a folder. Release `expansion` whatever the outcome. */
fell_status fell_preprocess(fell_preprocessor *preprocessor, const char *path,
                            fell_expansion *expansion, fell_error *err);
void fell_expansion_release(fell_expansion *expansion);
/*
 * Where an offset in the text came from: for what a macro of the parent gave, the call. It is valid
 * while the preprocessor lives.
 */
fell_slice fell_expansion_origin(const fell_expansion *expansion, size_t offset);
/* The same, but the outermost call with arguments stands for all that it gave. */
fell_slice fell_expansion_statement(const fell_expansion *expansion, size_t offset);
/* Points `err` at the origin. */
void fell_expansion_locate(const fell_expansion *expansion, size_t offset, fell_error *err);

#endif
