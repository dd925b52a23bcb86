/* Cuts a map's text into rows and fields, and guesses its dialect. */
#include "assets/wesnoth/eras.h"
#include "formats/wesnoth/map_text.h"

#include <fellmap/internal/code.h>

#include <string.h>

enum {
    MAX_FAULTS = 1000,
    SAMPLED_FIELDS = 1 << 16,
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

fell_map_field fell_map_field_at(const char *bytes, size_t start, size_t row_end)
{
    fell_map_field field = {start, start, start, start, start};
    while (field.end < row_end && bytes[field.end] != ',')
        field.end++;
    while (field.first < field.end && is_blank(bytes[field.first]))
        field.first++;
    for (field.last = field.end; field.last > field.first && is_blank(bytes[field.last - 1]);)
        field.last--;
    for (field.code = field.last; field.code > field.first && bytes[field.code - 1] != ' ';)
        field.code--;
    return field;
}

static void drop_quote(fell_error *problem)
{
    problem->source[0] = '\0';
    problem->source_offset = 0;
}

/* Looks at one line only, so that a thousand messages do not each count all lines. */
static void locate(const fell_map_text *text, const fell_row *row, size_t offset,
                   fell_error *problem)
{
    const fell_source *source = text->source;
    size_t start = row->start;
    while (start > 0 && !ends_line(source->text[start - 1]))
        start--;
    fell_error_locate(problem,
                      &(fell_source){source->name, source->text + start, source->size - start},
                      offset - start);
    problem->line = row->line;
}

void fell_map_text_locate(const fell_map_text *text, fell_error *problem)
{
    const int32_t x =
        problem->has_cell ? CLAMP(problem->cell_x - text->ring, 0, text->columns - 1) : 0;
    const int32_t y = problem->has_cell
                          ? CLAMP(problem->cell_y - text->ring, 0, (int32_t)text->rows->len - 1)
                          : 0;
    const fell_row *row = &g_array_index(text->rows, fell_row, y);
    fell_map_field field = fell_map_field_at(text->source->text, row->start, row->end);
    for (int32_t i = 0; i < x && field.end < row->end; i++)
        field = fell_map_field_at(text->source->text, field.end + 1, row->end);
    locate(text, row,
           text->dialect == FELL_DIALECT_LETTERS ? MIN(row->start + (size_t)x, row->end)
                                                 : field.first,
           problem);
    if (!problem->has_cell)
        drop_quote(problem);
}

/* A fault that checking holds back, to say once how many cells have it. */
typedef struct held_fault {
    char cause[sizeof((fell_error *)NULL)->message];
    fell_error first;
    size_t count;
} held_fault;

static held_fault *find_held(const fell_map_text *text, const char *cause)
{
    for (guint i = 0; text->held && i < text->held->len; i++)
        if (strcmp(g_array_index(text->held, held_fault, i).cause, cause) == 0)
            return &g_array_index(text->held, held_fault, i);
    return NULL;
}

void fell_map_text_fault(fell_map_text *text, fell_severity severity, const fell_row *row,
                         size_t offset, fell_error *problem)
{
    const bool is_first_fatal = severity == FELL_FATAL && text->fatal_faults++ == 0;
    held_fault *alike = text->faults < MAX_FAULTS ? find_held(text, problem->message) : NULL;
    if (alike)
        alike->count++;
    if (alike || (++text->faults > MAX_FAULTS && !is_first_fatal))
        return;

    held_fault held = {.count = 1};
    g_strlcpy(held.cause, problem->message, sizeof held.cause);
    if (problem->has_cell)
        g_snprintf(problem->message, sizeof problem->message, "%s (hex %d,%d)", held.cause,
                   problem->cell_x, problem->cell_y);
    problem->status = severity == FELL_FATAL || (severity == FELL_REFUSED && text->checking)
                          ? FELL_ERROR_INPUT
                          : FELL_OK;
    problem->code = problem->code ? problem->code : FELL_CODE_MAP_SYNTAX;
    locate(text, row, offset, problem);
    if (is_first_fatal)
        text->first_fatal = *problem;
    if (text->faults == MAX_FAULTS)
        fell_error_hint(problem, "after %d faults, no more are shown", MAX_FAULTS);

    held.first = *problem;
    if (text->checking && !text->held)
        text->held = g_array_new(FALSE, FALSE, sizeof held);
    if (text->checking)
        g_array_append_val(text->held, held);
    else if (severity != FELL_FATAL)
        fell_context_warn(text->ctx, problem);
}

void fell_map_text_tell_faults(fell_map_text *text)
{
    for (guint i = 0; text->held && i < text->held->len; i++) {
        held_fault *held = &g_array_index(text->held, held_fault, i);
        fell_error_set_count(&held->first, held->count);
        fell_context_warn(text->ctx, &held->first);
    }
    g_clear_pointer(&text->held, g_array_unref);
}

static void complain(fell_map_text *text, fell_severity severity, const fell_row *row,
                     const char *message, const char *hint)
{
    fell_error problem;
    fell_error_set(&problem, FELL_OK, "%s", message);
    fell_error_set_code(&problem,
                        severity == FELL_SUSPECT ? FELL_CODE_MAP_HEADER : FELL_CODE_MAP_SYNTAX);
    fell_error_hint(&problem, "%s", hint);
    fell_map_text_fault(text, severity, row, row->start, &problem);
}

static bool row_has(const fell_map_text *text, const fell_row *row, const char *part)
{
    return memmem(text->source->text + row->start, row->end - row->start, part, strlen(part)) !=
           NULL;
}

static bool is_only_blanks(const fell_map_text *text, const fell_row *row)
{
    return strspn(text->source->text + row->start, " \t\x1A") >= row->end - row->start;
}

static fell_status split_rows(fell_map_text *text, fell_error *err)
{
    const char *bytes = text->source->text;
    fell_row row = {MAX(text->start, fell_file_start(text->source)),
                    .line = text->lines_before + 1};
    while (row.start < text->end) {
        row.end = MIN(row.start + strcspn(bytes + row.start, "\r\n"), text->end);
        if (row.end > row.start && text->rows->len > 2 * FELL_MAX_SIDE)
            return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, text->source, row.start,
                                "a map has at most %d rows", FELL_MAX_SIDE);
        if (row.end > row.start)
            g_array_append_val(text->rows, row);
        row.start = row.end + 1 + (strncmp(bytes + row.end, "\r\n", 2) == 0);
        row.line++;
    }
    return FELL_OK;
}

