#include "recipe/clonk/map_script.h"

#include "recipe/clonk/pixels.h"
#include "recipe/script/presets.h"
#include "recipe/trace.h"

#include <fellmap/edit.h>

#include <string.h>

#define ENTRY_POINT "InitializeMap"

enum {
    MAX_STEPS = 50000000,
    PIXEL_VALUES = 1 << 16,
};

bool fell_map_script_exists(const fell_program *program)
{
    return program->desc.layer_functions &&
           (fell_program_find_function(program, program->map, ENTRY_POINT) != FELL_NIL ||
            fell_program_find_function(program, program->scenario, ENTRY_POINT) != FELL_NIL);
}

static fell_status read_base(const fell_program *program, const fell_view *view,
                             fell_pixel_layer *layer, fell_error *err)
{
    const fell_script_hooks *hooks = program->desc.set->hooks;
    const size_t entries = fell_view_palette_size(view);
    uint16_t *pixels = fell_alloc(&program->heap.allocator, entries, sizeof *pixels);
    if (!pixels)
        return FELL_FAIL_MEMORY(err);

    fell_status status =
        fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){0, 0, layer->width, layer->height},
                       layer->pixels, (size_t)layer->width, err);
    for (size_t i = 0; i < entries && status == FELL_OK; i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        status = hooks->pixel_of(hooks->user, &entry, &pixels[i], err);
    }
    for (size_t i = 0; i < (size_t)layer->width * (size_t)layer->height && status == FELL_OK; i++)
        layer->pixels[i] = pixels[layer->pixels[i]];
    fell_free(&program->heap.allocator, pixels);
    return status;
}

/* Map.c, or else Script.c, or NULL. */
static const fell_script_unit *traced_unit(const fell_script_set *set)
{
    const fell_script_unit *found = NULL;
    for (const fell_script_unit *unit = set->units; unit < set->units + set->unit_count; unit++)
        if (unit->role == FELL_ROLE_MAP || (unit->role == FELL_ROLE_SCENARIO && !found))
            found = unit;
    return found;
}

static const fell_source *traced_script(const fell_script_set *set)
{
    return traced_unit(set) ? &traced_unit(set)->script->source : NULL;
}

static fell_status start(fell_program *program, const fell_map *base, fell_point size,
                         fell_error *err)
{
    fell_drawing *drawing = program->user;
    fell_script_heap *heap = &program->heap;
    if (base) {
        const fell_rect all = fell_view_bounds(fell_map_view(base), FELL_PLANE_TERRAIN);
        size = (fell_point){all.width, all.height};
    }

    drawing->hooks->index_of(drawing->hooks->user, "Tunnel", &drawing->tunnel, NULL);
    FELL_TRY(fell_script_heap_proplist(heap, program->map, &drawing->map, err));
    fell_script_heap_at(heap, drawing->map)->is_root = true;
    FELL_TRY(fell_pixel_layer_size(heap, drawing->map, size.x, size.y, err));
    if (drawing->evaluator.trace)
        FELL_TRY(fell_trace_start_script(drawing->evaluator.trace, traced_script(program->desc.set),
                                         size.x, size.y, true, err));
    return base ? read_base(program, fell_map_view(base), fell_pixel_layer_of(heap, drawing->map),
                            err)
                : FELL_OK;
}

/* Fails with the fault, or only passes it to the context. */
static fell_status report(const fell_program *program, const fell_error *fault, bool goes_on,
                          fell_error *err)
{
    if (goes_on)
        fell_context_warn(program->ctx, fault);
    else if (err)
        *err = *fault;
    return goes_on ? FELL_OK : fault->status;
}

typedef struct map_outcome {
    bool is_done, has_failed;
} map_outcome;

/* The game logs an error in the script, keeps what was drawn, and goes on as after `false`. */
static fell_status call(fell_program *program, const fell_clonk_job *job, fell_value self,
                        map_outcome *outcome, fell_error *err)
{
    const fell_drawing *drawing = program->user;
    fell_script_run run = {.ctx = program->ctx,
                           .function = fell_program_find_function(program, self, ENTRY_POINT),
                           .self = self,
                           .arguments = &drawing->map,
                           .count = 1,
                           .max_steps = MAX_STEPS};
    if (run.function == FELL_NIL || outcome->is_done)
        return FELL_OK;

    fell_error fault;
    if (fell_machine_run(program, &run, &fault) == FELL_OK) {
        outcome->is_done = fell_is_true(run.result);
        return FELL_OK;
    }
    outcome->has_failed = true;
    return report(program, &fault, run.is_script_error && job->survives_errors, err);
}

