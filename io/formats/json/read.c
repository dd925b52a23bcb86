/*
 * Jansson reads each field but the cells. As its values they would take 40 bytes each, so they are
 * scanned straight into the map, a row at a time.
 */
#include "formats/json/json.h"
#include "formats/rows/splice.h"

#include <fellmap/edit.h>
#include <fellmap/internal/work.h>

#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

typedef enum json_field {
    FORMAT,
    VERSION,
    GRID,
    WIDTH,
    HEIGHT,
    BORDER,
    PALETTE,
    CELLS,
    LOCATIONS,
    ORIGIN,
    FIELD_COUNT,
} json_field;

static const char *const field_names[FIELD_COUNT] = {
    "format", "version", "grid",  "width",     "height",
    "border", "palette", "cells", "locations", FELL_JSON_ORIGIN,
};

const char *const fell_json_entry_fields[] = {"terrain",          "overlay", "texture",
                                              "underground",      "index",   "background",
                                              "background_index", NULL};

typedef struct json_reader {
    const fell_context *ctx;
    const fell_source *source;
    fell_error *err;
    size_t at;
    json_t *values[FIELD_COUNT];
    size_t offsets[FIELD_COUNT]; /* Of each value; 0 if the field is absent. */
    char *unknown;               /* The name of the first unknown field, or NULL. */
    fell_json_file *file;
    bool has_marks;
} json_reader;

#define REFUSE(r, offset, ...) \
    FELL_FAIL_AT((r)->err, FELL_ERROR_INPUT, (r)->source, (offset), __VA_ARGS__)

bool fell_json_is_map_field(const char *name)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (strcmp(name, field_names[i]) == 0)
            return true;
    return false;
}

/* Skips white space and returns the next byte. */
static char peek(json_reader *r)
{
    const char *text = r->source->text;
    while (text[r->at] == ' ' || text[r->at] == '\n' || text[r->at] == '\r' || text[r->at] == '\t')
        r->at++;
    return text[r->at];
}

static bool take(json_reader *r, char wanted)
{
    const bool found = peek(r) == wanted;
    r->at += found;
    return found;
}

static fell_status refuse_here(json_reader *r, const char *expected)
{
    if (r->at == r->source->size)
        return REFUSE(r, r->at, "the file ends early: expected %s", expected);
    if (r->source->text[r->at] == '#' || r->source->text[r->at] == '/')
        return REFUSE(r, r->at, "JSON has no comments; remove this one");
    return REFUSE(r, r->at, "expected %s", expected);
}

static fell_status read_value(json_reader *r, json_t **value)
{
    json_error_t problem;
    *value =
        json_loadb(r->source->text + r->at, MIN(r->source->size - r->at, INT32_MAX),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &problem);
    r->at += (size_t)problem.position;
    if (!*value && r->at > 0 && strchr("#/", r->source->text[r->at - 1]) &&
        json_error_code(&problem) == json_error_invalid_syntax)
        return REFUSE(r, r->at - 1, "JSON has no comments; remove this one");
    return *value ? FELL_OK : REFUSE(r, r->at - (r->at > 0), "bad JSON: %s", problem.text);
}

/* Moves past nested arrays of numbers. What else is in there shows when the cells are read. */
static fell_status skip_cells(json_reader *r)
{
    const char *text = r->source->text;
    for (size_t depth = 0; (text[r->at] == '[' || text[r->at] == ']');) {
        depth += text[r->at++] == '[' ? 1 : SIZE_MAX;
        if (depth == 0)
            return FELL_OK;
        r->at += strcspn(text + r->at, "[]\"{}");
    }
    return refuse_here(r, "rows of palette indices, as in [[0, 1], [1, 1]]");
}

static fell_status read_field(json_reader *r)
{
    if (peek(r) != '"')
        return refuse_here(r, "the name of a field, in double quotes");
    const size_t start = r->at;
    json_auto_t *name = NULL;
    FELL_TRY(read_value(r, &name));
    if (!take(r, ':'))
        return refuse_here(r, "':'");

    const bool is_array = peek(r) == '[';
    for (json_field known = 0; known < FIELD_COUNT; known++) {
        if (strcmp(json_string_value(name), field_names[known]) != 0)
            continue;
        if (r->offsets[known])
            return REFUSE(r, start, "\"%s\" is given twice", field_names[known]);
        r->offsets[known] = r->at;
        return known == CELLS && is_array ? skip_cells(r) : read_value(r, &r->values[known]);
    }

    /* Marks tell of how a map was generated, and are no part of it. */
    if (strcmp(json_string_value(name), "marks") == 0)
        r->has_marks = true;
    else if (!r->unknown)
        r->unknown = g_strdup(json_string_value(name));
    json_auto_t *ignored = NULL;
    return read_value(r, &ignored);
}

