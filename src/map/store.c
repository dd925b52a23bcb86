#include "map/store.h"

#include "map/equal.h"

#include "map/palette.h"

#include <fellmap/internal/error.h>

#include <string.h>

fell_status fell_store_start(fell_store *store, const fell_map_desc *desc, fell_error *err)
{
    store->header = (fell_header){desc->grid, desc->width, desc->height, desc->border,
                                  .planes = 1U << FELL_PLANE_TERRAIN};
    if (desc->grid != FELL_GRID_SQUARE && desc->grid != FELL_GRID_HEX)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no grid %d", (int)desc->grid);
    FELL_TRY(fell_header_check_size(&store->header, desc->width, desc->height, err));
    fell_palette_entry fill = desc->fill;
    fill.terrain = fill.terrain ? fill.terrain : "Unexplored";
    uint16_t index;
    return fell_palette_intern(&store->palette, &store->allocator, &fill, &index, err);
}

fell_status fell_store_read(fell_store *store, fell_chunk_ref ref, fell_rect part, uint16_t *values,
                            size_t stride, fell_error *err)
{
    if (!fell_chunk_is_uniform(ref))
        return store->chunk_ops->read(store->self, ref, part, values, stride, err);
    fell_values_fill(values, stride, (uint16_t)ref, part.width, part.height);
    return FELL_OK;
}

fell_status fell_store_add(fell_store *store, fell_chunk_key key, const uint16_t *values,
                           fell_chunk_ref *ref, fell_error *err)
{
    if (!fell_values_equal(values, values + 1, FELL_CHUNK_VALUES - 1))
        return store->chunk_ops->add(store->self, (fell_plane)(fell_chunk_key_space(key) % 8),
                                     values, ref, err);
    *ref = values[0];
    return FELL_OK;
}

void fell_store_drop(fell_store *store, fell_chunk_ref ref)
{
    if (!fell_chunk_is_uniform(ref))
        store->chunk_ops->drop(store->self, ref);
}

void fell_store_destroy(fell_store *store)
{
    if (!store)
        return;
    fell_header_release(&store->header, &store->allocator);
    fell_names_release(&store->palette, &store->allocator);
    fell_names_release(&store->location_names, &store->allocator);
    store->ops->destroy(store);
}

void fell_step_release(fell_step *step, const fell_allocator *allocator)
{
    fell_free(allocator, step->label);
    fell_free(allocator, step->changes.items);
    fell_header_release(&step->other, allocator);
    *step = (fell_step){0};
}
