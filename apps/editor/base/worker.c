#include "base/worker.h"

#include <stdatomic.h>

enum {
    MAX_MESSAGES = 100,
    PROGRESS_STEPS = 1000,
};

struct worker {
    fell_context *ctx;
    GArray *messages;
    job work;
    GThread *thread;
    atomic_bool is_canceled;
    atomic_int progress;
    /* The thread leaves these under the lock. */
    GMutex lock;
    GCond ended;
    guint wakeup;
    fell_status status;
    fell_error err;
};

static void note_progress(void *user, const char *stage G_GNUC_UNUSED, uint64_t done,
                          uint64_t total)
{
    worker *w = user;
    w->progress = (int)(PROGRESS_STEPS * (double)done / (double)MAX(total, 1));
}

static bool is_canceled(void *user)
{
    return ((worker *)user)->is_canceled;
}

static void keep_message(void *user, const fell_error *message)
{
    worker *w = user;
    g_mutex_lock(&w->lock);
    if (w->messages->len < MAX_MESSAGES)
        g_array_append_vals(w->messages, message, 1);
    g_mutex_unlock(&w->lock);
}

worker *worker_create(void)
{
    worker *w = g_new0(worker, 1);
    w->messages = g_array_new(FALSE, FALSE, sizeof(fell_error));
    g_mutex_init(&w->lock);
    g_cond_init(&w->ended);
    const fell_context_desc desc = {.runner = fell_thread_runner(0),
                                    .progress = note_progress,
                                    .canceled = is_canceled,
                                    .warn = keep_message,
                                    .user = w};
    if (fell_context_create(&desc, &w->ctx, NULL) != FELL_OK)
        g_error("out of memory");
    return w;
}

void worker_destroy(worker *w)
{
    if (!w)
        return;
    worker_stop(w);
    fell_context_destroy(w->ctx);
    g_array_unref(w->messages);
    g_cond_clear(&w->ended);
    g_mutex_clear(&w->lock);
    g_free(w);
}

static void finish(worker *w, bool tells)
{
    g_thread_join(g_steal_pointer(&w->thread));
    g_clear_handle_id(&w->wakeup, g_source_remove);
    w->is_canceled = false;
    const job work = w->work;
    const fell_error err = w->err;
    if (tells && work.done)
        work.done(work.data, w->status, &err);
    if (work.release)
        work.release(work.data);
}

static gboolean wake_up(void *data)
{
    finish(data, true);
    return G_SOURCE_REMOVE;
}

static void *run(void *data)
{
    worker *w = data;
    w->status = w->work.run(w->ctx, w->work.data, &w->err);
    g_mutex_lock(&w->lock);
    w->wakeup = g_idle_add_full(G_PRIORITY_DEFAULT, wake_up, w, NULL);
    g_cond_signal(&w->ended);
    g_mutex_unlock(&w->lock);
    return NULL;
}

void worker_start(worker *w, job work)
{
    worker_stop(w);
    g_array_set_size(w->messages, 0);
    w->work = work;
    w->progress = -1;
    w->err = (fell_error){0};
    w->thread = g_thread_new("worker", run, w);
}

void worker_wait(worker *w, int milliseconds)
{
    const gint64 deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    g_mutex_lock(&w->lock);
    while (w->thread && !w->wakeup && g_cond_wait_until(&w->ended, &w->lock, deadline))
        continue;
    const bool has_ended = w->wakeup != 0;
    g_mutex_unlock(&w->lock);
    if (has_ended)
        finish(w, true);
}

void worker_cancel(worker *w)
{
    w->is_canceled = w->thread != NULL;
}

void worker_stop(worker *w)
{
    worker_cancel(w);
    if (w->thread)
        finish(w, false);
}

bool worker_is_busy(const worker *w)
{
    return w->thread != NULL;
}

double worker_progress(const worker *w)
{
    return (double)w->progress / PROGRESS_STEPS;
}

const GArray *worker_messages(const worker *w)
{
    return w->messages;
}
