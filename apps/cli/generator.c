#include "generator.h"

#include <fellmap/internal/analyze.h>
#include <fellmap/internal/files.h>
#include <fellmap/internal/recipes.h>

#include <string.h>

static bool has_land(const fell_document *document)
{
    return document &&
           fell_view_has_plane(fell_map_view(fell_document_map(document)), FELL_PLANE_HEIGHT);
}

fell_engine generator_engine(const generator *g)
{
    if (g->scenario)
        return fell_clonk_scenario_describe(g->scenario).engine;
    if (g->recipe)
        return fell_recipe_describe(g->recipe).engine;
    return g->settings.has_engine ? g->settings.engine
                                  : fell_recipe_default_engine(g->args->operands[0]);
}

/* A Landscape.txt alone counts as a scenario where materials matter. */
static bool is_scenario(const generator *g)
{
    const char *path = g->args->operands[0];
    return generator_engine(g) != FELL_ENGINE_FELLMAP &&
           (fell_path_is_scenario(path) || g_file_test(path, G_FILE_TEST_IS_DIR) || g->is_zoomed ||
            fell_path_is_materials(option_text(g->args, OPTION_TERRAIN)));
}

static fell_status open_scenario(generator *g, fell_error *err)
{
    static const char *const sources[] = {"static", "recipe", "simple"};
    const fell_generate_options *options = &g->settings.options;
    const char *materials = option_text(g->args, OPTION_TERRAIN);
    if (materials && !fell_path_is_materials(materials))
        return FELL_FAIL(
            err, FELL_ERROR_INPUT,
            "a scenario's terrain is a Material folder with a TexMap.txt, which '%s' is not",
            materials);
    if (option_given(g->args, OPTION_SIZE))
        FELL_TRY(check_map_size(g->run, options->width, options->height, false, err));
    const fell_scenario_desc desc = {
        g->args->operands[0], materials,      g->settings.has_engine ? &g->settings.engine : NULL,
        g->players,           options->width, options->height,
        .is_checked = false};
    FELL_TRY(fell_clonk_scenario_open(g->run->ctx, &desc, &g->scenario, err));
    session_report(g->run, "source",
                   json_string(sources[fell_clonk_scenario_describe(g->scenario).source]));
    FELL_TRY(load_script(g->run, g->args, fell_clonk_scenario_describe(g->scenario).script,
                         &g->script, err));
    g->options = *options;
    g->options.program = g->script;
    return FELL_OK;
}

fell_status load_script(const session *run, const arguments *args, const char *usual,
                        fell_script **script, fell_error *err)
{
    const char *path = option_given(args, OPTION_SCRIPT) ? option_text(args, OPTION_SCRIPT) : usual;
    *script = NULL;
    return path ? fell_script_load(run->ctx, path, script, err) : FELL_OK;
}

fell_status generator_open(generator *g, fell_error *err)
{
    g->evaluator.create_map = fell_map_create_roomy;
    if (is_scenario(g))
        return open_scenario(g, err);
    const char *base = option_text(g->args, OPTION_BASE);
    FELL_TRY(fell_recipe_load(g->run->ctx, g->args->operands[0],
                              g->settings.has_engine ? &g->settings.engine : NULL,
                              (const char *const *)g->args->values[OPTION_SET], &g->recipe, err));
    FELL_TRY(load_script(g->run, g->args, NULL, &g->script, err));
    if (!base)
        return FELL_OK;
    fell_open_options opening;
    FELL_TRY(open_options(g->run, g->args, &opening, err));
    const fell_status status = fell_document_open(g->run->ctx, base, &opening, &g->base, err);
    if (status != FELL_OK && strstr(err->hint, "--resample")) {
        g_autofree char *hint = g_strconcat("convert it to a .fell first: ", err->hint, NULL);
        fell_error_hint(err, "%s", hint);
    }
    return status;
}

void generator_release(generator *g)
{
    fell_terrain_graphics_destroy(g->scenery);
    fell_map_destroy(g->resampled);
    fell_document_destroy(g->base);
    fell_recipe_destroy(g->recipe);
    fell_clonk_scenario_destroy(g->scenario);
    fell_script_destroy(g->script);
    fell_game_destroy(g->game);
}

audience generator_audience(const generator *g, const char *path, const fell_save_options *saving)
{
    const char *format;
    if (generator_engine(g) != FELL_ENGINE_FELLMAP ||
        fell_save_format(path, saving, &format, NULL) != FELL_OK)
        return FOR_ANYTHING;
    if (g_str_has_prefix(format, "wesnoth") ||
        (saving->picture.style == FELL_STYLE_GAME && strcmp(format, "png") == 0))
        return FOR_WESNOTH;
    return format_holds_only_terrain(format) && has_land(g->base) &&
                   option_given(g->args, OPTION_SIZE)
               ? FOR_TILES
               : FOR_ANYTHING;
}

/* Land that keeps its heights at another size is resampled first. */
static fell_status fit_base(generator *g, fell_error *err)
{
    fell_generate_options *options = &g->options;
    const fell_grid grid = options->has_grid ? options->grid : fell_recipe_describe(g->recipe).grid;
    const fell_rect all = fell_view_bounds(options->base, FELL_PLANE_HEIGHT);
    if (!has_land(g->base) || options->is_flat || grid == FELL_GRID_HEX ||
        MIN(options->width, options->height) < FELL_MIN_VERTEX_SIDE ||
        (options->width == all.width && options->height == all.height))
        return FELL_OK;
    fell_import_options resampling = {
        .width = options->width, .height = options->height, .no_height_warning = true};
    FELL_TRY(fell_view_sea(options->base, &resampling.sea, err));
    FELL_TRY(fell_view_resample(g->run->ctx, options->base, (fell_rect){0}, &resampling,
                                &g->resampled, err));
    options->base = fell_map_view(g->resampled);
    return FELL_OK;
}

