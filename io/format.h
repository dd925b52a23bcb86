/*
 * What a file format implements. Each is one constant fell_format, and one row in
 * formats/table.def. The workspace finds formats there and calls their hooks; it knows none by
 * name. CONTRIBUTING.md walks through adding one.
 */
#ifndef FELL_IO_FORMAT_H
#define FELL_IO_FORMAT_H

#include "base/diff3.h"
#include "base/output.h"

#include <fellmap/internal/document.h>
#include <fellmap/internal/tracking.h>
#include <fellmap/internal/work.h>

#include <assert.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_map, fell_map_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_terrain_set, fell_terrain_set_destroy)

/* How sure a format is that a file is its own. The surest format reads the file. */
typedef enum fell_confidence {
    FELL_CONFIDENCE_NONE,
    FELL_CONFIDENCE_FALLBACK, /* No sign of it, but its reader would give the most helpful error. */
    FELL_CONFIDENCE_POSSIBLE, /* As the suffix alone makes it. */
    FELL_CONFIDENCE_LIKELY,
    FELL_CONFIDENCE_CERTAIN,
} fell_confidence;

typedef struct fell_sniffing {
    const char *path;
    const fell_source *source;
    const fell_format *by_suffix; /* The format that the path's suffix names, or NULL. */
    bool has_database;            /* The user has named a terrain database. */
    bool is_in_memory;            /* The caller has handed over its bytes. */
} fell_sniffing;

/*
 * What a document knows of its file. The workspace sets the first part and the reader the second.
 * The document frees all of it, whether reading succeeds or not.
 */
typedef struct fell_origin {
    const fell_format *format; /* The reader may change it to the dialect that it finds. */
    char *path;
    fell_source source;   /* Kept after reading only if there is a `state`. */
    fell_file_lock *lock; /* With write access, unless the format locks for itself. */

    void *state; /* The format's own, for `rewrite` and `placements`. */
    /* A file that only names the one with the cells, such as a scenario. `path` and `source` are
     * then that other file's. If it holds the cells itself, it is `path` too. */
    char *container;
    fell_source container_source;  /* Its text, if the cells are in another file. Else empty. */
    size_t cells_start, cells_end; /* Where the cells lie in a source that holds more, or 0. */
    fell_terrain_set *terrain;     /* What the file itself says about its terrain, or NULL. */
    GArray *side_colors;           /* Of uint32_t, as in fell_render_options, or NULL. */
    bool is_in_memory;             /* Its bytes were handed over, or came from standard input. */
    bool is_mask;
    bool is_scripted; /* As in fell_inspection. */
    bool is_bare;     /* The file has no border, so the map's is made up or missing. */
    bool has_marks;
    bool shows_layer; /* The map is one of several layers, and no whole without the file. */

    /* Where the rows lie in a text, from the first cell to the last. Merging takes the text before
     * and after them line by line. Empty for other files. */
    fell_span rows;
    /* What the file holds beyond a plain map, to follow "would lose". May be NULL. */
    char *extras;
    bool is_partial;  /* Even a save in its own format would lose those. */
    bool is_plain;    /* They are in other files, so only an edit can lose them. */
    GPtrArray *parts; /* The paths of other files that were read, such as tilesets. May be NULL. */
    bool has_placements; /* Then the map tracks its motion, which is this much ahead of the file: */
    fell_motion offset;
    char *saved_moves; /* Those of fell_view_placement_moves that the file has already, or NULL. */
} fell_origin;

typedef struct fell_reading {
    const fell_context *ctx;
    const char *path;
    /* The file's bytes, with a terminator. A format that `streams` gets only a name, unless the
     * file is in memory. */
    const fell_source *source;
    const fell_load_options *options; /* With the terrain and the materials filled in. */
    fell_assets *assets;              /* They live as long as the origin. */
    fell_access access;
    bool keeps_masks_bare;
    /* If the map is only read to be converted: the format and options of the output. Else NULL. */
    const fell_format *output_format;
    const fell_save_options *output_options;
    bool is_checked; /* Also look for damage in parts that reading could skip. */

    fell_origin *origin;
    fell_map *map; /* The result. The caller destroys it, whatever the outcome. */
} fell_reading;

