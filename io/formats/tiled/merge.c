/*
 * Merges Tiled maps: layers and objects by their ids, cells one by one, and properties by name.
 * Their changes are made in a copy of ours, so all else keeps its bytes.
 */
#include "assets/tiled/schema.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/hooks.h"
#include "formats/tiled/identity.h"
#include "formats/tiled/match.h"
#include "formats/tiled/print.h"

#include <fellmap/internal/rect.h>

/* Finding the line of each costs a pass over the file. The rest are only counted. */
#define MAX_NAMED_CONFLICTS 1000

typedef struct map_merger {
    fell_merging *merging;
    fell_tiled *maps[FELL_SIDES];
    GHashTable *skipped;           /* Layers whose cells are not merged here. */
    GHashTable *nodes[FELL_SIDES]; /* By their identities. */
    GHashTable *dropped_tilesets;  /* The identities of those that go, unless they are in use. */
} map_merger;

static int conflict(const map_merger *m, const fell_node *node, const char *part)
{
    fell_text_merge *text = &m->merging->text;
    if (text->conflicts >= MAX_NAMED_CONFLICTS) {
        text->conflicts++;
        return text->prefers_theirs ? FELL_THEIRS : FELL_OURS;
    }

    g_autofree char *owner = fell_node_describe(node);
    g_autofree char *what = g_strconcat(part ? part : "", part ? " of " : "", owner, NULL);
    const bool is_ours = node->file == m->maps[FELL_OURS]->source.text;
    return fell_merge_conflict(text, is_ours ? node->start : 0, what);
}

static bool takes_their_text(const map_merger *m, const fell_node *node, const char *part,
                             const char *const texts[FELL_SIDES])
{
    if (g_strcmp0(texts[FELL_THEIRS], texts[FELL_BASE]) == 0 ||
        g_strcmp0(texts[FELL_THEIRS], texts[FELL_OURS]) == 0)
        return false;
    return g_strcmp0(texts[FELL_OURS], texts[FELL_BASE]) == 0 ||
           conflict(m, node, part) == FELL_THEIRS;
}

static void merge_attribute(const map_merger *m, fell_node *const nodes[FELL_SIDES],
                            const char *name)
{
    fell_node *ours = nodes[FELL_OURS];
    const char *const texts[] = {fell_node_get(nodes[FELL_BASE], name), fell_node_get(ours, name),
                                 fell_node_get(nodes[FELL_THEIRS], name)};
    const bool is_map = fell_node_is(ours, "map");
    if (m->merging->skips_cells && (is_map || fell_node_is(ours, "layer")) &&
        fell_words_have("width height nextlayerid nextobjectid", name))
        return;

    /* In an infinite map a size only says how far the chunks reach. */
    const bool is_reach = m->maps[FELL_OURS]->is_infinite &&
                          (is_map || fell_node_is(ours, "layer")) &&
                          fell_words_have("width height", name);
    if (is_reach && g_strcmp0(texts[FELL_OURS], texts[FELL_BASE]) != 0 &&
        g_strcmp0(texts[FELL_THEIRS], texts[FELL_BASE]) != 0)
        fell_node_set_number(
            ours, name,
            MAX(fell_node_number(ours, name, 0), fell_node_number(nodes[FELL_THEIRS], name, 0)));
    else if (is_map && fell_words_have("nextlayerid nextobjectid", name))
        fell_node_set_number(
            ours, name,
            MAX(fell_node_number(ours, name, 1), fell_node_number(nodes[FELL_THEIRS], name, 1)));
    else if (is_map && fell_words_have("version tiledversion", name))
        fell_node_set(
            ours, name,
            texts[g_strcmp0(texts[FELL_OURS], texts[FELL_BASE]) == 0 ? FELL_THEIRS : FELL_OURS]);
    else if (takes_their_text(m, ours, name, texts))
        fell_node_set(ours, name, texts[FELL_THEIRS]);
}

