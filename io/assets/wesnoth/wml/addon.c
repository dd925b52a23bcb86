#include "assets/wesnoth/wml/addon.h"

#include "assets/wesnoth/wml/layout.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    MAX_BUILDS = 256
};

typedef enum build_kind {
    BUILD_USUAL,
    BUILD_DIFFICULTY,
    BUILD_DEBUG,
    BUILD_EDITOR,
} build_kind;

typedef struct build_plan {
    build_kind kind;
    char **symbols;
} build_plan;

struct fell_addon {
    fell_core *core;
    fell_wml_files *files;
    char *root;
    char *file; /* The one that it was opened by, if that is in no add-on. */
    bool with_neighbors;
    char *main_file; /* NULL if it has none. */
    bool is_loose, has_campaign;
    GArray *plans;      /* Of build_plan. The editor's is the first. */
    GPtrArray *symbols; /* Those of all usual builds, for the strays. */
};

static void release_plan(void *data)
{
    g_strfreev(((build_plan *)data)->symbols);
}

void fell_build_destroy(fell_build *build)
{
    if (!build)
        return;
    fell_tree_release(&build->tree);
    g_array_unref(build->problems);
    g_free(build);
}

/* Reads the _main.cfg, or with a parent a stray. Destroy `build` whatever the outcome. */
static fell_status read_build(const fell_context *ctx, const fell_addon *addon, fell_core_use use,
                              fell_preprocessor_desc desc, const fell_source *stray,
                              fell_build **build, fell_error *err)
{
    *build = g_new(fell_build, 1);
    **build = (fell_build){.addon = addon,
                           .stray = stray,
                           .is_unused = stray && !addon->is_loose,
                           .problems = g_array_new(FALSE, FALSE, sizeof(fell_error))};
    desc.files = addon->files;
    desc.problems = (*build)->problems;
    g_autoptr(fell_preprocessor) preprocessor = fell_core_start(ctx, addon->core, use, desc);
    return fell_tree_read(preprocessor, stray ? stray->name : addon->main_file, &(*build)->tree,
                          err);
}

/* `symbols` is a list with commas. */
static void plan_build(fell_addon *addon, build_kind kind, const char *symbols)
{
    const build_plan plan = {kind, fell_wml_split(symbols)};
    for (char **symbol = plan.symbols; kind == BUILD_USUAL && *symbol; symbol++)
        g_ptr_array_add(addon->symbols, g_strdup(*symbol));
    g_array_append_val(addon->plans, plan);
}

/* The usual difficulty comes first. */
static GPtrArray *list_difficulties(const fell_tag *campaign)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    for (const fell_tag *child = campaign->first_child; child; child = child->next)
        if (fell_tag_is(child, "difficulty"))
            g_ptr_array_insert(list, fell_wml_is_true(fell_tag_text(child, "default")) ? 0 : -1,
                               g_strdup(fell_tag_text(child, "define")));

    g_auto(GStrv) listed = fell_wml_split(fell_tag_text(campaign, "difficulties"));
    for (char **name = list->len == 0 ? listed : NULL; name && *name; name++)
        g_ptr_array_add(list, g_strdup(*name));
    return list;
}

/* Without the game, its macro for a [difficulty] gives nothing, but the call still names it. */
static void add_unknown_difficulties(const fell_tree *tree, const fell_tag *campaign,
                                     GPtrArray *list)
{
    static const char start[] = "{CAMPAIGN_DIFFICULTY ";
    const fell_expansion *expansion = &tree->expansion;
    for (size_t i = fell_expansion_find(expansion, campaign->offset); i < expansion->pieces->len;
         i++) {
        const fell_piece *piece = fell_expansion_piece(expansion, i);
        const char *call = piece->source->text + piece->start;
        if (piece->offset >= campaign->end)
            break;
        if (piece->kind != FELL_PIECE_UNKNOWN || strncmp(call, start, strlen(start)) != 0)
            continue;
        call += strlen(start) + strspn(call + strlen(start), " ");
        g_ptr_array_add(list, g_strndup(call, strcspn(call, " \t\r\n}")));
    }
}

