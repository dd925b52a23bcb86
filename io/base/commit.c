#include "base/commit.h"

#include "base/file.h"
#include "base/system.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

#define LOG_NAME FELL_STAGING_PREFIX "commit"

enum {
    COPY_BYTES = 1 << 20,
    MAX_LOG_BYTES = 16 << 20,
    MAX_ATTEMPTS = 100,
};

/* The log has these fields for each file, each with a terminator. A stamp tells whether a file has
 * changed. The target's path is relative if it lies beside the log, so that the folder may move. */
enum {
    TARGET,
    TARGET_STAMP,
    STAGED_NAME,
    STAGED_STAMP,
    METHOD,
    FIELD_COUNT
};

/* Its size and time, or "" if there is no such file. Free it with g_free. */
static char *stamp_of(const char *path)
{
    fell_file_info info;
    return fell_system_stat(path, &info)
               ? g_strdup_printf("%" PRId64 " %" PRId64, info.size, info.modified)
               : g_strdup("");
}

static bool has_stamp(const char *path, const char *stamp)
{
    g_autofree char *now = stamp_of(path);
    return strcmp(now, stamp) == 0;
}

void fell_sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const int fd = fell_system_open(folder, false);
    fell_system_sync(fd);
    fell_system_close(fd);
}

static bool copy_bytes(int from, int to)
{
    fell_file_info info;
    if (!fell_system_stat_open(from, &info))
        return false;

    g_autofree void *piece = g_malloc(COPY_BYTES);
    for (int64_t at = 0; at < info.size; at += COPY_BYTES) {
        const size_t size = (size_t)MIN(info.size - at, COPY_BYTES);
        if (!fell_system_read_at(from, piece, size, at) ||
            !fell_system_write_at(to, piece, size, at))
            return false;
    }
    return fell_system_truncate(to, info.size) && fell_system_sync(to);
}

static bool put_in_place(const char *staged, const char *target, bool is_in_place)
{
    if (!is_in_place)
        return g_rename(staged, target) == 0;

    const int from = fell_system_open(staged, false);
    const int to = fell_system_open_direct(target);
    const bool is_copied = from >= 0 && to >= 0 && copy_bytes(from, to);
    fell_system_close(from);
    fell_system_close(to);
    return is_copied && g_unlink(staged) == 0;
}

/* Recovering. */

typedef struct logged_file {
    char *staged, *target;
    bool is_in_place;
    bool is_touched;   /* The target has changed since the log was written. */
    bool is_waiting;   /* The staged file is there, */
    bool is_authentic; /* and is the one that was logged. */
} logged_file;

static void release_logged(void *data)
{
    g_free(((logged_file *)data)->staged);
    g_free(((logged_file *)data)->target);
}

/* A log may have come with someone else's folder, so it can move no file but a staged one. */
static GArray *parse_log(const char *path, const fell_source *log)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(logged_file));
    g_array_set_clear_func(files, release_logged);

    const char *fields[FIELD_COUNT];
    size_t count = 0;
    for (const char *at = log->text; at < log->text + log->size; at += strlen(at) + 1) {
        fields[count++ % FIELD_COUNT] = at;
        if (count % FIELD_COUNT != 0 ||
            !g_regex_match_simple("^[.]fellmap-[0-9]+$", fields[STAGED_NAME], G_REGEX_RAW, 0))
            continue;

        logged_file file = {.target = fell_path_beside(path, fields[TARGET]),
                            .is_in_place = strcmp(fields[METHOD], "copy") == 0};
        file.staged = fell_path_beside(file.target, fields[STAGED_NAME]);
        file.is_waiting = g_file_test(file.staged, G_FILE_TEST_IS_REGULAR);
        file.is_authentic = file.is_waiting && has_stamp(file.staged, fields[STAGED_STAMP]);
        /* With a coarse clock, the new file may have the old one's stamp. */
        file.is_touched = !has_stamp(file.target, fields[TARGET_STAMP]) ||
                          (!file.is_waiting && has_stamp(file.target, fields[STAGED_STAMP]));
        g_array_append_val(files, file);
    }
    return files;
}

