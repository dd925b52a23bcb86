/*
 * SQLite rolls back whichever journal lies beside a file, and a journal does not say which file it
 * came from. Applied to a backup that was restored after a crash, it destroys the backup.
 *
 * But a journal is needed only by a file that is half written. So if the file is whole as it is,
 * the journal is removed: it is another copy's, or its commit had not begun or was complete.
 */
#include "base/file.h"
#include "base/system.h"
#include "formats/world/archive.h"

#include <fellmap/internal/history.h>

#include <glib/gstdio.h>

static fell_status refuse_mixture(fell_error *err)
{
    return FELL_FAIL(err, FELL_ERROR_INPUT, "the world is half written");
}

/* Counts the blobs that a step owns. The index must be as the steps beside the position leave it.
 */
static fell_status check_step(fell_world *world, uint64_t number, GHashTable *owned,
                              fell_error *err)
{
    g_autofree fell_saved_step *saved = NULL;
    FELL_TRY(fell_step_load(world, number, &saved, err));

    const bool is_done = number <= world->root.position;
    const bool is_adjacent = number == world->root.position || number == world->root.position + 1;
    for (const fell_chunk_change *at = saved->step.changes;
         at < saved->step.changes + saved->step.count; at++) {
        const fell_chunk_ref kept = is_done ? at->before : at->after;
        if (!fell_chunk_is_uniform(kept))
            g_hash_table_add(owned, g_memdup2(&kept, sizeof kept));

        fell_chunk_ref current = 0;
        if (is_adjacent)
            FELL_TRY(fell_index_find(world, at->key, &current, err));
        if (is_adjacent && current != (is_done ? at->after : at->before))
            return refuse_mixture(err);
    }
    return FELL_OK;
}

/* Blobs of two commits may each be sound. Then the index and the steps disagree, or a blob is left
 * over. */
static fell_status check_one_commit(fell_world *world, fell_error *err)
{
    g_autoptr(GHashTable) owned = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    FELL_TRY(fell_index_list(world, pairs, err));
    for (guint i = 1; i < pairs->len; i += 2) {
        if (g_array_index(pairs, uint64_t, i) >= world->root.next_id)
            return refuse_mixture(err);
        g_hash_table_add(owned, g_memdup2(&g_array_index(pairs, uint64_t, i), sizeof(uint64_t)));
    }
    for (uint64_t number = world->root.oldest + 1; number <= world->root.newest; number++)
        FELL_TRY(check_step(world, number, owned, err));

    int64_t count;
    FELL_TRY(fell_blobs_count(world->blobs, &count, err));
    const int64_t steps = (int64_t)(world->root.newest - world->root.oldest);
    return count == g_hash_table_size(owned) + steps + fell_index_count_blobs(world)
               ? FELL_OK
               : refuse_mixture(err);
}

static fell_status check_whole(const fell_context *ctx, const char *path, fell_error *err)
{
    fell_blobs *blobs;
    fell_map *map;
    FELL_TRY(fell_blobs_open(ctx, path, path, FELL_BLOBS_INSPECT, &blobs, err));
    FELL_TRY(fell_world_attach(ctx, blobs, NULL, true, &map, err));

    fell_status status = check_one_commit(fell_map_archive(map), err);
    if (status == FELL_OK)
        status = fell_world_verify(ctx, map, err);
    fell_map_destroy(map);
    return status;
}

fell_status fell_world_check_journal(const fell_context *ctx, const char *path, fell_error *err)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !fell_system_can_write(path) ||
        !fell_blobs_have_hot_journal(path))
        return FELL_OK;

    /* Another program may be doing the same. */
    g_autoptr(fell_file_lock) lock = NULL;
    FELL_TRY(fell_file_lock_take(ctx, path, "world", &lock, err));
    if (!fell_blobs_have_hot_journal(path))
        return FELL_OK;

    const fell_status status = check_whole(ctx, path, err);
    if (status != FELL_OK)
        return status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT ? FELL_OK : status;

    /* The last commit may not have reached the disk yet. */
    g_autofree char *real = fell_system_real_path(path);
    g_autofree char *journal = g_strconcat(real ? real : path, "-journal", NULL);
    if (!fell_system_sync(fell_file_lock_descriptor(lock)) || g_unlink(journal) != 0)
        return fell_file_fail(journal, "remove", err);
    return FELL_OK;
}
