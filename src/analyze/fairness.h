#ifndef FELL_ANALYZE_FAIRNESS_H
#define FELL_ANALYZE_FAIRNESS_H

#include <fellmap/balance.h>

/* The survey that fairness goes by: for an ordinary foot soldier. Release it whatever the outcome.
 */
fell_status fell_view_balance_on_foot(const fell_context *ctx, const fell_view *view,
                                      const fell_terrain_set *terrain, fell_balance *balance,
                                      fell_error *err);

#endif
