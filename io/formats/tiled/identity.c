#include "formats/tiled/identity.h"

typedef enum identified_kind {
    TILESETS,
    LAYERS,
    OBJECTS,
    KIND_COUNT,
} identified_kind;

/* Nodes with equal keys are the same thing. NULL for none. Free it with g_free. */
typedef char *key_maker(const fell_node *node);

static char *source_key(const fell_node *node)
{
    const char *source = fell_read_text(node, "source");
    return source ? g_strdup(source) : g_strconcat("\n", fell_node_get(node, "name"), NULL);
}

/* For a tileset that has been moved, embedded or saved in the other syntax. */
static char *stem_key(const fell_node *node)
{
    const char *source = fell_read_text(node, "source");
    if (!source)
        return g_strdup(fell_read_text(node, "name"));
    char *stem = g_path_get_basename(source);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    return stem;
}

static char *id_key(const fell_node *node)
{
    const char *id = fell_read_text(node, "id");
    return id && strcmp(id, "0") != 0 ? g_strconcat(node->name, " ", id, NULL) : NULL;
}

static char *name_key(const fell_node *node)
{
    return g_strconcat(node->name, " ", fell_node_get(node, "name"), NULL);
}

static char *place_key(const fell_node *node)
{
    g_autofree char *name = name_key(node);
    return g_strdup_printf("%.0f %.0f %s", fell_node_number(node, "x", 0),
                           fell_node_number(node, "y", 0), name);
}

static GPtrArray *list_nodes(const fell_tiled *tiled, identified_kind kind)
{
    GPtrArray *nodes = g_ptr_array_new();
    fell_node *child;
    FELL_EACH_CHILD (child, kind == TILESETS ? tiled->root : NULL)
        if (fell_node_is(child, "tileset"))
            g_ptr_array_add(nodes, child);
    for (guint i = 0; kind == LAYERS && i < tiled->layers->len; i++)
        g_ptr_array_add(nodes, fell_tiled_layer_at(tiled, i)->node);
    for (guint i = 0; kind == OBJECTS && i < tiled->objects->len; i++)
        g_ptr_array_add(nodes, fell_tiled_object_at(tiled, i)->node);
    return nodes;
}

static bool have_ids(const GPtrArray *nodes)
{
    for (guint i = 0; i < nodes->len; i++)
        if (fell_node_number(nodes->pdata[i], "id", 0) == 0)
            return false;
    return true;
}

/* Gives `nodes` that have no identity yet one from `known` that is still free, in their order. */
static void pair_nodes(const GPtrArray *known, const GPtrArray *nodes, key_maker *key_of)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nodes->len; i++)
        g_hash_table_insert(taken, GUINT_TO_POINTER(((fell_node *)nodes->pdata[i])->identity),
                            nodes->pdata[i]);

    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < known->len; i++) {
        fell_node *node = known->pdata[i];
        g_autofree char *key = fell_node_counterpart(taken, node) ? NULL : key_of(node);
        if (!key)
            continue;
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (!queue) {
            queue = g_queue_new();
            g_hash_table_insert(waiting, g_steal_pointer(&key), queue);
        }
        g_queue_push_tail(queue, node);
    }

    for (guint i = 0; i < nodes->len; i++) {
        fell_node *node = nodes->pdata[i];
        g_autofree char *key = node->identity ? NULL : key_of(node);
        GQueue *queue = key ? g_hash_table_lookup(waiting, key) : NULL;
        const fell_node *same = queue ? g_queue_pop_head(queue) : NULL;
        if (same)
            node->identity = same->identity;
    }
}

static void pair_kind(const GPtrArray *known, const GPtrArray *nodes, identified_kind kind)
{
    pair_nodes(known, nodes, kind == TILESETS ? source_key : id_key);
    if (kind == TILESETS) {
        pair_nodes(known, nodes, stem_key);
    } else if (!have_ids(known) || !have_ids(nodes)) {
        pair_nodes(known, nodes, place_key);
        pair_nodes(known, nodes, name_key);
    }
}

void fell_tiled_identify(fell_tiled *const *maps, size_t count)
{
    guint last = 1;
    for (size_t i = 0; i < count; i++)
        maps[i]->root->identity = last;

    for (identified_kind kind = TILESETS; kind < KIND_COUNT; kind++) {
        g_autoptr(GPtrArray) base = list_nodes(maps[count - 1], kind);
        g_autoptr(GPtrArray) added = g_ptr_array_new();
        for (guint k = 0; k < base->len; k++)
            ((fell_node *)base->pdata[k])->identity = ++last;

        for (size_t i = 0; i + 1 < count; i++) {
            g_autoptr(GPtrArray) nodes = list_nodes(maps[i], kind);
            pair_kind(base, nodes, kind);
            if (kind == TILESETS)
                pair_nodes(added, nodes, source_key);
            for (guint k = 0; k < nodes->len; k++) {
                fell_node *node = nodes->pdata[k];
                if (node->identity)
                    continue;
                node->identity = ++last;
                g_ptr_array_add(added, node);
            }
        }
    }
}

static void index_node(void *index, fell_node *node)
{
    if (node->identity)
        g_hash_table_insert(index, GUINT_TO_POINTER(node->identity), node);
}

GHashTable *fell_tiled_index_identities(const fell_tiled *tiled)
{
    GHashTable *index = g_hash_table_new(NULL, NULL);
    fell_node_walk(tiled->root, index_node, index);
    return index;
}
