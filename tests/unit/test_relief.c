/* The relief style and shrunk pictures, against geometry. */
#include "support.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/picture.h>
#include <fellmap/land.h>

#include <math.h>

enum {
    SIDE = 300, /* Vertices: more than a chunk. */
    PLAIN = 500,
    TREE = 1,
    HOUSE = 2,
    EAST_TREE = 3,
};

typedef struct image {
    int32_t width, height;
    uint32_t *pixels;
} image;

static void release_image(image *picture)
{
    g_free(picture->pixels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(image, release_image)

static image draw(const fell_view *view, fell_render_options options)
{
    fell_renderer *renderer;
    assert_ok(fell_renderer_create(NULL, view, &options, &renderer, NULL));
    const fell_rect all = fell_renderer_bounds(renderer);
    const image made = {all.width, all.height, g_new(uint32_t, (size_t)(all.width * all.height))};
    assert_ok(fell_renderer_draw(renderer, all, made.pixels, (size_t)all.width, NULL));
    fell_renderer_destroy(renderer);
    return made;
}

static uint32_t at(image picture, int32_t x, int32_t y)
{
    return picture.pixels[y * picture.width + x];
}

static int channel(uint32_t color, int shift)
{
    return (int)(color >> shift & 255);
}

static int brightness(uint32_t color)
{
    return channel(color, 16) + channel(color, 8) + channel(color, 0);
}

static bool is_blue(uint32_t color)
{
    return channel(color, 0) > channel(color, 16) + 30;
}

typedef int32_t shape(int32_t x, int32_t y);

static int32_t plain(int32_t x G_GNUC_UNUSED, int32_t y G_GNUC_UNUSED)
{
    return PLAIN;
}

static int32_t ramp(int32_t x, int32_t y G_GNUC_UNUSED)
{
    return 100 + 20 * x;
}

static int32_t cone(int32_t x, int32_t y)
{
    return 7000 - (int32_t)(30 * hypot(x - 144, y - 144));
}

static int32_t hills(int32_t x, int32_t y)
{
    return (int32_t)(600 + 500 * sin(x / 17.0) * cos(y / 23.0) + 9 * sin(x * y));
}

static int32_t sea_in_hills(int32_t x, int32_t y)
{
    return hills(x, y) < FELL_SEA_LEVEL ? FELL_SEA_LEVEL : 0;
}

static void write_plane(fell_edit *edit, fell_plane plane, shape *value)
{
    g_autofree uint16_t *values = g_new(uint16_t, SIDE * SIDE);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        values[i] = (uint16_t)value(i % SIDE, i / SIDE);
    assert_ok(fell_edit_write(edit, plane, (fell_rect){0, 0, SIDE, SIDE}, values, SIDE, NULL));
}

static void put(fell_edit *edit, fell_plane plane, int32_t x, int32_t y, uint16_t value)
{
    assert_ok(fell_edit_fill(edit, plane, (fell_rect){x, y, 1, 1}, value, NULL));
}

/* The land is committed, and the tests draw what they add in the open edit. */
static fell_edit *begin_land(fell_map **map, shape *height)
{
    fell_edit *edit;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    *map = random_map(random, (fell_map_desc){.width = SIDE - 1, .height = SIDE - 1}, 5);
    assert_ok(fell_edit_begin(*map, NULL, &edit, NULL));
    write_plane(edit, FELL_PLANE_HEIGHT, height);
    assert_ok(fell_edit_commit(edit, NULL));
    assert_ok(fell_edit_begin(*map, NULL, &edit, NULL));
    return edit;
}

/* These two write the records as a world file has them. */
static void add_sites(fell_edit *edit)
{
    static const char sites[] = "tree\0\0\0\0\0house\0\0\0\0\0\0\0tree\0\0";
    assert_ok(fell_edit_set_record(edit, FELL_RECORD_OBJECTS, sites, sizeof sites, NULL));
}

static void add_routes(fell_edit *edit)
{
    static const char *const kinds[] = {"road", "track", "canal"};
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int32_t i = 0; i < 3; i++) {
        const int32_t y = 10 + 10 * i;
        const int32_t numbers[] = {0, 0, 3, 5, y, 40, y, 290, y + 250};
        g_byte_array_append(bytes, (const uint8_t *)kinds[i], (guint)strlen(kinds[i]) + 1);
        for (size_t n = 0; n < G_N_ELEMENTS(numbers); n++)
            g_byte_array_append(bytes, (const uint8_t *)&(int32_t){GINT32_TO_LE(numbers[n])}, 4);
    }
    assert_ok(fell_edit_set_record(edit, FELL_RECORD_ROUTES, bytes->data, bytes->len, NULL));
}

static const fell_view *busy_land(fell_map **map)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    fell_edit *edit = begin_land(map, hills);
    write_plane(edit, FELL_PLANE_WATER, sea_in_hills);
    add_sites(edit);
    add_routes(edit);
    for (int i = 0; i < 3000; i++)
        put(edit, FELL_PLANE_OBJECTS, pick(random, 0, SIDE - 2), pick(random, 0, SIDE - 2),
            (uint16_t)pick(random, TREE, EAST_TREE + 1));
    fell_point head = {0, 0};
    for (int i = 0; i < 9000; i++) {
        head = (fell_point){(head.x + pick(random, 0, 1)) % SIDE,
                            (head.y + SIDE + pick(random, -1, 1) + (i % 5 == 0)) % SIDE};
        put(edit, FELL_PLANE_LOCKS, head.x, head.y,
            (uint16_t)(FELL_WATER_RIVER | pick(random, 0, 4095)));
        put(edit, FELL_PLANE_WATER, head.x, head.y, (uint16_t)hills(head.x, head.y));
    }
    return fell_edit_view(edit);
}