static void merge_cells(const map_merger *m, fell_node *const nodes[FELL_SIDES])
{
    fell_gid_grid *ours = nodes[FELL_OURS]->cells;
    const fell_gid_grid *theirs = nodes[FELL_THEIRS]->cells;
    const fell_gid_grid *base = nodes[FELL_BASE] ? nodes[FELL_BASE]->cells : NULL;
    const size_t width = (size_t)ours->area.width;
    if (memcmp(&ours->area, &theirs->area, sizeof ours->area) != 0 ||
        (base && memcmp(&ours->area, &base->area, sizeof ours->area) != 0)) {
        conflict(m, nodes[FELL_OURS], "the size");
        return;
    }

    for (size_t i = 0; i < width * (size_t)ours->area.height; i++) {
        const uint32_t old = base ? base->gids[i] : 0;
        if (theirs->gids[i] == old || theirs->gids[i] == ours->gids[i])
            continue;
        if (ours->gids[i] != old) {
            g_autofree char *cell =
                g_strdup_printf("cell %d,%d", ours->area.x + (int32_t)(i % width),
                                ours->area.y + (int32_t)(i / width));
            if (conflict(m, nodes[FELL_OURS], cell) == FELL_OURS)
                continue;
        }
        ours->gids[i] = theirs->gids[i];
        ours->is_changed = true;
    }
}

static void merge_nodes(const map_merger *m, fell_node *const nodes[FELL_SIDES]);

/* Whether the children that both have stand in the same order. */
static bool have_same_order(const fell_keyed_children *a, const fell_keyed_children *b)
{
    guint k = 0;
    for (guint i = 0; i < a->keys->len; i++) {
        if (!g_hash_table_contains(b->by_key, a->keys->pdata[i]))
            continue;
        while (!g_hash_table_contains(a->by_key, b->keys->pdata[k]))
            k++;
        if (strcmp(a->keys->pdata[i], b->keys->pdata[k++]) != 0)
            return false;
    }
    return true;
}

/* The children that they have too change places among themselves. */
static void take_their_order(fell_node *ours, const fell_keyed_children *own,
                             const fell_keyed_children *theirs)
{
    guint slot = 0;
    for (guint i = 0; i < theirs->keys->len; i++) {
        fell_node *child = g_hash_table_lookup(own->by_key, theirs->keys->pdata[i]);
        if (!child)
            continue;
        while (!g_hash_table_contains(theirs->by_key, own->keys->pdata[slot]))
            slot++;
        ours->children->pdata[slot++] = child;
    }
    fell_node_mark_changed(ours);
}

/* For a child that only one side has: whether the merged map is to have it. */
static bool keeps_lone_child(const map_merger *m, const fell_node *base, const fell_node *child,
                             int side)
{
    if (g_hash_table_contains(m->skipped, child))
        return side == FELL_OURS;
    if (!base || (!fell_node_equal(base, child) && conflict(m, child, NULL) == side))
        return true;
    if (!child->identity || !fell_node_is(child, "tileset"))
        return false;
    g_hash_table_add(m->dropped_tilesets, GUINT_TO_POINTER(child->identity));
    return true;
}

/* A list that one side has emptied is left out of its file, which is not the same as removing it.
 */
static void add_missing_lists(fell_node *const nodes[FELL_SIDES])
{
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        const fell_node *other =
            fell_node_find(nodes[FELL_OURS + FELL_THEIRS - side], "properties");
        const fell_node *base = fell_node_find(nodes[FELL_BASE], "properties");
        if (other && base && !fell_node_find(nodes[side], "properties") &&
            !fell_node_equal(base, other))
            fell_node_insert(nodes[side], 0, fell_node_create("properties"));
    }
}

