#include "assets/wesnoth/wml/call.h"

#include "assets/wesnoth/wml/macros.h"

size_t fell_verbatim_end(fell_slice text)
{
    return MIN(fell_slice_find(text, ">>") + 2, text.end);
}

/* The characters that may end a word, and those of them that matter inside brackets too. */
enum {
    ENDS = 1,
    NESTS = 3
};
static const uint8_t roles[256] = {
    [' '] = ENDS,  ['\t'] = ENDS, ['\n'] = ENDS, ['\r'] = ENDS, ['('] = ENDS,  [')'] = NESTS,
    ['{'] = NESTS, ['}'] = NESTS, ['"'] = NESTS, ['<'] = NESTS, ['#'] = NESTS,
};

/* Moves past one word. `closers` says what each open bracket or quote waits for. */
static bool skip_word(fell_slice *text, fell_word *word, GString *closers)
{
    const char *bytes = text->source->text;
    char awaited = word->is_bracketed ? ')' : '\0';
    closers->len = 0;
    for (size_t at = text->start + word->is_bracketed; at < text->end; at++) {
        const char c = bytes[at];
        if (roles[(uint8_t)c] < (awaited ? NESTS : ENDS))
            continue;
        if (!awaited && (roles[(uint8_t)c] == ENDS || c == '}' || c == '#')) {
            word->text.end = text->start = at;
            return true;
        }

        if (c == awaited && closers->len == 0) {
            word->text.end = at;
            text->start = at + 1;
            return true;
        }
        if (c == awaited) {
            awaited = closers->str[--closers->len];
        } else if (c == '{' || c == '"') {
            g_string_append_c(closers, awaited);
            awaited = c == '{' ? '}' : '"';
            word->is_plain &= c == '"';
        } else if (c == '<' && bytes[at + 1] == '<') {
            at = fell_verbatim_end((fell_slice){text->source, at, text->end}) - 1;
        } else if (c == '#' && awaited != '"') {
            at = fell_slice_line_end((fell_slice){text->source, at, text->end}) - 1;
            word->is_plain = false;
        }
    }
    return false;
}

bool fell_call_split(fell_slice *text, GArray *words, GString *scratch)
{
    const char *bytes = text->source->text;
    for (text->start++; text->start < text->end;) {
        const char c = bytes[text->start];
        if (c == '}') {
            text->start++;
            return true;
        }
        if (g_ascii_isspace(c) || c == '#') {
            text->start = c == '#' ? fell_slice_line_end(*text) : text->start + 1;
            continue;
        }

        fell_word word = {{text->source, text->start + (c == '('), 0}, c == '(', true};
        if (!skip_word(text, &word, scratch))
            break;
        g_array_append_val(words, word);
    }
    text->start = text->end;
    return false;
}
