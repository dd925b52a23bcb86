/*
 * Applies the edits of a map to the Tiled file that it came from. Nothing records those edits: they
 * are found by comparing the map with what the file gives, so undo and merging need no more.
 */
#ifndef FELL_IO_FORMATS_TILED_DRAFT_H
#define FELL_IO_FORMATS_TILED_DRAFT_H

#include "format.h"
#include "formats/tiled/flatten.h"

#include <fellmap/paint.h>

#include <stdatomic.h>

/* An origin's `state`. */
typedef struct fell_tiled_file {
    fell_tiled *tiled;
    fell_flattening flat;
    fell_image_store *images;
    /* Once a check has found no stray tile. The editor checks again after every stroke. */
    atomic_bool has_sound_cells;
} fell_tiled_file;

void fell_tiled_file_release(void *state);
/* NULL if the origin is no Tiled map. */
const fell_tiled_file *fell_tiled_file_of(const fell_origin *origin);

/* A changed copy of a Tiled map. Release it whatever the outcome of making it. */
typedef struct fell_tiled_draft {
    const fell_context *ctx;
    const fell_view *view;
    bool is_lossy;
    uint32_t seed;

    fell_tiled *tiled;
    fell_flattening flat;

    /* While the edits are applied: the view's cells, and FELL_CHANGED_ bits for each. */
    fell_point size;
    uint16_t *values;
    uint8_t *changes;
    bool is_reshaped;
    bool is_new; /* All its cells are painted, so they must be of one Wang set. */
} fell_tiled_draft;

enum {
    FELL_CHANGED_GROUND = 1,
    FELL_CHANGED_OVERLAY = 2,
};

/* The caller sets the first four fields. */
fell_status fell_tiled_draft_apply(fell_tiled_draft *draft, const fell_origin *origin,
                                   fell_error *err);
/* The same for a new map of the view, in the Wang colors of a tileset. It is meant for `path`. */
fell_status fell_tiled_draft_compose(fell_tiled_draft *draft, const fell_tileset *tileset,
                                     const char *path, fell_error *err);
void fell_tiled_draft_release(fell_tiled_draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_tiled_draft, fell_tiled_draft_release)

/* Makes the draft, with a layer of it shown, what the edit's map goes by from now on. */
fell_status fell_tiled_draft_keep(fell_tiled_draft *draft, const fell_origin *origin, int layer,
                                  fell_edit *edit, fell_error *err);

/* Resizes, flips or turns all layers and objects. `motion` and `size` are those of the map's cells.
 */
fell_status fell_tiled_move(const fell_context *ctx, fell_tiled *tiled, fell_flattening *flat,
                            const fell_motion *motion, fell_point size, bool is_lossy,
                            fell_error *err);

/* Copies and flips the tiles of the shown layer, in an orthogonal map. */
fell_status fell_tiled_make_symmetric(const fell_tiled_draft *draft, const fell_symmetry *symmetry,
                                      fell_error *err);

/* These give the changed cells their tiles: in other people's maps, and in our own exports. */
fell_status fell_tiled_paint(const fell_tiled_draft *draft, fell_error *err);
fell_status fell_tiled_retile(const fell_tiled_draft *draft, fell_error *err);

/* Makes the paths in a tree, which start from the folder `from`, start from `to`. */
void fell_tiled_rebase(fell_node *root, const char *from, const char *to);
/* The attribute with which this node names a file, or NULL. */
const char *fell_node_path_attribute(const fell_node *node);
/* Free it with g_free. */
char *fell_path_from_folder(const char *folder, const char *path);

#endif