static void merge_children(const map_merger *m, fell_node *const nodes[FELL_SIDES])
{
    fell_node *ours = nodes[FELL_OURS];
    add_missing_lists(nodes);
    g_auto(fell_keyed_children) base = fell_key_children(nodes[FELL_BASE]);
    g_auto(fell_keyed_children) own = fell_key_children(ours);
    g_auto(fell_keyed_children) theirs = fell_key_children(nodes[FELL_THEIRS]);
    if (!have_same_order(&base, &theirs) && !have_same_order(&own, &theirs) &&
        (have_same_order(&base, &own) || conflict(m, ours, "the order") == FELL_THEIRS))
        take_their_order(ours, &own, &theirs);

    /* A child of theirs goes after the one that it follows there, and after any that we added. */
    g_autoptr(GHashTable) ours_alone = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < own.keys->len; i++)
        if (!g_hash_table_contains(theirs.by_key, own.keys->pdata[i]))
            g_hash_table_add(ours_alone, g_hash_table_lookup(own.by_key, own.keys->pdata[i]));
    const fell_node *last = NULL;
    guint index = 0;
    fell_node *child;
    FELL_EACH_CHILD (child, nodes[FELL_THEIRS]) {
        fell_node *old = g_hash_table_lookup(base.by_key, theirs.keys->pdata[child_index]);
        fell_node *mine = g_hash_table_lookup(own.by_key, theirs.keys->pdata[child_index]);
        if (mine && !(fell_node_is(child, "data") && ours->cells))
            merge_nodes(m, (fell_node *[]){old, mine, child});
        if (!mine && keeps_lone_child(m, old, child, FELL_THEIRS)) {
            const bool follows = index > 0 && fell_node_child(ours, index - 1) == last;
            if (!follows)
                index = last ? fell_node_index(last) + 1 : 0;
            while (g_hash_table_contains(ours_alone, fell_node_child(ours, index)) &&
                   (fell_node_is(fell_node_child(ours, index), child->name) ||
                    (fell_node_is_layer(child) && fell_node_is(ours, "map"))))
                index++;
            mine = fell_node_insert(ours, index++, fell_node_copy(child));
        }
        last = mine ? mine : last;
    }

    for (guint i = 0; i < own.keys->len; i++) {
        child = g_hash_table_lookup(own.by_key, own.keys->pdata[i]);
        if (g_hash_table_contains(ours_alone, child) &&
            !keeps_lone_child(m, g_hash_table_lookup(base.by_key, own.keys->pdata[i]), child,
                              FELL_OURS))
            fell_node_destroy(fell_node_detach(child));
    }
}

/* The base is NULL if both have added it. */
static void merge_nodes(const map_merger *m, fell_node *const nodes[FELL_SIDES])
{
    const fell_node *base = nodes[FELL_BASE];
    const fell_node *theirs = nodes[FELL_THEIRS];
    fell_node *ours = nodes[FELL_OURS];
    for (guint i = 0; i < theirs->attributes->len; i++)
        merge_attribute(m, nodes, g_array_index(theirs->attributes, fell_node_attribute, i).name);
    for (guint i = 0; base && i < base->attributes->len; i++) {
        const char *name = g_array_index(base->attributes, fell_node_attribute, i).name;
        if (!fell_node_get(theirs, name))
            merge_attribute(m, nodes, name);
    }

    if (takes_their_text(m, ours, NULL,
                         (const char *[]){base ? base->text : NULL, ours->text, theirs->text}))
        fell_node_set_text(ours, theirs->text);
    if (ours->cells && theirs->cells && !m->merging->skips_cells &&
        !g_hash_table_contains(m->skipped, ours))
        merge_cells(m, nodes);
    merge_children(m, nodes);
}

/* The layers or the objects of a map that have an id, by that. */
static GHashTable *index_ids(const fell_tiled *tiled, bool of_objects)
{
    GHashTable *by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = of_objects ? tiled->objects->len : tiled->layers->len; i-- > 0;) {
        fell_node *node =
            of_objects ? fell_tiled_object_at(tiled, i)->node : fell_tiled_layer_at(tiled, i)->node;
        if (fell_read_text(node, "id"))
            g_hash_table_insert(by_id, g_strdup(fell_node_get(node, "id")), node);
    }
    return by_id;
}

static void redirect_reference(void *renumbered, fell_node *node)
{
    const char *value =
        g_strcmp0(fell_node_get(node, "type"), "object") == 0 ? fell_node_get(node, "value") : NULL;
    if (value && g_hash_table_contains(renumbered, value))
        fell_node_set(node, "value", g_hash_table_lookup(renumbered, value));
}

