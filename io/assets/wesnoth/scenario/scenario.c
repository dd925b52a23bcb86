#include "assets/wesnoth/scenario/scenario.h"

#include <string.h>

const char *const fell_scenario_signs[] = {"[scenario]", "[multiplayer]", "[test]",
                                           "map_data",   "map_file",      NULL};

/* The game's editor saves a scenario's keys without any tag around them. */
static bool is_scenario(const fell_tag *tag)
{
    return fell_tag_is(tag, "scenario") || fell_tag_is(tag, "multiplayer") ||
           fell_tag_is(tag, "test") ||
           (!fell_tag_is(tag, "replace_map") &&
            (fell_tag_find(tag, "map_data") || fell_tag_find(tag, "map_file")));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The game goes through its binary paths by name. */
static GPtrArray *list_binary_paths(const fell_build *build)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const fell_tag *tag = NULL; (tag = fell_tree_next_top(&build->tree, tag)) != NULL;)
        if (fell_tag_is(tag, "binary_path"))
            g_ptr_array_add(names, g_build_path("/", fell_tag_text(tag, "path"), "/", NULL));
    g_ptr_array_sort(names, by_text);

    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *from = g_build_filename(fell_addon_root(build->addon), "file", NULL);
    for (guint i = 0; i < names->len; i++) {
        char *folder =
            fell_wml_files_find_binary(fell_addon_files(build->addon), from, names->pdata[i]);
        if (folder)
            g_ptr_array_add(folders, folder);
    }
    return folders;
}

static void add_scenario(fell_scenario_list *list, const fell_build *build, const fell_tag *tag)
{
    const size_t offset = tag->parent ? tag->offset : tag->attributes->start;
    const fell_wml_scenario scenario = {
        build, tag, fell_expansion_site(&build->tree.expansion, offset).source, list->binary_paths};
    g_array_append_val(list->items, scenario);
}

fell_scenario_list fell_build_list_scenarios(const fell_build *build)
{
    fell_scenario_list list = {g_array_new(FALSE, FALSE, sizeof(fell_wml_scenario)),
                               list_binary_paths(build)};
    if (build->stray && is_scenario(fell_tree_root(&build->tree)))
        add_scenario(&list, build, fell_tree_root(&build->tree));
    for (const fell_tag *tag = NULL; (tag = fell_tree_next_top(&build->tree, tag)) != NULL;)
        if (is_scenario(tag))
            add_scenario(&list, build, tag);
    return list;
}

void fell_scenario_list_release(fell_scenario_list *list)
{
    g_clear_pointer(&list->items, g_array_unref);
    g_clear_pointer(&list->binary_paths, g_ptr_array_unref);
}

typedef struct search {
    const fell_source *file;
    fell_opened_scenario *opened;
    bool is_found;
} search;

static bool is_in_file(const fell_wml_scenario *scenario, const fell_source *file)
{
    const fell_expansion *expansion = &scenario->build->tree.expansion;
    return fell_expansion_within(expansion, scenario->tag->offset, file).source &&
           (scenario->file == file ||
            fell_expansion_origin(expansion, scenario->tag->offset).source == file);
}

static fell_status find_in_build(const fell_context *ctx, void *user, fell_build **build,
                                 fell_error *err)
{
    (void)ctx;
    (void)err;
    search *s = user;
    fell_scenario_list list = fell_build_list_scenarios(*build);
    for (guint i = 0; i < list.items->len && !s->is_found; i++) {
        const fell_wml_scenario *scenario = &g_array_index(list.items, fell_wml_scenario, i);
        s->is_found = scenario->file == s->file || is_in_file(scenario, s->file);
        if (s->is_found)
            s->opened->scenario = *scenario;
    }

    if (s->is_found) {
        s->opened->build = g_steal_pointer(build);
        s->opened->list = list;
    } else {
        fell_scenario_list_release(&list);
    }
    return FELL_OK;
}

fell_status fell_wml_scenario_open(const fell_context *ctx, fell_addon *addon,
                                   const fell_scenario_request *request,
                                   fell_opened_scenario *opened, fell_error *err)
{
    static const char *const needs[] = {"[unit_type]", "[binary_path]", "[color_range]", NULL};
    search s = {.opened = opened};
    *opened = (fell_opened_scenario){0};
    FELL_TRY(fell_wml_files_read(ctx, fell_addon_files(addon), request->path, &s.file, err));

    fell_addon_query query = {.filter = {.wanted = needs + !request->has_units, .file = s.file},
                              .has_graphics = request->has_graphics,
                              .strays = {.wanted = needs + 3, .file = s.file},
                              .visit = find_in_build,
                              .user = &s,
                              .is_done = &s.is_found};
    FELL_TRY(fell_addon_read(ctx, addon, &query, err));
    if (s.is_found || !fell_wml_files_is_marked(fell_addon_files(addon), s.file))
        return FELL_OK;

    /* It may be for another difficulty, or in a macro that another file calls. */
    query.filter.wanted = NULL;
    query.with_difficulties = query.with_debug = true;
    return fell_addon_read(ctx, addon, &query, err);
}

