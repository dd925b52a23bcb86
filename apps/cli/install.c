#include "commands.h"

#include <fellmap/install.h>

#include <stdio.h>

static void list_file(void *user, const char *path)
{
    session *run = user;
    session_note_output(run, path);
    if (!run->report)
        print("%s\n", path);
}

static fell_status install(session *run, const arguments *args, fell_error *err)
{
    g_autoptr(GPtrArray) documents =
        g_ptr_array_new_with_free_func((GDestroyNotify)fell_document_destroy);
    for (char **path = args->operands; *path; path++) {
        fell_document *document;
        FELL_TRY(open_map(run, args, *path, &document, err));
        g_ptr_array_add(documents, document);
    }

    const fell_install_desc desc = {.documents = (const fell_document *const *)documents->pdata,
                                    .count = documents->len,
                                    .user_folder = option_text(args, OPTION_USER_DATA),
                                    .addon = option_text(args, OPTION_ADDON),
                                    .force = args->flags[OPTION_FORCE],
                                    .written = list_file,
                                    .user = run};
    return fell_install(run->ctx, &desc, err);
}

static int run_install(session *run, arguments *args)
{
    fell_error err;
    return session_finish(run, install(run, args, &err), &err);
}

const command install_command = {
    .name = "install",
    .synopsis = "MAP... [--addon NAME] [OPTION]...",
    .summary = "Put maps where Wesnoth finds them, or lay them out as an add-on",
    .details = "Maps are upgraded and checked first, and the files written are listed. The game "
               "shows them\n"
               "among its multiplayer maps.\n\n"
               "Examples:\n"
               "  fellmap install duel.map\n"
               "  fellmap install maps/*.map --addon My_Duels\n",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .options =
        (const option[]){OPTION_ADDON, OPTION_FORCE, OPTION_USER_DATA, INPUT_OPTIONS, OPTION_END},
    .run = run_install,
};
