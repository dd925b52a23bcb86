/* What a terrain's section may say. */
#include "assets/terrdb/database.h"

#include <fellmap/internal/entry.h>

#include <math.h>
#include <stddef.h>
#include <string.h>

enum {
    MAX_ID_BYTES = 48,
    MAX_RANK = 1000000,
    MAX_PIXELS = 4096,
};

const char *const fell_image_keys[2] = {"image", "hex_image"};
const char *const fell_cutting_keys[7] = {"layout", "table",  "variants", "tile_size",
                                          "at",     "margin", "spacing"};

static const char *const graphic_names[] = {"none",  "water", "shallow", "land",
                                            "river", "other", "edge"};

const char *fell_graphic_name(fell_graphic graphic)
{
    return graphic_names[graphic];
}

bool fell_is_image_key(const char *key)
{
    return g_ascii_strcasecmp(key, fell_image_keys[0]) == 0 ||
           g_ascii_strcasecmp(key, fell_image_keys[1]) == 0;
}

bool fell_is_mandatory_id(const char *id)
{
    return strcmp(id, "Edge") == 0 || strcmp(id, "Unexplored") == 0;
}

const char *fell_id_fault(const char *id)
{
    const char *name = id + (*id == '^');
    if (!*name || strlen(name) > MAX_ID_BYTES || !g_utf8_validate(id, -1, NULL))
        return "an id has 1 to 48 bytes of UTF-8, after the '^' of an overlay";
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at <= ' ' || strchr(",^*![];\"", *at))
            return "an id has no space and none of , ^ * ! [ ] ; \"; a name or a letter may";
    return g_ascii_strcasecmp(id, "Database") == 0 ||
                   g_strv_contains((const char *[]){"+", "-", "_bas", NULL}, id)
               ? "that id is reserved"
               : NULL;
}

/* These return what is wrong with a value that is not empty, or NULL. */
typedef const char *value_reader(void *field, const char *value);

static const char *read_text(void *field, const char *value)
{
    *(const char **)field = value;
    return NULL;
}

static const char *read_color(void *field, const char *value)
{
    /* A set takes any color without alpha as clear. Zero would mean that there is none. */
    static const uint32_t clear = 0x00FFFFFF;
    uint32_t *color = field;
    if (g_ascii_strcasecmp(value, "none") == 0) {
        *color = clear;
        return NULL;
    }

    value += *value == '#';
    const size_t digits = strlen(value);
    if ((digits != 6 && digits != 8) || strspn(value, "0123456789abcdefABCDEF") != digits)
        return "a color is written #rrggbb, #aarrggbb for an overlay that only tints, or none";
    *color = (uint32_t)g_ascii_strtoull(value, NULL, 16) | (digits == 6 ? 0xFF000000 : 0);
    return NULL;
}

static const char *read_type(void *field, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(graphic_names); i++) {
        if (g_ascii_strcasecmp(value, graphic_names[i]) == 0) {
            *(fell_graphic *)field = (fell_graphic)i;
            return NULL;
        }
    }
    return "a type is water, shallow, land, river, other, edge or none";
}

static const char *read_rate(void *field, const char *value)
{
    char *end;
    const double rate = *(double *)field = g_ascii_strtod(value, &end);
    return *end || !isfinite(rate) || rate < 0
               ? "a rate is a number of 0 or more, with a point for decimals"
               : NULL;
}

static const char *read_letter(void *field, const char *value)
{
    *(char *)field = *value;
    return value[1] || !g_ascii_isprint(*value) ? "a letter is one printable ASCII character"
                                                : NULL;
}

/* Leaves the field as it is if the text is no such number. */
static bool read_whole(const char *text, int32_t min, int32_t max, int32_t *field)
{
    char *end;
    const double number = g_ascii_strtod(text, &end);
    if (end == text || end[strspn(end, " \t")] || number < min || number > max ||
        number != floor(number))
        return false;
    *field = (int32_t)number;
    return true;
}

static const char *read_icons(void *field, const char *value)
{
    return read_whole(value, 2, FELL_MAX_ICONS, field) ? NULL : "the count of icons is 2 to 4096";
}

static const char *read_rank(void *field, const char *value)
{
    return read_whole(value, -MAX_RANK, MAX_RANK, field)
               ? NULL
               : "a rank is a whole number from -1000000 to 1000000";
}

static const char *read_pixels(void *field, const char *value)
{
    return read_whole(value, 0, MAX_PIXELS, field) ? NULL
                                                   : "a margin or a spacing is 0 to 4096 pixels";
}

static const char *read_size(void *field, const char *value)
{
    fell_point size;
    g_auto(GStrv) sides = g_strsplit_set(value, "xX,", 2);
    if (!read_whole(sides[0], 1, MAX_PIXELS, &size.x) ||
        !read_whole(sides[1] ? sides[1] : sides[0], 1, MAX_PIXELS, &size.y))
        return "a tile's size is 1 to 4096 pixels, as in 16 or 32x16";
    *(fell_point *)field = size;
    return NULL;
}

static const char *read_place(void *field, const char *value)
{
    fell_point *place = field;
    g_auto(GStrv) parts = g_strsplit(value, ",", 2);
    return parts[1] && read_whole(parts[0], 0, MAX_PIXELS, &place->x) &&
                   read_whole(parts[1], 0, MAX_PIXELS, &place->y)
               ? NULL
               : "a place in an atlas is a tile's column and row from 0, as in 6,0";
}

