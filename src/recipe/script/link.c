/* Enters the declarations of all scripts as the game does, where a later one replaces an earlier.
 */
#include "recipe/script/program.h"

#include "recipe/script/presets.h"

#include <string.h>

enum {
    MAX_WARNINGS = 100,
    MAX_INCLUDE_DEPTH = 100,
};

static const struct {
    const char *name;
    int32_t value;
} engine_constants[] = {
    {"C4M_Background", 0},
    {"C4M_Liquid", 25},
    {"C4M_SemiSolid", 25},
    {"C4M_Solid", 50},
    {"C4M_Vehicle", 100},
    {"C4PT_User", 1},
    {"C4PT_Script", 2},
    {"C4V_Nil", 0},
    {"C4V_Int", 1},
    {"C4V_Bool", 2},
    {"C4V_PropList", 3},
    {"C4V_String", 4},
    {"C4V_Array", 5},
    {"C4V_Function", 6},
    {"C4V_C4Object", 11},
    {"C4V_Def", 12},
    {"C4V_Effect", 13},
    {"CNAT_None", 0},
    {"CNAT_Left", 1},
    {"CNAT_Right", 2},
    {"CNAT_Top", 4},
    {"CNAT_Bottom", 8},
    {"CNAT_Center", 16},
    {"COMD_None", -1},
    {"COMD_Stop", 0},
    {"COMD_Up", 1},
    {"COMD_UpRight", 2},
    {"COMD_Right", 3},
    {"COMD_DownRight", 4},
    {"COMD_Down", 5},
    {"COMD_DownLeft", 6},
    {"COMD_Left", 7},
    {"COMD_UpLeft", 8},
    {"DIR_Left", 0},
    {"DIR_Right", 1},
    {"NO_OWNER", -1},
    {"Regex_CaseInsensitive", 1},
    {"Regex_FirstOnly", 2},
#define FELL_MAPALGO(name, constant, number) {"MAPALGO_" name, number},
#include "recipe/script/algorithms.def"
#undef FELL_MAPALGO
};

typedef struct linker {
    fell_program *program;
    fell_error *err;
} linker;

/* The scripts that fill one host, in order. */
typedef FELL_ARRAY(const fell_script_unit *) unit_list;

bool fell_program_may_warn(fell_program *program)
{
    return program->warnings++ < MAX_WARNINGS;
}

void fell_program_warn(fell_program *program, fell_lexeme place, const char *format, ...)
{
    if (!fell_program_may_warn(program))
        return;

    fell_error warning;
    va_list args;
    va_start(args, format);
    fell_error_vset(&warning, FELL_OK, format, args);
    va_end(args);
    fell_error_locate(&warning, place.source, place.offset);
    fell_context_warn(program->ctx, &warning);
}

fell_script_symbol *fell_program_find_symbol(const fell_program *program, fell_value name,
                                             size_t *index)
{
    const size_t number = (size_t)fell_table_get(&program->symbols_by_name, name);
    if (number && index)
        *index = number - 1;
    return number ? program->symbols.items[number - 1] : NULL;
}

fell_value fell_program_find_function(const fell_program *program, fell_value host,
                                      const char *name)
{
    fell_value found;
    fell_script_heap_get(&program->heap, host,
                         fell_script_heap_find_string(&program->heap, name, strlen(name)), &found);
    return fell_type_of(found) == FELL_TYPE_FUNCTION ? found : FELL_NIL;
}

fell_status fell_program_add_function(fell_program *program, fell_function function,
                                      fell_value *value, fell_error *err)
{
    const fell_allocator *allocator = &program->heap.allocator;
    fell_function *copy = FELL_RESERVE(allocator, &program->functions, 1)
                              ? fell_alloc(allocator, 1, sizeof *copy)
                              : NULL;
    if (!copy)
        return FELL_FAIL_MEMORY(err);

    *copy = function;
    *value = fell_reference(FELL_TYPE_FUNCTION, program->functions.count);
    program->functions.items[program->functions.count++] = copy;
    return FELL_OK;
}

/* A `name` of nil leaves it without one. */
static fell_status add_symbol(const linker *l, fell_value name, fell_script_symbol symbol)
{
    fell_program *program = l->program;
    const fell_allocator *allocator = &program->heap.allocator;
    const bool has_room = FELL_RESERVE(allocator, &program->symbols, 1) &&
                          fell_table_reserve(&program->symbols_by_name, allocator, 1);
    fell_script_symbol *copy = has_room ? fell_alloc(allocator, 1, sizeof *copy) : NULL;
    if (!copy)
        return FELL_FAIL_MEMORY(l->err);

    *copy = symbol;
    program->symbols.items[program->symbols.count++] = copy;
    if (name != FELL_NIL)
        fell_table_set(&program->symbols_by_name, name, program->symbols.count);
    return FELL_OK;
}

