/* Finds where a scenario's map comes from, and makes it. */
#include "assets/clonk/parameters.h"
#include "assets/clonk/scripts.h"
#include "assets/recipes/load.h"
#include "base/commit.h"
#include "formats/clonk/bitmap.h"
#include "formats/clonk/hooks.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/recipes.h>

#include <string.h>

enum {
    OPENCLONK_TEXTURE_LENGTH = 15,
    MAX_BITMAP_BYTES = 1 << 30,
};

struct fell_clonk_scenario {
    char *folder; /* NULL for a Landscape.txt alone. */
    fell_groups *groups;
    GPtrArray *listing;
    fell_clonk_ini file; /* Scenario.txt. */
    fell_materials *materials;
    int turns; /* Of the materials, before any script has run. */
    fell_landscape_settings settings;
    bool has_own_size;

    fell_recipe *recipe;
    bool has_empty_recipe;
    const char *bitmap; /* In `listing`. */
    fell_map *map;      /* A static one. */
    fell_terrain_set *colors;

    fell_scenario_scripts scripts;
    GArray *parameters, *defaults; /* Of fell_scenario_parameter, and of fell_script_parameter. */
    char **values;
    fell_hook_sources sources;
    fell_script_hooks hooks;
    fell_script_set set;
    bool has_map_script;
};

static fell_status check_paints(const fell_context *ctx, const fell_clonk_scenario *s,
                                fell_error *err)
{
    fell_recipe_paint paint;
    for (size_t next = 0; fell_recipe_next_paint(s->recipe, &next, &paint);) {
        if (*paint.texture &&
            fell_materials_need_texture(s->materials, paint.texture, err) != FELL_OK) {
            fell_recipe_locate(s->recipe, paint.texture_place, err);
            return FELL_ERROR_INPUT;
        }
        if (!*paint.material)
            continue;
        /* The name must exist both as it is written and as the game cuts it short. */
        g_autofree char *texture = g_strndup(
            paint.texture, s->materials->engine == FELL_ENGINE_OPENCLONK ? OPENCLONK_TEXTURE_LENGTH
                                                                         : strlen(paint.texture));
        fell_error warning;
        bool blames_texture = false;
        if (fell_materials_admit(s->materials, paint.material, texture, &blames_texture, &warning,
                                 err) != FELL_OK) {
            fell_recipe_locate(s->recipe,
                               blames_texture ? paint.texture_place : paint.material_place, err);
            if (blames_texture)
                fell_error_hint(err, "OpenClonk keeps only %d characters of a texture's name",
                                OPENCLONK_TEXTURE_LENGTH);
            return FELL_ERROR_INPUT;
        }
        if (*warning.message) {
            fell_recipe_locate(s->recipe, paint.texture_place, &warning);
            fell_context_warn(ctx, &warning);
        }
    }
    return FELL_OK;
}

static fell_status read_recipe(const fell_context *ctx, fell_clonk_scenario *s, const char *path,
                               const fell_source *given, fell_error *err)
{
    fell_source file = {0};
    if (!given)
        FELL_TRY(fell_groups_read(ctx, s->groups, path, FELL_MAX_RECIPE_BYTES, &file, err));
    const fell_source *source = given ? given : &file;
    const fell_status status =
        !s->folder || fell_recipe_has_map(source->text, source->size)
            ? fell_recipe_parse_source(ctx, source, s->materials->engine, NULL, &s->recipe, err)
            : FELL_OK;
    fell_file_release(&file);
    return status == FELL_OK && s->recipe ? check_paints(ctx, s, err) : status;
}

static fell_status read_static_map(const fell_context *ctx, fell_clonk_scenario *s,
                                   const char *path, fell_error *err)
{
    fell_source source;
    fell_commit_recover(ctx, path);
    FELL_TRY(fell_groups_read(ctx, s->groups, path, MAX_BITMAP_BYTES, &source, err));
    const fell_status status =
        fell_static_map_load(ctx, &source, s->materials, true, &s->map, &s->colors, err);
    fell_file_release(&source);
    return status;
}

