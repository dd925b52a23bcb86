/* On random programs, every tuned evaluator gives the reference's map. */
#include "support.h"

#include <fellmap/internal/evaluator.h>

#include <stdio.h>

#define CHOOSE(random, choices) ((choices)[pick((random), 0, G_N_ELEMENTS(choices) - 1)])

typedef struct author {
    GRand *random;
    GString *text;
    int layers_left;
    bool wild; /* Uses numbers that make the games' arithmetic wrap. */
    bool has_template;
} author;

static void write_number(author *a, const char *name, int32_t low, int32_t high)
{
    static const char *const units[] = {"", "", "%", "px"};
    int32_t value = pick(a->random, low, high);
    if (a->wild && chance(a->random, 10))
        value = (int32_t)g_rand_int(a->random) >> pick(a->random, 0, 20);
    g_string_append_printf(a->text, "%s=%d", name, value);
    if (chance(a->random, 10) && value < INT32_MAX - 9)
        g_string_append_printf(a->text, " - %d", value + pick(a->random, 1, 9));
    g_string_append_printf(a->text, "%s; ", CHOOSE(a->random, units));
}

static void write_points(author *a)
{
    /* Coarse coordinates make corners level with each other and with rows of cells. */
    const int32_t grain = chance(a->random, 50) ? 10 : 1;
    for (int count = pick(a->random, 0, 7); count > 0; count--) {
        const int32_t scale = a->wild && chance(a->random, 10) ? pick(a->random, 1, 100000) : 1;
        const char *unit = chance(a->random, 70) ? "%" : "px";
        const int32_t x = pick(a->random, -20, 120) / grain * grain * scale;
        const int32_t y = pick(a->random, -20, 120) / grain * grain * scale;
        g_string_append_printf(a->text, "point { x=%d%s; y=%d%s; }; ", x, unit, y, unit);
    }
}

static void write_algorithm(author *a, bool in_group)
{
    static const char *const algorithms[] = {
        "solid",  "random",   "rndchecker", "checker", "bozo", "sin",    "lines",  "boxes",
        "rndall", "gradient", "mandel",     "border",  "poly", "script", "border", "poly",
    };
    const char *algorithm = CHOOSE(a->random, algorithms);
    const bool border = strcmp(algorithm, "border") == 0;
    if (border && in_group)
        return;
    g_string_append_printf(a->text, "algo=%s; ", algorithm);
    if (border) {
        const int32_t widest = chance(a->random, 10) ? 40 : 3;
        g_string_append_printf(a->text, "a=%d; ", pick(a->random, -1, widest));
        g_string_append_printf(a->text, "b=%d; ", pick(a->random, -1, widest));
    } else if (strcmp(algorithm, "mandel") == 0) {
        g_string_append_printf(a->text, "a=%d; ", pick(a->random, 1, 70));
    } else {
        write_number(a, "a", -1, strcmp(algorithm, "rndall") == 0 ? 100 : 12);
        write_number(a, "b", -3, 25);
    }
    if (strcmp(algorithm, "poly") == 0)
        write_points(a);
}

static void write_attributes(author *a)
{
    static const struct {
        const char *name;
        int percent;
        int32_t low, high;
    } attributes[] = {
        {"x", 30, -20, 70},       {"y", 30, -20, 70},       {"wdt", 30, -5, 130},
        {"hgt", 30, -5, 130},     {"ox", 15, -40, 40},      {"oy", 15, -40, 40},
        {"zoomX", 30, -110, 105}, {"zoomY", 30, -110, 105}, {"rotate", 20, -400, 400},
        {"seed", 20, -9, 99999},  {"invert", 15, 1, 1},     {"loosebounds", 25, 1, 1},
        {"mask", 10, 1, 1},       {"sub", 15, 0, 0},
    };
    static const int turbulences[] = {5, 10, 10, 100, 100, 1000, 10000, -100, 999999999};
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (chance(a->random, attributes[i].percent))
            write_number(a, attributes[i].name, attributes[i].low, attributes[i].high);
    if (chance(a->random, 45))
        g_string_append_printf(a->text, "turbulence=%d; ", CHOOSE(a->random, turbulences));
    if (chance(a->random, 15))
        g_string_append_printf(a->text, "lambda=%d; ", pick(a->random, -1, 2));
    if (chance(a->random, 90))
        g_string_append_printf(a->text, "mat=M%d; ", abs(a->layers_left));
}

static void write_children(author *a, int depth, bool in_group);

static void write_body(author *a, int depth, bool in_group)
{
    const bool group = chance(a->random, 15);
    a->layers_left--;
    g_string_append_printf(a->text, "{ grp=%d; ", group);
    write_attributes(a);
    if (chance(a->random, 80))
        write_algorithm(a, in_group);
    if (depth < 4 && (group || chance(a->random, 45)))
        write_children(a, depth + 1, group);
    g_string_append(a->text, "}");
}

