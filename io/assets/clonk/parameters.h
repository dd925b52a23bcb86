/* What players choose before a round: a scenario's ParameterDefs.txt and Teams.txt. */
#ifndef FELL_IO_ASSETS_CLONK_PARAMETERS_H
#define FELL_IO_ASSETS_CLONK_PARAMETERS_H

#include "assets/clonk/ini.h"

#include <fellmap/internal/scenario.h>

/*
 * Gives an array of fell_scenario_parameter, which owns their options. Their texts are in `texts`.
 * `listing` is the scenario's.
 */
fell_status fell_parameters_read(const fell_context *ctx, fell_groups *groups,
                                 const GPtrArray *listing, GStringChunk *texts, GArray **parameters,
                                 fell_error *err);

/* How many teams so many players start in. */
fell_status fell_teams_count(const fell_context *ctx, fell_groups *groups, const GPtrArray *listing,
                             int32_t players, int32_t *teams, fell_error *err);

#endif
