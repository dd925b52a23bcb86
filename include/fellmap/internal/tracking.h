/**
 * A map can keep track of how it has been resized, flipped and turned, as one motion. A format uses
 * that to move what stands on the map in its file. Undo covers it.
 */
#ifndef FELL_INTERNAL_TRACKING_H
#define FELL_INTERNAL_TRACKING_H

#include <fellmap/edit.h>
#include <fellmap/internal/motion.h>

/** Starts tracking, or goes on with one more motion. */
FELL_API fell_status fell_edit_track(fell_edit *edit, const fell_motion *motion, fell_error *err);
/** All motions since tracking started. One that changes nothing if it never did. */
FELL_API fell_status fell_view_motion(const fell_view *view, fell_motion *motion, fell_error *err);

/**
 * How a map has been flipped and turned in all, and how far resizing alone has shifted it. A world
 * keeps that for good, so that the noise which steers rivers stays with the land, and so that two
 * versions can be laid over each other.
 */
fell_status fell_view_past_motion(const fell_view *view, fell_motion *motion, fell_error *err);
fell_status fell_edit_add_past_motion(fell_edit *edit, const fell_motion *motion, fell_error *err);
/** For a format that remembers the fell_view_origin of its maps. */
FELL_API fell_status fell_edit_set_origin(fell_edit *edit, fell_point origin, fell_error *err);

/** For maps that were not tracked: whether the cells of one lie shifted, flipped or turned in the
 * other. */
FELL_API fell_status fell_view_has_moved(const fell_context *ctx, const fell_view *before,
                                         const fell_view *after, bool *has_moved, fell_error *err);

static inline bool fell_motion_is_identity(const fell_motion *motion)
{
    return !motion->mirrored && !motion->turns && !motion->shift.x && !motion->shift.y;
}

#endif
