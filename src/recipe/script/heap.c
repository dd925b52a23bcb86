#include "recipe/script/heap.h"

#include <string.h>

/* A table's 0 means that the key is missing, so values are stored with this bit. */
#define PRESENT (UINT64_C(1) << 63)

enum {
    MIN_BYTES_BETWEEN_COLLECTIONS = 4 << 20,
    BYTES_FOR_A_NAME = 64, /* Beside its text. */
};

static fell_status need_room(const fell_script_heap *heap, size_t bytes, fell_error *err)
{
    if (bytes <= FELL_SCRIPT_MAX_BYTES && heap->bytes + bytes <= FELL_SCRIPT_MAX_BYTES)
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_LIMIT, "the script's values pass the limit of %zu MiB",
                     FELL_SCRIPT_MAX_BYTES >> 20);
}

static size_t bytes_of(const fell_script_container *container)
{
    return sizeof *container + container->elements.capacity * sizeof(fell_value) +
           container->keys.capacity * sizeof(fell_table_slot) + container->payload_size;
}

static void free_slot(fell_script_heap *heap, size_t slot)
{
    fell_script_container *container = heap->containers.items[slot];
    heap->bytes -= bytes_of(container);
    fell_table_release(&container->keys, &heap->allocator);
    FELL_FREE_ALL(&heap->allocator, container->elements.items, container->payload, container);
    heap->containers.items[slot] = NULL;
}

fell_status fell_script_heap_start(fell_script_heap *heap, fell_allocator allocator,
                                   fell_error *err)
{
    static const char key[] = "Prototype";
    *heap = (fell_script_heap){.allocator = allocator,
                               .bytes_for_collecting = MIN_BYTES_BETWEEN_COLLECTIONS};
    return fell_script_heap_string(heap, key, strlen(key), &heap->prototype_key, err);
}

void fell_script_heap_release(fell_script_heap *heap)
{
    for (size_t slot = 0; slot < heap->containers.count; slot++)
        if (heap->containers.items[slot])
            free_slot(heap, slot);
    fell_free(&heap->allocator, heap->containers.items);
    fell_names_release(&heap->strings, &heap->allocator);
}

fell_status fell_script_heap_string(fell_script_heap *heap, const char *text, size_t size,
                                    fell_value *string, fell_error *err)
{
    const size_t known = heap->strings.list.count;
    size_t index;
    FELL_TRY(need_room(heap, size + BYTES_FOR_A_NAME, err));
    if (!fell_names_intern(&heap->strings, &heap->allocator, text, size, &index))
        return FELL_FAIL_MEMORY(err);

    heap->bytes += index == known ? size + BYTES_FOR_A_NAME : 0;
    *string = fell_reference(FELL_TYPE_STRING, index);
    return FELL_OK;
}

fell_value fell_script_heap_find_string(const fell_script_heap *heap, const char *text, size_t size)
{
    size_t index;
    return fell_names_find(&heap->strings, text, size, &index)
               ? fell_reference(FELL_TYPE_STRING, index)
               : FELL_NIL;
}

static fell_status create(fell_script_heap *heap, fell_value_type type, fell_value *value,
                          fell_error *err)
{
    FELL_TRY(need_room(heap, sizeof(fell_script_container), err));
    while (heap->first_free < heap->containers.count && heap->containers.items[heap->first_free])
        heap->first_free++;

    fell_script_container *container = fell_alloc_zeroed(&heap->allocator, 1, sizeof *container);
    if (!container || !FELL_RESERVE(&heap->allocator, &heap->containers, 1)) {
        fell_free(&heap->allocator, container);
        return FELL_FAIL_MEMORY(err);
    }

    container->prototype = FELL_NIL;
    heap->bytes += sizeof *container;
    heap->containers.count += heap->first_free == heap->containers.count;
    heap->containers.items[heap->first_free] = container;
    *value = fell_reference(type, heap->first_free);
    return FELL_OK;
}

fell_status fell_script_heap_resize(fell_script_heap *heap, fell_value array, size_t count,
                                    fell_error *err)
{
    fell_script_container *container = fell_script_heap_at(heap, array);
    if (count > FELL_SCRIPT_MAX_ELEMENTS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "the array passes the limit of %d elements",
                         FELL_SCRIPT_MAX_ELEMENTS);

    if (count > container->elements.capacity) {
        const size_t before = bytes_of(container);
        FELL_TRY(need_room(heap, count * sizeof(fell_value), err));
        if (!FELL_RESERVE(&heap->allocator, &container->elements,
                          count - container->elements.count))
            return FELL_FAIL_MEMORY(err);
        heap->bytes += bytes_of(container) - before;
    }

    for (size_t i = container->elements.count; i < count; i++)
        container->elements.items[i] = FELL_NIL;
    container->elements.count = count;
    container->longest = count > container->longest ? count : container->longest;
    return FELL_OK;
}

