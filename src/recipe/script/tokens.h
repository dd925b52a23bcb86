/* The tokens of C4Script. Any bytes give tokens, since most of a script is only passed over. */
#ifndef FELL_RECIPE_SCRIPT_TOKENS_H
#define FELL_RECIPE_SCRIPT_TOKENS_H

#include <fellmap/internal/error.h>

typedef enum fell_lexeme_kind {
    FELL_LEXEME_END,
    FELL_LEXEME_WORD,
    FELL_LEXEME_NUMBER,
    FELL_LEXEME_STRING,
    FELL_LEXEME_DIRECTIVE, /* It starts with '#'. */
    FELL_LEXEME_SIGN,      /* An operator, or any other character. */
} fell_lexeme_kind;

/* A token, and so also a place to read on from. */
typedef struct fell_lexeme {
    const fell_source *source; /* Its text has a terminator. */
    fell_lexeme_kind kind;
    size_t offset, size;
} fell_lexeme;

/* The first token from `offset` on. */
fell_lexeme fell_lexeme_at(const fell_source *source, size_t offset);
/* The first token after the '{' of a function, and after the "[description]" that old ones have. */
fell_lexeme fell_lexeme_in_body(fell_lexeme brace);
/* The '}' that matches a '{', or else the end. */
fell_lexeme fell_lexeme_closing(fell_lexeme brace);

bool fell_lexeme_is(fell_lexeme token, const char *text);
/* 1 for a bracket of any kind that opens, -1 for one that closes, else 0. */
int fell_lexeme_nesting(fell_lexeme token);
/* False if it is malformed. A number past 32 bits wraps. */
bool fell_lexeme_number(fell_lexeme token, int32_t *number);
/* Writes what a string stands for, which is shorter than the token. False if it is not closed. */
bool fell_lexeme_string(fell_lexeme token, char *text, size_t *size);

static inline const char *fell_lexeme_text(fell_lexeme token)
{
    return token.source->text + token.offset;
}

static inline fell_lexeme fell_lexeme_next(fell_lexeme token)
{
    return fell_lexeme_at(token.source, token.offset + token.size);
}

/* The arguments for "%.*s". */
#define FELL_SPELLING(token) (int)((token).size < 80 ? (token).size : 80), fell_lexeme_text(token)

#endif
