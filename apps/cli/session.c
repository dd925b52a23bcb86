#include "session.h"

#include "process.h"
#include "wording.h"

#include <fellmap/internal/file.h>

#include <stdio.h>
#include <string.h>

enum {
    BAR_DELAY = 500 * G_TIME_SPAN_MILLISECOND,
    BAR_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND,
    BAR_WIDTH = 30,
};

static void draw_bar(session *run)
{
    const int64_t now = g_get_monotonic_time();
    if (!run->stage || now < run->next_bar_time)
        return;
    run->next_bar_time = now + BAR_INTERVAL;
    run->bar_shown = true;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)(run->share * BAR_WIDTH));
    fputc('\r', stderr);
    print_to(stderr, "%-10s [%-*s] %3d%%", run->stage, BAR_WIDTH, bar, (int)(run->share * 100));
}

static void on_progress(void *user, const char *stage, uint64_t done, uint64_t total)
{
    session *run = user;
    g_mutex_lock(&run->bar_lock);
    run->stage = stage;
    run->share = ((double)run->part + (double)done / (double)total) / (double)run->parts;
    draw_bar(run);
    g_mutex_unlock(&run->bar_lock);
}

/* Polls come far more often than progress, so the bar is on time even if one step takes long. */
static bool is_canceled(void *user)
{
    session *run = user;
    if (run->has_terminal && g_mutex_trylock(&run->bar_lock)) {
        draw_bar(run);
        g_mutex_unlock(&run->bar_lock);
    }
    return process_is_interrupted();
}

void session_clear_bar(session *run)
{
    if (run->bar_shown)
        fputs("\r\033[K", stderr);
    run->bar_shown = false;
    run->stage = NULL;
}

void session_tell(session *run, const fell_error *message)
{
    if (message->status == FELL_ERROR_CANCELED || process_is_interrupted() ||
        (process_has_lost_reader() && strcmp(message->file, "<stdout>") == 0) ||
        (message->status == FELL_OK && run->muted))
        return;
    ++*(message->status == FELL_OK ? &run->warnings : &run->errors);
    session_clear_bar(run);
    fell_error worded = reword(message, run->args);
    if (run->subject && message->status != FELL_OK) {
        g_autofree char *text = g_strdup_printf("with %s, %s", run->subject, worded.message);
        g_strlcpy(worded.message, text, sizeof worded.message);
    }
    if (run->args->flags[OPTION_GITHUB])
        message_annotate(&worded);
    else
        message_print(&worded, run->names_problems);
    if (run->report)
        json_array_append_new(run->problems, message_to_json(&worded));
}

static void on_warning(void *user, const fell_error *warning)
{
    session *run = user;
    fell_error told = *warning;
    const bool is_settled =
        told.code != FELL_CODE_CANNOT_MOVE && told.code != FELL_CODE_CANNOT_HOLD;
    run->unsettled += !is_settled && told.status != FELL_OK;
    told.status = run->forgiving && is_settled ? FELL_OK : told.status;
    session_tell(run, &told);
    if (told.code == FELL_CODE_HEIGHTS_SCALED)
        session_report(run, "z_scale",
                       json_real(g_ascii_strtod(fell_error_value(&told, "z_scale"), NULL)));
}

int session_finish(session *run, fell_status status, const fell_error *err)
{
    if (status != FELL_OK)
        session_tell(run, err);
    if (status == FELL_OK)
        return EXIT_DONE;

    /* Only the library knows whether these options are in range. */
    return err->code == FELL_CODE_RESAMPLE_LIMIT || err->code == FELL_CODE_BAD_IGNORE ||
                   err->code == FELL_CODE_BAD_CHOICE
               ? EXIT_USAGE
               : EXIT_REFUSED;
}

void session_report(session *run, const char *field, json_t *value)
{
    if (run->report)
        json_object_set(run->report, field, value);
    json_decref(value);
}

void session_note_output(void *user, const char *path)
{
    session *run = user;
    if (run->edited && !run->args->values[OPTION_OUTPUT] &&
        !fell_path_is_same_file(path, run->edited) && fell_path_ends_in(path, ".cfg"))
        print_to(stderr, "what %s places on the map has moved with it\n", path);
    if (run->report && !json_object_get(run->report, "outputs"))
        session_report(run, "outputs", json_array());
    if (run->report)
        json_array_append_new(json_object_get(run->report, "outputs"), text_to_json(path));
}

