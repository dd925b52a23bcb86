#include "formats/wesnoth/project.h"

#include "assets/assets.h"
#include "assets/wesnoth/wml/layout.h"
#include "base/system.h"
#include "formats/wesnoth/scenario.h"

#include <fellmap/internal/tracking.h>

#include <string.h>

/* Rows in a macro that nothing calls, or in WML too broken to give a scenario, are a map too. */
static bool find_loose_rows(fell_project *project)
{
    for (fell_walk walk = {.source = project->file}; fell_walk_next(&walk);) {
        if (fell_walk_is(&walk, "map_data") && fell_scenario_at_rows(&walk)) {
            project->map.storage = FELL_MAP_IN_WML;
            project->map.rows = (fell_slice){project->file, walk.value, walk.value_end};
            return true;
        }
    }
    return false;
}

/* Where a symbolic link from outside leads into an add-on, or NULL. Free it with g_free. */
static char *follow_into_addon(const char *path)
{
    g_autofree char *root = fell_addon_find_root(path);
    g_autofree char *real = root || strcmp(path, "-") == 0 ? NULL : fell_system_real_path(path);
    g_autofree char *real_root = real ? fell_addon_find_root(real) : NULL;
    return real_root ? g_steal_pointer(&real) : NULL;
}

fell_status fell_project_open(const fell_context *ctx, fell_assets *assets, const char *path,
                              const fell_source *text, fell_project *project, fell_error *err)
{
    *project = (fell_project){0};
    g_autofree char *followed = follow_into_addon(path);
    path = followed ? followed : path;
    const fell_source named = {path, text ? text->text : NULL, text ? text->size : 0};
    FELL_TRY(fell_wesnoth_open_around(ctx, fell_assets_wesnoth(assets), path, text ? &named : NULL,
                                      &project->addon, err));
    FELL_TRY(fell_wml_files_read(ctx, fell_addon_files(project->addon), path, &project->file, err));
    FELL_TRY(fell_wml_scenario_open(ctx, project->addon, &(fell_scenario_request){.path = path},
                                    &project->opened, err));

    const fell_wml_scenario *scenario = &project->opened.scenario;
    if (scenario->tag)
        project->map = fell_wml_scenario_map(scenario, scenario->tag);
    if (project->map.storage == FELL_MAP_IN_FILE || project->map.storage == FELL_MAP_IN_WML ||
        (project->map.storage == FELL_MAP_NONE && find_loose_rows(project)))
        return FELL_OK;
    if (scenario->tag)
        return fell_map_use_explain(scenario, &project->map, err);

    fell_error_set(err, FELL_ERROR_INPUT, "this is no map: it has neither map_data nor map_file");
    fell_error_set_file(err, path);
    return FELL_ERROR_INPUT;
}

fell_status fell_project_reopen(const fell_context *ctx, const fell_origin *origin,
                                fell_project *project, fell_error *err)
{
    const fell_wesnoth_file *file = origin->state;
    return fell_project_open(ctx, file->assets, file->scenario_path,
                             file->scenario_text.text ? &file->scenario_text : NULL, project, err);
}

void fell_project_close(fell_project *project)
{
    fell_map_use_release(&project->map);
    fell_wml_scenario_close(&project->opened);
    g_clear_pointer(&project->addon, fell_addon_close);
}

/* From the WML as it is now to the view. */
static fell_reshape reshape_of(const fell_writing *writing)
{
    const fell_wesnoth_file *file = writing->origin->state;
    const fell_motion back = fell_motion_inverse(&file->saved_motion);
    fell_motion total = writing->motion;
    total.grid = FELL_GRID_HEX;
    return (fell_reshape){fell_motion_then(&back, &total), file->saved_bounds,
                          fell_view_bounds(writing->view, FELL_PLANE_TERRAIN)};
}

static bool is_reshaped(const fell_writing *writing)
{
    const fell_reshape reshape = reshape_of(writing);
    return !fell_motion_is_identity(&reshape.motion) ||
           reshape.after.width < reshape.before.width ||
           reshape.after.height < reshape.before.height;
}

bool fell_project_has_moved(const fell_writing *writing)
{
    /* A merge has dealt with the text around the map. */
    return !writing->ours &&
           (is_reshaped(writing) || fell_drags_are_pending(writing->origin, writing->view));
}

bool fell_project_is_affected(const fell_writing *writing)
{
    const fell_wesnoth_file *file = writing->origin->state;
    return fell_project_has_moved(writing) || (file->has_moved && writing->origin->cells_end > 0);
}

