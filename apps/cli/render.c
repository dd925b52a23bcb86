#include "commands.h"

#include <fellmap/internal/scenario.h>

static int run_render(session *run, arguments *args)
{
    if (fell_path_is_scenario(args->operands[0]) ||
        g_file_test(args->operands[0], G_FILE_TEST_IS_DIR)) {
        args->values[OPTION_SEED] = g_steal_pointer(&args->values[OPTION_VARIANTS]);
        args->values[OPTION_SIZE] = g_steal_pointer(&args->values[OPTION_RAW_SIZE]);
        args->values[OPTION_TO] = g_strsplit("png", ",", -1);
        const int code = check_picture_outputs(run, args);
        return code != EXIT_DONE ? code : generate_command.run(run, args);
    }
    if (args->flags[OPTION_ZOOM] || option_given(args, OPTION_PLAYERS) ||
        option_given(args, OPTION_ENGINE) || option_given(args, OPTION_SCRIPT) ||
        option_given(args, OPTION_SET))
        return arguments_refuse(
            args, "--zoom, --players, --set, --engine and --script are for a Clonk scenario");

    fell_save_options saving = option_saving(args);
    saving.format = "png";
    const int code = check_picture_outputs(run, args);
    if (code != EXIT_DONE)
        return code;

    fell_error err;
    g_autoptr(fell_document) document = NULL;
    fell_status status = open_map(run, args, args->operands[0], &document, &err);
    if (status == FELL_OK)
        status = save_map(run, document, args->values[OPTION_OUTPUT], &saving, &err);
    return session_finish(run, status, &err);
}

const command render_command = {
    .name = "render",
    .synopsis = "MAP|SCENARIO -o OUT.png [OPTION]...",
    .summary = "Draw a map as a picture",
    .details =
        "The usual style is relief for a map with heights, game for a Wesnoth map if the game is\n"
        "installed, icons for a Tiled map, and otherwise color. Unless --cell is given, a cell is\n"
        "as large as an icon or as in the game, or else 1 pixel wide on a square grid and 36 on a\n"
        "hex grid. From 12 pixels on, the color style has symbols, starts and labels. A scenario\n"
        "gives its sides' colors and its own graphics rules, and with --as-played its units, "
        "items\n"
        "and labels.\n\n"
        "A relief shows hills, water, routes and objects. Without --cell or --shrink, a picture\n"
        "of a map with heights that would be over 8192 pixels a side is made 4096 at most.\n\n"
        "Examples:\n"
        "  fellmap render Cavern.ocs --terrain Material.ocg --style game -o cavern.png\n"
        "  fellmap render duel.map -o duel.png --outlines --starts --coordinates\n"
        "  fellmap render scenarios/01_Ford.cfg -o ford.png --as-played --time dusk\n"
        "  fellmap render map.json -o tiled.png --style icons --terrain MyTiles\n"
        "  fellmap render map.json -o corner.png --cell 8 --region 0,0,64x48\n"
        "  fellmap render w.fell -o valley.png --cell 4 --region 90,40,300x200 --contours "
        "20\n",
    .min_operands = 1,
    .max_operands = 1,
    .input_operands = 1,
    .options =
        (const option[]){OPTION_OUTPUT,   OPTION_FORCE,      OPTION_STYLE,      OPTION_VARIANTS,
                         OPTION_CELL,     OPTION_REGION,     OPTION_SHRINK,     OPTION_TINT,
                         OPTION_CONTOURS, OPTION_SHOW_LOCKS, OPTION_MESH,       OPTION_COORDINATES,
                         OPTION_OUTLINES, OPTION_STARTS,     OPTION_ZOOM,       OPTION_PLAYERS,
                         OPTION_SET,      OPTION_AS_PLAYED,  OPTION_TIME,       OPTION_ENGINE,
                         OPTION_SCRIPT,   INPUT_OPTIONS,     HEIGHTMAP_OPTIONS, OPTION_END},
    .run = run_render,
};
