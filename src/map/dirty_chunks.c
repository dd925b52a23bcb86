/* Copy on write: the chunks that an edit has touched. */
#include "map/model.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

/* 80 MiB: enough for a row of chunks in two planes of the widest map. */
enum {
    MAX_OPEN_CHUNKS = 640
};

static const fell_rect whole_chunk = {0, 0, FELL_CHUNK_SIDE, FELL_CHUNK_SIDE};

fell_dirty_chunk *fell_dirty_chunks_find(const fell_edit *edit, fell_chunk_key key)
{
    const uint64_t number = fell_table_get(&edit->dirty_numbers, key);
    return number ? &edit->dirty_chunks.items[number - 1] : NULL;
}

static fell_status find_or_start(fell_edit *edit, fell_chunk_key key, fell_dirty_chunk **dirty,
                                 fell_error *err)
{
    fell_store *store = edit->map->store;
    *dirty = fell_dirty_chunks_find(edit, key);
    if (*dirty)
        return FELL_OK;
    fell_chunk_ref current;
    FELL_TRY(store->chunk_ops->find(store->self, key, &current, err));
    if (!FELL_RESERVE(&store->allocator, &edit->dirty_chunks, 1) ||
        !fell_table_reserve(&edit->dirty_numbers, &store->allocator, 1))
        return FELL_FAIL_MEMORY(err);
    *dirty = &edit->dirty_chunks.items[edit->dirty_chunks.count++];
    **dirty = (fell_dirty_chunk){.change = {.key = key, .before = current, .after = current}};
    fell_table_set(&edit->dirty_numbers, key, edit->dirty_chunks.count);
    return FELL_OK;
}

static void settle(fell_store *store, fell_dirty_chunk *dirty, fell_chunk_ref ref)
{
    if (dirty->change.after != dirty->change.before)
        fell_store_drop(store, dirty->change.after);
    dirty->change.after = ref;
    fell_free(&store->allocator, dirty->values);
    dirty->values = NULL;
}

/* Painting a cell with what it already holds must not cost an undo step. */
static fell_status is_unchanged(fell_store *store, const fell_dirty_chunk *dirty, bool *unchanged,
                                fell_error *err)
{
    const fell_rect touched = dirty->change.touched;
    uint16_t row[FELL_CHUNK_SIDE];
    *unchanged = true;
    for (int32_t y = touched.y; *unchanged && y < touched.y + touched.height; y++) {
        const fell_rect part = {touched.x, y, touched.width, 1};
        FELL_TRY(fell_store_read(store, dirty->change.before, part, row, FELL_CHUNK_SIDE, err));
        *unchanged = memcmp(row, dirty->values + fell_values_offset(part.x, y, FELL_CHUNK_SIDE),
                            (size_t)part.width * sizeof *row) == 0;
    }
    return FELL_OK;
}

fell_status fell_dirty_chunks_spill(fell_edit *edit, fell_error *err)
{
    fell_store *store = edit->map->store;
    for (size_t i = 0; i < edit->opened.count; i++) {
        fell_dirty_chunk *dirty = &edit->dirty_chunks.items[edit->opened.items[i]];
        if (!dirty->values)
            continue;
        bool unchanged;
        fell_chunk_ref ref = dirty->change.before;
        FELL_TRY(is_unchanged(store, dirty, &unchanged, err));
        if (!unchanged)
            FELL_TRY(fell_store_add(store, dirty->change.key, dirty->values, &ref, err));
        settle(store, dirty, ref);
    }
    edit->opened.count = 0;
    return FELL_OK;
}

static fell_status copy_for_writing(fell_edit *edit, fell_dirty_chunk *dirty, fell_error *err)
{
    fell_store *store = edit->map->store;
    if (edit->opened.count >= MAX_OPEN_CHUNKS)
        FELL_TRY(fell_dirty_chunks_spill(edit, err));
    if (!FELL_RESERVE(&store->allocator, &edit->opened, 1))
        return FELL_FAIL_MEMORY(err);

    uint16_t *values = fell_alloc(&store->allocator, FELL_CHUNK_VALUES, sizeof *values);
    if (!values)
        return FELL_FAIL_MEMORY(err);

    const fell_status status =
        fell_store_read(store, dirty->change.after, whole_chunk, values, FELL_CHUNK_SIDE, err);
    if (status != FELL_OK) {
        fell_free(&store->allocator, values);
        return status;
    }

    dirty->values = values;
    edit->opened.items[edit->opened.count++] = (size_t)(dirty - edit->dirty_chunks.items);
    return FELL_OK;
}

fell_status fell_dirty_chunks_open(fell_edit *edit, fell_chunk_key key, fell_rect part,
                                   uint16_t **values, fell_error *err)
{
    fell_dirty_chunk *dirty;
    FELL_TRY(find_or_start(edit, key, &dirty, err));
    if (!dirty->values)
        FELL_TRY(copy_for_writing(edit, dirty, err));
    dirty->change.touched = fell_rect_union(dirty->change.touched, part);
    *values = dirty->values + fell_values_offset(part.x, part.y, FELL_CHUNK_SIDE);
    return FELL_OK;
}

fell_status fell_dirty_chunks_replace(fell_edit *edit, fell_chunk_key key, fell_chunk_ref ref,
                                      fell_error *err)
{
    fell_dirty_chunk *dirty;
    const fell_status status = find_or_start(edit, key, &dirty, err);
    if (status != FELL_OK) {
        fell_store_drop(edit->map->store, ref);
        return status;
    }
    settle(edit->map->store, dirty, ref);
    dirty->change.touched = whole_chunk;
    return FELL_OK;
}

void fell_dirty_chunks_release(fell_edit *edit, bool committed)
{
    fell_store *store = edit->map->store;
    for (size_t i = 0; !committed && i < edit->dirty_chunks.count; i++)
        settle(store, &edit->dirty_chunks.items[i], edit->dirty_chunks.items[i].change.before);
    fell_free(&store->allocator, edit->dirty_chunks.items);
    fell_free(&store->allocator, edit->opened.items);
    fell_table_release(&edit->dirty_numbers, &store->allocator);
}
