/* Landscaping, against the definitions worked out vertex by vertex. */
#include "land_support.h"

#include <math.h>

enum {
    SIDE = 128,
    COUNT = SIDE * SIDE,
};

typedef struct pin {
    fell_point at;
    int32_t lowest, highest;
} pin;

static int32_t distance(fell_point a, fell_point b)
{
    return MAX(ABS(a.x - b.x), ABS(a.y - b.y));
}

static fell_point point_of(int index)
{
    return (fell_point){index % SIDE, index / SIDE};
}

/* clamp(h, L, U) straight from its definition. */
static fell_refusal solve(const uint16_t *old, const uint16_t *locks, const GArray *pins,
                          int32_t *heights, fell_point *where)
{
    for (guint p = 0; p < pins->len; p++) {
        *where = g_array_index(pins, pin, p).at;
        if (g_array_index(pins, pin, p).lowest > 65535 || g_array_index(pins, pin, p).highest < 0)
            return FELL_REFUSAL_RANGE;
    }
    for (int i = 0; i < COUNT; i++) {
        int32_t low = 0;
        int32_t high = 65535;
        for (const pin *at = (pin *)(void *)pins->data; at < (pin *)(void *)pins->data + pins->len;
             at++) {
            low = MAX(low, at->lowest - 100 * distance(at->at, point_of(i)));
            high = MIN(high, at->highest + 100 * distance(at->at, point_of(i)));
        }
        if (low > high)
            return FELL_REFUSAL_CONFLICT;
        heights[i] = CLAMP(old[i], low, high);
    }
    for (int i = 0; i < COUNT; i++) {
        *where = point_of(i);
        if (locks[i] && heights[i] != old[i])
            return FELL_REFUSAL_PROTECTED;
    }
    return FELL_REFUSAL_NONE;
}

/* Step by step, at a rate of 1 for each tile. */
static int64_t price_of(const uint16_t *original, const uint16_t *old, const int32_t *heights,
                        double *volume)
{
    int64_t price = 0;
    for (int i = 0; i < COUNT; i++) {
        const int tiles = (2 - (i % SIDE % (SIDE - 1) == 0)) * (2 - (i / SIDE % (SIDE - 1) == 0));
        for (int32_t at = old[i]; at != heights[i];) {
            const int32_t was = ABS(at - original[i]);
            at += heights[i] > at ? 1 : -1;
            price += (int64_t)100 * tiles * (100 + (ABS(at - original[i]) > was ? was + 1 : 0));
            *volume += 6.4 * tiles;
        }
    }
    return price;
}

static void pin_area(const fell_order *order, const uint16_t *old, GArray *pins)
{
    for (int32_t y = order->area.y; y < order->area.y + order->area.height; y++) {
        for (int32_t x = order->area.x; x < order->area.x + order->area.width; x++) {
            int sum = 0;
            for (int i = 0; i < 9; i++)
                sum += old[CLAMP(y - 1 + i / 3, 0, SIDE - 1) * SIDE +
                           CLAMP(x - 1 + i % 3, 0, SIDE - 1)];
            const int32_t targets[] = {old[y * SIDE + x] + order->amount,
                                       old[y * SIDE + x] - order->amount, order->height,
                                       (int32_t)lround(sum / 9.0)};
            g_array_append_vals(pins, &(pin){{x, y}, targets[order->tool], targets[order->tool]},
                                1);
        }
    }
}

/* East, then around a corner and south, or around two and back west. */
static void pin_route(GRand *random, fell_order *order, fell_point points[4], GArray *pins)
{
    const fell_point start = {pick(random, 0, 100), pick(random, 0, 100)};
    const fell_point bend = {start.x + pick(random, 1, 20), start.y};
    const fell_point end = {bend.x, bend.y + pick(random, 1, 3)};
    memcpy(points, (fell_point[]){start, bend, end, {start.x, end.y}}, 4 * sizeof *points);
    *order = (fell_order){FELL_TOOL_ROUTE,
                          .points = points,
                          .point_count = 4,
                          .has_height = true,
                          .height = order->height,
                          .kind = "track",
                          .grade = pick(random, -3000, 3000)};
    const int across = bend.x - start.x;
    const int down = end.y - start.y - 1;
    for (int step = 0; step <= 2 * across + down; step++) {
        const int32_t height =
            order->height + (int32_t)floor(order->grade * 16000.0 * step / 1e6 + 0.5);
        for (int i = 0; i < 2; i++) {
            const fell_point places[] = {{start.x + step, start.y + i},
                                         {bend.x + 1, start.y + i},
                                         {bend.x + i, start.y + 1 + step - across},
                                         {bend.x + 1, end.y + i},
                                         {bend.x - (step - across - down), end.y + i}};
            const bool applies[] = {step <= across, step == across,
                                    step >= across && step <= across + down, step == across + down,
                                    step >= across + down};
            for (size_t p = 0; p < G_N_ELEMENTS(places); p++)
                if (applies[p])
                    g_array_append_vals(pins, &(pin){places[p], height, height}, 1);
        }
    }
}

