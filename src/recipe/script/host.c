/*
 * The evaluators know nothing of programs. They call back as they do for any script, and a fault
 * ends them by way of a context that cancels.
 */
#include "recipe/script/host.h"

#include "recipe/script/machine.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "ScriptAlgo"

enum {
    MAX_STEPS_FOR_A_CELL = 10000000
};

/* Calls name their layer by the recipe's own copy of its name, so the address is enough. */
typedef struct routine_binding {
    const char *layer;
    fell_value function;
} routine_binding;

typedef struct host {
    const fell_scripted_job *job;
    fell_context_desc outer;
    fell_context *inner; /* What the job gets. */
    bool is_repeating;
    fell_program *program;
    FELL_ARRAY(routine_binding) bindings;
    atomic_bool has_failed;
    fell_error fault; /* Belongs to the thread that set `has_failed`. */
} host;

static int compare_bindings(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)((const routine_binding *)a)->layer;
    const uintptr_t second = (uintptr_t)((const routine_binding *)b)->layer;
    return (first > second) - (first < second);
}

static bool answer(void *user, const fell_script_call *call)
{
    host *h = user;
    const routine_binding *found =
        bsearch(&(routine_binding){.layer = call->layer}, h->bindings.items, h->bindings.count,
                sizeof *found, compare_bindings);
    if (!found || atomic_load_explicit(&h->has_failed, memory_order_relaxed))
        return false;

    const fell_value arguments[] = {fell_int(call->u), fell_int(call->v), fell_int(call->a),
                                    fell_int(call->b)};
    fell_script_run run = {.ctx = h->inner,
                           .function = found->function,
                           .self = h->program->scenario,
                           .arguments = arguments,
                           .count = FELL_COUNT(arguments),
                           .max_steps = MAX_STEPS_FOR_A_CELL};
    fell_error fault;
    if (fell_machine_run(h->program, &run, &fault) == FELL_OK)
        return fell_is_true(run.result);

    if (!atomic_exchange(&h->has_failed, true))
        h->fault = fault;
    return false;
}

static bool is_stopped(void *user)
{
    host *h = user;
    return atomic_load(&h->has_failed) || (h->outer.canceled && h->outer.canceled(h->outer.user));
}

static void pass_progress(void *user, const char *stage, uint64_t done, uint64_t total)
{
    const host *h = user;
    if (h->outer.progress && !h->is_repeating)
        h->outer.progress(h->outer.user, stage, done, total);
}

static void pass_warning(void *user, const fell_error *warning)
{
    const host *h = user;
    if (h->outer.warn && !h->is_repeating)
        h->outer.warn(h->outer.user, warning);
}

static void warn_of_missing(const host *h, size_t offset, const char *name, const char *outcome)
{
    const fell_program *program = h->program;
    if (!fell_program_may_warn(h->program))
        return;

    fell_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < program->functions.count; i++) {
        const fell_function *function = program->functions.items[i];
        if (function->unit && function->unit->is_own)
            fell_suggestion_offer(&suggestion,
                                  fell_script_heap_text(&program->heap, function->name)->text);
    }

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the script has no function %s, %s", name, outcome);
    fell_recipe_locate(h->job->recipe, offset, &warning);
    if (strcmp(name, PREFIX) == 0)
        fell_error_hint(&warning, "the layer has no name; a copy of a template never has one");
    else if (suggestion.best)
        fell_error_hint(&warning, "did you mean '%s'?", suggestion.best);
    fell_context_warn(h->program->ctx, &warning);
}

/* Script.c, or NULL. */
static const fell_script *scenario_script(const fell_script_set *set)
{
    for (size_t i = 0; i < set->unit_count; i++)
        if (set->units[i].role == FELL_ROLE_SCENARIO)
            return set->units[i].script;
    return NULL;
}

static fell_status bind_layer(host *h, const fell_object *object, bool *is_told, fell_error *err)
{
    const fell_recipe *recipe = h->job->recipe;
    const fell_script *script = scenario_script(h->program->desc.set);
    char name[sizeof PREFIX + FELL_WORD_LENGTH];
    snprintf(name, sizeof name, PREFIX "%s", object->name);

    const fell_value function = fell_program_find_function(h->program, h->program->scenario, name);
    if (function != FELL_NIL) {
        if (!FELL_RESERVE(&h->program->heap.allocator, &h->bindings, 1))
            return FELL_FAIL_MEMORY(err);
        h->bindings.items[h->bindings.count++] = (routine_binding){object->name, function};
        return fell_program_compile_reach(h->program, function, err);
    }
    if (script && script->open_brace)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, &script->source, script->open_brace - 1,
                            "this '{' is never closed, and %s is not above it", name);

    if (!*is_told)
        warn_of_missing(h, fell_blame(recipe, object, FELL_ATTR_ALGORITHM), name,
                        "so it counts as false everywhere");
    *is_told = true;
    return FELL_OK;
}

