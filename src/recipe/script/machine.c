/* Runs compiled code. A call keeps all its state to itself, so threads need no preparation. */
#include "recipe/script/program.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    VALUES_AT_HAND = 256, /* Only deep or large calls need more, and allocate. */
    INSTRUCTIONS_BETWEEN_POLLS = 2048,
};

typedef struct caller {
    const fell_instruction *next;
    size_t variables;
} caller;

typedef struct machine {
    const fell_program *program;
    const fell_context *ctx;
    fell_value *values; /* `at_hand`, or a larger block. */
    size_t capacity;
    size_t steps, unpolled, depth;
    fell_fault fault;
    caller callers[FELL_SCRIPT_MAX_DEPTH];
    fell_value at_hand[VALUES_AT_HAND];
} machine;

static bool fail(machine *m, fell_fault_kind kind)
{
    m->fault.kind = kind;
    return false;
}

/* Up to so many instructions will run before the next step. */
static inline bool take_step(machine *m, size_t instructions)
{
    if (m->steps++ > FELL_SCRIPT_MAX_STEPS)
        return fail(m, FELL_FAULT_STEPS);
    m->unpolled += instructions;
    if (m->unpolled < INSTRUCTIONS_BETWEEN_POLLS)
        return true;
    m->unpolled = 0;
    return !fell_context_canceled(m->ctx) || fail(m, FELL_FAULT_CANCELED);
}

static bool grow(machine *m, size_t used, size_t wanted)
{
    fell_value *larger = fell_alloc(&m->program->allocator, 2 * wanted, sizeof *larger);
    if (!larger)
        return fail(m, FELL_FAULT_MEMORY);
    memcpy(larger, m->values, used * sizeof *larger);
    if (m->values != m->at_hand)
        fell_free(&m->program->allocator, m->values);
    m->values = larger;
    m->capacity = 2 * wanted;
    return true;
}

/* Makes the `count` arguments from `first` on into a routine's variables. The values may move. */
static inline bool enter(machine *m, const fell_routine *routine, size_t first, size_t count)
{
    if (!take_step(m, routine->length) ||
        (first + routine->room > m->capacity && !grow(m, first + count, first + routine->room)))
        return false;
    for (size_t i = count < routine->parameters ? count : routine->parameters;
         i < routine->variables; i++)
        m->values[first + i] = FELL_NIL;
    return true;
}

static bool call_builtin(machine *m, const fell_instruction *call, fell_value *arguments)
{
    int32_t numbers[FELL_BUILTIN_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < call->count && i < FELL_BUILTIN_MAX_PARAMETERS; i++)
        numbers[i] = fell_number(arguments[i]);
    return fell_builtins[call->operand].call(m->program, numbers, arguments) ||
           fail(m, FELL_FAULT_ZERO);
}

static int32_t power(int32_t base, int32_t exponent)
{
    int32_t product = exponent >= 0;
    for (; exponent > 0; exponent /= 2, base = fell_mul(base, base))
        product = exponent % 2 ? fell_mul(product, base) : product;
    return product;
}

static int32_t shift_right(int32_t number, int32_t bits)
{
    return number < 0 ? ~(~number >> (bits & 31)) : number >> (bits & 31);
}

/* The game stops at a division by zero, but gives nil for its remainder. */
static fell_value remainder_of(int32_t number, int32_t divisor)
{
    return divisor == 0 ? FELL_NIL : fell_int(divisor == -1 ? 0 : number % divisor);
}

static bool can_divide(machine *m, int32_t number, int32_t divisor)
{
    return (divisor != 0 || fail(m, FELL_FAULT_ZERO)) &&
           (divisor != -1 || number != INT32_MIN || fail(m, FELL_FAULT_OVERFLOW));
}

static inline bool settles(fell_opcode opcode, fell_value value)
{
    return opcode == FELL_DO_UNLESS_NIL ? value != FELL_NIL
                                        : (fell_number(value) != 0) == (opcode == FELL_DO_OR_ELSE);
}

#define LEFT fell_number(top[-2])
#define RIGHT fell_number(top[-1])
#define BINARY(opcode, value) \
    case (opcode):            \
        top[-2] = (value);    \
        top--;                \
        break

