/* Seeded properties of reshaping, symmetry, diffs and merges. */
#include "support.h"

#include <fellmap/balance.h>
#include <fellmap/compare.h>
#include <fellmap/paint.h>

static fell_palette_entry entry_at(const fell_view *view, fell_point cell)
{
    uint16_t value;
    assert_ok(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){cell.x, cell.y, 1, 1}, &value, 1,
                             NULL));
    return fell_view_palette_entry(view, value);
}

static void paint(fell_edit *edit, const char *terrain, const char *overlay, fell_point cell)
{
    assert_ok(fell_edit_paint(
        edit, &(fell_brush){{terrain, overlay, .texture = ""}, FELL_LAYERS_BOTH}, cell, 0, NULL));
}

static bool has(fell_rect area, fell_point cell)
{
    return cell.x >= area.x && cell.y >= area.y && cell.x < area.x + area.width &&
           cell.y < area.y + area.height;
}

/* Each playable cell has a terrain and a location that are both named by its number. */
static fell_map *numbered_map(fell_map_desc desc)
{
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int32_t i = 0; i < desc.width * desc.height; i++) {
        const fell_point cell = {i % desc.width, i / desc.width};
        g_autofree char *name = g_strdup_printf("%d", i);
        if (has(fell_view_playable(fell_map_view(map)), cell)) {
            paint(edit, name, "", cell);
            assert_ok(fell_edit_set_location(edit, name, &cell, NULL));
        }
    }
    assert_ok(fell_edit_commit(edit, NULL));
    return map;
}

