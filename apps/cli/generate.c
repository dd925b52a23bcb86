#include "commands.h"

#include <fellmap/internal/contact_sheet.h>
#include <fellmap/internal/generator.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/internal/recipes.h>

#include <stdio.h>
#include <string.h>

enum {
    MAX_TRIES = 10000
};

typedef struct request {
    session *run;
    arguments *args;
    recipe_settings settings;
    fell_engine engine; /* By --engine and the file's name. A scenario may turn out to differ. */
    fell_evaluator evaluator;
    bool is_zoomed;
    fell_save_options saving;
    char *const *outputs;
    int32_t seeds[FELL_MAX_SHEET_MAPS];
    int32_t seed_count; /* 0 unless a contact sheet is wanted. */
    int32_t tries;

    fell_script *script;
    fell_document *base;
    fell_generator *generator;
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

/* The first output that has a format and is no picture, or NULL. */
static const char *first_map_output(const request *g)
{
    for (char *const *path = g->outputs; path && *path; path++) {
        const fell_format *format = output_format(*path, &g->saving);
        if (format && !fell_format_has(format, FELL_WRITES_PICTURE))
            return *path;
    }
    return NULL;
}

static void check_usage(const request *g, arguments *args)
{
    const bool is_clonk = g->engine != FELL_ENGINE_FELLMAP;
    if (is_clonk && args->grid == FELL_GRID_HEX)
        arguments_refuse(args,
                         "the Clonk engines make square maps only; --engine fellmap makes hexes");
    if (is_clonk && (option_given(args, OPTION_BASE) || g->tries))
        arguments_refuse(args, "--base and --best-of need --engine fellmap");
    if (is_clonk && option_given(args, OPTION_SET) && !fell_path_is_scenario(args->operands[0]) &&
        !g_file_test(args->operands[0], G_FILE_TEST_IS_DIR))
        arguments_refuse(args, "--set needs a scenario, or --engine fellmap");
    if (!is_clonk &&
        (g->is_zoomed || g->settings.players || fell_path_is_scenario(args->operands[0])))
        arguments_refuse(args, "scenarios, --zoom and --players need a Clonk engine");
    if (g->is_zoomed && !args->flags[OPTION_ZOOM] && first_map_output(g))
        arguments_refuse(
            args, "--style game draws the zoomed landscape; write '%s' without it, or add --zoom",
            first_map_output(g));
    if (g->tries > MAX_TRIES)
        arguments_refuse(args, "--best-of is past the limit of %d", MAX_TRIES);
}

static void check_sheet_usage(request *g, arguments *args)
{
    if (g->settings.has_seed || g->tries)
        arguments_refuse(args, "give --%s for one map or --seeds for a contact sheet, not both",
                         g->tries ? "best-of" : "seed");
    if (g->outputs && g_strv_contains((const char *const *)g->outputs, "-") && !g->saving.format)
        g->saving.format = "png";
    if (first_map_output(g))
        arguments_refuse(args, "--seeds makes a picture; pick one with --seed to write '%s'",
                         first_map_output(g));
}

/* A picture's size is known before the map exists, and so is a refusal. */
static fell_status check_pictures(const request *g, fell_error *err)
{
    int32_t cells = MAX(g->settings.width, g->settings.height);
    if (!g->settings.width)
        cells = g->engine != FELL_ENGINE_FELLMAP ? 100 : 1;

    const int64_t side = (int64_t)cells * g->saving.picture.cell;
    for (char *const *path = g->outputs; *path && side > FELL_MAX_PICTURE_SIDE; path++)
        if (fell_format_has(output_format(*path, &g->saving), FELL_WRITES_PICTURE))
            return FELL_FAIL(err, FELL_ERROR_LIMIT,
                             "with --cell %d the picture is past the limit of %d pixels a side",
                             g->saving.picture.cell, FELL_MAX_PICTURE_SIDE);
    return FELL_OK;
}

static fell_purpose purpose_of(const request *g, const char *path)
{
    return fell_generator_purpose(g->generator, output_format(path, &g->saving),
                                  g->saving.picture.style);
}

static bool is_wanted(const request *g, fell_purpose purpose)
{
    for (char *const *path = g->outputs; *path; path++)
        if (purpose_of(g, *path) == purpose)
            return true;
    return false;
}

static bool wants_marks(const request *g)
{
    for (char *const *path = g->outputs; *path; path++)
        if (fell_format_has(output_format(*path, &g->saving), FELL_HOLDS_MARKS))
            return true;
    return g->run->report && !g->seed_count;
}

static json_t *marks_to_json(const fell_marks *marks)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < marks->count; i++)
        json_array_append_new(cells, point_to_json(&marks->cells[i]));
    return json_pack("{s:s, s:s, s:o}", "function", marks->function, "kind",
                     marks->kind == FELL_MARK_EVAL ? "evalFn" : "drawFn", "cells", cells);
}

