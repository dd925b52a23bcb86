/* A map with the hexes that a location filter picks on it. */
#ifndef FELL_IO_ASSETS_WESNOTH_SCENARIO_BOARD_H
#define FELL_IO_ASSETS_WESNOTH_SCENARIO_BOARD_H

#include "assets/wesnoth/wml/tree.h"

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

typedef struct fell_wml_board {
    const fell_view *view;
    const fell_terrain_set *terrain;
    fell_rect bounds, playable;
    uint16_t *cells;
} fell_wml_board;

/* Release `board` whatever the outcome. */
fell_status fell_wml_board_read(const fell_view *view, const fell_terrain_set *terrain,
                                fell_wml_board *board, fell_error *err);
void fell_wml_board_release(fell_wml_board *board);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_wml_board, fell_wml_board_release)

/* `cell` is inside the bounds. */
fell_palette_entry fell_wml_board_entry(const fell_wml_board *board, fell_point cell);
bool fell_wml_board_is_village(const fell_wml_board *board, fell_point cell);
/* NULL if the map has no location of that name. */
const fell_point *fell_wml_board_location(const fell_wml_board *board, const char *name);

/*
 * Of fell_point: the hexes that a filter picks by position, location_id, terrain and radius, and by
 * [and], [or] and [not]. One that asks anything else picks none. `starts` leads from the name of a
 * variable to the hex that it holds.
 */
GArray *fell_wml_board_pick(const fell_wml_board *board, const fell_tree *tree,
                            const fell_tag *filter, GHashTable *starts);

#endif