void fell_wml_scenario_close(fell_opened_scenario *opened)
{
    fell_scenario_list_release(&opened->list);
    g_clear_pointer(&opened->build, fell_build_destroy);
}

fell_slice fell_wml_scenario_place(const fell_wml_scenario *scenario, size_t offset)
{
    const fell_expansion *expansion = &scenario->build->tree.expansion;
    const fell_slice own = fell_expansion_within(expansion, offset, scenario->file);
    return own.source ? own : fell_expansion_origin(expansion, offset);
}

/* Takes `path`. */
static char *if_file(char *path)
{
    const bool is_file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    char *canonical = is_file ? g_canonicalize_filename(path, NULL) : NULL;
    g_free(path);
    return canonical;
}

/* As an include, then along the binary paths, and last among the maps of the game's editor. */
static char *find_map_file(const fell_wml_scenario *scenario, const char *name)
{
    const fell_build *build = scenario->build;
    const fell_wml_files *files = fell_addon_files(build->addon);
    const char *from = scenario->file->name;
    if (strstr(name, "..") || strchr(name, '\\'))
        return NULL;

    char *path = if_file(fell_wml_files_find(files, from, name));
    for (guint i = 0; !path && i < scenario->binary_paths->len; i++)
        path = if_file(g_build_filename(scenario->binary_paths->pdata[i], "maps", name, NULL));
    if (!path)
        path = if_file(fell_wml_files_find_binary(files, from, name));
    const char *root = fell_addon_root(build->addon);
    const char *installed = g_strrstr(root, "/data/add-ons/");
    if (!path && installed)
        path = if_file(g_strdup_printf("%.*s/editor/maps/%s", (int)(installed - root), root, name));

    /* Nothing has given a stray its binary path yet. */
    g_autofree char *home = fell_wml_home(from);
    g_autofree char *here = g_path_get_dirname(from);
    const char *const guesses[][2] = {{root, "maps"}, {home, "maps"}, {home, ""}, {here, ""}};
    for (size_t i = 0; !path && build->stray && i < G_N_ELEMENTS(guesses); i++)
        path = if_file(g_build_filename(guesses[i][0], guesses[i][1], name, NULL));
    return path;
}

static bool has_unknown_call(const fell_expansion *expansion, size_t start, size_t end)
{
    for (size_t i = fell_expansion_find(expansion, start); i < expansion->pieces->len; i++) {
        const fell_piece *piece = fell_expansion_piece(expansion, i);
        if (piece->offset > end)
            break;
        if (piece->kind == FELL_PIECE_UNKNOWN)
            return true;
    }
    return false;
}

static void trace_file(const fell_wml_scenario *scenario, fell_map_use *use)
{
    const char *name = use->attribute->value;
    const fell_addon *addon = scenario->build->addon;
    if (strchr(name, '$') || has_unknown_call(&scenario->build->tree.expansion,
                                              use->attribute->start, use->attribute->end))
        use->storage = FELL_MAP_COMPUTED;
    else if ((use->path = find_map_file(scenario, name)) != NULL)
        use->storage = FELL_MAP_IN_FILE;
    else if (fell_wml_files_is_elsewhere(fell_addon_files(addon), scenario->file->name, name))
        use->storage = FELL_MAP_ELSEWHERE;
    else
        use->storage = FELL_MAP_MISSING;
}

/* Rows that are one piece are in the WML, unless that piece is all of a file of its own. */
static void trace_rows(const fell_wml_scenario *scenario, fell_map_use *use)
{
    const fell_expansion *expansion = &scenario->build->tree.expansion;
    const char *text = expansion->text->str;
    const size_t quote =
        text[use->attribute->offset] == '<' ? 2 : text[use->attribute->offset] == '"';
    const size_t start = use->attribute->offset + quote;
    const size_t end = MAX(use->attribute->end - quote, start);
    size_t first = start;
    size_t last = end;
    while (first < last && g_ascii_isspace(text[first]))
        first++;
    while (first < last && g_ascii_isspace(text[last - 1]))
        last--;

    const fell_slice rows = fell_expansion_trace(expansion, first, last);
    const fell_piece *piece =
        fell_expansion_piece(expansion, fell_expansion_find(expansion, first));
    use->storage = FELL_MAP_COMPUTED;
    if (!rows.source || memchr(text + first, '$', last - first))
        return;
    if (piece->offset >= start && piece->start == fell_file_start(rows.source) &&
        piece->start + piece->length == rows.source->size) {
        use->storage = FELL_MAP_IN_FILE;
        use->path = g_strdup(rows.source->name);
    } else if (quote) {
        const fell_slice padded = fell_expansion_trace(expansion, start, end);
        use->storage = FELL_MAP_IN_WML;
        use->rows = padded.source ? padded : rows;
    }
}

