#include "assets/wesnoth/locate.h"

#include "assets/wesnoth/builtin.h"
#include "assets/wesnoth/wml/layout.h"
#include "assets/wesnoth/wml/preprocessor.h"

#include <string.h>
#include <zlib.h>

#define FLATPAK "org.wesnoth.Wesnoth"
#define DEBIAN_DATA "/share/games/wesnoth/1."
/* From this version on, what is worth sharing between computers is in a folder "sync". */
#define FIRST_WITH_SYNC "1.19"

/* Follows `parts`, which may have wildcards, from `folder` to each folder that holds `inside`. */
static void find_below(const char *folder, char *const *parts, const char *inside, GPtrArray *found)
{
    if (!*parts) {
        if (fell_folder_holds(folder, inside))
            g_ptr_array_add(found, g_strdup(folder));
        return;
    }
    if (!strchr(*parts, '*')) {
        g_autofree char *next = g_build_filename(folder, *parts, NULL);
        find_below(next, parts + 1, inside, found);
        return;
    }

    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *next = g_build_filename(folder, name, NULL);
        if (g_pattern_match_simple(*parts, name))
            find_below(next, parts + 1, inside, found);
    }
}

/* A place starts at the root, at "~" for the home folder or at "%" for the user's data folder. */
static GPtrArray *find_all(const char *const *places, const char *inside)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (; *places; places++) {
        const char *start = "/";
        if (**places != '/')
            start = **places == '~' ? g_get_home_dir() : g_get_user_data_dir();
        g_auto(GStrv) parts = g_strsplit(*places, "/", -1);
        find_below(start, parts + 1, inside, found);
    }
    return found;
}

/* The "1.18" of "1.18.5". */
static char *series_of(const char *version)
{
    const char *dot = strchr(version, '.');
    return g_strndup(version, dot ? (size_t)(dot + 1 - version) + strspn(dot + 1, G_CSET_DIGITS)
                                  : strlen(version));
}

static bool is_of_series(const char *version, const char *other)
{
    g_autofree char *first = series_of(version);
    g_autofree char *second = series_of(other);
    return strcmp(first, second) == 0;
}

/* The version that ends a folder's name, as in "wesnoth-1.18", or NULL. */
static char *version_in_name(const char *folder)
{
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    const char *name = strrchr(whole, G_DIR_SEPARATOR);
    const char *start = name + strcspn(name, G_CSET_DIGITS);
    return g_str_has_prefix(start, "1.") && !start[strspn(start, G_CSET_DIGITS ".")]
               ? g_strdup(start)
               : NULL;
}

/* The version that follows the first `label` near the start of a file, which may be gzipped. */
static char *version_in_file(const char *folder, const char *name, const char *label)
{
    enum {
        HEAD_BYTES = 1 << 16
    };
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gzFile file = gzopen(path, "rb");
    if (!file)
        return NULL;
    g_autofree char *head = g_malloc0(HEAD_BYTES + 1);
    gzread(file, head, *label == '<' ? HEAD_BYTES : 256);
    gzclose(file);

    const char *found = strstr(head, label);
    const char *start = found ? found + strlen(label) : "";
    return g_str_has_prefix(start, "1.") ? g_strndup(start, strspn(start, G_CSET_DIGITS "."))
                                         : NULL;
}

/* The game's data does not state its version, but each build ships a changelog or a list of
 * releases. */
static char *read_version(const char *data)
{
    g_autofree char *above = g_canonicalize_filename("..", data);
    g_autofree char *named = version_in_name(above);
    g_autofree char *debian =
        g_strdup_printf("../../../doc/wesnoth-%s-data/changelog.gz", named ? named : "");
    const char *const places[][2] = {
        {"changelog.md", "Version "},
        {debian, "Version "},
        {"../doc/wesnoth/changelog.md", "Version "},
        {"../metainfo/" FLATPAK ".appdata.xml", "<release version=\""},
    };
    char *version = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !version; i++)
        version = version_in_file(above, places[i][0], places[i][1]);
    if (version || named)
        return version ? version : g_steal_pointer(&named);
    return g_strdup(fell_folder_holds(data, "achievements.cfg") ? FELL_NEWEST_WESNOTH
                                                                : FELL_OLDEST_WESNOTH);
}

char *fell_wesnoth_find_version(const char *data, const char *asked)
{
    /* A series stands for its latest release that fellmap was compared with. */
    static const char *const latest[][2] = {{FELL_OLDEST_WESNOTH, "1.16.9"},
                                            {FELL_NEWEST_WESNOTH, "1.18.5"}};
    g_autofree char *whole = data ? g_canonicalize_filename(data, NULL) : NULL;
    g_autofree char *own = data ? read_version(whole) : g_strdup(FELL_NEWEST_WESNOTH);
    g_autofree char *series = series_of(own);
    const char *version = asked && strcmp(asked, series) != 0 ? asked : own;
    for (size_t i = 0; i < G_N_ELEMENTS(latest); i++)
        if (strcmp(version, latest[i][0]) == 0)
            return g_strdup(latest[i][1]);
    return g_strdup(version);
}