/* False if the text is neither. */
static bool read_yes_or_no(const char *text, bool *is_yes)
{
    static const char *const words[] = {"yes", "no", "true", "false", "1", "0"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            *is_yes = i % 2 == 0;
            return true;
        }
    }
    return false;
}

static const char *read_spreads(void *field, const char *value)
{
    bool spreads;
    if (!read_yes_or_no(value, &spreads))
        return "'spreads' is yes or no";
    *(bool *)field = !spreads;
    return NULL;
}

static const char *read_blocks_sight(void *field, const char *value)
{
    bool blocks;
    if (!read_yes_or_no(value, &blocks))
        return "'blocks_sight' is yes or no";
    unsigned *traits = field;
    *traits =
        blocks ? *traits | FELL_TRAIT_BLOCKS_SIGHT : *traits & ~(unsigned)FELL_TRAIT_BLOCKS_SIGHT;
    return NULL;
}

static const char *read_costs(void *field, const char *value)
{
    const char *fault = fell_costs_fault(value);
    return fault ? fault : read_text(field, value);
}

static const char *read_layout(void *field, const char *value)
{
    static char *fault;
    if (fell_is_layout(value))
        return read_text(field, value);

    if (g_once_init_enter(&fault)) {
        GString *text = g_string_new("a layout is ");
        for (size_t i = 0; fell_layout_name(i); i++)
            g_string_append_printf(text, "%s, ", fell_layout_name(i));
        g_string_append(text, "or with a table sides, blob, corners or quarters");
        g_once_init_leave(&fault, g_string_free(text, FALSE));
    }
    return fault;
}

#define TERRAIN(field) offsetof(fell_terrain_settings, terrain.field)
#define SHEET(field) offsetof(fell_terrain_settings, sheet.field)

typedef struct known_key {
    const char *name;
    int version;
    value_reader *read; /* NULL for an image, which is read when it is needed. */
    size_t offset;
} known_key;

static const known_key keys[] = {
    {"name", 1, read_text, TERRAIN(name)},
    {"description", 1, read_text, TERRAIN(description)},
    {"sisters", 1, read_text, TERRAIN(sisters)},
    {"themes", 1, read_text, TERRAIN(themes)},
    {"aliases", 1, read_text, TERRAIN(move_aliases)},
    {"buildings", 1, read_text, TERRAIN(buildings)},
    {"cut_rate", 1, read_rate, TERRAIN(cut_rate)},
    {"fill_rate", 1, read_rate, TERRAIN(fill_rate)},
    {"clearing_rate", 1, read_rate, TERRAIN(clearing_rate)},
    {"letter", 1, read_letter, TERRAIN(letter)},
    {"icons", 1, read_icons, TERRAIN(icon_count)},
    {"type", 1, read_type, TERRAIN(graphic)},
    {"color", 1, read_color, TERRAIN(color)},
    {"image", 1, NULL, 0},
    {"hex_image", 1, NULL, 0},

    {"layout", 2, read_layout, SHEET(layout)},
    {"table", 2, read_text, SHEET(table)},
    {"variants", 2, read_text, SHEET(variants)},
    {"tile_size", 2, read_size, SHEET(tile_size)},
    {"at", 2, read_place, SHEET(at)},
    {"margin", 2, read_pixels, SHEET(margin)},
    {"spacing", 2, read_pixels, SHEET(spacing)},
    {"rank", 2, read_rank, TERRAIN(rank)},
    {"base", 2, read_text, TERRAIN(base)},
    {"spreads", 2, read_spreads, TERRAIN(no_spread)},
    {"hex_sisters", 2, read_text, TERRAIN(hex_sisters)},
    {"costs", 2, read_costs, TERRAIN(costs)},
    {"blocks_sight", 2, read_blocks_sight, TERRAIN(traits)},
};

static const known_key *find_key(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_ascii_strcasecmp(name, keys[i].name) == 0)
            return &keys[i];
    return NULL;
}

const char *fell_settings_read_key(fell_terrain_settings *settings, const char *key,
                                   const char *value)
{
    const known_key *known = find_key(key);
    if (!known || !known->read || (!*value && known->read != read_text))
        return NULL;
    return known->read((char *)settings + known->offset, value);
}

fell_terrain_settings fell_section_settings(const fell_ini_section *section)
{
    fell_terrain_settings settings = {0};
    for (guint i = 0; i < section->lines->len; i++) {
        const fell_ini_line *line = section->lines->pdata[i];
        if (line->key)
            fell_settings_read_key(&settings, line->key, line->value);
    }
    return settings;
}

void fell_section_forget_cutting(fell_ini_section *section)
{
    for (size_t i = 1; i < G_N_ELEMENTS(fell_cutting_keys); i++)
        fell_ini_set(section, fell_cutting_keys[i], "");
}

const char *fell_terrain_nearest_key(const char *key)
{
    fell_suggestion suggestion = {.word = key};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        fell_suggestion_offer(&suggestion, keys[i].name);
    return suggestion.best;
}

int fell_key_version(const char *key)
{
    const known_key *found = find_key(key);
    return found ? found->version : 0;
}

int fell_database_version(const fell_database *database)
{
    const int stated = (int)g_ascii_strtod(fell_ini_get(database->head, "version"), NULL);
    for (guint i = 0; stated == 1 && i < database->ini->len; i++) {
        const fell_ini_section *section = fell_database_section(database, i);
        if (section && fell_is_layout(fell_ini_get(section, "layout")))
            return 2;
    }
    return stated;
}
