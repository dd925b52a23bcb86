/*
 * Reads each add-on once, with all of its builds at a time, and reports what is wrong in the WML
 * files that are being checked. The rows of maps are left to the check of each file.
 */
#include "formats/wesnoth/survey.h"

#include "assets/assets.h"
#include "assets/wesnoth/conventions.h"
#include "assets/wesnoth/wml/layout.h"
#include "formats/wesnoth/check_scenario.h"
#include "formats/wesnoth/map_text.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    MAX_PROBLEMS = 10000
};

/* Keys are absolute paths. */
struct fell_survey {
    GHashTable *roles; /* From a map to whether it is for multiplayer. */
    GHashTable *maps;  /* From a WML file to the maps that it names. */
};

/* The files to check that lie in one add-on. */
typedef struct group {
    char *root;      /* Its folder, or one loose file. */
    GHashTable *wml; /* From an absolute path to the one that the user knows it by. */
    GPtrArray *maps;
} group;

/* A map that is read for the scenarios that use it. Its own check reports its faults. */
typedef struct loaded_map {
    fell_map *map;
    fell_wml_board board;
} loaded_map;

typedef struct finding {
    size_t build, order;
    char *key; /* The same for one fault in several builds or scenarios. */
    fell_error problem;
} finding;

typedef struct addon_check {
    fell_survey *survey;
    const group *group;
    fell_assets *assets;
    const fell_terrain_set *terrain;
    GMutex lock;        /* For all below, and the survey. */
    GHashTable *boards; /* From a map's place to its loaded_map. */
    GHashTable *findings;
} addon_check;

static void free_group(void *data)
{
    group *g = data;
    g_hash_table_unref(g->wml);
    g_ptr_array_unref(g->maps);
    g_free(g->root);
    g_free(g);
}

static void free_loaded(void *data)
{
    loaded_map *loaded = data;
    fell_wml_board_release(&loaded->board);
    fell_map_destroy(loaded->map);
    g_free(loaded);
}

static void free_finding(void *data)
{
    g_free(((finding *)data)->key);
    g_free(data);
}

/* Takes `key`. Of those with one key the earliest stays, whichever thread comes first. */
static void add_finding(addon_check *s, size_t build, size_t order, char *key,
                        const fell_error *problem)
{
    g_autofree char *file = g_canonicalize_filename(problem->file, NULL);
    const char *known_as = g_hash_table_lookup(s->group->wml, file);
    g_mutex_lock(&s->lock);
    const finding *old = g_hash_table_lookup(s->findings, key);
    if (known_as && (old ? old->build > build : g_hash_table_size(s->findings) < MAX_PROBLEMS)) {
        finding *added = g_memdup2(&(finding){build, order, key, *problem}, sizeof *added);
        fell_error_set_file(&added->problem, known_as);
        g_hash_table_replace(s->findings, g_steal_pointer(&key), added);
    }
    g_mutex_unlock(&s->lock);
    g_free(key);
}

static void add_problems(addon_check *s, const GArray *problems, const fell_build *build)
{
    for (guint i = 0; i < problems->len; i++) {
        fell_error problem = g_array_index(problems, fell_error, i);
        /* The game never reads such a file, and its macros may never have been meant to be there.
         */
        if (build && build->is_unused && problem.code == FELL_CODE_UNKNOWN_MACRO)
            continue;
        problem.status = build && build->is_unused ? FELL_OK : problem.status;
        char *key = problem.code == FELL_CODE_UNKNOWN_MACRO
                        ? g_strdup(problem.message)
                        : g_strdup_printf("%s:%d:%d %s", problem.file, problem.line, problem.column,
                                          problem.message);
        add_finding(s, build ? build->index : G_MAXUINT, i, key, &problem);
    }
}

