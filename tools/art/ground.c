/* The textures of open ground, and its hexes. */
#include "art.h"

/* The plain grass that the rims of other terrain are made of. */
color meadow(const tile *t, int x, int y)
{
    static const color greens[] = {0xFF66A242, 0xFF6AA644, 0xFF6AA644, 0xFF6FAA47};
    const double density = 0.009;
    if (speck(t, x, y, density, 10) || speck(t, x - 1, y + 1, density, 10) ||
        speck(t, x + 1, y + 1, density, 10))
        return 0xFF5B963E;
    if (speck(t, x, y, density, 11) || speck(t, x, y + 1, density, 11))
        return 0xFF7DB650;
    return TONE(greens, varied(t, x, y, (point){4, 2}, 12));
}

color sand(const tile *t, int x, int y)
{
    static const color yellows[] = {0xFFE2CC92, 0xFFE8D49C, 0xFFE8D49C, 0xFFEDDBA6};
    return speck(t, x, y, 0.015, 13)   ? 0xFFD0B880
           : speck(t, x, y, 0.012, 14) ? 0xFFF8EEC8
                                       : TONE(yellows, varied(t, x, y, (point){4, 2}, 15));
}

/* A patch whose rim is frayed by blades of grass. */
static double frayed_depth(const tile *t, int x, int y)
{
    return patch_depth(t, x, y) + 3.2 * (noise(t, x, y, (point){2, 2}, 16) - 0.5);
}

color grass(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y);
    return depth < 1.6 ? sand(t, x, y) : depth < 2.8 ? 0xFFA4BA62 : meadow(t, x, y);
}

color dry_grass(const tile *t, int x, int y)
{
    static const color straws[] = {0xFFACAA5A, 0xFFB2AF5E, 0xFFB4B060, 0xFFBCB668};
    const double density = 0.012;
    if (speck(t, x, y, density, 70) || speck(t, x - 1, y + 1, density, 70) ||
        speck(t, x + 1, y + 1, density, 70))
        return 0xFF94944C;
    if (speck(t, x, y, density, 71) || speck(t, x, y + 1, density, 71))
        return 0xFFD0C67C;
    return TONE(straws, varied(t, x, y, (point){4, 2}, 72));
}

color moss(const tile *t, int x, int y)
{
    static const color greens[] = {0xFF80906E, 0xFF889878, 0xFF8C9A7C, 0xFF909C80, 0xFF9A9C80};
    const double density = 0.006;
    if (speck(t, x, y, density, 73) || speck(t, x + 1, y, density, 73))
        return 0xFFB8BCB4;
    if (speck(t, x, y - 1, density, 73) || speck(t, x + 1, y - 1, density, 73))
        return 0xFF687462;
    return speck(t, x, y, 0.01, 74) ? 0xFF9C8464 : TONE(greens, varied(t, x, y, (point){4, 4}, 75));
}

color steppe(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y);
    return depth < 1.4 ? meadow(t, x, y) : depth < 2.8 ? 0xFF90AC52 : dry_grass(t, x, y);
}

color tundra(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y);
    return depth < 1.4 ? meadow(t, x, y) : depth < 2.8 ? 0xFF7CA060 : moss(t, x, y);
}

/* The light on ground that the wind has blown into ridges, from 0 to 1. They slant just so that
 * they meet those of the next cell. */
static double drift(const tile *t, int x, int y, int seed)
{
    const double phase =
        (y + x * (t->hex ? 2 / 3.0 : 0.5) + 8 * varied(t, x, y, (point){8, 8}, seed)) / 16;
    const double rise = phase - floor(phase);
    const double light = rise < 0.25 ? 3 * rise - 1 : (rise - 0.4) * (rise - 0.4) * 2.6;
    const double height = unit(2.6 * varied(t, x, y, (point){8, 16}, seed + 1) - 0.7) *
                          unit(patch_depth(t, x, y) / 4 - 0.8);
    return 0.5 + 0.45 * light * height + 0.12 * (noise(t, x, y, (point){2, 1}, seed) - 0.5);
}

color dunes(const tile *t, int x, int y)
{
    static const color yellows[] = {0xFFD0A868, 0xFFD8B474, 0xFFE0C282, 0xFFE8CE90,
                                    0xFFECD498, 0xFFF2DCA4, 0xFFF8E6B2};
    return speck(t, x, y, 0.012, 19) ? yellows[1] : TONE(yellows, drift(t, x, y, 17));
}

color desert(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y);
    if (depth < 2.8)
        return depth < 1.4 ? meadow(t, x, y) : 0xFFB0B460;
    return dunes(t, x, y);
}

color snowfield(const tile *t, int x, int y)
{
    static const color whites[] = {0xFFC8D8EC, 0xFFD4E0F0, 0xFFDEE8F4, 0xFFE8F0F8,
                                   0xFFEEF4FA, 0xFFF6FAFD, 0xFFFFFFFF};
    return TONE(whites, speck(t, x, y, 0.012, 22) ? 1 : drift(t, x, y, 20));
}

color snow(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y);
    if (depth < 2)
        return depth < 1 ? meadow(t, x, y) : 0xFF86AE84;
    return frayed_depth(t, x + 1, y + 1) < 2 ? 0xFFBACCE2 : snowfield(t, x, y);
}

color soil(const tile *t, int x, int y)
{
    static const color browns[] = {0xFF98724A, 0xFFA07A50, 0xFFA68054, 0xFFAE885A};
    if (speck(t, x, y, 0.018, 23))
        return 0xFFC4A678;
    return speck(t, x, y - 1, 0.018, 23) ? 0xFF7E5C3C
                                         : TONE(browns, varied(t, x, y, (point){4, 2}, 24));
}

color dirt(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y);
    if (depth < 2.8)
        return depth < 1.6 ? meadow(t, x, y) : 0xFF7C8444;
    return soil(t, x, y);
}

/* Each cell is one field, so that together they make a patchwork. */
color field(const tile *t, int x, int y)
{
    static const color crops[][4] = {
        {0xFFF0D470, 0xFFE0BC50, 0xFFCCA444, 0xFFA88038}, /* Ripe grain, */
        {0xFF9CCC58, 0xFF5C9C3C, 0xFF70502E, 0xFF94703F}, /* greens, */
        {0xFFC8CC60, 0xFFACBC4C, 0xFF94A844, 0xFF80843C}, /* and young grain. */
    };
    const double depth = cell_depth(t, x, y);
    const bool is_corner = !t->hex && length(x - 15.5, y - 15.5) > 19.6;
    if (depth < 1 || is_corner)
        return 0;
    if (depth < 2)
        return chance(x, y, t->icon) < 0.25 ? 0xFF5B963E : 0xFF8C7442;
    const int across = t->icon % 2 ? x : y;
    const int along = t->icon % 2 ? y : x;
    const int kind = t->icon / 2;
    const bool is_gap = kind == 1 ? (along + across / 4) % 3 == 0 : chance(x, y, t->icon) < 0.25;
    return crops[kind][across % 4 + (is_gap && across % 4 < 2)];
}

color farmland(const tile *t, int x, int y)
{
    return over(meadow(t, x, y), field(t, x, y));
}
