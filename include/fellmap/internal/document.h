/** More about documents, for the apps. */
#ifndef FELL_INTERNAL_DOCUMENT_H
#define FELL_INTERNAL_DOCUMENT_H

#include <fellmap/compare.h>
#include <fellmap/document.h>
#include <fellmap/internal/terrain_graphics.h>
#include <fellmap/internal/tracking.h>

/**
 * Makes a document of a map that has no file, and takes the map, also on failure. `path` is where
 * it is meant to be saved, or NULL. Of the options, only the format and the assets count.
 */
FELL_API fell_status fell_document_adopt(const fell_context *ctx, fell_map *map, const char *path,
                                         const fell_open_options *options, fell_document **document,
                                         fell_error *err);
/** Destroys the document's map, and takes another with the same contents, such as a working copy.
 */
FELL_API void fell_document_replace_map(fell_document *document, fell_map *map);
/** Says that its file was saved when the new map's fell_view_motion was this, as after a crash. */
FELL_API void fell_document_set_saved_motion(fell_document *document, const fell_motion *motion);

/**
 * Fails if the path cannot be written, or if saving there would be refused, so that this shows
 * before any long work and before the first of several files is written. `document` is NULL if it
 * has yet to be made; saving it may then find more.
 */
FELL_API fell_status fell_save_check(const fell_context *ctx, const fell_document *document,
                                     const char *path, const fell_save_options *options,
                                     fell_error *err);
/** The format that fell_document_save would write. */
FELL_API fell_status fell_document_format_to_save(const fell_document *document, const char *path,
                                                  const fell_save_options *options,
                                                  const fell_format **format, fell_error *err);

/** Destroys the document and gives its map, which then knows nothing of it. */
FELL_API fell_map *fell_document_take_map(fell_document *document);

FELL_API fell_assets *fell_document_assets(const fell_document *document);
/** Whether the game style can draw it with Wesnoth's art. */
FELL_API bool fell_document_has_art(const fell_document *document);
FELL_API fell_status fell_document_art(const fell_context *ctx, const fell_document *document,
                                       const fell_art **art, fell_error *err);
/** Sets the picture's terrain set and the colors of the sides, unless it has them. */
FELL_API void fell_document_set_colors(const fell_document *document, fell_render_options *picture);

typedef enum fell_placement_role {
    FELL_ROLE_OTHER, /**< Such as a route, or the area of an event. */
    FELL_ROLE_UNIT,
    FELL_ROLE_ITEM,
    FELL_ROLE_LABEL,
} fell_placement_role;

/** Something that stands on the map and moves with it, such as a route, a unit or a label. */
typedef struct fell_placement {
    const char *kind;
    const fell_point *cells;
    size_t count;
    const char *name; /**< What tells it from others of its kind. May be NULL. */
    const char *file; /**< Where it is written, if that is in a text. Else NULL. */
    int line;
    /* Only a scenario sets the rest. */
    fell_placement_role role;
    uint32_t index;    /**< Counts them in the order of the text. */
    int32_t side;      /**< Of a unit. */
    const char *event; /**< That brings it, or NULL if it is there from the start. */
    const char *path;  /**< The whole path of `file`. */
} fell_placement;

/** Visits the map's named locations, and then what its format knows of. */
FELL_API fell_status fell_document_list_placements(
    const fell_context *ctx, const fell_document *document,
    void (*visit)(void *user, const fell_placement *placement), void *user, fell_error *err);

FELL_API bool fell_document_can_move_placements(const fell_document *document);
/**
 * Moves what a placement has on the cell `from` to the cell `to`. All else that takes its place
 * from the same numbers goes along, and what else names that cell gets a warning. It fails if a
 * save could not change those numbers alone.
 */
FELL_API fell_status fell_edit_move_placement(const fell_context *ctx,
                                              const fell_document *document, fell_edit *edit,
                                              const fell_placement *placement, fell_point from,
                                              fell_point to, fell_error *err);
/** All such moves so far, as a text that is empty without any. Free it with g_free. */
FELL_API fell_status fell_view_placement_moves(const fell_view *view, char **moves,
                                               fell_error *err);
/** As fell_document_set_saved_motion, for that text. It may be NULL. */
FELL_API void fell_document_set_saved_moves(fell_document *document, const char *moves);

typedef struct fell_placement_listener {
    /** Each is in its own document, and NULL where that lacks it. */
    void (*changed)(void *user, const fell_placement *before, const fell_placement *after);
    void *user;
    size_t changes, carried; /**< These get the counts of those, and of the ones that only moved
                                with the cells. */
} fell_placement_listener;

/** Finds the placements, other than named locations, that are new, gone or on other cells. */
FELL_API fell_status fell_document_diff_placements(const fell_context *ctx,
                                                   const fell_document *before,
                                                   const fell_document *after, fell_offset offset,
                                                   fell_placement_listener *listener,
                                                   fell_error *err);

/** What a style needed loaded. It must outlive the renderers that draw in that style. */
typedef struct fell_styling {
    fell_terrain_set *icons; /**< May be NULL, as may the next. */
    fell_terrain_graphics *graphics;
} fell_styling;

/**
 * Gives the picture all that its style needs to draw `view`: the colors, and the icon sheets or the
 * game's art. Release `styling` whatever the outcome.
 */
FELL_API fell_status fell_document_apply_style(const fell_context *ctx,
                                               const fell_document *document, const fell_view *view,
                                               fell_render_options *picture, fell_styling *styling,
                                               fell_error *err);
FELL_API void fell_styling_release(fell_styling *styling);

/** Refuses the size of a new map if it is past the limits, and warns if it is very large. */
FELL_API fell_status fell_map_size_check(const fell_context *ctx, int32_t width, int32_t height,
                                         bool has_heights, fell_error *err);
/** Warns of land above FELL_GREAT_HEIGHT. */
FELL_API void fell_land_warn_of_height(const fell_context *ctx, int32_t highest);

#endif
