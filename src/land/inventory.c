/* Kinds of objects and routes, and their two records. */
#include "land/inventory.h"

#include "base/bytes.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>

#include <string.h>

const char *fell_route_kind(const char *kind)
{
    static const char *const kinds[] = {"road", "track", "canal"};
    for (size_t i = 0; kind && i < FELL_COUNT(kinds); i++)
        if (strcmp(kind, kinds[i]) == 0)
            return kinds[i];
    return NULL;
}

fell_status fell_inventory_intern(fell_inventory *inventory, const fell_objects *objects,
                                  uint16_t *value, fell_error *err)
{
    char joined[5 * (FELL_MAX_NAME + 1)];
    size_t size = 0;
    for (size_t i = 0; i < 5; i++) {
        const char *kind = i ? objects->triangles[i - 1] : objects->whole;
        const size_t length = kind ? strlen(kind) : 0;
        if (length > FELL_MAX_NAME)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a kind of object has at most %d bytes",
                             FELL_MAX_NAME);
        memcpy(joined + size, kind ? kind : "", length + 1);
        size += length + 1;
    }

    size_t index = SIZE_MAX;
    if (size > 5 &&
        !fell_names_intern(&inventory->sites, &inventory->allocator, joined, size, &index))
        return FELL_FAIL_MEMORY(err);
    if (index == UINT16_MAX)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a map holds at most %d arrangements of objects",
                         UINT16_MAX);
    *value = (uint16_t)(index + 1);
    return FELL_OK;
}

fell_objects fell_inventory_objects(const fell_inventory *inventory, uint16_t value)
{
    const bool exists = value > 0 && value <= inventory->sites.list.count;
    fell_objects objects = {.whole =
                                exists ? inventory->sites.list.items[value - 1].text : "\0\0\0\0"};
    const char *kind = objects.whole;
    for (size_t i = 0; i < 4; i++)
        objects.triangles[i] = kind += strlen(kind) + 1;
    return objects;
}

/* The caller fills in `tiles`. */
static fell_status append_route(fell_inventory *inventory, fell_route route, fell_point **tiles,
                                fell_error *err)
{
    route.tiles = *tiles = FELL_RESERVE(&inventory->allocator, &inventory->routes, 1)
                               ? fell_alloc(&inventory->allocator, route.count, sizeof **tiles)
                               : NULL;
    if (!*tiles)
        return FELL_FAIL_MEMORY(err);
    inventory->routes.items[inventory->routes.count++] = route;
    return FELL_OK;
}

fell_status fell_inventory_add_route(fell_inventory *inventory, fell_route route, fell_error *err)
{
    fell_point *tiles;
    FELL_TRY(append_route(inventory, route, &tiles, err));
    memcpy(tiles, route.tiles, route.count * sizeof *tiles);
    return FELL_OK;
}

void fell_inventory_remove_route(fell_inventory *inventory, size_t index)
{
    fell_route *route = &inventory->routes.items[index];
    fell_free(&inventory->allocator, (void *)route->tiles);
    memmove(route, route + 1, (--inventory->routes.count - index) * sizeof *route);
}

const fell_route *fell_inventory_routes(const fell_inventory *inventory, size_t *count)
{
    *count = inventory->routes.count;
    return inventory->routes.items;
}

static fell_status unpack_site(fell_inventory *inventory, fell_record_unpacker *from,
                               fell_error *err)
{
    fell_objects objects = {.whole = fell_unpack_text(from)};
    for (size_t i = 0; i < 4; i++)
        objects.triangles[i] = fell_unpack_text(from);
    uint16_t value;
    return fell_inventory_intern(inventory, &objects, &value, err);
}

