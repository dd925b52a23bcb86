/*
 * A map's picture at one zoom, kept as square textures. Only those that are seen are drawn, and
 * they go on the screen pixel for pixel, since GTK would blur them otherwise.
 */
#ifndef EDITOR_CANVAS_TILES_H
#define EDITOR_CANVAS_TILES_H

#include "canvas/layout.h"

typedef struct tiles tiles;

tiles *tiles_create(const layout *l);
void tiles_destroy(tiles *t);

/* Those that show these cells, or with NULL all, keep their old look until they are drawn again. */
void tiles_spoil(tiles *t, const fell_rect *cells);
/* Call this before drawing from another view or with another look. */
void tiles_forget_view(tiles *t);

/*
 * Draws the missing and the spoiled ones between two pixels, for about a frame's time, and forgets
 * far ones. Returns whether that was all. A failure is left in `err`.
 */
bool tiles_draw(tiles *t, const fell_context *ctx, const fell_view *view,
                const fell_render_options *look, spot from, spot to, fell_error *err);

/* Puts those between two pixels on the screen, `from` at 0,0 and magnified by `scale`. */
void tiles_snapshot(const tiles *t, GtkSnapshot *snapshot, spot from, spot to, spot scale);
const layout *tiles_layout(const tiles *t);

#endif
