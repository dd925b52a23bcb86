#include "assets/wesnoth/wml/layout.h"

#include "base/file.h"

#include <string.h>

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+."

bool fell_folder_holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool lies_in(const char *folder, const char *parent_name)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *name = g_path_get_basename(parent);
    return strcmp(name, parent_name) == 0;
}

/* NULL if the folder has none. */
static char *read_main(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, FELL_MAIN_FILE, NULL);
    char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

/* A folder inside an add-on may have a _main.cfg too, which only lists its files. */
static bool is_whole_addon(const char *folder)
{
    g_autofree char *text = read_main(folder);
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *own = g_strconcat("add-ons/", name, NULL);
    return text &&
           (lies_in(folder, "add-ons") ||
            (strstr(text, own) && (strstr(text, "[campaign]") || strstr(text, "[binary_path]"))));
}

char *fell_addon_find_root(const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    char *root = NULL;
    for (char *slash; (slash = strrchr(folder, G_DIR_SEPARATOR)) != NULL && slash != folder;) {
        *slash = '\0';
        if (!fell_folder_holds(folder, FELL_MAIN_FILE))
            continue;
        if (fell_folder_holds(folder, "core/terrain.cfg"))
            return root && !g_str_has_suffix(root, "/core") ? root : (g_free(root), g_strdup(""));
        if (root && is_whole_addon(root))
            return root;
        g_free(root);
        root = g_strdup(folder);
    }
    return root;
}

bool fell_addon_has_campaign(const char *root, bool *has_multiplayer)
{
    g_autofree char *text = read_main(root);
    *has_multiplayer = text && strstr(text, "#ifdef MULTIPLAYER");
    return text && strstr(text, "[campaign]");
}

/* How strongly a mention such as "add-ons/Name/maps" speaks for that being the folder's name. */
static int weigh_mention(const char *root, const char *name, size_t length)
{
    g_autofree char *own = g_path_get_basename(root);
    if (strlen(own) == length && strncmp(own, name, length) == 0)
        return 1 << 20;
    if (name[length] != '/' || !strchr(NAME_LETTERS, name[length + 1]))
        return 1;
    g_autofree char *rest = g_strndup(name + length, strspn(name + length, NAME_LETTERS "/"));
    return strcmp(rest, "/" FELL_MAIN_FILE) != 0 && fell_folder_holds(root, rest) ? 2 : 0;
}

char *fell_addon_find_name(const char *root, const char *main_text)
{
    static const char *const shelves[] = {"add-ons", "campaigns"};
    g_autofree char *own = g_path_get_basename(root);
    if (lies_in(root, "add-ons"))
        return g_strconcat("add-ons/", own, NULL);
    if (strcmp(own, "multiplayer") == 0 && strstr(main_text, "{multiplayer/"))
        return g_steal_pointer(&own);

    char *best = NULL;
    int max = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shelves); i++) {
        for (const char *at = main_text; (at = strstr(at, shelves[i])) != NULL;) {
            const char *start = at;
            at += strlen(shelves[i]);
            const size_t length = *at == '/' ? strspn(at + 1, NAME_LETTERS) : 0;
            const int weight = length ? weigh_mention(root, at + 1, length) : 0;
            if (weight <= max)
                continue;
            max = weight;
            g_free(best);
            best = g_strndup(start, (size_t)(at + 1 + length - start));
        }
    }
    return best;
}

GPtrArray *fell_addon_find_shelves(const char *root)
{
    GPtrArray *shelves = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(shelves, g_path_get_dirname(root));

    /* A repository may hold further add-ons that build on its main one. */
    g_autofree char *outer = fell_addon_find_root(root);
    if (outer && *outer)
        g_ptr_array_add(shelves, g_path_get_dirname(outer));
    return shelves;
}

void fell_addon_list_files(const char *folder, bool descends, GPtrArray *paths)
{
    g_autoptr(GPtrArray) entries = NULL;
    fell_folder_list(folder, &entries, NULL);
    for (size_t i = 0; entries && i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        const bool is_art = fell_path_ends_in(entry, ".png") || fell_path_ends_in(entry, ".ogg") ||
                            fell_path_ends_in(entry, ".webp") || fell_path_ends_in(entry, ".map");
        if (fell_path_ends_in(entry, ".cfg") && g_file_test(entry, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_strdup(entry));
        else if (descends && !is_art && g_file_test(entry, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(entry, G_FILE_TEST_IS_SYMLINK) && !is_whole_addon(entry))
            fell_addon_list_files(entry, true, paths);
    }
}
