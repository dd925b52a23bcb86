/*
 * Following an edit, with the same result as starting afresh. Rule by rule, a hex is dirty if its
 * code or its notes so far are not the old ones. A rule can act differently only at a visit that
 * looks at a dirty hex, or at one that an earlier visit of the same rule changed. Those visits are
 * made again, in their order.
 */
#include "assets/wesnoth/graphics/field.h"

#include <fellmap/internal/heap.h>

enum {
    IS_DIRTY = 1,
    IS_CHANGED = 2,
    IS_TOUCHED = 4,
};

/* The place of a visit in the order: its hex's rank, and that hex. */
typedef uint64_t turn;

typedef struct reviser {
    fell_field *field;
    uint8_t *states; /* For each hex. */
    GArray *dirty, *changed;
    size_t edited; /* So many of the first dirty hexes have new codes. */
    /* For the rule at hand: */
    const fell_book_rule *rule;
    const fell_book_cell *first, *end, *pivot;
    fell_heap turns;
    GArray *touched;
    GArray *before; /* For each touched hex, the rule's cells that were on it, and then 0. */
} reviser;

static bool mark(reviser *r, uint32_t hex, uint8_t state, GArray *list)
{
    const bool is_new = !(r->states[hex] & state);
    if (is_new)
        g_array_append_val(list, hex);
    r->states[hex] |= state;
    return is_new;
}

static void push_turn(fell_heap *heap, turn added)
{
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 64;
        heap->items = g_renew(uint64_t, heap->items, heap->capacity);
    }
    fell_heap_push(heap, added);
}

static turn turn_of(const reviser *r, fell_spot anchor)
{
    const uint32_t hex = fell_field_hex(r->field, anchor, r->pivot);
    return fell_heap_key(fell_field_rank(r->field, hex), hex);
}

static fell_spot anchor_of(const reviser *r, const fell_book_cell *cell, uint32_t hex)
{
    return fell_cell_anchor(cell, fell_field_spot(r->field, hex));
}

/* The link to the first of a hex's notes that is not from a later rule. */
static uint32_t *link_to_rule(const reviser *r, uint32_t hex)
{
    uint32_t *link = &r->field->lists[hex];
    while (*link && fell_field_note(r->field, *link)->cell >= r->rule->cells.end)
        link = &fell_field_note(r->field, *link)->next;
    return link;
}

/* The cell of that note if it is the rule's, else 0. */
static uint32_t own_cell(const reviser *r, uint32_t note)
{
    const uint32_t cell = note ? fell_field_note(r->field, note)->cell : 0;
    return cell >= r->rule->cells.first ? cell : 0;
}

/* The link to the first note that was made before this turn, or earlier in it. */
static uint32_t *link_to_turn(const reviser *r, uint32_t hex, turn now)
{
    uint32_t *link = link_to_rule(r, hex);
    while (own_cell(r, *link) &&
           turn_of(r, anchor_of(r, &r->field->book->cells[own_cell(r, *link)], hex)) >= now)
        link = &fell_field_note(r->field, *link)->next;
    return link;
}

/* The link to the cell's note on that hex, or NULL. */
static uint32_t *link_to_cell(const reviser *r, uint32_t hex, const fell_book_cell *cell)
{
    for (uint32_t *link = link_to_rule(r, hex); own_cell(r, *link);
         link = &fell_field_note(r->field, *link)->next)
        if (own_cell(r, *link) == cell - r->field->book->cells)
            return link;
    return NULL;
}

static bool is_applied(const reviser *r, fell_spot anchor)
{
    for (const fell_book_cell *cell = r->first; cell < r->end; cell++) {
        const uint32_t hex = fell_field_hex(r->field, anchor, cell);
        if (fell_cell_is_noted(cell))
            return hex != FELL_NO_HEX && link_to_cell(r, hex, cell);
    }
    return false;
}

/* Plans the visits from `soonest` on that look at that hex: at its code, or only at its flags. */
static void plan_around(reviser *r, uint32_t hex, bool for_code, turn soonest)
{
    const fell_field *field = r->field;
    for (const fell_book_cell *cell = r->first; cell < r->end; cell++) {
        if (!(for_code || cell->shuns.first < cell->shuns.end ||
              cell->needs.first < cell->needs.end) ||
            !fell_field_matches(field, field->codes[hex], cell->pattern))
            continue;
        const fell_spot anchor = anchor_of(r, cell, hex);
        if (fell_field_suits(field, r->rule, anchor) && fell_rule_allows(r->rule, anchor) &&
            fell_field_is_visited(field, fell_field_hex(field, anchor, r->pivot)) &&
            turn_of(r, anchor) >= soonest)
            push_turn(&r->turns, turn_of(r, anchor));
    }
}

static void touch(reviser *r, uint32_t hex)
{
    if (!mark(r, hex, IS_TOUCHED, r->touched))
        return;
    for (uint32_t at = *link_to_rule(r, hex); own_cell(r, at);
         at = fell_field_note(r->field, at)->next)
        g_array_append_val(r->before, fell_field_note(r->field, at)->cell);
    g_array_append_val(r->before, (uint32_t){0});
}

