/*
 * A chunk's blob is all low bytes, all high bytes, and one byte for its coding. Heights are coded
 * as the error of left + up - upleft + bend, with the sign in the lowest bit.
 */
#include "formats/world/chunks.h"

#include <string.h>

enum {
    SIDE = FELL_CHUNK_SIDE,
    VALUES = SIDE * SIDE,
    BLOB_BYTES = 2 * VALUES + 1,
    MAX_CACHED = 1280, /* 160 MiB: five rows of chunks of the widest map. */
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
    GQueue by_age; /* The most recent first. */
};

/* How the eastward slope is changing from row to row, by the two above; 0 where they are lacking.
 */
static void find_bends(const uint16_t *values, size_t start, uint16_t *restrict bends)
{
    memset(bends, 0, SIDE * sizeof *bends);
    if (start < 2 * SIDE)
        return;
    const uint16_t *up = values + start - SIDE;
    const uint16_t *over = up - SIDE;
    for (size_t x = 2; x < SIDE - 1; x++) {
        const uint16_t sum =
            (uint16_t)(up[x - 1] - up[x - 2] + up[x + 1] - up[x] - 2 * (over[x] - over[x - 1]));
        bends[x] = (uint16_t)(((uint16_t)(sum + 0x8002) >> 2) - 0x2000);
    }
}

static void encode_row(const uint16_t *restrict row, const uint16_t *restrict above,
                       const uint16_t *restrict bends, uint16_t *restrict codes)
{
    uint16_t rises[SIDE + 1];
    rises[0] = 0;
    for (size_t x = 0; x < SIDE; x++)
        rises[x + 1] = (uint16_t)(row[x] - above[x]);
    for (size_t x = 0; x < SIDE; x++) {
        const uint16_t error = (uint16_t)(rises[x + 1] - rises[x] - bends[x]);
        codes[x] = (uint16_t)(error << 1 ^ -(error >> 15));
    }
}

static const uint16_t zeros[SIDE];

static void encode(const uint16_t *values, uint8_t coding, uint8_t *restrict blob)
{
    for (size_t start = 0; start < VALUES; start += SIDE) {
        uint16_t codes[SIDE];
        uint16_t bends[SIDE];
        if (coding == PREDICTED) {
            find_bends(values, start, bends);
            encode_row(values + start, start ? values + start - SIDE : zeros, bends, codes);
        } else {
            memcpy(codes, values + start, sizeof codes);
        }
        for (size_t x = 0; x < SIDE; x++) {
            blob[start + x] = (uint8_t)codes[x];
            blob[VALUES + start + x] = (uint8_t)(codes[x] >> 8);
        }
    }
    blob[BLOB_BYTES - 1] = coding;
}

static void decode_row(uint16_t *restrict row, const uint16_t *restrict above,
                       const uint16_t *restrict bends)
{
    for (size_t x = 0; x < SIDE; x++)
        row[x] = (uint16_t)((row[x] >> 1 ^ -(row[x] & 1)) + bends[x]);
    unsigned rise = 0;
    for (size_t x = 0; x < SIDE; x += 4) {
        row[x] = (uint16_t)(rise += row[x]);
        row[x + 1] = (uint16_t)(rise += row[x + 1]);
        row[x + 2] = (uint16_t)(rise += row[x + 2]);
        row[x + 3] = (uint16_t)(rise += row[x + 3]);
    }
    for (size_t x = 0; x < SIDE; x++)
        row[x] = (uint16_t)(row[x] + above[x]);
}

static fell_status fill(const fell_chunks *chunks, cached *entry, fell_error *err)
{
    g_autofree void *data = NULL;
    size_t size;
    FELL_TRY(fell_blobs_get(chunks->blobs, (int64_t)entry->ref, BLOB_BYTES, &data, &size, err));

    const uint8_t *restrict blob = data;
    if (size != BLOB_BYTES || blob[size - 1] > PREDICTED)
        return fell_blobs_damaged(chunks->blobs, "a chunk makes no sense", err);
    for (size_t start = 0; start < VALUES; start += SIDE) {
        uint16_t *row = entry->values + start;
        for (size_t x = 0; x < SIDE; x++)
            row[x] = (uint16_t)(blob[start + x] | blob[VALUES + start + x] << 8);
        if (blob[size - 1] != PLAIN) {
            uint16_t bends[SIDE];
            find_bends(entry->values, blob[size - 1] == UNBENT ? 0 : start, bends);
            decode_row(row, start ? row - SIDE : zeros, bends);
        }
    }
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

/* Counts the caller among its readers. NULL when memory runs out. */
static cached *acquire(fell_chunks *chunks, fell_chunk_ref ref)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&chunks->lock);
    (void)locked;
    cached *entry = g_hash_table_lookup(chunks->by_ref, &ref);
    if (entry) {
        g_queue_unlink(&chunks->by_age, &entry->link);
    } else {
        entry = chunks->by_age.length < MAX_CACHED ? NULL : take_oldest(chunks);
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
    cached *entry = acquire(chunks, ref);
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

fell_status fell_chunks_write(fell_chunks *chunks, fell_chunk_ref ref, fell_plane plane,
                              const uint16_t *values, fell_error *err)
{
    g_autofree uint8_t *blob = g_try_malloc(BLOB_BYTES);
    cached *entry = blob ? acquire(chunks, ref) : NULL;
    if (!entry)
        return FELL_FAIL_MEMORY(err);
    /* What was just written is mostly read again soon. Nobody else knows the ref yet. */
    memcpy(entry->values, values, sizeof entry->values);
    entry->is_filled = true;
    g_atomic_int_add(&entry->readers, -1);
    encode(values, plane == FELL_PLANE_HEIGHT || plane == FELL_PLANE_EARTHWORK ? PREDICTED : PLAIN,
           blob);
    return fell_blobs_put(chunks->blobs, (int64_t)ref, blob, BLOB_BYTES, err);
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
    g_mutex_init(&chunks->lock);
    return chunks;
}

void fell_chunks_destroy(fell_chunks *chunks)
{
    g_hash_table_unref(chunks->by_ref);
    g_mutex_clear(&chunks->lock);
    g_free(chunks);
}
