/* Lists the differences of two Tiled maps: by layer, cell, object id and property. */
#include "assets/tiled/schema.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/identity.h"
#include "formats/tiled/level.h"
#include "formats/tiled/match.h"

#include <fellmap/internal/rect.h>

typedef struct map_differ {
    void (*changed)(void *user, const fell_level_change *change);
    void *user;
    fell_tiled *maps[2];
    GHashTable *nodes[2]; /* By their identities. */
    /* With the tilesets that the numbers of both now mean. */
    GArray *ranges;
    fell_legend *legend;
    bool skips_ours;
} map_differ;

static void report(const map_differ *d, const fell_node *owner, const char *what,
                   const char *before, const char *after)
{
    g_autofree char *name = fell_node_describe(owner);
    d->changed(d->user,
               &(fell_level_change){.owner = name, .what = what, .before = before, .after = after});
}

/* NULL for no tile. */
static const char *spell_gid(const map_differ *d, int side, uint32_t gid)
{
    const fell_tiled *tiled = d->maps[side];
    const fell_tile_range *found = NULL;
    for (guint i = 0; i < tiled->parts->ranges->len; i++) {
        const fell_tile_range *range = &g_array_index(
            d->ranges, fell_tile_range, (side ? d->maps[0]->parts->ranges->len : 0) + i);
        if (range->first_gid <= (gid & FELL_GID_MASK) &&
            (!found || range->first_gid > found->first_gid))
            found = range;
    }
    return found ? fell_legend_spell(d->legend, found, gid) : NULL;
}

static void diff_cells(const map_differ *d, const fell_node *before, const fell_node *after)
{
    g_autofree char *owner = fell_node_describe(after);
    const fell_rect area = fell_rect_intersection(before->cells->area, after->cells->area);
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            const uint32_t old = *fell_gid_at(before->cells, at);
            const uint32_t now = *fell_gid_at(after->cells, at);
            if (old != now)
                d->changed(d->user, &(fell_level_change){owner, "tile", &at, spell_gid(d, 0, old),
                                                         spell_gid(d, 1, now)});
        }
    }
}

/* With the defaults that one syntax states and the other leaves out. */
static const char *value_of(const fell_node *node, const char *name)
{
    const char *value = fell_node_get(node, name);
    for (const char *const *at = fell_node_defaults(node); !value && *at; at += 2)
        value = strcmp(at[0], name) == 0 ? at[1] : NULL;
    return value;
}

/* These follow from other things, or only say how the file is written. */
static bool is_bookkeeping(const fell_node *node, const char *name)
{
    if (fell_node_is(node, "map"))
        return fell_words_have("version tiledversion nextlayerid nextobjectid compressionlevel",
                               name);
    if (fell_node_is(node, "property"))
        return strcmp(name, "value") == 0;
    return fell_node_is(node, "layer") ? fell_words_have("width height", name)
                                       : strcmp(name, "firstgid") == 0;
}

static void diff_attribute(const map_differ *d, const fell_node *before, const fell_node *after,
                           const char *name)
{
    const char *old = value_of(before, name);
    const char *now = value_of(after, name);
    const bool is_same_number = fell_attribute_type_of(name) == FELL_ATTRIBUTE_NUMBER && old &&
                                now &&
                                ABS(g_ascii_strtod(old, NULL) - g_ascii_strtod(now, NULL)) < 1e-6;
    if (g_strcmp0(old, now) == 0 || is_same_number || is_bookkeeping(after, name))
        return;
    if (strcmp(name, "gid") == 0 && old && now)
        report(d, after, "tile", spell_gid(d, 0, (uint32_t)g_ascii_strtoull(old, NULL, 10)),
               spell_gid(d, 1, (uint32_t)g_ascii_strtoull(now, NULL, 10)));
    else
        report(d, after, name, old, now);
}

static const char *text_of(const fell_node *node)
{
    return fell_node_is(node, "property") ? fell_property_value(node) : node->text;
}

