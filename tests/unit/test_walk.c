/* Paths, reach, regions and sight, against brute force. */
#include "starving.h"

#include <fellmap/internal/rect.h>

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_walker, fell_walker_destroy)

enum {
    MAX_SIDE = 24,
    MAX_CELLS = MAX_SIDE * MAX_SIDE,
    NO_WAY = INT32_MAX,
};

/* In the order of a sample's palette. */
static const struct {
    const char *id, *costs;
    int32_t points;
    bool is_opaque;
} kinds[] = {
    {"Wall", "walk:no", FELL_IMPASSABLE, true},
    {"Pit", "fly:1", FELL_IMPASSABLE, false},
    {"Bog", "walk:98", 98, false},
    {"Scree", "walk : 7, fly:2", 7, false},
    {"Wood", "fly:1,walk:2", 2, true},
    {"Moor", "walk:2", 2, false},
    {"Lawn", "walk:1", 1, false},
};

static fell_terrain_set *own_set, *default_set;

/* A random map, and what the test knows of it. */
typedef struct walk_sample {
    fell_map *map;
    fell_walker *walker;
    fell_map_desc desc;
    int neighbors, count;
    uint16_t cells[MAX_CELLS];
    bool is_blocked[MAX_CELLS];
} walk_sample;

static fell_point cell_at(const walk_sample *s, int index)
{
    return (fell_point){index % s->desc.width, index / s->desc.width};
}

static int index_of(const walk_sample *s, fell_point cell)
{
    return cell.y * s->desc.width + cell.x;
}

static void paint_randomly(walk_sample *s, GRand *random, fell_rect area, int kind_count)
{
    fell_edit *edit;
    assert_ok(fell_edit_begin(s->map, NULL, &edit, NULL));
    for (int i = 0; i < kind_count; i++)
        assert_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = kinds[i].id},
                                   &(uint16_t){0}, NULL));

    const int plain_share = pick(random, 0, 90);
    for (int i = 0; i < s->count; i++)
        if (fell_rect_has_point(area, cell_at(s, i)))
            s->cells[i] = (uint16_t)(chance(random, plain_share) ? kind_count - 1
                                                                 : pick(random, 0, kind_count - 1));
    assert_ok(fell_edit_write(edit, FELL_PLANE_TERRAIN,
                              (fell_rect){0, 0, s->desc.width, s->desc.height}, s->cells,
                              (size_t)s->desc.width, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
}

static walk_sample make_sample(GRand *random, int neighbors)
{
    const int32_t border = chance(random, 25);
    walk_sample s = {.neighbors = neighbors};
    s.desc = (fell_map_desc){.grid = neighbors == 6 ? FELL_GRID_HEX : FELL_GRID_SQUARE,
                             .width = pick(random, 1 + 2 * border, MAX_SIDE),
                             .height = pick(random, 1 + 2 * border, MAX_SIDE),
                             .border = border,
                             .fill = {.terrain = kinds[0].id}};
    s.count = s.desc.width * s.desc.height;
    assert_ok(fell_map_create(NULL, &s.desc, &s.map, NULL));
    paint_randomly(&s, random, (fell_rect){0, 0, MAX_SIDE, MAX_SIDE}, pick(random, 4, 7));

    const fell_walker_desc desc = {.terrain = own_set, .movement = "walk", .neighbors = neighbors};
    assert_ok(fell_walker_create(NULL, fell_map_view(s.map), &desc, &s.walker, NULL));
    return s;
}

/* Moves some units, and paints with a terrain that may be cheaper than any so far. */
static void change_sample(walk_sample *s, GRand *random)
{
    for (int i = 0; i < s->count / 10; i++) {
        const int index = pick(random, 0, s->count - 1);
        s->is_blocked[index] = chance(random, 50);
        fell_walker_set_blocked(s->walker, cell_at(s, index), s->is_blocked[index]);
    }
    const fell_rect area = {pick(random, -3, 12), pick(random, -3, 12), pick(random, 0, 15),
                            pick(random, 0, 15)};
    paint_randomly(s, random, area, G_N_ELEMENTS(kinds));
    assert_ok(fell_walker_update(s->walker, area, NULL));
}

static void for_samples(void (*check)(const walk_sample *s, GRand *random))
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 240; i++) {
        walk_sample s = make_sample(random, 4 + 2 * (i % 3));
        for (int round = 0; round < 3; round++) {
            check(&s, random);
            change_sample(&s, random);
        }
        fell_walker_destroy(s.walker);
        fell_map_destroy(s.map);
    }
}

