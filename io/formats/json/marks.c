/* The marks of a generated map. Their cells are streamed, since there may be millions. */
#include "formats/json/json.h"
#include "formats/json/scan.h"

#include <fellmap/internal/rect.h>

#include <math.h>

enum {
    BYTES_AT_ONCE = 1 << 16
};

static fell_status flush(GString *text, fell_output *output, fell_error *err)
{
    FELL_TRY(fell_output_write(output, text->str, text->len, err));
    g_string_truncate(text, 0);
    return FELL_OK;
}

static fell_status write_list(GString *text, const fell_marks *marks, fell_output *output,
                              fell_error *err)
{
    json_auto_t *name = json_string(marks->function);
    g_autofree char *quoted = json_dumps(name, JSON_ENCODE_ANY);
    if (!quoted)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "the name of a marking function is not UTF-8");
    g_string_append_printf(text, "\n  {\"function\": %s, \"kind\": \"%s\", \"cells\": [", quoted,
                           marks->kind == FELL_MARK_EVAL ? "evalFn" : "drawFn");
    for (size_t i = 0; i < marks->count; i++) {
        char pair[32];
        snprintf(pair, sizeof pair, "%s[%d,%d]", i ? "," : "", marks->cells[i].x,
                 marks->cells[i].y);
        g_string_append(text, pair);
        if (text->len >= BYTES_AT_ONCE)
            FELL_TRY(flush(text, output, err));
    }
    g_string_append(text, "]}");
    return FELL_OK;
}

fell_status fell_json_write_marks(const fell_writing *writing, fell_error *err)
{
    const fell_save_options *options = writing->options;
    if (options->mark_count == 0)
        return FELL_OK;
    g_autoptr(GString) text = g_string_new(" \"marks\": [");
    for (size_t i = 0; i < options->mark_count; i++) {
        g_string_append(text, i ? "," : "");
        FELL_TRY(write_list(text, &options->marks[i], writing->output, err));
    }
    g_string_append(text, "\n ],\n");
    return flush(text, writing->output, err);
}

/* False if the item is no pair of whole numbers, in which case it is someone else's and stays. */
static bool read_cell(const char *text, const fell_json_item *item, fell_point *cell)
{
    json_auto_t *pair = fell_json_value(text, item);
    double x;
    double y;
    if (json_unpack(pair, "[FF!]", &x, &y) != 0 || MAX(fabs(x), fabs(y)) > FELL_MAX_SIDE ||
        x != floor(x) || y != floor(y))
        return false;
    *cell = (fell_point){(int32_t)x, (int32_t)y};
    return true;
}

static bool find_cells(const char *text, const fell_json_item *list, fell_json_item *cells)
{
    return fell_json_find(text, list->value, "cells", cells) && text[cells->value] == '[';
}

/* Those that leave the map are dropped. */
static void move_cells(const fell_writing *writing, size_t open, GString *out)
{
    const char *text = writing->origin->source.text;
    const fell_rect bounds = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    fell_json_builder builder = fell_json_build(out, text, open);
    for (fell_json_item item = {0}; fell_json_next(text, open, &item);) {
        fell_point cell;
        if (!read_cell(text, &item, &cell)) {
            fell_json_build_copy(&builder, &item);
            continue;
        }

        cell = fell_motion_of_cell(&writing->motion, cell);
        if (fell_rect_has_point(bounds, cell)) {
            fell_json_build_gap(&builder, &item);
            fell_json_append_pair(out, cell, text, item.value);
        }
    }
    fell_json_build_end(&builder);
}

void fell_json_move_marks(const fell_writing *writing, size_t open, GString *out)
{
    const char *text = writing->origin->source.text;
    fell_json_builder builder = fell_json_build(out, text, open);
    for (fell_json_item list = {0}; fell_json_next(text, open, &list);) {
        fell_json_item cells;
        if (!find_cells(text, &list, &cells)) {
            fell_json_build_copy(&builder, &list);
            continue;
        }

        fell_json_build_gap(&builder, &list);
        fell_append_span(out, text, list.start, cells.value);
        move_cells(writing, cells.value, out);
        fell_append_span(out, text, cells.end, list.end);
    }
    fell_json_build_end(&builder);
}

fell_status fell_json_list_marks(const fell_placing *placing, fell_error *err)
{
    (void)err;
    const char *text = placing->origin->source.text;
    const fell_json_file *file = placing->origin->state;
    fell_json_item marks;
    if (!fell_json_find(text, file->root, "marks", &marks) || text[marks.value] != '[')
        return FELL_OK;

    for (fell_json_item list = {0}, cells; fell_json_next(text, marks.value, &list);) {
        if (!find_cells(text, &list, &cells))
            continue;
        for (fell_json_item item = {0}; fell_json_next(text, cells.value, &item);) {
            fell_point cell;
            if (!read_cell(text, &item, &cell))
                continue;
            cell = fell_motion_of_cell(&placing->motion, cell);
            placing->visit(placing->user,
                           &(fell_placement){.kind = "mark", .cells = &cell, .count = 1});
        }
    }
    return FELL_OK;
}
