#include "water_support.h"

#include <fellmap/internal/water.h>

#include <stdatomic.h>

#define FRESH (FELL_WATER_RIVER | FELL_WATER_LAKE)

/* Smooth or rough, with or without terraces whose flats span blocks, and with each kind of sea. */
static fell_map *sample_land(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    fell_map *map = hilly_land(random, 513 + (int32_t)seed * 17, 257 + (int32_t)seed * 11,
                               seed % 2 ? 0 : 60 >> seed, seed % 4 == 1 ? 60 : 1);
    give_sea(map, (fell_sea)(seed % 3));
    return map;
}

TEST(pits_fill_as_by_brute_force)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(fell_map) map = hilly_land(random, 513, 300, 60 >> seed, 1);
        g_auto(field) was = field_of(fell_map_view(map));
        g_autofree uint16_t *expected = spill_levels(&was, seed % 2 ? 8 : 4);
        const fell_outcome outcome =
            carry_out(map, &(fell_order){FELL_TOOL_FILL_PITS, .drains_diagonally = seed % 2});
        g_auto(field) now = field_of(fell_map_view(map));
        assert_memory_equal(now.heights, expected, (size_t)now.count * sizeof *expected);
        require(outcome.moved > 0 && outcome.price > 0);
        assert_legal(fell_map_view(map));
    }
}

/* The surface is the spill level wherever water rests or runs, and from all of it a way leads down
 * and out. */
static void assert_settled(const fell_view *view)
{
    g_auto(field) f = field_of(view);
    g_autofree uint16_t *levels = spill_levels(&f, 0);
    g_autofree bool *has_mouth = g_new0(bool, (size_t)f.count);
    g_autofree int32_t *queue = g_new(int32_t, (size_t)f.count + 1);
    int32_t count = 0;
    for (int32_t at = 0; at < f.count; at++) {
        queue[count] = at;
        count += has_mouth[at] = f.water[at] && (is_sea(&f, at) || is_edge(&f, at));
    }
    for (int32_t done = 0; done < count; done++) {
        for (int way = 0; way < 8; way++) {
            const int32_t from = neighbor(&f, queue[done], way);
            if (from >= 0 && !has_mouth[from] && f.water[from] >= f.water[queue[done]])
                has_mouth[queue[count++] = from] = true;
        }
    }
    for (int32_t at = 0; at < f.count; at++) {
        require(!f.water[at] || (has_mouth[at] && f.water[at] >= f.heights[at]));
        require(!is_sea(&f, at) ||
                (f.water[at] == FELL_SEA_LEVEL && f.heights[at] < FELL_SEA_LEVEL));
        require(!(f.marks[at] & (FRESH | FELL_WATER_SPRING | FELL_WATER_NAVIGABLE)) || f.water[at]);
        require(!(f.marks[at] & FELL_WATER_SPRING) || f.water[at] == levels[at]);
        require(!(f.marks[at] & FELL_WATER_LAKE) ||
                (f.water[at] == levels[at] && f.heights[at] < levels[at]));
        for (int way = 0; f.marks[at] & FRESH && way < 8; way++) {
            const int32_t near = neighbor(&f, at, way);
            const int32_t far = near < 0 ? -1 : neighbor(&f, near, way);
            require(far < 0 || f.marks[far] & f.marks[near] & FELL_LOCK_RIVER);
            /* A lake leaves nothing dry that it could run into. */
            require(near < 0 || !(f.marks[at] & FELL_WATER_LAKE) ||
                    MAX(f.heights[near], sill(&f, at, near)) >= f.water[at] ||
                    f.water[near] == f.water[at]);
        }
        if (neighbor(&f, at, 1) < 0)
            continue;
        const char *terrain = fell_view_palette_entry(view, f.terrain[at - at / f.width]).terrain;
        if (f.marks[at] & FRESH)
            assert_string_equal(terrain, f.marks[at] & FELL_WATER_LAKE ? "Lake" : "River");
        else if (!f.water[at + f.width] && !is_sea(&f, at) && !is_sea(&f, at + 1) &&
                 !is_sea(&f, at + f.width + 1))
            assert_string_equal(terrain, "Grass");
    }
    assert_legal(view);
}

