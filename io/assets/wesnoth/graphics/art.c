/* Gathers the rules in the game's order: the add-on's, the core's, and then the scenario's. */
#include "assets/wesnoth/graphics/art.h"

#include <string.h>

#define RULE_TAG "terrain_graphics"

/* What is gathered from the WML before the rule table and the image cache can be made. */
typedef struct art_loader {
    fell_art *art;
    const fell_art_desc *desc;
    GPtrArray *trees;
    GTree *binary_paths; /* From each one to its folder of images. */
    GHashTable *palettes, *ranges;
    fell_error *err;
} art_loader;

static int by_name(const void *a, const void *b, void *user)
{
    (void)user;
    return strcmp(a, b);
}

static void free_tree(void *tree)
{
    fell_tree_release(tree);
    g_free(tree);
}

/*
 * The folder of "data/KIND/NAME": one beside the add-on, or a campaign of the game. Any other name
 * is taken for the add-on's own, since a checkout need not have the name that it is installed as.
 */
static char *find_owner(const art_loader *l, const char *kind, const char *name)
{
    g_autofree char *above = g_path_get_dirname(l->art->root);
    g_autofree char *own_name = g_path_get_basename(l->art->root);
    g_autofree char *other = strcmp(kind, "add-ons") == 0
                                 ? g_build_filename(above, name, NULL)
                                 : g_build_filename(l->desc->data, kind, name, NULL);
    return g_strdup(strcmp(name, own_name) != 0 && g_file_test(other, G_FILE_TEST_IS_DIR)
                        ? other
                        : l->art->root);
}

static void add_binary_path(art_loader *l, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", 4);
    if (g_strv_length(parts) < 3 || strstr(path, ".."))
        return;
    g_autofree char *owner = find_owner(l, parts[1], parts[2]);
    g_tree_replace(l->binary_paths, g_build_path("/", path, "/", NULL),
                   g_build_filename(owner, parts[3] ? parts[3] : "", "images", NULL));
}

/* The game goes through its binary paths by name, and then through its own folders. */
static GPtrArray *list_image_folders(const art_loader *l, const char *data)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(l->binary_paths); node; node = g_tree_node_next(node))
        g_ptr_array_add(folders, g_strdup(g_tree_node_value(node)));

    const char *root = l->art->root;
    if (root)
        g_ptr_array_add(folders, g_build_filename(root, "images", NULL));
    g_ptr_array_add(folders, g_build_filename(data, "core/images", NULL));
    g_ptr_array_add(folders, g_build_filename(data, "../images", NULL));
    const char *installed = root ? g_strrstr(root, "/data/add-ons/") : NULL;
    if (installed)
        g_ptr_array_add(folders, g_strndup(root, (size_t)(installed + 1 - root)));
    g_ptr_array_add(folders, g_path_get_dirname(data));
    return folders;
}

/* The first definition of a name counts. */
static void add_colors(GHashTable *table, const char *name, const char *list)
{
    if (!g_hash_table_contains(table, name))
        g_hash_table_insert(table, g_strdup(name), g_strdup(list));
}

static void read_setting(art_loader *l, const fell_tag *tag)
{
    if (strcmp(tag->name, "binary_path") == 0 && l->art->root)
        add_binary_path(l, fell_tag_text(tag, "path"));
    else if (strcmp(tag->name, "color_range") == 0)
        add_colors(l->ranges, fell_tag_text(tag, "id"), fell_tag_text(tag, "rgb"));
    else if (strcmp(tag->name, "color_palette") == 0)
        for (const fell_attribute *each = tag->attributes; each; each = each->next)
            add_colors(l->palettes, each->key, each->value);
}

/* Rules inside another tag count only if that is the scenario being drawn. */
static fell_status read_rules(art_loader *l, fell_preprocessor *preprocessor, const char *path,
                              bool is_scenario, GArray *texts)
{
    fell_tree *tree = g_new(fell_tree, 1);
    g_ptr_array_add(l->trees, tree);
    FELL_TRY(fell_tree_read(preprocessor, path, tree, l->err));

    for (size_t i = 1; i < tree->tags->len; i++) {
        const fell_rule_text text = {tree, tree->tags->pdata[i], preprocessor != l->art->core};
        const fell_tag *above = text.tag->parent->parent;
        if (strcmp(text.tag->name, RULE_TAG) == 0 &&
            (is_scenario ? above && !above->parent : !above))
            g_array_append_val(texts, text);
        read_setting(l, text.tag);
    }
    return FELL_OK;
}

