/* Steps. Each blob has one owner: the index if it is current, else the step that would bring it
 * back. */
#include "formats/world/archive.h"

#include <fellmap/internal/history.h>

#include <string.h>

enum {
    HEAD_WORDS = 3, /* The time, the bytes and the number of changes. The label comes last. */
    CHANGE_WORDS = 4,
};

fell_status fell_step_load(fell_world *world, uint64_t number, fell_saved_step **step,
                           fell_error *err)
{
    g_autofree uint64_t *words = NULL;
    size_t size;
    FELL_TRY(fell_words_get(world, -(int64_t)number, &words, &size, err));
    if (size < HEAD_WORDS || words[2] > (size - HEAD_WORDS) / CHANGE_WORDS) {
        fell_blobs_damaged(world->blobs, "a step of its history makes no sense", err);
        return FELL_ERROR_INPUT;
    }

    const size_t count = (size_t)words[2];
    const uint64_t *at = words + HEAD_WORDS;
    const size_t letters = size - HEAD_WORDS - count * CHANGE_WORDS;
    *step = g_malloc0(sizeof **step + count * sizeof(fell_chunk_change) + letters + 1);

    fell_chunk_change *changes = (void *)(*step + 1);
    char *label = (char *)(changes + count);
    for (size_t i = 0; i < count; i++, at += CHANGE_WORDS)
        changes[i] = (fell_chunk_change){at[0],
                                         at[1],
                                         at[2],
                                         {(uint16_t)at[3], (uint16_t)(at[3] >> 16),
                                          (uint16_t)(at[3] >> 32), (uint16_t)(at[3] >> 48)}};

    for (size_t i = 0; i < letters; i++)
        label[i] = (char)at[i];
    **step = (fell_saved_step){{label, changes, count, 0}, (int64_t)words[0], words[1]};
    return FELL_OK;
}

static fell_status save_step(fell_world *world, const fell_archive_step *step, fell_error *err)
{
    const size_t count = step->count - step->lasting;
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t cost = 64 + count * sizeof(uint64_t);
    for (const fell_chunk_change *at = step->changes; at < step->changes + count; at++) {
        const fell_rect part = at->touched;
        const uint64_t touched = (uint64_t)part.x | (uint64_t)part.y << 16 |
                                 (uint64_t)part.width << 32 | (uint64_t)part.height << 48;
        g_array_append_vals(words, (uint64_t[]){at->key, at->before, at->after, touched},
                            CHANGE_WORDS);
        uint64_t bytes = 0;
        if (!fell_chunk_is_uniform(at->before))
            FELL_TRY(fell_blobs_measure(world->blobs, (int64_t)at->before, &bytes, err));
        cost += bytes;
    }

    for (const char *at = step->label; at && *at; at++)
        g_array_append_vals(words, &(uint64_t){(uint8_t)*at}, 1);
    g_array_prepend_vals(words,
                         (uint64_t[]){(uint64_t)(g_get_real_time() / G_USEC_PER_SEC), cost, count},
                         HEAD_WORDS);
    world->root.undo_bytes += cost;
    world->root.newest = ++world->root.position;
    return fell_words_put(world, -(int64_t)world->root.newest, words, err);
}

static fell_status erase(fell_world *world, fell_chunk_ref ref, fell_error *err)
{
    return fell_chunk_is_uniform(ref) ? FELL_OK : fell_blobs_erase(world->blobs, (int64_t)ref, err);
}

/* The oldest step that can be undone, or the newest that can be redone. */
static fell_status forget(fell_world *world, fell_direction would_go, fell_error *err)
{
    const uint64_t number = would_go == FELL_FORWARD ? world->root.newest-- : ++world->root.oldest;
    g_autofree fell_saved_step *saved = NULL;
    FELL_TRY(fell_step_load(world, number, &saved, err));
    for (size_t i = 0; i < saved->step.count; i++)
        FELL_TRY(erase(world,
                       would_go == FELL_FORWARD ? saved->step.changes[i].after
                                                : saved->step.changes[i].before,
                       err));
    world->root.undo_bytes -= would_go == FELL_FORWARD ? 0 : saved->bytes;
    return fell_blobs_erase(world->blobs, -(int64_t)number, err);
}

static fell_status forget_redo_steps(fell_world *world, fell_error *err)
{
    while (world->root.newest > world->root.position)
        FELL_TRY(forget(world, FELL_FORWARD, err));
    return FELL_OK;
}