TEST(no_river_rises_and_each_has_a_mouth)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(fell_map) map = sample_land(seed);
        const fell_outcome kept = carry_out(
            map, &(fell_order){FELL_TOOL_RIVERS, .catchment = 100, .breach = FELL_NO_BREACH});
        assert_settled(fell_map_view(map));
        const fell_outcome cut = carry_out(map, &(fell_order){FELL_TOOL_RIVERS, .catchment = 100});
        assert_settled(fell_map_view(map));
        require(kept.moved == 0 && cut.springs > 50 && cut.rivers > 1000 &&
                cut.lakes <= kept.lakes);
        require(seed > 0 || cut.lakes < kept.lakes / 2);
    }
}

static char *result_of(fell_map *map, const fell_order *order, int32_t side, int threads)
{
    g_autoptr(fell_context) ctx = context_with_threads(threads);
    fell_edit *edit;
    assert_ok(fell_land_plan_in_blocks(ctx, map, order, side, &edit, &(fell_outcome){0}, NULL));
    char *result = fingerprint(fell_edit_view(edit));
    fell_edit_abort(edit);
    return result;
}

static uint32_t *flow_of(const fell_view *view, int32_t side, int threads)
{
    g_autoptr(fell_context) ctx = context_with_threads(threads);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_HEIGHT);
    uint32_t *counts = g_new(uint32_t, (size_t)all.width * (size_t)all.height);
    fell_flow *flow;
    assert_ok(fell_flow_create(ctx, view, side, &flow, NULL));
    assert_ok(fell_flow_read(flow, all, counts, (size_t)all.width, NULL));
    fell_flow_destroy(flow);
    return counts;
}

TEST(results_depend_on_neither_blocks_nor_threads_nor_the_store)
{
    for (guint32 seed = 0; seed < 4; seed++) {
        g_autoptr(fell_map) map = sample_land(seed);
        g_autoptr(fell_map) world = as_world(sample_land(seed));
        g_auto(field) f = field_of(fell_map_view(map));
        g_autofree uint32_t *whole = flow_of(fell_map_view(map), 1024, 1);
        g_autofree uint32_t *cut = flow_of(fell_map_view(world), 256, 3);
        assert_memory_equal(whole, cut, (size_t)f.count * sizeof *cut);
        uint64_t rain = 0;
        for (int32_t at = 0; at < f.count; at++)
            rain += is_edge(&f, at) || is_sea(&f, at) ? cut[at] : 0;
        assert_int_equal(rain, f.count);

        const fell_order order = {FELL_TOOL_RIVERS, .catchment = 40};
        g_autofree char *one = result_of(map, &order, 1024, 1);
        g_autofree char *few = result_of(world, &order, 512, 2);
        g_autofree char *many = result_of(map, &order, 256, 5);
        assert_string_equal(one, few);
        assert_string_equal(one, many);
    }
}

/* A walled trench, level all along, that winds to and fro across the blocks. */
TEST(a_winding_flat_drains_through_all_its_blocks)
{
    enum {
        WIDTH = 600,
        HEIGHT = 301
    };
    uint16_t *heights = g_new(uint16_t, (size_t)WIDTH * HEIGHT);
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const int32_t x = i % WIDTH;
        const int32_t y = i / WIDTH;
        const bool is_gap = y % 20 == 10 ? x > WIDTH - 10 : x < 10;
        const bool is_wall = x == 0 || x == WIDTH - 1 || y == 0 || (y % 10 == 0 && !is_gap);
        heights[i] = is_wall ? 1000 : 950;
    }
    g_autoptr(fell_map) map = land_of(heights, WIDTH, HEIGHT);
    g_autofree uint32_t *whole = flow_of(fell_map_view(map), 1024, 1);
    g_autofree uint32_t *cut = flow_of(fell_map_view(map), 256, 2);
    assert_memory_equal(whole, cut, (size_t)WIDTH * HEIGHT * sizeof *cut);
    const fell_outcome outcome =
        carry_out(map, &(fell_order){FELL_TOOL_SPRING, .area = {5, 5, 1, 1}});
    require(outcome.rivers > (uint64_t)30 * (WIDTH - 20));
    assert_settled(fell_map_view(map));
}

