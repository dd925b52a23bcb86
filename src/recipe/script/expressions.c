/* Compiles an expression to code that pushes its value. */
#include "recipe/script/compiler.h"

#include <string.h>

typedef struct binary_operator {
    const char *sign;
    int rank; /* Higher ones bind tighter, and equal ones go from left to right. */
    fell_opcode opcode;
} binary_operator;

/* Unlike in C, `|` and `^` are equals. All unary operators bind tighter than `**`. */
static const binary_operator operators[] = {
    {"**", 11, FELL_DO_POWER},     {"*", 10, FELL_DO_MULTIPLY},    {"/", 10, FELL_DO_DIVIDE},
    {"%", 10, FELL_DO_REMAINDER},  {"+", 9, FELL_DO_ADD},          {"-", 9, FELL_DO_SUBTRACT},
    {"<<", 8, FELL_DO_SHIFT_LEFT}, {">>", 8, FELL_DO_SHIFT_RIGHT}, {"<", 7, FELL_DO_LESS},
    {"<=", 7, FELL_DO_LESS_EQUAL}, {">", 7, FELL_DO_GREATER},      {">=", 7, FELL_DO_GREATER_EQUAL},
    {"==", 6, FELL_DO_SAME},       {"!=", 6, FELL_DO_NOT_SAME},    {"&", 5, FELL_DO_BIT_AND},
    {"|", 4, FELL_DO_BIT_OR},      {"^", 4, FELL_DO_BIT_XOR},      {"&&", 3, FELL_DO_AND_THEN},
    {"||", 2, FELL_DO_OR_ELSE},    {"??", 1, FELL_DO_UNLESS_NIL},
};

static const binary_operator *operator_of(fell_lexeme token)
{
    for (size_t i = 0; i < FELL_COUNT(operators); i++)
        if (fell_lexeme_is(token, operators[i].sign))
            return &operators[i];
    return NULL;
}

/* LegacyClonk gained short circuits with #strict 2, and a nil that is not 0 with #strict 3. */
static fell_opcode in_dialect(const fell_program *program, fell_opcode opcode)
{
    const int strictness =
        program->engine == FELL_ENGINE_LEGACYCLONK ? program->script->strictness : 3;
    if (strictness < 2 && (opcode == FELL_DO_AND_THEN || opcode == FELL_DO_OR_ELSE))
        return opcode == FELL_DO_AND_THEN ? FELL_DO_BOTH : FELL_DO_EITHER;
    if (strictness < 3 && (opcode == FELL_DO_SAME || opcode == FELL_DO_NOT_SAME))
        return opcode == FELL_DO_SAME ? FELL_DO_EQUAL : FELL_DO_NOT_EQUAL;
    return opcode;
}

static bool find(const fell_names *names, fell_lexeme name, size_t *index)
{
    return fell_names_find(names, fell_lexeme_text(name), name.size, index);
}

static void offer_all(fell_suggestion *suggestion, const fell_names *names)
{
    for (size_t i = 0; i < names->list.count; i++)
        fell_suggestion_offer(suggestion, names->list.items[i].text);
}

static fell_status refuse_name(const fell_compiler *c, fell_lexeme name, bool is_call)
{
    const fell_script *script = c->program->script;
    char word[64] = "";
    memcpy(word, fell_lexeme_text(name), name.size < sizeof word ? name.size : sizeof word - 1);

    fell_suggestion suggestion = {.word = word};
    if (!is_call)
        offer_all(&suggestion, &c->variables);
    offer_all(&suggestion, is_call ? &script->functions.names : &script->variables.names);
    for (const fell_builtin *at = fell_builtins; is_call && at->name; at++)
        fell_suggestion_offer(&suggestion, at->name);
    (void)FELL_COMPILER_FAIL(c, name, "the %s '%s' is neither in this script nor supported",
                             is_call ? "function" : "name", word);
    if (suggestion.best)
        fell_error_hint(c->err, "did you mean '%s'?", suggestion.best);
    else
        fell_error_hint(c->err, "fellmap runs only the integer part of C4Script, from one file");
    return FELL_ERROR_INPUT;
}

static fell_status refuse_in_constant(const fell_compiler *c, fell_lexeme name)
{
    return FELL_COMPILER_FAIL(c, name, "a value at file level must be constant, and '%.*s' is not",
                              FELL_SPELLING(name));
}

