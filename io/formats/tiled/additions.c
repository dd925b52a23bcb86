#include "formats/tiled/additions.h"

#include "assets/tiled/schema.h"
#include "formats/tiled/roles.h"

enum {
    MAX_LISTED = 4
};

#define LAYER "id x=0 y=0 opacity=1 locked=0 "

/*
 * Each element that our maps have, with its attributes: also those that Tiled adds when it saves
 * them unchanged. After a '=' comes a value that is no addition.
 */
static const struct {
    const char *element, *attributes;
} ours[] = {
    {"map", "version tiledversion orientation renderorder=right-down compressionlevel width height "
            "tilewidth tileheight infinite=0 hexsidelength staggeraxis=x staggerindex=even "
            "nextlayerid nextobjectid"},
    {"properties", ""},
    {"property", "name type value"},
    {"tileset", "firstgid source name=terrain name=corners tilewidth tileheight tilecount columns "
                "spacing=0 margin=0"},
    {"tileoffset", "x y"},
    {"image", "source width height"},
    {"tile", "id probability"},
    {"wangsets", ""},
    {"wangset", "name type tile"},
    {"wangcolor", "name color tile probability=1"},
    {"wangtile", "tileid wangid"},
    {"layer", LAYER "visible name width height"},
    {"data", "encoding compression"},
    /* The locations must be shown to be moved, so that is no addition. */
    {"objectgroup", LAYER "visible name=locations draworder=topdown"},
    {"object", "id name x y width=0 height=0 rotation=0 visible=1"},
    {"point", ""},
};

static void note(GPtrArray *additions, const char *what)
{
    if (additions->len <= MAX_LISTED &&
        !g_ptr_array_find_with_equal_func(additions, what, g_str_equal, NULL))
        g_ptr_array_add(additions, g_strdup(what));
}

static void note_named(GPtrArray *additions, const char *kind, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, (gssize)MIN(strlen(name), 32));
    g_autofree char *what = g_strdup_printf("%s \"%s\"", kind, valid);
    note(additions, what);
}

static void check_attributes(GPtrArray *additions, const fell_node *node, const char *allowed)
{
    for (guint i = 0; i < node->attributes->len; i++) {
        const fell_node_attribute *a = &g_array_index(node->attributes, fell_node_attribute, i);
        if (!*a->value || fell_words_have(allowed, a->name))
            continue;
        g_autofree char *pair = g_strconcat(a->name, "=", a->value, NULL);
        const bool is_name = strcmp(a->name, "name") == 0;
        if (!fell_words_have(allowed, pair))
            note_named(additions,
                       is_name ? (fell_node_is_layer(node) ? "layer" : node->name) : "setting",
                       is_name ? a->value : a->name);
    }
}

static void check_node(void *additions, fell_node *node)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++) {
        if (fell_node_is(node, ours[i].element)) {
            check_attributes(additions, node, ours[i].attributes);
            return;
        }
    }
    if (fell_node_is(node, FELL_NODE_COMMENT))
        note(additions, "comments");
    else if (!fell_node_is_layer(node) && node->parent)
        note_named(additions, "element", node->name);
}

/* A generated map has one tile layer, and an export those with a role, named after it. */
static void check_layers(GPtrArray *additions, const fell_tiled *tiled)
{
    bool has_locations = false;
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        const bool is_listing =
            tiled->version > 1 && g_strcmp0(layer->role, FELL_ROLE_TERRAIN) == 0;
        g_autofree char *name = layer->role ? fell_tiled_name_of_role(layer->role) : NULL;
        bool is_ours = tiled->version > 0 ? g_strcmp0(name, layer->name) == 0
                                          : i == 0 && strcmp(layer->name, "Ground") == 0;
        if (layer->kind == FELL_LAYER_OBJECTS)
            is_ours = !has_locations;
        has_locations |= layer->kind == FELL_LAYER_OBJECTS;
        if (!is_ours)
            note_named(additions, "layer", layer->name);
        else if (layer->kind == FELL_LAYER_TILES && layer->is_hidden && !is_listing)
            note_named(additions, "setting", "visible");
    }
}

/* It is a sum of facts, so their order does not count. Their spelling is part of the file format.
 */