fell_map_use fell_wml_scenario_map(const fell_wml_scenario *scenario, const fell_tag *tag)
{
    const bool is_mask = fell_tag_is(tag, "terrain_mask");
    const fell_attribute *rows = fell_tag_find(tag, is_mask ? "mask" : "map_data");
    const fell_attribute *file = fell_tag_find(tag, is_mask ? "mask_file" : "map_file");
    if (!rows && fell_tag_is(tag, "replace_map"))
        rows = fell_tag_find(tag, "map");

    fell_map_use use = {.tag = tag};
    const char *generator =
        *fell_tag_text(tag, "map_generation") ? "map_generation" : "scenario_generation";
    if (rows && rows->value[strspn(rows->value, " \t\r\n")]) {
        use.attribute = rows;
        trace_rows(scenario, &use);
    } else if (file && *file->value) {
        use.attribute = file;
        trace_file(scenario, &use);
    } else if (*fell_tag_text(tag, generator)) {
        use = (fell_map_use){
            .storage = FELL_MAP_GENERATED, .tag = tag, .attribute = fell_tag_find(tag, generator)};
    } else {
        use.attribute = rows ? rows : file;
    }
    return use;
}

void fell_map_use_release(fell_map_use *use)
{
    g_clear_pointer(&use->path, g_free);
}

GArray *fell_wml_scenario_list_maps(const fell_wml_scenario *scenario)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(fell_map_use));
    g_array_set_clear_func(uses, (GDestroyNotify)fell_map_use_release);
    const fell_tag *top = scenario->tag;
    for (const fell_tag *tag = top; tag; tag = fell_tag_next_inside(top, tag, true)) {
        if (tag != top && !fell_tag_is(tag, "replace_map") && !fell_tag_is(tag, "terrain_mask"))
            continue;
        const fell_map_use use = fell_wml_scenario_map(scenario, tag);
        g_array_append_val(uses, use);
    }
    return uses;
}

/* The preprocessor has said why a map's include, or the macro that names it, gave nothing. */
static const fell_error *find_cause(const fell_wml_scenario *scenario, const fell_map_use *use)
{
    const GArray *problems = scenario->build->problems;
    fell_error place = {0};
    if (use->attribute)
        fell_expansion_locate(&scenario->build->tree.expansion, use->attribute->start, &place);
    for (guint i = 0; i < problems->len; i++) {
        const fell_error *problem = &g_array_index(problems, fell_error, i);
        if (!use->attribute ||
            (problem->line == place.line && strcmp(problem->file, place.file) == 0))
            return problem;
    }
    return NULL;
}

fell_status fell_map_use_explain(const fell_wml_scenario *scenario, const fell_map_use *use,
                                 fell_error *err)
{
    const fell_error *cause = use->storage == FELL_MAP_NONE ? find_cause(scenario, use) : NULL;
    if (cause && err) {
        *err = *cause;
        g_snprintf(err->message, sizeof err->message, "the scenario has no map, since %.280s",
                   cause->message);
        return err->status = FELL_ERROR_INPUT;
    }

    const char *name = use->attribute ? use->attribute->value : "";
    if (use->storage == FELL_MAP_MISSING) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "there is no such file as '%s' in the add-on or the game", name);
        fell_error_set_code(err, FELL_CODE_MISSING_FILE);
        if (!scenario->build->stray && scenario->binary_paths->len == 0 && !strchr(name, '/'))
            fell_error_hint(err,
                            "the game looks in the add-on's maps only if it has a [binary_path]");
    } else if (use->storage == FELL_MAP_ELSEWHERE) {
        fell_error_set(err, FELL_ERROR_INPUT, "'%s' is in an add-on or a game that was not found",
                       name);
        fell_error_set_code(err, FELL_CODE_MISSING_ADDON);
    } else if (use->storage == FELL_MAP_GENERATED) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "this scenario has no map of its own: the game generates one");
    } else if (use->storage == FELL_MAP_COMPUTED) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "this map comes from a variable or from several parts; name the map's own "
                       "file instead");
    } else {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "this is no map: it has neither map_data nor map_file");
    }
    fell_slice_locate(fell_wml_scenario_place(scenario, use->attribute ? use->attribute->offset
                                                                       : use->tag->offset),
                      err);
    return FELL_ERROR_INPUT;
}
