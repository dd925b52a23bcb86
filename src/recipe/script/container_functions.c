/* The engine's functions of arrays and proplists. */
#include "recipe/script/machine.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_COMPARED_DEPTH = 200
};

static fell_status type_number(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    static const int32_t numbers[] = {
        [FELL_TYPE_NIL] = 0,      [FELL_TYPE_INT] = 1,    [FELL_TYPE_BOOL] = 2,
        [FELL_TYPE_PROPLIST] = 3, [FELL_TYPE_STRING] = 4, [FELL_TYPE_ARRAY] = 5,
        [FELL_TYPE_FUNCTION] = 6};
    const fell_value_type type = fell_type_of(arguments[0]);
    const bool definition =
        type == FELL_TYPE_PROPLIST && fell_script_heap_at(m->heap, arguments[0])->definition;
    *result = fell_int(definition ? 12 : numbers[type]);
    return FELL_OK;
}

static fell_status need_array(fell_machine *m, fell_value array)
{
    return array == FELL_NIL ? FELL_SCRIPT_ERROR(m, "an array is needed here, not nil") : FELL_OK;
}

static fell_status resize(fell_machine *m, fell_value array, int32_t count)
{
    if (count < 0)
        return FELL_SCRIPT_ERROR(m, "an array cannot have %d elements", count);
    const size_t before = fell_script_heap_at(m->heap, array)->elements.count;
    FELL_TRY(fell_script_heap_resize(m->heap, array, (size_t)count, m->err));
    return fell_machine_charge(m, (size_t)count > before ? (size_t)count - before : 0);
}

static fell_status create_array(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    FELL_TRY(fell_script_heap_array(m->heap, NULL, 0, result, m->err));
    return resize(m, *result, fell_number(arguments[0]));
}

static fell_status set_length(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)result;
    FELL_TRY(need_array(m, arguments[0]));
    return resize(m, arguments[0], fell_number(arguments[1]));
}

static fell_status index_of(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    *result = fell_int(-1);
    if (arguments[0] == FELL_NIL)
        return FELL_OK;

    const fell_script_container *array = fell_script_heap_at(m->heap, arguments[0]);
    size_t i = 0;
    while (i < array->elements.count && array->elements.items[i] != arguments[1])
        i++;
    if (i < array->elements.count)
        *result = fell_int((int32_t)i);
    return fell_machine_charge(m, i);
}

/* An element, with what it is sorted by. */
typedef struct sort_item {
    fell_value element;
    const char *text; /* NULL for a number. */
    int32_t number;
    size_t position;
} sort_item;

static int compare_items(const void *a, const void *b)
{
    const sort_item *first = a;
    const sort_item *second = b;
    int order = (first->number > second->number) - (first->number < second->number);
    if (first->text || second->text)
        order = first->text && second->text ? strcmp(first->text, second->text)
                : first->text               ? 1
                                            : -1;
    return order ? order
                 : (first->position > second->position) - (first->position < second->position);
}

/* `by` is a key or an index in each element, or nil for the element itself. */
static fell_status describe_item(fell_machine *m, fell_value by, sort_item *item)
{
    fell_value operands[] = {item->element, by};
    if (by != FELL_NIL)
        FELL_TRY(
            fell_machine_access(m, &(fell_instruction){.opcode = FELL_DO_LOAD_ELEMENT}, operands));

    if (fell_type_of(operands[0]) == FELL_TYPE_STRING)
        item->text = fell_script_heap_text(m->heap, operands[0])->text;
    item->number = fell_number_or_zero(operands[0]);
    return FELL_OK;
}

/* The sort is stable, and a descending one is that reversed. */
static fell_status sort(fell_machine *m, fell_value value, fell_value by, fell_value is_descending)
{
    FELL_TRY(need_array(m, value));
    const fell_script_container *array = fell_script_heap_at(m->heap, value);
    const size_t count = array->elements.count;
    FELL_TRY(fell_machine_charge(m, 2 * FELL_WORK_IN_A_STEP * count));
    sort_item *items = fell_alloc(&m->heap->allocator, count, sizeof *items);
    if (!items)
        return FELL_FAIL_MEMORY(m->err);

    fell_status status = FELL_OK;
    for (size_t i = 0; i < count && status == FELL_OK; i++) {
        items[i] = (sort_item){.element = array->elements.items[i], .position = i};
        status = describe_item(m, by, &items[i]);
    }
    if (status == FELL_OK) {
        qsort(items, count, sizeof *items, compare_items);
        for (size_t i = 0; i < count; i++)
            array->elements.items[fell_is_true(is_descending) ? count - 1 - i : i] =
                items[i].element;
    }
    fell_free(&m->heap->allocator, items);
    return status;
}

static fell_status sort_array(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    *result = fell_bool(true);
    return sort(m, arguments[0], FELL_NIL, arguments[1]);
}

static fell_status sort_by_property(fell_machine *m, const fell_value *arguments,
                                    fell_value *result)
{
    *result = fell_bool(true);
    if (arguments[1] == FELL_NIL)
        return FELL_SCRIPT_ERROR(m, "SortArrayByProperty needs a key");
    return sort(m, arguments[0], arguments[1], arguments[2]);
}

static fell_status sort_by_element(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    *result = fell_bool(true);
    return sort(m, arguments[0], fell_int(fell_number(arguments[1])), arguments[2]);
}

