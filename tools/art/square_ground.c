/* Open ground on squares. Its rims are clear or translucent, so that they suit any neighbor. */
#include "art.h"

static double frayed_depth(const tile *t, int x, int y, double fray)
{
    return blob_depth(t, x, y, 1) - 1.2 + fray * (varied(t, x, y, (point){2, 2}, 16) - 0.5);
}

static color with_alpha(color ink, uint32_t alpha)
{
    return alpha << 24 | (ink & 0xFFFFFF);
}

/* The ground thins out over `width` pixels, in two steps of the color `rim`. */
static color fade(color ground, color rim, double depth, double width)
{
    if (depth < 0)
        return 0;
    return depth < width ? with_alpha(rim, depth < width / 2 ? 0x58 : 0xB0) : ground;
}

/* It is also the strand of every sea, so its rim stays well outside of the waterline. */
color beach_layer(const tile *t, int x, int y)
{
    return fade(sand(t, x, y), 0xE0CC8C, frayed_depth(t, x, y, 2.2) + 1.1, 1.2);
}

color cave_layer(const tile *t, int x, int y)
{
    return fade(cave_floor(t, x, y), 0x7A6652, frayed_depth(t, x, y, 4), 2);
}

color dirt_layer(const tile *t, int x, int y)
{
    return fade(soil(t, x, y), 0x98724A, frayed_depth(t, x, y, 4), 2.4);
}

color swamp_layer(const tile *t, int x, int y)
{
    return fade(marsh(t, x, y), 0x587C3C, frayed_depth(t, x, y, 4), 3);
}

color steppe_layer(const tile *t, int x, int y)
{
    return fade(dry_grass(t, x, y), 0xB4B060, frayed_depth(t, x, y, 5), 4);
}

color tundra_layer(const tile *t, int x, int y)
{
    return fade(moss(t, x, y), 0x8C9A7C, frayed_depth(t, x, y, 5), 4);
}

color desert_layer(const tile *t, int x, int y)
{
    return fade(dunes(t, x, y), 0xE0C282, frayed_depth(t, x, y, 4), 3);
}

/* Snow has a thickness: its lee side is blue, and casts a little shadow. */
color snow_layer(const tile *t, int x, int y)
{
    const double depth = frayed_depth(t, x, y, 2.4);
    if (depth < 1)
        return frayed_depth(t, x, y - 1, 2.4) >= 1 ? 0x38203860 : fade(0, 0xE8F0F8, depth, 2);
    return frayed_depth(t, x, y + 1, 2.4) < 1 ? 0xFFBACCE2 : snowfield(t, x, y);
}

/* The shade beneath the trees. */
color forest_layer(const tile *t, int x, int y)
{
    static const color shades[] = {0, 0x30143820, 0x68143820, 0xA0143820};
    return TONE(shades, frayed_depth(t, x, y, 4) / 10);
}

/* White summits need a darker ground than snow to stand out from. */
color firn_layer(const tile *t, int x, int y)
{
    static const color shades[] = {0, 0x30687498, 0x60687498, 0x98687498};
    return TONE(shades, frayed_depth(t, x, y, 6) / 12);
}

color scree_layer(const tile *t, int x, int y)
{
    static const color gravels[] = {0, 0x30746C64, 0x68746C64, 0xA8746C64, 0xD8686264};
    const double depth = frayed_depth(t, x, y, 6);
    if (depth > 3 && speck(t, x, y, 0.04, 52))
        return 0xFFA8A090;
    if (depth > 3 && speck(t, x, y - 1, 0.04, 52))
        return 0xFF565260;
    return TONE(gravels, depth / 14);
}