static fell_refusal try_an_order(GRand *random, fell_map *map, const uint16_t *original)
{
    const fell_view *view = fell_map_view(map);
    g_autofree uint16_t *old = read_plane(view, FELL_PLANE_HEIGHT);
    g_autofree uint16_t *locks = read_plane(view, FELL_PLANE_LOCKS);
    g_autoptr(GArray) pins = g_array_new(FALSE, FALSE, sizeof(pin));
    fell_order order = {(fell_tool)pick(random, 0, 4), .amount = pick(random, 0, 900),
                        .height = old[COUNT / 2] + pick(random, -700, 700)};
    order.area = (fell_rect){pick(random, 0, SIDE - 5), pick(random, 0, SIDE - 5),
                             pick(random, 1, 5), pick(random, 1, 5)};
    order.has_height = order.tool == FELL_TOOL_LEVEL;
    fell_point points[4];
    if (order.tool == FELL_TOOL_ROUTE)
        pin_route(random, &order, points, pins);
    else
        pin_area(&order, old, pins);
    g_autofree int32_t *expected = g_new0(int32_t, COUNT);
    fell_point where;
    const fell_refusal refusal = solve(old, locks, pins, expected, &where);
    fell_edit *edit;
    fell_outcome outcome;
    assert_int_equal(fell_land_plan(NULL, map, &order, &edit, &outcome, NULL),
                     refusal ? FELL_ERROR_REFUSED : FELL_OK);
    assert_int_equal(outcome.refusal, refusal);
    if (refusal == FELL_REFUSAL_PROTECTED ||
        (refusal == FELL_REFUSAL_RANGE && order.tool != FELL_TOOL_ROUTE))
        assert_memory_equal(&outcome.refused_at, &where, sizeof where);
    if (refusal)
        return refusal;
    g_autofree uint16_t *heights = read_plane(fell_edit_view(edit), FELL_PLANE_HEIGHT);
    for (int i = 0; i < COUNT; i++)
        require(heights[i] == expected[i]);
    double volume = 0;
    assert_int_equal(outcome.price, price_of(original, old, expected, &volume));
    require(fabs(outcome.cut + outcome.fill - volume) <= volume * 1e-6);
    if (order.tool == FELL_TOOL_ROUTE)
        fell_edit_abort(edit);
    else
        assert_ok(fell_edit_commit(edit, NULL));
    return refusal;
}

TEST(orders_and_refusals_equal_brute_force)
{
    int seen[FELL_REFUSAL_FUNDS] = {0};
    for (uint32_t seed = 1; seed <= 6; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        fell_map *map = random_land(random, SIDE, SIDE, seed % 2 ? 0 : 64500, 1000);
        for (int i = 0; i < 12; i++)
            carry_out(map,
                      &(fell_order){FELL_TOOL_LOCK, .area = {pick(random, 0, SIDE - 1),
                                                             pick(random, 0, SIDE - 1), 1, 1}});
        g_autofree uint16_t *original = read_plane(fell_map_view(map), FELL_PLANE_HEIGHT);
        for (int i = 0; i < 50; i++)
            seen[try_an_order(random, map, original)]++;
        fell_map_destroy(map);
    }
    for (fell_refusal refusal = 0; refusal <= FELL_REFUSAL_PROTECTED; refusal++)
        require(seen[refusal] >= 10);
}

TEST(edits_across_seams_keep_the_rule_and_undo_restores_all)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    fell_map *map = as_world(random_land(random, 600, 530, 20000, 3000));
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 40; i++) {
        const fell_point points[] = {
            {256 * pick(random, 1, 2) + pick(random, -9, 9), 256 + pick(random, -9, 9)},
            {pick(random, 0, 598), pick(random, 0, 528)}};
        const fell_tool tool = (fell_tool)pick(random, 0, FELL_TOOL_REMOVE);
        const fell_order order = {tool,
                                  .points = points,
                                  .point_count = 2,
                                  .radius = pick(random, 0, 6),
                                  .amount = pick(random, 1, 9000),
                                  .kind = tool == FELL_TOOL_PLACE ? "house" : "road",
                                  .grade = 300,
                                  .follows_land = true,
                                  .overrides_locks = true};
        g_autofree char *before = fingerprint(fell_map_view(map));
        if (try_order(map, &order).refusal == FELL_REFUSAL_NONE && fell_map_has_changed(map))
            g_ptr_array_add(states, g_steal_pointer(&before));
        assert_legal(fell_map_view(map));
    }
    require(states->len > 25);
    for (guint i = states->len; i-- > 0;) {
        assert_ok(fell_map_undo(map, NULL));
        g_autofree char *now = fingerprint(fell_map_view(map));
        assert_string_equal(now, states->pdata[i]);
    }
    fell_map_destroy(map);
}