static void check_parts(const fell_view *view, fell_render_options options)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(image) whole = draw(view, options);
    fell_renderer *renderer;
    assert_ok(fell_renderer_create(NULL, view, &options, &renderer, NULL));
    for (int i = 0; i < 40; i++) {
        fell_rect area = {.x = pick(random, 0, whole.width - 1),
                          .y = pick(random, 0, whole.height - 1)};
        area.width = pick(random, 1, MIN(whole.width - area.x, 280));
        area.height = pick(random, 1, MIN(whole.height - area.y, 80));
        g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)(area.width * area.height));
        assert_ok(fell_renderer_draw(renderer, area, pixels, (size_t)area.width, NULL));
        for (int32_t p = 0; p < area.width * area.height; p++)
            require(pixels[p] == at(whole, area.x + p % area.width, area.y + p / area.width));
    }
    fell_renderer_destroy(renderer);

    const fell_rect outer = options.region;
    options.region = (fell_rect){outer.x + 13, outer.y + 21, 23, 18};
    g_auto(image) part = draw(view, options);
    const fell_point corner = {13 * options.cell / options.shrink,
                               21 * options.cell / options.shrink};
    for (int32_t p = 0; p < part.width * part.height; p++)
        require(part.pixels[p] == at(whole, corner.x + p % part.width, corner.y + p / part.width));
}

TEST(any_area_equals_that_part_of_the_whole)
{
    fell_map *map;
    const fell_view *view = busy_land(&map);
    for (int32_t shrink = 1; shrink <= 16; shrink *= 2) {
        check_parts(view,
                    (fell_render_options){.cell = 1, .shrink = shrink, .relief.few_colors = true});
        check_parts(view, (fell_render_options){.cell = 1,
                                                .shrink = shrink,
                                                .relief = {FELL_TINT_TERRAIN, 100, .locks = true}});
    }
    for (int32_t cell = 2; cell < 30; cell = cell * 2 - 1)
        check_parts(view, (fell_render_options){.cell = cell,
                                                .shrink = 1,
                                                .region = {240, 230, 59, 69},
                                                .relief = {.locks = true, .mesh = true}});
    fell_map_destroy(map);
}