static void warn_of(const fell_context *ctx, const char *path, const char *message)
{
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%s", message);
    fell_error_set_file(&warning, path);
    fell_context_warn(ctx, &warning);
}

static fell_clonk_job job_of(const fell_clonk_scenario *s, const fell_generate_options *options)
{
    return (fell_clonk_job){.settings = &s->settings.map,
                            .bitmap = s->map ? fell_map_view(s->map) : NULL,
                            .recipe = s->recipe,
                            .has_empty_recipe = s->has_empty_recipe,
                            .scripts = s->set.unit_count > 0 || s->values ? &s->set : NULL,
                            .options = options};
}

/* What was given in place of the Map.c, or else in place of the Landscape.txt. May be NULL. */
static const fell_source *given_text(const fell_scenario_desc *desc, bool is_map_script)
{
    return desc->text && fell_path_ends_in(desc->text->name, ".c") == is_map_script ? desc->text
                                                                                    : NULL;
}

static fell_status read_choices(const fell_context *ctx, fell_clonk_scenario *s,
                                const fell_scenario_desc *desc, fell_error *err)
{
    s->values = g_strdupv((char **)desc->values);
    s->set.presets = (const char *const *)s->values;
    s->set.players = MAX(desc->players, 1);
    FELL_TRY(fell_teams_count(ctx, s->groups, s->listing, s->set.players, &s->set.teams, err));
    FELL_TRY(
        fell_parameters_read(ctx, s->groups, s->listing, s->settings.names, &s->parameters, err));

    s->defaults = g_array_new(FALSE, FALSE, sizeof(fell_script_parameter));
    for (guint i = 0; i < s->parameters->len; i++) {
        const fell_scenario_parameter *read =
            &g_array_index(s->parameters, fell_scenario_parameter, i);
        g_array_append_val(s->defaults, ((fell_script_parameter){read->id, read->value}));
    }
    s->set.parameters = (const void *)s->defaults->data;
    s->set.parameter_count = s->defaults->len;
    return FELL_OK;
}

static fell_status read_scripts(const fell_context *ctx, fell_clonk_scenario *s,
                                const fell_scenario_desc *desc, fell_error *err)
{
    const fell_scripts_desc loading = {
        .groups = s->groups,
        .game_data = desc->game_data,
        .folder = s->folder,
        .listing = s->listing,
        .settings = &s->file,
        .script = desc->script,
        .map_script = given_text(desc, true),
        .is_alone = !s->folder || s->materials->engine == FELL_ENGINE_LEGACYCLONK,
        .needs_all = s->recipe && fell_recipe_has_script_layer(s->recipe)};
    FELL_TRY(fell_scenario_scripts_load(ctx, &loading, &s->scripts, err));
    FELL_TRY(read_choices(ctx, s, desc, err));

    s->sources = (fell_hook_sources){s->materials, &s->file, &s->settings};
    s->hooks = fell_hooks_for(&s->sources);
    s->set.hooks = &s->hooks;
    s->set.units = (const void *)s->scripts.units->data;
    s->set.unit_count = s->scripts.units->len;
    const fell_clonk_job job = job_of(s, NULL);
    FELL_TRY(fell_clonk_find_map_script(ctx, &job, &s->has_map_script, err));

    if (s->has_map_script && !s->materials->knows_materials) {
        fell_error warning;
        fell_error_set(
            &warning, FELL_OK,
            "the game's materials were not found, so the map script takes all for solid");
        fell_error_set_file(&warning, s->folder);
        fell_error_advise(&warning, FELL_HINT_NAME_CLONK_DATA,
                          "install OpenClonk, or name the folder that holds it");
        fell_context_warn(ctx, &warning);
    }
    return FELL_OK;
}

