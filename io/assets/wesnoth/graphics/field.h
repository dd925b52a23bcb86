/*
 * A map with the rules that hold on it. The field has one more ring than the map, so its odd
 * columns are low. Hexes are numbered column by column, the order in which rules visit them.
 */
#ifndef FELL_IO_ASSETS_WESNOTH_GRAPHICS_FIELD_H
#define FELL_IO_ASSETS_WESNOTH_GRAPHICS_FIELD_H

#include "assets/wesnoth/graphics/book.h"

#include <fellmap/map.h>

#define FELL_NO_HEX UINT32_MAX

/* Says that a cell of a rule lies on a hex. Each hex has a list, the latest first. */
typedef struct fell_note {
    uint32_t cell, next; /* 0 ends the list. */
} fell_note;

typedef struct fell_field_code {
    char *terrain, *overlay;
    uint32_t number;
    uint32_t rank; /* In the order that rules visit the codes. */
} fell_field_code;

typedef struct fell_field {
    const fell_book *book;
    int32_t width, height;
    uint32_t *codes; /* For each hex. 0 lies outside the map. */
    uint32_t *lists;
    uint64_t *signs; /* Of every flag that a hex has had. */
    GArray *notes;
    uint32_t spare_notes;
    GPtrArray *code_list;
    GHashTable *code_names;
    GByteArray *matches; /* For each code, a row of all patterns. */
    uint32_t *counts;    /* For each pattern, the hexes that it could be visited at. */
    uint32_t *pivots;    /* For each rule, the cell that is visited. */
} fell_field;

/* Applies all rules. Release `field` whatever the outcome. */
fell_status fell_field_build(fell_field *field, const fell_context *ctx, const fell_book *book,
                             const fell_view *view, fell_error *err);
void fell_field_release(fell_field *field);

/* Gives the code of each hex for a view of the field's size. Free `codes` with g_free. */
fell_status fell_field_read(fell_field *field, const fell_view *view, uint32_t **codes,
                            fell_error *err);
/* Takes new codes, and adds to `changed` each hex that may look different now. */
void fell_field_revise(fell_field *field, uint32_t *codes, GArray *changed);

/* The first of the rule's cells that match the fewest hexes. */
uint32_t fell_field_pivot(const fell_field *field, const fell_book_rule *rule);
/* Whether the rule lies inside the field there, and on terrain that it wants. */
bool fell_field_suits(const fell_field *field, const fell_book_rule *rule, fell_spot anchor);
/* Whether its place and its luck allow a rule there. */
bool fell_rule_allows(const fell_book_rule *rule, fell_spot anchor);
uint32_t fell_rule_noise(const fell_book_rule *rule, fell_spot anchor);
bool fell_field_has_flag(const fell_field *field, uint32_t hex, uint32_t flag);
/* Whether a hex's flags, counting its notes from `latest` back, let that cell lie on it. */
bool fell_field_lets(const fell_field *field, uint32_t hex, uint32_t latest,
                     const fell_book_cell *cell);

/* The note is in no list yet. Making one moves the others, and so their links. */
uint32_t fell_field_make_note(fell_field *field, uint32_t hex, uint32_t cell);
void fell_field_link_note(fell_field *field, uint32_t note, uint32_t *link);
void fell_field_remove_note(fell_field *field, uint32_t *link);

/* Other cells only look, and leave no trace. */
static inline bool fell_cell_is_noted(const fell_book_cell *cell)
{
    return cell->shows || cell->sign;
}

static inline uint32_t fell_field_rank(const fell_field *field, uint32_t hex)
{
    return ((const fell_field_code *)field->code_list->pdata[field->codes[hex]])->rank;
}

static inline fell_note *fell_field_note(const fell_field *field, uint32_t note)
{
    return &g_array_index(field->notes, fell_note, note);
}

static inline bool fell_field_matches(const fell_field *field, uint32_t code, uint32_t pattern)
{
    return field->matches->data[(size_t)code * field->book->patterns->len + pattern];
}

static inline fell_spot fell_field_spot(const fell_field *field, uint32_t hex)
{
    const int32_t x = (int32_t)(hex / (uint32_t)field->height);
    return (fell_spot){x, 2 * (int32_t)(hex % (uint32_t)field->height) + (x & 1)};
}

/* Where a rule's anchor is if that cell lies on the spot. */
static inline fell_spot fell_cell_anchor(const fell_book_cell *cell, fell_spot spot)
{
    return (fell_spot){spot.x - cell->offset.x, spot.half - cell->offset.half};
}

/* The hex beneath a cell, or FELL_NO_HEX. */
static inline uint32_t fell_field_hex(const fell_field *field, fell_spot anchor,
                                      const fell_book_cell *cell)
{
    const uint32_t x = (uint32_t)(anchor.x + cell->offset.x);
    const uint32_t y = (uint32_t)(anchor.half + cell->offset.half) / 2;
    return x < (uint32_t)field->width && y < (uint32_t)field->height
               ? x * (uint32_t)field->height + y
               : FELL_NO_HEX;
}

/* The game leaves the last column and row out of its visits. */
static inline bool fell_field_is_visited(const fell_field *field, uint32_t hex)
{
    const uint32_t height = (uint32_t)field->height;
    return hex < (uint32_t)(field->width - 1) * height && hex % height < height - 1;
}

#endif