/* Whether a copy in place got as far as its last byte. */
static bool is_copied(const logged_file *file)
{
    g_autoptr(GMappedFile) staged = g_mapped_file_new(file->staged, FALSE, NULL);
    g_autoptr(GMappedFile) target = g_mapped_file_new(file->target, FALSE, NULL);
    const size_t size = staged ? g_mapped_file_get_length(staged) : 0;
    return size > 0 && target && g_mapped_file_get_length(target) >= size &&
           memcmp(g_mapped_file_get_contents(staged), g_mapped_file_get_contents(target), size) ==
               0;
}

/* Not if someone has put another file in a target's place since, such as a backup. */
static bool can_finish(const logged_file *file)
{
    if (!file->is_waiting)
        return file->is_touched;
    return file->is_authentic && (!file->is_touched || (file->is_in_place && is_copied(file)));
}

/* Gives the staged file a visible name, since it may be the only whole copy. */
static void give_up_on(const fell_context *ctx, const char *log, const logged_file *file)
{
    g_autofree char *folder = g_path_get_dirname(log);
    g_autofree char *home = g_path_get_dirname(file->target);
    g_autofree char *kept = g_strconcat(file->target, ".unsaved", NULL);
    const bool is_kept = (file->is_authentic || (file->is_waiting && strcmp(folder, home) == 0)) &&
                         !g_file_test(kept, G_FILE_TEST_EXISTS) &&
                         g_rename(file->staged, kept) == 0;

    fell_error warning;
    fell_error_set(&warning, FELL_OK,
                   "saving this file was interrupted, so it may be cut off, or not match the files "
                   "that go with it");
    fell_error_set_file(&warning, file->target);
    if (is_kept)
        fell_error_hint(&warning, "what was being saved is now in %s", kept);
    else
        fell_error_hint(&warning, "write it again");
    fell_context_warn(ctx, &warning);
}

static void replay(const fell_context *ctx, const char *log, const GArray *files, bool can_write)
{
    bool has_begun = false;
    bool finishes = can_write;
    for (guint i = 0; i < files->len; i++) {
        has_begun |= g_array_index(files, logged_file, i).is_touched;
        finishes &= can_finish(&g_array_index(files, logged_file, i));
    }

    for (guint i = files->len; i-- > 0;) {
        const logged_file *file = &g_array_index(files, logged_file, i);
        if (!has_begun) {
            if (file->is_authentic)
                g_unlink(file->staged);
        } else if (file->is_waiting || !file->is_touched) {
            if (finishes && put_in_place(file->staged, file->target, file->is_in_place))
                fell_sync_folder_of(file->target);
            else
                give_up_on(ctx, log, file);
        }
    }
}

static void recover_log(const fell_context *ctx, const char *path)
{
    fell_file_info info;
    if (!fell_system_stat(path, &info) || !info.is_regular)
        return;

    /* A program that is still at work holds the lock, and then removes the log. */
    g_autoptr(fell_file_lock) lock = NULL;
    const bool can_write = fell_system_can_write(path);
    if (can_write && (fell_file_lock_take(ctx, path, "folder", &lock, NULL) != FELL_OK || !lock))
        return;

    fell_source log;
    if (fell_file_read(NULL, path, MAX_LOG_BYTES, &log, NULL) != FELL_OK)
        return;
    g_autoptr(GArray) files = parse_log(path, &log);
    fell_file_release(&log);
    replay(ctx, path, files, can_write);
    if (can_write)
        g_unlink(path);
}

void fell_commit_recover(const fell_context *ctx, const char *path)
{
    g_autofree char *real =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? fell_path_follow(path) : NULL;
    g_autofree char *log = fell_path_beside(real ? real : path, LOG_NAME);
    recover_log(ctx, log);
}

/* Committing. */

static void append_field(GString *log, const char *text)
{
    g_string_append_len(log, text, (gssize)strlen(text) + 1);
}

