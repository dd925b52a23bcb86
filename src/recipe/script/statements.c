/* Compiles a function: its parameters, its variables and its statements. */
#include "recipe/script/compiler.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_VARIABLES = 1000
};

static fell_status compile_statement(fell_compiler *c);

static fell_status declare(fell_compiler *c, fell_lexeme name, size_t *index)
{
    if (!fell_names_intern(&c->variables, &c->program->heap.allocator, fell_lexeme_text(name),
                           name.size, index))
        return FELL_FAIL_MEMORY(c->err);
    if (*index < MAX_VARIABLES)
        return FELL_OK;
    return FELL_FAIL_AT(c->err, FELL_ERROR_LIMIT, name.source, name.offset,
                        "the function is past the limit of %d variables", MAX_VARIABLES);
}

/* A variable that no script can name. */
static fell_status declare_hidden(fell_compiler *c, size_t *index)
{
    char name[24];
    const int size = snprintf(name, sizeof name, "#%zu", c->variables.list.count);
    return fell_names_intern(&c->variables, &c->program->heap.allocator, name, (size_t)size, index)
               ? FELL_OK
               : FELL_FAIL_MEMORY(c->err);
}

/* Takes the value off the stack. A `var` with a parameter's name is another variable. */
static fell_status emit_initialization(fell_compiler *c, size_t index, fell_lexeme name)
{
    if (index >= c->function->parameters || c->program->desc.engine != FELL_ENGINE_OPENCLONK)
        FELL_TRY(fell_emit(c, FELL_DO_STORE, 1, index, name));
    return fell_emit(c, FELL_DO_POP, 1, 0, name);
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
            FELL_TRY(emit_initialization(c, index, name));
        }
    } while (fell_compiler_take(c, ","));
    return FELL_OK;
}

static fell_status compile_effect(fell_compiler *c)
{
    FELL_TRY(fell_compile_expression(c));
    return fell_emit(c, FELL_DO_POP, 1, 0, c->token);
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
    FELL_TRY(fell_emit(c, FELL_DO_LOOP, 0, start, keyword));
    fell_land_jumps(c, loop->breaks);
    return FELL_OK;
}

static fell_status compile_while(fell_compiler *c, fell_lexeme keyword)
{
    const size_t start = c->code.count;
    fell_loop loop = {0};
    FELL_TRY(compile_condition(c, &loop.breaks));
    FELL_TRY(compile_loop_body(c, &loop));
    return close_loop(c, &loop, start, keyword);
}

static fell_status compile_do(fell_compiler *c, fell_lexeme keyword)
{
    const size_t start = c->code.count;
    fell_loop loop = {0};
    FELL_TRY(compile_loop_body(c, &loop));
    FELL_TRY(fell_compiler_expect(c, "while"));
    FELL_TRY(compile_condition(c, &loop.breaks));
    FELL_TRY(fell_compiler_expect(c, ";"));
    return close_loop(c, &loop, start, keyword);
}

/* At the variable's name. */
static fell_status compile_for_in(fell_compiler *c, fell_lexeme keyword)
{
    const fell_lexeme name = c->token;
    size_t variable;
    size_t array; /* The index and the element follow it. */
    FELL_TRY(declare(c, name, &variable));
    FELL_TRY(declare_hidden(c, &array));
    FELL_TRY(declare_hidden(c, &(size_t){0}));
    FELL_TRY(declare_hidden(c, &(size_t){0}));

    c->token = fell_lexeme_next(fell_lexeme_next(name));
    FELL_TRY(fell_compile_expression(c));
    FELL_TRY(fell_compiler_expect(c, ")"));
    FELL_TRY(emit_initialization(c, array, name));
    FELL_TRY(fell_emit_value(c, fell_int(0), name));
    FELL_TRY(emit_initialization(c, array + 1, name));

    const size_t start = c->code.count;
    fell_loop loop = {0};
    FELL_TRY(fell_emit(c, FELL_DO_ITERATE, 0, array, keyword));
    FELL_TRY(fell_emit_jump(c, FELL_DO_JUMP_UNLESS, &loop.breaks));
    FELL_TRY(fell_emit(c, FELL_DO_LOAD, 0, array + 2, name));
    FELL_TRY(emit_initialization(c, variable, name));
    FELL_TRY(compile_loop_body(c, &loop));
    return close_loop(c, &loop, start, keyword);
}

