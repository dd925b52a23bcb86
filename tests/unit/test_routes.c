/* Found routes, their bridges and tunnels, and built worlds that are reshaped and merged. */
#include "water_support.h"

#include <fellmap/internal/landscaping.h>
#include <fellmap/internal/stroke.h>

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_inventory, fell_inventory_destroy)

enum {
    WIDTH = 200,
    HEIGHT = 170,
    WATER_LOCKS = FELL_LOCK_RIVER | FELL_LOCK_SHORE,
};

static fell_map *country(GRand *random)
{
    fell_map *map = hilly_land(random, WIDTH, HEIGHT, 3, 1);
    give_sea(map, FELL_SEA_CONNECTED);
    carry_out(map, &(fell_order){FELL_TOOL_RIVERS, .catchment = 250});
    return map;
}

static fell_order random_route(GRand *random, fell_point ends[2])
{
    const bool is_road = chance(random, 50);
    ends[0] = (fell_point){pick(random, 0, WIDTH - 2), pick(random, 0, HEIGHT - 2)};
    ends[1] = (fell_point){pick(random, MAX(ends->x - 60, 0), MIN(ends->x + 60, WIDTH - 2)),
                           pick(random, MAX(ends->y - 60, 0), MIN(ends->y + 60, HEIGHT - 2))};
    return (fell_order){FELL_TOOL_ROUTE,
                        .points = ends,
                        .point_count = 2,
                        .kind = is_road ? "road" : "track",
                        .grade = is_road ? 1000 : 300,
                        .follows_land = true};
}

static fell_outcome quote(fell_map *map, const fell_order *order)
{
    fell_edit *edit;
    fell_outcome outcome;
    const fell_status status = fell_land_plan(NULL, map, order, &edit, &outcome, NULL);
    require(status == FELL_OK || status == FELL_ERROR_REFUSED);
    fell_edit_abort(edit);
    return outcome;
}

static void note_mark(void *marks, const fell_waymark *mark)
{
    g_array_append_vals(marks, mark, 1);
}

/* Returns how many of its tiles are on bridges and in tunnels. */
static size_t assert_sound(const fell_view *view, const fell_route *route)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(fell_waymark));
    assert_ok(fell_view_profile(NULL, view, route, note_mark, list, NULL));
    const fell_waymark *marks = (const fell_waymark *)(void *)list->data;
    size_t count = 0;
    for (guint i = 0; i < list->len; i++) {
        const fell_waymark *m = &marks[i];
        count += m->support != FELL_SUPPORT_GROUND;
        if (m->support == FELL_SUPPORT_TUNNEL)
            require(m->original - m->way >= 5.7);
        else if (m->water > 0)
            require(m->support == FELL_SUPPORT_BRIDGE &&
                    m->way - m->water >= (m->water == 32 ? 1 : 0.7));

        /* Rounding, and a crossing that stays as it is, may add a few steps. */
        const fell_waymark *back = &marks[i < 8 ? 0 : i - 8];
        require(fabs(m->way - back->way) <=
                (m->distance - back->distance) * route->grade / 1e4 + 0.9);
    }
    return count;
}

static void assert_water_left_alone(const field *was, const fell_view *view)
{
    g_auto(field) now = field_of(view);
    for (int32_t at = 0; at < now.count; at++)
        require(now.water[at] == was->water[at] &&
                (now.heights[at] == was->heights[at] || !(was->marks[at] & WATER_LOCKS)));
}

TEST(found_routes_are_sound_and_never_dearer_than_the_straight_line)
{
    size_t built = 0;
    size_t structure_tiles = 0;
    for (guint32 seed = 0; seed < 4; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(fell_map) map = country(random);
        const fell_view *view = fell_map_view(map);
        for (int i = 0; i < 8; i++) {
            fell_point ends[2];
            fell_order order = random_route(random, ends);
            g_auto(field) was = field_of(view);
            g_autofree char *before = fingerprint(view);
            const fell_outcome straight = quote(map, &order);
            order.finds_line = true;
            const fell_outcome found = try_order(map, &order);
            require(straight.refusal || (!found.refusal && found.price <= straight.price));
            if (found.refusal)
                continue;

            built++;
            assert_legal(view);
            assert_water_left_alone(&was, view);
            size_t count;
            g_autoptr(fell_inventory) inventory = NULL;
            assert_ok(fell_inventory_create(NULL, view, &inventory, NULL));
            const fell_route *routes = fell_inventory_routes(inventory, &count);
            structure_tiles += assert_sound(view, &routes[count - 1]);
            require(fell_point_equal(routes[count - 1].tiles[0], ends[0]));
            require(
                fell_point_equal(routes[count - 1].tiles[routes[count - 1].count - 1], ends[1]));

            assert_ok(fell_map_undo(map, NULL));
            g_autofree char *undone = fingerprint(view);
            assert_string_equal(before, undone);
            assert_ok(fell_map_redo(map, NULL));
        }
    }
    assert_in_range(built, 14, 32);
    assert_in_range(structure_tiles, 30, 10000);
}

