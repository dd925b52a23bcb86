/** Work on whole maps, in memory that follows a block and not the map. */
#ifndef FELL_INTERNAL_BLOCKS_H
#define FELL_INTERNAL_BLOCKS_H

#include <fellmap/edit.h>

#define FELL_CHUNK_SIDE 256
#define FELL_CHUNK_VALUES ((size_t)FELL_CHUNK_SIDE * FELL_CHUNK_SIDE)

/** A plane cut along its chunks. The blocks at all four edges may be smaller than the rest. */
typedef struct fell_blocks {
    fell_rect bounds;
    fell_point corner; /**< Of the first block, before it is clipped. */
    int32_t side, columns, rows;
} fell_blocks;

/** `side` is a multiple of FELL_CHUNK_SIDE. With an `area`, only the blocks that touch it. */
FELL_API fell_blocks fell_view_blocks(const fell_view *view, fell_plane plane, int32_t side,
                                      const fell_rect *area);
/** Blocks count row by row. */
FELL_API fell_rect fell_block_at(const fell_blocks *blocks, size_t index);

/**
 * The block to work on at a `turn` below their count. This goes through a wide map in strips, so
 * that the chunks which a block shares with the row above are still cached.
 */
FELL_API size_t fell_blocks_in_turn(const fell_blocks *blocks, size_t turn);

static inline size_t fell_blocks_count(const fell_blocks *blocks)
{
    return (size_t)blocks->columns * (size_t)blocks->rows;
}

/** The block of a place that is in one. */
static inline size_t fell_blocks_find(const fell_blocks *blocks, int32_t x, int32_t y)
{
    return (size_t)((y - blocks->corner.y) / blocks->side) * (size_t)blocks->columns +
           (size_t)((x - blocks->corner.x) / blocks->side);
}

typedef struct fell_batch fell_batch;

typedef struct fell_pass {
    fell_blocks blocks;
    /** No two calls at once share a `worker`. The edit's view is as before the pass throughout. */
    fell_status (*run)(void *user, fell_batch *batch, size_t block, int worker, fell_error *err);
    void *user;
    const char *stage; /**< For progress reports; may be NULL. */
} fell_pass;

/** Runs all blocks on the context's threads. If one fails, the edit gets nothing of the pass. */
FELL_API fell_status fell_edit_pass(const fell_context *ctx, fell_edit *edit, const fell_pass *pass,
                                    fell_error *err);
/** Sets the batch's whole block in a plane, as far as the plane goes. Terrain must be interned. */
FELL_API fell_status fell_batch_put(fell_batch *batch, fell_plane plane, const uint16_t *values,
                                    size_t stride, fell_error *err);

/** Whether `area` is known to hold one value, without reading it. It may do so all the same. */
FELL_API bool fell_view_is_uniform(const fell_view *view, fell_plane plane, fell_rect area,
                                   uint16_t *value);

/**
 * Reads every `step`th value each way, where `step` is a power of two and `area` counts samples.
 * Samples past the plane's edges repeat the nearest. From a step of 8 on, a world file keeps them
 * ready, so the cost follows `area`.
 */
FELL_API fell_status fell_view_sample(const fell_view *view, fell_plane plane, int32_t step,
                                      fell_rect area, uint16_t *values, size_t stride,
                                      fell_error *err);

/** What a map holds besides planes and locations. Each is a run of bytes, which undo restores. */
typedef enum fell_record {
    FELL_RECORD_OBJECTS,
    FELL_RECORD_ROUTES,
    FELL_RECORD_WATERS,
    FELL_RECORD_TERRAIN,
    FELL_RECORD_SHEETS,
    FELL_RECORD_MAKER,  /**< The version of fellmap that made the file. */
    FELL_RECORD_MOTION, /**< See tracking.h. */
    FELL_RECORD_GEOREFERENCE,
    FELL_RECORD_GRAYS, /**< What the grays meant in the game's heightmap that the land came from. */
    FELL_RECORD_PAST_MOTION, /**< See tracking.h. */
    FELL_RECORD_LEVEL,       /**< See level.h: the file as the last of those edits left it. */
    FELL_RECORD_MOVES,       /**< See document.h: the placements that were moved one by one. */
    FELL_RECORD_COUNT,
} fell_record;

typedef struct fell_bytes {
    uint8_t *data;
    size_t size;
} fell_bytes;

FELL_API bool fell_view_has_record(const fell_view *view, fell_record record);
/** A record that is not there has a size of 0. */
FELL_API fell_status fell_view_record(const fell_view *view, fell_record record, fell_bytes *bytes,
                                      fell_error *err);
FELL_API void fell_view_release_record(const fell_view *view, fell_bytes *bytes);
/** A size of 0 removes it. */
FELL_API fell_status fell_edit_set_record(fell_edit *edit, fell_record record, const void *data,
                                          size_t size, fell_error *err);

/** Commits with the context's threads, progress and cancel, which pays after a large change. */
FELL_API fell_status fell_edit_commit_in(const fell_context *ctx, fell_edit *edit, fell_error *err);

/** Whether the last commit was an undo step. */
FELL_API bool fell_map_has_changed(const fell_map *map);

fell_status fell_edit_copy_records(fell_edit *edit, const fell_view *view, fell_record first,
                                   fell_record last, fell_error *err);
/** Gives a new map the palette of `view`, and its records from `first` to `last`. */
FELL_API fell_status fell_edit_copy_tables(fell_edit *edit, const fell_view *view,
                                           fell_record first, fell_record last, fell_error *err);
/** Copies all of `view` into a new map of its size, whose fill is the view's first entry. */
FELL_API fell_status fell_edit_copy(const fell_context *ctx, fell_edit *edit, const fell_view *view,
                                    fell_error *err);

/** The same for the part of its size that starts at `corner`. The records are not adapted. */
fell_status fell_edit_copy_part(const fell_context *ctx, fell_edit *edit, const fell_view *view,
                                fell_point corner, fell_error *err);

/** Makes a copy of all of `view`, without a history. */
FELL_API fell_status fell_view_copy(const fell_context *ctx, const fell_view *view, fell_map **map,
                                    fell_error *err);

#endif
