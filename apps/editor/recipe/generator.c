#include "recipe/generator.h"

#include "base/preferences.h"
#include "base/widgets.h"
#include "land/relief.h"

#include <fellmap/internal/recipes.h>

#include <math.h>

void recipe_draft_clear(recipe_draft *d)
{
    g_free(d->text);
    g_free(d->file);
    g_free(d->scenario);
    g_free(d->terrain);
    g_strfreev(d->values);
}

fell_assets_desc recipe_draft_assets(const recipe_draft *d)
{
    return d->terrain ? preferred_assets_with(d->terrain) : preferred_assets;
}

bool recipe_draft_is_script(const recipe_draft *d)
{
    return d->scenario && (g_str_has_suffix(d->file, ".c") || g_str_has_suffix(d->file, ".C"));
}

fell_engine recipe_draft_engine(const recipe_draft *d)
{
    return d->has_engine ? d->engine : fell_recipe_default_engine(d->file);
}

draft_generator *generator_create(const recipe_draft *d)
{
    draft_generator *m = g_new0(draft_generator, 1);
    m->draft = *d;
    m->draft.text = g_strdup(d->text);
    m->draft.file = g_strdup(d->file);
    m->draft.scenario = g_strdup(d->scenario);
    m->draft.terrain = g_strdup(d->terrain);
    m->draft.values = g_strdupv(d->values);
    return m;
}

static void forget_map(draft_generator *m)
{
    g_clear_pointer(&m->document, fell_document_destroy);
    g_clear_pointer(&m->trace, fell_trace_destroy);
    m->map = NULL;
}

void generator_destroy(draft_generator *m)
{
    if (!m)
        return;
    forget_map(m);
    fell_generator_destroy(m->generator);
    recipe_draft_clear(&m->draft);
    g_free(m);
}

static fell_recipe_facts facts_of(const draft_generator *m)
{
    return fell_generator_describe(m->generator).recipe;
}

fell_engine generator_engine(const draft_generator *m)
{
    return m->generator ? facts_of(m).engine : recipe_draft_engine(&m->draft);
}

const fell_materials *generator_materials(const draft_generator *m)
{
    return m->generator ? fell_generator_materials(m->generator) : NULL;
}

const fell_terrain_set *generator_terrain(const draft_generator *m)
{
    return m->generator && !generator_materials(m) ? fell_generator_describe(m->generator).terrain
                                                   : NULL;
}

/* The Clonk engines make squares alone. */
static grid_choice grid_of(const recipe_draft *d)
{
    return recipe_draft_engine(d) == FELL_ENGINE_FELLMAP ? d->grid : GRID_OF_RECIPE;
}

static fell_status open_text(const fell_context *ctx, draft_generator *m, const char *text,
                             fell_error *err)
{
    const recipe_draft *d = &m->draft;
    const fell_generator_desc desc = {.path = d->scenario ? d->scenario : d->file,
                                      .text = {d->file, text, strlen(text)},
                                      .engine = d->has_engine ? &d->engine : NULL,
                                      .values = d->scenario ? (const char *const *)d->values : NULL,
                                      .players = d->players,
                                      .assets = d->scenario ? d->assets : NULL,
                                      .width = d->size.x,
                                      .height = d->size.y,
                                      .has_grid = grid_of(d) != GRID_OF_RECIPE,
                                      .grid = grid_of(d) >= GRID_HEXES ? FELL_GRID_HEX
                                                                       : FELL_GRID_SQUARE,
                                      .assets_desc = recipe_draft_assets(d)};
    m->size = d->size;
    return fell_generator_open(ctx, &desc, &m->generator, err);
}

fell_status generator_open_for(const fell_context *ctx, draft_generator *m,
                               const fell_format *format, fell_error *err)
{
    FELL_TRY(open_text(ctx, m, m->draft.text, err));
    const fell_purpose purpose =
        grid_of(&m->draft) == GRID_WESNOTH
            ? FELL_PURPOSE_WESNOTH
            : fell_generator_purpose(m->generator, format, FELL_STYLE_COLOR);
    return fell_generator_prepare(ctx, m->generator, purpose, err);
}

fell_status generator_open(const fell_context *ctx, draft_generator *m, fell_error *err)
{
    return generator_open_for(ctx, m, NULL, err);
}

void generator_open_materials(const fell_context *ctx, draft_generator *m)
{
    if (m->generator || generator_engine(m) == FELL_ENGINE_FELLMAP)
        return;

    g_clear_pointer(&m->draft.values, g_strfreev);
    open_text(ctx, m,
              recipe_draft_is_script(&m->draft) ? "func InitializeMap() {}" : "map Empty { };",
              &(fell_error){0});
}

void generator_check(const fell_context *ctx, const draft_generator *m)
{
    fell_generator_check(ctx, m->generator, m->draft.seed, &(fell_error){0});
}

fell_status generator_make(const fell_context *ctx, draft_generator *m, bool is_traced,
                           fell_error *err)
{
    forget_map(m);
    if (is_traced)
        FELL_TRY(fell_trace_create(ctx, &m->trace, err));
    fell_generator_set_evaluator(m->generator,
                                 (fell_evaluator){.cpu = fell_cpu_detect(), .trace = m->trace});
    /* The preview shows what the game keeps after an error in a map script. */
    const fell_run_options options = {.seed = m->draft.seed, .survives_errors = is_traced};
    FELL_TRY(fell_generator_run(ctx, m->generator, &options, &m->document, err));

    m->map = fell_document_map(m->document);
    m->render_options =
        (fell_render_options){.terrain = fell_document_terrain(m->document),
                              .locations = true,
                              .label = fell_label_draw,
                              .relief.tint = relief_tint_for(fell_map_view(m->map))};
    return FELL_OK;
}

bool generator_scales(const draft_generator *m)
{
    return facts_of(m).width > 0;
}

fell_point generator_size(const draft_generator *m)
{
    const fell_recipe_facts facts = facts_of(m);
    if (m->draft.size.x)
        return m->draft.size;
    /* Land that is stated in squares has a size of its own in hexes. */
    const bool is_sampled =
        facts.has_heights && grid_of(&m->draft) >= GRID_HEXES && facts.grid != FELL_GRID_HEX;
    return is_sampled ? (fell_point){0, 0} : (fell_point){facts.width, facts.height};
}

fell_point generator_size_within(const draft_generator *m, double cells)
{
    const fell_point size = generator_size(m);
    if (area_of(size) <= cells)
        return size;
    const double min = facts_of(m).has_heights ? FELL_MIN_VERTEX_SIDE : 1;
    const double factor = CLAMP(min / MIN(size.x, size.y), sqrt(cells / area_of(size)), 1);
    return (fell_point){(int32_t)lround(size.x * factor), (int32_t)lround(size.y * factor)};
}

fell_status generator_resize(const fell_context *ctx, draft_generator *m, fell_point size,
                             fell_error *err)
{
    forget_map(m);
    m->size = size;
    return fell_generator_resize(ctx, m->generator, size.x, size.y, err);
}

GdkTexture *generator_picture(const draft_generator *m, int32_t side)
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
