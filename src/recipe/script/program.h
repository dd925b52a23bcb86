/* The functions of a script that one map needs, as code for a stack machine. */
#ifndef FELL_RECIPE_SCRIPT_PROGRAM_H
#define FELL_RECIPE_SCRIPT_PROGRAM_H

#include "recipe/arithmetic.h"
#include "recipe/random.h"
#include "recipe/script/outline.h"

#define FELL_SCRIPT_MAX_STEPS 10000000
#define FELL_SCRIPT_MAX_DEPTH 256

/* A number in the low half, and its type above. Only `==`, `!=` and `??` look at the type. */
typedef uint64_t fell_value;

#define FELL_FALSE (UINT64_C(1) << 32)
#define FELL_NIL (UINT64_C(2) << 32)

static inline fell_value fell_int(int32_t number)
{
    return (uint32_t)number;
}

static inline fell_value fell_bool(bool truth)
{
    return FELL_FALSE | truth;
}

static inline int32_t fell_number(fell_value value)
{
    return (int32_t)(uint32_t)value;
}

typedef enum fell_opcode {
    /* These push a value. */
    FELL_DO_PUSH,
    FELL_DO_LOAD,
    FELL_DO_LOAD_SHARED,
    /* These leave the stack as high as it was. */
    FELL_DO_STORE,
    FELL_DO_STORE_SHARED,
    FELL_DO_NEGATE,
    FELL_DO_NOT,
    FELL_DO_COMPLEMENT,
    FELL_DO_JUMP,
    FELL_DO_LOOP, /* Jumps back, which is a step. */
    /* These put a result in the place of `count` arguments. */
    FELL_DO_CALL,
    FELL_DO_BUILTIN,
    /* These take a value. The last three jump instead, if it settles their result. */
    FELL_DO_POP,
    FELL_DO_RETURN,
    FELL_DO_JUMP_UNLESS,
    FELL_DO_AND_THEN,
    FELL_DO_OR_ELSE,
    FELL_DO_UNLESS_NIL,
    /* These make one value of two. */
    FELL_DO_POWER,
    FELL_DO_MULTIPLY,
    FELL_DO_DIVIDE,
    FELL_DO_REMAINDER,
    FELL_DO_ADD,
    FELL_DO_SUBTRACT,
    FELL_DO_SHIFT_LEFT,
    FELL_DO_SHIFT_RIGHT,
    FELL_DO_LESS,
    FELL_DO_LESS_EQUAL,
    FELL_DO_GREATER,
    FELL_DO_GREATER_EQUAL,
    FELL_DO_SAME,
    FELL_DO_NOT_SAME,
    FELL_DO_EQUAL, /* As numbers, whatever the types. */
    FELL_DO_NOT_EQUAL,
    FELL_DO_BIT_AND,
    FELL_DO_BIT_OR,
    FELL_DO_BIT_XOR,
    FELL_DO_BOTH,
    FELL_DO_EITHER,
} fell_opcode;

typedef struct fell_instruction {
    uint16_t opcode;
    uint16_t count;   /* Of arguments. */
    uint32_t offset;  /* In the script's text. */
    uint64_t operand; /* A value, or the index of a variable, a function or an instruction. */
} fell_instruction;

typedef struct fell_routine {
    bool is_wanted;
    size_t start, length;
    size_t parameters;
    size_t variables; /* The parameters first. */
    size_t room;      /* For them and the values that it works on. */
} fell_routine;

typedef struct fell_program {
    const fell_context *ctx;
    fell_allocator allocator;
    const fell_script *script;
    fell_engine engine;
    fell_random *random;
    FELL_ARRAY(fell_instruction) code;
    fell_routine *routines;    /* For each function of the script. */
    FELL_ARRAY(size_t) wanted; /* The functions that are still to compile. */
    fell_value *shared;        /* For each variable at file level. */
    uint8_t *readiness;        /* Of their first values. */
    bool has_side_effects;
    size_t warnings;
    fell_sines sines;
} fell_program;

/* NULL when memory runs out. */
fell_program *fell_program_create(const fell_context *ctx, const fell_script *script,
                                  fell_engine engine, fell_random *random);
void fell_program_destroy(fell_program *program);

/* Compiles one of the script's functions, and all that it can call. */
fell_status fell_program_add(fell_program *program, size_t function, fell_error *err);
/* Counts a warning, and tells whether there are still few enough to give it. */
bool fell_program_may_warn(fell_program *program);

typedef enum fell_fault_kind {
    FELL_FAULT_NONE,
    FELL_FAULT_ZERO,
    FELL_FAULT_OVERFLOW,
    FELL_FAULT_STEPS,
    FELL_FAULT_DEPTH,
    FELL_FAULT_MEMORY,
    FELL_FAULT_CANCELED,
} fell_fault_kind;

/* Why a call gave no result. It is small, since there are millions of calls. */
typedef struct fell_fault {
    fell_fault_kind kind;
    uint32_t offset;
} fell_fault;

/* Threads may share a program without side effects. `ctx` is asked about canceling. */
fell_fault fell_program_call(const fell_program *program, const fell_context *ctx,
                             const fell_routine *routine, const int32_t arguments[4],
                             fell_value *result);
fell_status fell_fault_explain(const fell_program *program, fell_fault fault, fell_error *err);

typedef struct fell_builtin {
    const char *name;
    size_t parameters;
    bool draws;
    /* False if it divides by zero. */
    bool (*call)(const fell_program *program, const int32_t *arguments, fell_value *result);
} fell_builtin;

#define FELL_BUILTIN_MAX_PARAMETERS 5

/* Ends with a NULL name. */
extern const fell_builtin fell_builtins[];

#endif