typedef struct fell_writing {
    const fell_context *ctx;
    const fell_format *format;
    const fell_view *view;
    const char *path;
    const char *stem; /* The path without a format's suffix, to name companions by. */
    /* With the terrain, the art and the materials filled in. `format` is NULL unless it was asked
     * for by name. */
    const fell_save_options *options;
    fell_output *output; /* NULL for `losses`. */
    const fell_origin *origin;
    /* For a merged document, the origin of our side. What lies around the map is then to be written
     * too. Else NULL. */
    const fell_origin *ours;
    fell_assets *assets;
    bool borrows_terrain;   /* The map has no set, and the default one stands in. */
    bool has_other_terrain; /* The options or the assets name a set that is not the file's own. */
    const struct fell_picture *picture; /* The map in its file's own art, if that is to be drawn. */
    bool is_over_origin;                /* The path is the origin's own. */
    bool is_over_container; /* Or, after a merge, that of the file which names the origin. */
    /* The file's layout is to be kept: it is saved over itself, or no format was named. */
    bool is_edit;
    fell_motion motion; /* Takes a cell of the origin's file to its place in the view. */
    bool is_zoomed;     /* The map is Clonk's landscape. */
    fell_point tile;    /* Which one to write, if the options ask for tiles. */
    struct fell_materials *materials; /* A generated scenario's, or NULL. */
} fell_writing;

/* What messages call the output. */
static inline const char *fell_writing_name(const fell_writing *writing)
{
    return writing->output ? writing->output->name : writing->path;
}

typedef struct fell_placing {
    const fell_context *ctx;
    const fell_view *view;
    const fell_origin *origin;
    fell_motion motion; /* As in fell_writing. */
    void (*visit)(void *user, const fell_placement *placement);
    void *user;
} fell_placing;

typedef struct fell_placement_move {
    fell_placing placing; /* Of the edit's view, and without a visitor. */
    fell_edit *edit;
    const fell_placement *placement;
    fell_point from, to;
} fell_placement_move;

/* One of the files that are to be checked. */
typedef struct fell_checked_file {
    const char *path;
    const char *folder; /* The one that the user named and the file was found in, or NULL. */
} fell_checked_file;

typedef struct fell_surveying {
    const fell_context *ctx;        /* Gets each problem. */
    const fell_checked_file *files; /* Of every format. */
    size_t count;
    fell_assets *assets;
    void *state; /* The result, which the check of each file gets. */
} fell_surveying;

typedef struct fell_checking {
    const fell_context *ctx; /* Gets each problem. */
    const fell_format *format;
    const char *path;
    const fell_source *source;
    const fell_load_options *options;
    fell_assets *assets;
    const char *folder; /* The one that the user named and the file was found in, or NULL. */
    bool is_map;        /* Another file names it as its map, so it is one whatever it looks like. */
    const void *survey; /* The state of the format's survey, or NULL. */
    /* Checks a map that this file names, unless the walk through the folder meets it anyway. */
    void (*follow)(const struct fell_checking *checking, const char *path);
    void *user;
} fell_checking;

typedef struct fell_merging {
    fell_text_merge text;
    const fell_origin *origins[FELL_SIDES];
    bool skips_cells; /* Only what lies around the map is of interest. */

    /* The hook may set these. */
    bool has_merged_cells; /* The text has the merged cells too, so the maps are not merged. */
    fell_status status;
    fell_error *err; /* May be NULL. */
} fell_merging;

/* Bringing a whole file up to date, where it holds more terrain than a map's. */
typedef struct fell_upgrading {
    const fell_context *ctx;
    const char *from, *to;
    const fell_format *era; /* The format that the user says it is in, or NULL. */
    const fell_convert_options *options;
    fell_assets *assets;
} fell_upgrading;

/* Only the name, the title, the suffixes and one of `read` and `write` are needed. */
struct fell_format {
    const char *name, *title;
    /* In lower case, up to a NULL. Of formats that share one, the first in the table has it. */
    const char *suffixes[24];
    const char *mask_suffix; /* The one of them that makes a file a mask, or NULL. */
    unsigned capabilities;   /* Bits of fell_capability, less FELL_CAN_READ and FELL_CAN_WRITE. */
    /* The game whose codes the cells hold. Its maps are checked for play. */
    const char *game;
    /* For a dialect: the format that it is one of. A file keeps its dialect when it is saved. */
    const fell_format *parent;