/* Most only set up their looks. One that is the author's, or has statics, may prepare the map. */
static bool may_prepare_map(const fell_script_unit *unit)
{
    bool has_statics = false;
    for (size_t i = 0; unit->script && i < unit->script->declarations.count; i++)
        has_statics |= unit->script->declarations.items[i].kind == FELL_DECLARES_STATIC;
    return unit->script && (unit->is_own || has_statics) &&
           fell_script_has_function(unit->script, "Definition");
}

/* It is meant for a running game, so it counts only as far as it gets. */
static fell_status call_definition(fell_program *program, fell_script_symbol *symbol,
                                   fell_error *err)
{
    fell_value host;
    FELL_TRY(fell_program_evaluate(program, symbol, FELL_WHEN_COMPILED, &host, err));
    fell_script_run run = {.ctx = program->ctx,
                           .function = fell_program_find_function(program, host, "Definition"),
                           .self = host,
                           .arguments = &host,
                           .count = 1,
                           .max_steps = MAX_STEPS};
    fell_script_heap_at(&program->heap, host)->is_read_only = false;
    const fell_status status = fell_machine_run(program, &run, err);
    fell_script_heap_at(&program->heap, host)->is_read_only = true;
    return status == FELL_ERROR_INPUT ? FELL_OK : status;
}

/* The game calls these before it seeds its random numbers. */
static fell_status call_definitions(fell_program *program, fell_error *err)
{
    const fell_random seeded = *program->desc.random;
    for (size_t i = 0; i < program->symbols.count; i++) {
        fell_script_symbol *symbol = program->symbols.items[i];
        if (symbol->kind == FELL_SYMBOL_DEFINITION && may_prepare_map(symbol->unit))
            FELL_TRY(call_definition(program, symbol, err));
    }
    *program->desc.random = seeded;
    return fell_presets_apply(program, err);
}

/* Once InitializeMap has given true, the game turns sky into 0. */
static void clear_sky(fell_pixel_layer *layer)
{
    for (size_t i = 0; i < (size_t)layer->width * (size_t)layer->height; i++) {
        const uint8_t front = (uint8_t)layer->pixels[i];
        const uint8_t back = (uint8_t)(layer->pixels[i] >> 8);
        layer->pixels[i] =
            fell_pixel(front == FELL_SKY_INDEX ? 0 : front, back == FELL_SKY_INDEX ? 0 : back);
    }
}

/* Otherwise the sky stays, as an index that the game's tables lack. */
static fell_status check_for_sky(const fell_program *program, const fell_clonk_job *job,
                                 const fell_pixel_layer *layer, fell_error *err)
{
    const size_t bytes = (size_t)layer->width * (size_t)layer->height * sizeof *layer->pixels;
    if (!memchr(layer->pixels, FELL_SKY_INDEX, bytes))
        return FELL_OK;

    const fell_source *script = traced_script(program->desc.set);
    fell_error fault;
    fell_error_set(&fault, FELL_ERROR_INPUT,
                   ENTRY_POINT
                   " draws sky and does not return true, which corrupts the game's landscape");
    fell_error_set_file(&fault, script ? script->name : "");
    fell_error_hint(&fault, "end it with: return true;");
    return report(program, &fault, job->survives_errors, err);
}

/* Turns the layer's pixels into palette indices on the way. `known` has each index plus 1. */
static fell_status fill(const fell_script_hooks *hooks, fell_pixel_layer *layer, uint32_t *known,
                        fell_map *map, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    for (size_t i = 0; i < (size_t)layer->width * (size_t)layer->height; i++) {
        const uint16_t pixel = layer->pixels[i];
        if (!known[pixel]) {
            const fell_palette_entry entry = hooks->entry_of(hooks->user, pixel);
            FELL_TRY(fell_edit_intern(edit, &entry, &layer->pixels[i], err));
            known[pixel] = layer->pixels[i] + 1U;
        }
        layer->pixels[i] = (uint16_t)(known[pixel] - 1);
    }

    FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN,
                             (fell_rect){0, 0, layer->width, layer->height}, layer->pixels,
                             (size_t)layer->width, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(map, err);
}

