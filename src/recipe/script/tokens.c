#include "recipe/script/tokens.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static bool is_in_word(char c)
{
    return fell_is_letter(c) || fell_is_digit(c) || c == '_';
}

static size_t skip_blanks(const fell_source *source, size_t at)
{
    const char *text = source->text;
    while (at < source->size) {
        if ((unsigned char)text[at] <= ' ') {
            at++;
        } else if (text[at] == '/' && text[at + 1] == '/') {
            at += strcspn(text + at, "\r\n");
        } else if (text[at] == '/' && text[at + 1] == '*') {
            for (at += 2; at < source->size && !(text[at] == '*' && text[at + 1] == '/');)
                at++;
            at += 2;
        } else {
            return at;
        }
    }
    return source->size;
}

/* A string ends with its line at the latest, so that a stray quote hides little. */
static size_t string_size(const char *text)
{
    size_t size = 1;
    while (text[size] && !strchr("\"\r\n", text[size]))
        size += text[size] == '\\' && (text[size + 1] == '"' || text[size + 1] == '\\') ? 2 : 1;
    return size + (text[size] == '"');
}

/* A comment that starts on its line may run on below. */
static size_t directive_size(const char *text)
{
    return strcspn(text, "/\r\n");
}

static size_t sign_size(const char *text)
{
    static const char *const long_signs[] = {
        "**=", "<<=", ">>=", "?\?=", "...", "**", "++", "--", "<<", ">>", "<=", ">=", "==",
        "!=",  "&&",  "||",  "??",   "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->"};
    for (size_t i = 0; i < FELL_COUNT(long_signs); i++)
        if (*text == *long_signs[i] && strncmp(text, long_signs[i], strlen(long_signs[i])) == 0)
            return strlen(long_signs[i]);
    return 1;
}

fell_lexeme fell_lexeme_at(const fell_source *source, size_t offset)
{
    offset = skip_blanks(source, offset);
    const char *text = source->text + offset;
    if (offset == source->size)
        return (fell_lexeme){source, FELL_LEXEME_END, offset, 0};
    if (*text == '"')
        return (fell_lexeme){source, FELL_LEXEME_STRING, offset, string_size(text)};
    if (*text == '#')
        return (fell_lexeme){source, FELL_LEXEME_DIRECTIVE, offset, directive_size(text)};
    if (!is_in_word(*text))
        return (fell_lexeme){source, FELL_LEXEME_SIGN, offset, sign_size(text)};

    size_t size = 1;
    while (is_in_word(text[size]))
        size++;
    return (fell_lexeme){source, fell_is_digit(*text) ? FELL_LEXEME_NUMBER : FELL_LEXEME_WORD,
                         offset, size};
}

fell_lexeme fell_lexeme_in_body(fell_lexeme brace)
{
    const fell_lexeme first = fell_lexeme_next(brace);
    if (!fell_lexeme_is(first, "["))
        return first;
    const char *text = first.source->text;
    size_t at = first.offset + 1;
    for (int depth = 1; depth > 0 && at < first.source->size; at++)
        depth += (text[at] == '[') - (text[at] == ']');
    return fell_lexeme_at(first.source, at);
}

bool fell_lexeme_is(fell_lexeme token, const char *text)
{
    return *fell_lexeme_text(token) == *text && token.size == strlen(text) &&
           memcmp(fell_lexeme_text(token), text, token.size) == 0;
}

int fell_lexeme_nesting(fell_lexeme token)
{
    const char first = *fell_lexeme_text(token);
    return (first == '(' || first == '[' || first == '{') -
           (first == ')' || first == ']' || first == '}');
}

bool fell_lexeme_number(fell_lexeme token, int32_t *number)
{
    static const char digits[16] = "0123456789abcdef";
    const char *text = fell_lexeme_text(token);
    const bool is_hex = token.size > 2 && text[0] == '0' && text[1] == 'x';
    const uint32_t base = is_hex ? 16 : 10;
    uint32_t sum = 0;
    for (size_t i = is_hex ? 2 : 0; i < token.size; i++) {
        const char *digit = memchr(digits, fell_lower(text[i]), base);
        if (!digit)
            return false;
        sum = sum * base + (uint32_t)(digit - digits);
    }
    *number = (int32_t)sum;
    return true;
}
