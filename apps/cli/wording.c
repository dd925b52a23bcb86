#include "wording.h"

#include "commands.h"

#include <string.h>

/* A {name} stands for that value of the error. */
static const char *const messages[] = {
    [FELL_CODE_PICTURE_SHRUNK] =
        "the picture would be over {limit} pixels a side, so it is drawn with --shrink {shrink}",
    [FELL_CODE_PICTURE_SCALED] =
        "the picture would be over {limit} pixels a side, so it is drawn with --cell {cell}",
    [FELL_CODE_HEXES_SCALED] =
        "the map is over {limit} hexes a side, so it is drawn with --cell {cell}",
    [FELL_CODE_RAW_SIZE_IGNORED] = "--size is ignored, since this file states its own",
    [FELL_CODE_RAW_SIZE_WRONG] = "it has {bytes} bytes, but the {raw_size} of --size need {needed}",
    [FELL_CODE_RESAMPLE_LIMIT] =
        "--resample asks for {asked} vertices, outside the limit of {limit} a side",
    [FELL_CODE_IMPORT_IGNORED] =
        ("--size, --units, --range, --sea-rise, --voids, --nodata, --water-mask and "
         "--sea apply only to reading a heightmap"),
    [FELL_CODE_NO_USER_FOLDER] = "Wesnoth's user folder was not found; name it with --user-data",
    [FELL_CODE_NOT_INSTALLABLE] =
        "'{name}' is not a file with a Wesnoth map; 'fellmap convert' can make one",
};

