/* Works out how the text of one position has to change when its map moves. */
#ifndef FELL_IO_FORMATS_WESNOTH_RELOCATE_H
#define FELL_IO_FORMATS_WESNOTH_RELOCATE_H

#include "formats/wesnoth/drags.h"

#include <fellmap/internal/motion.h>

/* How a map has changed its shape. The rectangles include the border. */
typedef struct fell_reshape {
    fell_motion motion;
    fell_rect before, after;
} fell_reshape;

/* Whether every hex moves by the same numbers. */
bool fell_reshape_is_even_shift(const fell_reshape *reshape);

/* New text for a part of a file. */
typedef struct fell_text_edit {
    fell_slice slice;
    char *text; /* NULL if the part has to stay as it is. */
} fell_text_edit;

/* Of fell_text_edit. It frees their texts. */
GArray *fell_text_edits_create(void);

typedef struct fell_relocation {
    GArray *edits;        /* Covers each number of the position, whether it changes or not. */
    const char *obstacle; /* Why it cannot be moved, or NULL. */
    bool is_cropped;      /* It can be moved, but to a place that is off the map. */
    bool is_dragged;
} fell_relocation;

/* `drags` has fell_drags, which win over the reshape, or is NULL. The caller takes the edits. */
fell_relocation fell_position_relocate(const fell_tree *tree, const fell_wml_position *position,
                                       const fell_reshape *reshape, const GArray *drags);

#endif
