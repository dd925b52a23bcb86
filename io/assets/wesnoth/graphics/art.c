/* Gathers the rules in the game's order: the add-on's, the core's, and then the scenario's. */
#include "assets/wesnoth/graphics/art.h"

#include "assets/wesnoth/scenario/opening.h"
#include "assets/wesnoth/wml/layout.h"

#include <string.h>

#define RULE_TAG "terrain_graphics"

enum {
    LISTED_BYTES = 90 /* Of names in a hint. */
};

/* What is gathered from the WML before the rule table and the image cache can be made. */
typedef struct art_loader {
    const fell_context *ctx;
    fell_art *art;
    const fell_art_desc *desc;
    GArray *texts;      /* Of fell_rule_text. */
    GPtrArray *builds;  /* Those that the texts are in. */
    GHashTable *givers; /* The names of the files whose rules have been taken. */
    GPtrArray *folders; /* Of images. */
    GHashTable *palettes, *ranges;
    GArray *problems;
} art_loader;

static void add_folder(const art_loader *l, const char *owner)
{
    g_autofree char *folder = g_build_filename(owner, "images", NULL);
    if (!g_ptr_array_find_with_equal_func(l->folders, folder, g_str_equal, NULL))
        g_ptr_array_add(l->folders, g_steal_pointer(&folder));
}

/* After the binary paths come the add-ons' own folders, and then the game's. */
static void add_last_folders(const art_loader *l)
{
    const char *data = fell_core_data(l->desc->core);
    g_autofree char *game = g_path_get_dirname(data);
    g_autofree char *core = g_build_filename(data, "core", NULL);
    const GPtrArray *addons = l->art->addons;
    for (guint i = 0; i < addons->len; i++)
        add_folder(l, fell_addon_root(addons->pdata[i]));
    add_folder(l, core);
    add_folder(l, game);

    for (guint i = 0; i < addons->len; i++) {
        const char *root = fell_addon_root(addons->pdata[i]);
        const char *installed = g_strrstr(root, "/data/add-ons/");
        if (installed)
            g_ptr_array_add(l->folders, g_strndup(root, (size_t)(installed + 1 - root)));
    }
    g_ptr_array_add(l->folders, g_steal_pointer(&game));
}

/* The first definition of a name counts. */
static void add_colors(GHashTable *table, const char *name, const char *list)
{
    if (!g_hash_table_contains(table, name))
        g_hash_table_insert(table, g_strdup(name), g_strdup(list));
}

static void read_colors(const art_loader *l, const fell_tree *tree)
{
    for (size_t i = 1; i < tree->tags->len; i++) {
        const fell_tag *tag = tree->tags->pdata[i];
        if (fell_tag_is(tag, "color_range"))
            add_colors(l->ranges, fell_tag_text(tag, "id"), fell_tag_text(tag, "rgb"));
        else if (fell_tag_is(tag, "color_palette"))
            for (const fell_attribute *each = tag->attributes; each; each = each->next)
                add_colors(l->palettes, each->key, each->value);
    }
}

static void read_settings(const art_loader *l, const fell_build *build)
{
    g_auto(fell_scenario_list) list = fell_build_list_scenarios(build);
    for (guint i = 0; i < list.binary_paths->len; i++)
        add_folder(l, list.binary_paths->pdata[i]);
    read_colors(l, &build->tree);
}

/* WML that cannot be read may have been meant as rules. Other faults leave the rest sound. */
static fell_status take_problems(const art_loader *l, const fell_build *build, fell_error *err)
{
    for (guint i = 0; i < build->problems->len; i++) {
        fell_error problem = g_array_index(build->problems, fell_error, i);
        if (problem.code == FELL_CODE_WML_SYNTAX)
            return err ? (*err = problem).status : problem.status;
        problem.status = FELL_OK;
        bool is_known = false;
        for (guint j = 0; j < l->problems->len; j++)
            is_known |=
                strcmp(g_array_index(l->problems, fell_error, j).message, problem.message) == 0;
        if (!is_known && l->problems->len < FELL_MAX_WML_PROBLEMS)
            g_array_append_val(l->problems, problem);
    }
    return FELL_OK;
}

