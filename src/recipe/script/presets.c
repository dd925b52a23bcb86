#include "recipe/script/presets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "SCENPAR_"

static size_t name_size(const char *preset)
{
    return strcspn(preset, "=");
}

static bool is_for(const char *preset, const fell_script_parameter *parameter)
{
    preset += strncmp(preset, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0;
    return name_size(preset) == strlen(parameter->id) &&
           strncmp(preset, parameter->id, name_size(preset)) == 0;
}

static const char *text_of(const char *preset)
{
    const char *sign = strchr(preset, '=');
    return sign ? sign + 1 : "";
}

static bool parse_number(const char *text, fell_value *value)
{
    char *end;
    const long long number = strtoll(text, &end, 10);
    const bool is_int = *text && !*end && number >= INT32_MIN && number <= INT32_MAX;
    if (is_int)
        *value = fell_int((int32_t)number);
    else if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        *value = fell_bool(*text == 't');
    else
        *value = FELL_NIL;
    return *value != FELL_NIL || strcmp(text, "nil") == 0;
}

fell_status fell_presets_choose(const fell_script_set *set, const fell_script_parameter *parameter,
                                fell_parameter_name *name, int32_t *value, fell_error *err)
{
    snprintf(name->text, sizeof name->text, PREFIX "%s", parameter->id);
    *value = parameter->value;
    for (const char *const *preset = set->presets; preset && *preset; preset++) {
        fell_value chosen;
        if (!is_for(*preset, parameter))
            continue;
        if (!parse_number(text_of(*preset), &chosen))
            return FELL_FAIL(err, FELL_ERROR_INPUT,
                             "the parameter %s takes a whole number, not '%s'", parameter->id,
                             text_of(*preset));
        *value = fell_number(chosen);
    }
    return FELL_OK;
}

static bool can_be_preset(const fell_script_symbol *symbol)
{
    return symbol && symbol->unit && symbol->kind != FELL_SYMBOL_DEFINITION;
}

static fell_status refuse_name(const fell_program *program, const char *preset, fell_error *err)
{
    const fell_script_set *set = program->desc.set;
    fell_parameter_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)name_size(preset), preset);
    fell_suggestion suggestion = {.word = name.text};
    char all[200] = "";
    for (size_t i = 0; i < set->parameter_count; i++) {
        fell_suggestion_offer(&suggestion, set->parameters[i].id);
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", i ? ", " : "",
                 set->parameters[i].id);
    }
    for (size_t i = 0; i < program->heap.strings.list.count; i++)
        if (can_be_preset(
                fell_program_find_symbol(program, fell_reference(FELL_TYPE_STRING, i), NULL)))
            fell_suggestion_offer(&suggestion, program->heap.strings.list.items[i].text);

    fell_error_set(err, FELL_ERROR_INPUT, "the scenario has no parameter and no static '%s'",
                   name.text);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    else if (*all)
        fell_error_hint(err, "its parameters are %s", all);
    return FELL_ERROR_INPUT;
}

static fell_status apply(fell_program *program, const char *preset, fell_error *err)
{
    if (!strchr(preset, '='))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a value is written NAME=VALUE, not '%s'", preset);
    for (size_t i = 0; i < program->desc.set->parameter_count; i++)
        if (is_for(preset, &program->desc.set->parameters[i]))
            return FELL_OK;

    fell_script_symbol *symbol = fell_program_find_symbol(
        program, fell_script_heap_find_string(&program->heap, preset, name_size(preset)), NULL);
    if (!can_be_preset(symbol))
        return refuse_name(program, preset, err);

    /* Anything else is a string, whose quotes may be left out. */
    const char *text = text_of(preset);
    const size_t size = strlen(text);
    const size_t quotes = size >= 2 && *text == '"' && text[size - 1] == '"';
    fell_value *value = &symbol->values[FELL_WHEN_COMPILED];
    if (!parse_number(text, value))
        FELL_TRY(
            fell_script_heap_string(&program->heap, text + quotes, size - 2 * quotes, value, err));

    symbol->readiness[FELL_WHEN_COMPILED] = FELL_READY;
    if (symbol->kind == FELL_SYMBOL_CONSTANT)
        symbol->kind = FELL_SYMBOL_FIXED;
    return FELL_OK;
}

fell_status fell_presets_apply(fell_program *program, fell_error *err)
{
    for (const char *const *preset = program->desc.set->presets; preset && *preset; preset++)
        FELL_TRY(apply(program, *preset, err));
    return FELL_OK;
}
