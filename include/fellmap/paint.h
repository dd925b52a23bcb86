/**
 * Changing a map's terrain: brushes, reshaping, symmetry and masks. The functions work inside an
 * edit, which you should abort if one fails. A terrain set may always be NULL.
 */
#ifndef FELL_PAINT_H
#define FELL_PAINT_H

#include <fellmap/edit.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

/** Returns the side that starts at a location, such as 2 for "2", or 0 if the name is no start. */
FELL_API int32_t fell_location_side(const char *name);
/** Returns the rectangle of cells inside the border. */
FELL_API fell_rect fell_view_playable(const fell_view *view);

/** The parts of a cell's terrain to change: its base, its overlay or both. */
typedef enum fell_layers {
    FELL_LAYERS_BOTH,
    FELL_LAYERS_BASE,
    FELL_LAYERS_OVERLAY,
} fell_layers;

/** The terrain to paint with. */
typedef struct fell_brush {
    /** Must have no NULL names, so take it from fell_entry_split or a map. */
    fell_palette_entry entry;
    fell_layers layers; /**< Which of the entry's layers replace a cell's. */
} fell_brush;

/** The cells within `radius` steps of `center`: a hexagon on hexes, and a diamond on squares. */
typedef struct fell_footprint {
    fell_grid grid;
    fell_point center;
    int32_t radius;
} fell_footprint;

/** Tests whether a cell lies in the footprint. */
FELL_API bool fell_footprint_has(const fell_footprint *footprint, fell_point cell);
/** Returns a bounding rectangle of the footprint, which may reach past the map. */
FELL_API fell_rect fell_footprint_bounds(const fell_footprint *footprint);

/** Paints the cells within `radius` steps of `center`; see fell_footprint. */
FELL_API fell_status fell_edit_paint(fell_edit *edit, const fell_brush *brush, fell_point center,
                                     int32_t radius, fell_error *err);
/** Paints the cells of `area` that match `pattern`, or all of them if that is NULL. */
FELL_API fell_status fell_edit_replace(const fell_context *ctx, fell_edit *edit,
                                       const fell_brush *brush, fell_rect area,
                                       const fell_pattern *pattern, fell_error *err);
/**
 * Flood-fills from `start`: paints it and all cells of the same entry that are connected to it by
 * edges.
 */
FELL_API fell_status fell_edit_flood(const fell_context *ctx, fell_edit *edit,
                                     const fell_brush *brush, fell_point start, fell_error *err);

/**
 * A callback that returns the replacement for a palette entry. The names that it returns must stay
 * valid until its next call.
 */
typedef fell_palette_entry fell_translate(void *user, const fell_palette_entry *entry);

/**
 * Replaces each cell of `area` with what `translate` returns for it. The callback runs once for
 * each entry that occurs.
 */
FELL_API fell_status fell_edit_translate(const fell_context *ctx, fell_edit *edit, fell_rect area,
                                         fell_translate *translate, void *user, fell_error *err);

/** The direction in which to mirror a map. */
typedef enum fell_flip {
    FELL_FLIP_NONE,
    FELL_FLIP_HORIZONTAL, /**< Left becomes right. */
    FELL_FLIP_VERTICAL,
} fell_flip;

/** How to flip, rotate and resize a map. The three apply in that order. */
typedef struct fell_reshaping {
    fell_flip flip;
    int32_t degrees; /**< Clockwise: a multiple of 60 on a hex grid, of 90 on a square one. */
    fell_margins margins;
    /**
     * The terrain of new cells. Default: that of the nearest edge, without villages and keeps. The
     * corners that open up when a Wesnoth map is rotated at a slant get off-map terrain instead.
     */
    const fell_palette_entry *fill;
    const fell_terrain_set *terrain;
    bool is_mask; /**< The map is a mask, so those corners get terrain that changes nothing. */
} fell_reshaping;

/**
 * Flips, rotates and resizes a map so that every cell keeps its neighbors. A hex map gains a row if
 * that takes one. Bridges turn, and locations move with their cells; a location that is cropped
 * gives a warning. This must be the edit's first change. For a map that may have heights, use
 * fell_land_reshape.
 */
