/**
 * libfellmap-io: files and threads. The path "-" is standard input or output. A file is replaced
 * whole or left untouched. Warnings, such as what a format had to drop, go to the context.
 *
 * This header has the options and the shortcuts. The full interface is <fellmap/document.h>.
 */
#ifndef FELL_IO_H
#define FELL_IO_H

#include <fellmap/heightmap.h>
#include <fellmap/recipe.h>
#include <fellmap/render.h>

FELL_BEGIN_DECLS

/** A runner on up to `threads` threads; 0 means one for each processor. Needs no clean-up. */
FELL_API fell_runner fell_thread_runner(int threads);

/**
 * Reads a file with those that it includes, or takes a built-in recipe by its name. `engine` may be
 * NULL: then those and .recipe files are fellmap's, a file inside a .c4s folder is LegacyClonk's,
 * and others are OpenClonk's. For `values`, see fell_recipe_desc.
 */
FELL_API fell_status fell_recipe_load(const fell_context *ctx, const char *path,
                                      const fell_engine *engine, const char *const *values,
                                      fell_recipe **recipe, fell_error *err);

FELL_API fell_status fell_script_load(const fell_context *ctx, const char *path,
                                      fell_script **script, fell_error *err);

/**
 * Loads a terrain database with its sheets: a folder with a TerrDB.ini, a .fset file or "default".
 * "wesnoth" is that game's core terrain: from the game if it is installed, and else from a built-in
 * table.
 */
FELL_API fell_status fell_terrain_set_load(const fell_context *ctx, const char *path,
                                           fell_terrain_set **set, fell_error *err);

/* <fellmap/formats.h> lists the formats. A path that ends in .cfg is a Wesnoth scenario. */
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
     * The tile layer of a Tiled map that is to be edited: its name, a path such as "House/Roof",
     * its id, or "" for the lowest that shows. Default: all of them, flattened.
     */
    const char *layer;
} fell_load_options;

/** Which files a save may replace. docs/saving.md has the rules in full. */
typedef enum fell_replacing {
    /** The document's own file, or a plain one of the kind being written. Any other is refused with
     * FELL_CODE_WOULD_LOSE: an input, a file of another kind, or one that holds more. */
    FELL_REPLACE_ALIKE,
    FELL_REPLACE_ANY,
    FELL_REPLACE_NONE,
} fell_replacing;

typedef struct fell_save_options {
    const char *format; /**< Default: by the path's extension. */
    const char *const *letters;
    bool pad;     /**< Aligns the columns of a Wesnoth map. */
    bool is_mask; /**< It is a Wesnoth mask, even if the path does not end in .mask. */
    bool lossy;   /**< Replaces or drops what the format cannot hold, instead of failing. */
    /**
     * For pictures and Tiled's tiles; its `terrain` also gives the letters of plain text, and the
     * set that a world keeps. That defaults to the map's own set, or else to the built-in one where
     * icons or letters are needed, and `label` to the system's fonts. Without `art`, the game style
     * draws hexes with the installed Wesnoth's art.
     */
    fell_render_options picture;
    fell_export_options heights; /**< The picture's `region` also crops a heightmap. */
    const char *material_folder; /**< As for loading. */
    const fell_marks *marks;     /**< To list in a JSON map. */
    size_t mark_count;
    /** A world that is saved as a world is copied with its undo history. */
    bool keeps_history;
    fell_replacing replacing;
    /** Other files that the map was made from, ending with NULL. May be NULL. */
    const char *const *inputs;
    /** Told the file and then each companion, such as a tileset's image, once all are in place. */
    void (*written)(void *user, const char *path);
    void *user;
} fell_save_options;

/**
 * Writes a .fset file, which the core reads with fell_terrain_set_unpack. Of the options, which may
 * be NULL, `replacing` and `written` count.
 */
FELL_API fell_status fell_terrain_set_save(const fell_context *ctx, const fell_terrain_set *set,
                                           const char *path, const fell_save_options *options,
                                           fell_error *err);

/**
 * A loaded map remembers its file, so saving one of its views uses the map's own terrain set and
 * art, and writes what the command's `convert --keep-codes` would. `options` may be NULL in both.
 */
FELL_API fell_status fell_map_load(const fell_context *ctx, const char *path,
                                   const fell_load_options *options, fell_map **map,
                                   fell_error *err);
FELL_API fell_status fell_view_save(const fell_context *ctx, const fell_view *view,
                                    const char *path, const fell_save_options *options,
                                    fell_error *err);

FELL_END_DECLS

#endif
