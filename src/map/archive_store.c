/* The store over an archive, where the header and the palette are two more records. */
#include "base/bytes.h"
#include "map/model.h"
#include "map/palette.h"

#include <fellmap/internal/error.h>

#include <string.h>

#define HEADER_KEY fell_chunk_key_of(FELL_RECORD_KEY_SPACE, -1, 0)
#define PALETTE_KEY fell_chunk_key_of(FELL_RECORD_KEY_SPACE, -2, 0)

enum {
    IS_UNDERGROUND = 1,
    IS_FROM_BITMAP = 2,
};

typedef struct archive_store {
    fell_store base;
    const fell_archive_ops *ops;
    size_t saved_entries; /* Of the palette. 0 until the first commit of a new map. */
    fell_step last;
} archive_store;

static void pack_header(fell_record_packer *to, const fell_header *header)
{
    const int32_t numbers[] = {(int32_t)header->grid,  header->width,    header->height,
                               header->border,         header->origin.x, header->origin.y,
                               (int32_t)header->planes};
    for (size_t i = 0; i < FELL_COUNT(numbers); i++)
        fell_pack_number(to, numbers[i]);
    for (size_t i = 0; i < header->locations.count; i++) {
        fell_pack_text(to, header->locations.items[i].name);
        fell_pack_number(to, header->locations.items[i].cell.x);
        fell_pack_number(to, header->locations.items[i].cell.y);
    }
}

static fell_status unpack_header(fell_store *store, fell_record_unpacker *from, fell_header *header,
                                 fell_error *err)
{
    header->grid = (fell_grid)fell_unpack_number(from, FELL_GRID_SQUARE, FELL_GRID_HEX);
    header->width = fell_unpack_number(from, 1, FELL_MAX_SIDE);
    header->height = fell_unpack_number(from, 1, FELL_MAX_SIDE);
    header->border = fell_unpack_number(from, 0, FELL_MAX_SIDE);
    header->origin.x = fell_unpack_number(from, -FELL_MAX_ORIGIN, FELL_MAX_ORIGIN);
    header->origin.y = fell_unpack_number(from, -FELL_MAX_ORIGIN, FELL_MAX_ORIGIN);

    const int planes = header->grid == FELL_GRID_HEX ? FELL_PLANE_HEIGHT : FELL_PLANE_COUNT;
    header->planes = (unsigned)fell_unpack_number(from, 1, (1 << planes) - 1);
    from->failed |= fell_header_check_size(header, header->width, header->height, NULL) != FELL_OK;
    while (from->left > 0 && !from->failed) {
        const char *name = fell_unpack_text(from);
        size_t index;
        from->failed |= !*name || strlen(name) > FELL_MAX_NAME ||
                        header->locations.count == FELL_MAX_LOCATIONS ||
                        fell_header_find_location(header, name, &index) ||
                        index < header->locations.count;
        if (!FELL_RESERVE(&store->allocator, &header->locations, 1) ||
            !fell_names_intern(&store->location_names, &store->allocator, name, strlen(name),
                               &index))
            return FELL_FAIL_MEMORY(err);
        fell_location *location = &header->locations.items[header->locations.count++];
        location->name = store->location_names.list.items[index].text;
        location->cell.x = fell_unpack_number(from, 0, header->width - 1);
        location->cell.y = fell_unpack_number(from, 0, header->height - 1);
    }
    return FELL_OK;
}

static fell_status unpack_palette(fell_store *store, fell_record_unpacker *from, fell_error *err)
{
    do {
        const int32_t flags = fell_unpack_number(from, 0, IS_UNDERGROUND | IS_FROM_BITMAP);
        fell_palette_entry entry = {.underground = flags & IS_UNDERGROUND};
        entry.terrain = fell_unpack_text(from);
        entry.overlay = fell_unpack_text(from);
        entry.texture = fell_unpack_text(from);
        if (flags & IS_FROM_BITMAP) {
            entry.index = (uint8_t)fell_unpack_number(from, 0, UINT8_MAX);
            entry.background_index = (uint8_t)fell_unpack_number(from, 0, UINT8_MAX);
            entry.background = fell_unpack_text(from);
        }
        const size_t expected = store->palette.list.count;
        uint16_t index;
        const fell_status status =
            fell_palette_intern(&store->palette, &store->allocator, &entry, &index, err);
        if (status == FELL_ERROR_MEMORY)
            return status;
        from->failed |= status != FELL_OK || index != expected;
    } while (from->left > 0 && !from->failed);
    return FELL_OK;
}

