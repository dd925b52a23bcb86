/* Waters and their shores on hexes. All share one ramp, since no icon can blend one into the next.
 */
#include "art.h"

#define FOAM 0xFFEEF8F8U
#define WET_SAND 0xFFCDB784U

static const color blues[] = {0xFF3778BA, 0xFF3A7DBE, 0xFF3E84C3, 0xFF428AC7, 0xFF4792CB,
                              0xFF4F9DD0, 0xFF5AAAD5, 0xFF6CBADA, 0xFF8CCEE2};

/* `shoal` counts along the ramp. */
static color water(const tile *t, int x, int y, double shoal)
{
    const double ripple = varied(t, x, y, (point){4, 1}, 30);
    const double density = 0.0035;
    bool is_crest = false;
    for (int i = -2; i <= 2; i++)
        is_crest |= speck(t, x + i, y + (i > -2 && i < 2), density, 31);
    return TONE(blues, (shoal + 1.3 * ripple + 2.2 * is_crest) / COUNT(blues));
}

color open_water(const tile *t, int x, int y)
{
    return water(t, x, y, 2.1);
}

/* Foam, and the pale water behind it, at `depth` from the waterline. */
static color surf(const tile *t, int x, int y, double depth, double shoal)
{
    const double lace = varied(t, x, y, (point){4, 4}, 32);
    if (depth < 0.7 + lace)
        return FOAM;
    if (depth > 3.2 && depth < 4.2 && lace > 0.55)
        return 0xFFB4E0EC;
    return water(t, x, y, mix(7.4, shoal, unit((depth - 1) / 7)));
}

static color sea(const tile *t, int x, int y, double shoal)
{
    const double depth = patch_depth(t, x, y);
    if (depth < 0.7)
        return depth < -0.2 ? meadow(t, x, y) : 0xFF5B963E;
    return depth < 2.6 ? sand(t, x, y) : depth < 3.5 ? WET_SAND : surf(t, x, y, depth - 3.5, shoal);
}

color deep_water(const tile *t, int x, int y)
{
    return sea(t, x, y, 0.5);
}

color shallow_water(const tile *t, int x, int y)
{
    return sea(t, x, y, 2.1);
}

color beach(const tile *t, int x, int y)
{
    const double depth = patch_depth(t, x, y);
    if (depth < 2.2)
        return water(t, x, y, mix(1.4, 7.6, unit((depth + 2) / 4)));
    if (depth < 2.9 + 1.4 * varied(t, x, y, (point){4, 4}, 32))
        return FOAM;
    return depth < 5.4 ? WET_SAND : depth < 7 ? 0xFFDAC58E : sand(t, x, y);
}

/* An earthen bank shows its face only where it looks toward us: where `above` is less deep. */
static color fresh_water(const tile *t, int x, int y, double depth, double above)
{
    if (depth < -2)
        return meadow(t, x, y);
    if (depth < -1)
        return 0xFF54903C;
    if (depth < 0)
        return above < depth - 0.4 ? 0xFF7C5C38 : 0xFFB4A870;
    if (above < -0.6)
        return 0xFF38709C;
    return water(t, x, y, mix(7, 2.6, unit(depth / 4)));
}

color lake(const tile *t, int x, int y)
{
    return fresh_water(t, x, y, patch_depth(t, x, y) - 3, patch_depth(t, x, y - 1) - 3);
}

static double river_depth(const tile *t, int x, int y)
{
    const double swell = (varied(t, x, y, (point){8, 8}, 33) - 0.5) * 2.5 * freedom(t, x, y);
    const double distance = curve_distance(t, x, y, 2.5);
    return 5.6 + swell - fmin(distance, pool_distance(t, x, y));
}

color river(const tile *t, int x, int y)
{
    const double depth = river_depth(t, x, y);
    return fresh_water(t, x, y, depth, fabs(depth) < 1 ? river_depth(t, x, y - 1) : depth);
}

color canal(const tile *t, int x, int y)
{
    int along;
    const double width = 5;
    const bool is_shaded =
        fmin(spoke_distance(t, x - 1, y - 2, &along), pool_distance(t, x - 1, y - 2)) > width;
    const double out = fmin(spoke_distance(t, x, y, &along), pool_distance(t, x, y)) - width;
    if (out < 0)
        return is_shaded ? 0xFF346C9C : water(t, x, y, 3);
    if (out < 2)
        return along % 4 == 0 ? 0xFF8C8880 : out < 1 ? 0xFFD0CCBC : 0xFFB4B0A4;
    return out < 3 ? 0xFF54843C : meadow(t, x, y);
}

static double puddle(const tile *t, int x, int y)
{
    return mix(varied(t, x, y, (point){8, 8}, 34), varied(t, x, y, (point){8, 4}, 37), 0.4) - 0.5 -
           0.4 * unit(1 - patch_depth(t, x, y) / 6);
}

color marsh(const tile *t, int x, int y)
{
    static const color mosses[] = {0xFF587C3C, 0xFF60843E, 0xFF688C42, 0xFF729046};
    if (puddle(t, x, y) < 0)
        return puddle(t, x, y + 1) > 0 ? 0xFF4C5C30
                                       : TONE(mosses, varied(t, x, y, (point){2, 2}, 35));
    if (speck(t, x, y, 0.03, 36) || speck(t, x - 1, y, 0.03, 36))
        return 0xFF84B09C;
    return puddle(t, x, y - 1) < 0 ? 0xFF3C6864 : 0xFF548C84;
}

color swamp(const tile *t, int x, int y)
{
    const double depth = patch_depth(t, x, y) + 4 * (varied(t, x, y, (point){2, 2}, 35) - 0.5);
    if (depth < 3)
        return depth < 1 ? meadow(t, x, y) : 0xFF649442;
    return marsh(t, x, y);
}
