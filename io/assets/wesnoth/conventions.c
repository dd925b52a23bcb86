#include "assets/wesnoth/conventions.h"

#include "assets/wesnoth/builtin.h"
#include "assets/wesnoth/eras.h"

#include <fellmap/internal/error.h>

static const fell_synonym synonyms[] = {
    {"Grass", "Gg"},      {"Water", "Wo"},       {"Shallow", "Ww"},    {"River", "Ww"},
    {"Lake", "Ww"},       {"Canal", "Ww"},       {"Beach", "Ds"},      {"Farmland", "Rb^Gvs"},
    {"Forest", "Gs^Fms"}, {"Hills", "Hh"},       {"Mountains", "Mm"},  {"Peaks", "Ms"},
    {"Swamp", "Ss"},      {"Desert", "Dd"},      {"Snow", "Aa"},       {"Road", "Re"},
    {"Track", "Rd"},      {"Bridge", "^Bw"},     {"Village", "Gg^Vh"}, {"Castle", "Ch"},
    {"Keep", "Kh"},       {"Bedrock", "Xu"},     {"Cave", "Uu"},       {"Dirt", "Rb"},
    {"Lava", "Ql"},       {"Edge", "_off^_usr"}, {"^Road", "Re"},      {"^Track", "Rd"},
    {"^Bridge", "^Bw"},   {"^Trees", "^Fds"},    {"^Village", "^Vh"},  {"Steppe", "Gd"},
    {"Tundra", "Gll"},    {NULL, NULL},
};

static const char *version_with(const fell_terrain_set *set, const fell_palette_entry *entry)
{
    const fell_entry_text overlay =
        fell_entry_join(&(fell_palette_entry){.overlay = entry->overlay});
    const char *const layers[] = {entry->terrain, overlay.text};
    const char *version = NULL;
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        if (!*layers[i] || fell_terrain_set_find(set, layers[i]))
            continue;
        if (!(version = fell_builtin_version_with(layers[i])))
            return NULL;
    }
    return version;
}

static void advise(const fell_terrain_set *set, const fell_palette_entry *entry,
                   fell_error *problem)
{
    const bool is_unknown = problem->code == FELL_CODE_UNKNOWN_TERRAIN;
    const char *layered =
        *entry->overlay ? NULL : fell_spelling_now(fell_unlayered_codes, entry->terrain);
    fell_entry_text renamed;

    if (fell_entry_rename(set, entry, true, &renamed)) {
        fell_error_advise(problem,
                          is_unknown ? FELL_HINT_UPGRADE_CODE : FELL_HINT_UPGRADE_DEPRECATED,
                          "it is '%s' now", renamed.text);
        fell_error_add_value(problem, "terrain", "%s", renamed.text);
    } else if (layered) {
        fell_error_advise(
            problem, FELL_HINT_UPGRADE_UNLAYERED,
            "did you mean '%s'? If the whole map is from 1.3.1, read it as wesnoth-1.3.1", layered);
        fell_error_add_value(problem, "terrain", "%s", layered);
    } else if (is_unknown && !*problem->hint) {
        fell_error_advise(problem, FELL_HINT_NAME_ADDON,
                          "if an add-on defines it, use that add-on's terrain");
    }
}

const fell_conventions fell_wesnoth_conventions = {
    .game = FELL_WESNOTH,
    .grid = FELL_GRID_HEX,
    .ground = "Gg",
    .water = "Ww",
    .off_map = "_off^_usr",
    .transparent = "_f",
    .synonyms = synonyms,
    .rename = fell_entry_rename,
    .version_with = version_with,
    .advise = advise,
};
