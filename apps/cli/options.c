#include "options.h"

#include "message.h"

#include <fellmap/land.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    char letter;
    const char *value; /* How its value is written, or its choices; NULL for a flag. */
    const char *help;  /* NULL for one that serves only our tests, and is not shown. */
} known[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", 'o', "FILE", "where to write; - is standard output"},
    [OPTION_SIZE] = {"size", 0, "WxH",
                     "in cells, hexes or vertices (default: the recipe's, or 100x50)"},
    [OPTION_SEED] = {"seed", 0, "N", "the random seed"},
    [OPTION_SEEDS] = {"seeds", 0, "LIST",
                      "a contact sheet of these seeds, as in 1-16 or 3,7,20-24"},
    [OPTION_ENGINE] = {"engine", 0, "openclonk|legacyclonk|fellmap",
                       "whose rules make the map (default: by the recipe's name and folder)"},
    [OPTION_SET] = {"set", 0, "NAME=VALUE",
                    "set a parameter, or a scenario's static; may be repeated"},
    [OPTION_BASE] = {"base", 0, "MAP", "start from this map, or from this heightmap"},
    [OPTION_SCRIPT] = {"script", 0, "FILE", "the Script.c whose functions answer algo=script"},
    [OPTION_BEST_OF] = {"best-of", 0, "N", "try N seeds from --seed on, and keep the fairest"},
    [OPTION_PLAYERS] = {"players", 0, "N", "how many a Clonk scenario starts with (default: 1)"},
    [OPTION_ZOOM] = {"zoom", 0, NULL, "enlarge the map to the landscape that Clonk makes of it"},
    [OPTION_GRID] = {"grid", 0, "square|hex",
                     "the grid, where the input does not say (default: square)"},
    [OPTION_BORDER] = {"border", 0, "N", "how many outer rings of plain text or CSV are scenery"},
    [OPTION_EVALUATOR] = {"evaluator", 0, "portable|avx2|avx512|reference", NULL},
    [OPTION_FROM] = {"from", 0, "FORMAT",
                     "the input's format (default: by its extension and contents)"},
    [OPTION_TO] = {"to", 0, "FORMAT", "the output's format (default: by its extension)"},
    [OPTION_LETTER] = {"letter", 0, "x=Code",
                       "what a campaign's own terrain letter means; may be repeated"},
    [OPTION_PAD] = {"pad", 0, NULL, "align the columns of a Wesnoth map"},
    [OPTION_LOSSY] = {"lossy", 0, NULL,
                      "replace or drop what the format cannot hold, instead of refusing"},
    [OPTION_DEPRECATED] = {"deprecated", 0, NULL,
                           "also replace codes that still load but are deprecated"},
    [OPTION_KEEP_CODES] = {"keep-codes", 0, NULL,
                           "leave codes alone that the game no longer knows"},
    [OPTION_RAW_SIZE] = {"size", 0, "WxH",
                         "the vertices of a raw heightmap (default: by its sidecar, or a square)"},
    [OPTION_RESAMPLE] = {"resample", 0, "WxH",
                         "the vertices to get (default: true scale, where the input has one)"},
    [OPTION_UNITS] = {"units", 0, "steps|meters|feet|terrain-rgb|terrarium",
                      "what a heightmap counts: 0.1 m from height 0, or elevation"},
    [OPTION_RANGE] = {"range", 0, "LOW,HIGH",
                      "the meters of black and white in the input; the sea is at 32"},
    [OPTION_Z_SCALE] =
        {"z-scale", 0, "FACTOR",
         "multiply the distances from sea level (default: as the land's shape needs)"},
    [OPTION_SEA_RISE] = {"sea-rise", 0, "METERS",
                         "put the sea this much higher than a heightmap has it"},
    [OPTION_VOIDS] = {"voids", 0, "interpolate|sea|refuse",
                      "what becomes of samples without data (default: interpolate)"},
    [OPTION_REPAIR] = {"repair", 0, "cut|fill|balanced|none",
                       "how slopes of over 10 m a tile are eased (default: cut, in a world)"},
    [OPTION_SEA] =
        {"sea", 0, "all|connected|none",
         "which land below 32 m is under water (default: all, or connected for elevations)"},
    [OPTION_NO_HEIGHT_WARNING] = {"no-height-warning", 0, NULL, "do not warn of land above 1024 m"},
    [OPTION_PLANE] = {"plane", 0, "height|water|flow|terrain",
                      "what to write as a heightmap, also to a .png"},
    [OPTION_TO_RANGE] = {"to-range", 0, "LOW,HIGH", "the meters of black and white in the output"},
    [OPTION_BOX] = {"box", 0, "WEST,SOUTH,EAST,NORTH", "only this part of the Earth, in degrees"},
    [OPTION_NODATA] = {"nodata", 0, "VALUE", "a sample that stands for no data"},
    [OPTION_WATER_MASK] = {"water-mask", 0, "FILE",
                           "a picture or raster that is white where there is water"},
    [OPTION_NO_LAKES] = {"no-lakes", 0, NULL, "leave level areas dry"},
    [OPTION_PLACES] = {"places", 0, "FILE", "add the named places of a CSV or GeoJSON file"},
    [OPTION_CLIMATE] = {"climate", 0, "temperate|arctic|tropic|toyland",
                        "of an OpenTTD scenario (default: temperate)"},
    [OPTION_TILES] = {"tiles", 0, "SIDE",
                      "write a heightmap as square tiles of this many vertices"},
    [OPTION_COORDINATES] = {"coordinates", 0, NULL, "write each cell's coordinates in the picture"},
    [OPTION_OUTLINES] = {"outlines", 0, NULL, "outline the cells, as the color style always does"},
    [OPTION_STARTS] = {"starts", 0, NULL,
                       "mark starts and locations, as the color style always does"},
    [OPTION_AT] = {"at", 0, "X,Y", "a cell; on a Wesnoth map, as the game counts"},
    [OPTION_AREA] = {"area", 0, "X,Y,WxH", "a rectangle of cells"},
    [OPTION_RADIUS] = {"radius", 0, "N", "also paint the cells up to N steps away"},
    [OPTION_LAYER] = {"layer", 0, "NAME",
                      "both, base or overlay (default: overlay for ^Code, else both); in a Tiled "
                      "map, a tile layer (default: the lowest)"},
    [OPTION_TEXTURE] = {"texture", 0, "NAME", "the texture to paint with, on a Clonk map"},
    [OPTION_UNDERGROUND] = {"underground", 0, NULL, "paint as underground, on a Clonk map"},
    [OPTION_LEFT] = {"left", 0, "N", "cells to add on the left; a negative N crops"},
    [OPTION_TOP] = {"top", 0, "N", "the same at the top"},
    [OPTION_RIGHT] = {"right", 0, "N", "the same on the right"},
    [OPTION_BOTTOM] = {"bottom", 0, "N", "the same at the bottom"},
    [OPTION_NEW_SIZE] =
        {"size", 0, "WxH",
         "the cells, hexes or vertices to get, by moving the right and bottom edges"},
    [OPTION_FILL] = {"fill", 0, "CODE", "the terrain of new cells (default: the nearest edge)"},
    [OPTION_KEEP] = {"keep", 0, "left|top|right|bottom", "the part that a symmetry copies"},
    [OPTION_ALIGN] = {"align", 0, "border|even|odd|raw",
                      "a mask's alignment, as in [terrain_mask]"},
    [OPTION_RULE] = {"rule", 0, "RULE",
                     "a mask rule such as 'old=W*;use_old=yes', or a .cfg of [rule] tags"},
    [OPTION_IGNORE_LOCATIONS] = {"ignore-locations", 0, NULL, "leave out the mask's locations"},
    [OPTION_REMOVE] = {"remove", 0, NULL, "remove the location"},
    [OPTION_GIT] = {"git", 0, NULL, "take the arguments of git's diff driver, and exit with 0"},
    [OPTION_PREFER] = {"prefer", 0, "ours|theirs",
                       "settle conflicts for one side, and exit with 0"},
    [OPTION_MOVETYPE] = {"movetype", 0, "NAME[:MOVES]",
                         "a movement type, or 'all'; may be repeated"},
    [OPTION_ADDON] = {"addon", 0, "NAME", "lay the maps out as a multiplayer add-on"},
    [OPTION_FORCE] = {"force", 0, NULL, "replace a file even if that loses what it holds"},
    [OPTION_USER_DATA] = {"user-data", 0, "FOLDER",
                          "the game's folder for the user's files (default: its usual place)"},
    [OPTION_ADD] = {"add", 0, "CODE|MAP",
                    "add a code, or all of a map, to the list; may be repeated"},
    [OPTION_TERRAIN] =
        {"terrain", 0, "SET",
         "'default', 'wesnoth', a database, a Material folder, or WML; WML may be repeated"},
    [OPTION_GAME_DATA] = {"game-data", 0, "FOLDER",
                          "Wesnoth's or Clonk's data, or 'none' (default: where installed)"},
    [OPTION_TEMPLATE] = {"template", 0, NULL, "write labeled blank sheets for an artist"},
    [OPTION_BLANK_SIZE] = {"size", 0, "WxH",
                           "vertices with --height, else cells without the border"},
    [OPTION_BLANK_FILL] = {"fill", 0, "CODE", "the terrain (default: Grass, or Gg for Wesnoth)"},
    [OPTION_HEIGHT] = {"height", 0, "METERS",
                       "give the map heights, all at this one; the sea is at 32"},
    [OPTION_POINT] = {"at", 0, "X,Y",
                      "tell only the height and slope at this point; decimals lie inside tiles"},
    [OPTION_VERTEX] = {"at", 0, "X,Y", "a vertex, or its tile; repeat it for a line"},
    [OPTION_LAND_AREA] = {"area", 0, "X,Y,WxH", "a rectangle of vertices, or of tiles"},
    [OPTION_LAND_RADIUS] = {"radius", 0, "N", "also all within N of --at"},
    [OPTION_BY] = {"by", 0, "METERS", "how far to raise, lower or shake, in steps of 0.1"},
    [OPTION_TO_HEIGHT] = {"to", 0, "METERS", "the height to reach"},
    [OPTION_GRADE] = {"grade", 0, "PERCENT", "a route's exact grade; a negative one falls"},
    [OPTION_MAX_GRADE] = {"max-grade", 0, "PERCENT",
                          "follow the land within this (default: road 10, track 2, canal 0)"},
    [OPTION_START_HEIGHT] = {"height", 0, "METERS",
                             "where a route starts (default: on the ground)"},
    [OPTION_TRIANGLE] = {"triangle", 0, "north|east|south|west",
                         "only this part of a tile; may be repeated"},
    [OPTION_REASON] = {"reason", 0, "bedrock|shore|river|structure|author|lake",
                       "which lock (default: author to lock, all to unlock)"},
    [OPTION_FIND] = {"find", 0, NULL, "search for the cheapest line through the waypoints"},
    [OPTION_STRUCTURES] = {"structures", 0, NULL,
                           "build viaducts and tunnels where they are cheaper"},
    [OPTION_WHOLE] = {"whole", 0, NULL, "remove all of each route that is there, and nothing else"},
    [OPTION_LAND_SCALE] = {"z-scale", 0, "FACTOR", "multiply the distances from sea level"},
    [OPTION_PLUG] = {"remove", 0, NULL, "remove the springs there, and their rivers"},
    [OPTION_CATCHMENT] = {"catchment", 0, "N",
                          "the vertices that drain to a spring (default: up to 4096, 1 km2)"},
    [OPTION_BREACH] = {"breach", 0, "METERS",
                       "how deep rivers cut out of pits, 0 to 10 (default: 10)"},
    [OPTION_CONNECT] = {"connect", 0, "4|8", "the neighbors that a pit can spill to (default: 4)"},
    [OPTION_TICKS] = {"ticks", 0, "N", "erode gently for N ticks, instead of by streams"},
    [OPTION_FIRST_TICK] = {"first-tick", 0, "N", "the number of the first of them (default: 0)"},
    [OPTION_STRENGTH] = {"strength", 0, "PERCENT", "how much streams carve (default: 100)"},
    [OPTION_NATURE_SEED] = {"seed", 0, "N", "the random seed (default: one is drawn and printed)"},
    [OPTION_DRY_RUN] = {"dry-run", 0, NULL, "say what would happen, and change nothing"},
    [OPTION_BUDGET] = {"budget", 0, "PRICE", "refuse if it costs more"},
    [OPTION_OVERRIDE_LOCKS] = {"override-locks", 0, NULL,
                               "move locked land, and destroy what stands on it"},
    [OPTION_STEPS] = {"steps", 0, "N", "how many changes (default: 1)"},
    [OPTION_LIMIT] = {"limit", 0, "MIB", "forget the oldest steps past this size (at first: 256)"},
    [OPTION_CLEAR] = {"clear", 0, NULL, "forget all steps"},
    [OPTION_CODE] = {"lock-code", 0, "CODE", "the lock code of the database"},
    [OPTION_UNLOCK] = {"remove", 0, NULL, "remove the lock code"},
    [OPTION_YES] = {"yes", 0, NULL, "do not ask before deleting"},
    [OPTION_VARIANTS] = {"seed", 0, "N",
                         "picks among icons' variants (default: 0), or a scenario's maps"},
    [OPTION_STYLE] = {"style", 0, "color|icons|relief|game",
                      "how to draw; game is Wesnoth's or Clonk's own art"},
    [OPTION_CELL] = {"cell", 0, "PIXELS", "the width of a cell in pictures"},
    [OPTION_REGION] = {"region", 0, "X,Y,WxH", "only these cells, counted from 0,0"},
    [OPTION_SHRINK] = {"shrink", 0, "N", "draw N cells across a pixel: 1, 2, 4, 8..."},
    [OPTION_TINT] = {"tint", 0, "height|terrain", "what colors a relief (default: height)"},
    [OPTION_CONTOURS] = {"contours", 0, "METERS",
                         "their interval, or 0 for none (default: what fits, from --cell 4)"},
    [OPTION_SHOW_LOCKS] = {"locks", 0, NULL, "hatch locked land in a relief"},
    [OPTION_MESH] = {"mesh", 0, NULL, "show the triangles of a relief, from --cell 16"},
    [OPTION_AS_PLAYED] = {"as-played", 0, NULL,
                          "show what players see as a Wesnoth scenario starts"},
    [OPTION_TIME] = {"time", 0, "ID", "the same at this time of day, such as dusk"},
    [OPTION_IGNORE] = {"ignore", 0, "NAME,...",
                       "leave out the problems of these names; may be repeated"},
    [OPTION_GITHUB] = {"github", 0, NULL, "print problems as annotations for GitHub Actions"},
    [OPTION_GAME_VERSION] = {"game-version", 0, "VERSION",
                             "Wesnoth's, such as 1.16 (default: the newest installed, or 1.18)"},
    [OPTION_THREADS] = {"threads", 0, "N", "use at most N threads (default: one a processor)"},
    [OPTION_JSON] = {"json", 0, NULL, "report as JSON on standard output"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help"},
};

/* What each number of an option may be, whatever the map. Decimal ones are in their own units. */
static const struct number_range {
    option which;
    double min, max;
} ranges[] = {
    {OPTION_SIZE, 1, FELL_MAX_SIDE},
    {OPTION_BLANK_SIZE, 1, FELL_MAX_SIDE},
    {OPTION_NEW_SIZE, 1, FELL_MAX_SIDE},
    {OPTION_RAW_SIZE, 1, FELL_MAX_SIDE},
    {OPTION_RESAMPLE, 1, FELL_MAX_SIDE},
    {OPTION_BORDER, 0, FELL_MAX_SIDE / 2.0},
    {OPTION_LEFT, -FELL_MAX_SIDE, FELL_MAX_SIDE},
    {OPTION_TOP, -FELL_MAX_SIDE, FELL_MAX_SIDE},
    {OPTION_RIGHT, -FELL_MAX_SIDE, FELL_MAX_SIDE},
    {OPTION_BOTTOM, -FELL_MAX_SIDE, FELL_MAX_SIDE},
    {OPTION_CELL, 1, FELL_MAX_PICTURE_SIDE},
    {OPTION_SHRINK, 1, FELL_MAX_SIDE},
    {OPTION_LAND_RADIUS, 0, FELL_MAX_SIDE},
    {OPTION_HEIGHT, 0, UINT16_MAX / 10.0},
    {OPTION_TO_HEIGHT, 0, UINT16_MAX / 10.0},
    {OPTION_START_HEIGHT, 0, UINT16_MAX / 10.0},
    {OPTION_BY, 0, UINT16_MAX / 10.0},
    {OPTION_CONTOURS, 0, UINT16_MAX / 10.0},
    {OPTION_GRADE, -FELL_MAX_GRADE / 100.0, FELL_MAX_GRADE / 100.0},
    {OPTION_MAX_GRADE, 0, FELL_MAX_GRADE / 100.0},
    {OPTION_BREACH, 0, FELL_MAX_STEP / 10.0},
    {OPTION_TICKS, 1, FELL_MAX_TICKS},
    {OPTION_STRENGTH, 1, FELL_MAX_STRENGTH},
};

/* Returns how many there are. */
static size_t list_options(const command *chosen, option *options)
{
    size_t count = 0;
    for (const option *own = chosen->options; *own != OPTION_END; own++)
        options[count++] = *own;
    for (option common = OPTION_TERRAIN; common < OPTION_COUNT; common++)
        options[count++] = common;
    return count;
}

static void print_formats(void)
{
    puts("\nFormats:");
    const fell_format *format;
    for (size_t i = 0; (format = fell_format_at(i)) != NULL; i++) {
        print("  %-17s%s", fell_format_name(format), fell_format_title(format));
        const char *suffix;
        for (size_t j = 0; (suffix = fell_format_suffix(format, j)) != NULL; j++)
            if (fell_format_of_path(suffix) == format)
                print(", %s", suffix);

        if (!fell_format_has(format, FELL_CAN_WRITE))
            fputs(" (only read)", stdout);
        if (!fell_format_has(format, FELL_CAN_READ))
            fputs(" (only written)", stdout);
        putchar('\n');
    }
}

void command_print_help(const command *chosen)
{
    enum {
        COLUMN = 24
    };
    print("Usage: fellmap %s %s\n\n%s.\n\nOptions:\n", chosen->name, chosen->synopsis,
          chosen->summary);

    option options[OPTION_COUNT];
    const size_t count = list_options(chosen, options);
    for (const option *at = options; at < options + count; at++) {
        if (!known[*at].help)
            continue;
        int width = known[*at].letter ? print("  -%c, ", known[*at].letter) : print("      ");
        width += print("--%s%s%s", known[*at].name, known[*at].value ? " " : "",
                       known[*at].value ? known[*at].value : "");
        if (width > COLUMN - 2)
            width = print("\n") - 1;
        print("%*s%s\n", COLUMN - width, "", known[*at].help);
    }

    if (chosen->lists_formats)
        print_formats();
    print("\n%s", chosen->details);
}

int arguments_refuse(arguments *args, const char *format, ...)
{
    if (!args->wrong) {
        va_list values;
        va_start(values, format);
        g_autofree char *message = g_strdup_vprintf(format, values);
        va_end(values);
        print_to(stderr, "fellmap: error: %s\nUsage: fellmap %s %s\nSee 'fellmap %s --help'.\n",
                 message, args->command->name, args->command->synopsis, args->command->name);
    }
    args->wrong = true;
    return EXIT_USAGE;
}

int arguments_refuse_operation(arguments *args, const fell_suggestion *offered)
{
    return offered->best ? arguments_refuse(args, "there is no operation '%s'; did you mean '%s'?",
                                            offered->word, offered->best)
                         : arguments_refuse(args, "there is no operation '%s'", offered->word);
}

/* The name of the first long option that is none of the entries, or NULL. Free it with g_free. */
static char *find_unknown_option(char **argv, const GOptionEntry *entries)
{
    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        if (!g_str_has_prefix(*argv, "--"))
            continue;
        g_autofree char *name = g_strndup(*argv + 2, strcspn(*argv + 2, "="));
        const GOptionEntry *entry = entries;
        while (*entry->long_name && strcmp(entry->long_name, name) != 0)
            entry++;
        if (!*entry->long_name)
            return g_steal_pointer(&name);
    }
    return NULL;
}