static void report_marks(session *run, const fell_document *document)
{
    size_t count;
    const fell_marks *marks = fell_document_marks(document, &count);
    if (!run->report || count == 0)
        return;

    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, marks_to_json(&marks[i]));
    session_report(run, "marks", list);
}

static fell_status make_map(const request *g, int32_t seed, fell_document **document,
                            fell_error *err)
{
    int32_t zoom;
    const fell_run_options options = {
        .seed = seed, .keeps_marks = wants_marks(g), .zoom = &zoom, .survives_errors = true};
    FELL_TRY(fell_generator_run(g->run->ctx, g->generator, &options, document, err));

    if (fell_generator_describe(g->generator).is_scenario)
        session_report(g->run, "zoom", json_integer(zoom));
    report_marks(g->run, *document);
    report_size(g->run, fell_map_view(fell_document_map(*document)));
    return FELL_OK;
}

static fell_status make_and_save(const request *g, fell_purpose purpose, int32_t seed,
                                 fell_error *err)
{
    g_autoptr(fell_document) document = NULL;
    session_report(g->run, "seed", json_integer(seed));
    FELL_TRY(make_map(g, seed, &document, err));
    const fell_generator_facts facts = fell_generator_describe(g->generator);
    if (!facts.is_scenario)
        fell_view_warn_of_unknown(g->run->ctx, fell_map_view(fell_document_map(document)),
                                  facts.terrain);

    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (char *const *path = g->outputs; *path; path++)
        if (purpose_of(g, *path) == purpose)
            g_ptr_array_add(paths, *path);
    g_ptr_array_add(paths, NULL);
    return save_map(g->run, document, (char *const *)paths->pdata, &g->saving, err);
}

static fell_status make_maps(const request *g, fell_error *err)
{
    /* The map that is played comes first, since it decides which seed is the fairest. */
    static const fell_purpose purposes[] = {FELL_PURPOSE_WESNOTH, FELL_PURPOSE_TILES,
                                            FELL_PURPOSE_ANY};
    session *run = g->run;
    FELL_TRY(check_pictures(g, err));

    int32_t seed =
        g->settings.has_seed ? g->settings.seed : g_random_int_range(1, INT32_MAX - MAX_TRIES);
    const bool is_static =
        !g->is_zoomed && fell_generator_describe(g->generator).source == FELL_SOURCE_STATIC;
    bool is_told = is_static || (g->settings.has_seed && !g->tries);
    for (const fell_purpose *purpose = purposes; purpose < purposes + G_N_ELEMENTS(purposes);
         purpose++) {
        if (!is_wanted(g, *purpose))
            continue;
        FELL_TRY(fell_generator_prepare(run->ctx, g->generator, *purpose, err));
        if (!is_told && g->tries)
            FELL_TRY(fell_generator_find_fairest(run->ctx, g->generator, g->tries, &seed, err));

        session_clear_bar(run);
        if (!is_told)
            print_to(stderr, "seed: %d\n", seed);
        is_told = true;
        FELL_TRY(make_and_save(g, *purpose, seed, err));
    }
    return FELL_OK;
}

