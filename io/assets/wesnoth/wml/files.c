#include "assets/wesnoth/wml/files.h"

#include <string.h>

#define ADDONS "add-ons/"

struct fell_wml_files {
    char *data, *root, *name;
    char **addons, **shelves;
    GMutex lock; /* For the two below. */
    GHashTable *sources, *marked;
};

static void free_source(void *data)
{
    fell_file_release(data);
    g_free(data);
}

fell_wml_files *fell_wml_files_create(const fell_wml_places *places)
{
    fell_wml_files *files = g_new(fell_wml_files, 1);
    *files = (fell_wml_files){
        .data = places->data ? g_canonicalize_filename(places->data, NULL) : NULL,
        .root = g_strdup(places->root),
        .name = g_strdup(places->name),
        .addons = g_strdupv((char **)places->addons),
        .shelves = g_strdupv((char **)places->shelves),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source),
        .marked = g_hash_table_new(NULL, NULL),
    };
    g_mutex_init(&files->lock);
    return files;
}

void fell_wml_files_destroy(fell_wml_files *files)
{
    if (!files)
        return;
    g_mutex_clear(&files->lock);
    g_hash_table_unref(files->marked);
    g_hash_table_unref(files->sources);
    g_strfreev(files->shelves);
    g_strfreev(files->addons);
    g_free(files->name);
    g_free(files->root);
    g_free(files->data);
    g_free(files);
}

fell_status fell_wml_files_read(const fell_context *ctx, fell_wml_files *files, const char *path,
                                const fell_source **source, fell_error *err)
{
    g_autofree char *name = g_canonicalize_filename(path, NULL);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&files->lock);
    (void)locked;
    *source = g_hash_table_lookup(files->sources, name);
    if (*source)
        return FELL_OK;

    fell_source read;
    FELL_TRY(fell_file_read(ctx, name, FELL_MAX_WML_BYTES, &read, err));
    fell_source *kept = g_memdup2(&read, sizeof read);
    g_hash_table_insert(files->sources, g_steal_pointer(&name), kept);
    *source = kept;
    return FELL_OK;
}

void fell_wml_files_put(fell_wml_files *files, const char *path, const fell_source *text)
{
    char *name = g_canonicalize_filename(path, NULL);
    fell_source *copy = g_new0(fell_source, 1);
    if (fell_file_copy(&(fell_source){name, text->text, text->size}, FELL_MAX_WML_BYTES, copy,
                       NULL) != FELL_OK)
        *copy = (fell_source){name, g_strdup(""), 0};
    g_hash_table_replace(files->sources, name, copy);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const fell_source *const *)a)->name, (*(const fell_source *const *)b)->name);
}

GPtrArray *fell_wml_files_list(fell_wml_files *files)
{
    GPtrArray *list = g_ptr_array_new();
    GHashTableIter each;
    g_mutex_lock(&files->lock);
    g_hash_table_iter_init(&each, files->sources);
    for (void *source; g_hash_table_iter_next(&each, NULL, &source);)
        g_ptr_array_add(list, source);
    g_mutex_unlock(&files->lock);
    g_ptr_array_sort(list, by_name);
    return list;
}

void fell_wml_files_mark(fell_wml_files *files, const fell_source *source)
{
    g_mutex_lock(&files->lock);
    g_hash_table_add(files->marked, (void *)source);
    g_mutex_unlock(&files->lock);
}

bool fell_wml_files_is_marked(fell_wml_files *files, const fell_source *source)
{
    g_mutex_lock(&files->lock);
    const bool is_marked = g_hash_table_contains(files->marked, source);
    g_mutex_unlock(&files->lock);
    return is_marked;
}

char *fell_wml_home(const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    char *own = g_path_get_dirname(folder);
    for (char *slash; (slash = strrchr(folder, G_DIR_SEPARATOR)) != NULL && slash != folder;) {
        const bool is_part = strcmp(slash + 1, "scenarios") == 0 || strcmp(slash + 1, "maps") == 0;
        *slash = '\0';
        if (is_part) {
            g_free(own);
            return g_steal_pointer(&folder);
        }
    }
    return own;
}

