/*
 * Where the strings, arrays and proplists of a program live. Arrays and proplists that nothing
 * refers to are freed by mark and sweep, but only when the owner asks, so a pointer to one holds
 * until then. Strings stay to the end.
 */
#ifndef FELL_RECIPE_SCRIPT_HEAP_H
#define FELL_RECIPE_SCRIPT_HEAP_H

#include "base/names.h"
#include "recipe/script/value.h"

#include <fellmap/internal/error.h>

#define FELL_SCRIPT_MAX_BYTES ((size_t)256 << 20)
#define FELL_SCRIPT_MAX_ELEMENTS 1000000
#define FELL_SCRIPT_MAX_PROTOTYPES 100

/* An array or a proplist. */
typedef struct fell_script_container {
    FELL_ARRAY(fell_value) elements;
    size_t longest; /* That the array has ever been. */

    fell_table keys;
    fell_value prototype;
    void *payload; /* A layer's pixels, or NULL. */
    size_t payload_size;
    const char *definition; /* Its id, if it is one. */
    bool is_read_only;

    bool is_root, is_marked;
    struct fell_script_container *next_to_scan;
} fell_script_container;

typedef struct fell_script_heap {
    fell_allocator allocator;
    fell_names strings;
    FELL_ARRAY(fell_script_container *) containers; /* NULL in a slot that is free. */
    size_t first_free;                              /* No slot before it is. */
    size_t bytes, bytes_for_collecting;
    fell_script_container *to_scan;
    fell_value prototype_key;
} fell_script_heap;

/* Release it also if this fails. Whatever allocates fails past FELL_SCRIPT_MAX_BYTES. */
fell_status fell_script_heap_start(fell_script_heap *heap, fell_allocator allocator,
                                   fell_error *err);
void fell_script_heap_release(fell_script_heap *heap);

fell_status fell_script_heap_string(fell_script_heap *heap, const char *text, size_t size,
                                    fell_value *string, fell_error *err);
/* Nil if there is no such string, and so no such key. */
fell_value fell_script_heap_find_string(const fell_script_heap *heap, const char *text,
                                        size_t size);

static inline const fell_name *fell_script_heap_text(const fell_script_heap *heap,
                                                     fell_value string)
{
    return &heap->strings.list.items[fell_referent(string)];
}

static inline fell_script_container *fell_script_heap_at(const fell_script_heap *heap,
                                                         fell_value container)
{
    return heap->containers.items[fell_referent(container)];
}

/* An array of these elements, or of nils if they are NULL. */
fell_status fell_script_heap_array(fell_script_heap *heap, const fell_value *elements, size_t count,
                                   fell_value *array, fell_error *err);
/* Cuts it, or pads it with nil. */
fell_status fell_script_heap_resize(fell_script_heap *heap, fell_value array, size_t count,
                                    fell_error *err);

fell_status fell_script_heap_proplist(fell_script_heap *heap, fell_value prototype,
                                      fell_value *proplist, fell_error *err);
/* Also into one that is read-only. The key is not "Prototype". */
fell_status fell_script_heap_put(fell_script_heap *heap, fell_value proplist, fell_value key,
                                 fell_value value, fell_error *err);
fell_status fell_script_heap_put_named(fell_script_heap *heap, fell_value proplist, const char *key,
                                       fell_value value, fell_error *err);
bool fell_script_heap_get_own(const fell_script_heap *heap, fell_value proplist, fell_value key,
                              fell_value *value);
/* Looks in the prototypes too. Without the key it gives false, and nil as the value. */
bool fell_script_heap_get(const fell_script_heap *heap, fell_value proplist, fell_value key,
                          fell_value *value);
/* Replaces the payload by so many zeros. */
fell_status fell_script_heap_attach(fell_script_heap *heap, fell_value proplist, size_t size,
                                    fell_error *err);

static inline bool fell_script_heap_wants_collecting(const fell_script_heap *heap)
{
    return heap->bytes > heap->bytes_for_collecting;
}

/* Keeps a value through the next collection. */
void fell_script_heap_mark(fell_script_heap *heap, fell_value value);
/* Frees all that no root and no marked value leads to. Gives the number of values looked at. */
size_t fell_script_heap_collect(fell_script_heap *heap);

#endif
