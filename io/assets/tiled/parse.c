#include "assets/tiled/parse.h"

#include <math.h>
#include <stdlib.h>

#define MAX_FILE_BYTES ((size_t)256 << 20)
#define MAX_COUNT 0x0FFFFFFF

#define REFUSE(r, node, ...) FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, (node)->start, __VA_ARGS__)

fell_node *fell_parse_tiled(fell_node_reader *r, const char *root)
{
    const char *text = r->source->text + fell_file_start(r->source);
    return text[strspn(text, " \t\r\n")] == '{' ? fell_parse_tiled_json(r, root)
                                                : fell_parse_tiled_xml(r, root);
}

fell_status fell_read_tiled_file(const fell_context *ctx, const char *path, const char *root,
                                 fell_source *source, fell_node **document, fell_error *err)
{
    *source = (fell_source){0};
    *document = NULL;
    FELL_TRY(fell_file_read(ctx, path, MAX_FILE_BYTES, source, err));
    fell_node_reader r = {.ctx = ctx, .source = source, .err = err};
    *document = fell_parse_tiled(&r, root);
    if (r.status != FELL_ERROR_INPUT || fell_file_refuse_utf16(source, err) != FELL_OK)
        return r.status;

    /* A map may name any file, whose text is not for its author to see in a message. */
    g_autofree char *element = g_strconcat("<", root, NULL);
    g_autofree char *type = g_strconcat("\"", root, "\"", NULL);
    if (!strstr(source->text, element) && !strstr(source->text, type) &&
        !strstr(source->text, "\"tilewidth\"")) {
        fell_error_set(err, r.status, "this is no Tiled %s", root);
        fell_error_set_file(err, path);
    }
    return r.status;
}

const char *fell_read_text(const fell_node *node, const char *name)
{
    const char *text = fell_node_get(node, name);
    return text && *text ? text : NULL;
}

static double parse_number(fell_node_reader *r, const fell_node *node, const char *name,
                           const char *text)
{
    char *end;
    const double number = g_ascii_strtod(text, &end);
    if (end > text && !end[strspn(end, " \t\r\n")] && isfinite(number))
        return number;
    REFUSE(r, node, "\"%s\" must be a number, not '%.40s'", name, text);
    return 0;
}

double fell_read_number(fell_node_reader *r, const fell_node *node, const char *name,
                        double otherwise)
{
    const char *text = fell_read_text(node, name);
    return text ? parse_number(r, node, name, text) : otherwise;
}

int64_t fell_read_whole_text(fell_node_reader *r, const fell_node *node, const char *name,
                             const char *text, int64_t min, int64_t max)
{
    if (!text)
        REFUSE(r, node, "the %s lacks \"%s\"", node->name, name);
    const double number = text ? parse_number(r, node, name, text) : 0;
    if (number >= (double)min && number <= (double)max && number == floor(number))
        return (int64_t)number;
    FELL_NODE_REFUSE(r, number > (double)max ? FELL_ERROR_LIMIT : FELL_ERROR_INPUT, node->start,
                     "\"%s\" must be a whole number from %lld to %lld, not %.40s", name,
                     (long long)min, (long long)max, text ? text : "");
    return min;
}

int32_t fell_read_whole(fell_node_reader *r, const fell_node *node, const char *name, int32_t min,
                        int32_t max)
{
    return (int32_t)fell_read_whole_text(r, node, name, fell_read_text(node, name), min, max);
}

int32_t fell_read_count(fell_node_reader *r, const fell_node *node, const char *name)
{
    return fell_read_text(node, name) ? fell_read_whole(r, node, name, 0, MAX_COUNT) : 0;
}

int fell_read_choice(fell_node_reader *r, const fell_node *node, const char *name,
                     const char *choices, int otherwise)
{
    const char *text = fell_read_text(node, name);
    if (!text)
        return otherwise;
    g_auto(GStrv) list = g_strsplit(choices, ", ", -1);
    for (int i = 0; list[i]; i++)
        if (g_ascii_strcasecmp(text, list[i]) == 0)
            return i;
    REFUSE(r, node, "\"%s\" must be one of %s, not '%.40s'", name, choices, text);
    return 0;
}

bool fell_read_flag(fell_node_reader *r, const fell_node *node, const char *name, bool otherwise)
{
    return fell_read_choice(r, node, name, "0, 1, false, true", otherwise) & 1;
}

uint32_t fell_tiled_parse_color(const char *text)
{
    text = text ? text + (*text == '#') : "";
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8))
        return 0;
    return (uint32_t)strtoul(text, NULL, 16) | (digits == 6 ? 0xFF000000 : 0);
}

char *fell_tiled_resolve(const char *folder, const char *path)
{
    if (!path || !*path)
        return NULL;
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}
