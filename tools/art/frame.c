/* What lies beyond the map, and what is not yet known of it. */
#include "art.h"

enum {
    BLOCK = 15, /* The icons for north and south, which are then turned for west and east. */
};

/* From the outside in: a gilded bead, and then wood. */
static const color molding[] = {0xFF3C2818, 0xFFE0BC64, 0xFFA87C38,
                                0xFF3C2818, 0xFF6C4428, 0xFF7C5030};

/* The same icon serves every corner, so it has no direction. */
static color boss(const tile *t, int x, int y)
{
    const double depth = cell_depth(t, x, y);
    const double stud = fabs(x - 15.5) + fabs(y - 15.5);
    if (stud < 6)
        return stud > 4 ? molding[0] : molding[x + y < SIDE - 1 ? 1 : 2];
    return t->hex ? molding[depth < 1 ? 0 : 4] : molding[(int)fmin(depth, 5)];
}

/* The frame fills its cells, so it fits whatever terrain runs up to it. */
color edge(const tile *t, int x, int y)
{
    static const color grains[] = {0xFF744A2C, 0xFF7C5030, 0xFF7C5030, 0xFF845834};
    if (t->hex || t->icon % BLOCK == 0)
        return boss(t, x, y);

    const int across = t->icon >= BLOCK ? x : y;
    const int along = t->icon >= BLOCK ? y : x;
    const int depth = across < HALF ? across : SIDE - 1 - across;
    return depth < COUNT(molding) ? molding[depth]
                                  : TONE(grains, varied(t, along, across, (point){8, 1}, 91));
}

color unexplored(const tile *t, int x, int y)
{
    static const color mists[] = {0xFF161620, 0xFF191925, 0xFF1C1C2A, 0xFF20202F};
    return TONE(mists, varied(t, x, y, (point){8, 4}, 90) + ((x + y) % 2 ? 0.06 : -0.06));
}
