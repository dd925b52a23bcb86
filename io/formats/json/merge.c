/* Merges what a JSON map has besides its cells: other fields by name, and palette entries by
 * terrain. */
#include "formats/json/json.h"
#include "formats/json/scan.h"

#include <string.h>

/* The items of one object or array in each version. */
typedef struct keyed_lists {
    fell_text_merge *merge;
    size_t opens[FELL_SIDES];
    GArray *items[FELL_SIDES];
    GPtrArray *keys[FELL_SIDES];
    GHashTable *by_key[FELL_SIDES]; /* The first item of each. */
    bool is_palette;
} keyed_lists;

static const char *text_of(const keyed_lists *lists, int side)
{
    return lists->merge->sources[side]->text;
}

/* Without `keys`, the members' names serve. */
static void read_list(keyed_lists *lists, int side, size_t open, GPtrArray *keys)
{
    GArray *items = lists->items[side] = fell_json_items(text_of(lists, side), open);
    lists->opens[side] = open;
    lists->keys[side] = keys ? g_ptr_array_ref(keys) : g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; !keys && i < items->len; i++)
        g_ptr_array_add(
            lists->keys[side],
            fell_json_name(text_of(lists, side), &g_array_index(items, fell_json_item, i)));

    lists->by_key[side] = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = items->len; i-- > 0;)
        g_hash_table_insert(lists->by_key[side], lists->keys[side]->pdata[i],
                            &g_array_index(items, fell_json_item, i));
}

static void release_lists(keyed_lists *lists)
{
    for (int side = 0; side < FELL_SIDES; side++) {
        g_array_unref(lists->items[side]);
        g_ptr_array_unref(lists->keys[side]);
        g_hash_table_unref(lists->by_key[side]);
    }
}

/* NULL if it is missing. A palette entry counts only for what it has beyond its terrain. */
static json_t *value_of(const keyed_lists *lists, int side, const char *key)
{
    const fell_json_item *item = g_hash_table_lookup(lists->by_key[side], key);
    json_t *value = item ? fell_json_value(text_of(lists, side), item) : NULL;
    for (const char *const *field = fell_json_entry_fields; lists->is_palette && value && *field;
         field++)
        json_object_del(value, *field);
    if (lists->is_palette && json_object_size(value) == 0)
        g_clear_pointer(&value, json_decref);
    return value;
}

static bool is_same(json_t *a, json_t *b)
{
    return a == b || json_equal(a, b);
}

static int choose_side(const keyed_lists *lists, const char *key)
{
    /* A palette entry that they no longer have is one that none of their cells needs. */
    if (lists->is_palette ? !g_hash_table_contains(lists->by_key[FELL_THEIRS], key)
                          : fell_json_is_map_field(key))
        return FELL_OURS;

    json_auto_t *base = value_of(lists, FELL_BASE, key);
    json_auto_t *ours = value_of(lists, FELL_OURS, key);
    json_auto_t *theirs = value_of(lists, FELL_THEIRS, key);
    if (is_same(base, theirs) || is_same(ours, theirs))
        return FELL_OURS;
    if (is_same(base, ours))
        return FELL_THEIRS;

    const fell_json_item *item = g_hash_table_lookup(lists->by_key[FELL_OURS], key);
    g_autofree char *what =
        g_strdup_printf(lists->is_palette ? "the palette entry %.80s" : "the field \"%.80s\"", key);
    return fell_merge_conflict(lists->merge, item ? item->start : lists->opens[FELL_OURS], what);
}

/* Takes the place of `old`, which may be NULL. */
static void append_theirs(const keyed_lists *lists, fell_json_builder *builder, const char *key,
                          const fell_json_item *old)
{
    const fell_json_item *item = g_hash_table_lookup(lists->by_key[FELL_THEIRS], key);
    if (!item)
        return;
    fell_json_build_gap(builder, old);
    fell_append_span(builder->out, text_of(lists, FELL_THEIRS), item->start, item->end);
}

/* `palette` holds the lists of the field of that name, or is NULL. Returns the end of our list. */
static size_t merge_lists(const keyed_lists *lists, const keyed_lists *palette)
{
    const char *text = text_of(lists, FELL_OURS);
    fell_json_builder builder = fell_json_build(lists->merge->out, text, lists->opens[FELL_OURS]);
    for (guint i = 0; i < lists->items[FELL_OURS]->len; i++) {
        const fell_json_item *item = &g_array_index(lists->items[FELL_OURS], fell_json_item, i);
        const char *key = lists->keys[FELL_OURS]->pdata[i];
        if (palette && item->value == palette->opens[FELL_OURS]) {
            fell_json_build_gap(&builder, item);
            fell_append_span(builder.out, text, item->start, item->value);
            merge_lists(palette, NULL);
        } else if (item != g_hash_table_lookup(lists->by_key[FELL_OURS], key) ||
                   choose_side(lists, key) == FELL_OURS) {
            fell_json_build_copy(&builder, item);
        } else {
            append_theirs(lists, &builder, key, item);
        }
    }

    for (guint i = 0; i < lists->keys[FELL_THEIRS]->len; i++) {
        const char *key = lists->keys[FELL_THEIRS]->pdata[i];
        if (!g_hash_table_contains(lists->by_key[FELL_OURS], key) &&
            choose_side(lists, key) == FELL_THEIRS)
            append_theirs(lists, &builder, key, NULL);
    }
    fell_json_build_end(&builder);
    return builder.close;
}

void fell_json_merge(fell_merging *merging)
{
    keyed_lists fields = {.merge = &merging->text};
    keyed_lists palette = {.merge = &merging->text, .is_palette = true};
    for (int side = 0; side < FELL_SIDES; side++) {
        const fell_json_file *file = merging->origins[side]->state;
        read_list(&fields, side, file->root, NULL);
        const fell_json_item *entries = g_hash_table_lookup(fields.by_key[side], "palette");
        read_list(&palette, side, entries->value, file->keys);
    }

    const fell_source *ours = merging->text.sources[FELL_OURS];
    fell_append_span(merging->text.out, ours->text, 0, fields.opens[FELL_OURS]);
    const size_t end = merge_lists(&fields, &palette);
    fell_append_span(merging->text.out, ours->text, end, ours->size);
    release_lists(&fields);
    release_lists(&palette);
}
