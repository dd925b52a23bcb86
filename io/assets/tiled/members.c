#include "assets/tiled/members.h"

#include <jansson.h>

#define REFUSE(r, offset, ...) FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, offset, __VA_ARGS__)

void fell_json_member_release(fell_json_member *m)
{
    g_clear_pointer(&m->name, g_free);
    g_clear_pointer(&m->text, g_free);
}

char fell_json_peek(const fell_node_reader *r, size_t *at)
{
    *at += strspn(r->source->text + *at, " \t\r\n");
    return r->source->text[*at];
}

static void expect(fell_node_reader *r, size_t *at, char wanted)
{
    if (fell_json_peek(r, at) == wanted)
        ++*at;
    else
        REFUSE(r, *at, "bad JSON: %sexpected '%c'",
               *at == r->source->size ? "the file ends early: " : "", wanted);
}

/* A string's contents, or another plain value as it is spelled. */
static char *read_plain(fell_node_reader *r, size_t *at)
{
    json_error_t problem;
    const char *text = r->source->text + *at;
    json_auto_t *value =
        json_loadb(text, MIN(r->source->size - *at, INT32_MAX),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &problem);
    *at += (size_t)problem.position;
    if (!value)
        REFUSE(r, *at - (*at > 0), "bad JSON: %s", problem.text);
    return !value || json_is_null(value) ? NULL
           : json_is_string(value)       ? g_strdup(json_string_value(value))
                                         : g_strndup(text, (size_t)problem.position);
}

/* Moves past an array or an object. What is wrong inside shows if it is read. */
static void skip_nested(fell_node_reader *r, size_t *at)
{
    const char *text = r->source->text;
    bool in_string = false;
    for (size_t depth = 0; text[*at]; *at += strcspn(text + *at, in_string ? "\"\\" : "[]{}\"")) {
        const char mark = text[(*at)++];
        if (mark == '\\')
            *at += text[*at] != '\0';
        else if (mark == '"')
            in_string = !in_string;
        else if ((depth += mark == '[' || mark == '{' ? 1 : SIZE_MAX) == 0)
            return;
    }
    REFUSE(r, *at, "bad JSON: the file ends early, or a quote or bracket is not closed");
}

bool fell_json_next_member(fell_node_reader *r, size_t start, fell_json_member *m)
{
    const char closer = r->source->text[start] == '{' ? '}' : ']';
    size_t at = m->end ? m->end : start + 1;
    fell_json_member_release(m);
    if (r->status || fell_json_peek(r, &at) == closer) {
        m->end = at + 1;
        return false;
    }

    if (m->end)
        expect(r, &at, ',');
    if (closer == '}') {
        if (fell_json_peek(r, &at) == '"')
            m->name = read_plain(r, &at);
        else
            REFUSE(r, at, "bad JSON: expected the name of a field, in double quotes");
        expect(r, &at, ':');
    }

    const char first = fell_json_peek(r, &at);
    m->start = at;
    if (first == '{' || first == '[')
        skip_nested(r, &at);
    else if (!r->status)
        m->text = read_plain(r, &at);
    m->end = at;
    return !r->status;
}

bool fell_tmj_is_likely(const fell_source *source)
{
    static const char *const signs[] = {"layers", "tilesets", "tilewidth", NULL};
    fell_node_reader r = {.source = source};
    size_t start = fell_file_start(source);
    bool found = false;
    g_auto(fell_json_member) m = {0};
    /* Even a member that is cut off has its name. */
    for (bool more = fell_json_peek(&r, &start) == '{'; more;) {
        more = fell_json_next_member(&r, start, &m);
        if (g_strcmp0(m.name, "format") == 0)
            return false;
        found |= m.name && g_strv_contains(signs, m.name);
    }
    return found;
}

bool fell_tmj_is_map(const fell_source *source)
{
    static const char *const signs[] = {"layers", "orientation", NULL};
    fell_node_reader r = {.source = source};
    size_t start = fell_file_start(source);
    int found = 0;
    g_auto(fell_json_member) m = {0};
    for (bool more = fell_json_peek(&r, &start) == '{'; more;) {
        more = fell_json_next_member(&r, start, &m);
        found += m.name && g_strv_contains(signs, m.name);
    }
    return found >= 2;
}
