/* The tiles of a route, and the heights along it. */
#ifndef FELL_LAND_COURSE_H
#define FELL_LAND_COURSE_H

#include "land/inventory.h"

/* A grade times a length in mm counts this many to a step of height. */
#define FELL_FINE 1000000

typedef FELL_ARRAY(fell_point) fell_course;

/* Every tile through the waypoints: from each first diagonally, then straight. */
fell_status fell_course_trace(const fell_allocator *allocator, const fell_point *waypoints,
                              size_t count, fell_course *course, fell_error *err);
/* Adds a route like `model` over these tiles, of which it keeps the ends and bends. Spoils them. */
fell_status fell_course_record(fell_inventory *inventory, fell_route model, fell_point *tiles,
                               size_t count, fell_error *err);

/* A line across the route, at one height. Heights are in FELL_FINE. */
typedef struct fell_station {
    int64_t mm;
    int64_t ground;
    bool is_fixed; /* At `ground`. */
    int64_t bed;
    int64_t lowest, highest; /* Working room. */
} fell_station;

/*
 * Gives the beds that stray least from the ground in all, at a grade of at most `grade`. As far as
 * that allows, they meet the fixed stations, then the start, then the end. `room` holds 4 * count.
 */
void fell_profile_fit(fell_station *stations, size_t count, int32_t grade, uint64_t *room);

#endif