TEST(a_spring_runs_as_on_the_whole_map_and_goes_without_a_trace)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(fell_map) map = hilly_land(random, 1100, 900, 10, 1);
    for (int i = 0; i < 3; i++) {
        g_autofree char *dry = fingerprint(fell_map_view(map));
        const fell_rect tile = {pick(random, 400, 700), pick(random, 400, 500), 1, 1};
        require(carry_out(map, &(fell_order){FELL_TOOL_SPRING, .area = tile}).flooded > 0);
        g_autofree char *alone = fingerprint(fell_map_view(map));
        /* Removing a second spring settles the first on the whole map. */
        carry_out(map, &(fell_order){FELL_TOOL_SPRING, .area = {300, 300, 1, 1}});
        assert_settled(fell_map_view(map));
        carry_out(map, &(fell_order){FELL_TOOL_PLUG, .area = {300, 300, 1, 1}});
        g_autofree char *again = fingerprint(fell_map_view(map));
        assert_string_equal(alone, again);
        carry_out(map, &(fell_order){FELL_TOOL_PLUG, .area = tile});
        g_autofree char *plugged = fingerprint(fell_map_view(map));
        assert_string_equal(dry, plugged);
    }
}

/* A valley along y = 64 that falls to the east by one step every `run` vertices, and more at x =
 * 300. */
static fell_map *valley(int32_t run, int32_t fall)
{
    uint16_t *heights = g_new(uint16_t, (size_t)600 * 129);
    for (int32_t i = 0; i < 600 * 129; i++)
        heights[i] = (uint16_t)(2000 - i % 600 / run - (i % 600 >= 300 ? fall : 0) +
                                20 * abs(i / 600 - 64) + (i % 600 == 0 ? 30 : 0));
    fell_map *map = land_of(heights, 600, 129);
    carry_out(map, &(fell_order){FELL_TOOL_SPRING, .area = {1, 64, 1, 1}});
    return map;
}

static uint64_t reaches_of(const fell_map *map, fell_reach *largest)
{
    uint64_t count;
    assert_ok(fell_view_reaches(NULL, fell_map_view(map), NULL, largest, 1, &count, NULL));
    return count;
}

TEST(ships_travel_up_to_a_tenth_of_a_percent_and_canals_join_reaches)
{
    fell_reach largest;
    g_autoptr(fell_map) calm = valley(7, 0);  /* 0.089% */
    g_autoptr(fell_map) swift = valley(3, 0); /* 0.21% */
    g_autoptr(fell_map) parted = valley(7, 5);
    assert_int_equal(reaches_of(calm, &largest), 1);
    assert_int_equal(largest.vertices, 599);
    assert_int_equal(reaches_of(swift, &largest), 0);
    assert_int_equal(reaches_of(parted, &largest), 2);
    assert_int_equal(largest.vertices, 300);
    carry_out(parted, &(fell_order){FELL_TOOL_ROUTE, .kind = "canal",
                                    .points = (fell_point[]){{280, 65}, {320, 65}},
                                    .point_count = 2, .overrides_locks = true});
    assert_int_equal(reaches_of(parted, &largest), 1);
    require(largest.has_canal && largest.extent.width == 599);
}

TEST(raising_land_beside_a_river_is_refused_or_lets_it_settle_again)
{
    g_autoptr(fell_map) map = valley(7, 0);
    fell_order order = {FELL_TOOL_RAISE, .area = {100, 66, 1, 1}, .amount = 1};
    assert_int_equal(try_order(map, &order).refusal, FELL_REFUSAL_PROTECTED);
    order.area.y = 67;
    assert_int_equal(carry_out(map, &order).springs, 0);
    const fell_outcome dam = carry_out(map, &(fell_order){FELL_TOOL_RAISE, .area = {400, 50, 1, 30},
                                                          .amount = 70, .overrides_locks = true});
    require(dam.lakes > 1000);
    assert_settled(fell_map_view(map));
}

