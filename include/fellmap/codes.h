/**
 * What an error or a warning is about, and which way out it suggests, for programs to act on. The
 * texts of a fell_error may change in any release; these codes and the names of their values stay.
 * A value, such as "size", is read with fell_error_value. Expect codes that you do not know.
 */
#ifndef FELL_CODES_H
#define FELL_CODES_H

typedef enum fell_error_code {
    FELL_CODE_NONE, /**< The status is all that there is to know. */

    FELL_CODE_UNKNOWN_TERRAIN,
    FELL_CODE_DEPRECATED_TERRAIN,
    FELL_CODE_BAD_SETTING, /**< A terrain database refuses a value, because of "cause". */

    FELL_CODE_IS_RECIPE,   /**< A recipe was opened as a map. */
    FELL_CODE_IS_SCENARIO, /**< So was a Clonk scenario. */
    FELL_CODE_CANNOT_HOLD, /**< The format cannot hold the map. */
    FELL_CODE_WOULD_LOSE,  /**< Writing would destroy something in a file that exists. */

    FELL_CODE_NEEDS_SQUARES, /**< A hex map cannot have heights. */

    FELL_CODE_PICTURE_SHRUNK, /**< Over "limit" pixels a side, so drawn with "shrink". */
    FELL_CODE_PICTURE_SCALED, /**< The same, with "cell". */
    FELL_CODE_HEXES_SCALED,   /**< Over "limit" hexes a side, so drawn with "cell". */

    FELL_CODE_SLOPES_REPAIRED,
    FELL_CODE_RAW_SIZE_IGNORED,
    FELL_CODE_RAW_SIZE_WRONG, /**< The file has "bytes", and "raw_size" would have "needed". */
    FELL_CODE_RESAMPLE_LIMIT, /**< The size that was "asked" is outside the "limit". */
    FELL_CODE_ENLARGE_LIMIT,  /**< With this "spacing", "true_size" is over "limit" times it. */
    FELL_CODE_IMPORT_IGNORED, /**< Options for reading a heightmap came with another input. */

    FELL_CODE_NO_USER_FOLDER,  /**< Wesnoth's was not found. */
    FELL_CODE_NOT_INSTALLABLE, /**< The "name" is no Wesnoth map. */
} fell_error_code;

typedef enum fell_hint_code {
    FELL_HINT_NONE, /**< There is no hint, or its text suits any program. */

    /* Give what is missing. */
    FELL_HINT_NAME_FORMAT, /**< The "format" that the file "looks" like. */
    FELL_HINT_NAME_TERRAIN,
    FELL_HINT_NAME_LETTER_SET, /**< A terrain set that has a letter for this terrain. */
    FELL_HINT_NAME_ADDON,
    FELL_HINT_NAME_INSTALLED_ADDON,
    FELL_HINT_NAME_MATERIALS,
    FELL_HINT_NAME_GAME_DATA, /**< Or install the "package". */
    FELL_HINT_NAME_SCRIPT,
    FELL_HINT_NAME_GRID, /**< Reading the file will need this "grid" and "border". */
    FELL_HINT_DEFINE_LETTER,
    FELL_HINT_DEFINE_WML_LETTER, /**< This "letter". */

    /* Allow it. */
    FELL_HINT_ALLOW_LOSS,
    FELL_HINT_ALLOW_DROP,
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
    FELL_HINT_SCALE_HEIGHTS,      /**< By "z_scale". */
    FELL_HINT_RESAMPLE,           /**< To "size". */
    FELL_HINT_RESAMPLE_AND_SCALE, /**< To "size", and by "z_scale". */
    FELL_HINT_RESAMPLE_NEAREST,   /**< To "size". */
    FELL_HINT_RESAMPLE_INSTEAD,
    FELL_HINT_RESAMPLE_TO_HEXES, /**< The land at "path". */
    FELL_HINT_RANGE_OF_OUTPUT,
    FELL_HINT_EXPORT_HEIGHTS,
    FELL_HINT_PICK_REGION,
    FELL_HINT_CROP_INSTEAD,
} fell_hint_code;

#endif