static bool is_skipped(const map_differ *d, const fell_node *node)
{
    const char *name = fell_node_get(node, "name");
    if (fell_node_is(node, "data") || fell_node_is(node, FELL_NODE_COMMENT))
        return true;
    if (!d->skips_ours)
        return false;

    /* The map's own cells and locations tell of these. */
    if (fell_node_is(node, "objectgroup"))
        return g_strcmp0(name, "locations") == 0;
    if (fell_node_is(node, "tileset"))
        return fell_node_property(node, "fellmap.terrain") ||
               fell_node_property(node, "fellmap.corners");
    return fell_node_property(node, "fellmap.layer") ||
           (fell_node_is(node, "property") && name && g_str_has_prefix(name, "fellmap."));
}

static void diff_nodes(const map_differ *d, const fell_node *before, const fell_node *after);

/* The layers or objects that are in both nodes, in the order that they have in the first. */
static GPtrArray *list_stack(const map_differ *d, int side, const fell_node *node,
                             const fell_node *other)
{
    GPtrArray *stack = g_ptr_array_new();
    fell_node *child;
    FELL_EACH_CHILD (child, node) {
        const fell_node *same = fell_node_counterpart(d->nodes[!side], child);
        if (same && same->parent == other && !fell_node_is(child, "tileset") &&
            !is_skipped(d, child) && !is_skipped(d, same))
            g_ptr_array_add(stack, child);
    }
    return stack;
}

/* Names the lowest place at which the order differs. */
static void diff_order(const map_differ *d, const fell_node *before, const fell_node *after)
{
    g_autoptr(GPtrArray) old = list_stack(d, 0, before, after);
    g_autoptr(GPtrArray) now = list_stack(d, 1, after, before);
    for (guint i = 0; i < MIN(old->len, now->len); i++) {
        if (fell_node_counterpart(d->nodes[1], old->pdata[i]) == now->pdata[i])
            continue;
        g_autofree char *first = fell_node_describe(old->pdata[i]);
        g_autofree char *second = fell_node_describe(now->pdata[i]);
        g_autofree char *was = g_strconcat(first, " below ", second, NULL);
        g_autofree char *is = g_strconcat(second, " below ", first, NULL);
        report(d, after, "order", was, is);
        return;
    }
}

static void diff_children(const map_differ *d, const fell_node *before, const fell_node *after)
{
    g_auto(fell_keyed_children) old = fell_key_children(before);
    g_auto(fell_keyed_children) now = fell_key_children(after);
    const fell_node *child;
    FELL_EACH_CHILD (child, before)
        if (!g_hash_table_contains(now.by_key, old.keys->pdata[child_index]) &&
            !fell_node_counterpart(d->nodes[1], child))
            diff_nodes(d, child, NULL);
    FELL_EACH_CHILD (child, after)
        diff_nodes(d,
                   child->identity ? fell_node_counterpart(d->nodes[0], child)
                                   : g_hash_table_lookup(old.by_key, now.keys->pdata[child_index]),
                   child);
}

/* A new layer or group may hold old things. */
static void diff_moved_into(const map_differ *d, const fell_node *added)
{
    const fell_node *child;
    FELL_EACH_CHILD (child, added) {
        const fell_node *old = fell_node_counterpart(d->nodes[0], child);
        if (old)
            diff_nodes(d, old, child);
        else if (child->identity)
            diff_moved_into(d, child);
    }
}