static void refuse_unparsed(arguments *args, char **argv, const GError *problem,
                            const GOptionEntry *entries)
{
    g_autofree char *word = find_unknown_option(argv, entries);
    fell_suggestion suggestion = {.word = word};
    if (word && problem->code == G_OPTION_ERROR_UNKNOWN_OPTION)
        for (const GOptionEntry *entry = entries; *entry->long_name; entry++)
            fell_suggestion_offer(&suggestion, entry->long_name);

    *problem->message = g_ascii_tolower(*problem->message);
    if (suggestion.best)
        arguments_refuse(args, "%s; did you mean --%s?", problem->message, suggestion.best);
    else
        arguments_refuse(args, "%s", problem->message);
}

void arguments_parse(arguments *args, const command *chosen, char **argv)
{
    *args = (arguments){.command = chosen, .allowed = chosen->options};
    option options[OPTION_COUNT];
    const size_t count = list_options(chosen, options);
    /* As file names, values reach us byte for byte in any locale. */
    GOptionEntry entries[OPTION_COUNT + 2] = {0};
    for (size_t i = 0; i < count; i++) {
        const option which = options[i];
        entries[i] = (GOptionEntry){
            .long_name = known[which].name,
            .short_name = known[which].letter,
            .arg = known[which].value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = known[which].value ? (void *)&args->values[which] : &args->flags[which],
        };
    }

    entries[count] = (GOptionEntry){
        .long_name = G_OPTION_REMAINING,
        .arg = G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = &args->operands,
    };

    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, FALSE);
    g_option_context_add_main_entries(parser, entries, NULL);

    g_auto(GStrv) copy = g_strdupv(argv);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(parser, &copy, &problem)) {
        refuse_unparsed(args, argv, problem, entries);
        return;
    }

    args->operand_count = args->operands ? (int)g_strv_length(args->operands) : 0;
    if (args->flags[OPTION_HELP])
        return;
    args->grid =
        option_choice(args, OPTION_GRID) == FELL_GRID_HEX ? FELL_GRID_HEX : FELL_GRID_SQUARE;
    option_numbers(args, OPTION_BORDER, "", &args->border);
    args->heights = option_importing(args);
    if (args->operand_count < chosen->min_operands)
        arguments_refuse(args, "too few arguments");
    else if (args->operands && args->operand_count > chosen->max_operands)
        arguments_refuse(args, "unexpected argument '%s'", args->operands[chosen->max_operands]);
}

