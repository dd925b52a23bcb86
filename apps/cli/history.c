/* undo, redo and history. */
#include "commands.h"

#include <fellmap/internal/history.h>

#include <stdio.h>

static json_t *step_to_json(const fell_history_step *step, bool is_undone)
{
    return json_pack("{s:o, s:I, s:I, s:b}", "label", text_to_json(step->label), "time",
                     (json_int_t)step->time, "bytes", (json_int_t)step->bytes, "undone", is_undone);
}

static fell_status travel(session *run, const char *path, bool forward, int32_t steps,
                          fell_error *err)
{
    g_autoptr(fell_map) map = NULL;
    FELL_TRY(fell_world_open(run->ctx, path, FELL_ACCESS_WRITE, &map, err));
    const fell_history history = fell_world_history(map);
    const size_t left = forward ? history.count - history.done : history.done;
    if ((size_t)steps > left) {
        const char *verb = forward ? "redo" : "undo";
        if (left)
            fell_error_set(err, FELL_ERROR_INPUT, "there is only enough history to %s %zu step%s",
                           verb, left, plural(left));
        else
            fell_error_set(err, FELL_ERROR_INPUT, "there is nothing to %s", verb);
        fell_error_set_file(err, path);
        return FELL_ERROR_INPUT;
    }

    json_t *taken = json_array();
    session_report(run, "steps", json_incref(taken));
    fell_status status = FELL_OK;
    for (size_t i = 0; i < (size_t)steps && status == FELL_OK; i++) {
        fell_history_step step;
        status = fell_world_history_step(map, forward ? history.done + i : history.done - 1 - i,
                                         &step, err);
        if (status == FELL_OK)
            status = (forward ? fell_map_redo : fell_map_undo)(map, err);
        if (status == FELL_OK)
            json_array_append_new(taken, step_to_json(&step, !forward));
        if (status == FELL_OK && !run->report)
            print("%s: %s\n", forward ? "redone" : "undone", step.label);
    }
    json_decref(taken);
    return status;
}

static int run_travel(session *run, arguments *args)
{
    const int32_t steps = option_positive(args, OPTION_STEPS);
    fell_error err;
    return args->wrong ? EXIT_USAGE
                       : session_finish(run,
                                        travel(run, args->operands[0],
                                               args->command == &redo_command, MAX(steps, 1), &err),
                                        &err);
}

static fell_status list_steps(session *run, const fell_map *map, json_t *steps, fell_error *err)
{
    const fell_history history = fell_world_history(map);
    for (size_t i = 0; i < history.count; i++) {
        fell_history_step step;
        FELL_TRY(fell_world_history_step(map, i, &step, err));
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(step.time);
        g_autofree char *when = time ? g_date_time_format(time, "%F %T") : g_strdup("");
        if (run->report)
            json_array_append_new(steps, step_to_json(&step, i >= history.done));
        else
            print("%4zu  %s  %s%s\n", i + 1, when, step.label,
                  i < history.done ? "" : "  (undone)");
    }

    session_report(run, "bytes", json_integer((json_int_t)history.bytes));
    session_report(run, "limit", json_integer((json_int_t)history.limit));
    if (!run->report)
        print("%zu to undo and %zu to redo, in %.1f of %.0f MiB\n", history.done,
              history.count - history.done, (double)history.bytes / (1 << 20),
              (double)history.limit / (1 << 20));
    return FELL_OK;
}

static int run_history(session *run, arguments *args)
{
    const int32_t limit = option_positive(args, OPTION_LIMIT);
    const bool clears = args->flags[OPTION_CLEAR];
    if (args->wrong)
        return EXIT_USAGE;

    fell_error err;
    g_autoptr(fell_map) map = NULL;
    fell_status status =
        fell_world_open(run->ctx, args->operands[0],
                        limit || clears ? FELL_ACCESS_WRITE : FELL_ACCESS_READ, &map, &err);
    if (status == FELL_OK && limit)
        status = fell_world_limit_history(map, (uint64_t)limit << 20, &err);
    if (status == FELL_OK && clears)
        status = fell_map_clear_history(map, &err);

    json_t *steps = json_array();
    if (status == FELL_OK)
        status = list_steps(run, map, steps, &err);
    session_report(run, "steps", steps);
    return session_finish(run, status, &err);
}

const command undo_command = {
    .name = "undo",
    .synopsis = "WORLD [OPTION]...",
    .summary = "Take back the last change to a world",
    .details = "Example:\n  fellmap undo w.fell --steps 2\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const option[]){OPTION_STEPS, OPTION_END},
    .run = run_travel,
};

const command redo_command = {
    .name = "redo",
    .synopsis = "WORLD [OPTION]...",
    .summary = "Make an undone change again",
    .details = "Example:\n  fellmap redo w.fell\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const option[]){OPTION_STEPS, OPTION_END},
    .run = run_travel,
};

const command history_command = {
    .name = "history",
    .synopsis = "WORLD [OPTION]...",
    .summary = "List the changes to a world that can be undone and redone",
    .details = "Example:\n  fellmap history w.fell --limit 64\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const option[]){OPTION_LIMIT, OPTION_CLEAR, OPTION_END},
    .run = run_history,
};
