/*
 * A world among its blobs. Blob 0 is the root, blob -n the nth step, and the others are bands,
 * chunks and records. docs/world-format.md describes them.
 */
#ifndef FELL_IO_FORMATS_WORLD_ARCHIVE_H
#define FELL_IO_FORMATS_WORLD_ARCHIVE_H

#include "formats/world/chunks.h"
#include "formats/world/spill_file.h"

#define FELL_MAX_BLOB_BYTES ((size_t)512 << 20)

typedef struct fell_root {
    uint64_t next_id;
    uint64_t oldest, position,
        newest; /* Steps oldest+1..position are done, and later ones undone. */
    uint64_t undo_bytes, undo_limit;
} fell_root;

typedef struct fell_saved_step {
    fell_archive_step step;
    int64_t time;
    uint64_t bytes; /* What forgetting it would free while it can be undone. */
} fell_saved_step;

typedef struct fell_world {
    fell_blobs *blobs;
    fell_chunks *chunks;
    fell_spill_file *spill;
    GMutex lock; /* For the bands and the next id. */
    fell_root root;
    GHashTable *bands;        /* NULL if a failure has left the root unknown. */
    fell_saved_step *near[2]; /* For each direction, once asked for. */
} fell_world;

/* Takes `blobs`. */
fell_status fell_world_attach(const fell_context *ctx, fell_blobs *blobs, const fell_map_desc *desc,
                              bool keeps_overviews, fell_map **map, fell_error *err);

/* A blob of little-endian 64-bit words. Free them with g_free. */
fell_status fell_words_get(fell_world *world, int64_t id, uint64_t **words, size_t *count,
                           fell_error *err);
/* Spoils the words. */
fell_status fell_words_put(fell_world *world, int64_t id, GArray *words, fell_error *err);

/* The index from keys to refs. Each row of a key space is a band, read when it is first needed. */
void fell_index_start(fell_world *world);
fell_status fell_index_load(fell_world *world, fell_error *err);
fell_status fell_index_find(fell_world *world, fell_chunk_key key, fell_chunk_ref *ref,
                            fell_error *err);
fell_status fell_index_set(fell_world *world, fell_chunk_key key, fell_chunk_ref ref,
                           fell_error *err);
/* Writes the changed bands and the root. */
fell_status fell_index_save(fell_world *world, fell_error *err);
/* Lists a key and its ref for each blob in use. */
fell_status fell_index_list(fell_world *world, GArray *pairs, fell_error *err);

/* How many blobs hold the index itself, with the root. */
int64_t fell_index_count_blobs(const fell_world *world);

/* Sees to it that SQLite rolls back no journal but the file's own. Call it before opening the file.
 */
fell_status fell_world_check_journal(const fell_context *ctx, const char *path, fell_error *err);

/* Free it with g_free. */
fell_status fell_step_load(fell_world *world, uint64_t number, fell_saved_step **step,
                           fell_error *err);

fell_status fell_history_commit(void *self, const fell_archive_step *step, fell_error *err);
const fell_archive_step *fell_history_peek(void *self, fell_direction direction);
fell_status fell_history_travel(void *self, fell_direction direction, fell_error *err);
fell_status fell_history_clear(void *self, fell_error *err);

#endif
