/* Each allocation fails in turn: reading recipes and scripts, and every way of drawing them. */
#include "starving.h"

#include <fellmap/internal/clonk.h>
#include <fellmap/internal/trace.h>

static fell_terrain_set *set;

static const char clonk[] =
    "overlay Vein { algo=bozo; turbulence=10; };"
    "map M { overlay { y=30; mat=Earth; evalFn=Seen; Vein { mat=Gold; tex=shiny; rotate=5 - 9; };"
    "  overlay { algo=border; a=2; b=2; mat=Rock; };"
    "  overlay { algo=sin; } | overlay { grp=1; mat=Coal; overlay { algo=lines; a=1; b=3; }; };"
    "  overlay T { algo=script; mat=Ore; drawFn=Drawn; };"
    "  overlay { algo=poly; mat=Ice; point { x=1%; y=1%; }; point { x=9%; y=50%; }; }; }; };";

static const char script[] =
    "#strict 2\n static const K = 2 * L, L = 3; local n = 1; static s; Old: return(\"}\");\n"
    "func Deep(int d) { var a, b = d; if (d > 0) return Deep(d - 1) + b; else return K; }\n"
    "func ScriptAlgoT(u, v) { [Text] for (var i = 0; i < 3; ++i) { if (!i) continue;\n"
    "  do s += Random(2) ?? 1; while (0); while (1) break; } /* done */ return(Deep(200) % n--); }";

static const char pure_script[] = "func ScriptAlgoT(u, v) { return u > v; }";

static const char included[] = "$gap=1; overlay Patch { algo=noise; scale=5; };";

static const char shapes[] =
    "version=1; include \"patch\"; $spots=2; map M { mat=Grass;"
    "  Patch { a=60; mat=Forest; overlay { algo=border; a=1; b=1; mat=Hills; }; };"
    "  overlay { algo=cells; b=$gap; warp=2; } & overlay { algo=ellipse; mat=\"^Road\"; };"
    "  overlay { algo=terrain; of=\"H*\"; within=2; } & overlay { algo=scatter; count=$spots;"
    "    mat=\"Swamp^*\"; };"
    "  overlay T { algo=script; hgt=10; mat=Beach; };"
    "  overlay { algo=poly; mat=Water; point { x=1%; y=1%; }; point { x=9%; y=50%; };"
    "    point { x=30%; y=9%; }; }; };";

static const char play[] =
    "grid=hex; symmetry=turn2; map M { mat=Grass;"
    "  overlay { algo=noise; scale=3; a=20; mat=Water; };"
    "  starts { count=2; of=Grass; mat=Grass; within=1; };"
    "  overlay { algo=reach; a=2; } & overlay { algo=scatter; count=2; mat=\"^Village\"; };"
    "  roads { of=\"*^Village\"; }; };";

static const char lanes[] = "grid=hex; symmetry=turn2; map M { mat=Grass; starts; streams;"
                            "  roads { count=2; scale=3; }; keeps; villages { count=4; };"
                            "  vary { mat=Water; }; };";

static const char land[] = "size=128x128; map M { height { set=20; };"
                           "  height { algo=ellipse; falloff=100%; add=60; };"
                           "  height { algo=slope; a=1; add=1; };"
                           "  sea { of=connected; }; rivers { catchment=2%; };"
                           "  overlay { algo=water; of=sea; within=2; mat=Water; };"
                           "  overlay { algo=height; a=80%; mat=Hills; }; };";

static const char climate[] =
    "size=128x128; symmetry=mirror; map M { height { algo=ellipse; falloff=100%; add=20; grade=5; "
    "};"
    "  height { land=50; }; climate; plains { catchment=1%; }; rivers { catchment=2%; };"
    "  overlay { algo=rain; a=50%; mat=Forest; }; };";

static const char coast[] = "size=128x128; map M { height { x=50; set=40; }; sea; };";

static const char dress[] =
    "map M { height { add=1; }; overlay { algo=height; a=50%; mat=Hills; }; };";

typedef struct recipe_job {
    const char *text;
    fell_engine engine;
    bool is_traced;
    const char *script;
    fell_generate_options options;
    fell_evaluator evaluator;
    /* For the action that draws, these two are read once. */
    fell_recipe *recipe;
    fell_script *program;
} recipe_job;

static fell_status include(void *user G_GNUC_UNUSED, const char *from G_GNUC_UNUSED,
                           const char *name, fell_recipe_desc *file, fell_error *err G_GNUC_UNUSED)
{
    *file = (fell_recipe_desc){included, strlen(included), .name = name};
    return FELL_OK;
}

static fell_status read_texts(const fell_context *ctx, recipe_job *j, fell_error *err)
{
    const fell_recipe_desc desc = {j->text,
                                   strlen(j->text),
                                   "test",
                                   j->engine,
                                   j->text == shapes ? (const char *[]){"spots=3", NULL} : NULL,
                                   .include = include};
    FELL_TRY(fell_recipe_parse(ctx, &desc, &j->recipe, err));
    if (j->script)
        FELL_TRY(fell_script_parse(ctx, j->script, strlen(j->script), "S.c", &j->program, err));
    j->options.program = j->program;
    return FELL_OK;
}

static void release_texts(recipe_job *j)
{
    fell_recipe_destroy(j->recipe);
    fell_script_destroy(j->program);
}

static fell_status read_and_check(trial *t)
{
    recipe_job j = *(const recipe_job *)t->with;
    fell_status status = read_texts(t->ctx, &j, t->err);
    status = status ? status : fell_recipe_check(t->ctx, j.recipe, &j.options, t->err);
    release_texts(&j);
    return status;
}

static void note_marks(void *user, const fell_marks *marks)
{
    note(user, marks->cells, marks->count * sizeof *marks->cells);
}

