/**
 * Changing a map, with undo and redo. An edit is a transaction: it collects changes that only its
 * own view shows. Committing makes them one undo step, and aborting discards them. To preview a
 * change, make an edit and do not commit it.
 *
 * A map has at most one open edit, used by one thread at a time. A call that is refused for its
 * arguments changes nothing. If a call runs out of memory midway, all later changes in that edit
 * and its commit fail too, and the map stays as it was.
 */
#ifndef FELL_EDIT_H
#define FELL_EDIT_H

#include <fellmap/map.h>

FELL_BEGIN_DECLS

/** A set of changes to a map that is not yet committed. */
typedef struct fell_edit fell_edit;

/** Cells to add on each side. A negative amount crops. */
typedef struct fell_margins {
    int32_t left, top, right, bottom;
} fell_margins;

/**
 * Opens an edit, to be ended with fell_edit_commit or fell_edit_abort. Fails if the map already has
 * one. `label` names the undo step; it is copied, and may be NULL.
 */
FELL_API fell_status fell_edit_begin(fell_map *map, const char *label, fell_edit **edit,
                                     fell_error *err);
/**
 * Applies an edit to its map as one undo step. The edit is freed, even if this fails. An edit that
 * changed nothing adds no undo step.
 */
FELL_API fell_status fell_edit_commit(fell_edit *edit, fell_error *err);
/** Discards an edit's changes and frees it. Accepts NULL. */
FELL_API void fell_edit_abort(fell_edit *edit);

/** Returns a view of the map as it would be after a commit. It lives as long as the edit. */
FELL_API const fell_view *fell_edit_view(const fell_edit *edit);

/** Gets the palette index of an entry, and adds the entry to the palette if it is new. */
FELL_API fell_status fell_edit_intern(fell_edit *edit, const fell_palette_entry *entry,
                                      uint16_t *index, fell_error *err);

/**
 * Copies `values` to an area of a plane, from rows that are `stride` values apart. The area must
 * lie inside the plane.
 */
FELL_API fell_status fell_edit_write(fell_edit *edit, fell_plane plane, fell_rect area,
                                     const uint16_t *values, size_t stride, fell_error *err);
/** Sets an area of a plane to one value. The area must lie inside the plane. */
FELL_API fell_status fell_edit_fill(fell_edit *edit, fell_plane plane, fell_rect area,
                                    uint16_t value, fell_error *err);

/**
 * Grows or crops the map on each side, in time proportional to the added area. New cells hold the
 * palette index `terrain`, and 0 in the other planes. Locations move with their cells or are
 * cropped with them. On a hex grid `left` must be even, since an odd amount would change which
 * hexes touch.
 */
FELL_API fell_status fell_edit_resize(fell_edit *edit, fell_margins margins, uint16_t terrain,
                                      fell_error *err);

/** Adds, moves or removes a named location. A NULL `cell` removes it, if it exists. */
FELL_API fell_status fell_edit_set_location(fell_edit *edit, const char *name,
                                            const fell_point *cell, fell_error *err);

/** Returns the label of the step that fell_map_undo would revert, or NULL if there is none. */
FELL_API const char *fell_map_undo_label(const fell_map *map);
/** Returns the label of the step that fell_map_redo would repeat, or NULL if there is none. */
FELL_API const char *fell_map_redo_label(const fell_map *map);

/**
 * Reverts the last step. Fails with FELL_ERROR_ARGUMENT if there is none, or while an edit is open.
 */
FELL_API fell_status fell_map_undo(fell_map *map, fell_error *err);
/**
 * Repeats the last step that was undone. Fails with FELL_ERROR_ARGUMENT if there is none, or while
 * an edit is open.
 */
FELL_API fell_status fell_map_redo(fell_map *map, fell_error *err);

/** Discards all undo and redo steps. The map itself does not change. */
FELL_API fell_status fell_map_clear_history(fell_map *map, fell_error *err);

FELL_END_DECLS

#endif
