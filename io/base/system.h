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
    unsigned permissions;
} fell_file_info;

/* These follow links. */
bool fell_system_stat(const char *path, fell_file_info *info);
bool fell_system_stat_open(int fd, fell_file_info *info);
bool fell_system_can_write(const char *path);
/* The absolute path of a file that exists, without links. Free it with g_free. */
char *fell_system_real_path(const char *path);

/* Descriptors, none of which child processes inherit. Close them with fell_system_close. */
#define FELL_STDIN 0
int fell_system_open(const char *path, bool is_for_writing);
/* Makes a new file, and replaces the XXXXXX at the end of `path` to do so. */
int fell_system_create_unique(char *path);
/* A file without a name, which goes away when it is closed. It is on a disk, where there is one. */
int fell_system_create_scratch(void);
void fell_system_close(int fd);

/* Returns 0 at the end. A signal makes it fail with EINTR. */
int64_t fell_system_read(int fd, void *bytes, size_t size);
/* These two move all bytes or fail, and threads may call them at once. */
bool fell_system_read_at(int fd, void *bytes, size_t size, int64_t offset);
bool fell_system_write_at(int fd, const void *bytes, size_t size, int64_t offset);
bool fell_system_set_permissions(int fd, unsigned permissions);

/* False only if someone else has the lock: a file system without locks must not stop all work. */
bool fell_system_try_lock(int fd);
void fell_system_unlock(int fd);

/* Takes the descriptor, also on failure. */
FILE *fell_system_stream(int fd, const char *mode);
/* Reads the bytes, which must outlive the stream. */
FILE *fell_system_memory_stream(const void *bytes, size_t size);
/* As fseek, for files of any size. Returns the new position. */
int64_t fell_system_seek(FILE *stream, int64_t offset, int whence);
/* The bytes that are left to read, or -1 if the stream is no regular file. */
int64_t fell_system_bytes_left(FILE *stream);
/* Waits until what was flushed is on the disk. */
bool fell_system_sync(FILE *stream);

/* Neither follows a link or enters another file system. */
bool fell_system_can_remove_tree(const char *folder);
bool fell_system_remove_tree(const char *folder);

#endif
