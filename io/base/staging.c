#include "base/staging.h"

#include "base/file.h"
#include "base/system.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    MAX_NAMES = 1 << 16,
    /* Sweeping ends after this many free names in a row, so a large folder is never listed. */
    SWEEP_GAP = 16,
};

static char *name_at(const char *folder, int number)
{
    return g_strdup_printf("%s" G_DIR_SEPARATOR_S FELL_STAGING_PREFIX "%d", folder, number);
}

char *fell_staged_folder(const char *staged_path)
{
    return g_strconcat(staged_path, ".d", NULL);
}

static void remove_staged(const char *path)
{
    g_autofree char *folder = fell_staged_folder(path);
    fell_system_remove_tree(folder);
    g_unlink(path);
}

/* Returns whether there was a file, abandoned or not. */
static bool remove_if_abandoned(const char *path)
{
    const int fd = fell_system_open_direct(path);
    if (fd < 0)
        return errno != ENOENT;

    if (fell_system_try_lock(fd) == FELL_LOCKING_DONE && fell_file_is_at(fd, path))
        remove_staged(path);
    fell_system_close(fd);
    return true;
}

static void sweep(const char *folder)
{
    for (int number = 0, gap = 0; gap < SWEEP_GAP && number < MAX_NAMES; number++) {
        g_autofree char *path = name_at(folder, number);
        gap = remove_if_abandoned(path) ? 0 : gap + 1;
    }
}

/* Another program may sweep a new file away before it is locked. Then the next name is tried. */
static bool take_name(const char *folder, fell_staged *staged)
{
    for (int number = 0; number < MAX_NAMES; number++) {
        g_autofree char *path = name_at(folder, number);
        staged->fd = fell_system_create(path);
        if (staged->fd < 0 && errno != EEXIST)
            return false;
        if (staged->fd >= 0 && fell_system_try_lock(staged->fd) != FELL_LOCKING_BUSY &&
            fell_file_is_at(staged->fd, path)) {
            staged->path = g_steal_pointer(&path);
            return true;
        }
        fell_system_close(staged->fd);
    }
    errno = EEXIST;
    return false;
}

bool fell_stage(const char *target, fell_staged *staged)
{
    *staged = (fell_staged){0};
    fell_file_info old;
    const bool exists = fell_system_stat(target, &old) && old.is_regular;
    if (exists && !fell_system_can_write(target))
        return false;

    g_autofree char *folder = g_path_get_dirname(target);
    if (fell_system_can_write(folder))
        sweep(folder);
    if (!take_name(folder, staged))
        return false;

    staged->target = g_strdup(target);
    staged->is_in_place = exists && (!fell_system_imitate(staged->fd, &old) || old.names > 1);
    return true;
}

void fell_staged_discard(fell_staged *staged)
{
    const int cause = errno;
    if (staged->path)
        remove_staged(staged->path);
    fell_staged_release(staged);
    errno = cause;
}

void fell_staged_release(fell_staged *staged)
{
    if (staged->path)
        fell_system_close(staged->fd);
    g_free(staged->path);
    g_free(staged->target);
    *staged = (fell_staged){0};
}
