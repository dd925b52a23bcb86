/* Writing rows of cells: afresh, or into the text that they were read from. */
#include "formats/rows/rows.h"

#include <string.h>

typedef struct row_writer {
    const fell_writing *writing;
    const fell_row_style *style;
    GPtrArray
        *spellings; /* For each palette entry: a GString once a cell has needed it, or NULL. */
} row_writer;

static void free_spelling(void *text)
{
    if (text)
        g_string_free(text, TRUE);
}

static GPtrArray *spellings_new(const fell_view *view)
{
    GPtrArray *spellings = g_ptr_array_new_with_free_func(free_spelling);
    g_ptr_array_set_size(spellings, (int)fell_view_palette_size(view));
    return spellings;
}

static fell_status find_spelling(const row_writer *w, uint16_t value, const GString **text,
                                 fell_error *err)
{
    *text = w->spellings->pdata[value];
    if (*text)
        return FELL_OK;

    const fell_palette_entry entry = fell_view_palette_entry(w->writing->view, value);
    *text = w->spellings->pdata[value] = g_string_new(NULL);
    return w->style->spell(w->writing, &entry, w->spellings->pdata[value], err);
}

/* Appends each part of the written cells that the rows cannot hold, after a comma. */
static void list_losses(const row_writer *w, GString *lost)
{
    bool overlays = false;
    bool textures = false;
    bool underground = false;
    for (guint i = 0; i < w->spellings->len; i++) {
        if (!w->spellings->pdata[i])
            continue;
        const fell_palette_entry entry = fell_view_palette_entry(w->writing->view, i);
        overlays |= *entry.overlay && !w->style->has_overlays;
        textures |= *entry.texture != '\0';
        underground |= entry.underground;
    }

    size_t locations;
    fell_view_locations(w->writing->view, &locations);
    g_string_append_printf(lost, "%s%s%s%s", overlays ? ", overlays" : "",
                           textures ? ", textures" : "", underground ? ", what is underground" : "",
                           locations ? ", locations" : "");
}

static void warn_of_losses(const row_writer *w)
{
    const bool hex = fell_view_grid(w->writing->view) == FELL_GRID_HEX;
    const int32_t border = fell_view_border(w->writing->view);
    g_autoptr(GString) lost = g_string_new(NULL);
    list_losses(w, lost);
    g_string_append_printf(lost, "%s%s", hex ? ", the hex grid" : "",
                           border ? ", the border's width" : "");
    if (lost->len == 0)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%s drops %s", w->style->name, lost->str + 2);
    fell_error_set_file(&warning, fell_writing_name(w->writing));
    if (hex || border) {
        const char *grid = hex ? "hex" : "square";
        fell_error_advise(&warning, FELL_HINT_NAME_GRID,
                          "it has to be read back as a %s grid with a border of %d", grid, border);
        fell_error_add_value(&warning, "grid", "%s", grid);
        fell_error_add_value(&warning, "border", "%d", border);
    }
    fell_context_warn(w->writing->ctx, &warning);
}

fell_status fell_rows_write(const fell_writing *writing, const fell_row_style *style,
                            fell_error *err)
{
    const fell_view *view = writing->view;
    const fell_rect bounds = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autoptr(GPtrArray) spellings = spellings_new(view);
    g_autofree uint16_t *row = g_new(uint16_t, (size_t)bounds.width);
    g_autoptr(GString) line = g_string_new(NULL);
    const row_writer w = {writing, style, spellings};

    for (int32_t y = 0; y < bounds.height; y++) {
        if (fell_context_canceled(writing->ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){0, y, bounds.width, 1}, row,
                                0, err));

        g_string_truncate(line, 0);
        for (int32_t x = 0; x < bounds.width; x++) {
            const GString *text;
            FELL_TRY(find_spelling(&w, row[x], &text, err));
            if (x > 0 && *style->separator)
                g_string_append_c(line, *style->separator);
            g_string_append_len(line, text->str, (gssize)text->len);
        }
        g_string_append_c(line, '\n');
        if (writing->output)
            FELL_TRY(fell_output_write(writing->output, line->str, line->len, err));
        fell_context_progress(writing->ctx, "writing", (uint64_t)y + 1, (uint64_t)bounds.height);
    }
    warn_of_losses(&w);
    return FELL_OK;
}

static fell_span find_cell(void *user, size_t at, bool skips_gap)
{
    const row_writer *w = user;
    return w->style->find_cell(w->writing->origin, at, skips_gap);
}

static fell_status respell(void *user, fell_span old, uint16_t value, GString *out, fell_error *err)
{
    const row_writer *w = user;
    const GString *text;
    FELL_TRY(find_spelling(w, value, &text, err));
    if (w->style->respell)
        w->style->respell(w->writing->origin, old, text, out);
    else
        g_string_append_len(out, text->str, (gssize)text->len);
    return FELL_OK;
}

/* The file held none of these, so they are the very things that the edit has added. */
static fell_status refuse_losses(const row_writer *w, const fell_rows_layout *layout,
                                 fell_error *err)
{
    g_autoptr(GString) lost = g_string_new(NULL);
    list_losses(w, lost);
    if (layout->has_title && fell_view_bounds(w->writing->view, FELL_PLANE_TERRAIN).width == 1)
        g_string_append(lost, ", a title above a single column");
    if (lost->len == 0)
        return FELL_OK;
    if (w->writing->options->lossy) {
        warn_of_losses(w);
        return FELL_OK;
    }

    fell_error_set(err, FELL_ERROR_INPUT, "nothing is written, since %s cannot hold %s",
                   w->style->name, lost->str + 2);
    fell_error_set_file(err, fell_writing_name(w->writing));
    fell_error_set_code(err, FELL_CODE_CANNOT_HOLD);
    fell_error_advise(err, FELL_HINT_ALLOW_DROP, "write another format, or allow the loss");
    return FELL_ERROR_INPUT;
}

fell_status fell_rows_rewrite(const fell_writing *writing, const fell_row_style *style,
                              fell_error *err)
{
    const fell_origin *origin = writing->origin;
    const fell_rows_layout *layout = origin->state;
    if (!writing->is_edit || !layout)
        return fell_rows_write(writing, style, err);

    const fell_source *source = &origin->source;
    g_autoptr(GPtrArray) spellings = spellings_new(writing->view);
    row_writer w = {writing, style, spellings};
    const fell_splicer splicer = {.text = source->text,
                                  .rows = layout->rows,
                                  .width = layout->width,
                                  .cell_gap = layout->separator,
                                  .row_gap = fell_file_line_end(source),
                                  .find_cell = find_cell,
                                  .spell = respell,
                                  .user = &w};

    FELL_TRY(fell_output_write(writing->output, source->text, origin->rows.start, err));
    FELL_TRY(fell_splice_rows(writing, &splicer, err));
    FELL_TRY(fell_output_write(writing->output, source->text + origin->rows.end,
                               source->size - origin->rows.end, err));
    return refuse_losses(&w, layout, err);
}
