/* Scripts through the API: memory, canceling, threads and damaged texts. */
#include "support.h"

#include <stdatomic.h>

static const char layer[] = "map M { overlay T { algo=script; mat=Rock; }; };";

static const char busy_script[] =
    "#strict 2\n static const K = 2 * L, L = 3; local n = 1; static s; Old: return(\"}\");\n"
    "func Deep(int d) { var a, b = d; if (d > 0) return Deep(d - 1) + b; else return K; }\n"
    "func ScriptAlgoT(u, v) { [Text] Log(Format(\"%v\", [{a = u}][:])); for (var i = 0; i < 3; "
    "++i) { if (!i) continue;\n"
    "  do s += Random(2) ?? 1; while (0); while (1) break; } /* done */ return(Deep(200) % n--); }";

static fell_status generate(const fell_context *ctx, const char *recipe_text, const char *text,
                            fell_generate_options options)
{
    fell_recipe *recipe = parse(recipe_text, FELL_ENGINE_OPENCLONK);
    fell_script *script;
    fell_map *map = NULL;
    fell_status status = fell_script_parse(ctx, text, strlen(text), NULL, &script, NULL);
    options.program = script;
    status = status ? status : fell_recipe_generate(ctx, recipe, &options, &map, NULL);
    assert_true((status == FELL_OK) == (map != NULL));
    fell_map_destroy(map);
    fell_script_destroy(script);
    fell_recipe_destroy(recipe);
    return status;
}

static void count_marks(void *user, const fell_marks *marks)
{
    *(size_t *)user += marks->count;
}

TEST(each_allocation_may_fail)
{
    long failures = 0;
    for (fell_status status = FELL_ERROR_MEMORY; status != FELL_OK; failures++) {
        ledger book = {.allowed = failures};
        size_t marked = 0;
        fell_context *ctx;
        status = fell_context_create(
            &(fell_context_desc){.allocator = {resize_until_refused, &book}}, &ctx, NULL);
        const fell_generate_options options = {3, 2, .mark = count_marks, .mark_user = &marked};
        status = status ? status
                        : generate(ctx, "map M { evalFn=Deep; overlay T { algo=script; }; };",
                                   busy_script, options);
        fell_context_destroy(ctx);
        assert_int_equal(status, book.allowed < 0 ? FELL_ERROR_MEMORY : FELL_OK);
        assert_int_equal(book.live, 0);
        assert_true(status != FELL_OK || marked == 6);
    }
    assert_true(failures > 40);
}

static bool on_poll(void *polls_left)
{
    return atomic_fetch_sub((atomic_int *)polls_left, 1) <= 0;
}

/* Without polls inside a call, the first tile alone would take minutes. */
TEST(a_script_just_under_its_limit_can_be_canceled)
{
    static const char *const scripts[] = {
        "func ScriptAlgoT() { for (var i; i < 9999999; i++); }",
        "func ScriptAlgoT() { for (var i; i < 9999999; i++) Random(2); }",
        "func ScriptAlgoT() { F(22); } func F(n) { return n && F(n - 1) + F(n - 1); }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        atomic_int polls_left = 50;
        const fell_context_desc desc = {
            .runner = fell_thread_runner(3), .canceled = on_poll, .user = &polls_left};
        g_autoptr(fell_context) ctx = NULL;
        assert_ok(fell_context_create(&desc, &ctx, NULL));
        assert_int_equal(
            generate(ctx, layer, scripts[i], (fell_generate_options){4000, .height = 4000}),
            FELL_ERROR_CANCELED);
    }
}

static void run_and_count(void *user, fell_task *task, void *job, int count)
{
    *(int *)user += count;
    while (count-- > 0)
        task(job, count);
}

static bool uses_threads(const char *text)
{
    int tasks = 0;
    g_autoptr(fell_context) ctx = NULL;
    assert_ok(fell_context_create(&(fell_context_desc){.runner = {run_and_count, &tasks, 4}}, &ctx,
                                  NULL));
    assert_ok(generate(ctx, layer, text, (fell_generate_options){300, .height = 100}));
    return tasks > 0;
}

TEST(only_side_effects_in_reach_keep_a_script_on_one_thread)
{
    assert_true(
        uses_threads("static s; func ScriptAlgoT(u) { u += s; } func F() { s = Random(2); }"));
    assert_false(uses_threads("static s; func ScriptAlgoT() { F(); } func F() { s = 1; }"));
    assert_false(uses_threads("func ScriptAlgoT() { F(); } func F() { RandomX(1, 2); }"));
}

static bool count_call(void *user, const fell_script_call *call)
{
    (void)call;
    return ++*(int *)user;
}

TEST(the_callback_wins_over_a_program)
{
    int calls = 0;
    assert_ok(generate(NULL, layer, "func ScriptAlgoT() { nonsense",
                       (fell_generate_options){3, 2, .script = count_call, .script_user = &calls}));
    assert_int_equal(calls, 6);
}

TEST(a_fault_in_the_last_cell_leaves_no_marks)
{
    size_t marked = 0;
    const fell_generate_options options = {2, 1, .mark = count_marks, .mark_user = &marked};
    assert_int_equal(generate(NULL, "map M { evalFn=F; overlay T { algo=script; }; };",
                              "func ScriptAlgoT(u) { return 1 / (u - 100); }", options),
                     FELL_ERROR_INPUT);
    assert_int_equal(marked, 0);
}

TEST(damaged_scripts_run_or_are_refused)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const int32_t length = (int32_t)strlen(busy_script);
    int ran = 0;
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(busy_script);
        g_string_insert_len(text, pick(random, 0, length),
                            busy_script + pick(random, 0, length - 6), pick(random, 0, 6));
        g_string_erase(text, pick(random, 0, length - 4), pick(random, 0, 4));
        g_string_truncate(text, (size_t)pick(random, 0, 10 * length));
        /* Canceling cuts short the loops that became endless. */
        atomic_int polls_left = 100;
        g_autoptr(fell_context) ctx = NULL;
        assert_ok(fell_context_create(
            &(fell_context_desc){.canceled = on_poll, .user = &polls_left}, &ctx, NULL));
        const fell_status status =
            generate(ctx, layer, text->str, (fell_generate_options){1, .height = 1});
        assert_true(status <= FELL_ERROR_LIMIT || status == FELL_ERROR_CANCELED);
        ran += status == FELL_OK;
    }
    assert_in_range(ran, 100, 2900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_script_just_under_its_limit_can_be_canceled),
        cmocka_unit_test(only_side_effects_in_reach_keep_a_script_on_one_thread),
        cmocka_unit_test(the_callback_wins_over_a_program),
        cmocka_unit_test(a_fault_in_the_last_cell_leaves_no_marks),
        cmocka_unit_test(damaged_scripts_run_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
