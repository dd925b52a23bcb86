/** Differences between maps, also across a resize, and three-way merges. */
#ifndef FELL_COMPARE_H
#define FELL_COMPARE_H

#include <fellmap/edit.h>

FELL_BEGIN_DECLS

/**
 * How far the cells of one map are shifted in another, as after a resize. On hexes, odd and even
 * columns may shift by different numbers of rows.
 */
typedef struct fell_offset {
    int32_t x;
    int32_t y[2]; /**< For cells from even columns, and from odd ones. */
} fell_offset;

/** Returns where a cell of the first map lies in the second. */
static inline fell_point fell_offset_apply(fell_offset offset, fell_point cell)
{
    const fell_point moved = {cell.x + offset.x, cell.y + offset.y[cell.x & 1]};
    return moved;
}

/** Returns where a cell of the second map lies in the first. */
static inline fell_point fell_offset_undo(fell_offset offset, fell_point cell)
{
    const fell_point moved = {cell.x - offset.x, cell.y - offset.y[(cell.x - offset.x) & 1]};
    return moved;
}

/** A summary of how two maps differ. */
typedef struct fell_difference {
    /**
     * The shift at which most cells agree. For maps of equal size it is zero, unless another shift
     * clearly fits better.
     */
    fell_offset offset;
    uint64_t changed, added, removed; /**< Cells. */
    size_t locations;                 /**< Added, removed or moved. */
    uint64_t land; /**< Heights, water, locks and objects that differ, where both maps reach. */
    size_t routes_added, routes_removed; /**< A route that changed counts as both. */
} fell_difference;

/** Callbacks that receive each difference. */
typedef struct fell_diff_listener {
    /** Called for each changed cell, row by row. `cell` is its position in the second map. */
    void (*cell)(void *user, fell_point cell, const fell_palette_entry *before,
                 const fell_palette_entry *after);
    /**
     * Called for each changed location. Each position is in its own map, or NULL if that lacks it.
     */
    void (*location)(void *user, const char *name, const fell_point *before,
                     const fell_point *after);
    void *user;
} fell_diff_listener;

/**
 * Compares two maps, which may differ in size but must have the same kind of grid. `listener` may
 * be NULL.
 */
FELL_API fell_status fell_view_diff(const fell_context *ctx, const fell_view *before,
                                    const fell_view *after, const fell_diff_listener *listener,
                                    fell_difference *difference, fell_error *err);

/**
 * Makes a three-way merge: a new map with the changes that `ours` and `theirs` made to `base`. The
 * caller destroys `merged`.
 *
 * Each conflict is counted, and sent to the context as an error. `ours` wins it, or `theirs` with
 * `prefer_theirs`. In a conflict over land, the losing side loses all of its changes that are
 * connected to that place.
 */
FELL_API fell_status fell_view_merge(const fell_context *ctx, const fell_view *base,
                                     const fell_view *ours, const fell_view *theirs,
                                     bool prefer_theirs, fell_map **merged, uint64_t *conflicts,
                                     fell_error *err);

FELL_END_DECLS

#endif
