/* One character a cell: a terrain's letter, or else a terrain whose id is that character. */
#include "formats/rows/rows.h"

#include <fellmap/internal/entry.h>

#include <string.h>

/* Of several with one letter, the first. */
static const fell_terrain *terrain_of_letter(const fell_terrain_set *set, char letter)
{
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(set, &count); count > 0; count--, at++)
        if (at->letter == letter)
            return at;
    return NULL;
}

static fell_status read_cell(fell_rows *rows, const char *at, uint16_t *value, fell_error *err)
{
    const fell_source *source = rows->reading->source;
    const size_t offset = (size_t)(at - source->text);
    const fell_terrain *terrain = terrain_of_letter(rows->reading->options->terrain, *at);
    if (!terrain && (*at == '^' || !g_unichar_isgraph(g_utf8_get_char(at))))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, offset,
                            "%s is no terrain's letter; each character is one cell",
                            *at == '^' ? "'^'" : "a space, a tab or a control character");
    char own[8] = "";
    return fell_rows_intern(rows, terrain ? terrain->id : g_utf8_strncpy(own, at, 1), offset, value,
                            err);
}

static fell_status scan(fell_rows *rows, fell_error *err)
{
    const fell_source *source = rows->reading->source;
    const char *padding = terrain_of_letter(rows->reading->options->terrain, ' ') ? "\t" : " \t";
    uint32_t known[128] = {0}; /* 1 + the value of each ASCII character. */
    for (const char *at = source->text + fell_file_start(source); *at; at += strspn(at, "\r\n")) {
        const char *line_end = at + strcspn(at, "\r\n");
        const size_t start = (size_t)(at - source->text);
        const char *end = line_end;
        while (end > at && strchr(padding, end[-1]))
            end--;
        for (; at < end; at = g_utf8_next_char(at)) {
            const unsigned char byte = (unsigned char)*at;
            uint16_t value = byte < 128 ? (uint16_t)(known[byte] - 1) : 0;
            if (byte >= 128 || !known[byte])
                FELL_TRY(read_cell(rows, at, &value, err));
            if (byte < 128)
                known[byte] = value + 1U;
            g_array_append_val(rows->cells, value);
        }
        FELL_TRY(fell_rows_end(
            rows, (fell_text_row){start, start, (size_t)(line_end - source->text)}, err));
        at = line_end;
    }
    return FELL_OK;
}

static fell_status read_text(fell_reading *reading, fell_error *err)
{
    return fell_rows_read(reading, scan, err);
}

static fell_status spell(const fell_writing *writing, const fell_palette_entry *entry, GString *out,
                         fell_error *err)
{
    const fell_terrain_set *set = writing->options->picture.terrain;
    const char *id = entry->terrain;
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    if (terrain && terrain->letter) {
        g_string_append_c(out, terrain->letter);
        return FELL_OK;
    }

    if (g_utf8_validate(id, -1, NULL) && g_utf8_strlen(id, -1) == 1 && *id != '^' &&
        g_unichar_isgraph(g_utf8_get_char(id)) && !terrain_of_letter(set, *id)) {
        g_string_append(out, id);
        return FELL_OK;
    }

    fell_error problem;
    const bool lossy = writing->options->lossy;
    fell_error_set(&problem, lossy ? FELL_OK : FELL_ERROR_INPUT, "the terrain '%s' has no letter%s",
                   fell_entry_join(entry).text, lossy ? ", and becomes '?'" : "");
    fell_error_set_file(&problem, fell_writing_name(writing));
    fell_error_advise(&problem, FELL_HINT_NAME_LETTER_SET,
                      "use a terrain set that gives it one, or write CSV");
    if (lossy)
        fell_context_warn(writing->ctx, &problem);
    else if (err)
        *err = problem;
    g_string_append_c(out, '?');
    return problem.status;
}

static fell_span find_cell(const fell_origin *origin, size_t at, bool skips_gap)
{
    (void)skips_gap;
    const char *text = origin->source.text;
    return (fell_span){at, (size_t)(g_utf8_next_char(text + at) - text)};
}

static const fell_row_style style = {
    .name = "plain text", .separator = "", .spell = spell, .find_cell = find_cell};

static fell_status write_text(const fell_writing *writing, fell_error *err)
{
    return fell_rows_write(writing, &style, err);
}

static fell_status rewrite_text(const fell_writing *writing, fell_error *err)
{
    return fell_rows_rewrite(writing, &style, err);
}

/* Any text could be letters, so it takes a sign from the user. */
static fell_confidence sniff(const fell_sniffing *sniffing)
{
    return sniffing->has_database ? FELL_CONFIDENCE_POSSIBLE : FELL_CONFIDENCE_NONE;
}

const fell_format fell_format_text = {
    .name = "text",
    .title = "Plain text",
    .suffixes = {".txt"},
    .capabilities = FELL_HOLDS_TERRAIN | FELL_WRITES_LETTERS,
    .reads_any_text = true,
    .has_shared_suffix = true,
    .has_common_suffix = true,
    .sniff = sniff,
    .read = read_text,
    .release = fell_rows_release,
    .write = write_text,
    .rewrite = rewrite_text,
    .losses = write_text,
};