static fell_status unpack_route(fell_inventory *inventory, fell_record_unpacker *from,
                                fell_rect bounds, fell_error *err)
{
    fell_route route = {.kind = fell_route_kind(fell_unpack_text(from))};
    route.grade = fell_unpack_number(from, INT32_MIN, INT32_MAX);
    route.follows_land = fell_unpack_number(from, 0, 1);
    route.count = (size_t)fell_unpack_number(from, 1, INT32_MAX);
    from->failed |= !route.kind || route.count > from->left / 8;
    fell_point *tiles = NULL;
    if (!from->failed)
        FELL_TRY(append_route(inventory, route, &tiles, err));
    for (size_t i = 0; tiles && i < route.count; i++) {
        tiles[i].x = fell_unpack_number(from, 0, bounds.width - 1);
        tiles[i].y = fell_unpack_number(from, 0, bounds.height - 1);
    }
    return FELL_OK;
}

static fell_status load(fell_inventory *inventory, const fell_view *view, fell_record record,
                        fell_error *err)
{
    fell_bytes bytes;
    fell_status status = fell_view_record(view, record, &bytes, err);
    fell_record_unpacker from = {bytes.data, bytes.size, false};
    while (status == FELL_OK && from.left > 0 && !from.failed)
        status =
            record == FELL_RECORD_OBJECTS
                ? unpack_site(inventory, &from, err)
                : unpack_route(inventory, &from, fell_view_bounds(view, FELL_PLANE_TERRAIN), err);
    fell_view_release_record(view, &bytes);
    return from.failed
               ? FELL_FAIL(err, FELL_ERROR_INPUT, "the world is damaged: its objects make no sense")
               : status;
}

fell_status fell_inventory_create(const fell_context *ctx, const fell_view *view,
                                  fell_inventory **inventory, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *inventory = fell_alloc_zeroed(&allocator, 1, sizeof **inventory);
    if (!*inventory)
        return FELL_FAIL_MEMORY(err);
    (*inventory)->allocator = allocator;
    fell_status status = load(*inventory, view, FELL_RECORD_OBJECTS, err);
    if (status == FELL_OK)
        status = load(*inventory, view, FELL_RECORD_ROUTES, err);
    if (status != FELL_OK) {
        fell_inventory_destroy(*inventory);
        *inventory = NULL;
    }
    return status;
}

void fell_inventory_destroy(fell_inventory *inventory)
{
    if (!inventory)
        return;
    const fell_allocator allocator = inventory->allocator;
    while (inventory->routes.count > 0)
        fell_inventory_remove_route(inventory, inventory->routes.count - 1);
    fell_free(&allocator, inventory->routes.items);
    fell_names_release(&inventory->sites, &allocator);
    fell_free(&allocator, inventory);
}

static void pack_route(fell_record_packer *to, const fell_route *route)
{
    fell_pack_text(to, route->kind);
    fell_pack_number(to, route->grade);
    fell_pack_number(to, route->follows_land);
    fell_pack_number(to, (int32_t)route->count);
    for (size_t i = 0; i < route->count; i++) {
        fell_pack_number(to, route->tiles[i].x);
        fell_pack_number(to, route->tiles[i].y);
    }
}

fell_status fell_inventory_save(const fell_inventory *inventory, fell_edit *edit, fell_error *err)
{
    fell_record_packer to = {.allocator = &inventory->allocator};
    for (size_t i = 0; i < inventory->sites.list.count; i++)
        fell_pack_bytes(&to, inventory->sites.list.items[i].text,
                        inventory->sites.list.items[i].size);

    const size_t sites = to.bytes.count;
    for (size_t i = 0; i < inventory->routes.count; i++)
        pack_route(&to, &inventory->routes.items[i]);

    fell_status status =
        to.failed ? FELL_FAIL_MEMORY(err)
                  : fell_edit_set_record(edit, FELL_RECORD_OBJECTS, to.bytes.items, sites, err);
    if (status == FELL_OK)
        status = fell_edit_set_record(edit, FELL_RECORD_ROUTES,
                                      to.bytes.items ? to.bytes.items + sites : NULL,
                                      to.bytes.count - sites, err);
    fell_free(&inventory->allocator, to.bytes.items);
    return status;
}
