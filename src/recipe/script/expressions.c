/* Compiles operators and assignments, to code that pushes their value. */
#include "recipe/script/compiler.h"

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

static fell_opcode in_dialect(const fell_compiler *c, fell_opcode opcode, fell_lexeme sign)
{
    const fell_engine engine = c->program->desc.engine;
    if (engine == FELL_ENGINE_OPENCLONK && c->symbol && opcode == FELL_DO_REMAINDER) {
        if (c->function->unit->is_own)
            fell_program_warn(c->program, sign, "at file level, OpenClonk 8.1 divides for '%%'");
        return FELL_DO_DIVIDE;
    }

    /* LegacyClonk gained short circuits with #strict 2, and a nil that is not 0 with #strict 3. */
    const int strictness =
        engine == FELL_ENGINE_LEGACYCLONK ? c->function->unit->script->strictness : 3;
    if (strictness < 2 && (opcode == FELL_DO_AND_THEN || opcode == FELL_DO_OR_ELSE))
        return opcode == FELL_DO_AND_THEN ? FELL_DO_BOTH : FELL_DO_EITHER;
    if (strictness < 3 && (opcode == FELL_DO_SAME || opcode == FELL_DO_NOT_SAME))
        return opcode == FELL_DO_SAME ? FELL_DO_EQUAL : FELL_DO_NOT_EQUAL;
    return opcode;
}

/*
 * The code so far must end by reading a place. That instruction is taken back and given, so what
 * names the place, such as an array and an index, stays on the stack.
 */
static fell_status take_place(fell_compiler *c, fell_lexeme sign, fell_instruction *load)
{
    *load = c->code.items[c->code.count - 1];
    const bool is_place = (load->opcode >= FELL_DO_LOAD && load->opcode <= FELL_DO_LOAD_SLICE) ||
                          (load->opcode == FELL_DO_UNKNOWN && load->count == 0);
    if (!is_place || c->last_landing == c->code.count || c->symbol)
        return FELL_COMPILER_FAIL(c, sign, "'%.*s' can only change a variable or an element",
                                  FELL_SPELLING(sign));
    c->code.count--;
    c->height = c->height + load->count - 1;
    return FELL_OK;
}

/* Pushes the place's value, and keeps what names the place below it. */
static fell_status emit_old_value(fell_compiler *c, const fell_instruction *load, fell_lexeme sign)
{
    if (load->opcode == FELL_DO_LOAD_SLICE)
        return FELL_COMPILER_FAIL(c, sign, "'%.*s' cannot change a slice", FELL_SPELLING(sign));
    for (size_t i = 0; i < load->count; i++)
        FELL_TRY(fell_emit(c, FELL_DO_COPY_SECOND, 0, 0, sign));
    return fell_emit(c, (fell_opcode)load->opcode, load->count, load->operand, sign);
}

static fell_status emit_store(fell_compiler *c, const fell_instruction *load, fell_lexeme sign)
{
    if (load->opcode == FELL_DO_UNKNOWN) {
        sign.offset = load->offset;
        return fell_emit(c, FELL_DO_UNKNOWN, 1, load->operand, sign);
    }
    return fell_emit(c, (fell_opcode)(load->opcode + FELL_DO_STORE - FELL_DO_LOAD),
                     load->count + 1U, load->operand, sign);
}

static fell_status emit_by_one(fell_compiler *c, bool is_up, fell_lexeme sign)
{
    FELL_TRY(fell_emit_value(c, fell_int(1), sign));
    return fell_emit(c, is_up ? FELL_DO_ADD : FELL_DO_SUBTRACT, 2, 0, sign);
}

static fell_status compile_increment(fell_compiler *c, fell_lexeme sign, bool gives_old_value)
{
    const bool is_up = fell_lexeme_is(sign, "++");
    fell_instruction load;
    FELL_TRY(take_place(c, sign, &load));
    FELL_TRY(emit_old_value(c, &load, sign));
    FELL_TRY(emit_by_one(c, is_up, sign));
    FELL_TRY(emit_store(c, &load, sign));
    return gives_old_value ? emit_by_one(c, !is_up, sign) : FELL_OK;
}

