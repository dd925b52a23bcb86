/* Compiled functions: code for a machine with a stack of values. */
#ifndef FELL_RECIPE_SCRIPT_CODE_H
#define FELL_RECIPE_SCRIPT_CODE_H

#include "recipe/script/value.h"

#include <fellmap/internal/script_set.h>

#define FELL_SCRIPT_MAX_PARAMETERS 10

/* Every instruction takes `count` values off the stack. */
typedef enum fell_opcode {
    /* These push nothing. */
    FELL_DO_POP,
    FELL_DO_RETURN,
    FELL_DO_JUMP,
    FELL_DO_LOOP, /* Jumps back, which is a step. */
    FELL_DO_JUMP_UNLESS,
    /* These jump instead, and leave their value, if it settles the result. */
    FELL_DO_AND_THEN,
    FELL_DO_OR_ELSE,
    FELL_DO_UNLESS_NIL,

    /* All others push one value. These read a place, and those after them write it. */
    FELL_DO_LOAD,
    FELL_DO_LOAD_STATIC,
    FELL_DO_LOAD_LOCAL,   /* A key of `this`. */
    FELL_DO_LOAD_ELEMENT, /* Of an array or a proplist. */
    FELL_DO_LOAD_SLICE,
    FELL_DO_STORE,
    FELL_DO_STORE_STATIC,
    FELL_DO_STORE_LOCAL,
    FELL_DO_STORE_ELEMENT,
    FELL_DO_STORE_SLICE,

    FELL_DO_PUSH,
    FELL_DO_COPY_SECOND, /* Pushes the value below the top. */
    FELL_DO_THIS,
    FELL_DO_PARAMETER,
    FELL_DO_ARRAY,
    FELL_DO_PROPLIST, /* Of keys and values in turn. The operand is true in a constant. */
    /* Whether the array in a variable has an element at the index in the next. If so, it goes to
     * the variable after those, and the index grows. */
    FELL_DO_ITERATE,

    FELL_DO_CALL,
    FELL_DO_CALL_BUILTIN,
    FELL_DO_SEND,     /* Calls the function of a name in the first of its values: `->`. */
    FELL_DO_TRY_SEND, /* `->~` */
    FELL_DO_UNKNOWN,  /* Fails with the operand as its message. */

    FELL_DO_NEGATE,
    FELL_DO_NOT,
    FELL_DO_COMPLEMENT,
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
    FELL_DO_BIT_AND,
    FELL_DO_BIT_OR,
    FELL_DO_BIT_XOR,
    FELL_DO_SAME,
    FELL_DO_NOT_SAME,
    FELL_DO_EQUAL, /* Numbers are compared whatever their types. */
    FELL_DO_NOT_EQUAL,
    FELL_DO_BOTH,
    FELL_DO_EITHER,
} fell_opcode;

typedef struct fell_instruction {
    uint16_t opcode;
    uint16_t count;
    uint32_t offset;  /* In the script's text. */
    uint64_t operand; /* A value, or the index of a variable or an instruction. */
} fell_instruction;

/* What a parameter takes, besides nil and the int 0. */
typedef enum fell_parameter_type {
    FELL_TAKES_ANY = '*',
    FELL_TAKES_INT = 'i',
    FELL_TAKES_STRING = 's',
    FELL_TAKES_ARRAY = 'a',
    FELL_TAKES_PROPLIST = 'p',
    FELL_TAKES_FUNCTION = 'f',
    FELL_TAKES_DEFINITION = 'd',
    FELL_TAKES_OBJECT = 'o', /* Or an effect. Neither exists before the map does. */
} fell_parameter_type;

typedef struct fell_machine fell_machine;

/* A function of the engine. */
typedef struct fell_builtin {
    const char *name;
    const char *types; /* A fell_parameter_type for each parameter. */
    bool is_pure;      /* It draws no random number, and changes and allocates nothing. */
    /* It gets all its arguments, checked, with nil for a 0 that stands for no number. The result
     * starts as nil. Without this, it is `Call`. */
    fell_status (*run)(fell_machine *m, const fell_value *arguments, fell_value *result);
} fell_builtin;

typedef struct fell_function {
    fell_value name;             /* Nil for the code of a constant. */
    const fell_builtin *builtin; /* Or: */
    const fell_script_unit *unit;
    size_t offset;       /* Where its parameters start. */
    fell_value host;     /* The proplist whose keys it can name. */
    fell_value replaced; /* The function that `inherited` calls, or nil. */
    bool is_global, is_label, is_wanted;

    /* The rest is set when it is compiled. */
    fell_instruction *code;
    size_t length;
    size_t parameters;
    size_t variables;                           /* The parameters first. */
    size_t room;                                /* For them and the values that it works on. */
    char types[FELL_SCRIPT_MAX_PARAMETERS + 1]; /* Ends with the last parameter that has one. */
} fell_function;

#endif
