#include "formats/wesnoth/install.h"

#include "assets/wesnoth/locate.h"
#include "base/commit.h"
#include "formats/wesnoth/map_text.h"
#include "formats/wesnoth/project.h"
#include "formats/wesnoth/scenario.h"

#include <errno.h>
#include <string.h>

#define MAP_LINE "map_data=\"{~add-ons/%s/maps/%s.map}\""

typedef struct planned_file {
    char *path;
    GString *contents;
    bool is_the_authors; /* Made only if it is missing, since its author fills it in. */
    bool is_map;
    bool is_copy; /* Of a scenario that is being installed. */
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
    const planned_file file = {.path = g_strconcat(folder, "/", name, extension, NULL),
                               .contents = g_string_new(NULL),
                               .is_the_authors = is_the_authors,
                               .is_map = strcmp(extension, ".map") == 0};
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

static int32_t count_tags(const char *text, const char *tag)
{
    int32_t count = 0;
    for (; (text = strstr(text, tag)) != NULL; text++)
        count++;
    return count;
}

/* Whether a scenario is just what installing would write for as many sides. */
static bool is_untouched(const char *text, const char *id, const char *title, const char *map_line)
{
    g_autoptr(GString) skeleton = g_string_new(NULL);
    fell_scenario_append(skeleton, id, title, count_tags(text, "[side]"), map_line);
    return strcmp(text, skeleton->str) == 0;
}

static void warn_of_sides(const fell_context *ctx, const char *path, const char *text,
                          int32_t starts)
{
    const int32_t sides = count_tags(text, "[side]");
    if (sides == 0 || sides == starts)
        return;

    fell_error warning;
    fell_error_set(
        &warning, FELL_OK,
        "this scenario stays as its author wrote it: it has %d sides, and the map %d starts", sides,
        starts);
    fell_error_set_file(&warning, path);
    fell_context_warn(ctx, &warning);
}

/* A scenario that someone wrote is never replaced. If it is for another map, a new one goes beside
 * it. */
static void plan_scenario(const fell_context *ctx, const char *addon, const char *folder,
                          const char *name, const char *title, int32_t sides, GArray *files)
{
    g_autofree char *scenarios = g_build_filename(folder, "scenarios", NULL);
    g_autofree char *map_line = g_strdup_printf(MAP_LINE, addon, name);
    g_autofree char *mention = g_strdup_printf("(^|[=/\"\\s])\\Q%s.map\\E", name);

    for (int number = 1;; number++) {
        g_autofree char *stem =
            number == 1 ? g_strdup(name) : g_strdup_printf("%s_%d", name, number);
        g_autofree char *path = g_strconcat(scenarios, "/", stem, ".cfg", NULL);
        g_autofree char *id = g_strconcat(addon, "_", stem, NULL);
        g_autofree char *old = NULL;
        const bool is_free =
            !fell_path_has_contents(path) ||
            (g_file_get_contents(path, &old, NULL, NULL) && is_untouched(old, id, title, map_line));
        if (is_free) {
            fell_scenario_append(plan(files, scenarios, stem, ".cfg", false), id, title, sides,
                                 map_line);
            return;
        }
        if (old && g_regex_match_simple(mention, old, G_REGEX_RAW, 0)) {
            warn_of_sides(ctx, path, old, sides);
            return;
        }
    }
}

/* A copy of the scenario that the map was opened by, if there is one. */
static fell_status plan_copy(const fell_writing *source, const char *addon, const char *folder,
                             const char *name, const char *rows, GArray *files, fell_error *err)
{
    g_autofree char *scenarios = g_build_filename(folder, "scenarios", NULL);
    g_autofree char *map_line = addon ? g_strdup_printf(MAP_LINE, addon, name)
                                      : g_strconcat("map_data=\"", rows, "\"", NULL);
    GString *text = plan(files, scenarios, name, ".cfg", false);
    g_array_index(files, planned_file, files->len - 1).is_copy = true;
    FELL_TRY(fell_project_copy(source, map_line, true, text, err));

    if (strstr(text->str, "[scenario]")) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "the game offers a [scenario] only as part of a campaign; make it a "
                       "[multiplayer] to play it by itself");
        fell_error_set_file(&warning, g_array_index(files, planned_file, files->len - 1).path);
        fell_context_warn(source->ctx, &warning);
    }
    return FELL_OK;
}

bool fell_wesnoth_has_scenario(const fell_origin *origin)
{
    return fell_format_dialect(origin->format) && origin->state &&
           ((const fell_wesnoth_file *)origin->state)->scenario_path;
}

