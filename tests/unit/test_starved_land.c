/* Each allocation fails in turn: land, routes, water, weather and their pictures. */
#include "starving.h"
#include "water_support.h"

#include <fellmap/internal/picture.h>
#include <fellmap/internal/water.h>

enum {
    SIDE = FELL_MIN_VERTEX_SIDE
};

static fell_terrain_set *set;
static fell_map *bare, *busy;

/* A valley that falls to the sea in the west, with a hollow in its bed and one by the shore. */
static fell_map *valley(int32_t width)
{
    uint16_t *heights = g_new(uint16_t, (size_t)width * SIDE);
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < width; x++)
            heights[y * width + x] = (uint16_t)(260 + 3 * x + ABS(y - 64) -
                                                (ABS(x - 60) < 4 && ABS(y - 64) < 4 ? 40 : 0) -
                                                (ABS(x - 22) < 2 && ABS(y - 40) < 2 ? 60 : 0));
    return land_of(heights, width, SIDE);
}

static fell_map *watered(fell_map *map)
{
    give_sea(map, FELL_SEA_CONNECTED);
    carry_out(map,
              &(fell_order){FELL_TOOL_SPRING, .area = {100, 64, 1, 1}, .breach = FELL_NO_BREACH});
    return map;
}

static void note_flood(void *user, fell_point vertex, uint32_t wave G_GNUC_UNUSED)
{
    note(user, &vertex, sizeof vertex);
}

static void note_loss(void *user, fell_point tile, const char *kind G_GNUC_UNUSED)
{
    note(user, &tile, sizeof tile);
}

static fell_status plan(trial *t)
{
    fell_order order = *(const fell_order *)t->with;
    fell_outcome outcome;
    order.terrain = set;
    order.on_flood = note_flood;
    order.on_loss = note_loss;
    order.user = t;
    const fell_status status =
        fell_land_plan_in_blocks(t->ctx, t->map, &order, 256, &t->edit, &outcome, t->err);
    require((status == FELL_OK) == (t->edit != NULL));
    note(t, &outcome.price, sizeof outcome.price);
    return status;
}

#define ALONG(...)                               \
    .points = (const fell_point[]){__VA_ARGS__}, \
    .point_count = sizeof((const fell_point[]){__VA_ARGS__}) / sizeof(fell_point)

static void starve_orders(const fell_map *map, const fell_order *orders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        starve(orders[i].label, fell_map_view(map), plan, &orders[i]);
}

TEST(earthworks_routes_and_objects)
{
    const fell_order orders[] = {
        {FELL_TOOL_RAISE, "raise", ALONG({90, 10}), .radius = 2, .amount = 250},
        {FELL_TOOL_LEVEL, "level", .area = {80, 20, 6, 6}},
        {FELL_TOOL_SMOOTH, "smooth", .area = {80, 20, 6, 6}},
        {FELL_TOOL_LOCK, "lock", .area = {80, 20, 6, 6}},
        {FELL_TOOL_ROUTE, "a crossing", ALONG({70, 90}, {70, 110}, {75, 115}), .kind = "track",
         .grade = 200, .follows_land = true},
        {FELL_TOOL_ROUTE, "a bridge", ALONG({90, 55}, {90, 75}), .kind = "road", .grade = 1000,
         .follows_land = true},
        {FELL_TOOL_ROUTE, "a found line", ALONG({50, 90}, {120, 92}), .kind = "road", .grade = 1000,
         .follows_land = true, .finds_line = true},
        {FELL_TOOL_REMOVE, "a whole route", .area = {70, 100, 1, 1}, .removes_routes = true},
        {FELL_TOOL_SCALE, "scale", .z_scale = 0.5},
        {FELL_TOOL_ROUTE, "a canal", ALONG({100, 20}, {100, 30}), .kind = "canal"},
        {FELL_TOOL_PLACE, "place", .area = {80, 20, 2, 2}, .kind = "tree", .triangles = 5},
        {FELL_TOOL_REMOVE, "remove", .area = {70, 100, 2, 1}},
    };
    starve_orders(busy, orders, G_N_ELEMENTS(orders));
    starve_world("raise in a world", fell_map_view(busy), plan, orders);
}