/* Applies the rule there or takes it back, and plans the visits from `soonest` on that can tell. */
static void toggle(reviser *r, fell_spot anchor, turn soonest)
{
    fell_field *field = r->field;
    for (const fell_book_cell *cell = r->end; cell-- > r->first;) {
        const uint32_t hex = fell_field_hex(field, anchor, cell);
        if (!fell_cell_is_noted(cell))
            continue;
        touch(r, hex);
        uint32_t *link = link_to_cell(r, hex, cell);
        if (link) {
            fell_field_remove_note(field, link);
        } else {
            const uint32_t note =
                fell_field_make_note(field, hex, (uint32_t)(cell - field->book->cells));
            fell_field_link_note(field, note, link_to_turn(r, hex, turn_of(r, anchor)));
        }
        if (cell->sign)
            plan_around(r, hex, false, soonest);
    }
}

/* With a new code, a visit may also have another turn, so none of them can stay. */
static void start_over(reviser *r, uint32_t hex)
{
    for (const fell_book_cell *cell = r->first; cell < r->end; cell++)
        if (is_applied(r, anchor_of(r, cell, hex)))
            toggle(r, anchor_of(r, cell, hex), 0);
    plan_around(r, hex, true, 0);
}

static void visit(reviser *r, turn now)
{
    const fell_spot anchor = anchor_of(r, r->pivot, fell_heap_key_index(now));
    bool applies = true;
    for (const fell_book_cell *cell = r->first; cell < r->end && applies; cell++) {
        const uint32_t hex = fell_field_hex(r->field, anchor, cell);
        applies = fell_field_lets(r->field, hex, *link_to_turn(r, hex, now), cell);
    }
    if (applies != is_applied(r, anchor))
        toggle(r, anchor, now + 1);
}

/* Returns the start of the next hex's old cells. */
static const uint32_t *compare(reviser *r, uint32_t hex, const uint32_t *old)
{
    const fell_book_cell *cells = r->field->book->cells;
    bool differs = false;
    bool shows = false;
    for (uint32_t at = *link_to_rule(r, hex), own; (own = own_cell(r, at)) || *old;) {
        differs |= own != *old;
        shows |= (own && cells[own].shows) || (*old && cells[*old].shows);
        at = own ? fell_field_note(r->field, at)->next : at;
        old += *old != 0;
    }
    if (differs)
        mark(r, hex, IS_DIRTY, r->dirty);
    if (differs && shows)
        mark(r, hex, IS_CHANGED, r->changed);
    r->states[hex] &= (uint8_t)~IS_TOUCHED;
    return old + 1;
}

static void revise_rule(reviser *r, uint32_t number, const uint32_t *old_counts)
{
    fell_field *field = r->field;
    const fell_book_cell *cells = field->book->cells;
    const fell_book_cell *old_pivot = &cells[field->pivots[number]];
    r->rule = &field->book->rules[number];
    field->pivots[number] = fell_field_pivot(field, r->rule);
    r->pivot = &cells[field->pivots[number]];
    r->first = &cells[r->rule->cells.first];
    r->end = &cells[r->rule->cells.end];
    if (old_counts[old_pivot->pattern] == 0 && field->counts[r->pivot->pattern] == 0)
        return;
    /* Another pivot means another order of visits, all over the map. */
    for (int32_t hex = 0; r->pivot != old_pivot && hex < field->width * field->height; hex++)
        start_over(r, (uint32_t)hex);
    for (size_t i = 0; i < r->dirty->len; i++) {
        if (i < r->edited)
            start_over(r, g_array_index(r->dirty, uint32_t, i));
        else
            plan_around(r, g_array_index(r->dirty, uint32_t, i), false, 0);
    }
    for (turn last = UINT64_MAX, now; r->turns.count > 0; last = now)
        if ((now = fell_heap_pop(&r->turns)) != last)
            visit(r, now);
    if (r->touched->len == 0)
        return;
    const uint32_t *old = (const uint32_t *)(void *)r->before->data;
    for (size_t i = 0; i < r->touched->len; i++)
        old = compare(r, g_array_index(r->touched, uint32_t, i), old);
    g_array_set_size(r->touched, 0);
    g_array_set_size(r->before, 0);
}

void fell_field_revise(fell_field *field, uint32_t *codes, GArray *changed)
{
    const uint32_t size = (uint32_t)field->width * (uint32_t)field->height;
    const uint32_t pattern_count = field->book->patterns->len;
    g_autofree uint32_t *old_codes = field->codes;
    g_autofree uint32_t *old_counts = g_memdup2(field->counts, pattern_count * sizeof *old_counts);
    g_autofree uint8_t *states = g_new0(uint8_t, size);
    g_autoptr(GArray) dirty = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    reviser r = {field, states, dirty, changed, .touched = touched, before};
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
    r.edited = dirty->len;
    for (uint32_t rule = 0; r.edited > 0 && rule < field->book->rule_count; rule++)
        revise_rule(&r, rule, old_counts);
    g_free(r.turns.items);
}
