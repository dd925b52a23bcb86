/* The compiler reads a function once, and writes its code as it goes. */
#ifndef FELL_RECIPE_SCRIPT_COMPILER_H
#define FELL_RECIPE_SCRIPT_COMPILER_H

#include "recipe/script/program.h"

/* Jumps whose target is not known yet: 1 + the last one, whose operand holds the rest, or 0. */
typedef size_t fell_jumps;

typedef struct fell_loop {
    fell_jumps breaks, continues;
} fell_loop;

typedef struct fell_compiler {
    fell_program *program;
    fell_error *err;
    fell_function *function;
    /* In place of a function's body, the value of this may be compiled, for that pass. */
    const fell_script_symbol *symbol;
    fell_constant_pass pass;

    fell_lexeme token;
    fell_names variables; /* The parameters first. */
    size_t named_parameters;
    fell_loop *loop; /* The innermost, or NULL. */

    FELL_ARRAY(fell_instruction) code;
    size_t last_landing;            /* The latest instruction that a jump leads to. */
    size_t height, greatest_height; /* Of the values that the code works on. */
} fell_compiler;

#define FELL_COMPILER_FAIL(c, token, ...) \
    FELL_FAIL_AT((c)->err, FELL_ERROR_INPUT, (token).source, (token).offset, __VA_ARGS__)

/* compiler.c */
/* Moves past the token if it is this one. */
bool fell_compiler_take(fell_compiler *c, const char *text);
fell_status fell_compiler_expect(fell_compiler *c, const char *sign);
/* Fails at the token, which is not what was `expected`. */
fell_status fell_compiler_refuse(const fell_compiler *c, const char *expected);
/* The token's text as a string. */
fell_status fell_compiler_intern(const fell_compiler *c, fell_lexeme token, fell_value *string);
/* Goes one level deeper. Lower the program's `nesting` to come back. */
fell_status fell_compiler_descend(fell_compiler *c);
/* The instruction takes `count` values. `blamed` is where an error at run time will point. */
fell_status fell_emit(fell_compiler *c, fell_opcode opcode, size_t count, uint64_t operand,
                      fell_lexeme blamed);
fell_status fell_emit_value(fell_compiler *c, fell_value value, fell_lexeme blamed);
fell_status fell_emit_jump(fell_compiler *c, fell_opcode opcode, fell_jumps *jumps);
/* Aims the jumps at the next instruction. */
void fell_land_jumps(fell_compiler *c, fell_jumps jumps);
/* Gives the function its code if `status` is FELL_OK, frees the rest, and passes `status` on. */
fell_status fell_compiler_finish(fell_compiler *c, fell_status status);

/* expressions.c */
fell_status fell_compile_expression(fell_compiler *c);

/* operands.c: a literal, a name or an expression in brackets, with its indices, keys and calls. */
fell_status fell_compile_operand(fell_compiler *c);

/* names.c: the token is past the name, and for a call past the '('. */
fell_status fell_compile_name(fell_compiler *c, fell_lexeme name);
fell_status fell_compile_call(fell_compiler *c, fell_lexeme name);
fell_status fell_compile_arguments(fell_compiler *c, size_t *count);

#endif
