/**
 * A level is a document with layers and art of its own, as a Tiled map has them.
 *
 * Its map shows one of its tile layers, or all of them flattened (see fell_load_options.layer), and
 * is edited like any other. A fell_level is the whole file as those edits leave it: all its layers
 * and objects, ready to be drawn. It does not follow later edits, and threads may share it.
 */
#ifndef FELL_INTERNAL_LEVEL_H
#define FELL_INTERNAL_LEVEL_H

#include <fellmap/document.h>
#include <fellmap/paint.h>

typedef struct fell_level fell_level;

/** In pixels. */
typedef struct fell_position {
    double x, y;
} fell_position;

typedef enum fell_layer_kind {
    FELL_LAYER_TILES,
    FELL_LAYER_OBJECTS,
    FELL_LAYER_IMAGE,
    FELL_LAYER_GROUP,
} fell_layer_kind;

typedef struct fell_level_layer {
    const char *name;
    fell_layer_kind kind;
    int depth;       /**< In how many groups it lies. A group comes before its layers. */
    bool is_visible; /**< By itself, whatever its groups are. */
    bool is_chosen;  /**< The map's cells are its own. */
    bool has_lock;   /**< By itself. */
    bool is_locked;  /**< By itself or by a group. Its tiles and objects are not to be changed. */
} fell_level_layer;

typedef struct fell_level_object {
    const char *name, *type; /**< May be empty. */
    int32_t id;
    size_t layer;
    bool is_visible; /**< With its layer and that one's groups. */
    bool has_tile;   /**< The picture shows it. Others are for an editor to outline. */
    bool is_closed;
    const fell_position *outline; /**< In the picture. A point has one corner. */
    size_t corner_count;
} fell_level_object;

/** Something to paint with: a Wang color, which picks the tiles around it, or one tile. */
typedef struct fell_level_brush {
    fell_palette_entry entry;
    const char *title, *group; /**< The group is its Wang set or its tileset. */
    bool is_color;
    int32_t columns;        /**< Of its tileset's image, or 0. */
    const uint32_t *pixels; /**< Not premultiplied. NULL if the image cannot be read. */
    int32_t width, height;
    size_t stride;
} fell_level_brush;

FELL_API bool fell_document_is_level(const fell_document *document);
/** Whether its map shows a single layer. */
FELL_API bool fell_document_shows_layer(const fell_document *document);
/** What a resize puts in new cells: no tile in a layer. Else NULL, for the edge to go on. */
FELL_API const fell_palette_entry *fell_document_filler(const fell_document *document);
/** Whether it has layers or objects that only a fell_level shows, and its map alone does not. */
FELL_API bool fell_document_needs_level(const fell_document *document);
/**
 * Saves a world that holds the level's map as it is, and the whole file in a record. So it can
 * take the map's place even after the file has been saved again.
 */
FELL_API fell_status fell_document_save_working_copy(const fell_context *ctx,
                                                     const fell_document *document,
                                                     const char *path, fell_error *err);
/** What a layer's cell holds where it has no tile. */
FELL_API fell_palette_entry fell_level_empty_entry(void);

/**
 * `view` is of the document's map or of an edit of it. The document must outlive the level. The
 * picture has room for all cells, also for the empty chunks of an infinite map.
 */
FELL_API fell_status fell_level_create(const fell_context *ctx, const fell_document *document,
                                       const fell_view *view, fell_level **level, fell_error *err);
FELL_API void fell_level_destroy(fell_level *level);

/** From the lowest up. */
FELL_API const fell_level_layer *fell_level_layers(const fell_level *level, size_t *count);
FELL_API const fell_level_object *fell_level_objects(const fell_level *level, size_t *count);
/** The colors first. They are listed at the first call, which only one thread may make. */
FELL_API const fell_level_brush *fell_level_brushes(fell_level *level, size_t *count);
/** The brush that gives a cell this entry, flips aside, or NULL. Call fell_level_brushes first. */
FELL_API const fell_level_brush *fell_level_find_brush(const fell_level *level,
                                                       const fell_palette_entry *entry);

