/* Differences between what two documents place on their maps. */
#include "workspace/document.h"

#include <string.h>

/* A placement that owns its texts and cells. */
typedef struct kept {
    fell_placement placement;
    bool is_matched;
} kept;

typedef struct collection {
    GArray *items; /* Of kept. */
    GPtrArray *memory;
} collection;

static void *keep(const collection *c, void *block)
{
    g_ptr_array_add(c->memory, block);
    return block;
}

static void collect(void *user, const fell_placement *placement)
{
    const collection *c = user;
    if (strcmp(placement->kind, "location") == 0)
        return;
    const kept copy = {
        .placement = {.kind = keep(c, g_strdup(placement->kind)),
                      .cells = keep(c, g_memdup2(placement->cells,
                                                 placement->count * sizeof *placement->cells)),
                      .count = placement->count,
                      .name = keep(c, g_strdup(placement->name ? placement->name : "")),
                      .file = keep(c, g_strdup(placement->file)),
                      .line = placement->line}};
    g_array_append_val(c->items, copy);
}

/* With an offset it tells the cells too, in any order. Free it with g_free. */
static char *key_of(const fell_placement *placement, const fell_offset *offset)
{
    uint64_t sum = 0;
    for (size_t i = 0; offset && i < placement->count; i++) {
        const fell_point cell = fell_offset_apply(*offset, placement->cells[i]);
        const uint64_t mixed =
            ((uint64_t)(uint32_t)cell.x << 32 | (uint32_t)cell.y) * UINT64_C(0x9E3779B97F4A7C15) +
            1;
        sum += (mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    }
    return g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", (guint64)sum, placement->kind,
                           placement->name);
}

/* Pairs up those that are left, in order: with an offset if they are on the same cells, else by
 * name. */
static void match(GArray *before, GArray *after, const fell_offset *offset,
                  fell_placement_listener *listener)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < before->len; i++) {
        kept *old = &g_array_index(before, kept, i);
        if (old->is_matched)
            continue;
        g_autofree char *key = key_of(&old->placement, offset);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (!queue)
            g_hash_table_insert(waiting, g_steal_pointer(&key), queue = g_queue_new());
        g_queue_push_tail(queue, old);
    }

    for (guint i = 0; i < after->len; i++) {
        kept *now = &g_array_index(after, kept, i);
        g_autofree char *key = key_of(&now->placement, offset ? &(fell_offset){0} : NULL);
        GQueue *queue = now->is_matched ? NULL : g_hash_table_lookup(waiting, key);
        kept *old = queue ? g_queue_pop_head(queue) : NULL;
        if (!old)
            continue;
        old->is_matched = now->is_matched = true;
        listener->carried += offset && (offset->x || offset->y[0] || offset->y[1]);
        listener->changes += !offset;
        if (!offset)
            listener->changed(listener->user, &old->placement, &now->placement);
    }
}

static void tell_unmatched(const GArray *items, bool are_new, fell_placement_listener *listener)
{
    for (guint i = 0; i < items->len; i++) {
        const kept *item = &g_array_index(items, kept, i);
        if (item->is_matched)
            continue;
        listener->changes++;
        listener->changed(listener->user, are_new ? NULL : &item->placement,
                          are_new ? &item->placement : NULL);
    }
}

fell_status fell_document_diff_placements(const fell_context *ctx, const fell_document *before,
                                          const fell_document *after, fell_offset offset,
                                          fell_placement_listener *listener, fell_error *err)
{
    listener->changes = listener->carried = 0;
    /* A bare map says nothing about what a scenario puts on it. */
    if (fell_format_root(before->origin.format) != fell_format_root(after->origin.format) ||
        !before->origin.container != !after->origin.container)
        return FELL_OK;

    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(kept));
    g_autoptr(GArray) now = g_array_new(FALSE, FALSE, sizeof(kept));
    FELL_TRY(fell_document_list_placements(ctx, before, collect, &(collection){old, memory}, err));
    FELL_TRY(fell_document_list_placements(ctx, after, collect, &(collection){now, memory}, err));

    match(old, now, &offset, listener);
    match(old, now, NULL, listener);
    tell_unmatched(old, false, listener);
    tell_unmatched(now, true, listener);
    return FELL_OK;
}
