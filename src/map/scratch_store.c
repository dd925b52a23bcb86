#include "map/scratch_store.h"

#include "map/model.h"

#include <fellmap/internal/error.h>

fell_status fell_scratch_store_open(const fell_view *view, size_t count,
                                    fell_scratch_store *scratch, fell_error *err)
{
    fell_store *store = view->map->store;
    fell_scratch_store_slot *slots = fell_alloc_zeroed(&store->allocator, count, sizeof *slots);
    if (!slots)
        return FELL_FAIL_MEMORY(err);
    *scratch = (fell_scratch_store){store, slots, count};
    return FELL_OK;
}

void fell_scratch_store_close(fell_scratch_store *scratch)
{
    if (!scratch->slots)
        return;
    for (size_t i = 0; i < scratch->count; i++)
        fell_scratch_store_put(scratch, i, NULL, 0, NULL);
    fell_free(&scratch->store->allocator, scratch->slots);
    *scratch = (fell_scratch_store){0};
}

fell_status fell_scratch_store_put(const fell_scratch_store *scratch, size_t slot, const void *data,
                                   size_t size, fell_error *err)
{
    const fell_store *store = scratch->store;
    fell_scratch_store_slot *at = &scratch->slots[slot];
    if (at->size > 0)
        store->chunk_ops->drop(store->self, at->ref);
    at->size = 0;
    if (size > 0)
        FELL_TRY(store->chunk_ops->add_scratch(store->self, data, size, &at->ref, err));
    at->size = size;
    return FELL_OK;
}

fell_status fell_scratch_store_get(const fell_scratch_store *scratch, size_t slot, void *data,
                                   fell_error *err)
{
    const fell_scratch_store_slot at = scratch->slots[slot];
    return at.size > 0 ? scratch->store->chunk_ops->read_scratch(scratch->store->self, at.ref, data,
                                                                 at.size, err)
                       : FELL_OK;
}
