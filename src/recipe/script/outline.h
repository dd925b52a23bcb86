/* A parsed script: only where its declarations stand in the text. */
#ifndef FELL_RECIPE_SCRIPT_OUTLINE_H
#define FELL_RECIPE_SCRIPT_OUTLINE_H

#include "base/memory.h"
#include "recipe/script/tokens.h"

#include <fellmap/internal/script_set.h>

typedef enum fell_declaration_kind {
    FELL_DECLARES_FUNCTION,
    FELL_DECLARES_GLOBAL_FUNCTION,
    FELL_DECLARES_LABEL, /* A function in the old style, "Name:". */
    FELL_DECLARES_STATIC,
    FELL_DECLARES_LOCAL,
    FELL_DECLARES_CONSTANT,
    FELL_DECLARES_INCLUDE,
    FELL_DECLARES_APPEND,
} fell_declaration_kind;

typedef struct fell_declaration {
    fell_declaration_kind kind;
    uint32_t offset, size; /* Of its name. */
} fell_declaration;

struct fell_script {
    fell_allocator allocator;
    char *name, *text;
    fell_source source; /* Of those two. */
    FELL_ARRAY(fell_declaration) declarations;
    int strictness;    /* The number after #strict: 1 without one, and 0 without the line. */
    size_t open_brace; /* 1 + the offset of a '{' that hides the rest of the text, or 0. */
    size_t stray;      /* The same for the first token that belongs to no declaration. */
};

static inline fell_lexeme fell_declaration_name(const fell_script *script,
                                                const fell_declaration *declaration)
{
    return (fell_lexeme){&script->source, FELL_LEXEME_WORD, declaration->offset, declaration->size};
}

#endif
