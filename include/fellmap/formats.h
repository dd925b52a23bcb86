/** The file formats of libfellmap-io. A fell_format is a constant, and lives forever. */
#ifndef FELL_FORMATS_H
#define FELL_FORMATS_H

#include <fellmap/io.h>

FELL_BEGIN_DECLS

typedef struct fell_format fell_format;

typedef enum fell_capability {
    FELL_CAN_READ = 1 << 0,
    FELL_CAN_WRITE = 1 << 1,
    FELL_CAN_PAD = 1 << 2, /**< It heeds fell_save_options.pad. */

    FELL_HOLDS_TERRAIN = 1 << 3,
    FELL_HOLDS_HEIGHTS = 1 << 4, /**< Without terrain, that makes it a heightmap. */
    FELL_HOLDS_BACKGROUNDS = 1 << 5,
    FELL_HOLDS_MARKS = 1 << 6,
    FELL_HOLDS_TERRAIN_SET = 1 << 7, /**< A whole copy of it. */
    /** An undo history. Opened for writing, such a file saves each commit by itself. */
    FELL_HOLDS_HISTORY = 1 << 8,

    FELL_WRITES_PICTURE = 1 << 9,   /**< The map cannot be read back from it. */
    FELL_WRITES_ICONS = 1 << 10,    /**< The terrain set's art goes with the map. */
    FELL_WRITES_LETTERS = 1 << 11,  /**< A cell is its terrain's letter in the terrain set. */
    FELL_READS_HEIGHTMAP = 1 << 12, /**< It heeds fell_load_options.heights. */
    FELL_HOLDS_LAYERS = 1 << 13,    /**< It heeds fell_load_options.layer. */
} fell_capability;

/** Goes through all formats. NULL past the last. */
FELL_API const fell_format *fell_format_at(size_t index);
/** In any letter case. NULL if there is none. */
FELL_API const fell_format *fell_format_named(const char *name);
/** By the path's suffix alone. NULL if there is none. */
FELL_API const fell_format *fell_format_of_path(const char *path);
/** The format that fell_view_save would write. `options` may be NULL. */
FELL_API fell_status fell_format_to_save(const char *path, const fell_save_options *options,
                                         const fell_format **format, fell_error *err);

/** As the options name it, such as "tmx". */
FELL_API const char *fell_format_name(const fell_format *format);
/** For people, such as "Tiled TMX". */
FELL_API const char *fell_format_title(const fell_format *format);
/** Such as ".tmx". The first is the usual one. NULL past the last. */
FELL_API const char *fell_format_suffix(const fell_format *format, size_t index);
/** The game whose terrain codes its cells hold, such as "wesnoth", or NULL. */
FELL_API const char *fell_format_game(const fell_format *format);

/** Fails if the format cannot hold a map of this many cells, so that none need be made. */
FELL_API fell_status fell_format_check_size(const fell_format *format, int64_t width,
                                            int64_t height, fell_error *err);

/* These three are false for NULL. */

/** Whether it has all of these bits of fell_capability. */
FELL_API bool fell_format_has(const fell_format *format, unsigned capabilities);
/** Whether it holds heights and no terrain. */
FELL_API bool fell_format_is_heightmap(const fell_format *format);
/** Whether it holds terrain and no heights. */
FELL_API bool fell_format_is_flat(const fell_format *format);

FELL_END_DECLS

#endif