static void write_children(author *a, int depth, bool in_group)
{
    static const char *const joints[] = {";\n", ";\n", ";\n", ";\n", " & ", " & ", " | ", " ^ "};
    for (int count = pick(a->random, 1, 5); count > 0; count--) {
        if (a->has_template && chance(a->random, 10)) {
            g_string_append(a->text, "Template");
        } else {
            g_string_append(a->text, "overlay ");
            write_body(a, depth, in_group);
        }
        count = a->layers_left > 0 ? count : 1;
        g_string_append(a->text, count > 1 ? CHOOSE(a->random, joints) : ";\n");
    }
}

static char *write_program(GRand *random)
{
    author a = {random, g_string_new("overlay Template "), 3, chance(random, 25), false};
    write_body(&a, 3, true);
    a.has_template = true;
    a.layers_left = pick(random, 2, 14);
    g_string_append(a.text, ";\nmap Test { ");
    if (chance(random, 10))
        write_attributes(&a);
    write_children(&a, 1, false);
    g_string_append(a.text, "};\n");
    return g_string_free(a.text, FALSE);
}

static bool answer_script(void *user, const fell_script_call *call)
{
    (void)user;
    return ((uint32_t)(call->u / 300) * 7 + (uint32_t)(call->v / 500) + (uint32_t)call->a) % 3 == 0;
}

/* Mostly across the seams of tiles and chunks, and now and then past the wrap at 32768. */
static fell_generate_options pick_options(GRand *random)
{
    static const fell_point max[] = {{40, 40}, {90, 70}, {90, 70}, {330, 40}, {330, 40}, {24, 300}};
    const fell_point size = CHOOSE(random, max);
    fell_generate_options options = {.script = answer_script, .script_is_pure = true};
    options.width = pick(random, size.x * 3 / 4, size.x);
    options.height = pick(random, size.y * 3 / 4, size.y);
    options.seed = (int32_t)g_rand_int(random);
    if (chance(random, 5)) {
        const bool wide = chance(random, 50);
        const int32_t length = pick(random, 21000, 40000);
        options.width = wide ? length : 1;
        options.height = wide ? 1 : length;
    }
    return options;
}

static void compare(const fell_map *expected, const fell_map *found, const char *description)
{
    const fell_rect all = fell_view_bounds(fell_map_view(expected), FELL_PLANE_TERRAIN);
    g_autofree uint16_t *right = read_plane(fell_map_view(expected), FELL_PLANE_TERRAIN);
    g_autofree uint16_t *values = read_plane(fell_map_view(found), FELL_PLANE_TERRAIN);
    for (int32_t i = 0; i < all.width * all.height; i++) {
        if (values[i] != right[i]) {
            fputs(description, stderr);
            fail_msg("cell %d,%d is %d, not %d", i % all.width, i / all.width, values[i], right[i]);
        }
    }
}

static bool is_varied(const fell_map *map)
{
    const fell_rect all = fell_view_bounds(fell_map_view(map), FELL_PLANE_TERRAIN);
    g_autofree uint16_t *values = read_plane(fell_map_view(map), FELL_PLANE_TERRAIN);
    return memcmp(values, values + 1, (size_t)(all.width * all.height - 1) * sizeof *values) != 0;
}

/* Returns whether the program drew more than one terrain. */
static bool try_program(uint32_t number)
{
    static const int threads[] = {1, 2, 5};
    g_autoptr(GRand) random = g_rand_new_with_seed(number);
    g_autofree char *text = write_program(random);
    const fell_generate_options options = pick_options(random);
    fell_recipe *recipe = parse(text, (fell_engine)(number % 2));
    fell_map *expected;
    fell_recipe_generate_with(NULL, recipe, &options, (fell_evaluator){.reference = true},
                              &expected, NULL);
    for (fell_cpu cpu = 0; expected && cpu <= fell_cpu_detect(); cpu++) {
        for (size_t i = 0; i < G_N_ELEMENTS(threads) && fell_cpu_has(cpu); i++) {
            fell_context *ctx = context_with_threads(threads[i]);
            fell_map *found;
            assert_ok(fell_recipe_generate_with(ctx, recipe, &options, (fell_evaluator){.cpu = cpu},
                                                &found, NULL));
            g_autofree char *description =
                g_strdup_printf("program %u, kernels %d, %d threads, %dx%d, seed %d:\n%s", number,
                                cpu, threads[i], options.width, options.height, options.seed, text);
            compare(expected, found, description);
            fell_map_destroy(found);
            fell_context_destroy(ctx);
        }
    }
    const bool varied = expected && is_varied(expected);
    fell_map_destroy(expected);
    fell_recipe_destroy(recipe);
    return varied;
}

