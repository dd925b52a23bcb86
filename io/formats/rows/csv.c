/* A field for each cell, such as Grass^Road, quoted as in RFC 4180. */
#include "formats/rows/rows.h"

#include <fellmap/internal/entry.h>

#include <string.h>

#define SEPARATORS ",;\t"

/* The length of the digits of a whole number that is written as 130.0, or else 0. */
static size_t whole_length(const char *text)
{
    const size_t digits = strspn(text, G_CSET_DIGITS);
    const bool has_zeros = digits > 0 && text[digits] == '.' && text[digits + 1] == '0' &&
                           !text[digits + 1 + strspn(text + digits + 1, "0")];
    return has_zeros ? digits : 0;
}

/* A spreadsheet would run such a field or take it for a number, so it gets an apostrophe first. */
static bool needs_apostrophe(const char *text)
{
    text += strspn(text, "'");
    return (*text && strchr("=+-@\t\r", *text)) || whole_length(text) > 0;
}

/* The separator that is on the most lines. Spreadsheets use semicolons where a comma is the decimal
 * mark, and tabs on the clipboard. */
static char guess_separator(const char *text)
{
    enum {
        SAMPLED_LINES = 16
    };
    int lines[3] = {0};
    bool is_quoted = false;
    for (int line = 0; *text && line < SAMPLED_LINES; line++) {
        unsigned seen = 0;
        for (text += strspn(text, " \t\r\n"); *text && (is_quoted || !strchr("\r\n", *text));
             text++) {
            is_quoted ^= *text == '"';
            for (unsigned i = 0; i < 3 && !is_quoted; i++)
                seen |= (unsigned)(*text == SEPARATORS[i]) << i;
        }
        /* Beside another separator, a tab is padding. */
        seen &= seen & 3 ? 3 : 4;
        for (unsigned i = 0; i < 3; i++)
            lines[i] += (int)(seen >> i & 1);
    }
    return SEPARATORS[lines[0] >= MAX(lines[1], lines[2]) ? 0 : lines[1] >= lines[2] ? 1 : 2];
}

/* Moves past Excel's line "sep=;", which a spreadsheet that saved it again has quoted or filled up.
 */
static char find_separator(const char *text, size_t *at)
{
    const char *line = text + *at + strspn(text + *at, "\r\n");
    const char *word = line + (*line == '"');
    if (g_ascii_strncasecmp(word, "sep=", 4) != 0 || !word[4] || strchr("\r\n", word[4]) ||
        g_ascii_isalnum(word[4]))
        return guess_separator(line);

    const char *rest = word + 5 + (*line == '"' && word[5] == '"');
    if (!strchr("\r\n", rest[strspn(rest, SEPARATORS " ")]))
        return guess_separator(line);
    *at = (size_t)(rest + strcspn(rest, "\r\n") - text);
    return word[4];
}

static const char *padding_of(char separator)
{
    return separator == '\t' ? " " : " \t";
}

/* The field at `at`, with its quotes and without its padding. One that is never closed runs to the
 * end. */
static fell_span find_field(const char *text, char separator, size_t at)
{
    const size_t start = at + strspn(text + at, padding_of(separator));
    if (text[start] == '"') {
        size_t end = start + 1;
        while (text[end] && (text[end] != '"' || text[end + 1] == '"'))
            end += text[end] == '"' ? 2 : 1;
        return (fell_span){start, end + (text[end] != '\0')};
    }

    size_t end = start + strcspn(text + start, (char[]){separator, '\r', '\n', '\0'});
    while (end > start && strchr(padding_of(separator), text[end - 1]))
        end--;
    return (fell_span){start, end};
}

/* Gives the terrain that a field names. Returns whether its quotes are in order. */
static bool decode_field(const char *text, fell_span field, GString *name)
{
    g_string_truncate(name, 0);
    size_t at = field.start;
    const bool is_quoted = field.end > at && text[at] == '"';
    if (!is_quoted)
        fell_append_span(name, text, field.start, field.end);
    for (at++; is_quoted && at < field.end && (text[at] != '"' || at + 1 < field.end);
         at += text[at] == '"' ? 2 : 1)
        g_string_append_c(name, text[at]);

    if (*name->str == '\'' && needs_apostrophe(name->str))
        g_string_erase(name, 0, 1);
    else if (whole_length(name->str) > 0)
        g_string_truncate(name, whole_length(name->str));
    return !is_quoted || at + 1 == field.end;
}