static loaded_map *load_map(const addon_check *s, const fell_map_use *use)
{
    loaded_map *loaded = g_new0(loaded_map, 1);
    fell_source source = {0};
    if (use->path && fell_file_read(NULL, use->path, FELL_MAX_MAP_TEXT, &source, NULL) != FELL_OK)
        return loaded;

    fell_map_text text = {.source = use->path ? &source : use->rows.source,
                          .start = use->rows.start,
                          .end = use->path ? source.size : use->rows.end};
    if (fell_map_text_read(&text, &loaded->map, NULL) == FELL_OK &&
        fell_wml_board_read(fell_map_view(loaded->map), s->terrain, &loaded->board, NULL) !=
            FELL_OK)
        g_clear_pointer(&loaded->map, fell_map_destroy);
    fell_map_text_release(&text);
    fell_file_release(&source);
    return loaded;
}

static const fell_wml_board *board_of(addon_check *s, const fell_map_use *use)
{
    if (!use->path && !use->rows.source)
        return NULL;
    g_autofree char *key =
        g_strdup_printf("%zu %s", use->rows.start, use->path ? use->path : use->rows.source->name);
    g_mutex_lock(&s->lock);
    loaded_map *loaded = g_hash_table_lookup(s->boards, key);
    if (!loaded)
        g_hash_table_insert(s->boards, g_steal_pointer(&key), loaded = load_map(s, use));
    g_mutex_unlock(&s->lock);
    return loaded->map ? &loaded->board : NULL;
}

static void note_maps(addon_check *s, const fell_wml_scenario *scenario, const GArray *uses)
{
    g_mutex_lock(&s->lock);
    GPtrArray *named = g_hash_table_lookup(s->survey->maps, scenario->file->name);
    if (!named)
        g_hash_table_insert(s->survey->maps, g_strdup(scenario->file->name),
                            named = g_ptr_array_new_with_free_func(g_free));
    for (guint i = 0; i < uses->len; i++) {
        const char *path = g_array_index(uses, fell_map_use, i).path;
        if (path && !g_ptr_array_find_with_equal_func(named, path, g_str_equal, NULL))
            g_ptr_array_add(named, g_strdup(path));
        if (path && !g_hash_table_lookup(s->survey->roles, path))
            g_hash_table_insert(s->survey->roles, g_strdup(path),
                                i == 0 && fell_tag_is(scenario->tag, "multiplayer") ? s->survey
                                                                                    : NULL);
    }
    g_mutex_unlock(&s->lock);
}

typedef struct scenario_report {
    addon_check *check;
    const fell_wml_scenario *scenario;
    size_t order;
} scenario_report;

/* A fault in a macro is said once, where the first scenario meets it. */
static void report(void *user, size_t offset, fell_error *problem)
{
    scenario_report *l = user;
    const fell_slice origin = fell_expansion_origin(&l->scenario->build->tree.expansion, offset);
    fell_slice_locate(fell_wml_scenario_place(l->scenario, offset), problem);
    add_finding(l->check, l->scenario->build->index, l->order++,
                g_strdup_printf("%s %zu %s", origin.source->name, origin.start,
                                problem->code == FELL_CODE_WML_TERRAIN
                                    ? problem->message
                                    : fell_error_code_name(problem->code)),
                problem);
}

static void check_scenario(addon_check *s, const fell_wml_scenario *scenario, const GArray *uses,
                           const fell_unit_types *units)
{
    scenario_report l = {s, scenario, 0};
    g_autoptr(GPtrArray) boards = g_ptr_array_new();
    for (guint i = 0; i < uses->len; i++) {
        const fell_map_use *use = &g_array_index(uses, fell_map_use, i);
        g_ptr_array_add(boards, (void *)board_of(s, use));
        if (use->storage != FELL_MAP_MISSING && use->storage != FELL_MAP_ELSEWHERE)
            continue;
        fell_error problem;
        fell_map_use_explain(scenario, use, &problem);
        problem.status = use->storage == FELL_MAP_MISSING && !scenario->build->is_unused
                             ? FELL_ERROR_INPUT
                             : FELL_OK;
        report(&l, use->attribute->offset, &problem);
    }
    fell_wml_scenario_check(&(fell_scenario_check){scenario, uses,
                                                   (const fell_wml_board *const *)boards->pdata,
                                                   s->terrain, units, report, &l});
}

