/* Looks for positions in what WML only carries: Lua, formulas and text that was not expanded. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_SCRIPTS_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_SCRIPTS_H

#include "assets/wesnoth/scenario/scenario.h"

/* Says so if the attribute is code that seems to name a place by its numbers. Else NULL. */
const char *fell_script_find_positions(const fell_wml_scenario *scenario, const fell_tag *tag,
                                       const fell_attribute *attribute);

/* Whether WML, as it is written, seems to name a place by its numbers. */
bool fell_slice_has_positions(fell_slice text);

#endif
