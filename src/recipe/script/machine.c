#include "recipe/script/machine.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    VALUES_AT_HAND = 256, /* Only deep or large calls need more, and allocate. */
    STEPS_BETWEEN_POLLS = 256,
};

fell_status fell_machine_poll(fell_machine *m)
{
    if (m->steps > m->max_steps)
        return FELL_FAIL(m->err, FELL_ERROR_LIMIT,
                         "an endless loop? The script passes the limit of %zu steps for one call",
                         m->max_steps);

    const size_t next = m->steps + STEPS_BETWEEN_POLLS;
    m->steps_for_polling = next < m->max_steps ? next : m->max_steps;
    return fell_context_canceled(m->ctx) ? FELL_FAIL_CANCELED(m->err) : FELL_OK;
}

/* Between instructions, all values in use are on the stack below `top` or at file level. */
static fell_status collect_garbage(fell_machine *m, const fell_value *top)
{
    const fell_program *program = m->program;
    if (!m->may_collect || !fell_script_heap_wants_collecting(m->heap))
        return FELL_OK;

    for (const fell_value *value = m->values; value < top; value++)
        fell_script_heap_mark(m->heap, *value);
    for (const fell_call_frame *frame = m->frames; frame <= m->frame; frame++)
        fell_script_heap_mark(m->heap, frame->self);
    for (size_t i = 0; i < program->symbols.count; i++)
        for (size_t pass = 0; pass < FELL_COUNT(program->symbols.items[i]->values); pass++)
            fell_script_heap_mark(m->heap, program->symbols.items[i]->values[pass]);
    for (size_t i = 0; i < program->functions.count; i++)
        fell_script_heap_mark(m->heap, program->functions.items[i]->host);
    return fell_machine_charge(m, fell_script_heap_collect(m->heap));
}

static fell_status grow(fell_machine *m, size_t used, size_t wanted)
{
    fell_value *larger = fell_alloc(&m->heap->allocator, 2 * wanted, sizeof *larger);
    if (!larger)
        return FELL_FAIL_MEMORY(m->err);

    memcpy(larger, m->values, used * sizeof *larger);
    if (m->values != m->at_hand)
        fell_free(&m->heap->allocator, m->values);
    m->values = larger;
    m->capacity = 2 * wanted;
    return FELL_OK;
}

/* Makes the `count` arguments from `first` on into a function's variables. The values may move. */
static inline fell_status enter(fell_machine *m, const fell_function *function, size_t first,
                                size_t count)
{
    if (first + function->room > m->capacity)
        FELL_TRY(grow(m, first + count, first + function->room));

    fell_value *variables = m->values + first;
    for (size_t i = count < function->parameters ? count : function->parameters;
         i < function->variables; i++)
        variables[i] = FELL_NIL;

    fell_value all = 0;
    for (size_t i = 0; function->types[i]; i++) /* NOLINTNEXTLINE: only parameters have types. */
        all |= function->types[i] == FELL_TAKES_INT ? variables[i] : ~(fell_value)0;
    return fell_is_number(all) ? FELL_OK
                               : fell_machine_check_types(m, function, function->types, variables);
}

/* The result takes the place of the first argument. */
static fell_status call_builtin(fell_machine *m, const fell_function *function, fell_value self,
                                fell_value *given, size_t count)
{
    const fell_builtin *builtin = function->builtin;
    fell_value arguments[FELL_SCRIPT_MAX_PARAMETERS];
    bool is_plain = true;
    for (size_t i = 0; builtin->types[i]; i++) {
        const bool takes_number =
            builtin->types[i] == FELL_TAKES_INT || builtin->types[i] == FELL_TAKES_ANY;
        arguments[i] = i < count && (takes_number || given[i] != fell_int(0)) ? given[i] : FELL_NIL;
        is_plain &= takes_number && fell_is_number(arguments[i]);
    }
    if (!is_plain)
        FELL_TRY(fell_machine_check_types(m, function, builtin->types, arguments));

    m->self = self;
    *given = FELL_NIL;
    FELL_TRY(builtin->run(m, arguments, given));
    return builtin->is_pure ? FELL_OK : collect_garbage(m, given + 1);
}

/* A call whose target shows only when it is made. */
typedef struct pending_call {
    fell_value function; /* Nil if it is missing, and may be. */
    fell_value self;
    fell_value *arguments;
    size_t count;
} pending_call;

