#include "recipe/watch.h"

#include "map/recovery.h"

enum {
    WATCH_MS = 700
};

struct watch {
    EditorPage *page;
    void (*lost)(void *data);
    void *data;
    char *path;
    char *agreed, *noticed; /* Its stamps: when it was read or saved, and at the last look. */
    guint timer;
};

static gboolean look(void *data)
{
    watch *w = data;
    /* The page's own job may be writing the file. */
    if (!w->path || worker_is_busy(page_worker(w->page)))
        return G_SOURCE_CONTINUE;
    g_autofree char *before = w->noticed;
    w->noticed = file_stamp(w->path);
    if (g_strcmp0(w->noticed, before) == 0)
        return G_SOURCE_CONTINUE;
    page_banner(w->page, "changed",
                w->noticed ? "The file has changed on disk." : "The file is no longer on disk.",
                w->noticed ? "reload" : "save");
    if (!w->noticed)
        w->lost(w->data);
    return G_SOURCE_CONTINUE;
}

watch *watch_create(EditorPage *page, void (*lost)(void *data), void *data)
{
    watch *w = g_new(watch, 1);
    *w = (watch){page, lost, data, .timer = g_timeout_add(WATCH_MS, look, w)};
    return w;
}

static void forget(watch *w)
{
    g_free(w->path);
    g_free(w->agreed);
    g_free(w->noticed);
}

void watch_destroy(watch *w)
{
    g_source_remove(w->timer);
    forget(w);
    g_free(w);
}

void watch_agree(watch *w, const char *path)
{
    forget(w);
    w->path = g_strdup(path);
    w->agreed = path ? file_stamp(path) : NULL;
    w->noticed = g_strdup(w->agreed);
    page_banner(w->page, "changed", NULL, NULL);
}

const char *watch_stamp(const watch *w)
{
    return w->agreed;
}

void watch_backdate(watch *w, const char *stamp)
{
    g_free(w->agreed);
    g_free(w->noticed);
    w->agreed = g_strdup(stamp);
    w->noticed = g_strdup(stamp);
}

void watch_ask_to_replace(const watch *w, void (*answered)(void *data, answer a), void *data)
{
    g_autofree char *stamp = w->path ? file_stamp(w->path) : NULL;
    if (!stamp || g_strcmp0(stamp, w->agreed) == 0)
        answered(data, ANSWER_ACCEPT);
    else
        dialog_ask(GTK_WIDGET(w->page),
                   (question){"Replace the Changed File?",
                              "The file has changed on disk. Saving loses those changes.",
                              .destroy = "_Replace"},
                   answered, data);
}