TEST(rivers_and_the_sea_stay_right_under_random_edits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(fell_map) map = hilly_land(random, 280, 270, 20, 1);
    give_sea(map, FELL_SEA_CONNECTED);
    carry_out(map, &(fell_order){FELL_TOOL_RIVERS, .catchment = 300});
    for (int i = 0; i < 24; i++) {
        const fell_point line[] = {{pick(random, 0, 278), pick(random, 0, 268)},
                                   {pick(random, 0, 278), pick(random, 0, 268)}};
        static const fell_tool tools[] = {FELL_TOOL_LEVEL, FELL_TOOL_SPRING, FELL_TOOL_QUAKE};
        try_order(map, &(fell_order){tools[i % 3], .points = line, .point_count = i % 3 ? 1 : 2,
                                     .radius = i % 3 == 2 ? 30 : 0, .has_height = true,
                                     .height = pick(random, 300, 500), .seed = (uint32_t)i,
                                     .overrides_locks = true});
        assert_settled(fell_map_view(map));
    }
}

/* Raising a river's vertex and lowering it again makes all rivers settle. */
static void settle_again(fell_map *map)
{
    g_auto(field) f = field_of(fell_map_view(map));
    int32_t at = f.count / 2;
    while (!(f.marks[at] & FELL_WATER_RIVER) || f.marks[at] & FELL_WATER_SPRING ||
           at % f.width > f.width - 3)
        at++;
    const fell_rect tile = {at % f.width, at / f.width, 1, 1};
    carry_out(map,
              &(fell_order){FELL_TOOL_RAISE, .area = tile, .amount = 1, .overrides_locks = true});
    carry_out(map,
              &(fell_order){FELL_TOOL_LOWER, .area = tile, .amount = 1, .overrides_locks = true});
}

static int32_t count_rivers(const fell_view *view)
{
    g_auto(field) f = field_of(view);
    int32_t count = 0;
    for (int32_t at = 0; at < f.count; at++)
        count += (f.marks[at] & (FELL_WATER_RIVER | FELL_WATER_LAKE)) != 0;
    return count;
}

TEST(the_water_of_a_reshaped_map_can_settle_again)
{
    static const fell_reshaping reshapings[] = {
        {.flip = FELL_FLIP_HORIZONTAL},
        {.degrees = 90},
        {.margins = {40, 30, 20, 10}},
        {.margins = {-70, -45, -60, -33}},
    };
    for (guint32 seed = 0; seed < 3; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(fell_map) map = hilly_land(random, 300, 270, 20, 1);
        give_sea(map, (fell_sea)seed);
        carry_out(map, &(fell_order){FELL_TOOL_RIVERS, .catchment = 100});
        for (size_t i = 0; i < G_N_ELEMENTS(reshapings); i++) {
            fell_edit *edit;
            assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
            assert_ok(fell_land_reshape(NULL, edit, &reshapings[i], NULL));
            g_auto(field) f = field_of(fell_edit_view(edit));
            for (int32_t at = 0; seed != FELL_SEA_NONE && at < f.count; at++)
                require(!is_edge(&f, at) || f.heights[at] >= FELL_SEA_LEVEL || is_sea(&f, at));
            assert_ok(fell_edit_commit(edit, NULL));

            const int32_t kept = count_rivers(fell_map_view(map));
            settle_again(map);
            assert_settled(fell_map_view(map));
            require(i == 2 || count_rivers(fell_map_view(map)) > kept * 3 / 4);
            for (int step = 0; step < 3; step++)
                assert_ok(fell_map_undo(map, NULL));
        }
    }
}

TEST(rivers_that_cut_nothing_run_as_if_they_had_settled_anew)
{
    g_autoptr(fell_map) map = sample_land(1);
    carry_out(map, &(fell_order){FELL_TOOL_RIVERS, .catchment = 100, .breach = FELL_NO_BREACH});
    g_auto(field) made = field_of(fell_map_view(map));
    settle_again(map);
    g_auto(field) settled = field_of(fell_map_view(map));
    assert_memory_equal(made.water, settled.water, (size_t)made.count * sizeof *made.water);
    assert_memory_equal(made.marks, settled.marks, (size_t)made.count * sizeof *made.marks);
}