static fell_value take_first_argument(pending_call *call)
{
    if (call->count == 0)
        return FELL_NIL;
    const fell_value first = call->arguments[0];
    memmove(call->arguments, call->arguments + 1, --call->count * sizeof first);
    return first;
}

static fell_status look_up(fell_machine *m, pending_call *call, const char *name,
                           bool may_be_missing)
{
    if (fell_type_of(call->self) != FELL_TYPE_PROPLIST)
        return FELL_SCRIPT_ERROR(m, "%s is called on %s, and not on a proplist", name,
                                 fell_type_name(call->self));

    call->function = fell_program_find_function(m->program, call->self, name);
    if (call->function != FELL_NIL || may_be_missing)
        return FELL_OK;
    return fell_machine_refuse_member(m, call->self, name);
}

/* The first argument of `Call` is a function, or the name of one in `this`. */
static fell_status unwrap(fell_machine *m, pending_call *call)
{
    call->function = take_first_argument(call);
    if (fell_type_of(call->function) == FELL_TYPE_FUNCTION)
        return FELL_OK;
    if (fell_type_of(call->function) != FELL_TYPE_STRING)
        return FELL_SCRIPT_ERROR(m, "Call takes a function or its name, not %s",
                                 fell_type_name(call->function));

    const char *name = fell_script_heap_text(m->heap, call->function)->text;
    return look_up(m, call, name + (*name == '~'), *name == '~');
}

