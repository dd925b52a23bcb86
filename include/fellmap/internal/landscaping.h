/** What the command and the editor share of landscaping: default settings, and height profiles. */
#ifndef FELL_INTERNAL_LANDSCAPING_H
#define FELL_INTERNAL_LANDSCAPING_H

#include <fellmap/land.h>

#define FELL_DEFAULT_QUAKE_RADIUS 32
/** Land above this height gets a warning. */
#define FELL_GREAT_HEIGHT 10240

/** The greatest grade of a "road", "track" or "canal" whose builder names none. */
FELL_API int32_t fell_route_default_grade(const char *kind);

/** Fills a new map with the part of `view` that starts at `corner`, as cropping would leave it. See
 * fell_edit_copy_part. */
FELL_API fell_status fell_land_copy_region(const fell_context *ctx, fell_edit *edit,
                                           const fell_view *view, fell_point corner,
                                           fell_error *err);

/** The center of one tile on a way. All else is in meters. */
typedef struct fell_waymark {
    fell_point tile;
    double distance; /**< From the first. */
    double height;
    double original; /**< Before all earthwork. */
    double water;    /**< The highest surface at its corners, or 0 if they are dry. */
    fell_support support;
    double way; /**< The height of the route: that of the tile, a deck or a tunnel. */
} fell_waymark;

/** Visits a route's tiles in order. For any other line, it needs only one or more `tiles`. */
FELL_API fell_status fell_view_profile(const fell_context *ctx, const fell_view *view,
                                       const fell_route *route,
                                       void (*visit)(void *user, const fell_waymark *mark),
                                       void *user, fell_error *err);

typedef enum fell_beam_part {
    FELL_BEAM_DECK,
    FELL_BEAM_PIER,
    FELL_BEAM_TUNNEL,
} fell_beam_part;

/** A box with upright sides, of which bridges and tunnels are made in three dimensions. */
typedef struct fell_beam {
    fell_beam_part part;
    uint32_t color; /**< 0xRRGGBB. */
    /** The two ends of its top's middle line. `x` and `y` count tiles, and `height` steps. */
    struct {
        double x, y, height;
    } ends[2];
    double half_width; /**< In tiles. */
    double depth;      /**< In steps, down from its top. */
} fell_beam;

/** Visits the beams of all structures on the tiles of `area`. */
FELL_API fell_status fell_view_beams(const fell_context *ctx, const fell_view *view, fell_rect area,
                                     void (*visit)(void *user, const fell_beam *beam), void *user,
                                     fell_error *err);

#endif
