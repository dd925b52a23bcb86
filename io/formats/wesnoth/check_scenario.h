/* Checks what a scenario places on its map, and the terrain that its WML names. */
#ifndef FELL_IO_FORMATS_WESNOTH_CHECK_SCENARIO_H
#define FELL_IO_FORMATS_WESNOTH_CHECK_SCENARIO_H

#include "assets/wesnoth/scenario/board.h"
#include "assets/wesnoth/scenario/scenario.h"
#include "assets/wesnoth/scenario/units.h"

typedef struct fell_scenario_check {
    const fell_wml_scenario *scenario;
    const GArray *maps; /* As fell_wml_scenario_list_maps gives them, */
    const fell_wml_board *const
        *boards; /* and for each its cells, or NULL if they cannot be read. */
    const fell_terrain_set *terrain;
    const fell_unit_types *units;
    /* Gets a problem without its place, and the offset in the expansion that it is about. */
    void (*report)(void *user, size_t offset, fell_error *problem);
    void *user;
} fell_scenario_check;

void fell_wml_scenario_check(const fell_scenario_check *check);

#endif
