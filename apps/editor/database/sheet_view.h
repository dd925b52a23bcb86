/* A sheet, enlarged and sliced, with each tile's mask drawn over it. Clicks change the masks. */
#ifndef EDITOR_DATABASE_SHEET_VIEW_H
#define EDITOR_DATABASE_SHEET_VIEW_H

#include "base/library.h"

#include <fellmap/internal/sheets.h>

#define NO_TILE (-1)

typedef struct sheet_view sheet_view;

typedef struct sheet_view_listener {
    void (*selected)(void *data);
    void (*relabeled)(void *data);            /* It has changed a cell of the plan. */
    void (*moved)(void *data, fell_point at); /* A click asks for the layout at another place. */
    void *data;
} sheet_view_listener;

sheet_view *sheet_view_create(sheet_view_listener listener);
/* After its widget is gone or hidden. */
void sheet_view_destroy(sheet_view *v);
GtkWidget *sheet_view_widget(const sheet_view *v);

/*
 * Copies the image, which may have no pixels. `plan` must last until the next call, and is NULL if
 * the image cannot be cut. Unless `is_whole`, it shows only the part that the plan covers.
 */
void sheet_view_show(sheet_view *v, const fell_sheet_image *image, fell_sheet_plan *plan,
                     bool is_whole);
/* A cell of the plan's table, or NO_TILE. */
int32_t sheet_view_selected(const sheet_view *v);
/* Takes the selected tile out of use, or back into it. */
void sheet_view_toggle_use(sheet_view *v);

#endif