static int32_t points_at(const walk_sample *s, fell_point cell)
{
    const fell_rect all = {0, 0, s->desc.width, s->desc.height};
    if (!fell_rect_has_point(fell_rect_padded(all, -s->desc.border), cell) ||
        s->is_blocked[index_of(s, cell)])
        return FELL_IMPASSABLE;
    return kinds[s->cells[index_of(s, cell)]].points;
}

static int32_t cost_of_step(const walk_sample *s, fell_point from, fell_point to)
{
    const int32_t points = points_at(s, to);
    if (points == FELL_IMPASSABLE)
        return NO_WAY;
    if (fell_grid_distance(s->desc.grid, from, to) == 1)
        return 100 * points;
    const bool is_diagonal = s->neighbors == 8 && abs(to.x - from.x) == 1 &&
                             abs(to.y - from.y) == 1 &&
                             points_at(s, (fell_point){from.x, to.y}) != FELL_IMPASSABLE &&
                             points_at(s, (fell_point){to.x, from.y}) != FELL_IMPASSABLE;
    return is_diagonal ? 141 * points : NO_WAY;
}

/* Bellman and Ford: tries every step until none helps. */
static void find_all_costs(const walk_sample *s, int start, int32_t *costs)
{
    for (int i = 0; i < MAX_CELLS; i++)
        costs[i] = i == start ? 0 : NO_WAY;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < s->count; i++) {
            const fell_point from = cell_at(s, i);
            for (int near = 0; near < 9 && costs[i] != NO_WAY; near++) {
                const fell_point to = {from.x + near % 3 - 1, from.y + near / 3 - 1};
                const int32_t step = cost_of_step(s, from, to);
                if (step != NO_WAY && costs[i] + step < costs[index_of(s, to)]) {
                    costs[index_of(s, to)] = costs[i] + step;
                    has_changed = true;
                }
            }
        }
    }
}

static void check_paths(const walk_sample *s, GRand *random)
{
    int32_t costs[MAX_CELLS];
    const int start = pick(random, 0, s->count - 1);
    find_all_costs(s, start, costs);
    for (int goal = 0; goal < s->count; goal++) {
        const fell_path_step *steps;
        size_t count;
        assert_int_equal(fell_walker_cost(s->walker, cell_at(s, goal)),
                         points_at(s, cell_at(s, goal)));
        assert_ok(fell_walker_find_path(s->walker, cell_at(s, start), cell_at(s, goal), &steps,
                                        &count, NULL));
        assert_int_equal(count ? steps[count - 1].cost : NO_WAY, costs[goal]);
        if (count == 0)
            continue;

        assert_int_equal(index_of(s, steps[0].cell), start);
        assert_int_equal(steps[0].cost, 0);
        assert_int_equal(index_of(s, steps[count - 1].cell), goal);
        for (size_t i = 1; i < count; i++)
            assert_int_equal(steps[i].cost - steps[i - 1].cost,
                             cost_of_step(s, steps[i - 1].cell, steps[i].cell));
    }
}

TEST(paths_are_the_cheapest)
{
    for_samples(check_paths);
}

