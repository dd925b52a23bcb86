/*
 * The store that keeps everything in memory. Each chunk has one owner: the table if it is
 * current, else the step that would bring it back.
 */
#include "map/equal.h"
#include "map/store.h"

#include <fellmap/internal/error.h>

#include <string.h>

typedef uint16_t chunk_row[FELL_CHUNK_SIDE];

/* A run of equal rows is kept once, so that a map far smaller than a chunk stays small. */
typedef struct chunk {
    size_t bytes;
    uint8_t row_at[FELL_CHUNK_SIDE];
    chunk_row rows[];
} chunk;

typedef struct history_entry {
    fell_step step;
    uint64_t bytes; /* What forgetting the step would free while it can be undone. */
} history_entry;

typedef struct memory_store {
    fell_store base;
    fell_table chunks;
    FELL_ARRAY(history_entry) history;
    size_t oldest, position; /* Steps oldest..position-1 can be undone, later ones redone. */
    uint64_t undo_bytes, undo_limit;
} memory_store;

/* The top bit keeps a handle apart from the uniform values. */
static fell_chunk_ref ref_of(const chunk *stored)
{
    return (uint64_t)(uintptr_t)stored >> 1 | UINT64_C(1) << 63;
}

static chunk *chunk_of(fell_chunk_ref ref)
{
    return (chunk *)(uintptr_t)(ref << 1); // NOLINT(performance-no-int-to-ptr): a handle
}

static fell_status find_chunk(void *self, fell_chunk_key key, fell_chunk_ref *ref, fell_error *err)
{
    (void)err;
    *ref = fell_table_get(&((memory_store *)self)->chunks, key);
    return FELL_OK;
}

static fell_status read_chunk(void *self, fell_chunk_ref ref, fell_rect part, uint16_t *values,
                              size_t stride, fell_error *err)
{
    (void)self;
    (void)err;
    const chunk *stored = chunk_of(ref);
    for (int32_t y = 0; y < part.height; y++)
        memcpy(values + (size_t)y * stride, stored->rows[stored->row_at[part.y + y]] + part.x,
               (size_t)part.width * sizeof *values);
    return FELL_OK;
}

static fell_status add_chunk(void *self, fell_plane plane, const uint16_t *values,
                             fell_chunk_ref *ref, fell_error *err)
{
    (void)plane;
    const fell_store *base = self;
    uint8_t row_at[FELL_CHUNK_SIDE] = {0};
    for (size_t y = 1; y < FELL_CHUNK_SIDE; y++) {
        const uint16_t *row = values + y * FELL_CHUNK_SIDE;
        const bool differs = !fell_values_equal(row, row - FELL_CHUNK_SIDE, FELL_CHUNK_SIDE);
        row_at[y] = (uint8_t)(row_at[y - 1] + differs);
    }

    const size_t bytes = sizeof(chunk) + (row_at[FELL_CHUNK_SIDE - 1] + 1U) * sizeof(chunk_row);
    chunk *stored = fell_alloc(&base->allocator, 1, bytes);
    if (!stored)
        return FELL_FAIL_MEMORY(err);
    stored->bytes = bytes;
    memcpy(stored->row_at, row_at, sizeof row_at);
    for (size_t y = 0; y < FELL_CHUNK_SIDE; y++)
        if (y == 0 || row_at[y] != row_at[y - 1])
            memcpy(stored->rows[row_at[y]], values + y * FELL_CHUNK_SIDE, sizeof(chunk_row));
    *ref = ref_of(stored);
    return FELL_OK;
}

/* A record's bytes take the place of the rows. */
static fell_status add_record(void *self, const void *data, size_t size, fell_chunk_ref *ref,
                              fell_error *err)
{
    chunk *stored = fell_alloc(&((fell_store *)self)->allocator, 1, sizeof(chunk) + size);
    if (!stored)
        return FELL_FAIL_MEMORY(err);
    stored->bytes = sizeof(chunk) + size;
    memcpy(stored->rows, data, size);
    *ref = ref_of(stored);
    return FELL_OK;
}

static fell_status read_record(void *self, fell_chunk_ref ref, const fell_allocator *allocator,
                               fell_bytes *bytes, fell_error *err)
{
    (void)self;
    const size_t size = chunk_of(ref)->bytes - sizeof(chunk);
    uint8_t *data = fell_alloc(allocator, size, 1);
    if (!data)
        return FELL_FAIL_MEMORY(err);
    *bytes = (fell_bytes){memcpy(data, chunk_of(ref)->rows, size), size};
    return FELL_OK;
}

static fell_status read_scratch(void *self, fell_chunk_ref ref, void *data, size_t size,
                                fell_error *err)
{
    (void)self;
    (void)err;
    memcpy(data, chunk_of(ref)->rows, size);
    return FELL_OK;
}

static void drop_chunk(void *self, fell_chunk_ref ref)
{
    fell_free(&((fell_store *)self)->allocator, chunk_of(ref));
}