void arguments_release(arguments *args)
{
    g_strfreev(args->operands);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        g_strfreev(args->values[i]);
}

const char *option_text(const arguments *args, option which)
{
    char **values = args->values[which];
    return values ? values[g_strv_length(values) - 1] : NULL;
}

bool option_given(const arguments *args, option which)
{
    return args->values[which] || args->flags[which];
}

static bool is_among(const option *list, option which)
{
    while (*list != OPTION_END && *list != which)
        list++;
    return *list == which;
}

bool arguments_allow(const arguments *args, const char *name, size_t length)
{
    for (option which = OPTION_END + 1; which < OPTION_COUNT; which++) {
        if (strlen(known[which].name) != length || strncmp(known[which].name, name, length) != 0)
            continue;
        /* Hints speak of the size of a raw heightmap, and of no other. */
        if (which >= OPTION_TERRAIN ||
            ((strcmp(known[which].name, "size") != 0 || which == OPTION_RAW_SIZE) &&
             is_among(args->allowed, which)))
            return true;
    }
    return false;
}

void arguments_allow_only(arguments *args, const char *operation, const option *allowed)
{
    args->allowed = allowed;
    for (option which = OPTION_END + 1; which < OPTION_TERRAIN; which++) {
        if (!is_among(allowed, which) && option_given(args, which))
            arguments_refuse(args, "'%s' takes no --%s", operation, known[which].name);
    }
}

