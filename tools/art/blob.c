/*
 * The outline of a patch of squares.
 *
 * On a side that two icons share, the depth is the distance to the nearest corner that touches an
 * open cell. Both icons know those corners, so any contour goes on from one into the other.
 */
#include "tile.h"

/* A distance whose contours are arcs if `flatness` is 0, and diagonal lines if it is 1. */
static double corner_distance(double across, double down, double flatness)
{
    across = fmax(across, 0);
    down = fmax(down, 0);
    return mix(length(across, down), across + down, flatness);
}

/* The step of a stair is cut across the whole cell. It then lines up with the inner corners of its
 * neighbors, and together they make a slope. */
static double outer_depth(const tile *t, int x, int y)
{
    double near[2] = {SIDE, SIDE};
    for (int side = 0; side < 4; side++)
        if (!joins(t, side))
            near[side % 2] = fmin(near[side % 2], side_depth(t, side, x, y));

    const bool is_step = joins(t, 0) != joins(t, 2) && joins(t, 1) != joins(t, 3);
    const double radius = is_step ? SIDE : HALF;
    if (fmax(near[0], near[1]) >= radius)
        return fmin(near[0], near[1]);
    return radius - corner_distance(radius - near[0], radius - near[1], is_step ? 0.48 : 0);
}

static double even_depth(const tile *t, int x, int y)
{
    double depth = outer_depth(t, x, y);
    for (int side = 0; side < 4; side++)
        if (has_inner_corner(t, side))
            depth = fmin(depth, corner_distance(side_depth(t, side, x, y),
                                                side_depth(t, side + 1, x, y), 0.25));
    return depth;
}

/* 0 on the joined sides, where neighbors must agree, and rising smoothly to 1 away from them. */
static double slack(const tile *t, int x, int y)
{
    double product = 1;
    for (int side = 0; side < 4; side++) {
        const double part = joins(t, side) ? unit(side_depth(t, side, x, y) / 11) : 1;
        product *= part * (2 - part);
    }
    return product;
}

/* The rim only ever draws back, since the cell's outline would cut a bulge off flat. At a seam it
 * does so by whole pixels, which keeps the contours away from their middles. */
double blob_depth(const tile *t, int x, int y, int seed)
{
    const int own = seed + 100 * t->icon;
    const double sweep = noise(t, x, y, (point){16, 16}, own);
    const double ripple = noise(t, x, y, (point){8, 8}, own + 50);
    const double retreat = 4.6 * unit(1.1 * sweep + 0.9 * ripple - 0.6);
    return even_depth(t, x, y) - mix(2, retreat, slack(t, x, y));
}