static void plan_campaign(fell_addon *addon, const fell_tree *tree, const fell_tag *campaign)
{
    const char *type = fell_tag_text(campaign, "type");
    g_autoptr(GPtrArray) difficulties = list_difficulties(campaign);
    if (difficulties->len == 0)
        add_unknown_difficulties(tree, campaign, difficulties);
    if (difficulties->len == 0)
        g_ptr_array_add(difficulties, g_strdup("NORMAL"));

    g_autofree char *own =
        g_strjoin(",", fell_tag_text(campaign, "define"), fell_tag_text(campaign, "extra_defines"),
                  strcmp(type, "mp") == 0 ? "MULTIPLAYER" : "", NULL);
    for (guint i = 0; i < difficulties->len; i++) {
        g_autofree char *symbols = g_strjoin(",", own, difficulties->pdata[i], NULL);
        g_autofree char *shared = g_strconcat(symbols, ",MULTIPLAYER", NULL);
        g_autofree char *debug = g_strconcat(symbols, ",DEBUG_MODE", NULL);
        plan_build(addon, i == 0 ? BUILD_USUAL : BUILD_DIFFICULTY, symbols);
        if (strcmp(type, "hybrid") == 0)
            plan_build(addon, BUILD_DIFFICULTY, shared);
        if (i == 0)
            plan_build(addon, BUILD_DEBUG, debug);
    }
    addon->has_campaign = true;
}

/* One build serves all scenarios, eras and modifications that ask for symbols of their own. */
static fell_status plan_builds(const fell_context *ctx, fell_addon *addon, bool has_multiplayer,
                               fell_error *err)
{
    static const char *const wanted[] = {"[campaign]", "define=", NULL};
    static const char *const lobby[] = {"MULTIPLAYER", "NORMAL", NULL};
    g_autoptr(fell_build) menu = NULL;
    FELL_TRY(read_build(ctx, addon, (fell_core_use){.symbols = lobby + !has_multiplayer},
                        (fell_preprocessor_desc){.filter.wanted = wanted}, NULL, &menu, err));

    plan_build(addon, BUILD_EDITOR, "EDITOR,NORMAL");
    g_autoptr(GString) symbols = g_string_new("MULTIPLAYER,NORMAL");
    for (const fell_tag *tag = NULL; (tag = fell_tree_next_top(&menu->tree, tag)) != NULL;) {
        if (fell_tag_is(tag, "campaign"))
            plan_campaign(addon, &menu->tree, tag);
        else if (*fell_tag_text(tag, "define"))
            g_string_append_printf(symbols, ",%s", fell_tag_text(tag, "define"));
        if (addon->plans->len > MAX_BUILDS)
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "the add-on is past the limit of %d campaigns times difficulties",
                             MAX_BUILDS);
    }

    if (has_multiplayer || !addon->has_campaign) {
        plan_build(addon, BUILD_USUAL, symbols->str);
        plan_build(addon, BUILD_DEBUG, g_string_append(symbols, ",DEBUG_MODE")->str);
    }
    return FELL_OK;
}

static bool includes_files(const char *text)
{
    for (; (text = strchr(text, '{')) != NULL; text++)
        if (text[strcspn(text, "/} \t\r\n")] == '/' || text[1] == '~' || text[1] == '{')
            return true;
    return false;
}

static fell_wml_files *create_files(const fell_addon *addon, const fell_addon_desc *desc,
                                    const char *main_text)
{
    g_autofree char *name = addon->file ? NULL : fell_addon_find_name(addon->root, main_text);
    g_autoptr(GPtrArray) shelves = fell_addon_find_shelves(addon->root);
    g_ptr_array_add(shelves, g_strdup(desc->user_addons));
    g_ptr_array_add(shelves, NULL);

    fell_wml_files *files = fell_wml_files_create(
        &(fell_wml_places){.data = fell_core_data(desc->core),
                           .root = name || addon->main_file ? addon->root : NULL,
                           .name = name,
                           .addons = desc->addons,
                           .shelves = (const char *const *)shelves->pdata});
    if (desc->text)
        fell_wml_files_put(files, desc->text->name, desc->text);
    return files;
}

