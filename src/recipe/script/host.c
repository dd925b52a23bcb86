/*
 * The evaluators know nothing of programs. They call back as they do for any script, and a fault
 * ends them by way of a context that cancels.
 */
#include "recipe/script/host.h"

#include "recipe/script/program.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "ScriptAlgo"

/* Calls name their layer by the recipe's own copy of its name, so the address is enough. */
typedef struct routine_binding {
    const char *layer;
    const fell_routine *routine;
} routine_binding;

typedef struct host {
    const fell_scripted_job *job;
    fell_context_desc outer;
    fell_context *inner; /* What the job gets. */
    bool is_repeating;
    fell_program *program;
    FELL_ARRAY(routine_binding) bindings;
    atomic_bool has_failed;
    fell_fault fault; /* These two belong to the thread that set `has_failed`. */
    fell_script_call failed_call;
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

    fell_value result;
    const fell_fault fault =
        fell_program_call(h->program, h->inner, found->routine,
                          (int32_t[]){call->u, call->v, call->a, call->b}, &result);
    if (fault.kind == FELL_FAULT_NONE)
        return fell_number(result) != 0;

    if (!atomic_exchange(&h->has_failed, true)) {
        h->fault = fault;
        h->failed_call = *call;
    }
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
    const fell_script *script = h->program->script;
    if (!fell_program_may_warn(h->program))
        return;

    fell_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < script->functions.list.count; i++)
        fell_suggestion_offer(&suggestion, script->functions.names.list.items[i].text);

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the script has no function %s, %s", name, outcome);
    fell_recipe_locate(h->job->recipe, offset, &warning);
    if (strcmp(name, PREFIX) == 0)
        fell_error_hint(&warning, "the layer has no name; a copy of a template never has one");
    else if (suggestion.best)
        fell_error_hint(&warning, "did you mean '%s'?", suggestion.best);
    fell_context_warn(h->program->ctx, &warning);
}

static fell_status bind_layer(host *h, const fell_object *object, bool *is_told, fell_error *err)
{
    const fell_recipe *recipe = h->job->recipe;
    const fell_script *script = h->program->script;
    char name[sizeof PREFIX + FELL_WORD_LENGTH];
    snprintf(name, sizeof name, PREFIX "%s", object->name);

    size_t function;
    if (fell_names_find(&script->functions.names, name, strlen(name), &function)) {
        if (!FELL_RESERVE(&h->program->allocator, &h->bindings, 1))
            return FELL_FAIL_MEMORY(err);
        h->bindings.items[h->bindings.count++] =
            (routine_binding){object->name, &h->program->routines[function]};
        return fell_program_add(h->program, function, err);
    }
    if (script->open_brace)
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
        if (!fell_names_find(&h->program->script->functions.names, name->text, name->size,
                             &(size_t){0}))
            warn_of_missing(h, at->offset, name->text,
                            "and without it the game stops reading here");
    }
}

static fell_status prepare(host *h, fell_error *err)
{
    const fell_allocator *allocator = &h->program->allocator;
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
    h->fault = (fell_fault){.kind = FELL_FAULT_NONE};
    FELL_TRY(fell_context_create(&desc, &h->inner, err));

    const fell_status status = h->job->run(h->inner, h->job, map, err);
    fell_context_destroy(h->inner);
    if (h->fault.kind == FELL_FAULT_NONE)
        return status;

    const fell_status fault = fell_fault_explain(h->program, h->fault, err);
    const fell_script_call *call = &h->failed_call;
    if (fault == FELL_ERROR_INPUT || fault == FELL_ERROR_LIMIT)
        fell_error_hint(err, "it happens in " PREFIX "%s(%d, %d, %d, %d)", call->layer, call->u,
                        call->v, call->a, call->b);
    return fault;
}

static fell_status run_hosted(host *h, fell_map **map, fell_error *err)
{
    FELL_TRY(prepare(h, err));
    const fell_status status = attempt(h, h->outer.runner, map, err);
    const bool is_fault = h->fault.kind != FELL_FAULT_NONE &&
                          (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT);
    if (!is_fault || h->program->has_side_effects || h->outer.runner.workers == 1)
        return status;
    /* Threads race to their faults, so the one to report is that which a single thread meets. */
    fell_map_destroy(*map);
    *map = NULL;
    h->is_repeating = true;
    return attempt(h, (fell_runner){0}, map, err);
}

static fell_status run_with_program(const fell_context *ctx, const fell_scripted_job *job,
                                    fell_map **map, fell_error *err)
{
    fell_random own = fell_random_start(FELL_ENGINE_OPENCLONK, job->options->seed);
    host h = {job, fell_context_describe(ctx),
              .program = fell_program_create(ctx, job->options->program, job->recipe->engine,
                                             job->scene ? job->scene->random : &own)};
    if (!h.program)
        return FELL_FAIL_MEMORY(err);
    const fell_status status = run_hosted(&h, map, err);
    job->options->script = NULL;
    job->options->script_user = NULL;
    fell_free(&h.outer.allocator, h.bindings.items);
    fell_program_destroy(h.program);
    return status;
}

fell_status fell_script_host(const fell_context *ctx, const fell_scripted_job *job, fell_map **map,
                             fell_error *err)
{
    *map = NULL;
    const fell_status status = job->options->program && !job->options->script
                                   ? run_with_program(ctx, job, map, err)
                                   : job->run(ctx, job, map, err);
    if (status != FELL_OK) {
        fell_map_destroy(*map);
        *map = NULL;
    }
    return status;
}
