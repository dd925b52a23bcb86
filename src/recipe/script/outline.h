/* A parsed script: only where its functions and variables stand in the text. */
#ifndef FELL_RECIPE_SCRIPT_OUTLINE_H
#define FELL_RECIPE_SCRIPT_OUTLINE_H

#include "base/names.h"
#include "recipe/script/tokens.h"

#include <fellmap/recipe.h>

typedef enum fell_script_symbol_kind {
    FELL_SYMBOL_FUNCTION,
    FELL_SYMBOL_GLOBAL_FUNCTION,
    FELL_SYMBOL_LABEL, /* A function in the old style, "Name:". */
    FELL_SYMBOL_STATIC,
    FELL_SYMBOL_LOCAL,
    FELL_SYMBOL_CONSTANT,
} fell_script_symbol_kind;

typedef struct fell_script_symbol {
    fell_script_symbol_kind kind;
    size_t offset; /* Of its name. */
} fell_script_symbol;

typedef struct fell_script_symbols {
    fell_names names;
    FELL_ARRAY(fell_script_symbol) list; /* One for each name. */
} fell_script_symbols;

struct fell_script {
    fell_allocator allocator;
    char *name, *text;
    fell_source source; /* Of those two. */
    fell_script_symbols functions, variables;
    int strictness;    /* The number after #strict: 1 without one, and 0 without the line. */
    size_t open_brace; /* 1 + the offset of a '{' that hides the rest of the text, or 0. */
};

#endif
