/*
 * A group is a scrambled header, a table of entries, and their contents without gaps. An entry may
 * be a group again. There is no index, so the file is inflated once from start to end, and only
 * what a map can need is kept.
 */
#include "base/packed.h"

#include "base/system.h"

#include <fellmap/internal/work.h>

#include <isa-l/igzip_lib.h>
#include <string.h>

#define SIGNATURE "RedWolf Design GrpFolder"

enum {
    HEADER_BYTES = 204,
    HEADER_COUNT = 36,
    ENTRY_BYTES = 316,
    NAME_BYTES = 260,
    ENTRY_IS_GROUP = 264,
    ENTRY_SIZE = 268,
    BUFFER_BYTES = 256 << 10,

    MAX_DEPTH = 32,
    MAX_ENTRIES = 200000,
    MAX_INFLATED_BYTES = 1 << 30,
    MAX_KEPT_BYTES = 256 << 20,
};

typedef struct unpacker {
    const fell_context *ctx;
    fell_error *err;
    const char *path;
    int fd;
    struct inflate_state inflater;
    uint8_t input[BUFFER_BYTES], output[BUFFER_BYTES];
    const uint8_t *next; /* In `output`, up to the inflater's `next_out`. */
    bool keeps_all;
    GHashTable *entries;
    size_t entry_count, kept_bytes;
} unpacker;

static fell_status refuse_as_damaged(const unpacker *u, const char *cause)
{
    return FELL_FAIL(u->err, FELL_ERROR_INPUT, "this packed group is damaged: %s", cause);
}

/* Has at least so many bytes ready for the inflater, unless the file ends before. */
static fell_status read_input(unpacker *u, size_t wanted)
{
    struct inflate_state *state = &u->inflater;
    while (state->avail_in < wanted) {
        memmove(u->input, state->next_in, state->avail_in);
        state->next_in = u->input;
        const int64_t got =
            fell_system_read(u->fd, u->input + state->avail_in, sizeof u->input - state->avail_in);
        if (got < 0)
            return fell_file_fail(u->path, "read", u->err);
        if (got == 0)
            break;
        state->avail_in += (uint32_t)got;
    }
    return fell_context_canceled(u->ctx) ? FELL_FAIL_CANCELED(u->err) : FELL_OK;
}

/* The games change gzip's first two bytes. False if neither pair follows. */
static fell_status start_member(unpacker *u, bool *is_started)
{
    FELL_TRY(read_input(u, 2));
    uint8_t *start = u->inflater.next_in;
    const uint32_t left = u->inflater.avail_in;
    *is_started =
        left >= 2 && (memcmp(start, "\x1e\x8c", 2) == 0 || memcmp(start, "\x1f\x8b", 2) == 0);
    if (!*is_started)
        return FELL_OK;

    start[0] = 0x1F;
    start[1] = 0x8B;
    isal_inflate_reset(&u->inflater);
    u->inflater.crc_flag = ISAL_GZIP;
    u->inflater.next_in = start;
    u->inflater.avail_in = left;
    return FELL_OK;
}

/* Replaces the output by the next part of this member, which may be nothing. */
static fell_status inflate_more(unpacker *u)
{
    struct inflate_state *state = &u->inflater;
    FELL_TRY(read_input(u, 1));
    const bool has_input = state->avail_in > 0;
    u->next = state->next_out = u->output;
    state->avail_out = sizeof u->output;
    if (isal_inflate(state) != ISAL_DECOMP_OK)
        return refuse_as_damaged(u, "its compressed data is wrong");
    if (!has_input && state->next_out == u->output && state->block_state != ISAL_BLOCK_FINISH)
        return refuse_as_damaged(u, "it is cut short");
    return FELL_OK;
}

/* Without `to`, the bytes are passed over. */
static fell_status take(unpacker *u, void *to, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t part = MIN(size - done, (size_t)(u->inflater.next_out - u->next));
        if (to)
            memcpy((char *)to + done, u->next, part);
        u->next += part;
        done += part;
        if (part > 0)
            continue;

        bool has_more = true;
        if (u->inflater.block_state == ISAL_BLOCK_FINISH)
            FELL_TRY(start_member(u, &has_more));
        FELL_TRY(has_more ? inflate_more(u) : refuse_as_damaged(u, "it is cut short"));
    }
    return FELL_OK;
}

static uint32_t number_at(const uint8_t *bytes)
{
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return GUINT32_FROM_LE(number);
}

static fell_status read_header(unpacker *u, size_t *count)
{
    uint8_t scrambled[HEADER_BYTES];
    uint8_t header[HEADER_BYTES];
    FELL_TRY(take(u, scrambled, sizeof scrambled));
    for (size_t i = 0; i < HEADER_BYTES; i++)
        header[i] = scrambled[i - i % 3 + 2 - i % 3] ^ 237;

    *count = number_at(header + HEADER_COUNT);
    if (memcmp(header, SIGNATURE, sizeof SIGNATURE) != 0)
        return refuse_as_damaged(u, "a group's header is wrong");
    if (*count > MAX_ENTRIES - u->entry_count)
        return FELL_FAIL(u->err, FELL_ERROR_LIMIT, "the group is past the limit of %d files",
                         MAX_ENTRIES);
    u->entry_count += *count;
    return FELL_OK;
}

static fell_status count_as_kept(unpacker *u, size_t bytes)
{
    u->kept_bytes += bytes;
    if (u->kept_bytes <= MAX_KEPT_BYTES)
        return FELL_OK;
    return FELL_FAIL(u->err, FELL_ERROR_LIMIT,
                     "the group's scripts, maps and materials are past the limit of %d MiB",
                     MAX_KEPT_BYTES >> 20);
}

