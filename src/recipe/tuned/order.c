/*
 * Turns operator chains into terms. Within a run of one operator the order is free, so the terms
 * that settle the most cells for the least work go first.
 */
#include "recipe/tuned/plan.h"

#include <math.h>
#include <stdlib.h>

static double shape_chance(const fell_layer *layer)
{
    switch (layer->algorithm) {
    case FELL_ALGO_SOLID:
        return 1;
    case FELL_ALGO_RNDALL:
        return fell_shape_rndall(layer);
    case FELL_ALGO_RANDOM:
    case FELL_ALGO_RNDCHECKER:
        return 1 / fabs(layer->a + 2.0);
    case FELL_ALGO_BOZO: {
        /* The chance that a product of two uniform numbers passes this share of its maximum. */
        const double share = fmin(fmax((layer->a + 10.0) / 50, 0.001), 1);
        return 1 - share + share * log(share);
    }
    default:
        return 0.5;
    }
}

static double share_of(int32_t part, int32_t whole)
{
    return whole > 0 ? fmin(fmax((double)part / whole, 0), 1) : 1;
}

static fell_term probe_term(const fell_probe *probe)
{
    const fell_layer *layer = probe->layer;
    const fell_rect outer = layer->parent ? layer->parent->box : layer->box;
    const double covered =
        share_of(layer->box.width, outer.width) * share_of(layer->box.height, outer.height);
    double chance = covered * shape_chance(layer);
    if (layer->invert)
        chance = (layer->loose ? 1 : covered) - chance;
    return (fell_term){
        .joined_by = layer->joined_by,
        .probe = probe,
        .cost = probe->cost * covered,
        .chance = chance,
    };
}

/* The work that a term takes for each cell that it settles. */
static double rank(const fell_term *term)
{
    const double settled = term->joined_by == FELL_OP_AND ? 1 - term->chance : term->chance;
    return (term->cost + 0.001) / (settled + 0.001);
}

static int compare_ranks(const void *a, const void *b)
{
    return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

static size_t run_start(const fell_term *terms, size_t end)
{
    size_t start = end - 1;
    while (start > 0 && terms[start - 1].joined_by == terms[end - 1].joined_by)
        start--;
    return start;
}

/* At least two terms, as one. */
static fell_term fold(fell_term *terms, size_t count)
{
    terms[0].joined_by = terms[1].joined_by;
    for (size_t end = count, start; end > 0; end = start) {
        start = run_start(terms, end);
        qsort(terms + start, end - start, sizeof *terms, compare_ranks);
    }

    fell_term all = {.terms = terms, .count = count, .cost = terms->cost, .chance = terms->chance};
    for (const fell_term *term = terms + 1; term < terms + count; term++) {
        const double both = all.chance * term->chance;
        if (term->joined_by == FELL_OP_AND) {
            all.cost += all.chance * term->cost;
            all.chance = both;
        } else if (term->joined_by == FELL_OP_OR) {
            all.cost += (1 - all.chance) * term->cost;
            all.chance += term->chance - both;
        } else {
            all.cost += term->cost;
            all.chance += term->chance - 2 * both;
        }
    }
    return all;
}

/* Makes all before the last run one term of that run, so that `(a | b) & c` can start with c. */
static fell_term arrange(fell_term *terms, size_t count)
{
    if (count == 1)
        return terms[0];
    const size_t start = run_start(terms, count);
    if (start < 2)
        return fold(terms, count);
    terms[count] = fold(terms, start);
    terms[count].joined_by = terms[start].joined_by;
    return fold(terms + start, count - start + 1);
}

/* The inner chains are ready. Returns how many of `terms` it used. */
static size_t prepare_chain(fell_plan *plan, const fell_layer *last, fell_term *terms)
{
    fell_chain *chain = &plan->chains[fell_plan_index(plan, last)];
    size_t count = 0;
    for (const fell_layer *member = last->chain; member != last->next; member = member->next) {
        terms[count++] = probe_term(&plan->probes[fell_plan_index(plan, member)]);
        for (const fell_layer *child = member->first_child; child; child = child->next) {
            const fell_chain *inner = &plan->chains[fell_plan_index(plan, child)];
            chain->paints |= inner->paints;
            chain->cached |= child->algorithm == FELL_ALGO_BORDER;
            /* Nothing ever asks for the result of an active group. */
            if (!member->active && fell_layer_ends_chain(child)) {
                terms[count] = inner->test;
                terms[count++].joined_by = FELL_OP_OR;
            }
        }
    }

    chain->paints |= last->active && !last->mask;
    chain->test = arrange(terms, count);
    return count + 1;
}

/* Returns the first term that is still free. */
static fell_term *prepare_chains(fell_plan *plan, const fell_layer *first, fell_term *terms)
{
    for (const fell_layer *layer = first; layer; layer = layer->next) {
        terms = prepare_chains(plan, layer->first_child, terms);
        if (fell_layer_ends_chain(layer))
            terms += prepare_chain(plan, layer, terms);
    }
    return terms;
}

void fell_plan_order_chains(fell_plan *plan)
{
    prepare_chains(plan, plan->scene->layers, plan->terms);
}