/* Two people who each add something get the same id for it from Tiled. Theirs gets another,
 * unless both have added the very same. */
static void renumber_clashes(const map_merger *m, bool of_objects)
{
    const char *counter = of_objects ? "nextobjectid" : "nextlayerid";
    const fell_tiled *theirs = m->maps[FELL_THEIRS];
    g_autoptr(GHashTable) ours = index_ids(m->maps[FELL_OURS], of_objects);
    double next = 1;
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        const fell_tiled *tiled = m->maps[side];
        next = MAX(next, fell_node_number(tiled->root, counter, 1));
        for (guint i = 0; i < (of_objects ? tiled->objects->len : tiled->layers->len); i++)
            next = MAX(next, fell_node_number(of_objects ? fell_tiled_object_at(tiled, i)->node
                                                         : fell_tiled_layer_at(tiled, i)->node,
                                              "id", 0) +
                                 1);
    }

    g_autoptr(GHashTable) renumbered =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < (of_objects ? theirs->objects->len : theirs->layers->len); i++) {
        fell_node *node = of_objects ? fell_tiled_object_at(theirs, i)->node
                                     : fell_tiled_layer_at(theirs, i)->node;
        g_autofree char *id = g_strdup(fell_node_get(node, "id"));
        fell_node *twin = id ? g_hash_table_lookup(ours, id) : NULL;
        if (!twin || fell_node_counterpart(m->nodes[FELL_BASE], node))
            continue;
        if (!fell_node_counterpart(m->nodes[FELL_THEIRS], twin) &&
            twin->parent->identity == node->parent->identity && fell_node_equal(twin, node)) {
            node->identity = twin->identity;
            g_hash_table_insert(m->nodes[FELL_THEIRS], GUINT_TO_POINTER(node->identity), node);
            continue;
        }
        fell_node_set_number(node, "id", next++);
        if (!g_hash_table_contains(m->skipped, node))
            fell_node_set_number(theirs->root, counter, next);
        g_hash_table_insert(renumbered, g_steal_pointer(&id), g_strdup(fell_node_get(node, "id")));
    }
    if (of_objects && g_hash_table_size(renumbered) > 0)
        fell_node_walk(theirs->root, redirect_reference, renumbered);
}

static bool contains(const fell_node *outer, const fell_node *node)
{
    while (node && node != outer)
        node = node->parent;
    return node != NULL;
}

/* Where a layer of another version belongs in `home`: above the nearest one that was below it. */
static guint find_slot(const map_merger *m, int side, const fell_node *home, const fell_node *model)
{
    if (!fell_node_is_layer(model))
        return G_MAXUINT;
    for (guint i = fell_node_index(model); i-- > 0;) {
        const fell_node *below =
            fell_node_counterpart(m->nodes[side], fell_node_child(model->parent, i));
        if (below && below->parent == home && fell_node_is_layer(below))
            return fell_node_index(below) + 1;
    }

    guint slot = 0;
    while (fell_node_child(home, slot) && !fell_node_is_layer(fell_node_child(home, slot)))
        slot++;
    return slot;
}

/* Gives all versions a layer or group that one has added, as an empty one. False if it cannot be in
 * all, since one has removed it or its group. */
static bool share_home(const map_merger *m, const fell_node *home)
{
    const bool is_new = !fell_node_counterpart(m->nodes[FELL_BASE], home);
    if (is_new && !share_home(m, home->parent))
        return false;

    for (int side = 0; side < FELL_SIDES; side++) {
        if (fell_node_counterpart(m->nodes[side], home))
            continue;
        if (!is_new)
            return false;
        fell_node *empty = fell_node_copy(home);
        for (guint i = empty->children->len; i-- > 0;)
            if (fell_node_child(empty, i)->identity)
                g_ptr_array_remove_index(empty->children, i);
        fell_node_mark_changed(empty);

        fell_node *parent = fell_node_counterpart(m->nodes[side], home->parent);
        fell_node_insert(parent, find_slot(m, side, parent, home), empty);
        g_hash_table_insert(m->nodes[side], GUINT_TO_POINTER(home->identity), empty);
    }
    return true;
}

