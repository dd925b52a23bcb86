/* Maps and terrain sets in the core's packed form. */
#include "starving.h"

#include <fellmap/internal/conventions.h>

static fell_terrain_set *standard;

static void assert_same_map(const fell_view *a, const fell_view *b)
{
    assert_int_equal(fell_view_has_plane(a, FELL_PLANE_HEIGHT),
                     fell_view_has_plane(b, FELL_PLANE_HEIGHT));
    if (fell_view_has_plane(a, FELL_PLANE_HEIGHT)) {
        g_autofree char *expected = fingerprint(a);
        g_autofree char *found = fingerprint(b);
        assert_string_equal(found, expected);
    }
    assert_same_terrain(a, b);
    assert_int_equal(fell_view_grid(a), fell_view_grid(b));
    assert_int_equal(fell_view_border(a), fell_view_border(b));

    size_t counts[2];
    const fell_location *places[] = {fell_view_locations(a, &counts[0]),
                                     fell_view_locations(b, &counts[1])};
    assert_int_equal(counts[0], counts[1]);
    for (size_t i = 0; i < counts[0]; i++) {
        assert_string_equal(places[0][i].name, places[1][i].name);
        assert_memory_equal(&places[0][i].cell, &places[1][i].cell, sizeof(fell_point));
    }
}

static fell_map *round_trip(const fell_view *view)
{
    fell_packed packed;
    fell_map *copy;
    fell_terrain_set *set = standard;
    assert_ok(fell_view_pack(NULL, view, NULL, &packed, NULL));
    assert_ok(fell_map_unpack(NULL, packed.bytes, packed.size, &copy, &set, NULL));
    assert_null(set);
    fell_packed_release(&packed);
    assert_same_map(view, fell_map_view(copy));
    return copy;
}

TEST(random_maps_come_back_whole)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 40; i++) {
        const fell_map_desc desc = {(fell_grid)(i % 2), pick(random, 3, i % 5 ? 300 : 9000),
                                    pick(random, 3, i % 5 ? 600 : 4), .border = i % 3 == 0};
        g_autoptr(fell_map) map = random_map(random, desc, i % 4 ? pick(random, 1, 3) : 700);
        fell_edit *edit;
        assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
        assert_ok(fell_edit_set_location(edit, "ford", &(fell_point){1, 1}, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
        fell_map_destroy(round_trip(fell_map_view(map)));
    }
}

static fell_map *built_land(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    fell_map *map = random_land(random, 130, 128, 400, 30);
    carry_out(map, &(fell_order){FELL_TOOL_SPRING, .area = {60, 60, 1, 1}});
    carry_out(map, &(fell_order){FELL_TOOL_RAISE, .area = {6, 8, 4, 3}, .amount = 30});
    carry_out(map, &(fell_order){FELL_TOOL_PLACE, .area = {20, 20, 1, 1}, .kind = "tree"});
    return map;
}

TEST(land_goes_on_as_if_it_had_never_been_saved)
{
    g_autoptr(fell_map) map = built_land();
    g_autoptr(fell_map) copy = round_trip(fell_map_view(map));
    assert_true(fell_view_has_plane(fell_map_view(copy), FELL_PLANE_WATER));
    assert_true(fell_view_has_plane(fell_map_view(copy), FELL_PLANE_OBJECTS));

    const fell_order dam = {FELL_TOOL_RAISE, .area = {56, 56, 9, 9}, .amount = 50};
    assert_int_equal(try_order(map, &dam).price, try_order(copy, &dam).price);
    assert_same_map(fell_map_view(map), fell_map_view(copy));
}

static void assert_same_sheet(const fell_icon_sheet *a, const fell_icon_sheet *b)
{
    require(!a == !b);
    if (!a)
        return;
    assert_true(a->width == b->width && a->height == b->height && a->count == b->count &&
                a->matching == b->matching);
    assert_memory_equal(a->pixels, b->pixels,
                        (size_t)a->width * (size_t)a->height * (size_t)a->count *
                            sizeof *a->pixels);
    if (a->labels)
        assert_memory_equal(a->labels, b->labels, (size_t)a->count * sizeof *a->labels);
}

static void assert_set_comes_back(const fell_terrain_set *set)
{
    fell_packed packed;
    fell_terrain_set *copy;
    assert_ok(fell_terrain_set_pack(NULL, set, &packed, NULL));
    assert_ok(fell_terrain_set_unpack(NULL, packed.bytes, packed.size, &copy, NULL));
    fell_packed_release(&packed);
    assert_string_equal(fell_terrain_set_conventions(copy)->ground,
                        fell_terrain_set_conventions(set)->ground);

    size_t counts[2];
    const fell_terrain *a = fell_terrain_set_list(set, &counts[0]);
    const fell_terrain *b = fell_terrain_set_list(copy, &counts[1]);
    assert_int_equal(counts[0], counts[1]);
    for (size_t i = 0; i < counts[0]; i++, a++, b++) {
        assert_string_equal(a->id, b->id);
        assert_string_equal(a->sisters, b->sisters);
        assert_true(a->color == b->color && a->traits == b->traits && a->rank == b->rank &&
                    a->cut_rate == b->cut_rate);
        for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++)
            assert_same_sheet(fell_terrain_set_sheet(set, a, grid),
                              fell_terrain_set_sheet(copy, b, grid));

        const char *movement;
        for (size_t m = 0; (movement = fell_terrain_set_movement(set, m)) != NULL; m++) {
            int32_t costs[2] = {0};
            assert_string_equal(fell_terrain_set_movement(copy, m), movement);
            fell_terrain_set_find_rate(set, movement, a->key, FELL_RATE_COST, &costs[0]);
            fell_terrain_set_find_rate(copy, movement, a->key, FELL_RATE_COST, &costs[1]);
            assert_int_equal(costs[0], costs[1]);
        }
    }
    fell_terrain_set_destroy(copy);
}

