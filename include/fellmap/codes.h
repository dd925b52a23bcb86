/**
 * Stable codes for errors, warnings and hints, which programs can act on. The texts of a fell_error
 * may change in any release, but these codes and the names of their values stay. A name in quotes
 * below, such as "size", is a value to read with fell_error_value. Later releases add codes, so
 * expect some that you do not know.
 */
#ifndef FELL_CODES_H
#define FELL_CODES_H

/** What an error or a warning is about. */
typedef enum fell_error_code {
    FELL_CODE_NONE, /**< The status is all that there is to know. */

    FELL_CODE_UNKNOWN_TERRAIN,
    FELL_CODE_DEPRECATED_TERRAIN,
    FELL_CODE_BAD_SETTING, /**< A terrain database refuses a value, because of "cause". */

    FELL_CODE_IS_RECIPE,   /**< A recipe was opened as a map. */
    FELL_CODE_IS_SCENARIO, /**< A Clonk scenario was opened as a map. */
    FELL_CODE_CANNOT_HOLD, /**< The format cannot hold the map. */
    FELL_CODE_WOULD_LOSE,  /**< Writing would destroy something in a file that exists. */

    FELL_CODE_NEEDS_SQUARES, /**< A hex map cannot have heights. */

    FELL_CODE_PICTURE_SHRUNK, /**< Over "limit" pixels a side, so drawn with "shrink". */
    FELL_CODE_PICTURE_SCALED, /**< Over "limit" pixels a side, so drawn with "cell". */
    FELL_CODE_HEXES_SCALED,   /**< Over "limit" hexes a side, so drawn with "cell". */

    FELL_CODE_SLOPES_REPAIRED,
    FELL_CODE_RAW_SIZE_IGNORED,
    FELL_CODE_RAW_SIZE_WRONG, /**< The file has "bytes", and "raw_size" would have "needed". */
    FELL_CODE_RESAMPLE_LIMIT, /**< The size that was "asked" is outside the "limit". */
    FELL_CODE_IMPORT_IGNORED, /**< Options for reading a heightmap came with another input. */

    FELL_CODE_NO_USER_FOLDER,  /**< Wesnoth's was not found. */
    FELL_CODE_NOT_INSTALLABLE, /**< The "name" is no Wesnoth map. */
    FELL_CODE_BAD_CHOICE,      /**< There is no such version of the game, or time of day. */
    FELL_CODE_CANNOT_MOVE,     /**< Something that stands on the map cannot be moved with it. */

    /* What checking finds, beyond unknown and deprecated terrain. One message may stand for a
     * "count" of cells. docs/checking.md explains each. */
    FELL_CODE_BAD_FILE,
    FELL_CODE_NOTHING_TO_CHECK,
    FELL_CODE_RECIPE_ERROR,
    FELL_CODE_RECIPE_WARNING,
    FELL_CODE_DATABASE_ERROR,
    FELL_CODE_DATABASE_WARNING,
    FELL_CODE_MAP_SYNTAX,
    FELL_CODE_MAP_HEADER,
    FELL_CODE_MAP_TOO_LARGE,
    FELL_CODE_OLD_DIALECT,
    FELL_CODE_LOCATION_NAME,
    FELL_CODE_REPEATED_LOCATION,
    FELL_CODE_START_ON_BORDER,
    FELL_CODE_VILLAGE_IN_BORDER,
    FELL_CODE_SMALL_MAP,
    FELL_CODE_MISSING_START,
    FELL_CODE_SHARED_START,
    FELL_CODE_START_OFF_KEEP,
    FELL_CODE_NO_CASTLE,
    FELL_CODE_UNREACHABLE_START,
    FELL_CODE_UNREACHABLE_VILLAGE,
    FELL_CODE_WML_SYNTAX,
    FELL_CODE_WML_STOPS,
    FELL_CODE_UNKNOWN_MACRO,
    FELL_CODE_MISSING_FILE,
    FELL_CODE_MISSING_ADDON,
    FELL_CODE_TERRAIN_DEFINITION,
    FELL_CODE_TERRAIN_NAMING,
    FELL_CODE_TERRAIN_LIST,
    FELL_CODE_WML_TERRAIN,
    FELL_CODE_OFF_MAP,
    FELL_CODE_IMPASSABLE_UNIT,
    FELL_CODE_NOT_A_VILLAGE,
    FELL_CODE_UNKNOWN_LOCATION,
    FELL_CODE_BAD_IGNORE,

    FELL_CODE_HEIGHTS_SCALED, /**< By "z_scale", so that the land keeps its shape. */
    FELL_CODE_NEEDS_GDAL,     /**< This build lacks the GDAL module, or cannot load it. */

    /* What checking finds in Tiled maps, besides missing files. */
    FELL_CODE_STRAY_TILE,
    FELL_CODE_DUPLICATE_ID,
    FELL_CODE_BROKEN_REFERENCE,
} fell_error_code;

