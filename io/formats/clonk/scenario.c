/* Finds where a scenario's map comes from, and makes it. */
#include "assets/recipes/load.h"
#include "base/commit.h"
#include "formats/clonk/bitmap.h"
#include "formats/clonk/settings.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/recipes.h>

#include <string.h>

enum {
    OPENCLONK_TEXTURE_LENGTH = 15,
    MAX_BITMAP_BYTES = 1 << 30,
};

struct fell_clonk_scenario {
    char *folder; /* NULL for a Landscape.txt alone. */
    char *script;
    fell_materials *materials;
    fell_landscape_settings settings;
    fell_recipe *recipe;
    fell_map *map; /* A static one. */
    fell_terrain_set *colors;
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
        FELL_TRY(fell_file_read(ctx, path, FELL_MAX_RECIPE_BYTES, &file, err));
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
    FELL_TRY(fell_file_read(ctx, path, MAX_BITMAP_BYTES, &source, err));
    const fell_status status =
        fell_static_map_load(ctx, &source, s->materials, &s->map, &s->colors, err);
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

static void warn_of_map_script(const fell_context *ctx, const fell_clonk_scenario *s)
{
    g_autofree char *path =
        s->materials->engine == FELL_ENGINE_OPENCLONK ? fell_folder_find(s->folder, "Map.c") : NULL;
    fell_source source;
    if (!path || fell_file_read(ctx, path, FELL_MAX_CLONK_TEXT, &source, NULL) != FELL_OK)
        return;
    if (strstr(source.text, "InitializeMap") || strstr(source.text, "#include"))
        warn_of(ctx, path,
                s->map || s->recipe
                    ? "fellmap does not run Map.c, which changes this map in the game"
                    : "fellmap does not run Map.c, which makes the map in the game; this is only "
                      "the simple map that it replaces");
    fell_file_release(&source);
}

static fell_status choose_source(const fell_context *ctx, fell_clonk_scenario *s,
                                 const fell_scenario_desc *desc, const fell_source *settings,
                                 fell_error *err)
{
    const bool is_legacy = s->materials->engine == FELL_ENGINE_LEGACYCLONK;
    FELL_TRY(fell_settings_read(ctx, settings, desc, s->materials->engine, &s->settings, err));
    if (!s->folder)
        return read_recipe(ctx, s, desc->path, desc->recipe, err);
    if (s->settings.is_exact && desc->is_checked) {
        warn_of(ctx, settings->name, "with ExactLandscape=1 there is no map to check");
        return FELL_OK;
    }

    if (s->settings.is_exact) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "with ExactLandscape=1 the scenario has no map, but a finished landscape");
        fell_error_set_file(err, settings->name);
        fell_error_advise(err, FELL_HINT_OPEN_LANDSCAPE,
                          "open its Landscape.bmp or LandscapeFg.bmp as a map");
        return FELL_ERROR_INPUT;
    }

    g_autofree char *whole = fell_folder_find(s->folder, "Map.bmp");
    g_autofree char *other = fell_folder_find(s->folder, is_legacy ? "Landscape.bmp" : "MapFg.bmp");
    g_autofree char *recipe =
        desc->recipe ? g_strdup(desc->recipe->name) : fell_folder_find(s->folder, "Landscape.txt");
    if (whole || other)
        FELL_TRY(read_static_map(ctx, s, whole ? whole : other, err));
    else if (recipe)
        FELL_TRY(read_recipe(ctx, s, recipe, desc->recipe, err));
    if (recipe && !s->recipe)
        warn_of(ctx, recipe,
                s->map ? "the game does not read this, since the scenario has a static map"
                       : "this has no map, so the game makes the simple map");
    if (s->map && desc->width)
        warn_of(ctx, whole ? whole : other, "a static map keeps its size");
    warn_of_map_script(ctx, s);
    return s->map || s->recipe ? FELL_OK
                               : fell_settings_read_simple(ctx, settings, desc->is_checked,
                                                           s->materials, &s->settings, err);
}

