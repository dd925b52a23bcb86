/* Presents a world's blobs to the map model, and looks them over. */
#include "formats/world/archive.h"

#include <fellmap/internal/history.h>
#include <fellmap/internal/work.h>

#include <string.h>

static fell_chunk_ref new_ref(fell_world *world)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&world->lock);
    (void)locked;
    return world->root.next_id++;
}

static fell_status find(void *self, fell_chunk_key key, fell_chunk_ref *ref, fell_error *err)
{
    return fell_index_find(self, key, ref, err);
}

static fell_status read_chunk(void *self, fell_chunk_ref ref, fell_rect part, uint16_t *values,
                              size_t stride, fell_error *err)
{
    return fell_chunks_read(((fell_world *)self)->chunks, ref, part, values, stride, err);
}

static fell_status add_chunk(void *self, fell_plane plane, const uint16_t *values,
                             fell_chunk_ref *ref, fell_error *err)
{
    *ref = new_ref(self);
    return fell_chunks_write(((fell_world *)self)->chunks, *ref, plane, values, err);
}

static fell_status read_record(void *self, fell_chunk_ref ref, const fell_allocator *allocator,
                               fell_bytes *bytes, fell_error *err)
{
    g_autofree void *data = NULL;
    size_t size;
    FELL_TRY(fell_blobs_get(((fell_world *)self)->blobs, (int64_t)ref, FELL_MAX_BLOB_BYTES, &data,
                            &size, err));
    uint8_t *copy = allocator->resize(allocator->user, NULL, size + 1);
    if (!copy)
        return FELL_FAIL_MEMORY(err);
    *bytes = (fell_bytes){memcpy(copy, data, size), size};
    return FELL_OK;
}

static fell_status add_record(void *self, const void *data, size_t size, fell_chunk_ref *ref,
                              fell_error *err)
{
    if (size > FELL_MAX_BLOB_BYTES)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "a world holds at most %zu MiB of icons, or of routes",
                         FELL_MAX_BLOB_BYTES >> 20);
    *ref = new_ref(self);
    return fell_blobs_put(((fell_world *)self)->blobs, (int64_t)*ref, data, size, err);
}

static fell_status add_scratch(void *self, const void *data, size_t size, fell_chunk_ref *ref,
                               fell_error *err)
{
    return fell_spill_file_add(((fell_world *)self)->spill, data, size, ref, err);
}

static fell_status read_scratch(void *self, fell_chunk_ref ref, void *data, size_t size,
                                fell_error *err)
{
    return fell_spill_file_read(((fell_world *)self)->spill, ref, data, size, err);
}

static void drop(void *self, fell_chunk_ref ref)
{
    const fell_world *world = self;
    if (ref >= FELL_FIRST_SCRATCH)
        fell_spill_file_drop(world->spill, ref);
    else
        fell_blobs_erase(world->blobs, (int64_t)ref, NULL);
}

static void destroy(void *self)
{
    fell_world *world = self;
    fell_chunks_destroy(world->chunks);
    fell_blobs_close(world->blobs);
    fell_spill_file_destroy(world->spill);
    g_clear_pointer(&world->bands, g_hash_table_unref);
    g_free(world->near[FELL_BACKWARD]);
    g_free(world->near[FELL_FORWARD]);
    g_mutex_clear(&world->lock);
    g_free(world);
}

fell_status fell_world_attach(const fell_context *ctx, fell_blobs *blobs, const fell_map_desc *desc,
                              bool keeps_overviews, fell_map **map, fell_error *err)
{
    static const fell_archive_ops ops = {
        {find, read_chunk, add_chunk, read_record, add_record, drop, add_scratch, read_scratch},
        fell_history_commit,
        fell_history_peek,
        fell_history_travel,
        fell_history_clear,
        destroy};
    fell_world *world = g_memdup2(
        &(fell_world){blobs, fell_chunks_create(blobs), .spill = fell_spill_file_create()},
        sizeof *world);
    g_mutex_init(&world->lock);
    if (desc) {
        world->root = (fell_root){UINT16_MAX + 1, .undo_limit = desc->history_bytes
                                                                    ? desc->history_bytes
                                                                    : FELL_DEFAULT_HISTORY_BYTES};
        fell_index_start(world);
    }
    return fell_map_attach(ctx, (fell_archive){&ops, world, keeps_overviews}, desc, map, err);
}

bool fell_map_is_world(const fell_map *map)
{
    return fell_map_archive(map) != NULL;
}

fell_status fell_world_plane_bytes(const fell_map *map, fell_plane plane, uint64_t *bytes,
                                   fell_error *err)
{
    fell_world *world = fell_map_archive(map);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    FELL_TRY(fell_index_list(world, pairs, err));
    *bytes = 0;
    for (guint i = 0; i < pairs->len; i += 2) {
        const int key_space = fell_chunk_key_space(g_array_index(pairs, uint64_t, i));
        uint64_t size = 0;
        if (key_space < FELL_RECORD_KEY_SPACE && key_space % 8 == (int)plane)
            FELL_TRY(
                fell_blobs_measure(world->blobs, g_array_index(pairs, int64_t, i + 1), &size, err));
        *bytes += size;
    }
    return FELL_OK;
}

typedef struct verifier {
    fell_world *world;
    GArray *pairs;
} verifier;

static fell_status verify_blob(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const verifier *v = user;
    g_autofree void *data = NULL;
    size_t size;
    return fell_blobs_get(v->world->blobs, g_array_index(v->pairs, int64_t, 2 * item + 1),
                          FELL_MAX_BLOB_BYTES, &data, &size, err);
}

fell_status fell_world_verify(const fell_context *ctx, const fell_map *map, fell_error *err)
{
    fell_world *world = fell_map_archive(map);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    FELL_TRY(fell_blobs_check_pages(world->blobs, err));
    FELL_TRY(fell_index_list(world, pairs, err));
    for (uint64_t number = world->root.oldest + 1; number <= world->root.newest; number++) {
        g_autofree fell_saved_step *saved = NULL;
        FELL_TRY(fell_step_load(world, number, &saved, err));
        for (const fell_chunk_change *at = saved->step.changes;
             at < saved->step.changes + saved->step.count; at++) {
            const fell_chunk_ref kept = number > world->root.position ? at->after : at->before;
            if (!fell_chunk_is_uniform(kept))
                g_array_append_vals(pairs, (uint64_t[]){at->key, kept}, 2);
        }
    }

    return fell_work_run(
        ctx, &(fell_work){verify_blob, &(verifier){world, pairs}, pairs->len / 2, "verifying"},
        err);
}