static fell_status generate(trial *t)
{
    recipe_job j = *(const recipe_job *)t->with;
    j.options.mark_user = t;
    j.options.base = t->view;
    if (j.is_traced)
        FELL_TRY(fell_trace_create(t->ctx, &j.evaluator.trace, t->err));
    const fell_status status =
        fell_recipe_generate_with(t->ctx, j.recipe, &j.options, j.evaluator, &t->made, t->err);
    fell_traced_layer layer;
    for (int32_t i = 0; j.is_traced && i < 12; i++)
        if (fell_trace_find(j.evaluator.trace, (fell_point){i, i}, &layer))
            note(t, &layer.offset, sizeof layer.offset);
    fell_trace_destroy(j.evaluator.trace);
    return status;
}

static void starve_job(const char *name, const fell_view *base, recipe_job j)
{
    assert_ok(read_texts(NULL, &j, NULL));
    starve(name, base, generate, &j);
    release_texts(&j);
}

TEST(reading_and_checking)
{
    const recipe_job jobs[] = {
        {clonk, FELL_ENGINE_OPENCLONK, .script = script},
        {clonk, FELL_ENGINE_LEGACYCLONK, .script = NULL},
        {shapes, FELL_ENGINE_FELLMAP, .script = pure_script, .options.terrain = set},
        {play, FELL_ENGINE_FELLMAP, .options.terrain = set},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        starve(jobs[i].text, NULL, read_and_check, &jobs[i]);
}

TEST(both_evaluators)
{
    const fell_evaluator tuned = {.cpu = fell_cpu_detect()};
    const fell_engine engine = FELL_ENGINE_OPENCLONK;
    starve_job("tuned", NULL,
               (recipe_job){
                   clonk, engine, .script = pure_script, {260, .height = 34}, .evaluator = tuned});
    starve_job(
        "reference", NULL,
        (recipe_job){
            clonk, engine, .script = pure_script, {12, .height = 12}, .evaluator.reference = true});
    starve_job(
        "marks", NULL,
        (recipe_job){clonk, engine, .script = script, .options = {5, 4, .mark = note_marks}});
    starve_job("a trace", NULL,
               (recipe_job){clonk, engine, .options = {12, .height = 12}, .is_traced = true});
}

TEST(the_fellmap_engine)
{
    const fell_engine engine = FELL_ENGINE_FELLMAP;
    starve_job(
        "shapes", NULL,
        (recipe_job){
            shapes, engine, .script = pure_script, {20, 16, .terrain = set}, .is_traced = true});
    starve_job("play", NULL,
               (recipe_job){play, engine, .options = {16, 12, .terrain = set}, .is_traced = true});
    starve_job("lanes", NULL, (recipe_job){lanes, engine, .options = {21, 14, .terrain = set}});
    starve_job("sampled land", NULL,
               (recipe_job){land, engine, .options = {12, 12, .terrain = set}, .is_traced = true});
    starve_job("land", NULL, (recipe_job){coast, engine, .is_traced = true});
    starve_job("climate", NULL, (recipe_job){.text = climate, .engine = engine});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(fell_map) hills = random_land(random, 128, 128, 400, 50);
    starve_job("a base with heights", fell_map_view(hills), (recipe_job){dress, .engine = engine});
    g_autoptr(fell_map) flat = random_map(random, (fell_map_desc){.width = 20, .height = 16}, 3);
    starve_job("a flat base", fell_map_view(flat), (recipe_job){shapes, .engine = engine});
}

static fell_status draw_simple_map(trial *t)
{
    const fell_clonk_settings settings = {
        FELL_ENGINE_OPENCLONK,
        .width = {40, 0, 1, 99},
        .height = {30, 0, 1, 99},
        .zoom = {8, 0, 1, 15},
        .widening = 1,
        .amplitude = {20, 0, 0, 100},
        .liquid_level = {50, 0, 0, 100},
        .ground = {.terrain = "Earth"},
        .liquid = {.terrain = "Water"},
        .veins = {{{.terrain = "Gold"}, 100}},
        .vein_count = 1,
    };
    const fell_clonk_job job = {
        .settings = &settings, .recipe = t->with, .options = &(fell_generate_options){.seed = 1}};
    int32_t zoom;
    return fell_clonk_generate(t->ctx, &job, &t->made, &zoom, t->err);
}

static fell_status zoom(trial *t)
{
    static const uint8_t pieces[] = {1, 1, 0, 2};
    static const fell_clonk_ink inks[] = {
        {0}, {1, FELL_CHUNK_ROUGH, {2, 2, pieces, 25}}, {.turn = 2, .shape = FELL_CHUNK_SMOOTH}};
    return fell_clonk_zoom(t->ctx, t->view, inks, FELL_ENGINE_OPENCLONK, 4, 1, (fell_evaluator){0},
                           &t->made, t->err);
}

TEST(clonk_scenarios)
{
    starve("the simple map", NULL, draw_simple_map, NULL);
    fell_recipe *recipe = parse(clonk, FELL_ENGINE_OPENCLONK);
    starve("a scenario's recipe", NULL, draw_simple_map, recipe);
    fell_recipe_destroy(recipe);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(fell_map) map = random_map(random, (fell_map_desc){.width = 9, .height = 7}, 3);
    starve("the zoom", fell_map_view(map), zoom, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_and_checking),
        cmocka_unit_test(both_evaluators),
        cmocka_unit_test(the_fellmap_engine),
        cmocka_unit_test(clonk_scenarios),
    };
    assert_ok(fell_terrain_set_load(NULL, "default", &set, NULL));
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fell_terrain_set_destroy(set);
    return failures;
}
