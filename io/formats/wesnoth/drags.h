/*
 * Hexes of a scenario that were moved one by one, as a unit is in an editor.
 *
 * The map keeps a log of those moves in a record, so undo covers them. A move names what it moved
 * and the hex where that stood, and no place in a file, since the author may go on writing. The
 * files hold the log as it was at the last save. So what is left to do is to take back the moves
 * that have been undone since, and to make the new ones.
 */
#ifndef FELL_IO_FORMATS_WESNOTH_DRAGS_H
#define FELL_IO_FORMATS_WESNOTH_DRAGS_H

#include "assets/wesnoth/scenario/positions.h"
#include "formats/wesnoth/hooks.h"

/* All that takes its hex from these two numbers goes to another hex. */
typedef struct fell_drag {
    fell_slice numbers[FELL_AXES];
    fell_point to; /* In the view. */
} fell_drag;

/* NULL unless the patch is one hex, and one of the `drags` has its numbers. Those may be NULL. */
const fell_drag *fell_drags_find(const GArray *drags, const fell_expansion *expansion,
                                 const fell_wml_patch *patch);

/* What tells a tag from others of its kind, or "". */
const char *fell_placement_name(const fell_tag *tag);
/* Takes a hex of the WML as it is now to the view. */
fell_motion fell_placing_motion(const fell_placing *placing);

/* Whether the view's moves are other than those that the files have. */
bool fell_drags_are_pending(const fell_origin *origin, const fell_view *view);
/*
 * Appends to `drags` what the scenario's files still lack. The slices live as long as its add-on.
 * `lost` counts the moves of what is no longer where it was.
 */
fell_status fell_drags_list(const fell_placing *placing, const fell_wml_scenario *scenario,
                            GArray *drags, size_t *lost, fell_error *err);
/* Adds a move to the edit's log. */
fell_status fell_drags_log(const fell_placement_move *move, fell_error *err);

#endif