static bool is_in_range(arguments *args, option which, double number)
{
    for (const struct number_range *at = ranges; at < ranges + G_N_ELEMENTS(ranges); at++) {
        if (at->which == which && (number < at->min || number > at->max)) {
            arguments_refuse(args, "--%s %s is outside the limit of %.10g to %.10g",
                             known[which].name, option_text(args, which), at->min, at->max);
            return false;
        }
    }
    return true;
}

bool option_numbers(arguments *args, option which, const char *separators, int32_t *numbers)
{
    const char *text = option_text(args, which);
    return text && option_parse_numbers(args, which, text, separators, numbers);
}

bool option_rect(arguments *args, option which, fell_rect *rect)
{
    int32_t numbers[4] = {0};
    const bool given = option_numbers(args, which, ",,x", numbers);
    if (given && (numbers[2] < 1 || numbers[3] < 1))
        arguments_refuse(args, "--%s must hold at least one cell", known[which].name);
    *rect = (fell_rect){numbers[0], numbers[1], numbers[2], numbers[3]};
    return given;
}

bool option_parse_numbers(arguments *args, option which, const char *text, const char *separators,
                          int32_t *numbers)
{
    for (const char *at = text;; separators++) {
        char *end;
        const int64_t number = g_ascii_strtoll(at, &end, 10);
        if (end == at || g_ascii_tolower(*end) != *separators) {
            arguments_refuse(args, "--%s is written %s with whole numbers, not '%s'",
                             known[which].name, known[which].value, text);
            return false;
        }
        if (number < INT32_MIN || number > INT32_MAX) {
            arguments_refuse(args, "--%s %s is out of range: numbers go from %d to %d",
                             known[which].name, text, INT32_MIN, INT32_MAX);
            return false;
        }
        if (!is_in_range(args, which, (double)number))
            return false;
        *numbers++ = (int32_t)number;
        if (!*separators)
            return true;
        at = end + 1;
    }
}