/**
 * The remedy that an error suggests. Each program words it in terms of its own flags or controls.
 */
typedef enum fell_hint_code {
    FELL_HINT_NONE, /**< There is no hint, or its text suits any program. */

    /* Give what is missing. */
    FELL_HINT_NAME_FORMAT, /**< The "format" that the file "looks" like. */
    FELL_HINT_NAME_TERRAIN,
    FELL_HINT_NAME_LETTER_SET, /**< A terrain set that has a letter for this terrain. */
    FELL_HINT_NAME_ADDON,
    FELL_HINT_NAME_INSTALLED_ADDON,
    FELL_HINT_NAME_MATERIALS,
    FELL_HINT_NAME_GAME_DATA,    /**< Or install the "package". */
    FELL_HINT_NAME_GAME_VERSION, /**< The "version" that has this terrain. */
    FELL_HINT_NAME_SCRIPT,
    FELL_HINT_NAME_GRID, /**< Reading the file will need this "grid" and "border". */
    FELL_HINT_DEFINE_LETTER,
    FELL_HINT_DEFINE_WML_LETTER, /**< This "letter". */

    /* Allow it. */
    FELL_HINT_ALLOW_LOSS,
    FELL_HINT_ALLOW_DROP,
    FELL_HINT_ALLOW_UNMOVED,
    FELL_HINT_SAVE_ELSEWHERE,
    FELL_HINT_FORCE,
    FELL_HINT_FORCE_INSTALL,
    FELL_HINT_PREFER_SIDE,
    FELL_HINT_UNLOCK_DATABASE,

    /* Do something else first, or instead. */
    FELL_HINT_GENERATE_RECIPE,
    FELL_HINT_GENERATE_SCENARIO,
    FELL_HINT_GENERATE_MARKS,
    FELL_HINT_OPEN_LANDSCAPE,
    FELL_HINT_UNZOOM,
    FELL_HINT_LIST_TERRAIN,
    FELL_HINT_LIST_GAME_TERRAIN,
    FELL_HINT_COPY_DATABASE,
    FELL_HINT_REPLACE_IN_MAPS, /**< The "pattern" by "terrain", in this "layer". */

    /* Wesnoth's eras. */
    FELL_HINT_UPGRADE_MAP,
    FELL_HINT_UPGRADE_CODE,       /**< To "terrain". */
    FELL_HINT_UPGRADE_DEPRECATED, /**< To "terrain". */
    FELL_HINT_UPGRADE_UNLAYERED,  /**< To "terrain". */
    FELL_HINT_UPGRADE_LETTERS,
    FELL_HINT_READ_WITH_BORDER,
    FELL_HINT_READ_WITHOUT_BORDER, /**< As this "format". */
    FELL_HINT_READ_AS_CODES,
    FELL_HINT_READ_AS_LETTERS,

    /* Pictures. */
    FELL_HINT_FULL_SIZE,
    FELL_HINT_GAME_SIZE,

    /* Heights. */
    FELL_HINT_ADD_HEIGHTS,
    FELL_HINT_GIVE_RAW_SIZE,
    FELL_HINT_GIVE_RANGE,
    FELL_HINT_NAME_TILE,
    FELL_HINT_CHECK_UNITS,
    FELL_HINT_VOIDS_TO_SEA,
    FELL_HINT_FLATTEN,
    FELL_HINT_ACCEPT_HEIGHT,
    FELL_HINT_RESAMPLE_NEAREST, /**< To "size". */
    FELL_HINT_RESAMPLE_INSTEAD,
    FELL_HINT_RESAMPLE_TO_HEXES, /**< The land at "path". */
    FELL_HINT_RANGE_OF_OUTPUT,
    FELL_HINT_EXPORT_HEIGHTS,
    FELL_HINT_PICK_REGION,
    FELL_HINT_CROP_INSTEAD,
    /* Clonk. */
    FELL_HINT_NAME_CLONK_DATA, /**< The folder of the game, or of further definitions. */
    /* Elevation data. */
    FELL_HINT_CHOOSE_SCALE,
    FELL_HINT_CHOOSE_SIZE,
    FELL_HINT_ZERO_IS_NODATA,
    FELL_HINT_ZERO_IS_SEA,
    FELL_HINT_NAME_UNITS, /**< These "units". */
    FELL_HINT_WRITE_SCENARIO,
    FELL_HINT_WRITE_TILES,
    FELL_HINT_MAKE_RIVERS,
} fell_hint_code;

#endif