TEST(slopes_toward_the_northwest_are_brighter)
{
    fell_map *map;
    const fell_view *view = fell_edit_view(begin_land(&map, cone));
    const fell_point scales[] = {{1, 1}, {3, 1}, {1, 2}, {1, 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        g_auto(image) picture =
            draw(view, (fell_render_options){.cell = scales[i].x, .shrink = scales[i].y});
        const int32_t near = 80 * scales[i].x / scales[i].y;
        const int32_t far = 208 * scales[i].x / scales[i].y - 1;
        const int across = brightness(at(picture, far, near));
        require(brightness(at(picture, near, near)) > across + 40);
        require(brightness(at(picture, far, far)) < across - 40);
        require(abs(brightness(at(picture, near, far)) - across) < 6);
    }
    fell_map_destroy(map);
}

TEST(contours_lie_where_the_height_crosses)
{
    fell_map *map;
    const fell_view *view = fell_edit_view(begin_land(&map, ramp));
    fell_render_options options = {.cell = 5, .region = {0, 9, 200, 1}, .relief.contours = 130};
    g_auto(image) lined = draw(view, options);
    options.relief.contours = FELL_NO_CONTOURS;
    g_auto(image) bare = draw(view, options);
    int inks[33] = {0};
    for (int32_t x = 0; x < lined.width; x++) {
        const double height = 100 + 20 * (x + 0.5) / 5;
        const long line = lround(height / 130);
        const double pixels_off = fabs(height - (double)line * 130) / 4;
        const int ink = brightness(at(bare, x, 2)) - brightness(at(lined, x, 2));
        require(pixels_off > 0.5 || ink > 0);
        require(pixels_off < 1.5 || ink == 0);
        inks[line] += ink;
    }
    for (int line = 5; line <= 30; line += 5)
        require(inks[line] > inks[line - 1] * 3 / 2 && inks[line] > inks[line + 1] * 3 / 2);
    fell_map_destroy(map);
}

TEST(contours_thin_out_when_shrunk_and_spare_level_ground)
{
    shape *const shapes[] = {ramp, plain};
    for (size_t i = 0; i < 2; i++) {
        fell_map *map;
        const fell_view *view = fell_edit_view(begin_land(&map, shapes[i]));
        g_auto(image) lined = draw(view, (fell_render_options){.shrink = 2, .relief.contours = 10});
        g_auto(image) bare = draw(view, (fell_render_options){.shrink = 2});
        int32_t inked = 0;
        for (int32_t x = 0; x < lined.width; x++)
            inked += at(lined, x, 9) != at(bare, x, 9);
        require(shapes[i] == plain ? inked == 0 : inked > 0 && inked < lined.width / 2);
        fell_map_destroy(map);
    }
}

TEST(the_shore_is_where_the_land_crosses_the_surface)
{
    fell_map *map;
    fell_edit *edit = begin_land(&map, ramp);
    /* 310 is halfway between the vertices 10 and 11. The land is as low farther south, but dry. */
    assert_ok(fell_edit_fill(edit, FELL_PLANE_WATER, (fell_rect){0, 0, 11, 10}, 310, NULL));
    g_auto(image) near =
        draw(fell_edit_view(edit), (fell_render_options){.cell = 10, .region = {0, 0, 20, 20}});
    g_auto(image) far = draw(fell_edit_view(edit), (fell_render_options){0});
    for (int32_t x = 0; x < 200; x++) {
        assert_int_equal(is_blue(at(near, x, 45)), x < 105);
        assert_false(is_blue(at(near, x, 150)));
        require(x == 10 || is_blue(at(far, x, 4)) == (x < 10));
    }
    require(brightness(at(near, 5, 45)) < brightness(at(near, 95, 45)) - 60);
    require(brightness(at(far, 0, 4)) < brightness(at(far, 9, 4)) - 60);
    fell_map_destroy(map);
}

TEST(rivers_are_unbroken_and_navigable_reaches_darker)
{
    fell_map *map;
    fell_edit *edit = begin_land(&map, plain);
    for (int32_t x = 0; x < SIDE; x++) {
        put(edit, FELL_PLANE_LOCKS, x, 21 + x / 3,
            FELL_WATER_RIVER | (x > 150 ? FELL_WATER_NAVIGABLE : 0));
        put(edit, FELL_PLANE_WATER, x, 21 + x / 3, PLAIN);
    }
    const fell_point scales[] = {{1, 1}, {6, 1}, {1, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        const double scale = (double)scales[i].x / scales[i].y;
        g_auto(image) picture =
            draw(fell_edit_view(edit), (fell_render_options){.cell = scales[i].x,
                                                             .shrink = scales[i].y,
                                                             .region = {0, 0, SIDE - 1, 130}});
        int darkest[2] = {INT_MAX, INT_MAX};
        for (int32_t x = 0; x < picture.width; x++) {
            int32_t wet = 0;
            for (int32_t y = 0; y < picture.height; y++) {
                const uint32_t color = at(picture, x, y);
                const bool is_river = channel(color, 16) < channel(at(picture, 0, 0), 16) - 15;
                require(!is_river || fabs(y - (20.7 * scale + x / 3.0)) < scale + 1.5);
                darkest[x > 140 * scale] = MIN(darkest[x > 140 * scale], brightness(color));
                wet += is_river;
            }
            require(wet > 0);
        }
        require(darkest[1] < darkest[0] - 40);
    }
    fell_map_destroy(map);
}

TEST(routes_objects_and_locks_show_where_they_are)
{
    fell_map *map;
    fell_edit *edit = begin_land(&map, plain);
    add_routes(edit);
    add_sites(edit);
    for (int32_t site = TREE; site <= EAST_TREE; site++)
        put(edit, FELL_PLANE_OBJECTS, 2 * site, 2, (uint16_t)site);
    put(edit, FELL_PLANE_LOCKS, 10, 2, FELL_LOCK_AUTHOR);
    for (int32_t cell = 1; cell <= 21; cell += 20) {
        g_auto(image) picture = draw(
            fell_edit_view(edit),
            (fell_render_options){.cell = cell, .region = {0, 0, 60, 50}, .relief.locks = true});
        const uint32_t ground = at(picture, 0, 0);
        const int32_t half = cell / 2;
        uint32_t routes[3];
        for (int32_t i = 0; i < 3; i++) {
            routes[i] = at(picture, 20 * cell + half, (10 + 10 * i) * cell + half);
            require(routes[i] != ground);
            require(at(picture, 50 * cell + half, (20 + 10 * i) * cell + half) != ground);
            require(at(picture, 50 * cell + half, (15 + 10 * i) * cell + half) == ground);
            require(at(picture, 3 * cell + half, (10 + 10 * i) * cell + half) == ground);
        }
        require(routes[0] != routes[1] && !is_blue(routes[0]) && !is_blue(routes[1]) &&
                is_blue(routes[2]));
        const int32_t y = 2 * cell + half;
        const uint32_t tree = at(picture, 2 * cell + half, y);
        const uint32_t house = at(picture, 4 * cell + half, y);
        require(channel(tree, 8) > channel(tree, 16) && brightness(tree) < brightness(ground));
        require(channel(house, 16) > channel(house, 8));
        require(at(picture, 6 * cell + cell * 5 / 6, y) != ground);
        require(cell == 1 || at(picture, 6 * cell + cell / 6, y) == ground);
        require(at(picture, 10 * cell, 2 * cell) != ground &&
                at(picture, 11 * cell, 2 * cell) == ground);
    }
    fell_map_destroy(map);
}

TEST(a_mesh_has_four_flat_triangles)
{
    fell_map *map;
    fell_edit *edit = begin_land(&map, plain);
    put(edit, FELL_PLANE_HEIGHT, 5, 5, PLAIN + 60);
    uint16_t own;
    assert_ok(fell_view_read(fell_edit_view(edit), FELL_PLANE_TERRAIN, (fell_rect){5, 5, 1, 1},
                             &own, 1, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, 11, 11}, own, NULL));
    g_auto(image) tile =
        draw(fell_edit_view(edit),
             (fell_render_options){.cell = 32,
                                   .region = {5, 5, 1, 1},
                                   .relief = {FELL_TINT_TERRAIN, FELL_NO_CONTOURS, .mesh = true}});
    require(at(tile, 8, 3) == at(tile, 24, 3) && at(tile, 8, 3) == at(tile, 16, 12));
    require(at(tile, 8, 29) == at(tile, 24, 29) &&
            brightness(at(tile, 8, 29)) > brightness(at(tile, 8, 3)));
    require(at(tile, 16, 0) != at(tile, 16, 3) && at(tile, 5, 5) != at(tile, 16, 3));
    fell_map_destroy(map);
}

static void check_few_colors(const fell_view *view)
{
    const fell_render_options options = {.relief.few_colors = true};
    g_auto(image) full = draw(view, (fell_render_options){0});
    g_auto(image) few = draw(view, options);
    fell_renderer *renderer;
    assert_ok(fell_renderer_create(NULL, view, &options, &renderer, NULL));
    const fell_picture picture = fell_renderer_picture(renderer);
    const int32_t count = few.width * few.height;
    g_autofree uint8_t *indices = g_malloc((size_t)count);
    require(picture.colors != NULL);
    assert_ok(picture.draw(picture.source, fell_renderer_bounds(renderer), indices,
                           (size_t)few.width, NULL));
    int off = 0;
    for (int32_t i = 0; i < count; i++) {
        require(indices[i] < picture.color_count && picture.colors[indices[i]] == few.pixels[i]);
        for (int shift = 0; shift < 32; shift += 8)
            off += abs(channel(few.pixels[i], shift) - channel(full.pixels[i], shift));
    }
    require(off < 3 * 8 * count);
    fell_renderer_destroy(renderer);
}

TEST(few_colors_stay_near_full_color)
{
    fell_map *map;
    check_few_colors(busy_land(&map));
    fell_map_destroy(map);

    /* Without routes, and with bare ground in all but one patch. */
    fell_edit *edit = begin_land(&map, hills);
    add_sites(edit);
    put(edit, FELL_PLANE_OBJECTS, SIDE - 5, SIDE - 5, HOUSE);
    check_few_colors(fell_edit_view(edit));
    fell_map_destroy(map);
}

static fell_highlight highlight_one_cell(void *user G_GNUC_UNUSED, fell_point cell)
{
    return (fell_highlight){.tint = cell.x == 16 && cell.y == 8 ? 0xFF123456 : 0};
}

TEST(flat_styles_shrink_to_every_nth_cell)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (fell_grid grid = FELL_GRID_SQUARE; grid <= FELL_GRID_HEX; grid++) {
        fell_map *map = random_map(random, (fell_map_desc){grid, 301, .height = 70}, 9);
        fell_render_options options = {.cell = 1, .highlight = highlight_one_cell};
        g_auto(image) full = draw(fell_map_view(map), options);
        for (options.shrink = 2; options.shrink <= 512; options.shrink *= 4) {
            options.style = options.shrink == 8 ? FELL_STYLE_ICONS : FELL_STYLE_COLOR;
            g_auto(image) small = draw(fell_map_view(map), options);
            require(small.width == 300 / options.shrink + 1 &&
                    small.height == 69 / options.shrink + 1);
            for (int32_t i = 0; i < small.width * small.height; i++)
                assert_int_equal(small.pixels[i], at(full, i % small.width * options.shrink,
                                                     i / small.width * options.shrink));
        }
        fell_map_destroy(map);
    }
}