static fell_status add_value(const linker *l, const char *name, fell_symbol_kind kind,
                             fell_value value)
{
    fell_value string;
    FELL_TRY(fell_script_heap_string(&l->program->heap, name, strlen(name), &string, l->err));
    return add_symbol(l, string,
                      (fell_script_symbol){.kind = kind,
                                           .values[FELL_WHEN_COMPILED] = value,
                                           .readiness[FELL_WHEN_COMPILED] = FELL_READY});
}

static fell_status name_of(const linker *l, fell_lexeme token, fell_value *name)
{
    return fell_script_heap_string(&l->program->heap, fell_lexeme_text(token), token.size, name,
                                   l->err);
}

static fell_status enter_function(const linker *l, fell_value host, fell_function function)
{
    fell_script_heap *heap = &l->program->heap;
    fell_value value;
    fell_script_heap_get_own(heap, host, function.name, &function.replaced);
    FELL_TRY(fell_program_add_function(l->program, function, &value, l->err));
    return fell_script_heap_put(heap, host, function.name, value, l->err);
}

static fell_status enter_builtins(const linker *l, fell_value host, const fell_builtin *builtins)
{
    for (const fell_builtin *at = builtins; at && at->name; at++) {
        fell_function function = {.builtin = at, .host = host};
        FELL_TRY(fell_script_heap_string(&l->program->heap, at->name, strlen(at->name),
                                         &function.name, l->err));
        FELL_TRY(enter_function(l, host, function));
    }
    return FELL_OK;
}

static fell_status enter_declared_function(const linker *l, const fell_script_unit *unit,
                                           const fell_declaration *declaration, fell_value host)
{
    const fell_program *program = l->program;
    fell_function function = {.unit = unit,
                              .offset = declaration->offset + declaration->size,
                              .host = host,
                              .is_global = declaration->kind == FELL_DECLARES_GLOBAL_FUNCTION,
                              .is_label = declaration->kind == FELL_DECLARES_LABEL};
    /* Only OpenClonk hides the rest of a script from its global functions. */
    if (function.is_global && program->desc.engine != FELL_ENGINE_OPENCLONK)
        function.host = program->scenario_host;
    FELL_TRY(name_of(l, fell_declaration_name(unit->script, declaration), &function.name));
    return enter_function(l, host, function);
}

static fell_status enter_local(const linker *l, const fell_script_unit *unit, fell_lexeme token,
                               fell_value host)
{
    fell_program *program = l->program;
    fell_value name;
    FELL_TRY(name_of(l, token, &name));
    if (!fell_lexeme_is(fell_lexeme_next(token), "=") &&
        fell_script_heap_get_own(&program->heap, host, name, &(fell_value){0}))
        return FELL_OK;

    const fell_value pending = fell_reference(FELL_TYPE_PENDING, program->symbols.count);
    FELL_TRY(add_symbol(
        l, FELL_NIL,
        (fell_script_symbol){
            .kind = FELL_SYMBOL_LOCAL, .unit = unit, .offset = token.offset, .host = host}));
    return fell_script_heap_put(&program->heap, host, name, pending, l->err);
}

static size_t count_declarations(const fell_script_unit *unit)
{
    return unit->script ? unit->script->declarations.count : 0;
}

static fell_status enter_members(const linker *l, const fell_script_unit *unit, fell_value host)
{
    for (size_t i = 0; i < count_declarations(unit); i++) {
        const fell_declaration *declaration = &unit->script->declarations.items[i];
        if (declaration->kind == FELL_DECLARES_FUNCTION || declaration->kind == FELL_DECLARES_LABEL)
            FELL_TRY(enter_declared_function(l, unit, declaration, host));
        else if (declaration->kind == FELL_DECLARES_LOCAL)
            FELL_TRY(enter_local(l, unit, fell_declaration_name(unit->script, declaration), host));
    }
    return FELL_OK;
}

static bool appends_to(const fell_script_unit *unit, const char *id)
{
    for (size_t i = 0; i < count_declarations(unit); i++) {
        const fell_declaration *declaration = &unit->script->declarations.items[i];
        const fell_lexeme name = fell_declaration_name(unit->script, declaration);
        if (declaration->kind == FELL_DECLARES_APPEND &&
            (fell_lexeme_is(name, id) || fell_lexeme_is(name, "*")))
            return true;
    }
    return false;
}

static bool is_listed(const unit_list *list, const fell_script_unit *unit)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == unit)
            return true;
    return false;
}