static fell_status read_fields(json_reader *r)
{
    if (peek(r) == '#' || peek(r) == '/')
        return refuse_here(r, "'{'");
    r->file->root = r->at;
    if (!take(r, '{'))
        return REFUSE(r, r->at, "this is no JSON map: one starts with '{' and is UTF-8");
    if (peek(r) != '}') {
        do
            FELL_TRY(read_field(r));
        while (take(r, ','));
    }
    if (!take(r, '}'))
        return refuse_here(r, "',' or '}'");
    peek(r);
    return r->at == r->source->size ? FELL_OK : refuse_here(r, "nothing after the closing '}'");
}

static bool is_text(const json_t *value, const char *text)
{
    return g_strcmp0(json_string_value(value), text) == 0;
}

static bool get_whole(const json_t *value, int32_t *whole)
{
    const double number = json_number_value(value);
    *whole = number >= 0 && number <= INT32_MAX ? (int32_t)number : 0;
    return json_is_number(value) && *whole == number;
}

static fell_status read_whole(json_reader *r, json_field which, int32_t *whole)
{
    if (!get_whole(r->values[which], whole))
        return REFUSE(r, r->offsets[which], "\"%s\" must be a whole number, 0 or more",
                      field_names[which]);
    return FELL_OK;
}

/* A newer file may break the rules in any way, so its version counts before other faults. */
static fell_status check_identity(json_reader *r, fell_status parsed)
{
    int32_t version;
    const bool ours = is_text(r->values[FORMAT], "fellmap");
    if (ours && get_whole(r->values[VERSION], &version) && version > FELL_JSON_VERSION)
        return REFUSE(r, r->offsets[VERSION],
                      "the map has format version %d; this fellmap reads up to version %d", version,
                      FELL_JSON_VERSION);

    FELL_TRY(parsed);
    if (!ours)
        return REFUSE(r, r->offsets[FORMAT], "this is no map: it lacks \"format\": \"fellmap\"");
    for (json_field needed = 0; needed < FIELD_COUNT; needed++)
        if (!r->offsets[needed] && needed != BORDER && needed < LOCATIONS)
            return REFUSE(r, 0, "the map lacks \"%s\"", field_names[needed]);
    if (!get_whole(r->values[VERSION], &version) || version == 0)
        return REFUSE(r, r->offsets[VERSION], "\"version\" must be %d", FELL_JSON_VERSION);
    return FELL_OK;
}

/* Points an error of the map model at the field that caused it. */
static fell_status blame(json_reader *r, json_field which, fell_status status)
{
    if (status == FELL_ERROR_ARGUMENT || status == FELL_ERROR_LIMIT)
        fell_error_locate(r->err, r->source, r->offsets[which]);
    if (status == FELL_ERROR_ARGUMENT && r->err)
        r->err->status = FELL_ERROR_INPUT;
    return status == FELL_ERROR_ARGUMENT ? FELL_ERROR_INPUT : status;
}

static fell_status read_entry(json_reader *r, size_t index, fell_palette_entry *entry)
{
    *entry = (fell_palette_entry){0};
    int underground = 0;
    double front = 0;
    double back = 0;
    json_error_t problem;
    if (json_unpack_ex(json_array_get(r->values[PALETTE], index), &problem, 0,
                       "{s:s, s?s, s?s, s?b, s?F, s?s, s?F}", "terrain", &entry->terrain, "overlay",
                       &entry->overlay, "texture", &entry->texture, "underground", &underground,
                       "index", &front, "background", &entry->background, "background_index",
                       &back))
        return REFUSE(r, r->offsets[PALETTE], "palette entry %zu: %s", index, problem.text);
    if (MIN(front, back) < 0 || MAX(front, back) > UINT8_MAX || front != floor(front) ||
        back != floor(back))
        return REFUSE(r, r->offsets[PALETTE], "palette entry %zu: an index is from 0 to 255",
                      index);

    entry->underground = underground;
    entry->index = (uint8_t)front;
    entry->background_index = (uint8_t)back;

    json_t *object = json_array_get(r->values[PALETTE], index);
    for (void *at = json_object_iter(object); at && !r->unknown;
         at = json_object_iter_next(object, at))
        if (!g_strv_contains(fell_json_entry_fields, json_object_iter_key(at)))
            r->unknown = g_strdup(json_object_iter_key(at));
    return FELL_OK;
}