static fell_value or_this(const fell_machine *m, fell_value proplist)
{
    return proplist == FELL_NIL ? m->self : proplist;
}

fell_status fell_machine_list_keys(fell_machine *m, fell_value holder, int prototypes,
                                   fell_value *result)
{
    FELL_TRY(fell_script_heap_array(m->heap, NULL, 0, result, m->err));
    const fell_script_container *keys = fell_script_heap_at(m->heap, *result);
    for (int depth = 0; holder != FELL_NIL && depth <= prototypes; depth++) {
        const fell_script_container *proplist = fell_script_heap_at(m->heap, holder);
        size_t count = keys->elements.count;
        FELL_TRY(fell_script_heap_resize(m->heap, *result, count + proplist->keys.count, m->err));
        for (size_t i = 0; i < proplist->keys.capacity; i++)
            if (proplist->keys.slots[i].key)
                keys->elements.items[count++] = proplist->keys.slots[i].key;
        holder = proplist->prototype;
    }

    FELL_TRY(sort(m, *result, FELL_NIL, FELL_FALSE));
    size_t distinct = 0;
    for (size_t i = 0; i < keys->elements.count; i++)
        if (i == 0 || keys->elements.items[i] != keys->elements.items[distinct - 1])
            keys->elements.items[distinct++] = keys->elements.items[i];
    return fell_script_heap_resize(m->heap, *result, distinct, m->err);
}

static fell_status list_keys(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return fell_machine_list_keys(m, or_this(m, arguments[0]), FELL_SCRIPT_MAX_PROTOTYPES, result);
}

static fell_status get_property(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return fell_program_get(m->program, or_this(m, arguments[1]), arguments[0], result, m->err);
}

static fell_status set_property(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    *result = fell_bool(arguments[0] != FELL_NIL);
    return arguments[0] == FELL_NIL
               ? FELL_OK
               : fell_machine_put(m, or_this(m, arguments[2]), arguments[0], arguments[1]);
}

static fell_status create_proplist(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    FELL_TRY(fell_script_heap_proplist(m->heap, FELL_NIL, result, m->err));
    return fell_machine_put(m, *result, m->heap->prototype_key, arguments[0]);
}

static fell_status get_prototype(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    *result = fell_script_heap_at(m->heap, or_this(m, arguments[0]))->prototype;
    return FELL_OK;
}

static fell_status set_prototype(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)result;
    return fell_machine_put(m, or_this(m, arguments[1]), m->heap->prototype_key, arguments[0]);
}

/* Clears `are_equal` at the first difference. */
static fell_status compare(fell_machine *m, fell_value a, fell_value b, int depth, bool *are_equal)
{
    const fell_value_type type = fell_type_of(a);
    if (a == b || type != fell_type_of(b) ||
        (type != FELL_TYPE_ARRAY && type != FELL_TYPE_PROPLIST)) {
        /* Here 1 is true, but 0 is still not nil. */
        *are_equal = a == b || ((a | b) < FELL_NIL && fell_number(a) == fell_number(b));
        return FELL_OK;
    }
    if (depth == MAX_COMPARED_DEPTH)
        return FELL_FAIL(m->err, FELL_ERROR_LIMIT,
                         "the values are nested past the limit of %d levels", MAX_COMPARED_DEPTH);

    const fell_script_container *first = fell_script_heap_at(m->heap, a);
    const fell_script_container *second = fell_script_heap_at(m->heap, b);
    FELL_TRY(fell_machine_charge(m, first->elements.count + first->keys.capacity));
    *are_equal = first->elements.count == second->elements.count &&
                 first->keys.count == second->keys.count && first->prototype == second->prototype &&
                 !first->is_read_only && !second->is_read_only;
    for (size_t i = 0; *are_equal && i < first->elements.count; i++)
        FELL_TRY(
            compare(m, first->elements.items[i], second->elements.items[i], depth + 1, are_equal));

    for (size_t i = 0; *are_equal && i < first->keys.capacity; i++) {
        const fell_value key = first->keys.slots[i].key;
        fell_value values[2];
        if (!key || !fell_script_heap_get_own(m->heap, a, key, &values[0]))
            continue;
        *are_equal = fell_script_heap_get_own(m->heap, b, key, &values[1]);
        if (*are_equal)
            FELL_TRY(compare(m, values[0], values[1], depth + 1, are_equal));
    }
    return FELL_OK;
}

static fell_status deep_equal(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    bool are_equal;
    FELL_TRY(compare(m, arguments[0], arguments[1], 0, &are_equal));
    *result = fell_bool(are_equal);
    return FELL_OK;
}

const fell_builtin fell_container_functions[] = {
    {"Call", "**********", false, NULL},
    {"CreateArray", "i", false, create_array},
    {"CreatePropList", "p", false, create_proplist},
    {"DeepEqual", "**", true, deep_equal},
    {"GetIndexOf", "a*", true, index_of},
    {"GetProperties", "p", false, list_keys},
    {"GetProperty", "sp", false, get_property},
    {"GetPrototype", "p", false, get_prototype},
    {"GetType", "*", true, type_number},
    {"SetLength", "ai", false, set_length},
    {"SetProperty", "s*p", false, set_property},
    {"SetPrototype", "pp", false, set_prototype},
    {"SortArray", "a*", false, sort_array},
    {"SortArrayByArrayElement", "ai*", false, sort_by_element},
    {"SortArrayByProperty", "as*", false, sort_by_property},
    {0},
};
