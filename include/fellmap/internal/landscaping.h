/** What the command and the editor share of landscaping: default settings, and height profiles. */
#ifndef FELL_INTERNAL_LANDSCAPING_H
#define FELL_INTERNAL_LANDSCAPING_H

#include <fellmap/land.h>

#define FELL_DEFAULT_QUAKE_RADIUS 32
/** Land above this height gets a warning. */
#define FELL_GREAT_HEIGHT 10240

/** The greatest grade of a "road", "track" or "canal" whose builder names none. */
FELL_API int32_t fell_route_default_grade(const char *kind);

/** The center of one tile on a way. All else is in meters. */
typedef struct fell_waymark {
    fell_point tile;
    double distance; /**< From the first. */
    double height;
    double original; /**< Before all earthwork. */
    double water;    /**< The highest surface at its corners, or 0 if they are dry. */
} fell_waymark;

/** Visits, in order, the tiles that a route through one or more waypoints would take. */
FELL_API fell_status fell_view_profile(const fell_context *ctx, const fell_view *view,
                                       const fell_point *waypoints, size_t count,
                                       void (*visit)(void *user, const fell_waymark *mark),
                                       void *user, fell_error *err);

#endif
