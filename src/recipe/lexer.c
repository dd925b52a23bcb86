#include "recipe/lexer.h"

#include "base/text.h"
#include "recipe/syntax.h"

#include <string.h>

fell_lexer fell_lexer_start(const fell_recipe *recipe, size_t start, size_t size)
{
    const char *text = recipe->text.items + start;
    const char *nul = size ? memchr(text, '\0', size) : NULL;
    return (fell_lexer){recipe, start + fell_bom_size(text, size),
                        .end = start + (nul ? (size_t)(nul - text) : size)};
}

/* NUL at the end of the text. */
static char peek(const fell_lexer *lexer, size_t ahead)
{
    const size_t at = lexer->position + ahead;
    return (char)(at < lexer->end ? lexer->recipe->text.items[at] : '\0');
}

static bool take(fell_lexer *lexer, char wanted)
{
    const bool found = peek(lexer, 0) == wanted;
    lexer->position += found;
    return found;
}

static void skip_block_comment(fell_lexer *lexer)
{
    const size_t start = lexer->position;
    for (lexer->position += 2; peek(lexer, 0); lexer->position++) {
        if (peek(lexer, 0) == '*' && peek(lexer, 1) == '/') {
            lexer->position += 2;
            return;
        }
    }
    lexer->open_comment = start + 1;
}

static void skip_blanks_and_comments(fell_lexer *lexer)
{
    for (char c; (c = peek(lexer, 0)) != '\0';) {
        if ((unsigned char)c <= ' ') {
            lexer->position++;
        } else if (c == '/' && peek(lexer, 1) == '*') {
            skip_block_comment(lexer);
        } else if (c == '/' && peek(lexer, 1) == '/') {
            while (peek(lexer, 0) && peek(lexer, 0) != '\n' && peek(lexer, 0) != '\r')
                lexer->position++;
        } else {
            return;
        }
    }
}

static void read_word(fell_lexer *lexer, fell_token *token)
{
    size_t length = 0;
    char c = peek(lexer, 0);
    do {
        if (length < FELL_WORD_LENGTH)
            token->word[length++] = c;
        lexer->position++;
        c = peek(lexer, 0);
    } while (fell_is_letter(c) || fell_is_digit(c) || c == '_');
    token->kind = FELL_TOKEN_WORD;
}

/* As in the games, a number stops growing at 64 bits and then keeps its low 32. */
static void read_number(fell_lexer *lexer, fell_token *token)
{
    const bool negative = take(lexer, '-');
    if (!negative)
        take(lexer, '+');

    const uint64_t max = (uint64_t)INT64_MAX + negative;
    uint64_t magnitude = 0;
    for (; fell_is_digit(peek(lexer, 0)); lexer->position++) {
        const uint64_t digit = (uint64_t)(peek(lexer, 0) - '0');
        magnitude = magnitude > (max - digit) / 10 ? max : magnitude * 10 + digit;
    }

    token->kind = FELL_TOKEN_NUMBER;
    token->number = (int32_t)(uint32_t)(negative ? -magnitude : magnitude);
    token->wrapped = magnitude > (uint64_t)INT32_MAX + negative;
    token->real = (double)magnitude;
    if (lexer->recipe->engine == FELL_ENGINE_FELLMAP && fell_is_digit(peek(lexer, 1)) &&
        take(lexer, '.')) {
        double worth = 1;
        for (; fell_is_digit(peek(lexer, 0)); lexer->position++)
            token->real += (peek(lexer, 0) - '0') * (worth /= 10);
    }

    token->real *= negative ? -1 : 1;
    if (take(lexer, '%')) {
        token->unit = FELL_UNIT_PERCENT;
    } else if (take(lexer, 'p')) {
        take(lexer, 'x');
        token->unit = FELL_UNIT_PIXELS;
    }
}

