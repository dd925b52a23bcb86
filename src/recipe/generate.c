#include "base/text.h"
#include "map/produce.h"
#include "recipe/engine/engine.h"
#include "recipe/marks.h"
#include "recipe/script/host.h"
#include "recipe/tuned/tuned.h"
#include "recipe/window.h"

#include <fellmap/internal/evaluator.h>

#include <string.h>

enum {
    OPENCLONK_TEXTURE_LENGTH = 15
};

/* Names ignore letter case, so each is spelled throughout as it was the first time. */
typedef struct spellings {
    fell_names lower;
    FELL_ARRAY(const char *) first;
} spellings;

static bool spell(const fell_scene *scene, spellings *known, const fell_assignment *assignment,
                  char *name, size_t longest)
{
    const char *word = scene->recipe->words.list.items[assignment->value].text;
    const size_t length = fell_copy_lower(name, longest + 1, word);
    size_t index;
    if (!FELL_RESERVE(&scene->allocator, &known->first, 1) ||
        !fell_names_intern(&known->lower, &scene->allocator, name, length, &index))
        return false;
    if (index == known->first.count)
        known->first.items[known->first.count++] = word;
    memcpy(name, known->first.items[index], length);
    return true;
}

static const fell_assignment *material_of(const fell_scene *scene, const fell_layer *layer)
{
    return layer->active && !layer->mask
               ? fell_assigned(scene->recipe, layer->object, FELL_ATTR_MATERIAL)
               : NULL;
}

static fell_status find_terrain(const fell_scene *scene, const fell_assignment *material,
                                const char **id, fell_error *err)
{
    const char *word = *id = scene->recipe->words.list.items[material->value].text;
    if (fell_terrain_set_find(scene->options.terrain, word))
        return FELL_OK;

    char wanted[FELL_WORD_LENGTH + 2];
    char offered[FELL_WORD_LENGTH + 2];
    fell_copy_lower(wanted, sizeof wanted, word);

    fell_suggestion suggestion = {.word = word};
    size_t count;
    const fell_terrain *at = fell_terrain_set_list(scene->options.terrain, &count);
    for (; count > 0; count--, at++) {
        fell_copy_lower(offered, sizeof offered, at->id);
        *id = at->id;
        if (strcmp(wanted, offered) == 0)
            return FELL_OK;
        fell_suggestion_offer(&suggestion, at->id);
    }

    fell_error_set(err, FELL_ERROR_INPUT, "the terrain set has no '%s'", word);
    fell_recipe_locate(scene->recipe, material->offset, err);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    return FELL_ERROR_INPUT;
}

static fell_status choose_paint(const fell_scene *scene, spellings known[2], fell_layer *layer,
                                fell_edit *edit, fell_error *err)
{
    const fell_recipe *recipe = scene->recipe;
    const fell_assignment *material = material_of(scene, layer);
    const fell_assignment *texture = fell_assigned(recipe, layer->object, FELL_ATTR_TEXTURE);
    if (!material)
        return FELL_OK;

    char material_name[FELL_WORD_LENGTH + 1];
    char texture_name[FELL_WORD_LENGTH + 1] = "";
    const size_t longest_texture =
        recipe->engine == FELL_ENGINE_OPENCLONK ? OPENCLONK_TEXTURE_LENGTH : FELL_WORD_LENGTH;
    if (!spell(scene, &known[0], material, material_name, FELL_WORD_LENGTH) ||
        (texture && !spell(scene, &known[1], texture, texture_name, longest_texture)))
        return FELL_FAIL_MEMORY(err);

    fell_palette_entry entry = {
        .terrain = material_name,
        .texture = texture_name,
        .underground = layer->underground,
    };
    if (scene->options.terrain) {
        entry = (fell_palette_entry){0};
        FELL_TRY(find_terrain(scene, material, &entry.terrain, err));
    }

    const fell_status status = fell_edit_intern(edit, &entry, &layer->paint, err);
    if (status == FELL_ERROR_LIMIT)
        fell_recipe_locate(recipe, material->offset, err);
    return status;
}