static bool needs_quotes(const char *name)
{
    const size_t length = strlen(name);
    return strpbrk(name, SEPARATORS "\"\r\n") ||
           (length > 0 && (*name == ' ' || name[length - 1] == ' ')) ||
           g_ascii_strncasecmp(name, "sep=", 4) == 0;
}

typedef struct csv_reader {
    fell_rows *rows;
    const fell_source *source;
    char separator;
    size_t at;
    GString *name;

    /* Of the line at hand: the fields from the first with a text to the last. */
    GArray *fields;
    size_t column; /* Of the first of them. */
    fell_text_row row;
} csv_reader;

/* Spreadsheets leave empty fields around the cells, and whole rows of them. */
static fell_status read_line(csv_reader *r, fell_error *err)
{
    const char *text = r->source->text;
    g_array_set_size(r->fields, 0);
    r->row.start = r->at;
    guint count = 0;
    for (r->column = 0;; r->at++) {
        const fell_span field = find_field(text, r->separator, r->at);
        r->at = field.end + strspn(text + field.end, padding_of(r->separator));
        const bool is_quoted = text[field.start] == '"';
        if (is_quoted && (!decode_field(text, field, r->name) ||
                          (text[r->at] != r->separator && !strchr("\r\n", text[r->at]))))
            return FELL_FAIL_AT(err, FELL_ERROR_INPUT, r->source, field.start,
                                "this field does not end with its closing quote");

        const bool is_empty = field.end - field.start == (is_quoted ? 2 : 0);
        if (is_empty && count == 0)
            r->column++;
        else if (r->fields->len <= FELL_MAX_SIDE)
            g_array_append_val(r->fields, field);
        count = is_empty ? count : r->fields->len;
        if (text[r->at] != r->separator)
            break;
    }

    g_array_set_size(r->fields, count);
    r->row.first_cell = count ? g_array_index(r->fields, fell_span, 0).start : r->at;
    r->row.end = r->at;
    r->at += strspn(text + r->at, "\r\n");
    return FELL_OK;
}

/* Lines of one text above a wider map are a title, unless that text is also in the map's first row:
 * then cells are more likely missing. */
static fell_status skip_title(csv_reader *r, fell_error *err)
{
    enum {
        MAX_TITLE_LINES = 16
    };
    const size_t start = r->at;
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    do {
        FELL_TRY(read_line(r, err));
        if (r->fields->len == 1) {
            decode_field(r->source->text, g_array_index(r->fields, fell_span, 0), r->name);
            g_ptr_array_add(titles, g_strdup(r->name->str));
        }
    } while (r->fields->len <= 1 && r->source->text[r->at] && titles->len <= MAX_TITLE_LINES);

    bool is_title = r->fields->len > 1 && titles->len > 0;
    for (guint i = 0; i < r->fields->len && is_title; i++) {
        decode_field(r->source->text, g_array_index(r->fields, fell_span, i), r->name);
        is_title = !g_ptr_array_find_with_equal_func(titles, r->name->str, g_str_equal, NULL);
    }

    r->at = is_title ? r->row.start : start;
    r->rows->layout->has_title = is_title;
    if (is_title)
        r->rows->reading->origin->extras = g_strdup("its title");
    return FELL_OK;
}

static fell_status add_cells(csv_reader *r, fell_error *err)
{
    const char *text = r->source->text;
    for (guint i = 0; i < r->fields->len; i++) {
        const fell_span field = g_array_index(r->fields, fell_span, i);
        decode_field(text, field, r->name);
        if (r->name->len == 0)
            return FELL_FAIL_AT(err, FELL_ERROR_INPUT, r->source, field.start,
                                "this cell is empty");

        uint16_t value;
        FELL_TRY(fell_rows_intern(r->rows, r->name->str, field.start, &value, err));
        g_array_append_val(r->rows->cells, value);
        r->rows->layout->quotes_all &= text[field.start] == '"';
    }
    return FELL_OK;
}

