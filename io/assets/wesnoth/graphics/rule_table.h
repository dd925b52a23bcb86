/*
 * The rule table: all [terrain_graphics] rules, compiled for matching.
 *
 * Each rotation of a rule becomes a rule of its own, flags and terrain patterns become numbers, and
 * image names are bound to their files. A rule has cells, a cell has images, an image has variants,
 * and a variant has frames. Each kind lies in one flat array, and its owner holds a range of that.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_RULE_TABLE_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_RULE_TABLE_H

#include "assets/wesnoth/graphics/image_cache.h"
#include "assets/wesnoth/wml/tree.h"
#include <fellmap/grid.h>
#include <fellmap/map.h>

/* The entries from `first` up to but not including `end`, in one of the table's arrays. */
typedef struct fell_range {
    uint32_t first, end;
} fell_range;

/*
 * A hex, or the step from one to another, as a column and a count of half rows. Unlike columns and
 * rows, these can be added without regard to which columns are low.
 */
typedef struct fell_hex_pos {
    int32_t x, half;
} fell_hex_pos;

/* One look of an image: a [variant], or the [image] itself. */
typedef struct fell_variant {
    fell_range has_flag; /* The flags that the hex must have for this look. */
    fell_range frames;   /* The first frame of each variation. */
} fell_variant;

/* An [image], as it shows on one cell. */
typedef struct fell_rule_image {
    int32_t layer, depth; /* Images are stacked by layer, and then by the y of their base. */
    fell_cut cut;
    fell_range variants; /* The first that fits is drawn. The image itself comes last. */
} fell_rule_image;

/* One hex of a rule, with all that its [tile] tags ask of that hex and give to it. */
typedef struct fell_rule_cell {
    fell_hex_pos offset; /* From the rule's anchor, which is the hex of its cell 0,0. */
    uint32_t pattern, rule;
    fell_range has_flag, no_flag, set_flag; /* As in WML, where set_no_flag is the last two. */
    fell_range images;
    uint64_t flag_bits; /* The fell_flag_bit of each flag in `set_flag`. */
    bool shows;         /* It has images, or sets a flag that picks a variant. */
} fell_rule_cell;

/* One rotation of a [terrain_graphics] tag. */
typedef struct fell_graphics_rule {
    fell_range cells;
    uint32_t hash;       /* Of its images' names. It seeds the rule's random numbers. */
    int32_t probability; /* In percent. */
    fell_point step;     /* mod_x and mod_y: the anchor's coordinates are multiples of these. */
    bool is_fixed;       /* It has an x and a y, and applies only there. */
    fell_point place;    /* Those, counted from 0. */
} fell_graphics_rule;

/* The first cells belong to no rule. They hold the flags that a map starts with. */
enum {
    FELL_CELL_BOARD,
    FELL_CELL_BORDER,
};

typedef struct fell_rule_table {
    fell_graphics_rule *rules; /* In the order in which they are applied. */
    fell_rule_cell *cells;     /* In the order of their rules. */
    fell_rule_image *images;
    fell_variant *variants;
    const fell_frame **frames;
    uint32_t *flags;     /* Each name of a flag has one number. */
    GPtrArray *patterns; /* Of fell_pattern. */
    uint32_t rule_count;
} fell_rule_table;

/* A [terrain_graphics] tag. */
typedef struct fell_rule_text {
    const fell_tree *tree;
    const fell_tag *tag;
    bool is_own; /* It is from an add-on or a scenario, so its problems are reported. */
} fell_rule_text;

/*
 * Sorts `texts`, and adds to `problems`. `time` is the id of the time of day, or NULL for none.
 * With `only_for`, the game's rules that fit none of that map's terrain are left out. Release
 * `table` whatever the outcome.
 */
fell_status fell_rule_table_bind(fell_rule_table *table, GArray *texts,
                                 fell_image_cache *image_cache, const char *time,
                                 const fell_view *only_for, GArray *problems, fell_error *err);
void fell_rule_table_release(fell_rule_table *table);

/* A flag's bit in a Bloom filter. Many flags share a bit, so it only proves that one is missing. */
static inline uint64_t fell_flag_bit(uint32_t flag)
{
    return UINT64_C(1) << flag % 64;
}

#endif
