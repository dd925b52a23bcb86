/* A generated map as Wesnoth reads it, for authors who cannot run the command. */
#ifndef FELL_WEB_WESNOTH_MAP_H
#define FELL_WEB_WESNOTH_MAP_H

#include <fellmap/map.h>

/* The map has hexes, a border of one and Wesnoth's terrain. Free `text` whatever the outcome. */
fell_status web_spell_wesnoth_map(const fell_view *view, char **text, size_t *size,
                                  fell_error *err);

#endif
