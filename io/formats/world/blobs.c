#include "formats/world/blobs.h"

#include "base/deferred_sqlite.h"
#include "base/file.h"
#include "base/system.h"

#include <fellmap/internal/work.h>

#include <errno.h>
#include <glib/gstdio.h>
#include <isa-l/crc.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#define APPLICATION_ID 1181052012 /* "Fell" */
#define SCHEMA "blobs(id INTEGER PRIMARY KEY, data BLOB NOT NULL);"

enum {
    READER_WAIT_MS = 10000,
    SUM_BYTES = 4,
    COPY_BYTES = 1 << 16,
};

enum {
    GET,
    MEASURE,
    PUT,
    ERASE,
    STATEMENTS
};

struct fell_blobs {
    char *name;
    fell_blobs_mode mode;
    fell_file_lock *writer_lock; /* SQLite's own lasts only for a transaction. */
    GMutex lock;
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENTS];
    bool has_lost_changes;
    bool is_older; /* Its version goes up with the first change. Each holds all that the ones before
                      did. */
};

static fell_status fail(const fell_blobs *blobs, fell_status status, const char *message,
                        const char *detail, fell_error *err)
{
    fell_error_set(err, status, "%s%s", message, detail);
    fell_error_set_file(err, blobs->name);
    return status;
}

fell_status fell_blobs_damaged(const fell_blobs *blobs, const char *how, fell_error *err)
{
    return fail(blobs, FELL_ERROR_INPUT, "the world is damaged: ", how, err);
}

/* SQLite's header gives the size of a page and their number. */
static bool is_truncated(const fell_blobs *blobs)
{
    sqlite3_file *file;
    sqlite3_int64 size;
    uint8_t head[32] = {0};
    sqlite3_file_control(blobs->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (!file->pMethods || file->pMethods->xFileSize(file, &size) != SQLITE_OK)
        return false;
    file->pMethods->xRead(file, head, sizeof head, 0);
    uint32_t pages;
    memcpy(&pages, head + 28, sizeof pages);
    return memcmp(head, "SQLite format 3", (size_t)MIN(size, 16)) == 0 &&
           size < MAX((int64_t)GUINT32_FROM_BE(pages) * (head[16] << 8 | head[17] << 16), 512);
}

static fell_status refuse_truncated(const fell_blobs *blobs, fell_error *err)
{
    return fail(blobs, FELL_ERROR_INPUT, "the world is truncated: the file's end is missing", "",
                err);
}

static fell_status check(fell_blobs *blobs, int code, fell_error *err)
{
    switch (code) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return FELL_OK;

    case SQLITE_NOMEM:
        return FELL_FAIL_MEMORY(err);
    case SQLITE_BUSY:
        return fail(blobs, FELL_ERROR_IO, "the world is in use: another program is ",
                    blobs->mode == FELL_BLOBS_READ ? "changing it" : "reading it", err);
    case SQLITE_FULL:
        return fail(blobs, FELL_ERROR_IO, "cannot write it: the disk is full", "", err);
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        if (is_truncated(blobs))
            return refuse_truncated(blobs, err);
        return code == SQLITE_NOTADB
                   ? fail(blobs, FELL_ERROR_INPUT, "this is no world file, or its start is damaged",
                          "", err)
                   : fell_blobs_damaged(blobs, sqlite3_errmsg(blobs->db), err);
    default:
        if (sqlite3_extended_errcode(blobs->db) == SQLITE_READONLY_DIRECTORY)
            return fail(blobs, FELL_ERROR_IO, "cannot write it: its folder is read-only", "", err);
        return fail(blobs, FELL_ERROR_IO,
                    blobs->mode == FELL_BLOBS_READ ? "cannot read it: " : "cannot write it: ",
                    code == SQLITE_READONLY || !sqlite3_system_errno(blobs->db)
                        ? sqlite3_errmsg(blobs->db)
                        : g_strerror(sqlite3_system_errno(blobs->db)),
                    err);
    }
}

static fell_status run(fell_blobs *blobs, const char *sql, fell_error *err)
{
    return check(blobs, sqlite3_exec(blobs->db, sql, NULL, NULL, NULL), err);
}

static fell_status ask(fell_blobs *blobs, const char *sql, int64_t *number, fell_error *err)
{
    sqlite3_stmt *statement;
    FELL_TRY(check(blobs, sqlite3_prepare_v2(blobs->db, sql, -1, &statement, NULL), err));
    const fell_status status = check(blobs, sqlite3_step(statement), err);
    *number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return status;
}

