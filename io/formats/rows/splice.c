#include "formats/rows/splice.h"

static fell_status splice_row(const fell_splicer *s, const fell_text_row *row,
                              const uint16_t *values, int32_t width, GString *out, fell_error *err)
{
    fell_append_span(out, s->text, row->start, row->first_cell);

    fell_span cell = s->find_cell(s->user, row->first_cell, false);
    fell_span gap = {0};
    for (int32_t x = 0; x < MAX(width, s->width); x++) {
        if (x > 0 && x < s->width) {
            gap.start = cell.end;
            cell = s->find_cell(s->user, cell.end, true);
            gap.end = cell.start;
        }
        if (x >= width)
            continue;

        if (x > 0 && s->width == 1)
            g_string_append(out, s->cell_gap);
        fell_append_span(out, s->text, gap.start, gap.end);
        FELL_TRY(s->spell(s->user, cell, values[x], out, err));
    }

    fell_append_span(out, s->text, cell.end, row->end);
    return FELL_OK;
}

fell_status fell_splice_rows(const fell_writing *writing, const fell_splicer *splicer,
                             fell_error *err)
{
    const fell_rect bounds = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    const fell_text_row *rows = &g_array_index(splicer->rows, fell_text_row, 0);
    const int32_t last = (int32_t)splicer->rows->len - 1;
    g_autofree uint16_t *values = g_new(uint16_t, (size_t)bounds.width);
    g_autoptr(GString) line = g_string_new(NULL);

    for (int32_t y = 0; y < bounds.height; y++) {
        if (fell_context_canceled(writing->ctx))
            return FELL_FAIL_CANCELED(err);
        FELL_TRY(fell_view_read(writing->view, FELL_PLANE_TERRAIN,
                                (fell_rect){0, y, bounds.width, 1}, values, 0, err));

        g_string_assign(line, y > last ? splicer->row_gap : "");
        if (y > 0 && y <= last)
            fell_append_span(line, splicer->text, rows[y - 1].end, rows[y].start);
        FELL_TRY(splice_row(splicer, &rows[MIN(y, last)], values, bounds.width, line, err));
        FELL_TRY(fell_output_write(writing->output, line->str, line->len, err));
        fell_context_progress(writing->ctx, "writing", (uint64_t)y + 1, (uint64_t)bounds.height);
    }
    return FELL_OK;
}
