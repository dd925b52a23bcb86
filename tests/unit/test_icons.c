/* The choice of icons, against the lists in Empire Deluxe's manual. */
#include "support.h"

/* Rows of letters: w, s, l, r, o and e are the six types, u is Unexplored and x is unknown. */
typedef struct icon_case {
    int32_t side;
    char cells[64];
} icon_case;

static bool look(void *user, fell_point cell, fell_palette_entry *entry)
{
    static const char *const ids[] = {"w", "s", "l", "r", "o", "e", "Unexplored", "x"};
    static const char letters[] = "wslroeux";
    const icon_case *map = user;
    if (MIN(cell.x, cell.y) < 0 || MAX(cell.x, cell.y) >= map->side)
        return false;
    *entry = (fell_palette_entry){
        .terrain = ids[strchr(letters, map->cells[cell.y * map->side + cell.x]) - letters]};
    return true;
}

static fell_terrain_set *make_set(void)
{
    const fell_terrain terrains[] = {
        {"w", .graphic = FELL_GRAPHIC_WATER},
        {"s", .graphic = FELL_GRAPHIC_SHALLOW},
        {"l", .graphic = FELL_GRAPHIC_LAND},
        {"r", .graphic = FELL_GRAPHIC_RIVER, .sisters = "s, w"},
        {"o", .graphic = FELL_GRAPHIC_OTHER, .icon_count = 5},
        {"e", .graphic = FELL_GRAPHIC_EDGE},
    };
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_create(NULL, NULL, &set, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(terrains); i++)
        assert_ok(fell_terrain_set_put(set, &terrains[i], NULL));
    return set;
}

/* One bit for each icon that some seed gives. */
static uint64_t choices(icon_case map, fell_grid grid, fell_point cell, int32_t first)
{
    fell_terrain_set *set = make_set();
    const fell_terrain *terrain =
        fell_terrain_set_find(set, (char[]){map.cells[cell.y * map.side + cell.x], '\0'});
    uint64_t seen = 0;
    for (uint32_t seed = 0; seed < 64; seed++) {
        const int32_t icon =
            fell_icon_choose(
                set, terrain,
                &(fell_surroundings){
                    .grid = grid, .cell = cell, .seed = seed, .look = look, .user = &map}) -
            first;
        require(icon >= 0 && icon < 64);
        seen |= UINT64_C(1) << icon;
    }
    fell_terrain_set_destroy(set);
    return seen;
}

TEST(all_16_masks_of_each_type)
{
    static const char *const exits[16] = {"",  "N",  "E",  "NE",  "S",  "NS",  "ES",  "NES",
                                          "W", "NW", "EW", "NEW", "SW", "NSW", "ESW", "NESW"};
    static const char sides[] = "NWxES"; /* At the odd places of three rows of three. */
    static const int places[] = {1, 3, 4, 5, 7};
    for (const char *type = "wslr"; *type; type++) {
        for (int32_t pair = 0; pair < 16; pair++) {
            icon_case map = {3, "xxxxxxxxx"};
            map.cells[0] = map.cells[4] = *type; /* A diagonal plays no part. */
            for (const char *side = exits[pair]; *side; side++)
                map.cells[places[strchr(sides, *side) - sides]] = *type;
            assert_int_equal(choices(map, FELL_GRID_SQUARE, (fell_point){1, 1}, 2 * pair), 3);
        }
    }
}

TEST(all_64_hex_masks_in_both_parities)
{
    static const fell_point steps[2][6] = {{{0, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}},
                                           {{0, -1}, {1, -1}, {1, 0}, {0, 1}, {-1, 0}, {-1, -1}}};
    for (int32_t x = 1; x <= 2; x++) {
        for (int32_t mask = 0; mask < 64; mask++) {
            icon_case map = {4, "xxxxxxxxxxxxxxxx"};
            map.cells[4 + x] = 'l';
            for (int side = 0; side < 6; side++)
                map.cells[(1 + steps[x & 1][side].y) * 4 + x + steps[x & 1][side].x] =
                    mask >> side & 1 ? 'l' : 'x';
            assert_int_equal(choices(map, FELL_GRID_HEX, (fell_point){x, 1}, 2 * mask), 3);
        }
    }
}

TEST(sisters_go_one_way_and_the_unknown_joins)
{
    const icon_case map = {4, "xxxxxrwxxxuxxxxl"};
    assert_int_equal(choices(map, FELL_GRID_SQUARE, (fell_point){1, 1}, 2 * 2), 3);
    assert_int_equal(choices(map, FELL_GRID_SQUARE, (fell_point){2, 1}, 2 * 4), 3);
    assert_int_equal(choices(map, FELL_GRID_SQUARE, (fell_point){3, 3}, 2 * (2 + 4)), 3);
    assert_int_equal(choices((icon_case){1, "o"}, FELL_GRID_SQUARE, (fell_point){0, 0}, 0), 31);
}