/* The third clause is written before the body and runs after it, so the code jumps around it. */
static fell_status compile_for(fell_compiler *c, fell_lexeme keyword)
{
    fell_loop loop = {0};
    fell_jumps to_body = 0;
    FELL_TRY(fell_compiler_expect(c, "("));
    const fell_lexeme name =
        fell_lexeme_is(c->token, "var") ? fell_lexeme_next(c->token) : c->token;
    if (name.kind == FELL_LEXEME_WORD && fell_lexeme_is(fell_lexeme_next(name), "in")) {
        c->token = name;
        return compile_for_in(c, keyword);
    }
    FELL_TRY(compile_simple(c));

    const size_t test = c->code.count;
    if (!fell_lexeme_is(c->token, ";")) {
        FELL_TRY(fell_compile_expression(c));
        FELL_TRY(fell_emit_jump(c, FELL_DO_JUMP_UNLESS, &loop.breaks));
    }

    FELL_TRY(fell_compiler_expect(c, ";"));
    FELL_TRY(fell_emit_jump(c, FELL_DO_JUMP, &to_body));
    const size_t advance = c->code.count;
    if (!fell_lexeme_is(c->token, ")"))
        FELL_TRY(compile_effect(c));
    FELL_TRY(fell_compiler_expect(c, ")"));
    FELL_TRY(fell_emit(c, FELL_DO_JUMP, 0, test, keyword));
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
    FELL_TRY(is_empty || fell_lexeme_is(c->token, ";") ? fell_emit_value(c, FELL_NIL, keyword)
                                                       : fell_compile_expression(c));
    FELL_TRY(fell_emit(c, FELL_DO_RETURN, 1, 0, keyword));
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
    c->program->nesting--;
    return FELL_OK;
}

/* 0 for a word that is no type. */
static char type_named(fell_lexeme word)
{
    static const struct {
        const char *name;
        fell_parameter_type type;
    } types[] = {{"int", FELL_TAKES_INT},       {"bool", FELL_TAKES_ANY},
                 {"any", FELL_TAKES_ANY},       {"string", FELL_TAKES_STRING},
                 {"array", FELL_TAKES_ARRAY},   {"proplist", FELL_TAKES_PROPLIST},
                 {"func", FELL_TAKES_FUNCTION}, {"def", FELL_TAKES_DEFINITION},
                 {"id", FELL_TAKES_DEFINITION}, {"object", FELL_TAKES_OBJECT},
                 {"effect", FELL_TAKES_OBJECT}};
    for (size_t i = 0; i < FELL_COUNT(types); i++)
        if (fell_lexeme_is(word, types[i].name))
            return (char)types[i].type;
    return 0;
}

/* A type that stands alone is also the name. */
static fell_status declare_parameter(fell_compiler *c)
{
    const size_t count = c->variables.list.count;
    if (c->token.kind != FELL_LEXEME_WORD)
        return fell_compiler_refuse(c, "the name of a parameter");
    if (count == FELL_SCRIPT_MAX_PARAMETERS)
        return FELL_COMPILER_FAIL(c, c->token, "a function has at most %d parameters",
                                  FELL_SCRIPT_MAX_PARAMETERS);

    const char type = type_named(c->token);
    char *types = c->function->types;
    if (type && type != FELL_TAKES_ANY) {
        memset(types + strlen(types), FELL_TAKES_ANY, count - strlen(types));
        types[count] = type;
    }
    if (type && fell_lexeme_next(c->token).kind == FELL_LEXEME_WORD)
        c->token = fell_lexeme_next(c->token);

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
    memset(c->function->types, 0, sizeof c->function->types);
    FELL_TRY(fell_compiler_expect(c, "("));
    while (!fell_lexeme_is(c->token, ")") && !fell_compiler_take(c, "...")) {
        FELL_TRY(declare_parameter(c));
        if (!fell_compiler_take(c, ","))
            break;
    }
    c->named_parameters = c->variables.list.count;
    return fell_compiler_expect(c, ")");
}

