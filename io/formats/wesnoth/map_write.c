/* Lays a map's cells out as text: afresh, or into the text that they were read from. */
#include "assets/wesnoth/eras.h"
#include "formats/wesnoth/spell.h"

#include <fellmap/internal/code.h>

#include <string.h>

typedef enum padding {
    PAD_NOTHING,
    PAD_BEFORE_COMMA,
    PAD_AFTER_COMMA,
    PAD_BEFORE_CELL,
} padding;

typedef struct layout {
    padding padding;
    size_t width; /* Of a cell with its padding, without the comma and the gap. */
    bool pads_last;
    char gap[8]; /* Follows each comma. */
    const char *line_end;
} layout;

static void append_spaces(GString *out, size_t width, size_t used)
{
    for (; used < width; used++)
        g_string_append_c(out, ' ');
}

static void append_row(const fell_speller *s, const layout *style, int32_t y, GString *out)
{
    for (int32_t x = 0; x < s->written.width; x++) {
        if (s->style->dialect == FELL_DIALECT_LETTERS) {
            g_string_append_c(out, fell_speller_letter(s, x, y));
            continue;
        }
        const char *names = fell_speller_names(s, x, y);
        const char *code = fell_speller_code(s, x, y);
        const size_t length = strlen(names) + strlen(code);
        const bool is_last = x + 1 == s->written.width;
        append_spaces(out, style->padding == PAD_BEFORE_CELL ? style->width : 0, length);
        g_string_append(g_string_append(out, names), code);
        append_spaces(
            out,
            style->padding == PAD_BEFORE_COMMA && (!is_last || style->pads_last) ? style->width : 0,
            length);
        if (is_last)
            break;
        g_string_append(g_string_append_c(out, ','), style->gap);
        append_spaces(out, style->padding == PAD_AFTER_COMMA ? style->width : 0, length);
    }
}

/* Without the last line end. */
static void append_rows(const fell_speller *s, const layout *style, GString *out)
{
    for (int32_t y = 0; y < s->written.height; y++) {
        g_string_append(out, y ? style->line_end : "");
        append_row(s, style, y, out);
    }
}

static layout layout_for(const fell_speller *s)
{
    const fell_map_style *style = s->style;
    layout chosen = {.gap = " ", .line_end = style->line_end ? style->line_end : "\n"};
    if (style->dialect == FELL_DIALECT_UNLAYERED)
        return (layout){PAD_AFTER_COMMA, 5, .line_end = chosen.line_end};
    chosen.pads_last = style->dialect != FELL_DIALECT_CURRENT;
    chosen.width = chosen.pads_last ? 12 : 0;
    chosen.padding = chosen.pads_last || style->pad ? PAD_BEFORE_COMMA : PAD_NOTHING;
    for (int32_t y = 0; style->pad && y < s->written.height; y++)
        for (int32_t x = 0; x < s->written.width; x++)
            chosen.width = MAX(chosen.width, strlen(fell_speller_names(s, x, y)) +
                                                 strlen(fell_speller_code(s, x, y)));
    return chosen;
}

fell_status fell_map_text_write(const fell_context *ctx, const fell_view *view,
                                const fell_map_style *style, GString *out, fell_error *err)
{
    fell_speller speller;
    const fell_status status =
        fell_speller_start(&speller, ctx, view, style, style->dialect < FELL_DIALECT_HEADER, err);
    if (status == FELL_OK) {
        const layout chosen = layout_for(&speller);
        const char *end = chosen.line_end;
        if (style->dialect == FELL_DIALECT_HEADER && style->is_mask && fell_view_border(view) == 0)
            g_string_append_printf(out, "border_size=0%susage=mask%s%s", end, end, end);
        else if (style->dialect == FELL_DIALECT_HEADER)
            g_string_append_printf(out, "border_size=1%susage=map%s%s", end, end, end);
        append_rows(&speller, &chosen, out);
        g_string_append(g_string_append(out, end),
                        style->dialect == FELL_DIALECT_LAYERED ? end : "");
    }
    fell_speller_release(&speller);
    return status;
}