static bool take_increment(fell_compiler *c)
{
    return fell_compiler_take(c, "++") || fell_compiler_take(c, "--");
}

static fell_status compile_unary(fell_compiler *c)
{
    const fell_lexeme sign = c->token;
    const bool is_increment = take_increment(c);
    if (!is_increment && !fell_compiler_take(c, "-") && !fell_compiler_take(c, "+") &&
        !fell_compiler_take(c, "!") && !fell_compiler_take(c, "~")) {
        FELL_TRY(fell_compile_operand(c));
        const fell_lexeme after = c->token;
        return take_increment(c) ? compile_increment(c, after, true) : FELL_OK;
    }

    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_unary(c));
    c->program->nesting--;
    if (is_increment)
        return compile_increment(c, sign, false);

    switch (*fell_lexeme_text(sign)) {
    case '-':
        return fell_emit(c, FELL_DO_NEGATE, 1, 0, sign);
    case '!':
        return fell_emit(c, FELL_DO_NOT, 1, 0, sign);
    case '~':
        return fell_emit(c, FELL_DO_COMPLEMENT, 1, 0, sign);
    default:
        return FELL_OK;
    }
}

static fell_status compile_binary(fell_compiler *c, int min_rank);

/* The left operand is pushed, and the token is the operator. A rank of 0 takes all that follows. */
static fell_status compile_operation(fell_compiler *c, fell_opcode opcode, int right_rank)
{
    const fell_lexeme sign = c->token;
    const bool may_skip = opcode <= FELL_DO_UNLESS_NIL;
    fell_jumps skip = 0;
    c->token = fell_lexeme_next(sign);
    if (may_skip)
        FELL_TRY(fell_emit_jump(c, opcode, &skip));

    FELL_TRY(right_rank ? compile_binary(c, right_rank) : fell_compile_expression(c));
    fell_land_jumps(c, skip);
    return may_skip ? FELL_OK : fell_emit(c, opcode, 2, 0, sign);
}

static fell_status compile_binary(fell_compiler *c, int min_rank)
{
    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_unary(c));
    for (const binary_operator *found; (found = operator_of(c->token)) && found->rank >= min_rank;)
        FELL_TRY(compile_operation(c, in_dialect(c, found->opcode, c->token), found->rank + 1));
    c->program->nesting--;
    return FELL_OK;
}

static fell_status compile_assignment(fell_compiler *c)
{
    const fell_lexeme sign = c->token;
    fell_lexeme shortened = sign;
    shortened.size--;
    const binary_operator *compound = operator_of(shortened);
    fell_instruction load;
    FELL_TRY(take_place(c, sign, &load));
    if (sign.size == 3 && c->program->desc.engine == FELL_ENGINE_OPENCLONK)
        return FELL_COMPILER_FAIL(c, sign, "OpenClonk 8.1 has no '%.*s'; write a = a %.*s b",
                                  FELL_SPELLING(sign), FELL_SPELLING(shortened));

    if (compound) {
        FELL_TRY(emit_old_value(c, &load, sign));
        FELL_TRY(compile_operation(c, compound->opcode, 0));
    } else {
        c->token = fell_lexeme_next(sign);
        FELL_TRY(fell_compile_expression(c));
    }
    return emit_store(c, &load, sign);
}

fell_status fell_compile_expression(fell_compiler *c)
{
    FELL_TRY(compile_binary(c, 1));
    /* The comparisons are used up, so what still ends in '=' assigns. */
    if (c->token.kind != FELL_LEXEME_SIGN || fell_lexeme_text(c->token)[c->token.size - 1] != '=')
        return FELL_OK;

    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_assignment(c));
    c->program->nesting--;
    return FELL_OK;
}