static void add_fact(void *user, fell_node *node)
{
    const fell_node *tile = node->parent ? node->parent->parent : NULL;
    g_autofree char *fact = NULL;
    if (fell_node_is(node, "tile") && fell_node_number(node, "probability", 1) != 1)
        fact = g_strdup_printf("tile %.0f %.0f", fell_node_number(node, "id", 0),
                               1000 * fell_node_number(node, "probability", 1));
    else if (fell_node_is(node, "property") && fell_node_is(tile, "tile"))
        fact = g_strjoin(" ", "property", fell_node_get(tile, "id"), fell_node_get(node, "name"),
                         fell_property_value(node), NULL);
    else if (fell_node_is(node, "wangtile"))
        fact = g_strjoin(" ", "sides", fell_node_get(node, "tileid"), fell_node_get(node, "wangid"),
                         NULL);
    else if (fell_node_is(node, "wangset") || fell_node_is(node, "wangcolor"))
        fact =
            g_strjoin(" ", node->name, fell_node_get(node, "tile"), fell_node_get(node, "name"),
                      fell_node_get(node, fell_node_is(node, "wangset") ? "type" : "color"), NULL);
    if (!fact)
        return;

    /* FNV-1a. The shift keeps two facts that swap their last digits from giving the same sum. */
    uint32_t hash = 2166136261U;
    for (const char *at = fact; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    *(uint32_t *)user += (hash ^ hash >> 15) * 16777619U;
}

char *fell_tileset_checksum(const fell_node *tileset)
{
    uint32_t sum = 0;
    fell_node_walk((fell_node *)tileset, add_fact, &sum);
    return g_strdup_printf("%08x", sum);
}

static void check_tilesets(GPtrArray *additions, const fell_tiled *tiled)
{
    const fell_tiled_parts *parts = tiled->parts;
    if (tiled->version == 0) {
        if (parts->ranges->len != 1 || !fell_tiled_range_at(tiled, 0)->tileset->path)
            note(additions, "tilesets");
        return;
    }

    if (!parts->own_range || parts->ranges->len != 1U + (parts->corner_range != NULL))
        note(additions, "tilesets");
    for (guint i = 0; i < parts->ranges->len; i++) {
        const fell_tileset *tileset = fell_tiled_range_at(tiled, i)->tileset;
        const fell_node *element = fell_node_root(tileset->document);
        const char *stated = fell_property_value(fell_node_property(element, "fellmap.checksum"));
        g_autofree char *sum = stated ? fell_tileset_checksum(element) : NULL;
        if (tileset->path)
            note(additions, "tilesets");
        if (g_strcmp0(sum, stated) != 0)
            note(additions, "changes to the tiles or their Wang set");
        if (tileset->terrain && (tileset->tile_width != tiled->grid.tile_width ||
                                 tileset->tile_height != tiled->grid.tile_height))
            note(additions, "tile size");
    }
    if (tiled->grid.orientation == FELL_HEXAGONAL
            ? tiled->grid.hex_side != tiled->grid.tile_width - tiled->grid.tile_width / 4 * 2
            : tiled->grid.orientation != FELL_ORTHOGONAL)
        note(additions, "shape of tiles");
}

char *fell_tiled_list_additions(const fell_tiled *tiled, const fell_tiled_losses *losses)
{
    if (tiled->version == 0 && !fell_node_property(tiled->root, "fellmap.generated"))
        return g_strdup("its tilesets, layers and objects");

    g_autoptr(GPtrArray) additions = g_ptr_array_new_with_free_func(g_free);
    check_tilesets(additions, tiled);
    check_layers(additions, tiled);
    fell_node_walk(tiled->document, check_node, additions);

    /* What a generated map's tileset has is in that one's own file. */
    fell_tiled_losses own = *losses;
    if (tiled->version == 0) {
        own = (fell_tiled_losses){0};
        fell_tiled_count_own_losses(tiled, &own);
    }
    for (fell_loss loss = 0; loss < FELL_LOSS_COUNT; loss++)
        if (own.counts[loss] > 0 && loss != FELL_LOSS_IMAGE_LAYERS &&
            loss != FELL_LOSS_HIDDEN_LAYERS && loss != FELL_LOSS_ICONS)
            note(additions, fell_loss_name(loss));
    if (additions->len == 0)
        return NULL;

    GString *list = g_string_new("its ");
    for (guint i = 0; i < MIN(additions->len, MAX_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)additions->pdata[i]);
    return g_string_free(g_string_append(list, additions->len > MAX_LISTED ? " and more" : ""),
                         FALSE);
}
