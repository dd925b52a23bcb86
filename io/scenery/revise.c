/*
 * Following an edit, with the same result as starting afresh. Rule by rule, a hex is dirty if its
 * code or its notes so far are not the old ones. A rule can act differently only where it touches a
 * dirty hex, or overlaps a place where it does. That cluster is taken back and applied again.
 */
#include "scenery/field.h"

#include <string.h>

enum {
    IS_DIRTY = 1,
    IS_CHANGED = 2,
    IS_IN_CLUSTER = 4,
    IS_TRIED = 8, /* As the place of the rule's pivot. */
};

typedef struct reviser {
    fell_field *field;
    const uint32_t *old_codes;
    uint8_t *states; /* For each hex. */
    GArray *dirty, *changed;
    /* For the rule at hand: */
    const fell_book_rule *rule;
    const fell_book_cell *pivot;
    GArray *cluster, *tried;
    GArray *visits; /* Each is a rank and a hex. */
    GArray *before; /* For each hex of the cluster, the cells that were on it, and then 0. */
} reviser;

static void mark(reviser *r, uint32_t hex, uint8_t state, GArray *list)
{
    if (!(r->states[hex] & state))
        g_array_append_val(list, hex);
    r->states[hex] |= state;
}

static void unmark_all(reviser *r, uint8_t state, GArray *list)
{
    for (size_t i = 0; i < list->len; i++)
        r->states[g_array_index(list, uint32_t, i)] &= (uint8_t)~state;
    g_array_set_size(list, 0);
}

/* The link to the first of a hex's notes that is not from a later rule. */
static uint32_t *link_to_rule(const reviser *r, uint32_t hex)
{
    uint32_t *link = &r->field->lists[hex];
    while (*link && fell_field_note(r->field, *link)->cell >= r->rule->cells.end)
        link = &fell_field_note(r->field, *link)->next;
    return link;
}

static bool was_applied(const reviser *r, fell_spot anchor)
{
    const fell_field *field = r->field;
    const fell_range cells = r->rule->cells;
    uint32_t noted = cells.first;
    while (noted < cells.end && !field->book->cells[noted].shows && !field->book->cells[noted].sign)
        noted++;
    if (noted == cells.end || !fell_field_suits(field, r->old_codes, r->rule, anchor))
        return false;
    uint32_t at = *link_to_rule(r, fell_field_hex(field, anchor, &field->book->cells[noted]));
    for (; at && fell_field_note(field, at)->cell >= cells.first;
         at = fell_field_note(field, at)->next)
        if (fell_field_note(field, at)->cell == noted)
            return true;
    return false;
}

/* False if it cannot be applied there, whatever it does elsewhere. */
static bool may_apply(const reviser *r, fell_spot anchor)
{
    const fell_field *field = r->field;
    const fell_book *book = field->book;
    if (!fell_field_suits(field, field->codes, r->rule, anchor) ||
        !fell_rule_allows(r->rule, anchor))
        return false;
    for (uint32_t cell = r->rule->cells.first; cell < r->rule->cells.end; cell++) {
        const uint32_t hex = fell_field_hex(field, anchor, &book->cells[cell]);
        for (uint32_t i = book->cells[cell].shuns.first; i < book->cells[cell].shuns.end; i++)
            if (fell_field_has_flag(field, hex, book->flags[i], r->rule->cells.first))
                return false;
    }
    return true;
}

/* Adds the rule to the cluster, with its pivot on that hex, if it was or may be applied there. */
static void try_at(reviser *r, uint32_t hex)
{
    const fell_field *field = r->field;
    if (hex == FELL_NO_HEX ||
        !(fell_field_matches(field, field->codes[hex], r->pivot->pattern) ||
          fell_field_matches(field, r->old_codes[hex], r->pivot->pattern)) ||
        r->states[hex] & IS_TRIED)
        return;
    mark(r, hex, IS_TRIED, r->tried);
    const fell_spot anchor = fell_cell_anchor(r->pivot, fell_field_spot(field, hex));
    if (may_apply(r, anchor) && fell_field_is_visited(field, hex)) {
        const fell_field_code *code = field->code_list->pdata[field->codes[hex]];
        g_array_append_val(r->visits, (uint64_t){(uint64_t)code->rank << 32 | hex});
    } else if (!was_applied(r, anchor)) {
        return;
    }
    for (uint32_t i = r->rule->cells.first; i < r->rule->cells.end; i++)
        mark(r, fell_field_hex(field, anchor, &field->book->cells[i]), IS_IN_CLUSTER, r->cluster);
}

/* Tries each place where the rule would touch one of the hexes. The list may grow meanwhile. */
static void try_around(reviser *r, const GArray *hexes)
{
    const fell_book_cell *cells = r->field->book->cells;
    for (size_t i = 0; i < hexes->len; i++) {
        const fell_spot spot = fell_field_spot(r->field, g_array_index(hexes, uint32_t, i));
        for (uint32_t cell = r->rule->cells.first; cell < r->rule->cells.end; cell++)
            try_at(r, fell_field_hex(r->field, fell_cell_anchor(&cells[cell], spot), r->pivot));
    }
}

