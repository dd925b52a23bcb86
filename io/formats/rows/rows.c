#include "formats/rows/rows.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/work.h>

#include <string.h>

fell_status fell_rows_intern(fell_rows *rows, const char *text, size_t offset, uint16_t *value,
                             fell_error *err)
{
    const fell_source *source = rows->reading->source;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(rows->numbers, text));
    if (!number && rows->texts->len == FELL_MAX_PALETTE)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, offset,
                            "the map is past the limit of %d terrains", FELL_MAX_PALETTE);
    if (!number && (strlen(text) > FELL_MAX_NAME || !text[*text == '^']))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, offset,
                            "a cell needs a terrain of 1 to %d bytes", FELL_MAX_NAME);

    if (!number) {
        g_ptr_array_add(rows->texts, g_strdup(text));
        number = rows->texts->len;
        g_hash_table_insert(rows->numbers, rows->texts->pdata[number - 1],
                            GSIZE_TO_POINTER(number));
    }
    *value = (uint16_t)(number - 1);
    return FELL_OK;
}

fell_status fell_rows_end(fell_rows *rows, size_t offset, fell_error *err)
{
    const fell_source *source = rows->reading->source;
    const size_t count = rows->cells->len - rows->width * rows->height;
    if (count == 0)
        return FELL_OK;
    if (rows->height > 0 && count != rows->width)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, offset,
                            "this row has %zu cells, and the first has %zu", count, rows->width);
    rows->width = count;
    rows->height++;
    if (MAX(rows->width, rows->height) > FELL_MAX_SIDE)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, offset,
                            "the map is past the limit of %d cells a side", FELL_MAX_SIDE);
    return fell_context_canceled(rows->reading->ctx) ? FELL_FAIL_CANCELED(err) : FELL_OK;
}

static fell_status make_map(const fell_rows *rows, fell_error *err)
{
    fell_reading *reading = rows->reading;
    if (rows->height == 0)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, reading->source, 0, "the file holds no cells");

    fell_entry_text storage;
    const fell_map_desc desc = {reading->options->grid, (int32_t)rows->width, (int32_t)rows->height,
                                reading->options->border,
                                .fill = fell_entry_split(rows->texts->pdata[0], &storage)};
    fell_edit *edit;
    FELL_TRY(fell_map_create(reading->ctx, &desc, &reading->map, err));
    FELL_TRY(fell_edit_begin(reading->map, NULL, &edit, err));

    g_autofree uint16_t *values = g_new(uint16_t, rows->texts->len);
    for (guint i = 0; i < rows->texts->len; i++) {
        const fell_palette_entry entry = fell_entry_split(rows->texts->pdata[i], &storage);
        FELL_TRY(fell_edit_intern(edit, &entry, &values[i], err));
    }

    uint16_t *cells = (void *)rows->cells->data;
    for (guint i = 0; i < rows->cells->len; i++)
        cells[i] = values[cells[i]];
    FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, desc.width, desc.height},
                             cells, rows->width, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(reading->map, err);
}

fell_status fell_rows_read(fell_reading *reading, fell_status (*scan)(fell_rows *, fell_error *),
                           fell_error *err)
{
    const fell_source *source = reading->source;
    const char *end;
    if (!g_utf8_validate_len(source->text, source->size, &end))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, (size_t)(end - source->text),
                            "the file is not UTF-8; save it in that encoding");
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    fell_rows rows = {reading, numbers, texts, .cells = cells};
    FELL_TRY(scan(&rows, err));
    return make_map(&rows, err);
}

static void warn_of_losses(const fell_writing *writing, const fell_row_style *style,
                           const GPtrArray *spellings)
{
    bool overlays = false;
    bool textures = false;
    bool underground = false;
    for (guint i = 0; i < spellings->len; i++) {
        const fell_palette_entry entry =
            fell_view_palette_entry(writing->view, spellings->pdata[i] ? i : FELL_MAX_PALETTE);
        overlays |= *entry.overlay && !style->has_overlays;
        textures |= *entry.texture != '\0';
        underground |= entry.underground;
    }

    size_t locations;
    fell_view_locations(writing->view, &locations);
    const bool hex = fell_view_grid(writing->view) == FELL_GRID_HEX;
    const int32_t border = fell_view_border(writing->view);
    g_autoptr(GString) lost = g_string_new(NULL);
    g_string_printf(lost, "%s%s%s%s%s%s", overlays ? ", overlays" : "",
                    textures ? ", textures" : "", underground ? ", what is underground" : "",
                    locations ? ", locations" : "", hex ? ", the hex grid" : "",
                    border ? ", the border's width" : "");
    if (lost->len == 0)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%s drops %s", style->name, lost->str + 2);
    fell_error_set_file(&warning, fell_writing_name(writing));
    if (hex || border) {
        const char *grid = hex ? "hex" : "square";
        fell_error_advise(&warning, FELL_HINT_NAME_GRID,
                          "it has to be read back as a %s grid with a border of %d", grid, border);
        fell_error_add_value(&warning, "grid", "%s", grid);
        fell_error_add_value(&warning, "border", "%d", border);
    }
    fell_context_warn(writing->ctx, &warning);
}

static void free_spelling(void *text)
{
    if (text)
        g_string_free(text, TRUE);
}

fell_status fell_rows_write(const fell_writing *writing, const fell_row_style *style,
                            fell_error *err)
{
    const fell_view *view = writing->view;
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autoptr(GPtrArray) spellings = g_ptr_array_new_with_free_func(free_spelling);
    g_ptr_array_set_size(spellings, (int)fell_view_palette_size(view));

    g_autofree uint16_t *row = g_new(uint16_t, (size_t)bounds.width);
    g_autoptr(GString) line = g_string_new(NULL);
    for (int32_t y = 0; y < bounds.height; y++) {
        if (fell_context_canceled(writing->ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){0, y, bounds.width, 1}, row,
                                0, err));
        g_string_truncate(line, 0);
        for (int32_t x = 0; x < bounds.width; x++) {
            GString *text = spellings->pdata[row[x]];
            if (!text) {
                const fell_palette_entry entry = fell_view_palette_entry(view, row[x]);
                spellings->pdata[row[x]] = text = g_string_new(NULL);
                FELL_TRY(style->spell(writing, &entry, text, err));
                g_string_append(text, style->separator);
            }
            g_string_append_len(line, text->str, (gssize)text->len);
        }
        g_string_append_c(g_string_truncate(line, line->len - strlen(style->separator)), '\n');
        if (writing->output)
            FELL_TRY(fell_output_write(writing->output, line->str, line->len, err));
        fell_context_progress(writing->ctx, "writing", (uint64_t)y + 1, (uint64_t)bounds.height);
    }
    warn_of_losses(writing, style, spellings);
    return FELL_OK;
}
