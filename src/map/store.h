/*
 * Where a map's chunks, chunk table and history live. Views and edits know only this interface.
 * It asks for one chunk or one step at a time, so a store on disk need not load the rest.
 */
#ifndef FELL_MAP_STORE_H
#define FELL_MAP_STORE_H

#include "base/names.h"
#include "map/chunk.h"

/* One committed edit. */
typedef struct fell_step {
    char *label;
    FELL_ARRAY(fell_chunk_change) changes;
    /* The header that is not current: taking the step either way swaps it with the store's. */
    fell_header other;
} fell_step;

typedef struct fell_store fell_store;

/* These run alone. */
typedef struct fell_store_ops {
    /*
     * All or nothing: forgets the redo steps, takes `step` forward and appends it to the history,
     * along with any new palette entries. On success the store owns what `step` held.
     */
    fell_status (*commit)(fell_store *store, fell_step *step, fell_error *err);
    /* The label of the next step in that direction, or NULL. */
    const char *(*peek)(const fell_store *store, fell_direction direction);
    /* Takes the next step in that direction, which exists. */
    fell_status (*travel)(fell_store *store, fell_direction direction, fell_error *err);
    fell_status (*clear_history)(fell_store *store, fell_error *err);
    void (*destroy)(fell_store *store);
} fell_store_ops;

/* What every store keeps in memory. It is the first member of a store's own struct. */
struct fell_store {
    const fell_store_ops *ops;
    const fell_chunk_ops *chunk_ops;
    void *self; /* For `chunk_ops`. */
    fell_allocator allocator;
    fell_header header;
    fell_names palette;
    fell_names location_names;
    const fell_step *last_taken; /* By commit or travel. NULL if the history is cleared. */
    bool keeps_overviews;
    bool is_from_file; /* So its terrain may lie outside the palette. */
};

/* NULL when memory runs out. */
fell_store *fell_memory_store_create(const fell_allocator *allocator, uint64_t history_bytes);

/* Gives an empty store its header and its first palette entry. */
fell_status fell_store_start(fell_store *store, const fell_map_desc *desc, fell_error *err);

/* These three also handle uniform chunks, which never reach a store. */
fell_status fell_store_read(fell_store *store, fell_chunk_ref ref, fell_rect part, uint16_t *values,
                            size_t stride, fell_error *err);
fell_status fell_store_add(fell_store *store, fell_chunk_key key, const uint16_t *values,
                           fell_chunk_ref *ref, fell_error *err);
void fell_store_drop(fell_store *store, fell_chunk_ref ref);

void fell_store_destroy(fell_store *store);

/* Frees the step's own memory, not its chunks. */
void fell_step_release(fell_step *step, const fell_allocator *allocator);

#endif
