/*
 * A widget that shows the tiles of a tileset, in the rows and columns of its image. It goes in a
 * GtkScrolledWindow, and draws only what is in sight.
 *
 * Signal: "chosen" (a const fell_level_brush *, and whether by the right button).
 */
#ifndef EDITOR_LEVEL_TILE_SHEET_H
#define EDITOR_LEVEL_TILE_SHEET_H

#include "base/library.h"

#define EDITOR_TYPE_TILE_SHEET (editor_tile_sheet_get_type())
G_DECLARE_FINAL_TYPE(EditorTileSheet, editor_tile_sheet, EDITOR, TILE_SHEET, GtkWidget)

/* The brushes must last until the next call. */
void tile_sheet_show(EditorTileSheet *sheet, const fell_level_brush *brushes, size_t count);
/* Frames a brush and scrolls to it. One that is not shown, or NULL, removes the frame. */
void tile_sheet_mark(EditorTileSheet *sheet, const fell_level_brush *brush);

/* A brush's picture on a checkerboard, in a square of `side` pixels. `brush` may be NULL. */
GdkTexture *brush_thumbnail(const fell_level_brush *brush, int side);

#endif
