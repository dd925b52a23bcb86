#include "generator.h"
#include "marks.h"

#include <fellmap/internal/files.h>
#include <fellmap/internal/recipes.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST_TRIES = 10000
};

typedef struct request {
    generator maker;
    fell_save_options saving;
    char *const *outputs;
    int32_t seeds[FELL_MAX_SHEET_MAPS];
    int32_t seed_count; /* 0 unless a contact sheet is wanted. */
    int32_t tries;
} request;

static bool read_seed(const char **text, int64_t *seed)
{
    const char *start = *text;
    *seed = g_ascii_strtoll(start, (char **)text, 10);
    return *text != start && *seed >= INT32_MIN && *seed <= INT32_MAX;
}

static void read_seeds(request *g, arguments *args)
{
    const char *list = option_text(args, OPTION_SEEDS);
    for (const char *at = list; at; at = *at ? at + 1 : NULL) {
        int64_t first;
        bool well_formed = read_seed(&at, &first);
        int64_t last = first;
        if (*at == '-') {
            at++;
            well_formed &= read_seed(&at, &last);
        }
        if (!well_formed || last < first || (*at && *at != ',')) {
            arguments_refuse(args, "--seeds is written like 1-16 or 3,7,20-24, not '%s'", list);
            return;
        }
        if (last - first >= FELL_MAX_SHEET_MAPS - g->seed_count) {
            arguments_refuse(args, "--seeds is past the limit of %d maps on a contact sheet",
                             FELL_MAX_SHEET_MAPS);
            return;
        }
        while (first <= last)
            g->seeds[g->seed_count++] = (int32_t)first++;
    }
}

static void check_usage(const request *g, arguments *args)
{
    const bool is_clonk = generator_engine(&g->maker) != FELL_ENGINE_FELLMAP;
    if (is_clonk && args->grid == FELL_GRID_HEX)
        arguments_refuse(args,
                         "the Clonk engines make square maps only; --engine fellmap makes hexes");
    if (is_clonk && (option_given(args, OPTION_BASE) || option_given(args, OPTION_SET) || g->tries))
        arguments_refuse(args, "--base, --set and --best-of need --engine fellmap");
    if (!is_clonk &&
        (g->maker.is_zoomed || g->maker.players || fell_path_is_scenario(args->operands[0])))
        arguments_refuse(args, "scenarios, --zoom and --players need a Clonk engine");
    const bool zooms_for_style = g->maker.is_zoomed && !args->flags[OPTION_ZOOM];
    for (char *const *path = g->outputs; zooms_for_style && path && *path; path++) {
        const char *format;
        if (fell_save_format(*path, &g->saving, &format, NULL) == FELL_OK &&
            strcmp(format, "png") != 0)
            arguments_refuse(
                args,
                "--style game draws the zoomed landscape; write '%s' without it, or add --zoom",
                *path);
    }
    if (g->tries > MOST_TRIES)
        arguments_refuse(args, "--best-of is past the limit of %d", MOST_TRIES);
}

static void check_sheet_usage(request *g, arguments *args)
{
    if (g->maker.settings.has_seed || g->tries)
        arguments_refuse(args, "give --%s for one map or --seeds for a contact sheet, not both",
                         g->tries ? "best-of" : "seed");
    for (char *const *path = g->outputs; path && *path; path++) {
        const char *format;
        if (strcmp(*path, "-") == 0 && !g->saving.format)
            g->saving.format = "png";
        if (fell_save_format(*path, &g->saving, &format, NULL) == FELL_OK &&
            strcmp(format, "png") != 0)
            arguments_refuse(args, "--seeds makes a picture; pick one with --seed to write '%s'",
                             *path);
    }
}

/* A picture's size is known before the map exists, and so is a refusal. */
static fell_status check_pictures(const request *g, fell_error *err)
{
    const fell_generate_options *asked = &g->maker.settings.options;

    const int32_t cells = asked->width ? MAX(asked->width, asked->height)
                          : generator_engine(&g->maker) != FELL_ENGINE_FELLMAP ? 100
                                                                               : 1;
    const int64_t side = (int64_t)cells * g->saving.picture.cell;
    for (char *const *path = g->outputs; *path && side > FELL_MAX_PICTURE_SIDE; path++) {
        const char *format;
        FELL_TRY(fell_save_format(*path, &g->saving, &format, err));
        if (strcmp(format, "png") == 0)
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "with --cell %d the picture is past the limit of %d pixels a side",
                             g->saving.picture.cell, FELL_MAX_PICTURE_SIDE);
    }
    return FELL_OK;
}

