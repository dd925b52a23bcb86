#include "commands.h"

#include <fellmap/internal/recipes.h>

#include <stdio.h>
#include <string.h>

static void report_import(session *run, const fell_view *view, const fell_import_report *report)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    session_report(run, "source_width", json_integer(report->source_width));
    session_report(run, "source_height", json_integer(report->source_height));
    report_size(run, view);
    session_report(run, "voids", json_integer((json_int_t)report->voids));
    session_report(run, "clamped", json_integer((json_int_t)report->clamped));
    session_report(run, "moved", json_integer((json_int_t)report->repairs.moved));
    session_report(run, "largest_move", json_real(report->repairs.farthest / 10.0));
    session_clear_bar(run);
    /* Otherwise there was a warning. */
    if (report->repairs.moved == 0)
        fprintf(stderr, "%dx%d vertices, of which repairing slopes moved 0\n", all.width,
                all.height);
}

static void warn_of_unused(session *run, const arguments *args)
{
    const fell_import_options *given = &args->heights;
    const bool has_range = option_given(args, OPTION_RANGE);
    if (!given->raw_width && !given->units && !has_range && !given->voids && given->z_scale == 0 &&
        given->sea_rise == 0 &&
        (given->width || option_given(args, OPTION_REGION) || !option_given(args, OPTION_SEA)))
        return;
    fell_error warning;
    fell_error_set(
        &warning, FELL_OK,
        "--size, --units, --range, --z-scale, --sea-rise, --voids and --sea apply only to "
        "reading a heightmap");
    if (has_range)
        fell_error_hint(&warning, "--to-range is for the output");
    session_tell(run, &warning);
}

/* Samples land down to cells, which is all that an empty recipe does. */
static fell_status save_sampled(session *run, const arguments *args, const fell_document *document,
                                fell_save_options *saving, fell_error *err)
{
    static const char text[] = "terrain=default; map Sampled {};";
    const bool is_wesnoth = g_str_has_prefix(saving->format, "wesnoth");
    const fell_game_desc named = {option_text(args, OPTION_GAME_DATA),
                                  option_text(args, OPTION_TERRAIN)};
    fell_generate_options options = {args->heights.width,
                                     args->heights.height,
                                     .has_grid = true,
                                     is_wesnoth ? FELL_GRID_HEX : args->grid,
                                     fell_map_view(fell_document_map(document)),
                                     .is_flat = true};
    fell_recipe *recipe;
    fell_game *game = NULL;
    g_autoptr(fell_map) map = NULL;
    FELL_TRY(fell_recipe_parse(
        run->ctx, &(fell_recipe_desc){text, sizeof text - 1, .engine = FELL_ENGINE_FELLMAP},
        &recipe, err));
    fell_status status =
        fell_recipe_open_game(run->ctx, recipe, &named, is_wesnoth, &game, &options.terrain, err);
    if (status == FELL_OK)
        status = fell_recipe_generate(run->ctx, recipe, &options, &map, err);
    saving->picture.terrain = options.terrain;
    if (status == FELL_OK)
        status = is_wesnoth
                     ? save_map(run, NULL, fell_map_view(map), args->operands + 1, saving, err)
                     : save_map(run, document, fell_map_view(map), args->operands + 1,
                                &(fell_save_options){.format = saving->format}, err);
    fell_game_destroy(game);
    fell_recipe_destroy(recipe);
    return status;
}

/* A heightmap is resampled as it is read. Any other map is resampled here, or as it is written. */
static fell_status save_resampled(session *run, const arguments *args,
                                  const fell_document *document,
                                  const fell_import_options *importing, fell_save_options *saving,
                                  fell_error *err)
{
    const fell_view *view = fell_map_view(fell_document_map(document));
    const bool is_imported = importing->report->source_width > 0;
    g_autoptr(fell_map) resampled = NULL;
    if (!is_imported)
        warn_of_unused(run, args);
    const fell_rect crop =
        g_str_equal(saving->format, "fell") ? saving->picture.region : (fell_rect){0};
    if (crop.width ||
        (!fell_format_is_heightmap(saving->format) && !is_imported && importing->width)) {
        fell_import_options options =
            is_imported ? (fell_import_options){.sea = importing->sea, .no_height_warning = true}
                        : *importing;
        if (!option_given(args, OPTION_SEA))
            FELL_TRY(fell_view_sea(view, &options.sea, err));
        FELL_TRY(fell_view_resample(run->ctx, view, crop, &options, &resampled, err));
        view = fell_map_view(resampled);
    } else if (!is_imported || !saving->picture.region.width) {
        saving->heights.width = args->heights.width;
        saving->heights.height = args->heights.height;
    }
    if (is_imported || resampled)
        report_import(run, view, importing->report);
    return save_map(run, document, view, args->operands + 1, saving, err);
}

/* --lossy would turn all of a world's terrain into grass, where sampling translates it. */
static void hint_at_sampling(const fell_document *document, const char *format, fell_error *err)
{
    if (!g_str_has_prefix(format, "wesnoth") || !strstr(err->hint, "--lossy") ||
        !fell_terrain_set_find(fell_document_terrain(document), "Grass"))
        return;
    const char *path = fell_document_path(document);
    if (fell_view_has_plane(fell_map_view(fell_document_map(document)), FELL_PLANE_HEIGHT))
        fell_error_hint(err,
                        "--resample 64x64 turns the land into hexes of Wesnoth's terrain; 'fellmap "
                        "generate dress --base %s' also makes it playable",
                        path);
}

