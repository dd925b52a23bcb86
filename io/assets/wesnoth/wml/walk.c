#include "assets/wesnoth/wml/walk.h"

#include <string.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* Just past the string at `at`, or `at` if none starts there. */
static size_t skip_string(const fell_source *source, size_t at)
{
    const char *text = source->text;
    const char *closer = text[at] == '"' ? "\"" : strncmp(text + at, "<<", 2) == 0 ? ">>" : NULL;
    const char *end = closer ? strstr(text + at + strlen(closer), closer) : NULL;
    return !closer ? at : end ? (size_t)(end - text) + strlen(closer) : source->size;
}

static size_t take_name(fell_walk *walk, size_t at)
{
    const size_t length = strspn(walk->source->text + at, NAME_LETTERS);
    g_snprintf(walk->name, sizeof walk->name, "%.*s", (int)MIN(length, sizeof walk->name),
               walk->source->text + at);
    return at + length;
}

static bool take_tag(fell_walk *walk)
{
    const char *text = walk->source->text;
    const char sign = text[walk->at + 1];
    walk->at = take_name(walk, walk->at + 1 + (sign == '/' || sign == '+'));
    if (text[walk->at] != ']' || !*walk->name)
        return false;
    walk->at++;
    walk->kind = sign == '/' ? FELL_MENTION_CLOSE : FELL_MENTION_OPEN;
    if (sign != '/' && (size_t)++walk->depth < G_N_ELEMENTS(walk->tags))
        memcpy(walk->tags[walk->depth], walk->name, sizeof walk->name);
    return true;
}

static bool take_value(fell_walk *walk)
{
    const char *text = walk->source->text;
    const size_t after_name = take_name(walk, walk->at);
    walk->at = after_name + strspn(text + after_name, " \t");
    if (text[walk->at] != '=')
        return false;

    walk->kind = FELL_MENTION_VALUE;
    walk->at += 1 + strspn(text + walk->at + 1, " \t");
    walk->value = walk->value_end = walk->at;

    /* A ')' or '}' that was not opened here ends a macro's argument. */
    for (int open = 0; !strchr("\r\n#", text[walk->at]);) {
        const char c = text[walk->at];
        open += (c == '(' || c == '{') - (c == ')' || c == '}');
        if (open < 0)
            break;
        walk->at = MAX(skip_string(walk->source, walk->at), walk->at + 1);
        walk->value_end = c == ' ' || c == '\t' ? walk->value_end : walk->at;
    }

    walk->quoted = text[walk->value] == '"' && walk->value_end >= walk->value + 2 &&
                   text[walk->value_end - 1] == '"' &&
                   skip_string(walk->source, walk->value) == walk->value_end;

    const bool verbatim = strncmp(text + walk->value, "<<", 2) == 0 &&
                          walk->value_end >= walk->value + 4 &&
                          strncmp(text + walk->value_end - 2, ">>", 2) == 0 &&
                          skip_string(walk->source, walk->value) == walk->value_end;
    walk->quoted = verbatim ? 2 : walk->quoted;
    walk->value += walk->quoted;
    walk->value_end -= walk->quoted;
    for (; walk->counted < walk->value; walk->counted++)
        walk->lines += text[walk->counted] == '\n' ||
                       (text[walk->counted] == '\r' && text[walk->counted + 1] != '\n');
    return true;
}

bool fell_walk_next(fell_walk *walk)
{
    const char *text = walk->source->text;
    if (walk->kind == FELL_MENTION_CLOSE && walk->depth > 0)
        walk->depth--;
    while (walk->at < walk->source->size) {
        const char c = text[walk->start = walk->at];
        if (c == '[' ? take_tag(walk) : (g_ascii_isalnum(c) || c == '_') && take_value(walk))
            return true;
        if (c == '#')
            walk->at += strcspn(text + walk->at, "\r\n");
        else if (walk->at == walk->start)
            walk->at = MAX(skip_string(walk->source, walk->at), walk->at + 1);
    }
    return false;
}

bool fell_walk_is(const fell_walk *walk, const char *key)
{
    return walk->kind == FELL_MENTION_VALUE && strcmp(walk->name, key) == 0;
}

const char *fell_walk_tag(const fell_walk *walk, int up)
{
    const int level = walk->depth - up;
    return level > 0 && (size_t)level < G_N_ELEMENTS(walk->tags) ? walk->tags[level] : "";
}

char *fell_walk_value(const fell_walk *walk)
{
    return g_strndup(walk->source->text + walk->value, walk->value_end - walk->value);
}

void fell_wml_append_string(GString *to, const char *text)
{
    g_string_append_c(to, '"');
    for (; *text; text++) {
        if (*text == '{' || *text == '}' || (text[0] == '<' && text[1] == '<'))
            g_string_append_printf(to, "\" + <<%c>> + \"", *text);
        else
            g_string_append_len(to, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    }
    g_string_append_c(to, '"');
}
