/**
 * Wesnoth's own art on a map, for the game style. A map's terrain graphics stay alive across
 * edits, and a renderer, which is cheap to make, draws them.
 */
#ifndef FELL_INTERNAL_TERRAIN_GRAPHICS_H
#define FELL_INTERNAL_TERRAIN_GRAPHICS_H

#include <fellmap/render.h>

#define FELL_MAX_GRAPHICS_HEXES (1 << 20)

/** Graphics rules and their images; see fell_assets_art. Threads may share it. */
typedef struct fell_art fell_art;
/** What art is wanted for. */
typedef struct fell_art_query {
    const char
        *path; /**< The map's file, whose add-on gives rules. May be NULL, as may the next. */
    const char *scenario; /**< A WML file, which gives those inside its scenario. */
    bool as_played;       /**< This and the next are as in fell_render_options. */
    const char *time_of_day;
    /** If set, the art need only serve this view as it is now, which makes it quicker to load. */
    const fell_view *only_for;
} fell_art_query;

/** Those rules, applied to one map. Threads may draw it at once, but not while it is updated. */
typedef struct fell_terrain_graphics fell_terrain_graphics;

/** `art` must outlive the graphics. The view's outermost ring counts as the border. */
FELL_API fell_status fell_terrain_graphics_create(const fell_context *ctx, const fell_art *art,
                                                  const fell_view *view,
                                                  fell_terrain_graphics **graphics,
                                                  fell_error *err);
FELL_API void fell_terrain_graphics_destroy(fell_terrain_graphics *graphics);

/**
 * Follows a view, which may be any number of edits on, and gives the same look as starting afresh.
 * No hex outside `changes` looks different. That list is valid until the next update.
 */
FELL_API fell_status fell_terrain_graphics_update(const fell_context *ctx,
                                                  fell_terrain_graphics *graphics,
                                                  const fell_view *view, const fell_point **changes,
                                                  size_t *count, fell_error *err);

/** For fell_render_options. Lives as long as the graphics. */
FELL_API fell_cell_art fell_terrain_graphics_art(const fell_terrain_graphics *graphics);

#endif