static void warn_if_zoomed_twice(const request *g, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!g->maker.is_zoomed ||
        (g_ascii_strcasecmp(name, "Map.bmp") != 0 && g_ascii_strcasecmp(name, "MapFg.bmp") != 0))
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "this is the zoomed landscape, and the game zooms a %s again",
                   name);
    fell_error_set_file(&warning, path);
    fell_error_hint(&warning, "leave out --zoom to freeze the map");
    session_tell(g->maker.run, &warning);
}

static fell_status save_for(request *g, audience whom, const fell_map *map, fell_error *err)
{
    session *run = g->maker.run;
    const fell_view *view = fell_map_view(map);
    report_size(run, view);
    warn_of_unknown(run, view, g->maker.options.terrain);
    for (char *const *path = g->outputs; *path; path++) {
        fell_save_options saving = g->saving;
        if (generator_audience(&g->maker, *path, &saving) != whom)
            continue;
        FELL_TRY(generator_dress(&g->maker, map, *path, &saving, err));
        FELL_TRY(g->maker.scenario ? fell_clonk_scenario_save(run->ctx, g->maker.scenario, view,
                                                              *path, &saving, err)
                                   : fell_view_save(run->ctx, view, *path, &saving, err));
        warn_if_zoomed_twice(g, *path);
    }
    return FELL_OK;
}

static bool is_wanted(const request *g, audience whom)
{
    for (char *const *path = g->outputs; *path; path++)
        if (generator_audience(&g->maker, *path, &g->saving) == whom)
            return true;
    return false;
}

/* The map that is played comes first, since it decides which seed is the fairest. */
static fell_status make_maps(request *g, fell_error *err)
{
    session *run = g->maker.run;
    FELL_TRY(check_pictures(g, err));
    int32_t seed = g->maker.settings.has_seed ? g->maker.settings.options.seed
                                              : g_random_int_range(1, INT32_MAX - MOST_TRIES);
    const bool is_static =
        g->maker.scenario && !g->maker.is_zoomed &&
        fell_clonk_scenario_describe(g->maker.scenario).source == FELL_SOURCE_STATIC;
    bool is_told = is_static || (g->maker.settings.has_seed && !g->tries);
    for (int whom = AUDIENCES - 1; whom >= 0; whom--) {
        if (!is_wanted(g, (audience)whom))
            continue;
        FELL_TRY(generator_aim(&g->maker, (audience)whom, err));
        if (!is_told && g->tries)
            FELL_TRY(generator_find_fairest(&g->maker, g->tries, &seed, err));
        session_clear_bar(run);
        if (!is_told)
            fprintf(stderr, "seed: %d\n", seed);
        is_told = true;
        session_report(run, "seed", json_integer(seed));
        g_autoptr(fell_map) map = NULL;
        g_autoptr(GArray) marks = marks_collect(run, g->outputs, &g->saving, &g->maker.options);
        FELL_TRY(generator_make(&g->maker, seed, &map, err));
        marks_hand_over(run, marks, &g->saving);
        FELL_TRY(save_for(g, (audience)whom, map, err));
    }
    report_outputs(run, g->outputs);
    return FELL_OK;
}

static fell_status add_to_sheet(request *g, fell_sheet *sheet, int32_t seed, fell_error *err)
{
    g_autofree char *label = g_strdup_printf("seed %d", seed);
    g_autoptr(fell_map) map = NULL;
    const fell_status status = generator_make(&g->maker, seed, &map, err);
    if (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT) {
        g_autofree char *message = g_strdup_printf("with %s, %s", label, err->message);
        g_strlcpy(err->message, message, sizeof err->message);
    }
    FELL_TRY(status);
    report_size(g->maker.run, fell_map_view(map));
    fell_save_options saving = g->saving;
    FELL_TRY(generator_dress(&g->maker, map, g->outputs[0], &saving, err));
    return fell_sheet_add(g->maker.run->ctx, sheet, fell_map_view(map), &saving.picture, label,
                          err);
}