static void copy_blanks(char *to, size_t size, const char *from, size_t length)
{
    length = MIN(length, size - 1);
    memcpy(to, from, length);
    to[length] = '\0';
}

static void observe_field(const char *bytes, fell_map_field before, fell_map_field field,
                          bool is_last, layout *seen)
{
    const size_t lead = field.first - field.start;
    if (lead < strlen(seen->gap) || lead == 1)
        copy_blanks(seen->gap, sizeof seen->gap, bytes + field.start, lead);
    if (seen->padding == PAD_NOTHING && field.last < field.end && !is_last)
        *seen = (layout){PAD_BEFORE_COMMA, field.end - field.first, .gap = " ",
                         .line_end = seen->line_end};
    else if (seen->padding == PAD_NOTHING && lead > 1)
        *seen = (layout){before.first > before.start &&
                                 lead + field.last - field.first == before.end - before.start
                             ? PAD_BEFORE_CELL
                             : PAD_AFTER_COMMA,
                         .line_end = seen->line_end};
    if (seen->width == 0 && seen->padding != PAD_NOTHING)
        seen->width = seen->padding == PAD_BEFORE_CELL ? field.end - field.start
                                                       : field.first - before.first - 1;
    seen->pads_last |= is_last && field.last < field.end;
}

/* How the text is padded. */
static layout observe(const fell_map_text *text)
{
    const char *bytes = text->source->text;
    const size_t first = text->rows->len > 1 ? g_array_index(text->rows, fell_row, 0).end : 0;
    layout seen = {.gap = " ",
                   .line_end = fell_file_line_end(&(fell_source){.text = bytes + first})};
    for (guint y = 0; y < text->rows->len && text->dialect != FELL_DIALECT_LETTERS; y++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, y);
        for (fell_map_field field = fell_map_field_at(bytes, row->start, row->end);
             field.end < row->end;) {
            const fell_map_field before = field;
            field = fell_map_field_at(bytes, field.end + 1, row->end);
            observe_field(bytes, before, field, field.end == row->end, &seen);
        }
    }

    if (seen.padding == PAD_BEFORE_CELL || seen.padding == PAD_AFTER_COMMA)
        seen.gap[0] = '\0';
    return seen;
}

/* A repeated name does not count. It stays as long as the one that counts has not moved. */
static bool is_harmless_repeat(const fell_map_text *text, const fell_speller *s, const char *name,
                               fell_point cell)
{
    const fell_point *first = g_hash_table_lookup(text->names, name);
    if (!first || (first->x - text->ring == cell.x && first->y - text->ring == cell.y))
        return false;
    g_auto(GStrv) there =
        g_strsplit(fell_speller_names(s, first->x - text->ring, first->y - text->ring), " ", 0);
    return g_strv_contains((const char *const *)there, name);
}

static bool has_same_names(const fell_map_text *text, const fell_speller *s, fell_map_field field,
                           fell_point cell)
{
    const char *names = fell_speller_names(s, cell.x, cell.y);
    if (field.first == field.code)
        return !*names;
    g_autofree char *had = g_strndup(text->source->text + field.first, field.code - field.first);
    g_auto(GStrv) old = g_strsplit(had, " ", 0);
    g_auto(GStrv) now = g_strsplit(names, " ", 0);
    bool same = true;
    for (char **name = now; *name; name++)
        same &= g_strv_contains((const char *const *)old, *name);
    for (char **name = old; *name; name++)
        same &= !**name || g_strv_contains((const char *const *)now, *name) ||
                is_harmless_repeat(text, s, *name, cell);
    return same;
}