/* The side whose layer or group a node ends up in. FELL_BASE if there is nothing to move. */
static int choose_mover(const map_merger *m, fell_node *const all[FELL_SIDES])
{
    guint parents[FELL_SIDES];
    for (int side = 0; side < FELL_SIDES; side++)
        parents[side] = all[side] ? all[side]->parent->identity : 0;
    const bool we_moved = all[FELL_OURS] && parents[FELL_OURS] != parents[FELL_BASE];
    const bool they_moved = all[FELL_THEIRS] && parents[FELL_THEIRS] != parents[FELL_BASE];
    const int mover = we_moved ? FELL_OURS : FELL_THEIRS;
    if (!we_moved && !they_moved)
        return FELL_BASE;

    /* Against a removal: left as it is, it counts as added. Moved in the base, it counts as
     * removed.
     */
    if (!all[FELL_OURS] || !all[FELL_THEIRS])
        return conflict(m, all[mover], NULL) == mover ? FELL_BASE : mover;
    if (we_moved && they_moved && parents[FELL_OURS] != parents[FELL_THEIRS])
        return conflict(m, all[FELL_OURS],
                        fell_node_is_layer(all[mover]) ? "the group" : "the layer");
    return mover;
}

/* What one side has put into another layer or group goes there in all three, so that the other
 * side's changes to it are not taken for those of something removed. */
static void follow_move(const map_merger *m, const fell_node *node)
{
    fell_node *all[FELL_SIDES];
    for (int side = 0; side < FELL_SIDES; side++)
        all[side] = fell_node_counterpart(m->nodes[side], node);
    const int mover = choose_mover(m, all);
    if (mover == FELL_BASE || !share_home(m, all[mover]->parent))
        return;

    fell_node *homes[FELL_SIDES];
    for (int side = 0; side < FELL_SIDES; side++) {
        homes[side] = fell_node_counterpart(m->nodes[side], all[mover]->parent);
        if (all[side] && contains(all[side], homes[side]))
            return;
    }
    for (int side = 0; side < FELL_SIDES; side++) {
        if (!all[side] || all[side]->parent == homes[side])
            continue;
        fell_node_detach(all[side]);
        fell_node_insert(homes[side], find_slot(m, side, homes[side], all[mover]), all[side]);
    }
}

typedef struct tileset_use {
    uint32_t first_gid, end_gid;
    bool is_used;
} tileset_use;

static void note_gid(tileset_use *use, uint32_t gid)
{
    use->is_used |= (gid & FELL_GID_MASK) >= use->first_gid && (gid & FELL_GID_MASK) < use->end_gid;
}

static void note_use(void *use, fell_node *node)
{
    const fell_gid_grid *cells = node->cells;
    for (size_t i = 0; cells && i < (size_t)cells->area.width * (size_t)cells->area.height; i++)
        note_gid(use, cells->gids[i]);
    if (node->identity && fell_node_is(node, "object"))
        note_gid(use, (uint32_t)fell_node_number(node, "gid", 0));
}

static uint32_t first_gid_of(const fell_node *tileset)
{
    return (uint32_t)fell_node_number(tileset, "firstgid", 1);
}

static int by_first_gid(const void *a, const void *b)
{
    const uint32_t first = first_gid_of(*(fell_node *const *)a);
    const uint32_t second = first_gid_of(*(fell_node *const *)b);
    return (first > second) - (first < second);
}

/* Puts them in the order of their numbers, on which games rely. One that a side has removed stays
 * if the other has begun to use it. */
