/* A record sits in the chunk table like a chunk, so edits and history need nothing more for it. */
#include "map/model.h"

#include <fellmap/internal/error.h>

#include <string.h>

static fell_chunk_key key_of(fell_record record)
{
    return fell_chunk_key_of(FELL_RECORD_KEY_SPACE, (int32_t)record, 0);
}

bool fell_view_has_record(const fell_view *view, fell_record record)
{
    fell_chunk_ref ref;
    return fell_view_find(view, key_of(record), &ref, NULL) != FELL_OK || ref != 0;
}

fell_status fell_view_record(const fell_view *view, fell_record record, fell_bytes *bytes,
                             fell_error *err)
{
    fell_store *store = view->map->store;
    fell_chunk_ref ref;
    *bytes = (fell_bytes){0};
    FELL_TRY(fell_view_find(view, key_of(record), &ref, err));
    return fell_chunk_is_uniform(ref)
               ? FELL_OK
               : store->chunk_ops->read_record(store->self, ref, &store->allocator, bytes, err);
}

void fell_view_release_record(const fell_view *view, fell_bytes *bytes)
{
    fell_free(&view->map->store->allocator, bytes->data);
    *bytes = (fell_bytes){0};
}

fell_status fell_edit_set_record(fell_edit *edit, fell_record record, const void *data, size_t size,
                                 fell_error *err)
{
    fell_bytes old;
    FELL_TRY(fell_view_record(&edit->view, record, &old, err));
    const bool is_same = old.size == size && (size == 0 || memcmp(old.data, data, size) == 0);
    fell_view_release_record(&edit->view, &old);
    if (is_same)
        return FELL_OK;
    fell_store *store = edit->map->store;
    fell_chunk_ref ref = 0;
    if (size > 0)
        FELL_TRY(store->chunk_ops->add_record(store->self, data, size, &ref, err));
    return fell_dirty_chunks_replace(edit, key_of(record), ref, err);
}
