#include "assets/wesnoth/graphics/parsed_rule.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_CELLS = 4096,
    MAX_IMAGES = 64 * MAX_CELLS,
    MAX_CELL_OFFSET = 1000,
    MAX_NUMBER = 1000000000,

    MIDDLE = FELL_HEX_SIDE / 2,
};

/* A number in a rule's map, which a [tile] refers to with pos. */
typedef struct anchor {
    int64_t number;
    fell_point at;
} anchor;

typedef struct rule_reader {
    fell_parsed_rule *parsed;
    GArray *anchors;
    GPtrArray *large_images;
    size_t size; /* Counts mentions and their images. */
    bool is_past_limit;
} rule_reader;

void fell_parsed_rule_warn(const fell_parsed_rule *parsed, size_t offset, const char *format, ...)
{
    GArray *problems = parsed->problems;
    if (!problems || problems->len >= FELL_MAX_WML_PROBLEMS ||
        !g_hash_table_add(parsed->warned, GSIZE_TO_POINTER(offset)))
        return;

    fell_error problem;
    va_list args;
    va_start(args, format);
    fell_error_vset(&problem, FELL_OK, format, args);
    va_end(args);
    fell_expansion_locate(&parsed->tree->expansion, offset, &problem);

    /* One call may give many rules. */
    for (size_t i = 0; i < problems->len; i++) {
        const fell_error *old = &g_array_index(problems, fell_error, i);
        if (old->line == problem.line && old->column == problem.column &&
            strcmp(old->file, problem.file) == 0)
            return;
    }
    g_array_append_val(problems, problem);
}

/* Returns the end of the number, or NULL. */
static const char *parse_number(const char *text, int32_t *number)
{
    char *end;
    const int64_t value = g_ascii_strtoll(text, &end, 10);
    *number = (int32_t)CLAMP(value, -MAX_NUMBER, MAX_NUMBER);
    return end == text ? NULL : end + strspn(end, " ");
}

int32_t fell_parsed_rule_number(const fell_parsed_rule *parsed, const fell_tag *tag,
                                const char *key, int32_t fallback)
{
    const fell_attribute *given = fell_tag_find(tag, key);
    if (!given || !*given->value)
        return fallback;
    int32_t number;
    const char *end = parse_number(given->value, &number);
    if (end && (!*end || *end == '.'))
        return number;
    fell_parsed_rule_warn(parsed, given->offset, "%s takes a number, not '%s'", key, given->value);
    return fallback;
}

bool fell_parsed_rule_point(const fell_parsed_rule *parsed, const fell_tag *tag, const char *key,
                            fell_point *point)
{
    const fell_attribute *given = fell_tag_find(tag, key);
    if (!given || !*given->value)
        return false;

    fell_point read = {0};
    const char *end = parse_number(given->value, &read.x);
    if (end && *end == ',' && parse_number(end + 1, &read.y) &&
        MAX(ABS(read.x), ABS(read.y)) <= MAX_CELL_OFFSET * FELL_HEX_SIDE) {
        *point = read;
        return true;
    }

    fell_parsed_rule_warn(parsed, given->offset, "%s takes two numbers of pixels, not '%s'", key,
                          given->value);
    return false;
}

static void release_cell(void *data)
{
    fell_parsed_cell *cell = data;
    g_ptr_array_unref(cell->tiles);
    g_array_unref(cell->images);
}

static void attach(rule_reader *r, fell_parsed_cell *cell, const GPtrArray *images, bool is_large)
{
    const fell_point corner = is_large ? fell_cell_pixels(cell->at) : (fell_point){0, 0};
    r->size += 1 + images->len;
    for (size_t i = 0; i < images->len; i++) {
        fell_parsed_image image = {images->pdata[i], is_large, {MIDDLE, MIDDLE}};
        if (fell_parsed_rule_point(r->parsed, image.tag, "base", &image.base))
            image.base = (fell_point){image.base.x - corner.x, image.base.y - corner.y};
        g_array_append_val(cell->images, image);
    }
}

