/*
 * Saves a map into the JSON text that it was read from, and changes only the values that differ.
 *
 * An edit may have to add a palette entry, or the field "locations". So that the inverse edit can
 * tell those from the file's own and take them out again, they are written with a space before
 * the closing brace and none after the opening one: {"terrain": "Hills" }.
 */
#include "formats/json/json.h"
#include "formats/json/scan.h"

#include <string.h>

#define UNUSED UINT32_MAX

typedef struct json_rewriter {
    const fell_writing *writing;
    const char *text;
    const fell_json_file *file;
    GString *out; /* What is not yet written. */
    fell_point origin;

    /* For each entry of the view's palette: its key, and its index in the file or UNUSED. */
    GPtrArray *keys;
    uint32_t *indices;
    uint32_t *values; /* For each of the file's old entries: the view's entry, or UNUSED. */
    size_t kept;      /* How many of those stay. */
} json_rewriter;

static bool was_added(const char *text, const fell_json_item *item)
{
    return item->end - item->value > 4 && strncmp(text + item->value, "{\"", 2) == 0 &&
           strncmp(text + item->end - 2, " }", 2) == 0 && !g_ascii_isspace(text[item->end - 3]);
}

static fell_status flush(const json_rewriter *r, fell_error *err)
{
    FELL_TRY(fell_output_write(r->writing->output, r->out->str, r->out->len, err));
    g_string_truncate(r->out, 0);
    return FELL_OK;
}

static fell_status refuse_name(fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_INPUT, "the map has a name that is not UTF-8");
}

/* Gives a key to each entry that a cell has. */
static fell_status find_used(const json_rewriter *r, fell_error *err)
{
    const fell_view *view = r->writing->view;
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autofree uint16_t *row = g_new(uint16_t, (size_t)bounds.width);
    for (int32_t y = 0; y < bounds.height; y++) {
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){0, y, bounds.width, 1}, row,
                                0, err));
        for (int32_t x = 0; x < bounds.width; x++) {
            void **key = &r->keys->pdata[row[x]];
            if (!*key)
                *key = fell_json_entry_key(fell_view_palette_entry(view, row[x]));
            if (!*key)
                return refuse_name(err);
        }
    }
    return FELL_OK;
}

/* The file's entries keep their indices, and new ones follow them. */
static void match_palettes(json_rewriter *r, const GArray *entries)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < r->keys->len; i++) {
        r->indices[i] = UNUSED;
        if (r->keys->pdata[i])
            g_hash_table_insert(by_key, r->keys->pdata[i], &r->indices[i]);
    }

    for (guint i = 0; i < entries->len; i++) {
        uint32_t *index = g_hash_table_lookup(by_key, r->file->keys->pdata[i]);
        r->values[i] = index ? (uint32_t)(index - r->indices) : UNUSED;
        if (index && *index == UNUSED)
            *index = i;
        if (index || i == 0 || !was_added(r->text, &g_array_index(entries, fell_json_item, i)))
            r->kept = i + 1;
    }

    uint32_t next = (uint32_t)r->kept;
    for (guint i = 0; i < r->keys->len; i++)
        if (r->keys->pdata[i] && r->indices[i] == UNUSED)
            r->indices[i] = next++;
}

static void append_palette(const json_rewriter *r, size_t open)
{
    fell_json_builder builder = fell_json_build(r->out, r->text, open);
    for (fell_json_item item = {0};
         builder.count < r->kept && fell_json_next(r->text, open, &item);)
        fell_json_build_copy(&builder, &item);

    for (guint i = 0; i < r->keys->len; i++) {
        const char *key = r->keys->pdata[i];
        if (key && r->indices[i] >= r->kept) {
            fell_json_build_gap(&builder, NULL);
            g_string_append_printf(r->out, "%.*s }", (int)strlen(key) - 1, key);
        }
    }
    fell_json_build_end(&builder);
}

static fell_span find_cell(void *user, size_t at, bool skips_gap)
{
    const char *text = ((const json_rewriter *)user)->text;
    while (skips_gap && !g_ascii_isdigit(text[at]))
        at++;

    size_t end = at;
    while (text[end] > ' ' && text[end] != ',' && text[end] != ']')
        end++;
    return (fell_span){at, end};
}