static fell_status create_map(json_reader *r, fell_map **map)
{
    fell_map_desc desc = {.grid =
                              is_text(r->values[GRID], "hex") ? FELL_GRID_HEX : FELL_GRID_SQUARE};
    if (desc.grid != FELL_GRID_HEX && !is_text(r->values[GRID], "square"))
        return REFUSE(r, r->offsets[GRID], "\"grid\" must be \"square\" or \"hex\"");
    FELL_TRY(read_whole(r, WIDTH, &desc.width));
    FELL_TRY(read_whole(r, HEIGHT, &desc.height));
    if (r->offsets[BORDER])
        FELL_TRY(read_whole(r, BORDER, &desc.border));
    if (json_array_size(r->values[PALETTE]) == 0)
        return REFUSE(r, r->offsets[PALETTE], "\"palette\" must be a list of at least one entry");
    FELL_TRY(read_entry(r, 0, &desc.fill));
    return blame(r, WIDTH, fell_map_create(r->ctx, &desc, map, r->err));
}

/* `indices` turns the file's palette indices into the map's: equal entries become one. */
static fell_status read_row(json_reader *r, int32_t y, const uint16_t *indices, uint16_t *row,
                            int32_t width)
{
    const char *text = r->source->text;
    const size_t entries = json_array_size(r->values[PALETTE]);
    if (!take(r, '['))
        return refuse_here(r, "a row of palette indices, as in [0, 1]");

    const size_t start = r->at - 1;
    peek(r);
    const size_t first_cell = r->at;
    int64_t count = 0;
    do {
        if (!g_ascii_isdigit(peek(r)))
            return refuse_here(r, "a palette index");
        const size_t first = r->at;
        size_t index = 0;
        while (index < entries && g_ascii_isdigit(text[r->at]))
            index = index * 10 + (size_t)(text[r->at++] - '0');
        if (text[r->at] == '.' || (text[r->at] | 0x20) == 'e') {
            char *end;
            const double number = g_ascii_strtod(text + first, &end);
            if (number != floor(number))
                return REFUSE(r, first, "an index in \"cells\" must be a whole number");
            index = (size_t)MIN(number, (double)entries);
            r->at = (size_t)(end - text);
        }
        if (index >= entries)
            return REFUSE(r, first, "this index is past the palette, which ends at %zu",
                          entries - 1);
        if (count < width)
            row[count] = indices[index];
        count++;
    } while (take(r, ','));
    if (!take(r, ']'))
        return refuse_here(r, "',' or ']' after a palette index, which is a whole number");
    if (count != width)
        return REFUSE(r, start, "row %d has %lld cells, but the width is %d", y, (long long)count,
                      width);

    g_array_append_val(r->file->rows, ((fell_text_row){start, first_cell, r->at}));
    return FELL_OK;
}

static fell_status read_cells(json_reader *r, const uint16_t *indices, fell_edit *edit)
{
    const fell_rect bounds = fell_view_bounds(fell_edit_view(edit), FELL_PLANE_TERRAIN);
    g_autofree uint16_t *row = g_new(uint16_t, (size_t)bounds.width);
    r->at = r->offsets[CELLS];
    for (int32_t y = 0; y < bounds.height; y++) {
        if (fell_context_canceled(r->ctx))
            return FELL_FAIL_CANCELED(r->err);
        const bool continues = take(r, y ? ',' : '[');
        if (peek(r) == ']')
            return REFUSE(r, r->at, "there are %d rows, but the height is %d", y, bounds.height);
        if (!continues)
            return refuse_here(r, y ? "',' between rows" : "a list of rows");
        FELL_TRY(read_row(r, y, indices, row, bounds.width));
        FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, y, bounds.width, 1}, row,
                                 0, r->err));
        fell_context_progress(r->ctx, "reading", (uint64_t)y + 1, (uint64_t)bounds.height);
    }
    if (!take(r, ']'))
        return REFUSE(r, r->at, "expected ']' after the last row, as the height is %d",
                      bounds.height);
    return FELL_OK;
}

