/* A world's routes, as placements. */
#ifndef FELL_IO_FORMATS_WORLD_ROUTES_H
#define FELL_IO_FORMATS_WORLD_ROUTES_H

#include "format.h"

fell_status fell_world_list_routes(const fell_placing *placing, fell_error *err);

#endif
