#include "map/model.h"
#include "map/palette.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

fell_grid fell_view_grid(const fell_view *view)
{
    return view->header->grid;
}

int32_t fell_view_border(const fell_view *view)
{
    return view->header->border;
}

bool fell_view_has_plane(const fell_view *view, fell_plane plane)
{
    return (unsigned)plane < FELL_PLANE_COUNT && view->header->planes >> plane & 1;
}

fell_rect fell_view_bounds(const fell_view *view, fell_plane plane)
{
    return fell_header_bounds(view->header, plane);
}

fell_status fell_view_find(const fell_view *view, fell_chunk_key key, fell_chunk_ref *ref,
                           fell_error *err)
{
    const fell_store *store = view->map->store;
    const fell_dirty_chunk *dirty = view->edit ? fell_dirty_chunks_find(view->edit, key) : NULL;
    *ref = dirty ? dirty->change.after : 0;
    return dirty ? FELL_OK : store->chunk_ops->find(store->self, key, ref, err);
}

static const uint16_t *open_values(const fell_view *view, fell_chunk_key key)
{
    const fell_dirty_chunk *dirty = view->edit ? fell_dirty_chunks_find(view->edit, key) : NULL;
    return dirty ? dirty->values : NULL;
}

fell_status fell_view_read_chunk(const fell_view *view, fell_chunk_key key, fell_rect part,
                                 uint16_t *values, size_t stride, fell_error *err)
{
    const uint16_t *open = open_values(view, key);
    if (open) {
        fell_values_copy(values, stride, open + fell_values_offset(part.x, part.y, FELL_CHUNK_SIDE),
                         FELL_CHUNK_SIDE, part.width, part.height);
        return FELL_OK;
    }
    fell_chunk_ref ref;
    FELL_TRY(fell_view_find(view, key, &ref, err));
    return fell_store_read(view->map->store, ref, part, values, stride, err);
}

fell_status fell_view_check_terrain(const fell_view *view, fell_plane plane, const uint16_t *values,
                                    size_t stride, fell_rect area, fell_error *err)
{
    if (plane == FELL_PLANE_TERRAIN && view->map->store->is_from_file &&
        fell_values_largest(values, stride, area.width, area.height) >=
            fell_view_palette_size(view))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the world is damaged: a cell is not in its palette");
    return FELL_OK;
}

fell_status fell_view_read(const fell_view *view, fell_plane plane, fell_rect area,
                           uint16_t *values, size_t stride, fell_error *err)
{
    FELL_TRY(fell_header_check_area(view->header, plane, area, err));
    fell_chunk_walk walk = fell_chunk_walk_start(view->header, plane, area);
    while (fell_chunk_walk_next(&walk))
        FELL_TRY(fell_view_read_chunk(
            view, walk.key, walk.part,
            values + fell_values_offset(walk.offset.x, walk.offset.y, stride), stride, err));
    return fell_view_check_terrain(view, plane, values, stride, area, err);
}

bool fell_view_is_uniform(const fell_view *view, fell_plane plane, fell_rect area, uint16_t *value)
{
    fell_chunk_walk walk = fell_chunk_walk_start(view->header, plane, area);
    *value = 0;
    for (bool is_first = true; fell_chunk_walk_next(&walk); is_first = false) {
        fell_chunk_ref ref;
        if (open_values(view, walk.key) || fell_view_find(view, walk.key, &ref, NULL) != FELL_OK ||
            !fell_chunk_is_uniform(ref) || (!is_first && ref != *value))
            return false;
        *value = (uint16_t)ref;
    }
    return fell_view_check_terrain(view, plane, value, 0, (fell_rect){0, 0, 1, 1}, NULL) == FELL_OK;
}

size_t fell_view_palette_size(const fell_view *view)
{
    return view->edit ? view->map->store->palette.list.count : view->map->palette_size;
}

fell_palette_entry fell_view_palette_entry(const fell_view *view, size_t index)
{
    if (index >= fell_view_palette_size(view))
        return (fell_palette_entry){"", "", "", .background = ""};
    return fell_palette_get(&view->map->store->palette, index);
}

fell_status fell_view_entry_at(const fell_view *view, fell_point cell, fell_palette_entry *entry,
                               fell_error *err)
{
    uint16_t index = 0;
    FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){cell.x, cell.y, 1, 1}, &index, 1,
                            err));
    *entry = fell_view_palette_entry(view, index);
    return FELL_OK;
}

const fell_location *fell_view_locations(const fell_view *view, size_t *count)
{
    *count = view->header->locations.count;
    static const fell_location none; /* So that callers may add a count of 0 to the result. */
    return *count ? view->header->locations.items : &none;
}

typedef struct change_list {
    fell_change *items;
    size_t count, capacity;
} change_list;

static void list_area(change_list *list, fell_plane plane, fell_rect area)
{
    if (fell_rect_is_empty(area))
        return;
    if (list->count < list->capacity)
        list->items[list->count] = (fell_change){plane, area};
    list->count++;
}

static void list_chunk(change_list *list, const fell_header *header,
                       const fell_chunk_change *change)
{
    const fell_plane plane = (fell_plane)fell_chunk_key_space(change->key);
    if (plane >= FELL_PLANE_COUNT)
        return;
    const fell_point corner = fell_chunk_key_corner(change->key, header);
    list_area(list, plane,
              fell_rect_intersection(fell_rect_moved(change->touched, corner.x, corner.y),
                                     fell_header_bounds(header, plane)));
}

size_t fell_view_changes(const fell_view *view, fell_change *changes, size_t capacity)
{
    const fell_store *store = view->map->store;
    const fell_step *step = store->last_taken;
    if (!view->edit && (!step || view->map->quiet))
        return 0;

    const fell_header *earlier = view->edit ? &store->header : &step->other;
    change_list list = {.items = changes, .capacity = capacity};
    if (!fell_header_same_frame(view->header, earlier)) {
        for (fell_plane plane = 0; plane < FELL_PLANE_COUNT; plane++)
            if ((view->header->planes | earlier->planes) >> plane & 1)
                list_area(&list, plane, fell_header_bounds(view->header, plane));
    } else if (view->edit) {
        for (size_t i = 0; i < view->edit->dirty_chunks.count; i++)
            list_chunk(&list, view->header, &view->edit->dirty_chunks.items[i].change);
    } else {
        for (size_t i = 0; i < step->changes.count; i++)
            list_chunk(&list, view->header, &step->changes.items[i]);
    }
    return list.count;
}