static fell_status add_to_sheet(const request *g, fell_contact_sheet *sheet, int32_t seed,
                                fell_error *err)
{
    g_autofree char *label = g_strdup_printf("seed %d", seed);
    g_autoptr(fell_document) document = NULL;
    g->run->subject = label;
    fell_status status = make_map(g, seed, &document, err);
    g->run->subject = NULL;
    if (status == FELL_ERROR_INPUT || status == FELL_ERROR_LIMIT) {
        g_autofree char *message = g_strdup_printf("with %s, %s", label, err->message);
        g_strlcpy(err->message, message, sizeof err->message);
    }
    FELL_TRY(status);

    const fell_view *view = fell_map_view(fell_document_map(document));
    fell_render_options picture = g->saving.picture;
    fell_styling styling;
    status = fell_document_apply_style(g->run->ctx, document, view, &picture, &styling, err);
    if (status == FELL_OK)
        status = fell_contact_sheet_add(g->run->ctx, sheet, view, &picture, label, err);
    fell_styling_release(&styling);
    return status;
}

static fell_status fill_and_save(const request *g, fell_contact_sheet *sheet, fell_error *err)
{
    session *run = g->run;
    run->parts = (uint64_t)g->seed_count;
    for (run->part = 0; run->part < run->parts; run->part++) {
        FELL_TRY(add_to_sheet(g, sheet, g->seeds[run->part], err));
        run->muted = true;
    }
    run->part = 0;
    run->parts = 1;

    json_t *seeds = json_array();
    for (int32_t i = 0; i < g->seed_count; i++)
        json_array_append_new(seeds, json_integer(g->seeds[i]));
    session_report(run, "seeds", seeds);
    const fell_picture picture = fell_contact_sheet_picture(sheet);
    return save_picture(run, g->args, &picture, err);
}

static fell_status make_sheet(const request *g, fell_error *err)
{
    fell_contact_sheet *sheet;
    FELL_TRY(fell_generator_prepare(g->run->ctx, g->generator, purpose_of(g, g->outputs[0]), err));
    FELL_TRY(fell_contact_sheet_create(g->seed_count, &sheet, err));
    const fell_status status = fill_and_save(g, sheet, err);
    fell_contact_sheet_destroy(sheet);
    return status;
}

static fell_status open_generator(request *g, fell_error *err)
{
    const arguments *args = g->args;
    FELL_TRY(load_script(g->run, args, &g->script, err));
    if (option_given(args, OPTION_BASE))
        FELL_TRY(open_map(g->run, args, option_text(args, OPTION_BASE), &g->base, err));

    const fell_generator_desc desc = {.path = args->operands[0],
                                      .engine = g->settings.has_engine ? &g->settings.engine : NULL,
                                      .values = (const char *const *)args->values[OPTION_SET],
                                      .script = g->script,
                                      .base = g->base,
                                      .width = g->settings.width,
                                      .height = g->settings.height,
                                      .has_grid = option_given(args, OPTION_GRID),
                                      .grid = args->grid,
                                      .players = g->settings.players,
                                      .is_zoomed = g->is_zoomed,
                                      .assets = g->run->assets,
                                      .assets_desc = option_assets(args)};
    FELL_TRY(fell_generator_open(g->run->ctx, &desc, &g->generator, err));
    fell_generator_set_evaluator(g->generator, g->evaluator);
    return FELL_OK;
}

