/* One icon in the making, and the shapes and textures that continue into its neighbors. Only
 * arithmetic and square roots are used, so every machine draws the same art. */
#ifndef FELL_ART_TILE_H
#define FELL_ART_TILE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
/* The color of a ramp at `level`, from 0 to 1. */
#define TONE(ramp, level) ((ramp)[(int)(unit(level) * (COUNT(ramp) - 0.001))])

enum {
    SIDE = 32,
    HALF = SIDE / 2,
};

typedef uint32_t color; /* 0xAARRGGBB */

#define SHADOW 0x48101830U

typedef struct point {
    int x, y;
} point;

typedef struct tile {
    bool hex;
    int icon;       /* Its place in the sheet, which seeds all that is its own. */
    unsigned sides; /* A bit for each joined side, clockwise from north. */
    unsigned
        corners; /* In a blob, bit n is set if sides n, n + 1 and the cell between them join. */
    color pixels[SIDE][SIDE];
} tile;

static inline double unit(double value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static inline double mix(double from, double to, double part)
{
    return from + (to - from) * part;
}

static inline double length(double x, double y)
{
    return sqrt(x * x + y * y);
}

static inline int sides(const tile *t)
{
    return t->hex ? 6 : 4;
}

static inline bool joins(const tile *t, int side)
{
    return t->sides >> side % sides(t) & 1;
}

/* Whether a blob has an inner corner between this side and the next. */
static inline bool has_inner_corner(const tile *t, int side)
{
    return !t->hex && joins(t, side) && joins(t, side + 1) && !(t->corners >> side & 1);
}

color over(color below, color above);

/* From the cell to its neighbor on that side, in pixels. */
point step_to(const tile *t, int side);
/* Whether the cell's outline holds the pixel. */
bool covers(const tile *t, int x, int y);
/* How far the pixel lies inside of one side, and of the whole outline. */
double side_depth(const tile *t, int side, int x, int y);
double cell_depth(const tile *t, int x, int y);
/* 0 at the outline, where neighbors must agree, and 1 where the icon is free to differ. */
double freedom(const tile *t, int x, int y);

/* These give 0 to 1. */
double chance(int x, int y, int seed);
/* The same in every cell, and seamless. The sizes of its lumps are 1, 2, 4 or 8; in y also 16. */
double noise(const tile *t, int x, int y, point size, int seed);
/* Like noise at the outline, and each icon's own within. */
double varied(const tile *t, int x, int y, point size, int seed);
/* Whether a mark that is strewn with this density falls on the pixel. */
bool speck(const tile *t, int x, int y, double density, int seed);

/* How far the pixel lies inside of the rounded, uneven patch that the joined cells form. */
double patch_depth(const tile *t, int x, int y);
/* The same for squares. Rims with different seeds wander apart. */
double blob_depth(const tile *t, int x, int y, int seed);
/* How far the pixel lies from the nearest cell that is not joined, with sharp corners. */
double wall_depth(const tile *t, int x, int y);
/* How far the pixel lies from the middle of the ways that lead to the joined sides. */
double curve_distance(const tile *t, int x, int y, double sway);
/* The same for straight ways. `along` is x or y, whichever runs along the nearest one. */
double spoke_distance(const tile *t, int x, int y, int *along);
/* The same for the middle of three joined hexes, which their ways would leave as an island. */
double pool_distance(const tile *t, int x, int y);

#endif
