/*
 * All calls that depend on the operating system and that GLib does not wrap. A port replaces
 * system.c alone. A call that fails returns false, NULL or -1, and sets errno.
 */
#ifndef FELL_IO_BASE_SYSTEM_H
#define FELL_IO_BASE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct fell_file_info {
    bool is_regular, is_pipe;
    uint64_t device, number; /* Together they tell one file from all others. */
    int64_t size;
    int64_t modified; /* In nanoseconds. */
    uint64_t names;   /* More than 1 if it has hard links. */
    unsigned permissions, owner, group;
} fell_file_info;

/* These follow links. */
bool fell_system_stat(const char *path, fell_file_info *info);
bool fell_system_stat_open(int fd, fell_file_info *info);
bool fell_system_can_write(const char *path);
/* The absolute path of a file that exists, without links. Free it with g_free. */
char *fell_system_real_path(const char *path);

/* The descriptor of this process that a path such as /dev/fd/1 names, or -1. Follows no link. */
int fell_system_descriptor_named(const char *path);

/* Descriptors, none of which child processes inherit. Close them with fell_system_close. */
#define FELL_STDIN 0
#define FELL_STDOUT 1
int fell_system_open(const char *path, bool is_for_writing);
/* These two open for reading and writing, and refuse a link. The second makes a new file. */
int fell_system_open_direct(const char *path);
int fell_system_create(const char *path);
int fell_system_duplicate(int fd);
/* Makes `fd` a duplicate of `original`, in one step. */
bool fell_system_redirect(int fd, int original);
/* A file without a name, which goes away when it is closed. It is on a disk, where there is one. */
int fell_system_create_scratch(void);
void fell_system_close(int fd);

/* Returns 0 at the end. A signal makes it fail with EINTR. */
int64_t fell_system_read(int fd, void *bytes, size_t size);
/* These two move all bytes or fail, and threads may call them at once. */
bool fell_system_read_at(int fd, void *bytes, size_t size, int64_t offset);
bool fell_system_write_at(int fd, const void *bytes, size_t size, int64_t offset);
/* Gives it the owner, group and permissions of `model`. False if the owner or group is refused. */
bool fell_system_imitate(int fd, const fell_file_info *model);
/* Sets disk space aside, and leaves the file's size. False only if there is no room. */
bool fell_system_reserve(int fd, int64_t size);
bool fell_system_truncate(int fd, int64_t size);
/* Waits until what was written, or for a folder what was renamed, is on the disk. */
bool fell_system_sync(int fd);

typedef enum fell_locking {
    FELL_LOCKING_DONE,
    FELL_LOCKING_BUSY,
    FELL_LOCKING_UNSUPPORTED, /* By the file system. */
} fell_locking;

/* The lock goes with the descriptor and its duplicates, and leaves SQLite's own locks alone. */
fell_locking fell_system_try_lock(int fd);
void fell_system_unlock(int fd);

/* Takes the descriptor, also on failure. */
FILE *fell_system_stream(int fd, const char *mode);
/* Reads the bytes, which must outlive the stream. */
FILE *fell_system_memory_stream(const void *bytes, size_t size);
/* As fseek, for files of any size. Returns the new position. */
int64_t fell_system_seek(FILE *stream, int64_t offset, int whence);
/* The bytes that are left to read, or -1 if the stream is no regular file. */
int64_t fell_system_bytes_left(FILE *stream);

/* Neither follows a link or enters another file system. */
bool fell_system_can_remove_tree(const char *folder);
bool fell_system_remove_tree(const char *folder);

/*
 * Keeps the calling thread, and those that it starts, from opening sockets and running programs.
 * That cannot be undone, so it is for a thread that ends soon.
 */
bool fell_system_go_offline(void);
/* A function of a shared library, which is sought as the program's own are. It stays loaded. On
 * failure, `problem` is valid until the thread's next call. */
void *fell_system_load(const char *library, const char *name, const char **problem);

#endif
