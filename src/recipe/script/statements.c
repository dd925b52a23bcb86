/* Compiles a function: its parameters, its variables and its statements. */
#include "recipe/script/compiler.h"

enum {
    MAX_VARIABLES = 1000
};

static fell_status compile_statement(fell_compiler *c);

static fell_status declare(fell_compiler *c, fell_lexeme name, size_t *index)
{
    if (!fell_names_intern(&c->variables, &c->program->allocator, fell_lexeme_text(name), name.size,
                           index))
        return FELL_FAIL_MEMORY(c->err);
    if (*index < MAX_VARIABLES)
        return FELL_OK;
    return FELL_FAIL_AT(c->err, FELL_ERROR_LIMIT, name.source, name.offset,
                        "the function is past the limit of %d variables", MAX_VARIABLES);
}

/* After the `var`. Without a value, a variable keeps the one that it has. */
static fell_status compile_declarations(fell_compiler *c)
{
    do {
        const fell_lexeme name = c->token;
        size_t index;
        if (name.kind != FELL_LEXEME_WORD)
            return fell_compiler_refuse(c, "the name of a variable");
        FELL_TRY(declare(c, name, &index));
        c->token = fell_lexeme_next(name);
        if (fell_compiler_take(c, "=")) {
            FELL_TRY(fell_compile_expression(c));
            FELL_TRY(fell_emit(c, FELL_DO_STORE, index, name));
            FELL_TRY(fell_emit(c, FELL_DO_POP, 0, name));
        }
    } while (fell_compiler_take(c, ","));
    return FELL_OK;
}

static fell_status compile_effect(fell_compiler *c)
{
    FELL_TRY(fell_compile_expression(c));
    return fell_emit(c, FELL_DO_POP, 0, c->token);
}

/* Declarations, an expression or nothing, and then the ';'. */
static fell_status compile_simple(fell_compiler *c)
{
    if (fell_compiler_take(c, "var"))
        FELL_TRY(compile_declarations(c));
    else if (!fell_lexeme_is(c->token, ";"))
        FELL_TRY(compile_effect(c));
    return fell_compiler_expect(c, ";");
}

static fell_status compile_condition(fell_compiler *c, fell_jumps *if_false)
{
    FELL_TRY(fell_compiler_expect(c, "("));
    FELL_TRY(fell_compile_expression(c));
    FELL_TRY(fell_compiler_expect(c, ")"));
    return fell_emit_jump(c, FELL_DO_JUMP_UNLESS, if_false);
}

/* A run of `else if` is one level, however long it is. */
static fell_status compile_if(fell_compiler *c)
{
    fell_jumps done = 0;
    bool has_else;
    do {
        fell_jumps if_false = 0;
        FELL_TRY(compile_condition(c, &if_false));
        FELL_TRY(compile_statement(c));
        has_else = fell_compiler_take(c, "else");
        if (has_else)
            FELL_TRY(fell_emit_jump(c, FELL_DO_JUMP, &done));
        fell_land_jumps(c, if_false);
    } while (has_else && fell_compiler_take(c, "if"));

    if (has_else)
        FELL_TRY(compile_statement(c));
    fell_land_jumps(c, done);
    return FELL_OK;
}

static fell_status compile_loop_body(fell_compiler *c, fell_loop *loop)
{
    fell_loop *outer = c->loop;
    c->loop = loop;
    const fell_status status = compile_statement(c);
    c->loop = outer;
    fell_land_jumps(c, loop->continues);
    return status;
}

static fell_status close_loop(fell_compiler *c, const fell_loop *loop, size_t start,
                              fell_lexeme keyword)
{
    FELL_TRY(fell_emit(c, FELL_DO_LOOP, start, keyword));
    fell_land_jumps(c, loop->breaks);
    return FELL_OK;
}

static fell_status compile_while(fell_compiler *c, fell_lexeme keyword)
{
    const size_t start = c->program->code.count;
    fell_loop loop = {0};
    FELL_TRY(compile_condition(c, &loop.breaks));
    FELL_TRY(compile_loop_body(c, &loop));
    return close_loop(c, &loop, start, keyword);
}

static fell_status compile_do(fell_compiler *c, fell_lexeme keyword)
{
    const size_t start = c->program->code.count;
    fell_loop loop = {0};
    FELL_TRY(compile_loop_body(c, &loop));
    FELL_TRY(fell_compiler_expect(c, "while"));
    FELL_TRY(compile_condition(c, &loop.breaks));
    FELL_TRY(fell_compiler_expect(c, ";"));
    return close_loop(c, &loop, start, keyword);
}

/* The third clause is written before the body and runs after it, so the code jumps around it. */
static fell_status compile_for(fell_compiler *c, fell_lexeme keyword)
{
    fell_loop loop = {0};
    fell_jumps to_body = 0;
    FELL_TRY(fell_compiler_expect(c, "("));
    FELL_TRY(compile_simple(c));

    const size_t test = c->program->code.count;
    if (!fell_lexeme_is(c->token, ";")) {
        FELL_TRY(fell_compile_expression(c));
        FELL_TRY(fell_emit_jump(c, FELL_DO_JUMP_UNLESS, &loop.breaks));
    }

    FELL_TRY(fell_compiler_expect(c, ";"));
    FELL_TRY(fell_emit_jump(c, FELL_DO_JUMP, &to_body));
    const size_t advance = c->program->code.count;
    if (!fell_lexeme_is(c->token, ")"))
        FELL_TRY(compile_effect(c));
    FELL_TRY(fell_compiler_expect(c, ")"));
    FELL_TRY(fell_emit(c, FELL_DO_JUMP, test, keyword));
    fell_land_jumps(c, to_body);
    FELL_TRY(compile_loop_body(c, &loop));
    return close_loop(c, &loop, advance, keyword);
}

