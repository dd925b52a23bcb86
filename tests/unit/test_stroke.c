/* Lines, strokes and clips, against the whole-map operations that they must agree with. */
#include "support.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/stroke.h>

static fell_entry_text code_at(const fell_view *view, fell_point cell)
{
    uint16_t value;
    assert_ok(
        fell_view_read(view, FELL_PLANE_TERRAIN, fell_rect_between(cell, cell), &value, 1, NULL));
    const fell_palette_entry entry = fell_view_palette_entry(view, value);
    return fell_entry_join(&entry);
}

static fell_map *grass(fell_grid grid, int32_t width, int32_t height)
{
    fell_map *map;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){grid, width, height, .fill.terrain = "Gg"},
                              &map, NULL));
    return map;
}

static void stroke(fell_map *map, fell_stroke options)
{
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_stroke(NULL, edit, &options, NULL, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
}

static fell_stroke dab(const char *terrain, const char *overlay, fell_point cell)
{
    return (fell_stroke){{.bounds = fell_rect_between(cell, cell)},
                         .brush.entry = {terrain, overlay, .texture = ""}};
}

static bool find(const fell_view *view, const char *code, fell_point *cell)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    for (int32_t i = 0; i < all.width * all.height; i++) {
        *cell = (fell_point){i % all.width, i / all.width};
        if (strcmp(code_at(view, *cell).text, code) == 0)
            return true;
    }
    return false;
}

TEST(a_line_is_a_shortest_way_near_the_straight_one)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 400; round++) {
        const fell_grid grid = (fell_grid)(round % 2);
        const fell_point from = {pick(random, -40, 40), pick(random, -40, 40)};
        const fell_point to = {pick(random, -40, 40), pick(random, -40, 40)};
        fell_point cell = from;
        for (int64_t left = fell_grid_distance(grid, from, to); left > 0; left--) {
            const fell_point next = fell_step_along(grid, from, to, cell);
            assert_int_equal(fell_grid_distance(grid, cell, next), 1);
            cell = next;
            const int64_t dx = to.x - from.x;
            const int64_t dy = to.y - from.y;
            const int64_t area = (cell.x - from.x) * dy - (cell.y - from.y) * dx;
            assert_true(area * area <= 2 * (dx * dx + dy * dy));
        }
        assert_int_equal(fell_grid_distance(grid, cell, to), 0);
    }
}

TEST(mirrored_strokes_leave_nothing_for_a_symmetry_to_do)
{
    static const struct {
        fell_grid grid;
        int32_t width;
        fell_symmetry symmetry;
    } cases[] = {
        {FELL_GRID_HEX, 15, {.horizontal = true}},
        {FELL_GRID_HEX, 15, {.vertical = true}},
        {FELL_GRID_HEX, 16, {.parts = 2}},
        {FELL_GRID_HEX, 15, {.parts = 3}},
        {FELL_GRID_HEX, 15, {.parts = 6}},
        {FELL_GRID_SQUARE, 14, {.parts = 4}},
        {FELL_GRID_SQUARE, 9, {true, .vertical = true}},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(fell_map) map = grass(cases[i].grid, cases[i].width, 14);
        for (int round = 0; round < 12; round++) {
            fell_stroke options =
                dab(round % 2 ? "Ww" : "Hh", "",
                    (fell_point){pick(random, 0, cases[i].width - 1), pick(random, 0, 13)});
            options.symmetry = cases[i].symmetry;
            stroke(map, options);
        }
        fell_edit *edit;
        assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
        assert_ok(fell_edit_symmetry(NULL, edit, &cases[i].symmetry, NULL));
        g_autofree uint16_t *before = read_plane(fell_map_view(map), FELL_PLANE_TERRAIN);
        g_autofree uint16_t *after = read_plane(fell_edit_view(edit), FELL_PLANE_TERRAIN);
        assert_memory_equal(before, after, (size_t)cases[i].width * 14 * sizeof *after);
        fell_point cell;
        assert_true(find(fell_map_view(map), "Ww", &cell));
    }
}

