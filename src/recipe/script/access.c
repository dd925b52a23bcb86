/* Reads, writes and makes arrays and proplists for the machine. */
#include "base/integer.h"
#include "recipe/script/machine.h"

#include <assert.h>
#include <string.h>

static bool is_array(fell_value value)
{
    return fell_type_of(value) == FELL_TYPE_ARRAY;
}

static fell_status set_prototype(fell_machine *m, fell_value proplist, fell_value prototype)
{
    if (fell_is_true(prototype) && fell_type_of(prototype) != FELL_TYPE_PROPLIST)
        return FELL_SCRIPT_ERROR(m, "a prototype is a proplist, not %s", fell_type_name(prototype));
    prototype = fell_is_true(prototype) ? prototype : FELL_NIL;

    int depth = 0;
    for (fell_value at = prototype; at != FELL_NIL;
         at = fell_script_heap_at(m->heap, at)->prototype) {
        if (at == proplist)
            return FELL_SCRIPT_ERROR(m, "a proplist cannot be its own prototype");
        if (++depth > FELL_SCRIPT_MAX_PROTOTYPES)
            return FELL_FAIL(m->err, FELL_ERROR_LIMIT,
                             "the chain of prototypes passes the limit of %d",
                             FELL_SCRIPT_MAX_PROTOTYPES);
    }
    fell_script_heap_at(m->heap, proplist)->prototype = prototype;
    return FELL_OK;
}

fell_status fell_machine_put(fell_machine *m, fell_value proplist, fell_value key, fell_value value)
{
    if (fell_script_heap_at(m->heap, proplist)->is_read_only)
        return FELL_SCRIPT_ERROR(m, "'%s' cannot be set, since this proplist is read-only",
                                 fell_script_heap_text(m->heap, key)->text);
    return key == m->heap->prototype_key
               ? set_prototype(m, proplist, value)
               : fell_script_heap_put(m->heap, proplist, key, value, m->err);
}

static fell_status check_index(fell_machine *m, fell_value container, fell_value index)
{
    const bool is_key = fell_type_of(index) == FELL_TYPE_STRING;
    if (is_array(container) ? fell_is_number(index)
                            : is_key && fell_type_of(container) == FELL_TYPE_PROPLIST)
        return FELL_OK;

    if (is_key)
        return FELL_SCRIPT_ERROR(m, "the key '%s' needs a proplist, and this is %s",
                                 fell_script_heap_text(m->heap, index)->text,
                                 fell_type_name(container));
    if (fell_is_number(index))
        return FELL_SCRIPT_ERROR(m, "the index %d needs an array, and this is %s",
                                 fell_number(index), fell_type_name(container));
    return FELL_SCRIPT_ERROR(m, "an index is an int or a string, not %s", fell_type_name(index));
}

/* A negative index counts from the end. */
static int64_t position_in(const fell_script_container *array, fell_value index)
{
    return fell_number(index) + (fell_number(index) < 0 ? (int64_t)array->elements.count : 0);
}

static fell_status load_element(fell_machine *m, fell_value container, fell_value index,
                                fell_value *value)
{
    FELL_TRY(check_index(m, container, index));
    if (!is_array(container))
        return fell_program_get(m->program, container, index, value, m->err);

    const fell_script_container *array = fell_script_heap_at(m->heap, container);
    const uint64_t position = (uint64_t)position_in(array, index);
    *value = position < array->elements.count ? array->elements.items[position] : FELL_NIL;
    return FELL_OK;
}

static fell_status grow_to(fell_machine *m, fell_value array, size_t count)
{
    const size_t before = fell_script_heap_at(m->heap, array)->elements.count;
    if (count <= before)
        return FELL_OK;
    FELL_TRY(fell_script_heap_resize(m->heap, array, count, m->err));
    return fell_machine_charge(m, count - before);
}

static fell_status store_element(fell_machine *m, fell_value container, fell_value index,
                                 fell_value value)
{
    FELL_TRY(check_index(m, container, index));
    if (!is_array(container))
        return fell_machine_put(m, container, index, value);

    const fell_script_container *array = fell_script_heap_at(m->heap, container);
    const int64_t position = position_in(array, index);
    if (position < 0)
        return FELL_SCRIPT_ERROR(m, "the index %d lies before the array's start",
                                 fell_number(index));
    FELL_TRY(grow_to(m, container, (size_t)position + 1));
    array->elements.items[position] = value;
    return FELL_OK;
}

/* The ends of a slice. They may lie past the array's end, but not in the wrong order. */
typedef struct slice_range {
    size_t start, end;
} slice_range;

static fell_status find_range(fell_machine *m, const fell_value operands[3], slice_range *range)
{
    if (!is_array(operands[0]))
        return FELL_SCRIPT_ERROR(m, "a slice needs an array, and this is %s",
                                 fell_type_name(operands[0]));
    if (!fell_is_number(operands[1] | operands[2]))
        return FELL_SCRIPT_ERROR(m, "the ends of a slice are numbers");

    const int64_t start = position_in(fell_script_heap_at(m->heap, operands[0]), operands[1]);
    const int64_t end = position_in(fell_script_heap_at(m->heap, operands[0]), operands[2]);
    if (start < 0 || end < 0)
        return FELL_SCRIPT_ERROR(m, "the slice lies before the array's start");
    *range = (slice_range){(size_t)start, (size_t)fell_max64(start, end)};
    return FELL_OK;
}

static size_t at_most(size_t value, size_t max)
{
    return value < max ? value : max;
}

