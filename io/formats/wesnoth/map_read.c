/* Turns the rows into a map. A text without a border gets one, which keeps the even columns low. */
#include "assets/wesnoth/eras.h"
#include "formats/wesnoth/map_text.h"

#include <fellmap/internal/code.h>
#include <fellmap/internal/work.h>
#include <fellmap/paint.h>

#include <string.h>

enum {
    REMEMBERED = 1024
};

typedef struct remembered {
    uint64_t spelling; /* A code of up to 8 bytes. */
    uint16_t index;
} remembered;

typedef struct map_reader {
    fell_map_text *text;
    fell_edit *edit;
    fell_error *err;
    fell_point size;
    uint16_t *cells;
    GArray *keeps; /* Of a letter map, to be styled. */
    remembered recent[REMEMBERED];
    /* Where the reader stands. */
    const fell_row *row;
    fell_point cell;
} map_reader;

/* Reports a problem with the cell at hand. */
static void report(map_reader *r, fell_severity severity, size_t offset, fell_error *problem)
{
    fell_error_set_cell(problem, r->cell.x, r->cell.y);
    fell_map_text_fault(r->text, severity, r->row, offset, problem);
}

static void refuse_letter(map_reader *r, size_t offset, char letter)
{
    fell_error problem;
    fell_error_set(&problem, FELL_OK, "unknown letter '%c'", letter);
    fell_error_advise(&problem, FELL_HINT_DEFINE_LETTER,
                      "if it is a campaign's own, say which code it means");
    report(r, FELL_FATAL, offset, &problem);
}

static void fault(map_reader *r, fell_severity severity, size_t offset, const char *hint,
                  const char *format, ...) FELL_PRINTF(5, 6);

static void fault(map_reader *r, fell_severity severity, size_t offset, const char *hint,
                  const char *format, ...)
{
    fell_error problem;
    va_list args;
    va_start(args, format);
    fell_error_vset(&problem, FELL_OK, format, args);
    va_end(args);
    fell_error_set_code(&problem,
                        severity == FELL_SUSPECT && r->text->dialect != FELL_DIALECT_LETTERS
                            ? FELL_CODE_LOCATION_NAME
                            : FELL_CODE_MAP_SYNTAX);
    fell_error_hint(&problem, "%s", hint);
    report(r, severity, offset, &problem);
}

static uint16_t *value_at(const map_reader *r, fell_point cell)
{
    return &r->cells[(size_t)cell.y * (size_t)r->size.x + (size_t)cell.x];
}

/* `written` is valid. */
static fell_palette_entry entry_for(const fell_map_text *text, const char *written,
                                    fell_entry_text *storage)
{
    const char *renamed = text->dialect == FELL_DIALECT_UNLAYERED
                              ? fell_spelling_now(fell_unlayered_codes, written)
                              : NULL;
    return fell_entry_split(renamed ? renamed : written, storage);
}

static size_t slot_of(uint64_t spelling)
{
    return (size_t)(spelling * 0x9E3779B97F4A7C15U >> 32) % REMEMBERED;
}

/* `written` is a valid code. */
static fell_status put_code(map_reader *r, const char *written, size_t length)
{
    uint64_t spelling = 0;
    for (size_t i = 0; i < length && length <= sizeof spelling; i++)
        spelling = spelling << 8 | (unsigned char)written[i];

    remembered *known = &r->recent[slot_of(spelling)];
    if (spelling == 0 || known->spelling != spelling) {
        char spelled[10] = {0};
        memcpy(spelled, written, length);
        fell_entry_text storage;
        const fell_palette_entry entry = entry_for(r->text, spelled, &storage);
        FELL_TRY(fell_edit_intern(r->edit, &entry, &known->index, r->err));
        known->spelling = spelling;
    }
    *value_at(r, r->cell) = known->index;
    return FELL_OK;
}

static fell_status put_known_code(map_reader *r, const char *code)
{
    return put_code(r, code, strlen(code));
}

