#include "formats/json/scan.h"

#include <inttypes.h>
#include <string.h>

#define SPACE " \t\r\n"

static size_t skip_string(const char *text, size_t at)
{
    for (at++; text[at] != '"'; at += text[at] == '\\' ? 2 : 1)
        assert(text[at]);
    return at + 1;
}

static size_t skip_value(const char *text, size_t at)
{
    if (text[at] == '"')
        return skip_string(text, at);
    if (text[at] != '[' && text[at] != '{')
        return at + strcspn(text + at, SPACE ",]}");

    size_t depth = 0;
    do {
        at += strcspn(text + at, "[]{}\"");
        assert(text[at]);
        if (text[at] == '"')
            at = skip_string(text, at);
        else
            depth += strchr("[{", text[at++]) ? 1 : SIZE_MAX;
    } while (depth > 0);
    return at;
}

bool fell_json_next(const char *text, size_t open, fell_json_item *item)
{
    item->gap = item->end ? item->end : open + 1;
    item->start = item->value = item->gap + strspn(text + item->gap, SPACE ",");
    if (text[item->start] == ']' || text[item->start] == '}') {
        item->end = item->start + 1;
        return false;
    }

    if (text[open] == '{') {
        item->value = skip_string(text, item->start);
        item->value += strspn(text + item->value, SPACE ":");
    }
    item->end = skip_value(text, item->value);
    return true;
}

GArray *fell_json_items(const char *text, size_t open)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(fell_json_item));
    for (fell_json_item item = {0}; fell_json_next(text, open, &item);)
        g_array_append_val(items, item);
    return items;
}

char *fell_json_name(const char *text, const fell_json_item *item)
{
    json_auto_t *name = json_loadb(text + item->start, skip_string(text, item->start) - item->start,
                                   JSON_DECODE_ANY, NULL);
    return g_strdup(name ? json_string_value(name) : "");
}

json_t *fell_json_value(const char *text, const fell_json_item *item)
{
    return json_loadb(text + item->value, item->end - item->value,
                      JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
}

bool fell_json_find(const char *text, size_t open, const char *name, fell_json_item *item)
{
    for (*item = (fell_json_item){0}; text[open] == '{' && fell_json_next(text, open, item);) {
        g_autofree char *own = fell_json_name(text, item);
        if (strcmp(own, name) == 0)
            return true;
    }
    return false;
}

fell_json_builder fell_json_build(GString *out, const char *text, size_t open)
{
    fell_json_builder builder = {
        .out = g_string_append_c(out, text[open]), .text = text, .open = open};
    fell_json_item item = {0};
    while (fell_json_next(text, open, &item)) {
        builder.first = builder.first.end ? builder.first : item;
        builder.last = item;
    }
    builder.close = item.end;
    return builder;
}

void fell_json_build_gap(fell_json_builder *builder, const fell_json_item *old)
{
    const fell_json_item *first = &builder->first;
    const fell_json_item *model = old && old->start != first->start ? old : &builder->last;
    if (builder->count++ == 0) {
        fell_append_span(builder->out, builder->text, first->gap, first->start);
    } else if (model->start != first->start) {
        fell_append_span(builder->out, builder->text, model->gap, model->start);
    } else {
        /* There was no comma to copy. */
        g_string_append(builder->out, first->gap == first->start ? ", " : ",");
        fell_append_span(builder->out, builder->text, first->gap, first->start);
    }
}

void fell_json_build_copy(fell_json_builder *builder, const fell_json_item *old)
{
    fell_json_build_gap(builder, old);
    fell_append_span(builder->out, builder->text, old->start, old->end);
}

void fell_json_build_end(const fell_json_builder *builder)
{
    const size_t end = builder->last.end ? builder->last.end : builder->open + 1;
    fell_append_span(builder->out, builder->text, end, builder->close);
}

void fell_json_append_whole(GString *out, int64_t number, const char *text, fell_span old)
{
    if (g_ascii_strtod(text + old.start, NULL) == (double)number) {
        fell_append_span(out, text, old.start, old.end);
        return;
    }

    const size_t point = old.start + strspn(text + old.start, G_CSET_DIGITS);
    g_string_append_printf(out, "%" PRId64, number);
    if (text[point] == '.' && point + 1 + strspn(text + point + 1, "0") == old.end)
        fell_append_span(out, text, point, old.end);
}

void fell_json_append_pair(GString *out, fell_point pair, const char *text, size_t open)
{
    fell_json_builder builder = fell_json_build(out, text, open);
    fell_json_build_gap(&builder, &builder.first);
    fell_json_append_whole(out, pair.x, text, (fell_span){builder.first.value, builder.first.end});
    fell_json_build_gap(&builder, &builder.last);
    fell_json_append_whole(out, pair.y, text, (fell_span){builder.last.value, builder.last.end});
    fell_json_build_end(&builder);
}
