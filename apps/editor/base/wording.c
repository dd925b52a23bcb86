#include "base/wording.h"

/* A {name} stands for that value of the error. What is missing here keeps the library's words. */
static const char *const messages[] = {
    [FELL_CODE_RAW_SIZE_IGNORED] = "“File size” is ignored, since this file states its own",
    [FELL_CODE_RAW_SIZE_WRONG] =
        "it has {bytes} bytes, but the {raw_size} of “File size” need {needed}",
    [FELL_CODE_RESAMPLE_LIMIT] =
        "“Size” asks for {asked} vertices, outside the limit of {limit} a side",
};

static const char *const hints[] = {
    [FELL_HINT_NAME_TERRAIN] = "choose the set that has it with “Use Another Terrain Set…”",
    [FELL_HINT_NAME_LETTER_SET] =
        "export it as CSV, or choose a set that gives it one with “Use Another Terrain Set…”",
    [FELL_HINT_NAME_ADDON] =
        "if an add-on defines it, choose the add-on with “Use Another Terrain Set…”",
    [FELL_HINT_NAME_INSTALLED_ADDON] = ("if the game gets that terrain from an add-on, choose the "
                                        "add-on with “Use Another Terrain Set…”"),
    [FELL_HINT_NAME_MATERIALS] =
        "choose the game’s Material folder with “Use Another Terrain Set…”",
    [FELL_HINT_NAME_CLONK_DATA] =
        "install the package openclonk-data, or start the editor with --game-data",
    [FELL_HINT_NAME_GAME_DATA] =
        "install the package {package}, or start the editor with --game-data and the game’s folder",
    [FELL_HINT_NAME_GAME_VERSION] =
        "it is new in Wesnoth {version}; start the editor with --game-version {version}",
    [FELL_HINT_NAME_SCRIPT] = "open the scenario’s folder, which has the Script.c",
    [FELL_HINT_NAME_FORMAT] =
        "it looks like a {looks}; give its name the matching ending, and open it again",
    [FELL_HINT_NAME_GRID] =
        "the editor opens such a file as squares without a border; JSON keeps both",
    [FELL_HINT_DEFINE_LETTER] = ("if it is a campaign’s own, say what it means with “fellmap "
                                 "convert --letter x=Gg^Vh”, and open the result"),
    [FELL_HINT_SAVE_ELSEWHERE] = "“Save As…” keeps that file as it is",
    [FELL_HINT_FORCE] = "choose another name to keep it",
    [FELL_HINT_ALLOW_DROP] = "the original stays as it is",
    [FELL_HINT_FORCE_INSTALL] = "turn on “Replace an older one”",
    [FELL_HINT_UNLOCK_DATABASE] = "enter its code, or work on a copy from “Save As…”",
    [FELL_HINT_COPY_DATABASE] = "work on a copy from “Save As…”",
    [FELL_HINT_REPLACE_IN_MAPS] = "open each of them and use “Replace All”",
    [FELL_HINT_UPGRADE_CODE] = "it is “{terrain}” now, and “Replace All” changes it everywhere",
    [FELL_HINT_UPGRADE_DEPRECATED] =
        "it is “{terrain}” now, and “Replace All” changes it everywhere",
    [FELL_HINT_UPGRADE_UNLAYERED] = "did you mean “{terrain}”? “Replace All” changes it everywhere",
    [FELL_HINT_READ_WITH_BORDER] = "if its outer ring is the border, crop that ring with “Resize…”",
    [FELL_HINT_READ_WITHOUT_BORDER] = "if it has none, add a ring with “Resize…”",
    [FELL_HINT_FULL_SIZE] = "raise “Pixels a cell”, or select a part",
    [FELL_HINT_GAME_SIZE] = "raise “Pixels a cell”, or select a part",
    [FELL_HINT_ADD_HEIGHTS] = "open a heightmap, or make a new map of “Land with heights”",
    [FELL_HINT_GIVE_RAW_SIZE] = "if the file is whole, enter its “File size”",
    [FELL_HINT_GIVE_RANGE] = "if 0 is black and 1 is white, use “From black to white”",
    [FELL_HINT_NAME_TILE] = "name it as in N44W072.hgt, or enter a “Size”",
    [FELL_HINT_CHECK_UNITS] =
        "“Height scale” flattens the land, and “Values” says what the numbers mean",
    [FELL_HINT_VOIDS_TO_SEA] = "if they are water, use “Make them sea”",
    [FELL_HINT_FLATTEN] = "“Height scale” flattens the land",
    [FELL_HINT_CHOOSE_SCALE] = "“Height scale” sets another factor",
    [FELL_HINT_CHOOSE_SIZE] = "“Size” gives it any other size and shape",
    [FELL_HINT_ZERO_IS_NODATA] = "if they are, enter 0 as “No data”",
    [FELL_HINT_ZERO_IS_SEA] = "if they are the sea, choose “From the edge”",
    [FELL_HINT_WRITE_SCENARIO] = "the format “OpenTTD scenario” keeps them",
    [FELL_HINT_WRITE_TILES] = "“fellmap convert --tiles” keeps all its detail, in several files",
    [FELL_HINT_RESAMPLE_NEAREST] = "the nearest “Size” is {size}",
    [FELL_HINT_RESAMPLE_INSTEAD] = "“Size” gives the map another size",
    [FELL_HINT_EXPORT_HEIGHTS] = "a heightmap is gray, and “Export a Heightmap…” writes one",
    [FELL_HINT_PICK_REGION] = "crop a copy of the map with “Resize…”",
};

static const char *const remedies[] = {
    [FELL_HINT_NAME_TERRAIN] = "terrain-set",   [FELL_HINT_NAME_LETTER_SET] = "terrain-set",
    [FELL_HINT_NAME_ADDON] = "terrain-set",     [FELL_HINT_NAME_INSTALLED_ADDON] = "terrain-set",
    [FELL_HINT_NAME_MATERIALS] = "terrain-set", [FELL_HINT_SAVE_ELSEWHERE] = "save-as",
    [FELL_HINT_COPY_DATABASE] = "save-as",      [FELL_HINT_EXPORT_HEIGHTS] = "export-heights",
};

const char *error_remedy(const fell_error *err)
{
    return err->hint_code < G_N_ELEMENTS(remedies) ? remedies[err->hint_code] : NULL;
}

char *error_sentence(const fell_error *err)
{
    fell_error worded = *err;
    if (err->code < G_N_ELEMENTS(messages) && messages[err->code])
        fell_error_reword(err, messages[err->code], worded.message, sizeof worded.message);
    if (err->hint_code < G_N_ELEMENTS(hints) && hints[err->hint_code])
        fell_error_reword(err, hints[err->hint_code], worded.hint, sizeof worded.hint);

    g_autofree char *text =
        g_strconcat(worded.message, *worded.hint ? "; " : "", worded.hint, NULL);
    return g_utf8_make_valid(text, -1);
}