static fell_status check_identity(fell_blobs *blobs, fell_error *err)
{
    int64_t id;
    int64_t version;
    FELL_TRY(ask(blobs, "PRAGMA application_id", &id, err));
    FELL_TRY(ask(blobs, "PRAGMA user_version", &version, err));
    if (is_truncated(blobs))
        return refuse_truncated(blobs, err);
    if (id != APPLICATION_ID || version < 1)
        return fail(blobs, FELL_ERROR_INPUT, "this is no world file, or its start is damaged", "",
                    err);

    blobs->is_older = version < FELL_WORLD_VERSION;
    g_autofree char *numbers = g_strdup_printf("it has version %d, and this fellmap reads up to %d",
                                               (int)version, FELL_WORLD_VERSION);
    return version > FELL_WORLD_VERSION
               ? fail(blobs, FELL_ERROR_INPUT, "the world is from a newer fellmap: ", numbers, err)
               : FELL_OK;
}

static fell_status prepare(fell_blobs *blobs, fell_error *err)
{
    static const char *const texts[2][STATEMENTS] = {
        {"SELECT data FROM main.blobs WHERE id = ?1",
         "SELECT length(data) FROM main.blobs WHERE id = ?1",
         "REPLACE INTO main.blobs VALUES (?1, ?2)", "DELETE FROM main.blobs WHERE id = ?1"},
        {"SELECT data FROM temp.blobs WHERE id = ?1 UNION ALL SELECT data FROM main.blobs WHERE id "
         "= ?1",
         "SELECT length(data) FROM temp.blobs WHERE id = ?1 UNION ALL SELECT length(data) FROM "
         "main.blobs WHERE id = ?1",
         "REPLACE INTO temp.blobs VALUES (?1, ?2)", "DELETE FROM temp.blobs WHERE id = ?1"}};
    for (int i = 0; i < STATEMENTS; i++)
        FELL_TRY(check(blobs,
                       sqlite3_prepare_v2(blobs->db, texts[blobs->mode == FELL_BLOBS_READ][i], -1,
                                          &blobs->statements[i], NULL),
                       err));
    return FELL_OK;
}