static void take_back(reviser *r, uint32_t hex)
{
    fell_field *field = r->field;
    for (uint32_t *link = link_to_rule(r, hex);
         *link && fell_field_note(field, *link)->cell >= r->rule->cells.first;) {
        const uint32_t taken = *link;
        fell_note *note = fell_field_note(field, taken);
        g_array_append_val(r->before, note->cell);
        *link = note->next;
        note->next = field->spare_notes;
        field->spare_notes = taken;
    }
    g_array_append_val(r->before, (uint32_t){0});
}

/* Returns the start of the next hex's old cells. */
static const uint32_t *compare(reviser *r, uint32_t hex, const uint32_t *old)
{
    const fell_field *field = r->field;
    bool differs = false;
    bool shows = false;
    for (uint32_t at = *link_to_rule(r, hex);;) {
        const uint32_t new = at &&fell_field_note(field, at)->cell >= r->rule->cells.first
                                 ? fell_field_note(field, at)->cell
                                 : 0;
        if (!new && !*old)
            break;
        differs |= new != *old;
        shows |= (new && field->book->cells[new].shows) || (*old && field->book->cells[*old].shows);
        at = new ? fell_field_note(field, at)->next : at;
        old += *old != 0;
    }
    if (differs)
        mark(r, hex, IS_DIRTY, r->dirty);
    if (differs && shows)
        mark(r, hex, IS_CHANGED, r->changed);
    return old + 1;
}

static int in_order(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void apply_again(reviser *r)
{
    const uint32_t *cluster = (const uint32_t *)(void *)r->cluster->data;
    for (size_t i = 0; i < r->cluster->len; i++)
        take_back(r, cluster[i]);
    g_array_sort(r->visits, in_order);
    for (size_t i = 0; i < r->visits->len; i++) {
        const fell_spot spot =
            fell_field_spot(r->field, (uint32_t)g_array_index(r->visits, uint64_t, i));
        fell_field_apply(r->field, r->rule, fell_cell_anchor(r->pivot, spot));
    }
    const uint32_t *old = (const uint32_t *)(void *)r->before->data;
    for (size_t i = 0; i < r->cluster->len; i++)
        old = compare(r, cluster[i], old);
    unmark_all(r, IS_IN_CLUSTER, r->cluster);
    g_array_set_size(r->visits, 0);
    g_array_set_size(r->before, 0);
}

static void revise_rule(reviser *r, uint32_t number, const uint32_t *old_counts)
{
    fell_field *field = r->field;
    const fell_book_cell *old_pivot = &field->book->cells[field->pivots[number]];
    r->rule = &field->book->rules[number];
    field->pivots[number] = fell_field_pivot(field, r->rule);
    r->pivot = &field->book->cells[field->pivots[number]];
    if (old_counts[old_pivot->pattern] == 0 && field->counts[r->pivot->pattern] == 0)
        return;
    /* Another pivot means another order of visits, all over the map. */
    for (int32_t hex = 0; r->pivot != old_pivot && hex < field->width * field->height; hex++)
        try_at(r, (uint32_t)hex);
    try_around(r, r->dirty);
    try_around(r, r->cluster);
    if (r->cluster->len > 0)
        apply_again(r);
    if (r->tried->len > 0)
        unmark_all(r, IS_TRIED, r->tried);
}

void fell_field_revise(fell_field *field, uint32_t *codes, GArray *changed)
{
    const uint32_t size = (uint32_t)field->width * (uint32_t)field->height;
    const uint32_t pattern_count = field->book->patterns->len;
    g_autofree uint32_t *old_codes = field->codes;
    g_autofree uint32_t *old_counts = g_memdup2(field->counts, pattern_count * sizeof *old_counts);
    g_autofree uint8_t *states = g_new0(uint8_t, size);
    g_autoptr(GArray) dirty = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) cluster = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) tried = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    reviser r = {field, old_codes, states, dirty, changed, .cluster = cluster,
                 tried, visits,    before};
    field->codes = codes;
    for (uint32_t hex = 0; hex < size; hex++) {
        if (codes[hex] == old_codes[hex])
            continue;
        mark(&r, hex, IS_DIRTY, dirty);
        mark(&r, hex, IS_CHANGED, changed);
        for (uint32_t i = 0; i < pattern_count; i++)
            field->counts[i] += (uint32_t)(fell_field_matches(field, codes[hex], i) -
                                           fell_field_matches(field, old_codes[hex], i));
    }
    for (uint32_t rule = 0; dirty->len > 0 && rule < field->book->rule_count; rule++)
        revise_rule(&r, rule, old_counts);
}
