/* Hills and mountains, seen from the side. */
#include "art.h"
#include "sprite.h"

static color rough_ground(const tile *t, int x, int y, color rim, color heart)
{
    const double depth = patch_depth(t, x, y) + 7 * (noise(t, x, y, (point){2, 2}, 50) - 0.5);
    return depth < 3 ? meadow(t, x, y) : depth < 7 ? rim : heart;
}

color upland(const tile *t, int x, int y)
{
    return speck(t, x, y, 0.03, 51) ? meadow(t, x, y)
                                    : rough_ground(t, x, y, 0xFF70A444, 0xFF74A244);
}

color scree(const tile *t, int x, int y)
{
    const color heart = speck(t, x, y, 0.05, 52)       ? 0xFFA09880
                        : speck(t, x, y - 1, 0.05, 52) ? 0xFF585848
                                                       : 0xFF74805A;
    return rough_ground(t, x, y, 0xFF70944C, heart);
}

static sprite mound(int site, int seed, bool shared)
{
    (void)site;
    static const color greens[] = {0xFF4C7C38, 0xFF5A8C3C, 0xFF6A9A42,
                                   0xFF7CAA48, 0xFF92BA52, 0xFFAAC862};
    const double radius = shared ? 11 : 11 + 1.5 * chance(seed, 0, 53);
    const double height = shared ? 7 : 7.5 + 2 * chance(seed, 1, 53);
    sprite s = {0};
    for (int x = 0; x < SIDE; x++) {
        const double across = (x + 0.5 - HALF) / radius;
        const double arch = 1 - across * across;
        const double top = HALF + 3 - height * arch * mix(1, arch, 0.35);
        for (int y = (int)top; arch > 0 && y < HALF + 3 + 2.5 * sqrt(arch); y++) {
            const double rise = unit((HALF + 5 - y) / height);
            const double light = 0.4 + 0.3 * rise - across * (0.15 + 1.05 * rise) +
                                 0.14 * (chance(x, y, seed) - 0.5);
            s.pixels[y][x] = y > (int)top    ? TONE(greens, light)
                             : across < -0.1 ? greens[2]
                                             : 0xFF426E34;
        }
    }
    return s;
}

void hills(tile *t)
{
    static const point squares[] = {{13, 11}, {19, 22}, {33, 15}, {12, 32}, {33, 31}};
    static const point hexes[] = {{15, 11}, {16, 19}, {32, 16}, {24, 31}};
    scatter(t, t->hex ? hexes : squares, t->hex ? COUNT(hexes) : COUNT(squares), 2, mound);
}

/* A jagged line from -1 to 1. */
static double jag(int at, int seed)
{
    return 2 * mix(chance(at / 3, seed, 54), chance(at / 3 + 1, seed, 54), at % 3 / 3.0) - 1;
}

typedef struct summit {
    point tip;
    int height;
    double radius, snow; /* At its foot, and the part of its height that is white. */
    int seed;
} summit;

static color slope(const summit *m, int x, int row, double left, double right)
{
    static const color rocks[2][5] = {
        {0xFF403C48, 0xFF565260, 0xFF6A646C, 0xFF968A7C, 0xFFB4A690},
        {0xFF7C8CB0, 0xFF9CB0D0, 0xFFB8C8E2, 0xFFE0EAF6, 0xFFFFFFFF},
    };
    const double down = (double)row / m->height;
    const double off = x + 0.5 - m->tip.x - jag(row, m->seed) * 2.4 * unit(down * 3) - down;
    const bool is_white = down < m->snow * (1 + 0.35 * jag(2 * x, m->seed + 1));
    /* Gullies fan out from the tip. */
    const bool is_gully =
        row > 3 && jag((int)(SIDE + 9 * off / (down * m->radius + 3)) * 2, m->seed + 2) > 0.15;
    const int tone = x + 1 > right ? 0 : off > 0 ? 1 + is_gully : x - 1 < left ? 3 : 4 - is_gully;
    return rocks[is_white][x - 1 < left && off <= 0 && row > 1 ? 2 : tone];
}

