/* A map as a game sees it. */
#ifndef FELL_ANALYZE_BOARD_H
#define FELL_ANALYZE_BOARD_H

#include "paint/cells.h"
#include "terrain/set.h"

#include <fellmap/balance.h>

/* What a palette entry means for play. */
typedef struct fell_board_terrain {
    fell_terrain_facts facts; /* Without the color. */
    fell_footing footing;
} fell_board_terrain;

typedef struct fell_board {
    fell_terrain_copy map;
    fell_rect playable;
    const fell_terrain_set *terrain;
    fell_board_terrain *grounds;
    size_t cell_count;
    const fell_location *locations;
    size_t location_count;
} fell_board;

/* Release `board` whatever the outcome. */
fell_status fell_board_read(const fell_context *ctx, const fell_view *view,
                            const fell_terrain_set *terrain, fell_board *board, fell_error *err);
void fell_board_release(fell_board *board);

static inline const fell_board_terrain *fell_ground_at(const fell_board *board, fell_point cell)
{
    return &board->grounds[board->map.values[fell_cell_index(&board->map, cell)]];
}

/*
 * Sets `marks` to `mark` at `start`, and at all playable cells with a lower mark that are joined to
 * it by grounds that `accepts`. Adds their number to `count`. False when memory runs out.
 */
bool fell_board_spread(const fell_board *board, fell_point start,
                       bool (*accepts)(const fell_board_terrain *ground), uint8_t *marks,
                       uint8_t mark, int32_t *count);

#endif
