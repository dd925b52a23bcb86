#include "map/stash.h"

#include "map/model.h"

#include <fellmap/internal/error.h>

fell_status fell_stash_open(const fell_view *view, size_t count, fell_stash *stash, fell_error *err)
{
    fell_store *store = view->map->store;
    fell_stash_slot *slots = fell_alloc_zeroed(&store->allocator, count, sizeof *slots);
    if (!slots)
        return FELL_FAIL_MEMORY(err);
    *stash = (fell_stash){store, slots, count};
    return FELL_OK;
}

void fell_stash_close(fell_stash *stash)
{
    if (!stash->slots)
        return;
    for (size_t i = 0; i < stash->count; i++)
        fell_stash_put(stash, i, NULL, 0, NULL);
    fell_free(&stash->store->allocator, stash->slots);
    *stash = (fell_stash){0};
}

fell_status fell_stash_put(const fell_stash *stash, size_t slot, const void *data, size_t size,
                           fell_error *err)
{
    const fell_store *store = stash->store;
    fell_stash_slot *at = &stash->slots[slot];
    if (at->size > 0)
        store->shelves->drop(store->self, at->ref);
    at->size = 0;
    if (size > 0)
        FELL_TRY(store->shelves->add_scratch(store->self, data, size, &at->ref, err));
    at->size = size;
    return FELL_OK;
}

fell_status fell_stash_get(const fell_stash *stash, size_t slot, void *data, fell_error *err)
{
    const fell_stash_slot at = stash->slots[slot];
    return at.size > 0
               ? stash->store->shelves->read_scratch(stash->store->self, at.ref, data, at.size, err)
               : FELL_OK;
}
