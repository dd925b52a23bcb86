/* What a map's cells say about its terrain set. This needs only the core, for the web page. */
#ifndef FELL_IO_ASSETS_GUESS_H
#define FELL_IO_ASSETS_GUESS_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

/* How many entries of the map's palette the set knows. */
size_t fell_count_known_entries(const fell_terrain_set *set, const fell_view *view);
/* Whether all of the palette is spelled as Wesnoth's codes are. */
bool fell_view_could_be_codes(const fell_view *view);
/* Whether a map that names no set should get this one. */
bool fell_terrain_set_suits(const fell_terrain_set *set, const fell_view *view);

#endif