fell_status fell_script_heap_array(fell_script_heap *heap, const fell_value *elements, size_t count,
                                   fell_value *array, fell_error *err)
{
    fell_value made;
    FELL_TRY(create(heap, FELL_TYPE_ARRAY, &made, err));
    FELL_TRY(fell_script_heap_resize(heap, made, count, err));
    if (elements && count > 0)
        memcpy(fell_script_heap_at(heap, made)->elements.items, elements, count * sizeof *elements);
    *array = made;
    return FELL_OK;
}

fell_status fell_script_heap_proplist(fell_script_heap *heap, fell_value prototype,
                                      fell_value *proplist, fell_error *err)
{
    FELL_TRY(create(heap, FELL_TYPE_PROPLIST, proplist, err));
    fell_script_heap_at(heap, *proplist)->prototype = prototype;
    return FELL_OK;
}

fell_status fell_script_heap_put(fell_script_heap *heap, fell_value proplist, fell_value key,
                                 fell_value value, fell_error *err)
{
    fell_script_container *container = fell_script_heap_at(heap, proplist);
    const size_t before = bytes_of(container);
    FELL_TRY(need_room(heap, 0, err));
    if (!fell_table_reserve(&container->keys, &heap->allocator, 1))
        return FELL_FAIL_MEMORY(err);

    heap->bytes += bytes_of(container) - before;
    fell_table_set(&container->keys, key, value | PRESENT);
    return FELL_OK;
}

fell_status fell_script_heap_put_named(fell_script_heap *heap, fell_value proplist, const char *key,
                                       fell_value value, fell_error *err)
{
    fell_value string;
    FELL_TRY(fell_script_heap_string(heap, key, strlen(key), &string, err));
    return fell_script_heap_put(heap, proplist, string, value, err);
}

bool fell_script_heap_get_own(const fell_script_heap *heap, fell_value proplist, fell_value key,
                              fell_value *value)
{
    const uint64_t stored = fell_table_get(&fell_script_heap_at(heap, proplist)->keys, key);
    *value = stored ? stored & ~PRESENT : FELL_NIL;
    return stored != 0;
}

bool fell_script_heap_get(const fell_script_heap *heap, fell_value proplist, fell_value key,
                          fell_value *value)
{
    *value = FELL_NIL;
    for (int depth = 0; proplist != FELL_NIL && depth <= FELL_SCRIPT_MAX_PROTOTYPES; depth++) {
        if (fell_script_heap_get_own(heap, proplist, key, value))
            return true;
        proplist = fell_script_heap_at(heap, proplist)->prototype;
    }
    return false;
}

fell_status fell_script_heap_attach(fell_script_heap *heap, fell_value proplist, size_t size,
                                    fell_error *err)
{
    fell_script_container *container = fell_script_heap_at(heap, proplist);
    FELL_TRY(need_room(heap, size, err));
    void *payload = fell_alloc_zeroed(&heap->allocator, size, 1);
    if (!payload)
        return FELL_FAIL_MEMORY(err);

    fell_free(&heap->allocator, container->payload);
    heap->bytes = heap->bytes - container->payload_size + size;
    container->payload = payload;
    container->payload_size = size;
    return FELL_OK;
}

static void mark_container(fell_script_heap *heap, fell_script_container *container)
{
    if (container->is_marked)
        return;
    container->is_marked = true;
    container->next_to_scan = heap->to_scan;
    heap->to_scan = container;
}

void fell_script_heap_mark(fell_script_heap *heap, fell_value value)
{
    if (fell_type_of(value) == FELL_TYPE_ARRAY || fell_type_of(value) == FELL_TYPE_PROPLIST)
        mark_container(heap, fell_script_heap_at(heap, value));
}

static size_t mark_reachable(fell_script_heap *heap)
{
    size_t seen = 0;
    while (heap->to_scan) {
        const fell_script_container *container = heap->to_scan;
        heap->to_scan = container->next_to_scan;
        fell_script_heap_mark(heap, container->prototype);
        for (size_t i = 0; i < container->elements.count; i++)
            fell_script_heap_mark(heap, container->elements.items[i]);
        for (size_t i = 0; i < container->keys.capacity; i++)
            fell_script_heap_mark(heap, container->keys.slots[i].value & ~PRESENT);
        seen += container->elements.count + container->keys.capacity;
    }
    return seen;
}

size_t fell_script_heap_collect(fell_script_heap *heap)
{
    for (size_t slot = 0; slot < heap->containers.count; slot++)
        if (heap->containers.items[slot] && heap->containers.items[slot]->is_root)
            mark_container(heap, heap->containers.items[slot]);
    const size_t seen = mark_reachable(heap) + heap->containers.count;

    for (size_t slot = 0; slot < heap->containers.count; slot++) {
        fell_script_container *container = heap->containers.items[slot];
        if (container && container->is_marked)
            container->is_marked = false;
        else if (container)
            free_slot(heap, slot);
    }
    heap->first_free = 0;

    /* The heap may double, but garbage alone must not bring it to its limit. */
    const size_t doubled = 2 * heap->bytes + MIN_BYTES_BETWEEN_COLLECTIONS;
    const size_t halfway = (heap->bytes + FELL_SCRIPT_MAX_BYTES) / 2;
    heap->bytes_for_collecting = doubled < halfway ? doubled : halfway;
    return seen;
}
