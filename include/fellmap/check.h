/** Finds what a game would refuse, as errors, and what is legal but hardly meant, as warnings. */
#ifndef FELL_CHECK_H
#define FELL_CHECK_H

#include <fellmap/document.h>

FELL_BEGIN_DECLS

typedef struct fell_check_options {
    fell_open_options open;
    /** Names of problems to leave out, as fell_error_code_name gives them, ending with NULL. May be
     * NULL. */
    const char *const *ignored;
    /* For recipes and scenarios, as in fell_generator_desc. */
    const fell_engine *engine;
    const char *const *values;
    const fell_script *script;
    int32_t width, height;
    bool has_grid;
    fell_grid grid;
    int32_t players;
    int32_t seed;
} fell_check_options;

/**
 * Sends the context every problem in maps, recipes, terrain databases and WML, or in folders of
 * them, and counts the files. `paths` ends with NULL, and `options` may be NULL. Hidden entries and
 * links to folders are skipped. Each problem has a code, and is left out if a .fellmapignore file
 * or a comment says so. Fails only if it cannot check.
 */
FELL_API fell_status fell_paths_check(const fell_context *ctx, const char *const *paths,
                                      const fell_check_options *options, size_t *count,
                                      fell_error *err);

/**
 * Sends the context the problems of the map as it is now: those that checking its saved file would
 * find in its terrain, starts and villages. Of one kind, such as one unknown code, `max_alike`
 * are reported and the rest counted; 0 means 1.
 */
FELL_API fell_status fell_document_check(const fell_context *ctx, const fell_document *document,
                                         size_t max_alike, fell_error *err);

FELL_END_DECLS

#endif