static fell_status spell_cell(void *user, fell_span old, uint16_t value, GString *out,
                              fell_error *err)
{
    (void)err;
    const json_rewriter *r = user;
    size_t index = 0;
    size_t at = old.start;
    for (; at < old.end && g_ascii_isdigit(r->text[at]); at++)
        index = 10 * index + (size_t)(r->text[at] - '0');
    if (at < old.end)
        index = (size_t)g_ascii_strtod(r->text + old.start, NULL);

    if (r->values[index] == value)
        fell_append_span(out, r->text, old.start, old.end);
    else
        fell_json_append_whole(out, r->indices[value], r->text, old);
    return FELL_OK;
}

/* A comma and the space that `text` has from `start` to `end`. Free it with g_free. */
static char *gap_like(const char *text, size_t start, size_t end)
{
    return g_strdup_printf(",%.*s", (int)(end - start), text + start);
}

static fell_status write_cells(json_rewriter *r, const fell_json_item *cells, fell_error *err)
{
    const fell_text_row *first = &g_array_index(r->file->rows, fell_text_row, 0);
    const fell_text_row *last = first + r->file->rows->len - 1;
    g_autofree char *cell_gap = gap_like(r->text, first->start + 1, first->first_cell);
    g_autofree char *row_gap = last == first
                                   ? gap_like(r->text, cells->value + 1, first->start)
                                   : g_strndup(r->text + last[-1].end, last->start - last[-1].end);
    const fell_splicer splicer = {.text = r->text,
                                  .rows = r->file->rows,
                                  .width = r->file->width,
                                  .cell_gap = cell_gap,
                                  .row_gap = row_gap,
                                  .find_cell = find_cell,
                                  .spell = spell_cell,
                                  .user = r};

    fell_append_span(r->out, r->text, cells->value, first->start);
    FELL_TRY(flush(r, err));
    FELL_TRY(fell_splice_rows(r->writing, &splicer, err));
    fell_append_span(r->out, r->text, last->end, cells->end);
    return FELL_OK;
}

/* In the layout of another location, if there is one. */
static fell_status add_location(fell_json_builder *builder, const fell_location *location,
                                fell_error *err)
{
    json_auto_t *name = json_string(location->name);
    g_autofree char *quoted = json_dumps(name, JSON_ENCODE_ANY);
    if (!quoted)
        return refuse_name(err);

    fell_json_build_gap(builder, NULL);
    g_string_append(builder->out, quoted);
    const fell_json_item *model = &builder->last;
    if (!model->end) {
        g_string_append_printf(builder->out, ": [%d, %d]", location->cell.x, location->cell.y);
        return FELL_OK;
    }

    size_t name_end = model->value;
    while (builder->text[name_end - 1] != '"')
        name_end--;
    fell_append_span(builder->out, builder->text, name_end, model->value);
    fell_json_append_pair(builder->out, location->cell, builder->text, model->value);
    return FELL_OK;
}

/* A new location goes before the first old one that follows it in the map's order. */
static fell_status append_locations(const json_rewriter *r, const char *text, size_t open,
                                    fell_error *err)
{
    size_t count;
    const fell_location *locations = fell_view_locations(r->writing->view, &count);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(by_name, (void *)locations[i].name, (void *)&locations[i]);

    g_autoptr(GArray) items = fell_json_items(text, open);
    g_autofree const fell_location **found = g_new0(const fell_location *, items->len + 1);
    for (guint i = 0; i < items->len; i++) {
        g_autofree char *name = fell_json_name(text, &g_array_index(items, fell_json_item, i));
        found[i] = g_hash_table_lookup(by_name, name);
        g_hash_table_remove(by_name, name);
    }

    fell_json_builder builder = fell_json_build(r->out, text, open);
    size_t next = 0;
    for (guint i = 0; i <= items->len; i++) {
        if (i < items->len && !found[i])
            continue;
        for (; next < (found[i] ? (size_t)(found[i] - locations) : count); next++)
            if (g_hash_table_contains(by_name, locations[next].name))
                FELL_TRY(add_location(&builder, &locations[next], err));
        if (!found[i])
            continue;

        const fell_json_item *item = &g_array_index(items, fell_json_item, i);
        fell_json_build_gap(&builder, item);
        fell_append_span(r->out, text, item->start, item->value);
        fell_json_append_pair(r->out, found[i]->cell, text, item->value);
    }
    fell_json_build_end(&builder);
    return FELL_OK;
}

