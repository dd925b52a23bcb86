#include "water_support.h"

/* Spreads `wet` and the low edge as far as it goes, and gives each vertex its steps plus one. */
static int32_t *flood_all(const field *f, const uint16_t *wet)
{
    int32_t *steps = g_new0(int32_t, (size_t)f->count);
    g_autofree int32_t *queue = g_new(int32_t, (size_t)f->count);
    int32_t count = 0;
    for (int32_t at = 0; at < f->count; at++) {
        steps[at] = f->heights[at] < FELL_SEA_LEVEL && ((wet && wet[at]) || is_edge(f, at));
        queue[count] = at;
        count += steps[at];
    }
    for (int32_t done = 0; done < count; done++) {
        for (int way = 0; way < 8; way++) {
            const int32_t to = neighbor(f, queue[done], way);
            if (to < 0 || steps[to] ||
                MAX(f->heights[to], sill(f, queue[done], to)) >= FELL_SEA_LEVEL)
                continue;
            steps[to] = steps[queue[done]] + 1;
            queue[count++] = to;
        }
    }
    return steps;
}

TEST(new_land_gets_its_sea_and_a_locked_shore)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const fell_sea sea = (fell_sea)(seed % 3);
        g_autoptr(fell_map) map = hilly_land(random, 513 + (int32_t)seed / 3 * 90, 300, 60, 1);
        give_sea(map, sea);
        g_auto(field) f = field_of(fell_map_view(map));
        g_autofree int32_t *connected = flood_all(&f, NULL);
        for (int32_t at = 0; at < f.count; at++) {
            const bool is_wet = sea == FELL_SEA_ALL ? f.heights[at] < FELL_SEA_LEVEL
                                                    : sea == FELL_SEA_CONNECTED && connected[at];
            bool is_shore = false;
            for (int way = 0; way < 8; way++)
                is_shore |=
                    neighbor(&f, at, way) >= 0 && f.water[neighbor(&f, at, way)] != f.water[at];
            require(f.water[at] == (is_wet ? FELL_SEA_LEVEL : 0));
            require(f.marks[at] == (is_shore ? FELL_LOCK_SHORE : 0));
        }
        fell_sea kept;
        assert_ok(fell_view_sea(fell_map_view(map), &kept, NULL));
        assert_int_equal(kept, sea);
    }
}

typedef struct sea_watcher {
    int32_t width;
    uint32_t *waves; /* One more. */
    uint32_t last;
} sea_watcher;

static void watch(void *user, fell_point vertex, uint32_t wave)
{
    sea_watcher *w = user;
    require(wave >= w->last && !w->waves[vertex.y * w->width + vertex.x]);
    w->last = wave;
    w->waves[vertex.y * w->width + vertex.x] = wave + 1;
}

TEST(flooding_after_each_edit_equals_a_full_recomputation)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(fell_map) map = hilly_land(random, 330, 280, 60, 1);
    give_sea(map, FELL_SEA_CONNECTED);
    g_autofree char *start = fingerprint(fell_map_view(map));
    uint64_t flooded = 0;
    uint64_t dried = 0;
    int undone = 0;
    for (int i = 0; i < 100; i++) {
        g_auto(field) was = field_of(fell_map_view(map));
        g_autofree uint32_t *waves = g_new0(uint32_t, (size_t)was.count);
        const fell_point from = {pick(random, 0, 329), pick(random, 0, 279)};
        const fell_point line[] = {
            from, {(from.x + pick(random, 0, 90)) % 330, pick(random, from.y / 2, from.y)}};
        const fell_outcome outcome = try_order(
            map,
            &(fell_order){i % 5 == 4 ? FELL_TOOL_DRAIN : FELL_TOOL_LEVEL, .points = line,
                          .point_count = 2, .radius = pick(random, 0, 2), .has_height = true,
                          .height = pick(random, 290, 345), .overrides_locks = true,
                          .on_flood = watch, .user = &(sea_watcher){was.width, .waves = waves}});
        undone += !outcome.refusal && fell_map_has_changed(map);
        g_auto(field) now = field_of(fell_map_view(map));
        g_autofree int32_t *steps = flood_all(&now, i % 5 == 4 ? now.water : was.water);
        uint64_t counts[2] = {0};
        for (int32_t at = 0; at < now.count; at++) {
            require(now.water[at] == (steps[at] ? FELL_SEA_LEVEL : 0));
            require(!waves[at] == !(now.water[at] && !was.water[at]));
            /* A lowered edge floods at once, and the rest one wave after the water beside it. */
            require(!waves[at] ||
                    (waves[at] <= (uint32_t)steps[at] && waves[at] + 1 >= (uint32_t)steps[at]));
            counts[!now.water[at]] += !now.water[at] != !was.water[at];
        }
        assert_int_equal(outcome.flooded, counts[0]);
        assert_int_equal(outcome.dried, counts[1]);
        flooded += counts[0];
        dried += counts[1];
    }
    require(flooded > 5000 && dried > 1000);
    while (undone-- > 0)
        assert_ok(fell_map_undo(map, NULL));
    g_autofree char *end = fingerprint(fell_map_view(map));
    assert_string_equal(start, end);
}