/* Starts a script's function in a new frame, or leaves the result of any other in its place. */
static fell_status start_call(fell_machine *m, const fell_instruction *at, fell_value *arguments)
{
    pending_call call = {at->operand, m->frame->self, arguments, at->count};
    if (at->opcode != FELL_DO_CALL) {
        call.self = take_first_argument(&call);
        FELL_TRY(look_up(m, &call, fell_script_heap_text(m->heap, at->operand)->text,
                         at->opcode == FELL_DO_TRY_SEND));
    }

    fell_function *function = NULL;
    while (call.function != FELL_NIL &&
           (function = fell_program_function(m->program, call.function))->builtin) {
        if (function->builtin->run)
            return call_builtin(m, function, call.self, arguments, call.count);
        FELL_TRY(unwrap(m, &call));
    }
    if (call.function == FELL_NIL) {
        *arguments = FELL_NIL;
        return FELL_OK;
    }

    if (m->frame - m->frames + 1 == FELL_SCRIPT_MAX_DEPTH)
        return FELL_FAIL(m->err, FELL_ERROR_LIMIT,
                         "an endless recursion? The calls pass the depth limit of %d",
                         FELL_SCRIPT_MAX_DEPTH);
    if (!function->code)
        FELL_TRY(fell_program_compile(m->program, function, m->err));
    const size_t first = (size_t)(arguments - m->values);
    FELL_TRY(fell_machine_charge(m, function->length));
    FELL_TRY(enter(m, function, first, call.count));
    *++m->frame = (fell_call_frame){function, function->code, first, call.self};
    return FELL_OK;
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

static bool are_equal(fell_value a, fell_value b)
{
    return fell_is_number(a | b) ? fell_number(a) == fell_number(b) : a == b;
}

static inline bool settles(fell_opcode opcode, fell_value value)
{
    return opcode == FELL_DO_UNLESS_NIL ? value != FELL_NIL
                                        : fell_is_true(value) == (opcode == FELL_DO_OR_ELSE);
}

static fell_status refuse_operands(fell_machine *m, const fell_instruction *at,
                                   const fell_value *top)
{
    const fell_value *first = top - at->count;
    const fell_lexeme sign = fell_lexeme_at(&m->frame->function->unit->script->source, at->offset);
    m->frame->at = at;
    if (!fell_is_number(*first | top[-1]))
        return FELL_SCRIPT_ERROR(m, "'%.*s' takes numbers, not %s", FELL_SPELLING(sign),
                                 fell_type_name(fell_is_number(*first) ? top[-1] : *first));
    if (fell_number(top[-1]) == 0)
        return FELL_SCRIPT_ERROR(m, "division by zero");
    return FELL_SCRIPT_ERROR(m, "dividing -2147483648 by -1 overflows");
}

#define LEFT fell_number(top[-2])
#define RIGHT fell_number(top[-1])
#define CAN_DIVIDE (RIGHT != 0 && (RIGHT != -1 || LEFT != INT32_MIN))

/* An instruction that makes one value of so many, if they pass a test. */
#define OPERATION(opcode, count, test, value)   \
    case (opcode):                              \
        if (!(test))                            \
            return refuse_operands(m, at, top); \
        top[-(count)] = (value);                \
        top -= (count)-1;                       \
        break
#define ARITHMETIC(opcode, value) OPERATION(opcode, 2, fell_is_number(top[-2] | top[-1]), value)

/* Runs until the outermost frame returns, and leaves its result first among the values. */
static fell_status execute(fell_machine *m)
{
    const fell_instruction *code = m->frame->function->code;
    fell_value *variables = m->values;
    fell_value *top = variables + m->frame->function->variables; /* Just past the last value. */
    for (const fell_instruction *next = code;;) {
        const fell_instruction *at = next++;
        switch ((fell_opcode)at->opcode) {
        case FELL_DO_PUSH:
            *top++ = at->operand;
            break;
        case FELL_DO_POP:
            top--;
            break;
        case FELL_DO_COPY_SECOND:
            *top = top[-2];
            top++;
            break;
        case FELL_DO_THIS:
            *top++ = m->frame->self;
            break;
        case FELL_DO_LOAD:
            *top++ = variables[at->operand];
            break;
        case FELL_DO_STORE:
            variables[at->operand] = top[-1];
            break;
        case FELL_DO_LOAD_STATIC:
            *top++ = m->program->symbols.items[at->operand]->values[FELL_WHEN_COMPILED];
            break;
        case FELL_DO_STORE_STATIC:
            m->program->symbols.items[at->operand]->values[FELL_WHEN_COMPILED] = top[-1];
            break;

        case FELL_DO_LOAD_LOCAL:
        case FELL_DO_LOAD_ELEMENT:
        case FELL_DO_PARAMETER:
        case FELL_DO_ITERATE:
            m->frame->at = at;
            top -= at->count;
            FELL_TRY(fell_machine_access(m, at, top++));
            break;
        case FELL_DO_LOAD_SLICE:
        case FELL_DO_STORE_LOCAL:
        case FELL_DO_STORE_ELEMENT:
        case FELL_DO_STORE_SLICE:
        case FELL_DO_ARRAY:
        case FELL_DO_PROPLIST:
            m->frame->at = at;
            top -= at->count;
            FELL_TRY(fell_machine_access(m, at, top++));
            FELL_TRY(collect_garbage(m, top));
            break;

        case FELL_DO_JUMP:
            next = code + at->operand;
            break;
        case FELL_DO_LOOP:
            m->frame->at = at;
            next = code + at->operand;
            FELL_TRY(fell_machine_charge(m, (size_t)(at - next)));
            break;
        case FELL_DO_JUMP_UNLESS:
            if (!fell_is_true(*--top))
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

        case FELL_DO_CALL_BUILTIN:
            m->frame->at = at;
            top -= at->count;
            FELL_TRY(call_builtin(m, fell_program_function(m->program, at->operand), m->frame->self,
                                  top++, at->count));
            break;
        case FELL_DO_CALL:
        case FELL_DO_SEND:
        case FELL_DO_TRY_SEND: {
            fell_call_frame *caller = m->frame;
            caller->at = at;
            top -= at->count;
            FELL_TRY(start_call(m, at, top++));
            if (m->frame == caller)
                break;
            next = code = m->frame->function->code;
            variables = m->values + m->frame->variables;
            top = variables + m->frame->function->variables;
            break;
        }
        case FELL_DO_RETURN:
            *variables = top[-1];
            if (m->frame == m->frames)
                return FELL_OK;
            top = variables + 1;
            m->frame--;
            code = m->frame->function->code;
            next = m->frame->at + 1;
            variables = m->values + m->frame->variables;
            break;
        case FELL_DO_UNKNOWN:
            m->frame->at = at;
            return FELL_FAIL(m->err, FELL_ERROR_INPUT, "%s",
                             fell_script_heap_text(m->heap, at->operand)->text);

            OPERATION(FELL_DO_NOT, 1, true, fell_bool(!RIGHT));
            OPERATION(FELL_DO_NEGATE, 1, fell_is_number(top[-1]), fell_int(fell_sub(0, RIGHT)));
            OPERATION(FELL_DO_COMPLEMENT, 1, fell_is_number(top[-1]), fell_int(~RIGHT));
            OPERATION(FELL_DO_DIVIDE, 2, fell_is_number(top[-2] | top[-1]) && CAN_DIVIDE,
                      fell_int(LEFT / RIGHT));
            ARITHMETIC(FELL_DO_POWER, fell_int(power(LEFT, RIGHT)));
            ARITHMETIC(FELL_DO_MULTIPLY, fell_int(fell_mul(LEFT, RIGHT)));
            ARITHMETIC(FELL_DO_REMAINDER, remainder_of(LEFT, RIGHT));
            ARITHMETIC(FELL_DO_ADD, fell_int(fell_add(LEFT, RIGHT)));
            ARITHMETIC(FELL_DO_SUBTRACT, fell_int(fell_sub(LEFT, RIGHT)));
            ARITHMETIC(FELL_DO_SHIFT_LEFT, fell_int((int32_t)((uint32_t)LEFT << (RIGHT & 31))));
            ARITHMETIC(FELL_DO_SHIFT_RIGHT, fell_int(shift_right(LEFT, RIGHT)));
            ARITHMETIC(FELL_DO_LESS, fell_bool(LEFT < RIGHT));
            ARITHMETIC(FELL_DO_LESS_EQUAL, fell_bool(LEFT <= RIGHT));
            ARITHMETIC(FELL_DO_GREATER, fell_bool(LEFT > RIGHT));
            ARITHMETIC(FELL_DO_GREATER_EQUAL, fell_bool(LEFT >= RIGHT));
            ARITHMETIC(FELL_DO_BIT_AND, fell_int(LEFT & RIGHT));
            ARITHMETIC(FELL_DO_BIT_OR, fell_int(LEFT | RIGHT));
            ARITHMETIC(FELL_DO_BIT_XOR, fell_int(LEFT ^ RIGHT));
            OPERATION(FELL_DO_SAME, 2, true, fell_bool(top[-2] == top[-1]));
            OPERATION(FELL_DO_NOT_SAME, 2, true, fell_bool(top[-2] != top[-1]));
            OPERATION(FELL_DO_EQUAL, 2, true, fell_bool(are_equal(top[-2], top[-1])));
            OPERATION(FELL_DO_NOT_EQUAL, 2, true, fell_bool(!are_equal(top[-2], top[-1])));
            OPERATION(FELL_DO_BOTH, 2, true, fell_bool(LEFT && RIGHT));
            OPERATION(FELL_DO_EITHER, 2, true, fell_bool(LEFT || RIGHT));
        }
    }
}

/* `frames` has room for all the calls that the function can make. Values start in `at_hand`. */
static inline fell_status run_in(fell_call_frame *frames, fell_value *at_hand, size_t capacity,
                                 fell_program *program, const fell_function *function,
                                 fell_script_run *run, fell_error *err)
{
    fell_machine m = {.program = program,
                      .heap = &program->heap,
                      .ctx = run->ctx,
                      .err = err,
                      .values = at_hand,
                      .at_hand = at_hand,
                      .capacity = capacity,
                      .frames = frames,
                      .frame = frames,
                      .max_steps = run->max_steps,
                      .steps_for_polling = STEPS_BETWEEN_POLLS,
                      .may_collect = function->name != FELL_NIL};
    *frames = (fell_call_frame){function, function->code, 0, run->self};
    for (size_t i = 0; i < run->count; i++)
        at_hand[i] = run->arguments[i];

    fell_status status = enter(&m, function, 0, run->count);
    if (status == FELL_OK)
        status = execute(&m);
    if (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT)
        fell_machine_explain(&m, run);

    run->result = status == FELL_OK ? m.values[0] : FELL_NIL;
    run->is_script_error = m.is_script_error;
    if (m.values != at_hand)
        fell_free(&program->heap.allocator, m.values);
    return status;
}

fell_status fell_machine_run(fell_program *program, fell_script_run *run, fell_error *err)
{
    fell_function *function = fell_program_function(program, run->function);
    if (!function->code)
        FELL_TRY(fell_program_compile(program, function, err));

    fell_call_frame frames[FELL_SCRIPT_MAX_DEPTH];
    fell_value at_hand[VALUES_AT_HAND];
    return run_in(frames, at_hand, FELL_COUNT(at_hand), program, function, run, err);
}

fell_status fell_machine_run_constant(fell_program *program, const fell_function *function,
                                      fell_value *result, fell_error *err)
{
    fell_call_frame frame;
    fell_value at_hand[16]; /* Few, since one constant may lead to the next, 200 deep. */
    fell_script_run run = {.ctx = program->ctx, .self = FELL_NIL, .max_steps = SIZE_MAX};
    const fell_status status =
        run_in(&frame, at_hand, FELL_COUNT(at_hand), program, function, &run, err);
    *result = run.result;
    return status;
}