    size_t max_bytes;       /* Of a file to read. Default: FELL_MAX_MAP_TEXT. */
    int64_t max_cells;      /* Of a map to write, or 0. */
    bool needs_materials;   /* A cell is a number in the table of a game's materials. */
    bool reads_any_text;    /* Many a text that is no map reads as one, of unknown terrain. */
    bool streams;           /* It reads its file itself, a part at a time. */
    bool has_shared_suffix; /* Other formats' files have it too, so the contents decide. */
    bool has_common_suffix; /* Most such files are no maps, so checking a folder skips them. */

    /* Asked if the suffix is unknown or shared. */
    fell_confidence (*sniff)(const fell_sniffing *sniffing);
    /* Whether checking a folder should look at this file. Default: if it has the suffix. */
    bool (*is_relevant)(const fell_sniffing *sniffing);

    fell_status (*read)(fell_reading *reading, fell_error *err);
    /* Frees an origin's `state`. */
    void (*release)(void *state);

    /* Also warns of what it drops. What the capabilities rule out is warned of for it. */
    fell_status (*write)(const fell_writing *writing, fell_error *err);
    /* Takes the place of `write` if the origin is a file of this format, to keep all unedited
     * bytes. */
    fell_status (*rewrite)(const fell_writing *writing, fell_error *err);
    /* Gives the warnings that writing would, without writing. */
    fell_status (*losses)(const fell_writing *writing, fell_error *err);
    /* Says what a map of this format loses in another. Default: its `extras` are named. */
    void (*warn_of_extras)(const fell_writing *writing);
    /* If it can be written as tiles: how many there are across and down. */
    fell_status (*count_tiles)(const fell_writing *writing, fell_point *count, fell_error *err);

    /*
     * Refuses, with fell_refuse_to_replace, a save that would destroy a companion or the file
     * itself. Unless it sets `is_settled`, the workspace then reads that file, if there is one, to
     * see what it holds. The view and the output may be NULL.
     */
    fell_status (*guard)(const fell_writing *writing, bool *is_settled, fell_error *err);
    /* Gives our text with their changes outside the cells. Default: by lines, around `rows`. */
    void (*merge)(fell_merging *merging);

    /* Lists what stands on the map, other than its named locations. */
    fell_status (*placements)(const fell_placing *placing, fell_error *err);
    /* Notes in the edit that one of those has moved, for `rewrite`. Only asked of a `container`. */
    fell_status (*move_placement)(const fell_placement_move *move, fell_error *err);
    /* Reports all problems of a file. Default: it is read, and its map is inspected. */
    fell_status (*check)(const fell_checking *checking, fell_error *err);
    /* Adds to that default the problems of what lies around the map. */
    fell_status (*inspect)(const fell_context *ctx, const fell_origin *origin, fell_error *err);
    /* Before any file is checked, looks at what only shows in several together. */
    fell_status (*survey)(fell_surveying *surveying, fell_error *err);
    /* Frees its state, whatever the outcome was. */
    void (*end_survey)(void *state);
    /* Does all of a conversion, or else leaves `is_done` false. */
    fell_status (*upgrade)(const fell_upgrading *upgrading, bool *is_done, fell_error *err);
};

/* The format that this is a dialect of, or else itself. NULL for NULL. */
const fell_format *fell_format_root(const fell_format *format);
bool fell_format_has_suffix(const fell_format *format, const char *path);

/* Fails with FELL_CODE_WOULD_LOSE. The message says why the file at `path` stays. */
fell_status fell_refuse_to_replace(const char *path, fell_error *err, const char *format, ...)
    FELL_PRINTF(3, 4);
/* Whether a file with contents lies at the path, which is no stream. */
bool fell_path_has_contents(const char *path);
/* The motion from the origin's file to the view. */
fell_status fell_origin_motion(const fell_origin *origin, const fell_view *view,
                               fell_motion *motion, fell_error *err);
/* Notes another file that the document was read from. */
void fell_origin_add_part(fell_origin *origin, const char *path);

#define FELL_MAX_MAP_TEXT ((size_t)256 << 20)
/* For formats that spell out each cell at length. */
#define FELL_MAX_VERBOSE_TEXT ((size_t)MIN(UINT64_C(4) << 30, SIZE_MAX / 4))

#endif