TEST(a_step_at_the_top_of_the_steepest_slope_moves_all_of_it)
{
    uint16_t *heights = g_new(uint16_t, (size_t)700 * SIDE);
    for (int i = 0; i < 700 * SIDE; i++)
        heights[i] = (uint16_t)MAX(65500 - 100 * (i % 700), 0);
    fell_map *map = land_of(heights, 700, SIDE);
    const fell_outcome outcome =
        carry_out(map, &(fell_order){FELL_TOOL_RAISE, .area = {0, 0, 1, 1}, .amount = 1});
    assert_int_equal(outcome.extent.width, 656);
    assert_legal(fell_map_view(map));
    fell_map_destroy(map);
}

TEST(repairs_equal_brute_force)
{
    enum {
        WIDTH = 1100,
        SPIKES = 40
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (fell_repair how = FELL_REPAIR_CUT; how <= FELL_REPAIR_BALANCED; how++) {
        uint16_t *raw = g_new(uint16_t, (size_t)WIDTH * SIDE);
        for (int i = 0; i < WIDTH * SIDE; i++)
            raw[i] = 30000;
        fell_point spikes[SPIKES];
        for (int i = 0; i < SPIKES; i++) {
            spikes[i] = (fell_point){WIDTH - 1 - 3 * i, pick(random, 0, SIDE - 1)};
            raw[spikes[i].y * WIDTH + spikes[i].x] = (uint16_t)pick(random, 0, 65535);
        }
        fell_map *map = land_of(g_memdup2(raw, sizeof *raw * WIDTH * SIDE), WIDTH, SIDE);
        fell_edit *edit;
        fell_repairs repairs;
        assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
        assert_ok(fell_land_repair(NULL, edit, how, &repairs, NULL));
        g_autofree uint16_t *mended = read_plane(fell_edit_view(edit), FELL_PLANE_HEIGHT);
        uint64_t moved = 0;
        for (int i = 0; i < WIDTH * SIDE; i++) {
            /* Each spike has plain ground beside it. */
            int32_t cut = MIN(raw[i], 30100);
            int32_t fill = MAX(raw[i], 29900);
            for (const fell_point *at = spikes; at < spikes + SPIKES; at++) {
                const int32_t slack = 100 * distance(*at, (fell_point){i % WIDTH, i / WIDTH});
                cut = MIN(cut, raw[at->y * WIDTH + at->x] + slack);
                fill = MAX(fill, raw[at->y * WIDTH + at->x] - slack);
            }
            require(mended[i] == ((int32_t[]){cut, fill, (cut + fill) / 2})[how]);
            moved += mended[i] != raw[i];
        }
        assert_int_equal(repairs.moved, moved);
        g_free(raw);
        fell_map_destroy(map);
    }
}

TEST(resampling_without_options_keeps_the_heights)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    fell_map *map = random_land(random, SIDE, SIDE, 1000, 500);
    fell_map *copy;
    assert_ok(fell_view_resample(NULL, fell_map_view(map), (fell_rect){0}, NULL, &copy, NULL));
    g_autofree uint16_t *before = read_plane(fell_map_view(map), FELL_PLANE_HEIGHT);
    g_autofree uint16_t *after = read_plane(fell_map_view(copy), FELL_PLANE_HEIGHT);
    assert_memory_equal(before, after, COUNT * sizeof *before);
    fell_map_destroy(copy);
    fell_map_destroy(map);
}

