/* Compiles literals, and the indices, keys and calls that may follow an operand. */
#include "recipe/script/compiler.h"

static bool is_reserved(fell_lexeme token)
{
    static const char *const words[] = {"if",     "else",  "while",    "do",  "for",
                                        "return", "break", "continue", "var", "func"};
    for (size_t i = 0; i < FELL_COUNT(words); i++)
        if (fell_lexeme_is(token, words[i]))
            return true;
    return false;
}

/* Takes a string, or a name that stands for one. */
static fell_status take_string(fell_compiler *c, fell_value *string)
{
    const fell_lexeme token = c->token;
    if (token.kind != FELL_LEXEME_WORD && token.kind != FELL_LEXEME_STRING)
        return fell_compiler_refuse(c, "a name");
    c->token = fell_lexeme_next(token);
    if (token.kind == FELL_LEXEME_WORD)
        return fell_compiler_intern(c, token, string);

    fell_script_heap *heap = &c->program->heap;
    char *text = fell_alloc(&heap->allocator, token.size, 1);
    if (!text)
        return FELL_FAIL_MEMORY(c->err);
    size_t size;
    const fell_status status =
        fell_lexeme_string(token, text, &size)
            ? fell_script_heap_string(heap, text, size, string, c->err)
            : FELL_COMPILER_FAIL(c, token, "this string is not closed on its line");
    fell_free(&heap->allocator, text);
    return status;
}

static fell_status compile_string(fell_compiler *c)
{
    const fell_lexeme token = c->token;
    fell_value string;
    FELL_TRY(take_string(c, &string));
    return fell_emit_value(c, string, token);
}

/* `fallback` stands in for an expression that is left out before `end`. */
static fell_status compile_or(fell_compiler *c, fell_value fallback, const char *end)
{
    return fell_lexeme_is(c->token, end) || fell_lexeme_is(c->token, ",")
               ? fell_emit_value(c, fallback, c->token)
               : fell_compile_expression(c);
}

static fell_status compile_array(fell_compiler *c, fell_lexeme bracket)
{
    size_t count = 0;
    if (!fell_lexeme_is(c->token, "]")) {
        do {
            FELL_TRY(compile_or(c, FELL_NIL, "]"));
            count++;
        } while (fell_compiler_take(c, ","));
    }
    FELL_TRY(fell_compiler_expect(c, "]"));
    return fell_emit(c, FELL_DO_ARRAY, count, 0, bracket);
}

/* After the `func`. Its host is the proplist that it is put in. */
static fell_status compile_nameless_function(fell_compiler *c, fell_value key)
{
    const fell_lexeme start = c->token;
    while (c->token.kind != FELL_LEXEME_END && !fell_lexeme_is(c->token, "{"))
        c->token = fell_lexeme_next(c->token);
    c->token = fell_lexeme_closing(c->token);
    FELL_TRY(fell_compiler_expect(c, "}"));

    const fell_function function = {.name = key,
                                    .unit = c->function->unit,
                                    .offset = start.offset,
                                    .host = FELL_NIL,
                                    .replaced = FELL_NIL};
    fell_value value;
    FELL_TRY(fell_program_add_function(c->program, function, &value, c->err));
    return fell_emit_value(c, value, start);
}

/* After the '{'. So many keys and values are on the stack already. */
static fell_status compile_proplist(fell_compiler *c, fell_lexeme start, size_t count)
{
    for (bool has_more = true; has_more && !fell_lexeme_is(c->token, "}"); count += 2) {
        fell_value key = FELL_NIL;
        FELL_TRY(take_string(c, &key));
        FELL_TRY(fell_emit_value(c, key, start));
        if (!fell_compiler_take(c, ":"))
            FELL_TRY(fell_compiler_expect(c, "="));
        FELL_TRY(c->symbol && fell_compiler_take(c, "func") ? compile_nameless_function(c, key)
                                                            : fell_compile_expression(c));
        has_more = fell_compiler_take(c, ",");
    }
    FELL_TRY(fell_compiler_expect(c, "}"));
    return fell_emit(c, FELL_DO_PROPLIST, count, c->symbol != NULL, start);
}

/* After the `new`. */
static fell_status compile_derived(fell_compiler *c, fell_lexeme start)
{
    FELL_TRY(fell_emit_value(c, c->program->heap.prototype_key, start));
    FELL_TRY(fell_compile_expression(c));
    FELL_TRY(fell_compiler_expect(c, "{"));
    return compile_proplist(c, start, 2);
}