static fell_status start(fell_blobs *blobs, fell_error *err)
{
    sqlite3_db_config(blobs->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(blobs->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_busy_timeout(blobs->db, READER_WAIT_MS);
    if (blobs->mode == FELL_BLOBS_CREATE) {
        g_autofree char *sql = g_strdup_printf(
            "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; "
            "PRAGMA auto_vacuum = FULL; BEGIN; PRAGMA application_id = %d; PRAGMA user_version = "
            "%d; CREATE TABLE " SCHEMA,
            APPLICATION_ID, FELL_WORLD_VERSION);
        FELL_TRY(run(blobs, sql, err));
        return prepare(blobs, err);
    }

    FELL_TRY(run(blobs, "PRAGMA secure_delete = OFF; BEGIN", err));
    FELL_TRY(check_identity(blobs, err));
    FELL_TRY(run(blobs,
                 blobs->mode == FELL_BLOBS_READ ? "CREATE TEMP TABLE " SCHEMA "SAVEPOINT edit"
                                                : "PRAGMA cache_size = -32768",
                 err));
    return prepare(blobs, err);
}

/* A name such as ":memory:" or "file:x" means something else to SQLite. Free it with g_free. */
static char *name_for_sqlite(const char *path, bool is_immutable)
{
    g_autofree char *plain = g_strconcat(*path && *path != '/' ? "./" : "", path, NULL);
    g_autofree char *escaped = is_immutable ? g_uri_escape_string(plain, NULL, FALSE) : NULL;
    return escaped ? g_strconcat("file:", escaped, "?immutable=1", NULL) : g_steal_pointer(&plain);
}

/* SQLite leaves a journal alone until its first byte is set. */
static bool has_journal(sqlite3 *db)
{
    FILE *journal = g_fopen(sqlite3_filename_journal(sqlite3_db_filename(db, "main")), "rbe");
    const bool is_set = journal && getc(journal) > 0;
    if (journal)
        fclose(journal);
    return is_set;
}

static fell_status require_sqlite(fell_error *err)
{
    return fell_deferred_require(FELL_SQLITE3_LIBRARY, "sqlite3_open_v2", err);
}

bool fell_blobs_have_hot_journal(const char *path)
{
    if (require_sqlite(NULL) != FELL_OK)
        return true; /* It may have, and opening the world says what is wrong. */

    g_autofree char *name = name_for_sqlite(path, false);
    sqlite3 *db;
    int is_reserved = true;
    if (sqlite3_open_v2(name, &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK && has_journal(db)) {
        sqlite3_file *file;
        sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
        file->pMethods->xCheckReservedLock(file, &is_reserved);
    }

    /* A writer may have finished in between. */
    const bool is_hot = !is_reserved && has_journal(db);
    sqlite3_close(db);
    return is_hot;
}

static fell_status connect_to(const fell_context *ctx, fell_blobs *blobs, const char *path,
                              fell_error *err)
{
    fell_file_info info = {.is_regular = true};
    if (*path && !fell_system_stat(path, &info))
        return fail(blobs, FELL_ERROR_IO, "cannot read it: ", g_strerror(errno), err);
    if (!info.is_regular)
        return fail(blobs, FELL_ERROR_IO, "cannot read it: ", "a world must be a regular file",
                    err);
    if (blobs->mode == FELL_BLOBS_WRITE)
        FELL_TRY(fell_file_lock_take(ctx, path, "world", &blobs->writer_lock, err));

    /* Even a reader may have to roll back what a crash left. */
    g_autofree char *name = name_for_sqlite(path, blobs->mode == FELL_BLOBS_INSPECT);
    const int flags = blobs->mode == FELL_BLOBS_INSPECT ? SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
                                                        : SQLITE_OPEN_READWRITE;
    FELL_TRY(
        check(blobs, sqlite3_open_v2(name, &blobs->db, flags | SQLITE_OPEN_NOMUTEX, NULL), err));
    return start(blobs, err);
}

static fell_status connect_to_memory(fell_blobs *blobs, const fell_source *file, fell_error *err)
{
    FELL_TRY(check(
        blobs,
        sqlite3_open_v2(":memory:", &blobs->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL),
        err));
    uint8_t *copy = sqlite3_malloc64(file->size + 1);
    if (!copy)
        return FELL_FAIL_MEMORY(err);

    memcpy(copy, file->text, file->size);
    const sqlite3_int64 size = (sqlite3_int64)file->size;
    FELL_TRY(check(
        blobs,
        sqlite3_deserialize(blobs->db, "main", copy, size, size, SQLITE_DESERIALIZE_FREEONCLOSE),
        err));
    return start(blobs, err);
}

static fell_blobs *allocate(const char *name, fell_blobs_mode mode)
{
    fell_blobs *blobs = g_new0(fell_blobs, 1);
    blobs->name = g_strdup(name);
    blobs->mode = mode;
    g_mutex_init(&blobs->lock);
    return blobs;
}

fell_status fell_blobs_open_memory(const fell_source *file, fell_blobs **blobs, fell_error *err)
{
    *blobs = NULL;
    FELL_TRY(require_sqlite(err));
    *blobs = allocate(file->name, FELL_BLOBS_READ);
    const fell_status status = connect_to_memory(*blobs, file, err);
    if (status != FELL_OK)
        g_clear_pointer(blobs, fell_blobs_close);
    return status;
}

fell_status fell_blobs_open(const fell_context *ctx, const char *path, const char *name,
                            fell_blobs_mode mode, fell_blobs **blobs, fell_error *err)
{
    *blobs = NULL;
    FELL_TRY(require_sqlite(err));
    *blobs = allocate(name, mode);
    const fell_status status = connect_to(ctx, *blobs, path, err);
    if (status != FELL_OK)
        g_clear_pointer(blobs, fell_blobs_close);
    return status;
}

void fell_blobs_close(fell_blobs *blobs)
{
    if (!blobs)
        return;
    for (int i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(blobs->statements[i]);
    sqlite3_close(blobs->db);
    fell_file_lock_destroy(blobs->writer_lock);
    g_mutex_clear(&blobs->lock);
    g_free(blobs->name);
    g_free(blobs);
}

/* With the lock held. After some failures SQLite ends the transaction by itself. */
static fell_status step(fell_blobs *blobs, int which, int64_t id, fell_error *err)
{
    sqlite3_stmt *statement = blobs->statements[which];
    sqlite3_bind_int64(statement, 1, id);
    const int code = sqlite3_step(statement);
    const fell_status status = which < PUT && code == SQLITE_DONE
                                   ? fell_blobs_damaged(blobs, "a part of it is missing", err)
                                   : check(blobs, code, err);
    if (status != FELL_OK || which >= PUT)
        sqlite3_reset(statement);
    if (sqlite3_get_autocommit(blobs->db)) {
        blobs->has_lost_changes = true;
        run(blobs, "BEGIN", NULL);
    }
    return status;
}

/* The id counts too, so that one blob cannot pass for another. */
static uint32_t sum_of(int64_t id, const uint8_t *frame, size_t size)
{
    const int64_t little = GINT64_TO_LE(id);
    return GUINT32_TO_LE(
        crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)&little, sizeof little), frame, size));
}

static fell_status fetch(fell_blobs *blobs, int64_t id, uint8_t **stored, size_t *size,
                         fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&blobs->lock);
    (void)locked;
    FELL_TRY(step(blobs, GET, id, err));
    const void *bytes = sqlite3_column_blob(blobs->statements[GET], 0);
    *size = (size_t)sqlite3_column_bytes(blobs->statements[GET], 0);
    *stored = g_memdup2(bytes, *size);
    sqlite3_reset(blobs->statements[GET]);
    return FELL_OK;
}

