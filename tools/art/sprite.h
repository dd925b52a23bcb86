/* Things that stand on the ground. */
#ifndef FELL_ART_SPRITE_H
#define FELL_ART_SPRITE_H

#include "tile.h"

/* It is placed by its middle, at HALF, HALF. */
typedef struct sprite {
    color pixels[SIDE][SIDE];
} sprite;

/* Each of the rows' characters stands for the ink at its place in `letters`, and '_' for shadow.
 * The rows end with NULL. */
sprite sprite_from_text(const char *const *rows, const char *letters, const color *inks);
void stamp(tile *t, const sprite *s, point at);

/* Gives the sprite for a site. One that is `shared` with a neighbor may depend on `seed` alone. */
typedef sprite sprite_factory(int site, int seed, bool shared);

/* Puts sprites on sites that repeat in every cell, also across the sides that are joined. The
 * first `own` of them belong to one cell, and differ from icon to icon. The others lie on its
 * east or south sides, or on a square's southeast corner. */
void scatter(tile *t, const point *sites, int count, int own, sprite_factory *make);

#endif