static fell_status scan(fell_rows *rows, fell_error *err)
{
    const fell_source *source = rows->reading->source;
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(fell_span));
    csv_reader r = {.rows = rows,
                    .source = source,
                    .at = fell_file_start(source),
                    .name = name,
                    .fields = fields};
    r.separator = rows->layout->separator[0] = find_separator(source->text, &r.at);
    rows->layout->quotes_all = true;
    FELL_TRY(skip_title(&r, err));

    fell_text_row first = {0};
    for (size_t column = 0; source->text[r.at];) {
        FELL_TRY(read_line(&r, err));
        if (fields->len == 0)
            continue;
        if (rows->height == 0) {
            column = r.column;
            first = r.row;
        }
        if (r.column != column)
            return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source,
                                r.column > column ? r.row.start : first.start,
                                "this cell is empty");
        FELL_TRY(add_cells(&r, err));
        FELL_TRY(fell_rows_end(rows, r.row, err));
    }
    return FELL_OK;
}

static fell_status read_csv(fell_reading *reading, fell_error *err)
{
    return fell_rows_read(reading, scan, err);
}

static void append_field(GString *out, const char *name, bool is_quoted)
{
    g_string_append(out, is_quoted ? "\"" : "");
    g_string_append(out, needs_apostrophe(name) ? "'" : "");
    for (; *name; name++)
        g_string_append_len(out, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    g_string_append(out, is_quoted ? "\"" : "");
}

static fell_status spell(const fell_writing *writing, const fell_palette_entry *entry, GString *out,
                         fell_error *err)
{
    (void)writing;
    if (strchr(entry->terrain, '^'))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "in CSV the terrain '%s' would be read as one with an overlay",
                         entry->terrain);

    const fell_entry_text name = fell_entry_join(entry);
    append_field(out, name.text, needs_quotes(name.text) || strchr(name.text, ' '));
    return FELL_OK;
}

static fell_span find_cell(const fell_origin *origin, size_t at, bool skips_gap)
{
    const char *text = origin->source.text;
    const char separator = *((const fell_rows_layout *)origin->state)->separator;
    return find_field(text, separator,
                      skips_gap ? (size_t)(strchr(text + at, separator) - text) + 1 : at);
}

static void respell(const fell_origin *origin, fell_span old, const GString *spelled, GString *out)
{
    const char *text = origin->source.text;
    if (spelled->len == old.end - old.start &&
        memcmp(spelled->str, text + old.start, spelled->len) == 0) {
        fell_append_span(out, text, old.start, old.end);
        return;
    }

    g_autoptr(GString) was = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    decode_field(text, old, was);
    decode_field(spelled->str, (fell_span){0, spelled->len}, name);
    if (g_string_equal(was, name)) {
        fell_append_span(out, text, old.start, old.end);
        return;
    }

    /* Quotes and a number's zeros stay where they were the author's choice. */
    const fell_rows_layout *layout = origin->state;
    const bool chose_quotes =
        text[old.start] == '"' && (layout->quotes_all || !needs_quotes(was->str));
    append_field(out, name->str,
                 chose_quotes || needs_quotes(name->str) || strchr(name->str, *layout->separator));
    if (g_ascii_isdigit(text[old.start]) && old.end - old.start > was->len &&
        !name->str[strspn(name->str, G_CSET_DIGITS)])
        fell_append_span(out, text, old.start + was->len, old.end);
}

static const fell_row_style style = {.name = "CSV",
                                     .separator = ",",
                                     .has_overlays = true,
                                     .spell = spell,
                                     .find_cell = find_cell,
                                     .respell = respell};

static fell_status write_csv(const fell_writing *writing, fell_error *err)
{
    return fell_rows_write(writing, &style, err);
}

static fell_status rewrite_csv(const fell_writing *writing, fell_error *err)
{
    return fell_rows_rewrite(writing, &style, err);
}

const fell_format fell_format_csv = {
    .name = "csv",
    .title = "CSV",
    .suffixes = {".csv"},
    .capabilities = FELL_HOLDS_TERRAIN,
    .reads_any_text = true,
    .has_common_suffix = true,
    .read = read_csv,
    .release = fell_rows_release,
    .write = write_csv,
    .rewrite = rewrite_csv,
    .losses = write_csv,
};
