/** Differences between maps, also across a resize, and three-way merges. */
#ifndef FELL_COMPARE_H
#define FELL_COMPARE_H

#include <fellmap/edit.h>

FELL_BEGIN_DECLS

/** How far one map's cells have moved in another. On hexes, odd and even columns may differ. */
typedef struct fell_offset {
    int32_t x;
    int32_t y[2]; /**< For cells from even columns, and from odd ones. */
} fell_offset;

static inline fell_point fell_offset_apply(fell_offset offset, fell_point cell)
{
    return (fell_point){cell.x + offset.x, cell.y + offset.y[cell.x & 1]};
}

static inline fell_point fell_offset_undo(fell_offset offset, fell_point cell)
{
    return (fell_point){cell.x - offset.x, cell.y - offset.y[(cell.x - offset.x) & 1]};
}

typedef struct fell_difference {
    fell_offset offset; /**< Where most cells agree. At equal sizes, zero unless clearly wrong. */
    uint64_t changed, added, removed; /**< Cells. */
    size_t locations;                 /**< Added, removed or moved. */
    uint64_t land; /**< Heights, water, locks and objects that differ, where both maps reach. */
    size_t routes_added, routes_removed; /**< One that has changed counts as both. */
} fell_difference;

typedef struct fell_diff_listener {
    /** For each changed cell, row by row. `cell` is in the second map. */
    void (*cell)(void *user, fell_point cell, const fell_palette_entry *before,
                 const fell_palette_entry *after);
    /** Each place is in its own map, and NULL where the map lacks the location. */
    void (*location)(void *user, const char *name, const fell_point *before,
                     const fell_point *after);
    void *user;
} fell_diff_listener;

/** Both maps have one kind of grid. `listener` may be NULL. */
FELL_API fell_status fell_view_diff(const fell_context *ctx, const fell_view *before,
                                    const fell_view *after, const fell_diff_listener *listener,
                                    fell_difference *difference, fell_error *err);

/**
 * Makes a map with the changes of both `ours` and `theirs`. Each conflict goes to the context as
 * an error and is settled in favor of `ours`, or with `prefer_theirs` of `theirs`. Where land
 * conflicts, the other side loses all of its changes that are connected with that place.
 */
FELL_API fell_status fell_view_merge(const fell_context *ctx, const fell_view *base,
                                     const fell_view *ours, const fell_view *theirs,
                                     bool prefer_theirs, fell_map **merged, uint64_t *conflicts,
                                     fell_error *err);

FELL_END_DECLS

#endif
