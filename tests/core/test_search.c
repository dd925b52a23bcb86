/* The search for a line finds the optimum of its model. This is linked with the core's hidden
 * parts. */
#include "land/routes/find.h"
#include "land/routes/search.h"

#include "../unit/support.h"

#include <math.h>

enum {
    SIDE = 128,
    FIELD = 14, /* Tiles a side that a line may use. */
};

/* Bumps, with a pond and a locked patch. */
static fell_map *field_of_bumps(GRand *random)
{
    fell_map *map;
    fell_edit *edit;
    g_autofree uint16_t *heights = g_new(uint16_t, (size_t)SIDE * SIDE);
    const double phase = g_rand_double_range(random, 0, 6);
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            heights[y * SIDE + x] =
                (uint16_t)(500 + 12 * sin(x / 2.0 + phase) * cos(y / 3.0 - phase) +
                           g_rand_int_range(random, 0, 5));

    assert_ok(
        fell_map_create(NULL, &(fell_map_desc){.width = SIDE - 1, .height = SIDE - 1}, &map, NULL));
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_write(edit, FELL_PLANE_HEIGHT, (fell_rect){0, 0, SIDE, SIDE}, heights, SIDE,
                              NULL));
    const fell_rect pond = {g_rand_int_range(random, 4, 9), 0, 1,
                            g_rand_int_range(random, 1, FIELD + 1)};
    assert_ok(fell_edit_fill(edit, FELL_PLANE_WATER, pond, 505, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_LOCKS, pond, FELL_WATER_RIVER, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_LOCKS,
                             (fell_rect){10, g_rand_int_range(random, 0, FIELD), 1, 2},
                             FELL_LOCK_AUTHOR, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    return map;
}

static bool improves(GHashTable *costs, const fell_line_end *end)
{
    const gint64 key =
        (((((gint64)end->height * FIELD + end->node.x) * FIELD + end->node.y) * FELL_WAYS) +
         end->heading) *
            4 +
        end->leg;
    const uint32_t *known = g_hash_table_lookup(costs, &key);
    if (known && *known <= end->cost)
        return false;
    g_hash_table_insert(costs, g_memdup2(&key, sizeof key),
                        g_memdup2(&end->cost, sizeof end->cost));
    return true;
}

/* Follows every line that costs at most `limit`, in no order and without an estimate. */
static uint32_t cheapest_of_all(const fell_line_model *model, uint32_t limit)
{
    g_autoptr(GHashTable) costs =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(fell_line_end));
    for (int heading = 0; heading < FELL_WAYS; heading++) {
        const fell_line_end start = fell_line_start(model, heading);
        g_array_append_val(lines, start);
    }

    uint32_t cheapest = UINT32_MAX;
    for (guint i = 0; i < lines->len; i++) {
        const fell_line_end from = g_array_index(lines, fell_line_end, i);
        cheapest = from.leg == model->count ? MIN(cheapest, from.cost) : cheapest;
        for (int turn = -1; turn <= 1 && from.leg < model->count; turn++) {
            fell_line_end ends[FELL_CLIMBS];
            for (int n = fell_line_move(model, &from, turn, ends); n-- > 0;)
                if (ends[n].cost <= limit && improves(costs, &ends[n]))
                    g_array_append_val(lines, ends[n]);
        }
    }
    return cheapest;
}

static void check_field(GRand *random, const char *kind, int32_t grade, size_t count)
{
    g_autoptr(fell_map) map = field_of_bumps(random);
    fell_point points[] = {{1, g_rand_int_range(random, 0, FIELD)},
                           {3, 0},
                           {FIELD - 1, g_rand_int_range(random, 0, FIELD)}};
    points[1] = count == 2 ? points[2] : (fell_point){3, points[0].y};
    const fell_order order = {FELL_TOOL_ROUTE, .points = points, .point_count = count,
                              .kind = kind,    .grade = grade,   .follows_land = true};
    fell_job job = fell_job_of(NULL, &order, fell_map_view(map), NULL, &(fell_outcome){0});
    job.tiles = (fell_rect){0, 0, FIELD, FIELD};

    const fell_line_weights weights = {.length = 150};
    fell_route_survey survey;
    fell_line_model model;
    fell_line line;
    assert_ok(fell_job_start(&job, NULL));
    assert_ok(fell_route_survey_start(&job, 1, &survey, NULL));
    assert_ok(fell_line_model_start(&survey, weights, &model, NULL));
    assert_ok(fell_line_find(&(fell_line_search){&model, .effort = SIZE_MAX}, &line, NULL));
    require(line.ends.count > 0);
    const uint32_t cost = line.ends.items[line.ends.count - 1].cost;
    assert_int_equal(cost, cheapest_of_all(&model, cost + cost / 8));

    /* That is also the line that an order gets. */
    fell_found_line found;
    assert_ok(fell_find_line(&survey, weights, false, &found, NULL));
    for (size_t i = 0, at = 0; i < found.tiles.count; i++) {
        while (at < line.ends.count &&
               !fell_point_equal(line.ends.items[at].node, found.tiles.items[i]))
            at++;
        require(at < line.ends.count);
    }

    FELL_FREE_ALL(&job.allocator, line.ends.items, found.tiles.items);
    fell_route_survey_release(&survey);
    fell_job_release(&job);
}

TEST(on_small_fields_the_search_equals_exhaustive_search)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 24; i++)
        check_field(random, i % 2 ? "road" : "track", i % 2 ? 1000 : 200, i % 3 ? 2 : 3);
}

TEST(a_bank_costs_what_its_vertices_do)
{
    for (int64_t room = 15; room <= 200; room += 37) {
        for (int64_t steps = 0; steps < 900; steps++) {
            int64_t sum = 0;
            for (int64_t move = steps; move > 0; move -= room)
                for (int64_t step = 1; step <= move; step++)
                    sum += 2 * (100 + step);
            assert_int_equal(fell_bank_price(steps, room), sum);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_small_fields_the_search_equals_exhaustive_search),
        cmocka_unit_test(a_bank_costs_what_its_vertices_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
