#include "formats/wesnoth/scenario.h"

#include <fellmap/paint.h>
#include <fellmap/render.h>

#include <string.h>

enum {
    MAX_COLORED_SIDES = 4096,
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

static char *existing_file(const char *folder, const char *middle, const char *name)
{
    g_autofree char *path = folder ? g_build_filename(folder, middle, name, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

/* An add-on may lie anywhere, and under any name, while it is worked on. NULL if `name` is not in
 * one. */
static const char *part_inside_addon(const char *name)
{
    name += strspn(name, "~@/");
    name += g_str_has_prefix(name, "data/") ? strlen("data/") : 0;
    const bool is_inside =
        g_str_has_prefix(name, "add-ons/") || g_str_has_prefix(name, "campaigns/");
    const char *slash = is_inside ? strchr(strchr(name, '/') + 1, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

/* The add-on's own folder; for a loose scenario, the one that it lies in or that holds its
 * "scenarios". */
static char *home_of(const char *scenario)
{
    g_autofree char *folder = g_canonicalize_filename(scenario, NULL);
    char *home = g_path_get_dirname(folder);
    for (char *slash; (slash = strrchr(folder, G_DIR_SEPARATOR)) != NULL && slash != folder;) {
        const bool holds_scenarios = strcmp(slash, "/scenarios") == 0;
        *slash = '\0';
        g_autofree char *main_file =
            g_str_has_suffix(folder, "/scenarios") ? NULL : existing_file(folder, "", "_main.cfg");
        if (main_file || holds_scenarios) {
            g_free(home);
            return g_steal_pointer(&folder);
        }
    }
    return home;
}

static char *find_named_file(const char *scenario, const char *name, const char *data)
{
    if (strstr(name, ".."))
        return NULL;
    const char *inside = part_inside_addon(name);
    g_autofree char *home = home_of(scenario);
    g_autofree char *here = g_path_get_dirname(scenario);
    const char *const places[][3] = {
        {inside ? home : NULL, "", inside},
        {data, "", name},
        {home, "maps", name},
        {home, "", name},
        {here, "", name},
    };
    char *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !found; i++)
        found = existing_file(places[i][0], places[i][1], places[i][2]);
    return found;
}

fell_status fell_scenario_follow(const fell_walk *walk, const char *data, char **path,
                                 fell_error *err)
{
    const bool is_data = fell_walk_is(walk, "map_data");
    g_autofree char *value =
        walk->kind == FELL_MENTION_VALUE &&
                (is_data || fell_walk_is(walk, "map_file") || fell_walk_is(walk, "mask_file"))
            ? fell_walk_value(walk)
            : NULL;
    char *name = value ? g_strstrip(value) : NULL;
    *path = NULL;
    if (name && is_data && *name == '"' && !strchr(name + 1, '"'))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, walk->source, walk->value,
                            "this string is never closed");

    if (name && is_data && *name == '{' && g_str_has_suffix(name, "}")) {
        name[strlen(name) - 1] = '\0';
        name++;
    } else if (is_data) {
        return FELL_OK;
    }
    if (!name || !*name || strpbrk(name, is_data ? "{$ " : "{$") || (is_data && !strchr(name, '/')))
        return FELL_OK;

    *path = find_named_file(walk->source->name, name, data);
    if (!*path)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, walk->source, walk->value,
                            "there is no such file in the add-on%s", data ? " or in the game" : "");
    return FELL_OK;
}

fell_status fell_scenario_find_map(fell_walk *walk, const char *data, char **path, fell_error *err)
{
    const fell_source *source = walk->source;
    *path = NULL;
    while (fell_walk_next(walk)) {
        if (fell_walk_is(walk, "map_data") && fell_scenario_at_rows(walk))
            return FELL_OK;
        if (fell_walk_is(walk, "map_generation") || fell_walk_is(walk, "scenario_generation"))
            return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, walk->start,
                                "this scenario has no map of its own: the game generates one");
        if ((!fell_walk_is(walk, "map_data") && !fell_walk_is(walk, "map_file")) ||
            walk->value == walk->value_end)
            continue;
        FELL_TRY(fell_scenario_follow(walk, data, path, err));
        if (*path)
            return FELL_OK;
        return FELL_FAIL_AT(
            err, FELL_ERROR_INPUT, source, walk->value,
            "this map comes from a macro or a variable; name the map's own file instead");
    }

    fell_error_set(err, FELL_ERROR_INPUT, "this is no map: it has neither map_data nor map_file");
    fell_error_set_file(err, source->name);
    if (strstr(source->text, "[scenario]") || strstr(source->text, "[multiplayer]"))
        fell_error_hint(err, "if a macro gives the map, name the map's own file instead");
    return FELL_ERROR_INPUT;
}

/* 0 if it is no color. A [color_range] lists its main color first. */
static uint32_t parse_color(const char *text)
{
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
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (strcmp(text, named[i].name) == 0)
            return 0xFF000000 | named[i].color;
    if (strspn(text, "0123456789abcdefABCDEF") == 6)
        return 0xFF000000 | (uint32_t)g_ascii_strtoull(text, NULL, 16);

    g_auto(GStrv) parts = g_strsplit(text, ",", 4);
    uint32_t color = 0xFF;
    for (size_t i = 0; i < 3 && g_strv_length(parts) >= 3; i++)
        color = color << 8 | (uint8_t)g_ascii_strtoull(parts[i], NULL, 10);
    return color != 0xFF              ? color
           : fell_location_side(text) ? fell_side_color(fell_location_side(text))
                                      : 0;
}

GArray *fell_scenario_side_colors(const fell_source *source)
{
    g_autoptr(GPtrArray) side_colors = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *name = NULL;
    g_autofree char *color = NULL;
    int32_t side = 0;
    for (fell_walk walk = {.source = source}; fell_walk_next(&walk);) {
        const bool in_side = strcmp(fell_walk_tag(&walk, 0), "side") == 0;
        if (!in_side && strcmp(fell_walk_tag(&walk, 0), "color_range") != 0)
            continue;
        char **wanted =
            fell_walk_is(&walk, in_side ? "side" : "id") ? &name
            : fell_walk_is(&walk, in_side ? "color" : "rgb") || fell_walk_is(&walk, "colour")
                ? &color
                : NULL;
        if (wanted) {
            g_free(*wanted);
            *wanted = fell_walk_value(&walk);
        }
        if (walk.kind != FELL_MENTION_CLOSE)
            continue;
        if (in_side)
            side = name && fell_location_side(name) ? fell_location_side(name) : side + 1;
        if (in_side && side <= MAX_COLORED_SIDES && color) {
            g_ptr_array_set_size(side_colors, MAX((int)side_colors->len, side));
            g_free(side_colors->pdata[side - 1]);
            side_colors->pdata[side - 1] = g_steal_pointer(&color);
        } else if (!in_side && name && color) {
            g_hash_table_replace(ranges, g_steal_pointer(&name), g_steal_pointer(&color));
        }
        g_clear_pointer(&name, g_free);
        g_clear_pointer(&color, g_free);
    }

    GArray *colors = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < side_colors->len; i++) {
        const char *own =
            side_colors->pdata[i] ? g_hash_table_lookup(ranges, side_colors->pdata[i]) : "";
        const uint32_t found = parse_color(own ? own : side_colors->pdata[i]);
        g_array_append_val(colors, found);
    }
    return colors;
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
