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

fell_status fell_rows_end(fell_rows *rows, fell_text_row row, fell_error *err)
{
    const fell_source *source = rows->reading->source;
    const size_t count = rows->cells->len - rows->width * rows->height;
    if (count == 0)
        return FELL_OK;
    if (rows->height > 0 && count != rows->width) {
        fell_error_set(err, FELL_ERROR_INPUT, "this row has %zu cells, and the first has %zu",
                       count, rows->width);
        fell_error_locate(err, source, row.end);
        return FELL_ERROR_INPUT;
    }

    g_array_append_val(rows->layout->rows, row);
    rows->width = count;
    rows->height++;
    if (MAX(rows->width, rows->height) > FELL_MAX_SIDE)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, row.end,
                            "the map is past the limit of %d cells a side", FELL_MAX_SIDE);
    return fell_context_canceled(rows->reading->ctx) ? FELL_FAIL_CANCELED(err) : FELL_OK;
}

void fell_rows_release(void *state)
{
    g_array_unref(((fell_rows_layout *)state)->rows);
    g_free(state);
}

/* A '#' may well be a terrain, so it is blamed only for a fault in its own line or in the next. */
static void name_comment(const fell_source *source, fell_error *err)
{
    const char *line = source->text + fell_file_start(source);
    for (int number = 1; number <= err->line && *line; number++) {
        if (number + 1 >= err->line && line[strspn(line, " \t")] == '#' &&
            line[strspn(line, " \t#")] > ' ' && strcspn(line, " ") < strcspn(line, "\r\n")) {
            fell_error_hint(err, "line %d looks like a # comment, and this format has none",
                            number);
            return;
        }
        line += strcspn(line, "\r\n");
        line += g_str_has_prefix(line, "\r\n") ? 2 : *line != '\0';
    }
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
    fell_rows_layout *layout = g_new0(fell_rows_layout, 1);
    layout->rows = g_array_new(FALSE, FALSE, sizeof(fell_text_row));
    reading->origin->state = layout;

    fell_rows rows = {
        .reading = reading, .numbers = numbers, .texts = texts, .cells = cells, .layout = layout};
    const fell_status status = scan(&rows, err);
    if (status == FELL_ERROR_INPUT && err)
        name_comment(source, err);
    FELL_TRY(status);

    layout->width = (int32_t)rows.width;
    if (rows.height > 0)
        reading->origin->rows =
            (fell_span){g_array_index(layout->rows, fell_text_row, 0).start,
                        g_array_index(layout->rows, fell_text_row, rows.height - 1).end};
    return make_map(&rows, err);
}