static fell_status survey_build(const fell_context *ctx, void *user, fell_build **build,
                                fell_error *err)
{
    addon_check *s = user;
    add_problems(s, (*build)->problems, *build);
    g_auto(fell_scenario_list) list = fell_build_list_scenarios(*build);
    g_autoptr(fell_unit_types) units = NULL;
    for (guint i = 0; i < list.items->len; i++) {
        const fell_wml_scenario *scenario = &g_array_index(list.items, fell_wml_scenario, i);
        g_autoptr(GArray) uses = fell_wml_scenario_list_maps(scenario);
        note_maps(s, scenario, uses);
        if (!g_hash_table_contains(s->group->wml, scenario->file->name))
            continue;

        const fell_unit_types *core;
        if (!units) {
            FELL_TRY(fell_wesnoth_units(ctx, fell_assets_wesnoth(s->assets), &core, err));
            units = fell_unit_types_create(&(*build)->tree, core);
        }
        check_scenario(s, scenario, uses, units);
    }
    return FELL_OK;
}

static int by_place(const void *first, const void *second)
{
    const finding *a = *(const finding *const *)first;
    const finding *b = *(const finding *const *)second;
    const int order = strcmp(a->problem.file, b->problem.file);
    if (order || a->problem.line != b->problem.line)
        return order ? order : a->problem.line - b->problem.line;
    return a->problem.column != b->problem.column ? a->problem.column - b->problem.column
                                                  : strcmp(a->key, b->key);
}

static void tell_findings(const fell_context *ctx, GHashTable *findings)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, findings);
    for (void *found; g_hash_table_iter_next(&each, NULL, &found);)
        g_ptr_array_add(all, found);
    g_ptr_array_sort(all, by_place);
    for (guint i = 0; i < all->len; i++)
        fell_context_warn(ctx, &((const finding *)all->pdata[i])->problem);
}

static fell_status read_addon(const fell_context *ctx, addon_check *s, fell_error *err)
{
    static const char *const signs[] = {"[scenario]", "[multiplayer]",  "[test]",     "map_data",
                                        "map_file",   "[terrain_type]", "[movetype]", NULL};
    const bool has_wml = g_hash_table_size(s->group->wml) > 0;
    const char *root = s->group->root;
    const GArray *problems = NULL;
    if (has_wml) {
        FELL_TRY(fell_assets_resolve(ctx, s->assets,
                                     &(fell_terrain_query){.game = FELL_WESNOTH, .fallback = root},
                                     &s->terrain, err));
        FELL_TRY(fell_assets_list_terrain_problems(ctx, s->assets, root, &problems, err));
    }
    for (guint i = 0; problems && i < problems->len; i++) {
        const fell_error *problem = &g_array_index(problems, fell_error, i);
        if (problem->code == FELL_CODE_TERRAIN_DEFINITION ||
            problem->code == FELL_CODE_TERRAIN_NAMING)
            add_finding(s, 0, i,
                        g_strdup_printf("%s:%d %s", problem->file, problem->line, problem->message),
                        problem);
    }

    g_autoptr(fell_addon) addon = NULL;
    FELL_TRY(fell_wesnoth_open_addon(ctx, fell_assets_wesnoth(s->assets),
                                     (fell_addon_desc){.path = root, .with_neighbors = true},
                                     &addon, err));
    fell_addon_query query = {.filter.wanted = has_wml ? NULL : fell_scenario_signs,
                              .with_difficulties = has_wml,
                              .with_editor = has_wml,
                              .strays.wanted = signs,
                              .in_parallel = true,
                              .visit = survey_build,
                              .user = s};
    if (!g_file_test(root, G_FILE_TEST_IS_DIR)) {
        query.strays.wanted = signs + G_N_ELEMENTS(signs) - 1;
        FELL_TRY(fell_wml_files_read(ctx, fell_addon_files(addon), root, &query.strays.file, err));
    }
    const fell_status status = fell_addon_read(ctx, addon, &query, err);
    g_hash_table_remove_all(s->boards);
    return status;
}

