/* The file is read for each question, so that several editors can run at once. */
#include "base/preferences.h"

#define GROUP "Editor"

fell_assets_desc preferred_assets;

static char *file_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "fellmap", "editor.ini", NULL);
}

static GKeyFile *load(void)
{
    GKeyFile *keys = g_key_file_new();
    g_autofree char *path = file_path();
    g_key_file_load_from_file(keys, path, G_KEY_FILE_KEEP_COMMENTS, NULL);
    return keys;
}

static void save(GKeyFile *keys)
{
    g_autofree char *path = file_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0700);
    g_key_file_set_integer(keys, GROUP, "version", 1);
    if (!g_key_file_save_to_file(keys, path, &error))
        g_printerr("fellmap-editor: cannot save the preferences: %s\n", error->message);
}

GStrv preferences_list(const char *key)
{
    g_autoptr(GKeyFile) keys = load();
    GStrv list = g_key_file_get_string_list(keys, GROUP, key, NULL, NULL);
    return list ? list : g_new0(char *, 1);
}

void preferences_set_listed(const char *key, const char *item, bool is_listed)
{
    if (!g_utf8_validate(item, -1, NULL))
        return;
    g_auto(GStrv) old = preferences_list(key);
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    if (is_listed)
        g_ptr_array_add(list, (char *)item);
    for (char **other = old; *other; other++)
        if (!g_str_equal(*other, item))
            g_ptr_array_add(list, *other);

    const gsize count = list->len;
    g_ptr_array_add(list, NULL);
    g_autoptr(GKeyFile) keys = load();
    g_key_file_set_string_list(keys, GROUP, key, (const char *const *)list->pdata, count);
    save(keys);
}

char *preferences_text(const char *key)
{
    g_autoptr(GKeyFile) keys = load();
    return g_key_file_get_string(keys, GROUP, key, NULL);
}

void preferences_set_text(const char *key, const char *text)
{
    g_autoptr(GKeyFile) keys = load();
    g_key_file_set_string(keys, GROUP, key, text);
    save(keys);
}

static char *terrain_key(const char *map_path)
{
    g_autofree char *whole = g_canonicalize_filename(map_path, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, whole, -1);
    return g_strconcat("terrain-", sum, NULL);
}

char *preferences_terrain(const char *map_path)
{
    g_autofree char *key = terrain_key(map_path);
    return preferences_text(key);
}

void preferences_set_terrain(const char *map_path, const char *terrain)
{
    if (!terrain || !g_path_is_absolute(terrain) || !g_utf8_validate(terrain, -1, NULL))
        return;

    g_autofree char *key = terrain_key(map_path);
    preferences_set_text(key, terrain);
}

fell_assets_desc preferred_assets_with(const char *terrain)
{
    fell_assets_desc desc = preferred_assets;
    desc.terrain = terrain;
    return desc;
}
