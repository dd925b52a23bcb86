/* Numbered blocks of working data that may outgrow memory. They live as the map's chunks do. */
#ifndef FELL_MAP_STASH_H
#define FELL_MAP_STASH_H

#include <fellmap/internal/archive.h>

typedef struct fell_stash_slot {
    fell_chunk_ref ref;
    size_t size;
} fell_stash_slot;

/* All zeros is a closed one. Threads may use different slots at once, or read the same. */
typedef struct fell_stash {
    struct fell_store *store;
    fell_stash_slot *slots;
    size_t count;
} fell_stash;

fell_status fell_stash_open(const fell_view *view, size_t count, fell_stash *stash,
                            fell_error *err);
void fell_stash_close(fell_stash *stash);

/* Replaces what the slot held. A size of 0 empties it. */
fell_status fell_stash_put(const fell_stash *stash, size_t slot, const void *data, size_t size,
                           fell_error *err);
/* Copies all of the slot's `size` bytes. */
fell_status fell_stash_get(const fell_stash *stash, size_t slot, void *data, fell_error *err);

#endif
