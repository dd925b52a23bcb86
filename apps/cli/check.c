#include "commands.h"

#include <fellmap/check.h>

#include <stdio.h>

static fell_status check(session *run, const arguments *args, const recipe_settings *settings,
                         size_t *files, fell_error *err)
{
    g_autofree char *names =
        args->values[OPTION_IGNORE] ? g_strjoinv(",", args->values[OPTION_IGNORE]) : NULL;
    g_auto(GStrv) ignored = names ? g_strsplit(names, ",", 0) : NULL;
    fell_check_options options = {.ignored = (const char *const *)ignored,
                                  .engine = settings->has_engine ? &settings->engine : NULL,
                                  .values = (const char *const *)args->values[OPTION_SET],
                                  .width = settings->width,
                                  .height = settings->height,
                                  .has_grid = option_given(args, OPTION_GRID),
                                  .grid = args->grid,
                                  .players = settings->players,
                                  .seed = settings->seed};
    g_autoptr(fell_script) script = NULL;
    FELL_TRY(open_options(run, args, &options.open, err));
    FELL_TRY(load_script(run, args, &script, err));

    options.script = script;
    return fell_paths_check(run->ctx, (const char *const *)args->operands, &options, files, err);
}

static int run_check(session *run, arguments *args)
{
    const recipe_settings settings = recipe_settings_read(args);
    if (args->flags[OPTION_GITHUB] && args->flags[OPTION_JSON])
        arguments_refuse(args,
                         "standard output holds the --github annotations or the --json report");
    if (args->wrong)
        return EXIT_USAGE;
    run->names_problems = true;
    size_t files = 0;
    fell_error err;
    const fell_status status = check(run, args, &settings, &files, &err);
    if (status != FELL_OK)
        return session_finish(run, status, &err);

    session_clear_bar(run);
    session_report(run, "files", json_integer((json_int_t)files));
    session_report(run, "errors", json_integer((json_int_t)run->errors));
    session_report(run, "warnings", json_integer((json_int_t)run->warnings));
    if (!run->report)
        print("%zu file%s checked: %zu error%s, %zu warning%s\n", files, plural(files), run->errors,
              plural(run->errors), run->warnings, plural(run->warnings));
    return run->errors ? EXIT_REFUSED : EXIT_DONE;
}

const command check_command = {
    .name = "check",
    .synopsis = "PATH... [OPTION]...",
    .summary = "Find errors in maps, terrain and recipes, or in whole add-ons",
    .details =
        "Errors are what the game refuses. Warnings alone leave the exit code 0. A map is checked\n"
        "with the terrain of its add-on. Some faults of a recipe show only at one size or seed.\n"
        "A problem's name is shown in brackets. --ignore turns it off, as does a line with the "
        "name\n"
        "in a file .fellmapignore, or a comment such as '# fellmap: ignore off-map'.\n\n"
        "Examples:\n"
        "  fellmap check My_Addon\n"
        "  fellmap check Islands.ocs/Landscape.txt --size 200x100\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .options =
        (const option[]){OPTION_IGNORE, OPTION_GITHUB, INPUT_OPTIONS, OPTION_ENGINE, OPTION_SIZE,
                         OPTION_SEED, OPTION_SET, OPTION_PLAYERS, OPTION_SCRIPT, OPTION_END},
    .run = run_check,
};
