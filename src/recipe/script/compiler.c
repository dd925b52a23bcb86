#include "recipe/script/compiler.h"

#include <stdio.h>

enum {
    MAX_NESTING = 200
};

bool fell_compiler_take(fell_compiler *c, const char *text)
{
    const bool is_there = fell_lexeme_is(c->token, text);
    if (is_there)
        c->token = fell_lexeme_next(c->token);
    return is_there;
}

fell_status fell_compiler_expect(fell_compiler *c, const char *sign)
{
    if (fell_compiler_take(c, sign))
        return FELL_OK;
    char quoted[8];
    snprintf(quoted, sizeof quoted, "'%s'", sign);
    return fell_compiler_refuse(c, quoted);
}

static const char *unsupported_by(fell_lexeme token)
{
    static const char *const features[][2] = {
        {"[", "arrays"},
        {"in", "arrays"},
        {"{", "proplists"},
        {".", "proplists"},
        {"new", "proplists"},
        {"->", "calls on objects"},
        {"this", "objects"},
        {"func", "functions as values"},
        {"...", "variable arguments"},
        {"&", "references"},
    };
    for (size_t i = 0; i < FELL_COUNT(features); i++)
        if (fell_lexeme_is(token, features[i][0]))
            return features[i][1];
    return token.kind == FELL_LEXEME_STRING ? "strings" : NULL;
}

fell_status fell_compiler_refuse(const fell_compiler *c, const char *expected)
{
    const fell_lexeme token = c->token;
    /* Where a bracket is missing, a block is likelier than a proplist. */
    const char *feature =
        *expected == '\'' && fell_lexeme_is(token, "{") ? NULL : unsupported_by(token);
    if (feature) {
        (void)FELL_COMPILER_FAIL(c, token, "%s are not supported", feature);
        fell_error_hint(c->err, "fellmap runs only the integer part of C4Script");
        return FELL_ERROR_INPUT;
    }
    if (token.kind == FELL_LEXEME_END)
        return FELL_COMPILER_FAIL(c, token, "the script ends early: expected %s", expected);
    if (token.kind == FELL_LEXEME_DIRECTIVE || (unsigned char)*fell_lexeme_text(token) > '~')
        return FELL_COMPILER_FAIL(c, token, "expected %s", expected);
    return FELL_COMPILER_FAIL(c, token, "expected %s, not '%.*s'", expected, FELL_SPELLING(token));
}

void fell_compiler_warn(const fell_compiler *c, fell_lexeme token, const char *format, ...)
{
    fell_error warning;
    va_list args;
    va_start(args, format);
    fell_error_vset(&warning, FELL_OK, format, args);
    va_end(args);
    if (!fell_program_may_warn(c->program))
        return;
    fell_error_locate(&warning, token.source, token.offset);
    fell_context_warn(c->program->ctx, &warning);
}

fell_status fell_compiler_descend(fell_compiler *c)
{
    if (++c->nesting <= MAX_NESTING)
        return FELL_OK;
    return FELL_FAIL_AT(c->err, FELL_ERROR_LIMIT, c->token.source, c->token.offset,
                        "the script is nested past the limit of %d levels", MAX_NESTING);
}

fell_status fell_emit_call(fell_compiler *c, fell_opcode opcode, size_t function, size_t count,
                           fell_lexeme blamed)
{
    c->height -= count;
    FELL_TRY(fell_emit(c, opcode, function, blamed));
    c->program->code.items[c->program->code.count - 1].count = (uint16_t)count;
    return FELL_OK;
}

fell_status fell_emit(fell_compiler *c, fell_opcode opcode, uint64_t operand, fell_lexeme blamed)
{
    fell_program *program = c->program;
    if (!FELL_RESERVE(&program->allocator, &program->code, 1))
        return FELL_FAIL_MEMORY(c->err);
    program->code.items[program->code.count++] =
        (fell_instruction){(uint16_t)opcode, 0, (uint32_t)blamed.offset, operand};
    if (opcode >= FELL_DO_POP)
        c->height--;
    else if (opcode <= FELL_DO_LOAD_SHARED || opcode >= FELL_DO_CALL)
        c->height++;
    if (c->height > c->greatest_height)
        c->greatest_height = c->height;
    return FELL_OK;
}

fell_status fell_emit_jump(fell_compiler *c, fell_opcode opcode, fell_jumps *jumps)
{
    FELL_TRY(fell_emit(c, opcode, *jumps, c->token));
    *jumps = c->program->code.count;
    return FELL_OK;
}

void fell_land_jumps(const fell_compiler *c, fell_jumps jumps)
{
    while (jumps) {
        fell_instruction *jump = &c->program->code.items[jumps - 1];
        jumps = (fell_jumps)jump->operand;
        jump->operand = c->program->code.count;
    }
}