int32_t option_positive(arguments *args, option which)
{
    int32_t number = 0;
    if (option_numbers(args, which, "", &number) && number < 1)
        arguments_refuse(args, "--%s must be at least 1", known[which].name);
    return number;
}

bool option_wide_decimal(arguments *args, option which, int places, int64_t *number)
{
    const char *text = option_text(args, which);
    if (!text)
        return false;

    char *end;
    const double scaled = g_ascii_strtod(text, &end) * pow(10, places);
    const bool is_number =
        end != text && (!*end || (*known[which].value == 'P' && strcmp(end, "%") == 0));
    if (!is_number || !(fabs(scaled) < 9e18) ||
        fabs(scaled - round(scaled)) > 1e-6 + fabs(scaled) * 1e-15) {
        arguments_refuse(args, "--%s is a number in steps of %g, not '%s'", known[which].name,
                         pow(10, -places), text);
        return false;
    }
    *number = llround(scaled);
    return is_in_range(args, which, (double)*number / pow(10, places));
}

bool option_decimal(arguments *args, option which, int places, int32_t *number)
{
    int64_t wide;
    if (!option_wide_decimal(args, which, places, &wide))
        return false;
    /* Whoever takes it refuses what is out of its own range. */
    *number = (int32_t)CLAMP(wide, INT32_MIN / 2, INT32_MAX / 2);
    return true;
}

