/**
 * Loading and saving files with libfellmap-io, and its threads. The path "-" is standard input or
 * output. A file is replaced whole or left untouched. Warnings, such as what a format had to drop,
 * go to the context.
 *
 * This header has the options and the shortcuts. The full interface is <fellmap/document.h>.
 */
#ifndef FELL_IO_H
#define FELL_IO_H

#include <fellmap/heightmap.h>
#include <fellmap/recipe.h>
#include <fellmap/render.h>

FELL_BEGIN_DECLS

/**
 * Returns a task runner for a context, which uses up to `threads` threads. 0 means one for each
 * processor. It needs no clean-up.
 */
FELL_API fell_runner fell_thread_runner(int threads);

/**
 * Loads a recipe file with its includes, or a built-in recipe by its name. Free it with
 * fell_recipe_destroy. For `values`, see fell_recipe_desc.
 *
 * If `engine` is NULL, built-in recipes and .recipe files get fellmap's engine, a file inside a
 * .c4s folder gets LegacyClonk's, and other files get OpenClonk's.
 */
FELL_API fell_status fell_recipe_load(const fell_context *ctx, const char *path,
                                      const fell_engine *engine, const char *const *values,
                                      fell_recipe **recipe, fell_error *err);

/** Reads and parses a Clonk Script.c. Free it with fell_script_destroy. */
FELL_API fell_status fell_script_load(const fell_context *ctx, const char *path,
                                      fell_script **script, fell_error *err);

/**
 * Loads a terrain set with its sheets. Free it with fell_terrain_set_destroy. `path` is a folder
 * with a TerrDB.ini, a .fset file, "default" or "wesnoth". The last is that game's core terrain,
 * from the game if it is installed, and otherwise from a built-in table.
 */
FELL_API fell_status fell_terrain_set_load(const fell_context *ctx, const char *path,
                                           fell_terrain_set **set, fell_error *err);

/**
 * How to read a map file. Zero means the default. <fellmap/formats.h> lists the formats. A path
 * that ends in .cfg is a Wesnoth scenario.
 */
typedef struct fell_load_options {
    const char *format; /**< Default: by the path's extension and the contents. */
    /** A campaign's own terrain letters, each as "x=Code", ending with NULL. May be NULL. */
    const char *const *letters;
    /* What plain text and CSV do not say themselves. */
    const fell_terrain_set *terrain; /**< Gives the letters. Default: the built-in set. */
    fell_grid grid;
    int32_t border;
    fell_import_options heights;
    /** Clonk's global Material folder. One beside the file comes first. May be NULL. */
    const char *material_folder;
    /**
     * The tile layer of a Tiled map to edit: its name, a path such as "House/Roof", its id, or ""
     * for the lowest visible one. Default: all of them, flattened.
     */
    const char *layer;
} fell_load_options;

/** Which files a save may replace. docs/saving.md has the rules in full. */
typedef enum fell_replacing {
    /**
     * The document's own file, or a plain map of the kind being written. Other files are refused
     * with FELL_CODE_WOULD_LOSE: an input, a file of another kind, or one that holds more than a
     * map.
     */
    FELL_REPLACE_ALIKE,
    FELL_REPLACE_ANY,
    FELL_REPLACE_NONE,
} fell_replacing;

/** How to write a map file. Zero means the default. */
typedef struct fell_save_options {
    const char *format;         /**< Default: by the path's extension. */
    const char *const *letters; /**< As in fell_load_options. */
    bool pad;                   /**< Aligns the columns of a Wesnoth map. */
    bool is_mask; /**< It is a Wesnoth mask, even if the path does not end in .mask. */
    bool lossy;   /**< Replaces or drops what the format cannot hold, instead of failing. */
    /**
     * How to draw pictures and Tiled's tiles. Its `terrain` also gives the letters of plain text,
     * and the set that a world stores. It defaults to the map's own set, or else to the built-in
     * one where icons or letters are needed. `label` defaults to the system's fonts. Without `art`,
     * the game style draws hexes with the installed Wesnoth's art.
     */
    fell_render_options picture;
    fell_export_options heights; /**< The picture's `region` also crops a heightmap. */
    const char *material_folder; /**< As for loading. */
    const fell_marks *marks;     /**< To list in a JSON map. */
    size_t mark_count;
    /** A world that is saved as a world is copied with its undo history. */
    bool keeps_history;
    fell_replacing replacing;
    /**
     * Other files that the map was made from, to protect from being replaced. Ends with NULL, or is
     * NULL.
     */
    const char *const *inputs;
    /**
     * Called with the path of the file and then of each companion, such as a tileset's image, once
     * all are in place.
     */
    void (*written)(void *user, const char *path);
    void *user;
} fell_save_options;

/**
 * Saves a terrain set as a .fset file, which the core reads with fell_terrain_set_unpack. Only the
 * options `replacing` and `written` apply, and `options` may be NULL.
 */
FELL_API fell_status fell_terrain_set_save(const fell_context *ctx, const fell_terrain_set *set,
                                           const char *path, const fell_save_options *options,
                                           fell_error *err);

/** Loads a map from a file of any format. Free it with fell_map_destroy. `options` may be NULL. */
FELL_API fell_status fell_map_load(const fell_context *ctx, const char *path,
                                   const fell_load_options *options, fell_map **map,
                                   fell_error *err);
/**
 * Saves a map, or a picture of it, to a file. `options` may be NULL. A map from fell_map_load
 * remembers its file, so it is saved with its own terrain set and art, as `fellmap convert
 * --keep-codes` would save it.
 */
FELL_API fell_status fell_view_save(const fell_context *ctx, const fell_view *view,
                                    const char *path, const fell_save_options *options,
                                    fell_error *err);

FELL_END_DECLS

#endif
