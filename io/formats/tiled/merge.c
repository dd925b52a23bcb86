/*
 * Merges Tiled maps: layers and objects by their ids, cells one by one, and properties by name.
 * Their changes are made in a copy of ours, so all else keeps its bytes.
 */
#include "assets/tiled/schema.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/hooks.h"
#include "formats/tiled/match.h"
#include "formats/tiled/print.h"

typedef struct map_merger {
    fell_merging *merging;
    fell_tiled *maps[FELL_SIDES];
    GHashTable *skipped; /* Layers whose cells are not merged here. */
} map_merger;

static int conflict(const map_merger *m, const fell_node *node, const char *part)
{
    g_autofree char *owner = fell_node_describe(node);
    g_autofree char *what = g_strconcat(part ? part : "", part ? " of " : "", owner, NULL);
    const bool is_ours = node->file == m->maps[FELL_OURS]->source.text;
    return fell_merge_conflict(&m->merging->text, is_ours ? node->start : 0, what);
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

    if (is_map && fell_words_have("nextlayerid nextobjectid", name))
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
    return !base || (!fell_node_equal(base, child) && conflict(m, child, NULL) == side);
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
    fell_node *child;
    FELL_EACH_CHILD (child, nodes[FELL_THEIRS]) {
        fell_node *old = g_hash_table_lookup(base.by_key, theirs.keys->pdata[child_index]);
        fell_node *mine = g_hash_table_lookup(own.by_key, theirs.keys->pdata[child_index]);
        if (mine && !(fell_node_is(child, "data") && ours->cells))
            merge_nodes(m, (fell_node *[]){old, mine, child});
        if (!mine && keeps_lone_child(m, old, child, FELL_THEIRS)) {
            guint index = last ? fell_node_index(last) + 1 : 0;
            while (g_hash_table_contains(ours_alone, fell_node_child(ours, index)) &&
                   (fell_node_is(fell_node_child(ours, index), child->name) ||
                    (fell_node_is_layer(child) && fell_node_is(ours, "map"))))
                index++;
            mine = fell_node_insert(ours, index, fell_node_copy(child));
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

/* Two people who each add something get the same id for it from Tiled. Theirs gets another. */
static void renumber_clashes(const map_merger *m, bool of_objects)
{
    const char *counter = of_objects ? "nextobjectid" : "nextlayerid";
    const fell_tiled *theirs = m->maps[FELL_THEIRS];
    g_autoptr(GHashTable) base = index_ids(m->maps[FELL_BASE], of_objects);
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
        const fell_node *twin = id ? g_hash_table_lookup(ours, id) : NULL;
        if (!twin || g_hash_table_contains(base, id) || fell_node_equal(twin, node))
            continue;
        fell_node_set_number(node, "id", next++);
        if (!g_hash_table_contains(m->skipped, node))
            fell_node_set_number(theirs->root, counter, next);
        g_hash_table_insert(renumbered, g_steal_pointer(&id), g_strdup(fell_node_get(node, "id")));
    }
    if (of_objects && g_hash_table_size(renumbered) > 0)
        fell_node_walk(theirs->root, redirect_reference, renumbered);
}

/* The id of the layer that holds it, or "" at the top. */
static const char *parent_id(const fell_node *node)
{
    const char *id = fell_node_is(node->parent, "map") ? "" : fell_node_get(node->parent, "id");
    return id ? id : "?";
}

static bool contains(const fell_node *outer, const fell_node *node)
{
    while (node && node != outer)
        node = node->parent;
    return node != NULL;
}

/* What one side has put into another layer or group goes there in all three, so that the other
 * side's changes to it are not taken for those of something removed. */
static void follow_moves(const map_merger *m, bool of_objects)
{
    GHashTable *nodes[FELL_SIDES];
    GHashTable *layers[FELL_SIDES];
    for (int side = 0; side < FELL_SIDES; side++) {
        nodes[side] = index_ids(m->maps[side], of_objects);
        layers[side] = index_ids(m->maps[side], false);
        g_hash_table_insert(layers[side], g_strdup(""), m->maps[side]->root);
    }

    const fell_tiled *base = m->maps[FELL_BASE];
    for (guint i = 0; i < (of_objects ? base->objects->len : base->layers->len); i++) {
        const char *id = fell_read_text(of_objects ? fell_tiled_object_at(base, i)->node
                                                   : fell_tiled_layer_at(base, i)->node,
                                        "id");
        fell_node *all[FELL_SIDES] = {0};
        for (int side = 0; id && side < FELL_SIDES; side++)
            all[side] = g_hash_table_lookup(nodes[side], id);
        if (!all[FELL_BASE] || !all[FELL_OURS] || !all[FELL_THEIRS])
            continue;

        const char *const parents[] = {parent_id(all[FELL_BASE]), parent_id(all[FELL_OURS]),
                                       parent_id(all[FELL_THEIRS])};
        const char *chosen =
            parents[takes_their_text(m, all[FELL_OURS], "the layer", parents) ? FELL_THEIRS
                                                                              : FELL_OURS];
        fell_node *homes[FELL_SIDES];
        bool can_move = true;
        for (int side = 0; side < FELL_SIDES; side++) {
            homes[side] = g_hash_table_lookup(layers[side], chosen);
            can_move &= homes[side] && !contains(all[side], homes[side]);
        }
        for (int side = 0; can_move && side < FELL_SIDES; side++)
            if (all[side]->parent != homes[side])
                fell_node_insert(homes[side], G_MAXUINT, fell_node_detach(all[side]));
    }

    for (int side = 0; side < FELL_SIDES; side++) {
        g_hash_table_unref(nodes[side]);
        g_hash_table_unref(layers[side]);
    }
}

/* Gives all three the size of the side that has resized. `whole` becomes the side to take as it is,
 * if they cannot be laid over each other. */
static fell_status align(const map_merger *m, fell_tiled *const originals[FELL_SIDES], int *whole,
                         fell_error *err)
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
    for (int side = 0; found[resized].is_resized && side < FELL_SIDES; side++)
        if (!found[side].is_resized)
            FELL_TRY(
                fell_tiled_follow(ctx, m->maps[side], originals[resized], &found[resized], err));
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
    if (!merging->skips_cells)
        FELL_TRY(align(m, originals, &whole, err));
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
    for (int of_objects = 1; of_objects >= 0; of_objects--) {
        renumber_clashes(m, of_objects);
        follow_moves(m, of_objects);
    }

    merge_nodes(m, (fell_node *[]){m->maps[FELL_BASE]->document, m->maps[FELL_OURS]->document,
                                   m->maps[FELL_THEIRS]->document});
    FELL_TRY(fell_tiled_index(ctx, m->maps[FELL_OURS], err));
    return fell_tiled_print(ctx, m->maps[FELL_OURS], as_xml, merging->text.out, err);
}

void fell_tiled_merge(fell_merging *merging)
{
    g_autoptr(GHashTable) skipped = g_hash_table_new(NULL, NULL);
    map_merger m = {.merging = merging, .skipped = skipped};
    merging->status = merge(&m, merging->err);
    for (int side = 0; side < FELL_SIDES; side++)
        fell_tiled_release(m.maps[side]);
}
