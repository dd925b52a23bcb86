/* Makes documents from a recipe or a Clonk scenario, with the terrain and script that it needs. */
#include "assets/assets.h"
#include "base/groups.h"
#include "workspace/document.h"

#include <fellmap/balance.h>
#include <fellmap/internal/conventions.h>
#include <fellmap/internal/generator.h>
#include <fellmap/internal/history.h>
#include <fellmap/internal/recipes.h>

#include <assert.h>
#include <string.h>

struct fell_generator {
    /* The description, whose texts are in `texts`. */
    fell_generator_desc desc;
    GStringChunk *texts;
    fell_engine engine; /* The one that was asked for, if `desc.engine` points here. */
    fell_evaluator evaluator;

    fell_recipe *recipe; /* Or: */
    fell_clonk_scenario *scenario;
    fell_groups *groups; /* Those of the description's assets, if it has any. */

    /* What fell_generator_prepare has made for the purpose at hand. */
    bool is_prepared;
    fell_purpose purpose;
    fell_generate_options options;
    fell_assets *assets;     /* The description's, or: */
    fell_assets *own_assets; /* with other terrain. */
    fell_map *resampled_base;
    char **more_terrain, **values; /* Of the description. */
};

static const char *keep(const fell_generator *g, const char *text)
{
    return text ? g_string_chunk_insert(g->texts, text) : NULL;
}

static void copy_desc(fell_generator *g, const fell_generator_desc *desc)
{
    const fell_assets_desc assets =
        desc->assets ? fell_assets_describe(desc->assets) : desc->assets_desc;
    g->texts = g_string_chunk_new(256);
    g->more_terrain = g_strdupv((char **)assets.more_terrain);
    g->values = g_strdupv((char **)desc->values);
    g->groups = fell_groups_take(desc->assets ? fell_assets_groups(desc->assets) : NULL);
    g->desc = *desc;
    g->desc.values = (const char *const *)g->values;
    const char *path = desc->path ? desc->path : desc->text.name;
    g->desc.path = keep(g, path ? path : FELL_NAMELESS);
    g->desc.assets_desc =
        (fell_assets_desc){keep(g, assets.game_data), keep(g, assets.terrain),
                           (const char *const *)g->more_terrain, keep(g, assets.game_version)};

    if (desc->text.bytes) {
        g->desc.text.name = keep(g, desc->text.name ? desc->text.name : g->desc.path);
        g->desc.text.bytes =
            g_string_chunk_insert_len(g->texts, desc->text.bytes, (gssize)desc->text.size);
    }
    if (desc->engine) {
        g->engine = *desc->engine;
        g->desc.engine = &g->engine;
    }
}

static fell_source text_of(const fell_generator *g)
{
    return (fell_source){g->desc.text.name, g->desc.text.bytes, g->desc.text.size};
}

static fell_status open_scenario(const fell_context *ctx, fell_generator *g, fell_error *err)
{
    const fell_generator_desc *desc = &g->desc;
    const char *terrain = desc->assets_desc.terrain;
    const char *materials = fell_path_is_materials(terrain) ? terrain : NULL;
    /* A check or an editor meets many kinds of file with one terrain. */
    if (terrain && !materials && !desc->is_checked && !desc->text.bytes)
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "a scenario's terrain is a Material folder with a TexMap.txt, which '%s' is not",
            terrain);
    if ((desc->width || desc->height) && !desc->is_checked)
        FELL_TRY(fell_map_size_check(ctx, desc->width, desc->height, false, err));

    const fell_source text = text_of(g);
    const fell_scenario_desc opening = {.path = desc->path,
                                        .materials = materials,
                                        .game_data = desc->assets_desc.game_data,
                                        .groups = g->groups,
                                        .engine = desc->engine,
                                        .players = desc->players,
                                        .values = desc->values,
                                        .width = desc->width,
                                        .height = desc->height,
                                        .is_checked = desc->is_checked,
                                        .text = text.text ? &text : NULL,
                                        .script = desc->script};
    fell_clonk_scenario *scenario;
    FELL_TRY(fell_clonk_scenario_open(ctx, &opening, &scenario, err));
    fell_clonk_scenario_destroy(g->scenario);
    g->scenario = scenario;
    return FELL_OK;
}