/* After the '('. An argument that is left out, as in F(, 2), is nil. */
static fell_status compile_arguments(fell_compiler *c, size_t *count)
{
    if (fell_compiler_take(c, ")"))
        return FELL_OK;
    do {
        if (++*count > FELL_SCRIPT_MAX_ARGUMENTS)
            return FELL_COMPILER_FAIL(c, c->token, "a call has at most %d arguments",
                                      FELL_SCRIPT_MAX_ARGUMENTS);
        FELL_TRY(fell_lexeme_is(c->token, ",") || fell_lexeme_is(c->token, ")")
                     ? fell_emit(c, FELL_DO_PUSH, FELL_NIL, c->token)
                     : fell_compile_expression(c));
    } while (fell_compiler_take(c, ","));
    return fell_compiler_expect(c, ")");
}

static fell_status compile_builtin(fell_compiler *c, fell_lexeme name)
{
    const fell_builtin *builtin = fell_builtins;
    while (builtin->name && !fell_lexeme_is(name, builtin->name))
        builtin++;
    if (!builtin->name)
        return refuse_name(c, name, true);
    if (builtin->draws && c->is_constant)
        return refuse_in_constant(c, name);

    c->program->has_side_effects |= builtin->draws;
    size_t count = 0;
    FELL_TRY(compile_arguments(c, &count));
    if (count > builtin->parameters)
        fell_compiler_warn(c, name, "%s takes %zu of these %zu arguments, and ignores the rest",
                           builtin->name, builtin->parameters, count);
    return fell_emit_call(c, FELL_DO_BUILTIN, (size_t)(builtin - fell_builtins), count, name);
}

static fell_status compile_call(fell_compiler *c, fell_lexeme name)
{
    size_t function;
    if (!find(&c->program->script->functions.names, name, &function))
        return compile_builtin(c, name);
    if (c->is_constant)
        return refuse_in_constant(c, name);
    size_t count = 0;
    FELL_TRY(fell_compiler_want(c, function));
    FELL_TRY(compile_arguments(c, &count));
    return fell_emit_call(c, FELL_DO_CALL, function, count, name);
}

static fell_status compile_variable(fell_compiler *c, fell_lexeme name)
{
    const fell_script_symbols *shared = &c->program->script->variables;
    size_t index;
    if (find(&c->variables, name, &index))
        return fell_emit(c, FELL_DO_LOAD, index, name);
    if (!find(&shared->names, name, &index))
        return refuse_name(c, name, false);
    const bool is_constant = shared->list.items[index].kind == FELL_SYMBOL_CONSTANT;
    if (c->is_constant && !is_constant)
        return refuse_in_constant(c, name);
    FELL_TRY(fell_compiler_initialize(c, index));
    return is_constant ? fell_emit(c, FELL_DO_PUSH, c->program->shared[index], name)
                       : fell_emit(c, FELL_DO_LOAD_SHARED, index, name);
}

static bool is_reserved(fell_lexeme token)
{
    static const char *const words[] = {"if",    "else",     "while", "do",  "for",  "return",
                                        "break", "continue", "var",   "new", "func", "this"};
    for (size_t i = 0; i < FELL_COUNT(words); i++)
        if (fell_lexeme_is(token, words[i]))
            return true;
    return false;
}

static fell_status compile_primary(fell_compiler *c)
{
    const fell_lexeme token = c->token;
    int32_t number;
    if (fell_compiler_take(c, "(")) {
        FELL_TRY(fell_compile_expression(c));
        return fell_compiler_expect(c, ")");
    }
    if (fell_compiler_take(c, "nil"))
        return fell_emit(c, FELL_DO_PUSH, FELL_NIL, token);
    if (fell_compiler_take(c, "true") || fell_compiler_take(c, "false"))
        return fell_emit(c, FELL_DO_PUSH, fell_bool(fell_lexeme_is(token, "true")), token);

    if (token.kind == FELL_LEXEME_NUMBER && fell_lexeme_number(token, &number)) {
        c->token = fell_lexeme_next(token);
        if (fell_lexeme_is(c->token, "."))
            return FELL_COMPILER_FAIL(c, token, "C4Script has whole numbers only");
        return fell_emit(c, FELL_DO_PUSH, fell_int(number), token);
    }
    if (token.kind != FELL_LEXEME_WORD || is_reserved(token))
        return fell_compiler_refuse(c, "a value");
    c->token = fell_lexeme_next(token);
    return fell_compiler_take(c, "(") ? compile_call(c, token) : compile_variable(c, token);
}

/* The code from `start` on must be just the loading of a variable. Gives the matching store. */
static fell_status find_store(const fell_compiler *c, size_t start, fell_lexeme sign,
                              fell_instruction *store)
{
    fell_program *program = c->program;
    *store = program->code.items[start];
    const bool is_shared = store->opcode == FELL_DO_LOAD_SHARED;
    if (program->code.count != start + 1 || (store->opcode != FELL_DO_LOAD && !is_shared))
        return FELL_COMPILER_FAIL(c, sign, "'%.*s' can only change a variable",
                                  FELL_SPELLING(sign));
    store->opcode = is_shared ? FELL_DO_STORE_SHARED : FELL_DO_STORE;
    program->has_side_effects |= is_shared;
    return FELL_OK;
}

