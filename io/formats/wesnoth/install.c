#include "formats/wesnoth/install.h"

#include "formats/wesnoth/map_text.h"
#include "formats/wesnoth/scenario.h"

#include <errno.h>
#include <string.h>

typedef struct planned_file {
    char *path;
    GString *contents;
    bool is_the_authors; /* Made only if it is missing, since its author fills it in. */
} planned_file;

static void release_file(void *data)
{
    planned_file *file = data;
    g_free(file->path);
    g_string_free(file->contents, TRUE);
}

static GString *plan(GArray *files, const char *folder, const char *name, const char *extension,
                     bool is_the_authors)
{
    const planned_file file = {g_strconcat(folder, "/", name, extension, NULL), g_string_new(NULL),
                               is_the_authors};
    g_array_append_val(files, file);
    return file.contents;
}

static void plan_addon(GArray *files, const char *folder, const char *addon)
{
    g_autofree char *title = g_strdelimit(g_strdup(addon), "_", ' ');
    g_string_printf(
        plan(files, folder, "_main", ".cfg", true),
        "#ifdef MULTIPLAYER\n[binary_path]\n    path=data/add-ons/%s\n[/binary_path]\n\n"
        "{~add-ons/%s/scenarios}\n#endif\n",
        addon, addon);
    g_string_printf(plan(files, folder, "_server", ".pbl", true),
                    "# Fill in the author, the email and a passphrase before you publish.\n"
                    "title=\"%s\"\ntype=\"map_pack\"\nversion=\"1.0.0\"\nauthor=\"\"\nemail="
                    "\"\"\npassphrase=\"\"\n"
                    "description=\"Multiplayer maps.\"\nicon=\"terrain/castle/keep-tile.png\"\n",
                    title);
}

static fell_status plan_map(const fell_context *ctx, const fell_install_desc *desc,
                            const fell_view *view, size_t index, const char *folder, GArray *files,
                            fell_error *err)
{
    /* The game's preprocessor and its add-on server take few characters in a name. */
    g_autofree char *name = g_strdup(desc->names[index]);
    if (desc->addon)
        g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');

    g_autofree char *maps = g_build_filename(folder, "maps", NULL);
    GString *rows = plan(files, maps, name, ".map", false);
    for (guint i = 0; i + 1 < files->len; i++)
        if (strcmp(g_array_index(files, planned_file, i).path,
                   g_array_index(files, planned_file, files->len - 1).path) == 0)
            return FELL_FAIL(err, FELL_ERROR_INPUT, "two maps would both be named '%s'", name);

    const fell_map_style style = {FELL_DIALECT_CURRENT, .embedded = desc->addon != NULL};
    FELL_TRY(fell_map_text_write(ctx, view, &style, rows, err));
    if (!desc->addon)
        return FELL_OK;

    g_autofree char *scenarios = g_build_filename(folder, "scenarios", NULL);
    g_autofree char *id = g_strconcat(desc->addon, "_", name, NULL);
    g_autofree char *map_line =
        g_strdup_printf("map_data=\"{~add-ons/%s/maps/%s.map}\"", desc->addon, name);
    fell_scenario_append(plan(files, scenarios, name, ".cfg", false), id, desc->names[index], view,
                         map_line);
    return FELL_OK;
}

static fell_status check_room(const planned_file *file, fell_error *err)
{
    g_autofree char *old = NULL;
    if (file->is_the_authors || !g_file_test(file->path, G_FILE_TEST_EXISTS) ||
        (g_file_get_contents(file->path, &old, NULL, NULL) &&
         strcmp(old, file->contents->str) == 0))
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_IO, "this file exists already, so nothing is installed");
    fell_error_set_file(err, file->path);
    fell_error_set_code(err, FELL_CODE_WOULD_LOSE);
    fell_error_advise(err, FELL_HINT_FORCE, "allow it to be replaced");
    return FELL_ERROR_IO;
}

static fell_status write_files(const GArray *files, GPtrArray *paths, fell_error *err)
{
    for (guint i = 0; i < files->len; i++) {
        const planned_file *file = &g_array_index(files, planned_file, i);
        g_autofree char *folder = g_path_get_dirname(file->path);
        if (file->is_the_authors && g_file_test(file->path, G_FILE_TEST_EXISTS))
            continue;
        if (g_mkdir_with_parents(folder, 0777) != 0)
            return FELL_FAIL(err, FELL_ERROR_IO, "cannot make the folder '%s': %s", folder,
                             g_strerror(errno));
        FELL_TRY(fell_file_write(file->path, file->contents->str, file->contents->len, err));
        g_ptr_array_add(paths, g_strdup(file->path));
    }
    return FELL_OK;
}

fell_status fell_wesnoth_install(const fell_context *ctx, const fell_install_desc *desc,
                                 const fell_view *const *maps, fell_error *err)
{
    const char *addon = desc->addon;
    if (addon && (!*addon || addon[strspn(addon, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")]))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "an add-on's name is made of letters, digits, '_' and '-'");

    g_autofree char *folder =
        g_build_filename(desc->user_folder, addon ? "data/add-ons" : "editor", addon, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(planned_file));
    g_array_set_clear_func(files, release_file);
    for (size_t i = 0; i < desc->count; i++)
        FELL_TRY(plan_map(ctx, desc, maps[i], i, folder, files, err));
    if (addon)
        plan_addon(files, folder, addon);
    for (guint i = 0; i < files->len && !desc->force; i++)
        FELL_TRY(check_room(&g_array_index(files, planned_file, i), err));

    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    FELL_TRY(write_files(files, written, err));
    for (guint i = 0; i < written->len && desc->written; i++)
        desc->written(desc->user, written->pdata[i]);
    return FELL_OK;
}
