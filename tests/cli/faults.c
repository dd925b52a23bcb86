/*
 * Preloaded into the command, to bring about what tests cannot wait for:
 *
 * FAULT_KILL_AT=N   kills it just before its Nth call that changes a file's name or contents in
 * place. FAULT_NFS=1       makes flock a record lock on the whole file, as flock(2) says of NFS and
 * SMB. FAULT_LOG=FILE    lists those calls, one on a line.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// The C library's declarations name their parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

static void step(const char *call)
{
    static atomic_long count;
    const char *fatal = getenv("FAULT_KILL_AT");
    if (fatal && ++count == strtol(fatal, NULL, 10))
        raise(SIGKILL);

    const char *path = getenv("FAULT_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fprintf(log, "%s\n", call);
        fclose(log);
    }
}

#define CALL_REAL(name, ...)                   \
    __typeof__(name) *real;                    \
    *(void **)&real = dlsym(RTLD_NEXT, #name); \
    return real(__VA_ARGS__)

int rename(const char *from, const char *to)
{
    step("rename");
    CALL_REAL(rename, from, to);
}

int unlink(const char *path)
{
    step("unlink");
    CALL_REAL(unlink, path);
}

int fsync(int fd)
{
    struct stat info;
    step(fstat(fd, &info) == 0 && S_ISDIR(info.st_mode) ? "sync-folder" : "sync");
    CALL_REAL(fsync, fd);
}

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    step("write");
    CALL_REAL(pwrite64, fd, bytes, size, offset);
}

int ftruncate64(int fd, off64_t size)
{
    step("truncate");
    CALL_REAL(ftruncate64, fd, size);
}

int flock(int fd, int how)
{
    if (!getenv("FAULT_NFS")) {
        CALL_REAL(flock, fd, how);
    }
    struct flock all = {.l_type = how & LOCK_UN ? F_UNLCK : F_WRLCK};
    return fcntl(fd, how & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &all);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
