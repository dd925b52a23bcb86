/* Finds what a name in a function or a constant stands for, and compiles its use. */
#include "recipe/script/compiler.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_SUGGESTIONS = 100 /* Each looks at all names of the game. */
};

static bool get_from_host(const fell_compiler *c, fell_value key, fell_value *value)
{
    const fell_program *program = c->program;
    return fell_script_heap_get(&program->heap, c->function->host, key, value) ||
           fell_script_heap_get(&program->heap, program->global, key, value);
}

static const char *suggest(const fell_compiler *c, const char *word, bool is_call)
{
    const fell_script_heap *heap = &c->program->heap;
    fell_suggestion suggestion = {.word = word};
    for (size_t i = 0; !is_call && i < c->variables.list.count; i++)
        fell_suggestion_offer(&suggestion, c->variables.list.items[i].text);

    for (size_t i = 0; i < heap->strings.list.count; i++) {
        const fell_value name = fell_reference(FELL_TYPE_STRING, i);
        fell_value value;
        const bool is_key = get_from_host(c, name, &value);
        if (is_call == (fell_type_of(value) == FELL_TYPE_FUNCTION) &&
            (is_key || fell_program_find_symbol(c->program, name, NULL)))
            fell_suggestion_offer(&suggestion, heap->strings.list.items[i].text);
    }
    return suggestion.best;
}

/* The id of a library that has the function, or NULL. Its name says that it is for maps. */
static const char *find_library(const fell_script_set *set, const char *function)
{
    for (size_t i = 0; i < set->unit_count; i++) {
        const fell_script_unit *unit = &set->units[i];
        if (unit->id && unit->script && strstr(unit->id, "Map") &&
            fell_script_has_function(unit->script, function))
            return unit->id;
    }
    return NULL;
}

static void describe_unknown(fell_compiler *c, const char *word, bool is_call, char *message,
                             size_t size)
{
    fell_program *program = c->program;
    const bool advises = c->function->unit->is_own && program->suggestions++ < MAX_SUGGESTIONS;
    const char *library = advises && is_call ? find_library(program->desc.set, word) : NULL;
    const char *other = advises ? suggest(c, word, is_call) : NULL;
    if (library)
        snprintf(message, size, "the function '%s' needs the line: #include %.80s", word, library);
    else if (strcmp(word, "Wdt") == 0 || strcmp(word, "Hgt") == 0)
        snprintf(message, size, "the name '%s' is a key of the layer; write this.%s", word, word);
    else if (!other && strncmp(word, "SCENPAR_", strlen("SCENPAR_")) == 0)
        snprintf(message, size, "the name '%s' needs ID=%s in the scenario's ParameterDefs.txt",
                 word, strchr(word, '_') + 1);
    else
        snprintf(
            message, size,
            "the %s '%s' is in no script, and not among the engine's that fellmap has%s%.80s%s",
            is_call ? "function" : "name", word, other ? "; did you mean '" : "",
            other ? other : "", other ? "'?" : "");
}

/* As in the game, it is an error only when it is reached. `count` arguments are on the stack. */
static fell_status compile_unknown(fell_compiler *c, fell_lexeme name, bool is_call, size_t count)
{
    fell_program *program = c->program;
    const bool is_own = c->function->unit->is_own;
    char word[81];
    snprintf(word, sizeof word, "%.*s", FELL_SPELLING(name));
    char message[300];
    describe_unknown(c, word, is_call, message, sizeof message);
    if (c->symbol || (is_own && program->on_unknown == FELL_UNKNOWN_FAILS))
        return FELL_COMPILER_FAIL(c, name, "%s", message);
    if (is_own && program->on_unknown == FELL_UNKNOWN_WARNS)
        fell_program_warn(program, name, "%s", message);

    fell_value string;
    FELL_TRY(fell_script_heap_string(&program->heap, message, strlen(message), &string, c->err));
    return fell_emit(c, FELL_DO_UNKNOWN, count, string, name);
}

static fell_status refuse_in_constant(const fell_compiler *c, fell_lexeme name)
{
    return FELL_COMPILER_FAIL(c, name, "a value at file level must be constant, and '%.*s' is not",
                              FELL_SPELLING(name));
}

