/* The tools that paint and select. */
#ifndef EDITOR_MAP_TOOLS_H
#define EDITOR_MAP_TOOLS_H

#include "map/selection.h"
#include "map/session.h"

#define CURSOR_COLOR 0xFFFFFFFF

/* A palette, which holds an entry for each mouse button. Their names last as long as it does. */
typedef struct paint_source {
    const fell_palette_entry *(*entry)(const void *data, bool is_secondary);
    void (*pick)(void *data, const fell_palette_entry *entry, bool is_secondary);
    void *data;
} paint_source;

typedef struct toolbox {
    map_session *session;
    paint_source palette;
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
toolbox *toolbox_new(map_session *session, paint_source source);
/* The buttons and settings, for a toolbar. Add all tools before. */
GtkWidget *toolbox_bar(toolbox *t);

/* What the settings and the selection say, without a shape. `p` may be NULL, for the left button.
 */
fell_stroke toolbox_stroke(const toolbox *t, const pointer *p);
const fell_palette_entry *toolbox_entry(const toolbox *t, bool is_secondary);
fell_symmetry toolbox_symmetry(const toolbox *t);
/* Paints off the main thread. It takes `cells`, which become the stroke's shape. */
void toolbox_paint(toolbox *t, const char *label, fell_stroke stroke, selection cells);
bool toolbox_uses(const toolbox *t, const char *name);
/* For a palette: whoever chooses terrain wants to paint with it. */
void take_painting_tool(const map_session *session);

/* Each adds its commands and tools. */
void selecting_add(toolbox *t);
void clipboard_add(toolbox *t);

#endif
