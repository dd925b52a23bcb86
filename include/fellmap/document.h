/**
 * A document is a map together with its terrain set, its art and all that lies around it in its
 * file. The command and the editor open and save every map this way, so a program that does gets
 * the same results.
 *
 *     fell_document *document;
 *     fell_document_open(ctx, "duel.map", NULL, &document, &err);
 *     ... edit fell_document_map(document) ...
 *     fell_document_save(ctx, document, "duel.map", NULL, &err);
 *     fell_document_destroy(document);
 *
 * Threads may save one document at once, as long as none changes its map. All `options` may be
 * NULL.
 */
#ifndef FELL_DOCUMENT_H
#define FELL_DOCUMENT_H

#include <fellmap/assets.h>
#include <fellmap/formats.h>
#include <fellmap/paint.h>
#include <fellmap/world.h>

FELL_BEGIN_DECLS

typedef struct fell_document fell_document;

typedef struct fell_open_options {
    fell_load_options load;
    /** Must outlive the document. Default: its own, from `assets_desc`. */
    fell_assets *assets;
    fell_assets_desc assets_desc;
    bool keeps_masks_bare; /**< A mask without a border gets none, though its columns then slide. */
    /** Write access keeps other writers off, and a world's map then saves each commit by itself. */
    fell_access access;
} fell_open_options;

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
 * Opens a file that is in memory, and copies what it needs. The name, which may be NULL, tells the
 * format as a path would. Files that go with it, such as a tileset, are read from beside that path.
 */
FELL_API fell_status fell_document_read(const fell_context *ctx, const fell_file *file,
                                        const fell_open_options *options, fell_document **document,
                                        fell_error *err);

typedef struct fell_blank_desc {
    /** Where it is meant to be saved, and in which format. That gives the defaults below. */
    const char *path, *format;
    /** Vertices with heights, or else cells. Hexes get a border of one around these. */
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

/** Makes a blank map. No file is written. */
FELL_API fell_status fell_document_create(const fell_context *ctx, const fell_blank_desc *desc,
                                          fell_document **document, fell_error *err);
/** Also destroys its map. */
FELL_API void fell_document_destroy(fell_document *document);

FELL_API fell_map *fell_document_map(const fell_document *document);
/** NULL if no set is known for this map. */
FELL_API const fell_terrain_set *fell_document_terrain(const fell_document *document);
/** What it was read as, or is meant for. NULL if neither is known. */
FELL_API const fell_format *fell_document_format(const fell_document *document);
/** The file that holds the cells: for a scenario, perhaps the one that it names. May be NULL. */
FELL_API const char *fell_document_path(const fell_document *document);
FELL_API bool fell_document_is_mask(const fell_document *document);
/** How Wesnoth lays this map over another as a mask, unless it is told otherwise. */
FELL_API fell_alignment fell_document_mask_alignment(const fell_document *document);

/**
 * Renames the codes that the game no longer knows, and on request the deprecated ones. That is one
 * undo step, with a warning for each code.
 */
FELL_API fell_status fell_document_upgrade(const fell_context *ctx, fell_document *document,
                                           bool deprecated, fell_error *err);

/**
 * Saves the map in the format that the options or the path's suffix name, or else in its own. In
 * its own format, the file keeps its dialect, its layout and all around the map, unless the options
 * name the format. The picture's terrain and art default to the document's. A file that exists is
 * replaced only as fell_replacing allows.
 */
FELL_API fell_status fell_document_save(const fell_context *ctx, const fell_document *document,
                                        const char *path, const fell_save_options *options,
                                        fell_error *err);

/** The first file is the map. The others, such as a tileset's image, belong beside it. */
typedef struct fell_files {
    fell_file *items;
    size_t count;
} fell_files;

/** Saves to memory, as if to a new file at `name`, which may be NULL. Release `files` after a
 * success. */
FELL_API fell_status fell_document_write(const fell_context *ctx, const fell_document *document,
                                         const char *name, const fell_save_options *options,
                                         fell_files *files, fell_error *err);
FELL_API void fell_files_release(fell_files *files);

/**
 * Sends the context a warning for each thing that saving with `lossy` and FELL_REPLACE_ANY would
 * lose. What lies at `path` counts only if the options would not replace it. Writes nothing.
 */
FELL_API fell_status fell_document_list_losses(const fell_context *ctx,
                                               const fell_document *document, const char *path,
                                               const fell_save_options *options, fell_error *err);

/**
 * Combines the changes of `ours` and `theirs`, as fell_view_merge does, and also those around the
 * map: in a scenario's WML, a JSON map's other fields or the terrain set. `merged` counts as read
 * from the file of `ours`, which must outlive it. A conflict with FELL_CODE_CANNOT_MOVE or
 * FELL_CODE_CANNOT_HOLD is not settled in favor of the preferred side, and needs mending.
 */
FELL_API fell_status fell_document_merge(const fell_context *ctx, const fell_document *base,
                                         const fell_document *ours, const fell_document *theirs,
                                         bool prefer_theirs, fell_document **merged,
                                         uint64_t *conflicts, fell_error *err);
/** Makes the result of a merge one undo step of `ours`, which is a world. So that keeps its
 * history. */
FELL_API fell_status fell_document_commit_merge(const fell_context *ctx, fell_document *ours,
                                                const fell_document *merged, fell_error *err);
/** Whether two files are the same outside their maps. */
FELL_API bool fell_document_same_around(const fell_document *a, const fell_document *b);

typedef struct fell_convert_options {
    /** The size, the box and the `z_scale` in `load.heights` apply to any map that has heights. */
    fell_open_options open;
    fell_save_options save; /**< The picture's `region` also crops a world. */
    bool keeps_codes;       /**< Leaves out fell_document_upgrade, */
    bool deprecated;        /**< or has it rename deprecated codes too. */
    /** Called once the input is open. May be NULL, as may the next. */
    void (*opened)(void *user, const fell_document *document);
    /** Called with the land that an import or resampling has made, before it is saved. */
    void (*imported)(void *user, const fell_view *view, const fell_import_report *report);
    void *user;
    const char *places; /**< A file for fell_edit_add_places. May be NULL. */
} fell_convert_options;

/** Opens, upgrades, resamples and saves. From a .cfg to a .cfg, it upgrades all terrain in the WML.
 */
FELL_API fell_status fell_convert(const fell_context *ctx, const char *from, const char *to,
                                  const fell_convert_options *options, fell_error *err);

FELL_END_DECLS

#endif
