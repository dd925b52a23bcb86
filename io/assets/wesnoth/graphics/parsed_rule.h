/*
 * One [terrain_graphics] tag, parsed into the shape that it describes: its map and its [tile] tags
 * are merged into a list of cells. It is not yet rotated or bound to files, and lives only until
 * the rule table has taken it in. Odd columns are low here.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_PARSED_RULE_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_PARSED_RULE_H

#include "assets/wesnoth/wml/tree.h"
#include <fellmap/grid.h>

#define FELL_HEX_SIDE 72 /* Pixels across the square around a hex. */
#define FELL_TURNS 6     /* Rotations of a rule, 60 degrees apart. */

/* An [image] that shows on a cell: one of its [tile], or a large one of the whole rule. */
typedef struct fell_parsed_image {
    const fell_tag *tag;
    bool is_large;   /* It lies over all cells of the rule. */
    fell_point base; /* In pixels from the corner of its cell. */
} fell_parsed_image;

/* One hex of the shape. Several [tile] tags may describe it. */
typedef struct fell_parsed_cell {
    fell_point at;
    const char *type; /* Its terrain pattern. */
    GPtrArray *tiles; /* The tags that give it flags. */
    GArray *images;   /* Of fell_parsed_image. */
    bool is_hidden;   /* By no_draw. */
} fell_parsed_cell;

typedef struct fell_parsed_rule {
    const fell_tree *tree;
    const fell_tag *tag;
    GArray *problems;   /* Of fell_error, for what is wrong with it. May be NULL. */
    GArray *cells;      /* Of fell_parsed_cell. */
    char **rotations;   /* NULL if it does not turn. */
    GHashTable *warned; /* Offsets with a warning, since each is read for every cell and turn. */
} fell_parsed_rule;

/*
 * Set `tree`, `tag` and `problems` first. False if the game would drop the rule. Release it either
 * way.
 */
bool fell_parsed_rule_read(fell_parsed_rule *parsed);
void fell_parsed_rule_release(fell_parsed_rule *parsed);

/* Warns of the text at an offset in the rule's tree. */
void fell_parsed_rule_warn(const fell_parsed_rule *parsed, size_t offset, const char *format, ...)
    FELL_PRINTF(3, 4);
/* The value of a key, or `fallback` if it is empty or no number. */
int32_t fell_parsed_rule_number(const fell_parsed_rule *parsed, const fell_tag *tag,
                                const char *key, int32_t fallback);
/* False if the key is empty or no pair of numbers. */
bool fell_parsed_rule_point(const fell_parsed_rule *parsed, const fell_tag *tag, const char *key,
                            fell_point *point);

/* Gives the place of each cell after a turn. */
void fell_parsed_rule_turn(const fell_parsed_rule *parsed, int turn, fell_point *places);
/* How far down a base lies after a turn. */
int32_t fell_base_depth(fell_point base, int turn);

/* Where a cell's corner lies, from that of the cell 0,0. */
static inline fell_point fell_cell_pixels(fell_point at)
{
    return (fell_point){at.x * FELL_HEX_SIDE * 3 / 4, (2 * at.y + at.x % 2) * FELL_HEX_SIDE / 2};
}

#endif
