/* What the canvas's drawing and its input share. */
#ifndef EDITOR_CANVAS_PRIVATE_H
#define EDITOR_CANVAS_PRIVATE_H

#include "canvas/canvas.h"
#include "canvas/tiles.h"

typedef enum grip {
    GRIP_NONE,
    GRIP_PAN,
    GRIP_TOOL,
} grip;

struct _EditorCanvas { /* NOLINT: GObject asks for this name. */
    GtkWidget parent;
    fell_context *ctx;
    const fell_view *view;
    fell_render_options render_options;
    vec2 aspect; /* The size of an icon. */
    cell_layout layout;
    int zoom; /* After a fit, the layout's scale may lie between this and the next. */
    vec2 origin;
    bool fits;
    tiles *tiles;
    tiles *earlier; /* Of the last zoom, which stand in until the new ones are drawn. */
    guint next_frame;
    fell_error failure;
    GArray *overlays;

    const tool *tool;
    void *tool_data;
    grip grip;
    vec2 mouse, grabbed; /* In the widget, and where a pan took hold of the picture. */
    pointer pointer;
    bool has_pointer, has_space;
    double wheel, pinched;
};

/* Makes `pixel` the origin, as far as that leaves some of the map in sight. */
void canvas_move(EditorCanvas *canvas, vec2 pixel);
/* Zooms in by some steps, or out, and keeps what is at a place in the widget where it is. */
void canvas_zoom(EditorCanvas *canvas, int steps, vec2 fixed);
void canvas_listen(EditorCanvas *canvas);
/* Follows the map as it moves under the pointer. */
void canvas_repoint(EditorCanvas *canvas);

#endif