/* Adds a [tile] to the cell at `at`, which may be new. `tile` is NULL for a star in the map. */
static void mention(rule_reader *r, fell_point at, const fell_tag *tile)
{
    GArray *cells = r->parsed->cells;
    r->is_past_limit |=
        cells->len == MAX_CELLS || r->size > MAX_IMAGES || MAX(at.x, at.y) > MAX_CELL_OFFSET;
    if (r->is_past_limit)
        return;

    size_t i = 0;
    while (i < cells->len &&
           memcmp(&g_array_index(cells, fell_parsed_cell, i).at, &at, sizeof at) != 0)
        i++;
    if (i == cells->len)
        g_array_append_val(
            cells,
            ((fell_parsed_cell){at, "*", g_ptr_array_new(),
                                g_array_new(FALSE, FALSE, sizeof(fell_parsed_image)), false}));

    fell_parsed_cell *cell = &g_array_index(cells, fell_parsed_cell, i);
    if (!tile)
        cell->type = "*";
    else if (*fell_tag_text(tile, "type"))
        cell->type = fell_tag_text(tile, "type");
    attach(r, cell, r->large_images, true);
    if (!tile)
        return;

    g_autoptr(GPtrArray) images = fell_tag_children(tile, "image");
    attach(r, cell, images, false);
    g_ptr_array_add(cell->tiles, (void *)tile);
    cell->is_hidden = fell_wml_is_true(fell_tag_text(tile, "no_draw"));
}

static bool read_map_line(rule_reader *r, char **fields, fell_point at, size_t offset)
{
    for (char **field = fields + at.x; *field; field++, at.x += 2) {
        const char *text = g_strstrip(*field);
        if (strcmp(text, "*") == 0) {
            mention(r, at, NULL);
        } else if (*text && !text[strspn(text, "0123456789")]) {
            g_array_append_val(r->anchors, ((anchor){g_ascii_strtoll(text, NULL, 10), at}));
            r->is_past_limit |= r->anchors->len > MAX_CELLS;
        } else if (*text && strcmp(text, ".") != 0) {
            fell_parsed_rule_warn(
                r->parsed, offset,
                "a rule's map holds '.', '*' and numbers between commas, not '%s'", text);
            return false;
        }
    }
    return true;
}

/* Each line is half a row. Those of the odd columns start with an empty field. */
static bool read_map(rule_reader *r, const fell_attribute *map)
{
    const char *text = map->value + strspn(map->value, " \t\r\n");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    fell_point at = {*text == ',', 0};

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(g_strstrip(*line), ",", -1);
        if (!*fields)
            continue;
        if (!read_map_line(r, fields, at, map->offset))
            return false;
        at = (fell_point){!at.x, at.y + at.x};
    }
    return true;
}

static void read_tile(rule_reader *r, const fell_tag *tile)
{
    const fell_attribute *position = fell_tag_find(tile, "pos");
    const bool has_place = fell_tag_find(tile, "x") || fell_tag_find(tile, "y");
    const fell_point at = {fell_parsed_rule_number(r->parsed, tile, "x", 0),
                           fell_parsed_rule_number(r->parsed, tile, "y", 0)};

    if (at.x < 0 || at.y < 0)
        fell_parsed_rule_warn(r->parsed, tile->offset,
                              "the game ignores a [tile] with a negative x or y");
    else if (has_place)
        mention(r, at, tile);
    else if (!position)
        fell_parsed_rule_warn(r->parsed, tile->offset, "this [tile] has neither pos nor x,y");
    if (!position)
        return;

    const int32_t number = fell_parsed_rule_number(r->parsed, tile, "pos", 0);
    bool found = false;
    for (size_t i = 0; i < r->anchors->len && !r->is_past_limit; i++) {
        const anchor *each = &g_array_index(r->anchors, anchor, i);
        found |= each->number == number;
        if (each->number == number)
            mention(r, each->at, tile);
    }
    if (!found && !r->is_past_limit)
        fell_parsed_rule_warn(r->parsed, position->offset, "the rule's map has no anchor %d",
                              number);
}

