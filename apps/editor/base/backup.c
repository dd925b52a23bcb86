#include "base/backup.h"

#include "base/recovery.h"

enum {
    DELAY_MS = 500
};

struct backup {
    EditorPage *page;
    const char *extension;
    backup_writer write;
    void *data;
    file_watch *watch;
    char *copy;
    fell_file_lock *lock;
    bool has_failed;
    guint timer;
};

backup *backup_create(EditorPage *page, file_watch *w, const char *extension, backup_writer write,
                      void *data)
{
    const backup b = {
        .page = page, .extension = extension, .write = write, .data = data, .watch = w};
    return g_memdup2(&b, sizeof b);
}

static void hold(backup *b, fell_file_lock *lock)
{
    fell_file_lock_destroy(b->lock);
    b->lock = lock;
}

void backup_leave(backup *b)
{
    g_clear_handle_id(&b->timer, g_source_remove);
    hold(b, NULL);
    g_clear_pointer(&b->copy, g_free);
}

static void discard(backup *b)
{
    if (b->copy)
        recovery_discard(b->copy);
    backup_leave(b);
}

void backup_destroy(backup *b)
{
    discard(b);
    g_free(b);
}

static fell_status write_copy(backup *b, fell_error *err)
{
    if (!b->copy)
        b->copy = recovery_new_path(b->extension);
    FELL_TRY(b->write(b->data, b->copy, err));

    /* That made another file of the same name. */
    hold(b, fell_file_lock_try(b->copy));
    recovery_origin o = {.path = g_strdup(page_path(b->page)),
                         .name = g_strdup(page_name(b->page)),
                         .stamp = g_strdup(file_watch_stamp(b->watch)),
                         .settings = g_strdup(page_settings(b->page))};
    g_autoptr(GError) error = NULL;
    recovery_note(b->copy, &o, &error);
    origin_clear(&o);
    return error ? FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message) : FELL_OK;
}

static gboolean keep(void *data)
{
    backup *b = data;
    /* The page's own job may be using the work. */
    if (worker_is_busy(page_worker(b->page)))
        return G_SOURCE_CONTINUE;

    b->timer = 0;
    fell_error err;
    const bool has_failed = write_copy(b, &err) != FELL_OK;
    g_autofree char *text = has_failed ? g_strconcat(RECOVERY_FAILURE, err.message, NULL) : NULL;
    if (has_failed != b->has_failed)
        page_banner(b->page, "recovery", text, NULL);
    b->has_failed = has_failed;
    return G_SOURCE_REMOVE;
}

void backup_follow(backup *b)
{
    if (!page_is_unsaved(b->page))
        discard(b);
    else if (!b->timer)
        b->timer = g_timeout_add(DELAY_MS, keep, b);
}

fell_status backup_take(backup *b, const char *copy, fell_error *err)
{
    fell_file_lock *lock = fell_file_lock_try(copy);
    if (!lock)
        return FELL_FAIL(err, FELL_ERROR_IO, "that work has been recovered or discarded already");

    discard(b);
    b->copy = g_strdup(copy);
    hold(b, lock);

    recovery_origin o;
    recovery_read(copy, &o);
    if (page_path(b->page))
        file_watch_set_stamp(b->watch, o.stamp);
    origin_clear(&o);
    return FELL_OK;
}
