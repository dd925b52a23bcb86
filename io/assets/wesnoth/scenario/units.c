#include "assets/wesnoth/scenario/units.h"

#include <string.h>

enum {
    MAX_BASES = 16,
    MAX_LAYERS = 3 * MAX_BASES,
};

struct fell_unit_types {
    const fell_unit_types *core;
    GHashTable *by_id;
};

fell_unit_types *fell_unit_types_create(const fell_tree *tree, const fell_unit_types *core)
{
    fell_unit_types *types = g_new(fell_unit_types, 1);
    *types = (fell_unit_types){core, g_hash_table_new(g_str_hash, g_str_equal)};
    for (const fell_tag *top = NULL; (top = fell_tree_next_top(tree, top)) != NULL;)
        for (fell_tag *tag = fell_tag_is(top, "units") ? top->first_child : NULL; tag;
             tag = tag->next)
            if (fell_tag_is(tag, "unit_type"))
                g_hash_table_insert(types->by_id, (void *)fell_tag_text(tag, "id"), tag);
    return types;
}

void fell_unit_types_destroy(fell_unit_types *types)
{
    if (!types)
        return;
    g_hash_table_unref(types->by_id);
    g_free(types);
}

static const fell_tag *find_type(const fell_unit_types *types, const char *id)
{
    const fell_tag *found = NULL;
    for (; types && *id && !found; types = types->core)
        found = g_hash_table_lookup(types->by_id, id);
    return found;
}

static const fell_tag *find_variation(const fell_tag *type, const char *id)
{
    for (const fell_tag *tag = type->first_child; tag && *id; tag = tag->next)
        if (fell_tag_is(tag, "variation") && strcmp(fell_tag_text(tag, "variation_id"), id) == 0)
            return tag;
    return NULL;
}

/* The tags that describe the unit, the most particular first. Some are NULL. */
static size_t list_layers(const fell_unit_types *types, const fell_tag *unit,
                          const fell_tag **layers)
{
    const fell_tag *type = find_type(types, fell_tag_text(unit, "type"));
    size_t count = 0;
    while (type && count < MAX_LAYERS) {
        layers[count++] = find_variation(type, fell_tag_text(unit, "variation"));
        layers[count++] = strcmp(fell_tag_text(unit, "gender"), "female") == 0
                              ? fell_tag_child(type, "female")
                              : NULL;
        layers[count++] = type;
        const fell_tag *base = fell_tag_child(type, "base_unit");
        type = base ? find_type(types, fell_tag_text(base, "id")) : NULL;
    }
    return count;
}

const char *fell_unit_text(const fell_unit_types *types, const fell_tag *unit, const char *key)
{
    const fell_tag *layers[MAX_LAYERS];
    const size_t count = list_layers(types, unit, layers);
    for (size_t i = 0; i < count; i++)
        if (layers[i] && *fell_tag_text(layers[i], key))
            return fell_tag_text(layers[i], key);
    return "";
}

const fell_tag *fell_unit_child(const fell_unit_types *types, const fell_tag *unit,
                                const char *name)
{
    const fell_tag *layers[MAX_LAYERS];
    const size_t count = list_layers(types, unit, layers);
    for (size_t i = 0; i < count; i++)
        if (layers[i] && fell_tag_child(layers[i], name))
            return fell_tag_child(layers[i], name);
    return NULL;
}
