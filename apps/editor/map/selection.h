/* Sets of cells that the user has picked out. */
#ifndef EDITOR_MAP_SELECTION_H
#define EDITOR_MAP_SELECTION_H

#include "canvas/layout.h"

#include <fellmap/internal/stroke.h>

/* Zero is the empty one. */
typedef struct selection {
    fell_rect bounds; /* As tight as can be. */
    uint8_t *flags;   /* For each cell in the bounds, or NULL for all of them. */
} selection;

typedef enum selection_mode {
    SELECT_INSTEAD,
    SELECT_ALSO,
    SELECT_EXCEPT,
} selection_mode;

void selection_clear(selection *s);
/* It lasts as long as `s`. */
fell_cell_set selection_cells(const selection *s);

/* Their bounds must pass the next check. */
selection selection_of(fell_cell_set cells);

/* Refuses an area too large to keep something for each of its cells. */
fell_status selection_check_size(fell_rect area, fell_error *err);
/* The cells with the entry of `start`: all of them, or those that are joined to it by edges. */
fell_status selection_of_alike(const fell_context *ctx, const fell_view *view, const cell_layout *l,
                               fell_point start, bool is_joined, selection *s, fell_error *err);
/* Changes `s`, and clears `other`. */
fell_status selection_combine(selection *s, selection *other, selection_mode how, fell_error *err);

#endif