/* The drags live as long as the project, which stays closed if there are none. */
static fell_status find_drags(const fell_writing *writing, fell_project *project, GArray *drags,
                              size_t *lost, fell_error *err)
{
    if (!fell_drags_are_pending(writing->origin, writing->view))
        return FELL_OK;
    const fell_placing placing = {.ctx = writing->ctx,
                                  .view = writing->view,
                                  .origin = writing->origin,
                                  .motion = writing->motion};
    FELL_TRY(fell_project_reopen(writing->ctx, writing->origin, project, err));
    return fell_drags_list(&placing, &project->opened.scenario, drags, lost, err);
}

static void add_lost_drags(const fell_project *project, size_t lost, GArray *obstacles)
{
    fell_error obstacle;
    fell_error_set(
        &obstacle, FELL_ERROR_INPUT,
        "%zu move%s cannot be saved, since this file now has other things on those hexes", lost,
        lost == 1 ? "" : "s");
    fell_error_set_code(&obstacle, FELL_CODE_CANNOT_MOVE);
    fell_error_set_file(&obstacle, project->file->name);
    g_array_append_val(obstacles, obstacle);
}

static fell_status plan(const fell_writing *writing, fell_addon *addon, fell_move_desc desc,
                        fell_move *move, fell_error *err)
{
    desc.reshape = reshape_of(writing);
    if (!fell_project_has_moved(writing)) {
        move->edits = fell_text_edits_create();
        return FELL_OK;
    }

    g_auto(fell_project) dragged = {0};
    g_autoptr(GArray) drags = g_array_new(FALSE, FALSE, sizeof(fell_drag));
    size_t lost = 0;
    FELL_TRY(find_drags(writing, &dragged, drags, &lost, err));
    desc.drags = drags;
    desc.lists_only_drags = !is_reshaped(writing);
    FELL_TRY(fell_move_plan(writing->ctx, addon, &desc, move, err));
    if (lost > 0)
        add_lost_drags(&dragged, lost, move->obstacles);

    const guint count = move->obstacles->len;
    for (guint i = 0; i < count; i++) {
        fell_error *obstacle = &g_array_index(move->obstacles, fell_error, i);
        obstacle->status = writing->options->lossy ? FELL_OK : FELL_ERROR_INPUT;
        fell_context_warn(writing->ctx, obstacle);
    }
    if (count == 0 || writing->options->lossy)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT,
                   "nothing is written, since %u place%s in the WML cannot be moved with the map",
                   count, count == 1 ? "" : "s");
    fell_error_set_code(err, FELL_CODE_CANNOT_MOVE);
    fell_error_advise(err, FELL_HINT_ALLOW_UNMOVED,
                      "a lossy save moves all the rest, and leaves these for you to mend");
    return FELL_ERROR_INPUT;
}

/* False if one of the paths leads to the same file or folder already. */
static bool add_if_new(GPtrArray *paths, const char *path)
{
    for (guint i = 0; i < paths->len; i++)
        if (fell_path_is_same_file(paths->pdata[i], path))
            return false;
    g_ptr_array_add(paths, g_strdup(path));
    return true;
}

/* `written` holds the paths that are done, since two add-ons may share a file. */
static fell_status write_scenarios(const fell_writing *writing, GArray *edits,
                                   const fell_source *own, GPtrArray *written, fell_error *err)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < edits->len; i++) {
        const fell_source *file = g_array_index(edits, fell_text_edit, i).slice.source;
        if (file != own && !g_ptr_array_find(files, file, NULL))
            g_ptr_array_add(files, (void *)file);
    }

    for (guint i = 0; i < files->len; i++) {
        const fell_source *file = files->pdata[i];
        if (!add_if_new(written, file->name))
            continue;
        g_autofree char *path = fell_path_shorten(file->name);
        g_autoptr(GString) text = g_string_new(NULL);
        fell_text_edits_apply(edits, file, text);
        if (!fell_file_has_bytes(path, file->text, file->size))
            return FELL_FAIL(err, FELL_ERROR_IO, "'%s' has changed while it was being saved", path);
        FELL_TRY(fell_output_write_companion(writing->output, path, text->str, text->len, err));
    }
    return FELL_OK;
}

static fell_status save_inside_wml(const fell_writing *writing, const char *rows, fell_error *err)
{
    g_auto(fell_project) project = {0};
    g_auto(fell_move) move = {0};
    FELL_TRY(fell_project_reopen(writing->ctx, writing->origin, &project, err));
    const fell_slice inside = project.map.rows;
    if (!inside.source || !fell_path_is_same_file(inside.source->name, writing->origin->path))
        return FELL_FAIL(err, FELL_ERROR_IO,
                         "the scenario has been given another map since it was opened");

    FELL_TRY(plan(writing, project.addon, (fell_move_desc){.rows = inside}, &move, err));
    if (!writing->output)
        return FELL_OK;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_array_append_val(move.edits, ((fell_text_edit){inside, g_strdup(rows)}));
    fell_text_edits_apply(move.edits, inside.source, text);
    FELL_TRY(fell_output_write(writing->output, text->str, text->len, err));
    return write_scenarios(writing, move.edits, inside.source, written, err);
}