void session_track_outputs(session *run, fell_save_options *options)
{
    options->inputs = (const char *const *)run->inputs->pdata;
    options->written = session_note_output;
    options->user = run;
}

static GPtrArray *list_inputs(const arguments *args)
{
    static const option readers[] = {OPTION_BASE,    OPTION_SCRIPT, OPTION_RULE,
                                     OPTION_TERRAIN, OPTION_PLACES, OPTION_WATER_MASK};
    GPtrArray *inputs = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < arguments_input_count(args); i++)
        g_ptr_array_add(inputs, g_strdup(args->operands[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        for (char **value = args->values[readers[i]]; value && *value; value++)
            g_ptr_array_add(inputs, g_strdup(*value));
    g_ptr_array_add(inputs, NULL);
    return inputs;
}

int session_check_outputs(session *run, arguments *args, char *const *paths,
                          const fell_save_options *options)
{
    if (!paths)
        return arguments_refuse(args, "say where to write, as in -o map.png");
    fell_error err;
    int streams = run->report != NULL;
    for (char *const *path = paths; *path; path++) {
        const fell_format *format;
        if (fell_format_to_save(*path, options, &format, &err) != FELL_OK)
            return arguments_refuse(args, "%s%s%s; %s", err.file, *err.file ? ": " : "",
                                    err.message, err.hint);
        streams += fell_path_is_stdout(*path);
        if (streams > 1)
            return arguments_refuse(args, "standard output holds one file or the --json report");
        const bool is_picture = fell_format_has(format, FELL_WRITES_PICTURE);
        if (fell_path_is_stdout(*path) && (is_picture || fell_format_is_heightmap(format)) &&
            process_is_terminal(stdout))
            return arguments_refuse(args, "a %s cannot be written to a terminal",
                                    is_picture ? "picture" : "heightmap");
    }
    if (args->wrong)
        return EXIT_USAGE;

    for (char *const *path = paths; *path; path++)
        if (session_finish(run, fell_output_check(*path, &err), &err) != EXIT_DONE)
            return EXIT_REFUSED;
    return EXIT_DONE;
}

int session_check_kept_outputs(session *run, arguments *args, char *own,
                               const fell_save_options *options)
{
    char *const *paths = args->values[OPTION_OUTPUT];
    const fell_save_options any = {.format = options->format ? options->format : "json"};
    /* A file that is changed in place is read first, which says better what is wrong with it. */
    char *const fallback[] = {own && strcmp(own, "-") == 0 ? own : NULL, NULL};
    return session_check_outputs(run, args, paths || !own ? paths : fallback, &any);
}

int session_run(arguments *args)
{
    session run = {.args = args,
                   .parts = 1,
                   .has_terminal = process_is_terminal(stderr),
                   .next_bar_time = g_get_monotonic_time() + BAR_DELAY};
    const fell_context_desc desc = {
        .runner = fell_thread_runner(option_positive(args, OPTION_THREADS)),
        .progress = run.has_terminal ? on_progress : NULL,
        .canceled = is_canceled,
        .warn = on_warning,
        .user = &run,
    };
    if (args->wrong)
        return EXIT_USAGE;
    if (args->flags[OPTION_JSON]) {
        run.report = json_object();
        run.problems = json_array();
    }
    run.inputs = list_inputs(args);
    process_catch_signals();
    fell_error err;
    int code = session_finish(&run, fell_context_create(&desc, &run.ctx, &err), &err);
    if (code == EXIT_DONE)
        code = args->command->run(&run, args);
    session_clear_bar(&run);
    g_ptr_array_unref(run.inputs);
    fell_assets_destroy(run.assets);
    fell_context_destroy(run.ctx);
    process_heed_interruption();

    session_report(&run, "problems", run.problems);
    if (run.report && code != EXIT_USAGE) {
        json_dumpf(run.report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    }
    json_decref(run.report);
    process_heed_closed_pipe();
    return code;
}
