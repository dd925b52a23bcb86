/* Sets of the cells of one tile, a bit each. */
#ifndef FELL_RECIPE_TUNED_CELLS_H
#define FELL_RECIPE_TUNED_CELLS_H

#include "map/produce.h"

#define FELL_TILE_WIDTH FELL_CHUNK_SIDE
#define FELL_TILE_HEIGHT FELL_STRIP_ROWS
#define FELL_ROW_WORDS (FELL_TILE_WIDTH / 64)
#define FELL_TILE_WORDS ((size_t)FELL_ROW_WORDS * FELL_TILE_HEIGHT)
#define FELL_TILE_CELLS (FELL_TILE_WORDS * 64)

/* Row by row; a word's lowest bit is its leftmost cell. */
typedef struct fell_cells {
    uint64_t words[FELL_TILE_WORDS];
} fell_cells;

/* Each returns whether any cell is in the result, which may be one of the operands. */
bool fell_cells_and(fell_cells *result, const fell_cells *a, const fell_cells *b);
bool fell_cells_or(fell_cells *result, const fell_cells *a, const fell_cells *b);
bool fell_cells_xor(fell_cells *result, const fell_cells *a, const fell_cells *b);
bool fell_cells_minus(fell_cells *result, const fell_cells *a, const fell_cells *b);

void fell_cells_clear(fell_cells *cells);

/* Rectangles count from the tile's corner and lie inside it. */
void fell_cells_add_rect(fell_cells *cells, fell_rect rect);
bool fell_cells_any_in(const fell_cells *cells, fell_rect rect);

/* Adds `source` moved by every distance from `min` to `max`, to the right or downward. */
void fell_cells_add_smear(fell_cells *cells, const fell_cells *source, bool downward, int64_t min,
                          int64_t max);

static inline int fell_lowest_bit(uint64_t word)
{
#ifdef __GNUC__
    return __builtin_ctzll(word);
#else
    int bit = 0;
    while (!(word >> bit & 1))
        bit++;
    return bit;
#endif
}

#endif
