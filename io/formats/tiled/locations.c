/* Named objects are a map's locations. */
#include "formats/tiled/flatten.h"

#include <fellmap/internal/rect.h>

static void clear_named(void *data)
{
    g_free(((fell_named_object *)data)->name);
}

/* `uses` has every name in the file, with the last number that was given to it. */
static char *claim_name(GHashTable *uses, const char *name)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name));
    const bool fits = strlen(name) + 12 <= FELL_MAX_NAME;
    char *claimed = NULL;
    if (number == 0 && strlen(name) <= FELL_MAX_NAME) {
        claimed = g_strdup(name);
        number++;
    }
    while (!claimed) {
        claimed = g_strdup_printf("%s_%u", fits ? name : fell_tiled_make_id(name).text, ++number);
        if (g_hash_table_contains(uses, claimed))
            g_clear_pointer(&claimed, g_free);
    }
    g_hash_table_insert(uses, claimed, NULL);
    g_hash_table_insert(uses, (void *)name, GUINT_TO_POINTER(number));
    return claimed;
}

GArray *fell_tiled_name_objects(const fell_tiled *tiled, const fell_flattening *flat)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(fell_named_object));
    g_array_set_clear_func(list, clear_named);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tiled->objects->len; i++)
        if (fell_tiled_object_at(tiled, i)->name)
            g_hash_table_insert(uses, (void *)fell_tiled_object_at(tiled, i)->name, NULL);

    for (guint i = 0; i < tiled->objects->len; i++) {
        const fell_tiled_object *object = fell_tiled_object_at(tiled, i);
        if (!object->name)
            continue;
        const fell_point cell = fell_cell_at(&tiled->grid, fell_object_center(tiled, object));
        const fell_named_object named = {i, claim_name(uses, object->name),
                                         fell_cell_from_tiled(flat, cell),
                                         fell_rect_has_point(flat->frame, cell)};
        g_array_append_val(list, named);
    }
    return list;
}

static GHashTable *index_locations(const fell_view *view)
{
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count;
    const fell_location *locations = fell_view_locations(view, &count);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(by_name, (void *)locations[i].name, (void *)&locations[i]);
    return by_name;
}

static const fell_tiled_layer *find_location_layer(const fell_tiled *tiled)
{
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        if (layer->kind == FELL_LAYER_OBJECTS && strcmp(layer->name, "locations") == 0)
            return layer;
    }
    return NULL;
}

static void add_locations(fell_tiled *tiled, const fell_flattening *flat, const fell_view *view,
                          GHashTable *missing)
{
    const fell_tiled_layer *layer = find_location_layer(tiled);
    fell_node *group = layer ? layer->node : fell_node_add(tiled->root, "objectgroup");
    if (!layer) {
        fell_tiled_give_id(tiled->root, group, "nextlayerid");
        fell_node_set(group, "name", "locations");
    }

    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++) {
        if (!g_hash_table_contains(missing, at->name))
            continue;
        fell_position place = fell_cell_center(&tiled->grid, fell_cell_to_tiled(flat, at->cell));
        if (layer)
            place = (fell_position){place.x - layer->offset.x, place.y - layer->offset.y};
        place = fell_screen_to_object(&tiled->grid, place);

        fell_node *object = fell_node_add(group, "object");
        fell_tiled_give_id(tiled->root, object, "nextobjectid");
        fell_node_set(object, "name", at->name);
        fell_node_set_number(object, "x", place.x);
        fell_node_set_number(object, "y", place.y);
        fell_node_add(object, "point");
    }
}

void fell_tiled_apply_locations(fell_tiled *tiled, const fell_flattening *flat,
                                const fell_view *before, const fell_view *view)
{
    g_autoptr(GHashTable) old = index_locations(before);
    g_autoptr(GHashTable) wanted = index_locations(view);
    g_autoptr(GArray) named = fell_tiled_name_objects(tiled, flat);
    g_autoptr(GPtrArray) removed =
        g_ptr_array_new_with_free_func((GDestroyNotify)fell_node_destroy);
    for (guint i = 0; i < named->len; i++) {
        const fell_named_object *at = &g_array_index(named, fell_named_object, i);
        const fell_tiled_object *object = fell_tiled_object_at(tiled, at->object);
        const fell_location *location = g_hash_table_lookup(wanted, at->name);
        g_hash_table_remove(wanted, at->name);
        if (location && !fell_point_equal(location->cell, at->cell)) {
            const fell_position from =
                fell_cell_center(&tiled->grid, fell_cell_to_tiled(flat, at->cell));
            const fell_position to =
                fell_cell_center(&tiled->grid, fell_cell_to_tiled(flat, location->cell));
            fell_object_shift(tiled, object, (fell_position){to.x - from.x, to.y - from.y});
        }

        /* Cropping takes away our own markers, and leaves other objects outside the map. */
        const bool is_marker = tiled->version > 0 && fell_tiled_layer_at(tiled, object->layer) ==
                                                         find_location_layer(tiled);
        if (!location && g_hash_table_contains(old, at->name) && (at->is_on_map || is_marker))
            g_ptr_array_add(removed, fell_node_detach(object->node));
    }
    if (g_hash_table_size(wanted) > 0)
        add_locations(tiled, flat, view, wanted);
}
