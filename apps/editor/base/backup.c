#include "recipe/backup.h"

#include "base/recovery.h"

enum {
    DELAY_MS = 500
};

struct backup {
    EditorPage *page;
    const recipe_draft *draft;
    file_watch *watch;
    char *copy;
    fell_file_lock *lock;
    char *noted; /* The path or else the name that the copy's note has. */
    bool has_failed;
    guint timer;
};

backup *backup_create(EditorPage *page, const recipe_draft *d, file_watch *w)
{
    return g_memdup2(&(backup){.page = page, .draft = d, .watch = w}, sizeof(backup));
}

static void hold(backup *b, fell_file_lock *lock)
{
    fell_file_lock_destroy(b->lock);
    b->lock = lock;
}

static void discard(backup *b)
{
    g_clear_handle_id(&b->timer, g_source_remove);
    if (b->copy)
        recovery_discard(b->copy);
    hold(b, NULL);
    g_clear_pointer(&b->copy, g_free);
    g_clear_pointer(&b->noted, g_free);
}

void backup_destroy(backup *b)
{
    discard(b);
    g_free(b);
}

static bool write_copy(backup *b, GError **error)
{
    if (!b->copy)
        b->copy = recovery_new_path(RECOVERY_RECIPE);
    if (!g_file_set_contents(b->copy, b->draft->text, -1, error))
        return false;

    /* That made another file of the same name. */
    hold(b, fell_file_lock_try(b->copy));
    recovery_origin o = {g_strdup(page_path(b->page)), g_strdup(page_name(b->page)),
                         .stamp = g_strdup(file_watch_stamp(b->watch))};
    const char *place = o.path ? o.path : o.name;
    const bool is_noted = g_strcmp0(place, b->noted) == 0 || recovery_note(b->copy, &o, error);
    g_free(b->noted);
    b->noted = is_noted ? g_strdup(place) : NULL;
    origin_clear(&o);
    return is_noted;
}

static gboolean keep(void *data)
{
    backup *b = data;
    b->timer = 0;
    g_autoptr(GError) error = NULL;
    const bool has_failed = !write_copy(b, &error);
    g_autofree char *text = has_failed ? g_strconcat(RECOVERY_FAILURE, error->message, NULL) : NULL;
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

fell_status backup_take(backup *b, const char *copy, char **text, fell_error *err)
{
    fell_file_lock *lock = fell_file_lock_try(copy);
    if (!lock)
        return FELL_FAIL(err, FELL_ERROR_IO, "that work has been recovered or discarded already");

    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(copy, &bytes, NULL, &error)) {
        fell_file_lock_destroy(lock);
        return FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);
    }

    discard(b);
    b->copy = g_strdup(copy);
    hold(b, lock);
    *text = g_utf8_make_valid(bytes, -1);
    return FELL_OK;
}