/* Loose files have no _main.cfg that includes them. */
static fell_status read_addon(art_loader *l, GArray *texts)
{
    fell_preprocessor *preprocessor = l->art->addon;
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    if (l->desc->addon)
        FELL_TRY(fell_preprocessor_read_all(preprocessor, l->desc->addon, sources, l->err));
    fell_preprocessor_adopt(preprocessor, sources);

    g_autoptr(GPtrArray) giving = g_ptr_array_new();
    for (size_t i = 0; i < sources->len; i++)
        if (fell_preprocessor_may_give(preprocessor, sources->pdata[i]))
            g_ptr_array_add(giving, (void *)((const fell_source *)sources->pdata[i])->name);
    if (giving->len == 0)
        return FELL_OK;

    g_autofree char *main_file = g_build_filename(l->desc->addon, "_main.cfg", NULL);
    if (g_file_test(main_file, G_FILE_TEST_IS_REGULAR))
        FELL_TRY(read_rules(l, preprocessor, main_file, false, texts));
    for (size_t i = 0, included = texts->len; included == 0 && i < giving->len; i++)
        if (strcmp(giving->pdata[i], main_file) != 0)
            FELL_TRY(read_rules(l, preprocessor, giving->pdata[i], false, texts));
    return FELL_OK;
}

static fell_status read_scenario(art_loader *l, GArray *texts)
{
    const fell_source *source;
    if (!l->desc->scenario)
        return FELL_OK;
    FELL_TRY(fell_preprocessor_read(l->art->addon, l->desc->scenario, &source, l->err));
    return fell_preprocessor_may_give(l->art->addon, source)
               ? read_rules(l, l->art->addon, l->desc->scenario, true, texts)
               : FELL_OK;
}

static fell_status load(art_loader *l, GArray *problems)
{
    fell_art *art = l->art;
    g_autofree char *data = g_canonicalize_filename(l->desc->data, NULL);
    g_autofree char *macros = g_build_filename(data, "core/terrain-graphics", NULL);
    g_autofree char *rules = g_strconcat(macros, ".cfg", NULL);
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(fell_rule_text));
    FELL_TRY(read_rules(l, art->core, macros, false, texts));
    FELL_TRY(read_rules(l, art->core, rules, false, texts));
    g_autofree char *colors = g_build_filename(data, "core/team-colors.cfg", NULL);
    if (g_file_test(colors, G_FILE_TEST_IS_REGULAR))
        FELL_TRY(read_rules(l, art->core, colors, false, texts));

    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(fell_rule_text));
    FELL_TRY(read_addon(l, own));
    g_array_prepend_vals(texts, own->data, own->len);
    FELL_TRY(read_scenario(l, texts));

    art->image_cache = fell_image_cache_create(
        list_image_folders(l, data), g_hash_table_ref(l->palettes), g_hash_table_ref(l->ranges));
    art->sprite_cache = fell_sprite_cache_create(art->image_cache);
    return fell_rule_table_bind(&art->table, texts, art->image_cache, problems, l->err);
}

fell_status fell_art_load(const fell_context *ctx, const fell_art_desc *desc, GArray *problems,
                          fell_art **art, fell_error *err)
{
    static const char *const wanted[] = {"[" RULE_TAG "]", NULL};
    fell_art *made = g_new0(fell_art, 1);
    if (desc->addon) {
        g_autofree char *addon = g_canonicalize_filename(desc->addon, NULL);
        made->root = g_file_test(addon, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&addon)
                                                            : g_path_get_dirname(addon);
    }

    fell_preprocessor_desc reading = {desc->macros, desc->data, .version = desc->version};
    made->core = fell_preprocessor_create(ctx, &reading);
    fell_preprocessor_define(made->core, "EDITOR");
    reading = (fell_preprocessor_desc){
        made->core,       desc->data,          .version = desc->version, .skims = true,
        .wanted = wanted, .addon = made->root, .problems = problems};
    made->addon = fell_preprocessor_create(ctx, &reading);

    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func(free_tree);
    g_autoptr(GTree) paths = g_tree_new_full(by_name, NULL, g_free, g_free);
    g_autoptr(GHashTable) palettes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const fell_status status =
        load(&(art_loader){made, desc, trees, paths, palettes, ranges, err}, problems);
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
    fell_preprocessor_destroy(art->addon);
    fell_preprocessor_destroy(art->core);
    g_free(art->root);
    g_free(art);
}
