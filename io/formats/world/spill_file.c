/* The file's entries are not compressed: each is read several times, mostly from the page cache. */
#include "formats/world/spill_file.h"

#include "base/system.h"
#include "formats/world/blobs.h"

#include <errno.h>
#include <string.h>

#define MAX_IN_MEMORY ((size_t)128 << 20)

enum {
    ROOMS = 64 /* An entry's room in the file is a power of two, of which the rest stays a hole. */
};

typedef struct entry {
    fell_chunk_ref ref;
    size_t size;
    void *data; /* NULL if it is in the file. */
    int64_t offset;
} entry;

struct fell_spill_file {
    GMutex lock;
    GHashTable *by_ref;
    uint64_t count;
    size_t bytes_in_memory, entries_in_file;
    int file; /* -1 while it would be empty. */
    int64_t end;
    GArray *vacant[ROOMS]; /* Offsets. */
};

static void free_entry(void *data)
{
    g_free(((entry *)data)->data);
    g_free(data);
}

fell_spill_file *fell_spill_file_create(void)
{
    fell_spill_file *spill = g_new0(fell_spill_file, 1);
    g_mutex_init(&spill->lock);
    spill->by_ref = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry);
    spill->file = -1;
    return spill;
}

static void close_file(fell_spill_file *spill)
{
    fell_system_close(spill->file);
    spill->file = -1;
    spill->end = 0;
    for (size_t i = 0; i < ROOMS; i++)
        g_clear_pointer(&spill->vacant[i], g_array_unref);
}

void fell_spill_file_destroy(fell_spill_file *spill)
{
    close_file(spill);
    g_hash_table_unref(spill->by_ref);
    g_mutex_clear(&spill->lock);
    g_free(spill);
}

static fell_status fail_to(const char *verb, int code, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_IO, "cannot %s it: %s", verb, g_strerror(code));
    fell_error_set_file(err, FELL_TEMPORARY_NAME);
    return FELL_ERROR_IO;
}

static fell_status find_room(fell_spill_file *spill, entry *added, fell_error *err)
{
    if (spill->file < 0)
        spill->file = fell_system_create_scratch();
    if (spill->file < 0)
        return fail_to("make", errno, err);

    const guint room = g_bit_storage(added->size - 1);
    GArray *vacant = spill->vacant[room];
    if (vacant && vacant->len > 0) {
        added->offset = g_array_index(vacant, int64_t, vacant->len - 1);
        g_array_set_size(vacant, vacant->len - 1);
    } else {
        added->offset = spill->end;
        spill->end += (int64_t)1 << room;
    }
    spill->entries_in_file++;
    return FELL_OK;
}

static void vacate(fell_spill_file *spill, const entry *gone)
{
    GArray **vacant = &spill->vacant[g_bit_storage(gone->size - 1)];
    *vacant = *vacant ? *vacant : g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_array_append_val(*vacant, gone->offset);
    if (--spill->entries_in_file == 0)
        close_file(spill);
}

/* Gives `added`, which has its size, a place and a ref. */
static fell_status enter(fell_spill_file *spill, entry *added, fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spill->lock);
    (void)locked;
    if (spill->bytes_in_memory + added->size > MAX_IN_MEMORY)
        FELL_TRY(find_room(spill, added, err));
    else if ((added->data = g_try_malloc(added->size)) != NULL)
        spill->bytes_in_memory += added->size;
    else
        return FELL_FAIL_MEMORY(err);
    added->ref = FELL_FIRST_SCRATCH + spill->count++;
    entry *kept = g_memdup2(added, sizeof *added);
    g_hash_table_insert(spill->by_ref, &kept->ref, kept);
    return FELL_OK;
}

fell_status fell_spill_file_add(fell_spill_file *spill, const void *data, size_t size,
                                fell_chunk_ref *ref, fell_error *err)
{
    entry added = {.size = size};
    FELL_TRY(enter(spill, &added, err));
    *ref = added.ref;
    if (added.data) {
        memcpy(added.data, data, size);
        return FELL_OK;
    }
    /* The file stays open while it has the entry. */
    if (fell_system_write_at(spill->file, data, size, added.offset))
        return FELL_OK;
    const fell_status status = fail_to("write", errno, err);
    fell_spill_file_drop(spill, added.ref);
    return status;
}

fell_status fell_spill_file_read(fell_spill_file *spill, fell_chunk_ref ref, void *data,
                                 size_t size, fell_error *err)
{
    g_mutex_lock(&spill->lock);
    const entry *kept = g_hash_table_lookup(spill->by_ref, &ref);
    g_mutex_unlock(&spill->lock);
    if (!kept->data)
        return fell_system_read_at(spill->file, data, kept->size, kept->offset)
                   ? FELL_OK
                   : fail_to("read", errno, err);
    memcpy(data, kept->data, size);
    return FELL_OK;
}

void fell_spill_file_drop(fell_spill_file *spill, fell_chunk_ref ref)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spill->lock);
    (void)locked;
    const entry *kept = g_hash_table_lookup(spill->by_ref, &ref);
    if (kept->data)
        spill->bytes_in_memory -= kept->size;
    else
        vacate(spill, kept);
    g_hash_table_remove(spill->by_ref, &ref);
}