/* A world's history goes wherever the world does, so it gets a file's name without its folders. */
static void append_word(GString *text, const char *word)
{
    const bool is_file = strchr(word, G_DIR_SEPARATOR) && g_file_test(word, G_FILE_TEST_EXISTS);
    g_autofree char *name = is_file ? g_path_get_basename(word) : NULL;
    g_string_append_printf(text, "%s%s", text->len ? " " : "", name ? name : word);
}

char *arguments_describe(const arguments *args, int first)
{
    GString *text = g_string_new(NULL);
    for (char **operand = args->operands + first; *operand; operand++)
        append_word(text, *operand);

    for (const option *at = args->command->options; *at != OPTION_END; at++) {
        if (*at == OPTION_OUTPUT || *at == OPTION_FORCE)
            continue;
        if (args->flags[*at])
            g_string_append_printf(text, " --%s", known[*at].name);
        for (char **value = args->values[*at]; value && *value; value++) {
            g_string_append_printf(text, " --%s", known[*at].name);
            append_word(text, *value);
        }
    }
    return g_string_free(text, FALSE);
}

static int find_choice(arguments *args, option which, const char *text)
{
    g_auto(GStrv) choices = g_strsplit(known[which].value, "|", 0);
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(text, choices[i]) == 0)
            return i;
    arguments_refuse(args, "--%s takes %s, not '%s'", known[which].name, known[which].value, text);
    return -1;
}

