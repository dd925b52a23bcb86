/* The renderer against geometry, and saved files against libpng and the JSON reader. */
#include "support.h"

#include <fellmap/internal/image.h>

#include <glib/gstdio.h>
#include <math.h>
#include <png.h>

static uint32_t *draw_whole(const fell_view *view, const fell_render_options *options,
                            fell_rect *bounds)
{
    fell_renderer *renderer;
    assert_ok(fell_renderer_create(NULL, view, options, &renderer, NULL));
    *bounds = fell_renderer_bounds(renderer);
    uint32_t *pixels = g_new0(uint32_t, (size_t)(bounds->width * bounds->height));
    /* In odd pieces, so that every seam counts. */
    for (int32_t y = 0; y < bounds->height; y += 301) {
        for (int32_t x = 0; x < bounds->width; x += 997) {
            const fell_rect piece = {x, y, MIN(997, bounds->width - x),
                                     MIN(301, bounds->height - y)};
            assert_ok(fell_renderer_draw(renderer, piece, &pixels[y * bounds->width + x],
                                         (size_t)bounds->width, NULL));
        }
    }
    fell_renderer_destroy(renderer);
    return pixels;
}

static uint32_t color_at(const fell_view *view, int32_t x, int32_t y)
{
    uint16_t index;
    assert_ok(fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){x, y, 1, 1}, &index, 1, NULL));
    const fell_palette_entry entry = fell_view_palette_entry(view, index);
    return fell_palette_entry_color(&entry);
}

TEST(squares_fill_their_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    fell_map *map = random_map(random, (fell_map_desc){.width = 400, .height = 50}, 20);
    for (int32_t cell = 1; cell <= 3; cell++) {
        const fell_render_options options = {.cell = cell, .region = {5, 3, 390, 40}};
        fell_rect all;
        g_autofree uint32_t *pixels = draw_whole(fell_map_view(map), &options, &all);
        require(all.width == 390 * cell && all.height == 40 * cell);
        for (int32_t i = 0; i < all.width * all.height; i++)
            assert_int_equal(pixels[i], color_at(fell_map_view(map), 5 + i % all.width / cell,
                                                 3 + i / all.width / cell));
    }
    fell_map_destroy(map);
}

/* The color of the hexagon around a pixel's center, with corners as in a 72x72 Wesnoth tile. */
static uint32_t hex_color(const fell_view *view, const fell_render_options *options, int32_t x,
                          int32_t y)
{
    const fell_rect region = options->region;
    const double across = (x + 0.5) / options->cell;
    const double down = (y + 0.5) / options->cell;
    for (int32_t column = (int32_t)(across / 0.75), last = column - 1; column >= last; column--) {
        const double top = (region.x + column) % 2 ? 0 : 0.5;
        const int32_t row = (int32_t)floor(down - top);
        const bool inside =
            fabs(across - column * 0.75 - 0.5) + fabs(down - top - row - 0.5) / 2 < 0.5;
        if (inside && column >= 0 && column < region.width && row >= 0 && row < region.height)
            return color_at(view, region.x + column, region.y + row);
    }
    return 0;
}

TEST(hexes_are_hexagons_with_even_columns_lower)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const fell_map_desc desc = {.grid = FELL_GRID_HEX, .width = 300, .height = 40};
    fell_map *map = random_map(random, desc, 20);
    const fell_render_options cases[] = {
        {.cell = 4, .region = {0, 0, 300, 40}},
        {.cell = 24, .region = {3, 1, 60, 14}},
        {.cell = 72, .region = {2, 2, 1, 1}},
    };
    for (const fell_render_options *at = cases; at < cases + G_N_ELEMENTS(cases); at++) {
        fell_rect all;
        g_autofree uint32_t *pixels = draw_whole(fell_map_view(map), at, &all);
        for (int32_t i = 0; i < all.width * all.height; i++)
            assert_int_equal(pixels[i],
                             hex_color(fell_map_view(map), at, i % all.width, i / all.width));
    }
    fell_map_destroy(map);
}

static char *save_to_temporary(const fell_view *view, const fell_save_options *options, int threads)
{
    char *path;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    fell_context *ctx = context_with_threads(threads);
    assert_ok(fell_view_save(ctx, view, path, options, NULL));
    fell_context_destroy(ctx);
    return path;
}

static void check_png(fell_map_desc desc, int entries, int32_t cell, int threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    fell_map *map = random_map(random, desc, entries);
    const fell_save_options options = {.format = "png", .picture = {.cell = cell}};
    g_autofree char *path = save_to_temporary(fell_map_view(map), &options, threads);
    fell_rect all;
    g_autofree uint32_t *drawn = draw_whole(fell_map_view(map), &options.picture, &all);
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path));
    require((int32_t)image.width == all.width && (int32_t)image.height == all.height);
    image.format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB;
    g_autofree uint32_t *decoded = g_new(uint32_t, (size_t)image.width * image.height);
    require(png_image_finish_read(&image, NULL, decoded, 0, NULL));
    assert_string_equal(image.message, "");
    require(memcmp(drawn, decoded, (size_t)image.width * image.height * sizeof *drawn) == 0);
    g_remove(path);
    fell_map_destroy(map);
}