/* Gives the blob with its sum, which is right. Free it with g_free, also on failure. */
static fell_status fetch_sound(fell_blobs *blobs, int64_t id, uint8_t **stored, size_t *length,
                               fell_error *err)
{
    FELL_TRY(fetch(blobs, id, stored, length, err));
    const uint32_t sum =
        *length > SUM_BYTES ? sum_of(id, *stored + SUM_BYTES, *length - SUM_BYTES) : 0;
    return *length > SUM_BYTES && memcmp(*stored, &sum, SUM_BYTES) == 0
               ? FELL_OK
               : fell_blobs_damaged(blobs, "a checksum is wrong", err);
}

fell_status fell_blobs_get(fell_blobs *blobs, int64_t id, size_t max, void **data, size_t *size,
                           fell_error *err)
{
    g_autofree uint8_t *stored = NULL;
    size_t length;
    *data = NULL;
    FELL_TRY(fetch_sound(blobs, id, &stored, &length, err));

    const unsigned long long claimed =
        ZSTD_getFrameContentSize(stored + SUM_BYTES, length - SUM_BYTES);
    if (claimed > max)
        return fell_blobs_damaged(blobs, "a part of it is too large", err);
    *size = (size_t)claimed;

    g_autofree void *unpacked = g_try_malloc(*size + 1);
    if (!unpacked)
        return FELL_FAIL_MEMORY(err);
    const size_t result = ZSTD_decompress(unpacked, *size, stored + SUM_BYTES, length - SUM_BYTES);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return FELL_FAIL_MEMORY(err);
    if (result != *size)
        return fell_blobs_damaged(blobs, "a part of it does not unpack", err);
    *data = g_steal_pointer(&unpacked);
    return FELL_OK;
}

/* Returns the frame's length, or 0 when memory runs out. */
static size_t pack(const void *data, size_t size, bool is_noise, uint8_t *frame)
{
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    if (!packer)
        return 0;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, 1);
    if (is_noise) {
        /* In noise, a short or distant match costs more than its bytes do in the Huffman code. */
        ZSTD_CCtx_setParameter(packer, ZSTD_c_minMatch, 7);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_hashLog, 8);
    }
    const size_t length = ZSTD_compress2(packer, frame, ZSTD_compressBound(size), data, size);
    ZSTD_freeCCtx(packer);
    return ZSTD_isError(length) ? 0 : length;
}

static fell_status put(fell_blobs *blobs, int64_t id, const void *data, size_t size, bool is_noise,
                       fell_error *err)
{
    g_autofree uint8_t *stored = g_try_malloc(SUM_BYTES + ZSTD_compressBound(size));
    const size_t length = stored ? pack(data, size, is_noise, stored + SUM_BYTES) : 0;
    if (length == 0)
        return FELL_FAIL_MEMORY(err);

    const uint32_t sum = sum_of(id, stored + SUM_BYTES, length);
    memcpy(stored, &sum, SUM_BYTES);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&blobs->lock);
    (void)locked;
    FELL_TRY(check(
        blobs,
        sqlite3_bind_blob64(blobs->statements[PUT], 2, stored, SUM_BYTES + length, SQLITE_STATIC),
        err));
    return step(blobs, PUT, id, err);
}

fell_status fell_blobs_put(fell_blobs *blobs, int64_t id, const void *data, size_t size,
                           fell_error *err)
{
    return put(blobs, id, data, size, false, err);
}

fell_status fell_blobs_put_noise(fell_blobs *blobs, int64_t id, const void *data, size_t size,
                                 fell_error *err)
{
    return put(blobs, id, data, size, true, err);
}

fell_status fell_blobs_erase(fell_blobs *blobs, int64_t id, fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&blobs->lock);
    (void)locked;
    return step(blobs, ERASE, id, err);
}