static void check_reach(const walk_sample *s, GRand *random)
{
    const int32_t budgets[] = {0, 141, 500, INT32_MAX, pick(random, 0, 20000), 200};
    for (size_t b = 0; b < G_N_ELEMENTS(budgets); b++) {
        int32_t costs[MAX_CELLS];
        const int start = pick(random, 0, s->count - 1);
        find_all_costs(s, start, costs);
        size_t expected = 0;
        for (int i = 0; i < s->count; i++)
            expected += costs[i] != NO_WAY && costs[i] <= budgets[b];

        const fell_path_step *cells;
        size_t count;
        assert_ok(
            fell_walker_find_reach(s->walker, cell_at(s, start), budgets[b], &cells, &count, NULL));
        assert_int_equal(count, expected);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(cells[i].cost, costs[index_of(s, cells[i].cell)]);
            assert_true(cells[i].cost <= budgets[b] && (!i || cells[i].cost >= cells[i - 1].cost));
            costs[index_of(s, cells[i].cell)] = NO_WAY;
        }
    }
}

TEST(reach_is_all_within_the_budget)
{
    for_samples(check_reach);
}

static void check_regions(const walk_sample *s, GRand *random G_GNUC_UNUSED)
{
    uint32_t expected[MAX_CELLS] = {0};
    uint32_t count = 0;
    for (int start = 0; start < s->count; start++) {
        if (expected[start] || points_at(s, cell_at(s, start)) == FELL_IMPASSABLE)
            continue;
        int32_t costs[MAX_CELLS];
        find_all_costs(s, start, costs);
        count++;
        for (int i = 0; i < s->count; i++)
            expected[i] = costs[i] == NO_WAY ? expected[i] : count;
    }

    uint32_t regions[MAX_CELLS];
    assert_int_equal(fell_walker_find_regions(s->walker, regions), count);
    assert_memory_equal(regions, expected, (size_t)s->count * sizeof *regions);
}

TEST(regions_are_what_paths_join)
{
    for_samples(check_regions);
}

static bool is_opaque(const walk_sample *s, fell_point cell)
{
    return fell_rect_has_point((fell_rect){0, 0, s->desc.width, s->desc.height}, cell) &&
           kinds[s->cells[index_of(s, cell)]].is_opaque;
}

/* Tests each square around the line: it is crossed if it has corners on both sides. */
static bool sees_on_squares(const walk_sample *s, fell_point a, fell_point b)
{
    const fell_rect box = fell_rect_between(a, b);
    const int dx = b.x - a.x;
    const int dy = b.y - a.y;
    for (int i = 0; i < box.width * box.height; i++) {
        const fell_point at = {box.x + i % box.width, box.y + i / box.width};
        if (!is_opaque(s, at) || fell_point_equal(at, a) || fell_point_equal(at, b))
            continue;
        const int side = 2 * ((at.x - a.x) * dy - (at.y - a.y) * dx);
        if (abs(side) < abs(dx) + abs(dy))
            return false;

        /* One that is touched at a corner needs the one across that corner. */
        const int toward = side > 0 ? -1 : 1;
        const fell_point across = {at.x + (dy > 0 ? toward : -toward),
                                   at.y - (dx > 0 ? toward : -toward)};
        if (abs(side) == abs(dx) + abs(dy) && is_opaque(s, across))
            return false;
    }
    return true;
}

static double hex_row(fell_point cell)
{
    return cell.y - (cell.x & 1) / 2.0;
}

/* Measures from each point of the line to all hexes around it. */
static bool sees_on_hexes(const walk_sample *s, fell_point a, fell_point b)
{
    const int length = (int)fell_grid_distance(FELL_GRID_HEX, a, b);
    for (int i = 1; i < length; i++) {
        const double x = a.x + (double)(b.x - a.x) * i / length;
        const double y = hex_row(a) + (hex_row(b) - hex_row(a)) * i / length;
        double nearest[2] = {9, 9}; /* Of the clear hexes, and of the opaque ones. */
        for (int near = 0; near < 25; near++) {
            const fell_point at = {(int)x + near % 5 - 2, (int)y + near / 5 - 2};
            double *least = &nearest[is_opaque(s, at)];
            *least = fmin(*least, hypot((at.x - x) * sqrt(0.75), hex_row(at) - y));
        }
        if (nearest[true] < nearest[false] - 1e-9)
            return false;
    }
    return true;
}