TEST(water)
{
    const fell_order orders[] = {
        {FELL_TOOL_LOWER, "a cut to the sea", ALONG({5, 40}, {22, 40}), .height = 300,
         .has_height = true, .overrides_locks = true},
        {FELL_TOOL_RAISE, "a dam", ALONG({80, 60}, {80, 68}), .amount = 30,
         .overrides_locks = true},
        {FELL_TOOL_PLUG, "plug", ALONG({100, 64}), .radius = 2},
        {FELL_TOOL_SPRING, "spring", ALONG({110, 50})},
        {FELL_TOOL_RIVERS, "rivers", .catchment = 2000},
        {FELL_TOOL_FILL_PITS, "fill pits", .overrides_locks = true},
    };
    starve_orders(busy, orders, G_N_ELEMENTS(orders));
    g_autoptr(fell_map) two_blocks = valley(258);
    starve_world("rivers in two blocks", fell_map_view(two_blocks), plan, &orders[4]);
}

TEST(weather)
{
    const fell_order orders[] = {
        {FELL_TOOL_QUAKE, "quake", ALONG({90, 12}), .radius = 5, .amount = 30, .seed = 1},
        {FELL_TOOL_ERODE, "erode", .ticks = 2},
        {FELL_TOOL_CARVE, "carve", .strength = 5},
    };
    starve_orders(bare, orders, G_N_ELEMENTS(orders));
    starve_orders(busy, orders, 1);
}

static fell_status pour(trial *t)
{
    t->insists = true;
    FELL_TRY(fell_edit_begin(t->map, "pour", &t->edit, t->err));
    return fell_land_flood(t->ctx, t->edit, *(const fell_sea *)t->with, t->err);
}

static fell_status repair(trial *t)
{
    fell_edit *spike;
    feed(t);
    assert_ok(fell_edit_begin(t->map, "spike", &spike, NULL));
    assert_ok(fell_edit_fill(spike, FELL_PLANE_HEIGHT, (fell_rect){9, 9, 2, 2}, 2000, NULL));
    assert_ok(fell_edit_commit(spike, NULL));
    fast(t);
    t->insists = true;
    FELL_TRY(fell_edit_begin(t->map, "repair", &t->edit, t->err));
    return fell_land_repair(t->ctx, t->edit, FELL_REPAIR_BALANCED, &(fell_repairs){0}, t->err);
}

static fell_status reshape(trial *t)
{
    FELL_TRY(fell_edit_begin(t->map, "reshape", &t->edit, t->err));
    return fell_land_reshape(t->ctx, t->edit, t->with, t->err);
}

static fell_status drain(trial *t)
{
    feed(t);
    give_sea(t->map, FELL_SEA_ALL);
    fast(t);
    return plan(t);
}

TEST(whole_maps)
{
    const fell_view *view = fell_map_view(bare);
    starve("the sea", view, pour, &(fell_sea){FELL_SEA_ALL});
    starve("the connected sea", view, pour, &(fell_sea){FELL_SEA_CONNECTED});
    starve("repair", view, repair, NULL);
    starve("drain", view, drain, &(fell_order){FELL_TOOL_DRAIN, ALONG({22, 40})});
    g_autoptr(fell_map) wet = watered(valley(SIDE));
    starve("turn", fell_map_view(wet), reshape, &(fell_reshaping){.degrees = 90});
    starve("widen", fell_map_view(wet), reshape, &(fell_reshaping){.margins = {3, 0, 0, 2}});
}

static fell_status find_reaches(trial *t)
{
    fell_reach largest;
    return fell_view_reaches(t->ctx, t->view, t->with, &largest, 1, &t->answer, t->err);
}

static fell_status find_flow(trial *t)
{
    fell_flow *flow;
    uint32_t counts[SIDE] = {0};
    FELL_TRY(fell_flow_create(t->ctx, t->view, 256, &flow, t->err));
    const fell_status status =
        fell_flow_read(flow, (fell_rect){0, 64, SIDE, 1}, counts, SIDE, t->err);
    note(t, counts, sizeof counts);
    fell_flow_destroy(flow);
    return status;
}

static fell_status list_routes(trial *t)
{
    fell_inventory *inventory;
    size_t count;
    FELL_TRY(fell_inventory_create(t->ctx, t->view, &inventory, t->err));
    fell_inventory_routes(inventory, &count);
    t->answer = count;
    fell_inventory_destroy(inventory);
    return FELL_OK;
}

static fell_status crop_and_turn(trial *t)
{
    FELL_TRY(fell_edit_begin(t->map, NULL, &t->edit, t->err));
    return fell_land_reshape(t->ctx, t->edit,
                             &(fell_reshaping){.degrees = 90, .margins = {2, 0, -2, 0}}, t->err);
}

static fell_status lay_mask(trial *t)
{
    FELL_TRY(fell_edit_begin(t->map, NULL, &t->edit, t->err));
    return fell_land_mask(t->ctx, t->edit, t->with, &(fell_masking){.at = {120, 120}}, t->err);
}