fell_status fell_blobs_measure(fell_blobs *blobs, int64_t id, uint64_t *bytes, fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&blobs->lock);
    (void)locked;
    FELL_TRY(step(blobs, MEASURE, id, err));
    *bytes = (uint64_t)sqlite3_column_int64(blobs->statements[MEASURE], 0);
    sqlite3_reset(blobs->statements[MEASURE]);
    return FELL_OK;
}

/* A reader stays in one transaction, so that the file cannot change under it. */
fell_status fell_blobs_commit(fell_blobs *blobs, fell_error *err)
{
    if (blobs->has_lost_changes)
        return fail(blobs, FELL_ERROR_IO, "cannot write it: an earlier write of this change failed",
                    "", err);
    if (blobs->is_older && blobs->mode == FELL_BLOBS_WRITE)
        FELL_TRY(run(blobs, "PRAGMA user_version = " G_STRINGIFY(FELL_WORLD_VERSION), err));
    return run(blobs,
               blobs->mode == FELL_BLOBS_READ ? "RELEASE edit; SAVEPOINT edit" : "COMMIT; BEGIN",
               err);
}

void fell_blobs_roll_back(fell_blobs *blobs)
{
    run(blobs, blobs->mode == FELL_BLOBS_READ ? "ROLLBACK TO edit" : "ROLLBACK", NULL);
    run(blobs, "BEGIN", NULL);
    blobs->has_lost_changes = false;
}

/* If it fails, the file only stays large. */
void fell_blobs_compact(fell_blobs *blobs)
{
    int64_t free_pages = 0;
    if (blobs->mode != FELL_BLOBS_WRITE ||
        ask(blobs, "PRAGMA freelist_count", &free_pages, NULL) != FELL_OK || free_pages == 0)
        return;
    run(blobs, "COMMIT; PRAGMA auto_vacuum = FULL; VACUUM", NULL);
    run(blobs, "BEGIN", NULL);
}

fell_status fell_blobs_count(fell_blobs *blobs, int64_t *count, fell_error *err)
{
    return ask(blobs, "SELECT count(*) FROM main.blobs", count, err);
}

fell_status fell_blobs_check_pages(fell_blobs *blobs, fell_error *err)
{
    int64_t is_sound;
    /* The first row is "ok" or a fault. The function gets no limit on faults, since it passes its
     * argument on as a string, which newer versions of SQLite take for the name of a table. */
    FELL_TRY(ask(blobs, "SELECT quick_check = 'ok' FROM pragma_quick_check", &is_sound, err));
    return is_sound ? FELL_OK : fell_blobs_damaged(blobs, "its pages do not fit together", err);
}

bool fell_blobs_are_read_only(const fell_blobs *blobs)
{
    return blobs->mode == FELL_BLOBS_READ;
}

bool fell_blobs_are_in_file(fell_blobs *blobs)
{
    return blobs->mode != FELL_BLOBS_READ || sqlite3_total_changes(blobs->db) == 0;
}

fell_status fell_blobs_serialize(fell_blobs *blobs, fell_output *output, fell_error *err)
{
    sqlite3_int64 size;
    uint8_t *bytes = sqlite3_serialize(blobs->db, "main", &size, 0);
    const fell_status status =
        bytes ? fell_output_write(output, bytes, (size_t)size, err) : FELL_FAIL_MEMORY(err);
    sqlite3_free(bytes);
    return status;
}

/* Through SQLite's own handle, since closing another one would drop its locks. */
fell_status fell_blobs_copy_file(const fell_context *ctx, fell_blobs *blobs, fell_output *output,
                                 fell_error *err)
{
    sqlite3_file *file;
    sqlite3_int64 size;
    g_mutex_lock(&blobs->lock);
    sqlite3_file_control(blobs->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);

    fell_status status = check(blobs, file->pMethods->xFileSize(file, &size) & 0xFF, err);
    g_autofree void *piece = g_malloc(COPY_BYTES);
    for (sqlite3_int64 at = 0; status == FELL_OK && at < size; at += COPY_BYTES) {
        const int bytes = (int)MIN(size - at, COPY_BYTES);
        fell_context_progress(ctx, "copying", (uint64_t)at, (uint64_t)size);
        status = fell_context_canceled(ctx)
                     ? FELL_FAIL_CANCELED(err)
                     : check(blobs, file->pMethods->xRead(file, piece, bytes, at) & 0xFF, err);
        if (status == FELL_OK)
            status = fell_output_write(output, piece, (size_t)bytes, err);
    }
    g_mutex_unlock(&blobs->lock);
    return status;
}
