#include "recipe/pacer.h"

enum {
    PAUSE_MS = 80
};

static gboolean try_to_start(void *data)
{
    pacer *p = data;
    if (worker_is_busy(p->worker))
        return G_SOURCE_CONTINUE;
    p->timer = 0;
    p->start(p->data);
    return G_SOURCE_REMOVE;
}

void pacer_restart(pacer *p)
{
    worker_cancel(p->worker);
    g_clear_handle_id(&p->timer, g_source_remove);
    p->timer = g_timeout_add(PAUSE_MS, try_to_start, p);
}

void pacer_stop(pacer *p)
{
    g_clear_handle_id(&p->timer, g_source_remove);
    worker_stop(p->worker);
}
