/* Routes with their bridges and tunnels, as `land` and `info` show them. */
#ifndef FELL_CLI_ROUTES_H
#define FELL_CLI_ROUTES_H

#include "session.h"

#include <fellmap/land.h>

/* Only the route of an order `has_prices`. */
json_t *route_to_json(const fell_route *route, bool has_prices);
void print_route(const json_t *route);

#endif