static GString *format_log(const fell_staged *files, size_t count)
{
    GString *log = g_string_new(NULL);
    g_autofree char *folder = g_path_get_dirname(files[0].target);
    for (const fell_staged *file = files; file < files + count; file++) {
        g_autofree char *home = g_path_get_dirname(file->target);
        g_autofree char *target = strcmp(home, folder) == 0 ? g_path_get_basename(file->target)
                                                            : fell_path_absolute(file->target);
        g_autofree char *target_stamp = stamp_of(file->target);
        g_autofree char *staged = g_path_get_basename(file->path);
        g_autofree char *staged_stamp = stamp_of(file->path);

        append_field(log, target);
        append_field(log, target_stamp);
        append_field(log, staged);
        append_field(log, staged_stamp);
        append_field(log, file->is_in_place ? "copy" : "rename");
    }
    return log;
}

/* Waits for other commits in the folder. Returns the locked log, or -1 with errno. */
static int create_log(const char *path)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const int fd = fell_system_create(path);
        if (fd < 0 && errno != EEXIST)
            return -1;
        if (fd >= 0 && fell_system_try_lock(fd) != FELL_LOCKING_BUSY && fell_file_is_at(fd, path))
            return fd;
        fell_system_close(fd);
        recover_log(NULL, path);
    }
    errno = EBUSY;
    return -1;
}

static int write_log(const char *path, const fell_staged *files, size_t count)
{
    const int fd = create_log(path);
    if (fd < 0)
        return -1;

    g_autoptr(GString) log = format_log(files, count);
    if (fell_system_write_at(fd, log->str, log->len, 0) && fell_system_sync(fd)) {
        fell_sync_folder_of(path);
        return fd;
    }
    const int cause = errno;
    g_unlink(path);
    fell_system_close(fd);
    errno = cause;
    return -1;
}

/* After this, a full disk can no longer stop the commit. */
static bool prepare(const fell_staged *file)
{
    fell_file_info info;
    if (!fell_system_sync(file->fd) || !fell_system_stat_open(file->fd, &info))
        return false;
    if (!file->is_in_place)
        return true;

    const int fd = fell_system_open_direct(file->target);
    const bool has_room = fd >= 0 && fell_system_reserve(fd, info.size);
    fell_system_close(fd);
    return has_room;
}

/* The first file goes last. Returns how many are left, with errno if there are any. */
static size_t put_all_in_place(fell_staged *files, size_t count, int lock_fd)
{
    const bool passes_lock =
        lock_fd >= 0 && !files[0].is_in_place && fell_file_is_at(lock_fd, files[0].target);
    for (size_t left = count; left > 0; left--) {
        const fell_staged *file = &files[left - 1];
        if (!put_in_place(file->path, file->target, file->is_in_place))
            return left;
        fell_sync_folder_of(file->target);
    }
    if (passes_lock)
        fell_system_redirect(lock_fd, files[0].fd);
    return 0;
}

/* `can_recover` becomes true if the files are half in place, so that the log must stay. */
static fell_status commit(fell_staged *files, size_t count, int lock_fd, bool *can_recover,
                          fell_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!prepare(&files[i]))
            return fell_file_fail(files[i].target, "write", err);

    const bool needs_log = count > 1 || files[0].is_in_place;
    g_autofree char *log = fell_path_beside(files[0].target, LOG_NAME);
    const int log_fd = needs_log ? write_log(log, files, count) : -1;
    if (needs_log && log_fd < 0)
        return fell_file_fail(files[0].target, "write", err);

    const size_t left = put_all_in_place(files, count, lock_fd);
    const fell_status status =
        left ? fell_file_fail(files[left - 1].target, "write", err) : FELL_OK;
    *can_recover = left > 0 && (left < count || files[left - 1].is_in_place);
    if (needs_log && !*can_recover)
        g_unlink(log);
    fell_system_close(log_fd);
    return status;
}

fell_status fell_commit(fell_staged *files, size_t count, int lock_fd, fell_error *err)
{
    bool can_recover = false;
    const fell_status status = commit(files, count, lock_fd, &can_recover, err);
    for (size_t i = 0; i < count; i++)
        (status == FELL_OK || can_recover ? fell_staged_release : fell_staged_discard)(&files[i]);
    return status;
}
