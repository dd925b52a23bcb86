/** What a map needs of a file in order to live in it: a table from keys to bytes, with a history.
 */
#ifndef FELL_INTERNAL_ARCHIVE_H
#define FELL_INTERNAL_ARCHIVE_H

#include <fellmap/internal/blocks.h>

/**
 * Names a chunk. From the top bit down: 1 + its key space, then its row and its column, of 24 bits
 * each. Key spaces 0 to 7 are the planes. 8 to 15 and 16 to 23 are their overviews, which hold
 * every 8th and every 64th value each way, for zoomed-out pictures. The last one has the records.
 */
typedef uint64_t fell_chunk_key;

#define FELL_KEY_BITS 24
#define FELL_RECORD_KEY_SPACE 24
#define FELL_DEFAULT_HISTORY_BYTES (UINT64_C(256) << 20)

/** Immutable contents: up to UINT16_MAX a chunk's one value, above that a store's handle. */
typedef uint64_t fell_chunk_ref;

static inline bool fell_chunk_is_uniform(fell_chunk_ref ref)
{
    return ref <= UINT16_MAX;
}

static inline int fell_chunk_key_space(fell_chunk_key key)
{
    return (int)(key >> 2 * FELL_KEY_BITS) - 1;
}

typedef struct fell_chunk_change {
    fell_chunk_key key;
    fell_chunk_ref before, after;
    fell_rect touched; /**< From the chunk's corner. */
} fell_chunk_change;

typedef enum fell_direction {
    FELL_BACKWARD,
    FELL_FORWARD,
} fell_direction;

/** Access to chunks and records. All of these may run on several threads at once. */
typedef struct fell_chunk_ops {
    /** A key that was never committed gives 0. */
    fell_status (*find)(void *self, fell_chunk_key key, fell_chunk_ref *ref, fell_error *err);
    /** Copies part of a chunk that is not uniform. */
    fell_status (*read)(void *self, fell_chunk_ref ref, fell_rect part, uint16_t *values,
                        size_t stride, fell_error *err);
    /** Keeps a chunk that is not uniform. The caller commits it or drops it. */
    fell_status (*add)(void *self, fell_plane plane, const uint16_t *values, fell_chunk_ref *ref,
                       fell_error *err);
    /** The bytes come from `allocator`. */
    fell_status (*read_record)(void *self, fell_chunk_ref ref, const fell_allocator *allocator,
                               fell_bytes *bytes, fell_error *err);
    fell_status (*add_record)(void *self, const void *data, size_t size, fell_chunk_ref *ref,
                              fell_error *err);
    void (*drop)(void *self, fell_chunk_ref ref);
    /** Working data, which is never committed and need not outlast the program. */
    fell_status (*add_scratch)(void *self, const void *data, size_t size, fell_chunk_ref *ref,
                               fell_error *err);
    fell_status (*read_scratch)(void *self, fell_chunk_ref ref, void *data, size_t size,
                                fell_error *err);
} fell_chunk_ops;

typedef struct fell_archive_step {
    const char *label;
    const fell_chunk_change *changes;
    size_t count;
    size_t lasting; /**< So many of the last changes are made for good, and never undone. */
} fell_archive_step;

typedef struct fell_archive_ops {
    fell_chunk_ops chunk_ops;
    /** All or nothing: forgets the redo steps, takes `step` and appends it to the history. */
    fell_status (*commit)(void *self, const fell_archive_step *step, fell_error *err);
    /** The next step in that direction, or NULL. It lives until the history changes. */
    const fell_archive_step *(*peek)(void *self, fell_direction direction);
    fell_status (*travel)(void *self, fell_direction direction, fell_error *err);
    fell_status (*clear_history)(void *self, fell_error *err);
    void (*destroy)(void *self);
} fell_archive_ops;

typedef struct fell_archive {
    const fell_archive_ops *ops;
    void *self;
    bool keeps_overviews;
} fell_archive;

/**
 * Opens the map in the archive, or with a `desc` starts one in an empty archive. Takes the archive,
 * also on failure.
 */
FELL_API fell_status fell_map_attach(const fell_context *ctx, fell_archive archive,
                                     const fell_map_desc *desc, fell_map **map, fell_error *err);
/** The `self` of the map's archive, or NULL if the map is in memory. */
FELL_API void *fell_map_archive(const fell_map *map);

#endif
