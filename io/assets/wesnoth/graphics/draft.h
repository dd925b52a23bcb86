/* A [terrain_graphics] tag as the shape that it describes. Odd columns are low here. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_DRAFT_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_DRAFT_H

#include "assets/wesnoth/wml/tree.h"

#define FELL_HEX_SIDE 72
#define FELL_TURNS 6

typedef struct fell_draft_image {
    const fell_tag *tag;
    bool is_large;   /* It lies over all cells of the rule. */
    fell_point base; /* In pixels from the corner of its cell. */
} fell_draft_image;

typedef struct fell_draft_cell {
    fell_point at;
    const char *type;
    GPtrArray *tiles; /* The tags that give it flags. */
    GArray *images;
    bool is_hidden;
} fell_draft_cell;

typedef struct fell_draft {
    const fell_tree *tree;
    const fell_tag *tag;
    GArray *problems; /* Of fell_error, for what is wrong with it. May be NULL. */
    GArray *cells;
    char **rotations;   /* NULL if it does not turn. */
    GHashTable *blamed; /* Offsets with a complaint, since each is read for every cell and turn. */
} fell_draft;

/* Takes the first three fields. False if the game would drop the rule. Release it either way. */
bool fell_draft_read(fell_draft *draft);
void fell_draft_release(fell_draft *draft);

/* Warns of the text at an offset in the draft's tree. */
void fell_draft_complain(const fell_draft *draft, size_t offset, const char *format, ...)
    FELL_PRINTF(3, 4);
/* The value of a key, or `usual` if it is empty or no number. */
int32_t fell_draft_number(const fell_draft *draft, const fell_tag *tag, const char *key,
                          int32_t usual);
/* False if the key is empty or no pair of numbers. */
bool fell_draft_point(const fell_draft *draft, const fell_tag *tag, const char *key,
                      fell_point *point);

/* Gives the place of each cell after a turn. */
void fell_draft_turn(const fell_draft *draft, int turn, fell_point *places);
/* How far down a base lies after a turn. */
int32_t fell_base_depth(fell_point base, int turn);

/* Where a cell's corner lies, from that of the cell 0,0. */
static inline fell_point fell_cell_pixels(fell_point at)
{
    return (fell_point){at.x * FELL_HEX_SIDE * 3 / 4, (2 * at.y + at.x % 2) * FELL_HEX_SIDE / 2};
}

#endif
