/* A world file: its index, history, header, palette, records and chunks. */
#include "fuzz.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/history.h>

#include <sqlite3.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum {
    SUM_BYTES = 4,
    MAX_BLOB_BYTES = 1 << 18,
};

static void read_records(const fell_context *ctx, const fell_map *map)
{
    const fell_view *view = fell_map_view(map);
    fuzz_ok(fell_world_verify(ctx, map, &fuzz_error));
    fell_terrain_set *terrain = NULL;
    const bool has_sheets = fell_view_has_record(view, FELL_RECORD_SHEETS);
    if (fuzz_ok(fell_world_terrain(ctx, view, has_sheets, &terrain, &fuzz_error)) && terrain)
        fuzz_use_terrain(terrain);
    fuzz_look_at(ctx, view, terrain);
    fuzz_draw(ctx, view,
              &(fell_render_options){.cell = 4, .relief = {.locks = true, .mesh = true}});
    fell_terrain_set_destroy(terrain);
    fell_sea sea;
    fuzz_ok(fell_view_sea(view, &sea, &fuzz_error));
    uint16_t samples[4];
    fuzz_ok(fell_view_sample(view, FELL_PLANE_TERRAIN, 8, (fell_rect){0, 0, 2, 2}, samples, 2,
                             &fuzz_error));
}

static void travel(const fell_context *ctx, fell_map *map)
{
    fell_history_step step;
    if (fell_world_history(map).count > 0)
        fuzz_ok(fell_world_history_step(map, 0, &step, &fuzz_error));
    fell_change changes[4];
    for (int i = 0; i < 4; i++)
        if (fuzz_ok((i < 2 ? fell_map_undo : fell_map_redo)(map, &fuzz_error)))
            fell_view_changes(fell_map_view(map), changes, G_N_ELEMENTS(changes));
    fuzz_look_at(ctx, fell_map_view(map), NULL);
    fuzz_ok(fell_map_clear_history(map, &fuzz_error));
}

static void run(const fuzz_input *input)
{
    fell_map *map;
    if (!fuzz_ok(fell_world_open(input->ctx, fuzz_write("a.fell", input->whole), FELL_ACCESS_READ,
                                 &map, &fuzz_error)))
        return;
    read_records(input->ctx, map);
    travel(input->ctx, map);
    fuzz_change_land(input->ctx, map);
    fell_map_destroy(map);
}

/* Unpacks the blob in the row, mutates it, and stores it with a right checksum. */
static bool mutate_blob(sqlite3 *db, sqlite3_stmt *row, fuzz_mutator *plain)
{
    const int64_t id = sqlite3_column_int64(row, 0);
    const uint8_t *old = sqlite3_column_blob(row, 1);
    size_t size = (size_t)sqlite3_column_bytes(row, 1);
    static uint8_t contents[MAX_BLOB_BYTES];
    static uint8_t packed[SUM_BYTES + ZSTD_COMPRESSBOUND(MAX_BLOB_BYTES)];
    if (size <= SUM_BYTES)
        return false;
    size = ZSTD_decompress(contents, sizeof contents, old + SUM_BYTES, size - SUM_BYTES);
    if (ZSTD_isError(size) || size == 0)
        return false;
    /* Chunks and tables have fixed sizes, so only small blobs may grow. */
    size = plain(contents, size, size < 4096 ? size + 64 : size);
    size = ZSTD_compress(packed + SUM_BYTES, sizeof packed - SUM_BYTES, contents, size, 1);
    const int64_t little = GINT64_TO_LE(id);
    const uint32_t sum = GUINT32_TO_LE((uint32_t)crc32(
        crc32(0, (const uint8_t *)&little, sizeof little), packed + SUM_BYTES, (uInt)size));
    memcpy(packed, &sum, SUM_BYTES);
    sqlite3_stmt *update;
    sqlite3_prepare_v2(db, "UPDATE blobs SET data = ?2 WHERE id = ?1", -1, &update, NULL);
    sqlite3_bind_int64(update, 1, id);
    sqlite3_bind_blob64(update, 2, packed, SUM_BYTES + size, SQLITE_STATIC);
    const bool is_done = sqlite3_step(update) == SQLITE_DONE;
    sqlite3_finalize(update);
    return is_done;
}

/* A change to the file's own bytes would hardly ever get past a checksum, so those are rare. */
static size_t mutate(uint8_t *data, size_t size, size_t room, unsigned seed, fuzz_mutator *plain)
{
    if (seed % 32 == 0)
        return plain(data, size, room);
    sqlite3 *db;
    sqlite3_stmt *row;
    sqlite3_open(":memory:", &db);
    sqlite3_deserialize(db, "main", data, (sqlite3_int64)size, (sqlite3_int64)room, 0);
    sqlite3_prepare_v2(
        db, "SELECT id, data FROM blobs LIMIT 1 OFFSET ?1 % (SELECT count(*) FROM blobs)", -1, &row,
        NULL);
    sqlite3_bind_int64(row, 1, seed / 32);
    const bool is_done = sqlite3_step(row) == SQLITE_ROW && mutate_blob(db, row, plain);
    sqlite3_finalize(row);
    sqlite3_int64 new_size = (sqlite3_int64)size;
    if (is_done)
        sqlite3_serialize(db, "main", &new_size, SQLITE_SERIALIZE_NOCOPY);
    sqlite3_close(db);
    return is_done ? (size_t)new_size : plain(data, size, room);
}

const fuzz_target fuzz_world = {"world", run, 1, mutate};
