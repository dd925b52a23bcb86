/* Graphics rules, turned each way and bound to their files, as flat tables. */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_BOOK_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_BOOK_H

#include "assets/wesnoth/graphics/gallery.h"
#include "assets/wesnoth/wml/tree.h"

/* Entries of one of the book's tables. */
typedef struct fell_range {
    uint32_t first, end;
} fell_range;

/* A hex, or a step between two, as a column and a count of half rows. */
typedef struct fell_spot {
    int32_t x, half;
} fell_spot;

typedef struct fell_variant {
    fell_range needs;  /* Flags. */
    fell_range frames; /* The first frame of each variation. */
} fell_variant;

typedef struct fell_book_image {
    int32_t layer, depth;
    fell_cut cut;
    fell_range variants; /* The image itself comes last. */
} fell_book_image;

typedef struct fell_book_cell {
    fell_spot offset; /* From the rule's anchor. */
    uint32_t pattern, rule;
    fell_range needs, shuns, sets; /* Flags. */
    fell_range images;
    uint64_t sign; /* The fell_flag_sign of all that it sets. */
    bool shows;    /* It has images, or sets a flag that picks a variant. */
} fell_book_cell;

typedef struct fell_book_rule {
    fell_range cells;
    uint32_t hash;
    int32_t probability;
    fell_point step; /* The anchor's coordinates are multiples of these. */
    bool is_fixed;
    fell_point place; /* Of a fixed anchor, from 0. */
} fell_book_rule;

/* The first cells belong to no rule. They hold the flags that a map starts with. */
enum {
    FELL_CELL_BOARD,
    FELL_CELL_BORDER,
};

typedef struct fell_book {
    fell_book_rule *rules;
    fell_book_cell *cells; /* In the order of their rules. */
    fell_book_image *images;
    fell_variant *variants;
    const fell_frame **frames;
    uint32_t *flags;
    GPtrArray *patterns; /* Of fell_pattern. */
    uint32_t rule_count;
} fell_book;

/* A [terrain_graphics] tag. */
typedef struct fell_rule_text {
    const fell_tree *tree;
    const fell_tag *tag;
    bool is_own; /* It is not the core's, so its faults are told. */
} fell_rule_text;

/* Sorts `texts`, and adds to `problems`. Release `book` whatever the outcome. */
fell_status fell_book_bind(fell_book *book, GArray *texts, fell_gallery *gallery, GArray *problems,
                           fell_error *err);
void fell_book_release(fell_book *book);

/* Many flags share a bit, so this only proves that one is missing. */
static inline uint64_t fell_flag_sign(uint32_t flag)
{
    return UINT64_C(1) << flag % 64;
}

#endif