static void settle_tilesets(const map_merger *m)
{
    fell_node *root = m->maps[FELL_OURS]->root;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    fell_node *child;
    FELL_EACH_CHILD (child, root)
        if (fell_node_is(child, "tileset"))
            g_ptr_array_add(sorted, child);
    g_ptr_array_sort(sorted, by_first_gid);

    guint turn = 0;
    FELL_EACH_CHILD (child, root) {
        if (!fell_node_is(child, "tileset"))
            continue;
        if (child != sorted->pdata[turn])
            fell_node_mark_changed(root);
        root->children->pdata[child_index] = sorted->pdata[turn++];
    }

    for (guint i = 0; i < sorted->len; i++) {
        child = sorted->pdata[i];
        if (!g_hash_table_contains(m->dropped_tilesets, GUINT_TO_POINTER(child->identity)))
            continue;
        tileset_use use = {.first_gid = first_gid_of(child),
                           .end_gid = i + 1 < sorted->len ? first_gid_of(sorted->pdata[i + 1])
                                                          : UINT32_MAX};
        fell_node_walk(root, note_use, &use);
        if (!use.is_used)
            fell_node_destroy(fell_node_detach(child));
    }
}

/* Each cell that `side` has changed, and that the other's resize takes away, is a conflict. */
static fell_status report_cropped(const map_merger *m, fell_tiled *base, fell_tiled *side,
                                  const fell_motion *motion, fell_rect kept, fell_error *err)
{
    const fell_context *ctx = m->merging->text.ctx;
    g_autoptr(fell_tiled) old = NULL;
    g_autoptr(fell_tiled) now = NULL;
    FELL_TRY(fell_tiled_copy(ctx, base, &old, err));
    FELL_TRY(fell_tiled_copy(ctx, side, &now, err));
    FELL_TRY(fell_tiled_decode_all(ctx, old, true, err));
    FELL_TRY(fell_tiled_decode_all(ctx, now, true, err));
    FELL_TRY(fell_tiled_unify((fell_tiled *[]){now, old}, 2, err));

    g_autoptr(GHashTable) index = fell_tiled_index_identities(old);
    for (guint i = 0; i < now->layers->len; i++) {
        const fell_node *layer = fell_tiled_layer_at(now, i)->node;
        const fell_node *before = fell_node_counterpart(index, layer);
        if (!layer->cells || fell_tiled_layer_at(now, i)->role)
            continue;
        for (fell_point at = {0, 0}; at.y < now->area.height; at.y++) {
            for (at.x = 0; at.x < now->area.width; at.x++) {
                if (*fell_gid_at(layer->cells, at) ==
                        (before ? *fell_gid_at(before->cells, at) : 0) ||
                    fell_rect_has_point(kept, fell_motion_of_cell(motion, at)))
                    continue;
                g_autofree char *cell = g_strdup_printf("the cropped cell %d,%d", at.x, at.y);
                conflict(m, layer, cell);
            }
        }
    }
    return FELL_OK;
}

/* Gives all three the size of the side that has resized. `whole` becomes the side to take as it is,
 * if they cannot be laid over each other. */
static fell_status align(const map_merger *m, fell_tiled *const originals[FELL_SIDES], int *whole,
                         bool has_followed[FELL_SIDES], fell_error *err)
{
    const fell_context *ctx = m->merging->text.ctx;
    fell_tiled_alignment found[FELL_SIDES] = {0};
    for (int side = FELL_OURS; side <= FELL_THEIRS; side++) {
        if (fell_node_equal(originals[FELL_BASE]->document,
                            originals[FELL_OURS + FELL_THEIRS - side]->document)) {
            *whole = side;
            return FELL_OK;
        }
        FELL_TRY(fell_tiled_align(ctx, originals[FELL_BASE], originals[side], &found[side], err));
    }

    const bool are_alike =
        memcmp(&found[FELL_OURS].motion.shift, &found[FELL_THEIRS].motion.shift,
               sizeof(fell_point)) == 0 &&
        memcmp(&originals[FELL_OURS]->area, &originals[FELL_THEIRS]->area, sizeof(fell_rect)) == 0;
    const bool is_turned = found[FELL_OURS].is_turned || found[FELL_THEIRS].is_turned;
    if (is_turned || (found[FELL_OURS].is_resized && found[FELL_THEIRS].is_resized && !are_alike)) {
        *whole = fell_merge_conflict(&m->merging->text, originals[FELL_OURS]->root->start,
                                     is_turned ? "the map, which one of them has flipped or turned"
                                               : "the size of the map");
        return FELL_OK;
    }

    const int resized = found[FELL_OURS].is_resized ? FELL_OURS : FELL_THEIRS;
    for (int side = 0; found[resized].is_resized && side < FELL_SIDES; side++) {
        has_followed[side] = !found[side].is_resized;
        if (has_followed[side] && side != FELL_BASE)
            FELL_TRY(report_cropped(m, originals[FELL_BASE], originals[side],
                                    &found[resized].motion, originals[resized]->area, err));
        if (has_followed[side])
            FELL_TRY(
                fell_tiled_follow(ctx, m->maps[side], originals[resized], &found[resized], err));
    }
    return FELL_OK;
}