static fell_status compile_word(fell_compiler *c)
{
    const fell_lexeme word = c->token;
    if (is_reserved(word))
        return fell_compiler_refuse(c, "a value");
    c->token = fell_lexeme_next(word);

    if (fell_lexeme_is(word, "nil"))
        return fell_emit_value(c, FELL_NIL, word);
    if (fell_lexeme_is(word, "true") || fell_lexeme_is(word, "false"))
        return fell_emit_value(c, fell_bool(fell_lexeme_is(word, "true")), word);
    if (fell_lexeme_is(word, "new") && c->token.kind == FELL_LEXEME_WORD)
        return compile_derived(c, word);
    if (fell_lexeme_is(word, "this") && !c->symbol) {
        if (fell_compiler_take(c, "("))
            FELL_TRY(fell_compiler_expect(c, ")"));
        return fell_emit(c, FELL_DO_THIS, 0, 0, word);
    }
    return fell_compiler_take(c, "(") ? fell_compile_call(c, word) : fell_compile_name(c, word);
}

static fell_status compile_atom(fell_compiler *c)
{
    const fell_lexeme token = c->token;
    if (token.kind == FELL_LEXEME_WORD)
        return compile_word(c);
    if (token.kind == FELL_LEXEME_STRING)
        return compile_string(c);
    if (fell_compiler_take(c, "["))
        return compile_array(c, token);
    if (fell_compiler_take(c, "{"))
        return compile_proplist(c, token, 0);
    if (fell_compiler_take(c, "(")) {
        FELL_TRY(fell_compile_expression(c));
        return fell_compiler_expect(c, ")");
    }

    int32_t number;
    if (token.kind != FELL_LEXEME_NUMBER || !fell_lexeme_number(token, &number))
        return fell_compiler_refuse(c, "a value");
    c->token = fell_lexeme_next(token);
    if (fell_lexeme_is(c->token, "."))
        return FELL_COMPILER_FAIL(c, token, "C4Script has whole numbers only");
    return fell_emit_value(c, fell_int(number), token);
}

/* After the '['. */
static fell_status compile_index(fell_compiler *c, fell_lexeme bracket)
{
    FELL_TRY(fell_lexeme_is(c->token, ":") ? fell_emit_value(c, fell_int(0), bracket)
                                           : fell_compile_expression(c));
    const bool is_slice = fell_compiler_take(c, ":");
    if (is_slice)
        FELL_TRY(compile_or(c, fell_int(INT32_MAX), "]"));
    FELL_TRY(fell_compiler_expect(c, "]"));
    return fell_emit(c, is_slice ? FELL_DO_LOAD_SLICE : FELL_DO_LOAD_ELEMENT, 2U + is_slice, 0,
                     bracket);
}

static fell_status compile_key(fell_compiler *c, fell_lexeme dot)
{
    if (c->token.kind != FELL_LEXEME_WORD)
        return fell_compiler_refuse(c, "the name of a key");
    FELL_TRY(compile_string(c));
    return fell_emit(c, FELL_DO_LOAD_ELEMENT, 2, 0, dot);
}

/* After the "->". */
static fell_status compile_send(fell_compiler *c, fell_lexeme arrow)
{
    if (c->symbol)
        return FELL_COMPILER_FAIL(c, arrow, "a value at file level must be constant");
    const bool may_be_missing = fell_compiler_take(c, "~");
    const fell_lexeme name = c->token;
    if (name.kind != FELL_LEXEME_WORD)
        return fell_compiler_refuse(c, "the name of a function");

    fell_value key;
    size_t count;
    FELL_TRY(take_string(c, &key));
    FELL_TRY(fell_compiler_expect(c, "("));
    FELL_TRY(fell_compile_arguments(c, &count));
    return fell_emit(c, may_be_missing ? FELL_DO_TRY_SEND : FELL_DO_SEND, count + 1, key, name);
}

fell_status fell_compile_operand(fell_compiler *c)
{
    FELL_TRY(compile_atom(c));
    for (;;) {
        const fell_lexeme sign = c->token;
        if (fell_compiler_take(c, "["))
            FELL_TRY(compile_index(c, sign));
        else if (fell_compiler_take(c, "."))
            FELL_TRY(compile_key(c, sign));
        else if (fell_compiler_take(c, "->"))
            FELL_TRY(compile_send(c, sign));
        else
            return FELL_OK;
    }
}