static fell_status open_source(const fell_context *ctx, fell_generator *g, fell_error *err)
{
    const fell_generator_desc *desc = &g->desc;
    const fell_engine engine =
        desc->engine ? *desc->engine : fell_recipe_default_engine(desc->path);
    const bool is_scenario = fell_path_is_scenario(desc->path);
    if (engine == FELL_ENGINE_FELLMAP && is_scenario)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a scenario needs a Clonk engine");

    /* A Landscape.txt alone counts as a scenario where materials matter. */
    if (engine != FELL_ENGINE_FELLMAP &&
        (is_scenario || g_file_test(desc->path, G_FILE_TEST_IS_DIR) || desc->is_zoomed ||
         fell_path_is_materials(desc->assets_desc.terrain)))
        return open_scenario(ctx, g, err);

    const fell_source text = text_of(g);
    return text.text ? fell_recipe_parse_source(ctx, &text, engine, desc->values, &g->recipe, err)
                     : fell_recipe_load(ctx, desc->path, &engine, desc->values, &g->recipe, err);
}

fell_status fell_generator_open(const fell_context *ctx, const fell_generator_desc *desc,
                                fell_generator **generator, fell_error *err)
{
    fell_generator *g = g_new0(fell_generator, 1);
    copy_desc(g, desc);
    fell_generator_set_evaluator(g, (fell_evaluator){.cpu = fell_cpu_detect()});

    const fell_status status = open_source(ctx, g, err);
    if (status != FELL_OK)
        g_clear_pointer(&g, fell_generator_destroy);
    *generator = g;
    return status;
}

void fell_generator_destroy(fell_generator *generator)
{
    if (!generator)
        return;
    fell_map_destroy(generator->resampled_base);
    fell_assets_destroy(generator->own_assets);
    fell_clonk_scenario_destroy(generator->scenario);
    fell_recipe_destroy(generator->recipe);
    g_string_chunk_free(generator->texts);
    g_strfreev(generator->more_terrain);
    g_strfreev(generator->values);
    fell_groups_drop(generator->groups);
    g_free(generator);
}

void fell_generator_set_evaluator(fell_generator *generator, fell_evaluator evaluator)
{
    generator->evaluator = evaluator;
    generator->evaluator.create_map = fell_map_create_spilling;
}

fell_generator_facts fell_generator_describe(const fell_generator *generator)
{
    if (generator->recipe)
        return (fell_generator_facts){.recipe = fell_recipe_describe(generator->recipe),
                                      .source = FELL_SOURCE_RECIPE,
                                      .terrain = generator->options.terrain};

    const fell_scenario_facts facts = fell_clonk_scenario_describe(generator->scenario);
    return (fell_generator_facts){.recipe.engine = facts.engine,
                                  .is_scenario = true,
                                  .source = facts.source,
                                  .terrain = facts.terrain};
}

const fell_recipe *fell_generator_recipe(const fell_generator *generator)
{
    return generator->recipe;
}

const fell_materials *fell_generator_materials(const fell_generator *generator)
{
    return generator->scenario ? fell_clonk_scenario_describe(generator->scenario).materials : NULL;
}

const fell_scenario_parameter *fell_generator_parameters(const fell_generator *generator,
                                                         size_t *count)
{
    const fell_scenario_facts facts = generator->scenario
                                          ? fell_clonk_scenario_describe(generator->scenario)
                                          : (fell_scenario_facts){0};
    *count = facts.parameter_count;
    return facts.parameters;
}

static bool has_land(const fell_document *document)
{
    return document && fell_view_has_plane(fell_map_view(document->map), FELL_PLANE_HEIGHT);
}

fell_purpose fell_generator_purpose(const fell_generator *generator, const fell_format *format,
                                    fell_style style)
{
    if (!format || fell_generator_describe(generator).recipe.engine != FELL_ENGINE_FELLMAP)
        return FELL_PURPOSE_ANY;
    if (format->game || (style == FELL_STYLE_GAME && fell_format_has(format, FELL_WRITES_PICTURE)))
        return FELL_PURPOSE_WESNOTH;
    if (fell_format_is_flat(format) && has_land(generator->desc.base) && generator->desc.width)
        return FELL_PURPOSE_TILES;
    return FELL_PURPOSE_ANY;
}

