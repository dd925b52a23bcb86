/* WML's preprocessor: macros, conditions and includes. */
#ifndef FELL_IO_ASSETS_WESNOTH_WML_PREPROCESSOR_H
#define FELL_IO_ASSETS_WESNOTH_WML_PREPROCESSOR_H

#include "assets/wesnoth/wml/expansion.h"

/* In a list of problems. */
#define FELL_MAX_WML_PROBLEMS 200

typedef struct fell_preprocessor fell_preprocessor;

/*
 * Saves time when only a few tags are wanted. A file that can give none of them and includes no
 * other still defines its macros, but gives no text. Faults count only in files that can give one.
 */
typedef struct fell_wml_filter {
    const char *const *wanted; /* Texts such as "[tag]", ending with NULL. NULL wants all. */
    const fell_source *file;   /* One that is wanted whatever it holds. May be NULL. */
    bool is_shallow;           /* No file is included at all. */
} fell_wml_filter;

/* All that it points to must outlive the preprocessor. */
typedef struct fell_preprocessor_desc {
    fell_wml_files *files;
    const fell_preprocessor *parent; /* Its macros show through. May be NULL. */
    const fell_preprocessor *muted;  /* One of the parents, whose macros give no text. */
    const char *version;             /* For #ifver. */
    fell_wml_filter filter;
    /* Of fell_error. With this list, a fault goes there and the rest is still read. */
    GArray *problems;
    bool lacks_core;   /* The game's macros are missing, so an unknown one is no fault. */
    bool is_core;      /* Its macros are the game's. */
    bool only_defines; /* Follows no call at all. */
} fell_preprocessor_desc;

fell_preprocessor *fell_preprocessor_create(const fell_context *ctx,
                                            const fell_preprocessor_desc *desc);
void fell_preprocessor_destroy(fell_preprocessor *preprocessor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_preprocessor, fell_preprocessor_destroy)

void fell_preprocessor_define(fell_preprocessor *preprocessor, const char *symbol);
/* Learns all the macros that a file defines, under any condition. The first of a name counts. */
void fell_preprocessor_harvest(fell_preprocessor *preprocessor, const fell_source *source);
/* Takes over the macros that `other`, which must outlive it, has defined and not undefined. */
void fell_preprocessor_adopt(fell_preprocessor *preprocessor, const fell_preprocessor *other);

/* Whether the filter wants the file for what it holds, or for what the macros it calls may give. */
bool fell_preprocessor_wants(fell_preprocessor *preprocessor, const fell_source *source);

/* Takes a file or a folder. Release `expansion` whatever the outcome. */
fell_status fell_preprocess(fell_preprocessor *preprocessor, const char *path,
                            fell_expansion *expansion, fell_error *err);

/*
 * Deals with a fault at `place` that showed while `file` was read: it is listed, or without a list
 * of problems it is the failure. A warning is then a failure too.
 */
fell_status fell_preprocessor_report(fell_preprocessor *preprocessor, const fell_source *file,
                                     fell_slice place, fell_error *fault, fell_error *err);

/* Fails with the first error in a list of problems, if it has one. */
fell_status fell_problems_fail(const GArray *problems, fell_error *err);

/* Less than 0 if `a` is the older version, 0 if they are the same, and else more. */
int fell_version_compare(const char *a, const char *b);

#endif