static fell_status put_name(map_reader *r, size_t start, size_t end)
{
    const char *bytes = r->text->source->text;
    if (end - start > FELL_MAX_NAME) {
        fault(r, FELL_FATAL, start, "", "a location's name is longer than %d bytes", FELL_MAX_NAME);
        return FELL_OK;
    }

    g_autofree char *name = g_strndup(bytes + start, end - start);
    const fell_point *first = g_hash_table_lookup(r->text->names, name);
    if (!*name) {
        fault(r, FELL_SUSPECT, start, "leave one space",
              "two spaces in a cell make a location without a name");
    } else if (first) {
        fell_error problem;
        fell_error_set(&problem, FELL_OK, "%s %s is already at %d,%d, so this one does not count",
                       fell_location_side(name) ? "the start of side" : "location", name, first->x,
                       first->y);
        fell_error_set_code(&problem, FELL_CODE_REPEATED_LOCATION);
        report(r, FELL_SUSPECT, start, &problem);
    } else {
        if (*name == '#')
            fault(r, FELL_SUSPECT, start, "a map has no comments",
                  "'%s' is read as a location's name", name);
        FELL_TRY(fell_edit_set_location(r->edit, name, &r->cell, r->err));
        g_hash_table_insert(r->text->names, g_steal_pointer(&name),
                            g_memdup2(&r->cell, sizeof r->cell));
    }
    return FELL_OK;
}

static bool is_printable_ascii(const char *text, size_t length)
{
    while (length > 0 && g_ascii_isgraph(text[length - 1]))
        length--;
    return length == 0;
}

static fell_status read_field(map_reader *r, fell_map_field field)
{
    const char *bytes = r->text->source->text;
    const char *written = bytes + field.code;
    const size_t length = field.last - field.code;
    fell_code code;
    if (length == 0)
        fault(r, FELL_FATAL, field.first, "", "a cell is empty");
    else if (memchr(written, '\t', length))
        fault(r, FELL_FATAL, field.code,
              "one space goes between a side's number and its terrain, and a comma between cells",
              "a cell has a tab inside");
    else if (memmem(written, length, "\xC2\xA0", 2))
        fault(r, FELL_FATAL, field.code, "replace it with an ordinary space",
              "a cell has a no-break space");
    else if (!is_printable_ascii(written, length))
        fault(r, FELL_FATAL, field.code, "",
              "a terrain code has a character that is not printable ASCII");
    else if (!fell_code_parse(written, length, &code))
        fault(r, FELL_FATAL, field.code, "",
              "'%.*s' is no terrain code: a layer has 1 to 4 characters", (int)MIN(length, 40),
              written);
    else
        FELL_TRY(put_code(r, written, length));
    for (size_t start = field.first, end; start < field.code; start = end + 1) {
        end = start + strcspn(bytes + start, " ");
        FELL_TRY(put_name(r, start, end));
    }
    return FELL_OK;
}

/* Nearly every field is a code that was met before, with spaces around it. Returns its end, or 0.
 */
static size_t read_familiar(map_reader *r, size_t at)
{
    const char *bytes = r->text->source->text;
    uint64_t spelling = 0;
    while (bytes[at] == ' ')
        at++;
    for (int length = 0; length < 8 && at < r->row->end && bytes[at] != ',' && bytes[at] != ' ';
         length++)
        spelling = spelling << 8 | (unsigned char)bytes[at++];
    while (bytes[at] == ' ')
        at++;

    const remembered *known = &r->recent[slot_of(spelling)];
    if (spelling == 0 || known->spelling != spelling || (at != r->row->end && bytes[at] != ','))
        return 0;
    *value_at(r, r->cell) = known->index;
    return at;
}

