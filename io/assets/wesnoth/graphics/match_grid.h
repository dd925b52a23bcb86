/*
 * The match grid: which graphics rules apply where on one map.
 *
 * The game tries each rule in turn all over the map. Where the terrain, flags, place and
 * probability fit, the rule applies: it sets flags on its hexes, which later tries can see, and
 * gives them images. The grid stores neither. It lists for each hex the cells of rules that came to
 * lie on it, and both follow from that list. So one application can be taken back after an edit.
 *
 * The grid has one more ring than the map, so its odd columns are low. Hexes are numbered column by
 * column, the order in which rules visit them.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_MATCH_GRID_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_MATCH_GRID_H

#include "assets/wesnoth/graphics/rule_table.h"

#include <fellmap/map.h>

#define FELL_NO_HEX UINT32_MAX

/*
 * Records that one cell of an applied rule lies on a hex. The matches of a hex form a linked list,
 * the latest first. A link is an index into the grid's `matches`, and 0 ends the list.
 */
typedef struct fell_match {
    uint32_t cell; /* An index into the rule table's cells. */
    uint32_t next;
} fell_match;

/* A terrain code that occurs on the map, or did before an edit. */
typedef struct fell_hex_code {
    char *terrain, *overlay;
    uint32_t number; /* Its index in `code_list`, which never changes. */
    uint32_t rank;   /* Its place in the order in which rules visit the codes. */
} fell_hex_code;

typedef struct fell_match_grid {
    const fell_rule_table *table;
    int32_t width, height;

    /* For each hex: */
    uint32_t *codes;     /* The number of its code. 0 lies outside the map. */
    uint32_t *lists;     /* The link to its latest match. */
    uint64_t *flag_bits; /* The fell_flag_bit of every flag that it has ever had. */

    GArray *matches;       /* Of fell_match, for all hexes. The first is unused. */
    uint32_t free_matches; /* The link to a list of removed ones, for reuse. */

    GPtrArray *code_list;     /* Of fell_hex_code. */
    GHashTable *code_names;   /* From a code's text to the same. */
    GByteArray *pattern_hits; /* A row for each code: whether it fits each of the patterns. */
    uint32_t *counts;         /* For each pattern, how many visited hexes fit it. */
    uint32_t *pivots;         /* For each rule, its pivot; see fell_match_grid_pivot. */
} fell_match_grid;

/* Applies all rules. Release `grid` whatever the outcome. */
fell_status fell_match_grid_build(fell_match_grid *grid, const fell_context *ctx,
                                  const fell_rule_table *table, const fell_view *view,
                                  fell_error *err);
void fell_match_grid_release(fell_match_grid *grid);

/* Gives the code of each hex for a view of the grid's size. Free `codes` with g_free. */
fell_status fell_match_grid_read(fell_match_grid *grid, const fell_view *view, uint32_t **codes,
                                 fell_error *err);
/* Takes new codes, and adds to `changed` each hex that may look different now. */
void fell_match_grid_revise(fell_match_grid *grid, uint32_t *codes, GArray *changed);

/*
 * A rule's pivot is the first of its cells whose pattern fits the fewest hexes. The rule is tried
 * only where the pivot lies on such a hex, and that try is called a visit to the hex.
 */
uint32_t fell_match_grid_pivot(const fell_match_grid *grid, const fell_graphics_rule *rule);
/* True if each cell of the rule lies inside the grid, on terrain that fits its pattern. */
bool fell_match_grid_terrain_fits(const fell_match_grid *grid, const fell_graphics_rule *rule,
                                  fell_hex_pos anchor);
/* True if the rule's x, y and modulus match this hex and its probability roll succeeds. */
bool fell_rule_allows(const fell_graphics_rule *rule, fell_hex_pos anchor);
/* The game's pseudorandom number for a rule at a place. It also picks an image's variation. */
uint32_t fell_rule_noise(const fell_graphics_rule *rule, fell_hex_pos anchor);
bool fell_match_grid_has_flag(const fell_match_grid *grid, uint32_t hex, uint32_t flag);
/*
 * True if the hex has all of the cell's `has_flag` and none of its `no_flag`. Only the flags of the
 * match `latest` and of the earlier ones count.
 */
bool fell_match_grid_flags_fit(const fell_match_grid *grid, uint32_t hex, uint32_t latest,
                               const fell_rule_cell *cell);

/* The match is in no list yet. Creating one may move the others, so pointers to links go stale. */
uint32_t fell_match_create(fell_match_grid *grid, uint32_t hex, uint32_t cell);
void fell_match_link(fell_match_grid *grid, uint32_t match, uint32_t *link);
void fell_match_remove(fell_match_grid *grid, uint32_t *link);

/* True if the cell leaves a match. One without images or flags to set is only a condition. */
static inline bool fell_cell_is_recorded(const fell_rule_cell *cell)
{
    return cell->shows || cell->flag_bits;
}

static inline uint32_t fell_match_grid_rank(const fell_match_grid *grid, uint32_t hex)
{
    return ((const fell_hex_code *)grid->code_list->pdata[grid->codes[hex]])->rank;
}

static inline fell_match *fell_match_at(const fell_match_grid *grid, uint32_t match)
{
    return &g_array_index(grid->matches, fell_match, match);
}

static inline bool fell_match_grid_code_fits(const fell_match_grid *grid, uint32_t code,
                                             uint32_t pattern)
{
    return grid->pattern_hits->data[(size_t)code * grid->table->patterns->len + pattern];
}

static inline fell_hex_pos fell_match_grid_pos(const fell_match_grid *grid, uint32_t hex)
{
    const int32_t x = (int32_t)(hex / (uint32_t)grid->height);
    return (fell_hex_pos){x, 2 * (int32_t)(hex % (uint32_t)grid->height) + (x & 1)};
}

/* Where a rule's anchor is if that cell lies at `pos`. */
static inline fell_hex_pos fell_cell_anchor(const fell_rule_cell *cell, fell_hex_pos pos)
{
    return (fell_hex_pos){pos.x - cell->offset.x, pos.half - cell->offset.half};
}

/* The hex beneath a cell, or FELL_NO_HEX. */
static inline uint32_t fell_match_grid_hex(const fell_match_grid *grid, fell_hex_pos anchor,
                                           const fell_rule_cell *cell)
{
    const uint32_t x = (uint32_t)(anchor.x + cell->offset.x);
    const uint32_t y = (uint32_t)(anchor.half + cell->offset.half) / 2;
    return x < (uint32_t)grid->width && y < (uint32_t)grid->height ? x * (uint32_t)grid->height + y
                                                                   : FELL_NO_HEX;
}

/* The game leaves the last column and row out of its visits. */
static inline bool fell_match_grid_is_visited(const fell_match_grid *grid, uint32_t hex)
{
    const uint32_t height = (uint32_t)grid->height;
    return hex < (uint32_t)(grid->width - 1) * height && hex % height < height - 1;
}

#endif