/* Where the game starts to read: after the first blank line, if no comma comes before it. */
static size_t end_of_header(const fell_map_text *text)
{
    const char *start = text->source->text + text->start;
    const size_t size = text->end - text->start;
    const char *comma = memchr(start, ',', size);
    const size_t before_comma = comma ? (size_t)(comma - start) : size;
    const char *blank = memmem(start, before_comma, "\n\n", 2);
    const char *crlf = blank ? NULL : memmem(start, before_comma, "\r\n\r\n", 4);
    /* It takes CRLF only if there is no pair of LF anywhere. */
    blank = crlf && !memmem(start, size, "\n\n", 2) ? crlf : blank;
    return blank ? (size_t)(blank - text->source->text) + 1 : text->start;
}

static bool is_header_line(const fell_map_text *text, const fell_row *row)
{
    return !row_has(text, row, ",") && row_has(text, row, "=") &&
           (row_has(text, row, "border_size") || row_has(text, row, "usage"));
}

/* Returns whether there was a header with keys. */
static bool drop_header(fell_map_text *text, bool has_commas)
{
    const size_t skipped = end_of_header(text);
    bool has_keys = false;
    bool has_border = false;
    bool says_mask = false;
    const fell_row *misplaced = NULL;
    const fell_row *usage = NULL;
    bool denies_border = false;
    guint count = 0;
    for (guint i = 0; i < text->rows->len; i++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, i);
        const bool is_key = is_header_line(text, row);
        if (!is_key && (row->start >= skipped || !has_commas) && !is_only_blanks(text, row))
            break;
        has_keys |= is_key;
        has_border |= is_key && row_has(text, row, "border_size") && row_has(text, row, "1");
        denies_border |= is_key && row_has(text, row, "border_size") && !row_has(text, row, "1");
        usage = is_key && row_has(text, row, "usage") ? row : usage;
        says_mask |= is_key && row_has(text, row, "mask");
        misplaced = is_key && row->start >= skipped ? row : misplaced;
        count = is_key || (row->start < skipped && has_commas) ? i + 1 : count;
    }

    if (misplaced)
        complain(text, FELL_REFUSED, misplaced,
                 "the game refuses a header that does not end at the file's first empty line",
                 "put one empty line, without spaces, between the header and the rows");
    if (text->checking && usage && !says_mask && (denies_border || !row_has(text, usage, "map")))
        complain(text, FELL_SUSPECT, usage,
                 "the game ignores this header, and takes the outer ring as the border",
                 "a map has usage=map and border_size=1, and a mask usage=mask and border_size=0");
    g_array_remove_range(text->rows, 0, count);
    text->is_mask |= says_mask;
    text->bare = says_mask && !has_border;
    return has_keys;
}

