/*
 * A set of scripts, linked for one map. Linking only enters their declarations. A function is
 * compiled, and a constant worked out, when it is first needed: of the game's 90,000 lines a map
 * uses a few hundred, and errors in the others do not matter.
 */
#ifndef FELL_RECIPE_SCRIPT_PROGRAM_H
#define FELL_RECIPE_SCRIPT_PROGRAM_H

#include "recipe/arithmetic.h"
#include "recipe/random.h"
#include "recipe/script/code.h"
#include "recipe/script/heap.h"
#include "recipe/script/outline.h"

/* OpenClonk works out each constant as it loads the file, and again as it compiles it. */
typedef enum fell_constant_pass {
    FELL_WHEN_LOADED,
    FELL_WHEN_COMPILED,
} fell_constant_pass;

typedef enum fell_symbol_kind {
    FELL_SYMBOL_STATIC,
    FELL_SYMBOL_CONSTANT,
    FELL_SYMBOL_LOCAL,
    FELL_SYMBOL_DEFINITION, /* Its value is its host. */
    FELL_SYMBOL_PARAMETER,  /* Of the scenario. It appears between the two passes. */
    FELL_SYMBOL_FIXED,      /* The engine's, or one that was preset. */
} fell_symbol_kind;

typedef enum fell_readiness {
    FELL_UNTOUCHED,
    FELL_UNDER_WAY,
    FELL_READY,
} fell_readiness;

/* What a name at file level stands for. Only a constant uses the value for FELL_WHEN_LOADED. */
typedef struct fell_script_symbol {
    fell_symbol_kind kind;
    const fell_script_unit *unit;
    size_t offset;   /* Of its name. */
    fell_value host; /* Of a local. */
    fell_value values[2];
    fell_readiness readiness[2];
} fell_script_symbol;

typedef struct fell_program_desc {
    const fell_script_set *set; /* Must outlive the program, as must the next. */
    fell_random *random;
    fell_engine engine;
    const fell_builtin *layer_functions; /* Ends with a NULL name. May be NULL. */
} fell_program_desc;

typedef struct fell_program {
    const fell_context *ctx;
    fell_program_desc desc;
    fell_script_heap heap;
    FELL_ARRAY(fell_function *) functions;
    FELL_ARRAY(fell_script_symbol *) symbols;
    fell_table symbols_by_name; /* To one more than the index. Locals are in their hosts instead. */
    /* The proplists Global, MapLayer, Map and Scenario, and the prototype of the last. */
    fell_value global, map_layer, map, scenario, scenario_host;

    FELL_ARRAY(fell_value) wanted; /* Functions that compiled ones call. */
    /* Some code compiled so far changes the program or draws numbers, so threads cannot share it.
     */
    bool has_side_effects;
    /* An unknown name in the scenario's own code is otherwise an error only once it is reached. */
    enum {
        FELL_UNKNOWN_WAITS,
        FELL_UNKNOWN_WARNS,
        FELL_UNKNOWN_FAILS
    } on_unknown;
    int nesting;
    size_t warnings, suggestions;
    fell_sines sines;
    void *user; /* For the layer functions. */
} fell_program;

/* link.c. Destroy the program also if this fails. */
fell_status fell_program_create(const fell_context *ctx, const fell_program_desc *desc,
                                fell_program **program, fell_error *err);
void fell_program_destroy(fell_program *program);
/* NULL for none. */
fell_script_symbol *fell_program_find_symbol(const fell_program *program, fell_value name,
                                             size_t *index);
const fell_script_unit *fell_program_find_definition(const fell_program *program, fell_lexeme id);
/* The function of a name in a proplist or its prototypes, or nil. */
fell_value fell_program_find_function(const fell_program *program, fell_value host,
                                      const char *name);
/* Takes a copy. */
fell_status fell_program_add_function(fell_program *program, fell_function function,
                                      fell_value *value, fell_error *err);
/* Gives a definition its host. */
fell_status fell_program_fill_definition(fell_program *program, fell_script_symbol *symbol,
                                         fell_error *err);
/* Locates the warning and passes it on, unless there have been too many. */
void fell_program_warn(fell_program *program, fell_lexeme place, const char *format, ...)
    FELL_PRINTF(3, 4);
/* Counts a warning, and tells whether there are still few enough to give it. */
bool fell_program_may_warn(fell_program *program);

static inline fell_function *fell_program_function(const fell_program *program, fell_value function)
{
    return program->functions.items[fell_referent(function)];
}

/* constants.c */
/* The value of anything at file level, or the first one of a variable. */
fell_status fell_program_evaluate(fell_program *program, fell_script_symbol *symbol,
                                  fell_constant_pass pass, fell_value *value, fell_error *err);
/* Whether all of its value is one proplist that is written out. */
bool fell_symbol_is_proplist(const fell_script_symbol *symbol);
/* Reads a key, also of a prototype. It gives nil for one that is missing. */
fell_status fell_program_get(fell_program *program, fell_value proplist, fell_value key,
                             fell_value *value, fell_error *err);

/* statements.c */
/* Does nothing if it is compiled already. */
fell_status fell_program_compile(fell_program *program, fell_function *function, fell_error *err);
/* Compiles a function, and all that it calls by name. */
fell_status fell_program_compile_reach(fell_program *program, fell_value function, fell_error *err);

/* Each ends with a NULL name. */
extern const fell_builtin fell_number_functions[], fell_container_functions[],
    fell_text_functions[], fell_game_functions[];

#endif
