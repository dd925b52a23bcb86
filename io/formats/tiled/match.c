#include "formats/tiled/match.h"

#include "assets/tiled/schema.h"
#include "formats/tiled/draft.h"
#include "formats/tiled/identity.h"

#include <fellmap/compare.h>
#include <fellmap/internal/rect.h>

#include <math.h>

/* Room for a tileset whose size is unknown, since its file is out of reach. */
#define UNKNOWN_SPAN (1 << 16)

static const char *label_of(const fell_node *node)
{
    if (fell_node_is(node, FELL_NODE_COMMENT))
        return node->text;
    if (fell_node_is(node, "wangtile"))
        return fell_node_get(node, "tileid");
    if (fell_node_is(node, "tileset") && fell_read_text(node, "source"))
        return fell_node_get(node, "source");
    if (fell_read_text(node, "id"))
        return fell_node_get(node, "id");
    return fell_node_is(node, "wangcolor") ? NULL : fell_node_get(node, "name");
}

fell_keyed_children fell_key_children(const fell_node *node)
{
    const fell_keyed_children children = {g_ptr_array_new_with_free_func(g_free),
                                          g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GHashTable) turns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    fell_node *child;
    FELL_EACH_CHILD (child, node) {
        char *stem = child->identity ? g_strdup_printf("%u", child->identity)
                                     : g_strconcat(child->name, " ", label_of(child), NULL);
        const guint turn = GPOINTER_TO_UINT(g_hash_table_lookup(turns, stem));
        char *key = g_strdup_printf("%u %s", turn, stem);
        g_hash_table_insert(turns, stem, GUINT_TO_POINTER(turn + 1));
        g_ptr_array_add(children.keys, key);
        g_hash_table_insert(children.by_key, key, child);
    }
    return children;
}

void fell_keyed_children_release(fell_keyed_children *children)
{
    g_clear_pointer(&children->keys, g_ptr_array_unref);
    g_clear_pointer(&children->by_key, g_hash_table_unref);
}

char *fell_node_describe(const fell_node *node)
{
    const char *name = fell_read_text(node, "name");
    const char *label = label_of(node);
    if (fell_node_is(node, "map") || !node->parent)
        return g_strdup("map");
    if (fell_node_is_layer(node) && !fell_node_is(node->parent, "tile"))
        return g_strconcat(fell_node_is(node, "group") ? "group " : "layer ", name ? name : label,
                           NULL);
    if (fell_node_is(node, "object"))
        return name && label != name ? g_strdup_printf("object %s (%s)", label, name)
                                     : g_strconcat("object", label ? " " : "", label, NULL);
    if (fell_node_is(node, "tileset"))
        return g_strconcat("tileset ", label, NULL);

    g_autofree char *owner = fell_node_describe(node->parent);
    if (fell_words_have("properties wangsets terraintypes", node->name))
        return g_steal_pointer(&owner);
    if (fell_node_is(node, FELL_NODE_COMMENT))
        return g_strconcat("comment in ", owner, NULL);
    return g_strdup_printf("%s%s%s of %s", node->name, label ? " " : "", label ? label : "", owner);
}

/* All layers together say most. Hexes that flattening would turn go by their ground alone. */
static fell_status plan(const fell_tiled *tiled, fell_flattening *flat, fell_error *err)
{
    const bool is_foreign_hex = tiled->grid.orientation == FELL_HEXAGONAL && tiled->version == 0;
    return fell_flattening_plan(
        tiled, is_foreign_hex ? fell_tiled_ground_layer(tiled) : FELL_NO_TILED_LAYER, flat, err);
}

static fell_status flatten(const fell_context *ctx, const fell_tiled *tiled, fell_map **map,
                           fell_error *err)
{
    fell_flattening flat;
    g_auto(fell_legend) legend = fell_legend_start(tiled);
    FELL_TRY(plan(tiled, &flat, err));
    return fell_tiled_flatten(ctx, &legend, &flat, map, err);
}