static bool is_loaded_before(const fell_script_symbol *symbol, const fell_script_symbol *other)
{
    return symbol->unit == other->unit ? symbol->offset < other->offset
                                       : symbol->unit < other->unit;
}

/* Map.c is compiled first, with all that it includes, and the others in the order of loading. */
static bool is_compiled_by_now(const fell_compiler *c, const fell_script_symbol *constant)
{
    const fell_script_unit *unit = c->function->unit;
    if (constant->unit == unit && c->symbol && c->symbol->kind == FELL_SYMBOL_CONSTANT)
        return is_loaded_before(constant, c->symbol);
    if (constant->unit->role == FELL_ROLE_MAP)
        return true;
    return unit->role != FELL_ROLE_MAP && c->function->host != c->program->map_layer &&
           constant->unit <= unit;
}

/* A proplist is made once and filled again, so all code sees its final contents. */
static fell_constant_pass pass_to_read(const fell_compiler *c, const fell_script_symbol *symbol)
{
    if (symbol->kind != FELL_SYMBOL_CONSTANT || c->program->desc.engine != FELL_ENGINE_OPENCLONK ||
        fell_symbol_is_proplist(symbol))
        return FELL_WHEN_COMPILED;
    return c->pass == FELL_WHEN_COMPILED && is_compiled_by_now(c, symbol) ? FELL_WHEN_COMPILED
                                                                          : FELL_WHEN_LOADED;
}

static bool is_still_unknown(const fell_compiler *c, const fell_script_symbol *symbol)
{
    return c->symbol && c->pass == FELL_WHEN_LOADED &&
           (symbol->kind == FELL_SYMBOL_PARAMETER ||
            (symbol->kind == FELL_SYMBOL_CONSTANT && !is_loaded_before(symbol, c->symbol)));
}

static fell_status compile_symbol(fell_compiler *c, fell_lexeme name, fell_script_symbol *symbol,
                                  size_t index)
{
    fell_program *program = c->program;
    if (c->symbol && symbol->kind == FELL_SYMBOL_STATIC)
        return refuse_in_constant(c, name);
    if (is_still_unknown(c, symbol)) {
        if (c->function->unit->is_own)
            fell_program_warn(program, name,
                              "'%.*s' is still nil here when OpenClonk first uses this constant",
                              FELL_SPELLING(name));
        return fell_emit_value(c, FELL_NIL, name);
    }

    fell_value value;
    FELL_TRY(fell_program_evaluate(program, symbol, pass_to_read(c, symbol), &value, c->err));
    if (symbol->kind == FELL_SYMBOL_STATIC)
        return fell_emit(c, FELL_DO_LOAD_STATIC, 0, index, name);

    /* A host may have locals that are pending. */
    program->has_side_effects |= fell_type_of(value) == FELL_TYPE_PROPLIST &&
                                 symbol->kind != FELL_SYMBOL_CONSTANT &&
                                 symbol->kind != FELL_SYMBOL_PARAMETER;
    return fell_emit_value(c, value, name);
}

fell_status fell_compile_name(fell_compiler *c, fell_lexeme name)
{
    fell_program *program = c->program;
    size_t index;
    if (fell_names_find(&c->variables, fell_lexeme_text(name), name.size, &index))
        return fell_emit(c, FELL_DO_LOAD, 0, index, name);

    fell_value key;
    fell_value value;
    FELL_TRY(fell_compiler_intern(c, name, &key));
    if (fell_script_heap_get(&program->heap, c->function->host, key, &value) &&
        (fell_type_of(value) != FELL_TYPE_FUNCTION ||
         !fell_program_function(program, value)->is_global)) {
        FELL_TRY(fell_program_get(program, c->function->host, key, &value, c->err));
        return c->symbol ? fell_emit_value(c, value, name)
                         : fell_emit(c, FELL_DO_LOAD_LOCAL, 0, key, name);
    }
    if (fell_script_heap_get(&program->heap, program->global, key, &value))
        return fell_emit_value(c, value, name);

    fell_script_symbol *symbol = fell_program_find_symbol(program, key, &index);
    return symbol ? compile_symbol(c, name, symbol, index) : compile_unknown(c, name, false, 0);
}

