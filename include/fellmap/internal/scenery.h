/**
 * Wesnoth's own art on a map, for the game style. A scenery stays alive across edits, and a
 * renderer, which is cheap to make, draws it.
 */
#ifndef FELL_INTERNAL_SCENERY_H
#define FELL_INTERNAL_SCENERY_H

#include <fellmap/render.h>

#define FELL_MAX_SCENERY_HEXES (1 << 20)

/** Graphics rules and their images; see fell_game_art. Threads may share it. */
typedef struct fell_art fell_art;
/** Those rules, applied to one map. Threads may draw it at once, but not while it is updated. */
typedef struct fell_scenery fell_scenery;

/** `art` must outlive the scenery. The view's outermost ring counts as the border. */
FELL_API fell_status fell_scenery_create(const fell_context *ctx, const fell_art *art,
                                         const fell_view *view, fell_scenery **scenery,
                                         fell_error *err);
FELL_API void fell_scenery_destroy(fell_scenery *scenery);

/**
 * Follows a view, which may be any number of edits on, and gives the same look as a new scenery.
 * No hex outside `changes` looks different. That list is valid until the next update.
 */
FELL_API fell_status fell_scenery_update(const fell_context *ctx, fell_scenery *scenery,
                                         const fell_view *view, const fell_point **changes,
                                         size_t *count, fell_error *err);

/** For fell_render_options. Lives as long as the scenery. */
FELL_API fell_cell_art fell_scenery_art(const fell_scenery *scenery);

#endif