static void check_sight(const walk_sample *s, GRand *random)
{
    const fell_point a = cell_at(s, pick(random, 0, s->count - 1));
    for (int i = 0; i < s->count; i++) {
        const fell_point b = cell_at(s, i);
        const bool sees = s->neighbors == 6 ? sees_on_hexes(s, a, b) : sees_on_squares(s, a, b);
        assert_int_equal(fell_walker_can_see(s->walker, a, b), sees);
        assert_int_equal(fell_walker_can_see(s->walker, b, a), sees);
    }
}

TEST(sight_follows_the_line_both_ways)
{
    for_samples(check_sight);
}

static int32_t cost_in(const fell_terrain_set *set, const char *movement, const char *text)
{
    fell_entry_text storage;
    const fell_palette_entry entry = fell_entry_split(text, &storage);
    return fell_terrain_set_footing(set, movement, &entry).cost;
}

TEST(the_default_set_has_costs)
{
    assert_string_equal(fell_terrain_set_movement(default_set, 0), "foot");
    assert_int_equal(cost_in(default_set, "foot", "Grass"), 1);
    assert_int_equal(cost_in(default_set, "boat", "Grass"), FELL_IMPASSABLE);
    assert_int_equal(cost_in(default_set, "foot", "River"), FELL_IMPASSABLE);
    assert_int_equal(cost_in(default_set, "foot", "River^Bridge"), 1);
    assert_int_equal(cost_in(default_set, "boat", "River^Bridge"), 1);
    assert_int_equal(cost_in(default_set, "wheels", "Mountains^Road"), 1);
    assert_int_equal(cost_in(default_set, "wheels", "Grass^Trees"), FELL_IMPASSABLE);
    assert_int_equal(cost_in(default_set, "flying", "Peaks^Trees"), 2);
    assert_int_equal(cost_in(default_set, "skis", "Grass"), FELL_IMPASSABLE);
}

TEST(a_packed_set_keeps_its_costs)
{
    fell_packed packed;
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_pack(NULL, own_set, &packed, NULL));
    assert_ok(fell_terrain_set_unpack(NULL, packed.bytes, packed.size, &set, NULL));
    assert_int_equal(cost_in(set, "walk", "Scree"), 7);
    assert_int_equal(fell_terrain_set_find(set, "Wood")->traits, FELL_TRAIT_BLOCKS_SIGHT);
    fell_terrain_set_destroy(set);
    fell_packed_release(&packed);
}

static fell_map *row_of(const char *const *texts, int32_t count)
{
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = 127, .height = 127}, &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int32_t x = 0; x < count; x++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(texts[x], &storage);
        uint16_t index;
        assert_ok(fell_edit_intern(edit, &entry, &index, NULL));
        assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){x, 1, 1, 1}, index, NULL));
    }
    assert_ok(fell_edit_commit(edit, NULL));
    return map;
}

TEST(without_a_set_the_default_names_mean_the_same)
{
    static const char *const overlays[] = {"", "^Road", "^Track", "^Bridge", "^Trees", "^Village"};
    size_t count;
    for (const fell_terrain *at = fell_terrain_set_list(default_set, &count); count > 0;
         count--, at++) {
        if (*at->id == '^' || at->graphic == FELL_GRAPHIC_EDGE)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(overlays); i++) {
            g_autofree char *text = g_strconcat(at->id, overlays[i], NULL);
            g_autoptr(fell_map) map = row_of((const char *[]){text}, 1);
            g_autoptr(fell_walker) with = NULL;
            g_autoptr(fell_walker) without = NULL;
            assert_ok(fell_walker_create(NULL, fell_map_view(map),
                                         &(fell_walker_desc){.terrain = default_set}, &with, NULL));
            assert_ok(fell_walker_create(NULL, fell_map_view(map), NULL, &without, NULL));
            assert_int_equal(fell_walker_cost(with, (fell_point){0, 1}),
                             fell_walker_cost(without, (fell_point){0, 1}));
            assert_int_equal(fell_walker_can_see(with, (fell_point){0, 0}, (fell_point){0, 2}),
                             fell_walker_can_see(without, (fell_point){0, 0}, (fell_point){0, 2}));
        }
    }
}

