/* A worker that starts over whenever its work goes stale, and is never waited for. */
#ifndef EDITOR_RECIPE_DEBOUNCER_H
#define EDITOR_RECIPE_DEBOUNCER_H

#include "base/worker.h"

typedef struct debouncer {
    worker *worker;
    void (*start)(void *data); /* Starts a job on the worker. */
    void *data;
    guint timer; /* While it runs, what the worker does is stale. */
} debouncer;

/* Cancels the job, and calls `start` once it has ended and the user has paused. */
void debouncer_restart(debouncer *d);
/* Waits for the job to end. The worker is left to be destroyed. */
void debouncer_stop(debouncer *d);

#endif
