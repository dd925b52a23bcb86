/* Plans how the WML of an add-on changes when one of its maps is resized, flipped or turned, or
 * when single hexes are dragged. */
#ifndef FELL_IO_FORMATS_WESNOTH_MOVE_H
#define FELL_IO_FORMATS_WESNOTH_MOVE_H

#include "formats/wesnoth/relocate.h"

typedef struct fell_move_desc {
    fell_reshape reshape;
    const GArray *drags;   /* Of fell_drag, or NULL. */
    bool lists_only_drags; /* Other obstacles do not count, as when the map keeps its shape. */
    /* The map: a file, or else rows in the WML. */
    const char *path;
    fell_slice rows;
    /* For a copy: the file of the one scenario that moves, and the only one that may change. */
    const fell_source *only;
} fell_move_desc;

/* Its slices live as long as the add-on. */
typedef struct fell_move {
    GArray *edits;     /* Of fell_text_edit, by file and place. Each has a text. */
    GArray *obstacles; /* Of fell_error: what cannot be moved, by file and place. */
} fell_move;

/* Release `move` whatever the outcome. */
fell_status fell_move_plan(const fell_context *ctx, fell_addon *addon, const fell_move_desc *desc,
                           fell_move *move, fell_error *err);
void fell_move_release(fell_move *move);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fell_move, fell_move_release)

/* Appends a file's text with those of the edits that are for it. They must not overlap. */
void fell_text_edits_apply(GArray *edits, const fell_source *file, GString *out);

#endif
