/** A map together with the file that it came from, so that saving can leave the rest as it is. */
#ifndef FELL_INTERNAL_DOCUMENT_H
#define FELL_INTERNAL_DOCUMENT_H

#include <fellmap/internal/wesnoth.h>
#include <fellmap/world.h>

typedef struct fell_document fell_document;

typedef struct fell_open_options {
    fell_load_options load;
    fell_game *game; /**< Gives the terrain set. May be NULL, and must outlive the document. */
    bool keeps_masks_bare; /**< A mask without a border gets none, though its columns then slide. */
    /** Write access keeps other writers off, and a world's map then saves each commit by itself. */
    fell_access access;
} fell_open_options;

FELL_API fell_status fell_document_open(const fell_context *ctx, const char *path,
                                        const fell_open_options *options, fell_document **document,
                                        fell_error *err);
FELL_API void fell_document_destroy(fell_document *document);

FELL_API fell_map *fell_document_map(const fell_document *document);
/** Lets go of the map, and so of a world's file. The document can still save other views. */
FELL_API void fell_document_close_map(fell_document *document);
/** NULL if no set is known for this map. */
FELL_API const fell_terrain_set *fell_document_terrain(const fell_document *document);
FELL_API const char *fell_document_format(const fell_document *document);
/** The file that holds the cells: for a scenario, perhaps the one that it names. */
FELL_API const char *fell_document_path(const fell_document *document);
FELL_API bool fell_document_is_in_game(const fell_document *document, const fell_game *game);
FELL_API bool fell_document_is_mask(const fell_document *document);
/** Whether the file holds more than was read, which saving over it would lose. */
FELL_API bool fell_document_is_partial(const fell_document *document);
/** Whether the file has no border, so that the map's is made up. */
FELL_API bool fell_document_is_bare(const fell_document *document);
/** Sets the terrain set and the colors of the sides. */
FELL_API void fell_document_dress(const fell_document *document, fell_render_options *picture);
/** The fell_game_art for its map. */
FELL_API fell_status fell_document_art(const fell_document *document, const fell_art **art,
                                       fell_error *err);
/**
 * Picks the game style for a Wesnoth map if the style is open and the game is there. For that
 * style, makes a scenery of `view` and sets the picture's art. Otherwise `scenery` becomes NULL.
 */
FELL_API fell_status fell_document_scenery(const fell_document *document, const fell_view *view,
                                           fell_render_options *picture,
                                           fell_terrain_graphics **scenery, fell_error *err);
/** Whether two files are the same outside their maps. Only scenarios have anything there. */
FELL_API bool fell_document_same_around(const fell_document *a, const fell_document *b);

/** Renames codes that the game no longer knows, and on request deprecated ones, with warnings. */
FELL_API fell_status fell_document_upgrade(fell_document *document, bool deprecated,
                                           fell_error *err);

/**
 * Saves `view` with the document's own dialect, padding, line ends and surroundings, unless the
 * options or the path's extension ask for another format. `options` may be NULL.
 */
FELL_API fell_status fell_document_save(const fell_document *document, const fell_view *view,
                                        const char *path, const fell_save_options *options,
                                        fell_error *err);

/** Upgrades all terrain in a WML file. Its options' format, if any, says what era it is from. */
FELL_API fell_status fell_wml_upgrade(const fell_context *ctx, const char *from, const char *to,
                                      const fell_open_options *options, bool renames,
                                      bool deprecated, fell_error *err);

typedef struct fell_check_options {
    fell_open_options open;
    const fell_engine *engine; /**< For recipes, as are the next two. */
    fell_generate_options generate;
    const char *const *values;
    int32_t players;   /**< For Clonk's scenarios. */
    size_t most_alike; /**< See fell_inspection. */
} fell_check_options;

/**
 * Sends the context every error and warning in recipes, maps and WML, or in folders of them, and
 * counts the files. `paths` ends with NULL. Hidden entries and links to folders are skipped. Fails
 * only if it cannot check.
 */
FELL_API fell_status fell_paths_check(const fell_context *ctx, const char *const *paths,
                                      const fell_check_options *options, size_t *count,
                                      fell_error *err);

#endif