static size_t count_commas(const char *bytes, size_t size)
{
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == ',';
    return count;
}

/* The length that most rows have, in letters or in fields. `count` says how many have it. */
static size_t default_length(const fell_map_text *text, bool in_letters, size_t *count)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    size_t commonest = 0;
    *count = 0;
    for (guint i = 0; i < text->rows->len; i++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, i);
        size_t length = in_letters ? row->end - row->start : 1;
        if (!in_letters)
            length += count_commas(text->source->text + row->start, row->end - row->start);
        /* The table's keys and values are numbers. */
        // NOLINTBEGIN(performance-no-int-to-ptr)
        const size_t seen =
            GPOINTER_TO_SIZE(g_hash_table_lookup(counts, GSIZE_TO_POINTER(length))) + 1;
        g_hash_table_insert(counts, GSIZE_TO_POINTER(length), GSIZE_TO_POINTER(seen));
        // NOLINTEND(performance-no-int-to-ptr)
        if (seen > *count) {
            *count = seen;
            commonest = length;
        }
    }
    return commonest;
}

/* What the fields say about the dialect. */
typedef struct evidence {
    size_t fields, codes;
    bool layered, padded;
    const char *old_codes[2];               /* Different ones that only 1.3.1 has. */
    bool right_six, after_six, left_twelve; /* Every field fits that layout. */
} evidence;

static void weigh_field(const char *bytes, fell_map_field field, size_t column, bool is_last,
                        evidence *found)
{
    fell_code code = {0};
    const char first = bytes[field.code];
    found->fields++;
    found->codes += fell_code_parse(bytes + field.code, field.last - field.code, &code) &&
                    (g_ascii_isupper(first) || first == '_' || first == '^');

    char name[5];
    fell_code_unpack(code.base, name);
    const bool may_be_old = !found->layered && !found->old_codes[1] && strchr("BDFRUVX", name[0]);
    /* "Ft" is today's forest archetype, so it proves nothing. */
    const char *now = may_be_old && strcmp(name, "Ft") != 0
                          ? fell_spelling_now(fell_unlayered_codes, name)
                          : NULL;
    const char *old = now ? fell_spelling_old(fell_unlayered_codes, now) : NULL;
    if (old && old != found->old_codes[0])
        found->old_codes[found->old_codes[0] != NULL] = old;

    const size_t lead = field.first - field.start;
    found->padded |= lead > 1;
    found->right_six &= field.end - field.start == 6 && field.last == field.end;
    found->after_six &= (field.last == field.end || is_last) && column % 6 == 0;
    found->left_twelve &= field.end - field.first >= 12;
}

static evidence weigh(const fell_map_text *text)
{
    const char *bytes = text->source->text;
    evidence found = {.layered = memchr(bytes + text->start, '^', text->end - text->start),
                      .right_six = true,
                      .after_six = true,
                      .left_twelve = true};
    for (guint i = 0; i < text->rows->len && (found.fields < SAMPLED_FIELDS || !found.layered);
         i++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, i);
        for (size_t at = row->start; at <= row->end && !is_only_blanks(text, row);) {
            const fell_map_field field = fell_map_field_at(bytes, at, row->end);
            weigh_field(bytes, field, field.first - row->start, field.end == row->end, &found);
            at = field.end + 1;
        }
        if (found.layered && !found.left_twelve && found.fields > 64)
            break;
    }
    return found;
}