static fell_status list_once(const linker *l, unit_list *list, const fell_script_unit *unit)
{
    if (is_listed(list, unit))
        return FELL_OK;
    if (!FELL_RESERVE(&l->program->heap.allocator, list, 1))
        return FELL_FAIL_MEMORY(l->err);
    list->items[list->count++] = unit;
    return FELL_OK;
}

const fell_script_unit *fell_program_find_definition(const fell_program *program, fell_lexeme id)
{
    const fell_script_symbol *symbol = fell_program_find_symbol(
        program, fell_script_heap_find_string(&program->heap, fell_lexeme_text(id), id.size), NULL);
    return symbol && symbol->kind == FELL_SYMBOL_DEFINITION ? symbol->unit : NULL;
}

/* Lists a unit's sources from the last to the first: its appendices, itself, and its includes. */
static fell_status list_sources(const linker *l, const fell_script_unit *unit, int depth,
                                unit_list *list)
{
    const fell_script_set *set = l->program->desc.set;
    if (is_listed(list, unit))
        return FELL_OK;
    for (size_t i = set->unit_count; unit->id && i-- > 0;)
        if (&set->units[i] != unit && appends_to(&set->units[i], unit->id))
            FELL_TRY(list_once(l, list, &set->units[i]));
    FELL_TRY(list_once(l, list, unit));

    for (size_t i = count_declarations(unit); i-- > 0;) {
        const fell_declaration *declaration = &unit->script->declarations.items[i];
        if (declaration->kind != FELL_DECLARES_INCLUDE)
            continue;
        const fell_lexeme id = fell_declaration_name(unit->script, declaration);
        if (depth == MAX_INCLUDE_DEPTH)
            return FELL_FAIL_AT(l->err, FELL_ERROR_LIMIT, id.source, id.offset,
                                "the includes are nested past the limit of %d", MAX_INCLUDE_DEPTH);
        const fell_script_unit *included = fell_program_find_definition(l->program, id);
        if (included)
            FELL_TRY(list_sources(l, included, depth + 1, list));
    }
    return FELL_OK;
}

static fell_status fill_host(const linker *l, const fell_script_unit *unit, fell_value host)
{
    unit_list sources = {0};
    fell_status status = list_sources(l, unit, 0, &sources);
    for (size_t i = sources.count; status == FELL_OK && i-- > 0;)
        status = enter_members(l, sources.items[i], host);
    fell_free(&l->program->heap.allocator, (void *)sources.items);
    return status;
}

static fell_status create_host(const linker *l, fell_value prototype, fell_value *host)
{
    FELL_TRY(fell_script_heap_proplist(&l->program->heap, prototype, host, l->err));
    fell_script_container *container = fell_script_heap_at(&l->program->heap, *host);
    container->is_root = container->is_read_only = true;
    return FELL_OK;
}

fell_status fell_program_fill_definition(fell_program *program, fell_script_symbol *symbol,
                                         fell_error *err)
{
    const linker l = {program, err};
    fell_value *host = &symbol->values[FELL_WHEN_COMPILED];
    FELL_TRY(create_host(&l, program->global, host));
    fell_script_heap_at(&program->heap, *host)->definition = symbol->unit->id;
    return fill_host(&l, symbol->unit, *host);
}

static fell_status enter_engine(const linker *l)
{
    fell_program *program = l->program;
    FELL_TRY(create_host(l, FELL_NIL, &program->global));
    FELL_TRY(create_host(l, program->global, &program->map_layer));
    FELL_TRY(create_host(l, program->map_layer, &program->map));
    FELL_TRY(create_host(l, program->global, &program->scenario_host));
    FELL_TRY(create_host(l, program->scenario_host, &program->scenario));
    fell_script_heap_at(&program->heap, program->scenario)->is_read_only = false;

    FELL_TRY(add_value(l, "Global", FELL_SYMBOL_FIXED, program->global));
    FELL_TRY(add_value(l, "MapLayer", FELL_SYMBOL_FIXED, program->map_layer));
    FELL_TRY(add_value(l, "Map", FELL_SYMBOL_FIXED, program->map));
    FELL_TRY(add_value(l, "Scenario", FELL_SYMBOL_FIXED, program->scenario));
    for (size_t i = 0; i < FELL_COUNT(engine_constants); i++)
        FELL_TRY(add_value(l, engine_constants[i].name, FELL_SYMBOL_FIXED,
                           fell_int(engine_constants[i].value)));

    const fell_builtin *const tables[] = {fell_number_functions, fell_container_functions,
                                          fell_text_functions, fell_game_functions};
    for (size_t i = 0; i < FELL_COUNT(tables); i++)
        FELL_TRY(enter_builtins(l, program->global, tables[i]));
    return enter_builtins(l, program->map_layer, program->desc.layer_functions);
}