static fell_status fill_and_save(request *g, fell_sheet *sheet, fell_error *err)
{
    session *run = g->maker.run;
    run->parts = (uint64_t)g->seed_count;
    for (run->part = 0; run->part < run->parts; run->part++) {
        FELL_TRY(add_to_sheet(g, sheet, g->seeds[run->part], err));
        run->muted = true;
    }
    run->part = 0;
    run->parts = 1;
    const fell_picture picture = fell_sheet_picture(sheet);
    json_t *seeds = json_array();
    for (int32_t i = 0; i < g->seed_count; i++)
        json_array_append_new(seeds, json_integer(g->seeds[i]));
    session_report(run, "seeds", seeds);
    return save_picture(run, g->maker.args, &picture, err);
}

static fell_status make_sheet(request *g, fell_error *err)
{
    fell_sheet *sheet;
    FELL_TRY(
        generator_aim(&g->maker, generator_audience(&g->maker, g->outputs[0], &g->saving), err));
    FELL_TRY(fell_sheet_create(g->seed_count, &sheet, err));
    const fell_status status = fill_and_save(g, sheet, err);
    fell_sheet_destroy(sheet);
    return status;
}

static fell_status make(request *g, fell_error *err)
{
    static const char *const engines[] = {"openclonk", "legacyclonk", "fellmap"};
    FELL_TRY(generator_open(&g->maker, err));
    session_report(g->maker.run, "engine", json_string(engines[generator_engine(&g->maker)]));
    return g->seed_count ? make_sheet(g, err) : make_maps(g, err);
}

static int run_generate(session *run, arguments *args)
{
    const int evaluator = option_choice(args, OPTION_EVALUATOR);
    request g = {
        {run, args, recipe_settings_read(args),
         .evaluator = {.reference = evaluator > FELL_CPU_AVX512, .cpu = fell_cpu_detect()}},
        option_saving(args),
        args->values[OPTION_OUTPUT],
        .tries = option_positive(args, OPTION_BEST_OF)};
    if (evaluator >= 0 && !g.maker.evaluator.reference)
        g.maker.evaluator.cpu = (fell_cpu)evaluator;
    g.maker.players = option_positive(args, OPTION_PLAYERS);
    g.maker.is_zoomed =
        args->flags[OPTION_ZOOM] || (g.saving.picture.style == FELL_STYLE_GAME &&
                                     generator_engine(&g.maker) != FELL_ENGINE_FELLMAP);
    check_usage(&g, args);
    read_seeds(&g, args);
    if (g.seed_count)
        check_sheet_usage(&g, args);
    const int code = session_check_outputs(run, args, g.outputs, &g.saving);
    if (code != EXIT_DONE)
        return code;
    fell_error err;
    const fell_status status = make(&g, &err);
    generator_release(&g.maker);
    return session_finish(run, status, &err);
}

const command generate_command = {
    .name = "generate",
    .synopsis = "RECIPE|SCENARIO -o OUT [-o OUT]... [OPTION]...",
    .summary = "Make a map from a recipe, or from a Landscape.txt exactly as the game would",
    .details =
        "RECIPE is a .recipe, a Landscape.txt, or a name from 'fellmap recipes'. OUT is a .png\n"
        "picture, or a map in any format. Without --seed, one is drawn and printed. The engine is\n"
        "fellmap for a .recipe or a name, legacyclonk inside a .c4s folder, and else openclonk.\n\n"
        "Examples:\n"
        "  fellmap generate island -o island.png -o island.fell -o island.map\n"
        "  fellmap generate skirmish --set sides=5 --best-of 50 -o five.map\n"
        "  fellmap generate dress --base hills.fell -o hills.map\n"
        "  fellmap generate Landscape.txt --size 400x200 --seeds 1-16 -o sheet.png\n"
        "  fellmap generate Cavern.ocs --terrain Material.ocg --seed 7 -o Cavern.ocs/Map.bmp\n",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        (const option[]){OPTION_OUTPUT, OPTION_SIZE, OPTION_SEED, OPTION_SEEDS, OPTION_SET,
                         OPTION_BASE, OPTION_BEST_OF, OPTION_PLAYERS, OPTION_ZOOM, OPTION_ENGINE,
                         OPTION_GRID, OPTION_STYLE, OPTION_TINT, OPTION_CELL, OPTION_TO,
                         OPTION_LOSSY, OPTION_EVALUATOR, OPTION_SCRIPT, OPTION_END},
    .run = run_generate,
};
