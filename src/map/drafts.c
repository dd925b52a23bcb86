/* Copy on write: the chunks that an edit has touched. */
#include "map/model.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

/* 80 MiB: enough for a row of chunks in two planes of the widest map. */
enum {
    MOST_OPEN_CHUNKS = 640
};

static const fell_rect whole_chunk = {0, 0, FELL_CHUNK_SIDE, FELL_CHUNK_SIDE};

fell_draft *fell_drafts_find(const fell_edit *edit, fell_chunk_key key)
{
    const uint64_t number = fell_table_get(&edit->draft_numbers, key);
    return number ? &edit->drafts.items[number - 1] : NULL;
}

static fell_status find_or_start(fell_edit *edit, fell_chunk_key key, fell_draft **draft,
                                 fell_error *err)
{
    fell_store *store = edit->map->store;
    *draft = fell_drafts_find(edit, key);
    if (*draft)
        return FELL_OK;
    fell_chunk_ref current;
    FELL_TRY(store->shelves->find(store->self, key, &current, err));
    if (!FELL_RESERVE(&store->allocator, &edit->drafts, 1) ||
        !fell_table_reserve(&edit->draft_numbers, &store->allocator, 1))
        return FELL_FAIL_MEMORY(err);
    *draft = &edit->drafts.items[edit->drafts.count++];
    **draft = (fell_draft){.change = {.key = key, .before = current, .after = current}};
    fell_table_set(&edit->draft_numbers, key, edit->drafts.count);
    return FELL_OK;
}

static void settle(fell_store *store, fell_draft *draft, fell_chunk_ref ref)
{
    if (draft->change.after != draft->change.before)
        fell_store_drop(store, draft->change.after);
    draft->change.after = ref;
    fell_free(&store->allocator, draft->values);
    draft->values = NULL;
}

/* Painting a cell with what it already holds must not cost an undo step. */
static fell_status is_unchanged(fell_store *store, const fell_draft *draft, bool *unchanged,
                                fell_error *err)
{
    const fell_rect touched = draft->change.touched;
    uint16_t row[FELL_CHUNK_SIDE];
    *unchanged = true;
    for (int32_t y = touched.y; *unchanged && y < touched.y + touched.height; y++) {
        const fell_rect part = {touched.x, y, touched.width, 1};
        FELL_TRY(fell_store_read(store, draft->change.before, part, row, FELL_CHUNK_SIDE, err));
        *unchanged = memcmp(row, draft->values + fell_values_offset(part.x, y, FELL_CHUNK_SIDE),
                            (size_t)part.width * sizeof *row) == 0;
    }
    return FELL_OK;
}

fell_status fell_drafts_spill(fell_edit *edit, fell_error *err)
{
    fell_store *store = edit->map->store;
    for (size_t i = 0; i < edit->opened.count; i++) {
        fell_draft *draft = &edit->drafts.items[edit->opened.items[i]];
        if (!draft->values)
            continue;
        bool unchanged;
        fell_chunk_ref ref = draft->change.before;
        FELL_TRY(is_unchanged(store, draft, &unchanged, err));
        if (!unchanged)
            FELL_TRY(fell_store_add(store, draft->change.key, draft->values, &ref, err));
        settle(store, draft, ref);
    }
    edit->opened.count = 0;
    return FELL_OK;
}

static fell_status copy_for_writing(fell_edit *edit, fell_draft *draft, fell_error *err)
{
    fell_store *store = edit->map->store;
    if (edit->opened.count >= MOST_OPEN_CHUNKS)
        FELL_TRY(fell_drafts_spill(edit, err));
    if (!FELL_RESERVE(&store->allocator, &edit->opened, 1))
        return FELL_FAIL_MEMORY(err);
    uint16_t *values = fell_alloc(&store->allocator, FELL_CHUNK_VALUES, sizeof *values);
    if (!values)
        return FELL_FAIL_MEMORY(err);
    const fell_status status =
        fell_store_read(store, draft->change.after, whole_chunk, values, FELL_CHUNK_SIDE, err);
    if (status != FELL_OK) {
        fell_free(&store->allocator, values);
        return status;
    }
    draft->values = values;
    edit->opened.items[edit->opened.count++] = (size_t)(draft - edit->drafts.items);
    return FELL_OK;
}

fell_status fell_drafts_open(fell_edit *edit, fell_chunk_key key, fell_rect part, uint16_t **values,
                             fell_error *err)
{
    fell_draft *draft;
    FELL_TRY(find_or_start(edit, key, &draft, err));
    if (!draft->values)
        FELL_TRY(copy_for_writing(edit, draft, err));
    draft->change.touched = fell_rect_union(draft->change.touched, part);
    *values = draft->values + fell_values_offset(part.x, part.y, FELL_CHUNK_SIDE);
    return FELL_OK;
}

fell_status fell_drafts_replace(fell_edit *edit, fell_chunk_key key, fell_chunk_ref ref,
                                fell_error *err)
{
    fell_draft *draft;
    const fell_status status = find_or_start(edit, key, &draft, err);
    if (status != FELL_OK) {
        fell_store_drop(edit->map->store, ref);
        return status;
    }
    settle(edit->map->store, draft, ref);
    draft->change.touched = whole_chunk;
    return FELL_OK;
}

void fell_drafts_release(fell_edit *edit, bool committed)
{
    fell_store *store = edit->map->store;
    for (size_t i = 0; !committed && i < edit->drafts.count; i++)
        settle(store, &edit->drafts.items[i], edit->drafts.items[i].change.before);
    fell_free(&store->allocator, edit->drafts.items);
    fell_free(&store->allocator, edit->opened.items);
    fell_table_release(&edit->draft_numbers, &store->allocator);
}