TEST(carving_does_not_take_a_deep_lake_for_the_sea)
{
    g_autoptr(fell_map) dry = sample_land(2);
    g_autoptr(fell_map) wet = sample_land(2);
    carry_out(wet, &(fell_order){FELL_TOOL_RIVERS, .catchment = 100, .breach = FELL_NO_BREACH});
    g_auto(field) was = field_of(fell_map_view(wet));
    int32_t deep = 0;
    for (int32_t at = 0; at < was.count; at++)
        deep += was.heights[at] < FELL_SEA_LEVEL && was.water[at] > FELL_SEA_LEVEL;
    require(deep > 100);
    carry_out(dry, &(fell_order){.tool = FELL_TOOL_CARVE});
    carry_out(wet, &(fell_order){.tool = FELL_TOOL_CARVE});
    g_auto(field) a = field_of(fell_map_view(dry));
    g_auto(field) b = field_of(fell_map_view(wet));
    assert_memory_equal(a.heights, b.heights, (size_t)a.count * sizeof *a.heights);
}

TEST(each_block_of_a_wide_map_has_one_turn)
{
    for (int32_t columns = 1; columns <= 70; columns++) {
        const fell_blocks blocks = {.side = 256, .columns = columns, .rows = 3};
        bool has_had_turn[70 * 3] = {0};
        for (size_t turn = 0; turn < fell_blocks_count(&blocks); turn++) {
            const size_t block = fell_blocks_in_turn(&blocks, turn);
            require(block < fell_blocks_count(&blocks) && !has_had_turn[block]);
            has_had_turn[block] = true;
        }
    }
}

static bool counts_down(void *user)
{
    return atomic_fetch_sub((atomic_int *)user, 1) <= 0;
}

TEST(a_canceled_or_starved_pass_changes_nothing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(fell_map) map = hilly_land(random, 260, 128, 20, 1);
    give_sea(map, FELL_SEA_ALL);
    g_autofree char *start = fingerprint(fell_map_view(map));
    for (int is_starved = 0; is_starved < 2; is_starved++) {
        fell_status status = FELL_ERROR_CANCELED;
        int allowed = 0;
        for (; status != FELL_OK; allowed++) {
            atomic_int left = allowed;
            ledger book = {.allowed = allowed + 1};
            const fell_context_desc desc =
                is_starved ? (fell_context_desc){.allocator = {resize_until_refused, &book}}
                           : (fell_context_desc){.canceled = counts_down, .user = &left};
            fell_context *ctx;
            fell_edit *edit;
            assert_ok(fell_context_create(&desc, &ctx, NULL));
            status = fell_land_plan(ctx, map, &(fell_order){.tool = FELL_TOOL_RIVERS}, &edit,
                                    &(fell_outcome){0}, NULL);
            require(status == FELL_OK ||
                    status == (is_starved ? FELL_ERROR_MEMORY : FELL_ERROR_CANCELED));
            fell_edit_abort(edit);
            fell_context_destroy(ctx);
            assert_int_equal(book.live, 0);
        }
        require(allowed > 20);
    }
    g_autofree char *end = fingerprint(fell_map_view(map));
    assert_string_equal(start, end);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pits_fill_as_by_brute_force),
        cmocka_unit_test(no_river_rises_and_each_has_a_mouth),
        cmocka_unit_test(results_depend_on_neither_blocks_nor_threads_nor_the_store),
        cmocka_unit_test(a_winding_flat_drains_through_all_its_blocks),
        cmocka_unit_test(a_spring_runs_as_on_the_whole_map_and_goes_without_a_trace),
        cmocka_unit_test(ships_travel_up_to_a_tenth_of_a_percent_and_canals_join_reaches),
        cmocka_unit_test(raising_land_beside_a_river_is_refused_or_lets_it_settle_again),
        cmocka_unit_test(rivers_and_the_sea_stay_right_under_random_edits),
        cmocka_unit_test(the_water_of_a_reshaped_map_can_settle_again),
        cmocka_unit_test(rivers_that_cut_nothing_run_as_if_they_had_settled_anew),
        cmocka_unit_test(carving_does_not_take_a_deep_lake_for_the_sea),
        cmocka_unit_test(each_block_of_a_wide_map_has_one_turn),
        cmocka_unit_test(a_canceled_or_starved_pass_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