static bool has_retired_code(const fell_map_text *text)
{
    const char *bytes = text->source->text;
    for (guint i = 0; i < text->rows->len; i++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, i);
        fell_map_field field;
        for (size_t at = row->start; at <= row->end; at = field.end + 1) {
            char code[16] = "";
            field = fell_map_field_at(bytes, at, row->end);
            memcpy(code, bytes + field.code, MIN(field.last - field.code, sizeof code - 1));
            if (fell_code_is_retired(code))
                return true;
        }
    }
    return false;
}

static void tell_guess(const fell_map_text *text, fell_dialect likeness, const char *cause)
{
    fell_error problem;
    if (text->dialect == likeness) {
        fell_error_set(&problem, FELL_OK, "this is read as %s, which has no border, because %s",
                       fell_dialect_name(likeness), cause);
        fell_error_advise(
            &problem, FELL_HINT_READ_WITH_BORDER,
            "if its outer ring is the border, as today's game assumes, read it in today's format");
    } else {
        fell_error_set(&problem, FELL_OK,
                       "%s, as in old maps without a border; like today's game, this takes the "
                       "outer ring as the border",
                       cause);
        fell_error_advise(&problem, FELL_HINT_READ_WITHOUT_BORDER, "if it has none, read it as %s",
                          fell_dialect_name(likeness));
        fell_error_add_value(&problem, "format", "%s", fell_dialect_name(likeness));
    }
    fell_error_set_code(&problem, FELL_CODE_OLD_DIALECT);
    fell_error_set_file(&problem, text->source->name);
    fell_context_warn(text->ctx, &problem);
}

/* A layout alone decides nothing, since today's game loads any. */
static void guess_among_codes(fell_map_text *text, const evidence *found)
{
    const fell_row *last = &g_array_index(text->rows, fell_row, text->rows->len - 1);
    const size_t line_end = strlen(fell_file_line_end(text->source));
    const bool six_wide =
        !found->layered && found->padded && (found->right_six || found->after_six);
    const bool twelve_wide =
        found->left_twelve && text->end >= last->end + 2 * line_end && text->start == 0;

    text->dialect = FELL_DIALECT_CURRENT;
    if (six_wide && found->old_codes[0]) {
        text->dialect = FELL_DIALECT_UNLAYERED;
    } else if (six_wide) {
        tell_guess(text, FELL_DIALECT_UNLAYERED, "its cells are six wide");
    } else if (!found->layered && found->old_codes[1]) {
        /* One odd code in today's layout is more likely a typing error. */
        g_autofree char *cause = g_strdup_printf("it has that version's codes %s and %s",
                                                 found->old_codes[0], found->old_codes[1]);
        text->dialect = FELL_DIALECT_UNLAYERED;
        tell_guess(text, FELL_DIALECT_UNLAYERED, cause);
    } else if (twelve_wide && has_retired_code(text)) {
        text->dialect = FELL_DIALECT_LAYERED;
        tell_guess(text, FELL_DIALECT_LAYERED,
                   "it has that version's layout, and codes that are gone");
    } else if (twelve_wide) {
        tell_guess(text, FELL_DIALECT_LAYERED, "it is padded and ends with an empty line");
    }
}

static bool is_column_of_codes(const fell_map_text *text)
{
    for (guint i = 0; i < text->rows->len; i++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, i);
        fell_code code;
        if (!fell_code_parse(text->source->text + row->start, row->end - row->start, &code) ||
            (fell_code_naming(code.base) != FELL_NAMING_OFFICIAL &&
             fell_code_naming(code.base) != FELL_NAMING_INTERNAL))
            return false;
    }
    return true;
}

static bool looks_like_letters(const fell_map_text *text)
{
    size_t alike;
    const size_t length = default_length(text, true, &alike);
    size_t known = 0;
    size_t all = 0;
    for (guint i = 0; i < MIN(text->rows->len, 64); i++) {
        const fell_row *row = &g_array_index(text->rows, fell_row, i);
        for (size_t at = row->start; at < MIN(row->end, row->start + 256); at++, all++)
            known += g_ascii_isalnum(text->source->text[at]) ||
                     fell_letter_code(text->letters, text->source->text[at]);
    }
    return alike >= 2 && 2 * alike > text->rows->len && length > 0 && 20 * known >= 19 * all;
}

static fell_status refuse_as_no_map(const fell_map_text *text, const char *reason, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT, "this is no map: %s", reason);
    fell_error_locate(err, &(fell_source){text->source->name, text->source->text, text->start},
                      text->start);
    if (err)
        drop_quote(err);
    return FELL_ERROR_INPUT;
}

