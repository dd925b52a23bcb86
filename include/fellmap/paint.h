/**
 * Changing a map's terrain: brushes, reshaping, symmetry and masks. Each function works inside an
 * edit; after a failure, abort it. A terrain set may always be NULL.
 */
#ifndef FELL_PAINT_H
#define FELL_PAINT_H

#include <fellmap/edit.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

/** The side that starts at a location of this name, or 0. */
FELL_API int32_t fell_location_side(const char *name);
/** The cells inside the border. */
FELL_API fell_rect fell_view_playable(const fell_view *view);

typedef enum fell_layers {
    FELL_LAYERS_BOTH,
    FELL_LAYERS_BASE,
    FELL_LAYERS_OVERLAY,
} fell_layers;

typedef struct fell_brush {
    fell_palette_entry entry; /**< From fell_entry_split or a map, so without NULL names. */
    fell_layers layers;       /**< Which of the entry's layers replace a cell's. */
} fell_brush;

/** The cells up to `radius` steps across edges from `center`: a hexagon, or on squares a diamond.
 */
typedef struct fell_footprint {
    fell_grid grid;
    fell_point center;
    int32_t radius;
} fell_footprint;

FELL_API bool fell_footprint_has(const fell_footprint *footprint, fell_point cell);
/** A rectangle around it, which may reach past the map. */
FELL_API fell_rect fell_footprint_bounds(const fell_footprint *footprint);

/** Paints the cells of that footprint. */
FELL_API fell_status fell_edit_paint(fell_edit *edit, const fell_brush *brush, fell_point center,
                                     int32_t radius, fell_error *err);
/** Paints those cells of `area` that match `pattern`, or all if that is NULL. */
FELL_API fell_status fell_edit_replace(const fell_context *ctx, fell_edit *edit,
                                       const fell_brush *brush, fell_rect area,
                                       const fell_pattern *pattern, fell_error *err);
/** Paints `start` and all cells of the same entry that are joined to it by edges. */
FELL_API fell_status fell_edit_flood(const fell_context *ctx, fell_edit *edit,
                                     const fell_brush *brush, fell_point start, fell_error *err);

/** Says what a palette entry becomes. The names must stay valid until the next call. */
typedef fell_palette_entry fell_translate(void *user, const fell_palette_entry *entry);

/** Changes every cell of `area`. Asks once for each entry that occurs. */
FELL_API fell_status fell_edit_translate(const fell_context *ctx, fell_edit *edit, fell_rect area,
                                         fell_translate *translate, void *user, fell_error *err);

typedef enum fell_flip {
    FELL_FLIP_NONE,
    FELL_FLIP_HORIZONTAL, /**< Left becomes right. */
    FELL_FLIP_VERTICAL,
} fell_flip;

/** First the flip, then the turn, then the margins. */
typedef struct fell_reshaping {
    fell_flip flip;
    int32_t degrees; /**< Clockwise: a multiple of 60 on a hex grid, of 90 on a square one. */
    fell_margins margins;
    /**
     * For new cells. Default: the nearest edge, without villages and keeps; but the corners of a
     * Wesnoth map that is turned aslant are off the map.
     */
    const fell_palette_entry *fill;
    const fell_terrain_set *terrain;
    bool is_mask; /**< Then those corners change nothing. */
} fell_reshaping;

/**
 * Keeps every cell's neighbors. A hex map gains a row where its columns would otherwise have to
 * slide. Bridges turn and locations move with their cells; one that is cropped gets a warning.
 * This must be the edit's first change. For a map that may have heights, use fell_land_reshape.
 */
FELL_API fell_status fell_edit_reshape(const fell_context *ctx, fell_edit *edit,
                                       const fell_reshaping *reshaping, fell_error *err);

/**
 * As fell_edit_reshape, and routes, objects, locks and water move with the land. Low land that
 * comes to the map's edge floods. Losses get a warning.
 */
FELL_API fell_status fell_land_reshape(const fell_context *ctx, fell_edit *edit,
                                       const fell_reshaping *reshaping, fell_error *err);

typedef struct fell_symmetry {
    bool horizontal, vertical; /**< Mirrors, */
    int32_t parts;             /**< or so many parts turned around the middle. */
    int source;                /**< The part that is kept: 0 left, 1 top, 2 right, 3 bottom. */
    const fell_terrain_set *terrain;
} fell_symmetry;

/**
 * Copies one part of the map over the others. Its starts are copied too, as new sides. A hex map
 * gains a column if it must. This must be the edit's first change.
 */
FELL_API fell_status fell_edit_symmetry(const fell_context *ctx, fell_edit *edit,
                                        const fell_symmetry *symmetry, fell_error *err);

/** The values of `alignment` in Wesnoth's [terrain_mask]. */
typedef enum fell_alignment {
    FELL_ALIGN_BORDER, /**< The mask's cell 1,1 lands on the given cell. */
    FELL_ALIGN_EVEN,   /**< Its cell 0,0 does, and its first column is a low one, */
    FELL_ALIGN_ODD,    /**< a high one, */
    FELL_ALIGN_RAW,    /**< or like the column that it lands on. */
} fell_alignment;

typedef struct fell_mask_rule {
    const fell_pattern *on_map, *on_mask; /**< NULL is no condition. */
    const fell_palette_entry *terrain;    /**< Placed instead of the mask's, unless NULL. */
    fell_layers layers;
    bool use_old, replace_if_failed;
} fell_mask_rule;

typedef struct fell_masking {
    fell_point at;
    fell_alignment alignment;
    const fell_mask_rule *rules;
    size_t rule_count;
    bool ignore_locations;
    const fell_terrain_set *terrain;
} fell_masking;

/** Lays a mask over the map as Wesnoth does. Its cells `_f` and `_s` change nothing. */
FELL_API fell_status fell_edit_mask(const fell_context *ctx, fell_edit *edit, const fell_view *mask,
                                    const fell_masking *masking, fell_error *err);

/**
 * As fell_edit_mask, and where both have heights the mask brings its own. The land around follows
 * by the slope rule. It fails with FELL_ERROR_REFUSED if that would move what is built or locked.
 */
FELL_API fell_status fell_land_mask(const fell_context *ctx, fell_edit *edit, const fell_view *mask,
                                    const fell_masking *masking, fell_error *err);

/** The mask that turns `before` into `after`, which has the same size. */
FELL_API fell_status fell_mask_create(const fell_context *ctx, const fell_view *before,
                                      const fell_view *after, fell_map **mask, fell_error *err);

FELL_END_DECLS

#endif
