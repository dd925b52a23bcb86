#include "base/groups.h"

#include "base/packed.h"
#include "base/system.h"

#include <string.h>

typedef struct loaded_pack {
    char *path;
    fell_file_info info;
    GHashTable *entries;
    bool is_stale; /* It stays, since its listings may still be in use. */
} loaded_pack;

struct fell_groups {
    GMutex lock;
    GPtrArray *packs;
    bool keeps_all;
};

static void free_pack(void *data)
{
    loaded_pack *pack = data;
    g_hash_table_unref(pack->entries);
    g_free(pack->path);
    g_free(pack);
}

fell_groups *fell_groups_take(fell_groups *shared)
{
    if (shared)
        return g_atomic_rc_box_acquire(shared);

    fell_groups *groups = g_atomic_rc_box_new0(fell_groups);
    g_mutex_init(&groups->lock);
    groups->packs = g_ptr_array_new_with_free_func(free_pack);
    return groups;
}

fell_groups *fell_groups_create_whole(void)
{
    fell_groups *groups = fell_groups_take(NULL);
    groups->keeps_all = true;
    return groups;
}

static void clear_groups(void *data)
{
    fell_groups *groups = data;
    g_ptr_array_unref(groups->packs);
    g_mutex_clear(&groups->lock);
}

void fell_groups_drop(fell_groups *groups)
{
    if (groups)
        g_atomic_rc_box_release_full(groups, clear_groups);
}

void fell_groups_refresh(fell_groups *groups)
{
    g_mutex_lock(&groups->lock);
    for (guint i = 0; i < groups->packs->len; i++) {
        loaded_pack *pack = groups->packs->pdata[i];
        fell_file_info now;
        pack->is_stale |= !fell_system_stat(pack->path, &now) || now.size != pack->info.size ||
                          now.modified != pack->info.modified;
    }
    g_mutex_unlock(&groups->lock);
}

bool fell_path_is_group_of(const char *path, char kind)
{
    g_autofree char *name = g_path_get_basename(path);
    return fell_path_ends_in(name, (const char[]){'.', 'o', 'c', kind, '\0'}) ||
           fell_path_ends_in(name, (const char[]){'.', 'c', '4', kind, '\0'});
}

bool fell_path_is_group(const char *path)
{
    const char *kind = "sfdg";
    while (*kind && !fell_path_is_group_of(path, *kind))
        kind++;
    return *kind;
}

/* The length of the start of `path` that names a packed file, or 0. */
static size_t packed_part(const char *path)
{
    g_autofree char *start = g_strdup(path);
    for (char *slash; !g_file_test(start, G_FILE_TEST_EXISTS); *slash = '\0')
        if ((slash = strrchr(start, G_DIR_SEPARATOR)) == NULL)
            return 0;
    return fell_path_is_group(start) && g_file_test(start, G_FILE_TEST_IS_REGULAR) ? strlen(start)
                                                                                   : 0;
}

bool fell_path_is_packed(const char *path)
{
    return packed_part(path) > 0;
}

const char *fell_listing_find(const GPtrArray *paths, const char *name)
{
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const char *slash = strrchr(path, G_DIR_SEPARATOR);
        if (g_ascii_strcasecmp(slash ? slash + 1 : path, name) == 0)
            return path;
    }
    return NULL;
}

/* Finds a path as the listings spell it, without asking the file system. */
static const fell_packed_entry *find_loaded(const fell_groups *groups, const char *path,
                                            GHashTable **entries)
{
    for (guint i = groups->packs->len; i-- > 0;) {
        const loaded_pack *pack = groups->packs->pdata[i];
        *entries = pack->entries;
        if (!pack->is_stale && g_str_has_prefix(path, pack->path) &&
            g_hash_table_contains(pack->entries, path))
            return g_hash_table_lookup(pack->entries, path);
    }
    return NULL;
}

