/* Maps inside scenarios. */
#ifndef FELL_IO_FORMATS_WESNOTH_SCENARIO_H
#define FELL_IO_FORMATS_WESNOTH_SCENARIO_H

#include "assets/wesnoth/wml/walk.h"

#include <fellmap/map.h>

/* Whether the walk stands at a `map_data` or a `mask` that holds the rows themselves. */
bool fell_scenario_at_rows(const fell_walk *walk);

/*
 * If the walk stands at the plain name of a map's or a mask's file, finds that file, or fails.
 * Otherwise `path` is NULL. Free it with g_free.
 */
fell_status fell_scenario_follow(const fell_walk *walk, const char *data, char **path,
                                 fell_error *err);

/*
 * Finds the first map. Either `walk` then stands at its rows, or `path` is the file that the
 * scenario names. Free that with g_free. `data` is the game's folder, or NULL.
 */
fell_status fell_scenario_find_map(fell_walk *walk, const char *data, char **path, fell_error *err);

/* A color for each side from 1, or 0 where the scenario gives none. */
GArray *fell_scenario_side_colors(const fell_source *source);

/* Appends a multiplayer scenario for a map. `map_line` is the whole `map_data=...`. */
void fell_scenario_append(GString *out, const char *id, const char *name, int32_t sides,
                          const char *map_line);
/* How many sides have starts, counting from 1 without a gap. */
int32_t fell_view_count_sides(const fell_view *view);
/* A name for a file or an id, which keeps the letters of any script. Free it with g_free. */
char *fell_wml_identifier(const char *name, bool keeps_dashes);

#endif