/* The reader takes today's codes in an unlayered map too, so a terrain may have two spellings. */
static bool parse_meaning(const fell_map_text *text, const char *written, size_t length,
                          fell_code *code)
{
    if (text->dialect == FELL_DIALECT_UNLAYERED) {
        g_autofree char *spelled = g_strndup(written, length);
        const char *renamed = fell_spelling_now(fell_unlayered_codes, spelled);
        if (renamed)
            return fell_code_parse(renamed, strlen(renamed), code);
    }
    return fell_code_parse(written, length, code);
}

static bool has_same_code(const fell_map_text *text, fell_map_field field, const char *code)
{
    const char *written = text->source->text + field.code;
    const size_t length = field.last - field.code;
    /* Only an unlayered map renames a code's first letter. */
    if (*written != *code && text->dialect != FELL_DIALECT_UNLAYERED)
        return false;

    fell_code old;
    fell_code now;
    return parse_meaning(text, written, length, &old) &&
           parse_meaning(text, code, strlen(code), &now) && old.base == now.base &&
           old.overlay == now.overlay;
}

/* A campaign's letter may mean what another does, and a repeated start is a plain keep. */
static bool has_same_letter(const fell_map_text *text, const fell_speller *s, char old,
                            fell_point cell)
{
    const char now = fell_speller_letter(s, cell.x, cell.y);
    if (old == now || *fell_speller_names(s, cell.x, cell.y))
        return old == now;
    if (old >= '1' && old <= '9')
        return now == 'K' && is_harmless_repeat(text, s, (char[]){old, '\0'}, cell);
    return old != 'K' && now != 'K' &&
           g_strcmp0(fell_letter_code(text->letters, old), fell_letter_code(text->letters, now)) ==
               0;
}

static void splice_letters(const fell_map_text *text, const fell_speller *s, const fell_row *row,
                           int32_t y, GString *out)
{
    const char *old = text->source->text + row->start;
    for (int32_t x = 0; x < s->written.width; x++) {
        const bool is_kept =
            x < text->columns && has_same_letter(text, s, old[x], (fell_point){x, y});
        g_string_append_c(out, is_kept ? old[x] : fell_speller_letter(s, x, y));
    }
}

/* Appends `blanks` of padding, grown or shrunk by `slack`. */
static void append_padding(GString *out, const char *blanks, size_t count, ptrdiff_t slack)
{
    if (slack != 0 && memchr(blanks, '\t', count))
        slack = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count + MIN(slack, 0); i++)
        g_string_append_c(out, blanks[i]);
    append_spaces(out, (size_t)MAX(slack, 0), 0);
}

/* A row on its way from the old text to the new. */
typedef struct row_splice {
    const fell_map_text *text;
    const fell_speller *speller;
    const layout *style;
    GString *out;
    size_t length;     /* Of the last cell, with its names. */
    ptrdiff_t carried; /* What the padding after its comma has to grow by. */
} row_splice;

static size_t padding_for(const layout *style, size_t length)
{
    return style->width - MIN(length, style->width);
}

/* Padding that does not follow the layout is the author's own, and stays as it is. */
static void splice_field(row_splice *r, fell_map_field field, fell_point cell, bool was_last,
                         bool is_last)
{
    const layout *style = r->style;
    const char *bytes = r->text->source->text;
    const char *names = fell_speller_names(r->speller, cell.x, cell.y);
    const char *code = fell_speller_code(r->speller, cell.x, cell.y);
    const size_t had = field.last - field.first;
    const bool is_same =
        has_same_code(r->text, field, code) && has_same_names(r->text, r->speller, field, cell);
    r->length = is_same ? had : strlen(names) + strlen(code);
    const ptrdiff_t slack =
        (ptrdiff_t)padding_for(style, r->length) - (ptrdiff_t)padding_for(style, had);

    append_padding(r->out, bytes + field.start, field.first - field.start,
                   style->padding == PAD_BEFORE_CELL ? slack : r->carried);
    if (is_same)
        g_string_append_len(r->out, bytes + field.first, (gssize)had);
    else
        g_string_append(*names ? g_string_append(r->out, names) : r->out, code);

    const size_t trail = field.end - field.last;
    const size_t due = was_last && !style->pads_last ? 0 : padding_for(style, had);
    if (style->padding == PAD_BEFORE_COMMA && trail == due &&
        !memchr(bytes + field.last, '\t', trail))
        append_spaces(r->out, is_last && !style->pads_last ? 0 : style->width, r->length);
    else
        append_padding(r->out, bytes + field.last, trail, 0);
    r->carried = style->padding == PAD_AFTER_COMMA ? slack : 0;
}