/* The maps of an add-on that has campaigns are for multiplayer only if such a scenario says so. */
static fell_status survey_group(const fell_surveying *surveying, fell_survey *survey,
                                const group *g, fell_error *err)
{
    bool has_multiplayer;
    const bool has_campaign = fell_addon_has_campaign(g->root, &has_multiplayer);
    for (guint i = 0; has_campaign && i < g->maps->len; i++)
        if (!g_hash_table_contains(survey->roles, g->maps->pdata[i]))
            g_hash_table_insert(survey->roles, g_strdup(g->maps->pdata[i]), NULL);
    if (g_hash_table_size(g->wml) == 0 && !(has_campaign && has_multiplayer))
        return FELL_OK;

    g_autoptr(GHashTable) boards =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_loaded);
    g_autoptr(GHashTable) findings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_finding);
    addon_check s = {.survey = survey,
                     .group = g,
                     .assets = surveying->assets,
                     .boards = boards,
                     .findings = findings};
    g_mutex_init(&s.lock);
    fell_error fault;
    const fell_status status = read_addon(surveying->ctx, &s, &fault);
    g_mutex_clear(&s.lock);
    if (status == FELL_ERROR_CANCELED)
        return FELL_FAIL_CANCELED(err);

    tell_findings(surveying->ctx, findings);
    /* The check of a file that cannot be read says so itself. */
    if (status != FELL_OK && status != FELL_ERROR_IO)
        fell_context_warn(surveying->ctx, &fault);
    return FELL_OK;
}

/* NULL for a map that is in no add-on. `roots` remembers the add-on of each folder. */
static char *root_of(const fell_checked_file *file, bool is_wml, GHashTable *roots)
{
    char *folder = g_path_get_dirname(file->path);
    void *root;
    if (!g_hash_table_lookup_extended(roots, folder, NULL, &root))
        g_hash_table_insert(roots, g_strdup(folder), root = fell_addon_find_root(file->path));
    g_free(folder);

    if (root && *(char *)root)
        return g_strdup(root);
    if (file->folder && !root)
        return g_canonicalize_filename(file->folder, NULL);
    return is_wml ? g_canonicalize_filename(file->path, NULL) : NULL;
}

static GPtrArray *list_groups(const fell_surveying *surveying)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GHashTable) by_root = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const fell_checked_file *file = surveying->files;
         file < surveying->files + surveying->count; file++) {
        const bool is_wml = fell_path_ends_in(file->path, ".cfg");
        g_autofree char *root =
            is_wml || fell_path_ends_in(file->path, ".map") ? root_of(file, is_wml, roots) : NULL;
        if (!root)
            continue;

        group *g = g_hash_table_lookup(by_root, root);
        if (!g) {
            g = g_new(group, 1);
            *g = (group){g_steal_pointer(&root),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_ptr_array_new_with_free_func(g_free)};
            g_ptr_array_add(groups, g);
            g_hash_table_insert(by_root, g->root, g);
        }
        if (is_wml)
            g_hash_table_insert(g->wml, g_canonicalize_filename(file->path, NULL),
                                (void *)file->path);
        else
            g_ptr_array_add(g->maps, g_canonicalize_filename(file->path, NULL));
    }
    return groups;
}

fell_status fell_wesnoth_survey(fell_surveying *surveying, fell_error *err)
{
    fell_survey *survey = surveying->state = g_new(fell_survey, 1);
    *survey = (fell_survey){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GPtrArray) groups = list_groups(surveying);
    for (guint i = 0; i < groups->len; i++)
        FELL_TRY(survey_group(surveying, survey, groups->pdata[i], err));
    return FELL_OK;
}

void fell_wesnoth_end_survey(void *state)
{
    fell_survey *survey = state;
    g_hash_table_unref(survey->roles);
    g_hash_table_unref(survey->maps);
    g_free(survey);
}

bool fell_survey_is_multiplayer(const fell_survey *survey, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    void *role;
    return !survey || !g_hash_table_lookup_extended(survey->roles, whole, NULL, &role) || role;
}

const GPtrArray *fell_survey_maps_of(const fell_survey *survey, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return survey ? g_hash_table_lookup(survey->maps, whole) : NULL;
}