/* Keeps the assets that are there if they name this terrain. */
static fell_status use_assets(const fell_context *ctx, fell_generator *g, const char *terrain,
                              fell_error *err)
{
    fell_assets *const known[] = {g->desc.assets, g->own_assets};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g->assets = known[i];
        if (g->assets && g_strcmp0(fell_assets_describe(g->assets).terrain, terrain) == 0)
            return FELL_OK;
    }

    g_clear_pointer(&g->own_assets, fell_assets_destroy);
    fell_assets_desc desc = g->desc.assets_desc;
    desc.terrain = terrain;
    const fell_status status = fell_assets_create(ctx, &desc, &g->own_assets, err);
    g->assets = g->own_assets;
    return status;
}

/* A base keeps its own set, unless other terrain is asked for or it is to become Wesnoth's. */
static bool keeps_base_terrain(const fell_generator *g, const fell_recipe_facts *facts)
{
    const fell_document *base = g->desc.base;
    if (!base || !base->terrain || g->desc.assets_desc.terrain)
        return false;
    if (facts->terrain && (strcmp(facts->terrain, FELL_DEFAULT_DATABASE) != 0 || has_land(base)))
        return false;
    return g->purpose != FELL_PURPOSE_WESNOTH ||
           (!has_land(base) && fell_terrain_set_conventions(base->terrain)->game);
}

static fell_status load_terrain(const fell_context *ctx, fell_generator *g, fell_error *err)
{
    const fell_recipe_facts facts = fell_recipe_describe(g->recipe);
    const char *named = g->desc.assets_desc.terrain;
    g_autofree char *terrain =
        fell_assets_name_for_recipe(&facts, named, g->purpose == FELL_PURPOSE_WESNOTH);
    const fell_status status = use_assets(ctx, g, terrain, err);
    if (status != FELL_OK && !named && facts.terrain && strchr(terrain, G_DIR_SEPARATOR) && err &&
        !*err->file)
        fell_error_set_file(err, facts.terrain_from);
    FELL_TRY(status);

    if (keeps_base_terrain(g, &facts))
        g->options.terrain = g->desc.base->terrain;
    else if (terrain)
        FELL_TRY(fell_assets_terrain(ctx, g->assets, &g->options.terrain, err));
    return FELL_OK;
}

/* Land that keeps its heights at another size is resampled first. */
static fell_status fit_base(const fell_context *ctx, fell_generator *g, fell_error *err)
{
    fell_generate_options *options = &g->options;
    options->base = fell_map_view(g->desc.base->map);
    const fell_grid grid = options->has_grid ? options->grid : fell_recipe_describe(g->recipe).grid;
    const fell_rect all = fell_view_bounds(options->base, FELL_PLANE_HEIGHT);
    if (!has_land(g->desc.base) || options->is_flat || grid == FELL_GRID_HEX ||
        MIN(options->width, options->height) < FELL_MIN_VERTEX_SIDE ||
        (options->width == all.width && options->height == all.height))
        return FELL_OK;

    fell_import_options resampling = {
        .width = options->width, .height = options->height, .no_height_warning = true};
    FELL_TRY(fell_view_sea(options->base, &resampling.sea, err));
    FELL_TRY(fell_view_resample(ctx, options->base, (fell_rect){0}, &resampling, &g->resampled_base,
                                err));
    options->base = fell_map_view(g->resampled_base);
    return FELL_OK;
}

/* Which of a tileset's colors stands for a terrain of the default set is only a guess. */
static void tell_synonyms(const fell_context *ctx, const fell_generator *g)
{
    const fell_terrain_set *set = g->options.terrain;
    if (!fell_assets_tileset(g->assets, set))
        return;

    g_autoptr(GString) pairs = g_string_new(NULL);
    for (const fell_synonym *at = fell_terrain_set_conventions(set)->synonyms; at->name; at++)
        if (g_ascii_strcasecmp(at->name, at->id) != 0 && fell_recipe_has_word(g->recipe, at->name))
            g_string_append_printf(pairs, "%s%s as %s", pairs->len ? ", " : "", at->name, at->id);
    if (pairs->len == 0)
        return;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the tileset lacks some terrain, and draws %s", pairs->str);
    fell_error_hint(&warning, "to choose for yourself, use its Wang colors in the recipe");
    fell_context_warn(ctx, &warning);
}

