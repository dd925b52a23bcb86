/**
 * Opening, saving and converting maps in any format. A document is a map together with its terrain
 * set, its art and the rest of its file, such as a scenario's WML. The command and the editor use
 * these calls, so a program that does too gets the same results.
 *
 *     fell_document *document;
 *     fell_document_open(ctx, "duel.map", NULL, &document, &err);
 *     ... edit fell_document_map(document) ...
 *     fell_document_save(ctx, document, "duel.map", NULL, &err);
 *     fell_document_destroy(document);
 *
 * Several threads may save one document at once, as long as none changes its map. All `options` may
 * be NULL.
 */
#ifndef FELL_DOCUMENT_H
#define FELL_DOCUMENT_H

#include <fellmap/assets.h>
#include <fellmap/formats.h>
#include <fellmap/paint.h>
#include <fellmap/world.h>

FELL_BEGIN_DECLS

/** A map with its terrain set, its art and the rest of the file that it came from. */
typedef struct fell_document fell_document;

/** How to open a document. Zero means the default. */
typedef struct fell_open_options {
    fell_load_options load;
    /**
     * Shared assets, which must outlive the document. Default: its own, made from `assets_desc`.
     */
    fell_assets *assets;
    fell_assets_desc assets_desc;
    /**
     * Adds no border to a Wesnoth mask that has none. Its high and low columns are then swapped.
     */
    bool keeps_masks_bare;
    /** Write access locks other writers out, and makes a world save each commit to its file. */
    fell_access access;
} fell_open_options;

/** Opens a map file of any format. Free the document with fell_document_destroy. */
FELL_API fell_status fell_document_open(const fell_context *ctx, const char *path,
                                        const fell_open_options *options, fell_document **document,
                                        fell_error *err);

/** A file in memory. */
typedef struct fell_file {
    const char *name;
    const void *bytes;
    size_t size;
} fell_file;

/**
 * Opens a map file that is in memory, and copies what it needs. The file's name, which may be NULL,
 * is used like a path: it tells the format, and files that go with the map, such as a tileset, are
 * read from beside it. The caller destroys the document.
 */
FELL_API fell_status fell_document_read(const fell_context *ctx, const fell_file *file,
                                        const fell_open_options *options, fell_document **document,
                                        fell_error *err);

/** The settings of a new, blank document. */
typedef struct fell_blank_desc {
    /** Where and in which format it will be saved. These decide the defaults below. */
    const char *path, *format;
    /**
     * The size: in vertices if it has heights, and otherwise in cells. A hex map gets a border of
     * one cell around that.
     */
    int32_t width, height;
    bool has_grid; /**< Default: hexes for Wesnoth, or else squares. */
    fell_grid grid;
    const char *fill; /**< Such as "Gg^Fp". Default: grass. */
    bool has_heights;
    int32_t land_height; /**< In steps of 0.1 m. */
    fell_sea sea;
    bool no_height_warning;
    fell_assets *assets; /**< As for opening. */
    fell_assets_desc assets_desc;
} fell_blank_desc;

/** Creates a document with a blank map. No file is written. The caller destroys it. */
FELL_API fell_status fell_document_create(const fell_context *ctx, const fell_blank_desc *desc,
                                          fell_document **document, fell_error *err);
/** Frees a document and its map, without saving. Accepts NULL. */
FELL_API void fell_document_destroy(fell_document *document);

/** Returns the document's map, to read or edit. The document owns it. */
FELL_API fell_map *fell_document_map(const fell_document *document);
/** Returns the map's terrain set, or NULL if none is known. The caller does not free it. */
FELL_API const fell_terrain_set *fell_document_terrain(const fell_document *document);
/** Returns the format that the document was read from or created for, or NULL if there is none. */
FELL_API const fell_format *fell_document_format(const fell_document *document);
/**
 * Returns the path of the file that holds the cells, or NULL if there is none. For a scenario, that
 * may be the map file that it names.
 */
FELL_API const char *fell_document_path(const fell_document *document);
/** Tests whether the map is a Wesnoth mask, which is laid over other maps. */
FELL_API bool fell_document_is_mask(const fell_document *document);
/** Returns the alignment that Wesnoth uses by default when this map is applied as a mask. */
FELL_API fell_alignment fell_document_mask_alignment(const fell_document *document);