FELL_API fell_status fell_edit_reshape(const fell_context *ctx, fell_edit *edit,
                                       const fell_reshaping *reshaping, fell_error *err);

/**
 * Flips, rotates and resizes a map that may have heights. It works like fell_edit_reshape, and also
 * moves routes, objects, locks and water. Low land that ends up at the map's edge floods. Anything
 * that is lost gives a warning.
 */
FELL_API fell_status fell_land_reshape(const fell_context *ctx, fell_edit *edit,
                                       const fell_reshaping *reshaping, fell_error *err);

/** The symmetry to give a map: mirrored, or rotational. */
typedef struct fell_symmetry {
    bool horizontal, vertical; /**< Mirrors left and right, or top and bottom, or both. */
    /**
     * Instead of mirrors: how many rotated copies lie around the center. That is 2, 3 or 6 on
     * hexes, and 2 or 4 on squares.
     */
    int32_t parts;
    int source; /**< The part that is kept: 0 left, 1 top, 2 right, 3 bottom. */
    const fell_terrain_set *terrain;
} fell_symmetry;

/**
 * Makes a map symmetric by copying one part over the others. That part's starts are copied too, as
 * new sides. A hex map gains a column if it must. This must be the edit's first change.
 */
FELL_API fell_status fell_edit_symmetry(const fell_context *ctx, fell_edit *edit,
                                        const fell_symmetry *symmetry, fell_error *err);

/** How a mask's hexes line up with the map's, as `alignment` in Wesnoth's [terrain_mask]. */
typedef enum fell_alignment {
    FELL_ALIGN_BORDER, /**< The mask's cell 1,1 lands on the given cell. */
    FELL_ALIGN_EVEN,   /**< Its cell 0,0 lands there, and its first column is a low one. */
    FELL_ALIGN_ODD,    /**< Its cell 0,0 lands there, and its first column is a high one. */
    FELL_ALIGN_RAW,    /**< Its cell 0,0 lands there, and its columns lie as the map's do. */
} fell_alignment;

/**
 * Says how a mask's cell combines with the map's, as a [rule] in Wesnoth's [terrain_mask]. The
 * first rule that matches a cell applies. If none does, the mask's terrain replaces the map's.
 */
typedef struct fell_mask_rule {
    const fell_pattern *on_map, *on_mask; /**< What the two cells must match. NULL matches any. */
    const fell_palette_entry *terrain;    /**< Placed instead of the mask's, unless NULL. */
    fell_layers layers;
    /**
     * `use_old` keeps the map's terrain. With `replace_if_failed`, the mask's terrain replaces the
     * whole cell if the two layers cannot be combined.
     */
    bool use_old, replace_if_failed;
} fell_mask_rule;

/** Where and how to apply a mask. */
typedef struct fell_masking {
    fell_point at;
    fell_alignment alignment;
    const fell_mask_rule *rules;
    size_t rule_count;
    bool ignore_locations; /**< Does not copy the mask's starts and other locations. */
    const fell_terrain_set *terrain;
} fell_masking;

/** Lays a mask over the map as Wesnoth does. The mask's cells `_f` and `_s` change nothing. */
FELL_API fell_status fell_edit_mask(const fell_context *ctx, fell_edit *edit, const fell_view *mask,
                                    const fell_masking *masking, fell_error *err);

/**
 * Lays a mask over a map that may have heights. It works like fell_edit_mask, and also copies the
 * mask's heights if both have some. The land around moves to keep the slope rule. Fails with
 * FELL_ERROR_REFUSED if that would move land that is built on or locked.
 */
FELL_API fell_status fell_land_mask(const fell_context *ctx, fell_edit *edit, const fell_view *mask,
                                    const fell_masking *masking, fell_error *err);

/**
 * Creates the mask that turns `before` into `after`. Both must have the same size. Free the mask
 * with fell_map_destroy.
 */
FELL_API fell_status fell_mask_create(const fell_context *ctx, const fell_view *before,
                                      const fell_view *after, fell_map **mask, fell_error *err);

FELL_END_DECLS

#endif
