#include "base/text.h"

#include <fellmap/internal/error.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

void fell_error_vset(fell_error *err, fell_status status, const char *format, va_list args)
{
    if (!err)
        return;
    *err = (fell_error){.status = status};
    vsnprintf(err->message, sizeof err->message, format, args);
}

void fell_error_set(fell_error *err, fell_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fell_error_vset(err, status, format, args);
    va_end(args);
}

void fell_error_set_code(fell_error *err, fell_error_code code)
{
    if (err)
        err->code = code;
}

static void set_hint(fell_error *err, fell_hint_code code, const char *format, va_list args)
    FELL_PRINTF(3, 0);

static void set_hint(fell_error *err, fell_hint_code code, const char *format, va_list args)
{
    if (!err)
        return;
    err->hint_code = code;
    vsnprintf(err->hint, sizeof err->hint, format, args);
}

void fell_error_hint(fell_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_hint(err, FELL_HINT_NONE, format, args);
    va_end(args);
}

void fell_error_advise(fell_error *err, fell_hint_code code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set_hint(err, code, format, args);
    va_end(args);
}

/* `values` holds a name and its value, each with a terminator, for each value. An empty name ends
 * the list. */
static const char *next_value(const char *name)
{
    const char *value = name + strlen(name) + 1;
    return value + strlen(value) + 1;
}

static const char *find_value(const fell_error *err, const char *name, size_t length)
{
    for (const char *at = err->values; *at; at = next_value(at))
        if (strncmp(at, name, length) == 0 && !at[length])
            return at + length + 1;
    return "";
}

const char *fell_error_value(const fell_error *err, const char *name)
{
    return find_value(err, name, strlen(name));
}

void fell_error_add_value(fell_error *err, const char *name, const char *format, ...)
{
    if (!err)
        return;
    size_t used = 0;
    while (err->values[used])
        used = (size_t)(next_value(err->values + used) - err->values);

    /* The last byte stays 0, to end the list. */
    const size_t room = sizeof err->values - 1 - used;
    const size_t name_size = strlen(name) + 1;
    if (room <= name_size)
        return;

    memcpy(err->values + used, name, name_size);
    va_list args;
    va_start(args, format);
    vsnprintf(err->values + used + name_size, room - name_size, format, args);
    va_end(args);
}

void fell_error_reword(const fell_error *err, const char *wording, char *text, size_t size)
{
    assert(size > 0);
    size_t used = 0;
    for (const char *at = wording; *at && used + 1 < size; at++) {
        if (*at != '{') {
            text[used++] = *at;
            continue;
        }
        const size_t length = strcspn(at + 1, "}");
        assert(at[1 + length] == '}');
        for (const char *value = find_value(err, at + 1, length); *value && used + 1 < size;)
            text[used++] = *value++;
        at += length + 1;
    }
    text[used] = '\0';
}

void fell_error_set_cell(fell_error *err, int32_t x, int32_t y)
{
    if (!err)
        return;
    err->has_cell = true;
    err->cell_x = x;
    err->cell_y = y;
}

void fell_error_set_count(fell_error *err, size_t count)
{
    if (!err || count < 2)
        return;
    const size_t length = strlen(err->message);
    snprintf(err->message + length, sizeof err->message - length, ", and %zu more like it",
             count - 1);
    fell_error_add_value(err, "count", "%zu", count);
}

void fell_error_set_file(fell_error *err, const char *name)
{
    if (err)
        snprintf(err->file, sizeof err->file, "%s", name ? name : "");
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Copies the line from `start`, or as much as fits around `offset`, without control codes. */
static void quote_line(fell_error *err, const fell_source *source, size_t start, size_t offset)
{
    const size_t room = sizeof err->source - 1;
    if (offset - start > room * 2 / 3) {
        start = offset - room / 2;
        while (start < offset && continues_character(source->text[start]))
            start++;
    }

    size_t length = 0;
    for (size_t i = start; i < source->size && length < room && !ends_line(source->text[i]); i++) {
        err->source[length] = source->text[i];
        if (((unsigned char)source->text[i] < ' ' && source->text[i] != '\t') ||
            source->text[i] == '\x7F')
            err->source[length] = ' ';
        length++;
    }
    err->source[length] = '\0';
    err->source_offset = (int)(offset - start);
}

void fell_error_locate(fell_error *err, const fell_source *source, size_t offset)
{
    if (!err)
        return;
    const char *text = source->text;
    size_t start = fell_bom_size(text, source->size);
    offset = offset < start ? start : offset < source->size ? offset : source->size;

    uint64_t line = 1;
    uint64_t column = 1;
    for (size_t i = start; i < offset; i++) {
        if (ends_line(text[i])) {
            line += !(text[i] == '\n' && i > 0 && text[i - 1] == '\r');
            column = 1;
            start = i + 1;
        } else {
            column += !continues_character(text[i]);
        }
    }

    fell_error_set_file(err, source->name);
    err->line = line < INT32_MAX ? (int)line : INT32_MAX;
    err->column = column < INT32_MAX ? (int)column : INT32_MAX;
    quote_line(err, source, start, offset);
}
