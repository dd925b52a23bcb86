/* Each layout against its published table. Every pixel of the test image says where it lies. */
#include "support.h"

#include <fellmap/internal/sheets.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_terrain_set, fell_terrain_set_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_renderer, fell_renderer_destroy)

enum {
    TILE = 8,
    HALF = TILE / 2,
    X = -1, /* An unused tile. */
};

enum {
    N = 1,
    NE = 2,
    E = 4,
    SE = 8,
    S = 16,
    SW = 32,
    W = 64,
    NW = 128,
};

typedef struct known_layout {
    const char *name;
    fell_matching matching;
    int32_t columns, rows;
    int masks[55];
    /* For a layout in quarters: outer corner, top or bottom edge, left or right edge, inner corner
     * and fill, each for the NW, NE, SW and SE quarter. */
    const fell_point (*halves)[4];
} known_layout;

/* clang-format off */
static const fell_point a2_halves[5][4] = {
    {{0, 2}, {3, 2}, {0, 5}, {3, 5}},
    {{2, 2}, {1, 2}, {2, 5}, {1, 5}},
    {{0, 4}, {3, 4}, {0, 3}, {3, 3}},
    {{2, 0}, {3, 0}, {2, 1}, {3, 1}},
    {{2, 4}, {1, 4}, {2, 3}, {1, 3}}};
static const fell_point xp_halves[5][4] = {
    {{0, 2}, {5, 2}, {0, 7}, {5, 7}},
    {{2, 2}, {3, 2}, {2, 7}, {3, 7}},
    {{0, 4}, {5, 4}, {0, 5}, {5, 5}},
    {{4, 0}, {5, 0}, {4, 1}, {5, 1}},
    {{2, 4}, {3, 4}, {2, 5}, {3, 5}}};
static const fell_point mini_halves[5][4] = {
    {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
    {{4, 0}, {5, 0}, {4, 1}, {5, 1}},
    {{2, 0}, {3, 0}, {2, 1}, {3, 1}},
    {{6, 0}, {7, 0}, {6, 1}, {7, 1}},
    {{8, 0}, {9, 0}, {8, 1}, {9, 1}}};

#define RUNNING_ORDER \
    255, 127, 253, 125, 247, 119, 245, 117, 223, 95, 221, 93, 215, 87, 213, 85, \
    31, 29, 23, 21, 124, 116, 92, 84, 241, 209, 113, 81, 199, 71, 197, 69, \
    17, 68, 28, 20, 112, 80, 193, 65, 7, 5, 16, 4, 1, 64, 0

static const known_layout layouts[] = {
    {"blob-12x4", FELL_MATCH_BLOB, 12, 4, .masks = {
        16, 20, 84, 80, 213,  92, 116,  87, 28, 125, 124, 112,
        17, 21, 85, 81,  29, 127, 253, 113, 31, 119,   X, 245,
         1,  5, 69, 65,  23, 223, 247, 209, 95, 255, 221, 241,
         0,  4, 68, 64, 117,  71, 197,  93,  7, 199, 215, 193}},
    {"blob-7x7", FELL_MATCH_BLOB, 7, 7, .masks = {
         0,   4,  92, 124, 116,  80,   0,
        16,  20,  87, 223, 241,  21,  64,
        29, 117,  85,  71, 221, 125, 112,
        31, 253, 113,  28, 127, 247, 209,
        23, 199, 213,  95, 255, 245,  81,
         5,  84,  93, 119, 215, 193,  17,
         0,   1,   7, 197,  69,  68,  65}},
    {"blob-11x5", FELL_MATCH_BLOB, 11, 5, .masks = {
        28, 124, 112, 16, 20, 116,  92,  80,  84, 221,   X,
        31, 255, 241, 17, 23, 247, 223, 209, 215, 119,   X,
         7, 199, 193,  1, 29, 253, 127, 113, 125,  93, 117,
         4,  68,  64,  0,  5, 197,  71,  65,  69,  87, 213,
         X,   X,   X,  X, 21, 245,  95,  81,  85,   X,   X}},
    {"blob-running", FELL_MATCH_BLOB, 12, 4, .masks = {X, RUNNING_ORDER}},
    {"blob-running", FELL_MATCH_BLOB, 8, 6, .masks = {RUNNING_ORDER, X}},
    {"sides-4x4", FELL_MATCH_SIDES, 4, 4, .masks = {
        4, 6, 14, 12,
        5, 7, 15, 13,
        1, 3, 11,  9,
        0, 2, 10,  8}},
    {"corners-4x4", FELL_MATCH_CORNERS, 4, 4, .masks = {
         4, 3, 14,  6,
        10, 7, 15, 13,
         1, 9, 11, 12,
         0, 2,  5,  8}},
    {"corners-5x3", FELL_MATCH_CORNERS, 5, 3, .masks = {
        2,  6,  4, 13, 11,
        3, 15, 12, 14,  7,
        1,  9,  8, 10,  5}},
    {"lpc", FELL_MATCH_CORNERS, 3, 6, .masks = {
         X, 13, 11,
         X, 14,  7,
         2,  6,  4,
         3, 15, 12,
         1,  9,  8,
        15, 15, 15}},
    {"strip", FELL_MATCH_SIDES, 32, 1, .masks = {
        0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7,
        8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 15}},
    {"single", FELL_MATCH_NONE, 1, 1, .masks = {0}},
    {"rpgmaker-a2", FELL_MATCH_BLOB, 2, 3, .halves = a2_halves},
    {"rpgmaker-xp", FELL_MATCH_BLOB, 3, 4, .halves = xp_halves},
    {"minitiles", FELL_MATCH_BLOB, 5, 1, .halves = mini_halves},
};
/* clang-format on */

/* The neighbors beside, above or below, and diagonally toward the NW, NE, SW and SE quarter. */
static const int toward[4][3] = {{W, N, NW}, {E, N, NE}, {W, S, SW}, {E, S, SE}};

static fell_status put_image(fell_terrain_set *set, fell_point size, const fell_sheet_desc *desc,
                             fell_error *err)
{
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)size.x * (size_t)size.y);
    for (int32_t i = 0; i < size.x * size.y; i++)
        pixels[i] = 0xFF000000 | (uint32_t)(i % size.x) << 12 | (uint32_t)(i / size.x);
    return fell_terrain_set_put_image(set, "Moss", FELL_GRID_SQUARE,
                                      &(fell_sheet_image){size.x, size.y, pixels}, desc, err);
}

