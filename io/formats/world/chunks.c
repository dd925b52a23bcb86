/*
 * A chunk's blob is all low bytes, all high bytes, and one byte for its coding. Heights are coded
 * as the error of left + up - upleft + bend, with the sign in the lowest bit.
 */
#include "formats/world/chunks.h"

#include <string.h>

enum {
    SIDE = FELL_CHUNK_SIDE,
    VALUES = SIDE * SIDE,
    LANES = 8, /* Values in a vector. */
    BLOB_BYTES = 2 * VALUES + 1,
    MAX_CACHED = 1280, /* 160 MiB: five rows of chunks of the widest map. */
    MIN_CACHED = 48,
};

enum {
    PLAIN,
    UNBENT, /* Only read. */
    PREDICTED
};

typedef struct cached {
    fell_chunk_ref ref;
    GList link;
    int readers;
    GMutex filling; /* So that only the first of several readers unpacks it. */
    bool is_filled;
    uint16_t values[VALUES];
} cached;

struct fell_chunks {
    fell_blobs *blobs;
    GMutex lock;
    GHashTable *by_ref;
    GQueue by_age;       /* The most recent first. */
    GHashTable *dropped; /* The refs that have left the cache before it was full. */
};

/* The rises from the left neighbor, in the last three rows. Each has zeros at both ends. */
typedef struct slope_rows {
    uint16_t rows[3][LANES + SIDE + LANES];
    uint16_t is_bent[SIDE]; /* A mask. There is no bend where neighbors are lacking. */
} slope_rows;

static void start_bending(slope_rows *slopes)
{
    memset(slopes->is_bent + 2, 0xFF, (SIDE - 3) * sizeof *slopes->is_bent);
}

/* The slope above, plus the bend: how it is changing from row to row, by the two rows above. */
static inline uint16_t predict(const uint16_t *up, const uint16_t *over, uint16_t is_bent)
{
    const uint16_t sum = (uint16_t)(up[-1] + up[1] - 2 * *over);
    const uint16_t bend = (uint16_t)(((uint16_t)(sum + 0x8002) >> 2) - 0x2000);
    return (uint16_t)(*up + (bend & is_bent));
}

static void encode_row(const uint16_t *restrict row, size_t y, slope_rows *slopes,
                       uint8_t *restrict low)
{
    uint16_t *restrict own = slopes->rows[y % 3] + LANES;
    const uint16_t *up = slopes->rows[(y + 2) % 3] + LANES;
    const uint16_t *over = slopes->rows[(y + 1) % 3] + LANES;
    own[0] = row[0];
    for (size_t x = 1; x < SIDE; x++)
        own[x] = (uint16_t)(row[x] - row[x - 1]);
    for (size_t x = 0; x < SIDE; x++) {
        const uint16_t error = (uint16_t)(own[x] - predict(up + x, over + x, slopes->is_bent[x]));
        const uint16_t code = (uint16_t)(error << 1 ^ -(error >> 15));
        low[x] = (uint8_t)code;
        low[VALUES + x] = (uint8_t)(code >> 8);
    }
}

static void encode(const uint16_t *values, uint8_t coding, uint8_t *restrict blob)
{
    blob[BLOB_BYTES - 1] = coding;
    if (coding == PLAIN) {
        for (size_t i = 0; i < VALUES; i++) {
            blob[i] = (uint8_t)values[i];
            blob[VALUES + i] = (uint8_t)(values[i] >> 8);
        }
        return;
    }

    slope_rows slopes = {0};
    for (size_t y = 0; y < SIDE; y++) {
        if (y == 2)
            start_bending(&slopes);
        encode_row(values + y * SIDE, y, &slopes, blob + y * SIDE);
    }
}

/* A prefix sum, by windows of LANES slopes, so that a vector depends only on the one before it. */
static void add_up(const uint16_t *restrict slopes, uint16_t *restrict row)
{
    uint16_t fours[SIDE + 4];
    for (ptrdiff_t x = 0; x < SIDE + 4; x++)
        fours[x] = (uint16_t)(slopes[x - 7] + slopes[x - 6] + slopes[x - 5] + slopes[x - 4]);
    uint16_t sums[LANES] = {0};
    for (size_t x = 0; x < SIDE; x += LANES) {
#pragma GCC unroll 1
        for (size_t i = 0; i < LANES; i++)
            row[x + i] = sums[i] = (uint16_t)(sums[i] + fours[x + i] + fours[x + i + 4]);
    }
}

static void decode_row(const uint8_t *restrict low, size_t y, slope_rows *slopes,
                       uint16_t *restrict row)
{
    uint16_t *restrict own = slopes->rows[y % 3] + LANES;
    const uint16_t *up = slopes->rows[(y + 2) % 3] + LANES;
    const uint16_t *over = slopes->rows[(y + 1) % 3] + LANES;
    for (size_t x = 0; x < SIDE; x++) {
        const uint16_t code = (uint16_t)(low[x] | low[VALUES + x] << 8);
        own[x] =
            (uint16_t)((code >> 1 ^ -(code & 1)) + predict(up + x, over + x, slopes->is_bent[x]));
    }
    add_up(own, row);
}

static void decode(const uint8_t *restrict blob, uint16_t *restrict values)
{
    const uint8_t coding = blob[BLOB_BYTES - 1];
    if (coding == PLAIN) {
        for (size_t i = 0; i < VALUES; i++)
            values[i] = (uint16_t)(blob[i] | blob[VALUES + i] << 8);
        return;
    }

    slope_rows slopes = {0};
    for (size_t y = 0; y < SIDE; y++) {
        if (y == 2 && coding != UNBENT)
            start_bending(&slopes);
        decode_row(blob + y * SIDE, y, &slopes, values + y * SIDE);
    }
}