static fell_status make_map(const fell_program *program, fell_pixel_layer *layer, fell_map **map,
                            fell_error *err)
{
    const fell_map_desc desc = {
        .width = layer->width, .height = layer->height, .fill = {.terrain = "Sky"}};
    fell_map_destroy(*map);
    *map = NULL;
    FELL_TRY(fell_map_create(program->ctx, &desc, map, err));

    uint32_t *known = fell_alloc_zeroed(&program->heap.allocator, PIXEL_VALUES, sizeof *known);
    const fell_status status =
        known ? fill(program->desc.set->hooks, layer, known, *map, err) : FELL_FAIL_MEMORY(err);
    fell_free(&program->heap.allocator, known);
    return status;
}

static fell_status run_both(fell_program *program, const fell_clonk_job *job, fell_point size,
                            fell_map **map, fell_error *err)
{
    const fell_drawing *drawing = program->user;
    map_outcome outcome = {false, false};
    FELL_TRY(start(program, *map, size, err));
    FELL_TRY(call_definitions(program, err));
    FELL_TRY(call(program, job, drawing->map, &outcome, err));
    FELL_TRY(call(program, job, program->scenario, &outcome, err));

    fell_pixel_layer *layer = fell_pixel_layer_of(&program->heap, drawing->map);
    if (outcome.is_done)
        clear_sky(layer);
    else if (!outcome.has_failed)
        FELL_TRY(check_for_sky(program, job, layer, err));
    return make_map(program, layer, map, err);
}

fell_status fell_map_script_run(fell_program *program, const fell_clonk_job *job, fell_point size,
                                fell_map **map, fell_error *err)
{
    fell_drawing drawing = {.hooks = program->desc.set->hooks, .evaluator = job->evaluator};
    program->user = &drawing;
    const fell_status status = run_both(program, job, size, map, err);
    program->user = NULL;
    fell_table_release(&drawing.doubted, &program->heap.allocator);
    fell_table_release(&drawing.indices, &program->heap.allocator);
    return status;
}

fell_status fell_map_script_compile(fell_program *program, fell_error *err)
{
    program->on_unknown = FELL_UNKNOWN_WARNS;
    for (size_t i = 0; i < program->functions.count; i++) {
        fell_function *function = program->functions.items[i];
        if (function->unit && function->unit->role == FELL_ROLE_MAP)
            FELL_TRY(fell_program_compile(program, function, err));
    }
    program->on_unknown = FELL_UNKNOWN_WAITS;
    return FELL_OK;
}

static void warn_of_includes(fell_program *program, const fell_script *script)
{
    for (size_t i = 0; i < script->declarations.count; i++) {
        const fell_lexeme id = fell_declaration_name(script, &script->declarations.items[i]);
        if (script->declarations.items[i].kind == FELL_DECLARES_INCLUDE &&
            !fell_program_find_definition(program, id))
            fell_program_warn(program, id, "no definition has the id '%.*s'", FELL_SPELLING(id));
    }
}

fell_status fell_map_script_inspect(fell_program *program, fell_error *err)
{
    const fell_script_unit *unit = traced_unit(program->desc.set);
    if (!unit || unit->role != FELL_ROLE_MAP)
        return FELL_OK;
    const fell_script *script = unit->script;
    const fell_source *source = &script->source;
    warn_of_includes(program, script);

    const bool has_entry =
        fell_program_find_function(program, program->map, ENTRY_POINT) != FELL_NIL;
    const fell_lexeme stray = fell_lexeme_at(source, script->stray ? script->stray - 1 : 0);
    if (script->open_brace)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, script->open_brace - 1,
                            "this '{' is never closed");
    if (script->stray && !has_entry)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, stray.offset,
                            "expected a declaration, such as 'func " ENTRY_POINT "(map) { ... }'");
    if (script->strictness > 0)
        fell_program_warn(program, stray, "OpenClonk has no #strict, and logs an error for it");
    if (script->stray)
        fell_program_warn(program, stray,
                          "this belongs to no declaration, and the game passes over it");
    if (!fell_map_script_exists(program))
        fell_program_warn(program, stray,
                          "there is no function " ENTRY_POINT ", so this file draws nothing");
    return FELL_OK;
}
