/* Compiles the functions that can be called, and gives the variables they use their first values.
 */
#include "recipe/script/compiler.h"

enum {
    MAX_WARNINGS = 100
};

enum readiness {
    UNTOUCHED,
    UNDER_WAY,
    READY
};

fell_program *fell_program_create(const fell_context *ctx, const fell_script *script,
                                  fell_engine engine, fell_random *random)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_program *program = fell_alloc_zeroed(&allocator, 1, sizeof *program);
    if (!program)
        return NULL;
    program->ctx = ctx;
    program->allocator = allocator;
    program->script = script;
    program->engine = engine;
    program->random = random;
    program->routines =
        fell_alloc_zeroed(&allocator, script->functions.list.count, sizeof *program->routines);
    program->shared = fell_alloc(&allocator, script->variables.list.count, sizeof *program->shared);
    program->readiness = fell_alloc_zeroed(&allocator, script->variables.list.count, 1);
    if (!program->routines || !program->shared || !program->readiness) {
        fell_program_destroy(program);
        return NULL;
    }
    fell_sines_init(&program->sines);
    return program;
}

void fell_program_destroy(fell_program *program)
{
    if (!program)
        return;
    const fell_allocator allocator = program->allocator;
    FELL_FREE_ALL(&allocator, program->code.items, program->routines, program->wanted.items,
                  program->shared, program->readiness, program);
}

bool fell_program_may_warn(fell_program *program)
{
    return program->warnings++ < MAX_WARNINGS;
}

static void measure(const fell_compiler *c, fell_routine *routine)
{
    routine->length = c->program->code.count - routine->start;
    routine->variables = c->variables.list.count;
    routine->room = routine->variables + c->greatest_height;
}

/* Its code is run at once and then dropped, so it may interrupt that of a function. */
static fell_status evaluate_constant(fell_compiler *c, fell_value *value)
{
    fell_program *program = c->program;
    fell_routine routine = {.start = program->code.count};
    FELL_TRY(fell_compile_expression(c));
    if (!fell_lexeme_is(c->token, ",") && !fell_lexeme_is(c->token, ";"))
        return fell_compiler_refuse(c, "';'");
    FELL_TRY(fell_emit(c, FELL_DO_RETURN, 0, c->token));
    measure(c, &routine);
    const fell_fault fault =
        fell_program_call(program, program->ctx, &routine, (int32_t[4]){0}, value);
    program->code.count = routine.start;
    return fell_fault_explain(program, fault, c->err);
}

fell_status fell_compiler_initialize(const fell_compiler *c, size_t variable)
{
    fell_program *program = c->program;
    if (program->readiness[variable] == READY)
        return FELL_OK;

    const fell_script_symbol *symbol = &program->script->variables.list.items[variable];
    const fell_lexeme name = fell_lexeme_at(&program->script->source, symbol->offset);
    if (program->readiness[variable] == UNDER_WAY)
        return FELL_COMPILER_FAIL(c, name, "the value of '%.*s' depends on itself",
                                  FELL_SPELLING(name));

    program->readiness[variable] = UNDER_WAY;
    program->shared[variable] = FELL_NIL;
    fell_compiler inner = {program, c->err, fell_lexeme_next(name), .is_constant = true,
                           .nesting = c->nesting};
    if (fell_compiler_take(&inner, "=")) {
        if (symbol->kind == FELL_SYMBOL_STATIC && program->engine == FELL_ENGINE_OPENCLONK)
            fell_compiler_warn(c, name,
                               "OpenClonk 8.1 gives a first value only to a 'static const' or a "
                               "'local', and leaves '%.*s' nil",
                               FELL_SPELLING(name));
        FELL_TRY(evaluate_constant(&inner, &program->shared[variable]));
    }
    program->readiness[variable] = READY;
    return FELL_OK;
}

fell_status fell_compiler_want(const fell_compiler *c, size_t function)
{
    fell_program *program = c->program;
    if (program->routines[function].is_wanted)
        return FELL_OK;
    if (!FELL_RESERVE(&program->allocator, &program->wanted, 1))
        return FELL_FAIL_MEMORY(c->err);
    program->wanted.items[program->wanted.count++] = function;
    program->routines[function].is_wanted = true;
    return FELL_OK;
}

static fell_status compile(fell_program *program, size_t function, fell_error *err)
{
    const fell_script_symbol *symbol = &program->script->functions.list.items[function];
    fell_compiler c = {program, err,
                       .token = fell_lexeme_at(&program->script->source, symbol->offset)};
    if (symbol->kind == FELL_SYMBOL_LABEL) {
        (void)FELL_COMPILER_FAIL(&c, c.token, "functions in the old style are not supported");
        fell_error_hint(err, "write it as: func %.*s(...) { ... }", FELL_SPELLING(c.token));
        return FELL_ERROR_INPUT;
    }

    fell_routine *routine = &program->routines[function];
    routine->start = program->code.count;
    const fell_status status = fell_compile_function(&c, routine);
    measure(&c, routine);
    fell_names_release(&c.variables, &program->allocator);
    return status;
}

fell_status fell_program_add(fell_program *program, size_t function, fell_error *err)
{
    FELL_TRY(fell_compiler_want(&(fell_compiler){program, .err = err}, function));
    while (program->wanted.count > 0)
        FELL_TRY(compile(program, program->wanted.items[--program->wanted.count], err));
    return FELL_OK;
}
