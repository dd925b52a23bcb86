/* A scenario's text: the rows inside one, and a new one for a map. */
#ifndef FELL_IO_FORMATS_WESNOTH_SCENARIO_H
#define FELL_IO_FORMATS_WESNOTH_SCENARIO_H

#include "assets/wesnoth/wml/walk.h"

#include <fellmap/map.h>

/* Whether the walk stands at a `map_data` or a `mask` that holds the rows themselves. */
bool fell_scenario_at_rows(const fell_walk *walk);

/* Appends a multiplayer scenario for a map. `map_line` is the whole `map_data=...`. */
void fell_scenario_append(GString *out, const char *id, const char *name, int32_t sides,
                          const char *map_line);
/* How many sides have starts, counting from 1 without a gap. */
int32_t fell_view_count_sides(const fell_view *view);
/* A name for a file or an id, which keeps the letters of any script. Free it with g_free. */
char *fell_wml_identifier(const char *name, bool keeps_dashes);

#endif