static fell_status load_pack(const fell_context *ctx, fell_groups *groups, const char *path,
                             fell_error *err)
{
    loaded_pack pack = {0};
    fell_system_stat(path, &pack.info);
    FELL_TRY(fell_packed_read(ctx, path, groups->keeps_all, &pack.entries, err));
    pack.path = g_strdup(path);
    g_ptr_array_add(groups->packs, g_memdup2(&pack, sizeof pack));
    return FELL_OK;
}

/* `entry` becomes NULL for a path that has nothing to do with a packed file. */
static fell_status find_entry(const fell_context *ctx, fell_groups *groups, const char *path,
                              const fell_packed_entry **entry, fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&groups->lock);
    (void)locked;
    GHashTable *entries = NULL;
    *entry = find_loaded(groups, path, &entries);
    const size_t outer = *entry ? 0 : packed_part(path);
    if (outer == 0)
        return FELL_OK;

    g_autofree char *file = g_strndup(path, outer);
    if (!find_loaded(groups, file, &entries))
        FELL_TRY(load_pack(ctx, groups, file, err));
    *entry = find_loaded(groups, file, &entries);

    g_auto(GStrv) names = g_strsplit(path + outer, G_DIR_SEPARATOR_S, -1);
    for (char **name = names; *name; name++) {
        if (!**name || strcmp(*name, ".") == 0)
            continue;
        const char *found = fell_listing_find((*entry)->paths, *name);
        if (!found) {
            fell_suggestion suggestion = {.word = *name};
            for (guint i = 0; (*entry)->paths && i < (*entry)->paths->len; i++)
                fell_suggestion_offer(&suggestion,
                                      strrchr((*entry)->paths->pdata[i], G_DIR_SEPARATOR) + 1);
            fell_error_set(err, FELL_ERROR_IO, "this packed group has no '%s'", *name);
            fell_error_set_file(err, (*entry)->path);
            if (suggestion.best)
                fell_error_hint(err, "did you mean '%s'?", suggestion.best);
            return FELL_ERROR_IO;
        }
        *entry = g_hash_table_lookup(entries, found);
    }
    return FELL_OK;
}

static fell_status refuse_entry(const char *path, const char *cause, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT, "%s", cause);
    fell_error_set_file(err, path);
    return FELL_ERROR_INPUT;
}

fell_status fell_groups_list(const fell_context *ctx, fell_groups *groups, const char *path,
                             GPtrArray **paths, fell_error *err)
{
    const fell_packed_entry *entry;
    *paths = NULL;
    FELL_TRY(find_entry(ctx, groups, path, &entry, err));
    if (!entry)
        return fell_folder_list(path, paths, err);
    if (!entry->paths)
        return refuse_entry(path, "this is a file, and not a group", err);

    *paths = g_ptr_array_ref(entry->paths);
    return FELL_OK;
}

fell_status fell_groups_read(const fell_context *ctx, fell_groups *groups, const char *path,
                             size_t limit, fell_source *source, fell_error *err)
{
    g_autoptr(fell_groups) own = fell_groups_take(groups);
    const fell_packed_entry *entry;
    *source = (fell_source){.name = path};
    FELL_TRY(find_entry(ctx, own, path, &entry, err));
    if (!entry)
        return fell_file_read(ctx, path, limit, source, err);
    if (!entry->bytes)
        return refuse_entry(path,
                            entry->paths ? "this is a packed group, and not a file"
                                         : "of a packed group, fellmap reads only the scripts, "
                                           "texts, maps and materials",
                            err);

    return fell_file_copy(&(fell_source){path, entry->bytes, entry->size}, limit, source, err);
}

fell_status fell_file_unpack(const char *path, size_t limit, const char *copy, fell_error *err)
{
    fell_source source;
    FELL_TRY(fell_groups_read(NULL, NULL, path, limit, &source, err));
    const fell_status status = fell_file_write(copy, source.text, source.size, err);
    fell_file_release(&source);
    return status;
}