fell_status fell_addon_open(const fell_context *ctx, const fell_addon_desc *desc,
                            fell_addon **addon, fell_error *err)
{
    g_autoptr(fell_addon) made = g_new0(fell_addon, 1);
    const bool is_folder = g_file_test(desc->path, G_FILE_TEST_IS_DIR);
    *addon = NULL;
    made->core = desc->core;
    made->root = is_folder ? g_canonicalize_filename(desc->path, NULL) : fell_wml_home(desc->path);
    made->file = is_folder ? NULL : g_canonicalize_filename(desc->path, NULL);
    made->with_neighbors = desc->with_neighbors;
    made->plans = g_array_new(FALSE, FALSE, sizeof(build_plan));
    g_array_set_clear_func(made->plans, release_plan);
    made->symbols = g_ptr_array_new_with_free_func(g_free);

    fell_source main_text = {0};
    if (is_folder && fell_folder_holds(made->root, FELL_MAIN_FILE)) {
        made->main_file = g_build_filename(made->root, FELL_MAIN_FILE, NULL);
        FELL_TRY(fell_file_read(ctx, made->main_file, FELL_MAX_WML_BYTES, &main_text, err));
    }
    const char *text = main_text.text ? main_text.text : "";
    made->files = create_files(made, desc, text);
    made->is_loose = !includes_files(text);
    const bool has_multiplayer = strstr(text, "MULTIPLAYER") || !strstr(text, "[campaign]");
    fell_file_release(&main_text);

    if (made->main_file)
        FELL_TRY(plan_builds(ctx, made, has_multiplayer, err));
    *addon = g_steal_pointer(&made);
    return FELL_OK;
}

void fell_addon_close(fell_addon *addon)
{
    if (!addon)
        return;
    fell_wml_files_destroy(addon->files);
    g_array_unref(addon->plans);
    g_ptr_array_unref(addon->symbols);
    g_free(addon->main_file);
    g_free(addon->file);
    g_free(addon->root);
    g_free(addon);
}

fell_wml_files *fell_addon_files(const fell_addon *addon)
{
    return addon->files;
}

const char *fell_addon_root(const fell_addon *addon)
{
    return addon->root;
}

const char *fell_addon_game_data(const fell_addon *addon)
{
    return fell_core_data(addon->core);
}

bool fell_addon_owns(const fell_addon *addon, const char *path)
{
    const char *data = fell_core_data(addon->core);
    return fell_path_is_below(path, addon->root) &&
           (!data || !fell_path_is_below(path, data) || fell_path_is_below(addon->root, data));
}

/* One run through the builds, or through the strays. */
typedef struct pass {
    const fell_context *ctx;
    const fell_addon *addon;
    const fell_addon_query *query;
    GPtrArray *items;                /* Plans, or with `macros` sources. */
    const fell_preprocessor *macros; /* All of the add-on's. */
    size_t first_index;
} pass;

static bool is_done(const fell_addon_query *query)
{
    return query->is_done && *query->is_done;
}

static fell_status read_item(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const pass *r = user;
    const fell_addon_query *query = r->query;
    const fell_source *stray = r->macros ? r->items->pdata[item] : NULL;
    const build_plan *plan = r->macros ? NULL : r->items->pdata[item];
    const fell_core_use use = {plan ? (const char *const *)plan->symbols : NULL,
                               query->has_graphics};
    fell_preprocessor_desc desc = {.parent = r->macros, .filter = query->filter};
    desc.filter.file = stray ? stray : desc.filter.file;

    g_autoptr(fell_build) build = NULL;
    FELL_TRY(read_build(r->ctx, r->addon, use, desc, stray, &build, err));
    build->index = r->first_index + item;
    return query->visit(r->ctx, query->user, &build, err);
}

static fell_status read_items(pass *r, fell_error *err)
{
    if (r->query->in_parallel)
        return fell_work_run(r->ctx, &(fell_work){read_item, r, r->items->len, NULL}, err);
    for (guint i = 0; i < r->items->len && !is_done(r->query); i++)
        FELL_TRY(read_item(r, i, 0, err));
    return FELL_OK;
}

/* A neighbor that cannot be read is none of our business. */
static fell_status read_own_files(const fell_context *ctx, const fell_addon *addon,
                                  GPtrArray *sources, fell_error *err)
{
    static const char *const usual[] = {"scenarios", "macros", "utils"};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (addon->file && (!addon->with_neighbors || !fell_path_ends_in(addon->file, ".map")))
        g_ptr_array_add(paths, g_strdup(addon->file));
    if (!addon->file || addon->with_neighbors)
        fell_addon_list_files(addon->root, !addon->file, paths);
    for (size_t i = 0; addon->file && addon->with_neighbors && i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *folder = g_build_filename(addon->root, usual[i], NULL);
        fell_addon_list_files(folder, true, paths);
    }

    for (guint i = 0; i < paths->len; i++) {
        const fell_source *source;
        const fell_status status =
            fell_wml_files_read(ctx, addon->files, paths->pdata[i], &source, err);
        if (status == FELL_ERROR_CANCELED || (status != FELL_OK && !addon->with_neighbors))
            return status;
        if (status == FELL_OK && (i == 0 || g_strcmp0(source->name, addon->file) != 0))
            g_ptr_array_add(sources, (void *)source);
    }
    return FELL_OK;
}

