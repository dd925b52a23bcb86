#include "base/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_OPEN_FOLDERS = 16
};

static bool describe(int result, const struct stat *facts, fell_file_info *info)
{
    *info = (fell_file_info){0};
    if (result != 0)
        return false;

    *info = (fell_file_info){.is_regular = S_ISREG(facts->st_mode),
                             .is_pipe = S_ISFIFO(facts->st_mode),
                             .device = facts->st_dev,
                             .number = facts->st_ino,
                             .size = facts->st_size,
                             .modified = facts->st_mtim.tv_sec * INT64_C(1000000000) +
                                         facts->st_mtim.tv_nsec,
                             .names = facts->st_nlink,
                             .permissions = facts->st_mode & 0777,
                             .owner = facts->st_uid,
                             .group = facts->st_gid};
    return true;
}

bool fell_system_stat(const char *path, fell_file_info *info)
{
    struct stat facts;
    return describe(stat(path, &facts), &facts, info);
}

bool fell_system_stat_open(int fd, fell_file_info *info)
{
    struct stat facts;
    return describe(fstat(fd, &facts), &facts, info);
}

bool fell_system_can_write(const char *path)
{
    return g_access(path, W_OK) == 0;
}

char *fell_system_real_path(const char *path)
{
    return realpath(path, NULL); /* GLib's allocator is the C library's. */
}

int fell_system_descriptor_named(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    guint64 number;
    if (!g_ascii_string_to_unsigned(name, 10, 0, INT_MAX, &number, NULL))
        return -1;

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = fell_system_real_path(folder);
    g_autofree char *own = fell_system_real_path("/dev/fd");
    return real && g_strcmp0(real, own) == 0 ? (int)number : -1;
}

int fell_system_open(const char *path, bool is_for_writing)
{
    return g_open(path, (is_for_writing ? O_RDWR : O_RDONLY) | O_CLOEXEC, 0);
}

int fell_system_open_direct(const char *path)
{
    return g_open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0);
}

int fell_system_create(const char *path)
{
    return g_open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

int fell_system_duplicate(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

bool fell_system_redirect(int fd, int original)
{
    return dup3(original, fd, O_CLOEXEC) == fd;
}

int fell_system_create_scratch(void)
{
    /* As SQLite does, since /tmp may be in memory. */
    const bool takes_default = g_getenv("TMPDIR") || g_access("/var/tmp", W_OK | X_OK) != 0;
    g_autofree char *path =
        g_build_filename(takes_default ? g_get_tmp_dir() : "/var/tmp", "fellmap-XXXXXX", NULL);

    const int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        g_unlink(path);
    return fd;
}

void fell_system_close(int fd)
{
    const int cause = errno;
    if (fd >= 0)
        close(fd);
    errno = cause;
}

int64_t fell_system_read(int fd, void *bytes, size_t size)
{
    return read(fd, bytes, size);
}

/* Adds the result of one pread or pwrite to `done`. False if there is no use in going on. */
static bool advance(ssize_t moved, size_t *done)
{
    if (moved == 0)
        errno = EIO;
    if (moved > 0)
        *done += (size_t)moved;
    return moved > 0 || errno == EINTR;
}

bool fell_system_read_at(int fd, void *bytes, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;)
        if (!advance(pread(fd, (char *)bytes + done, size - done, offset + (off_t)done), &done))
            return false;
    return true;
}

bool fell_system_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;)
        if (!advance(pwrite(fd, (const char *)bytes + done, size - done, offset + (off_t)done),
                     &done))
            return false;
    return true;
}

bool fell_system_imitate(int fd, const fell_file_info *model)
{
    /* A file system without owners or permissions refuses both calls, and loses nothing by it. */
    fell_file_info info;
    (void)fchmod(fd, model->permissions);
    return fchown(fd, model->owner, model->group) == 0 ||
           (fell_system_stat_open(fd, &info) && info.owner == model->owner &&
            info.group == model->group);
}

bool fell_system_reserve(int fd, int64_t size)
{
    return fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, size) == 0 || (errno != ENOSPC && errno != EDQUOT);
}

bool fell_system_truncate(int fd, int64_t size)
{
    return ftruncate(fd, size) == 0;
}

/* One byte, far past any file's end and past the bytes that SQLite locks. */
static int set_writer_byte(int fd, short type)
{
    return fcntl(fd, F_OFD_SETLK,
                 &(struct flock){.l_type = type, .l_start = INT64_C(1) << 62, .l_len = 1});
}

/*
 * The writer's byte is the lock. A flock is taken as well, so that flock(1) can keep us off a file.
 * But on NFS and SMB a flock is a record lock on the whole file, which SQLite would wait for and
 * which SQLite's readers would refuse. So it is left out where it shows among the record locks.
 */
fell_locking fell_system_try_lock(int fd)
{
    struct flock found = {.l_type = F_WRLCK};
    if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
        if (fcntl(fd, F_GETLK, &found) == 0 && found.l_type != F_UNLCK && found.l_len == 0)
            flock(fd, LOCK_UN);
    } else if (errno == EWOULDBLOCK &&
               (fcntl(fd, F_OFD_GETLK, &found) != 0 || found.l_type == F_UNLCK)) {
        return FELL_LOCKING_BUSY;
    }

    if (set_writer_byte(fd, F_WRLCK) == 0)
        return FELL_LOCKING_DONE;
    if (errno != EAGAIN && errno != EACCES)
        return FELL_LOCKING_UNSUPPORTED;
    flock(fd, LOCK_UN);
    return FELL_LOCKING_BUSY;
}

void fell_system_unlock(int fd)
{
    flock(fd, LOCK_UN);
    set_writer_byte(fd, F_UNLCK);
}

FILE *fell_system_stream(int fd, const char *mode)
{
    FILE *stream = fd >= 0 ? fdopen(fd, mode) : NULL;
    if (!stream)
        fell_system_close(fd);
    return stream;
}

FILE *fell_system_memory_stream(const void *bytes, size_t size)
{
    return fmemopen((void *)bytes, size, "rb");
}

int64_t fell_system_seek(FILE *stream, int64_t offset, int whence)
{
    return fseeko(stream, offset, whence) == 0 ? ftello(stream) : -1;
}

int64_t fell_system_bytes_left(FILE *stream)
{
    const int fd = fileno(stream);
    fell_file_info info;
    return fd >= 0 && fell_system_stat_open(fd, &info) && info.is_regular
               ? info.size - ftello(stream)
               : -1;
}

bool fell_system_sync(int fd)
{
    return g_fsync(fd) == 0;
}

static int find_read_only(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)kind;
    (void)place;
    return S_ISDIR(info->st_mode) && g_access(path, R_OK | W_OK | X_OK) != 0;
}

bool fell_system_can_remove_tree(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    return fell_system_can_write(parent) &&
           nftw(folder, find_read_only, MAX_OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT) == 0;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info;
    (void)kind;
    (void)place;
    return g_remove(path);
}

bool fell_system_remove_tree(const char *folder)
{
    return nftw(folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0;
}

#define DENY(call)                                     \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (call), 0, 1), \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)

bool fell_system_go_offline(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        DENY(SYS_socket),
#ifdef SYS_socketcall
        DENY(SYS_socketcall),
#endif
        DENY(SYS_execve),
        DENY(SYS_execveat),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {G_N_ELEMENTS(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter) == 0;
}

void *fell_system_load(const char *library, const char *name, const char **problem)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    void *function = handle ? dlsym(handle, name) : NULL;
    *problem = function ? NULL : dlerror();
    return function;
}
