/* Jansson writes the names. The cells are streamed, a row a line, since there may be billions. */
#include "formats/json/json.h"

#include <fellmap/internal/work.h>

#include <glib.h>
#include <jansson.h>
#include <string.h>

/* Takes `value`, which is NULL if a name in it was not UTF-8. */
static fell_status append_value(GString *text, json_t *value, fell_error *err)
{
    if (!value)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the map has a name that is not UTF-8");
    g_autofree char *dumped = json_dumps(value, 0);
    json_decref(value);
    if (!dumped)
        return FELL_FAIL_MEMORY(err);
    g_string_append(text, dumped);
    return FELL_OK;
}

static json_t *entry_to_json(fell_palette_entry entry)
{
    json_t *object = json_pack("{s:s}", "terrain", entry.terrain);
    if ((*entry.overlay && json_object_set_new(object, "overlay", json_string(entry.overlay))) ||
        (*entry.texture && json_object_set_new(object, "texture", json_string(entry.texture))) ||
        (entry.underground && json_object_set_new(object, "underground", json_true())) ||
        (entry.index && json_object_set_new(object, "index", json_integer(entry.index))) ||
        (*entry.background &&
         json_object_set_new(object, "background", json_string(entry.background))) ||
        (entry.background_index &&
         json_object_set_new(object, "background_index", json_integer(entry.background_index))))
        g_clear_pointer(&object, json_decref);
    return object;
}

char *fell_json_entry_key(fell_palette_entry entry)
{
    json_auto_t *object = entry_to_json(entry);
    return json_dumps(object, 0);
}

json_t *fell_json_palette(const fell_view *view)
{
    json_t *palette = json_array();
    for (size_t i = 0; palette && i < fell_view_palette_size(view); i++)
        if (json_array_append_new(palette, entry_to_json(fell_view_palette_entry(view, i))))
            g_clear_pointer(&palette, json_decref);
    return palette;
}

static fell_status append_head(GString *text, const fell_view *view, fell_error *err)
{
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_string_append_printf(text,
                           "{\"format\": \"fellmap\", \"version\": %d, \"grid\": \"%s\", "
                           "\"width\": %d, \"height\": %d, \"border\": %d,\n \"palette\": [",
                           FELL_JSON_VERSION,
                           fell_view_grid(view) == FELL_GRID_HEX ? "hex" : "square", bounds.width,
                           bounds.height, fell_view_border(view));
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        g_string_append(text, i ? ",\n  " : "\n  ");
        FELL_TRY(append_value(text, entry_to_json(fell_view_palette_entry(view, i)), err));
    }
    g_string_append(text, "\n ],\n \"cells\": [\n");
    return FELL_OK;
}

static fell_status append_tail(GString *text, const fell_view *view, fell_error *err)
{
    fell_point origin;
    FELL_TRY(fell_view_origin(view, &origin, err));

    size_t count;
    const fell_location *locations = fell_view_locations(view, &count);
    json_t *object = json_object();
    for (const fell_location *at = locations; object && count > 0; at++, count--)
        if (json_object_set_new(object, at->name, json_pack("[ii]", at->cell.x, at->cell.y)))
            g_clear_pointer(&object, json_decref);

    if (origin.x || origin.y)
        g_string_append_printf(text, " \"" FELL_JSON_ORIGIN "\": [%d, %d],\n", origin.x, origin.y);
    g_string_append(text, " \"locations\": ");
    FELL_TRY(append_value(text, object, err));
    g_string_append(text, "}\n");
    return FELL_OK;
}

typedef struct numeral {
    char text[7]; /* The digits and a comma. */
    uint8_t length;
} numeral;

static fell_status write_cells(const fell_context *ctx, const fell_view *view, fell_output *output,
                               fell_error *err)
{
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const size_t width = (size_t)bounds.width;
    g_autofree numeral *numerals = g_new0(numeral, fell_view_palette_size(view));
    g_autofree uint16_t *row = g_new(uint16_t, width);
    g_autofree char *line = g_malloc((width + 2) * sizeof(numeral));
    for (size_t i = 0; i < fell_view_palette_size(view); i++)
        numerals[i].length =
            (uint8_t)g_snprintf(numerals[i].text, sizeof numerals[i].text, "%zu,", i);
    for (int32_t y = 0; y < bounds.height; y++) {
        if (fell_context_canceled(ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){0, y, bounds.width, 1}, row,
                                width, err));
        char *end = g_stpcpy(line, "  [");
        for (size_t x = 0; x < width; x++) {
            memcpy(end, &numerals[row[x]], sizeof(numeral));
            end += numerals[row[x]].length;
        }
        end = g_stpcpy(end - 1, y + 1 < bounds.height ? "],\n" : "]\n");
        FELL_TRY(fell_output_write(output, line, (size_t)(end - line), err));
        fell_context_progress(ctx, "writing", (uint64_t)y + 1, (uint64_t)bounds.height);
    }
    return fell_output_write(output, " ],\n", 4, err);
}

fell_status fell_json_write(const fell_writing *writing, fell_error *err)
{
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) tail = g_string_new(NULL);
    FELL_TRY(append_head(head, writing->view, err));
    FELL_TRY(append_tail(tail, writing->view, err));
    FELL_TRY(fell_output_write(writing->output, head->str, head->len, err));
    FELL_TRY(write_cells(writing->ctx, writing->view, writing->output, err));
    FELL_TRY(fell_json_write_marks(writing, err));
    return fell_output_write(writing->output, tail->str, tail->len, err);
}
