/* The marks of a generated map. Their cells are streamed, since there may be millions. */
#include "formats/json/json.h"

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