static fell_status choose_paints(fell_scene *scene, fell_edit *edit, fell_error *err)
{
    spellings known[2] = {0}; /* Materials, then textures. */
    fell_status status = FELL_OK;
    for (size_t i = 0; i < scene->layer_count && status == FELL_OK; i++)
        status = choose_paint(scene, known, &scene->layers[i], edit, err);
    for (size_t i = 0; i < FELL_COUNT(known); i++) {
        fell_names_release(&known[i].lower, &scene->allocator);
        fell_free(&scene->allocator, known[i].first.items);
    }
    return status;
}

static const fell_layer *first_impure(const fell_scene *scene)
{
    for (size_t i = 0;
         scene->options.script && !scene->options.script_is_pure && i < scene->layer_count; i++)
        if (scene->layers[i].algorithm == FELL_ALGO_SCRIPT)
            return &scene->layers[i];
    return NULL;
}

/* A script with side effects must see the games' own sequence of calls, and marks need every layer.
 */
static bool needs_reference(const fell_scene *scene)
{
    return fell_scene_marks(scene) || first_impure(scene);
}

static fell_status set_stage(fell_scene *scene, const fell_rect *window, fell_error *err)
{
    const fell_layer *impure = first_impure(scene);
    if (window && impure)
        return fell_window_refuse(scene->recipe, impure->object, FELL_ATTR_ALGORITHM,
                                  "asks a script whose answers depend on those before", err);
    return fell_window_stage(window, FELL_GRID_SQUARE,
                             (fell_point){scene->options.width, scene->options.height},
                             (fell_point){FELL_CHUNK_SIDE, FELL_STRIP_ROWS}, &scene->stage, err);
}

static fell_status draw(const fell_context *ctx, const fell_scripted_job *job, fell_map **map,
                        fell_error *err)
{
    fell_scene *scene = job->scene;
    const fell_evaluator evaluator = job->evaluator;
    const bool by_reference = evaluator.reference || needs_reference(scene);
    FELL_TRY(fell_scene_validate(scene, by_reference, err));
    FELL_TRY(set_stage(scene, evaluator.window, err));
    fell_scene_lint_scripts(ctx, scene);

    const fell_map_desc desc = {
        .width = scene->stage.width,
        .height = scene->stage.height,
        .fill = {.terrain = "Sky"},
    };
    fell_edit *edit;
    scene->trace = evaluator.trace;
    FELL_TRY(fell_trace_start(scene->trace, scene->recipe, desc.width, desc.height, err));
    FELL_TRY(fell_map_create(ctx, &desc, map, err));
    FELL_TRY(fell_edit_begin(*map, NULL, &edit, err));
    FELL_TRY(choose_paints(scene, edit, err));
    FELL_TRY(by_reference ? fell_scene_draw_reference(ctx, scene, edit, err)
                          : fell_scene_draw_tuned(ctx, scene, evaluator.cpu, edit, err));
    FELL_TRY(fell_edit_commit(edit, err));
    FELL_TRY(fell_window_cut(evaluator.window, *map, err));
    return fell_map_clear_history(*map, err);
}

fell_status fell_recipe_draw(const fell_context *ctx, const fell_recipe *recipe,
                             const fell_generate_options *options, fell_evaluator evaluator,
                             fell_random *random, struct fell_program *program, fell_map **map,
                             fell_error *err)
{
    fell_scene *scene;
    *map = NULL;
    FELL_TRY(fell_scene_resolve(ctx, recipe, options, random, &scene, err));
    const fell_scripted_job job = {.run = draw,
                                   .recipe = recipe,
                                   .scene = scene,
                                   .options = &scene->options,
                                   .evaluator = evaluator,
                                   .program = program};
    const fell_status status = fell_script_host(ctx, &job, map, err);
    fell_scene_destroy(scene);
    return status;
}

static fell_status run_engine(const fell_context *ctx, const fell_scripted_job *job, fell_map **map,
                              fell_error *err)
{
    return fell_engine_generate(ctx, job->recipe, job->options, job->evaluator, map, err);
}

