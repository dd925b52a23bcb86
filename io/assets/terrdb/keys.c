/* What a terrain's section may say. */
#include "assets/terrdb/database.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

enum {
    MAX_ID_BYTES = 48,
    MAX_ICONS = 4096,
};

const char *const fell_image_keys[2] = {"image", "hex_image"};

static const char *const graphic_names[] = {"none",  "water", "shallow", "land",
                                            "river", "other", "edge"};

static const struct {
    const char *key;
    size_t offset;
} texts[] =
    {
        {"name", offsetof(fell_terrain, name)},
        {"description", offsetof(fell_terrain, description)},
        {"sisters", offsetof(fell_terrain, sisters)},
        {"themes", offsetof(fell_terrain, themes)},
        {"aliases", offsetof(fell_terrain, move_aliases)},
        {"buildings", offsetof(fell_terrain, buildings)},
},
  rates[] = {
      {"cut_rate", offsetof(fell_terrain, cut_rate)},
      {"fill_rate", offsetof(fell_terrain, fill_rate)},
      {"clearing_rate", offsetof(fell_terrain, clearing_rate)},
};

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

static const char *read_color(fell_terrain *terrain, const char *value)
{
    value += *value == '#';
    const size_t digits = strlen(value);
    if ((digits != 6 && digits != 8) || strspn(value, "0123456789abcdefABCDEF") != digits)
        return "a color is written #rrggbb, or #aarrggbb for an overlay that only tints";
    terrain->color = (uint32_t)g_ascii_strtoull(value, NULL, 16) | (digits == 6 ? 0xFF000000 : 0);
    return NULL;
}

static const char *read_type(fell_terrain *terrain, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(graphic_names); i++) {
        if (g_ascii_strcasecmp(value, graphic_names[i]) == 0) {
            terrain->graphic = (fell_graphic)i;
            return NULL;
        }
    }
    return "a type is water, shallow, land, river, other, edge or none";
}

const char *fell_terrain_read_key(fell_terrain *terrain, const char *key, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (g_ascii_strcasecmp(key, texts[i].key) == 0)
            memcpy((char *)terrain + texts[i].offset, &value, sizeof value);
    if (!*value)
        return NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        char *end;
        const double rate = g_ascii_strtod(value, &end);
        if (g_ascii_strcasecmp(key, rates[i].key) != 0)
            continue;
        memcpy((char *)terrain + rates[i].offset, &rate, sizeof rate);
        return *end || !isfinite(rate) || rate < 0
                   ? "a rate is a number of 0 or more, with a point for decimals"
                   : NULL;
    }

    if (g_ascii_strcasecmp(key, "letter") == 0) {
        terrain->letter = *value;
        return value[1] || !g_ascii_isprint(*value) ? "a letter is one printable ASCII character"
                                                    : NULL;
    }

    if (g_ascii_strcasecmp(key, "icons") == 0) {
        char *end;
        const double count = g_ascii_strtod(value, &end);
        const bool is_count = !*end && count >= 2 && count <= MAX_ICONS && count == floor(count);
        terrain->icon_count = is_count ? (int32_t)count : 0;
        return is_count ? NULL : "the count of icons is 2 to 4096";
    }
    if (g_ascii_strcasecmp(key, "type") == 0)
        return read_type(terrain, value);
    return g_ascii_strcasecmp(key, "color") == 0 ? read_color(terrain, value) : NULL;
}

const char *fell_terrain_nearest_key(const char *key)
{
    static const char *const others[] = {"letter", "icons", "type", "color", "image", "hex_image"};
    fell_suggestion suggestion = {.word = key};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        fell_suggestion_offer(&suggestion, texts[i].key);
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        fell_suggestion_offer(&suggestion, rates[i].key);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        fell_suggestion_offer(&suggestion, others[i]);
    return suggestion.best;
}