static bool is_stray(const fell_addon *addon, const fell_source *source)
{
    return g_strcmp0(source->name, addon->main_file) != 0 &&
           !fell_wml_files_is_marked(addon->files, source);
}

/* Every macro that any file defines, and over those the ones that the first build really has. */
static fell_status learn_macros(const fell_context *ctx, const fell_addon *addon,
                                const fell_addon_query *query, fell_preprocessor **harvest,
                                fell_preprocessor **built, fell_error *err)
{
    static const char *const nothing[] = {NULL};
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    g_ptr_array_extend(symbols, addon->symbols, NULL, NULL);
    if (addon->is_loose)
        g_ptr_array_add(symbols, "MULTIPLAYER");
    if (addon->is_loose && query->with_editor)
        g_ptr_array_add(symbols, "EDITOR");
    g_ptr_array_add(symbols, "NORMAL");
    g_ptr_array_add(symbols, NULL);

    *harvest = fell_core_start(ctx, addon->core,
                               (fell_core_use){.symbols = (const char *const *)symbols->pdata},
                               (fell_preprocessor_desc){0});
    g_autoptr(GPtrArray) known = fell_wml_files_list(addon->files);
    for (guint i = 0; i < known->len; i++)
        fell_preprocessor_harvest(*harvest, known->pdata[i]);
    if (addon->is_loose)
        return FELL_OK;

    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    const build_plan *first = &g_array_index(addon->plans, build_plan, 1);
    *built = fell_core_start(
        ctx, addon->core, (fell_core_use){.symbols = (const char *const *)first->symbols},
        (fell_preprocessor_desc){
            .files = addon->files, .filter.wanted = nothing, .problems = problems});
    fell_expansion expansion;
    const fell_status status = fell_preprocess(*built, addon->main_file, &expansion, err);
    fell_expansion_release(&expansion);
    if (status == FELL_OK)
        fell_preprocessor_adopt(*harvest, *built);
    return status;
}

static fell_status read_strays(pass *r, fell_wml_filter filter, fell_error *err)
{
    const fell_addon *addon = r->addon;
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FELL_TRY(read_own_files(r->ctx, addon, sources, err));
    if (filter.file && !g_ptr_array_find(sources, filter.file, NULL))
        g_ptr_array_add(sources, (void *)filter.file);
    for (guint i = sources->len; i-- > 0;)
        if (!is_stray(addon, sources->pdata[i]) ||
            (!*filter.wanted && sources->pdata[i] != filter.file))
            sources->pdata[i] = NULL;

    g_autoptr(fell_preprocessor) built = NULL;
    g_autoptr(fell_preprocessor) macros = NULL;
    g_autoptr(fell_preprocessor) judge = NULL;
    g_ptr_array_set_size(r->items, 0);
    for (guint i = 0; i < sources->len; i++) {
        if (!sources->pdata[i])
            continue;
        if (!macros) {
            FELL_TRY(learn_macros(r->ctx, addon, r->query, &macros, &built, err));
            judge =
                fell_core_start(r->ctx, addon->core, (fell_core_use){NULL, r->query->has_graphics},
                                (fell_preprocessor_desc){.parent = macros, .filter = filter});
        }
        if (fell_preprocessor_wants(judge, sources->pdata[i]))
            g_ptr_array_add(r->items, sources->pdata[i]);
    }
    r->macros = macros;
    return read_items(r, err);
}

fell_status fell_addon_read(const fell_context *ctx, fell_addon *addon,
                            const fell_addon_query *query, fell_error *err)
{
    const bool is_asked[] = {[BUILD_USUAL] = true,
                             [BUILD_DIFFICULTY] = query->with_difficulties,
                             [BUILD_DEBUG] = query->with_debug,
                             [BUILD_EDITOR] = query->with_editor};
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 0; i < addon->plans->len; i++)
        if (is_asked[g_array_index(addon->plans, build_plan, i).kind])
            g_ptr_array_add(items, &g_array_index(addon->plans, build_plan, i));

    pass r = {.ctx = ctx, .addon = addon, .query = query, .items = items};
    FELL_TRY(read_items(&r, err));
    r.first_index = items->len;
    if (is_done(query) || (!query->strays.wanted && !addon->is_loose))
        return FELL_OK;
    return read_strays(&r, query->strays.wanted ? query->strays : query->filter, err);
}