static fell_status merge(trial *t)
{
    return fell_view_merge(t->ctx, t->with, t->view, t->with, false, &t->made, &t->answer, t->err);
}

TEST(built_worlds)
{
    starve("reshape", fell_map_view(busy), crop_and_turn, NULL);
    starve("mask", fell_map_view(busy), lay_mask, fell_map_view(bare));
    starve("merge", fell_map_view(busy), merge, fell_map_view(bare));
}

TEST(questions)
{
    starve("reaches", fell_map_view(busy), find_reaches, NULL);
    starve("near reaches", fell_map_view(busy), find_reaches, &(fell_rect){50, 55, 20, 20});
    starve("flow", fell_map_view(busy), find_flow, NULL);
    starve("inventory", fell_map_view(busy), list_routes, NULL);
}

static void label(void *user G_GNUC_UNUSED, const char *text, uint8_t *coverage, int32_t width,
                  int32_t height)
{
    memset(coverage, *text, (size_t)width * (size_t)height);
}

static fell_status gray_art(const void *source G_GNUC_UNUSED, fell_point cell G_GNUC_UNUSED,
                            int32_t side G_GNUC_UNUSED, fell_rect area, uint32_t *pixels,
                            size_t stride, fell_error *err G_GNUC_UNUSED)
{
    for (size_t y = 0; y < (size_t)area.height; y++)
        memset(pixels + y * stride, 0x80, (size_t)area.width * sizeof *pixels);
    return FELL_OK;
}

static fell_status draw(trial *t)
{
    fell_renderer *renderer;
    uint32_t pixels[2][24 * 24] = {0};
    const fell_rect area = {0, 0, 24, 24};
    FELL_TRY(fell_renderer_create(t->ctx, t->view, t->with, &renderer, t->err));
    const fell_picture picture = fell_renderer_picture(renderer);
    fell_status status = fell_renderer_draw(renderer, area, pixels[0], 24, t->err);
    status = status ? status : picture.draw(picture.source, area, pixels[1], 24, t->err);
    note(t, pixels, sizeof pixels);
    fell_renderer_destroy(renderer);
    return status;
}

TEST(pictures)
{
    const fell_render_options of_land[] = {
        {.relief.few_colors = true},
        {.shrink = 4, .terrain = set, .relief.tint = FELL_TINT_TERRAIN},
        {.cell = 16, .region = {59, 99, 4, 4}, .relief = {.locks = true, .mesh = true}},
        {FELL_STYLE_COLOR, .shrink = 2},
        {FELL_STYLE_ICONS, .region = {0, 0, 2, 2}, .terrain = set},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(of_land); i++)
        starve("a picture of land", fell_map_view(busy), draw, &of_land[i]);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(fell_map) hexes =
        random_map(random, (fell_map_desc){FELL_GRID_HEX, 4, .height = 4}, 4);
    fell_edit *edit;
    assert_ok(fell_edit_begin(hexes, NULL, &edit, NULL));
    assert_ok(fell_edit_set_location(edit, "1", &(fell_point){0, 0}, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    const fell_render_options of_hexes[] = {
        {FELL_STYLE_COLOR, .terrain = set, .coordinates = true, .label = label},
        {FELL_STYLE_ICONS, 20, .terrain = set, .outlines = true, .locations = true, .label = label},
        {FELL_STYLE_GAME, 20, .art.draw = gray_art},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(of_hexes); i++)
        starve("a picture of hexes", fell_map_view(hexes), draw, &of_hexes[i]);
}

static int make_land(void **state G_GNUC_UNUSED)
{
    bare = valley(SIDE);
    busy = watered(valley(SIDE));
    carry_out(busy, &(fell_order){FELL_TOOL_ROUTE, ALONG({60, 100}, {80, 100}), .kind = "road"});
    carry_out(busy, &(fell_order){FELL_TOOL_PLACE, .area = {88, 8, 4, 4}, .kind = "tree"});
    return fell_terrain_set_load(NULL, "default", &set, NULL) != FELL_OK;
}

static int destroy_land(void **state G_GNUC_UNUSED)
{
    fell_map_destroy(bare);
    fell_map_destroy(busy);
    fell_terrain_set_destroy(set);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(earthworks_routes_and_objects),
        cmocka_unit_test(water),
        cmocka_unit_test(weather),
        cmocka_unit_test(whole_maps),
        cmocka_unit_test(built_worlds),
        cmocka_unit_test(questions),
        cmocka_unit_test(pictures),
    };
    return cmocka_run_group_tests(tests, make_land, destroy_land);
}
