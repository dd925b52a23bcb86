/* Chooses a route's bridges and tunnels, together with its profile. */
#ifndef FELL_LAND_ROUTES_SUPPORTS_H
#define FELL_LAND_ROUTES_SUPPORTS_H

#include "land/routes/bed.h"
#include "land/routes/survey.h"

#define FELL_MAX_FITTED_TILES 65536

/*
 * Gives a bed the cheapest heights and supports. Unless `is_free_to_build`, it gets only the
 * structures that it cannot do without. The survey has a pitch of 1.
 *
 * Where nothing fits, the route stays on the ground, so that laying it names the cause. Only a
 * structure without room is refused here, as the job's outcome.
 */
fell_status fell_bed_fit_supports(fell_route_survey *survey, bool is_free_to_build, fell_bed *bed,
                                  fell_error *err);

#endif
