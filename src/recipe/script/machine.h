/* Runs compiled code. A run keeps all its state to itself, so threads need no preparation. */
#ifndef FELL_RECIPE_SCRIPT_MACHINE_H
#define FELL_RECIPE_SCRIPT_MACHINE_H

#include "recipe/script/program.h"

#define FELL_SCRIPT_MAX_DEPTH 512
/* A step is a round of a loop, a call, or so many instructions or elements. */
#define FELL_WORK_IN_A_STEP 32

/* A call that is under way. */
typedef struct fell_call_frame {
    const fell_function *function;
    const fell_instruction *at; /* Up to date whenever the machine calls anything. */
    size_t variables;           /* Where they start among the values. */
    fell_value self;            /* Its `this`. */
} fell_call_frame;

struct fell_machine {
    fell_program *program;
    fell_script_heap *heap;
    const fell_context *ctx;
    fell_error *err;
    bool is_script_error; /* The failure is one that the game logs, before it goes on. */

    fell_value *values; /* The stack: `at_hand`, or a larger block. */
    fell_value *at_hand;
    size_t capacity;
    fell_call_frame *frames, *frame; /* All, and the innermost. */
    fell_value self;                 /* The `this` of the engine's function that is running. */

    size_t steps, max_steps, steps_for_polling;
    bool may_collect; /* No other machine holds values meanwhile. */
};

typedef struct fell_script_run {
    const fell_context *ctx; /* Is asked about canceling. */
    fell_value function, self;
    const fell_value *arguments;
    size_t count;
    size_t max_steps;

    fell_value result;
    bool is_script_error; /* As in the machine. */
} fell_script_run;

/*
 * Calls a script's function. An error has its place, and the call stack as its hint. Threads may
 * share a program that has no side effects, once the function's reach is compiled.
 */
fell_status fell_machine_run(fell_program *program, fell_script_run *run, fell_error *err);
/* For code without calls. It may interrupt a run. */
fell_status fell_machine_run_constant(fell_program *program, const fell_function *function,
                                      fell_value *result, fell_error *err);

/* Fails if the limit is passed or the context cancels. */
fell_status fell_machine_poll(fell_machine *m);

/* Counts work on so many elements, beside one step. */
static inline fell_status fell_machine_charge(fell_machine *m, size_t work)
{
    m->steps += 1 + work / FELL_WORK_IN_A_STEP;
    return m->steps > m->steps_for_polling ? fell_machine_poll(m) : FELL_OK;
}

/* Fails with an error that the game has too. */
#define FELL_SCRIPT_ERROR(m, ...) \
    ((m)->is_script_error = true, FELL_FAIL((m)->err, FELL_ERROR_INPUT, __VA_ARGS__))

/* faults.c */
/* Fails unless the arguments suit the parameters. */
fell_status fell_machine_check_types(fell_machine *m, const fell_function *callee,
                                     const char *types, const fell_value *arguments);
/* Fails for a function that a proplist lacks. */
fell_status fell_machine_refuse_member(fell_machine *m, fell_value proplist, const char *name);
/* Adds the place and the call stack to the machine's error. */
void fell_machine_explain(const fell_machine *m, const fell_script_run *run);
/* The innermost call in the scenario's own scripts, or else the innermost of all. */
fell_lexeme fell_machine_own_place(const fell_machine *m);

/* container_functions.c: a sorted array of the keys of a proplist and of so many prototypes. */
fell_status fell_machine_list_keys(fell_machine *m, fell_value holder, int prototypes,
                                   fell_value *result);

/* access.c: the instructions for arrays and proplists. `operands` are those on the stack. */
fell_status fell_machine_access(fell_machine *m, const fell_instruction *at, fell_value *operands);
fell_status fell_machine_put(fell_machine *m, fell_value proplist, fell_value key,
                             fell_value value);

#endif
