/* The host's runner, progress, cancel and script callbacks. */
#include "support.h"

#include <stdatomic.h>
#include <stdlib.h>

static const char recipe_text[] =
    "overlay Vein { algo=bozo; turbulence=10; };"
    "map M { overlay { y=30; mat=Earth; Vein { mat=Gold; tex=shiny; };"
    "  overlay { algo=border; a=2; b=2; mat=Rock; };"
    "  overlay { algo=poly; mat=Ice; point { x=1%; y=1%; }; point { x=9%; y=50%; }; }; }; };";

typedef struct watcher {
    uint64_t done, total;
    atomic_int polls_left;
    bool went_backward;
} watcher;

static void on_progress(void *user, const char *stage, uint64_t done, uint64_t total)
{
    (void)stage;
    watcher *w = user;
    w->went_backward |= done < w->done;
    w->done = done;
    w->total = total;
}

static bool on_poll(void *user)
{
    return atomic_fetch_sub(&((watcher *)user)->polls_left, 1) <= 0;
}

static fell_status generate_watched(watcher *w, fell_runner runner, fell_map **map)
{
    const fell_context_desc desc = {
        .runner = runner, .progress = on_progress, .canceled = on_poll, .user = w};
    fell_context *ctx;
    assert_ok(fell_context_create(&desc, &ctx, NULL));
    fell_recipe *recipe = parse(recipe_text, FELL_ENGINE_OPENCLONK);
    const fell_generate_options options = {.width = 900, .height = 700};
    const fell_status status = fell_recipe_generate(ctx, recipe, &options, map, NULL);
    fell_recipe_destroy(recipe);
    fell_context_destroy(ctx);
    return status;
}

TEST(progress_rises_to_its_total)
{
    watcher w = {.polls_left = INT_MAX};
    fell_map *map;
    assert_ok(generate_watched(&w, fell_thread_runner(3), &map));
    assert_false(w.went_backward);
    assert_true(w.total > 1 && w.done == w.total);
    fell_map_destroy(map);
}

TEST(cancel_ends_the_call_without_a_map)
{
    for (int polls = 0; polls < 60; polls += 7) {
        watcher w = {.polls_left = polls};
        fell_map *map;
        assert_int_equal(generate_watched(&w, fell_thread_runner(3), &map), FELL_ERROR_CANCELED);
        assert_null(map);
    }
}

static void run_backward(void *user, fell_task *task, void *job, int count)
{
    *(int *)user += count;
    while (count-- > 0)
        task(job, count);
}

TEST(a_host_may_run_tasks_in_any_order)
{
    int tasks = 0;
    fell_map *maps[2];
    assert_ok(generate_watched(&(watcher){.polls_left = INT_MAX}, (fell_runner){0}, &maps[0]));
    assert_ok(generate_watched(&(watcher){.polls_left = INT_MAX},
                               (fell_runner){run_backward, &tasks, 7}, &maps[1]));
    assert_int_equal(tasks, 7);
    assert_same_terrain(fell_map_view(maps[0]), fell_map_view(maps[1]));
    fell_map_destroy(maps[0]);
    fell_map_destroy(maps[1]);
}

static bool log_call(void *user, const fell_script_call *call)
{
    g_string_append_printf(user, "%s(%d,%d,%d,%d) ", call->layer, call->u, call->v, call->a,
                           call->b);
    return call->u == 0;
}

TEST(a_script_gets_every_call_in_the_games_order)
{
    fell_recipe *recipe = parse("map M { overlay A { algo=script; a=3; b=4; } &"
                                "overlay B { algo=script; zoomX=50; mat=Rock; }; };",
                                FELL_ENGINE_OPENCLONK);
    g_autoptr(GString) calls = g_string_new(NULL);
    const fell_generate_options options = {
        .width = 2, .height = 2, .script = log_call, .script_user = calls};
    fell_map *map;
    assert_ok(fell_recipe_generate(NULL, recipe, &options, &map, NULL));
    assert_string_equal(calls->str, "A(0,0,3,4) B(0,0,0,0) A(100,0,3,4) B(50,0,0,0) "
                                    "A(0,100,3,4) B(0,100,0,0) A(100,100,3,4) B(50,100,0,0) ");
    g_autofree uint16_t *cells = read_plane(fell_map_view(map), FELL_PLANE_TERRAIN);
    assert_memory_equal(cells, ((uint16_t[]){1, 0, 1, 0}), 4 * sizeof *cells);
    fell_map_destroy(map);
    fell_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_rises_to_its_total),
        cmocka_unit_test(cancel_ends_the_call_without_a_map),
        cmocka_unit_test(a_host_may_run_tasks_in_any_order),
        cmocka_unit_test(a_script_gets_every_call_in_the_games_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