int arguments_input_count(const arguments *args)
{
    if (args->command->input_operands != ALL_BUT_THE_OUTPUT)
        return MIN(args->operand_count, args->command->input_operands);
    return args->operand_count - (args->operand_count > 1 && !option_given(args, OPTION_OUTPUT));
}

int option_choice(arguments *args, option which)
{
    return args->values[which] ? find_choice(args, which, option_text(args, which)) : -1;
}

unsigned option_choices(arguments *args, option which)
{
    unsigned chosen = 0;
    for (char **value = args->values[which]; value && *value; value++) {
        const int choice = find_choice(args, which, *value);
        chosen |= choice < 0 ? 0 : 1U << choice;
    }
    return chosen;
}

static fell_relief_options option_relief(arguments *args)
{
    fell_relief_options relief = {
        .tint = option_choice(args, OPTION_TINT) == FELL_TINT_TERRAIN ? FELL_TINT_TERRAIN
                                                                      : FELL_TINT_HEIGHT,
        .locks = args->flags[OPTION_SHOW_LOCKS],
        .mesh = args->flags[OPTION_MESH],
    };
    if (option_decimal(args, OPTION_CONTOURS, 1, &relief.contours) && relief.contours == 0)
        relief.contours = FELL_NO_CONTOURS;
    return relief;
}