static void reshape(fell_map *map, fell_reshaping options)
{
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_reshape(NULL, edit, &options, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
}

static fell_map_desc random_frame(GRand *random, int32_t min, int32_t max)
{
    fell_map_desc desc = {.grid = chance(random, 75) ? FELL_GRID_HEX : FELL_GRID_SQUARE};
    desc.width = pick(random, min, max);
    desc.height = pick(random, min, max);
    desc.border = pick(random, 0, 1);
    return desc;
}

static fell_margins random_margins(GRand *random, int32_t min, int32_t max)
{
    int32_t by[4];
    for (int i = 0; i < 4; i++)
        by[i] = chance(random, 60) ? pick(random, min, max) : 0;
    return (fell_margins){by[0], by[1], by[2], by[3]};
}

TEST(reshaping_keeps_all_distances)
{
    for (uint32_t seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        fell_map_desc desc = random_frame(random, 7, 12);
        desc.width += seed % 20 ? 0 : 70; /* Across blocks. */
        fell_map *map = numbered_map(desc);
        const fell_view *view = fell_map_view(map);
        const fell_rect old = fell_view_playable(view);
        const bool crops = chance(random, 30);
        fell_reshaping options = {.margins = random_margins(random, crops ? -2 : 0, 3)};
        options.flip = chance(random, 40) ? (fell_flip)pick(random, 1, 2) : FELL_FLIP_NONE;
        options.degrees =
            chance(random, 40) ? pick(random, -6, 6) * 360 / fell_grid_sides(desc.grid) : 0;
        reshape(map, options);
        size_t count;
        const fell_location *all = fell_view_locations(view, &count);
        assert_true(crops || count == (size_t)(old.width * old.height));
        for (const fell_location *a = all; a < all + count; a++) {
            assert_string_equal(entry_at(view, a->cell).terrain, a->name);
            assert_true(crops || has(fell_view_playable(view), a->cell));
            const int32_t i = (int32_t)g_ascii_strtoll(a->name, NULL, 10);
            for (const fell_location *b = all; b < a; b++) {
                const int32_t j = (int32_t)g_ascii_strtoll(b->name, NULL, 10);
                assert_int_equal(fell_grid_distance(desc.grid, a->cell, b->cell),
                                 fell_grid_distance(desc.grid,
                                                    (fell_point){i % desc.width, i / desc.width},
                                                    (fell_point){j % desc.width, j / desc.width}));
            }
        }
        fell_map_destroy(map);
    }
}

static fell_point location_of(const fell_view *view, const char *name)
{
    size_t count;
    const fell_location *at = fell_view_locations(view, &count);
    for (; count > 0 && strcmp(at->name, name) != 0; count--)
        at++;
    require(count > 0);
    return at->cell;
}

TEST(a_bridge_still_points_at_its_neighbor)
{
    static const char *const bridges[] = {"Bw|r", "Bw/r", "Bw\\r"};
    for (int i = 0; i < 3 * 3 * 6; i++) {
        const int side = i % 3;
        const fell_reshaping options = {(fell_flip)(i / 3 % 3), .degrees = i / 9 * 60};
        fell_map *map;
        fell_edit *edit;
        const fell_point middle = {3, 3};
        const fell_point end = fell_grid_neighbor(FELL_GRID_HEX, middle, side);
        assert_ok(
            fell_map_create(NULL, &(fell_map_desc){FELL_GRID_HEX, 8, 7, .border = 1}, &map, NULL));
        assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
        paint(edit, "Ww", bridges[side], middle);
        assert_ok(fell_edit_set_location(edit, "middle", &middle, NULL));
        assert_ok(fell_edit_set_location(edit, "end", &end, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
        reshape(map, options);
        const fell_point now = location_of(fell_map_view(map), "middle");
        const fell_point now_end = location_of(fell_map_view(map), "end");
        /* Upside down, north becomes south; mirrored, northeast becomes northwest. */
        const int expected = (options.flip == FELL_FLIP_NONE         ? side
                              : options.flip == FELL_FLIP_HORIZONTAL ? 6 - side
                                                                     : 9 - side) +
                             i / 9;
        const fell_point beside = fell_grid_neighbor(FELL_GRID_HEX, now, expected);
        assert_memory_equal(&beside, &now_end, sizeof beside);
        assert_string_equal(entry_at(fell_map_view(map), now).overlay, bridges[expected % 3]);
        fell_map_destroy(map);
    }
}

TEST(heights_turn_with_their_cells)
{
    enum {
        WIDTH = 131,
        HEIGHT = 129
    };
    fell_map *map;
    fell_edit *edit;
    g_autofree uint16_t *before = g_new(uint16_t, WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        before[i] = (uint16_t)i;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = WIDTH - 1, .height = HEIGHT - 1},
                              &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_write(edit, FELL_PLANE_HEIGHT, (fell_rect){0, 0, WIDTH, HEIGHT}, before,
                              WIDTH, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    reshape(map, (fell_reshaping){.degrees = 90});
    g_autofree uint16_t *after = read_plane(fell_map_view(map), FELL_PLANE_HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(after[i % WIDTH * HEIGHT + HEIGHT - 1 - i / WIDTH], before[i]);
    fell_map_destroy(map);
}

TEST(a_symmetry_is_found_again_and_is_fair)
{
    static const fell_symmetry kinds[] = {{.horizontal = true},
                                          {.parts = 2},
                                          {.horizontal = true, .source = 2},
                                          {.parts = 2, .source = 1}};
    for (uint32_t seed = 0; seed < 80; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const fell_symmetry *kind = &kinds[seed % G_N_ELEMENTS(kinds)];
        const fell_map_desc desc = random_frame(random, 9, 20);
        fell_map *map = random_map(random, desc, 9);
        fell_edit *edit;
        assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
        assert_ok(fell_edit_set_location(
            edit, "1", &(fell_point){kind->source == 2 ? desc.width - 2 : 2, 2}, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
        assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
        assert_ok(fell_edit_symmetry(NULL, edit, kind, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
        fell_symmetry_match found;
        fell_balance survey;
        const fell_rect playable = fell_view_playable(fell_map_view(map));
        assert_ok(fell_view_find_symmetry(NULL, fell_map_view(map), NULL, &found, NULL));
        assert_string_equal(found.kind, kind->parts ? "half turn" : "left-right mirror");
        assert_true(found.starts &&
                    found.identical == (uint64_t)(playable.width * playable.height));
        assert_ok(fell_view_balance(NULL, fell_map_view(map), NULL, NULL, 3, &survey, NULL));
        require(survey.side_count == 2);
        assert_int_equal(survey.sides[0].territory, survey.sides[1].territory);
        fell_balance_release(&survey);
        fell_map_destroy(map);
    }
}

/* One map for each seed. Bit 0 of `changes` makes our edits, and bit 1 theirs. */
static fell_map *version(uint32_t seed, unsigned changes, fell_margins margins)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const fell_map_desc desc = random_frame(random, 12, 30);
    fell_map *map = random_map(random, desc, 6);
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int32_t i = 0; i < desc.width * desc.height; i++) {
        const int owner = pick(random, 0, 30);
        const fell_point cell = {i % desc.width, i / desc.width};
        if (owner < 2 && changes >> owner & 1 &&
            has((fell_rect){4, 4, desc.width - 8, desc.height - 8}, cell))
            paint(edit, owner ? "Theirs" : "Ours", "", cell);
    }
    assert_ok(fell_edit_set_location(edit, "1", &(fell_point){changes & 1 ? 5 : 4, 4}, NULL));
    assert_ok(fell_edit_set_location(edit, changes & 2 ? "new" : "old", &(fell_point){6, 6}, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    reshape(map, (fell_reshaping){.margins = margins});
    return map;
}

TEST(merging_disjoint_edits_gives_both)
{
    for (uint32_t seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
        const fell_margins margins = seed % 3 ? random_margins(random, -2, 4) : (fell_margins){0};
        const fell_margins none = {0};
        fell_map *maps[] = {
            version(seed, 0, none), version(seed, 1, seed % 3 == 1 ? margins : none),
            version(seed, 2, seed % 3 == 2 ? margins : none), version(seed, 3, margins), NULL};
        uint64_t conflicts;
        assert_ok(fell_view_merge(NULL, fell_map_view(maps[0]), fell_map_view(maps[1]),
                                  fell_map_view(maps[2]), false, &maps[4], &conflicts, NULL));
        assert_int_equal(conflicts, 0);
        assert_same_terrain(fell_map_view(maps[3]), fell_map_view(maps[4]));
        fell_difference difference;
        assert_ok(fell_view_diff(NULL, fell_map_view(maps[3]), fell_map_view(maps[4]), NULL,
                                 &difference, NULL));
        assert_int_equal(difference.locations, 0);
        for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
            fell_map_destroy(maps[i]);
    }
}

TEST(a_mask_made_of_two_maps_turns_one_into_the_other)
{
    for (uint32_t seed = 0; seed < 40; seed++) {
        fell_map *before = version(seed, 0, (fell_margins){0});
        fell_map *after = version(seed, 3, (fell_margins){0});
        fell_map *mask;
        fell_edit *edit;
        assert_ok(fell_mask_create(NULL, fell_map_view(before), fell_map_view(after), &mask, NULL));
        assert_ok(fell_edit_begin(before, NULL, &edit, NULL));
        assert_ok(fell_edit_mask(NULL, edit, fell_map_view(mask),
                                 &(fell_masking){.alignment = FELL_ALIGN_RAW}, NULL));
        assert_same_terrain(fell_edit_view(edit), fell_map_view(after));
        fell_map_destroy(before);
        fell_map_destroy(after);
        fell_map_destroy(mask);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reshaping_keeps_all_distances),
        cmocka_unit_test(a_bridge_still_points_at_its_neighbor),
        cmocka_unit_test(heights_turn_with_their_cells),
        cmocka_unit_test(a_symmetry_is_found_again_and_is_fair),
        cmocka_unit_test(merging_disjoint_edits_gives_both),
        cmocka_unit_test(a_mask_made_of_two_maps_turns_one_into_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
