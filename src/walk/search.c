#include "walk/search.h"

#include <string.h>

enum {
    /* Resetting one listed cell takes about as long as this many in a row. */
    SWEEP_RATIO = 16,
};

static uint32_t lowest_bit(uint64_t word)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(word);
#else
    uint32_t bit = 0;
    while (!(word >> bit & 1))
        bit++;
    return bit;
#endif
}

bool fell_search_init(fell_search *search, const fell_allocator *allocator, size_t cell_count,
                      uint32_t span)
{
    assert(span % 64 == 0 && (span & (span - 1)) == 0);
    *search = (fell_search){.allocator = *allocator, .cell_count = cell_count, .span = span};
    search->costs = fell_alloc(allocator, cell_count, sizeof *search->costs);
    search->touched.capacity = cell_count / SWEEP_RATIO;
    search->touched.items =
        fell_alloc(allocator, search->touched.capacity, sizeof *search->touched.items);
    search->buckets = fell_alloc_zeroed(allocator, span, sizeof *search->buckets);
    search->occupied = fell_alloc_zeroed(allocator, span / 64, sizeof *search->occupied);
    if (!search->costs || !search->touched.items || !search->buckets || !search->occupied ||
        !FELL_RESERVE(allocator, &search->nodes, 1))
        return false;

    search->touched.count = search->touched.capacity;
    fell_search_reset(search);
    return true;
}

void fell_search_release(fell_search *search)
{
    FELL_FREE_ALL(&search->allocator, search->costs, search->touched.items, search->heap.items,
                  search->buckets, search->occupied, search->nodes.items);
    *search = (fell_search){0};
}

void fell_search_reset(fell_search *search)
{
    if (search->touched.count == search->touched.capacity)
        memset(search->costs, 0xFF, search->cell_count * sizeof *search->costs);
    else
        for (size_t i = 0; i < search->touched.count; i++)
            search->costs[search->touched.items[i]] = FELL_UNREACHED;
    search->touched.count = 0;

    for (uint32_t word = 0; word < search->span / 64; word++)
        for (uint64_t *bits = &search->occupied[word]; *bits; *bits &= *bits - 1)
            search->buckets[64 * word + lowest_bit(*bits)] = 0;
    search->current = 0;
    search->queued = 0;
    search->nodes.count = 1;
    search->free_node = 0;
    search->heap.count = 0;
}

bool fell_search_grow(fell_search *search, size_t offers)
{
    return search->span ? FELL_RESERVE(&search->allocator, &search->nodes, offers)
                        : FELL_RESERVE(&search->allocator, &search->heap, offers);
}

/* Leaves the current bucket, which is empty, for the next one around the ring that is not. */
void fell_search_advance(fell_search *search)
{
    assert(search->queued > 0);
    uint32_t word = search->current / 64;
    search->occupied[word] &= ~(UINT64_C(1) << search->current % 64);

    uint64_t bits = search->occupied[word] & UINT64_MAX << search->current % 64;
    while (!bits) {
        word = (word + 1) & (search->span / 64 - 1);
        bits = search->occupied[word];
    }
    search->current = 64 * word + lowest_bit(bits);
}