TEST(what_cannot_be_drawn_is_named)
{
    static const struct {
        fell_render_options options;
        const char *cause;
    } cases[] = {
        {{.style = FELL_STYLE_RELIEF}, "no heights"},
        {{.shrink = 3}, "power of two"},
        {{.shrink = -2}, "power of two"},
        {{.shrink = 2, .cell = 2}, "cells of 2 pixels"},
    };
    fell_map *map;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = 200, .height = 200}, &map, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fell_renderer *renderer;
        fell_error err;
        assert_int_equal(
            fell_renderer_create(NULL, fell_map_view(map), &cases[i].options, &renderer, &err),
            FELL_ERROR_ARGUMENT);
        assert_contains(err.message, cases[i].cause);
    }
    fell_map_destroy(map);
}

TEST(each_allocation_may_fail)
{
    fell_map *map;
    const fell_view *view = busy_land(&map);
    long failures = 0;
    for (fell_status status = FELL_ERROR_MEMORY; status != FELL_OK; failures++) {
        ledger book = {.allowed = failures};
        fell_context *ctx;
        fell_renderer *renderer = NULL;
        uint32_t pixels[20 * 20];
        status = fell_context_create(
            &(fell_context_desc){.allocator = {resize_until_refused, &book}}, &ctx, NULL);
        status = status ? status
                        : fell_renderer_create(ctx, view,
                                               &(fell_render_options){.relief.few_colors = true},
                                               &renderer, NULL);
        status = status ? status
                        : fell_renderer_draw(renderer, (fell_rect){0, 0, 20, 20}, pixels, 20, NULL);
        fell_renderer_destroy(renderer);
        fell_context_destroy(ctx);
        assert_int_equal(status, book.allowed < 0 ? FELL_ERROR_MEMORY : FELL_OK);
        assert_int_equal(book.live, 0);
    }
    assert_true(failures > 8);
    fell_map_destroy(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_area_equals_that_part_of_the_whole),
        cmocka_unit_test(slopes_toward_the_northwest_are_brighter),
        cmocka_unit_test(contours_lie_where_the_height_crosses),
        cmocka_unit_test(contours_thin_out_when_shrunk_and_spare_level_ground),
        cmocka_unit_test(the_shore_is_where_the_land_crosses_the_surface),
        cmocka_unit_test(rivers_are_unbroken_and_navigable_reaches_darker),
        cmocka_unit_test(routes_objects_and_locks_show_where_they_are),
        cmocka_unit_test(a_mesh_has_four_flat_triangles),
        cmocka_unit_test(few_colors_stay_near_full_color),
        cmocka_unit_test(flat_styles_shrink_to_every_nth_cell),
        cmocka_unit_test(what_cannot_be_drawn_is_named),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
