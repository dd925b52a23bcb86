/**
 * Checking files and maps. What a game would refuse is an error, and what is legal but probably a
 * mistake is a warning.
 */
#ifndef FELL_CHECK_H
#define FELL_CHECK_H

#include <fellmap/document.h>

FELL_BEGIN_DECLS

/** How to open the files to check, and which problems to ignore. */
typedef struct fell_check_options {
    fell_open_options open;
    /** The problems to ignore, by their fell_error_code_name, ending with NULL. May be NULL. */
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
 * Checks maps, recipes, terrain databases and WML, or folders of them, as `fellmap check` does.
 * `paths` ends with NULL, and `options` may be NULL. `count` receives the number of files. Hidden
 * entries and links to folders are skipped.
 *
 * Each problem goes to the context's `warn` callback with a code, unless a .fellmapignore file or a
 * comment turns it off. Problems do not make the call fail: it fails only if it cannot check.
 */
FELL_API fell_status fell_paths_check(const fell_context *ctx, const char *const *paths,
                                      const fell_check_options *options, size_t *count,
                                      fell_error *err);

/**
 * Checks the terrain, starts and villages of an open map, including unsaved edits. The context's
 * `warn` callback receives the problems that checking the saved file would find in them. Up to
 * `max_alike` of one kind, such as one unknown code, are reported singly and the rest as a count; 0
 * means 1.
 */
FELL_API fell_status fell_document_check(const fell_context *ctx, const fell_document *document,
                                         size_t max_alike, fell_error *err);

FELL_END_DECLS

#endif
