/** Finds what a game would refuse, as errors, and what is legal but hardly meant, as warnings. */
#ifndef FELL_CHECK_H
#define FELL_CHECK_H

#include <fellmap/document.h>

FELL_BEGIN_DECLS

typedef struct fell_check_options {
    fell_open_options open;
    /** Of one kind, such as one unknown code, so many are reported and the rest counted.
     * Default: 10. */
    size_t max_alike;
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
 * links to folders are skipped. Fails only if it cannot check.
 */
FELL_API fell_status fell_paths_check(const fell_context *ctx, const char *const *paths,
                                      const fell_check_options *options, size_t *count,
                                      fell_error *err);

/**
 * Sends the context the problems of the map as it is now: those that checking its saved file would
 * find in its terrain, starts and villages. `max_alike` is as above.
 */
FELL_API fell_status fell_document_check(const fell_context *ctx, const fell_document *document,
                                         size_t max_alike, fell_error *err);

FELL_END_DECLS

#endif