fell_status fell_tiled_align(const fell_context *ctx, const fell_tiled *before,
                             const fell_tiled *after, fell_tiled_alignment *alignment,
                             fell_error *err)
{
    *alignment = (fell_tiled_alignment){0};
    if (before->is_infinite != after->is_infinite ||
        before->grid.orientation != after->grid.orientation ||
        (before->version == 0) != (after->version == 0)) {
        alignment->is_turned = true;
        return FELL_OK;
    }
    if (before->is_infinite)
        return FELL_OK;

    g_autoptr(fell_map) old = NULL;
    g_autoptr(fell_map) now = NULL;
    fell_difference found;
    FELL_TRY(flatten(ctx, before, &old, err));
    FELL_TRY(flatten(ctx, after, &now, err));
    const fell_grid grid = fell_view_grid(fell_map_view(old));
    FELL_TRY(fell_view_diff(ctx, fell_map_view(old), fell_map_view(now), NULL, &found, err));
    alignment->motion = (fell_motion){
        .grid = grid,
        .shift = fell_to_lattice(grid, fell_offset_apply(found.offset, (fell_point){0, 0}))};
    alignment->is_resized = !fell_motion_is_identity(&alignment->motion) ||
                            before->area.width != after->area.width ||
                            before->area.height != after->area.height;
    if (alignment->is_resized || found.changed == 0)
        return FELL_OK;
    return fell_view_has_moved(ctx, fell_map_view(old), fell_map_view(now), &alignment->is_turned,
                               err);
}

fell_status fell_tiled_follow(const fell_context *ctx, fell_tiled *tiled, const fell_tiled *after,
                              const fell_tiled_alignment *alignment, fell_error *err)
{
    fell_flattening flat;
    FELL_TRY(plan(tiled, &flat, err));
    return fell_tiled_move(ctx, tiled, &flat, &alignment->motion,
                           (fell_point){after->area.width, after->area.height}, true, err);
}

void fell_tiled_absorb_rounding(const fell_tiled *followed, const fell_tiled *resized)
{
    static const char *const names[] = {"x", "y"};
    g_autoptr(GHashTable) index = fell_tiled_index_identities(resized);
    for (guint i = 0; i < followed->objects->len; i++) {
        fell_node *object = fell_tiled_object_at(followed, i)->node;
        const fell_node *other = fell_node_counterpart(index, object);
        for (size_t k = 0; other && k < G_N_ELEMENTS(names); k++) {
            const double own = fell_node_number(object, names[k], 0);
            if (fabs(own - fell_node_number(other, names[k], 0)) <= 1e-5 * fabs(own))
                fell_node_set(object, names[k], fell_node_get(other, names[k]));
        }
    }
}

static fell_status unify_areas(fell_tiled *const *maps, size_t count, fell_error *err)
{
    fell_rect all = {0};
    for (size_t i = 0; i < count; i++) {
        if (!maps[i]->is_infinite)
            return FELL_OK;
        all = fell_rect_union(all, maps[i]->area);
    }

    for (size_t i = 0; i < count; i++) {
        if ((double)all.width * all.height * maps[i]->layers->len > FELL_TILED_MAX_CELLS)
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "the maps' chunks lie too far apart to be compared");
        for (guint k = 0; k < maps[i]->layers->len; k++) {
            fell_node *layer = fell_tiled_layer_at(maps[i], k)->node;
            fell_gid_grid *old = layer->cells;
            if (!old)
                continue;
            layer->cells = fell_gid_grid_create(all);
            for (fell_point at = {old->area.x, old->area.y}; at.y < old->area.y + old->area.height;
                 at.y++)
                memcpy(fell_gid_at(layer->cells, at), fell_gid_at(old, at),
                       (size_t)old->area.width * sizeof *old->gids);
            fell_gid_grid_destroy(old);
        }
    }
    return FELL_OK;
}

typedef struct shared_tileset {
    uint32_t span;
    uint32_t wanted; /* Its first id in the first map, or 0. */
    uint32_t first_gid;
} shared_tileset;

