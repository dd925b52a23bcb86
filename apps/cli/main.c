#include "commands.h"
#include "process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {
    &generate_command, &recipes_command, &new_command,  &convert_command, &info_command,
    &check_command,    &render_command,  &edit_command, &diff_command,    &merge_command,
    &balance_command,  &install_command, &land_command, &undo_command,    &redo_command,
    &history_command,  &terrain_command,
};

static void print_overview(FILE *to)
{
    fputs("Usage: fellmap COMMAND [ARGUMENT]...\n\n"
          "Makes, checks and draws the terrain of tile games.\n\nCommands:\n",
          to);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        print_to(to, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExample:\n  fellmap generate island -o island.png\n\n"
          "'fellmap COMMAND --help' says more, and 'fellmap --version' prints the version.\n"
          "Exit codes: 0 done; 1 bad input, a refusal, errors found, a difference or a conflict;\n"
          "2 wrong usage.\n",
          to);
}

static const command *find_command(const char *name)
{
    fell_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
        fell_suggestion_offer(&suggestion, commands[i]->name);
    }

    fell_error err;
    fell_error_set(&err, FELL_ERROR_ARGUMENT, "there is no command '%s'", name);
    if (suggestion.best)
        fell_error_hint(&err, "did you mean '%s'?", suggestion.best);
    else
        fell_error_hint(&err, "the command comes first; 'fellmap --help' lists them");
    message_print(&err, false);
    return NULL;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }

    if (strcmp(argv[1], "--version") == 0) {
        print("fellmap %s\n", fell_version());
        return EXIT_DONE;
    }

    const bool help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[1]);
    if (help && argc == 2) {
        print_overview(stdout);
        return EXIT_DONE;
    }

    const command *chosen = find_command(argv[1 + help]);
    if (!chosen)
        return EXIT_USAGE;

    arguments args = {0};
    if (!help)
        arguments_parse(&args, chosen, argv + 1);

    int code = args.wrong ? EXIT_USAGE : EXIT_DONE;
    if (help || (!args.wrong && args.flags[OPTION_HELP]))
        command_print_help(chosen);
    else if (!args.wrong)
        code = session_run(&args);
    arguments_release(&args);
    return code;
}

int main(int argc, char **argv)
{
    if (!process_occupy_closed_streams())
        return EXIT_REFUSED;
    process_tune_allocator();
    const int code = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_to(stderr, "<stdout>: error: cannot write it: %s\n", g_strerror(errno));
        return EXIT_REFUSED;
    }
    return code;
}
