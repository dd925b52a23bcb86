/* What a script can learn of the game before its map exists. */
#include "base/text.h"
#include "recipe/script/machine.h"

#include <stdlib.h>
#include <string.h>

static fell_status zero(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)m;
    (void)arguments;
    *result = fell_int(0);
    return FELL_OK;
}

static fell_status never(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)m;
    (void)arguments;
    *result = FELL_FALSE;
    return FELL_OK;
}

static fell_status count_players(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)arguments;
    *result = fell_int(m->program->desc.set->players);
    return FELL_OK;
}

static fell_status count_teams(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)arguments;
    *result = fell_int(m->program->desc.set->teams);
    return FELL_OK;
}

/* NULL if no material has that number. */
static const char *material_at(const fell_machine *m, int32_t number)
{
    const fell_script_hooks *hooks = m->program->desc.set->hooks;
    return hooks && number >= 0 ? hooks->material_at(hooks->user, (size_t)number) : NULL;
}

static fell_status material_number(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    *result = fell_int(-1);
    int32_t number = 0;
    for (const char *name; arguments[0] != FELL_NIL && (name = material_at(m, number)); number++)
        if (fell_same_in_any_case(name, fell_script_heap_text(m->heap, arguments[0])->text))
            *result = fell_int(number);
    return fell_machine_charge(m, (size_t)number);
}

static fell_status material_name(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const char *name = material_at(m, fell_number(arguments[0]));
    return name ? fell_script_heap_string(m->heap, name, strlen(name), result, m->err) : FELL_OK;
}

/* `field` picks one of the numbers that commas set apart. */
static fell_status read_setting(fell_machine *m, const char *material, const fell_value *arguments,
                                int32_t field, fell_value *result)
{
    const fell_script_hooks *hooks = m->program->desc.set->hooks;
    const char *key =
        arguments[0] == FELL_NIL ? "" : fell_script_heap_text(m->heap, arguments[0])->text;
    const char *section =
        arguments[1] == FELL_NIL ? NULL : fell_script_heap_text(m->heap, arguments[1])->text;
    const fell_clonk_setting setting =
        hooks ? hooks->setting(hooks->user, material, section, key) : (fell_clonk_setting){0};
    const char *text = setting.text;
    for (; text && field > 0; field--)
        text = strchr(text, ',') ? strchr(text, ',') + 1 : NULL;
    if (!text)
        return FELL_FAIL(
            m->err, FELL_ERROR_INPUT,
            "fellmap does not know the game's default for %s, which %s%s does not give", key,
            material ? "the material " : "Scenario.txt", material ? material : "");

    FELL_TRY(fell_machine_charge(m, FELL_WORK_IN_A_STEP * 16));
    if (setting.type == FELL_SETTING_TEXT)
        return fell_script_heap_string(m->heap, text, strlen(text), result, m->err);

    const int32_t number = (int32_t)strtoll(text, NULL, 10);
    *result = setting.type == FELL_SETTING_FLAG ? fell_bool(number || strcmp(text, "true") == 0)
                                                : fell_int(number);
    return FELL_OK;
}

static fell_status material_value(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const char *material = material_at(m, fell_number(arguments[2]));
    return material ? read_setting(m, material, arguments, fell_number(arguments[3]), result)
                    : FELL_OK;
}

static fell_status scenario_value(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return read_setting(m, NULL, arguments, fell_number(arguments[2]), result);
}

const fell_builtin fell_game_functions[] = {
    {"FrameCounter", "", true, zero},
    {"GetMaterialVal", "ssii", false, material_value},
    {"GetPlayerCount", "i", true, zero},
    {"GetScenarioVal", "ssi", false, scenario_value},
    {"GetStartupPlayerCount", "", true, count_players},
    {"GetStartupTeamCount", "", true, count_teams},
    {"IsEditor", "", true, never},
    {"IsNetwork", "", true, never},
    {"LandscapeHeight", "", true, zero},
    {"LandscapeWidth", "", true, zero},
    {"Material", "s", true, material_number},
    {"MaterialName", "i", false, material_name},
    {0},
};
