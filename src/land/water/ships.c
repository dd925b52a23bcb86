/*
 * Where ships can go. The smallest step is far steeper than 0.1%, so the rule holds for stretches:
 * each falls by less than one step plus 0.1% of its length. The excess of the worst stretch that
 * ends at a vertex is carried downstream, and a step that takes it to a whole step is a rapid.
 */
#include "land/water/network.h"

enum {
    STEP = 100000, /* The millimeters over which 0.1% makes one. */
    STRAIGHT_MM = 16000,
    DIAGONAL_MM = 22627,
    SHORTEST = 8, /* Calm steps in a row that make a reach. */
    RUN_BITS = 4, /* A downward value is the excess, above the calm steps that lead there. */
    RUN = (1 << RUN_BITS) - 1,
};

static uint32_t one_more(uint32_t run)
{
    return run < SHORTEST ? run + 1 : SHORTEST;
}

/* The value after the node's step, or 0 for a rapid. */
static uint32_t step_down(const fell_river_node *from, uint32_t value, const fell_river_node *to)
{
    const int64_t excess =
        fell_max64(0, (value >> RUN_BITS) + (int64_t)STEP * (from->level - to->level) -
                          (from->way % 2 ? DIAGONAL_MM : STRAIGHT_MM));
    return excess < STEP ? (uint32_t)excess << RUN_BITS | one_more(value & RUN) : 0;
}

static void arrive(uint32_t *value, uint32_t other)
{
    const int32_t excess = fell_max((int32_t)(*value >> RUN_BITS), (int32_t)(other >> RUN_BITS));
    *value =
        (uint32_t)(excess << RUN_BITS | fell_max((int32_t)(*value & RUN), (int32_t)(other & RUN)));
}

/* The calm steps from a node on. */
static uint32_t run_from(const fell_stretch *s, const fell_river_node *from, uint32_t value,
                         uint32_t to)
{
    return step_down(from, value, &s->nodes[to]) ? one_more(s->upward[to]) : 0;
}

static void meet_gates(const fell_stretch *s, size_t block, bool downward)
{
    for (size_t i = 0; i < s->around_count; i++) {
        for (size_t n = 0; n < s->around[i]->count; n++) {
            fell_gate *gate = &s->around[i]->items[n];
            if (gate->to_block != block)
                continue;
            const uint32_t value = atomic_load(&gate->downward);
            if (downward)
                arrive(&s->downward[gate->to_node],
                       step_down(&gate->from, value, &s->nodes[gate->to_node]));
            else
                fell_gate_tell(s, gate, false, run_from(s, &gate->from, value, gate->to_node));
        }
    }
}

void fell_sweep_ships(const void *user, const fell_stretch *stretch, size_t block)
{
    (void)user;
    const fell_stretch *s = stretch;
    meet_gates(s, block, true);
    for (size_t i = 0; i < s->count; i++) {
        const fell_river_node *node = &s->nodes[i];
        if (node->end == FELL_END_NODE)
            arrive(&s->downward[node->next],
                   step_down(node, s->downward[i], &s->nodes[node->next]));
        else if (node->end == FELL_END_GATE)
            fell_gate_tell(s, &s->own->items[node->next], true, s->downward[i]);
    }

    for (size_t i = s->count; i-- > 0;) {
        const fell_river_node *node = &s->nodes[i];
        if (node->end == FELL_END_NODE)
            s->upward[i] = run_from(s, node, s->downward[i], node->next);
        else if (node->end == FELL_END_GATE)
            s->upward[i] = atomic_load(&s->own->items[node->next].upward);
    }

    meet_gates(s, block, false);
    /* The vertex above a rapid is left out, which parts the reaches on its two sides. */
    for (size_t i = 0; i < s->count; i++)
        s->upward[i] = (s->upward[i] > 0 || s->nodes[i].end >= FELL_END_SEA) &&
                       s->upward[i] + (s->downward[i] & RUN) >= SHORTEST;
}
