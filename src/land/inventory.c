/* Kinds of objects and routes, and their two records. */
#include "land/inventory.h"

#include "base/bytes.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

/* A route's flags in the record. */
enum {
    FOLLOWS_LAND = 1,
    HAS_STRUCTURES = 2,
};

const char *fell_route_kind(const char *kind)
{
    static const char *const kinds[] = {"road", "track", "canal"};
    for (size_t i = 0; kind && i < FELL_COUNT(kinds); i++)
        if (strcmp(kind, kinds[i]) == 0)
            return kinds[i];
    return NULL;
}

bool fell_kind_locks_tile(const char *kind)
{
    return *kind && strcmp(kind, "tree") != 0;
}

fell_occupant fell_inventory_occupant(const fell_inventory *inventory, uint16_t value)
{
    const fell_objects objects = fell_inventory_objects(inventory, value);
    if (fell_route_kind(objects.whole))
        return strcmp(objects.whole, "canal") == 0 ? FELL_OCCUPANT_CANAL : FELL_OCCUPANT_ROUTE;
    if (strcmp(objects.whole, "bridge") == 0)
        return FELL_OCCUPANT_BRIDGE;

    bool is_built = fell_kind_locks_tile(objects.whole);
    for (size_t i = 0; i < 4; i++)
        is_built |= fell_kind_locks_tile(objects.triangles[i]);
    if (is_built)
        return FELL_OCCUPANT_BUILDING;
    return value ? FELL_OCCUPANT_TREES : FELL_OCCUPANT_NONE;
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

/* A route's structures, tiles and heights are one block, in that order. */
fell_status fell_inventory_append_route(fell_inventory *inventory, fell_route route, size_t heights,
                                        fell_route_room *room, fell_error *err)
{
    const size_t size = route.structure_count * sizeof *room->structures +
                        route.count * sizeof *room->tiles + heights * sizeof *room->heights;
    room->structures = FELL_RESERVE(&inventory->allocator, &inventory->routes, 1)
                           ? fell_alloc_zeroed(&inventory->allocator, size, 1)
                           : NULL;
    if (!room->structures)
        return FELL_FAIL_MEMORY(err);

    room->tiles = (fell_point *)(void *)(room->structures + route.structure_count);
    room->heights = (uint16_t *)(void *)(room->tiles + route.count);
    route.structures = room->structures;
    route.tiles = room->tiles;
    inventory->routes.items[inventory->routes.count++] = route;
    return FELL_OK;
}

static int32_t step_toward(int32_t from, int32_t to)
{
    return from + (to > from) - (to < from);
}

bool fell_route_next(const fell_route *route, fell_route_step *step)
{
    if (step->bend == route->count)
        return false;

    step->previous = step->count ? step->tile : route->tiles[0];
    step->tile = step->next = step->count ? step->next : route->tiles[0];
    while (step->bend < route->count && fell_point_equal(route->tiles[step->bend], step->tile))
        step->bend++;
    if (step->bend < route->count)
        step->next = (fell_point){step_toward(step->tile.x, route->tiles[step->bend].x),
                                  step_toward(step->tile.y, route->tiles[step->bend].y)};

    const size_t index = step->count++;
    step->support = FELL_SUPPORT_GROUND;
    step->entry = step->exit = 0;
    if (step->structure == route->structure_count ||
        index < route->structures[step->structure].start)
        return true;

    const fell_structure *structure = &route->structures[step->structure];
    step->support = structure->support;
    step->entry = structure->heights[index - structure->start];
    step->exit = structure->heights[index - structure->start + 1];
    step->structure += step->count == structure->start + structure->length;
    return true;
}

void fell_inventory_remove_route(fell_inventory *inventory, size_t index)
{
    fell_route *route = &inventory->routes.items[index];
    fell_free(&inventory->allocator, (void *)route->structures);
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

/* Structures lie in order and on the route, and learn their ends from it. */
static bool locate_structures(const fell_route *route, fell_structure *structures)
{
    fell_route_step step = {0};
    while (step.structure < route->structure_count) {
        fell_structure *structure = &structures[step.structure];
        if (!fell_route_next(route, &step))
            return false;
        structure->first = step.count == structure->start + 1 ? step.tile : structure->first;
        structure->last = step.tile;
    }
    return true;
}

static void unpack_structures(fell_record_unpacker *from, size_t count, size_t heights,
                              fell_route_room room)
{
    for (size_t i = 0, end = 0; i < count && !from->failed; i++) {
        fell_structure *structure = &room.structures[i];
        structure->support =
            (fell_support)fell_unpack_number(from, FELL_SUPPORT_BRIDGE, FELL_SUPPORT_TUNNEL);
        structure->start = (size_t)fell_unpack_number(from, (int32_t)end, FELL_MAX_ROUTE_TILES);
        structure->length = (size_t)fell_unpack_number(from, 1, FELL_MAX_ROUTE_TILES);
        structure->heights = room.heights;
        from->failed |= structure->length >= heights;
        for (size_t n = 0; n <= structure->length && !from->failed; n++, heights--)
            *room.heights++ = (uint16_t)fell_unpack_number(from, 0, UINT16_MAX);
        end = structure->start + structure->length;
    }
}

static fell_status unpack_route(fell_inventory *inventory, fell_record_unpacker *from,
                                fell_rect bounds, fell_error *err)
{
    fell_route route = {.kind = fell_route_kind(fell_unpack_text(from))};
    route.grade = fell_unpack_number(from, INT32_MIN, INT32_MAX);
    const int32_t flags = fell_unpack_number(from, 0, FOLLOWS_LAND | HAS_STRUCTURES);
    route.follows_land = flags & FOLLOWS_LAND;
    route.structure_count =
        flags & HAS_STRUCTURES ? (size_t)fell_unpack_number(from, 1, INT32_MAX) : 0;
    const size_t heights =
        flags & HAS_STRUCTURES ? (size_t)fell_unpack_number(from, 2, INT32_MAX) : 0;
    route.count = (size_t)fell_unpack_number(from, 1, INT32_MAX);
    from->failed |= !route.kind || route.count > from->left / 8 || heights > from->left / 4 ||
                    route.structure_count > heights;
    if (from->failed)
        return FELL_OK;

    fell_route_room room;
    FELL_TRY(fell_inventory_append_route(inventory, route, heights, &room, err));
    for (size_t i = 0; i < route.count; i++) {
        room.tiles[i].x = fell_unpack_number(from, 0, bounds.width - 1);
        room.tiles[i].y = fell_unpack_number(from, 0, bounds.height - 1);
    }
    unpack_structures(from, route.structure_count, heights, room);
    from->failed =
        from->failed ||
        !locate_structures(&inventory->routes.items[inventory->routes.count - 1], room.structures);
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

fell_status fell_inventory_create_empty(const fell_context *ctx, fell_inventory **inventory,
                                        fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *inventory = fell_alloc_zeroed(&allocator, 1, sizeof **inventory);
    if (!*inventory)
        return FELL_FAIL_MEMORY(err);
    (*inventory)->allocator = allocator;
    return FELL_OK;
}

fell_status fell_inventory_create(const fell_context *ctx, const fell_view *view,
                                  fell_inventory **inventory, fell_error *err)
{
    FELL_TRY(fell_inventory_create_empty(ctx, inventory, err));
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
    size_t heights = 0;
    for (size_t i = 0; i < route->structure_count; i++)
        heights += route->structures[i].length + 1;

    fell_pack_text(to, route->kind);
    fell_pack_number(to, route->grade);
    fell_pack_number(to, (route->follows_land ? FOLLOWS_LAND : 0) | (heights ? HAS_STRUCTURES : 0));
    if (heights) {
        fell_pack_number(to, (int32_t)route->structure_count);
        fell_pack_number(to, (int32_t)heights);
    }

    fell_pack_number(to, (int32_t)route->count);
    for (size_t i = 0; i < route->count; i++) {
        fell_pack_number(to, route->tiles[i].x);
        fell_pack_number(to, route->tiles[i].y);
    }

    for (size_t i = 0; i < route->structure_count; i++) {
        const fell_structure *structure = &route->structures[i];
        fell_pack_number(to, (int32_t)structure->support);
        fell_pack_number(to, (int32_t)structure->start);
        fell_pack_number(to, (int32_t)structure->length);
        for (size_t n = 0; n <= structure->length; n++)
            fell_pack_number(to, structure->heights[n]);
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