static void raise_summit(sprite *s, const summit *m)
{
    for (int row = 0; row < m->height; row++) {
        const double down = (double)row / m->height;
        const double spread = 0.7 + m->radius * down;
        const double left = m->tip.x - spread - jag(row, m->seed + 3) * unit(down * 4);
        const double right = m->tip.x + spread + jag(row, m->seed + 4) * unit(down * 4);
        for (int x = 0; x < SIDE; x++) {
            const double aside = fabs(x + 0.5 - m->tip.x) / m->radius;
            const double foot = m->height - 0.8 - 3.5 * aside * aside + jag(2 * x, m->seed + 5);
            color *pixel = &s->pixels[m->tip.y + row][x];
            if (x >= left && x <= right && row < foot + 1)
                *pixel = row < foot ? slope(m, x, row, left, right) : over(*pixel, SHADOW);
        }
    }
}

static sprite crag(int site, int seed, bool shared)
{
    static const int heights[] = {20, 19, 16, 12, 12, 11}; /* By site. */
    const int height = heights[site] + (shared ? 0 : (int)(4 * chance(seed, 0, 55)));
    const int side = chance(seed, 1, 55) < 0.5 ? -1 : 1;
    sprite s = {0};
    if (!shared)
        raise_summit(&s, &(summit){{HALF + 6 * side, HALF - 8}, 14, 7, 0, 8 * seed + 4});
    raise_summit(&s, &(summit){{HALF - (shared ? 0 : side), HALF + 8 - height},
                               height,
                               shared ? 0.6 * height : 12,
                               0,
                               8 * seed});
    return s;
}

/* On squares a cell's own summit varies more, or a range would show as rows and columns. */
static sprite own_summits(int seed, double min_height, double snow)
{
    const int side = chance(seed, 1, 56) < 0.5 ? -1 : 1;
    const int shift = (int)(5 * chance(seed, 2, 56));
    const int height = (int)(min_height + 6 * chance(seed, 0, 56));
    const int foot = height + 1 + (int)((30 - height) * chance(seed, 3, 56));

    sprite s = {0};
    raise_summit(&s, &(summit){{HALF + 7 * side, foot - 19}, 15, 7, 0.8 * snow, 8 * seed + 4});
    raise_summit(
        &s, &(summit){{HALF - side * shift, foot - height}, height, 14 - shift, snow, 8 * seed});
    return s;
}

static sprite bare_crag(int site, int seed, bool shared)
{
    return shared ? crag(site, seed, shared) : own_summits(seed, 19, 0);
}

void mountains(tile *t)
{
    static const point squares[] = {{16, 16}, {31, 22}, {20, 34}, {35, 8}, {36, 32}};
    static const point hexes[] = {{16, 16}, {32, 15}, {24, 31}, {28, 23}, {16, 29}, {29, 5}};
    if (t->hex)
        scatter(t, hexes, COUNT(hexes), 1, crag);
    else
        scatter(t, squares, COUNT(squares), 1, bare_crag);
}

static sprite white_crag(int site, int seed, bool shared)
{
    if (!shared)
        return own_summits(seed, 25, 0.5 + 0.35 * chance(seed, 4, 56));

    const int height = site == 1 ? 23 : 13;
    sprite s = {0};
    raise_summit(&s, &(summit){{HALF, HALF + 8 - height}, height, 0.55 * height, 0.75, 8 * seed});
    return s;
}

/* On hexes Snow joins them too, and would not draw its half of a peak. So each stays in its cell.
 */
static void lone_peaks(tile *t)
{
    const int side = t->icon % 2 ? -1 : 1;
    const int seed = 24 * t->icon;
    sprite s = {0};
    raise_summit(&s, &(summit){{HALF + 7 * side, 7}, 15, 8, 0.45, seed});
    raise_summit(&s, &(summit){{HALF - side, 1}, 25, 12, 0.48, seed + 8});
    raise_summit(&s, &(summit){{HALF + 3 * side, 18}, 13, 8, 0.3, seed + 16});
    stamp(t, &s, (point){HALF, HALF});
}

void peaks(tile *t)
{
    static const point sites[] = {{16, 16}, {31, 37}, {33, 21}, {14, 32}};
    if (t->hex)
        lone_peaks(t);
    else
        scatter(t, sites, COUNT(sites), 1, white_crag);
}