/* Most builds include the same rules. Those of each file are taken from the first. */
static fell_status read_build(const fell_context *ctx, void *user, fell_build **build,
                              fell_error *err)
{
    (void)ctx;
    const art_loader *l = user;
    const fell_tree *tree = &(*build)->tree;
    FELL_TRY(take_problems(l, *build, err));
    read_settings(l, *build);

    g_autoptr(GHashTable) givers = g_hash_table_new(NULL, NULL);
    for (const fell_tag *tag = NULL; (tag = fell_tree_next_top(tree, tag)) != NULL;) {
        const char *file = fell_expansion_site(&tree->expansion, tag->offset).source->name;
        if (!fell_tag_is(tag, RULE_TAG) ||
            (!g_hash_table_contains(givers, file) && g_hash_table_contains(l->givers, file)))
            continue;
        g_hash_table_add(givers, (void *)file);
        g_hash_table_add(l->givers, (void *)file);
        g_array_append_val(l->texts, ((fell_rule_text){tree, tag, true}));
    }
    g_ptr_array_add(l->builds, g_steal_pointer(build));
    return FELL_OK;
}

static void add_rules(const art_loader *l, const fell_tree *tree, const fell_tag *parent,
                      bool is_own)
{
    for (const fell_tag *tag = parent->first_child; tag; tag = tag->next)
        if (fell_tag_is(tag, RULE_TAG))
            g_array_append_val(l->texts, ((fell_rule_text){tree, tag, is_own}));
}

static fell_status read_core(const art_loader *l, const char *name, fell_tree *tree,
                             fell_error *err)
{
    static const char *const editor[] = {"EDITOR", NULL};
    if (!fell_folder_holds(fell_core_data(l->desc->core), name))
        return FELL_OK;
    FELL_TRY(fell_core_read(l->ctx, l->desc->core,
                            (fell_core_use){l->art->is_played ? NULL : editor, true}, name,
                            (fell_wml_filter){0}, tree, err));
    add_rules(l, tree, fell_tree_root(tree), false);
    read_colors(l, tree);
    return FELL_OK;
}

static const fell_tag *find_time(const fell_tree *tree, const fell_tag *top, const char *id,
                                 GString *known)
{
    for (const fell_tag *tag = top; tree->tags && tag; tag = fell_tag_next_inside(top, tag, true)) {
        const char *own = fell_tag_text(tag, "id");
        if (fell_tag_is(tag, "time") && strcmp(own, id) == 0)
            return tag;
        if (fell_tag_is(tag, "time") && known && known->len < LISTED_BYTES &&
            !strstr(known->str, own))
            g_string_append_printf(known, "%s%s", known->len ? ", " : "", own);
    }
    return NULL;
}

/* A time that the scenario lacks may be one of those that the game's editor offers. */
static fell_status choose_time(const art_loader *l, fell_error *err)
{
    fell_play *play = &l->art->play;
    const fell_wml_scenario *scenario = &play->opened.scenario;
    const char *id = l->desc->query->time_of_day;
    if (!id) {
        play->time = scenario->tag ? fell_schedule_first(scenario->tag) : NULL;
        return FELL_OK;
    }

    g_autoptr(GString) known = g_string_new(NULL);
    if (scenario->tag &&
        (play->time = find_time(&scenario->build->tree, scenario->tag, id, known)) != NULL)
        return FELL_OK;
    FELL_TRY(read_core(l, "core/editor/time-of-day.cfg", &play->schedules, err));
    if (play->schedules.tags &&
        (play->time = find_time(&play->schedules, fell_tree_root(&play->schedules), id,
                                known->len ? NULL : known)) != NULL)
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_ARGUMENT, "there is no time of day '%s'", id);
    fell_error_set_code(err, FELL_CODE_BAD_CHOICE);
    fell_error_hint(err, "there are %s and more", known->str);
    return FELL_ERROR_ARGUMENT;
}

