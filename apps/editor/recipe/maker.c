#include "recipe/maker.h"

#include "base/preferences.h"
#include "base/widgets.h"

#include <fellmap/internal/recipes.h>

#include <math.h>

void recipe_draft_clear(recipe_draft *d)
{
    g_free(d->text);
    g_free(d->file);
    g_free(d->scenario);
}

fell_engine recipe_draft_engine(const recipe_draft *d)
{
    return d->has_engine ? d->engine : fell_recipe_default_engine(d->file);
}

maker *maker_create(const recipe_draft *d)
{
    maker *m = g_new0(maker, 1);
    m->draft = *d;
    m->draft.text = g_strdup(d->text);
    m->draft.file = g_strdup(d->file);
    m->draft.scenario = g_strdup(d->scenario);
    return m;
}

void maker_destroy(maker *m)
{
    if (!m)
        return;
    fell_trace_destroy(m->trace);
    fell_map_destroy(m->map);
    fell_game_destroy(m->game);
    fell_script_destroy(m->script);
    fell_clonk_scenario_destroy(m->scenario);
    fell_recipe_destroy(m->recipe);
    recipe_draft_clear(&m->draft);
    g_free(m);
}

fell_engine maker_engine(const maker *m)
{
    return m->scenario ? fell_clonk_scenario_describe(m->scenario).engine
                       : recipe_draft_engine(&m->draft);
}

static const char *global_materials(void)
{
    return fell_path_is_materials(preferred_game.terrain) ? preferred_game.terrain : NULL;
}

static fell_source source_of(const recipe_draft *d)
{
    return (fell_source){d->file, d->text, strlen(d->text)};
}

static fell_status open_scenario(const fell_context *ctx, maker *m, fell_error *err)
{
    const recipe_draft *d = &m->draft;
    const fell_source source = source_of(d);
    const fell_scenario_desc desc = {d->scenario ? d->scenario : d->file, global_materials(),
                                     d->has_engine ? &d->engine : NULL,   .width = m->options.width,
                                     .height = m->options.height,         .recipe = &source};
    fell_clonk_scenario *opened;
    FELL_TRY(fell_clonk_scenario_open(ctx, &desc, &opened, err));
    fell_clonk_scenario_destroy(m->scenario);
    m->scenario = opened;
    const char *script = fell_clonk_scenario_describe(m->scenario).script;
    if (script && !m->script)
        FELL_TRY(fell_script_load(ctx, script, &m->script, err));
    m->options.program = m->script;
    return FELL_OK;
}

/* A Landscape.txt alone counts as a scenario where materials matter. */
static bool reads_as_scenario(const maker *m)
{
    return maker_engine(m) != FELL_ENGINE_FELLMAP && (m->draft.scenario || global_materials());
}

fell_status maker_open(const fell_context *ctx, maker *m, fell_error *err)
{
    const recipe_draft *d = &m->draft;
    const bool is_clonk = maker_engine(m) != FELL_ENGINE_FELLMAP;
    m->options = (fell_generate_options){d->size.x, d->size.y, .seed = d->seed};
    if (d->scenario && !is_clonk)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "a scenario needs a Clonk engine");
    if (reads_as_scenario(m))
        return open_scenario(ctx, m, err);
    const grid_choice grid = is_clonk ? GRID_OF_RECIPE : d->grid;
    m->options.has_grid = grid != GRID_OF_RECIPE;
    m->options.grid = grid >= GRID_HEXES ? FELL_GRID_HEX : FELL_GRID_SQUARE;
    const fell_source source = source_of(d);
    FELL_TRY(fell_recipe_parse_source(ctx, &source, maker_engine(m), NULL, &m->recipe, err));
    return fell_recipe_open_game(ctx, m->recipe, &preferred_game, grid == GRID_WESNOTH, &m->game,
                                 &m->options.terrain, err);
}

void maker_open_materials(const fell_context *ctx, maker *m)
{
    if (m->scenario || !reads_as_scenario(m))
        return;
    g_free(m->draft.text);
    m->draft.text = g_strdup("map Empty { };");
    open_scenario(ctx, m, &(fell_error){0});
}

void maker_check(const fell_context *ctx, const maker *m)
{
    fell_error unwanted;
    if (m->scenario)
        fell_clonk_scenario_check(ctx, m->scenario, &m->options, &unwanted);
    else
        fell_recipe_check(ctx, m->recipe, &m->options, &unwanted);
}