/* A function that reads its arguments by number, or passes them on, keeps all of them. */
static fell_status declare_unnamed_parameters(fell_compiler *c, size_t end)
{
    bool keeps_all = false;
    for (fell_lexeme at = c->token; at.offset < end && !keeps_all; at = fell_lexeme_next(at))
        keeps_all = fell_lexeme_is(at, "Par") || fell_lexeme_is(at, "...");

    while (keeps_all && c->variables.list.count < FELL_SCRIPT_MAX_PARAMETERS)
        FELL_TRY(declare_hidden(c, &(size_t){0}));
    c->function->parameters = c->variables.list.count;
    return FELL_OK;
}

/* A variable belongs to its whole function, even above its `var` and outside its block. */
static fell_status declare_variables(fell_compiler *c, size_t end)
{
    int depth = 0;
    int list_depth = -1; /* Of the `var` at hand, if there is one. */
    for (fell_lexeme at = c->token; at.offset < end;) {
        const fell_lexeme next = fell_lexeme_next(at);
        const bool starts_list = fell_lexeme_is(at, "var");
        depth += fell_lexeme_nesting(at);
        if (starts_list || fell_lexeme_is(at, ";") || depth < list_depth)
            list_depth = starts_list ? depth : -1;
        if (next.kind == FELL_LEXEME_WORD &&
            (starts_list || (depth == list_depth && fell_lexeme_is(at, ","))))
            FELL_TRY(declare(c, next, &(size_t){0}));
        at = next;
    }
    return FELL_OK;
}

static fell_status compile_function(fell_compiler *c)
{
    if (c->function->is_label) {
        const char *name = fell_script_heap_text(&c->program->heap, c->function->name)->text;
        (void)FELL_COMPILER_FAIL(c, c->token, "functions in the old style are not supported");
        fell_error_hint(c->err, "write it as: func %s(...) { ... }", name);
        return FELL_ERROR_INPUT;
    }

    FELL_TRY(declare_parameters(c));
    const fell_lexeme brace = c->token;
    FELL_TRY(fell_compiler_expect(c, "{"));
    c->token = fell_lexeme_in_body(brace);
    const size_t end = fell_lexeme_closing(brace).offset;
    FELL_TRY(declare_unnamed_parameters(c, end));
    FELL_TRY(declare_variables(c, end));

    FELL_TRY(compile_block(c, brace));
    FELL_TRY(fell_emit_value(c, FELL_NIL, brace));
    return fell_emit(c, FELL_DO_RETURN, 1, 0, brace);
}

fell_status fell_program_compile(fell_program *program, fell_function *function, fell_error *err)
{
    if (function->code || function->builtin)
        return FELL_OK;

    fell_compiler c = {.program = program,
                       .err = err,
                       .function = function,
                       .pass = FELL_WHEN_COMPILED,
                       .token = fell_lexeme_at(&function->unit->script->source, function->offset)};
    const int nesting = program->nesting;
    const fell_status status = fell_compiler_finish(&c, compile_function(&c));
    program->nesting = nesting;
    return status;
}

fell_status fell_program_compile_reach(fell_program *program, fell_value function, fell_error *err)
{
    FELL_TRY(fell_program_compile(program, fell_program_function(program, function), err));
    while (program->wanted.count > 0) {
        const fell_value next = program->wanted.items[--program->wanted.count];
        FELL_TRY(fell_program_compile(program, fell_program_function(program, next), err));
    }
    return FELL_OK;
}
