#include "base/lock.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/work.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WAIT_MS = 2000,
    POLL_MS = 10,
};

struct fell_file_lock {
    int fd;
};

static bool is_at(const fell_file_lock *lock, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(lock->fd, &held) == 0 && stat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

static fell_status wait_for(const fell_context *ctx, fell_file_lock *lock, const char *path,
                            const char *what, fell_error *err)
{
    for (int waited = 0; waited <= WAIT_MS; waited += POLL_MS) {
        if (lock->fd < 0)
            lock->fd = open(path, O_RDWR | O_CLOEXEC);
        if (lock->fd < 0)
            return FELL_FAIL(err, FELL_ERROR_IO, "cannot write it: %s", g_strerror(errno));
        /* A file system without locks must not stop all work. */
        if (flock(lock->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            if (is_at(lock, path))
                return FELL_OK;
            /* The last holder has put a new file in its place. */
            close(lock->fd);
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

void fell_file_lock_yield(const fell_file_lock *lock)
{
    if (lock)
        flock(lock->fd, LOCK_UN);
}

void fell_file_lock_destroy(fell_file_lock *lock)
{
    if (lock && lock->fd >= 0)
        close(lock->fd);
    g_free(lock);
}
