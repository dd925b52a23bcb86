#include "map/model.h"

#include <fellmap/internal/error.h>

fell_status fell_map_adopt(fell_store *store, fell_status status, fell_map **map, fell_error *err)
{
    *map = status == FELL_OK ? fell_alloc(&store->allocator, 1, sizeof **map) : NULL;
    if (!*map) {
        fell_store_destroy(store);
        return status == FELL_OK ? FELL_FAIL_MEMORY(err) : status;
    }
    **map = (fell_map){
        store, {.map = *map, .header = &store->header}, .palette_size = store->palette.list.count};
    return FELL_OK;
}

fell_status fell_map_create(const fell_context *ctx, const fell_map_desc *desc, fell_map **map,
                            fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_store *store = fell_memory_store_create(
        &allocator, desc->history_bytes ? desc->history_bytes : FELL_DEFAULT_HISTORY_BYTES);
    return fell_map_adopt(store, store ? fell_store_start(store, desc, err) : FELL_FAIL_MEMORY(err),
                          map, err);
}

void fell_map_destroy(fell_map *map)
{
    if (!map)
        return;
    const fell_allocator allocator = map->store->allocator;
    fell_edit_abort(map->edit);
    fell_store_destroy(map->store);
    if (map->attachment.destroy)
        map->attachment.destroy(map->attachment.data);
    fell_free(&allocator, map);
}

void fell_map_set_attachment(fell_map *map, fell_attachment attachment)
{
    const fell_attachment old = map->attachment;
    map->attachment = attachment;
    if (old.destroy)
        old.destroy(old.data);
}

void *fell_view_attachment(const fell_view *view)
{
    return view->map->attachment.data;
}

const fell_map *fell_view_map(const fell_view *view)
{
    return view->map;
}

const fell_view *fell_map_view(const fell_map *map)
{
    return &map->view;
}

bool fell_map_has_changed(const fell_map *map)
{
    return !map->quiet;
}

const char *fell_map_undo_label(const fell_map *map)
{
    return map->store->ops->peek(map->store, FELL_BACKWARD);
}

const char *fell_map_redo_label(const fell_map *map)
{
    return map->store->ops->peek(map->store, FELL_FORWARD);
}

static fell_status travel(fell_map *map, fell_direction direction, const char *verb,
                          fell_error *err)
{
    if (map->edit)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "cannot %s while an edit is open", verb);
    if (!map->store->ops->peek(map->store, direction))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is nothing to %s", verb);
    FELL_TRY(map->store->ops->travel(map->store, direction, err));
    map->quiet = false;
    return FELL_OK;
}

fell_status fell_map_undo(fell_map *map, fell_error *err)
{
    return travel(map, FELL_BACKWARD, "undo", err);
}

fell_status fell_map_redo(fell_map *map, fell_error *err)
{
    return travel(map, FELL_FORWARD, "redo", err);
}

fell_status fell_map_clear_history(fell_map *map, fell_error *err)
{
    return map->store->ops->clear_history(map->store, err);
}