static fell_terrain_set *moss_and_sand(const char *sisters)
{
    const fell_terrain terrains[] = {
        {.id = "Sand", .color = 0xFFFFFFFF},
        {.id = "Fern", .color = 0xFFFFFFFF},
        {.id = "Moss", .graphic = FELL_GRAPHIC_LAND, .sisters = sisters}};
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_create(NULL, NULL, &set, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(terrains); i++)
        assert_ok(fell_terrain_set_put(set, &terrains[i], NULL));
    return set;
}

/* Draws a cell of Moss that has `joined` at these neighbors, and Sand at the others. */
static void draw_middle(const fell_terrain_set *set, int neighbors, const char *joined,
                        uint32_t pixels[TILE][TILE])
{
    static const fell_point cells[] = {{1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2},
                                       {0, 2}, {0, 1}, {0, 0}, {1, 1}};
    g_autoptr(fell_map) map = NULL;
    fell_edit *edit;
    assert_ok(fell_map_create(
        NULL, &(fell_map_desc){.width = 3, .height = 3, .fill.terrain = "Sand"}, &map, NULL));
    assert_ok(fell_edit_begin(map, "paint", &edit, NULL));
    for (int i = 0; i < 9; i++) {
        const char *id = neighbors >> i & 1 ? joined : "Sand";
        uint16_t value;
        assert_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = i == 8 ? "Moss" : id},
                                   &value, NULL));
        assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN,
                                 (fell_rect){cells[i].x, cells[i].y, 1, 1}, value, NULL));
    }
    assert_ok(fell_edit_commit(edit, NULL));

    const fell_render_options options = {
        .style = FELL_STYLE_ICONS, .cell = TILE, .terrain = set, .seed = (uint32_t)neighbors};
    g_autoptr(fell_renderer) renderer = NULL;
    assert_ok(fell_renderer_create(NULL, fell_map_view(map), &options, &renderer, NULL));
    assert_ok(fell_renderer_draw(renderer, (fell_rect){TILE, TILE, TILE, TILE}, (uint32_t *)pixels,
                                 TILE, NULL));
}