TEST(sets_come_back_whole)
{
    assert_set_comes_back(standard);
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_load(NULL, "wesnoth", &set, NULL));
    assert_set_comes_back(set);
    fell_terrain_set_destroy(set);
}

static fell_terrain_set *painted_set(int32_t side)
{
    fell_terrain_set *set;
    const fell_terrain moss = {.id = "Moss", .graphic = FELL_GRAPHIC_LAND, .icon_count = 1};
    assert_ok(fell_terrain_set_create(NULL, NULL, &set, NULL));
    assert_ok(fell_terrain_set_put(set, &moss, NULL));
    assert_ok(fell_terrain_set_put_rate(set, "foot", "Moss", FELL_RATE_COST, 2, NULL));

    const int32_t count = fell_icon_count(&moss, FELL_GRID_SQUARE);
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)(side * side * count));
    for (int32_t i = 0; i < side * side * count; i++)
        pixels[i] = (uint32_t)i * 2654435761U;
    assert_ok(fell_terrain_set_put_sheet(set, "Moss", FELL_GRID_SQUARE,
                                         &(fell_icon_sheet){side, side, count, .pixels = pixels},
                                         NULL));
    return set;
}

TEST(art_with_more_colors_than_a_palette_holds)
{
    fell_terrain_set *set = painted_set(300);
    assert_set_comes_back(set);
    fell_terrain_set_destroy(set);
}

static void assert_refused(const uint8_t *bytes, size_t size, const char *cause)
{
    fell_map *map;
    fell_error err;
    assert_int_equal(fell_map_unpack(NULL, bytes, size, &map, NULL, &err), FELL_ERROR_INPUT);
    assert_null(map);
    assert_contains(err.message, cause);
}

TEST(any_changed_bit_and_any_lost_end_is_found)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(fell_map) map = random_map(random, (fell_map_desc){.width = 9, .height = 7}, 3);
    fell_packed packed;
    assert_ok(fell_view_pack(NULL, fell_map_view(map), NULL, &packed, NULL));
    for (size_t bit = 0; bit < 8 * packed.size; bit++) {
        packed.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_refused(packed.bytes, packed.size, "packed");
        packed.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_refused(packed.bytes, bit / 8, "packed");
    }
    packed.bytes[8] = FELL_PACK_VERSION + 1;
    assert_refused(packed.bytes, packed.size, "version 2");
    fell_packed_release(&packed);

    assert_ok(fell_terrain_set_pack(NULL, standard, &packed, NULL));
    assert_refused(packed.bytes, packed.size, "terrain set, and not a map");
    fell_packed_release(&packed);
}

static fell_status pack_and_unpack(trial *t)
{
    fell_packed packed;
    fell_terrain_set *set = NULL;
    fell_status status = fell_view_pack(t->ctx, t->view, t->with, &packed, t->err);
    if (status == FELL_OK)
        status = fell_map_unpack(t->ctx, packed.bytes, packed.size, &t->made, &set, t->err);
    if (status == FELL_OK)
        note(t, packed.bytes, packed.size);
    fell_terrain_set_destroy(set);
    fell_packed_release(&packed);
    return status;
}

TEST(each_allocation_may_fail)
{
    g_autoptr(fell_map) map = built_land();
    fell_terrain_set *set = painted_set(6);
    starve("pack_and_unpack", fell_map_view(map), pack_and_unpack, set);
    fell_terrain_set_destroy(set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_maps_come_back_whole),
        cmocka_unit_test(land_goes_on_as_if_it_had_never_been_saved),
        cmocka_unit_test(sets_come_back_whole),
        cmocka_unit_test(art_with_more_colors_than_a_palette_holds),
        cmocka_unit_test(any_changed_bit_and_any_lost_end_is_found),
        cmocka_unit_test(each_allocation_may_fail),
    };
    if (fell_terrain_set_load(NULL, "default", &standard, NULL) != FELL_OK)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fell_terrain_set_destroy(standard);
    return failures;
}
