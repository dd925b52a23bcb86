/**
 * The context supplies the library with memory, threads, and callbacks for progress, canceling and
 * warnings.
 *
 * Every call that takes a context also accepts NULL, which means malloc, the calling thread alone
 * and no callbacks. Objects copy the allocator, so they may outlive the context that made them.
 */
#ifndef FELL_CONTEXT_H
#define FELL_CONTEXT_H

#include <fellmap/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

FELL_BEGIN_DECLS

#define FELL_MAX_WORKERS 256

/** An allocator, a task runner and callbacks. It never changes, so threads may share it. */
typedef struct fell_context fell_context;

/** A custom memory allocator. All zeros means the C library's. */
typedef struct fell_allocator {
    /** Like realloc, but a size of 0 frees. Must be thread-safe if there is a runner. */
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} fell_allocator;

/** One share of a parallel job, which a fell_runner calls. */
typedef void fell_task(void *job, int index);

/**
 * Runs the library's parallel work on your threads. fell_thread_runner returns a ready-made one.
 */
typedef struct fell_runner {
    /**
     * Calls `task(job, i)` once for each i from 0 to `count` - 1 and returns when all are done.
     * Tasks never wait for each other, so any order and any number of threads will do.
     */
    void (*run)(void *user, fell_task *task, void *job, int count);
    void *user;
    int workers; /**< The largest `count` worth asking for: 1 to FELL_MAX_WORKERS. */
} fell_runner;

/** The settings of a new context. Any of them may be left 0. */
typedef struct fell_context_desc {
    fell_allocator allocator;
    fell_runner runner;
    /**
     * Reports the progress of a long call. Runs on any of its threads, but never on two at once.
     */
    void (*progress)(void *user, const char *stage, uint64_t done, uint64_t total);
    /** Polled often, from all threads at once. True ends the call with FELL_ERROR_CANCELED. */
    bool (*canceled)(void *user);
    /** Receives warnings, and errors that do not stop the call. Runs on the calling thread. */
    void (*warn)(void *user, const fell_error *warning);
    void *user; /**< Passed to the three callbacks above. */
} fell_context_desc;

/** Creates a context from a copy of `desc`. Free it with fell_context_destroy. */
FELL_API fell_status fell_context_create(const fell_context_desc *desc, fell_context **context,
                                         fell_error *err);
/** Frees a context. Accepts NULL. */
FELL_API void fell_context_destroy(fell_context *context);

FELL_END_DECLS

#endif
