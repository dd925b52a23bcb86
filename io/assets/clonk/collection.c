/* Finding the scenarios of a game, and taking one out of it. */
#include "assets/clonk/folder.h"
#include "base/system.h"

#include <fellmap/internal/scenario.h>

#include <glib/gstdio.h>

/* Links in plain folders may lead in a circle. */
#define MAX_GROUP_DEPTH 16
#define MAX_ENTRY_BYTES ((size_t)256 << 20)

bool fell_path_is_scenario_folder(const char *path)
{
    return fell_path_is_group_of(path, 'f');
}

bool fell_path_names_scenario(const char *path)
{
    return fell_path_is_group_of(path, 's');
}

char *fell_clonk_installation(const char *game_data)
{
    g_autofree char *system = fell_clonk_find_data(game_data, NULL, "System.ocg");
    return system ? g_path_get_dirname(system) : NULL;
}

static void add_scenarios(fell_groups *groups, const char *folder, int depth, GPtrArray *found)
{
    g_autoptr(GPtrArray) paths = NULL;
    if (depth > MAX_GROUP_DEPTH || fell_groups_list(NULL, groups, folder, &paths, NULL) != FELL_OK)
        return;

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GPtrArray) inside = NULL;
        if (fell_path_is_scenario_folder(path)) {
            add_scenarios(groups, path, depth + 1, found);
        } else if (fell_path_names_scenario(path) &&
                   fell_groups_list(NULL, groups, path, &inside, NULL) == FELL_OK) {
            const char *script = fell_listing_find(inside, "Map.c");
            g_ptr_array_add(found, g_strdup(script ? script : path));
        }
    }
}

static int compare_paths(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

char **fell_scenarios_in(const char *folder)
{
    g_autoptr(fell_groups) groups = fell_groups_take(NULL);
    GPtrArray *found = g_ptr_array_new();
    add_scenarios(groups, folder, 0, found);

    g_ptr_array_sort(found, compare_paths);
    g_ptr_array_add(found, NULL);
    return (char **)g_ptr_array_free(found, FALSE);
}

typedef struct group_copier {
    const fell_context *ctx;
    fell_groups *groups;
} group_copier;

static fell_status copy_file(const group_copier *c, const char *path, const char *copy,
                             fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_groups_read(c->ctx, c->groups, path, MAX_ENTRY_BYTES, &source, err));
    const fell_status status = fell_file_write(copy, source.text, source.size, err);
    fell_file_release(&source);
    return status;
}

static fell_status copy_group(const group_copier *c, const char *group, const char *copy, int depth,
                              fell_error *err);

/* A file that the folder already has stays. */
static fell_status copy_into(const group_copier *c, const char *path, const char *folder, int depth,
                             fell_error *err)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autoptr(GPtrArray) inside = NULL;
    if (fell_groups_list(c->ctx, c->groups, path, &inside, NULL) == FELL_OK)
        return copy_group(c, path, copy, depth + 1, err);
    return g_file_test(copy, G_FILE_TEST_EXISTS) ? FELL_OK : copy_file(c, path, copy, err);
}

static fell_status copy_group(const group_copier *c, const char *group, const char *copy, int depth,
                              fell_error *err)
{
    if (depth > MAX_GROUP_DEPTH)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "the scenario's folders are more than %d deep",
                         MAX_GROUP_DEPTH);
    if (g_mkdir_with_parents(copy, 0777) != 0)
        return fell_file_fail(copy, "make", err);

    g_autoptr(GPtrArray) paths = NULL;
    FELL_TRY(fell_groups_list(c->ctx, c->groups, group, &paths, err));
    for (guint i = 0; i < paths->len; i++)
        FELL_TRY(copy_into(c, paths->pdata[i], copy, depth, err));
    return FELL_OK;
}

/* The game loads the definitions, scripts and materials of each folder that a scenario lies in. */
static fell_status copy_with_parents(const group_copier *c, const char *scenario, const char *copy,
                                     fell_error *err)
{
    FELL_TRY(copy_group(c, scenario, copy, 0, err));

    g_autoptr(GPtrArray) parents = fell_scenario_list_parents(scenario);
    for (guint i = 0; i < parents->len; i++) {
        g_autoptr(GPtrArray) paths = NULL;
        FELL_TRY(fell_groups_list(c->ctx, c->groups, parents->pdata[i], &paths, err));
        for (guint j = 0; j < paths->len; j++)
            if (fell_path_is_group_of(paths->pdata[j], 'd') ||
                fell_path_is_group_of(paths->pdata[j], 'g'))
                FELL_TRY(copy_into(c, paths->pdata[j], copy, 0, err));
    }
    return FELL_OK;
}

fell_status fell_scenario_copy(const fell_context *ctx, const char *scenario, const char *copy,
                               fell_error *err)
{
    g_autofree char *from = g_canonicalize_filename(scenario, NULL);
    g_autofree char *to = g_canonicalize_filename(copy, NULL);
    if (fell_path_is_below(to, from))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a scenario cannot be copied into itself");
    if (g_mkdir(to, 0777) != 0)
        return fell_file_fail(copy, "make", err);

    g_autoptr(fell_groups) groups = fell_groups_create_whole();
    const fell_status status = copy_with_parents(&(group_copier){ctx, groups}, from, to, err);
    if (status != FELL_OK)
        fell_system_remove_tree(to);
    return status;
}