/** Of the picture, and of the box around a cell, in pixels. */
FELL_API fell_point fell_level_size(const fell_level *level);
FELL_API fell_position fell_level_cell_size(const fell_level *level);
/** The color that an editor shows behind the picture, as 0xAARRGGBB, or 0. */
FELL_API uint32_t fell_level_background(const fell_level *level);
/** A box around all pixels in which two levels of one document may look different. */
FELL_API fell_rect fell_level_changed_area(const fell_level *before, const fell_level *after);
/** Draws `area` of the picture as it is at this scale. What no layer covers is 0. */
FELL_API void fell_level_draw(const fell_level *level, double scale, fell_rect area,
                              uint32_t *pixels, size_t stride);

/** The cell of the map at a pixel of the picture. It may be off the map. */
FELL_API fell_point fell_level_cell_at(const fell_level *level, fell_position pixel);
/** Returns the number of corners, which is 4 or 6. */
FELL_API int fell_level_cell_outline(const fell_level *level, fell_point cell,
                                     fell_position corners[6]);

/** Whether every other row or column is shifted. Then other cells touch than in the map's grid. */
FELL_API bool fell_level_is_staggered(const fell_level *level);
/** The number of a cell's sides. Side n of its outline runs from corner n to the next. */
FELL_API int fell_level_sides(const fell_level *level);
FELL_API fell_point fell_level_neighbor(const fell_level *level, fell_point cell, int side);
/** In steps across sides. */
FELL_API int64_t fell_level_distance(const fell_level *level, fell_point from, fell_point to);
/** The cell after `at` on the straight way between two cells of the picture. */
FELL_API fell_point fell_level_step_along(const fell_level *level, fell_point from, fell_point to,
                                          fell_point at);

/*
 * These are edits like any other, so undo covers them. Each must be the last change of its edit.
 * They may change any cell of the map, since what was painted so far gets its final tiles.
 */

/**
 * Does only that, so that the next edit starts from the tiles that are seen. It fails if the file
 * cannot follow the edit, or if a locked layer was painted. A flattened map, and an edit that
 * changes nothing, stay as they are.
 */
FELL_API fell_status fell_edit_settle_tiles(const fell_context *ctx, const fell_document *document,
                                            fell_edit *edit, fell_error *err);
/** Makes the map show a tile layer. */
FELL_API fell_status fell_edit_choose_layer(const fell_context *ctx, const fell_document *document,
                                            fell_edit *edit, size_t layer, fell_error *err);
FELL_API fell_status fell_edit_show_layer(const fell_context *ctx, const fell_document *document,
                                          fell_edit *edit, size_t layer, bool is_visible,
                                          fell_error *err);
FELL_API fell_status fell_edit_lock_layer(const fell_context *ctx, const fell_document *document,
                                          fell_edit *edit, size_t layer, bool is_locked,
                                          fell_error *err);
/** By pixels of the picture. It fails in a locked layer. */
FELL_API fell_status fell_edit_move_object(const fell_context *ctx, const fell_document *document,
                                           fell_edit *edit, size_t object, fell_position by,
                                           fell_error *err);

/** As fell_edit_symmetry, for any document. In a layer it also flips the tiles that it copies. */
FELL_API fell_status fell_document_make_symmetric(const fell_context *ctx,
                                                  const fell_document *document, fell_edit *edit,
                                                  const fell_symmetry *symmetry, bool is_lossy,
                                                  fell_error *err);
/** What an infinite level calls the cell 0,0 of its map, as it was opened. Else 0,0. */
FELL_API fell_point fell_document_first_cell(const fell_document *document);

/** One difference between two levels. */
typedef struct fell_level_change {
    const char *owner;      /**< Such as "layer Ground" or "object 7 (chest)". */
    const char *what;       /**< Such as "x" or "property speed". Empty for the owner as a whole. */
    const fell_point *cell; /**< Of a tile, in the second level. Else NULL. */
    const char *before, *after; /**< NULL where it is missing. */
} fell_level_change;

/**
 * Compares the files of two levels, by layer, cell, object id and property. `has_cells` says
 * whether that covered their cells: those of fellmap's own exports are left to fell_view_diff.
 */
FELL_API fell_status fell_document_diff_levels(const fell_context *ctx, const fell_document *before,
                                               const fell_document *after,
                                               void (*changed)(void *user,
                                                               const fell_level_change *change),
                                               void *user, bool *has_cells, fell_error *err);

#endif