static fell_status write_value(json_rewriter *r, const char *name, const fell_json_item *item,
                               fell_error *err)
{
    const fell_view *view = r->writing->view;
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_span old = {item->value, item->end};
    if (strcmp(name, "cells") == 0)
        return write_cells(r, item, err);
    if (strcmp(name, "locations") == 0)
        return append_locations(r, r->text, item->value, err);

    if (strcmp(name, "width") == 0)
        fell_json_append_whole(r->out, bounds.width, r->text, old);
    else if (strcmp(name, "height") == 0)
        fell_json_append_whole(r->out, bounds.height, r->text, old);
    else if (strcmp(name, "border") == 0)
        fell_json_append_whole(r->out, fell_view_border(view), r->text, old);
    else if (strcmp(name, FELL_JSON_ORIGIN) == 0)
        fell_json_append_pair(r->out, r->origin, r->text, item->value);
    else if (strcmp(name, "palette") == 0)
        append_palette(r, item->value);
    else if (strcmp(name, "marks") == 0 && r->text[item->value] == '[')
        fell_json_move_marks(r->writing, item->value, r->out);
    else
        fell_append_span(r->out, r->text, old.start, old.end);
    return FELL_OK;
}

static fell_status write_fields(json_rewriter *r, fell_error *err)
{
    size_t locations;
    fell_view_locations(r->writing->view, &locations);
    bool lacks_locations = locations > 0;
    bool lacks_border = fell_view_border(r->writing->view) > 0;
    FELL_TRY(fell_view_origin(r->writing->view, &r->origin, err));
    const bool has_origin = r->origin.x || r->origin.y;
    bool lacks_origin = has_origin;

    fell_append_span(r->out, r->text, 0, r->file->root);
    fell_json_builder root = fell_json_build(r->out, r->text, r->file->root);
    for (fell_json_item item = {0}; fell_json_next(r->text, r->file->root, &item);) {
        g_autofree char *name = fell_json_name(r->text, &item);
        const bool is_locations = strcmp(name, "locations") == 0;
        lacks_locations &= !is_locations;
        lacks_border &= strcmp(name, "border") != 0;
        const bool is_origin = strcmp(name, FELL_JSON_ORIGIN) == 0;
        lacks_origin &= !is_origin;
        if ((is_locations && locations == 0 && was_added(r->text, &item)) ||
            (is_origin && !has_origin))
            continue;

        fell_json_build_gap(&root, &item);
        fell_append_span(r->out, r->text, item.start, item.value);
        FELL_TRY(write_value(r, name, &item, err));
    }

    if (lacks_border) {
        fell_json_build_gap(&root, NULL);
        g_string_append_printf(r->out, "\"border\": %d", fell_view_border(r->writing->view));
    }
    if (lacks_origin) {
        fell_json_build_gap(&root, NULL);
        g_string_append_printf(r->out, "\"" FELL_JSON_ORIGIN "\": [%d, %d]", r->origin.x,
                               r->origin.y);
    }
    if (lacks_locations) {
        fell_json_build_gap(&root, NULL);
        g_string_append(r->out, "\"locations\": ");
        FELL_TRY(append_locations(r, "{ }", 0, err));
    }
    fell_json_build_end(&root);
    fell_append_span(r->out, r->text, root.close, r->writing->origin->source.size);
    return flush(r, err);
}

fell_status fell_json_rewrite(const fell_writing *writing, fell_error *err)
{
    /* A conversion gives the standard layout, unless that would drop something. */
    const fell_origin *origin = writing->origin;
    const fell_json_file *file = origin->state;
    if (!file || writing->options->mark_count > 0 ||
        !(writing->is_edit || origin->extras || origin->has_marks))
        return fell_json_write(writing, err);

    const size_t count = fell_view_palette_size(writing->view);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree uint32_t *indices = g_new(uint32_t, count);
    g_autofree uint32_t *values = g_new(uint32_t, file->keys->len);
    g_ptr_array_set_size(keys, (int)count);
    json_rewriter r = {.writing = writing,
                       .text = origin->source.text,
                       .file = file,
                       .out = out,
                       .keys = keys,
                       .indices = indices,
                       .values = values};
    FELL_TRY(find_used(&r, err));

    fell_json_item palette;
    fell_json_find(r.text, file->root, "palette", &palette);
    g_autoptr(GArray) entries = fell_json_items(r.text, palette.value);
    match_palettes(&r, entries);
    return write_fields(&r, err);
}
