#include "base/file_watch.h"

enum {
    POLL_MS = 700
};

struct file_watch {
    EditorPage *page;
    void (*lost)(void *data);
    void *data;
    char *path;
    char *stamp;  /* When the page last read or saved the file. */
    char *polled; /* At the last poll, so that each change is announced once. */
    guint timer;
};

char *file_stamp(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info =
        g_file_query_info(file, G_FILE_ATTRIBUTE_ETAG_VALUE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    return info ? g_strdup(g_file_info_get_etag(info)) : NULL;
}

static gboolean poll_file(void *data)
{
    file_watch *w = data;
    /* The page's own job may be writing the file. */
    if (!w->path || worker_is_busy(page_worker(w->page)))
        return G_SOURCE_CONTINUE;

    g_autofree char *before = w->polled;
    w->polled = file_stamp(w->path);
    if (g_strcmp0(w->polled, before) == 0)
        return G_SOURCE_CONTINUE;

    if (w->polled) {
        page_banner(w->page, "changed", "The file has changed on disk.", "reload");
    } else {
        page_banner(w->page, "changed", "The file is no longer on disk.", "save");
        w->lost(w->data);
    }
    return G_SOURCE_CONTINUE;
}

file_watch *file_watch_create(EditorPage *page, void (*lost)(void *data), void *data)
{
    g_assert(lost);

    file_watch *w = g_new(file_watch, 1);
    *w = (file_watch){.page = page, .lost = lost, .data = data};
    w->timer = g_timeout_add(POLL_MS, poll_file, w);
    return w;
}

void file_watch_destroy(file_watch *w)
{
    g_source_remove(w->timer);
    g_free(w->path);
    g_free(w->stamp);
    g_free(w->polled);
    g_free(w);
}

void file_watch_reset(file_watch *w, const char *path)
{
    g_free(w->path);
    w->path = g_strdup(path);

    g_autofree char *stamp = path ? file_stamp(path) : NULL;
    file_watch_set_stamp(w, stamp);
    page_banner(w->page, "changed", NULL, NULL);
}

const char *file_watch_stamp(const file_watch *w)
{
    return w->stamp;
}

void file_watch_set_stamp(file_watch *w, const char *stamp)
{
    g_assert(!stamp || stamp != w->stamp);

    g_free(w->stamp);
    g_free(w->polled);
    w->stamp = g_strdup(stamp);
    w->polled = g_strdup(stamp);
}

void file_watch_confirm_save(const file_watch *w, void (*answered)(void *data, answer a),
                             void *data)
{
    g_autofree char *stamp = w->path ? file_stamp(w->path) : NULL;
    if (!stamp || g_strcmp0(stamp, w->stamp) == 0) {
        answered(data, ANSWER_ACCEPT);
        return;
    }

    dialog_ask(GTK_WIDGET(w->page),
               (question){.heading = "Replace the Changed File?",
                          .body = "The file has changed on disk. Saving loses those changes.",
                          .destroy = "_Replace"},
               answered, data);
}