/**
 * Replaces the terrain codes that Wesnoth no longer knows with their successors. With `deprecated`,
 * it replaces deprecated codes too. That is one undo step, with a warning for each code.
 */
FELL_API fell_status fell_document_upgrade(const fell_context *ctx, fell_document *document,
                                           bool deprecated, fell_error *err);

/**
 * Saves a document to a file. The format comes from the options, or else from the path's suffix, or
 * else is the document's own. Saving in its own format keeps the file's dialect, its layout and
 * everything outside the map, unless the options name the format. A picture's terrain and art
 * default to the document's. An existing file is replaced only as fell_replacing allows.
 */
FELL_API fell_status fell_document_save(const fell_context *ctx, const fell_document *document,
                                        const char *path, const fell_save_options *options,
                                        fell_error *err);

/**
 * The files of one save, in memory. The first is the map. The others, such as a tileset's image,
 * belong beside it.
 */
typedef struct fell_files {
    fell_file *items;
    size_t count;
} fell_files;

/**
 * Saves a document to memory, as if to a new file called `name`, which may be NULL. After a
 * success, free the result with fell_files_release.
 */
FELL_API fell_status fell_document_write(const fell_context *ctx, const fell_document *document,
                                         const char *name, const fell_save_options *options,
                                         fell_files *files, fell_error *err);
/** Frees the names and bytes of the files, and zeroes the struct. */
FELL_API void fell_files_release(fell_files *files);

/**
 * Reports what a save would lose, without writing anything. The context gets a warning for each
 * thing that saving with `lossy` and FELL_REPLACE_ANY would lose. An existing file at `path` is
 * reported only if the given options would refuse to replace it.
 */
FELL_API fell_status fell_document_list_losses(const fell_context *ctx,
                                               const fell_document *document, const char *path,
                                               const fell_save_options *options, fell_error *err);

/**
 * Makes a three-way merge of documents. It merges the maps as fell_view_merge does, and also the
 * rest of the files: a scenario's WML, a JSON map's other fields or the terrain set.
 *
 * The caller destroys `merged`. It behaves as if read from the file of `ours`, and `ours` must
 * outlive it. A conflict with FELL_CODE_CANNOT_MOVE or FELL_CODE_CANNOT_HOLD is not resolved in
 * favor of the preferred side, and must be fixed by hand.
 */
FELL_API fell_status fell_document_merge(const fell_context *ctx, const fell_document *base,
                                         const fell_document *ours, const fell_document *theirs,
                                         bool prefer_theirs, fell_document **merged,
                                         uint64_t *conflicts, fell_error *err);
/**
 * Applies the result of a merge to `ours`, a world, as one undo step. Unlike saving `merged`, this
 * keeps the world's history.
 */
FELL_API fell_status fell_document_commit_merge(const fell_context *ctx, fell_document *ours,
                                                const fell_document *merged, fell_error *err);
/** Tests whether the files of two documents are the same apart from their maps. */
FELL_API bool fell_document_same_around(const fell_document *a, const fell_document *b);

/** The settings of a conversion. Zero means the default. */
typedef struct fell_convert_options {
    /** The size, the box and the `z_scale` in `load.heights` apply to any map that has heights. */
    fell_open_options open;
    fell_save_options save; /**< The picture's `region` also crops a world. */
    bool keeps_codes;       /**< Skips fell_document_upgrade. */
    bool deprecated;        /**< Makes the upgrade replace deprecated codes too. */
    /** Called once the input is open. May be NULL, as may the next. */
    void (*opened)(void *user, const fell_document *document);
    /** Called with the land that an import or resampling has made, before it is saved. */
    void (*imported)(void *user, const fell_view *view, const fell_import_report *report);
    void *user;
    const char *places; /**< A file for fell_edit_add_places. May be NULL. */
} fell_convert_options;

/**
 * Converts a file to another format, as `fellmap convert` does. It opens, upgrades, resamples and
 * saves the map. From one .cfg to another, it upgrades all terrain in the WML.
 */
FELL_API fell_status fell_convert(const fell_context *ctx, const char *from, const char *to,
                                  const fell_convert_options *options, fell_error *err);

FELL_END_DECLS

#endif