TEST(a_mirrored_bridge_leans_the_other_way)
{
    g_autoptr(fell_map) map = grass(FELL_GRID_HEX, 9, 5);
    fell_stroke options = dab("Ww", "Bw/", (fell_point){1, 2});
    options.symmetry.horizontal = true;
    stroke(map, options);
    assert_string_equal(code_at(fell_map_view(map), (fell_point){1, 2}).text, "Ww^Bw/");
    assert_string_equal(code_at(fell_map_view(map), (fell_point){7, 2}).text, "Ww^Bw\\");
}

TEST(a_stroke_stays_within_its_bounds_and_the_map)
{
    g_autoptr(fell_map) map = grass(FELL_GRID_SQUARE, 4, 1);
    fell_stroke options = dab("Ww", "", (fell_point){0, 0});
    options.shape.bounds = (fell_rect){-5, -5, 8, 20};
    options.within = &(fell_cell_set){.bounds = {1, 0, 3, 1}};
    stroke(map, options);
    for (int32_t x = 0; x < 4; x++)
        assert_string_equal(code_at(fell_map_view(map), (fell_point){x, 0}).text,
                            x % 3 ? "Ww" : "Gg");
}

static bool is_in_even_row(const void *data G_GNUC_UNUSED, fell_point cell)
{
    return cell.y % 2 == 0;
}

/* A clip is turned at random. A whole map that is turned alike must hold the same figure. */
TEST(a_clip_turns_as_a_map_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 60; round++) {
        const fell_grid grid = (fell_grid)(round % 2);
        const fell_rect box = {pick(random, 1, 2), 2, 3, 3};
        g_autoptr(fell_map) source = grass(grid, 7, 7);
        char names[9][8];
        for (int i = 0; i < 9; i++) {
            g_snprintf(names[i], sizeof names[i], "T%d", i);
            stroke(source, dab(names[i], "", (fell_point){box.x + i % 3, box.y + i / 3}));
        }
        fell_clip *clip;
        assert_ok(fell_clip_create(NULL, fell_map_view(source),
                                   &(fell_cell_set){box, .has = is_in_even_row}, &clip, NULL));
        for (int turn = 0; turn < 2; turn++) {
            const fell_flip flip = (fell_flip)pick(random, 0, 2);
            const int sides = pick(random, -2, 2);
            fell_clip_turn(clip, flip, sides);
            fell_edit *edit;
            assert_ok(fell_edit_begin(source, NULL, &edit, NULL));
            assert_ok(fell_edit_reshape(
                NULL, edit, &(fell_reshaping){flip, .degrees = sides * 360 / fell_grid_sides(grid)},
                NULL));
            assert_ok(fell_edit_commit(edit, NULL));
        }
        g_autoptr(fell_map) target = grass(grid, 12, 12);
        const fell_point at = {pick(random, 5, 6), 5};
        stroke(target, (fell_stroke){.clip = clip, .at = at});
        fell_point middle = {0};
        assert_true(find(fell_map_view(source), "T4", &middle));
        for (int i = 0; i < 9; i++) {
            fell_point laid = {0};
            fell_point turned = {0};
            assert_int_equal(find(fell_map_view(target), names[i], &laid), i / 3 != 1);
            if (i / 3 == 1)
                continue;
            assert_true(find(fell_map_view(source), names[i], &turned));
            assert_true(fell_rect_has_point(fell_clip_bounds(clip, at), laid));
            assert_int_equal(laid.x - at.x, turned.x - middle.x);
            /* In half rows, since odd columns of hexes sit higher. */
            const int lift = grid == FELL_GRID_HEX;
            assert_int_equal(2 * (laid.y - at.y) - lift * (laid.x % 2 - at.x % 2),
                             2 * (turned.y - middle.y) - lift * (turned.x % 2 - middle.x % 2));
        }
        fell_clip_destroy(clip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_a_shortest_way_near_the_straight_one),
        cmocka_unit_test(mirrored_strokes_leave_nothing_for_a_symmetry_to_do),
        cmocka_unit_test(a_mirrored_bridge_leans_the_other_way),
        cmocka_unit_test(a_stroke_stays_within_its_bounds_and_the_map),
        cmocka_unit_test(a_clip_turns_as_a_map_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