/* What follows `folder` in the path, or NULL if the path is not in it. */
static const char *part_inside(const char *path, const char *folder)
{
    const size_t length = folder ? strlen(folder) : 0;
    return folder && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/')
               ? path + length
               : NULL;
}

/* The folder of the add-on that `name` starts with, or NULL. */
static char *find_other_addon(const fell_wml_files *files, const char *name)
{
    g_autofree char *wanted = g_strndup(name, strcspn(name, "/"));
    for (char **addon = files->addons; addon && *addon; addon++) {
        g_autofree char *own = g_path_get_basename(*addon);
        if (strcmp(own, wanted) == 0)
            return g_strdup(*addon);
    }
    for (char **shelf = files->shelves; *wanted && shelf && *shelf; shelf++) {
        g_autofree char *folder = g_build_filename(*shelf, wanted, NULL);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

/* Where a path from the user's or the game's "data" leads, whether or not anything is there. */
static char *locate(const fell_wml_files *files, const char *from, const char *name, bool is_users)
{
    const bool is_addon = g_str_has_prefix(name, ADDONS);
    const char *own = part_inside(name, files->name);
    if (is_users != is_addon)
        return NULL;
    if (own)
        return g_build_filename(files->root, own, NULL);
    if (!is_addon && !g_str_has_prefix(name, "campaigns/"))
        return files->data ? g_build_filename(files->data, name, NULL) : NULL;

    const char *addon = strchr(name, '/') + 1;
    const char *rest = addon + strcspn(addon, "/");
    g_autofree char *start = g_strndup(name, (size_t)(rest - name));
    g_autofree char *folder = NULL;
    if (is_addon)
        folder = find_other_addon(files, addon);
    else if (files->data)
        folder = g_build_filename(files->data, start, NULL);
    if (folder && g_file_test(folder, G_FILE_TEST_IS_DIR))
        return g_build_filename(folder, rest, NULL);
    if (files->name || !from)
        return NULL;

    g_autofree char *home = files->root ? g_strdup(files->root) : fell_wml_home(from);
    return g_build_filename(home, rest, NULL);
}

static char *locate_include(const fell_wml_files *files, const char *from, const char *name)
{
    if (g_str_has_prefix(name, "./")) {
        g_autofree char *here = g_path_get_dirname(from);
        return g_build_filename(here, name + 2, NULL);
    }
    return locate(files, from, name + strspn(name, "~/"), *name == '~');
}

/* The game follows no ".." and no backslash. Takes `path`. */
static char *if_allowed(char *path, const char *name)
{
    if (path && *name && !strstr(name, "..") && !strchr(name, '\\') &&
        g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    g_free(path);
    return NULL;
}

char *fell_wml_files_find(const fell_wml_files *files, const char *from, const char *name)
{
    return if_allowed(locate_include(files, from, name), name);
}

char *fell_wml_files_find_binary(const fell_wml_files *files, const char *from, const char *name)
{
    const char *inside = part_inside(name + strspn(name, "/"), "data");
    if (!inside)
        return NULL;
    inside += strspn(inside, "/");
    return if_allowed(locate(files, from, inside, g_str_has_prefix(inside, ADDONS)), name);
}

char *fell_wml_files_name(const fell_wml_files *files, const char *path)
{
    const char *own = files->name ? part_inside(path, files->root) : NULL;
    if (own)
        return g_strconcat(g_str_has_prefix(files->name, ADDONS) ? "~" : "", files->name, own,
                           NULL);
    const char *in_game = part_inside(path, files->data);
    if (in_game)
        return g_strdup(in_game + (strchr(in_game + 1, '/') != NULL));

    for (char **shelf = files->shelves; shelf && *shelf; shelf++)
        if (part_inside(path, *shelf))
            return g_strconcat("~add-ons", part_inside(path, *shelf), NULL);
    g_autofree char *name = g_path_get_basename(path);
    return g_strconcat("./", name, NULL);
}

bool fell_wml_files_is_elsewhere(const fell_wml_files *files, const char *from, const char *name)
{
    g_autofree char *path = locate_include(files, from, name);
    const bool is_of_other = g_str_has_prefix(name + strspn(name, "~/"), ADDONS) && *name == '~';
    return !path && (is_of_other || g_str_has_prefix(name, "campaigns/") ||
                     (!files->data && *name != '~' && strchr(name, '/')));
}
