/* Numbered blocks of working data that may outgrow memory. They live as the map's chunks do. */
#ifndef FELL_MAP_SCRATCH_STORE_H
#define FELL_MAP_SCRATCH_STORE_H

#include <fellmap/internal/archive.h>

typedef struct fell_scratch_store_slot {
    fell_chunk_ref ref;
    size_t size;
} fell_scratch_store_slot;

/* All zeros is a closed one. Threads may use different slots at once, or read the same. */
typedef struct fell_scratch_store {
    struct fell_store *store;
    fell_scratch_store_slot *slots;
    size_t count;
} fell_scratch_store;

fell_status fell_scratch_store_open(const fell_view *view, size_t count,
                                    fell_scratch_store *scratch, fell_error *err);
void fell_scratch_store_close(fell_scratch_store *scratch);

/* Replaces what the slot held. A size of 0 empties it. */
fell_status fell_scratch_store_put(const fell_scratch_store *scratch, size_t slot, const void *data,
                                   size_t size, fell_error *err);
/* Copies all of the slot's `size` bytes. */
fell_status fell_scratch_store_get(const fell_scratch_store *scratch, size_t slot, void *data,
                                   fell_error *err);

#endif