/* Only a scene knows which layers drawing can reach. */
static fell_status bind_layers(host *h, bool *told, fell_error *err)
{
    const fell_recipe *recipe = h->job->recipe;
    const fell_scene *scene = h->job->scene;
    const fell_object *map = fell_recipe_map(recipe);
    for (size_t i = 0; i < (scene ? scene->layer_count : map->span); i++) {
        const fell_object *object = scene ? scene->layers[i].object : map + i;
        const fell_assignment *algorithm = fell_assigned(recipe, object, FELL_ATTR_ALGORITHM);
        if (algorithm && algorithm->value == FELL_ALGO_SCRIPT)
            FELL_TRY(bind_layer(h, object, &told[algorithm - recipe->assignments.items], err));
    }
    qsort(h->bindings.items, h->bindings.count, sizeof(routine_binding), compare_bindings);
    return FELL_OK;
}

static void look_for_marking_functions(const host *h)
{
    const fell_recipe *recipe = h->job->recipe;
    for (size_t i = 0; h->job->scene && i < recipe->assignments.count; i++) {
        const fell_assignment *at = &recipe->assignments.items[i];
        if (at->attribute != FELL_ATTR_EVAL_FUNCTION && at->attribute != FELL_ATTR_DRAW_FUNCTION)
            continue;
        const fell_name *name = &recipe->words.list.items[at->value];
        if (fell_program_find_function(h->program, h->program->scenario, name->text) == FELL_NIL)
            warn_of_missing(h, at->offset, name->text,
                            "and without it the game stops reading here");
    }
}

static fell_status prepare(host *h, fell_error *err)
{
    const fell_allocator *allocator = &h->program->heap.allocator;
    h->program->on_unknown = h->job->is_check ? FELL_UNKNOWN_FAILS : FELL_UNKNOWN_WAITS;
    /* Copies of a template share its `algo`, and so one warning. */
    bool *told = fell_alloc_zeroed(allocator, h->job->recipe->assignments.count, sizeof *told);
    const fell_status status = told && FELL_RESERVE(allocator, &h->bindings, 1)
                                   ? bind_layers(h, told, err)
                                   : FELL_FAIL_MEMORY(err);
    fell_free(allocator, told);
    FELL_TRY(status);
    look_for_marking_functions(h);
    h->job->options->script = answer;
    h->job->options->script_user = h;
    h->job->options->script_is_pure = !h->program->has_side_effects;
    return FELL_OK;
}

static fell_status attempt(host *h, fell_runner runner, fell_map **map, fell_error *err)
{
    const fell_context_desc desc = {h->outer.allocator, runner,       pass_progress,
                                    is_stopped,         pass_warning, h};
    atomic_store(&h->has_failed, false);
    h->fault.status = FELL_OK;
    FELL_TRY(fell_context_create(&desc, &h->inner, err));

    const fell_status status = h->job->run(h->inner, h->job, map, err);
    fell_context_destroy(h->inner);
    if (h->fault.status == FELL_OK)
        return status;

    if (err)
        *err = h->fault;
    return h->fault.status;
}

static fell_status run_hosted(host *h, fell_map **map, fell_error *err)
{
    FELL_TRY(prepare(h, err));
    const fell_status status = attempt(h, h->outer.runner, map, err);
    const bool is_fault =
        h->fault.status != FELL_OK && (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT);
    if (!is_fault || h->program->has_side_effects || h->outer.runner.workers == 1)
        return status;
    /* Threads race to their faults, so the one to report is that which a single thread meets. */
    fell_map_destroy(*map);
    *map = NULL;
    h->is_repeating = true;
    return attempt(h, (fell_runner){0}, map, err);
}

static fell_status run_with_program(const fell_context *ctx, const fell_scripted_job *job,
                                    fell_program *program, fell_map **map, fell_error *err)
{
    host h = {.job = job, .outer = fell_context_describe(ctx), .program = program};
    const fell_status status = run_hosted(&h, map, err);
    job->options->script = NULL;
    job->options->script_user = NULL;
    fell_free(&h.outer.allocator, h.bindings.items);
    return status;
}

/* The options' script stands alone, as the Script.c of a scenario without anything else. */
static fell_status link_and_run(const fell_context *ctx, const fell_scripted_job *job,
                                fell_map **map, fell_error *err)
{
    const fell_script_unit unit = {
        .script = job->options->program, .role = FELL_ROLE_SCENARIO, .is_own = true};
    const fell_script_set set = {.units = &unit, .unit_count = 1, .players = 1, .teams = 1};
    fell_random own = fell_random_start(FELL_ENGINE_OPENCLONK, job->options->seed);
    const fell_program_desc desc = {.set = &set,
                                    .random = job->scene ? job->scene->random : &own,
                                    .engine = job->recipe->engine};
    fell_program *program;
    fell_status status = fell_program_create(ctx, &desc, &program, err);
    if (status == FELL_OK)
        status = run_with_program(ctx, job, program, map, err);
    fell_program_destroy(program);
    return status;
}

fell_status fell_script_host(const fell_context *ctx, const fell_scripted_job *job, fell_map **map,
                             fell_error *err)
{
    *map = NULL;
    fell_status status;
    if (job->options->script || (!job->program && !job->options->program))
        status = job->run(ctx, job, map, err);
    else if (job->program)
        status = run_with_program(ctx, job, job->program, map, err);
    else
        status = link_and_run(ctx, job, map, err);

    if (status != FELL_OK) {
        fell_map_destroy(*map);
        *map = NULL;
    }
    return status;
}
