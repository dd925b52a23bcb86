#include "commands.h"

#include <fellmap/check.h>

#include <stdio.h>

/* People need a few examples of one problem, and programs all of them. */
enum {
    ALIKE_FOR_PEOPLE = 10,
    ALIKE_FOR_PROGRAMS = 1000,
};

static fell_status check(session *run, const arguments *args, const recipe_settings *settings,
                         size_t *files, fell_error *err)
{
    fell_check_options options = {.max_alike = run->report ? ALIKE_FOR_PROGRAMS : ALIKE_FOR_PEOPLE,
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
    if (args->wrong)
        return EXIT_USAGE;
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
        "with the terrain of its add-on. Some faults of a recipe show only at one size or seed.\n\n"
        "Examples:\n"
        "  fellmap check My_Addon\n"
        "  fellmap check Islands.ocs/Landscape.txt --size 200x100\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .options = (const option[]){INPUT_OPTIONS, OPTION_ENGINE, OPTION_SIZE, OPTION_SEED, OPTION_SET,
                                OPTION_PLAYERS, OPTION_SCRIPT, OPTION_END},
    .run = run_check,
};