static void pack_palette(fell_record_packer *to, const fell_names *palette)
{
    for (size_t i = 0; i < palette->list.count; i++) {
        const fell_palette_entry entry = fell_palette_get(palette, i);
        const bool is_from_bitmap = entry.index || entry.background_index || *entry.background;
        fell_pack_number(to, entry.underground * IS_UNDERGROUND + is_from_bitmap * IS_FROM_BITMAP);
        fell_pack_text(to, entry.terrain);
        fell_pack_text(to, entry.overlay);
        fell_pack_text(to, entry.texture);
        if (is_from_bitmap) {
            fell_pack_number(to, entry.index);
            fell_pack_number(to, entry.background_index);
            fell_pack_text(to, entry.background);
        }
    }
}

/* Reads a header, or without one the palette. */
static fell_status load(fell_store *store, fell_chunk_ref ref, fell_header *header, fell_error *err)
{
    fell_bytes bytes = {0};
    if (!fell_chunk_is_uniform(ref))
        FELL_TRY(store->chunk_ops->read_record(store->self, ref, &store->allocator, &bytes, err));
    fell_record_unpacker from = {bytes.data, bytes.size, false};
    const fell_status status =
        header ? unpack_header(store, &from, header, err) : unpack_palette(store, &from, err);
    fell_free(&store->allocator, bytes.data);
    if (status == FELL_OK && from.failed)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the world is damaged: its %s makes no sense",
                         header ? "header" : "palette");
    return status;
}

/* Appends the change that saves a header, or without one the palette. */
static fell_status save(fell_store *store, const fell_header *header, fell_step *step,
                        fell_error *err)
{
    fell_record_packer to = {.allocator = &store->allocator};
    if (header)
        pack_header(&to, header);
    else
        pack_palette(&to, &store->palette);

    fell_chunk_change change = {.key = header ? HEADER_KEY : PALETTE_KEY};
    fell_status status = to.failed
                             ? FELL_FAIL_MEMORY(err)
                             : store->chunk_ops->find(store->self, change.key, &change.before, err);
    if (status == FELL_OK)
        status = store->chunk_ops->add_record(store->self, to.bytes.items, to.bytes.count,
                                              &change.after, err);
    if (status == FELL_OK)
        step->changes.items[step->changes.count++] = change;
    fell_free(&store->allocator, to.bytes.items);
    return status;
}

/* Takes what `step` holds. Its header becomes the store's. */
static void take(archive_store *store, fell_step step)
{
    fell_step_release(&store->last, &store->base.allocator);
    store->last = step;
    store->last.other = store->base.header;
    store->base.header = step.other;
    store->base.last_taken = &store->last;
}

static fell_status commit(fell_store *base, fell_step *step, fell_error *err)
{
    archive_store *store = (archive_store *)base;
    const size_t own = step->changes.count;
    const bool has_grown = base->palette.list.count > store->saved_entries;
    if (!FELL_RESERVE(&base->allocator, &step->changes, 2))
        return FELL_FAIL_MEMORY(err);

    fell_status status = FELL_OK;
    if (store->saved_entries == 0 || !fell_header_equal(&step->other, &base->header))
        status = save(base, &step->other, step, err);
    if (status == FELL_OK && has_grown)
        status = save(base, NULL, step, err);
    if (status == FELL_OK)
        status = store->ops->commit(
            base->self,
            &(fell_archive_step){step->label, step->changes.items, step->changes.count, has_grown},
            err);
    for (size_t i = own; status != FELL_OK && i < step->changes.count; i++)
        fell_store_drop(base, step->changes.items[i].after);
    FELL_TRY(status);
    store->saved_entries = base->palette.list.count;
    take(store, *step);
    return FELL_OK;
}