/* FELL_PROGRAMS=FIRST,COUNT tries others. */
TEST(tuned_equals_reference)
{
    const char *range = g_getenv("FELL_PROGRAMS");
    char *rest;
    const uint32_t first = (uint32_t)g_ascii_strtoull(range ? range : "0,250", &rest, 10);
    const uint32_t count = *rest ? (uint32_t)g_ascii_strtoull(rest + 1, NULL, 10) : 1;
    if (fell_cpu_detect() < FELL_CPU_AVX512)
        print_message("SKIPPED: the kernels that this processor cannot run\n");
    uint32_t varied = 0;
    for (uint32_t number = first; number < first + count; number++)
        varied += try_program(number);
    assert_true(varied >= count / 2);
}

/* Returns whether the whole could be generated. */
static bool compare_windows(GRand *random, const char *text, fell_engine engine,
                            const fell_generate_options *options)
{
    fell_recipe *recipe = parse(text, engine);
    g_autoptr(fell_map) whole = NULL;
    fell_recipe_generate(NULL, recipe, options, &whole, NULL);
    for (int i = 0; whole && i < 4; i++) {
        const fell_view *view = fell_map_view(whole);
        const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
        fell_rect window = {pick(random, 0, all.width - 1), pick(random, 0, all.height - 1), 0, 0};
        window.x -= fell_view_grid(view) == FELL_GRID_HEX ? window.x % 2 : 0;
        window.width = pick(random, 1, all.width - window.x);
        window.height = pick(random, 1, all.height - window.y);

        g_autoptr(fell_map) piece = NULL;
        assert_ok(fell_recipe_generate_window(NULL, recipe, options, window, &piece, NULL));
        const fell_rect size = fell_view_bounds(fell_map_view(piece), FELL_PLANE_TERRAIN);
        require(size.width == window.width && size.height == window.height);
        g_autofree uint16_t *right = read_plane(view, FELL_PLANE_TERRAIN);
        g_autofree uint16_t *found = read_plane(fell_map_view(piece), FELL_PLANE_TERRAIN);
        for (int32_t at = 0; at < size.width * size.height; at++) {
            const fell_point cell = {window.x + at % size.width, window.y + at / size.width};
            const fell_palette_entry a =
                fell_view_palette_entry(view, right[cell.y * all.width + cell.x]);
            const fell_palette_entry b = fell_view_palette_entry(fell_map_view(piece), found[at]);
            if (strcmp(a.terrain, b.terrain) != 0 || strcmp(a.overlay, b.overlay) != 0 ||
                a.underground != b.underground)
                fail_msg("cell %d,%d is %s, not %s, in\n%s", cell.x, cell.y, b.terrain, a.terrain,
                         text);
        }
    }
    fell_recipe_destroy(recipe);
    return whole && is_varied(whole);
}

TEST(windows_equal_the_whole)
{
    int varied = 0;
    for (uint32_t number = 0; number < 300; number++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(number);
        g_autofree char *text = write_program(random);
        const fell_generate_options options = pick_options(random);
        const fell_engine engine =
            strstr(text, "border") ? (fell_engine)(number % 2) : FELL_ENGINE_FELLMAP;
        varied += compare_windows(random, text, engine, &options);
    }
    assert_true(varied >= 150);
}

TEST(windows_of_noise_and_shapes_equal_the_whole)
{
    static const char text[] =
        "size=90x60; map M { mat=Grass; overlay { algo=noise; warp=3; a=40; mat=Water; };"
        "overlay { algo=ridges; scale=30; octaves=2; a=20; rotate=20; mat=Hills; };"
        "overlay { algo=cells; b=1; } & overlay { algo=ellipse; warp=5; mat=\"^Road\"; };"
        "overlay { algo=terrain; of=\"Hills*\"; } & overlay { algo=random; a=3; mat=\"Rock^*\"; }; "
        "};";
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    for (int32_t i = 0; i < 12; i++)
        assert_true(
            compare_windows(random, text, FELL_ENGINE_FELLMAP,
                            &(fell_generate_options){90 + 61 * i, 60 + 47 * i, i, .has_grid = true,
                                                     .grid = (fell_grid)(i % 2)}));
}

