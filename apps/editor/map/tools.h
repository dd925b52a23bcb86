/* The tools that paint and select. */
#ifndef EDITOR_MAP_TOOLS_H
#define EDITOR_MAP_TOOLS_H

#include "map/palette.h"
#include "map/selection.h"

#define CURSOR_COLOR 0xFFFFFFFF

typedef struct toolbox {
    map_session *session;
    palette *palette;
    selection selection;
    fell_cell_set selected;
    fell_point map_size; /* When it was selected. */
    GtkSpinButton *size;
    GtkDropDown *layers, *symmetry;
    /* The drag in progress. */
    bool is_dragging;
    fell_point anchor, last;
    fell_edit *edit;
} toolbox;

/* The session keeps it. */
toolbox *toolbox_new(map_session *session, palette *p);
/* The buttons and settings, for a toolbar. Add all tools before. */
GtkWidget *toolbox_bar(toolbox *t);

/* What the settings and the selection say, without a shape. `p` may be NULL, for the left button.
 */
fell_stroke toolbox_stroke(const toolbox *t, const pointer *p);
fell_symmetry toolbox_symmetry(const toolbox *t);
/* Paints off the main thread. It takes `cells`, which become the stroke's shape. */
void toolbox_paint(toolbox *t, const char *label, fell_stroke stroke, selection cells);
bool toolbox_uses(const toolbox *t, const char *name);

/* Each adds its commands and tools. */
void selecting_add(toolbox *t);
void clipboard_add(toolbox *t);

#endif