static const char *const hints[] = {
    [FELL_HINT_NAME_FORMAT] = "it looks like a {looks}; say so with --from {format}",
    [FELL_HINT_NAME_TERRAIN] = "name the set that has it with --terrain",
    [FELL_HINT_NAME_LETTER_SET] = "name a set that gives it one with --terrain, or write CSV",
    [FELL_HINT_NAME_ADDON] =
        "if an add-on defines it, check the add-on's folder, or name it with --terrain",
    [FELL_HINT_NAME_INSTALLED_ADDON] =
        "if the game gets that terrain from an add-on, name the add-on with --terrain",
    [FELL_HINT_NAME_MATERIALS] = "give the game's Material folder with --terrain",
    [FELL_HINT_NAME_CLONK_DATA] =
        "install the package openclonk-data, or name the folder that holds it with --game-data",
    [FELL_HINT_NAME_GAME_DATA] =
        "install the package {package}, or name the game's folder with --game-data",
    [FELL_HINT_NAME_GAME_VERSION] =
        "it is new in Wesnoth {version}; --game-version {version} uses that game",
    [FELL_HINT_ALLOW_UNMOVED] = "--lossy moves all the rest, and leaves these for you to mend",
    [FELL_HINT_NAME_SCRIPT] = "name a Script.c with --script",
    [FELL_HINT_NAME_GRID] = "read it back with --grid {grid} --border {border}",
    [FELL_HINT_DEFINE_LETTER] =
        "if it is a campaign's own, say what it means, as in --letter x=Gg^Vh",
    [FELL_HINT_DEFINE_WML_LETTER] = ("say what it means, as in --letter {letter}=Gg^Vh; a new "
                                     "terrain's code should hold a Y or a Z"),
    [FELL_HINT_ALLOW_LOSS] =
        "--lossy writes the nearest terrain instead, and leaves out such locations",
    [FELL_HINT_SAVE_ELSEWHERE] = "write to another file with -o, or replace this one with --force",
    [FELL_HINT_ALLOW_DROP] = "--lossy accepts that",
    [FELL_HINT_FORCE] = "--force replaces it",
    [FELL_HINT_FORCE_INSTALL] = "--force replaces it",
    [FELL_HINT_PREFER_SIDE] = "choose a side with --prefer ours or --prefer theirs",
    [FELL_HINT_UNLOCK_DATABASE] =
        "give its code with --lock-code, or work on a copy from 'terrain save-as'",
    [FELL_HINT_GENERATE_RECIPE] = "'fellmap generate' makes its map, in any format",
    [FELL_HINT_GENERATE_SCENARIO] = "'fellmap generate' makes it, in any format",
    [FELL_HINT_GENERATE_MARKS] = "only 'fellmap generate' writes them",
    [FELL_HINT_OPEN_LANDSCAPE] = "'fellmap convert' reads its Landscape.bmp or LandscapeFg.bmp",
    [FELL_HINT_UNZOOM] = "leave out --zoom to freeze the map",
    [FELL_HINT_LIST_TERRAIN] = "'fellmap terrain list SET' lists what a set has",
    [FELL_HINT_LIST_GAME_TERRAIN] = ("a Wesnoth map takes its codes ('fellmap terrain list') and "
                                     "the default set's names; write "
                                     "other terrain to .json, .tmx or .fell"),
    [FELL_HINT_COPY_DATABASE] = "work on a copy from 'fellmap terrain save-as default FOLDER'",
    [FELL_HINT_REPLACE_IN_MAPS] =
        "fellmap edit MAP replace '{pattern}' '{terrain}' --layer {layer}",
    [FELL_HINT_UPGRADE_MAP] = "'fellmap convert' upgrades it",
    [FELL_HINT_UPGRADE_CODE] = "it is '{terrain}' now; 'fellmap convert' upgrades the map",
    [FELL_HINT_UPGRADE_DEPRECATED] =
        "it is '{terrain}' now; 'fellmap convert --deprecated' upgrades the map",
    [FELL_HINT_UPGRADE_UNLAYERED] =
        "did you mean '{terrain}'? If the whole map is from 1.3.1, convert it --from wesnoth-1.3.1",
    [FELL_HINT_UPGRADE_LETTERS] = "write it as in !,Gg; 'fellmap convert' upgrades old letters",
    [FELL_HINT_READ_WITH_BORDER] =
        "if its outer ring is the border, as today's game assumes, give --from wesnoth",
    [FELL_HINT_READ_WITHOUT_BORDER] = "if it has none, give --from {format}",
    [FELL_HINT_READ_AS_CODES] = "if it has today's codes, give --from wesnoth",
    [FELL_HINT_READ_AS_LETTERS] = "if the file is from 1.2 or before, give --from wesnoth-letters",
    [FELL_HINT_FULL_SIZE] = "--shrink 1 gives the full size, and --region a part",
    [FELL_HINT_GAME_SIZE] = "--cell 72 gives the game's size, and --region a part",
    [FELL_HINT_ADD_HEIGHTS] = ("a map gets them from a heightmap, from 'fellmap new --height', or "
                               "from a recipe on squares of at least 128x128"),
    [FELL_HINT_GIVE_RAW_SIZE] = "if the file is whole, give its size with --size WxH",
    [FELL_HINT_GIVE_RANGE] = "if 0 is black and 1 is white, give --range",
    [FELL_HINT_NAME_TILE] = "name it as in N44W072.hgt, or give --resample",
    [FELL_HINT_CHECK_UNITS] = "--z-scale flattens the land, and --units says what the numbers mean",
    [FELL_HINT_VOIDS_TO_SEA] = "if they are water, use --voids sea",
    [FELL_HINT_FLATTEN] = "--z-scale flattens the land, and --no-height-warning accepts it",
    [FELL_HINT_ACCEPT_HEIGHT] = "--no-height-warning turns this off",
    [FELL_HINT_RESAMPLE_NEAREST] = "the nearest is --resample {size}",
    [FELL_HINT_RESAMPLE_INSTEAD] = "--resample gives the map another size",
    [FELL_HINT_RESAMPLE_TO_HEXES] =
        ("--resample 64x64 turns the land into hexes of Wesnoth's terrain; 'fellmap generate dress "
         "--base {path}' also makes it playable"),
    [FELL_HINT_RANGE_OF_OUTPUT] = "--to-range is for the output",
    [FELL_HINT_EXPORT_HEIGHTS] =
        ("a heightmap is gray, and 'convert --plane height' writes one; if "
         "the colors are elevations, give --units terrarium or terrain-rgb"),
    [FELL_HINT_PICK_REGION] = "pick a part, as in --region 0,0,512x512, or use --resample",
    [FELL_HINT_CROP_INSTEAD] = "'land rivers' makes new ones, and 'edit replace' clears terrain",
    [FELL_HINT_CHOOSE_SCALE] = "that is --z-scale {z_scale}; give another factor to override it",
    [FELL_HINT_CHOOSE_SIZE] = "--resample WxH gives it any other size and shape",
    [FELL_HINT_ZERO_IS_NODATA] = "if they are, give --nodata 0",
    [FELL_HINT_ZERO_IS_SEA] = "that is --nodata 0; if they are the sea, give --sea connected",
    [FELL_HINT_NAME_UNITS] = "give --units {units}",
    [FELL_HINT_WRITE_SCENARIO] = "a scenario keeps them: write a .scn instead",
    [FELL_HINT_WRITE_TILES] = "--tiles SIDE keeps all its detail, in several files",
    [FELL_HINT_MAKE_RIVERS] = "'fellmap land WORLD rivers' gives it some",
};

/* Whether the command has every option that a wording names, other than inside a quoted command. */
static bool suits(const char *wording, const arguments *args)
{
    bool is_quoted = false;
    for (const char *at = wording; at && *at; at++) {
        if (*at == '\'' && (is_quoted || at == wording || at[-1] == ' '))
            is_quoted = !is_quoted;
        if (!is_quoted && g_str_has_prefix(at, "--") &&
            !arguments_allow(args, at + 2, strspn(at + 2, G_CSET_a_2_z "-")))
            return false;
    }
    return wording != NULL;
}

fell_error reword(const fell_error *message, const arguments *args)
{
    fell_error worded = *message;
    const char *text = message->code < G_N_ELEMENTS(messages) ? messages[message->code] : NULL;
    const char *hint = message->hint_code < G_N_ELEMENTS(hints) ? hints[message->hint_code] : NULL;
    if (suits(text, args))
        fell_error_reword(message, text, worded.message, sizeof worded.message);

    const arguments converting = {.allowed = convert_command.options};
    if (suits(hint, args))
        fell_error_reword(message, hint, worded.hint, sizeof worded.hint);
    else if (suits(hint, &converting))
        g_strlcat(worded.hint, "; 'fellmap convert' can do that", sizeof worded.hint);
    return worded;
}