/* Leaves the result first among the values. Otherwise it gives the instruction at fault. */
static const fell_instruction *execute(machine *m, const fell_routine *entry)
{
    const fell_instruction *const code = m->program->code.items;
    fell_value *variables = m->values;
    fell_value *top = variables + entry->variables; /* Just past the last value. */
    for (const fell_instruction *next = code + entry->start;;) {
        const fell_instruction *at = next++;
        switch ((fell_opcode)at->opcode) {
        case FELL_DO_PUSH:
            *top++ = at->operand;
            break;
        case FELL_DO_LOAD:
            *top++ = variables[at->operand];
            break;
        case FELL_DO_LOAD_SHARED:
            *top++ = m->program->shared[at->operand];
            break;
        case FELL_DO_STORE:
            variables[at->operand] = top[-1];
            break;
        case FELL_DO_STORE_SHARED:
            m->program->shared[at->operand] = top[-1];
            break;
        case FELL_DO_NEGATE:
            top[-1] = fell_int(fell_sub(0, RIGHT));
            break;
        case FELL_DO_NOT:
            top[-1] = fell_bool(!RIGHT);
            break;
        case FELL_DO_COMPLEMENT:
            top[-1] = fell_int(~RIGHT);
            break;
        case FELL_DO_JUMP:
            next = code + at->operand;
            break;
        case FELL_DO_LOOP:
            next = code + at->operand;
            if (!take_step(m, (size_t)(at - next) + 1))
                return at;
            break;
        case FELL_DO_CALL: {
            const fell_routine *routine = &m->program->routines[at->operand];
            const size_t first = (size_t)(top - m->values) - at->count;
            m->callers[m->depth++] = (caller){next, (size_t)(variables - m->values)};
            if (m->depth == FELL_SCRIPT_MAX_DEPTH ? !fail(m, FELL_FAULT_DEPTH)
                                                  : !enter(m, routine, first, at->count))
                return at;
            variables = m->values + first;
            top = variables + routine->variables;
            next = code + routine->start;
            break;
        }
        case FELL_DO_BUILTIN:
            top -= at->count;
            if (!call_builtin(m, at, top++))
                return at;
            break;
        case FELL_DO_POP:
            top--;
            break;
        case FELL_DO_RETURN:
            *variables = top[-1];
            if (m->depth == 0)
                return NULL;
            top = variables + 1;
            next = m->callers[--m->depth].next;
            variables = m->values + m->callers[m->depth].variables;
            break;
        case FELL_DO_JUMP_UNLESS:
            if (!fell_number(*--top))
                next = code + at->operand;
            break;
        case FELL_DO_AND_THEN:
        case FELL_DO_OR_ELSE:
        case FELL_DO_UNLESS_NIL:
            if (settles((fell_opcode)at->opcode, top[-1]))
                next = code + at->operand;
            else
                top--;
            break;
        case FELL_DO_DIVIDE:
            if (!can_divide(m, LEFT, RIGHT))
                return at;
            top[-2] = fell_int(LEFT / RIGHT);
            top--;
            break;
            BINARY(FELL_DO_POWER, fell_int(power(LEFT, RIGHT)));
            BINARY(FELL_DO_MULTIPLY, fell_int(fell_mul(LEFT, RIGHT)));
            BINARY(FELL_DO_REMAINDER, remainder_of(LEFT, RIGHT));
            BINARY(FELL_DO_ADD, fell_int(fell_add(LEFT, RIGHT)));
            BINARY(FELL_DO_SUBTRACT, fell_int(fell_sub(LEFT, RIGHT)));
            BINARY(FELL_DO_SHIFT_LEFT, fell_int((int32_t)((uint32_t)LEFT << (RIGHT & 31))));
            BINARY(FELL_DO_SHIFT_RIGHT, fell_int(shift_right(LEFT, RIGHT)));
            BINARY(FELL_DO_LESS, fell_bool(LEFT < RIGHT));
            BINARY(FELL_DO_LESS_EQUAL, fell_bool(LEFT <= RIGHT));
            BINARY(FELL_DO_GREATER, fell_bool(LEFT > RIGHT));
            BINARY(FELL_DO_GREATER_EQUAL, fell_bool(LEFT >= RIGHT));
            BINARY(FELL_DO_SAME, fell_bool(top[-2] == top[-1]));
            BINARY(FELL_DO_NOT_SAME, fell_bool(top[-2] != top[-1]));
            BINARY(FELL_DO_EQUAL, fell_bool(LEFT == RIGHT));
            BINARY(FELL_DO_NOT_EQUAL, fell_bool(LEFT != RIGHT));
            BINARY(FELL_DO_BIT_AND, fell_int(LEFT & RIGHT));
            BINARY(FELL_DO_BIT_OR, fell_int(LEFT | RIGHT));
            BINARY(FELL_DO_BIT_XOR, fell_int(LEFT ^ RIGHT));
            BINARY(FELL_DO_BOTH, fell_bool(LEFT && RIGHT));
            BINARY(FELL_DO_EITHER, fell_bool(LEFT || RIGHT));
        }
    }
}

fell_fault fell_program_call(const fell_program *program, const fell_context *ctx,
                             const fell_routine *routine, const int32_t arguments[4],
                             fell_value *result)
{
    machine m; /* Clearing its arrays would take longer than most calls. */
    m.program = program;
    m.ctx = ctx;
    m.values = m.at_hand;
    m.capacity = VALUES_AT_HAND;
    m.steps = m.unpolled = m.depth = 0;
    m.fault = (fell_fault){.kind = FELL_FAULT_NONE};
    for (size_t i = 0; i < 4; i++)
        m.values[i] = fell_int(arguments[i]);

    const fell_instruction *culprit = enter(&m, routine, 0, 4) ? execute(&m, routine) : NULL;
    m.fault.offset = culprit ? culprit->offset : 0;
    *result = m.values[0];
    if (m.values != m.at_hand)
        fell_free(&program->allocator, m.values);
    return m.fault;
}

fell_status fell_fault_explain(const fell_program *program, fell_fault fault, fell_error *err)
{
    const fell_source *source = &program->script->source;
    switch (fault.kind) {
    case FELL_FAULT_ZERO:
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, fault.offset, "division by zero");
    case FELL_FAULT_OVERFLOW:
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, fault.offset,
                            "dividing -2147483648 by -1 overflows");
    case FELL_FAULT_STEPS:
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, fault.offset,
                            "an endless loop? The script passes the limit of %d steps for one call",
                            FELL_SCRIPT_MAX_STEPS);
    case FELL_FAULT_DEPTH:
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, fault.offset,
                            "an endless recursion? The calls pass the depth limit of %d",
                            FELL_SCRIPT_MAX_DEPTH);
    case FELL_FAULT_MEMORY:
        return FELL_FAIL_MEMORY(err);
    case FELL_FAULT_CANCELED:
        return FELL_FAIL_CANCELED(err);
    default:
        return FELL_OK;
    }
}