static fell_status fill(const fell_chunks *chunks, cached *entry, fell_error *err)
{
    g_autofree void *data = NULL;
    size_t size;
    FELL_TRY(fell_blobs_get(chunks->blobs, (int64_t)entry->ref, BLOB_BYTES, &data, &size, err));

    const uint8_t *blob = data;
    if (size != BLOB_BYTES || blob[size - 1] > PREDICTED)
        return fell_blobs_damaged(chunks->blobs, "a chunk makes no sense", err);
    decode(blob, entry->values);
    entry->is_filled = true;
    return FELL_OK;
}

static cached *take_oldest(fell_chunks *chunks)
{
    for (GList *at = chunks->by_age.tail; at; at = at->prev) {
        cached *entry = at->data;
        if (g_atomic_int_get(&entry->readers) == 0) {
            g_hash_table_steal(chunks->by_ref, &entry->ref);
            g_queue_unlink(&chunks->by_age, at);
            return entry;
        }
    }
    return NULL;
}

/*
 * A world that is only read is mostly read once, and fresh memory costs as much as unpacking into
 * it. So its cache grows only for chunks that come back, as with the ghost entries of ARC.
 */
static cached *take_spare(fell_chunks *chunks, fell_chunk_ref ref, bool is_new)
{
    if (chunks->by_age.length >= MAX_CACHED)
        return take_oldest(chunks);
    if (is_new || chunks->by_age.length < MIN_CACHED || !fell_blobs_are_read_only(chunks->blobs) ||
        g_hash_table_remove(chunks->dropped, &ref))
        return NULL;

    cached *entry = take_oldest(chunks);
    if (entry)
        g_hash_table_add(chunks->dropped, g_memdup2(&entry->ref, sizeof entry->ref));
    return entry;
}

/* Counts the caller among its readers. NULL when memory runs out. */
static cached *acquire(fell_chunks *chunks, fell_chunk_ref ref, bool is_new)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&chunks->lock);
    (void)locked;
    cached *entry = g_hash_table_lookup(chunks->by_ref, &ref);
    if (entry) {
        g_queue_unlink(&chunks->by_age, &entry->link);
    } else {
        entry = take_spare(chunks, ref, is_new);
        if (!entry && (entry = g_try_new(cached, 1)) != NULL)
            g_mutex_init(&entry->filling);
        if (!entry)
            return NULL;
        entry->ref = ref;
        entry->link = (GList){.data = entry};
        entry->readers = 0;
        entry->is_filled = false;
        g_hash_table_insert(chunks->by_ref, &entry->ref, entry);
    }

    g_queue_push_head_link(&chunks->by_age, &entry->link);
    g_atomic_int_inc(&entry->readers);
    return entry;
}

fell_status fell_chunks_read(fell_chunks *chunks, fell_chunk_ref ref, fell_rect part,
                             uint16_t *values, size_t stride, fell_error *err)
{
    cached *entry = acquire(chunks, ref, false);
    if (!entry)
        return FELL_FAIL_MEMORY(err);
    g_mutex_lock(&entry->filling);
    const fell_status status = entry->is_filled ? FELL_OK : fill(chunks, entry, err);
    g_mutex_unlock(&entry->filling);
    const uint16_t *from = entry->values + (size_t)part.y * SIDE + part.x;
    for (size_t y = 0; status == FELL_OK && y < (size_t)part.height; y++)
        memcpy(values + y * stride, from + y * SIDE, (size_t)part.width * sizeof *values);
    g_atomic_int_add(&entry->readers, -1);
    return status;
}

/* Nobody else knows the ref yet. False when memory runs out. */
static bool keep(fell_chunks *chunks, fell_chunk_ref ref, const uint16_t *values)
{
    cached *entry = acquire(chunks, ref, true);
    if (!entry)
        return false;
    memcpy(entry->values, values, sizeof entry->values);
    entry->is_filled = true;
    g_atomic_int_add(&entry->readers, -1);
    return true;
}

fell_status fell_chunks_write(fell_chunks *chunks, fell_chunk_ref ref, fell_plane plane,
                              const uint16_t *values, fell_error *err)
{
    g_autofree uint8_t *blob = g_try_malloc(BLOB_BYTES);
    /* What was just written is mostly read again soon, but earthwork only by a later order. */
    if (!blob || (plane != FELL_PLANE_EARTHWORK && !keep(chunks, ref, values)))
        return FELL_FAIL_MEMORY(err);

    const bool is_predicted = plane == FELL_PLANE_HEIGHT || plane == FELL_PLANE_EARTHWORK;
    encode(values, is_predicted ? PREDICTED : PLAIN, blob);
    return (is_predicted ? fell_blobs_put_noise : fell_blobs_put)(chunks->blobs, (int64_t)ref, blob,
                                                                  BLOB_BYTES, err);
}

static void free_cached(void *entry)
{
    g_mutex_clear(&((cached *)entry)->filling);
    g_free(entry);
}

fell_chunks *fell_chunks_create(fell_blobs *blobs)
{
    fell_chunks *chunks = g_new0(fell_chunks, 1);
    chunks->blobs = blobs;
    chunks->by_ref = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_cached);
    chunks->dropped = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_mutex_init(&chunks->lock);
    return chunks;
}

void fell_chunks_destroy(fell_chunks *chunks)
{
    g_hash_table_unref(chunks->by_ref);
    g_hash_table_unref(chunks->dropped);
    g_mutex_clear(&chunks->lock);
    g_free(chunks);
}
