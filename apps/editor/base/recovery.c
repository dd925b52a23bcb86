#include "base/recovery.h"

#include <glib/gstdio.h>

#define GROUP "Working copy"

enum {
    /* A new copy is not locked until it is complete. */
    GRACE_SECONDS = 3600
};

void origin_clear(recovery_origin *o)
{
    g_free(o->path);
    g_free(o->name);
    g_free(o->terrain);
    g_free(o->stamp);
    g_free(o->settings);
    g_free(o->moves);
    *o = (recovery_origin){0};
}

static char *folder_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "fellmap", "recovery", NULL);
}

static bool is_working_copy(const char *name)
{
    return g_str_has_suffix(name, RECOVERY_MAP) || g_str_has_suffix(name, RECOVERY_RECIPE) ||
           g_str_has_suffix(name, RECOVERY_DATABASE);
}

char *recovery_new_path(const char *extension)
{
    /* recovery_list would overlook any other. */
    g_assert(is_working_copy(extension));

    g_autofree char *folder = folder_path();
    g_autofree char *name = g_uuid_string_random();
    g_mkdir_with_parents(folder, 0700);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, name, extension, NULL);
}

static char *note_of(const char *copy)
{
    return g_strconcat(copy, ".ini", NULL);
}

/* Paths are bytes, and a key file holds UTF-8. */
static void put(GKeyFile *keys, const char *key, const char *bytes)
{
    g_autofree char *text = bytes ? g_uri_escape_string(bytes, "/:", TRUE) : NULL;
    if (text)
        g_key_file_set_string(keys, GROUP, key, text);
}

static char *get(GKeyFile *keys, const char *key)
{
    g_autofree char *text = g_key_file_get_string(keys, GROUP, key, NULL);
    return g_uri_unescape_string(text, NULL);
}

bool recovery_note(const char *copy, const recovery_origin *o, GError **error)
{
    g_autofree char *note = note_of(copy);
    if (!o) {
        g_remove(note);
        return true;
    }

    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_integer(keys, GROUP, "version", 1);
    put(keys, "path", o->path);
    put(keys, "name", o->name);
    put(keys, "terrain", o->terrain);
    put(keys, "stamp", o->stamp);
    put(keys, "settings", o->settings);
    put(keys, "moves", o->moves);
    g_key_file_set_integer_list(
        keys, GROUP, "motion",
        (int[]){o->motion.mirrored, o->motion.turns, o->motion.shift.x, o->motion.shift.y}, 4);
    return g_key_file_save_to_file(keys, note, error);
}

bool recovery_read(const char *copy, recovery_origin *o)
{
    g_autofree char *note = note_of(copy);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_load_from_file(keys, note, G_KEY_FILE_NONE, NULL);
    *o = (recovery_origin){.path = get(keys, "path"),
                           .name = get(keys, "name"),
                           .terrain = get(keys, "terrain"),
                           .stamp = get(keys, "stamp"),
                           .settings = get(keys, "settings"),
                           .moves = get(keys, "moves")};

    gsize count = 0;
    g_autofree int *motion = g_key_file_get_integer_list(keys, GROUP, "motion", &count, NULL);
    if (motion && count == 4)
        o->motion = (fell_motion){
            .mirrored = motion[0], .turns = motion[1], .shift = {motion[2], motion[3]}};
    return o->name != NULL;
}

int64_t recovery_time(const char *copy)
{
    GStatBuf info;
    return g_stat(copy, &info) == 0 ? info.st_mtime : 0;
}

char *recovery_prices_path(const char *copy)
{
    return g_strconcat(copy, "-prices", NULL);
}

static bool copy_file(const char *from, const char *to, GError **error)
{
    g_autoptr(GFile) source = g_file_new_for_path(from);
    g_autoptr(GFile) target = g_file_new_for_path(to);
    return g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error);
}

bool recovery_duplicate(const char *copy, const char *other, GError **error)
{
    g_autofree char *prices = recovery_prices_path(copy);
    g_autofree char *other_prices = recovery_prices_path(other);
    return copy_file(copy, other, error) &&
           (!g_file_test(prices, G_FILE_TEST_EXISTS) || copy_file(prices, other_prices, error));
}

void recovery_discard(const char *copy)
{
    g_autofree char *prices = recovery_prices_path(copy);
    g_autofree char *journal = g_strconcat(copy, "-journal", NULL);
    recovery_note(copy, NULL, NULL);
    g_remove(copy);
    g_remove(journal);
    g_remove(prices);
}

/* The writer of a world holds this lock for as long as it has it open. */
static bool is_in_use(const char *copy)
{
    fell_file_lock *lock = fell_file_lock_try(copy);
    const bool is_held = !lock;
    fell_file_lock_destroy(lock);
    return is_held;
}

static int compare_times(const void *a, const void *b)
{
    const int64_t one = recovery_time(*(char *const *)a);
    const int64_t other = recovery_time(*(char *const *)b);
    return (one < other) - (one > other);
}

GStrv recovery_list(void)
{
    GPtrArray *list = g_ptr_array_new();
    g_autofree char *folder = folder_path();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *copy = g_build_filename(folder, name, NULL);
        g_autofree char *note = note_of(copy);
        if (!is_working_copy(name) || is_in_use(copy) || !g_file_test(copy, G_FILE_TEST_EXISTS))
            continue;

        if (g_file_test(note, G_FILE_TEST_EXISTS))
            g_ptr_array_add(list, g_steal_pointer(&copy));
        else if (g_get_real_time() / G_USEC_PER_SEC - recovery_time(copy) > GRACE_SECONDS)
            recovery_discard(copy);
    }

    g_ptr_array_sort(list, compare_times);
    g_ptr_array_add(list, NULL);
    return (GStrv)g_ptr_array_free(list, FALSE);
}

char *recovery_find(const char *path, const char *extension)
{
    g_auto(GStrv) copies = recovery_list();
    char *found = NULL;
    for (char **copy = copies; path && *copy && !found; copy++) {
        recovery_origin o;
        if (recovery_read(*copy, &o) && g_str_has_suffix(*copy, extension) && o.path &&
            fell_path_is_same_file(o.path, path))
            found = g_strdup(*copy);
        origin_clear(&o);
    }
    return found;
}