/* The games draw the width and the height even when both are fixed. */
static fell_random start_at_fixed_size(const fell_recipe *recipe,
                                       const fell_generate_options *options)
{
    fell_random random = fell_random_start(recipe->engine, options ? options->seed : 0);
    fell_random_below(&random, 1);
    fell_random_below(&random, 1);
    return random;
}

fell_status fell_recipe_generate_with(const fell_context *ctx, const fell_recipe *recipe,
                                      const fell_generate_options *options,
                                      fell_evaluator evaluator, fell_map **map, fell_error *err)
{
    *map = NULL;
    if (!fell_cpu_has(evaluator.cpu))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "this processor lacks that instruction set");
    if (recipe->engine == FELL_ENGINE_FELLMAP) {
        fell_generate_options own = options ? *options : (fell_generate_options){0};
        const fell_scripted_job job = {
            .run = run_engine, .recipe = recipe, .options = &own, .evaluator = evaluator};
        return fell_script_host(ctx, &job, map, err);
    }
    if (options && (options->base || options->grid != FELL_GRID_SQUARE))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the Clonk engines make new square maps only");
    fell_random random = start_at_fixed_size(recipe, options);
    return fell_recipe_draw(ctx, recipe, options, evaluator, &random, NULL, map, err);
}

fell_status fell_recipe_generate(const fell_context *ctx, const fell_recipe *recipe,
                                 const fell_generate_options *options, fell_map **map,
                                 fell_error *err)
{
    const fell_evaluator fastest = {.cpu = fell_cpu_detect()};
    return fell_recipe_generate_with(ctx, recipe, options, fastest, map, err);
}

fell_status fell_recipe_generate_window(const fell_context *ctx, const fell_recipe *recipe,
                                        const fell_generate_options *options, fell_rect window,
                                        fell_map **map, fell_error *err)
{
    *map = NULL;
    if (options && (options->base || options->mark))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a window is generated without a base and without marks");
    const fell_evaluator fastest = {.cpu = fell_cpu_detect(), .window = &window};
    return fell_recipe_generate_with(ctx, recipe, options, fastest, map, err);
}

static fell_status check(const fell_context *ctx, const fell_scripted_job *job, fell_map **map,
                         fell_error *err)
{
    const fell_scene *scene = job->scene;
    *map = NULL;
    if (!scene)
        return fell_engine_check(ctx, job->recipe, job->options, err);
    fell_scene_lint(ctx, scene);
    fell_status status = fell_scene_validate(scene, needs_reference(scene), err);
    for (size_t i = 0; scene->options.terrain && i < scene->layer_count && status == FELL_OK; i++) {
        const fell_assignment *material = material_of(scene, &scene->layers[i]);
        const char *id;
        status = material ? find_terrain(scene, material, &id, err) : FELL_OK;
    }
    return status;
}

fell_status fell_recipe_check_drawn(const fell_context *ctx, const fell_recipe *recipe,
                                    const fell_generate_options *options, fell_random *random,
                                    struct fell_program *program, fell_error *err)
{
    fell_generate_options own = options ? *options : (fell_generate_options){0};
    fell_scene *scene = NULL;
    if (recipe->engine != FELL_ENGINE_FELLMAP)
        FELL_TRY(fell_scene_resolve(ctx, recipe, options, random, &scene, err));

    const fell_scripted_job job = {.run = check,
                                   .recipe = recipe,
                                   .scene = scene,
                                   .options = scene ? &scene->options : &own,
                                   .program = program,
                                   .is_check = true};
    const fell_status status = fell_script_host(ctx, &job, &(fell_map *){NULL}, err);
    fell_scene_destroy(scene);
    return status;
}

fell_status fell_recipe_check(const fell_context *ctx, const fell_recipe *recipe,
                              const fell_generate_options *options, fell_error *err)
{
    fell_random random = start_at_fixed_size(recipe, options);
    return fell_recipe_check_drawn(ctx, recipe, options, &random, NULL, err);
}