static void append_field(row_splice *r, fell_point cell, bool is_last)
{
    const layout *style = r->style;
    const char *names = fell_speller_names(r->speller, cell.x, cell.y);
    const char *code = fell_speller_code(r->speller, cell.x, cell.y);
    g_string_append(r->out, style->gap);
    append_spaces(r->out, style->padding == PAD_AFTER_COMMA ? style->width : 0, r->length);

    r->length = strlen(names) + strlen(code);
    append_spaces(r->out, style->padding == PAD_BEFORE_CELL ? style->width : 0, r->length);
    g_string_append(g_string_append(r->out, names), code);
    append_spaces(
        r->out,
        style->padding == PAD_BEFORE_COMMA && (!is_last || style->pads_last) ? style->width : 0,
        r->length);
}

/* Writes the map's row `y` in the layout of `row`. */
static void splice_row(const fell_map_text *text, const fell_speller *s, const layout *style,
                       const fell_row *row, int32_t y, GString *out)
{
    row_splice r = {.text = text, .speller = s, .style = style, .out = out};
    size_t at = row->start;
    for (int32_t x = 0; x < s->written.width; x++) {
        const bool is_last = x + 1 == s->written.width;
        if (x > 0)
            g_string_append_c(out, ',');
        if (x >= text->columns) {
            append_field(&r, (fell_point){x, y}, is_last);
            continue;
        }

        const fell_map_field field = fell_map_field_at(text->source->text, at, row->end);
        splice_field(&r, field, (fell_point){x, y}, field.end == row->end, is_last);
        at = field.end + 1;
    }
}

/* Each place keeps its layout, and new rows copy that of the last. */
static void rewrite(const fell_map_text *text, const fell_speller *s, GString *out)
{
    const char *bytes = text->source->text;
    const layout style = observe(text);
    const fell_row *rows = &g_array_index(text->rows, fell_row, 0);
    const int32_t last = (int32_t)text->rows->len - 1;

    for (int32_t y = 0; y < s->written.height; y++) {
        const size_t gap = y > 0 ? rows[MIN(y - 1, last)].end : text->start;
        if (y <= last)
            g_string_append_len(out, bytes + gap, (gssize)(rows[y].start - gap));
        else
            g_string_append(out, style.line_end);

        if (text->dialect == FELL_DIALECT_LETTERS)
            splice_letters(text, s, &rows[MIN(y, last)], y, out);
        else
            splice_row(text, s, &style, &rows[MIN(y, last)], y, out);
    }
    g_string_append_len(out, bytes + rows[last].end, (gssize)(text->end - rows[last].end));
}

fell_status fell_map_text_rewrite(const fell_context *ctx, const fell_map_text *text,
                                  const fell_view *view, bool embedded, bool lossy, GString *out,
                                  fell_error *err)
{
    /* Today's game reads named locations under an old header too. */
    const fell_map_style style = {
        text->dialect == FELL_DIALECT_HEADER ? FELL_DIALECT_CURRENT : text->dialect, text->is_mask,
        .lossy = lossy, .embedded = embedded, .letters = text->letters};
    fell_speller speller;
    const fell_status status = fell_speller_start(&speller, ctx, view, &style, text->ring, err);
    if (status == FELL_OK)
        rewrite(text, &speller, out);
    fell_speller_release(&speller);
    return status;
}