static void forget_step(memory_store *store, fell_step *step, fell_direction would_go)
{
    for (size_t i = 0; i < step->changes.count; i++) {
        const fell_chunk_change *change = &step->changes.items[i];
        fell_store_drop(&store->base, would_go == FELL_FORWARD ? change->after : change->before);
    }
    fell_step_release(step, &store->base.allocator);
}

static void forget_redo_steps(memory_store *store)
{
    while (store->history.count > store->position)
        forget_step(store, &store->history.items[--store->history.count].step, FELL_FORWARD);
}

static void forget_oldest_step(memory_store *store)
{
    history_entry *entry = &store->history.items[store->oldest++];
    store->undo_bytes -= entry->bytes;
    forget_step(store, &entry->step, FELL_BACKWARD);
}

/* Keeps the newest step whatever its size. There are no redo steps. */
static void trim_history(memory_store *store)
{
    while (store->undo_bytes > store->undo_limit && store->oldest + 1 < store->position)
        forget_oldest_step(store);
    const size_t kept = store->position - store->oldest;
    if (store->oldest > kept) {
        memcpy(store->history.items, store->history.items + store->oldest,
               kept * sizeof(history_entry));
        store->oldest = 0;
        store->position = store->history.count = kept;
    }
    store->base.last_taken = &store->history.items[store->position - 1].step;
}

static uint64_t undo_cost(const fell_step *step, const fell_header *old_header)
{
    uint64_t bytes = sizeof(history_entry) + step->changes.capacity * sizeof(fell_chunk_change) +
                     old_header->locations.capacity * sizeof(fell_location);
    for (size_t i = 0; i < step->changes.count; i++)
        if (!fell_chunk_is_uniform(step->changes.items[i].before))
            bytes += chunk_of(step->changes.items[i].before)->bytes;
    return bytes;
}

static fell_status travel(fell_store *base, fell_direction direction, fell_error *err)
{
    (void)err;
    memory_store *store = (memory_store *)base;
    const bool forward = direction == FELL_FORWARD;
    history_entry *entry = &store->history.items[forward ? store->position++ : --store->position];
    store->undo_bytes += forward ? entry->bytes : -entry->bytes;

    fell_step *step = &entry->step;
    for (size_t i = 0; i < step->changes.count; i++) {
        const fell_chunk_change *change = &step->changes.items[i];
        fell_table_set(&store->chunks, change->key, forward ? change->after : change->before);
    }

    const fell_header current = base->header;
    base->header = step->other;
    step->other = current;
    base->last_taken = step;
    return FELL_OK;
}

static fell_status commit(fell_store *base, fell_step *step, fell_error *err)
{
    memory_store *store = (memory_store *)base;
    /* The history moves last: once it has, `last_taken` must be set again. */
    if (!fell_table_reserve(&store->chunks, &base->allocator, step->changes.count) ||
        !FELL_RESERVE(&base->allocator, &store->history, 1))
        return FELL_FAIL_MEMORY(err);
    forget_redo_steps(store);
    store->history.items[store->history.count++] =
        (history_entry){*step, undo_cost(step, &base->header)};
    travel(base, FELL_FORWARD, err);
    trim_history(store);
    return FELL_OK;
}

static const char *peek(const fell_store *base, fell_direction direction)
{
    const memory_store *store = (const memory_store *)base;
    const history_entry *entries = store->history.items;
    if (direction == FELL_FORWARD)
        return store->position < store->history.count ? entries[store->position].step.label : NULL;
    return store->position > store->oldest ? entries[store->position - 1].step.label : NULL;
}

static fell_status clear_history(fell_store *base, fell_error *err)
{
    (void)err;
    memory_store *store = (memory_store *)base;
    forget_redo_steps(store);
    while (store->oldest < store->position)
        forget_oldest_step(store);
    store->oldest = store->position = store->history.count = 0;
    base->last_taken = NULL;
    return FELL_OK;
}

static void destroy(fell_store *base)
{
    memory_store *store = (memory_store *)base;
    const fell_allocator allocator = base->allocator;
    clear_history(base, NULL);
    for (size_t i = 0; i < store->chunks.capacity; i++)
        fell_store_drop(base, store->chunks.slots[i].value);
    fell_table_release(&store->chunks, &allocator);
    fell_free(&allocator, store->history.items);
    fell_free(&allocator, store);
}

fell_store *fell_memory_store_create(const fell_allocator *allocator, uint64_t history_bytes)
{
    static const fell_store_ops ops = {commit, peek, travel, clear_history, destroy};
    static const fell_chunk_ops chunk_ops = {find_chunk, read_chunk, add_chunk,  read_record,
                                             add_record, drop_chunk, add_record, read_scratch};
    memory_store *store = fell_alloc(allocator, 1, sizeof *store);
    if (!store)
        return NULL;
    *store = (memory_store){
        .base = {&ops, &chunk_ops, store, .allocator = *allocator},
        .undo_limit = history_bytes,
    };
    return &store->base;
}
