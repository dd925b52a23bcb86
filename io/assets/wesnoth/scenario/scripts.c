#include "assets/wesnoth/scenario/scripts.h"

#include <string.h>

typedef enum sign {
    SIGN_IN_LUA,
    SIGN_IN_FORMULA,
    SIGN_IN_WML,
    SIGN_OF_LUA_FILE,
    SIGN_COUNT
} sign;

/* A coordinate that is set to a number, or compared with one. */
#define COMPARED "(?<![\\w$])(\\w+_)?[xy][12]?\\s*(=|==|[~!<>]=|[<>])\\s*[\"']?[1-9]"

static const GRegex *regex_for(sign which)
{
    static const char *const patterns[SIGN_COUNT] = {
        [SIGN_IN_LUA] = "(?m)--.*$(*SKIP)(*FAIL)|" COMPARED
                        "|(?<![\\w.])[1-9]\\d{0,2}\\s*,\\s*[1-9]\\d{0,2}(?![\\w.])",
        [SIGN_IN_FORMULA] = COMPARED "|\\bloc\\s*\\(\\s*\\d",
        [SIGN_IN_WML] =
            "(?m)#.*$(*SKIP)(*FAIL)|" COMPARED "|\\{[^{}]*\\s\\(?\\d[\\d,-]*\\)?\\s+\\(?\\d",
        [SIGN_OF_LUA_FILE] = "[~\\w][\\w/.-]*/[\\w.-]+",
    };
    static GRegex *compiled[SIGN_COUNT];
    if (g_once_init_enter(&compiled[which]))
        g_once_init_leave(&compiled[which],
                          g_regex_new(patterns[which], G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return compiled[which];
}

static bool shows(sign which, const char *text, size_t length)
{
    return g_regex_match_full(regex_for(which), text, (gssize)length, 0, 0, NULL, NULL);
}

/* For the add-on's own files that the code names, as require and dofile do. */
static bool loads_positions(const fell_wml_scenario *scenario, const char *code)
{
    const fell_addon *addon = scenario->build->addon;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex_for(SIGN_OF_LUA_FILE), code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *named = g_match_info_fetch(match, 0);
        g_autofree char *name =
            g_strconcat(named, g_str_has_suffix(named, ".lua") ? "" : ".lua", NULL);
        g_autofree char *path =
            fell_wml_files_find(fell_addon_files(addon), scenario->file->name, name);
        const fell_source *source;
        if (path && fell_addon_owns(addon, path) &&
            fell_wml_files_read(NULL, fell_addon_files(addon), path, &source, NULL) == FELL_OK &&
            shows(SIGN_IN_LUA, source->text, source->size))
            return true;
    }
    return false;
}

const char *fell_script_find_positions(const fell_wml_scenario *scenario, const fell_tag *tag,
                                       const fell_attribute *attribute)
{
    static const char *const lua_keys[] = {"code", "engine_code", "location", NULL};
    static const char *const formula_keys[] = {"formula",    "loop_formula", "filter_formula",
                                               "evaluation", "action",       "execution",
                                               "move",       "guard_loc",    NULL};
    const char *value = attribute->value;
    if (g_strv_contains(formula_keys, attribute->key) || fell_tag_is(tag, "vars"))
        return shows(SIGN_IN_FORMULA, value, strlen(value))
                   ? "this formula names places by their numbers"
                   : NULL;
    if (!g_strv_contains(lua_keys, attribute->key))
        return NULL;
    if (shows(SIGN_IN_LUA, value, strlen(value)))
        return "this Lua may name places by their numbers";
    return loads_positions(scenario, value)
               ? "the Lua that this loads may name places by their numbers"
               : NULL;
}

bool fell_slice_has_positions(fell_slice text)
{
    return shows(SIGN_IN_WML, text.source->text + text.start, text.end - text.start);
}