/* Either may be NULL. */
static void diff_nodes(const map_differ *d, const fell_node *before, const fell_node *after)
{
    const fell_node *either = after ? after : before;
    if (is_skipped(d, either))
        return;
    if (!before || !after) {
        const char *value = fell_node_is(either, "property") ? text_of(either) : "";
        if (fell_node_is(either, "properties"))
            diff_children(d, before, after);
        else
            report(d, either, "", before ? value : NULL, after ? value : NULL);
        diff_moved_into(d, after);
        return;
    }

    if (before->parent->identity != after->parent->identity) {
        g_autofree char *old = fell_node_describe(before->parent);
        g_autofree char *now = fell_node_describe(after->parent);
        report(d, after, "parent", old, now);
    }

    for (guint i = 0; i < before->attributes->len; i++)
        diff_attribute(d, before, after,
                       g_array_index(before->attributes, fell_node_attribute, i).name);
    for (guint i = 0; i < after->attributes->len; i++) {
        const char *name = g_array_index(after->attributes, fell_node_attribute, i).name;
        if (!fell_node_get(before, name))
            diff_attribute(d, before, after, name);
    }
    if (g_strcmp0(text_of(before), text_of(after)) != 0)
        report(d, after, "", text_of(before) ? text_of(before) : "",
               text_of(after) ? text_of(after) : "");
    if (before->cells && after->cells)
        diff_cells(d, before, after);
    if (after->identity)
        diff_order(d, before, after);
    diff_children(d, before, after);
}

/* Adds the map's ranges as they are numbered now. `old` has the elements as they were read. */
static void add_ranges(GArray *ranges, const fell_tiled *tiled, const fell_tiled *old)
{
    const fell_node *child;
    FELL_EACH_CHILD (child, old->root) {
        if (!fell_node_is(child, "tileset"))
            continue;
        fell_tile_range range =
            *fell_tiled_range(old->parts, (uint32_t)fell_node_number(child, "firstgid", 1));
        range.first_gid =
            (uint32_t)fell_node_number(fell_node_child(tiled->root, child_index), "firstgid", 1);
        g_array_append_val(ranges, range);
    }
}

static void report_size(const map_differ *d, const fell_tiled *before, const fell_tiled *after,
                        fell_point shift)
{
    g_autofree char *old = g_strdup_printf("%dx%d", before->area.width, before->area.height);
    g_autofree char *now =
        g_strdup_printf(shift.x || shift.y ? "%dx%d, with all moved by %d,%d" : "%dx%d",
                        after->area.width, after->area.height, shift.x, shift.y);
    report(d, after->root, "size", old, now);
}

fell_status fell_tiled_diff(const fell_context *ctx, fell_tiled *before, fell_tiled *after,
                            void (*changed)(void *user, const fell_level_change *change),
                            void *user, bool *has_cells, fell_error *err)
{
    g_autoptr(fell_tiled) old = NULL;
    g_autoptr(fell_tiled) now = NULL;
    fell_tiled_alignment alignment;
    FELL_TRY(fell_tiled_align(ctx, before, after, &alignment, err));
    FELL_TRY(fell_tiled_copy(ctx, before, &old, err));
    FELL_TRY(fell_tiled_copy(ctx, after, &now, err));
    if (alignment.is_resized)
        FELL_TRY(fell_tiled_follow(ctx, old, after, &alignment, err));

    *has_cells = before->version == 0 || after->version == 0;
    for (int side = 0; side < 2; side++) {
        fell_tiled *tiled = side ? now : old;
        FELL_TRY(fell_tiled_decode_all(ctx, tiled, true, err));
        for (guint i = 0; !*has_cells && i < tiled->layers->len; i++)
            if (fell_tiled_layer_at(tiled, i)->role)
                g_clear_pointer(&fell_tiled_layer_at(tiled, i)->node->cells, fell_gid_grid_destroy);
    }
    FELL_TRY(fell_tiled_unify((fell_tiled *[]){now, old}, 2, err));

    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(fell_tile_range));
    add_ranges(ranges, old, before);
    add_ranges(ranges, now, after);
    if (alignment.is_resized)
        fell_tiled_absorb_rounding(old, now);
    g_autoptr(GHashTable) old_nodes = fell_tiled_index_identities(old);
    g_autoptr(GHashTable) new_nodes = fell_tiled_index_identities(now);
    g_auto(fell_legend) legend = fell_legend_start(after);
    const map_differ d = {changed, user,    {old, now}, {old_nodes, new_nodes},
                          ranges,  &legend, !*has_cells};
    if (alignment.is_resized && *has_cells)
        report_size(&d, before, after, alignment.motion.shift);
    diff_nodes(&d, old->root, now->root);
    return FELL_OK;
}
