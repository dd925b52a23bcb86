/* A route tile by tile, which is how it is laid, cut and moved. An inventory keeps only its bends.
 */
#ifndef FELL_LAND_ROUTES_COURSE_H
#define FELL_LAND_ROUTES_COURSE_H

#include "land/inventory.h"

#include <fellmap/internal/motion.h>

typedef struct fell_course_tile {
    fell_point at;
    fell_support support;
    uint16_t entry, exit; /* As in fell_route_step. */
    uint32_t price;       /* Of a structure that is being built, in whole money. */
    bool is_lost;         /* It is left out when the course is recorded. */
} fell_course_tile;

typedef FELL_ARRAY(fell_course_tile) fell_course;

/* From each of the route's `tiles`, it goes first diagonally and then straight. */
fell_status fell_course_trace(const fell_allocator *allocator, const fell_route *route,
                              fell_course *course, fell_error *err);
/* A run of bridges and tunnels is lost whole, with any of its tiles or either approach. `on_loss`
 * gets the first tile of each, and may be NULL. */
void fell_course_collapse(fell_course *course,
                          void (*on_loss)(void *user, const fell_course_tile *tile), void *user);
/* Adds a route like `model` for each run of tiles that are not lost. */
fell_status fell_course_record(fell_inventory *inventory, fell_route model,
                               const fell_course *course, fell_error *err);

/* Adds the routes of `from`, moved, as far as they then lie on `tiles`. `cut` counts those that do
 * not wholly. */
fell_status fell_routes_move(const fell_inventory *from, const fell_motion *motion, fell_rect tiles,
                             fell_inventory *to, size_t *cut, fell_error *err);

/* Around its tiles. */
fell_rect fell_route_extent(const fell_route *route);

#endif