/* At 1.25% a tile climbs exactly two steps, so whole heights hold the best profile. */
TEST(a_greatest_grade_takes_the_cheapest_profile)
{
    enum {
        LENGTH = 60,
        LEVELS = 64
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 30; round++) {
        uint16_t ground[SIDE];
        uint16_t *heights = g_new(uint16_t, COUNT);
        for (int i = 0; i < COUNT; i++)
            heights[i] = ground[i % SIDE] =
                i < SIDE ? (uint16_t)pick(random, 0, LEVELS - 1) : ground[i % SIDE];
        int costs[LENGTH + 1][LEVELS];
        for (int x = 0; x <= LENGTH; x++) {
            for (int h = 0; h < LEVELS; h++) {
                costs[x][h] = x == 0 && h == ground[0] ? 0 : 1000000;
                for (int from = MAX(h - 2, 0); x > 0 && from <= MIN(h + 2, LEVELS - 1); from++)
                    costs[x][h] = MIN(costs[x][h], costs[x - 1][from] + ABS(h - ground[x]));
            }
        }
        fell_map *map = land_of(heights, SIDE, SIDE);
        carry_out(map, &(fell_order){
                           FELL_TOOL_ROUTE, .points = (fell_point[]){{0, 5}, {LENGTH - 1, 5}},
                           .point_count = 2, .kind = "road", .grade = 125, .follows_land = true});
        g_autofree uint16_t *after = read_plane(fell_map_view(map), FELL_PLANE_HEIGHT);
        int cost = 0;
        for (int x = 0; x <= LENGTH; x++) {
            cost += ABS(after[5 * SIDE + x] - ground[x]);
            require(x == 0 || ABS(after[5 * SIDE + x] - after[5 * SIDE + x - 1]) <= 2);
        }
        assert_int_equal(cost, costs[LENGTH][ground[LENGTH]]);
        fell_map_destroy(map);
    }
}

TEST(the_surface_is_flat_within_each_triangle)
{
    uint16_t *heights = g_new0(uint16_t, COUNT);
    heights[1] = 80; /* The center is at 2 m. */
    fell_map *map = land_of(heights, SIDE, SIDE);
    static const struct {
        double x, y, meters, east, south;
        fell_triangle triangle;
    } cases[] = {{0.5, 0.5, 2, 0.5, -0.25, FELL_TRIANGLE_NORTH},
                 {0.5, 0, 4, 0.5, -0.25, FELL_TRIANGLE_NORTH},
                 {0.75, 0.75, 1, 0.25, -0.5, FELL_TRIANGLE_EAST},
                 {0.25, 0.75, 1, 0, -0.25, FELL_TRIANGLE_SOUTH},
                 {0.25, 0.5, 1, 0.25, 0, FELL_TRIANGLE_WEST},
                 {127, 127, 0, 0, 0, FELL_TRIANGLE_EAST}};
    fell_ground ground;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_ok(fell_view_ground(fell_map_view(map), cases[i].x, cases[i].y, &ground, NULL));
        require(ground.meters == cases[i].meters && ground.triangle == cases[i].triangle);
        require(ground.east_slope == cases[i].east && ground.south_slope == cases[i].south);
    }
    assert_int_equal(fell_view_ground(fell_map_view(map), NAN, 0, &ground, NULL),
                     FELL_ERROR_ARGUMENT);
    fell_map_destroy(map);
}

TEST(a_map_holds_65535_arrangements_of_objects)
{
    enum {
        TILES = 256
    };
    const size_t vertices = (size_t)(TILES + 1) * (TILES + 1);
    g_autoptr(fell_map) map = land_of(g_new0(uint16_t, vertices), TILES + 1, TILES + 1);
    /* A kind for each column and one for each row make 256 arrangements, and 256 more a row. */
    for (int32_t i = 0; i < 2 * TILES - 1; i++) {
        g_autofree char *kind = g_strdup_printf("kind%d", i);
        const bool is_row = i >= TILES;
        const fell_order order = {FELL_TOOL_PLACE, .kind = kind, .triangles = is_row ? 1 : 2,
                                  .area = is_row ? (fell_rect){0, i - TILES, TILES, 1}
                                                 : (fell_rect){i, 0, 1, TILES}};
        if (i < 2 * TILES - 2) {
            carry_out(map, &order);
            continue;
        }
        fell_edit *edit;
        fell_outcome outcome;
        fell_error err;
        assert_int_equal(fell_land_plan(NULL, map, &order, &edit, &outcome, &err),
                         FELL_ERROR_LIMIT);
        assert_contains(err.message, "65535 arrangements");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orders_and_refusals_equal_brute_force),
        cmocka_unit_test(edits_across_seams_keep_the_rule_and_undo_restores_all),
        cmocka_unit_test(a_step_at_the_top_of_the_steepest_slope_moves_all_of_it),
        cmocka_unit_test(repairs_equal_brute_force),
        cmocka_unit_test(a_greatest_grade_takes_the_cheapest_profile),
        cmocka_unit_test(the_surface_is_flat_within_each_triangle),
        cmocka_unit_test(a_map_holds_65535_arrangements_of_objects),
        cmocka_unit_test(resampling_without_options_keeps_the_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