static fell_status convert(session *run, const arguments *args, fell_save_options *saving,
                           fell_error *err)
{
    char *const *paths = args->operands;
    const bool renames = !args->flags[OPTION_KEEP_CODES];
    fell_open_options opening;
    FELL_TRY(open_options(run, args, &opening, err));
    if (is_wml(paths[0]) && is_wml(paths[1]) &&
        (!saving->format || strcmp(saving->format, "wesnoth") == 0) && !saving->pad) {
        FELL_TRY(fell_wml_upgrade(run->ctx, paths[0], paths[1], &opening, renames,
                                  args->flags[OPTION_DEPRECATED], err));
        session_report(run, "outputs", json_pack("[o]", text_to_json(paths[1])));
        return FELL_OK;
    }
    const char *format;
    FELL_TRY(fell_save_format(paths[1], saving, &format, err));
    saving->format = format;
    /* A scenario places a mask by its first cell, so a border would move it. */
    opening.keeps_masks_bare = strcmp(format, "png") != 0;
    fell_import_report imported = {0};
    fell_import_options *importing = &opening.load.heights;
    importing->report = &imported;
    /* A heightmap may be smaller than the map that it goes through. */
    if (importing->width &&
        (fell_format_is_heightmap(format) || format_holds_only_terrain(format))) {
        importing->width = MAX(importing->width, FELL_MIN_VERTEX_SIDE);
        importing->height = MAX(importing->height, FELL_MIN_VERTEX_SIDE);
    }
    g_autoptr(fell_document) document = NULL;
    FELL_TRY(fell_document_open(run->ctx, paths[0], &opening, &document, err));
    session_report(run, "from", json_string(fell_document_format(document)));
    if (renames)
        FELL_TRY(fell_document_upgrade(document, args->flags[OPTION_DEPRECATED], err));
    warn_of_unknown(run, fell_map_view(fell_document_map(document)),
                    fell_document_terrain(document));
    const bool is_sampled =
        args->heights.width && format_holds_only_terrain(format) &&
        fell_view_has_plane(fell_map_view(fell_document_map(document)), FELL_PLANE_HEIGHT);
    const fell_status status = is_sampled
                                   ? save_sampled(run, args, document, saving, err)
                                   : save_resampled(run, args, document, importing, saving, err);
    if (status == FELL_ERROR_INPUT && !is_sampled)
        hint_at_sampling(document, format, err);
    FELL_TRY(status);
    if (fell_document_is_mask(document) && fell_document_is_bare(document) &&
        strcmp(format, "wesnoth") == 0) {
        fell_error_set(err, FELL_OK,
                       "this mask has no border, so its [terrain_mask] needs alignment=odd");
        fell_error_set_file(err, paths[1]);
        session_tell(run, err);
    }
    return FELL_OK;
}

static int run_convert(session *run, arguments *args)
{
    fell_save_options saving = option_saving(args);
    const char *format;
    if (fell_save_format(args->operands[1], &saving, &format, NULL) == FELL_OK &&
        !fell_format_is_heightmap(format)) {
        if (saving.heights.plane || option_given(args, OPTION_TO_RANGE))
            return arguments_refuse(args, "--%s is for writing a heightmap, not %s",
                                    saving.heights.plane ? "plane" : "to-range", format);
        if (option_given(args, OPTION_REGION) && !g_str_equal(format, "png") &&
            !g_str_equal(format, "fell"))
            return arguments_refuse(args, "--region does not go with %s; 'edit resize' crops a map",
                                    format);
    }
    const int code = session_check_outputs(run, args, args->operands + 1, &saving);
    fell_error err;
    return code != EXIT_DONE ? code : session_finish(run, convert(run, args, &saving, &err), &err);
}

const command convert_command = {
    .name = "convert",
    .synopsis = "IN OUT [OPTION]...",
    .summary = "Write a map in another format, and upgrade old maps and WML",
    .details =
        "Formats: fell, json, tmx, tmj, csv, text (.txt), bmp, wesnoth (.map, .mask, or in a "
        ".cfg),\n"
        "wesnoth-1.12, wesnoth-1.3.2, wesnoth-1.3.1, wesnoth-letters, and png, a picture.\n"
        "Heightmaps: r16 (.r16, .raw), png16, png8, tiff, ppm, pgm, hgt to read, the mesh glb to\n"
        "write, and the presets openttd, simutrans, unity, unreal and godot. A .png is read as a\n"
        "heightmap. "
        "Standard output gets json unless --to says otherwise. From a .cfg to a .cfg,\n"
        "all terrain in the WML is upgraded.\n\n"
        "Examples:\n"
        "  fellmap convert island.txt island.tmx\n"
        "  fellmap convert Hamlets Hamlets.map --letter x=Gg^Vh\n"
        "  fellmap convert Hamlets.map old.map --to wesnoth-1.12\n"
        "  fellmap convert old/terrain.cfg new/terrain.cfg\n"
        "  fellmap convert N44W072.hgt hills.png --to openttd --resample 1024x1024 --z-scale "
        "0.15\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = (const option[]){INPUT_OPTIONS, OPTION_TO, OPTION_PAD, OPTION_LOSSY,
                                OPTION_DEPRECATED, OPTION_KEEP_CODES, OPTION_STYLE, OPTION_VARIANTS,
                                OPTION_CELL, OPTION_REGION, HEIGHTMAP_OPTIONS, OPTION_PLANE,
                                OPTION_TO_RANGE, OPTION_END},
    .run = run_convert,
};