static fell_status read_codes(map_reader *r)
{
    const int32_t columns = r->text->columns;
    fell_map_field field = {0};
    int64_t count = 0;
    size_t first_extra = r->row->end;
    for (size_t at = r->row->start; at <= r->row->end; at = field.end + 1, count++) {
        r->cell.x = (int32_t)MIN(count, columns) + r->text->ring;
        field.end = count < columns ? read_familiar(r, at) : 0;
        if (field.end)
            continue;
        field = fell_map_field_at(r->text->source->text, at, r->row->end);
        if (field.first == r->row->end && count > 0) {
            fault(r, FELL_FATAL, field.start - 1, "remove it", "the row ends with a comma");
            return FELL_OK;
        }
        if (count < columns)
            FELL_TRY(read_field(r, field));
        else if (count == columns)
            first_extra = field.first;
    }

    r->cell.x = (int32_t)MIN(count, columns) + r->text->ring;
    if (count != columns)
        fault(r, FELL_FATAL, first_extra,
              "all rows must be equally long; is a comma missing, or one too many?",
              "this row has %lld cells, but others have %d", (long long)count, columns);
    return FELL_OK;
}

static fell_status read_letters(map_reader *r)
{
    const fell_map_text *text = r->text;
    const size_t length = r->row->end - r->row->start;
    for (size_t i = 0; i < MIN(length, (size_t)text->columns); i++) {
        const size_t at = r->row->start + i;
        const char letter = text->source->text[at];
        const bool is_start = letter >= '1' && letter <= '9';
        const char *code = fell_letter_code(text->letters, (char)(is_start ? 'K' : letter));
        r->cell.x = (int32_t)i + text->ring;
        if (is_start)
            FELL_TRY(put_name(r, at, at + 1));
        if (code)
            FELL_TRY(put_known_code(r, code));
        else if (g_ascii_isgraph(letter))
            refuse_letter(r, at, letter);
        else
            fault(r, FELL_FATAL, at, "", "%s is no terrain letter",
                  letter == '\t' ? "a tab" : "this byte");
        if ((is_start || letter == 'K') && g_strcmp0(code, "Kh") == 0)
            g_array_append_val(r->keeps, r->cell);
    }

    r->cell.x = (int32_t)MIN(length, (size_t)text->columns) + text->ring;
    if (length != (size_t)text->columns)
        fault(r, FELL_FATAL, r->row->start + MIN(length, (size_t)text->columns),
              "a space is terrain too, so a text editor must neither trim nor add any",
              "this row has %zu letters, but others have %d", length, text->columns);
    return FELL_OK;
}

/* A text editor's stray spaces would look like this. */
static void note_void_column(map_reader *r, int32_t column)
{
    const GArray *rows = r->text->rows;
    for (guint i = 0; i < rows->len; i++)
        if (r->text->source->text[g_array_index(rows, fell_row, i).start + (size_t)column] != ' ')
            return;
    r->row = &g_array_index(rows, fell_row, 0);
    r->cell = (fell_point){column + r->text->ring, r->text->ring};
    fault(r, FELL_SUSPECT, r->row->start + (size_t)column, "if they are not meant, remove them",
          "every row %s with a space, which is read as a column of void",
          column ? "ends" : "starts");
}

static fell_status finish_letters(map_reader *r)
{
    if (!r->text->fatal_faults && !r->text->is_mask && r->text->columns > 1) {
        note_void_column(r, 0);
        note_void_column(r, r->text->columns - 1);
    }
    for (guint i = 0; i < r->keeps->len; i++) {
        r->cell = g_array_index(r->keeps, fell_point, i);
        FELL_TRY(put_known_code(r, fell_keep_style(fell_edit_view(r->edit), r->cells, r->cell)));
    }
    return FELL_OK;
}

static fell_status add_ring(map_reader *r)
{
    const fell_point last = {r->size.x - 1, r->size.y - 1};
    for (fell_point at = {0, 0}; at.y <= last.y; at.y++) {
        for (at.x = 0; at.x <= last.x; at.x += at.y == 0 || at.y == last.y ? 1 : last.x) {
            const fell_point inner = {CLAMP(at.x, 1, last.x - 1), CLAMP(at.y, 1, last.y - 1)};
            const fell_palette_entry edge =
                fell_view_palette_entry(fell_edit_view(r->edit), *value_at(r, inner));
            fell_entry_text storage;
            const fell_palette_entry entry = r->text->is_mask
                                                 ? (fell_palette_entry){.terrain = "_f"}
                                                 : fell_border_for(&edge, &storage);
            FELL_TRY(fell_edit_intern(r->edit, &entry, value_at(r, at), r->err));
        }
    }
    return FELL_OK;
}

