/* Works out the values that stand at file level, each when it is first needed. */
#include "recipe/script/compiler.h"
#include "recipe/script/machine.h"

#include <assert.h>

static fell_status compile_value(fell_compiler *c)
{
    FELL_TRY(fell_compile_expression(c));
    if (!fell_lexeme_is(c->token, ",") && !fell_lexeme_is(c->token, ";"))
        return fell_compiler_refuse(c, "';'");
    return fell_emit(c, FELL_DO_RETURN, 1, 0, c->token);
}

/* `start` is the first token of the expression. */
static fell_status run_expression(fell_program *program, const fell_script_symbol *symbol,
                                  fell_constant_pass pass, fell_lexeme start, fell_value *value,
                                  fell_error *err)
{
    fell_function function = {.name = FELL_NIL,
                              .unit = symbol->unit,
                              .host = symbol->kind == FELL_SYMBOL_LOCAL ? symbol->host : FELL_NIL};
    fell_compiler c = {.program = program,
                       .err = err,
                       .function = &function,
                       .symbol = symbol,
                       .pass = pass,
                       .token = start};
    FELL_TRY(fell_compiler_finish(&c, compile_value(&c)));

    /* Reading a key may lead to further values. */
    fell_status status = fell_compiler_descend(&c);
    if (status == FELL_OK)
        status = fell_machine_run_constant(program, &function, value, err);
    program->nesting--;
    fell_free(&program->heap.allocator, function.code);

    /* The first pass meets names that are still nil, and the game does not mind the outcome. */
    if (status == FELL_ERROR_INPUT && pass == FELL_WHEN_LOADED) {
        *value = FELL_NIL;
        return FELL_OK;
    }
    return status;
}

/* A constant proplist exists before its contents do, so they may refer to it. */
static fell_status fill_proplist(fell_program *program, fell_script_symbol *symbol,
                                 fell_lexeme start, fell_error *err)
{
    fell_script_heap *heap = &program->heap;
    fell_value *own = &symbol->values[FELL_WHEN_COMPILED];
    FELL_TRY(fell_script_heap_proplist(heap, FELL_NIL, own, err));
    symbol->readiness[FELL_WHEN_COMPILED] = FELL_READY;

    const size_t first_function = program->functions.count;
    fell_value made;
    FELL_TRY(run_expression(program, symbol, FELL_WHEN_COMPILED, start, &made, err));
    assert(fell_type_of(made) == FELL_TYPE_PROPLIST);

    const fell_script_container contents = *fell_script_heap_at(heap, made);
    *fell_script_heap_at(heap, made) = *fell_script_heap_at(heap, *own);
    *fell_script_heap_at(heap, *own) = contents;
    for (size_t i = first_function; i < program->functions.count; i++)
        if (program->functions.items[i]->host == made)
            program->functions.items[i]->host = *own;
    return FELL_OK;
}

static fell_status work_out(fell_program *program, fell_script_symbol *symbol,
                            fell_constant_pass pass, fell_error *err)
{
    if (symbol->kind == FELL_SYMBOL_DEFINITION)
        return fell_program_fill_definition(program, symbol, err);

    const fell_lexeme name = fell_lexeme_at(&symbol->unit->script->source, symbol->offset);
    const fell_lexeme sign = fell_lexeme_next(name);
    if (!fell_lexeme_is(sign, "="))
        return FELL_OK;
    if (symbol->kind == FELL_SYMBOL_STATIC && program->desc.engine == FELL_ENGINE_OPENCLONK) {
        fell_program_warn(program, name,
                          "OpenClonk 8.1 gives a first value only to a 'static const' or a "
                          "'local', and leaves '%.*s' nil",
                          FELL_SPELLING(name));
        return FELL_OK;
    }

    const fell_lexeme start = fell_lexeme_next(sign);
    if (fell_symbol_is_proplist(symbol))
        return fill_proplist(program, symbol, start, err);
    return run_expression(program, symbol, pass, start, &symbol->values[pass], err);
}

bool fell_symbol_is_proplist(const fell_script_symbol *symbol)
{
    const fell_lexeme name = fell_lexeme_at(&symbol->unit->script->source, symbol->offset);
    const fell_lexeme first = fell_lexeme_next(fell_lexeme_next(name));
    const fell_lexeme brace =
        fell_lexeme_is(first, "new") ? fell_lexeme_next(fell_lexeme_next(first)) : first;
    if (!fell_lexeme_is(brace, "{"))
        return false;

    const fell_lexeme after = fell_lexeme_next(fell_lexeme_closing(brace));
    return fell_lexeme_is(after, ";") || fell_lexeme_is(after, ",");
}

fell_status fell_program_evaluate(fell_program *program, fell_script_symbol *symbol,
                                  fell_constant_pass pass, fell_value *value, fell_error *err)
{
    if (symbol->readiness[pass] == FELL_UNDER_WAY) {
        const fell_lexeme name = fell_lexeme_at(&symbol->unit->script->source, symbol->offset);
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, name.source, name.offset,
                            "the value of '%.*s' depends on itself", FELL_SPELLING(name));
    }

    if (symbol->readiness[pass] == FELL_UNTOUCHED) {
        symbol->readiness[pass] = FELL_UNDER_WAY;
        symbol->values[pass] = FELL_NIL;
        const fell_status status = work_out(program, symbol, pass, err);
        symbol->readiness[pass] = status == FELL_OK ? FELL_READY : FELL_UNTOUCHED;
        FELL_TRY(status);
    }
    *value = symbol->values[pass];
    return FELL_OK;
}

fell_status fell_program_get(fell_program *program, fell_value proplist, fell_value key,
                             fell_value *value, fell_error *err)
{
    if (key == program->heap.prototype_key)
        *value = fell_script_heap_at(&program->heap, proplist)->prototype;
    else
        fell_script_heap_get(&program->heap, proplist, key, value);

    if (fell_type_of(*value) != FELL_TYPE_PENDING)
        return FELL_OK;
    return fell_program_evaluate(program, program->symbols.items[fell_referent(*value)],
                                 FELL_WHEN_COMPILED, value, err);
}
