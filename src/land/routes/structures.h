/* The rules for bridges and tunnels: the room that they need, and their price. Heights are in
 * steps. */
#ifndef FELL_LAND_ROUTES_STRUCTURES_H
#define FELL_LAND_ROUTES_STRUCTURES_H

#include "base/integer.h"
#include "land/routes/course.h"

enum {
    FELL_HEADROOM = 60,     /* Between two routes, above a building, and of earth above a tunnel. */
    FELL_MAX_OFFSHORE = 16, /* Tiles from land, up to which the sea can be crossed. */
    /* Two routes whose heights differ by no more than this can meet. Rounding makes them differ. */
    FELL_JOINT = 2,
};

/* A tile, as a structure finds it. Its corners are in row order. */
typedef struct fell_route_ground {
    uint16_t heights[4], water[4], marks[4];
    fell_occupant occupant;
} fell_route_ground;

fell_status fell_route_ground_read(const fell_view *view, const fell_inventory *inventory,
                                   fell_point tile, fell_route_ground *ground, fell_error *err);

static inline int32_t fell_route_ground_height(const fell_route_ground *ground)
{
    const uint16_t *heights = ground->heights;
    return (heights[0] + heights[1] + heights[2] + heights[3] + 2) / 4;
}

/* The lowest deck that clears the ground, the water with its ships, and what is built there. */
int32_t fell_route_ground_clearance(const fell_route_ground *ground);

/* Whether a change takes room that a structure needs: its clearance or cover, or with `is_bare` its
 * very place. */
bool fell_structure_is_harmed(const fell_course_tile *tile, const fell_route_ground *was,
                              const fell_route_ground *now, bool is_bare);

/* For one tile, in whole money. `rise` is from the ground to the way, so in a tunnel it is
 * negative. */
static inline uint32_t fell_structure_price(fell_support support, int32_t rise, bool is_diagonal)
{
    const int32_t price = support == FELL_SUPPORT_BRIDGE ? 1000 + 8 * fell_max(rise, 0)
                                                         : 4000 + fell_max(-rise, 0) / 2;
    return (uint32_t)(is_diagonal ? price * 1414 / 1000 : price);
}

static inline const char *fell_support_word(fell_support support)
{
    return support == FELL_SUPPORT_BRIDGE ? "bridge" : "tunnel";
}

#endif
