/*
 * Following an edit, with the same result as starting afresh. Rule by rule, a hex is dirty if its
 * code or its matches so far are not the old ones. A rule can act differently only at a visit that
 * looks at a dirty hex, or at one that an earlier visit of the same rule changed. Those visits are
 * made again, in their order.
 */
#include "assets/wesnoth/graphics/match_grid.h"

#include <fellmap/internal/heap.h>

#include <assert.h>

enum {
    IS_DIRTY = 1,
    IS_CHANGED = 2,
    IS_TOUCHED = 4,
};

/* Orders the visits of one rule: a heap key of the rank of the hex's code, and that hex. */
typedef uint64_t visit_key;

/* One revision of a grid. Each list of hexes has a bit in `states`, so that it has no repeats. */
typedef struct reviser {
    fell_match_grid *grid;
    uint8_t *states; /* For each hex. */
    GArray *dirty;   /* The hexes that later rules may see differently. */
    GArray *changed; /* The hexes that may look different. */
    size_t edited;   /* So many of the first dirty hexes have new codes. */

    /* For the rule at hand: */
    const fell_graphics_rule *rule;
    const fell_rule_cell *first, *end, *pivot;
    fell_heap queue; /* The visits that are still to make. One may be in it several times. */
    GArray *touched; /* The hexes where it has added or removed a match. */
    GArray *before;  /* For each touched hex, the rule's cells that were on it, and then 0. */
} reviser;

/* Adds a hex to the list of that state. False if it was there already. */
static bool mark(reviser *r, uint32_t hex, uint8_t state, GArray *list)
{
    const bool is_new = !(r->states[hex] & state);
    if (is_new)
        g_array_append_val(list, hex);
    r->states[hex] |= state;
    return is_new;
}

static void enqueue(fell_heap *heap, visit_key added)
{
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 64;
        heap->items = g_renew(uint64_t, heap->items, heap->capacity);
    }
    fell_heap_push(heap, added);
}

static visit_key key_of(const reviser *r, fell_hex_pos anchor)
{
    const uint32_t hex = fell_match_grid_hex(r->grid, anchor, r->pivot);
    assert(hex != FELL_NO_HEX);
    return fell_heap_key(fell_match_grid_rank(r->grid, hex), hex);
}

static fell_hex_pos anchor_of(const reviser *r, const fell_rule_cell *cell, uint32_t hex)
{
    return fell_cell_anchor(cell, fell_match_grid_pos(r->grid, hex));
}

/* The link to the first of a hex's matches that is not from a later rule. */
static uint32_t *link_to_rule(const reviser *r, uint32_t hex)
{
    uint32_t *link = &r->grid->lists[hex];
    while (*link && fell_match_at(r->grid, *link)->cell >= r->rule->cells.end)
        link = &fell_match_at(r->grid, *link)->next;
    return link;
}

/* The cell of that match if it is the rule's, else 0. */
static uint32_t own_cell(const reviser *r, uint32_t match)
{
    const uint32_t cell = match ? fell_match_at(r->grid, match)->cell : 0;
    return cell >= r->rule->cells.first ? cell : 0;
}

/* The link to the first match that was made before the visit `now`. */
static uint32_t *link_before(const reviser *r, uint32_t hex, visit_key now)
{
    uint32_t *link = link_to_rule(r, hex);
    while (own_cell(r, *link) &&
           key_of(r, anchor_of(r, &r->grid->table->cells[own_cell(r, *link)], hex)) >= now)
        link = &fell_match_at(r->grid, *link)->next;
    return link;
}

/* The link to the cell's match on that hex, or NULL. */
static uint32_t *link_to_cell(const reviser *r, uint32_t hex, const fell_rule_cell *cell)
{
    for (uint32_t *link = link_to_rule(r, hex); own_cell(r, *link);
         link = &fell_match_at(r->grid, *link)->next)
        if (own_cell(r, *link) == cell - r->grid->table->cells)
            return link;
    return NULL;
}

static bool is_applied(const reviser *r, fell_hex_pos anchor)
{
    for (const fell_rule_cell *cell = r->first; cell < r->end; cell++) {
        const uint32_t hex = fell_match_grid_hex(r->grid, anchor, cell);
        if (fell_cell_is_recorded(cell))
            return hex != FELL_NO_HEX && link_to_cell(r, hex, cell);
    }
    return false;
}

/* Plans the visits from `earliest` on that look at that hex: at its code, or only at its flags. */
static void plan_around(reviser *r, uint32_t hex, bool for_code, visit_key earliest)
{
    const fell_match_grid *grid = r->grid;
    for (const fell_rule_cell *cell = r->first; cell < r->end; cell++) {
        if (!(for_code || cell->no_flag.first < cell->no_flag.end ||
              cell->has_flag.first < cell->has_flag.end) ||
            !fell_match_grid_code_fits(grid, grid->codes[hex], cell->pattern))
            continue;
        const fell_hex_pos anchor = anchor_of(r, cell, hex);
        if (fell_match_grid_terrain_fits(grid, r->rule, anchor) &&
            fell_rule_allows(r->rule, anchor) &&
            fell_match_grid_is_visited(grid, fell_match_grid_hex(grid, anchor, r->pivot)) &&
            key_of(r, anchor) >= earliest)
            enqueue(&r->queue, key_of(r, anchor));
    }
}

static void touch(reviser *r, uint32_t hex)
{
    if (!mark(r, hex, IS_TOUCHED, r->touched))
        return;
    for (uint32_t at = *link_to_rule(r, hex); own_cell(r, at);
         at = fell_match_at(r->grid, at)->next)
        g_array_append_val(r->before, fell_match_at(r->grid, at)->cell);
    g_array_append_val(r->before, (uint32_t){0});
}

