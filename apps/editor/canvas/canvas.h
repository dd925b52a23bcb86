/*
 * A widget that shows a map, pans and zooms, and hands the pointer to a tool. It reads the view on
 * the main thread, whenever it draws.
 *
 * Signals: "moved" (panned or zoomed), "pointed" (the pointer is at another place, or has left) and
 * "failed" (a const fell_error *, after a frame that could not be drawn).
 */
#ifndef EDITOR_CANVAS_CANVAS_H
#define EDITOR_CANVAS_CANVAS_H

#include "base/commands.h"
#include "canvas/layout.h"

#define EDITOR_TYPE_CANVAS (editor_canvas_get_type())
G_DECLARE_FINAL_TYPE(EditorCanvas, editor_canvas, EDITOR, CANVAS, GtkWidget)

typedef struct pointer {
    fell_point cell;   /* It may lie off the map. */
    fell_point vertex; /* The nearest, on squares. */
    vec2 exact;        /* In cells, on squares. On a level, in the pixels of its picture. */
    bool is_on_map;
    bool is_secondary; /* The right button. */
    bool has_shift, has_control;
} pointer;

/* Each may be NULL. A press is followed by any number of drags, and then a release or a cancel. */
typedef struct tool {
    void (*press)(void *data, const pointer *p);
    void (*drag)(void *data, const pointer *p);
    void (*release)(void *data, const pointer *p);
    void (*cancel)(void *data);
} tool;

EditorCanvas *canvas_new(void);

/*
 * Shows a view in a style; the options' scale and region are the canvas's own. What they point to
 * must last until the next call. The first view is fitted to the window. With a NULL `view` the
 * picture stays as it is, so another thread may have the map.
 */
void canvas_show(EditorCanvas *canvas, const fell_view *view,
                 const fell_render_options *render_options);
/*
 * The same options for a view that differs only in some cells, or with NULL anywhere: in its cells,
 * locations, routes or size.
 */
void canvas_refresh(EditorCanvas *canvas, const fell_view *view, const fell_rect *cells);
/*
 * Draws a level in place of the view's cells, and from then on only redraws where the next level
 * differs. So each must last until the next call has returned. Make the first before canvas_show.
 */
void canvas_show_level(EditorCanvas *canvas, const fell_level *level);

/* `t` is static, or NULL. Without a tool, the left button pans. */
void canvas_set_tool(EditorCanvas *canvas, const tool *t, void *data);
/* Cancels the drag, if there is one. */
void canvas_interrupt(EditorCanvas *canvas);
/* NULL while the pointer is elsewhere. */
const pointer *canvas_pointer(EditorCanvas *canvas);

/* Draws over the map in every frame. For another frame, call gtk_widget_queue_draw. */
void canvas_add_overlay(EditorCanvas *canvas, void (*draw)(void *data, GtkSnapshot *snapshot),
                        void *data);

const cell_layout *canvas_layout(EditorCanvas *canvas);
/* The pixel of the whole picture that is in the widget's corner. */
vec2 canvas_origin(EditorCanvas *canvas);
fell_rect canvas_visible(EditorCanvas *canvas);
/* Zooms in until a cell is at least `min_cell` pixels wide. */
void canvas_center_on(EditorCanvas *canvas, fell_point cell, int32_t min_cell);
/* Puts a pixel of the whole picture in the middle. */
void canvas_center_on_pixel(EditorCanvas *canvas, vec2 pixel);
/* Adds "zoom-in", "zoom-out" and "zoom-fit". */
void canvas_add_commands(EditorCanvas *canvas, commands *set);

#endif
