/** Spreading work over a context's threads and instruction sets. */
#ifndef FELL_INTERNAL_WORK_H
#define FELL_INTERNAL_WORK_H

#include <fellmap/context.h>

/* These two are no choice at run time: the compiler's target has them or not. */
#if defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__GNUC__)
#define FELL_NEON_KERNELS
#elif defined(__wasm_simd128__)
#define FELL_SIMD128_KERNELS
#endif

typedef enum fell_cpu {
    FELL_CPU_PORTABLE,
    FELL_CPU_AVX2,
    FELL_CPU_AVX512,
    FELL_CPU_VECTOR128, /**< NEON on 64-bit Arm, or WebAssembly's SIMD. */
} fell_cpu;

/** The best instruction set that both this build and this processor have. */
FELL_API fell_cpu fell_cpu_detect(void);
FELL_API bool fell_cpu_has(fell_cpu cpu);

FELL_API int fell_context_workers(const fell_context *ctx);
FELL_API bool fell_context_canceled(const fell_context *ctx);
FELL_API void fell_context_progress(const fell_context *ctx, const char *stage, uint64_t done,
                                    uint64_t total);
/** The description that `ctx` was made from, with its defaults filled in. */
FELL_API fell_context_desc fell_context_describe(const fell_context *ctx);

typedef struct fell_work {
    /** Does one item. No two calls at once share a `worker`, which is below the worker count. */
    fell_status (*run)(void *user, uint64_t item, int worker, fell_error *err);
    void *user;
    uint64_t items;
    const char *stage; /**< Names the work in progress reports; NULL for none. */
} fell_work;

/** Runs all items, in no fixed order, until one fails or the context cancels. */
FELL_API fell_status fell_work_run(const fell_context *ctx, const fell_work *work, fell_error *err);

#endif
