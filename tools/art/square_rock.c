/* Bedrock and lava on squares. Rock is a slab that stands on its neighbors' ground, and lava is
 * sunk into it. */
#include "art.h"

enum {
    CLIFF_HEIGHT = 5,
};

static double slab_depth(const tile *t, int x, int y)
{
    return blob_depth(t, x, y, 3) - 0.8 + 2 * (noise(t, x, y, (point){4, 4}, 61) - 0.5);
}

static bool is_crack(const tile *t, int x, int y)
{
    return noise(t, x, y, (point){1, 8}, 62) < 0.45;
}

color bedrock_layer(const tile *t, int x, int y)
{
    const double depth = slab_depth(t, x, y);
    if (depth < 0)
        return slab_depth(t, x - 1, y - 2) > 0 ? SHADOW : 0;
    if (depth < 1)
        return 0xFF28242E;
    if (slab_depth(t, x, y + CLIFF_HEIGHT) < 1)
        return is_crack(t, x, y) ? 0xFF2C2832 : 0xFF3E3A46;

    const bool is_brink = depth < 2.2 || slab_depth(t, x, y + CLIFF_HEIGHT + 1) < 1;
    return is_brink ? 0xFF7E7A82 : rock(t, x, y);
}

/* Plates of crust drift on the melt, which is hottest in the cracks between them. */
static double heat_at(const tile *t, int x, int y)
{
    const int plate = stone_at(t, x, y);
    const double grain = varied(t, x, y, (point){2, 2}, 66);
    if (plate != stone_at(t, x + 1, y) || plate != stone_at(t, x, y + 1))
        return 0.66 + 0.3 * grain;

    const bool is_rim = plate != stone_at(t, x - 1, y) || plate != stone_at(t, x, y - 1);
    return 0.1 + 0.4 * chance(plate, 0, 67) + 0.14 * grain + 0.16 * is_rim;
}

/* The rock around it glows, and so does the face of its far wall. */
color lava_layer(const tile *t, int x, int y)
{
    static const color glows[] = {0, 0x20F05818, 0x48F05818};
    const double depth = blob_depth(t, x, y, 3) - 5.5;
    if (depth < 0)
        return TONE(glows, 1 + depth / 3.6);
    if (depth < 1 || blob_depth(t, x, y - 2, 3) < 6.5)
        return is_crack(t, x, y) ? 0xFF502424 : 0xFF7C3428;
    return magma(heat_at(t, x, y) - 0.3 * unit(1 - depth / 5));
}