/* Sea in the west, and a bay of 600 by 20 vertices that is 2 m deep. */
static fell_map *bay(void)
{
    uint16_t *heights = g_new(uint16_t, (size_t)700 * 128);
    for (int32_t i = 0; i < 700 * 128; i++)
        heights[i] = i % 700 < 10 || (i % 700 < 610 && i / 700 >= 50 && i / 700 < 70) ? 300 : 340;
    fell_map *map = land_of(heights, 700, 128);
    give_sea(map, FELL_SEA_CONNECTED);
    return map;
}

TEST(a_dyke_closes_a_bay_draining_makes_a_polder_and_a_breach_floods_it)
{
    g_autoptr(fell_map) map = bay();
    fell_order dyke = {FELL_TOOL_RAISE, .area = {10, 50, 1, 20}, .has_height = true, .height = 320};
    const fell_order drain = {FELL_TOOL_DRAIN, .area = {300, 60, 1, 1}};
    assert_int_equal(try_order(map, &drain).refusal, FELL_REFUSAL_SITE);
    assert_int_equal(try_order(map, &dyke).refusal, FELL_REFUSAL_PROTECTED);
    dyke.overrides_locks = true;
    assert_int_equal(carry_out(map, &dyke).dried, 20);
    const fell_outcome drained = carry_out(map, &drain);
    assert_int_equal(drained.dried, 599 * 20);
    assert_int_equal(drained.price, (int64_t)599 * 20 * 20 * FELL_MONEY);
    assert_int_equal(try_order(map, &drain).refusal, FELL_REFUSAL_SITE);

    carry_out(map, &(fell_order){FELL_TOOL_PLACE, .area = {500, 60, 1, 15}, .kind = "tree"});
    assert_int_equal(
        carry_out(map, &(fell_order){FELL_TOOL_LOWER, .area = {650, 60, 3, 3}, .amount = 50})
            .flooded,
        0);
    const fell_outcome breach =
        carry_out(map, &(fell_order){FELL_TOOL_LOWER, .area = {10, 60, 1, 1}, .amount = 1});
    assert_int_equal(breach.flooded, 599 * 20 + 1);
    assert_int_equal(breach.destroyed, 9); /* Those whose tile is all under water. */
    assert_memory_equal(&breach.water_extent, (&(fell_rect){10, 50, 600, 20}), sizeof(fell_rect));
}

TEST(without_a_sea_nothing_floods)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(fell_map) map = hilly_land(random, 128, 128, 0, 1);
    const fell_outcome outcome =
        carry_out(map, &(fell_order){FELL_TOOL_LEVEL, .area = {0, 0, 9, 9}, .has_height = true});
    require(outcome.moved > 0 && !fell_view_has_plane(fell_map_view(map), FELL_PLANE_WATER));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_land_gets_its_sea_and_a_locked_shore),
        cmocka_unit_test(flooding_after_each_edit_equals_a_full_recomputation),
        cmocka_unit_test(a_dyke_closes_a_bay_draining_makes_a_polder_and_a_breach_floods_it),
        cmocka_unit_test(without_a_sea_nothing_floods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
