#include "assets/wesnoth/scenario/sides.h"

#include <fellmap/paint.h>
#include <fellmap/render.h>

#include <string.h>

enum {
    MAX_SIDES = 4096
};

static const struct {
    const char *name;
    uint32_t color;
} named[] = {
    {"red", 0xFF0000},          {"lightred", 0xD1620D},    {"darkred", 0x8A0808},
    {"blue", 0x2E419B},         {"lightblue", 0x00A4FF},   {"darkblue", 0x0E2270},
    {"green", 0x62B664},        {"brightgreen", 0x8CFF00}, {"purple", 0x93009D},
    {"black", 0x5A5A5A},        {"brown", 0x945027},       {"orange", 0xFF7E00},
    {"brightorange", 0xFFC600}, {"white", 0xE1E1E1},       {"teal", 0x30CBC0},
    {"gold", 0xFFF35A},
};

GPtrArray *fell_wml_scenario_sides(const fell_wml_scenario *scenario)
{
    GPtrArray *sides = g_ptr_array_new();
    int32_t side = 0;
    for (fell_tag *tag = scenario->tag->first_child; tag; tag = tag->next) {
        if (!fell_tag_is(tag, "side"))
            continue;
        const int32_t stated = fell_location_side(fell_tag_text(tag, "side"));
        side = MIN(stated ? stated : side + 1, MAX_SIDES + 1);
        if (side > MAX_SIDES)
            continue;
        g_ptr_array_set_size(sides, MAX((int)sides->len, side));
        sides->pdata[side - 1] = tag;
    }
    return sides;
}

/* A [color_range] lists its main color first. */
uint32_t fell_wml_color(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (strcmp(text, named[i].name) == 0)
            return 0xFF000000 | named[i].color;
    if (strspn(text, "0123456789abcdefABCDEF") == 6)
        return 0xFF000000 | (uint32_t)g_ascii_strtoull(text, NULL, 16);

    g_auto(GStrv) parts = g_strsplit(text, ",", 4);
    if (g_strv_length(parts) < 3)
        return fell_location_side(text) ? fell_side_color(fell_location_side(text)) : 0;
    uint32_t color = 0xFF;
    for (size_t i = 0; i < 3; i++)
        color = color << 8 | (uint8_t)g_ascii_strtoull(parts[i], NULL, 10);
    return color;
}

static const char *color_of(const fell_tag *side)
{
    return !side ? "" : fell_tag_text(side, fell_tag_find(side, "color") ? "color" : "colour");
}

static void add_ranges(GHashTable *ranges, const fell_tag *parent)
{
    for (const fell_tag *tag = parent->first_child; tag; tag = tag->next)
        if (fell_tag_is(tag, "color_range"))
            g_hash_table_insert(ranges, (void *)fell_tag_text(tag, "id"),
                                (void *)fell_tag_text(tag, "rgb"));
}

GArray *fell_wml_scenario_side_colors(const fell_wml_scenario *scenario)
{
    g_autoptr(GHashTable) ranges = g_hash_table_new(g_str_hash, g_str_equal);
    add_ranges(ranges, fell_tree_root(&scenario->build->tree));
    add_ranges(ranges, scenario->tag);

    g_autoptr(GPtrArray) sides = fell_wml_scenario_sides(scenario);
    GArray *colors = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < sides->len; i++) {
        const char *name = color_of(sides->pdata[i]);
        const char *own = *name ? g_hash_table_lookup(ranges, name) : NULL;
        const uint32_t color = fell_wml_color(own ? own : name);
        g_array_append_val(colors, color);
    }
    return colors;
}

char *fell_side_range(const fell_tag *tag, int32_t side)
{
    const char *name = color_of(tag);
    if (*name && !fell_location_side(name) && !strpbrk(name, "$,()~"))
        return g_strdup(name);

    const uint32_t stated = fell_wml_color(name);
    const uint32_t color = (stated ? stated : fell_side_color(side)) & 0xFFFFFF;
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i].color == color)
            return g_strdup(named[i].name);
    return g_strdup_printf("%06X,FFFFFF,000000", color);
}
