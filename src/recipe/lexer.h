/* Cuts a recipe into tokens. */
#ifndef FELL_RECIPE_LEXER_H
#define FELL_RECIPE_LEXER_H

#include <fellmap/internal/error.h>
#include <fellmap/recipe.h>

/* The games ignore what comes after this many characters of a word. */
#define FELL_WORD_LENGTH 30

/* Punctuation is its own character: ; = { } & | ^ and the - of a range. */
enum {
    FELL_TOKEN_END = 0,
    FELL_TOKEN_WORD = 'w',
    FELL_TOKEN_NUMBER = '0',
    /* The fellmap engine's. */
    FELL_TOKEN_STRING = '"',
    FELL_TOKEN_PARAMETER = '$',
};

typedef enum fell_unit {
    FELL_UNIT_NONE,
    FELL_UNIT_PERCENT,
    FELL_UNIT_PIXELS,
} fell_unit;

typedef struct fell_token {
    char kind;
    size_t offset, end;
    char word[FELL_WORD_LENGTH + 1];
    int32_t number;
    double real;         /* The same with its decimals, and without wrapping. */
    size_t text, length; /* What a string holds. */
    fell_unit unit;
    bool wrapped; /* The number as written does not fit 32 bits. */
} fell_token;

typedef struct fell_lexer {
    const fell_recipe *recipe;
    size_t position;
    size_t end;          /* The text ends here, at its first NUL if it has one. */
    size_t open_comment; /* 1 + the offset of a comment that never closed, or 0. */
    bool is_bare;        /* A value from the caller, whose strings need no quotes. */
} fell_lexer;

fell_lexer fell_lexer_start(const fell_recipe *recipe, size_t start, size_t size);
fell_status fell_lexer_next(fell_lexer *lexer, fell_token *token, fell_error *err);

#endif