static fell_status read_locations(json_reader *r, fell_edit *edit)
{
    if (r->offsets[LOCATIONS] && !json_is_object(r->values[LOCATIONS]))
        return REFUSE(r, r->offsets[LOCATIONS], "\"locations\" must be an object");
    for (void *at = json_object_iter(r->values[LOCATIONS]); at;
         at = json_object_iter_next(r->values[LOCATIONS], at)) {
        const char *name = json_object_iter_key(at);
        const json_t *pair = json_object_iter_value(at);
        fell_point cell;
        if (json_array_size(pair) != 2 || !get_whole(json_array_get(pair, 0), &cell.x) ||
            !get_whole(json_array_get(pair, 1), &cell.y))
            return REFUSE(r, r->offsets[LOCATIONS],
                          "location \"%.40s\" must be [column, row], counted from 0", name);
        FELL_TRY(blame(r, LOCATIONS, fell_edit_set_location(edit, name, &cell, r->err)));
    }
    return FELL_OK;
}

static bool get_signed(const json_t *value, int32_t *whole)
{
    const double number = json_number_value(value);
    *whole = number >= INT32_MIN && number <= INT32_MAX ? (int32_t)number : 0;
    return json_is_number(value) && *whole == number;
}

static fell_status read_origin(json_reader *r, fell_edit *edit)
{
    if (!r->offsets[ORIGIN])
        return FELL_OK;

    const json_t *pair = r->values[ORIGIN];
    fell_point origin;
    if (json_array_size(pair) != 2 || !get_signed(json_array_get(pair, 0), &origin.x) ||
        !get_signed(json_array_get(pair, 1), &origin.y))
        return REFUSE(r, r->offsets[ORIGIN], "\"" FELL_JSON_ORIGIN "\" must be [column, row]");
    return blame(r, ORIGIN, fell_edit_set_origin(edit, origin, r->err));
}

static fell_status read_map(json_reader *r, fell_map **map)
{
    FELL_TRY(check_identity(r, read_fields(r)));
    FELL_TRY(create_map(r, map));
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(*map, NULL, &edit, r->err));

    const size_t entries = json_array_size(r->values[PALETTE]);
    g_autofree uint16_t *indices = g_new0(uint16_t, entries);
    for (size_t i = 0; i < entries; i++) {
        fell_palette_entry entry;
        FELL_TRY(read_entry(r, i, &entry));
        FELL_TRY(blame(r, PALETTE, fell_edit_intern(edit, &entry, &indices[i], r->err)));
        g_ptr_array_add(r->file->keys, fell_json_entry_key(fell_view_palette_entry(
                                           fell_edit_view(edit), indices[i])));
    }

    FELL_TRY(read_cells(r, indices, edit));
    FELL_TRY(read_locations(r, edit));
    FELL_TRY(read_origin(r, edit));
    FELL_TRY(fell_edit_commit(edit, r->err));
    r->file->width = fell_view_bounds(fell_map_view(*map), FELL_PLANE_TERRAIN).width;
    return fell_map_clear_history(*map, r->err);
}

fell_status fell_json_read(fell_reading *reading, fell_error *err)
{
    fell_origin *origin = reading->origin;
    fell_json_file *file = g_new0(fell_json_file, 1);
    file->rows = g_array_new(FALSE, FALSE, sizeof(fell_text_row));
    file->keys = g_ptr_array_new_with_free_func(g_free);
    origin->state = file;

    json_reader r = {.ctx = reading->ctx,
                     .source = reading->source,
                     .err = err,
                     .at = fell_file_start(reading->source),
                     .file = file};
    const fell_status status = read_map(&r, &reading->map);
    origin->has_marks = origin->has_placements = r.has_marks;
    if (r.unknown)
        origin->extras =
            g_strdup_printf("the fields that fellmap does not know, such as \"%.40s\"", r.unknown);

    g_free(r.unknown);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        json_decref(r.values[i]);
    return status;
}