TEST(a_window_gets_the_tiles_of_the_whole)
{
    enum {
        SIDE = 20
    };
    const fell_rect inside = {FELL_TILING_REACH, FELL_TILING_REACH, SIDE, SIDE};
    const fell_rect window = {68, 131, SIDE + 2 * FELL_TILING_REACH, SIDE + 2 * FELL_TILING_REACH};
    const fell_rect areas[] = {{window.x + inside.x, window.y + inside.y, SIDE, SIDE}, inside};
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_load(NULL, "default", &set, NULL));
    fell_recipe *recipe =
        parse("map M { mat=Grass; overlay { algo=noise; scale=8; a=40; mat=Water; }; };",
              FELL_ENGINE_FELLMAP);

    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        const fell_generate_options options = {
            .width = 100, .height = 160, .has_grid = true, .grid = grid};
        fell_map *maps[2];
        fell_tiler *tilers[2];
        assert_ok(fell_recipe_generate(NULL, recipe, &options, &maps[0], NULL));
        assert_ok(fell_recipe_generate_window(NULL, recipe, &options, window, &maps[1], NULL));
        for (int i = 0; i < 2; i++)
            assert_ok(fell_tiler_create(NULL, fell_map_view(maps[i]), set, 1, &tilers[i], NULL));

        size_t count;
        fell_tiler_layers(tilers[0], &count);
        for (size_t layer = 0; layer < count; layer++) {
            uint32_t tiles[2][SIDE * SIDE];
            for (int i = 0; i < 2; i++)
                assert_ok(fell_tiler_choose(tilers[i], layer, areas[i], tiles[i], SIDE, NULL));
            assert_memory_equal(tiles[0], tiles[1], sizeof tiles[0]);
        }
        for (int i = 0; i < 2; i++) {
            fell_tiler_destroy(tilers[i]);
            fell_map_destroy(maps[i]);
        }
    }
    fell_recipe_destroy(recipe);
    fell_terrain_set_destroy(set);
}

static void assert_no_window(const char *text, fell_engine engine, fell_rect window,
                             const char *cause, int line)
{
    fell_recipe *recipe = parse(text, engine);
    fell_map *map;
    fell_error err;
    const fell_generate_options options = {200, 200, .script = answer_script};
    assert_int_not_equal(fell_recipe_generate_window(NULL, recipe, &options, window, &map, &err),
                         FELL_OK);
    assert_null(map);
    assert_contains(err.message, cause);
    assert_int_equal(err.line, line);
    fell_recipe_destroy(recipe);
}

TEST(what_needs_more_than_the_place_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"map M { overlay { mat=A;\n overlay Rim { algo=border; mat=B; }; }; };",
         "'overlay Rim' looks"},
        {"map M {\n overlay Trees { algo=scatter; mat=B; }; };", "'overlay Trees' looks"},
        {"map M {\n overlay { algo=terrain; of=A; within=2; mat=B; }; };", "'overlay' looks"},
        {"map M {\n height Hill { add=5; }; };", "'height Hill' needs the land"},
        {"map M { mat=Grass;\n starts; };", "'starts' works on the whole"},
        {"symmetry=mirror;\nmap M { mat=Grass; };", "'map M' has a symmetry"},
        {"map M {\n overlay S { algo=script; mat=B; }; };", "'overlay S' asks a script"},
    };
    const fell_rect window = {8, 8, 8, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_no_window(cases[i][0], FELL_ENGINE_FELLMAP, window, cases[i][1], 2);
    assert_no_window(cases[6][0], FELL_ENGINE_OPENCLONK, window, cases[6][1], 2);
    assert_no_window("map M { };", FELL_ENGINE_OPENCLONK, (fell_rect){199, 0, 2, 1}, "not inside",
                     0);
    assert_no_window("grid=hex; map M { };", FELL_ENGINE_FELLMAP, (fell_rect){1, 0, 2, 1},
                     "even column", 0);
}

static void compare_on(const char *text, int32_t width, int32_t height)
{
    fell_recipe *recipe = parse(text, FELL_ENGINE_OPENCLONK);
    const fell_generate_options options = {.width = width, .height = height};
    fell_map *maps[2];
    assert_ok(fell_recipe_generate_with(NULL, recipe, &options, (fell_evaluator){.reference = true},
                                        &maps[0], NULL));
    assert_ok(fell_recipe_generate(NULL, recipe, &options, &maps[1], NULL));
    assert_true(is_varied(maps[0]));
    compare(maps[0], maps[1], text);
    fell_map_destroy(maps[0]);
    fell_map_destroy(maps[1]);
    fell_recipe_destroy(recipe);
}

TEST(a_border_cache_that_overflows_within_a_tile)
{
    g_autoptr(GString) text = g_string_new("overlay T { algo=random; a=900; mask=1; overlay { "
                                           "algo=border; a=1; b=1; mat=A; }; }; map M {");
    for (int i = 0; i < 5000; i++)
        g_string_append(text, "T { a=9000; };");
    compare_on(g_string_append(text, "};")->str, 30, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tuned_equals_reference),
        cmocka_unit_test(windows_equal_the_whole),
        cmocka_unit_test(windows_of_noise_and_shapes_equal_the_whole),
        cmocka_unit_test(a_window_gets_the_tiles_of_the_whole),
        cmocka_unit_test(what_needs_more_than_the_place_is_refused_by_name),
        cmocka_unit_test(a_border_cache_that_overflows_within_a_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
