#include "art.h"
#include "sprite.h"

static sprite house(int seed)
{
    /* clang-format off */
    static const char *const long_house[] = {
        "        kk    ",
        " oooooookko   ",
        " oRRRRRRRRo   ",
        "oRRrRRRrRRro  ",
        "orRRRrRRRrro_ ",
        "orrrrrrrrrro__",
        "oooooooooooo__",
        " twwwwwwwwt___",
        " tWgWWddWgt__ ",
        " tWWWWddWWt__ ",
        "  __________  ", NULL};
    static const char *const gabled[] = {
        "    oo      ",
        "   oRro     ",
        "  oRRrro    ",
        " oRRRrrro   ",
        "oRRRoorrro_ ",
        "oRRowworro__",
        "oRowWWworo__",
        "oowWWWWwoo__",
        " tWgWddWt___",
        " tWWWddWt__ ",
        "  ________  ", NULL};
    /* clang-format on */
    static const color roofs[][3] = {
        {0xFFD86848, 0xFFAC4834, 0xFF682C24},
        {0xFFE0BC64, 0xFFB88C44, 0xFF6C4C28},
        {0xFFC87C48, 0xFF9C5834, 0xFF5C3424},
    };
    const color *roof = roofs[seed % COUNT(roofs)];
    const color inks[] = {roof[0],    roof[1],    roof[2],    0xFFF4E8CC, 0xFFC4B498,
                          0xFF7C5C3C, 0xFF5C3C24, 0xFF486C94, 0xFF84808C};
    return sprite_from_text(seed % 2 ? gabled : long_house, "RroWwtdgk", inks);
}

void houses(tile *t)
{
    static const point sites[2][2][3] = {
        {{{9, 7}, {25, 11}, {11, 24}}, {{23, 7}, {8, 13}, {23, 25}}},
        {{{16, 7}, {9, 17}, {22, 21}}, {{17, 7}, {24, 16}, {13, 22}}},
    };
    for (int i = 0; i < 3; i++) {
        const sprite image = house(t->icon + t->icon / 2 + i);
        stamp(t, &image, sites[t->hex][t->icon % 2][i]);
    }
}

enum {
    WALL_HEIGHT = 4,
    WALL_WIDTH = 4,
};

/* The walls stand within the cell, so their tops are drawn in from its south sides. */
static double top_depth(const tile *t, int x, int y)
{
    return fmin(wall_depth(t, x, y), wall_depth(t, x, y + WALL_HEIGHT));
}

static color masonry(int x, int y, bool is_lit)
{
    static const color stones[2][2] = {{0xFF74727C, 0xFF605E6A}, {0xFF94929A, 0xFF7C7A84}};
    return stones[is_lit][(x + y / 2 % 2 * 2) % 4 == 0];
}

color castle(const tile *t, int x, int y)
{
    static const color flags[] = {0xFFB0A080, 0xFFB8A888, 0xFFC0B090};
    const double depth = top_depth(t, x, y);
    const bool is_gate = !joins(t, sides(t) / 2) && length(x - 15.5, y - 31.0) < 3.4;
    if (depth < 0)
        return is_gate ? 0xFF4E3624 : wall_depth(t, x, y) < 1 ? 0xFF4C4A56 : masonry(x, y, true);
    if (depth < WALL_WIDTH) {
        const bool is_upright = fabs(top_depth(t, x + 1, y) - top_depth(t, x - 1, y)) > 1;
        if (depth < 2)
            return (is_upright ? y : x) % 4 < 2 ? 0xFFE0DEDC : 0xFF6C6A76;
        return depth < 3 ? 0xFFB4B2B4 : 0xFFCCCAC8;
    }
    if (top_depth(t, x, y - 3) < WALL_WIDTH)
        return masonry(x, y, false);
    const color floor = x % 4 == 0 || (y + x / 4 % 2 * 2) % 4 == 0
                            ? 0xFFA49478
                            : TONE(flags, noise(t, x / 4 * 4, y / 2 * 2, (point){1, 1}, 80));
    return over(floor, top_depth(t, x - 2, y - 4) < WALL_WIDTH ? SHADOW : 0);
}

static const char stone_letters[] = "abcdkRrFf";
static const color stone_inks[] = {0xFFE0DEDC, 0xFFB4B2B4, 0xFF8C8A94, 0xFF605E6A, 0xFF383440,
                                   0xFF6488C4, 0xFF40589C, 0xFFE04838, 0xFF4E3624};

/* One at each corner where two walls meet. */
void towers(tile *t)
{
    /* clang-format off */
    static const char *const rows[] = {
        "   Rr   ",
        "  RRrr  ",
        " RRRrrr ",
        "RRRRrrrr",
        "kRRrrrrk",
        "dbbccddk",
        "dabkccdk",
        "dabkccdk",
        "dabbccdk",
        " kkkkkk ", NULL};
    /* clang-format on */
    static const point corners[2][6] = {
        {{28, 5}, {28, 27}, {4, 27}, {4, 5}},
        {{21, 5}, {27, 14}, {21, 27}, {11, 27}, {5, 14}, {11, 5}},
    };
    const sprite image = sprite_from_text(rows, stone_letters, stone_inks);
    for (int side = 0; side < sides(t); side++)
        if (!joins(t, side) && !joins(t, side + 1) && !(t->hex && side % 2 && !joins(t, side + 2)))
            stamp(t, &image, corners[t->hex][side]);
}

void keep(tile *t)
{
    /* clang-format off */
    static const char *const rows[] = {
        "       fFFF       ",
        "       fFFFFF     ",
        "       fFF        ",
        "aab aabfaab aac   ",
        "abbdabbfabbdabc   ",
        "addddddfddddddc   ",
        "adccccccccccccc_  ",
        "aabcaabcaabcaac__ ",
        "abbdabbdabbdabc___",
        "dbbbbbbbbbbbccd___",
        " kdddddddddddk____",
        " dabbbbbbbcccd___ ",
        " dabkbbbbbkccd___ ",
        " dabkbbcbbkccd___ ",
        " dacbbbbbbcccd___ ",
        " dabbbdddbbcdd___ ",
        " dabbdfffdbccd___ ",
        " dbcbdfffdcccd___ ",
        " dabbdfffdbccd__  ",
        " kkkkkkkkkkkkk_   ", NULL};
    /* clang-format on */
    const sprite image = sprite_from_text(rows, stone_letters, stone_inks);
    towers(t);
    stamp(t, &image, (point){HALF + 1, HALF - 3});
}