fell_status generator_aim(generator *g, audience whom, fell_error *err)
{
    const arguments *args = g->args;
    if (g->scenario)
        return FELL_OK;
    const fell_recipe_facts facts = fell_recipe_describe(g->recipe);
    g_clear_pointer(&g->resampled, fell_map_destroy);
    g_clear_pointer(&g->scenery, fell_terrain_graphics_destroy);
    g_clear_pointer(&g->game, fell_game_destroy);
    g->options = g->settings.options;
    g->options.program = g->script;
    g->options.is_flat = whom == FOR_TILES;
    if (whom == FOR_WESNOTH && !g->options.has_grid && (!g->base || has_land(g->base))) {
        g->options.has_grid = true;
        g->options.grid = FELL_GRID_HEX;
    }
    if (g->options.width || option_given(args, OPTION_SIZE))
        FELL_TRY(check_map_size(g->run, g->options.width, g->options.height,
                                facts.has_heights && MIN(g->options.width, g->options.height) >=
                                                         FELL_MIN_VERTEX_SIDE,
                                err));
    const fell_game_desc named = {option_text(args, OPTION_GAME_DATA),
                                  option_text(args, OPTION_TERRAIN)};
    FELL_TRY(fell_recipe_open_game(g->run->ctx, g->recipe, &named, whom == FOR_WESNOTH, &g->game,
                                   &g->options.terrain, err));
    if (!g->base)
        return FELL_OK;
    /* A base keeps its own set, unless it is to become hexes for Wesnoth. */
    const bool is_usual =
        !facts.terrain || (strcmp(facts.terrain, "default") == 0 && !has_land(g->base));
    if (!named.terrain && is_usual && fell_document_terrain(g->base) &&
        !(whom == FOR_WESNOTH &&
          (has_land(g->base) || !fell_terrain_set_find(fell_document_terrain(g->base), "Gg"))))
        g->options.terrain = fell_document_terrain(g->base);
    g->options.base = fell_map_view(fell_document_map(g->base));
    return fit_base(g, err);
}

fell_status generator_make(const generator *g, int32_t seed, fell_map **map, fell_error *err)
{
    fell_generate_options options = g->options;
    options.seed = seed;
    if (!g->scenario)
        return fell_recipe_generate_with(g->run->ctx, g->recipe, &options, g->evaluator, map, err);
    int32_t zoom;
    FELL_TRY(fell_clonk_scenario_generate(g->run->ctx, g->scenario, &options, g->evaluator,
                                          g->is_zoomed, map, &zoom, err));
    session_report(g->run, "zoom", json_integer(zoom));
    return FELL_OK;
}

static fell_status add_art(generator *g, const fell_view *view, fell_render_options *picture,
                           fell_error *err)
{
    const fell_art *art;
    g_clear_pointer(&g->scenery, fell_terrain_graphics_destroy);
    FELL_TRY(fell_game_art(g->game, NULL, NULL, &art, err));
    FELL_TRY(fell_terrain_graphics_create(g->run->ctx, art, view, &g->scenery, err));
    picture->art = fell_terrain_graphics_art(g->scenery);
    return FELL_OK;
}

fell_status generator_dress(generator *g, const fell_map *map, const char *path,
                            fell_save_options *saving, fell_error *err)
{
    if (g->scenario) {
        saving->picture.terrain = fell_clonk_scenario_describe(g->scenario).terrain;
        return FELL_OK;
    }
    saving->picture.terrain = g->options.terrain;
    if (!g->options.terrain && fell_recipe_describe(g->recipe).engine == FELL_ENGINE_FELLMAP)
        FELL_TRY(fell_game_find_terrain(g->game, map, path, &saving->picture.terrain, err));
    if (saving->picture.style == FELL_STYLE_GAME &&
        fell_view_grid(fell_map_view(map)) == FELL_GRID_HEX)
        FELL_TRY(add_art(g, fell_map_view(map), &saving->picture, err));
    return fell_game_add_sheets(g->game, fell_map_view(map), path, saving, err);
}

fell_status generator_find_fairest(const generator *g, int32_t count, int32_t *seed,
                                   fell_error *err)
{
    session *run = g->run;
    const uint32_t first = (uint32_t)*seed;
    uint64_t best = UINT64_MAX;
    run->muted = true;
    run->parts = (uint64_t)count;
    for (run->part = 0; run->part < run->parts && best > 0; run->part++) {
        const int32_t candidate = (int32_t)(first + (uint32_t)run->part);
        g_autoptr(fell_map) map = NULL;
        uint64_t unfairness;
        FELL_TRY(generator_make(g, candidate, &map, err));
        FELL_TRY(fell_view_unfairness(run->ctx, fell_map_view(map), g->options.terrain, &unfairness,
                                      err));
        *seed = unfairness < best ? candidate : *seed;
        best = MIN(best, unfairness);
    }
    run->muted = false;
    run->part = 0;
    run->parts = 1;
    return FELL_OK;
}