static fell_status copy_range(fell_machine *m, fell_value from, slice_range range, fell_value *copy)
{
    const fell_script_container *array = fell_script_heap_at(m->heap, from);
    const size_t start = at_most(range.start, array->elements.count);
    const size_t count = at_most(range.end, array->elements.count) - start;
    FELL_TRY(fell_machine_charge(m, count));
    return fell_script_heap_array(m->heap, count ? array->elements.items + start : NULL, count,
                                  copy, m->err);
}

static fell_status splice(fell_machine *m, fell_value target, slice_range range, fell_value source)
{
    FELL_TRY(copy_range(m, source, (slice_range){0, SIZE_MAX}, &source));
    const fell_script_container *from = fell_script_heap_at(m->heap, source);
    const fell_script_container *to = fell_script_heap_at(m->heap, target);
    const size_t old_tail = at_most(range.end, to->elements.count);
    const size_t new_tail = range.start + from->elements.count;
    const size_t tail_count = to->elements.count - old_tail;
    const bool is_in_place = new_tail + tail_count <= to->longest;
    FELL_TRY(fell_machine_charge(m, tail_count));
    FELL_TRY(grow_to(m, target, new_tail + tail_count));

    /* In place, the game moves the tail from front to back, even where that overwrites it. */
    fell_value *elements = to->elements.items;
    if (is_in_place)
        for (size_t i = 0; i < tail_count; i++)
            elements[new_tail + i] = elements[old_tail + i];
    else
        memmove(elements + new_tail, elements + old_tail, tail_count * sizeof *elements);

    for (size_t i = 0; i < from->elements.count; i++)
        elements[range.start + i] = from->elements.items[i];
    return fell_script_heap_resize(m->heap, target, new_tail + tail_count, m->err);
}

static fell_status store_slice(fell_machine *m, const fell_value operands[4])
{
    slice_range range;
    FELL_TRY(find_range(m, operands, &range));
    if (is_array(operands[3]))
        return splice(m, operands[0], range, operands[3]);

    const fell_script_container *array = fell_script_heap_at(m->heap, operands[0]);
    if (range.end == INT32_MAX)
        range.end = array->elements.count;
    FELL_TRY(grow_to(m, operands[0], range.end));
    for (size_t i = range.start; i < range.end; i++)
        array->elements.items[i] = operands[3];
    return fell_machine_charge(m, range.end - at_most(range.start, range.end));
}

/* Of a key that is written twice, the first counts in a function and the last in a constant. */
static fell_status make_proplist(fell_machine *m, const fell_instruction *at, fell_value *operands)
{
    fell_value made;
    FELL_TRY(fell_script_heap_proplist(m->heap, FELL_NIL, &made, m->err));
    for (size_t i = 0; i < at->count; i += 2) {
        const fell_value *pair = at->operand ? operands + i : operands + at->count - 2 - i;
        FELL_TRY(fell_machine_put(m, made, pair[0], pair[1]));
        if (fell_type_of(pair[1]) == FELL_TYPE_FUNCTION &&
            fell_program_function(m->program, pair[1])->host == FELL_NIL)
            fell_program_function(m->program, pair[1])->host = made;
    }
    *operands = made;
    return fell_machine_charge(m, FELL_WORK_IN_A_STEP * (size_t)at->count / 2);
}

/* `loop` holds the array, the index and the element. */
static fell_status iterate(fell_machine *m, fell_value loop[3], fell_value *has_more)
{
    if (!is_array(loop[0]))
        return FELL_SCRIPT_ERROR(m, "'for' goes through an array, not %s", fell_type_name(loop[0]));

    const fell_script_container *array = fell_script_heap_at(m->heap, loop[0]);
    *has_more = fell_bool(loop[1] < array->elements.count);
    if (fell_is_true(*has_more))
        loop[2] = array->elements.items[loop[1]++];
    return FELL_OK;
}

fell_status fell_machine_access(fell_machine *m, const fell_instruction *at, fell_value *operands)
{
    fell_value *variables = m->values + m->frame->variables;
    slice_range range;
    switch ((fell_opcode)at->opcode) {
    case FELL_DO_LOAD_LOCAL:
        return load_element(m, m->frame->self, at->operand, operands);
    case FELL_DO_STORE_LOCAL:
        return store_element(m, m->frame->self, at->operand, *operands);
    case FELL_DO_LOAD_ELEMENT:
        return load_element(m, operands[0], operands[1], operands);
    case FELL_DO_STORE_ELEMENT:
        FELL_TRY(store_element(m, operands[0], operands[1], operands[2]));
        *operands = operands[2];
        return FELL_OK;
    case FELL_DO_LOAD_SLICE:
        FELL_TRY(find_range(m, operands, &range));
        return copy_range(m, operands[0], range, operands);
    case FELL_DO_STORE_SLICE:
        FELL_TRY(store_slice(m, operands));
        *operands = operands[3];
        return FELL_OK;
    case FELL_DO_PARAMETER:
        if (!fell_is_number(*operands))
            return FELL_SCRIPT_ERROR(m, "Par takes a number, not %s", fell_type_name(*operands));
        *operands = (uint32_t)*operands < m->frame->function->parameters
                        ? variables[(uint32_t)*operands]
                        : FELL_NIL;
        return FELL_OK;
    case FELL_DO_ITERATE:
        return iterate(m, variables + at->operand, operands);
    case FELL_DO_ARRAY:
        FELL_TRY(fell_machine_charge(m, at->count));
        return fell_script_heap_array(m->heap, operands, at->count, operands, m->err);
    default:
        assert(at->opcode == FELL_DO_PROPLIST);
        return make_proplist(m, at, operands);
    }
}