/* Applies the rule there or takes it back, and plans the visits from `earliest` on that can tell.
 */
static void toggle(reviser *r, fell_hex_pos anchor, visit_key earliest)
{
    fell_match_grid *grid = r->grid;
    for (const fell_rule_cell *cell = r->end; cell-- > r->first;) {
        const uint32_t hex = fell_match_grid_hex(grid, anchor, cell);
        if (!fell_cell_is_recorded(cell))
            continue;

        assert(hex != FELL_NO_HEX);
        touch(r, hex);
        uint32_t *link = link_to_cell(r, hex, cell);
        if (link) {
            fell_match_remove(grid, link);
        } else {
            const uint32_t match =
                fell_match_create(grid, hex, (uint32_t)(cell - grid->table->cells));
            fell_match_link(grid, match, link_before(r, hex, key_of(r, anchor)));
        }
        if (cell->flag_bits)
            plan_around(r, hex, false, earliest);
    }
}

/* With a new code, a visit may also have another place in the order, so none of them can stay. */
static void start_over(reviser *r, uint32_t hex)
{
    for (const fell_rule_cell *cell = r->first; cell < r->end; cell++)
        if (is_applied(r, anchor_of(r, cell, hex)))
            toggle(r, anchor_of(r, cell, hex), 0);
    plan_around(r, hex, true, 0);
}

static void visit(reviser *r, visit_key now)
{
    const fell_hex_pos anchor = anchor_of(r, r->pivot, fell_heap_key_index(now));
    bool applies = true;
    for (const fell_rule_cell *cell = r->first; cell < r->end && applies; cell++) {
        const uint32_t hex = fell_match_grid_hex(r->grid, anchor, cell);
        applies = fell_match_grid_flags_fit(r->grid, hex, *link_before(r, hex, now), cell);
    }
    if (applies != is_applied(r, anchor))
        toggle(r, anchor, now + 1);
}

/* Marks a touched hex if its cells differ from `old`. Returns the start of the next hex's. */
static const uint32_t *compare(reviser *r, uint32_t hex, const uint32_t *old)
{
    const fell_rule_cell *cells = r->grid->table->cells;
    bool differs = false;
    bool shows = false;
    for (uint32_t at = *link_to_rule(r, hex), own; (own = own_cell(r, at)) || *old;) {
        differs |= own != *old;
        shows |= (own && cells[own].shows) || (*old && cells[*old].shows);
        at = own ? fell_match_at(r->grid, at)->next : at;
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
    fell_match_grid *grid = r->grid;
    const fell_rule_cell *cells = grid->table->cells;
    const fell_rule_cell *old_pivot = &cells[grid->pivots[number]];

    r->rule = &grid->table->rules[number];
    grid->pivots[number] = fell_match_grid_pivot(grid, r->rule);
    r->pivot = &cells[grid->pivots[number]];
    r->first = &cells[r->rule->cells.first];
    r->end = &cells[r->rule->cells.end];
    if (old_counts[old_pivot->pattern] == 0 && grid->counts[r->pivot->pattern] == 0)
        return;

    /* Another pivot means another order of visits, all over the map. */
    for (int32_t hex = 0; r->pivot != old_pivot && hex < grid->width * grid->height; hex++)
        start_over(r, (uint32_t)hex);
    for (size_t i = 0; i < r->dirty->len; i++) {
        if (i < r->edited)
            start_over(r, g_array_index(r->dirty, uint32_t, i));
        else
            plan_around(r, g_array_index(r->dirty, uint32_t, i), false, 0);
    }

    for (visit_key last = UINT64_MAX; r->queue.count > 0;) {
        const visit_key now = fell_heap_pop(&r->queue);
        assert(last == UINT64_MAX || now >= last); /* A visit only plans later ones. */
        if (now != last)
            visit(r, now);
        last = now;
    }
    if (r->touched->len == 0)
        return;

    /* Only now is it known which hexes ended up with other matches than before. */
    const uint32_t *old = (const uint32_t *)(void *)r->before->data;
    for (size_t i = 0; i < r->touched->len; i++)
        old = compare(r, g_array_index(r->touched, uint32_t, i), old);
    g_array_set_size(r->touched, 0);
    g_array_set_size(r->before, 0);
}

void fell_match_grid_revise(fell_match_grid *grid, uint32_t *codes, GArray *changed)
{
    const uint32_t size = (uint32_t)grid->width * (uint32_t)grid->height;
    const uint32_t pattern_count = grid->table->patterns->len;
    g_autofree uint32_t *old_codes = grid->codes;
    g_autofree uint32_t *old_counts = g_memdup2(grid->counts, pattern_count * sizeof *old_counts);
    g_autofree uint8_t *states = g_new0(uint8_t, size);
    g_autoptr(GArray) dirty = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) touched = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    reviser r = {grid, states, dirty, changed, .touched = touched, before};

    grid->codes = codes;
    for (uint32_t hex = 0; hex < size; hex++) {
        if (codes[hex] == old_codes[hex])
            continue;
        mark(&r, hex, IS_DIRTY, dirty);
        mark(&r, hex, IS_CHANGED, changed);
        for (uint32_t i = 0; i < pattern_count; i++)
            grid->counts[i] += (uint32_t)(fell_match_grid_code_fits(grid, codes[hex], i) -
                                          fell_match_grid_code_fits(grid, old_codes[hex], i));
    }

    r.edited = dirty->len;
    for (uint32_t rule = 0; r.edited > 0 && rule < grid->table->rule_count; rule++)
        revise_rule(&r, rule, old_counts);
    g_free(r.queue.items);
}