static fell_status emit_by_one(fell_compiler *c, bool is_up, fell_lexeme sign)
{
    FELL_TRY(fell_emit(c, FELL_DO_PUSH, fell_int(1), sign));
    return fell_emit(c, is_up ? FELL_DO_ADD : FELL_DO_SUBTRACT, 0, sign);
}

static fell_status compile_increment(fell_compiler *c, size_t start, fell_lexeme sign,
                                     bool gives_old_value)
{
    const bool is_up = fell_lexeme_is(sign, "++");
    fell_instruction store;
    FELL_TRY(find_store(c, start, sign, &store));
    FELL_TRY(emit_by_one(c, is_up, sign));
    FELL_TRY(fell_emit(c, (fell_opcode)store.opcode, store.operand, sign));
    return gives_old_value ? emit_by_one(c, !is_up, sign) : FELL_OK;
}

static bool take_increment(fell_compiler *c)
{
    return fell_compiler_take(c, "++") || fell_compiler_take(c, "--");
}

static fell_status compile_unary(fell_compiler *c)
{
    const size_t start = c->program->code.count;
    const fell_lexeme sign = c->token;
    const bool is_increment = take_increment(c);
    if (!is_increment && !fell_compiler_take(c, "-") && !fell_compiler_take(c, "+") &&
        !fell_compiler_take(c, "!") && !fell_compiler_take(c, "~")) {
        FELL_TRY(compile_primary(c));
        const fell_lexeme after = c->token;
        return take_increment(c) ? compile_increment(c, start, after, true) : FELL_OK;
    }

    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_unary(c));
    c->nesting--;
    if (is_increment)
        return compile_increment(c, start, sign, false);

    const char first = *fell_lexeme_text(sign);
    if (first == '+')
        return FELL_OK;
    return fell_emit(c,
                     first == '-'   ? FELL_DO_NEGATE
                     : first == '!' ? FELL_DO_NOT
                                    : FELL_DO_COMPLEMENT,
                     0, sign);
}

static fell_status compile_binary(fell_compiler *c, int min_rank);

/* The left operand is pushed, and the token is the operator. A rank of 0 takes all that follows. */
static fell_status compile_operation(fell_compiler *c, fell_opcode opcode, int right_rank)
{
    const fell_lexeme sign = c->token;
    const bool may_skip = opcode < FELL_DO_POWER;
    fell_jumps skip = 0;
    c->token = fell_lexeme_next(sign);
    if (may_skip)
        FELL_TRY(fell_emit_jump(c, opcode, &skip));
    FELL_TRY(right_rank ? compile_binary(c, right_rank) : fell_compile_expression(c));
    fell_land_jumps(c, skip);
    return may_skip ? FELL_OK : fell_emit(c, opcode, 0, sign);
}

static fell_status compile_binary(fell_compiler *c, int min_rank)
{
    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_unary(c));
    for (const binary_operator *found; (found = operator_of(c->token)) && found->rank >= min_rank;)
        FELL_TRY(compile_operation(c, in_dialect(c->program, found->opcode), found->rank + 1));
    c->nesting--;
    return FELL_OK;
}

static fell_status compile_assignment(fell_compiler *c, size_t start)
{
    const fell_lexeme sign = c->token;
    fell_lexeme shortened = sign;
    shortened.size--;

    const binary_operator *compound = operator_of(shortened);
    fell_instruction store;
    FELL_TRY(find_store(c, start, sign, &store));
    if (sign.size == 3 && c->program->engine == FELL_ENGINE_OPENCLONK)
        fell_compiler_warn(c, sign, "OpenClonk 8.1 has no '%.*s'", FELL_SPELLING(sign));
    if (compound) {
        FELL_TRY(compile_operation(c, compound->opcode, 0));
    } else {
        /* The old value is not needed after all. */
        c->program->code.count--;
        c->height--;
        c->token = fell_lexeme_next(sign);
        FELL_TRY(fell_compile_expression(c));
    }
    return fell_emit(c, (fell_opcode)store.opcode, store.operand, sign);
}

fell_status fell_compile_expression(fell_compiler *c)
{
    const size_t start = c->program->code.count;
    FELL_TRY(compile_binary(c, 1));
    /* The comparisons are used up, so what still ends in '=' assigns. */
    if (c->token.kind != FELL_LEXEME_SIGN || fell_lexeme_text(c->token)[c->token.size - 1] != '=')
        return FELL_OK;
    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_assignment(c, start));
    c->nesting--;
    return FELL_OK;
}