fell_save_options option_saving(arguments *args)
{
    fell_save_options options = {
        .format = option_text(args, OPTION_TO),
        .letters = (const char *const *)args->values[OPTION_LETTER],
        .pad = args->flags[OPTION_PAD],
        .lossy = args->flags[OPTION_LOSSY],
        .picture = {(fell_style)(FELL_STYLE_COLOR + option_choice(args, OPTION_STYLE)),
                    option_positive(args, OPTION_CELL),
                    .coordinates = args->flags[OPTION_COORDINATES],
                    .outlines = args->flags[OPTION_OUTLINES],
                    .locations = args->flags[OPTION_STARTS],
                    .shrink = option_positive(args, OPTION_SHRINK), .relief = option_relief(args),
                    .as_played = args->flags[OPTION_AS_PLAYED],
                    .time_of_day = option_text(args, OPTION_TIME)},
        .heights = option_exporting(args),
        .replacing = args->flags[OPTION_FORCE] ? FELL_REPLACE_ANY : FELL_REPLACE_ALIKE,
    };
    int32_t seed = 0;
    option_numbers(args, OPTION_VARIANTS, "", &seed);
    options.picture.seed = (uint32_t)seed;
    option_rect(args, OPTION_REGION, &options.picture.region);
    if (options.picture.shrink & (options.picture.shrink - 1))
        arguments_refuse(args, "--shrink takes a power of two, not %d", options.picture.shrink);
    if (options.picture.shrink > 1 && (options.picture.cell > 1 || options.picture.coordinates))
        arguments_refuse(args, "--shrink leaves no room for --cell or --coordinates");
    if (options.picture.relief.mesh && options.picture.cell < FELL_MIN_MESH_CELL &&
        (options.picture.cell || !options.picture.coordinates))
        arguments_refuse(args, "--mesh needs --cell %d or more", FELL_MIN_MESH_CELL);
    return options;
}