static fell_status choose_dialect(fell_map_text *text, bool has_header, bool has_commas,
                                  fell_error *err)
{
    if (text->dialect == FELL_DIALECT_LETTERS)
        return FELL_OK;
    if (!text->dialect && !has_header && !has_commas && !is_column_of_codes(text) &&
        looks_like_letters(text)) {
        text->dialect = FELL_DIALECT_LETTERS;
        return FELL_OK;
    }

    const evidence found = weigh(text);
    if (2 * found.codes <= found.fields - (found.fields > 1 && has_commas) && !has_header &&
        !text->dialect)
        return refuse_as_no_map(
            text, "it has neither rows of terrain codes nor equally long rows of letters", err);

    if (!text->dialect && has_header)
        text->dialect = FELL_DIALECT_HEADER;
    else if (!text->dialect)
        guess_among_codes(text, &found);
    return FELL_OK;
}

/* In a letter map a space is terrain, so only a blank line of the wrong length is none. */
static void drop_blank_rows(fell_map_text *text)
{
    size_t alike;
    const size_t width =
        text->dialect == FELL_DIALECT_LETTERS ? default_length(text, true, &alike) : 0;
    guint kept = 0;
    for (guint i = 0; i < text->rows->len; i++) {
        const fell_row row = g_array_index(text->rows, fell_row, i);
        if (!is_only_blanks(text, &row) || row.end - row.start == width)
            g_array_index(text->rows, fell_row, kept++) = row;
        else
            complain(text, FELL_REFUSED, &row,
                     row_has(text, &row, "\x1A")
                         ? "the game refuses the Ctrl+Z character on this line"
                         : "the game refuses a line of only spaces or tabs",
                     "make the line empty");
    }
    g_array_set_size(text->rows, kept);
}

fell_status fell_map_text_scan(fell_map_text *text, fell_error *err)
{
    const char *start = text->source->text + text->start;
    const size_t size = text->end - text->start;
    text->rows = g_array_new(FALSE, FALSE, sizeof(fell_row));
    if (memchr(start, '\0', size))
        return refuse_as_no_map(text,
                                strncmp(start, "\xFF\xFE", 2) == 0 ||
                                        strncmp(start, "\xFE\xFF", 2) == 0
                                    ? "it is UTF-16, and the game reads only UTF-8"
                                    : "it is not text",
                                err);

    FELL_TRY(split_rows(text, err));
    const bool has_commas = memchr(start, ',', size) != NULL;
    const bool has_header = text->dialect != FELL_DIALECT_LETTERS && drop_header(text, has_commas);
    if (text->rows->len > 0)
        FELL_TRY(choose_dialect(text, has_header, has_commas, err));
    if (text->start == 0 && fell_file_start(text->source) && end_of_header(text) == 0)
        complain(text, FELL_REFUSED, &(fell_row){0, 0, 1},
                 "the game refuses a map that starts with a byte order mark (BOM)",
                 "save it as UTF-8 without a BOM");
    drop_blank_rows(text);
    if (text->rows->len == 0)
        return refuse_as_no_map(text, "it has no rows", err);

    size_t alike;
    const size_t columns = default_length(text, text->dialect == FELL_DIALECT_LETTERS, &alike);
    if (MAX(columns, text->rows->len) > FELL_MAX_SIDE - 2)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, text->source, text->start,
                            "a Wesnoth map has at most %d cells a side", FELL_MAX_SIDE - 2);

    text->columns = (int32_t)columns;
    text->bare =
        text->dialect < FELL_DIALECT_HEADER || (text->bare && text->dialect == FELL_DIALECT_HEADER);
    return FELL_OK;
}

bool fell_map_text_is_likely(const fell_source *source)
{
    fell_map_text text = {.source = source, .end = source->size};
    const bool likely = fell_map_text_scan(&text, NULL) == FELL_OK;
    fell_map_text_release(&text);
    return likely;
}

void fell_map_text_release(fell_map_text *text)
{
    g_clear_pointer(&text->rows, g_array_unref);
    g_clear_pointer(&text->held, g_array_unref);
    g_clear_pointer(&text->names, g_hash_table_unref);
}
