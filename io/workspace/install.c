/* Makes sure that the game will load some maps, and then installs them. */
#include "formats/wesnoth/install.h"

#include "assets/renames.h"
#include "workspace/document.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/internal/wesnoth.h>

#include <string.h>

typedef struct install_job {
    const fell_context *ctx;
    const fell_install_desc *desc;
    GArray *sources;         /* Of fell_writing. */
    GPtrArray *maps, *names; /* The maps are the upgraded copies. */
    const char *file;        /* Of the map at hand. */
    size_t errors;
} install_job;

bool fell_document_can_install(const fell_document *document)
{
    const fell_view *view = fell_map_view(document->map);
    return fell_view_grid(view) == FELL_GRID_HEX && fell_view_border(view) == 1 &&
           !document->origin.is_mask;
}

/* The file that the user opened, or NULL. */
static const char *file_of(const fell_document *document)
{
    const fell_origin *origin = &document->origin;
    const char *path = origin->container ? origin->container : origin->path;
    return g_strcmp0(path, FELL_NAMELESS) != 0 ? path : NULL;
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

static void report_error(void *user, fell_error *problem)
{
    install_job *job = user;
    if (problem->status == FELL_OK)
        return;
    job->errors++;
    fell_error_set_file(problem, job->file);
    fell_context_warn(job->ctx, problem);
}

static fell_status refuse_kind(const char *file, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT, "'%s' is not a file with a Wesnoth map", file);
    fell_error_set_code(err, FELL_CODE_NOT_INSTALLABLE);
    fell_error_add_value(err, "name", "%s", file);
    return FELL_ERROR_INPUT;
}

static fell_status check_playable(install_job *job, const fell_document *document,
                                  const fell_view *view, fell_error *err)
{
    /* The map leaves its add-on behind, so only the terrain that was named or the core's counts. */
    fell_inspection inspection = {.report = report_error, .user = job};
    FELL_TRY(fell_assets_terrain(job->ctx, document->assets, &inspection.terrain, err));

    size_t count;
    const fell_location *first = fell_view_locations(view, &count);
    if (job->desc->addon && !fell_wesnoth_has_scenario(&document->origin) &&
        (count == 0 || fell_location_side(first->name) != 1))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' has no start for side 1, so nobody could play it", job->file);
    return fell_view_inspect(job->ctx, view, &inspection, err);
}

static fell_status add_map(install_job *job, size_t index, fell_error *err)
{
    const fell_document *document = job->desc->documents[index];
    const char *name = job->desc->names ? job->desc->names[index] : NULL;
    job->file = file_of(document) ? file_of(document) : name;
    if (!job->file)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a map without a file needs a name");
    if (name && (!*name || *name == '.' || strpbrk(name, "/\\")))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a map's name has no slash, and starts with no dot");
    if (!fell_document_can_install(document) || (!name && strcmp(job->file, "-") == 0))
        return refuse_kind(job->file, err);

    fell_map *map;
    FELL_TRY(fell_view_copy(job->ctx, fell_map_view(document->map), &map, err));
    g_ptr_array_add(job->maps, map);
    static const fell_save_options defaults = {0};
    fell_writing source = {.ctx = job->ctx,
                           .view = fell_map_view(map),
                           .options = &defaults,
                           .origin = &document->origin};
    FELL_TRY(
        fell_origin_motion(&document->origin, fell_map_view(document->map), &source.motion, err));
    g_array_append_val(job->sources, source);
    g_ptr_array_add(job->names, name ? g_strdup(name) : stem_of(job->file));

    fell_renamer renamer = {
        .ctx = job->ctx, .file = document->origin.source.name, .terrain = document->terrain};
    FELL_TRY(fell_renamer_edit(&renamer, map, err));
    return check_playable(job, document, fell_map_view(map), err);
}

fell_status fell_install(const fell_context *ctx, const fell_install_desc *desc, fell_error *err)
{
    if (desc->count == 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no map to install");

    g_autofree char *default_folder =
        desc->user_folder ? NULL : fell_assets_user_folder(desc->documents[0]->assets);
    if (!desc->user_folder && !default_folder) {
        fell_error_set(err, FELL_ERROR_INPUT, "Wesnoth's user folder was not found");
        fell_error_set_code(err, FELL_CODE_NO_USER_FOLDER);
        return FELL_ERROR_INPUT;
    }

    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)fell_map_destroy);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(fell_writing));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    install_job job = {.ctx = ctx, .desc = desc, .maps = maps, .sources = sources, .names = names};
    for (size_t i = 0; i < desc->count; i++)
        FELL_TRY(add_map(&job, i, err));
    if (job.errors > 0) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "nothing is installed, since the game would refuse it");
        fell_error_advise(
            err, FELL_HINT_NAME_INSTALLED_ADDON,
            "if the game gets that terrain from an add-on, use that add-on's terrain");
        return FELL_ERROR_INPUT;
    }

    fell_install_desc full = *desc;
    full.user_folder = desc->user_folder ? desc->user_folder : default_folder;
    full.names = (const char *const *)names->pdata;
    return fell_wesnoth_install(ctx, &full, &g_array_index(sources, fell_writing, 0), err);
}