/* The names that a map's file has: as it was opened, at each symbolic link, and without any. */
static GPtrArray *list_names(const fell_origin *origin)
{
    enum {
        MAX_NAMES = 40
    };
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const char *opened = origin->container ? origin->container : origin->path;
    char *followed = origin->container ? follow_into_addon(opened) : NULL;
    g_ptr_array_add(names, followed ? followed : g_strdup(opened));

    for (const char *at = origin->path; names->len < MAX_NAMES;) {
        g_autofree char *target = g_file_read_link(at, NULL);
        if (!target)
            break;
        g_ptr_array_add(names, fell_path_beside(at, target));
        at = names->pdata[names->len - 1];
    }

    g_autofree char *whole = g_canonicalize_filename(origin->path, NULL);
    g_autofree char *real = fell_system_real_path(origin->path);
    if (real && strcmp(real, whole) != 0)
        g_ptr_array_add(names, g_steal_pointer(&real));
    return names;
}

/* Moves the scenarios in the add-on or the folder that `name` lies in. */
static fell_status move_around(const fell_writing *writing, const char *name, GPtrArray *written,
                               fell_error *err)
{
    const fell_wesnoth_file *file = writing->origin->state;
    g_autoptr(fell_addon) addon = NULL;
    g_auto(fell_move) move = {0};
    FELL_TRY(fell_wesnoth_open_around(writing->ctx, fell_assets_wesnoth(file->assets), name, NULL,
                                      &addon, err));
    FELL_TRY(plan(writing, addon, (fell_move_desc){.path = writing->origin->path}, &move, err));
    return writing->output ? write_scenarios(writing, move.edits, NULL, written, err) : FELL_OK;
}

/* A map that is linked to has scenarios around each of its names. */
static fell_status save_own_file(const fell_writing *writing, const char *rows, fell_error *err)
{
    g_autoptr(GPtrArray) names = list_names(writing->origin);
    g_autoptr(GPtrArray) homes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *root = fell_addon_find_root(name);
        g_autofree char *home = root && *root ? g_strdup(root) : fell_wml_home(name);
        if (add_if_new(homes, home))
            FELL_TRY(move_around(writing, name, written, err));
    }
    return writing->output ? fell_output_write(writing->output, rows, strlen(rows), err) : FELL_OK;
}

fell_status fell_project_save(const fell_writing *writing, const char *rows, fell_error *err)
{
    g_autofree char *moves = NULL;
    FELL_TRY(fell_view_placement_moves(writing->view, &moves, err));
    FELL_TRY(writing->origin->cells_end > 0 ? save_inside_wml(writing, rows, err)
                                            : save_own_file(writing, rows, err));
    if (!writing->output)
        return FELL_OK;
    FELL_TRY(fell_output_close(writing->output, FELL_OK, err));

    /* The next save starts from the files as they are now. */
    fell_wesnoth_file *file = writing->origin->state;
    file->has_moved = true;
    file->saved_motion = writing->motion;
    file->saved_bounds = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN);
    g_free(file->saved_moves);
    file->saved_moves = g_steal_pointer(&moves);
    fell_file_release(&file->scenario_text);
    return FELL_OK;
}

static bool comes_from(const fell_project *project, size_t offset, fell_slice call)
{
    const fell_slice site =
        fell_expansion_within(&project->opened.build->tree.expansion, offset, project->file);
    return site.source && site.start == call.start;
}

static bool gives_only_map(const fell_project *project, fell_slice call)
{
    const fell_tag *scenario = project->opened.scenario.tag;
    bool gives_more = comes_from(project, scenario->offset, call);
    for (const fell_attribute *at = scenario->attributes; at; at = at->next)
        gives_more |= at != project->map.attribute && comes_from(project, at->start, call);
    for (const fell_tag *tag = scenario->first_child; tag; tag = tag->next)
        gives_more |= comes_from(project, tag->offset, call);
    return !gives_more;
}

