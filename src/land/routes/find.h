/* Finds a line through an order's waypoints, coarsely first and then ever more finely. */
#ifndef FELL_LAND_ROUTES_FIND_H
#define FELL_LAND_ROUTES_FIND_H

#include "land/routes/model.h"

typedef struct fell_found_line {
    FELL_ARRAY(fell_point) tiles; /* Its ends and bends. Empty if none was found. */
    bool is_blocked;              /* It crosses what no route can. No better one was found. */
} fell_found_line;

/*
 * The survey has a pitch of 1. A `thorough` search starts from a finer view, so it sees narrow
 * walls and gaps, and takes far longer. Free the tiles whatever the outcome.
 */
fell_status fell_find_line(fell_route_survey *survey, fell_line_weights weights, bool is_thorough,
                           fell_found_line *found, fell_error *err);

#endif
