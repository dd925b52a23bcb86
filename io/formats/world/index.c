#include "formats/world/archive.h"

#include <string.h>

enum {
    ROOT_WORDS = sizeof(fell_root) / sizeof(uint64_t)
};

typedef struct pair {
    uint64_t key, ref;
} pair;

typedef struct band {
    uint64_t row;  /* A key without its column. */
    uint64_t id;   /* Of its blob, or 0. */
    GArray *pairs; /* By key. NULL until it is read. */
    bool is_changed;
} band;

fell_status fell_words_get(fell_world *world, int64_t id, uint64_t **words, size_t *count,
                           fell_error *err)
{
    void *data;
    FELL_TRY(fell_blobs_get(world->blobs, id, FELL_MAX_BLOB_BYTES, &data, count, err));
    *words = data;
    *count /= sizeof **words;
    for (size_t i = 0; i < *count; i++)
        (*words)[i] = GUINT64_FROM_LE((*words)[i]);
    return FELL_OK;
}

fell_status fell_words_put(fell_world *world, int64_t id, GArray *words, fell_error *err)
{
    for (guint i = 0; i < words->len; i++)
        g_array_index(words, uint64_t, i) = GUINT64_TO_LE(g_array_index(words, uint64_t, i));
    return fell_blobs_put(world->blobs, id, words->data, words->len * sizeof(uint64_t), err);
}

static void free_band(void *data)
{
    g_clear_pointer(&((band *)data)->pairs, g_array_unref);
    g_free(data);
}

static band *add_band(fell_world *world, uint64_t row, uint64_t id)
{
    band *made = g_memdup2(&(band){row, .id = id}, sizeof *made);
    g_hash_table_replace(world->bands, &made->row, made);
    return made;
}

void fell_index_start(fell_world *world)
{
    world->bands = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_band);
}

fell_status fell_index_load(fell_world *world, fell_error *err)
{
    g_autofree uint64_t *words = NULL;
    size_t count;
    g_clear_pointer(&world->bands, g_hash_table_unref);
    FELL_TRY(fell_words_get(world, 0, &words, &count, err));

    fell_root root = {0};
    memcpy(&root, words, MIN(count, ROOT_WORDS) * sizeof *words);
    if (fell_chunk_is_uniform(root.next_id) || root.next_id > INT64_MAX / 2 ||
        root.oldest > root.position || root.position > root.newest ||
        root.newest > root.next_id + INT32_MAX)
        return fell_blobs_damaged(world->blobs, "its root makes no sense", err);

    /* An id is never used twice, not even after a failed commit, since the cache may know it. */
    root.next_id = MAX(root.next_id, world->root.next_id);
    world->root = root;
    fell_index_start(world);
    for (size_t i = ROOT_WORDS; i + 1 < count; i += 2)
        add_band(world, words[i], words[i + 1]);
    return FELL_OK;
}

static fell_status read_band(fell_world *world, band *wanted, fell_error *err)
{
    g_autofree uint64_t *words = NULL;
    size_t count = 0;
    if (wanted->pairs)
        return FELL_OK;
    if (wanted->id)
        FELL_TRY(fell_words_get(world, (int64_t)wanted->id, &words, &count, err));
    wanted->pairs =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(pair)), words, (guint)count / 2);
    return FELL_OK;
}

/* `at` is where the key is, or belongs. */
static fell_status locate(fell_world *world, fell_chunk_key key, band **found, guint *at,
                          fell_error *err)
{
    const uint64_t row = key >> FELL_KEY_BITS;
    if (!world->bands)
        FELL_TRY(fell_index_load(world, err));
    *found = g_hash_table_lookup(world->bands, &row);
    *found = *found ? *found : add_band(world, row, 0);
    FELL_TRY(read_band(world, *found, err));
    *at = 0;
    for (guint end = (*found)->pairs->len; *at < end;) {
        const guint middle = (*at + end) / 2;
        if (g_array_index((*found)->pairs, pair, middle).key < key)
            *at = middle + 1;
        else
            end = middle;
    }
    return FELL_OK;
}

static bool holds(const band *in, guint at, fell_chunk_key key)
{
    return at < in->pairs->len && g_array_index(in->pairs, pair, at).key == key;
}

fell_status fell_index_find(fell_world *world, fell_chunk_key key, fell_chunk_ref *ref,
                            fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&world->lock);
    (void)locked;
    band *found;
    guint at;
    FELL_TRY(locate(world, key, &found, &at, err));
    *ref = holds(found, at, key) ? g_array_index(found->pairs, pair, at).ref : 0;
    return FELL_OK;
}

fell_status fell_index_set(fell_world *world, fell_chunk_key key, fell_chunk_ref ref,
                           fell_error *err)
{
    band *found;
    guint at;
    FELL_TRY(locate(world, key, &found, &at, err));
    if (holds(found, at, key))
        g_array_remove_index(found->pairs, at);
    if (ref)
        g_array_insert_vals(found->pairs, at, &(pair){key, ref}, 1);
    found->is_changed = true;
    return FELL_OK;
}

static fell_status save_band(fell_world *world, band *changed, fell_error *err)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(words, changed->pairs->data, 2 * changed->pairs->len);
    changed->id = changed->id ? changed->id : world->root.next_id++;
    changed->is_changed = false;
    return fell_words_put(world, (int64_t)changed->id, words, err);
}

static int by_row(const void *a, const void *b)
{
    return (((const band *)a)->row > ((const band *)b)->row) -
           (((const band *)a)->row < ((const band *)b)->row);
}

fell_status fell_index_save(fell_world *world, fell_error *err)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GList) bands = g_list_sort(g_hash_table_get_values(world->bands), by_row);
    for (const GList *at = bands; at; at = at->next) {
        band *each = at->data;
        if (each->is_changed)
            FELL_TRY(save_band(world, each, err));
        if (each->id)
            g_array_append_vals(words, (uint64_t[]){each->row, each->id}, 2);
    }
    return fell_words_put(world, 0, g_array_prepend_vals(words, &world->root, ROOT_WORDS), err);
}

fell_status fell_index_list(fell_world *world, GArray *pairs, fell_error *err)
{
    if (!world->bands)
        FELL_TRY(fell_index_load(world, err));
    g_autoptr(GList) bands = g_hash_table_get_values(world->bands);
    for (const GList *at = bands; at; at = at->next) {
        band *each = at->data;
        FELL_TRY(read_band(world, each, err));
        for (guint i = 0; i < each->pairs->len; i++)
            if (!fell_chunk_is_uniform(g_array_index(each->pairs, pair, i).ref))
                g_array_append_vals(pairs, &g_array_index(each->pairs, pair, i), 2);
    }
    return FELL_OK;
}

int64_t fell_index_count_blobs(const fell_world *world)
{
    int64_t count = 1;
    GHashTableIter all;
    g_hash_table_iter_init(&all, world->bands);
    for (const band *each; g_hash_table_iter_next(&all, NULL, (void **)&each);)
        count += each->id != 0;
    return count;
}
