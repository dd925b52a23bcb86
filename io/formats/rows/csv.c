/* A field for each cell, such as Grass^Road, quoted as in RFC 4180. */
#include "formats/rows/rows.h"

#include <fellmap/internal/entry.h>

#include <string.h>

/* A spreadsheet would run a field that starts with one of these, so it gets an apostrophe first. */
static bool needs_apostrophe(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

/* Spreadsheets use semicolons where a comma is the decimal mark, and tabs on the clipboard. */
static char find_separator(const char **text)
{
    if (g_ascii_strncasecmp(*text, "sep=", 4) == 0 && (*text)[4]) {
        *text += 5;
        return (*text)[-1];
    }
    bool seen[UINT8_MAX + 1] = {0};
    bool quoted = false;
    for (const char *at = *text + strspn(*text, " \t\r\n"); *at && (quoted || !strchr("\r\n", *at));
         at++) {
        quoted ^= *at == '"';
        seen[(unsigned char)*at] |= !quoted;
    }
    return (char)(seen[','] ? ',' : seen[';'] ? ';' : seen['\t'] ? '\t' : ',');
}

/* Leaves `at` on the separator, the line's end or the file's. */
static fell_status read_field(const fell_source *source, char separator, const char **at,
                              GString *field, fell_error *err)
{
    const char ends[] = {separator, '\r', '\n', '\0'};
    const char *padding = separator == '\t' ? " " : " \t";
    const char *start = *at + strspn(*at, padding);
    g_string_truncate(field, 0);
    if (*start != '"') {
        *at = start + strcspn(start, ends);
        const char *end = *at;
        while (end > start && strchr(padding, end[-1]))
            end--;
        g_string_append_len(field, start, end - start);
        return FELL_OK;
    }

    const char *end = start + 1;
    for (; *end && (*end != '"' || end[1] == '"'); end += 1 + (*end == '"'))
        g_string_append_c(field, *end);
    *at = *end ? end + 1 + strspn(end + 1, padding) : end;
    if (!*end || !strchr(ends, **at))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, (size_t)(start - source->text),
                            "this field does not end with its closing quote");
    return FELL_OK;
}

static fell_status scan(fell_rows *rows, fell_error *err)
{
    const fell_source *source = rows->reading->source;
    const char *at = source->text + fell_file_start(source);
    const char separator = find_separator(&at);
    g_autoptr(GString) field = g_string_new(NULL);
    /* Spreadsheets leave empty fields after the last column, and whole rows of them. */
    for (const char *gap = NULL;; at++) {
        const char *start = at;
        FELL_TRY(read_field(source, separator, &at, field, err));
        gap = gap || field->len > 0 ? gap : start;
        if (field->len > 0) {
            if (gap)
                return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, (size_t)(gap - source->text),
                                    "this cell is empty");
            uint16_t value;
            const bool is_guarded = *field->str == '\'' && needs_apostrophe(field->str);
            FELL_TRY(fell_rows_intern(rows, field->str + is_guarded, (size_t)(start - source->text),
                                      &value, err));
            g_array_append_val(rows->cells, value);
        }
        if (*at == separator)
            continue;
        FELL_TRY(fell_rows_end(rows, (size_t)(at - source->text), err));
        if (!*at)
            return FELL_OK;
        gap = NULL;
    }
}

static fell_status read_csv(fell_reading *reading, fell_error *err)
{
    return fell_rows_read(reading, scan, err);
}

static fell_status spell(const fell_writing *writing, const fell_palette_entry *entry, GString *out,
                         fell_error *err)
{
    (void)writing;
    if (strchr(entry->terrain, '^'))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "in CSV the terrain '%s' would be read as one with an overlay",
                         entry->terrain);
    g_string_assign(out, fell_entry_join(entry).text);
    if (needs_apostrophe(out->str))
        g_string_prepend_c(out, '\'');
    if (strpbrk(out->str, ",;\" \t\r\n") || g_ascii_strncasecmp(out->str, "sep=", 4) == 0) {
        g_string_replace(out, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(out, '"'), '"');
    }
    return FELL_OK;
}

static fell_status write_csv(const fell_writing *writing, fell_error *err)
{
    return fell_rows_write(writing, &(fell_row_style){"CSV", ",", true, spell}, err);
}

const fell_format fell_format_csv = {
    .name = "csv",
    .title = "CSV",
    .suffixes = {".csv"},
    .capabilities = FELL_HOLDS_TERRAIN,
    .has_common_suffix = true,
    .read = read_csv,
    .write = write_csv,
    .losses = write_csv,
};
