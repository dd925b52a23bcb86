/*
 * The best-first search behind paths, balance, roads and streams: Dijkstra's, or A* if a priority
 * includes an estimate of the rest of the way. It keeps the cheapest known cost of each cell and
 * the queue of cells to go on from. Its user says what a move is:
 *
 *     reserve and offer the start;
 *     while (fell_search_next(search, &cell))
 *         reserve and offer each move from `cell`;
 *
 * The queue is of one of two kinds. A ring of buckets, one for each priority, takes constant time
 * (Dial's algorithm). It needs each priority to be at least that of the cell last taken, and to
 * exceed it by less than the ring's span. Of equal cells it gives the latest first. A heap takes
 * any priority at any time, and of equal cells gives the lowest first.
 */
#ifndef FELL_WALK_SEARCH_H
#define FELL_WALK_SEARCH_H

#include "base/memory.h"

#include <fellmap/internal/heap.h>

#define FELL_UNREACHED UINT32_MAX
/* In place of a span. The priorities must then be the costs. */
#define FELL_SEARCH_HEAP 0

/* An entry of a bucket. Links are indices of nodes, and 0 ends a list. */
typedef struct fell_search_node {
    uint32_t cell, cost, next;
} fell_search_node;

typedef struct fell_search {
    fell_allocator allocator;
    size_t cell_count;
    uint32_t *costs; /* For each cell, or FELL_UNREACHED. */

    /* The cells that have a cost. Past its capacity it is as quick to reset them all. */
    FELL_ARRAY(uint32_t) touched;

    fell_heap heap;

    uint32_t span;      /* The number of buckets. */
    uint32_t *buckets;  /* The first node of each. */
    uint64_t *occupied; /* A bit for each that may hold one. */
    uint32_t current;   /* The one that was last taken from. */
    size_t queued;
    FELL_ARRAY(fell_search_node) nodes;
    uint32_t free_node;
} fell_search;

/*
 * `span` is a power of two from 64 up, or FELL_SEARCH_HEAP. False when memory runs out. Release the
 * search whatever the outcome.
 */
bool fell_search_init(fell_search *search, const fell_allocator *allocator, size_t cell_count,
                      uint32_t span);
void fell_search_release(fell_search *search);
/* Forgets all costs and empties the queue, in a time that follows the cells that were reached. */
void fell_search_reset(fell_search *search);

/* For the functions below. */
bool fell_search_grow(fell_search *search, size_t offers);
void fell_search_advance(fell_search *search);

/* Makes room for that many offers. False when memory runs out. */
static inline bool fell_search_reserve(fell_search *search, size_t offers)
{
    const size_t room = search->span ? search->nodes.capacity - search->nodes.count
                                     : search->heap.capacity - search->heap.count;
    return offers <= room || fell_search_grow(search, offers);
}

/* Queues a cell at a cost that is lower than the one that it has. */
static inline void fell_search_offer(fell_search *search, uint32_t cell, uint32_t cost,
                                     uint32_t priority)
{
    assert(cost < search->costs[cell]);
    if (search->touched.count < search->touched.capacity)
        search->touched.items[search->touched.count++] = cell;
    search->costs[cell] = cost;
    if (!search->span) {
        fell_heap_push(&search->heap, fell_heap_key(cost, cell));
        return;
    }

    uint32_t node = search->free_node;
    if (node)
        search->free_node = search->nodes.items[node].next;
    else
        node = (uint32_t)search->nodes.count++;

    const uint32_t bucket = priority & (search->span - 1);
    search->nodes.items[node] = (fell_search_node){cell, cost, search->buckets[bucket]};
    search->buckets[bucket] = node;
    search->occupied[bucket / 64] |= UINT64_C(1) << bucket % 64;
    search->queued++;
}

/*
 * Takes the cell with the lowest priority, or returns false if there is none. It passes over the
 * entries of cells that were later offered for less.
 */
static inline bool fell_search_next(fell_search *search, uint32_t *cell)
{
    while (search->queued > 0) {
        if (!search->buckets[search->current])
            fell_search_advance(search);
        const uint32_t node = search->buckets[search->current];
        const fell_search_node taken = search->nodes.items[node];
        search->buckets[search->current] = taken.next;
        search->nodes.items[node].next = search->free_node;
        search->free_node = node;
        search->queued--;

        *cell = taken.cell;
        if (taken.cost == search->costs[taken.cell])
            return true;
    }

    while (search->heap.count > 0) {
        const uint64_t key = fell_heap_pop(&search->heap);
        *cell = fell_heap_key_index(key);
        if (fell_heap_key_priority(key) == search->costs[*cell])
            return true;
    }
    return false;
}

#endif
