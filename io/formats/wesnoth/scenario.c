#include "formats/wesnoth/scenario.h"

#include <fellmap/paint.h>
#include <fellmap/render.h>

#include <string.h>

enum {
    SIDES_THE_GAME_COLORS = 9,
};

bool fell_scenario_at_rows(const fell_walk *walk)
{
    const char *value = walk->source->text + walk->value;
    const size_t size = walk->value_end - walk->value;
    const bool is_mask =
        fell_walk_is(walk, "mask") && strcmp(fell_walk_tag(walk, 0), "terrain_mask") == 0;
    return (fell_walk_is(walk, "map_data") || is_mask) && walk->quoted &&
           strspn(value, " \t\r\n") < size && !memchr(value, '{', size) &&
           !memchr(value, '$', size);
}

static void append_side(GString *out, int32_t side)
{
    g_string_append_printf(
        out,
        "\n    [side]\n        side=%d\n        controller=human\n        canrecruit=yes\n"
        "        team_name=team%d\n        fog=yes\n",
        side, side);
    if (side <= SIDES_THE_GAME_COLORS) {
        g_string_append(out, "    [/side]\n");
        return;
    }

    /* The range gives the main color, the lightest, the darkest and that on the minimap. */
    const unsigned color = fell_side_color(side) & 0xFFFFFF;
    g_string_append_printf(
        out,
        "        color=side%d\n    [/side]\n    [color_range]\n        id=side%d\n"
        "        name=\"Side %d\"\n        rgb=%06X,FFFFFF,000000,%06X\n    [/color_range]\n",
        side, side, side, color, color);
}

char *fell_wml_identifier(const char *name, bool keeps_dashes)
{
    GString *id = g_string_new(NULL);
    for (const char *at = name; *at;) {
        const gunichar c = g_utf8_get_char_validated(at, -1);
        const bool is_valid = g_unichar_validate(c);
        if (is_valid && (g_unichar_isalnum(c) || g_unichar_ismark(c) || (c == '-' && keeps_dashes)))
            g_string_append_unichar(id, c);
        else if (c < 128)
            g_string_append_c(id, '_');
        else
            g_string_append_printf(id, "_%x", is_valid ? c : (unsigned char)*at);
        at = is_valid ? g_utf8_next_char(at) : at + 1;
    }
    return g_string_free(id, FALSE);
}

int32_t fell_view_count_sides(const fell_view *view)
{
    size_t count;
    int32_t last = 0;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        last += fell_location_side(at->name) == last + 1;
    return last;
}

void fell_scenario_append(GString *out, const char *id, const char *name, int32_t sides,
                          const char *map_line)
{
    g_autofree char *plain_id = fell_wml_identifier(id, false);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    g_string_append_printf(out, "[multiplayer]\n    id=%s\n    name=", plain_id);
    fell_wml_append_string(out, g_strdelimit(valid_name, "_", ' '));
    g_string_append_printf(
        out, "\n    %s\n\n    {DEFAULT_SCHEDULE}\n    {DEFAULT_MUSIC_PLAYLIST}\n", map_line);

    for (int32_t side = 1; side <= sides; side++)
        append_side(out, side);
    g_string_append(out, "[/multiplayer]\n");
}