/* For "...": the arguments that the function got after its named parameters. */
static fell_status compile_rest(fell_compiler *c, fell_lexeme dots, size_t *count)
{
    for (size_t i = c->named_parameters;
         i < c->function->parameters && *count < FELL_SCRIPT_MAX_PARAMETERS; i++, ++*count)
        FELL_TRY(fell_emit(c, FELL_DO_LOAD, 0, i, dots));
    return FELL_OK;
}

/* After the '('. An argument that is left out, as in F(, 2), is nil. */
fell_status fell_compile_arguments(fell_compiler *c, size_t *count)
{
    *count = 0;
    for (bool has_more = true; has_more && !fell_lexeme_is(c->token, ")");) {
        const fell_lexeme token = c->token;
        if (fell_compiler_take(c, "...")) {
            FELL_TRY(compile_rest(c, token, count));
            break;
        }

        FELL_TRY(fell_lexeme_is(token, ",") ? fell_emit_value(c, FELL_NIL, token)
                                            : fell_compile_expression(c));
        ++*count;
        has_more = fell_compiler_take(c, ",");
    }
    return fell_compiler_expect(c, ")");
}

static fell_value find_inherited(const fell_compiler *c)
{
    const fell_script_heap *heap = &c->program->heap;
    const fell_function *own = c->function;
    fell_value found = own->replaced;
    if (found == FELL_NIL && !own->is_global &&
        !fell_script_heap_get(heap, fell_script_heap_at(heap, own->host)->prototype, own->name,
                              &found))
        fell_script_heap_get(heap, c->program->global, own->name, &found);
    return found;
}

static fell_status emit_call(fell_compiler *c, fell_lexeme name, fell_value callee, size_t count)
{
    fell_program *program = c->program;
    fell_function *function = fell_program_function(program, callee);
    const fell_builtin *builtin = function->builtin;
    if (builtin) {
        program->has_side_effects |= !builtin->is_pure;
        if (count > strlen(builtin->types) && c->function->unit->is_own &&
            c->function->parameters == c->named_parameters)
            fell_program_warn(program, name,
                              "%s takes %zu of these %zu arguments, and ignores the rest",
                              builtin->name, strlen(builtin->types), count);
    } else if (!function->is_wanted) {
        if (!FELL_RESERVE(&program->heap.allocator, &program->wanted, 1))
            return FELL_FAIL_MEMORY(c->err);
        program->wanted.items[program->wanted.count++] = callee;
        function->is_wanted = true;
    }
    return fell_emit(c, builtin && builtin->run ? FELL_DO_CALL_BUILTIN : FELL_DO_CALL, count,
                     callee, name);
}

fell_status fell_compile_call(fell_compiler *c, fell_lexeme name)
{
    if (c->symbol)
        return refuse_in_constant(c, name);
    size_t count;
    FELL_TRY(fell_compile_arguments(c, &count));
    if (fell_lexeme_is(name, "Par") && count == 1)
        return fell_emit(c, FELL_DO_PARAMETER, 1, 0, name);

    const bool may_be_missing = fell_lexeme_is(name, "_inherited");
    fell_value callee;
    if (may_be_missing || fell_lexeme_is(name, "inherited"))
        callee = find_inherited(c);
    else
        get_from_host(
            c, fell_script_heap_find_string(&c->program->heap, fell_lexeme_text(name), name.size),
            &callee);
    if (fell_type_of(callee) == FELL_TYPE_FUNCTION)
        return emit_call(c, name, callee, count);
    if (fell_lexeme_is(name, "inherited"))
        return FELL_COMPILER_FAIL(c, name, "this function replaces none; write _inherited");
    if (!may_be_missing)
        return compile_unknown(c, name, true, count);

    for (; count > 0; count--)
        FELL_TRY(fell_emit(c, FELL_DO_POP, 1, 0, name));
    return fell_emit_value(c, FELL_NIL, name);
}