TEST(water_on_land_drowns_all_but_what_is_built)
{
    static const char *const texts[] = {"Grass", "Grass^Bridge", "Village", "Shallow", "Hills"};
    g_autoptr(fell_map) map = row_of(texts, 5);
    const fell_view *view = fell_map_view(map);
    g_autoptr(fell_walker) foot = NULL;
    g_autoptr(fell_walker) boat = NULL;
    assert_ok(
        fell_walker_create(NULL, view, &(fell_walker_desc){.terrain = default_set}, &foot, NULL));
    assert_ok(fell_walker_create(
        NULL, view, &(fell_walker_desc){.terrain = default_set, .movement = "boat"}, &boat, NULL));

    fell_edit *edit;
    const fell_rect wet = {0, 1, 4, 1};
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_HEIGHT, wet, 1, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_WATER, wet, 5, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    assert_ok(fell_walker_update(foot, wet, NULL));
    assert_ok(fell_walker_update(boat, wet, NULL));

    static const int32_t expected[][2] = {{99, 1}, {1, 1}, {1, 99}, {99, 2}, {2, 99}};
    for (int32_t x = 0; x < 5; x++) {
        assert_int_equal(fell_walker_cost(foot, (fell_point){x, 1}), expected[x][0]);
        assert_int_equal(fell_walker_cost(boat, (fell_point){x, 1}), expected[x][1]);
    }
}

TEST(one_cell_can_be_read)
{
    g_autoptr(fell_map) map = row_of((const char *[]){"Grass", "River^Bridge"}, 2);
    fell_palette_entry entry;
    assert_ok(fell_view_entry_at(fell_map_view(map), (fell_point){1, 1}, &entry, NULL));
    assert_string_equal(fell_entry_join(&entry).text, "River^Bridge");
    assert_int_equal(fell_view_entry_at(fell_map_view(map), (fell_point){127, 0}, &entry, NULL),
                     FELL_ERROR_ARGUMENT);
}