TEST(all_30_edge_icons)
{
    /* The touched cell, its flank to the east or north, and that to the west or south. Numbers are
     * the manual's. */
    static const struct {
        const char *cells;
        int32_t icons[4][2]; /* For the north, south, west and east sides. */
    } cases[] = {
        {"wws", {{2, 3}, {4, 5}, {17, 18}, {19, 20}}},
        {"lwl", {{6, 7}, {8, 9}, {21, 22}, {23, 24}}},
        {"slw", {{10, 10}, {12, 12}, {25, 25}, {27, 27}}},
        {"wwo", {{11, 11}, {13, 13}, {26, 26}, {28, 28}}},
        {"wrl", {{14, 14}, {15, 15}, {29, 29}, {30, 30}}},
    };
    static const fell_point frames[] = {{2, 0}, {2, 4}, {0, 2}, {4, 2}};
    static const int places[4][3] = {{7, 8, 6}, {17, 18, 16}, {11, 6, 16}, {13, 8, 18}};
    const icon_case framed = {5, "eeeeeewwweewwweewwweeeeee"};
    uint64_t seen = choices(framed, FELL_GRID_SQUARE, (fell_point){0, 0}, -1);
    assert_int_equal(seen, 1 << 1 | 1 << 16);
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(cases); i++) {
        icon_case map = framed;
        for (int j = 0; j < 3; j++)
            map.cells[places[i % 4][j]] = cases[i / 4].cells[j];
        const int32_t *expected = cases[i / 4].icons[i % 4];
        const uint64_t found = choices(map, FELL_GRID_SQUARE, frames[i % 4], -1);
        assert_int_equal(found, UINT64_C(1) << expected[0] | UINT64_C(1) << expected[1]);
        seen |= found;
    }
    assert_int_equal(seen, (UINT64_C(1) << 31) - 2);
}

TEST(a_block_painted_in_any_order_gives_one_picture)
{
    fell_terrain_set *set = make_set();
    uint32_t icons[32];
    for (uint32_t i = 0; i < 32; i++)
        icons[i] = 0xFF000000 | i;
    assert_ok(fell_terrain_set_put_sheet(
        set, "l", FELL_GRID_SQUARE,
        &(fell_icon_sheet){.width = 1, .height = 1, .count = 32, .pixels = icons}, NULL));
    uint32_t first[24 * 24];
    int orders = 0;
    for (int order = 0; order < 256; order++) {
        if ((1 << (order & 3) | 1 << (order >> 2 & 3) | 1 << (order >> 4 & 3) |
             1 << (order >> 6)) != 15)
            continue;
        fell_map *map;
        fell_renderer *renderer;
        uint32_t pixels[24 * 24];
        assert_ok(fell_map_create(
            NULL, &(fell_map_desc){.width = 4, .height = 4, .fill = {.terrain = "w"}}, &map, NULL));
        for (int shift = 0; shift < 8; shift += 2) {
            fell_edit *edit;
            uint16_t land;
            assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
            assert_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "l"}, &land, NULL));
            assert_ok(fell_edit_fill(
                edit, FELL_PLANE_TERRAIN,
                (fell_rect){1 + (order >> shift & 1), 1 + (order >> shift >> 1 & 1), 1, 1}, land,
                NULL));
            assert_ok(fell_edit_commit(edit, NULL));
        }
        assert_ok(fell_renderer_create(NULL, fell_map_view(map),
                                       &(fell_render_options){FELL_STYLE_ICONS, 6, .terrain = set},
                                       &renderer, NULL));
        assert_ok(fell_renderer_draw(renderer, fell_renderer_bounds(renderer),
                                     orders++ ? pixels : first, 24, NULL));
        assert_true(orders == 1 || memcmp(pixels, first, sizeof first) == 0);
        assert_int_equal(first[6 * 24 + 6] >> 1, 0x7F800000 | (2 + 4));
        fell_renderer_destroy(renderer);
        fell_map_destroy(map);
    }
    assert_int_equal(orders, 24);
    fell_terrain_set_destroy(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_16_masks_of_each_type),
        cmocka_unit_test(all_64_hex_masks_in_both_parities),
        cmocka_unit_test(sisters_go_one_way_and_the_unknown_joins),
        cmocka_unit_test(all_30_edge_icons),
        cmocka_unit_test(a_block_painted_in_any_order_gives_one_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
