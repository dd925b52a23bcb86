#include <fellmap/internal/error.h>
#include <fellmap/internal/work.h>

#include <stdatomic.h>

typedef struct work_queue {
    const fell_context *ctx;
    const fell_work *work;
    atomic_uint_fast64_t next, done;
    atomic_bool failed, reporting;
    fell_status status; /* These two belong to the worker that set `failed`. */
    fell_error error;
} work_queue;

static void report_one_done(work_queue *job)
{
    atomic_fetch_add(&job->done, 1);
    if (!job->work->stage || atomic_exchange(&job->reporting, true))
        return;
    fell_context_progress(job->ctx, job->work->stage, atomic_load(&job->done), job->work->items);
    atomic_store(&job->reporting, false);
}

static void take_items(void *shared, int worker)
{
    work_queue *job = shared;
    fell_error error;
    while (!atomic_load(&job->failed)) {
        const uint64_t item = atomic_fetch_add(&job->next, 1);
        if (item >= job->work->items)
            return;
        const fell_status status = fell_context_canceled(job->ctx)
                                       ? FELL_FAIL_CANCELED(&error)
                                       : job->work->run(job->work->user, item, worker, &error);
        if (status == FELL_OK) {
            report_one_done(job);
        } else if (!atomic_exchange(&job->failed, true)) {
            job->status = status;
            job->error = error;
        }
    }
}

fell_status fell_work_run(const fell_context *ctx, const fell_work *work, fell_error *err)
{
    const fell_runner runner = fell_context_describe(ctx).runner;
    work_queue job = {.ctx = ctx, .work = work};
    const int count = work->items < (uint64_t)runner.workers ? (int)work->items : runner.workers;
    if (work->stage && count > 0)
        fell_context_progress(ctx, work->stage, 0, work->items);
    if (count > 1)
        runner.run(runner.user, take_items, &job, count);
    else
        take_items(&job, 0);
    if (job.status != FELL_OK && err)
        *err = job.error;

    /* The worker that finished last may have found another one reporting. */
    if (job.status == FELL_OK && work->stage)
        fell_context_progress(ctx, work->stage, work->items, work->items);
    return job.status;
}