static fell_status enter_variable(const linker *l, const fell_script_unit *unit,
                                  const fell_declaration *declaration)
{
    const bool is_static = declaration->kind == FELL_DECLARES_STATIC;
    fell_value name;
    FELL_TRY(name_of(l, fell_declaration_name(unit->script, declaration), &name));
    const fell_script_symbol *known = fell_program_find_symbol(l->program, name, NULL);
    if (known && known->kind == FELL_SYMBOL_STATIC)
        return FELL_OK;
    return add_symbol(
        l, name,
        (fell_script_symbol){.kind = is_static ? FELL_SYMBOL_STATIC : FELL_SYMBOL_CONSTANT,
                             .unit = unit,
                             .offset = declaration->offset});
}

static fell_status enter_globals(const linker *l, const fell_script_unit *unit)
{
    fell_value id;
    if (unit->id) {
        FELL_TRY(
            fell_script_heap_string(&l->program->heap, unit->id, strlen(unit->id), &id, l->err));
        FELL_TRY(
            add_symbol(l, id, (fell_script_symbol){.kind = FELL_SYMBOL_DEFINITION, .unit = unit}));
    }

    for (size_t i = 0; i < count_declarations(unit); i++) {
        const fell_declaration *declaration = &unit->script->declarations.items[i];
        if (declaration->kind == FELL_DECLARES_GLOBAL_FUNCTION)
            FELL_TRY(enter_declared_function(l, unit, declaration, l->program->global));
        else if (declaration->kind == FELL_DECLARES_STATIC ||
                 declaration->kind == FELL_DECLARES_CONSTANT)
            FELL_TRY(enter_variable(l, unit, declaration));
    }
    return FELL_OK;
}

static fell_status enter_parameters(const linker *l)
{
    const fell_script_set *set = l->program->desc.set;
    fell_value all;
    FELL_TRY(create_host(l, FELL_NIL, &all));
    FELL_TRY(add_value(l, "SCENPAR", FELL_SYMBOL_PARAMETER, all));
    for (size_t i = 0; i < set->parameter_count; i++) {
        const fell_script_parameter *parameter = &set->parameters[i];
        fell_parameter_name name;
        int32_t value;
        FELL_TRY(fell_presets_choose(set, parameter, &name, &value, l->err));
        FELL_TRY(add_value(l, name.text, FELL_SYMBOL_PARAMETER, fell_int(value)));
        FELL_TRY(fell_script_heap_put_named(&l->program->heap, all, parameter->id, fell_int(value),
                                            l->err));
    }
    return FELL_OK;
}

static fell_status link_all(const linker *l)
{
    fell_program *program = l->program;
    const fell_script_set *set = program->desc.set;
    FELL_TRY(enter_engine(l));
    for (size_t i = 0; i < set->unit_count; i++)
        FELL_TRY(enter_globals(l, &set->units[i]));
    FELL_TRY(enter_parameters(l));
    FELL_TRY(fell_presets_apply(program, l->err));

    for (const fell_script_unit *unit = set->units; unit < set->units + set->unit_count; unit++)
        if (unit->role == FELL_ROLE_MAP || unit->role == FELL_ROLE_SCENARIO)
            FELL_TRY(fill_host(l, unit,
                               unit->role == FELL_ROLE_MAP ? program->map_layer
                                                           : program->scenario_host));
    return FELL_OK;
}

fell_status fell_program_create(const fell_context *ctx, const fell_program_desc *desc,
                                fell_program **program, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_program *made = *program = fell_alloc_zeroed(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);

    made->ctx = ctx;
    made->desc = *desc;
    fell_sines_init(&made->sines);
    FELL_TRY(fell_script_heap_start(&made->heap, allocator, err));
    return link_all(&(linker){made, err});
}

void fell_program_destroy(fell_program *program)
{
    if (!program)
        return;

    const fell_allocator allocator = program->heap.allocator;
    for (size_t i = 0; i < program->functions.count; i++)
        FELL_FREE_ALL(&allocator, program->functions.items[i]->code, program->functions.items[i]);
    for (size_t i = 0; i < program->symbols.count; i++)
        fell_free(&allocator, program->symbols.items[i]);
    fell_table_release(&program->symbols_by_name, &allocator);
    fell_script_heap_release(&program->heap);
    FELL_FREE_ALL(&allocator, program->functions.items, program->symbols.items,
                  program->wanted.items, program);
}
