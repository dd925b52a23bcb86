#include "base/text.h"

#include <fellmap/internal/error.h>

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

void fell_error_hint(fell_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(err->hint, sizeof err->hint, format, args);
    va_end(args);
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
