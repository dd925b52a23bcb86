#include "marks.h"

#include <fellmap/internal/files.h>

#include <string.h>

static void keep(void *user, const fell_marks *marks)
{
    fell_marks copy = *marks;
    copy.cells = g_memdup2(marks->cells, marks->count * sizeof *marks->cells);
    g_array_append_val(user, copy);
}

static void release(void *marks)
{
    g_free((void *)((fell_marks *)marks)->cells);
}

GArray *marks_collect(const session *run, char *const *outputs, const fell_save_options *saving,
                      fell_generate_options *options)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(fell_marks));
    g_array_set_clear_func(marks, release);
    bool is_wanted = run->report != NULL;
    for (const char *format; *outputs; outputs++)
        is_wanted |= fell_save_format(*outputs, saving, &format, NULL) == FELL_OK &&
                     strcmp(format, "json") == 0;
    options->mark = is_wanted ? keep : NULL;
    options->mark_user = marks;
    return marks;
}

static json_t *marks_to_json(const fell_marks *marks)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < marks->count; i++)
        json_array_append_new(cells, json_pack("[ii]", marks->cells[i].x, marks->cells[i].y));
    return json_pack("{s:s, s:s, s:o}", "function", marks->function, "kind",
                     marks->kind == FELL_MARK_EVAL ? "evalFn" : "drawFn", "cells", cells);
}

void marks_hand_over(session *run, const GArray *marks, fell_save_options *saving)
{
    saving->marks = (const fell_marks *)(void *)marks->data;
    saving->mark_count = marks->len;
    if (!run->report || marks->len == 0)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < saving->mark_count; i++)
        json_array_append_new(list, marks_to_json(&saving->marks[i]));
    session_report(run, "marks", list);
}
