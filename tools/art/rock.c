/* The textures of bedrock and of what is sunk into it, and their hexes. */
#include "art.h"

int stone_at(const tile *t, int x, int y)
{
    enum {
        SIZE = 8
    };
    double best = SIDE * SIDE;
    int stone = 0;
    for (int i = 0; i < 4; i++) {
        const point node = {((x + SIDE) / SIZE + i % 2) * SIZE - SIDE,
                            ((y + SIDE) / SIZE + i / 2) * SIZE - SIDE};
        const bool is_own = !t->hex && node.x > 0 && node.x < SIDE && node.y > 0 && node.y < SIDE;
        const double luck = noise(t, node.x, node.y, (point){1, 1}, is_own ? 600 + t->icon : 60);
        const int bits = (int)(luck * 4096);
        const double across = x - node.x - (bits % 8 - 3.5) * 0.8;
        const double down = y - node.y - (bits / 8 % 8 - 3.5) * 0.8;
        if (across * across + down * down < best) {
            best = across * across + down * down;
            stone = bits;
        }
    }
    return stone;
}

color rock(const tile *t, int x, int y)
{
    static const color grays[] = {0xFF4A4652, 0xFF514D59, 0xFF58545F};
    const int stone = stone_at(t, x, y);
    if (stone != stone_at(t, x + 1, y + 1))
        return 0xFF38343F;
    return stone != stone_at(t, x, y - 1) ? 0xFF66626C : grays[stone % COUNT(grays)];
}

color bedrock(const tile *t, int x, int y)
{
    const double depth = patch_depth(t, x, y) + 2 * (noise(t, x, y, (point){2, 4}, 61) - 0.5);
    if (depth < 1.5)
        return over(meadow(t, x, y), patch_depth(t, x - 1, y - 2) > 1.5 ? SHADOW : 0);
    if (patch_depth(t, x, y + 4) < 1.5)
        return noise(t, x, y, (point){1, 8}, 62) < 0.5 ? 0xFF2C2832 : 0xFF3E3A46;
    return depth < 2.7 || patch_depth(t, x, y + 5) < 1.5 ? 0xFF7E7A82 : rock(t, x, y);
}

/* The rock around a hollow, and the face of its far wall. 0 on the floor. */
static color rim(const tile *t, int x, int y, color face, color crack)
{
    const double depth = patch_depth(t, x, y);
    if (depth < 2.2)
        return depth < 1 ? rock(t, x, y) : 0xFF7E7A82;
    if (patch_depth(t, x, y - 3) < 2.2 || depth < 3)
        return noise(t, x, y, (point){1, 8}, 62) < 0.5 ? crack : face;
    return 0;
}

color cave_floor(const tile *t, int x, int y)
{
    static const color browns[] = {0xFF7A6652, 0xFF826E58, 0xFF88745C, 0xFF907C62};
    if (speck(t, x, y, 0.02, 63))
        return 0xFFA89880;
    return speck(t, x, y - 1, 0.02, 63) ? 0xFF5C4C40
                                        : TONE(browns, varied(t, x, y, (point){4, 2}, 64));
}

color cave(const tile *t, int x, int y)
{
    const color wall = rim(t, x, y, 0xFF3E3A46, 0xFF2C2832);
    return wall ? wall : over(cave_floor(t, x, y), patch_depth(t, x - 1, y - 4) < 3.5 ? SHADOW : 0);
}

color magma(double heat)
{
    static const color heats[] = {0xFF5C2420, 0xFF8C2C1C, 0xFFC03C18, 0xFFE05818,
                                  0xFFF47C1C, 0xFFFCA830, 0xFFFFDC68};
    return TONE(heats, heat);
}

color lava(const tile *t, int x, int y)
{
    const color wall = rim(t, x, y, 0xFF7C3428, 0xFF502424);
    const double swirl =
        mix(varied(t, x, y, (point){8, 8}, 65), varied(t, x, y, (point){4, 4}, 66), 0.35);
    return wall
               ? wall
               : magma(0.95 - 3.6 * fabs(swirl - 0.5) - 0.4 * unit((7 - patch_depth(t, x, y)) / 4));
}
