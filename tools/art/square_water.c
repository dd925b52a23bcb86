/* Waters on squares. Sisters share one waterline and one texture, so that no seam shows where a
 * river meets a lake or the sea. Deep water is a veil over the shallows. */
#include "art.h"

#define WATERLINE 5.0

static const color blues[] = {0xFF2C66AC, 0xFF2F6BB0, 0xFF3372B6, 0xFF397BBC,
                              0xFF3F86C3, 0xFF4590C9, 0xFF4896CC, 0xFF4F9FD1,
                              0xFF5AAAD5, 0xFF68B8DA, 0xFF7CC6DE, 0xFF96D4E4};

/* Places on that ramp. */
enum {
    DEEP = 0,
    SHALLOW = 5,
    SHORE = 10,
};

/* A wavelet is an arc of five to seven pixels. Each stays within its icon. */
static bool is_crest(const tile *t, int x, int y)
{
    for (int i = 0; i < t->icon % 3; i++) {
        const int across = x - 4 - (int)(24 * chance(t->icon, i, 31));
        const int down = y - 2 - HALF * ((t->icon + i) % 2) - (int)(13 * chance(t->icon, i, 32));
        const int reach = 2 + i;
        if (across * across <= reach * reach && down == (across * across == reach * reach))
            return true;
    }
    return false;
}

static color water(const tile *t, int x, int y, double shoal)
{
    const double ripple = varied(t, x, y, (point){4, 1}, 30);
    return TONE(blues, (shoal + 0.3 + 1.4 * ripple + 3 * is_crest(t, x, y)) / COUNT(blues));
}

/* `depth` is from the waterline. The water pales toward it. */
static color shallows(const tile *t, int x, int y, double depth)
{
    const double nearness = unit(1 - depth / 9);
    return water(t, x, y, mix(SHALLOW, SHORE, nearness * nearness));
}

static double water_depth(const tile *t, int x, int y)
{
    return blob_depth(t, x, y, 2) - WATERLINE;
}

/* A bank shows its face only where it looks toward us. */
color fresh_layer(const tile *t, int x, int y)
{
    const double depth = water_depth(t, x, y);
    if (depth < -2)
        return 0;
    if (depth < 0 && water_depth(t, x, y + 2) > 0.3 && water_depth(t, x, y - 1) < depth - 0.5)
        return depth < -1 ? 0xD0705434 : 0xF08C6C44;
    if (depth < 0)
        return depth < -1 ? 0x28203018 : 0x90605C38;
    return water_depth(t, x, y - 1) < 0 ? blues[SHALLOW - 1] : shallows(t, x, y, depth);
}

color canal_layer(const tile *t, int x, int y)
{
    const double depth = wall_depth(t, x, y) - 7;
    if (depth < -3)
        return depth < -4 ? 0 : 0x40203018;
    if (depth < 0) {
        const bool is_upright = wall_depth(t, x + 1, y) != wall_depth(t, x - 1, y);
        if ((is_upright ? y : x) % 4 == 0)
            return 0xFF98948C;
        return depth < -1 ? 0xFFC4C0B2 : 0xFFDCD8C8;
    }

    if (wall_depth(t, x, y - 2) < 7)
        return (x + y % 2 * 2) % 4 ? 0xFF7C7A80 : 0xFF605E6A;
    return wall_depth(t, x - 1, y - 3) < 7 ? blues[SHALLOW - 2] : shallows(t, x, y, depth + 2);
}

/* From the land outward: wet ground, foam, and a broken second line of surf. */
color shallow_layer(const tile *t, int x, int y)
{
    const double depth = water_depth(t, x, y);
    const double lace = varied(t, x, y, (point){4, 4}, 32);
    if (depth < 0)
        return depth < -1.4 ? 0 : 0x38604828;
    if (depth < 0.7 + 1.2 * lace)
        return 0xFFEEF8F8;
    if (depth > 3.4 && depth < 4.5 && lace > 0.52)
        return 0xFFB4E0EC;
    return shallows(t, x, y, depth);
}

/* The shallows beneath a dead end may turn to either side, and the veil must stay off the shore
 * that they then leave. So it tapers to what the two turns have in common. */
static double veil_depth(const tile *t, int x, int y)
{
    const bool is_dead_end = t->sides && !(t->sides & (t->sides - 1));
    if (!is_dead_end)
        return water_depth(t, x, y);

    const unsigned next = (t->sides << 1 | t->sides >> 3) & 15;
    const unsigned previous = (t->sides >> 1 | t->sides << 3) & 15;
    const tile right = {.icon = t->icon, .sides = t->sides | next, .corners = t->sides};
    const tile left = {.icon = t->icon, .sides = t->sides | previous, .corners = previous};
    return fmin(water_depth(&right, x, y), water_depth(&left, x, y));
}

/* Any shore may lie beneath a lone cell, and a veil would stain it. A pool makes a cove there. */
static color deep_pool(const tile *t, int x, int y)
{
    const double depth = water_depth(t, x, y) - 1;
    return depth < 0 ? 0 : water(t, x, y, mix(SHALLOW, DEEP + 2, unit(depth / 6)));
}

/* The ripples break up the steps of the veil. */
color deep_layer(const tile *t, int x, int y)
{
    static const uint32_t alphas[] = {0, 0x20, 0x48, 0x70, 0x98, 0xBC, 0xE0, 0xFF};
    if (!t->sides)
        return deep_pool(t, x, y);

    const double ripple = varied(t, x, y, (point){4, 1}, 33) - 0.5;
    const uint32_t alpha = TONE(alphas, (veil_depth(t, x, y) + 4.5 * ripple + 1) / 18);
    return alpha ? alpha << 24 | (water(t, x, y, DEEP) & 0xFFFFFF) : 0;
}