static fell_status compile_leap(fell_compiler *c, fell_lexeme keyword)
{
    if (!c->loop)
        return FELL_COMPILER_FAIL(c, keyword, "'%.*s' is outside any loop", FELL_SPELLING(keyword));
    FELL_TRY(
        fell_emit_jump(c, FELL_DO_JUMP,
                       fell_lexeme_is(keyword, "break") ? &c->loop->breaks : &c->loop->continues));
    return fell_compiler_expect(c, ";");
}

static fell_status compile_return(fell_compiler *c, fell_lexeme keyword)
{
    /* Old scripts write `return();`. */
    const fell_lexeme second = fell_lexeme_next(c->token);
    const bool is_empty = fell_lexeme_is(c->token, "(") && fell_lexeme_is(second, ")");
    if (is_empty)
        c->token = fell_lexeme_next(second);
    FELL_TRY(is_empty || fell_lexeme_is(c->token, ";")
                 ? fell_emit(c, FELL_DO_PUSH, FELL_NIL, keyword)
                 : fell_compile_expression(c));
    FELL_TRY(fell_emit(c, FELL_DO_RETURN, 0, keyword));
    return fell_compiler_expect(c, ";");
}

static fell_status compile_block(fell_compiler *c, fell_lexeme brace)
{
    while (!fell_compiler_take(c, "}")) {
        if (c->token.kind == FELL_LEXEME_END || fell_lexeme_is(c->token, "func"))
            return FELL_COMPILER_FAIL(c, brace, "this '{' is never closed");
        FELL_TRY(compile_statement(c));
    }
    return FELL_OK;
}

static fell_status compile_by_keyword(fell_compiler *c)
{
    const fell_lexeme keyword = c->token;
    if (fell_compiler_take(c, "{"))
        return compile_block(c, keyword);
    if (fell_compiler_take(c, "if"))
        return compile_if(c);
    if (fell_compiler_take(c, "while"))
        return compile_while(c, keyword);
    if (fell_compiler_take(c, "do"))
        return compile_do(c, keyword);
    if (fell_compiler_take(c, "for"))
        return compile_for(c, keyword);
    if (fell_compiler_take(c, "break") || fell_compiler_take(c, "continue"))
        return compile_leap(c, keyword);
    if (fell_compiler_take(c, "return"))
        return compile_return(c, keyword);
    return compile_simple(c);
}

static fell_status compile_statement(fell_compiler *c)
{
    FELL_TRY(fell_compiler_descend(c));
    FELL_TRY(compile_by_keyword(c));
    c->nesting--;
    return FELL_OK;
}

/* The game checks types and converts nothing, and these three take any number. */
static fell_status declare_parameter(fell_compiler *c)
{
    const fell_lexeme first = c->token;
    if (first.kind != FELL_LEXEME_WORD)
        return fell_compiler_refuse(c, "the name of a parameter");
    if (fell_lexeme_next(first).kind == FELL_LEXEME_WORD && !fell_compiler_take(c, "int") &&
        !fell_compiler_take(c, "bool") && !fell_compiler_take(c, "any"))
        return FELL_COMPILER_FAIL(c, first,
                                  "the type '%.*s' is not supported: use int, bool or any",
                                  FELL_SPELLING(first));

    const size_t count = c->variables.list.count;
    size_t index;
    FELL_TRY(declare(c, c->token, &index));
    if (index < count)
        return FELL_COMPILER_FAIL(c, c->token, "two parameters are named '%.*s'",
                                  FELL_SPELLING(c->token));
    c->token = fell_lexeme_next(c->token);
    return FELL_OK;
}

static fell_status declare_parameters(fell_compiler *c)
{
    FELL_TRY(fell_compiler_expect(c, "("));
    if (fell_compiler_take(c, ")"))
        return FELL_OK;
    do
        FELL_TRY(declare_parameter(c));
    while (fell_compiler_take(c, ","));
    return fell_compiler_expect(c, ")");
}

/* A variable belongs to its whole function, even above its `var` and outside its block. */
static fell_status declare_variables(fell_compiler *c)
{
    int depth = 0;
    int list_depth = -1; /* Of the `var` at hand, if there is one. */
    for (fell_lexeme at = c->token; depth >= 0 && at.kind != FELL_LEXEME_END;) {
        const fell_lexeme next = fell_lexeme_next(at);
        const bool starts_list = fell_lexeme_is(at, "var");
        depth += fell_lexeme_nesting(at);
        if (starts_list || fell_lexeme_is(at, ";"))
            list_depth = starts_list ? depth : -1;
        if (next.kind == FELL_LEXEME_WORD &&
            (starts_list || (depth == list_depth && fell_lexeme_is(at, ","))))
            FELL_TRY(declare(c, next, &(size_t){0}));
        at = next;
    }
    return FELL_OK;
}

fell_status fell_compile_function(fell_compiler *c, fell_routine *routine)
{
    c->token = fell_lexeme_next(c->token);
    FELL_TRY(declare_parameters(c));
    routine->parameters = c->variables.list.count;
    const fell_lexeme brace = c->token;
    FELL_TRY(fell_compiler_expect(c, "{"));
    c->token = fell_lexeme_in_body(brace);
    FELL_TRY(declare_variables(c));
    FELL_TRY(compile_block(c, brace));
    FELL_TRY(fell_emit(c, FELL_DO_PUSH, FELL_NIL, brace));
    return fell_emit(c, FELL_DO_RETURN, 0, brace);
}