static bool has(int neighbors, int bits)
{
    return (neighbors & bits) == bits;
}

/* The mask of the tile that a quarter of the middle cell shows. */
static int expected_mask(const known_layout *layout, int around, int quarter)
{
    if (layout->matching == FELL_MATCH_NONE)
        return 0;
    if (layout->matching == FELL_MATCH_SIDES)
        return has(around, N) + 2 * has(around, E) + 4 * has(around, S) + 8 * has(around, W);
    if (layout->matching == FELL_MATCH_BLOB) {
        for (int i = 0; i < 4; i++)
            if (!has(around, toward[i][0] | toward[i][1]))
                around &= ~toward[i][2];
        return around;
    }

    /* The cells at the point's NE, SE, SW and NW. The middle one needs no bits. */
    static const int cells[4][4] = {{N, 0, W, NW}, {NE, E, 0, N}, {0, S, SW, W}, {E, SE, S, 0}};
    int mask = 0;
    for (int i = 0; i < 4; i++)
        mask |= has(around, cells[quarter][i]) << i;

    /* LPC has no tiles for two opposite corners, so each comes from its own. */
    static const int middle[4] = {2, 4, 1, 8};
    return strcmp(layout->name, "lpc") == 0 && (mask == 5 || mask == 10) ? middle[quarter] : mask;
}

static int expected_piece(int around, int quarter)
{
    const int *bits = toward[quarter];
    if (has(around, bits[0] | bits[1]))
        return has(around, bits[2]) ? 4 : 3;
    return has(around, bits[0]) + 2 * has(around, bits[1]);
}

/* Where a pixel would lie if the layout had the image to itself. */
static fell_point source_of(uint32_t pixel, const fell_sheet_desc *desc)
{
    const int32_t pitch = TILE + desc->spacing;
    const fell_point at = {(int32_t)(pixel >> 12 & 0xFFF) - desc->margin,
                           (int32_t)(pixel & 0xFFF) - desc->margin};
    require(at.x % pitch < TILE && at.y % pitch < TILE);
    return (fell_point){(at.x / pitch - desc->at.x) * TILE + at.x % pitch,
                        (at.y / pitch - desc->at.y) * TILE + at.y % pitch};
}

static bool is_right_pixel(const known_layout *layout, int around, fell_point pixel,
                           fell_point from)
{
    const int quarter = pixel.x / HALF + 2 * (pixel.y / HALF);
    if (layout->halves) {
        const fell_point half = layout->halves[expected_piece(around, quarter)][quarter];
        return from.x == half.x * HALF + pixel.x % HALF && from.y == half.y * HALF + pixel.y % HALF;
    }

    const int shift = layout->matching == FELL_MATCH_CORNERS ? HALF : 0;
    return from.x % TILE == (pixel.x + shift) % TILE && from.y % TILE == (pixel.y + shift) % TILE &&
           from.x / TILE < layout->columns && from.y / TILE < layout->rows &&
           layout->masks[from.y / TILE * layout->columns + from.x / TILE] ==
               expected_mask(layout, around, quarter);
}

static void assert_all_neighborhoods(const known_layout *layout, fell_sheet_desc desc,
                                     fell_point image_size, const char *joined)
{
    g_autoptr(fell_terrain_set) set = moss_and_sand("Fern");
    fell_error err;
    desc.layout = desc.layout ? desc.layout : layout->name;
    if (put_image(set, image_size, &desc, &err) != FELL_OK)
        fail_msg("%s: %s", layout->name, err.message);

    for (int around = 0; around < 256; around++) {
        uint32_t pixels[TILE][TILE];
        draw_middle(set, around, joined, pixels);
        for (fell_point at = {0, 0}; at.y < TILE; at.y++)
            for (at.x = 0; at.x < TILE; at.x++)
                if (!is_right_pixel(layout, around, at, source_of(pixels[at.y][at.x], &desc)))
                    fail_msg("%s, neighbors %d, pixel %d,%d", layout->name, around, at.x, at.y);
    }
}

static fell_point size_of(const known_layout *layout)
{
    return (fell_point){layout->columns * TILE, layout->rows * TILE};
}

static const known_layout *layout_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (strcmp(layouts[i].name, name) == 0)
            return &layouts[i];
    return NULL;
}

