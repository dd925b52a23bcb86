#include "message.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

/* The C1 controls count too, in UTF-8 and as bare bytes. */
static int print_masked(FILE *stream, const char *format, va_list values) G_GNUC_PRINTF(2, 0);

static int print_masked(FILE *stream, const char *format, va_list values)
{
    g_autofree char *text = g_strdup_vprintf(format, values);
    char *to = text;
    for (const char *at = text; *at;) {
        const gunichar found = g_utf8_get_char_validated(at, -1);
        const bool is_valid = g_unichar_validate(found);
        const gunichar c = is_valid ? found : (unsigned char)*at;
        const char *next = is_valid ? g_utf8_next_char(at) : at + 1;
        if (g_unichar_iscntrl(c) && c != '\t' && c != '\n')
            *to++ = '?';
        else
            to = (char *)memmove(to, at, (size_t)(next - at)) + (next - at);
        at = next;
    }
    return (int)fwrite(text, 1, (size_t)(to - text), stream);
}

int print(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = print_masked(stdout, format, values);
    va_end(values);
    return length;
}

void print_to(FILE *stream, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_masked(stream, format, values);
    va_end(values);
}

static const char *severity_of(const fell_error *message)
{
    return message->status == FELL_OK ? "warning" : "error";
}

static void append_source(GString *text, const fell_error *message)
{
    g_autofree char *line = g_utf8_make_valid(message->source, -1);
    g_autofree char *before = g_utf8_make_valid(message->source, message->source_offset);
    g_string_append_printf(text, "    %s\n    ", line);
    for (const char *at = before; *at; at = g_utf8_next_char(at))
        g_string_append(text, *at == '\t'                             ? "\t"
                              : g_unichar_iswide(g_utf8_get_char(at)) ? "  "
                                                                      : " ");
    g_string_append(text, "^\n");
}

void message_print(const fell_error *message, bool with_name)
{
    g_autoptr(GString) text = g_string_new(*message->file ? message->file : "fellmap");
    if (message->line > 0)
        g_string_append_printf(text, ":%d:%d", message->line, message->column);
    g_string_append_printf(text, ": %s: %s", severity_of(message), message->message);
    if (with_name && message->code)
        g_string_append_printf(text, " [%s]", fell_error_code_name(message->code));
    g_string_append_c(text, '\n');
    /* A name must not break the line. */
    for (char *at = text->str; at[1]; at++)
        *at = (char)(g_ascii_iscntrl(*at) ? '?' : *at);
    if (*message->source)
        append_source(text, message);
    if (*message->hint)
        g_string_append_printf(text, "  hint: %s\n", message->hint);
    print_to(stderr, "%s", text->str);
}

/* `marks` are the characters that would end the text where it stands. */
static void append_escaped(GString *out, const char *text, const char *marks)
{
    for (; *text; text++) {
        if (strchr(marks, *text))
            g_string_append_printf(out, "%%%02X", (unsigned)*text);
        else
            g_string_append_c(out, *text);
    }
}

void message_annotate(const fell_error *message)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "::%s ", severity_of(message));
    if (*message->file) {
        g_string_append(text, "file=");
        append_escaped(text, message->file + (g_str_has_prefix(message->file, "./") ? 2 : 0),
                       "%\r\n:,");
        g_string_append_c(text, ',');
    }
    if (message->line > 0)
        g_string_append_printf(text, "line=%d,col=%d,", message->line, message->column);
    g_string_append_printf(
        text, "title=%s::", message->code ? fell_error_code_name(message->code) : "fellmap");

    g_autofree char *body =
        g_strconcat(message->message, *message->hint ? "\n" : "", message->hint, NULL);
    append_escaped(text, body, "%\r\n");
    print("%s\n", text->str);
}

json_t *text_to_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *message_to_json(const fell_error *message)
{
    json_t *object = json_pack("{s:s, s:o}", "severity", severity_of(message), "message",
                               text_to_json(message->message));
    if (message->code)
        json_object_set_new(object, "name", json_string(fell_error_code_name(message->code)));
    if (*fell_error_value(message, "count"))
        json_object_set_new(
            object, "count",
            json_integer(g_ascii_strtoll(fell_error_value(message, "count"), NULL, 10)));
    if (*message->file)
        json_object_set_new(object, "file", text_to_json(message->file));
    if (message->line > 0) {
        json_object_set_new(object, "line", json_integer(message->line));
        json_object_set_new(object, "column", json_integer(message->column));
    }

    if (message->has_cell)
        json_object_set_new(object, "cell", json_pack("[ii]", message->cell_x, message->cell_y));
    if (*message->source)
        json_object_set_new(object, "source", text_to_json(message->source));
    if (*message->hint)
        json_object_set_new(object, "hint", text_to_json(message->hint));
    return object;
}
