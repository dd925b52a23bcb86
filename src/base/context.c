#include "base/memory.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/work.h>

#include <stdlib.h>

struct fell_context {
    fell_context_desc desc;
};

static void *system_resize(void *user, void *block, size_t size)
{
    (void)user;
    if (size != 0)
        return realloc(block, size);
    free(block);
    return NULL;
}

static void run_in_turn(void *user, fell_task *task, void *job, int count)
{
    (void)user;
    for (int i = 0; i < count; i++)
        task(job, i);
}

static const fell_context_desc defaults = {
    .allocator = {.resize = system_resize},
    .runner = {.run = run_in_turn, .workers = 1},
};

fell_status fell_context_create(const fell_context_desc *desc, fell_context **context,
                                fell_error *err)
{
    *context = NULL;
    fell_context_desc full = desc ? *desc : defaults;
    if (!full.allocator.resize)
        full.allocator = defaults.allocator;
    if (!full.runner.run)
        full.runner = defaults.runner;
    if (full.runner.workers < 1 || full.runner.workers > FELL_MAX_WORKERS)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a runner has 1 to %d workers, not %d",
                         FELL_MAX_WORKERS, full.runner.workers);

    *context = fell_alloc(&full.allocator, 1, sizeof **context);
    if (!*context)
        return FELL_FAIL_MEMORY(err);
    (*context)->desc = full;
    return FELL_OK;
}

void fell_context_destroy(fell_context *context)
{
    const fell_allocator allocator = fell_context_allocator(context);
    fell_free(&allocator, context);
}

fell_context_desc fell_context_describe(const fell_context *ctx)
{
    return ctx ? ctx->desc : defaults;
}

fell_allocator fell_context_allocator(const fell_context *ctx)
{
    return fell_context_describe(ctx).allocator;
}

int fell_context_workers(const fell_context *ctx)
{
    return fell_context_describe(ctx).runner.workers;
}

bool fell_context_canceled(const fell_context *ctx)
{
    return ctx && ctx->desc.canceled && ctx->desc.canceled(ctx->desc.user);
}

void fell_context_progress(const fell_context *ctx, const char *stage, uint64_t done,
                           uint64_t total)
{
    if (ctx && ctx->desc.progress)
        ctx->desc.progress(ctx->desc.user, stage, done, total);
}

void fell_context_warn(const fell_context *ctx, const fell_error *warning)
{
    if (ctx && ctx->desc.warn)
        ctx->desc.warn(ctx->desc.user, warning);
}
