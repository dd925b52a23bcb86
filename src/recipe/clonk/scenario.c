/* The order in which a scenario draws its random numbers, and what it needs to know of its recipe.
 */
#include "base/integer.h"
#include "recipe/clonk/map_script.h"
#include "recipe/clonk/pixels.h"
#include "recipe/clonk/simple.h"
#include "recipe/scene.h"

#include <fellmap/internal/blocks.h>

#include <string.h>

enum {
    WIDEST_FOR_PLAYERS = 10000
};

static fell_point draw_size(const fell_clonk_settings *settings, fell_random *random)
{
    const int32_t width = fell_random_in(random, settings->width);
    return (fell_point){settings->widening > 1
                            ? fell_clamp((int64_t)width * settings->widening, 0, WIDEST_FOR_PLAYERS)
                            : width,
                        fell_random_in(random, settings->height)};
}

static fell_status link_scripts(const fell_context *ctx, const fell_clonk_job *job,
                                fell_random *random, fell_program **program, fell_error *err)
{
    const fell_engine engine = job->settings->engine;
    const fell_program_desc desc = {job->scripts, random, engine,
                                    engine == FELL_ENGINE_OPENCLONK ? fell_layer_functions : NULL};
    *program = NULL;
    return job->scripts ? fell_program_create(ctx, &desc, program, err) : FELL_OK;
}

fell_status fell_clonk_find_map_script(const fell_context *ctx, const fell_clonk_job *job,
                                       bool *has_one, fell_error *err)
{
    fell_program *program;
    fell_status status = link_scripts(ctx, job, NULL, &program, err);
    *has_one = status == FELL_OK && program && fell_map_script_exists(program);
    if (status == FELL_OK && program)
        status = fell_map_script_inspect(program, err);
    fell_program_destroy(program);
    return status;
}

/* The job's options, with the size that the seed gives. */
static fell_status draw_options(const fell_clonk_job *job, fell_random *random,
                                fell_generate_options *options, fell_error *err)
{
    const fell_point size = draw_size(job->settings, random);
    *options = *job->options;
    options->width = size.x;
    options->height = size.y;
    if (size.x < 1 || size.y < 1)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "MapWidth and MapHeight give a map of %dx%d",
                         size.x, size.y);
    return FELL_OK;
}

static fell_status make_map(const fell_context *ctx, const fell_clonk_job *job,
                            fell_program *program, fell_random *random, fell_map **map,
                            fell_error *err)
{
    const bool has_script = program && fell_map_script_exists(program);
    fell_generate_options options = {0};
    if (!job->bitmap)
        FELL_TRY(draw_options(job, random, &options, err));
    if (has_script && !job->bitmap && job->has_empty_recipe)
        FELL_TRY(draw_options(job, random, &options, err));

    const fell_point size = {options.width, options.height};
    if (job->bitmap)
        FELL_TRY(fell_view_copy(ctx, job->bitmap, map, err));
    else if (job->recipe)
        FELL_TRY(fell_recipe_draw(ctx, job->recipe, &options, job->evaluator, random, program, map,
                                  err));
    else if (!has_script)
        FELL_TRY(fell_simple_map(ctx, job->settings, size, random, map, err));
    return has_script ? fell_map_script_run(program, job, size, map, err) : FELL_OK;
}

fell_status fell_clonk_generate(const fell_context *ctx, const fell_clonk_job *job, fell_map **map,
                                int32_t *zoom, fell_error *err)
{
    fell_random random = fell_random_start(job->settings->engine, job->options->seed);
    fell_program *program;
    *map = NULL;
    fell_status status = link_scripts(ctx, job, &random, &program, err);
    if (status == FELL_OK)
        status = make_map(ctx, job, program, &random, map, err);
    fell_program_destroy(program);

    if (status != FELL_OK) {
        fell_map_destroy(*map);
        *map = NULL;
    }
    *zoom = fell_random_in(&random, job->settings->zoom);
    return status;
}

static fell_status check_parts(const fell_context *ctx, const fell_clonk_job *job,
                               fell_program *program, fell_random *random, fell_error *err)
{
    const fell_random start = *random;
    fell_generate_options options;
    if (!job->bitmap)
        FELL_TRY(draw_options(job, random, &options, err));
    if (job->recipe)
        FELL_TRY(fell_recipe_check_drawn(ctx, job->recipe, &options, random, program, err));
    if (!program || !fell_map_script_exists(program))
        return FELL_OK;

    FELL_TRY(fell_map_script_compile(program, err));
    fell_map *map = NULL;
    *random = start;
    const fell_status status = make_map(ctx, job, program, random, &map, err);
    fell_map_destroy(map);
    return status;
}

fell_status fell_clonk_check(const fell_context *ctx, const fell_clonk_job *job, fell_error *err)
{
    fell_random random = fell_random_start(job->settings->engine, job->options->seed);
    fell_program *program;
    fell_status status = link_scripts(ctx, job, &random, &program, err);
    if (status == FELL_OK)
        status = check_parts(ctx, job, program, &random, err);
    fell_program_destroy(program);
    return status;
}

bool fell_recipe_has_script_layer(const fell_recipe *recipe)
{
    for (size_t i = 0; i < recipe->assignments.count; i++)
        if (recipe->assignments.items[i].attribute == FELL_ATTR_ALGORITHM &&
            recipe->assignments.items[i].value == FELL_ALGO_SCRIPT)
            return true;
    return false;
}

/* A text that cannot be read counts as having one, so that parsing it tells why. */
bool fell_recipe_has_map(const char *text, size_t size)
{
    fell_recipe_part part = {"", 0, size};
    const fell_recipe bare = {.text = {.items = (char *)text}, .parts = {&part, 1, 1}};
    fell_lexer lexer = fell_lexer_start(&bare, 0, size);
    bool starts_statement = true;
    fell_token token;
    for (int depth = 0; fell_lexer_next(&lexer, &token, NULL) == FELL_OK;
         starts_statement = depth == 0 && token.kind == ';') {
        if (token.kind == FELL_TOKEN_END)
            return depth != 0 || lexer.open_comment || lexer.end + 1 < size;
        if (starts_statement && strcmp(token.word, "overlay") != 0)
            return true;
        depth += (token.kind == '{') - (token.kind == '}');
    }
    return true;
}

bool fell_recipe_next_paint(const fell_recipe *recipe, size_t *next, fell_recipe_paint *paint)
{
    while (*next < recipe->objects.count) {
        const fell_object *object = &recipe->objects.items[(*next)++];
        const fell_assignment *material = fell_assigned(recipe, object, FELL_ATTR_MATERIAL);
        const fell_assignment *texture = fell_assigned(recipe, object, FELL_ATTR_TEXTURE);
        if (!material && !texture)
            continue;
        *paint = (fell_recipe_paint){material ? recipe->words.list.items[material->value].text : "",
                                     texture ? recipe->words.list.items[texture->value].text : "",
                                     (material ? material : texture)->offset,
                                     (texture ? texture : material)->offset};
        return true;
    }
    return false;
}