static const char *advice_for(const fell_lexer *lexer)
{
    const bool is_ours = lexer->recipe->engine == FELL_ENGINE_FELLMAP;
    switch ((unsigned char)peek(lexer, 0)) {
    case '$':
        return is_ours ? "a parameter's name follows the $ directly"
                       : "parameters need the fellmap engine, as in a .recipe file";

    case '#':
        return "there are no # directives; a comment starts with //";
    case '"':
    case '\'':
        return is_ours ? "strings have double quotes" : "write names without quotes";
    case '.':
        return is_ours ? "a number has digits on both sides of its point" : "numbers are whole";
    case ',':
        return is_ours ? "attributes end with ';', and a list goes in quotes"
                       : "attributes end with ';', and numbers are whole";
    case ':':
        return "attributes are written name=value;";
    case '%':
        return "a unit follows its number directly, as in 50%";
    case '*':
        return peek(lexer, 1) == '/' ? "comments do not nest" : "there is no arithmetic";
    case '+':
        return "there is no arithmetic";
    case '/':
        return "a comment starts with // or /*";
    case '(':
    case ')':
        return "to group layers, put them inside an overlay with grp=1";
    default:
        return "";
    }
}

static fell_status refuse_character(const fell_lexer *lexer, fell_error *err)
{
    const unsigned char byte = (unsigned char)peek(lexer, 0);
    const unsigned char next = (unsigned char)peek(lexer, 1);
    if (byte < 0x80) {
        fell_error_set(err, FELL_ERROR_INPUT, "unexpected character '%c'", byte);
        fell_error_hint(err, "%s", advice_for(lexer));
    } else if (byte == 0xA0 || (byte == 0xC2 && next == 0xA0)) {
        fell_error_set(err, FELL_ERROR_INPUT, "a no-break space outside a comment");
        fell_error_hint(err, "replace it with an ordinary space");
    } else {
        fell_error_set(err, FELL_ERROR_INPUT, "a character that is not ASCII outside a comment");
        fell_error_hint(err, "names are made of A-Z, a-z, 0-9 and _");
    }
    fell_recipe_locate(lexer->recipe, lexer->position, err);
    return FELL_ERROR_INPUT;
}

/* It has no escapes, since Wesnoth's codes hold backslashes. */
static fell_status read_string(fell_lexer *lexer, fell_token *token, fell_error *err)
{
    token->kind = FELL_TOKEN_STRING;
    token->text = ++lexer->position;
    while (peek(lexer, 0) && !strchr("\"\r\n", peek(lexer, 0)))
        lexer->position++;
    token->length = lexer->position - token->text;
    if (take(lexer, '"'))
        return FELL_OK;
    fell_error_set(err, FELL_ERROR_INPUT, "this string does not end on its line");
    fell_recipe_locate(lexer->recipe, token->offset, err);
    return FELL_ERROR_INPUT;
}

/* A shell takes the quotes from a value, so all that is no number and no word is a string. */
static bool is_bare_string(const fell_lexer *lexer)
{
    const char first = peek(lexer, 0);
    if (!lexer->is_bare || fell_is_digit(first) || strchr("\"+-", first))
        return false;
    size_t length = 0;
    while (fell_is_letter(peek(lexer, length)) || fell_is_digit(peek(lexer, length)) ||
           peek(lexer, length) == '_')
        length++;
    return peek(lexer, length) != '\0';
}

fell_status fell_lexer_next(fell_lexer *lexer, fell_token *token, fell_error *err)
{
    skip_blanks_and_comments(lexer);
    *token = (fell_token){.offset = lexer->position};
    const char c = peek(lexer, 0);
    const bool is_ours = lexer->recipe->engine == FELL_ENGINE_FELLMAP;
    if (is_bare_string(lexer)) {
        *token = (fell_token){FELL_TOKEN_STRING, lexer->position, .text = lexer->position,
                              .length = lexer->end - lexer->position};
        lexer->position = lexer->end;
    } else if (is_ours && c == '"') {
        FELL_TRY(read_string(lexer, token, err));
    } else if (is_ours && fell_is_letter(peek(lexer, 1)) && take(lexer, '$')) {
        read_word(lexer, token);
        token->kind = FELL_TOKEN_PARAMETER;
    } else if (fell_is_digit(c) || ((c == '-' || c == '+') && fell_is_digit(peek(lexer, 1)))) {
        read_number(lexer, token);
    } else if (c && strchr(";={}&|^-", c)) {
        token->kind = c;
        lexer->position++;
    } else if ((unsigned char)c >= '@' && (unsigned char)c < 0x80) {
        read_word(lexer, token);
    } else if (c) {
        return refuse_character(lexer, err);
    }
    token->end = lexer->position;
    return FELL_OK;
}