TEST(bad_arguments_are_refused)
{
    g_autoptr(fell_map) map = row_of(NULL, 0);
    const fell_view *view = fell_map_view(map);
    g_autoptr(fell_walker) walker = NULL;
    fell_error err;
    const fell_walker_desc bad[] = {
        {.neighbors = 6}, {.movement = "boat"}, {.terrain = default_set, .movement = "boot"}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_int_equal(fell_walker_create(NULL, view, &bad[i], &walker, &err),
                         FELL_ERROR_ARGUMENT);
    assert_contains(err.hint, "did you mean");

    const fell_point inside = {0, 0};
    const fell_point outside = {INT32_MAX, -1};
    const fell_path_step *steps;
    size_t count;
    assert_ok(fell_walker_create(NULL, view, NULL, &walker, NULL));
    assert_int_equal(fell_walker_find_path(walker, inside, outside, &steps, &count, NULL),
                     FELL_ERROR_ARGUMENT);
    assert_int_equal(fell_walker_find_reach(walker, outside, 1, &steps, &count, NULL),
                     FELL_ERROR_ARGUMENT);
    assert_int_equal(fell_walker_find_reach(walker, inside, -1, &steps, &count, NULL),
                     FELL_ERROR_ARGUMENT);
    fell_walker_set_blocked(walker, outside, true);
    assert_int_equal(fell_walker_cost(walker, outside), FELL_IMPASSABLE);
    assert_false(fell_walker_can_see(walker, inside, outside));

    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_resize(edit, (fell_margins){1, 0, 0, 0}, 0, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    assert_int_equal(fell_walker_update(walker, (fell_rect){0, 0, 1, 1}, NULL),
                     FELL_ERROR_ARGUMENT);
}

TEST(a_cost_too_high_to_hold_is_an_error)
{
    g_autoptr(fell_map) map = NULL;
    g_autoptr(fell_walker) walker = NULL;
    const fell_map_desc desc = {.width = 60000, .height = 7, .fill = {.terrain = "Bog"}};
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    assert_ok(fell_walker_create(NULL, fell_map_view(map),
                                 &(fell_walker_desc){.terrain = own_set, .movement = "walk"},
                                 &walker, NULL));
    for (int32_t y = 1; y < desc.height; y += 2)
        for (int32_t x = 1; x < desc.width; x++)
            fell_walker_set_blocked(walker, (fell_point){y == 3 ? x : x - 1, y}, true);

    const fell_path_step *steps;
    size_t count;
    assert_int_equal(
        fell_walker_find_path(walker, (fell_point){0, 0}, (fell_point){0, 6}, &steps, &count, NULL),
        FELL_ERROR_LIMIT);
    assert_ok(fell_walker_find_path(walker, (fell_point){0, 0}, (fell_point){0, 2}, &steps, &count,
                                    NULL));
    assert_int_equal(steps[count - 1].cost, 2 * desc.width * 9800);
}

/* A search that fails is tried again, since the walker must survive it. */
static fell_status walk_around(trial *t)
{
    g_autoptr(fell_walker) walker = NULL;
    const fell_walker_desc desc = {.terrain = default_set, .neighbors = 8};
    FELL_TRY(fell_walker_create(t->ctx, t->view, &desc, &walker, t->err));

    const fell_path_step *steps;
    size_t count;
    const fell_point from = {3, 3};
    const fell_point to = {120, 70};
    if (fell_walker_find_path(walker, from, to, &steps, &count, t->err) != FELL_OK)
        FELL_TRY(fell_walker_find_path(walker, from, to, &steps, &count, t->err));
    note(t, steps, count * sizeof *steps);
    if (fell_walker_find_reach(walker, to, 3000, &steps, &count, t->err) != FELL_OK)
        FELL_TRY(fell_walker_find_reach(walker, to, 3000, &steps, &count, t->err));
    note(t, steps, count * sizeof *steps);
    return FELL_OK;
}

TEST(any_allocation_may_fail)
{
    g_autoptr(fell_map) map = row_of((const char *[]){"Grass", "Water"}, 2);
    starve("walk", fell_map_view(map), walk_around, NULL);
}

static int make_sets(void **state G_GNUC_UNUSED)
{
    assert_ok(fell_terrain_set_create(NULL, NULL, &own_set, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const fell_terrain terrain = {.id = kinds[i].id,
                                      .traits = kinds[i].is_opaque ? FELL_TRAIT_BLOCKS_SIGHT : 0,
                                      .costs = kinds[i].costs};
        assert_ok(fell_terrain_set_put(own_set, &terrain, NULL));
    }
    return fell_terrain_set_load(NULL, "default", &default_set, NULL) != FELL_OK;
}

static int destroy_sets(void **state G_GNUC_UNUSED)
{
    fell_terrain_set_destroy(own_set);
    fell_terrain_set_destroy(default_set);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_the_cheapest),
        cmocka_unit_test(reach_is_all_within_the_budget),
        cmocka_unit_test(regions_are_what_paths_join),
        cmocka_unit_test(sight_follows_the_line_both_ways),
        cmocka_unit_test(the_default_set_has_costs),
        cmocka_unit_test(a_packed_set_keeps_its_costs),
        cmocka_unit_test(without_a_set_the_default_names_mean_the_same),
        cmocka_unit_test(water_on_land_drowns_all_but_what_is_built),
        cmocka_unit_test(one_cell_can_be_read),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_cost_too_high_to_hold_is_an_error),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, make_sets, destroy_sets);
}