/* The part of the scenario's file that a new "map_data=..." takes the place of. */
static fell_status replace_map(const fell_project *project, const char *map_line, GArray *edits,
                               fell_error *err)
{
    const fell_source *file = project->file;
    const fell_attribute *key = project->map.attribute;
    fell_slice old =
        key ? fell_expansion_within(&project->opened.build->tree.expansion, key->start, file)
            : (fell_slice){0};
    fell_walk walk = {.source = file, .at = old.start};
    if (!key) {
        while (fell_walk_next(&walk) && walk.value != project->map.rows.start)
            ;
        old = (fell_slice){file, walk.start, walk.at};
    } else if (old.source && file->text[old.start] != '{' && fell_walk_next(&walk)) {
        old.end = walk.value_end + walk.quoted;
    } else if (!old.source || comes_from(project, project->opened.scenario.tag->offset, old)) {
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "this scenario is made by a macro of another file, so it cannot be copied "
                         "with its own map");
    } else if (!gives_only_map(project, old)) {
        /* The later key wins, and map_data wins over map_file. */
        old.start = old.end;
    }

    char *text = g_strconcat(old.start == old.end ? fell_file_line_end(file) : "", map_line, NULL);
    g_array_append_val(edits, ((fell_text_edit){old, text}));
    return FELL_OK;
}

static bool is_dependency(const fell_project *project, const char *path)
{
    const char *data = fell_addon_game_data(project->addon);
    return strcmp(path, project->file->name) != 0 && g_strcmp0(path, project->map.path) != 0 &&
           (fell_addon_owns(project->addon, path)
                ? !data || !fell_path_is_below(path, data) || !fell_path_ends_in(path, ".map")
                : !data || !fell_path_is_below(path, data));
}

/* Each file of an add-on that the scenario needs beyond its map, with where it does. */
static GArray *list_dependencies(const fell_project *project, fell_slice replaced)
{
    const fell_wml_scenario *scenario = &project->opened.scenario;
    const fell_expansion *expansion = &scenario->build->tree.expansion;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(fell_error));
    g_autoptr(GArray) maps = fell_wml_scenario_list_maps(scenario);
    const size_t first = fell_expansion_find(expansion, scenario->tag->offset);
    const size_t pieces =
        fell_expansion_find(expansion, scenario->tag->end ? scenario->tag->end - 1 : G_MAXUINT32) +
        1 - first;

    for (size_t i = 0; i < pieces + maps->len; i++) {
        const fell_piece *piece = i < pieces ? fell_expansion_piece(expansion, first + i) : NULL;
        const fell_map_use *use = piece ? NULL : &g_array_index(maps, fell_map_use, i - pieces);
        const char *path = piece ? piece->source->name : use->path;
        const fell_slice place =
            fell_wml_scenario_place(scenario, piece ? piece->offset : use->tag->offset);
        if (!path || !is_dependency(project, path) || (piece && piece->kind > FELL_PIECE_WORD) ||
            (place.start >= replaced.start && place.start < replaced.end) ||
            !g_hash_table_add(seen, g_strdup(path)))
            continue;
        g_autofree char *name = fell_path_shorten(path);
        fell_error problem;
        fell_error_set(&problem, FELL_ERROR_INPUT, "this needs '%s', which would stay behind",
                       name);
        fell_slice_locate(place, &problem);
        g_array_append_val(found, problem);
    }
    return found;
}

static fell_status check_alone(const fell_context *ctx, const fell_project *project,
                               fell_slice replaced, fell_error *err)
{
    g_autoptr(GArray) needs =
        project->opened.scenario.tag ? list_dependencies(project, replaced) : NULL;
    if (!needs || needs->len == 0)
        return FELL_OK;
    for (guint i = 0; i < needs->len; i++)
        fell_context_warn(ctx, &g_array_index(needs, fell_error, i));
    fell_error_set(err, FELL_ERROR_INPUT,
                   "nothing is installed, since the scenario needs more of its add-on");
    fell_error_hint(
        err,
        "copy the add-on's whole folder into the game's add-ons, or install the map's own file");
    return FELL_ERROR_INPUT;
}

fell_status fell_project_copy(const fell_writing *writing, const char *map_line, bool stands_alone,
                              GString *out, fell_error *err)
{
    g_auto(fell_project) project = {0};
    g_auto(fell_move) move = {0};
    FELL_TRY(fell_project_reopen(writing->ctx, writing->origin, &project, err));
    FELL_TRY(plan(
        writing, project.addon,
        (fell_move_desc){.path = project.map.path, .rows = project.map.rows, .only = project.file},
        &move, err));
    FELL_TRY(replace_map(&project, map_line, move.edits, err));

    if (stands_alone)
        FELL_TRY(check_alone(writing->ctx, &project,
                             g_array_index(move.edits, fell_text_edit, move.edits->len - 1).slice,
                             err));
    fell_text_edits_apply(move.edits, project.file, out);
    return FELL_OK;
}