static fell_status refuse_exact(const fell_clonk_scenario *s, fell_error *err)
{
    fell_error_set(err, FELL_ERROR_INPUT,
                   "with ExactLandscape=1 the scenario has no map, but a finished landscape");
    fell_error_set_file(err, s->file.source.name);
    fell_error_advise(err, FELL_HINT_OPEN_LANDSCAPE,
                      "open its Landscape.bmp or LandscapeFg.bmp as a map");
    return FELL_ERROR_INPUT;
}

/* The static map or the recipe, if the scenario has one. */
static fell_status read_base(const fell_context *ctx, fell_clonk_scenario *s,
                             const fell_scenario_desc *desc, fell_error *err)
{
    const fell_source *text = given_text(desc, false);
    if (!s->folder)
        return read_recipe(ctx, s, desc->path, text, err);

    const bool is_legacy = s->materials->engine == FELL_ENGINE_LEGACYCLONK;
    const char *bitmap = fell_listing_find(s->listing, "Map.bmp");
    bitmap =
        bitmap ? bitmap : fell_listing_find(s->listing, is_legacy ? "Landscape.bmp" : "MapFg.bmp");
    s->bitmap = bitmap;
    const char *recipe = text ? text->name : fell_listing_find(s->listing, "Landscape.txt");
    if (bitmap)
        FELL_TRY(read_static_map(ctx, s, bitmap, err));
    else if (recipe)
        FELL_TRY(read_recipe(ctx, s, recipe, text, err));

    s->has_empty_recipe = recipe && !s->recipe && !s->map;
    if (recipe && !s->recipe)
        warn_of(ctx, recipe,
                s->map ? "the game does not read this, since the scenario has a static map"
                       : "this has no map, so the game makes one as if the file were not there");
    if (is_legacy && fell_listing_find(s->listing, "Map.c"))
        warn_of(ctx, fell_listing_find(s->listing, "Map.c"),
                "LegacyClonk does not run map scripts");
    if (s->map && desc->width)
        warn_of(ctx, bitmap, "a static map keeps its size");
    return FELL_OK;
}

static fell_status choose_source(const fell_context *ctx, fell_clonk_scenario *s,
                                 const fell_scenario_desc *desc, fell_error *err)
{
    FELL_TRY(fell_settings_read(ctx, &s->file, desc, s->materials, &s->settings, err));
    if (s->settings.is_exact && !desc->is_checked)
        return refuse_exact(s, err);
    if (s->settings.is_exact) {
        warn_of(ctx, s->file.source.name, "with ExactLandscape=1 there is no map to check");
        return FELL_OK;
    }

    FELL_TRY(read_base(ctx, s, desc, err));
    FELL_TRY(read_scripts(ctx, s, desc, err));
    if (!s->map && !s->recipe && !s->has_map_script)
        FELL_TRY(fell_settings_read_simple(ctx, &s->file, desc->is_checked, s->materials,
                                           &s->settings, err));
    s->turns = s->materials->turns;
    s->has_own_size = desc->width && !s->map;
    return FELL_OK;
}

static fell_status refuse_folder(const fell_clonk_scenario *s, fell_error *err)
{
    g_autoptr(GString) inner = g_string_new(NULL);
    for (guint i = 0; i < s->listing->len; i++) {
        g_autofree char *name = g_path_get_basename(s->listing->pdata[i]);
        if (fell_path_is_group_of(name, 's') || fell_path_is_group_of(name, 'f'))
            g_string_append_printf(inner, "%s%s", inner->len ? ", " : "", name);
    }

    fell_error_set(err, FELL_ERROR_INPUT,
                   "this folder has no Scenario.txt, Map.c or Landscape.txt");
    fell_error_set_file(err, s->folder);
    if (inner->len)
        fell_error_hint(err, "add the name of one that is in it to the path: %s", inner->str);
    return FELL_ERROR_INPUT;
}

