/** The list of file formats in libfellmap-io, and what each can do. */
#ifndef FELL_FORMATS_H
#define FELL_FORMATS_H

#include <fellmap/io.h>

FELL_BEGIN_DECLS

/** A file format. It is a constant, and is never freed. */
typedef struct fell_format fell_format;

/** Flags for what a format can do and store. */
typedef enum fell_capability {
    FELL_CAN_READ = 1 << 0,
    FELL_CAN_WRITE = 1 << 1,
    FELL_CAN_PAD = 1 << 2, /**< It supports fell_save_options.pad. */

    FELL_HOLDS_TERRAIN = 1 << 3,
    FELL_HOLDS_HEIGHTS = 1 << 4, /**< Without terrain, that makes it a heightmap. */
    FELL_HOLDS_BACKGROUNDS = 1 << 5,
    FELL_HOLDS_MARKS = 1 << 6,
    FELL_HOLDS_TERRAIN_SET = 1 << 7, /**< It stores a whole copy of the set. */
    /** An undo history. Opened for writing, such a file saves each commit by itself. */
    FELL_HOLDS_HISTORY = 1 << 8,

    FELL_WRITES_PICTURE = 1 << 9,   /**< The map cannot be read back from it. */
    FELL_WRITES_ICONS = 1 << 10,    /**< The terrain set's art goes with the map. */
    FELL_WRITES_LETTERS = 1 << 11,  /**< A cell is its terrain's letter in the terrain set. */
    FELL_READS_HEIGHTMAP = 1 << 12, /**< It supports fell_load_options.heights. */
    FELL_HOLDS_LAYERS = 1 << 13,    /**< It supports fell_load_options.layer. */
} fell_capability;

/** Returns the format at `index` in the list of all formats, or NULL past the last. */
FELL_API const fell_format *fell_format_at(size_t index);
/** Returns the format with this name, in any letter case, or NULL if there is none. */
FELL_API const fell_format *fell_format_named(const char *name);
/** Returns the format that a path's suffix stands for, or NULL. The file is not read. */
FELL_API const fell_format *fell_format_of_path(const char *path);
/** Gets the format that fell_view_save would write. `options` may be NULL. */
FELL_API fell_status fell_format_to_save(const char *path, const fell_save_options *options,
                                         const fell_format **format, fell_error *err);

/** Returns the name that selects a format in options, such as "tmx". */
FELL_API const char *fell_format_name(const fell_format *format);
/** Returns a format's name for display, such as "Tiled TMX". */
FELL_API const char *fell_format_title(const fell_format *format);
/**
 * Returns one of a format's suffixes, such as ".tmx", or NULL past the last. The first is the usual
 * one.
 */
FELL_API const char *fell_format_suffix(const fell_format *format, size_t index);
/** Returns the game whose terrain codes a format stores, such as "wesnoth", or NULL. */
FELL_API const char *fell_format_game(const fell_format *format);

/**
 * Fails with FELL_ERROR_LIMIT if a format cannot hold a map of this many cells. Call it before you
 * generate a large map.
 */
FELL_API fell_status fell_format_check_size(const fell_format *format, int64_t width,
                                            int64_t height, fell_error *err);

/* These three are false for NULL. */

/** Tests whether a format has all of these bits of fell_capability. */
FELL_API bool fell_format_has(const fell_format *format, unsigned capabilities);
/** Tests whether a format stores heights but no terrain. */
FELL_API bool fell_format_is_heightmap(const fell_format *format);
/** Tests whether a format stores terrain but no heights. */
FELL_API bool fell_format_is_flat(const fell_format *format);

FELL_END_DECLS

#endif
