/* A trace agrees with its map, and leads to the right places in the text. */
#include "support.h"

#include <fellmap/internal/trace.h>

typedef struct traced {
    const char *text;
    fell_recipe *recipe;
    fell_trace *trace;
    fell_map *map;
    fell_rect all;
    uint16_t *cells;
} traced;

static void release(traced *t)
{
    g_free(t->cells);
    fell_map_destroy(t->map);
    fell_trace_destroy(t->trace);
    fell_recipe_destroy(t->recipe);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(traced, release)

static traced generate(const char *text, fell_engine engine, fell_generate_options options,
                       bool by_reference)
{
    g_autoptr(fell_context) ctx = context_with_threads(2);
    g_autoptr(fell_map) plain = NULL;
    traced t = {text, .recipe = parse(text, engine)};
    assert_ok(fell_trace_create(ctx, &t.trace, NULL));
    const fell_evaluator evaluator = {by_reference, fell_cpu_detect(), .trace = t.trace};
    assert_ok(fell_recipe_generate_with(ctx, t.recipe, &options, evaluator, &t.map, NULL));
    assert_ok(fell_recipe_generate(ctx, t.recipe, &options, &plain, NULL));
    assert_same_terrain(fell_map_view(t.map), fell_map_view(plain));
    t.all = fell_view_bounds(fell_map_view(t.map), FELL_PLANE_TERRAIN);
    t.cells = read_plane(fell_map_view(t.map), FELL_PLANE_TERRAIN);
    return t;
}

static fell_point cell_of(const traced *t, int32_t index)
{
    return (fell_point){index % t->all.width, index / t->all.width};
}

static const char *terrain_of(const traced *t, int32_t index)
{
    return fell_view_palette_entry(fell_map_view(t->map), t->cells[index]).terrain;
}

/* In these recipes, each layer paints a terrain of its own, and names that first. */
static void assert_painters(const traced *t)
{
    for (int32_t i = 0; i < t->all.width * t->all.height; i++) {
        fell_traced_layer layer;
        require(fell_trace_find(t->trace, cell_of(t, i), &layer));
        const char *named = strstr(t->text + layer.offset, "mat=") + strlen("mat=");
        if (!g_str_has_prefix(named, terrain_of(t, i)))
            fail_msg("cell %d is %s, but is traced to: %.40s", i, terrain_of(t, i), named);
    }
    assert_false(fell_trace_find(t->trace, (fell_point){t->all.width, 0}, &(fell_traced_layer){0}));
}

static bool select_at(const traced *t, const char *words)
{
    const char *place = strstr(t->text, words);
    require(place);
    return fell_trace_select(t->trace, (size_t)(place - t->text), &(fell_traced_layer){0});
}

/* All of the terrains, which have spaces between them, must occur. */
static void assert_selects(const traced *t, const char *words, const char *terrains)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) wanted = g_strsplit(terrains, " ", -1);
    require(select_at(t, words));
    for (int32_t i = 0; i < t->all.width * t->all.height; i++) {
        const bool is_wanted = g_strv_contains((const char *const *)wanted, terrain_of(t, i));
        require(fell_trace_is_selected(t->trace, cell_of(t, i)) == is_wanted);
        if (is_wanted)
            g_hash_table_add(seen, (char *)terrain_of(t, i));
    }
    assert_int_equal(g_hash_table_size(seen), g_strv_length(wanted));
}

#define LAYERS                                                                             \
    "overlay Vein { algo=rndchecker; a=3; overlay { mat=V; algo=checker; zoomX=-50; }; };" \
    "overlay Unused { mat=U; };"                                                           \
    "map M { mat=M;"                                                                       \
    "  overlay { mat=A; y=30; turbulence=100; loosebounds=1; Vein { mat=B; };"             \
    "    overlay { mat=C; algo=border; a=1; b=2; }; };"                                    \
    "  overlay { wdt=40; } & overlay { mat=D; algo=lines; a=2; b=9; };"                    \
    "  overlay { mask=1; hgt=20; Vein { mat=E; }; };"                                      \
    "  overlay { mat=F; grp=1; wdt=9; hgt=9; overlay { mat=G; y=500; algo=random; }; };"

static void assert_layers(const traced *t)
{
    assert_painters(t);
    assert_selects(t, "mat=C", "C");
    assert_selects(t, "wdt=40", "D");
    assert_selects(t, "mat=V", "V");
    assert_selects(t, "rndchecker", "B E V");
    assert_selects(t, "grp=1", "F G");
    assert_false(select_at(t, "mat=U"));
    assert_false(select_at(t, "mat=M"));
    assert_false(fell_trace_is_selected(t->trace, (fell_point){0, 0}));
}

TEST(every_engine_traces_its_layers)
{
    for (int way = 0; way < 6; way++) {
        g_auto(traced) t = generate(LAYERS "};", (fell_engine)(way / 2),
                                    (fell_generate_options){300, 170, .seed = way}, way % 2);
        assert_layers(&t);
    }
}

TEST(images_and_steps_are_traced)
{
    g_auto(traced) t =
        generate("symmetry=turn2; grid=hex; size=60x40;" LAYERS
                 "starts { mat=S; keep=S; castle=S; within=2; }; roads { mat=R; }; };",
                 FELL_ENGINE_FELLMAP, (fell_generate_options){.seed = 3}, false);
    assert_painters(&t);
    assert_selects(&t, "starts", "S");
    assert_selects(&t, "roads", "R");
}

static const char land[] = "size=200x200; map M { mat=M;"
                           "  height { algo=ellipse; falloff=100%; add=90; };"
                           "  sea; rivers;"
                           "  overlay { mat=P; x=40; y=40; wdt=20; hgt=20; }; };";

TEST(land_is_traced_to_what_shaped_it)
{
    g_auto(traced) t = generate(land, FELL_ENGINE_FELLMAP, (fell_generate_options){0}, false);
    g_autofree uint16_t *heights = read_plane(fell_map_view(t.map), FELL_PLANE_HEIGHT);
    g_autofree uint16_t *water = read_plane(fell_map_view(t.map), FELL_PLANE_WATER);
    assert_selects(&t, "mat=P", "P");
    require(select_at(&t, "ellipse"));
    assert_false(fell_trace_is_selected(t.trace, (fell_point){2, 2}));
    for (int32_t i = 0; i < t.all.width * t.all.height; i++) {
        const fell_point cell = cell_of(&t, i);
        const int32_t vertex = cell.y * (t.all.width + 1) + cell.x;
        fell_traced_layer layer;
        require(fell_trace_find(t.trace, cell, &layer));
        require(heights[vertex] < 300 || fell_trace_is_selected(t.trace, cell));
        require(strstr(*terrain_of(&t, i) == 'P' ? "overlay"
                       : water[vertex]           ? "sea rivers"
                                                 : "height",
                       layer.kind));
    }
}

TEST(sampled_land_keeps_its_trace)
{
    g_auto(traced) t =
        generate(land, FELL_ENGINE_FELLMAP,
                 (fell_generate_options){40, 40, .has_grid = true, FELL_GRID_HEX}, false);
    assert_selects(&t, "mat=P", "P");
    assert_selects(&t, "sea;", "Water");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_engine_traces_its_layers),
        cmocka_unit_test(images_and_steps_are_traced),
        cmocka_unit_test(land_is_traced_to_what_shaped_it),
        cmocka_unit_test(sampled_land_keeps_its_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