static fell_status prepare_recipe(const fell_context *ctx, fell_generator *g, fell_error *err)
{
    const fell_generator_desc *desc = &g->desc;
    fell_generate_options *options = &g->options;
    options->is_flat = g->purpose == FELL_PURPOSE_TILES;
    if (g->purpose == FELL_PURPOSE_WESNOTH && !desc->has_grid &&
        (!desc->base || has_land(desc->base))) {
        options->has_grid = true;
        options->grid = FELL_GRID_HEX;
    }

    const bool has_heights = fell_recipe_describe(g->recipe).has_heights &&
                             MIN(desc->width, desc->height) >= FELL_MIN_VERTEX_SIDE;
    if ((desc->width || desc->height) && !desc->is_checked)
        FELL_TRY(fell_map_size_check(ctx, desc->width, desc->height, has_heights, err));
    FELL_TRY(load_terrain(ctx, g, err));
    tell_synonyms(ctx, g);
    return desc->base ? fit_base(ctx, g, err) : FELL_OK;
}

fell_status fell_generator_prepare(const fell_context *ctx, fell_generator *generator,
                                   fell_purpose purpose, fell_error *err)
{
    fell_generator *g = generator;
    g->is_prepared = false;
    g->purpose = purpose;
    g_clear_pointer(&g->resampled_base, fell_map_destroy);
    g->options = (fell_generate_options){.width = g->desc.width,
                                         .height = g->desc.height,
                                         .program = g->desc.script,
                                         .has_grid = g->desc.has_grid,
                                         .grid = g->desc.grid};

    /* A scenario has loaded its materials, and needs the assets only for the default set. */
    FELL_TRY(g->scenario ? use_assets(ctx, g, NULL, err) : prepare_recipe(ctx, g, err));
    g->is_prepared = true;
    return FELL_OK;
}

static fell_status ensure_prepared(const fell_context *ctx, fell_generator *g, fell_error *err)
{
    return g->is_prepared ? FELL_OK : fell_generator_prepare(ctx, g, g->purpose, err);
}

fell_status fell_generator_resize(const fell_context *ctx, fell_generator *generator, int32_t width,
                                  int32_t height, fell_error *err)
{
    if (width == generator->desc.width && height == generator->desc.height)
        return FELL_OK;
    generator->desc.width = width;
    generator->desc.height = height;
    generator->is_prepared = false;
    return generator->scenario ? open_scenario(ctx, generator, err) : FELL_OK;
}

static void keep_marks(void *kept, const fell_marks *marks)
{
    fell_marks copy = *marks;
    copy.cells = g_memdup2(marks->cells, marks->count * sizeof *marks->cells);
    g_array_append_val(kept, copy);
}

static void release_marks(void *marks)
{
    g_free((void *)((fell_marks *)marks)->cells);
}

/* `marks` may be NULL. */
static fell_status make_map(const fell_context *ctx, const fell_generator *g,
                            const fell_run_options *run, GArray *marks, fell_map **map,
                            fell_error *err)
{
    assert(g->is_prepared);
    fell_generate_options options = g->options;
    options.seed = run->seed;
    options.mark = marks ? keep_marks : NULL;
    options.mark_user = marks;

    const fell_scenario_run own = {&options, g->evaluator, g->desc.is_zoomed, run->survives_errors};
    int32_t zoom = 0;
    FELL_TRY(g->scenario
                 ? fell_clonk_scenario_generate(ctx, g->scenario, &own, map, &zoom, err)
                 : fell_recipe_generate_with(ctx, g->recipe, &options, g->evaluator, map, err));
    if (run->zoom)
        *run->zoom = zoom;
    return FELL_OK;
}

