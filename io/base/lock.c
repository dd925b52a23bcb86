#include "base/file.h"
#include "base/system.h"

#include <fellmap/internal/work.h>

#include <errno.h>
#include <string.h>

enum {
    WAIT_MS = 2000,
    POLL_MS = 10,
};

struct fell_file_lock {
    int fd;
};

bool fell_file_is_at(int fd, const char *path)
{
    fell_file_info held;
    fell_file_info named;
    return fell_system_stat_open(fd, &held) && fell_system_stat(path, &named) &&
           held.device == named.device && held.number == named.number;
}

static fell_status wait_for(const fell_context *ctx, fell_file_lock *lock, const char *path,
                            const char *what, fell_error *err)
{
    for (int waited = 0; waited <= WAIT_MS; waited += POLL_MS) {
        if (lock->fd < 0)
            lock->fd = fell_system_open(path, true);
        if (lock->fd < 0)
            return FELL_FAIL(err, FELL_ERROR_IO, "cannot write it: %s", g_strerror(errno));

        /* A file system without locks must not stop all work. */
        if (fell_system_try_lock(lock->fd) != FELL_LOCKING_BUSY) {
            if (fell_file_is_at(lock->fd, path))
                return FELL_OK;
            /* The last holder has put a new file in its place. */
            fell_system_close(lock->fd);
            lock->fd = -1;
        } else if (fell_context_canceled(ctx)) {
            return FELL_FAIL_CANCELED(err);
        } else {
            g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
        }
    }
    return FELL_FAIL(err, FELL_ERROR_IO, "the %s is in use: another program is changing it", what);
}

fell_status fell_file_lock_take(const fell_context *ctx, const char *path, const char *what,
                                fell_file_lock **lock, fell_error *err)
{
    *lock = NULL;
    if (strcmp(path, "-") == 0 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FELL_OK;
    *lock = g_memdup2(&(fell_file_lock){-1}, sizeof **lock);
    const fell_status status = wait_for(ctx, *lock, path, what, err);
    if (status != FELL_OK) {
        fell_error_set_file(err, path);
        g_clear_pointer(lock, fell_file_lock_destroy);
    }
    return status;
}

fell_file_lock *fell_file_lock_try(const char *path)
{
    const fell_file_lock lock = {fell_system_open(path, true)};
    if (lock.fd >= 0 && fell_system_try_lock(lock.fd) != FELL_LOCKING_BUSY)
        return g_memdup2(&lock, sizeof lock);
    fell_system_close(lock.fd);
    return NULL;
}

int fell_file_lock_descriptor(const fell_file_lock *lock)
{
    return lock ? lock->fd : -1;
}

void fell_file_lock_yield(const fell_file_lock *lock)
{
    if (lock)
        fell_system_unlock(lock->fd);
}

void fell_file_lock_destroy(fell_file_lock *lock)
{
    if (lock)
        fell_system_close(lock->fd);
    g_free(lock);
}
