#include "art.h"
#include "sprite.h"

static sprite tree(int site, int seed, bool shared)
{
    (void)site;
    /* clang-format off */
    static const char *const broadleaf[] = {
        "    bbbb    ",
        "  bbdeedba  ",
        " bdeeeddcba ",
        " bdeddcdcca ",
        "bdddcdddcbba",
        "bdeddccccbba",
        "acddccdcbbba",
        " acccbcbbba ",
        " aabbbbbaaa_",
        "  _aaTtaa___",
        "   __Tt____ ",
        "    _____   ", NULL};
    static const char *const fir[] = {
        "     b     ",
        "    bda    ",
        "    eca    ",
        "   bdcba   ",
        "  bedcbba  ",
        "   bdcba   ",
        "  bedccba  ",
        " beddcbbba ",
        "  bddcbba  ",
        " bedcccbba_",
        "aabbbbbaaaa",
        "   __t____ ", NULL};
    /* clang-format on */
    static const color inks[][7] = {
        {0xFF1C4428, 0xFF2C6630, 0xFF3E8438, 0xFF58A040, 0xFF84C054, 0xFF7A5634, 0xFF4E3624},
        {0xFF244A26, 0xFF3A6E2C, 0xFF549034, 0xFF74AC3C, 0xFFA4CC58, 0xFF7A5634, 0xFF4E3624},
        {0xFF143628, 0xFF1E5234, 0xFF2A6C40, 0xFF3C8848, 0xFF62A85C, 0xFF7A5634, 0xFF4E3624},
    };
    const double luck = chance(seed, 0, 40);
    const int kind = shared ? 2 * (seed % 3 == 0) : luck < 0.4 ? 0 : luck < 0.65 ? 1 : 2;
    return sprite_from_text(kind == 2 ? fir : broadleaf, "abcdeTt", inks[kind]);
}

color forest_floor(const tile *t, int x, int y)
{
    const double depth = patch_depth(t, x, y) + 4 * (noise(t, x, y, (point){2, 2}, 41) - 0.5);
    return depth < 3   ? meadow(t, x, y)
           : depth < 6 ? 0xFF54903C
           : depth < 9 ? 0xFF447C36
                       : 0xFF346630;
}

void forest(tile *t)
{
    static const point squares[] = {{9, 7},   {22, 8},  {16, 15}, {8, 23},  {23, 24}, {33, 7},
                                    {30, 15}, {34, 23}, {7, 33},  {16, 30}, {24, 34}, {32, 31}};
    static const point hexes[] = {{16, 7},  {9, 15},  {23, 16}, {16, 23}, {25, 31},
                                  {32, 17}, {15, 33}, {28, 8},  {29, 25}};
    scatter(t, t->hex ? hexes : squares, t->hex ? COUNT(hexes) : COUNT(squares), t->hex ? 4 : 5,
            tree);
}

void trees(tile *t)
{
    static const point stands[][4] = {
        {{15, 8}, {9, 15}, {22, 16}, {16, 23}},
        {{18, 8}, {10, 14}, {20, 21}},
        {{13, 9}, {22, 15}, {13, 22}},
        {{17, 7}, {22, 16}, {9, 17}, {17, 24}},
    };
    for (int i = 0; i < 4 && stands[t->icon][i].x; i++) {
        const sprite image = tree(i, 4 * t->icon + i, false);
        stamp(t, &image, stands[t->icon][i]);
    }
}

static sprite reed(int site, int seed, bool shared)
{
    /* clang-format off */
    static const char *const cattail[] = {
        "  h  ",
        "h h  ",
        "h a b",
        "a a b",
        "b ab ",
        " bab ",
        " ccc_", NULL};
    static const char *const sedge[] = {
        "a   a",
        " a b ",
        " bab ",
        " ccc_", NULL};
    /* clang-format on */
    static const color inks[] = {0xFFA8BC60, 0xFF84A04C, 0xFF38502C, 0xFF6A4028};
    return sprite_from_text(!shared && chance(site, seed, 42) < 0.6 ? cattail : sedge, "abch",
                            inks);
}

void reeds(tile *t)
{
    static const point sites[] = {{12, 8}, {23, 14}, {14, 23}, {31, 23}};
    scatter(t, sites, COUNT(sites), 3, reed);
}

/* Never in the heart of a desert of hexes, where two icons would repeat it in rows. */
void cacti(tile *t)
{
    /* clang-format off */
    static const char *const rows[] = {
        "   ab    ",
        "   ab a  ",
        "a  ab b  ",
        "ab abbb  ",
        " bbab    ",
        "   ab __ ",
        "   ab___ ", NULL};
    /* clang-format on */
    static const color inks[] = {0xFF6CA450, 0xFF3C743C};
    const point at = {11 + (int)(chance(t->icon, 0, 43) * 10),
                      11 + (int)(chance(t->icon, 1, 43) * 10)};
    const sprite image = sprite_from_text(rows, "ab", inks);
    const bool is_chosen = t->hex ? t->sides != 63 && t->icon % 2 : t->icon % 5 == 0;
    if (is_chosen && patch_depth(t, at.x, at.y) > 7)
        stamp(t, &image, at);
}

/* The later icons of grass each have a few of one kind. Their low weights keep them rare. */
void flowers(tile *t)
{
    enum {
        FIRST_ICON = 8
    };
    /* clang-format off */
    static const char *const kinds[][6] = {
        {"l   l", "d l d", " ddd ", NULL},
        {"  l  ", "l d l", "d d d", " ddd ", NULL},
        {" p ", "pyp", " pd", " d ", NULL},
        {" p   ", "pyp  ", " p pp", " d pp", "   d ", NULL},
    };
    /* clang-format on */
    static const color petals[] = {0xFFF4F4E4, 0xFFF0D860, 0xFFE8A8B8};
    const color inks[] = {0xFF88C058, 0xFF528C3A, petals[t->icon % COUNT(petals)], 0xFFE8B838};
    const sprite image = sprite_from_text(kinds[t->icon % COUNT(kinds)], "ldpy", inks);

    for (int i = 0; t->icon >= FIRST_ICON && i < 2 + t->icon % 2; i++)
        stamp(t, &image,
              (point){4 + (int)(24 * chance(t->icon, i, 44)),
                      4 + 9 * i + (int)(5 * chance(t->icon, i, 45))});
}