static fell_status merge(map_merger *m, fell_error *err)
{
    fell_merging *merging = m->merging;
    const fell_context *ctx = merging->text.ctx;
    fell_tiled *originals[FELL_SIDES];
    bool is_export = true;
    for (int side = 0; side < FELL_SIDES; side++) {
        originals[side] = fell_tiled_file_of(merging->origins[side])->tiled;
        is_export &= originals[side]->version > 0 && originals[side]->parts->own_set;
        FELL_TRY(fell_tiled_copy(ctx, originals[side], &m->maps[side], err));
    }

    /* Icons depend on their neighbors, so an export is merged by its terrain and then tiled anew.
     */
    const bool as_xml = originals[FELL_OURS]->document->is_xml;
    int whole = FELL_BASE;
    bool has_followed[FELL_SIDES] = {0};
    if (!merging->skips_cells)
        FELL_TRY(align(m, originals, &whole, has_followed, err));
    merging->has_merged_cells = !is_export || whole != FELL_BASE;
    if (whole != FELL_BASE)
        return fell_tiled_print(ctx, m->maps[whole], as_xml, merging->text.out, err);

    for (int side = 0; side < FELL_SIDES; side++) {
        const fell_tiled *tiled = m->maps[side];
        FELL_TRY(fell_tiled_decode_all(ctx, m->maps[side], true, err));
        for (guint i = 0; is_export && i < tiled->layers->len; i++)
            if (fell_tiled_layer_at(tiled, i)->role)
                g_hash_table_add(m->skipped, fell_tiled_layer_at(tiled, i)->node);
    }
    FELL_TRY(fell_tiled_unify(
        (fell_tiled *[]){m->maps[FELL_OURS], m->maps[FELL_THEIRS], m->maps[FELL_BASE]}, FELL_SIDES,
        err));
    for (int side = 0; side < FELL_SIDES; side++) {
        m->nodes[side] = fell_tiled_index_identities(m->maps[side]);
        if (has_followed[side])
            fell_tiled_absorb_rounding(m->maps[side],
                                       m->maps[has_followed[FELL_OURS] ? FELL_THEIRS : FELL_OURS]);
    }

    const fell_tiled *base = m->maps[FELL_BASE];
    renumber_clashes(m, false);
    renumber_clashes(m, true);
    for (guint i = 0; i < base->layers->len; i++)
        follow_move(m, fell_tiled_layer_at(base, i)->node);
    for (guint i = 0; i < base->objects->len; i++)
        follow_move(m, fell_tiled_object_at(base, i)->node);

    merge_nodes(m, (fell_node *[]){m->maps[FELL_BASE]->document, m->maps[FELL_OURS]->document,
                                   m->maps[FELL_THEIRS]->document});
    settle_tilesets(m);
    FELL_TRY(fell_tiled_index(ctx, m->maps[FELL_OURS], err));
    return fell_tiled_print(ctx, m->maps[FELL_OURS], as_xml, merging->text.out, err);
}

void fell_tiled_merge(fell_merging *merging)
{
    g_autoptr(GHashTable) skipped = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    map_merger m = {.merging = merging, .skipped = skipped, .dropped_tilesets = dropped};
    merging->status = merge(&m, merging->err);
    for (int side = 0; side < FELL_SIDES; side++) {
        g_clear_pointer(&m.nodes[side], g_hash_table_unref);
        fell_tiled_release(m.maps[side]);
    }
}