/* Gives for each of the map's ranges the tileset that it stands for. Free that with g_free. */
static shared_tileset **note_tilesets(const fell_tiled *tiled, bool is_first,
                                      GHashTable *by_identity, GPtrArray *order)
{
    const guint count = tiled->parts->ranges->len;
    shared_tileset **shared = g_new0(shared_tileset *, count + 1);
    const fell_node *child;
    FELL_EACH_CHILD (child, tiled->root) {
        if (!fell_node_is(child, "tileset"))
            continue;
        const fell_tile_range *range =
            fell_tiled_range(tiled->parts, (uint32_t)fell_node_number(child, "firstgid", 1));
        const guint index = (guint)(range - fell_tiled_range_at(tiled, 0));
        shared_tileset *tileset =
            g_hash_table_lookup(by_identity, GUINT_TO_POINTER(child->identity));
        if (!tileset) {
            tileset = g_new0(shared_tileset, 1);
            g_hash_table_insert(by_identity, GUINT_TO_POINTER(child->identity), tileset);
            g_ptr_array_add(order, tileset);
        }

        const uint32_t known = index + 1 < count ? range[1].first_gid - range->first_gid
                                                 : fell_tileset_span(range->tileset);
        tileset->span = MAX(tileset->span, known);
        tileset->wanted = is_first ? range->first_gid : tileset->wanted;
        shared[index] = tileset;
    }
    return shared;
}

static int by_wanted(const void *a, const void *b)
{
    const uint32_t first = (*(shared_tileset *const *)a)->wanted - 1;
    const uint32_t second = (*(shared_tileset *const *)b)->wanted - 1;
    return (first > second) - (first < second);
}

static uint32_t renumber(const fell_tiled *tiled, shared_tileset *const *shared, uint32_t gid)
{
    const fell_tile_range *range = fell_tiled_range(tiled->parts, gid);
    const shared_tileset *tileset = range ? shared[range - fell_tiled_range_at(tiled, 0)] : NULL;
    return tileset ? gid - range->first_gid + tileset->first_gid : gid;
}

static void renumber_map(const fell_tiled *tiled, shared_tileset *const *shared)
{
    bool differs = false;
    fell_node *child;
    FELL_EACH_CHILD (child, tiled->root) {
        const uint32_t old =
            fell_node_is(child, "tileset") ? (uint32_t)fell_node_number(child, "firstgid", 1) : 0;
        if (renumber(tiled, shared, old) != old) {
            fell_node_set_number(child, "firstgid", renumber(tiled, shared, old));
            differs = true;
        }
    }

    for (guint i = 0; differs && i < tiled->layers->len; i++) {
        fell_gid_grid *cells = fell_tiled_layer_at(tiled, i)->node->cells;
        for (size_t k = 0; cells && k < (size_t)cells->area.width * (size_t)cells->area.height;
             k++) {
            cells->gids[k] = renumber(tiled, shared, cells->gids[k]);
            cells->is_changed = true;
        }
    }
    for (guint i = 0; differs && i < tiled->objects->len; i++) {
        fell_node *object = fell_tiled_object_at(tiled, i)->node;
        if (fell_read_text(object, "gid"))
            fell_node_set_number(
                object, "gid",
                renumber(tiled, shared, (uint32_t)fell_node_number(object, "gid", 0)));
    }
}

fell_status fell_tiled_unify(fell_tiled *const *maps, size_t count, fell_error *err)
{
    FELL_TRY(unify_areas(maps, count, err));
    fell_tiled_identify(maps, count);
    g_autoptr(GHashTable) by_identity = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GPtrArray) shared = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(shared, note_tilesets(maps[i], i == 0, by_identity, order));

    g_ptr_array_sort(order, by_wanted);
    uint64_t next = 1;
    for (guint i = 0; i < order->len; i++) {
        shared_tileset *tileset = order->pdata[i];
        if (next > FELL_GID_MASK)
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "the maps' tilesets together have too many tiles");
        tileset->first_gid = MAX(tileset->wanted, (uint32_t)next);
        next = (uint64_t)tileset->first_gid + (tileset->span ? tileset->span : UNKNOWN_SPAN);
    }
    for (size_t i = 0; i < count; i++)
        renumber_map(maps[i], shared->pdata[i]);
    return FELL_OK;
}
