/* The compiler reads a function once, and writes its code as it goes. */
#ifndef FELL_RECIPE_SCRIPT_COMPILER_H
#define FELL_RECIPE_SCRIPT_COMPILER_H

#include "recipe/script/program.h"

#define FELL_SCRIPT_MAX_ARGUMENTS 10

/* Jumps whose target is not known yet: 1 + the last one, whose operand holds the rest, or 0. */
typedef size_t fell_jumps;

typedef struct fell_loop {
    fell_jumps breaks, continues;
} fell_loop;

typedef struct fell_compiler {
    fell_program *program;
    fell_error *err;
    fell_lexeme token;
    fell_names variables;
    bool is_constant; /* It is at the first value of a variable at file level. */
    fell_loop *loop;  /* The innermost, or NULL. */
    int nesting;
    size_t height, greatest_height; /* Of the values that the code works on. */
} fell_compiler;

#define FELL_COMPILER_FAIL(c, token, ...) \
    FELL_FAIL_AT((c)->err, FELL_ERROR_INPUT, (token).source, (token).offset, __VA_ARGS__)

/* compiler.c */
/* Moves past the token if it is this one. */
bool fell_compiler_take(fell_compiler *c, const char *text);
fell_status fell_compiler_expect(fell_compiler *c, const char *sign);
/* Fails at the token, which is either unsupported or not what was `expected`. */
fell_status fell_compiler_refuse(const fell_compiler *c, const char *expected);
void fell_compiler_warn(const fell_compiler *c, fell_lexeme token, const char *format, ...)
    FELL_PRINTF(3, 4);
/* Goes one level deeper. Lower `nesting` to come back. */
fell_status fell_compiler_descend(fell_compiler *c);
/* `blamed` is where an error at run time will point. */
fell_status fell_emit(fell_compiler *c, fell_opcode opcode, uint64_t operand, fell_lexeme blamed);
fell_status fell_emit_call(fell_compiler *c, fell_opcode opcode, size_t function, size_t count,
                           fell_lexeme blamed);
fell_status fell_emit_jump(fell_compiler *c, fell_opcode opcode, fell_jumps *jumps);
/* Aims the jumps at the next instruction. */
void fell_land_jumps(const fell_compiler *c, fell_jumps jumps);

/* expressions.c */
fell_status fell_compile_expression(fell_compiler *c);

/* statements.c: the token is the function's name. */
fell_status fell_compile_function(fell_compiler *c, fell_routine *routine);

/* program.c */
/* Has a function compiled after this one. */
fell_status fell_compiler_want(const fell_compiler *c, size_t function);
/* Works out the first value of a variable at file level, if that is still to do. */
fell_status fell_compiler_initialize(const fell_compiler *c, size_t variable);

#endif
