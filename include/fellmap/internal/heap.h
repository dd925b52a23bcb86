/**
 * A binary min-heap of 64-bit keys: the priority queue of every search in the library.
 *
 * An entry is just its key. Most users put a priority in the high half and the index of a cell in
 * the low half, with fell_heap_key. Entries of equal priority then pop in the order of their
 * indices, however they were pushed.
 *
 * The heap never allocates. Its owner points `items` at a buffer that is known to be large enough,
 * or grows it before a push. The fields are those of a FELL_ARRAY, so FELL_RESERVE can do that.
 */
#ifndef FELL_INTERNAL_HEAP_H
#define FELL_INTERNAL_HEAP_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

/** All zeros is an empty heap with no room. */
typedef struct fell_heap {
    uint64_t *items; /**< No item is less than its parent, which for `i` is at `(i - 1) / 2`. */
    size_t count;
    size_t capacity;
} fell_heap;

static inline uint64_t fell_heap_key(uint32_t priority, size_t index)
{
    assert(index <= UINT32_MAX);
    return (uint64_t)priority << 32 | index;
}

static inline uint32_t fell_heap_key_priority(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

static inline uint32_t fell_heap_key_index(uint64_t key)
{
    return (uint32_t)key;
}

/** The heap must have room for one more key. */
static inline void fell_heap_push(fell_heap *heap, uint64_t key)
{
    assert(heap->count < heap->capacity);
    uint64_t *items = heap->items;

    size_t hole = heap->count++;
    for (; hole > 0 && items[(hole - 1) / 2] > key; hole = (hole - 1) / 2)
        items[hole] = items[(hole - 1) / 2];
    items[hole] = key;
}

/** The smallest key. The heap must not be empty. */
static inline uint64_t fell_heap_peek(const fell_heap *heap)
{
    assert(heap->count > 0);
    return heap->items[0];
}

/** Removes the smallest key and returns it. The heap must not be empty. */
static inline uint64_t fell_heap_pop(fell_heap *heap)
{
    const uint64_t smallest = fell_heap_peek(heap);
    uint64_t *items = heap->items;
    const size_t count = --heap->count;
    const uint64_t last = items[count];

    /* The hole at the root sinks until the last key fits into it. That key still lies just past
     * the end, so every left child has a sibling to be compared with. */
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += items[child + 1] < items[child];
        if (last <= items[child])
            break;
        items[hole] = items[child];
    }
    items[hole] = last;
    return smallest;
}

#endif