static fell_status open_folder(const fell_context *ctx, const fell_scenario_desc *desc,
                               fell_clonk_scenario *s, fell_error *err)
{
    if (!fell_path_is_scenario(desc->path) && !g_file_test(desc->path, G_FILE_TEST_IS_DIR))
        return FELL_OK;
    s->folder = fell_path_stands_for_scenario(desc->path) ? g_path_get_dirname(desc->path)
                                                          : g_strdup(desc->path);
    FELL_TRY(fell_groups_list(ctx, s->groups, s->folder, &s->listing, err));

    const char *path = fell_listing_find(s->listing, "Scenario.txt");
    const bool has_text = desc->text && !fell_path_is_group_of(s->folder, 'f');
    if (!path && !has_text && !fell_listing_find(s->listing, "Landscape.txt") &&
        !fell_listing_find(s->listing, "Map.c"))
        return refuse_folder(s, err);
    return fell_clonk_ini_read(ctx, s->groups, path, &s->file, err);
}

static fell_status open_scenario(const fell_context *ctx, const fell_scenario_desc *desc,
                                 fell_clonk_scenario *s, fell_error *err)
{
    s->groups = fell_groups_take(desc->groups);
    fell_groups_refresh(s->groups);
    FELL_TRY(open_folder(ctx, desc, s, err));

    static const fell_engine legacy = FELL_ENGINE_LEGACYCLONK;
    const bool is_legacy = !s->folder && fell_recipe_default_engine(desc->path) == legacy;
    const fell_materials_desc loading = {.folder = s->folder,
                                         .global = desc->materials,
                                         .finds_global = true,
                                         .game_data = desc->game_data,
                                         .is_open = !s->folder,
                                         .engine =
                                             !desc->engine && is_legacy ? &legacy : desc->engine,
                                         .groups = s->groups,
                                         .is_checked = desc->is_checked};
    FELL_TRY(fell_materials_load(ctx, &loading, &s->materials, err));
    return choose_source(ctx, s, desc, err);
}

fell_status fell_clonk_scenario_open(const fell_context *ctx, const fell_scenario_desc *desc,
                                     fell_clonk_scenario **scenario, fell_error *err)
{
    *scenario = g_new0(fell_clonk_scenario, 1);
    (*scenario)->settings.names = g_string_chunk_new(256);
    const fell_status status = open_scenario(ctx, desc, *scenario, err);
    if (status != FELL_OK)
        g_clear_pointer(scenario, fell_clonk_scenario_destroy);
    return status;
}

void fell_clonk_scenario_destroy(fell_clonk_scenario *scenario)
{
    if (!scenario)
        return;
    fell_terrain_set_destroy(scenario->colors);
    fell_map_destroy(scenario->map);
    fell_recipe_destroy(scenario->recipe);
    fell_materials_destroy(scenario->materials);
    g_string_chunk_free(scenario->settings.names);
    fell_scenario_scripts_release(&scenario->scripts);
    g_clear_pointer(&scenario->parameters, g_array_unref);
    g_clear_pointer(&scenario->defaults, g_array_unref);
    g_strfreev(scenario->values);
    fell_clonk_ini_release(&scenario->file);
    g_clear_pointer(&scenario->listing, g_ptr_array_unref);
    fell_groups_drop(scenario->groups);
    g_free(scenario->folder);
    g_free(scenario);
}

static fell_map_source source_of(const fell_clonk_scenario *s)
{
    if (s->has_map_script)
        return FELL_SOURCE_SCRIPT;
    if (s->map)
        return FELL_SOURCE_STATIC;
    return s->recipe ? FELL_SOURCE_RECIPE : FELL_SOURCE_SIMPLE;
}