static void build_at_random(GRand *random, fell_map *map, int routes)
{
    for (int i = 0; i < routes; i++) {
        fell_point ends[2];
        fell_order order = random_route(random, ends);
        order.builds_structures = true;
        try_order(map, &order);
        random_route(random, ends);
        try_order(map, &(fell_order){FELL_TOOL_PLACE, .points = ends, .point_count = 1, .radius = 1,
                                     .kind = i % 2 ? "tree" : "house",
                                     .triangles = (unsigned)pick(random, 0, 15)});
        try_order(map, &(fell_order){FELL_TOOL_LOCK, .points = ends + 1, .point_count = 1});
    }
}

static void reshape(fell_map *map, fell_reshaping how)
{
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_land_reshape(NULL, edit, &how, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
}

static size_t assert_routes_lie_on_their_tiles(const fell_view *view)
{
    size_t count;
    size_t structures = 0;
    g_autoptr(fell_inventory) inventory = NULL;
    g_autofree uint16_t *objects = read_plane(view, FELL_PLANE_OBJECTS);
    assert_ok(fell_inventory_create(NULL, view, &inventory, NULL));
    for (const fell_route *route = fell_inventory_routes(inventory, &count); count > 0;
         count--, route++) {
        structures += route->structure_count;
        for (fell_route_step step = {0}; fell_route_next(route, &step);) {
            const uint16_t value =
                objects[step.tile.y * fell_view_bounds(view, FELL_PLANE_OBJECTS).width +
                        step.tile.x];
            require(step.support ||
                    g_strv_contains((const char *[]){"road", "track", NULL},
                                    fell_inventory_objects(inventory, value).whole));
        }
    }
    return structures;
}

TEST(there_and_back_gives_the_same_world)
{
    size_t structures = 0;
    for (guint32 seed = 0; seed < 4; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(fell_map) map = country(random);
        const fell_view *view = fell_map_view(map);
        build_at_random(random, map, 8);
        g_autofree char *start = fingerprint(view);
        const fell_margins by = {pick(random, 0, 300), pick(random, 0, 9), pick(random, 0, 9),
                                 pick(random, 0, 300)};
        const fell_reshaping pairs[][2] = {
            {{.flip = FELL_FLIP_HORIZONTAL}, {.flip = FELL_FLIP_HORIZONTAL}},
            {{.flip = FELL_FLIP_VERTICAL}, {.flip = FELL_FLIP_VERTICAL}},
            {{.degrees = 90}, {.degrees = 270}},
            {{.margins = by}, {.margins = {-by.left, -by.top, -by.right, -by.bottom}}},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
            reshape(map, pairs[i][0]);
            assert_legal(view);
            structures += assert_routes_lie_on_their_tiles(view);
            g_autofree char *there = fingerprint(view);
            reshape(map, pairs[i][1]);
            g_autofree char *back = fingerprint(view);
            assert_string_not_equal(start, there);
            assert_string_equal(start, back);
        }

        reshape(map, (fell_reshaping){.margins = {-40, -20, -25, -15}});
        assert_legal(view);
        assert_routes_lie_on_their_tiles(view);
        carry_out(map, &(fell_order){FELL_TOOL_SCALE, .z_scale = 0.37});
        assert_legal(view);
        assert_ok(fell_map_undo(map, NULL));
        assert_ok(fell_map_undo(map, NULL));
        g_autofree char *undone = fingerprint(view);
        assert_string_equal(start, undone);
    }
    require(structures > 20);
}

TEST(a_triangle_turns_with_its_tile)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(fell_map) map = hilly_land(random, WIDTH, HEIGHT, 3, 1);
    carry_out(map, &(fell_order){FELL_TOOL_PLACE, .area = {5, 7, 1, 1}, .kind = "tree",
                                 .triangles = 1 << FELL_TRIANGLE_EAST});
    reshape(map, (fell_reshaping){.flip = FELL_FLIP_HORIZONTAL, .degrees = 90});

    uint16_t value;
    g_autoptr(fell_inventory) inventory = NULL;
    assert_ok(fell_inventory_create(NULL, fell_map_view(map), &inventory, NULL));
    assert_ok(fell_view_read(fell_map_view(map), FELL_PLANE_OBJECTS,
                             (fell_rect){HEIGHT - 2 - 7, WIDTH - 2 - 5, 1, 1}, &value, 1, NULL));
    assert_string_equal(fell_inventory_objects(inventory, value).triangles[FELL_TRIANGLE_NORTH],
                        "tree");
}