static fell_status open_scenario(const art_loader *l, fell_error *err)
{
    fell_art *art = l->art;
    const fell_scenario_request request = {l->desc->query->scenario, true, art->is_played};
    FELL_TRY(fell_wml_scenario_open(l->ctx, art->home, &request, &art->play.opened, err));
    const fell_wml_scenario *scenario = &art->play.opened.scenario;
    if (!scenario->tag)
        return FELL_OK;

    read_settings(l, scenario->build);
    if (art->is_played)
        art->play.units = fell_unit_types_create(&scenario->build->tree, l->desc->units);
    return art->is_played || fell_tag_child(scenario->tag, RULE_TAG)
               ? take_problems(l, scenario->build, err)
               : FELL_OK;
}

static fell_status load(art_loader *l, fell_error *err)
{
    static const char *const wanted[] = {("[" RULE_TAG "]"), "[binary_path]", "[color_range]",
                                         "[color_palette]", NULL};
    fell_art *art = l->art;
    g_auto(fell_tree) colors = {0};
    FELL_TRY(read_core(l, "core/team-colors.cfg", &colors, err));
    if (art->home)
        FELL_TRY(open_scenario(l, err));
    if (art->is_played)
        FELL_TRY(choose_time(l, err));

    const fell_addon_query query = {.filter.wanted = wanted,
                                    .has_graphics = true,
                                    .with_editor = !art->is_played,
                                    .visit = read_build,
                                    .user = l};
    for (guint i = 0; i < art->addons->len; i++)
        FELL_TRY(fell_addon_read(l->ctx, art->addons->pdata[i], &query, err));
    g_auto(fell_tree) early = {0};
    g_auto(fell_tree) rules = {0};
    FELL_TRY(read_core(l, "core/terrain-graphics", &early, err));
    FELL_TRY(read_core(l, "core/terrain-graphics.cfg", &rules, err));
    const fell_wml_scenario *scenario = &art->play.opened.scenario;
    if (scenario->tag)
        add_rules(l, &scenario->build->tree, scenario->tag, true);

    add_last_folders(l);
    art->image_cache = fell_image_cache_create(
        g_ptr_array_ref(l->folders), g_hash_table_ref(l->palettes), g_hash_table_ref(l->ranges));
    art->sprite_cache = fell_sprite_cache_create(art->image_cache);
    const char *time = art->play.time ? fell_tag_text(art->play.time, "id") : NULL;
    return fell_rule_table_bind(&art->table, l->texts, art->image_cache, time,
                                l->desc->query->only_for, l->problems, err);
}

fell_status fell_art_load(const fell_context *ctx, const fell_art_desc *desc, fell_art **art,
                          fell_error *err)
{
    fell_art *made = g_new0(fell_art, 1);
    made->addons = g_ptr_array_ref(desc->addons);
    made->home = desc->home;
    made->is_played = desc->query->as_played;
    made->play.terrain = desc->terrain;

    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(fell_rule_text));
    g_autoptr(GPtrArray) builds =
        g_ptr_array_new_with_free_func((GDestroyNotify)fell_build_destroy);
    g_autoptr(GHashTable) givers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) palettes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    const fell_status status = load(
        &(art_loader){ctx, made, desc, texts, builds, givers, folders, palettes, ranges, problems},
        err);
    for (size_t i = 0; !desc->is_quiet && i < problems->len; i++)
        fell_context_warn(ctx, &g_array_index(problems, fell_error, i));

    if (!made->is_played)
        fell_wml_scenario_close(&made->play.opened);
    if (status != FELL_OK)
        g_clear_pointer(&made, fell_art_destroy);
    *art = made;
    return status;
}

void fell_art_destroy(fell_art *art)
{
    if (!art)
        return;
    fell_rule_table_release(&art->table);
    fell_sprite_cache_destroy(art->sprite_cache);
    fell_image_cache_destroy(art->image_cache);
    fell_unit_types_destroy(art->play.units);
    fell_tree_release(&art->play.schedules);
    fell_wml_scenario_close(&art->play.opened);
    fell_addon_close(art->home);
    g_ptr_array_unref(art->addons);
    g_free(art);
}
