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
        } else if (text[at] == '\xEF' && fell_bom_size(text + at, source->size - at)) {
            at += fell_bom_size(text + at, source->size - at);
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
    while (text[size] && text[size] != '"' && text[size] != '\r' && text[size] != '\n')
        size += text[size] == '\\' && (text[size + 1] == '"' || text[size + 1] == '\\') ? 2 : 1;
    return size + (text[size] == '"');
}

/* One that names an id ends before it. Any other ends with its line, or where a comment starts. */
static size_t directive_size(const char *text)
{
    static const char *const naming[] = {"#include", "#appendto"};
    for (size_t i = 0; i < FELL_COUNT(naming); i++)
        if (strncmp(text, naming[i], strlen(naming[i])) == 0)
            return strlen(naming[i]);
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

/* Most of a game's scripts are only passed over, so this looks at no more than it must. */
fell_lexeme fell_lexeme_closing(fell_lexeme brace)
{
    const fell_source *source = brace.source;
    size_t at = fell_lexeme_in_body(brace).offset;
    for (size_t depth = 1; at < source->size;) {
        at += strcspn(source->text + at, "{}\"/#");
        const char first = source->text[at];
        depth = depth + (first == '{') - (first == '}');
        if (depth == 0)
            return fell_lexeme_at(source, at);

        const size_t after_comment = first == '/' ? skip_blanks(source, at) : at;
        if (after_comment > at)
            at = after_comment;
        else if (first == '"')
            at += string_size(source->text + at);
        else
            at += first == '#' ? directive_size(source->text + at) : 1;
    }
    return fell_lexeme_at(source, source->size);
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

static int digit_of(char c, int base)
{
    const int letter = fell_is_letter(c) ? fell_lower(c) - 'a' + 10 : base;
    const int digit = fell_is_digit(c) ? c - '0' : letter;
    return digit < base ? digit : -1;
}

/* `at` is past the backslash, and moves past the escape. A lone backslash stays. */
static char unescape(const char **at)
{
    const char first = **at;
    if (first == '"' || first == '\\' || first == 'n' || first == 't') {
        ++*at;
        return (char)(first == 'n' ? '\n' : first == 't' ? '\t' : first);
    }

    const int base = first == 'x' ? 16 : 8;
    if (digit_of((*at)[base == 16], base) < 0)
        return '\\';
    unsigned byte = 0;
    for (*at += base == 16; digit_of(**at, base) >= 0; ++*at)
        byte = byte * (unsigned)base + (unsigned)digit_of(**at, base);
    return (char)byte;
}

bool fell_lexeme_string(fell_lexeme token, char *text, size_t *size)
{
    const char *at = fell_lexeme_text(token) + 1;
    const char *end = fell_lexeme_text(token) + token.size;
    for (*size = 0; at < end && *at != '"';) {
        const char next = *at++;
        text[(*size)++] = (char)(next == '\\' ? unescape(&at) : next);
    }
    return at < end;
}

bool fell_lexeme_number(fell_lexeme token, int32_t *number)
{
    const char *text = fell_lexeme_text(token);
    const bool is_hex = token.size > 2 && text[0] == '0' && text[1] == 'x';
    const int base = is_hex ? 16 : 10;
    uint32_t sum = 0;
    for (size_t i = is_hex ? 2 : 0; i < token.size; i++) {
        if (digit_of(text[i], base) < 0)
            return false;
        sum = sum * (uint32_t)base + (uint32_t)digit_of(text[i], base);
    }
    *number = (int32_t)sum;
    return true;
}