static fell_status make(request *g, fell_error *err)
{
    static const char *const engines[] = {"openclonk", "legacyclonk", "fellmap"};
    static const char *const sources[] = {"static", "recipe", "simple", "script"};
    for (char *const *path = g->outputs; *path; path++)
        FELL_TRY(fell_format_check_size(output_format(*path, &g->saving), g->settings.width,
                                        g->settings.height, err));
    FELL_TRY(check_saves(g->run, NULL, g->outputs, &g->saving, err));
    FELL_TRY(open_generator(g, err));

    const fell_generator_facts facts = fell_generator_describe(g->generator);
    if (facts.is_scenario)
        session_report(g->run, "source", json_string(sources[facts.source]));
    session_report(g->run, "engine", json_string(engines[facts.recipe.engine]));
    return g->seed_count ? make_sheet(g, err) : make_maps(g, err);
}

static fell_evaluator option_evaluator(arguments *args)
{
    const int choice = option_choice(args, OPTION_EVALUATOR);
    const bool is_reference = choice > FELL_CPU_AVX512;
    return (fell_evaluator){.reference = is_reference,
                            .cpu = choice >= 0 && !is_reference ? (fell_cpu)choice
                                                                : fell_cpu_detect()};
}

static int run_generate(session *run, arguments *args)
{
    request g = {.run = run, .args = args, .outputs = args->values[OPTION_OUTPUT]};
    g.evaluator = option_evaluator(args);
    g.settings = recipe_settings_read(args);
    g.saving = option_saving(args);
    g.tries = option_positive(args, OPTION_BEST_OF);
    g.engine =
        g.settings.has_engine ? g.settings.engine : fell_recipe_default_engine(args->operands[0]);
    g.is_zoomed = args->flags[OPTION_ZOOM] ||
                  (g.saving.picture.style == FELL_STYLE_GAME && g.engine != FELL_ENGINE_FELLMAP);

    check_usage(&g, args);
    read_seeds(&g, args);
    if (g.seed_count)
        check_sheet_usage(&g, args);
    const int code = session_check_outputs(run, args, g.outputs, &g.saving);
    if (code != EXIT_DONE)
        return code;

    fell_error err;
    const fell_status status = make(&g, &err);
    fell_generator_destroy(g.generator);
    fell_document_destroy(g.base);
    fell_script_destroy(g.script);

    /* After an error in a map script, the map is written as the game keeps it. */
    return status == FELL_OK && run->errors > 0 ? EXIT_REFUSED : session_finish(run, status, &err);
}

const command generate_command = {
    .name = "generate",
    .synopsis = "RECIPE|SCENARIO -o OUT [-o OUT]... [OPTION]...",
    .summary = "Make a map from a recipe, or from a Clonk scenario exactly as the game would",
    .details =
        "RECIPE is a .recipe, a Landscape.txt, or a name from 'fellmap recipes'. OUT is a .png\n"
        "picture, or a map in any format. Without --seed, one is drawn and printed. The engine is\n"
        "fellmap for a .recipe or a name, legacyclonk inside a .c4s folder, and else openclonk.\n\n"
        "Examples:\n"
        "  fellmap generate island -o island.png -o island.fell -o island.map\n"
        "  fellmap generate skirmish --set sides=5 --best-of 50 -o five.map\n"
        "  fellmap generate dress --base hills.fell -o hills.map\n"
        "  fellmap generate Landscape.txt --size 400x200 --seeds 1-16 -o sheet.png\n"
        "  fellmap generate Worlds.ocf/Krakatoa.ocs --set MapSize=3 --style game -o volcano.png\n",
    .min_operands = 1,
    .max_operands = 1,
    .input_operands = 1,
    .options = (const option[]){OPTION_OUTPUT,  OPTION_FORCE,     OPTION_SIZE,   OPTION_SEED,
                                OPTION_SEEDS,   OPTION_SET,       OPTION_BASE,   OPTION_BEST_OF,
                                OPTION_PLAYERS, OPTION_ZOOM,      OPTION_ENGINE, OPTION_GRID,
                                OPTION_STYLE,   OPTION_TINT,      OPTION_CELL,   OPTION_TO,
                                OPTION_LOSSY,   OPTION_EVALUATOR, OPTION_SCRIPT, OPTION_CLIMATE,
                                OPTION_END},
    .run = run_generate,
};
