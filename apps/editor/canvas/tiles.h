/*
 * A map's picture at one zoom, kept as square textures. Only those that are seen are drawn, and
 * they go on the screen pixel for pixel, since GTK would blur them otherwise.
 */
#ifndef EDITOR_CANVAS_TILES_H
#define EDITOR_CANVAS_TILES_H

#include "canvas/layout.h"

typedef struct tiles tiles;

tiles *tiles_create(const cell_layout *l);
void tiles_destroy(tiles *t);

/* Those that show these cells, or with NULL all, keep their old picture until they are drawn again.
 */
void tiles_invalidate(tiles *t, const fell_rect *cells);
/* Draws from this level from now on. `changed` is in the pixels of its own picture. */
void tiles_set_level(tiles *t, const fell_level *level, fell_rect changed);
/* Call this before drawing from another view or with other options. */
void tiles_forget_view(tiles *t);

/*
 * Draws the missing and the invalidated ones between two pixels, for about a frame's time, and
 * forgets far ones. Returns whether that was all. A failure is left in `err`.
 */
bool tiles_draw(tiles *t, const fell_context *ctx, const fell_view *view,
                const fell_render_options *render_options, vec2 from, vec2 to, fell_error *err);

/* Puts those between two pixels on the screen, `from` at 0,0 and magnified by `scale`. */
void tiles_snapshot(const tiles *t, GtkSnapshot *snapshot, vec2 from, vec2 to, vec2 scale);
const cell_layout *tiles_layout(const tiles *t);

#endif