static fell_status trim(fell_world *world, uint64_t limit, uint64_t kept, fell_error *err)
{
    while (world->root.undo_bytes > limit && world->root.position - world->root.oldest > kept)
        FELL_TRY(forget(world, FELL_BACKWARD, err));
    return FELL_OK;
}

/* Makes all changes last if `status` is FELL_OK, else none. */
static fell_status conclude(fell_world *world, fell_status status, fell_error *err)
{
    if (status == FELL_OK)
        status = world->bands ? fell_index_save(world, err)
                              : fell_blobs_damaged(world->blobs, "its root is lost", err);
    if (status == FELL_OK)
        status = fell_blobs_commit(world->blobs, err);
    if (status != FELL_OK) {
        fell_blobs_roll_back(world->blobs);
        fell_index_load(world, NULL);
    }
    g_clear_pointer(&world->near[FELL_BACKWARD], g_free);
    g_clear_pointer(&world->near[FELL_FORWARD], g_free);
    return status;
}

static fell_status apply(fell_world *world, const fell_archive_step *step, fell_direction direction,
                         fell_error *err)
{
    for (const fell_chunk_change *at = step->changes; at < step->changes + step->count; at++)
        FELL_TRY(fell_index_set(world, at->key, direction == FELL_FORWARD ? at->after : at->before,
                                err));
    return FELL_OK;
}

static fell_status commit(fell_world *world, const fell_archive_step *step, fell_error *err)
{
    FELL_TRY(apply(world, step, FELL_FORWARD, err));
    FELL_TRY(forget_redo_steps(world, err));
    FELL_TRY(save_step(world, step, err));
    for (size_t i = step->count - step->lasting; i < step->count; i++)
        FELL_TRY(erase(world, step->changes[i].before, err));
    return trim(world, world->root.undo_limit, 1, err);
}

fell_status fell_history_commit(void *self, const fell_archive_step *step, fell_error *err)
{
    return conclude(self, commit(self, step, err), err);
}

const fell_archive_step *fell_history_peek(void *self, fell_direction direction)
{
    fell_world *world = self;
    const uint64_t number = world->root.position + (direction == FELL_FORWARD);
    if (!world->near[direction] && number > world->root.oldest && number <= world->root.newest)
        fell_step_load(world, number, &world->near[direction], NULL);
    return world->near[direction] ? &world->near[direction]->step : NULL;
}

fell_status fell_history_travel(void *self, fell_direction direction, fell_error *err)
{
    fell_world *world = self;
    const fell_saved_step *saved = world->near[direction];
    world->root.position += direction == FELL_FORWARD ? 1 : UINT64_MAX;
    world->root.undo_bytes += direction == FELL_FORWARD ? saved->bytes : -saved->bytes;
    return conclude(world, apply(world, &saved->step, direction, err), err);
}

fell_status fell_history_clear(void *self, fell_error *err)
{
    const fell_status status = forget_redo_steps(self, err);
    FELL_TRY(conclude(self, status == FELL_OK ? trim(self, 0, 0, err) : status, err));
    fell_blobs_compact(((fell_world *)self)->blobs);
    return FELL_OK;
}

fell_status fell_world_limit_history(fell_map *map, uint64_t bytes, fell_error *err)
{
    fell_world *world = fell_map_archive(map);
    world->root.undo_limit = bytes;
    FELL_TRY(conclude(world, trim(world, bytes, 1, err), err));
    fell_blobs_compact(world->blobs);
    return FELL_OK;
}

fell_history fell_world_history(const fell_map *map)
{
    const fell_root *root = &((const fell_world *)fell_map_archive(map))->root;
    return (fell_history){(size_t)(root->newest - root->oldest),
                          (size_t)(root->position - root->oldest), root->undo_bytes,
                          root->undo_limit};
}

fell_status fell_world_history_step(const fell_map *map, size_t index, fell_history_step *step,
                                    fell_error *err)
{
    fell_world *world = fell_map_archive(map);
    g_autofree fell_saved_step *saved = NULL;
    FELL_TRY(fell_step_load(world, world->root.oldest + 1 + index, &saved, err));
    *step = (fell_history_step){.time = saved->time, .bytes = saved->bytes};
    g_strlcpy(step->label, saved->step.label, sizeof step->label);
    return FELL_OK;
}