static fell_status choose_look(maker *m, fell_error *err)
{
    const bool is_painted = fell_view_palette_size(fell_map_view(m->map)) > 1;
    m->render_options = (fell_render_options){
        .terrain =
            m->scenario ? fell_clonk_scenario_describe(m->scenario).terrain : m->options.terrain,
        .locations = true,
        .label = fell_label_draw,
        .relief.tint = is_painted ? FELL_TINT_TERRAIN : FELL_TINT_HEIGHT};
    if (m->render_options.terrain || maker_engine(m) != FELL_ENGINE_FELLMAP)
        return FELL_OK;
    return fell_game_find_terrain(m->game, m->map, m->draft.file, &m->render_options.terrain, err);
}

fell_status maker_make(const fell_context *ctx, maker *m, bool is_traced, fell_error *err)
{
    g_clear_pointer(&m->map, fell_map_destroy);
    g_clear_pointer(&m->trace, fell_trace_destroy);
    if (is_traced)
        FELL_TRY(fell_trace_create(ctx, &m->trace, err));
    const fell_evaluator evaluator = {
        .cpu = fell_cpu_detect(), .create_map = fell_map_create_roomy, .trace = m->trace};
    FELL_TRY(m->scenario
                 ? fell_clonk_scenario_generate(ctx, m->scenario, &m->options, evaluator, false,
                                                &m->map, &(int32_t){0}, err)
                 : fell_recipe_generate_with(ctx, m->recipe, &m->options, evaluator, &m->map, err));
    return choose_look(m, err);
}

static fell_recipe_facts facts_of(const maker *m)
{
    return m->recipe ? fell_recipe_describe(m->recipe) : (fell_recipe_facts){0};
}

char *maker_terrain_name(const maker *m)
{
    const fell_recipe_facts facts = facts_of(m);
    if (m->scenario || preferred_game.terrain)
        return g_strdup(m->scenario ? global_materials() : preferred_game.terrain);
    if (!facts.terrain || g_str_equal(facts.terrain, "default"))
        return g_strdup(m->options.has_grid && m->draft.grid == GRID_WESNOTH ? "wesnoth"
                                                                             : facts.terrain);
    if (g_str_equal(facts.terrain, "wesnoth"))
        return g_strdup(facts.terrain);
    g_autofree char *from = g_canonicalize_filename(facts.terrain_from, NULL);
    g_autofree char *folder = g_path_get_dirname(from);
    return g_canonicalize_filename(facts.terrain, folder);
}

bool maker_scales(const maker *m)
{
    return facts_of(m).width > 0;
}

fell_point maker_size(const maker *m)
{
    const fell_recipe_facts facts = facts_of(m);
    if (m->draft.size.x)
        return m->draft.size;
    /* Land that is stated in squares has a size of its own in hexes. */
    const bool is_sampled =
        facts.has_heights && m->options.grid == FELL_GRID_HEX && facts.grid != FELL_GRID_HEX;
    return is_sampled ? (fell_point){0, 0} : (fell_point){facts.width, facts.height};
}

fell_point maker_size_within(const maker *m, double cells)
{
    const fell_point size = maker_size(m);
    if (area_of(size) <= cells)
        return size;
    const double min = facts_of(m).has_heights ? FELL_MIN_VERTEX_SIDE : 1;
    const double factor = CLAMP(min / MIN(size.x, size.y), sqrt(cells / area_of(size)), 1);
    return (fell_point){(int32_t)lround(size.x * factor), (int32_t)lround(size.y * factor)};
}

fell_status maker_resize(const fell_context *ctx, maker *m, fell_point size, fell_error *err)
{
    if (size.x == m->options.width && size.y == m->options.height)
        return FELL_OK;
    m->options.width = size.x;
    m->options.height = size.y;
    return m->scenario ? open_scenario(ctx, m, err) : FELL_OK;
}

GdkTexture *maker_picture(const maker *m, int32_t side)
{
    const fell_view *view = fell_map_view(m->map);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    fell_render_options render_options = m->render_options;
    render_options.cell = CLAMP(side / MAX(all.width, all.height), 1, 8);
    render_options.label = NULL;
    for (render_options.shrink = 1; MAX(all.width, all.height) / render_options.shrink > side;)
        render_options.shrink *= 2;
    return texture_render(view, &render_options);
}
