/* Drawing over the map, for the canvas's overlays. Colors are 0xAARRGGBB. */
#ifndef EDITOR_CANVAS_OVERLAY_H
#define EDITOR_CANVAS_OVERLAY_H

#include "canvas/canvas.h"

#include <fellmap/internal/stroke.h>

GdkRGBA rgba_of(uint32_t color);

/*
 * A Cairo context in the pixels of the canvas's layout, large enough for some cells. NULL if none
 * of them is in sight. Destroy it.
 */
cairo_t *overlay_begin(EditorCanvas *canvas, GtkSnapshot *snapshot, fell_rect cells);
/* The same for a box of those pixels. */
cairo_t *overlay_begin_box(EditorCanvas *canvas, GtkSnapshot *snapshot, vec2 from, vec2 to);
/* Draws the path so that it shows on any ground, and clears it. */
void overlay_stroke(cairo_t *cr, uint32_t color);

/* Tints the cells and draws a line around them. The cost follows what is in sight. */
void overlay_cells(EditorCanvas *canvas, GtkSnapshot *snapshot, fell_cell_set cells, uint32_t line,
                   uint32_t tint);

/* A small label, centered on a pixel of the layout. */
void overlay_text(EditorCanvas *canvas, GtkSnapshot *snapshot, vec2 center, const char *text);

#endif