static fell_status plan_map(const fell_install_desc *desc, const fell_writing *source, size_t index,
                            const char *folder, GArray *files, fell_error *err)
{
    /* The game's preprocessor and its add-on server take few characters in a name. */
    g_autofree char *name =
        desc->addon ? fell_wml_identifier(desc->names[index], true) : g_strdup(desc->names[index]);
    g_autofree char *maps = g_build_filename(folder, "maps", NULL);
    GString *rows = plan(files, maps, name, ".map", false);
    for (guint i = 0; i + 1 < files->len; i++)
        if (strcmp(g_array_index(files, planned_file, i).path,
                   g_array_index(files, planned_file, files->len - 1).path) == 0)
            return FELL_FAIL(err, FELL_ERROR_INPUT, "two maps would both be named '%s'", name);

    const bool has_scenario = fell_wesnoth_has_scenario(source->origin);
    const fell_map_style style = {FELL_DIALECT_CURRENT, .embedded = desc->addon || has_scenario};
    FELL_TRY(fell_map_text_write(source->ctx, source->view, &style, rows, err));
    if (has_scenario)
        return plan_copy(source, desc->addon, folder, name, rows->str, files, err);
    if (desc->addon)
        plan_scenario(source->ctx, desc->addon, folder, name, desc->names[index],
                      fell_view_count_sides(source->view), files);
    return FELL_OK;
}

/* Fails for the last map that is in the way, and tells the context of the others. */
static fell_status check_room(const fell_context *ctx, const GArray *files, fell_error *err)
{
    fell_error refusal = {0};
    for (guint i = 0; i < files->len; i++) {
        const planned_file *file = &g_array_index(files, planned_file, i);
        if (!(file->is_map || file->is_copy) || !fell_path_has_contents(file->path) ||
            fell_file_has_bytes(file->path, file->contents->str, file->contents->len))
            continue;

        if (refusal.status != FELL_OK)
            fell_context_warn(ctx, &refusal);
        fell_refuse_to_replace(
            file->path, &refusal,
            "this file exists already and holds another %s, so nothing is installed",
            file->is_map ? "map" : "scenario");
        fell_error_advise(&refusal, FELL_HINT_FORCE_INSTALL, "allow it to be replaced");
    }

    if (err && refusal.status != FELL_OK)
        *err = refusal;
    return refusal.status;
}

static fell_status make_folder_for(const planned_file *file, fell_error *err)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    if (g_mkdir_with_parents(folder, 0777) == 0)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_IO, "cannot make the folder '%s': %s", folder,
                     g_strerror(errno));
}

/* Commits the files from `first` up to `end` together. */
static fell_status write_batch(const fell_install_desc *desc, const planned_file *first,
                               const planned_file *end, fell_error *err)
{
    fell_output output;
    FELL_TRY(make_folder_for(first, err));
    FELL_TRY(fell_output_open(&output, first->path, err));
    output.written = desc->written;
    output.user = desc->user;

    fell_status status =
        fell_output_write(&output, first->contents->str, first->contents->len, err);
    for (const planned_file *file = first + 1; file < end && status == FELL_OK; file++) {
        if (file->is_the_authors && g_file_test(file->path, G_FILE_TEST_EXISTS))
            continue;
        status = make_folder_for(file, err);
        if (status == FELL_OK)
            status = fell_output_write_companion(&output, file->path, file->contents->str,
                                                 file->contents->len, err);
    }
    return fell_output_close(&output, status, err);
}

/* Each staged file is open, so very many go in batches. A map stays with its scenario. */
static fell_status write_files(const fell_install_desc *desc, const GArray *files, fell_error *err)
{
    enum {
        BATCH_FILES = 200
    };
    const planned_file *all = &g_array_index(files, planned_file, 0);
    for (guint first = 0, end = 0; first < files->len; first = end) {
        end = MIN(first + BATCH_FILES, files->len);
        while (end < files->len && !all[end].is_map)
            end++;
        FELL_TRY(write_batch(desc, all + first, all + end, err));
    }
    return FELL_OK;
}

fell_status fell_wesnoth_install(const fell_context *ctx, const fell_install_desc *desc,
                                 const fell_writing *maps, fell_error *err)
{
    const char *addon = desc->addon;
    if (addon && (!*addon || addon[strspn(addon, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")]))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "an add-on's name is made of ASCII letters, digits, '_' and '-'");

    g_autofree char *folder =
        addon ? g_build_filename(desc->user_folder, "data", "add-ons", addon, NULL)
              : fell_wesnoth_find_editor_folder(desc->user_folder);
    g_autofree char *any_map = g_build_filename(folder, "maps", "any.map", NULL);
    fell_commit_recover(ctx, any_map);

    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(planned_file));
    g_array_set_clear_func(files, release_file);
    for (size_t i = 0; i < desc->count; i++)
        FELL_TRY(plan_map(desc, &maps[i], i, folder, files, err));
    if (addon)
        plan_addon(files, folder, addon);
    if (!desc->force)
        FELL_TRY(check_room(ctx, files, err));
    return write_files(desc, files, err);
}