fell_status fell_generator_run(const fell_context *ctx, fell_generator *generator,
                               const fell_run_options *options, fell_document **document,
                               fell_error *err)
{
    const fell_run_options run = options ? *options : (fell_run_options){0};
    g_autoptr(fell_document) made = NULL;
    *document = NULL;
    FELL_TRY(ensure_prepared(ctx, generator, err));
    FELL_TRY(fell_document_start(ctx, generator->assets, NULL, &made, err));
    if (run.keeps_marks) {
        made->marks = g_array_new(FALSE, FALSE, sizeof(fell_marks));
        g_array_set_clear_func(made->marks, release_marks);
    }

    fell_map *map;
    FELL_TRY(make_map(ctx, generator, &run, made->marks, &map, err));
    fell_document_set_map(made, map);

    const fell_generator_facts facts = fell_generator_describe(generator);
    made->base = generator->desc.base;
    made->recipe = generator->desc.path;
    if (facts.is_scenario && fell_clonk_scenario_describe(generator->scenario).backdrop)
        fell_origin_add_part(&made->origin,
                             fell_clonk_scenario_describe(generator->scenario).backdrop);
    made->materials = (fell_materials *)fell_generator_materials(generator);
    made->is_zoomed = generator->desc.is_zoomed;
    made->terrain = facts.terrain;
    made->is_resolved = true;
    if (!facts.terrain && facts.recipe.engine == FELL_ENGINE_FELLMAP)
        FELL_TRY(fell_document_resolve(ctx, made, NULL, err));

    *document = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_generator_check(const fell_context *ctx, fell_generator *generator, int32_t seed,
                                 fell_error *err)
{
    FELL_TRY(ensure_prepared(ctx, generator, err));
    fell_generate_options options = generator->options;
    options.seed = seed;
    return generator->scenario ? fell_clonk_scenario_check(ctx, generator->scenario, &options, err)
                               : fell_recipe_check(ctx, generator->recipe, &options, err);
}

/* One of many tries, each of which is an equal share of the progress. Their warnings are dropped.
 */
typedef struct seed_trial {
    const fell_context *outer;
    uint64_t number, count;
} seed_trial;

static void share_progress(void *user, const char *stage, uint64_t done, uint64_t total)
{
    const seed_trial *trial = user;
    fell_context_progress(trial->outer, stage, trial->number * total + done, trial->count * total);
}

static bool ask_outer(void *user)
{
    return fell_context_canceled(((const seed_trial *)user)->outer);
}

static fell_status try_seeds(const fell_context *ctx, const fell_generator *g, seed_trial *trial,
                             int32_t *seed, fell_error *err)
{
    const uint32_t first = (uint32_t)*seed;
    uint64_t best = UINT64_MAX;
    for (; trial->number < trial->count && best > 0; trial->number++) {
        const int32_t candidate = (int32_t)(first + (uint32_t)trial->number);
        g_autoptr(fell_map) map = NULL;
        uint64_t unfairness;
        FELL_TRY(make_map(ctx, g, &(fell_run_options){.seed = candidate}, NULL, &map, err));
        FELL_TRY(
            fell_view_unfairness(ctx, fell_map_view(map), g->options.terrain, &unfairness, err));

        if (unfairness < best) {
            best = unfairness;
            *seed = candidate;
        }
    }
    return FELL_OK;
}

fell_status fell_generator_find_fairest(const fell_context *ctx, fell_generator *generator,
                                        int32_t count, int32_t *seed, fell_error *err)
{
    FELL_TRY(ensure_prepared(ctx, generator, err));
    seed_trial trial = {.outer = ctx, .count = (uint64_t)MAX(count, 0)};
    const fell_context_desc outer = fell_context_describe(ctx);
    const fell_context_desc desc = {.allocator = outer.allocator,
                                    .runner = outer.runner,
                                    .progress = outer.progress ? share_progress : NULL,
                                    .canceled = ask_outer,
                                    .user = &trial};
    fell_context *quiet;
    FELL_TRY(fell_context_create(&desc, &quiet, err));

    int32_t fairest = *seed;
    const fell_status status = try_seeds(quiet, generator, &trial, &fairest, err);
    fell_context_destroy(quiet);
    if (status == FELL_OK)
        *seed = fairest;
    return status;
}