TEST(all_neighborhoods_give_the_tile_of_the_table)
{
    for (size_t i = 0; fell_layout_name(i); i++)
        assert_non_null(layout_named(fell_layout_name(i)));
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        assert_all_neighborhoods(&layouts[i], (fell_sheet_desc){0}, size_of(&layouts[i]), "Moss");
}

TEST(a_sister_joins_in_every_layout)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        assert_all_neighborhoods(&layouts[i], (fell_sheet_desc){0}, size_of(&layouts[i]), "Fern");
}

TEST(margins_and_spacing_are_skipped)
{
    for (const known_layout *at = layouts; at < layouts + G_N_ELEMENTS(layouts); at++) {
        const fell_point size = {at->columns * (TILE + 3) + 1, at->rows * (TILE + 3) + 1};
        assert_all_neighborhoods(at, (fell_sheet_desc){.margin = 2, .spacing = 3}, size, "Moss");
    }
}

TEST(a_layout_may_lie_anywhere_in_an_atlas)
{
    const fell_sheet_desc desc = {.tile_size = {TILE, TILE}, .at = {5, 2}};
    for (const known_layout *at = layouts; at < layouts + G_N_ELEMENTS(layouts); at++)
        assert_all_neighborhoods(at, desc, (fell_point){(5 + at->columns) * TILE, 9 * TILE},
                                 "Moss");
}

TEST(a_table_of_ones_own)
{
    /* A bare 3x3 box lacks the other seven masks, which are made from its quarters. */
    g_autoptr(fell_terrain_set) set = moss_and_sand("");
    const fell_sheet_desc box = {"sides", .table = "6 14 12 / 7 15 13 / 3 11 9"};
    assert_ok(put_image(set, (fell_point){3 * TILE, 3 * TILE}, &box, NULL));
    uint32_t pixels[TILE][TILE];
    draw_middle(set, 0, "Moss", pixels);
    assert_int_equal(pixels[0][0], 0xFF000000);
    assert_int_equal(pixels[TILE - 1][TILE - 1], 0xFF017017);

    const known_layout rising = {"corners", FELL_MATCH_CORNERS, 5, 3,
                                 .masks = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    const fell_sheet_desc desc = {.table = "1,2,3,4,5\r\n6 7 8 9 10 / 11 12 13 14 15*0.5"};
    assert_all_neighborhoods(&rising, desc, size_of(&rising), "Moss");
}

TEST(bad_descriptions_are_refused)
{
    static const struct {
        fell_sheet_desc desc;
        const char *cause;
    } cases[] = {
        {{.layout = "blub"}, "no layout"},
        {{.layout = "blob"}, "needs a table"},
        {{.layout = "blob-7x7"}, "does not divide"},
        {{"sides", .table = "0 16"}, "'16'"},
        {{"sides", .table = "15*1001"}, "weight up to 1000"},
        {{"sides", .table = "99999999999999999999"}, "mask from 0 to 15"},
        {{"sides", .table = " / "}, "is empty"},
        {{"corners", .table = "15"}, "no tile for mask 1"},
        {{"quarters", .table = "11 15"}, "half tile"},
        {{"single", .variants = "1,x"}, "variants are"},
        {{"single", .margin = -1}, "0 to 4096"},
        {{"single", .spacing = INT32_MAX}, "0 to 4096"},
        {{"single", .tile_size = {8, 0}}, "a width and a height"},
        {{"single", .tile_size = {8, 8}, .at = {4096, 4096}}, "no room"},
        {{"single", .tile_size = {8, 8}, .margin = 4096}, "no room"},
        {{"minitiles", .tile_size = {5, 5}}, "even size"},
        {{"strip", .variants = "1,1"}, "a strip has no"},
    };
    g_autoptr(fell_terrain_set) set = moss_and_sand("");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fell_error err;
        require(put_image(set, (fell_point){32, 32}, &cases[i].desc, &err) != FELL_OK);
        assert_contains(err.message, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_neighborhoods_give_the_tile_of_the_table),
        cmocka_unit_test(a_sister_joins_in_every_layout),
        cmocka_unit_test(margins_and_spacing_are_skipped),
        cmocka_unit_test(a_layout_may_lie_anywhere_in_an_atlas),
        cmocka_unit_test(a_table_of_ones_own),
        cmocka_unit_test(bad_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
