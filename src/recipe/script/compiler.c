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

fell_status fell_compiler_refuse(const fell_compiler *c, const char *expected)
{
    const fell_lexeme token = c->token;
    if (token.kind == FELL_LEXEME_END)
        return FELL_COMPILER_FAIL(c, token, "the script ends early: expected %s", expected);
    if (token.kind == FELL_LEXEME_DIRECTIVE || token.kind == FELL_LEXEME_STRING ||
        (unsigned char)*fell_lexeme_text(token) > '~')
        return FELL_COMPILER_FAIL(c, token, "expected %s", expected);
    return FELL_COMPILER_FAIL(c, token, "expected %s, not '%.*s'", expected, FELL_SPELLING(token));
}

fell_status fell_compiler_intern(const fell_compiler *c, fell_lexeme token, fell_value *string)
{
    return fell_script_heap_string(&c->program->heap, fell_lexeme_text(token), token.size, string,
                                   c->err);
}

fell_status fell_compiler_descend(fell_compiler *c)
{
    if (++c->program->nesting <= MAX_NESTING)
        return FELL_OK;
    return FELL_FAIL_AT(c->err, FELL_ERROR_LIMIT, c->token.source, c->token.offset,
                        "the script is nested past the limit of %d levels", MAX_NESTING);
}

/* What threads cannot run at once. Through `this` a script could reach a local that is pending. */
static bool has_side_effects(fell_opcode opcode)
{
    return (opcode >= FELL_DO_STORE_STATIC && opcode <= FELL_DO_STORE_SLICE) ||
           opcode == FELL_DO_LOAD_SLICE || opcode == FELL_DO_THIS || opcode == FELL_DO_ARRAY ||
           opcode == FELL_DO_PROPLIST || opcode == FELL_DO_SEND || opcode == FELL_DO_TRY_SEND;
}

fell_status fell_emit(fell_compiler *c, fell_opcode opcode, size_t count, uint64_t operand,
                      fell_lexeme blamed)
{
    if (count > UINT16_MAX)
        return FELL_FAIL_AT(c->err, FELL_ERROR_LIMIT, blamed.source, blamed.offset,
                            "the list is past the limit of %d values", UINT16_MAX);
    if (!FELL_RESERVE(&c->program->heap.allocator, &c->code, 1))
        return FELL_FAIL_MEMORY(c->err);
    c->code.items[c->code.count++] =
        (fell_instruction){(uint16_t)opcode, (uint16_t)count, (uint32_t)blamed.offset, operand};

    c->program->has_side_effects |= !c->symbol && has_side_effects(opcode);
    c->height = c->height - count + (opcode >= FELL_DO_LOAD);
    if (c->height > c->greatest_height)
        c->greatest_height = c->height;
    return FELL_OK;
}

fell_status fell_emit_value(fell_compiler *c, fell_value value, fell_lexeme blamed)
{
    return fell_emit(c, FELL_DO_PUSH, 0, value, blamed);
}

fell_status fell_emit_jump(fell_compiler *c, fell_opcode opcode, fell_jumps *jumps)
{
    FELL_TRY(fell_emit(c, opcode, opcode != FELL_DO_JUMP, *jumps, c->token));
    *jumps = c->code.count;
    return FELL_OK;
}

void fell_land_jumps(fell_compiler *c, fell_jumps jumps)
{
    while (jumps) {
        fell_instruction *jump = &c->code.items[jumps - 1];
        jumps = (fell_jumps)jump->operand;
        jump->operand = c->last_landing = c->code.count;
    }
}

fell_status fell_compiler_finish(fell_compiler *c, fell_status status)
{
    const fell_allocator *allocator = &c->program->heap.allocator;
    fell_function *function = c->function;
    if (status == FELL_OK) {
        function->code = c->code.items;
        function->length = c->code.count;
        function->variables = c->variables.list.count;
        function->room = function->variables + c->greatest_height;
    } else {
        fell_free(allocator, c->code.items);
    }
    fell_names_release(&c->variables, allocator);
    return status;
}