fell_scenario_facts fell_clonk_scenario_describe(const fell_clonk_scenario *scenario)
{
    const fell_clonk_scenario *s = scenario;
    return (fell_scenario_facts){.engine = s->materials->engine,
                                 .source = source_of(s),
                                 .parameters =
                                     s->parameters ? (const void *)s->parameters->data : NULL,
                                 .parameter_count = s->parameters ? s->parameters->len : 0,
                                 .materials = s->materials,
                                 .backdrop = s->has_map_script ? s->bitmap : NULL,
                                 .terrain = s->has_map_script ? NULL : s->colors};
}

static fell_status zoom_in(const fell_context *ctx, const fell_clonk_scenario *s,
                           const fell_view *view, int32_t zoom, int32_t seed,
                           fell_evaluator evaluator, fell_map **landscape, fell_error *err)
{
    fell_materials *materials = s->materials;
    bool has_unknown = !materials->table && !materials->knows_materials && !s->settings.is_flat;
    g_autofree fell_clonk_ink *inks = g_new(fell_clonk_ink, fell_view_palette_size(view));
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        uint8_t index;
        FELL_TRY(fell_materials_index(materials, entry.terrain, entry.texture, entry.index, &index,
                                      err));
        const fell_pair *pair = &materials->pairs[index];
        /* The games leave out an index that their table lacks. Without any table, all are drawn. */
        const bool is_by_index =
            materials->engine == FELL_ENGINE_LEGACYCLONK || (s->map && !materials->table);
        inks[i] = (fell_clonk_ink){
            .turn = is_by_index && (pair->material || !materials->table) ? index : pair->turn};
        if (!pair->material || s->settings.is_flat)
            continue;
        inks[i].shape = pair->material->shape;
        has_unknown |= !pair->material->file.lines;
        FELL_TRY(fell_materials_stamp(ctx, materials, pair, &inks[i].stamp, err));
    }

    if (has_unknown) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "materials whose shapes are not known are zoomed to squares");
        fell_materials_advise(&warning);
        fell_context_warn(ctx, &warning);
    }
    return fell_clonk_zoom(ctx, view, inks, materials->engine, zoom, seed, evaluator, landscape,
                           err);
}

static void warn_if_resized(const fell_context *ctx, const fell_clonk_scenario *s,
                            const fell_map *map)
{
    const fell_rect all = fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN);
    if (s->has_own_size &&
        (all.width != s->settings.map.width.base || all.height != s->settings.map.height.base))
        warn_of(ctx, s->folder, "the map script chooses its own size");
}

fell_status fell_clonk_scenario_generate(const fell_context *ctx, fell_clonk_scenario *scenario,
                                         const fell_scenario_run *run, fell_map **map,
                                         int32_t *zoom, fell_error *err)
{
    const fell_clonk_scenario *s = scenario;
    fell_clonk_job job = job_of(s, run->options);
    job.evaluator = run->evaluator;
    job.survives_errors = run->survives_errors;
    if (s->has_map_script)
        fell_materials_rewind(s->materials, s->turns);

    fell_map *small;
    *map = NULL;
    FELL_TRY(fell_clonk_generate(ctx, &job, &small, zoom, err));
    warn_if_resized(ctx, s, small);
    if (!run->is_zoomed) {
        *map = small;
        return FELL_OK;
    }

    const fell_status status =
        zoom_in(ctx, s, fell_map_view(small), *zoom, run->options->seed, run->evaluator, map, err);
    fell_map_destroy(small);
    return status;
}

fell_status fell_clonk_scenario_check(const fell_context *ctx, fell_clonk_scenario *scenario,
                                      const fell_generate_options *options, fell_error *err)
{
    fell_generate_options plain = *options;
    plain.terrain = NULL;
    fell_clonk_job job = job_of(scenario, &plain);
    job.evaluator.cpu = fell_cpu_detect();
    if (scenario->has_map_script)
        fell_materials_rewind(scenario->materials, scenario->turns);
    return scenario->settings.is_exact ? FELL_OK : fell_clonk_check(ctx, &job, err);
}
