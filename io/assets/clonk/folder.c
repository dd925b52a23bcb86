#include "assets/clonk/folder.h"

#include <fellmap/internal/scenario.h>

#include <string.h>

char *fell_folder_find(const char *folder, const char *name)
{
    g_autoptr(GPtrArray) paths = NULL;
    if (!folder || fell_folder_list(folder, &paths, NULL) != FELL_OK)
        return NULL;
    return g_strdup(fell_listing_find(paths, name));
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path =
        g_file_test(folder, G_FILE_TEST_IS_DIR) ? fell_folder_find(folder, name) : NULL;
    return path != NULL;
}

static bool may_exist(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) || fell_path_is_packed(path);
}

bool fell_path_is_map_script(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strcasecmp(name, "Map.c") == 0;
}

bool fell_path_stands_for_scenario(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return fell_path_is_map_script(path) || g_ascii_strcasecmp(name, "Scenario.txt") == 0;
}

bool fell_path_is_scenario(const char *path)
{
    return holds(path, "Scenario.txt") ||
           ((fell_path_is_group_of(path, 's') || fell_path_stands_for_scenario(path)) &&
            may_exist(path)) ||
           (fell_path_is_group_of(path, 'f') && fell_path_is_packed(path));
}

bool fell_path_is_materials(const char *path)
{
    return path &&
           (holds(path, "TexMap.txt") || (fell_path_is_group_of(path, 'g') && may_exist(path)));
}

char *fell_scenario_find_text(const char *scenario, bool prefers_script)
{
    g_autoptr(fell_groups) groups = fell_groups_take(NULL);
    g_autoptr(GPtrArray) listing = NULL;
    fell_groups_list(NULL, groups, scenario, &listing, NULL);
    const char *script = prefers_script ? fell_listing_find(listing, "Map.c") : NULL;
    return g_strdup(script ? script : fell_listing_find(listing, "Landscape.txt"));
}

/* As short as the scenario's own path allows, since messages show it. */
static char *parent_of(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    return g_path_is_absolute(path) ? g_steal_pointer(&parent) : fell_path_shorten(parent);
}

GPtrArray *fell_scenario_list_parents(const char *scenario)
{
    GPtrArray *parents = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = scenario; at;) {
        g_autofree char *parent = parent_of(at);
        g_autofree char *whole = g_canonicalize_filename(parent, NULL);
        at = fell_path_is_group_of(whole, 'f') || fell_path_is_group_of(whole, 's') ? parent : NULL;
        if (at)
            g_ptr_array_add(parents, g_steal_pointer(&parent));
    }
    return parents;
}

bool fell_clonk_is_data(const char *folder)
{
    g_autoptr(GPtrArray) paths = NULL;
    bool is_data = false;
    if (folder && fell_folder_list(folder, &paths, NULL) == FELL_OK)
        for (guint i = 0; i < paths->len; i++)
            is_data |= fell_path_is_group(paths->pdata[i]);

    const char *source_tree = fell_listing_find(paths, "planet");
    return is_data || (source_tree && holds(source_tree, "System.ocg"));
}

char *fell_clonk_user_folder(void)
{
    return g_build_filename(g_get_home_dir(), ".clonk", "openclonk", NULL);
}

static GPtrArray *list_data_folders(const char *named, const char *scenario)
{
    static const char *const systems[] = {"/usr/share/games/openclonk",
                                          "/usr/local/share/games/openclonk",
                                          "/Applications/OpenClonk.app/Contents/Resources"};
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    if (g_strcmp0(named, "none") == 0)
        return folders;
    if (named) {
        g_ptr_array_add(folders, g_strdup(named));
        g_ptr_array_add(folders, g_build_filename(named, "planet", NULL));
    }

    /* A scenario in a game's own folder, such as a source tree, is for that game. */
    g_autoptr(GPtrArray) parents = fell_scenario_list_parents(scenario);
    const char *outermost = parents->len > 0 ? parents->pdata[parents->len - 1] : scenario;
    g_autofree char *beside = outermost ? parent_of(outermost) : NULL;
    if (beside && holds(beside, "System.ocg") && holds(beside, "Objects.ocd"))
        g_ptr_array_add(folders, g_strdup(beside));

    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        g_ptr_array_add(folders, g_strdup(systems[i]));
    g_ptr_array_add(folders, fell_clonk_user_folder());
    if (beside)
        g_ptr_array_add(folders, g_steal_pointer(&beside));
    return folders;
}

/* Follows the names as far as plain folders go. What is packed is searched when it is read. */
static char *find_below(const char *folder, char *const *names)
{
    if (!*names)
        return g_strdup(folder);
    g_autofree char *next = fell_path_is_packed(folder) ? g_build_filename(folder, *names, NULL)
                                                        : fell_folder_find(folder, *names);
    return next ? find_below(next, names + 1) : NULL;
}

char *fell_clonk_find_data(const char *named, const char *scenario, const char *name)
{
    g_autoptr(GPtrArray) folders = list_data_folders(named, scenario);
    g_auto(GStrv) names = g_strsplit_set(name, "/\\", -1);
    char *found = NULL;
    for (guint i = 0; !found && i < folders->len; i++)
        found = find_below(folders->pdata[i], names);
    return found;
}
