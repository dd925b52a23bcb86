/* Runs one job at a time off the main thread. All of these are called on the main thread. */
#ifndef EDITOR_BASE_WORKER_H
#define EDITOR_BASE_WORKER_H

#include "base/library.h"

typedef struct worker worker;

typedef struct job {
    /* On the worker's thread, so it touches no widget. */
    fell_status (*run)(const fell_context *ctx, void *data, fell_error *err);
    /* On the main thread. It may start the next job. May be NULL. */
    void (*done)(void *data, fell_status status, const fell_error *err);
    void *data;
    GDestroyNotify release; /* For `data`, last of all. May be NULL. */
} job;

worker *worker_create(void);
void worker_destroy(worker *w);

/* Stops the job before it, and forgets its messages. */
void worker_start(worker *w, job work);
/* If the job ends in time, calls its `done` before returning. */
void worker_wait(worker *w, int milliseconds);
/* Asks the job to end early. Its `done` is still called. */
void worker_cancel(worker *w);
/* Cancels the job and waits for it. Its `done` is not called. */
void worker_stop(worker *w);

bool worker_is_busy(const worker *w);
/* From 0 to 1, or negative if the job does not say. */
double worker_progress(const worker *w);
/* The fell_errors that the context was told since the last job began. Not while it is busy. */
const GArray *worker_messages(const worker *w);

#endif
