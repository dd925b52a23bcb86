#include "commands.h"

#include <fellmap/internal/recipes.h>

#include <stdio.h>
#include <string.h>

/* Each starts with a comment of one line that says what it makes. */
static void list(session *run)
{
    json_t *all = json_array();
    const char *text;
    const char *name;
    for (size_t i = 0; (name = fell_recipe_builtin(i, &text)) != NULL; i++) {
        const char *summary = text + strspn(text, "/ ");
        const int length = (int)strcspn(summary, "\n");
        json_array_append_new(all,
                              json_pack("{s:s, s:s#}", "name", name, "summary", summary, length));
        if (!run->report)
            print("%-12s %.*s\n", name, length, summary);
    }
    session_report(run, "recipes", all);
}

static int run_recipes(session *run, arguments *args)
{
    if (args->operand_count == 0) {
        list(run);
        return EXIT_DONE;
    }

    const char *text;
    const char *name;
    for (size_t i = 0; (name = fell_recipe_builtin(i, &text)) != NULL; i++) {
        if (strcmp(name, args->operands[0]) != 0)
            continue;
        session_report(run, "text", json_string(text));
        if (!run->report)
            fputs(text, stdout);
        return EXIT_DONE;
    }

    fell_error err;
    fell_error_set(&err, FELL_ERROR_INPUT, "there is no built-in recipe '%s'", args->operands[0]);
    fell_error_hint(&err, "'fellmap recipes' lists them");
    return session_finish(run, FELL_ERROR_INPUT, &err);
}

const command recipes_command = {
    .name = "recipes",
    .synopsis = "[NAME]",
    .summary = "List the built-in recipes, or print one to start from",
    .details = "Example:\n  fellmap recipes island > my.recipe\n",
    .max_operands = 1,
    .options = (const option[]){OPTION_END},
    .run = run_recipes,
};
