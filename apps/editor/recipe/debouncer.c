#include "recipe/debouncer.h"

enum {
    PAUSE_MS = 80
};

static gboolean try_to_start(void *data)
{
    debouncer *d = data;
    if (worker_is_busy(d->worker))
        return G_SOURCE_CONTINUE;
    d->timer = 0;
    d->start(d->data);
    return G_SOURCE_REMOVE;
}

void debouncer_restart(debouncer *d)
{
    worker_cancel(d->worker);
    g_clear_handle_id(&d->timer, g_source_remove);
    d->timer = g_timeout_add(PAUSE_MS, try_to_start, d);
}

void debouncer_stop(debouncer *d)
{
    g_clear_handle_id(&d->timer, g_source_remove);
    worker_stop(d->worker);
}