static fell_status open_scenario(const fell_context *ctx, const fell_scenario_desc *desc,
                                 fell_clonk_scenario *s, fell_error *err)
{
    const bool is_folder =
        fell_path_is_scenario(desc->path) || g_file_test(desc->path, G_FILE_TEST_IS_DIR);
    if (is_folder)
        FELL_TRY(fell_group_need_folder(desc->path, err));
    s->folder = is_folder ? g_strdup(desc->path) : NULL;
    s->script = fell_folder_find(s->folder, "Script.c");

    const fell_engine of_path =
        is_folder ? FELL_ENGINE_OPENCLONK : fell_recipe_default_engine(desc->path);
    FELL_TRY(fell_materials_load(ctx, s->folder, desc->materials,
                                 desc->engine                         ? desc->engine
                                 : of_path == FELL_ENGINE_LEGACYCLONK ? &of_path
                                                                      : NULL,
                                 desc->is_checked, &s->materials, err));

    g_autofree char *path = fell_folder_find(s->folder, "Scenario.txt");
    g_autofree char *recipe = fell_folder_find(s->folder, "Landscape.txt");
    if (is_folder && !path && !recipe) {
        fell_error_set(err, FELL_ERROR_INPUT,
                       "this folder has no Scenario.txt and no Landscape.txt");
        fell_error_set_file(err, desc->path);
        return FELL_ERROR_INPUT;
    }

    fell_source source = {0};
    if (path)
        FELL_TRY(fell_file_read(ctx, path, FELL_MAX_CLONK_TEXT, &source, err));

    fell_status status =
        path && memchr(source.text, '\0', MIN(source.size, 4))
            ? FELL_FAIL(err, FELL_ERROR_INPUT, "%s is UTF-16, which the games cannot read", path)
            : FELL_OK;
    if (status == FELL_OK)
        status = choose_source(ctx, s, desc, &source, err);
    fell_file_release(&source);
    return status;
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
    g_free(scenario->script);
    g_free(scenario->folder);
    g_free(scenario);
}

fell_scenario_facts fell_clonk_scenario_describe(const fell_clonk_scenario *scenario)
{
    const fell_clonk_scenario *s = scenario;
    return (fell_scenario_facts){s->materials->engine,
                                 s->map      ? FELL_SOURCE_STATIC
                                 : s->recipe ? FELL_SOURCE_RECIPE
                                             : FELL_SOURCE_SIMPLE,
                                 s->script, s->materials, s->colors};
}

static fell_status zoom_in(const fell_context *ctx, const fell_clonk_scenario *s,
                           const fell_view *view, int32_t zoom, int32_t seed,
                           fell_evaluator evaluator, fell_map **landscape, fell_error *err)
{
    fell_materials *materials = s->materials;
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
            is_by_index && (pair->material || !materials->table) ? index : pair->turn,
            pair->material && !s->settings.is_flat ? pair->material->shape : FELL_CHUNK_FLAT};
    }

    if (!materials->knows_materials && !s->settings.is_flat) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK,
                       "materials whose shapes are not known are zoomed to squares");
        fell_materials_advise(&warning);
        fell_context_warn(ctx, &warning);
    }
    return fell_clonk_zoom(ctx, view, inks, materials->engine, zoom, seed, evaluator, landscape,
                           err);
}

fell_status fell_clonk_scenario_generate(const fell_context *ctx, fell_clonk_scenario *scenario,
                                         const fell_generate_options *options,
                                         fell_evaluator evaluator, bool is_zoomed, fell_map **map,
                                         int32_t *zoom, fell_error *err)
{
    const fell_clonk_scenario *s = scenario;
    fell_map *small = NULL;
    *map = NULL;
    *zoom = fell_clonk_static_zoom(&s->settings.map, options->seed);
    fell_status status = s->map ? fell_view_copy(ctx, fell_map_view(s->map), &small, err)
                                : fell_clonk_generate(ctx, &s->settings.map, s->recipe, options,
                                                      evaluator, &small, zoom, err);
    if (status == FELL_OK && is_zoomed)
        status = zoom_in(ctx, s, fell_map_view(small), *zoom, options->seed, evaluator, map, err);
    else if (status == FELL_OK)
        *map = g_steal_pointer(&small);
    fell_map_destroy(small);
    return status;
}

fell_status fell_clonk_scenario_check(const fell_context *ctx, const fell_clonk_scenario *scenario,
                                      const fell_generate_options *options, fell_error *err)
{
    const fell_point size = fell_clonk_size(&scenario->settings.map, options->seed);
    if (!scenario->map && !scenario->settings.is_exact && MIN(size.x, size.y) < 1)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "MapWidth and MapHeight give a map of %dx%d",
                         size.x, size.y);
    fell_generate_options sized = *options;
    sized.width = size.x;
    sized.height = size.y;
    sized.terrain = NULL;
    return scenario->recipe ? fell_recipe_check(ctx, scenario->recipe, &sized, err) : FELL_OK;
}