TEST(libpng_reads_what_was_drawn)
{
    check_png((fell_map_desc){.width = 1, .height = 1}, 1, 1, 1);
    check_png((fell_map_desc){.width = 1500, .height = 700}, 256, 1, 3); /* Noise cannot shrink. */
    check_png((fell_map_desc){.width = 90, .height = 300}, 257, 7, 1);
    check_png((fell_map_desc){.grid = FELL_GRID_HEX, .width = 50, .height = 40}, 255, 0, 2);
    check_png((fell_map_desc){.grid = FELL_GRID_HEX, .width = 50, .height = 40}, 256, 9, 5);
}

enum {
    DITHERED_WIDTH = 4095,
    DITHERED_HEIGHT = 280,
};

static fell_status copy_rows(const void *source, fell_rect area, void *pixels, size_t stride,
                             fell_error *err G_GNUC_UNUSED)
{
    memcpy(pixels, (const uint8_t *)source + (size_t)area.y * stride, (size_t)area.height * stride);
    return FELL_OK;
}

/* Bands of 64 rows: noise, a level one, noise that is far wilder than its samples, and noise. */
static uint8_t *dithered_pixels(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    uint8_t *pixels = g_malloc0((size_t)DITHERED_WIDTH * DITHERED_HEIGHT);
    for (int32_t i = 0; i < DITHERED_WIDTH * DITHERED_HEIGHT; i++) {
        const int32_t y = i / DITHERED_WIDTH;
        if (y == 0 || (y / 64 == 2 && y % 32 > 4))
            pixels[i] = (uint8_t)pick(random, 0, 255);
        else if (y / 64 != 1)
            pixels[i] = (uint8_t)(pixels[i % DITHERED_WIDTH] + pick(random, 0, 1));
    }
    return pixels;
}

TEST(a_dithered_picture_is_read_back_whatever_its_bands_hold)
{
    uint32_t grays[FELL_MAX_PICTURE_COLORS];
    for (uint32_t i = 0; i < G_N_ELEMENTS(grays); i++)
        grays[i] = 0xFF000000 | i * 0x010101;
    g_autofree uint8_t *pixels = dithered_pixels();
    const fell_picture picture = {DITHERED_WIDTH,      DITHERED_HEIGHT,   grays,
                                  G_N_ELEMENTS(grays), .is_opaque = true, .repeats = true,
                                  .is_dithered = true, .draw = copy_rows, .source = pixels};
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_ok(fell_picture_save(NULL, &picture, path, NULL));

    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    const size_t count = (size_t)DITHERED_WIDTH * DITHERED_HEIGHT;
    g_autofree uint8_t *decoded = g_malloc(3 * count);
    require(png_image_finish_read(&image, NULL, decoded, 0, NULL));
    assert_string_equal(image.message, "");
    for (size_t i = 0; i < count; i++)
        require(decoded[3 * i] == pixels[i]);
    g_remove(path);
}

TEST(wesnoths_terrain_and_art_come_through_the_installed_headers)
{
    fell_terrain_set *set;
    const fell_map_desc desc = {FELL_GRID_HEX, 6, 4, 1, .fill = {.terrain = "Hh"}};
    assert_ok(fell_terrain_set_load(NULL, "wesnoth", &set, NULL));
    assert_int_equal(fell_terrain_set_footing(set, "smallfoot", &desc.fill).cost, 2);
    fell_terrain_set_destroy(set);

    fell_map *map;
    fell_error err;
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    const fell_save_options options = {"png", .picture.style = FELL_STYLE_GAME};
    if (fell_view_save(NULL, fell_map_view(map), path, &options, &err) == FELL_OK) {
        png_image image = {.version = PNG_IMAGE_VERSION};
        require(png_image_begin_read_from_file(&image, path));
        assert_int_equal(image.width, 4 * 54 + 72);
        png_image_free(&image);
    } else {
        assert_contains(err.hint, "wesnoth-1.16-data");
        assert_null(g_getenv("FELL_NO_SKIP"));
    }
    g_remove(path);
    fell_map_destroy(map);
}

TEST(json_keeps_the_whole_map)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const fell_map_desc desc = {.grid = FELL_GRID_HEX, .width = 301, .height = 70, .border = 1};
    fell_map *map = random_map(random, desc, 12000);
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_ok(fell_edit_set_location(edit, "the \"gate\"\n", &(fell_point){300, 69}, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    g_autofree char *path =
        save_to_temporary(fell_map_view(map), &(fell_save_options){.format = "json"}, 1);
    fell_map *loaded;
    assert_ok(fell_map_load(NULL, path, &(fell_load_options){.format = "json"}, &loaded, NULL));
    const fell_view *view = fell_map_view(loaded);
    assert_same_terrain(fell_map_view(map), view);
    assert_int_equal(fell_view_grid(view), FELL_GRID_HEX);
    assert_int_equal(fell_view_border(view), 1);
    size_t count;
    const fell_location *location = fell_view_locations(view, &count);
    require(count == 1 && location->cell.x == 300 && location->cell.y == 69);
    assert_string_equal(location->name, "the \"gate\"\n");
    assert_null(fell_map_undo_label(loaded));
    g_remove(path);
    fell_map_destroy(loaded);
    fell_map_destroy(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squares_fill_their_pixels),
        cmocka_unit_test(hexes_are_hexagons_with_even_columns_lower),
        cmocka_unit_test(libpng_reads_what_was_drawn),
        cmocka_unit_test(a_dithered_picture_is_read_back_whatever_its_bands_hold),
        cmocka_unit_test(wesnoths_terrain_and_art_come_through_the_installed_headers),
        cmocka_unit_test(json_keeps_the_whole_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
