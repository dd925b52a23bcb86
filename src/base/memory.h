/* Allocation through the host's allocator. Sizes are checked for overflow. */
#ifndef FELL_BASE_MEMORY_H
#define FELL_BASE_MEMORY_H

#include <fellmap/context.h>

#define FELL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

fell_allocator fell_context_allocator(const fell_context *ctx);

/* These return NULL only when memory runs out, even for a count of 0. */
void *fell_alloc(const fell_allocator *allocator, size_t count, size_t size);
void *fell_alloc_zeroed(const fell_allocator *allocator, size_t count, size_t size);
char *fell_copy_text(const fell_allocator *allocator, const char *text, size_t length);
void fell_free(const fell_allocator *allocator, void *block);
void fell_free_all(const fell_allocator *allocator, void *const *blocks, size_t count);
#define FELL_FREE_ALL(allocator, ...)                        \
    fell_free_all((allocator), (void *const[]){__VA_ARGS__}, \
                  FELL_COUNT(((void *const[]){__VA_ARGS__})))

/* The first multiple of 64 in `block`, which needs 63 spare bytes for it. */
void *fell_align_to_cache_line(void *block);

/* A growing array; all zeros is an empty one. */
#define FELL_ARRAY(type) \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Makes room for `extra` more items and yields whether it could. */
#define FELL_RESERVE(allocator, array, extra)                                                \
    fell_reserve((allocator), &(array)->items, &(array)->capacity, (array)->count + (extra), \
                 sizeof(*(array)->items) /* NOLINT(bugprone-sizeof-expression) */)

/* `items` is the address of the array's pointer. */
bool fell_reserve(const fell_allocator *allocator, void *items, size_t *capacity, size_t wanted,
                  size_t size);

#endif