/* So that the palette starts with the first cell's entry, and holds none that is not used. */
static fell_palette_entry first_entry(const fell_map_text *text, fell_entry_text *storage)
{
    const fell_row *row = &g_array_index(text->rows, fell_row, 0);
    const char *bytes = text->source->text;
    const fell_map_field field = fell_map_field_at(bytes, row->start, row->end);
    const char *letter = fell_letter_code(text->letters, bytes[row->start]);
    char written[10] = "Kh";
    fell_code code;
    if (text->dialect == FELL_DIALECT_LETTERS && letter)
        g_strlcpy(written, letter, sizeof written);
    else if (text->dialect != FELL_DIALECT_LETTERS &&
             fell_code_parse(bytes + field.code, field.last - field.code, &code))
        g_strlcpy(written, bytes + field.code, field.last - field.code + 1);
    return entry_for(text, written, storage);
}

static fell_status read_rows(map_reader *r, fell_map **map)
{
    fell_map_text *text = r->text;
    fell_entry_text storage;
    const bool has_border = (!text->bare || text->ring) && MIN(r->size.x, r->size.y) >= 2;
    const fell_map_desc desc = {FELL_GRID_HEX, r->size.x, r->size.y, has_border,
                                .fill = first_entry(text, &storage)};
    FELL_TRY(fell_map_create(text->ctx, &desc, map, r->err));
    FELL_TRY(fell_edit_begin(*map, NULL, &r->edit, r->err));
    for (guint y = 0; y < text->rows->len && (text->checking || !text->fatal_faults); y++) {
        if (fell_context_canceled(text->ctx))
            return FELL_FAIL_CANCELED(r->err);
        r->row = &g_array_index(text->rows, fell_row, y);
        r->cell.y = (int32_t)y + text->ring;
        FELL_TRY(text->dialect == FELL_DIALECT_LETTERS ? read_letters(r) : read_codes(r));
    }

    if (text->fatal_faults && !text->checking) {
        if (r->err)
            *r->err = text->first_fatal;
        return FELL_ERROR_INPUT;
    }

    if (text->dialect == FELL_DIALECT_LETTERS)
        FELL_TRY(finish_letters(r));
    if (text->ring)
        FELL_TRY(add_ring(r));
    FELL_TRY(fell_edit_write(r->edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, r->size.x, r->size.y},
                             r->cells, (size_t)r->size.x, r->err));
    FELL_TRY(fell_edit_commit(r->edit, r->err));
    return fell_map_clear_history(*map, r->err);
}

static fell_status scan_and_read(fell_map_text *text, fell_map **map, fell_error *err)
{
    *map = NULL;
    FELL_TRY(fell_map_text_scan(text, err));
    text->ring = text->bare && !(text->is_mask && text->keeps_masks_bare);

    const fell_point size = {text->columns + 2 * text->ring,
                             (int32_t)text->rows->len + 2 * text->ring};
    if ((uint64_t)text->columns * text->rows->len > 4 * (text->end - text->start))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, text->source, text->start,
                            "this is no map: its rows differ too much in length");

    g_autofree uint16_t *cells = g_try_new0(uint16_t, (size_t)size.x * (size_t)size.y);
    if (!cells)
        return FELL_FAIL_MEMORY(err);
    text->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    g_autoptr(GArray) keeps = g_array_new(FALSE, FALSE, sizeof(fell_point));
    map_reader r = {text, .err = err, .size = size, .cells = cells, .keeps = keeps};
    const fell_status status = read_rows(&r, map);
    if (status != FELL_OK)
        g_clear_pointer(map, fell_map_destroy);
    if (status == FELL_ERROR_LIMIT)
        fell_error_set_file(err, text->source->name);
    return status;
}

fell_status fell_map_text_read(fell_map_text *text, fell_map **map, fell_error *err)
{
    const fell_status status = scan_and_read(text, map, err);
    fell_map_text_tell_faults(text);
    return status;
}
