/* The tiles of the routes that one side of a merge has added. No plane shows a structure, or a tile
 * that is shared. */
#ifndef FELL_COMPARE_CLAIMS_H
#define FELL_COMPARE_CLAIMS_H

#include "compare/land.h"
#include "land/routes/course.h"

typedef struct fell_route_claims {
    fell_table tiles; /* By fell_point_key. */
} fell_route_claims;

/* A piece of a route of the base is not new, and neither is a route that both sides have. Release
 * the table whatever the outcome. */
fell_status fell_route_claims_find(const fell_land_versions *land, int side,
                                   fell_route_claims *claims, fell_error *err);
/* It is lost if there is no claim. Of several, a structure counts. */
fell_course_tile fell_route_claims_at(const fell_route_claims *claims, fell_point tile);

#endif