static char *find_newest_game(const char *asked)
{
    static const char *const places[] = {
        "/usr/share/games/wesnoth/*/data",
        "/usr/share/games/wesnoth/data",
        "/usr/share/wesnoth/data",
        "/usr/local/share/wesnoth/data",
        ("/var/lib/flatpak/app/" FLATPAK "/current/active/files/share/wesnoth/data"),
        ("%/flatpak/app/" FLATPAK "/current/active/files/share/wesnoth/data"),
        "%/Steam/steamapps/common/wesnoth/data",
        "~/.steam/steam/steamapps/common/wesnoth/data",
        "~/.var/app/com.valvesoftware.Steam/.local/share/Steam/steamapps/common/wesnoth/data",
        "/Applications/*Wesnoth*.app/Contents/Resources/data",
        NULL,
    };
    g_autoptr(GPtrArray) games = find_all(places, "core/terrain.cfg");
    if (games->len == 1 && !asked)
        return g_strdup(games->pdata[0]);

    const char *newest = NULL;
    g_autofree char *newest_version = NULL;
    for (guint i = 0; i < games->len; i++) {
        g_autofree char *version = read_version(games->pdata[i]);
        if ((asked && !is_of_series(version, asked)) ||
            (newest && fell_version_compare(version, newest_version) <= 0))
            continue;
        newest = games->pdata[i];
        g_free(newest_version);
        newest_version = g_steal_pointer(&version);
    }
    return g_strdup(newest);
}

fell_status fell_wesnoth_find_data(const char *named, const char *version, char **data,
                                   fell_error *err)
{
    *data = NULL;
    if (version && (!g_regex_match_simple("^1\\.[0-9]{2}(\\.[0-9]{1,3})?\\z", version, 0, 0) ||
                    fell_version_compare(version, FELL_OLDEST_WESNOTH) < 0)) {
        fell_error_set(err, FELL_ERROR_ARGUMENT,
                       "Wesnoth's version is " FELL_OLDEST_WESNOTH
                       " or later, as in " FELL_NEWEST_WESNOTH ", not '%s'",
                       version);
        fell_error_set_code(err, FELL_CODE_BAD_CHOICE);
        return FELL_ERROR_ARGUMENT;
    }

    if (!named)
        *data = find_newest_game(version);
    else if (fell_folder_holds(named, "core/terrain.cfg"))
        *data = g_strdup(named);
    else if (fell_folder_holds(named, "data/core/terrain.cfg"))
        *data = g_build_filename(named, "data", NULL);
    else if (strcmp(named, "none") != 0)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "'%s' is no game's data folder: it has neither Wesnoth's core/terrain.cfg "
                         "nor groups of Clonk",
                         named);
    return FELL_OK;
}

/* Each build has a folder of its own for each series. */
static char *own_user_folder(const char *data, const char *series)
{
    const char *home = g_get_home_dir();
    if (strstr(data, DEBIAN_DATA))
        return g_strconcat(home, "/.config/wesnoth-", series, NULL);
    if (strstr(data, "/" FLATPAK "/"))
        return g_strconcat(home, "/.var/app/" FLATPAK "/data/wesnoth/", series, NULL);
    if (strstr(data, "/com.valvesoftware.Steam/"))
        return g_strconcat(home, "/.var/app/com.valvesoftware.Steam/.local/share/wesnoth/", series,
                           NULL);
    if (strstr(data, ".app/Contents/"))
        return g_strconcat(home, "/Library/Application Support/Wesnoth_", series, NULL);
    return g_build_filename(g_get_user_data_dir(), "wesnoth", series, NULL);
}

char *fell_wesnoth_find_user_folder(const char *data, const char *asked)
{
    static const char *const places[] = {
        "%/wesnoth/1.*",
        "~/.config/wesnoth-1.*",
        ("~/.var/app/" FLATPAK "/data/wesnoth/1.*"),
        "~/Library/Application Support/Wesnoth_1.*",
        NULL,
    };
    g_autofree char *version =
        data || asked ? fell_wesnoth_find_version(data, asked) : g_strdup("0");
    g_autofree char *series = series_of(version);
    g_autofree char *whole = data ? g_canonicalize_filename(data, NULL) : NULL;
    g_autofree char *own = data ? own_user_folder(whole, series) : NULL;
    if (own && g_file_test(own, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&own);

    /* That game has never run. The folder of an older one is a leftover, but that of a newer one
     * belongs to a game that was not found. */
    g_autoptr(GPtrArray) folders = find_all(places, ".");
    const char *newest = own;
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *found = version_in_name(folders->pdata[i]);
        const int order = found ? fell_version_compare(found, series) : -1;
        if (order < 0 || (order > 0 && asked) || (order == 0 && newest != own))
            continue;
        newest = folders->pdata[i];
        g_free(series);
        series = g_steal_pointer(&found);
    }
    return g_strdup(newest);
}

static bool has_sync(const char *user_folder)
{
    g_autofree char *version = version_in_name(user_folder);
    return fell_folder_holds(user_folder, "sync") ||
           (version && fell_version_compare(version, FIRST_WITH_SYNC) >= 0);
}

char *fell_wesnoth_find_preferences(const char *user_folder)
{
    if (has_sync(user_folder))
        return g_build_filename(user_folder, "sync", "preferences", NULL);
    if (fell_folder_holds(user_folder, "preferences"))
        return g_build_filename(user_folder, "preferences", NULL);

    /* Unless a build has one folder for all, its preferences are among those of other programs. */
    g_autofree char *config = strstr(user_folder, "/" FLATPAK "/")
                                  ? g_canonicalize_filename("../../../config", user_folder)
                                  : g_strdup(g_get_user_config_dir());
    return fell_folder_holds(config, "wesnoth/preferences")
               ? g_build_filename(config, "wesnoth", "preferences", NULL)
               : g_build_filename(user_folder, "preferences", NULL);
}

char *fell_wesnoth_find_editor_folder(const char *user_folder)
{
    return g_build_filename(user_folder, has_sync(user_folder) ? "sync" : "", "editor", NULL);
}