static bool read_rotations(fell_parsed_rule *parsed)
{
    const fell_attribute *given = fell_tag_find(parsed->tag, "rotations");
    if (!given || !*given->value)
        return true;

    parsed->rotations = g_strsplit(given->value, ",", -1);
    for (char **name = parsed->rotations; *name; name++)
        g_strstrip(*name);

    const guint count = g_strv_length(parsed->rotations);
    if (count != FELL_TURNS)
        fell_parsed_rule_warn(parsed, given->offset, "rotations takes %d names, not %u", FELL_TURNS,
                              count);
    return count == FELL_TURNS;
}

bool fell_parsed_rule_read(fell_parsed_rule *parsed)
{
    parsed->warned = parsed->problems ? g_hash_table_new(NULL, NULL) : NULL;
    parsed->cells = g_array_new(FALSE, FALSE, sizeof(fell_parsed_cell));
    g_array_set_clear_func(parsed->cells, release_cell);

    g_autoptr(GArray) anchors = g_array_new(FALSE, FALSE, sizeof(anchor));
    g_autoptr(GPtrArray) large_images = fell_tag_children(parsed->tag, "image");
    g_autoptr(GPtrArray) tiles = fell_tag_children(parsed->tag, "tile");
    rule_reader r = {parsed, anchors, .large_images = large_images};

    const fell_attribute *map = fell_tag_find(parsed->tag, "map");
    if (!read_rotations(parsed) || (map && !read_map(&r, map)))
        return false;
    for (size_t i = 0; i < tiles->len; i++)
        read_tile(&r, tiles->pdata[i]);

    if (r.is_past_limit)
        fell_parsed_rule_warn(parsed, parsed->tag->offset,
                              "this rule is past the limit of %d hexes, at most %d from its corner",
                              MAX_CELLS, MAX_CELL_OFFSET);
    else if (parsed->cells->len == 0 && tiles->len == 0)
        fell_parsed_rule_warn(parsed, parsed->tag->offset, "this rule has no [tile]");
    return !r.is_past_limit && parsed->cells->len > 0;
}

void fell_parsed_rule_release(fell_parsed_rule *parsed)
{
    g_array_unref(parsed->cells);
    g_strfreev(parsed->rotations);
    g_clear_pointer(&parsed->warned, g_hash_table_unref);
}

static fell_point turn_cell(fell_point at, int turn)
{
    fell_point axial = {at.y - at.x / 2, at.x};
    while (turn-- > 0)
        axial = (fell_point){axial.x + axial.y, -axial.x};
    return (fell_point){axial.y, axial.x + (axial.y - (axial.y & 1)) / 2};
}

/* The game then moves the shape near 0,0, and large images are cut by the places that result. */
void fell_parsed_rule_turn(const fell_parsed_rule *parsed, int turn, fell_point *places)
{
    fell_point min = {INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < parsed->cells->len; i++) {
        const fell_point at = g_array_index(parsed->cells, fell_parsed_cell, i).at;
        places[i] = parsed->rotations ? turn_cell(at, turn) : at;
        min =
            (fell_point){MIN(min.x, places[i].x), MIN(min.y, 2 * places[i].y + (places[i].x & 1))};
    }

    if (min.x & 1)
        min.y += min.y & 1 ? 2 * (min.x < 0) : -2 * (min.x > 0);
    const fell_point shift = {-min.x, -((min.y - 1) / 2)};

    for (size_t i = 0; parsed->rotations && i < parsed->cells->len; i++) {
        const int32_t carry = !(shift.x & 1) ? 0 : (places[i].x & 1) - (shift.x < 0);
        places[i] = (fell_point){places[i].x + shift.x, places[i].y + shift.y + carry};
    }
}

int32_t fell_base_depth(fell_point base, int turn)
{
    assert(turn >= 0 && turn < FELL_TURNS);
    const int32_t u = base.x - MIDDLE;
    const int32_t v = base.y - MIDDLE;
    const int32_t doubled[] = {2 * v, 2 * u + v, 2 * u - v};
    return ((turn < 3 ? doubled[turn] : -doubled[turn - 3]) + 2 * MIDDLE) / 2;
}
