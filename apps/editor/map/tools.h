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
    bool is_dragging, is_carrying; /* The second drags the selected cells. */
    fell_point anchor, last;
    fell_edit *edit;
    struct selection_mover *mover;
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
void moving_add(toolbox *t);
/* After the clipboard's. */
void stamps_add(toolbox *t);
GtkWidget *stamps_button_new(toolbox *t);

bool toolbox_has_selection(const toolbox *t);
/* After `selection` has changed. */
void toolbox_show_selection(toolbox *t);
/* Puts a clip on the clipboard, which takes it, and starts to paste. */
void clipboard_paste_clip(toolbox *t, fell_clip *clip);

/* Flips and turns the selected cells where they are, as one step. */
void moving_turn(toolbox *t, fell_flip flip, int sides);
/* Shows them dragged from one cell to another. */
void moving_preview(toolbox *t, fell_point from, fell_point to);
void moving_drop(toolbox *t, fell_point from, fell_point to);
/* The selection has become another, so what was moved now stays. */
void moving_end(toolbox *t);

#endif
