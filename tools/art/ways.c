/* Roads, tracks and bridges: first as overlays, then on their own ground. */
#include "art.h"

color paving(const tile *t, int x, int y)
{
    static const color stones[] = {0xFFB0A898, 0xFFBEB6A4, 0xFFCCC4B0};
    const double out = curve_distance(t, x, y, 0) - 4;
    if (out > 0)
        return out < 1                                              ? 0xFF7C7464
               : out < 2 && noise(t, x, y, (point){2, 2}, 70) < 0.6 ? 0x70988050
                                                                    : 0;
    const int shifted = x + y / 4 % 2 * 2;
    if (shifted % 4 == 3 || y % 4 == 3)
        return shifted % 4 == y % 4 ? 0xFF8C8474 : 0xFFA09888;
    return TONE(stones, noise(t, shifted / 4 * 4, y / 4 * 4, (point){1, 1}, 71));
}

color trail(const tile *t, int x, int y)
{
    static const color browns[] = {0xFFB08C58, 0xFFBC9862, 0xFFC8A66E};
    const double rough = varied(t, x, y, (point){2, 2}, 72);
    const double out = curve_distance(t, x, y, 2.5) - 2.2 - 1.4 * rough;
    if (out > 0)
        return out < 1 ? 0x90907C44 : 0;
    return speck(t, x, y, 0.04, 73) ? 0xFF94744C : TONE(browns, 0.6 * rough - out / 7);
}

/* A bridge always reaches across. One that joins nothing lies from east to west, or nearly. */
static tile spanned(const tile *t)
{
    const unsigned mask = t->sides ? t->sides : 2;
    const unsigned across = (mask << sides(t) / 2 | mask >> sides(t) / 2) % (1U << sides(t));
    return (tile){.hex = t->hex, .sides = mask & (mask - 1) ? mask : mask | across};
}

color deck(const tile *t, int x, int y)
{
    static const color planks[] = {0xFFCC9E62, 0xFFC09258, 0xFFB88850, 0xFF946A3C};
    const tile span = spanned(t);
    const double out = curve_distance(&span, x, y, 0) - 4;
    int along;
    spoke_distance(&span, x, y, &along);
    if (out > 2)
        return out < 5 && curve_distance(&span, x - 1, y - 2, 0) < 6 ? SHADOW : 0;
    if (out > 0)
        return (along + 5) % 8 < 2 ? 0xFFDCB478 : out < 1 ? 0xFF8C5E34 : 0xFF5C3C24;
    return planks[along % COUNT(planks)];
}

color road(const tile *t, int x, int y)
{
    return over(meadow(t, x, y), paving(t, x, y));
}

color track(const tile *t, int x, int y)
{
    return over(meadow(t, x, y), trail(t, x, y));
}

/* Half a pier at each joined side makes a whole one between spans, and a quay on the shore. */
static double pier_depth(const tile *t, int x, int y)
{
    double depth = -SIDE;
    for (int side = 0; side < sides(t); side++)
        if (joins(t, side))
            depth = fmax(depth, (t->hex ? 3 : 5) - side_depth(t, side, x, y));
    return depth;
}

static color pier(int x, int y, double depth)
{
    if (depth < 1)
        return 0xFF78746C;
    return (x + y / 2 % 2 * 2) % 4 ? 0xFFB4B0A4 : 0xFF98948C;
}

color bridge(const tile *t, int x, int y)
{
    const tile span = spanned(t);
    const double depth = pier_depth(&span, x, y);
    return over(depth > 0 ? pier(x, y, depth) : open_water(t, x, y), deck(t, x, y));
}

/* The piers are little wider than the deck, so that the shore goes on beside them. */
color bridge_layer(const tile *t, int x, int y)
{
    const tile span = spanned(t);
    int along;
    const double depth = fmin(pier_depth(&span, x, y), 10 - spoke_distance(&span, x, y, &along));
    return over(depth > 0 ? pier(x, y, depth) : 0, deck(t, x, y));
}
