/* A scenario's sides and their colors. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_SIDES_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_SIDES_H

#include "assets/wesnoth/scenario/scenario.h"

/* The [side] tags, each at its number less 1. Some may be NULL. */
GPtrArray *fell_wml_scenario_sides(const fell_wml_scenario *scenario);

/* Of uint32_t: a color for each side from 1, or 0 where the scenario gives none. */
GArray *fell_wml_scenario_side_colors(const fell_wml_scenario *scenario);

/* The side's color range, as a name or a list of colors for ~RC. `tag` may be NULL. Free it with
 * g_free. */
char *fell_side_range(const fell_tag *tag, int32_t side);

/* From a name, six hex digits, three numbers or a side's number. 0 if it is no color. */
uint32_t fell_wml_color(const char *text);

#endif