static fell_map *changed_copy(GRand *random, const fell_map *base)
{
    fell_map *map;
    assert_ok(fell_view_copy(NULL, fell_map_view(base), &map, NULL));
    build_at_random(random, map, 2);
    for (int i = 0; i < 4; i++) {
        fell_point ends[2];
        random_route(random, ends);
        try_order(map, &(fell_order){i % 2 ? FELL_TOOL_RAISE : FELL_TOOL_LOWER, .points = ends,
                                     .point_count = 1, .radius = 4, .amount = 150});
    }
    return map;
}

static void assert_merged_heights(const fell_map *base, const fell_map *winner,
                                  const fell_map *loser, const fell_map *merged, bool is_clean)
{
    g_auto(field) was = field_of(fell_map_view(base));
    g_auto(field) won = field_of(fell_map_view(winner));
    g_auto(field) lost = field_of(fell_map_view(loser));
    g_auto(field) now = field_of(fell_map_view(merged));
    for (int32_t at = 0; at < now.count; at++) {
        const bool is_won = won.heights[at] != was.heights[at];
        require(now.heights[at] == (is_won ? won : lost).heights[at] ||
                (!is_clean && now.heights[at] == won.heights[at]));
        if (is_clean && lost.heights[at] != was.heights[at])
            assert_int_equal(now.heights[at], lost.heights[at]);
    }
}

TEST(a_merge_keeps_the_preferred_side_whole_and_the_other_unless_it_conflicts)
{
    int clean = 0;
    for (guint32 seed = 0; seed < 16; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(fell_map) base = country(random);
        build_at_random(random, base, 2);
        g_autoptr(fell_map) ours = changed_copy(random, base);
        g_autoptr(fell_map) theirs = changed_copy(random, base);
        g_autoptr(fell_map) merged = NULL;
        uint64_t conflicts;
        assert_ok(fell_view_merge(NULL, fell_map_view(base), fell_map_view(ours),
                                  fell_map_view(theirs), seed % 2, &merged, &conflicts, NULL));
        assert_legal(fell_map_view(merged));
        assert_routes_lie_on_their_tiles(fell_map_view(merged));
        assert_merged_heights(base, seed % 2 ? theirs : ours, seed % 2 ? ours : theirs, merged,
                              conflicts == 0);
        clean += conflicts == 0;

        /* Against a side that only grew, nothing conflicts, and nothing else differs. */
        g_autoptr(fell_map) grown = NULL;
        g_autoptr(fell_map) shifted = NULL;
        fell_difference difference;
        assert_ok(fell_view_copy(NULL, fell_map_view(base), &grown, NULL));
        reshape(grown, (fell_reshaping){.margins = {7, 3, 0, 0}});
        assert_ok(fell_view_merge(NULL, fell_map_view(base), fell_map_view(ours),
                                  fell_map_view(grown), false, &shifted, &conflicts, NULL));
        assert_ok(fell_view_diff(NULL, fell_map_view(ours), fell_map_view(shifted), NULL,
                                 &difference, NULL));
        require(difference.offset.x == 7 && difference.offset.y[0] == 3);
        assert_int_equal(difference.land + difference.changed + difference.routes_added +
                             difference.routes_removed,
                         0);
    }
    require(clean >= 3 && clean <= 13);
}

TEST(a_turned_clip_brings_its_heights)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(fell_map) map = hilly_land(random, WIDTH, HEIGHT, 9, 1);
    carry_out(map, &(fell_order){FELL_TOOL_RAISE, .area = {0, 0, 40, 40}, .amount = 900});
    g_auto(field) was = field_of(fell_map_view(map));
    fell_clip *clip;
    assert_ok(fell_clip_create(NULL, fell_map_view(map), &(fell_cell_set){.bounds = {10, 20, 9, 5}},
                               &clip, NULL));
    fell_clip_turn(clip, FELL_FLIP_NONE, 1);

    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_land_paste(NULL, edit, &(fell_stroke){.clip = clip, .at = {100, 100}}, NULL));
    assert_legal(fell_edit_view(edit));
    g_auto(field) now = field_of(fell_edit_view(edit));
    for (int32_t y = 0; y <= 5; y++)
        for (int32_t x = 0; x <= 9; x++)
            assert_int_equal(now.heights[(96 + x) * WIDTH + 103 - y],
                             was.heights[(20 + y) * WIDTH + 10 + x]);
    assert_int_equal(now.heights[100 * WIDTH + 130], was.heights[100 * WIDTH + 130]);
    fell_edit_abort(edit);
    fell_clip_destroy(clip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(found_routes_are_sound_and_never_dearer_than_the_straight_line),
        cmocka_unit_test(there_and_back_gives_the_same_world),
        cmocka_unit_test(a_triangle_turns_with_its_tile),
        cmocka_unit_test(a_merge_keeps_the_preferred_side_whole_and_the_other_unless_it_conflicts),
        cmocka_unit_test(a_turned_clip_brings_its_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
