/*
 * Writes a tree as JSON. If it was read from JSON, both the old tree and the new one become values,
 * and the file's text is changed only where those differ.
 */
#include "formats/json/scan.h"
#include "formats/tiled/print.h"
#include "formats/tiled/to_json.h"

typedef struct json_printer {
    GString *out;
    const char *text; /* The old file's. */
} json_printer;

static void append_dumped(GString *out, const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(out, text ? text : "null");
}

static void append_key(GString *out, const char *key)
{
    json_auto_t *name = json_string(key);
    append_dumped(out, name);
    g_string_append_c(out, ':');
}

static bool is_flat(json_t *value)
{
    const char *key;
    json_t *item;
    json_object_foreach (value, key, item)
        if (json_is_object(item) || json_is_object(json_array_get(item, 0)) ||
            json_string_length(item) > 200)
            return false;
    return !json_is_object(json_array_get(value, 0));
}

/* With a negative depth, all on one line. */
static void append_value(GString *out, json_t *value, int depth)
{
    const char *text = json_string_value(value);
    if (text && *text == *FELL_JSON_RAW) {
        g_string_append(out, text + 1);
        return;
    }
    if (!json_is_object(value) && !json_is_array(value)) {
        append_dumped(out, value);
        return;
    }

    const int inner = depth < 0 || is_flat(value) ? -1 : depth + 1;
    g_autofree char *gap = inner < 0 ? g_strdup(", ") : g_strdup_printf(",\n%*s", inner, "");
    const char *next = inner < 0 ? "" : gap + 1;
    const char *key;
    json_t *item;
    g_string_append_c(out, json_is_object(value) ? '{' : '[');
    json_object_foreach (value, key, item) {
        if (strcmp(key, FELL_JSON_PLACE) == 0)
            continue;
        append_key(g_string_append(out, next), key);
        append_value(out, item, inner);
        next = gap;
    }
    for (size_t i = 0; i < json_array_size(value); i++, next = gap)
        append_value(g_string_append(out, next), json_array_get(value, i), inner);

    if (inner >= 0)
        g_string_append_printf(out, "\n%*s", depth, "");
    g_string_append_c(out, json_is_object(value) ? '}' : ']');
}

static void splice(const json_printer *p, size_t start, size_t end, json_t *old, json_t *now);

static void splice_object(const json_printer *p, size_t open, json_t *old, json_t *now)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    fell_json_builder builder = fell_json_build(p->out, p->text, open);
    for (fell_json_item item = {0}; fell_json_next(p->text, open, &item);) {
        char *key = fell_json_name(p->text, &item);
        json_t *before = json_object_get(old, key);
        json_t *after = json_object_get(now, key);
        g_hash_table_add(written, key);
        if (after) {
            fell_json_build_gap(&builder, &item);
            fell_append_span(p->out, p->text, item.start, item.value);
            splice(p, item.value, item.end, before, after);
        } else if (!before) {
            fell_json_build_copy(&builder, &item);
        }
    }

    /* A default that the file has left out stays so. */
    const char *key;
    json_t *value;
    json_object_foreach (now, key, value) {
        if (g_hash_table_contains(written, key) || json_equal(value, json_object_get(old, key)))
            continue;
        fell_json_build_gap(&builder, NULL);
        append_key(p->out, key);
        append_value(p->out, value, -1);
    }
    fell_json_build_end(&builder);
}

static void *place_of(const json_t *object)
{
    return GSIZE_TO_POINTER((size_t)json_integer_value(json_object_get(object, FELL_JSON_PLACE)));
}

/* Objects are known again by their places, and other items by their index. */
static void splice_array(const json_printer *p, size_t open, json_t *old, json_t *now)
{
    g_autoptr(GArray) items = fell_json_items(p->text, open);
    g_autoptr(GHashTable) by_place = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < items->len; i++)
        g_hash_table_insert(by_place,
                            GSIZE_TO_POINTER(g_array_index(items, fell_json_item, i).value),
                            GUINT_TO_POINTER(i + 1));

    fell_json_builder builder = fell_json_build(p->out, p->text, open);
    for (guint i = 0; i < json_array_size(now); i++) {
        json_t *value = json_array_get(now, i);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(by_place, place_of(value)));
        if (!number && i < items->len && !place_of(json_array_get(old, i)))
            number = i + 1;
        const fell_json_item *item =
            number ? &g_array_index(items, fell_json_item, number - 1) : NULL;
        fell_json_build_gap(&builder, item);
        if (item)
            splice(p, item->value, item->end, json_array_get(old, number - 1), value);
        else
            append_value(p->out, value, -1);
    }
    fell_json_build_end(&builder);
}

static void splice(const json_printer *p, size_t start, size_t end, json_t *old, json_t *now)
{
    if (json_equal(old, now))
        fell_append_span(p->out, p->text, start, end);
    else if (p->text[start] == '{' && json_is_object(old) && json_is_object(now))
        splice_object(p, start, old, now);
    else if (p->text[start] == '[' && json_is_array(old) && json_is_array(now))
        splice_array(p, start, old, now);
    else
        append_value(p->out, now, -1);
}

void fell_print_tiled_json(const fell_node *document, const fell_node *original, GString *out)
{
    const char *file = original && !original->is_xml ? original->file : NULL;
    if (file && !document->is_changed) {
        fell_append_span(out, file, 0, original->end);
        return;
    }

    json_auto_t *now = fell_document_to_json(document, file);
    if (!file) {
        append_value(out, now, 0);
        g_string_append_c(out, '\n');
        return;
    }

    json_auto_t *old = fell_document_to_json(original, file);
    const size_t start = fell_node_root(original)->start;
    const size_t end = (size_t)(strrchr(file, '}') - file) + 1;
    fell_append_span(out, file, 0, start);
    splice(&(json_printer){out, file}, start, end, old, now);
    fell_append_span(out, file, end, original->end);
}
