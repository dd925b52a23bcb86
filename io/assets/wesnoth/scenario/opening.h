/* The props: what stands on the map as a scenario starts. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_OPENING_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_OPENING_H

#include "assets/wesnoth/scenario/scenario.h"

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

/* In the order in which they are drawn. */
typedef enum fell_prop_kind {
    FELL_PROP_ITEM,
    FELL_PROP_FLAG,
    FELL_PROP_UNIT,
    FELL_PROP_LABEL,
    FELL_PROP_TIME, /* The hex has a time of its own. The tag is that [time]. */
} fell_prop_kind;

typedef struct fell_prop {
    fell_prop_kind kind;
    fell_point cell;
    const fell_tag *tag; /* NULL for a flag. */
    int32_t side;        /* Of a unit or a flag. */
    bool is_leader, is_petrified;
} fell_prop;

/*
 * Gives an array of fell_prop: those of the scenario's own tags, and those that its prestart and
 * start events place without a condition. It is NULL after a failure.
 */
fell_status fell_wml_scenario_list_props(const fell_wml_scenario *scenario, const fell_view *view,
                                         const fell_terrain_set *terrain, GArray **props,
                                         fell_error *err);

/* The [time] that a scenario or a [time_area] starts at, or NULL. */
const fell_tag *fell_schedule_first(const fell_tag *tag);

#endif