static bool ends_in_any(const char *path, const char *const *suffixes)
{
    while (*suffixes && !fell_path_ends_in(path, *suffixes))
        suffixes++;
    return *suffixes != NULL;
}

/* Most of a game's data is the pictures and sounds of its definitions. */
static bool is_needed(const char *group, const char *path)
{
    static const char *const texts[] = {".c", ".txt", ".ocm", ".c4m", NULL};
    static const char *const pictures[] = {".bmp", ".png", ".jpg", ".jpeg", NULL};
    static const char *const definitions[] = {".ocd", ".c4d", NULL};
    return ends_in_any(path, texts) ||
           (ends_in_any(path, pictures) && !ends_in_any(group, definitions));
}

static void free_entry(void *data)
{
    fell_packed_entry *entry = data;
    g_clear_pointer(&entry->paths, g_ptr_array_unref);
    g_free(entry->bytes);
    g_free(entry->path);
    g_free(entry);
}

/* A line of a group's table. */
typedef struct stored_entry {
    fell_packed_entry *entry; /* NULL for one that is passed over. */
    size_t size;
    bool is_group;
} stored_entry;

/* A name never leads out of its group. Of two entries with one name, the first counts. */
static fell_status read_table_line(unpacker *u, fell_packed_entry *group, stored_entry *stored)
{
    uint8_t line[ENTRY_BYTES];
    FELL_TRY(take(u, line, sizeof line));
    g_autofree char *name = g_strdelimit(g_strndup((const char *)line, NAME_BYTES - 1), "/\\", '_');
    g_autofree char *path = g_build_filename(group->path, name, NULL);
    *stored = (stored_entry){.size = number_at(line + ENTRY_SIZE),
                             .is_group = number_at(line + ENTRY_IS_GROUP) != 0};
    if (!*name || *name == '.' || g_hash_table_contains(u->entries, path))
        return FELL_OK;

    FELL_TRY(count_as_kept(u, strlen(path)));
    stored->entry = g_new0(fell_packed_entry, 1);
    stored->entry->path = g_steal_pointer(&path);
    g_hash_table_insert(u->entries, stored->entry->path, stored->entry);
    g_ptr_array_add(group->paths, stored->entry->path);
    return FELL_OK;
}

static fell_status read_file(unpacker *u, fell_packed_entry *entry, size_t size)
{
    FELL_TRY(count_as_kept(u, size));
    entry->bytes = g_try_malloc(size + 1);
    if (!entry->bytes)
        return FELL_FAIL_MEMORY(u->err);

    entry->size = size;
    entry->bytes[size] = '\0';
    return take(u, entry->bytes, size);
}

/* `room` is the group's size, which for the outermost one is only a limit. */
static fell_status read_group(unpacker *u, fell_packed_entry *group, size_t room, int depth)
{
    size_t count;
    if (depth == MAX_DEPTH)
        return FELL_FAIL(u->err, FELL_ERROR_LIMIT, "the groups are nested past the limit of %d",
                         MAX_DEPTH);
    FELL_TRY(read_header(u, &count));

    g_autofree stored_entry *table = g_new(stored_entry, count);
    uint64_t used = HEADER_BYTES + (uint64_t)count * ENTRY_BYTES;
    group->paths = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        FELL_TRY(read_table_line(u, group, &table[i]));
        used += table[i].size;
    }
    if (used > room && depth > 0)
        return refuse_as_damaged(u, "a group is smaller than its files");
    if (used > room)
        return FELL_FAIL(u->err, FELL_ERROR_LIMIT,
                         "unpacked, the group is past the limit of %d MiB",
                         MAX_INFLATED_BYTES >> 20);

    for (size_t i = 0; i < count; i++) {
        const stored_entry *at = &table[i];
        if (at->entry && at->is_group)
            FELL_TRY(read_group(u, at->entry, at->size, depth + 1));
        else if (at->entry && (u->keeps_all || is_needed(group->path, at->entry->path)))
            FELL_TRY(read_file(u, at->entry, at->size));
        else
            FELL_TRY(take(u, NULL, at->size));
    }
    return take(u, NULL, depth > 0 ? room - (size_t)used : 0);
}

static fell_status unpack(unpacker *u)
{
    isal_inflate_init(&u->inflater);
    u->inflater.next_in = u->input;
    bool is_packed;
    FELL_TRY(start_member(u, &is_packed));
    if (!is_packed)
        return FELL_FAIL(u->err, FELL_ERROR_INPUT, "this is neither a folder nor a packed group");
    u->next = u->inflater.next_out = u->output;

    fell_packed_entry *root = g_new0(fell_packed_entry, 1);
    root->path = g_strdup(u->path);
    g_hash_table_insert(u->entries, root->path, root);
    FELL_TRY(read_group(u, root, MAX_INFLATED_BYTES, 0));

    /* The checksum comes last. */
    while (u->inflater.block_state != ISAL_BLOCK_FINISH && u->next == u->inflater.next_out)
        FELL_TRY(inflate_more(u));
    return FELL_OK;
}

fell_status fell_packed_read(const fell_context *ctx, const char *path, bool keeps_all,
                             GHashTable **entries, fell_error *err)
{
    *entries = NULL;
    const int fd = fell_system_open(path, false);
    if (fd < 0)
        return fell_file_fail(path, "read", err);

    g_autoptr(GHashTable) table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
    g_autofree unpacker *u = g_new0(unpacker, 1);
    u->ctx = ctx;
    u->err = err;
    u->path = path;
    u->fd = fd;
    u->keeps_all = keeps_all;
    u->entries = table;
    const fell_status status = unpack(u);
    fell_system_close(fd);

    if (status == FELL_OK)
        *entries = g_steal_pointer(&table);
    else
        fell_error_set_file(err, path);
    return status;
}
