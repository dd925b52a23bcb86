#include "commands.h"

#include <fellmap/internal/analyze.h>

#include <stdio.h>
#include <string.h>

typedef struct inspected {
    session *run;
    const char *path;
} inspected;

static void tell_errors(void *user, fell_error *problem)
{
    const inspected *map = user;
    fell_error_set_file(problem, map->path);
    if (problem->status != FELL_OK)
        session_tell(map->run, problem);
}

/* The map leaves its add-on behind, so only the terrain that was named or the core's counts. */
static fell_status prepare(session *run, const arguments *args, const char *path,
                           GPtrArray *documents, fell_error *err)
{
    fell_document *document;
    FELL_TRY(open_map(run, args, path, &document, err));
    g_ptr_array_add(documents, document);
    const fell_view *view = fell_map_view(fell_document_map(document));
    if (fell_view_grid(view) != FELL_GRID_HEX || fell_view_border(view) != 1 ||
        fell_document_is_mask(document) || strcmp(path, "-") == 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' is not a file with a Wesnoth map; 'fellmap convert' can make one",
                         path);
    FELL_TRY(fell_document_upgrade(document, false, err));
    fell_inspection inspection = {
        .most_alike = 1, .report = tell_errors, .user = &(inspected){run, path}};
    FELL_TRY(fell_game_terrain(run->game, NULL, NULL, &inspection.terrain, err));
    size_t count;
    const fell_location *first = fell_view_locations(view, &count);
    if (option_given(args, OPTION_ADDON) && (count == 0 || fell_location_side(first->name) != 1))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' has no start for side 1, so nobody could play it", path);
    return fell_view_inspect(run->ctx, view, &inspection, err);
}

static char *name_of(const char *path)
{
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

static fell_status install(session *run, const arguments *args, fell_error *err)
{
    g_autofree char *usual_folder = fell_game_user_folder();
    const char *folder =
        option_given(args, OPTION_USER_DATA) ? option_text(args, OPTION_USER_DATA) : usual_folder;
    if (!folder)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "Wesnoth's user folder was not found; name it with --user-data");
    g_autoptr(GPtrArray) documents =
        g_ptr_array_new_with_free_func((GDestroyNotify)fell_document_destroy);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) views = g_ptr_array_new();
    for (char **path = args->operands; *path; path++) {
        FELL_TRY(prepare(run, args, *path, documents, err));
        g_ptr_array_add(names, name_of(*path));
        g_ptr_array_add(
            views, (void *)fell_map_view(fell_document_map(documents->pdata[documents->len - 1])));
    }
    if (run->errors > 0) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "nothing is installed, since the game would refuse it");
        fell_error_hint(
            err, "if the game gets that terrain from an add-on, name the add-on with --terrain");
        return FELL_ERROR_INPUT;
    }
    const fell_installation wish = {folder,
                                    option_text(args, OPTION_ADDON),
                                    (const fell_view *const *)views->pdata,
                                    (const char *const *)names->pdata,
                                    views->len,
                                    args->flags[OPTION_FORCE]};
    g_auto(GStrv) paths = NULL;
    FELL_TRY(fell_install(run->ctx, &wish, &paths, err));
    json_t *outputs = json_array();
    for (char **path = paths; *path; path++) {
        json_array_append_new(outputs, text_to_json(*path));
        if (!run->report)
            puts(*path);
    }
    session_report(run, "outputs", outputs);
    return FELL_OK;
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
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options =
        (const option[]){OPTION_ADDON, OPTION_FORCE, OPTION_USER_DATA, INPUT_OPTIONS, OPTION_END},
    .run = run_install,
};