static const char *peek(const fell_store *base, fell_direction direction)
{
    const fell_archive_step *step = ((const archive_store *)base)->ops->peek(base->self, direction);
    return step ? step->label : NULL;
}

static fell_status prepare_travel(archive_store *store, fell_direction direction, fell_step *step,
                                  fell_error *err)
{
    fell_store *base = &store->base;
    const fell_archive_step *next = store->ops->peek(base->self, direction);
    if (!FELL_RESERVE(&base->allocator, &step->changes, next->count))
        return FELL_FAIL_MEMORY(err);

    const fell_chunk_change *header = NULL;
    for (size_t i = 0; i < next->count; i++) {
        step->changes.items[step->changes.count++] = next->changes[i];
        header = next->changes[i].key == HEADER_KEY ? &next->changes[i] : header;
    }
    if (header)
        return load(base, direction == FELL_FORWARD ? header->after : header->before, &step->other,
                    err);
    return fell_header_copy(&step->other, &base->header, &base->allocator) ? FELL_OK
                                                                           : FELL_FAIL_MEMORY(err);
}

static fell_status travel(fell_store *base, fell_direction direction, fell_error *err)
{
    archive_store *store = (archive_store *)base;
    fell_step step = {0};
    fell_status status = prepare_travel(store, direction, &step, err);
    if (status == FELL_OK)
        status = store->ops->travel(base->self, direction, err);
    if (status == FELL_OK)
        take(store, step);
    else
        fell_step_release(&step, &base->allocator);
    return status;
}

static fell_status clear_history(fell_store *base, fell_error *err)
{
    FELL_TRY(((archive_store *)base)->ops->clear_history(base->self, err));
    base->last_taken = NULL;
    return FELL_OK;
}

static void destroy(fell_store *base)
{
    archive_store *store = (archive_store *)base;
    const fell_allocator allocator = base->allocator;
    store->ops->destroy(base->self);
    fell_step_release(&store->last, &allocator);
    fell_free(&allocator, store);
}

static const fell_store_ops ops = {commit, peek, travel, clear_history, destroy};

static fell_status open_map(archive_store *store, fell_error *err)
{
    fell_store *base = &store->base;
    fell_chunk_ref ref;
    FELL_TRY(base->chunk_ops->find(base->self, HEADER_KEY, &ref, err));
    FELL_TRY(load(base, ref, &base->header, err));
    FELL_TRY(base->chunk_ops->find(base->self, PALETTE_KEY, &ref, err));
    FELL_TRY(load(base, ref, NULL, err));
    store->saved_entries = base->palette.list.count;
    return FELL_OK;
}

static fell_status start_map(fell_store *store, const fell_map_desc *desc, fell_error *err)
{
    FELL_TRY(fell_store_start(store, desc, err));
    fell_step first = {.other = store->header};
    const fell_status status = commit(store, &first, err);
    if (status != FELL_OK)
        fell_step_release(&first, &store->allocator);
    return status == FELL_OK ? clear_history(store, err) : status;
}

fell_status fell_map_attach(const fell_context *ctx, fell_archive archive,
                            const fell_map_desc *desc, fell_map **map, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    archive_store *store = fell_alloc(&allocator, 1, sizeof *store);
    *map = NULL;
    if (!store) {
        archive.ops->destroy(archive.self);
        return FELL_FAIL_MEMORY(err);
    }
    *store = (archive_store){{&ops, &archive.ops->chunk_ops, archive.self, allocator,
                              .keeps_overviews = archive.keeps_overviews, .is_from_file = !desc},
                             .ops = archive.ops};
    return fell_map_adopt(
        &store->base, desc ? start_map(&store->base, desc, err) : open_map(store, err), map, err);
}

void *fell_map_archive(const fell_map *map)
{
    return map->store->ops == &ops ? map->store->self : NULL;
}
