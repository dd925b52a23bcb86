#include "assets/wesnoth/locate.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/wesnoth.h>

#include <glib.h>
#include <string.h>

bool fell_folder_holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Numbers count by their value, so 1.16 is newer than 1.8. */
static bool is_newer(const char *path, const char *other)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *other_name = g_filename_display_name(other);
    g_autofree char *key = g_utf8_collate_key_for_filename(name, -1);
    g_autofree char *other_key = g_utf8_collate_key_for_filename(other_name, -1);
    return strcmp(key, other_key) > 0;
}

/* Follows `parts`, which may have wildcards, from `folder` to each folder that holds `inside`. */
static void find_newest(const char *folder, char *const *parts, const char *inside, char **newest)
{
    if (!*parts) {
        if (fell_folder_holds(folder, inside) && (!*newest || is_newer(folder, *newest))) {
            g_free(*newest);
            *newest = g_strdup(folder);
        }
        return;
    }
    if (!strchr(*parts, '*')) {
        g_autofree char *next = g_build_filename(folder, *parts, NULL);
        find_newest(next, parts + 1, inside, newest);
        return;
    }

    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *next = g_build_filename(folder, name, NULL);
        if (g_pattern_match_simple(*parts, name))
            find_newest(next, parts + 1, inside, newest);
    }
}

/*
 * The newest version in the first place that has any. A place starts at the root, at "~" for the
 * home folder or at "%" for the user's data folder. The list ends with NULL.
 */
static char *find_in(const char *const *places, const char *inside)
{
    char *newest = NULL;
    for (; *places && !newest; places++) {
        const char *start = "/";
        if (**places != '/')
            start = **places == '~' ? g_get_home_dir() : g_get_user_data_dir();
        g_auto(GStrv) parts = g_strsplit(*places, "/", -1);
        find_newest(start, parts + 1, inside, &newest);
    }
    return newest;
}

char *fell_wesnoth_user_folder(void)
{
    static const char *const places[] = {
        "%/wesnoth/1.*",
        "~/.config/wesnoth-1.*",
        "~/.var/app/org.wesnoth.Wesnoth/data/wesnoth/1.*",
        "~/Library/Application Support/Wesnoth_1.*",
        NULL,
    };
    char *used = find_in(places, ".");
    if (used)
        return used;

    /* The game has never run. Debian's build, which has the version in its paths, has its own
     * folder. */
    g_autofree char *debian =
        find_in((const char *[]){"/usr/share/games/wesnoth/1.*", NULL}, "data");
    return debian
               ? g_strconcat(g_get_home_dir(), "/.config/wesnoth-", strrchr(debian, '/') + 1, NULL)
               : NULL;
}

fell_status fell_wesnoth_find_data(const char *named, char **data, fell_error *err)
{
    static const char *const places[] = {
        "/usr/share/games/wesnoth/*/data",
        "/usr/share/games/wesnoth/data",
        "/usr/share/wesnoth/data",
        "/usr/local/share/wesnoth/data",
        "/var/lib/flatpak/app/org.wesnoth.Wesnoth/current/active/files/share/wesnoth/data",
        "%/flatpak/app/org.wesnoth.Wesnoth/current/active/files/share/wesnoth/data",
        "%/Steam/steamapps/common/wesnoth/data",
        "/Applications/*Wesnoth*.app/Contents/Resources/data",
        NULL,
    };

    *data = NULL;
    if (!named)
        *data = find_in(places, "core/terrain.cfg");
    else if (fell_folder_holds(named, "core/terrain.cfg"))
        *data = g_strdup(named);
    else if (fell_folder_holds(named, "data/core/terrain.cfg"))
        *data = g_build_filename(named, "data", NULL);
    else if (strcmp(named, "none") != 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' is not Wesnoth's data folder: it has no core/terrain.cfg", named);
    return FELL_OK;
}

/* A folder inside an add-on may have a _main.cfg too, so the outermost one counts. */
char *fell_wesnoth_find_addon(const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    char *root = NULL;
    for (char *slash; (slash = strrchr(folder, G_DIR_SEPARATOR)) != NULL && slash != folder;) {
        *slash = '\0';
        if (!fell_folder_holds(folder, "_main.cfg"))
            continue;
        if (fell_folder_holds(folder, "core/terrain.cfg"))
            return root && !g_str_has_suffix(root, "/core") ? root : (g_free(root), g_strdup(""));
        g_free(root);
        root = g_strdup(folder);
    }
    return root;
}
