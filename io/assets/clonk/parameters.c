#include "assets/clonk/parameters.h"

#include "assets/clonk/strings.h"

#include <string.h>

enum {
    MAX_LINES = 10000
};

typedef struct parameter_reader {
    const fell_context *ctx;
    const fell_clonk_ini *ini;
    GHashTable *strings;
    GStringChunk *texts;
} parameter_reader;

/* For people to read, so it is translated and valid UTF-8. */
static const char *read_words(const parameter_reader *r, const fell_clonk_line *section,
                              const char *key)
{
    const char *text = fell_clonk_ini_text(NULL, r->ini, section, key);
    g_autoptr(GString) replaced = fell_clonk_strings_replace(r->strings, text, strlen(text));
    g_autofree char *valid = g_utf8_make_valid(replaced->str, (gssize)MIN(replaced->len, 1000));
    return g_string_chunk_insert(r->texts, valid);
}

static void read_options(const parameter_reader *r, const fell_clonk_line *section,
                         fell_scenario_parameter *parameter)
{
    g_autoptr(GPtrArray) lists = fell_clonk_ini_list(r->ini, section, "Options");
    if (lists->len == 0)
        return;

    g_autoptr(GPtrArray) lines = fell_clonk_ini_list(r->ini, lists->pdata[0], "Option");
    fell_parameter_option *options = g_new(fell_parameter_option, lines->len);
    for (guint i = 0; i < lines->len; i++)
        options[i] = (fell_parameter_option){
            read_words(r, lines->pdata[i], "Name"),
            fell_clonk_ini_number(NULL, r->ini, lines->pdata[i], "Value", 0)};
    parameter->options = options;
    parameter->option_count = lines->len;
}

static void release_parameter(void *data)
{
    g_free((void *)((fell_scenario_parameter *)data)->options);
}

fell_status fell_parameters_read(const fell_context *ctx, fell_groups *groups,
                                 const GPtrArray *listing, GStringChunk *texts, GArray **parameters,
                                 fell_error *err)
{
    *parameters = g_array_new(FALSE, FALSE, sizeof(fell_scenario_parameter));
    g_array_set_clear_func(*parameters, release_parameter);
    g_auto(fell_clonk_ini) ini = {0};
    FELL_TRY(fell_clonk_ini_read(ctx, groups, fell_listing_find(listing, "ParameterDefs.txt"), &ini,
                                 err));
    if (!ini.lines)
        return FELL_OK;
    if (ini.lines->len > MAX_LINES)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, &ini.source, 0,
                            "the file is past the limit of %d lines", MAX_LINES);

    g_autoptr(GHashTable) strings = NULL;
    FELL_TRY(fell_clonk_strings_read(ctx, groups, listing, &strings, err));
    const parameter_reader r = {ctx, &ini, strings, texts};
    if (ini.lines->len > 0 && ((const fell_clonk_line *)ini.lines->pdata[0])->is_lost)
        fell_clonk_ini_warn(ctx, &ini, ini.lines->pdata[0], "ParameterDef");

    g_autoptr(GPtrArray) sections = fell_clonk_ini_list(&ini, NULL, "ParameterDef");
    for (guint i = 0; i < sections->len; i++) {
        const fell_clonk_line *section = sections->pdata[i];
        fell_scenario_parameter parameter = {
            .id = g_string_chunk_insert(texts, fell_clonk_ini_text(ctx, &ini, section, "ID")),
            .name = read_words(&r, section, "Name"),
            .description = read_words(&r, section, "Description"),
            .value = fell_clonk_ini_number(ctx, &ini, section, "Default", 0),
            .is_score = *fell_clonk_ini_text(NULL, &ini, section, "Achievement")};
        if (!*parameter.id)
            continue;
        read_options(&r, section, &parameter);
        g_array_append_val(*parameters, parameter);
    }
    return FELL_OK;
}

fell_status fell_teams_count(const fell_context *ctx, fell_groups *groups, const GPtrArray *listing,
                             int32_t players, int32_t *teams, fell_error *err)
{
    g_auto(fell_clonk_ini) ini = {0};
    FELL_TRY(fell_clonk_ini_read(ctx, groups, fell_listing_find(listing, "Teams.txt"), &ini, err));
    const fell_clonk_line *section = fell_clonk_ini_section(NULL, &ini, "Teams");
    g_autoptr(GPtrArray) listed = fell_clonk_ini_list(&ini, section, "Team");
    const bool are_fixed = section && listed->len > 0 &&
                           !fell_clonk_ini_number(NULL, &ini, section, "AutoGenerateTeams", 0) &&
                           fell_clonk_ini_number(NULL, &ini, section, "Custom", 1);
    const bool are_random =
        g_str_has_prefix(fell_clonk_ini_text(NULL, &ini, section, "TeamDistribution"), "Random");

    *teams = are_fixed ? (int32_t)MIN((guint)players, listed->len)
                       : MIN(players, are_random ? 2 : players);
    return FELL_OK;
}
