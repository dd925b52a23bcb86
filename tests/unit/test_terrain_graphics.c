/* Terrain graphics that follow edits, against those that are made afresh. */
#include "support.h"

#include <fellmap/internal/assets.h>

#include <glib/gstdio.h>
#include <png.h>

enum {
    SIDE = 72,
    CELL = 12,
    IMAGES = 12,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_assets, fell_assets_destroy)

typedef struct rule_case {
    GRand *random;
    const fell_art *art;
    const char *const *codes;
    fell_map *map;
    fell_terrain_graphics *graphics;
} rule_case;

static void paint(rule_case *t, fell_rect area, int percent)
{
    fell_edit *edit;
    assert_ok(fell_edit_begin(t->map, NULL, &edit, NULL));
    for (int32_t i = 0; i < area.width * area.height; i++) {
        if (!chance(t->random, percent))
            continue;
        const int32_t last = (int32_t)g_strv_length((char **)t->codes) - 1;
        g_auto(GStrv) layers =
            g_strsplit(t->codes[pick(t->random, 0, pick(t->random, 0, last))], "^", 2);
        uint16_t value;
        assert_ok(fell_edit_intern(
            edit, &(fell_palette_entry){.terrain = layers[0], .overlay = layers[1]}, &value, NULL));
        assert_ok(fell_edit_fill(
            edit, FELL_PLANE_TERRAIN,
            (fell_rect){area.x + i % area.width, area.y + i / area.width, 1, 1}, value, NULL));
    }
    assert_ok(fell_edit_commit(edit, NULL));
}

/* The square around each hex, one after the other. Free it with g_free. */
static uint32_t *draw_hexes(const fell_terrain_graphics *graphics, fell_rect all)
{
    uint32_t *pixels = g_new0(uint32_t, (size_t)(all.width * all.height) * CELL * CELL);
    const fell_cell_art art = fell_terrain_graphics_art(graphics);
    for (int32_t i = 0; i < all.width * all.height; i++)
        assert_ok(art.draw(art.source, (fell_point){i % all.width, i / all.width}, CELL,
                           (fell_rect){0, 0, CELL, CELL}, pixels + (size_t)i * CELL * CELL, CELL,
                           NULL));
    return pixels;
}

/* Redraws only the hexes that it is told to, as an editor does. Returns how many that were. */
static size_t follow(rule_case *t, uint32_t *shown)
{
    const fell_view *view = fell_map_view(t->map);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_point *changes;
    size_t count;
    assert_ok(fell_terrain_graphics_update(NULL, t->graphics, view, &changes, &count, NULL));
    const fell_cell_art art = fell_terrain_graphics_art(t->graphics);
    for (size_t i = 0; i < count; i++)
        assert_ok(art.draw(art.source, changes[i], CELL, (fell_rect){0, 0, CELL, CELL},
                           shown + (size_t)(changes[i].y * all.width + changes[i].x) * CELL * CELL,
                           CELL, NULL));
    fell_terrain_graphics *fresh;
    assert_ok(fell_terrain_graphics_create(NULL, t->art, view, &fresh, NULL));
    g_autofree uint32_t *expected = draw_hexes(fresh, all);
    fell_terrain_graphics_destroy(fresh);
    for (size_t i = 0; i < (size_t)all.width * (size_t)all.height * CELL * CELL; i++)
        if (shown[i] != expected[i])
            fail_msg("hex %zu,%zu differs", i / CELL / CELL % (size_t)all.width,
                     i / CELL / CELL / (size_t)all.width);
    return count;
}

static void edit_at_random(rule_case *t, int steps)
{
    const fell_rect all = {0, 0, pick(t->random, 12, 17), pick(t->random, 12, 17)};
    const fell_map_desc desc = {FELL_GRID_HEX, all.width, all.height, 1,
                                .fill = {.terrain = t->codes[0]}};
    assert_ok(fell_map_create(NULL, &desc, &t->map, NULL));
    paint(t, all, pick(t->random, 10, 100));
    assert_ok(
        fell_terrain_graphics_create(NULL, t->art, fell_map_view(t->map), &t->graphics, NULL));
    g_autofree uint32_t *shown = draw_hexes(t->graphics, all);
    assert_int_equal(follow(t, shown), 0);
    size_t fewest = SIZE_MAX;
    for (int step = 0; step < steps; step++) {
        const int32_t side = chance(t->random, 10) ? 8 : pick(t->random, 1, 2);
        paint(t,
              (fell_rect){pick(t->random, 0, all.width - side),
                          pick(t->random, 0, all.height - side), side, side},
              100);
        const size_t count = follow(t, shown);
        fewest = count ? MIN(fewest, count) : fewest;
        if (chance(t->random, 20) && fell_map_undo_label(t->map)) {
            assert_ok(fell_map_undo(t->map, NULL));
            follow(t, shown);
        }
    }
    assert_in_range(fewest, 1, (size_t)(all.width * all.height / 2));
    fell_terrain_graphics_destroy(t->graphics);
    fell_map_destroy(t->map);
}

static void write_images(GRand *random, const char *folder)
{
    for (int i = 0; i < IMAGES; i++) {
        uint32_t pixels[SIDE * SIDE];
        const uint32_t color = (g_rand_int(random) & 0xFFFFFF) | 0x30000000;
        for (size_t at = 0; at < G_N_ELEMENTS(pixels); at++)
            pixels[at] = GUINT32_TO_LE(at % SIDE < 30 + (size_t)i ? color : color ^ 0x10808080);
        g_autofree char *path = g_strdup_printf("%s/%d.png", folder, i);
        png_image image = {.version = PNG_IMAGE_VERSION, SIDE, SIDE, PNG_FORMAT_RGBA};
        require(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
    }
}

/* Rules that compete for a few flags, so that one hex's change can run across the map. */
static char *random_rules(GRand *random)
{
    static const char *const types[] = {"*", "G*", "Ww", "!,Ww", "Hh,Gs", "*^Fp", "G*^*"};
    static const char *const flags[] = {"set_no_flag", "set_no_flag", "no_flag", "has_flag",
                                        "set_flag"};
    GString *text = g_string_new(NULL);
    for (int rule = 0; rule < 25; rule++) {
        g_string_append_printf(text, "[terrain_graphics]\nprobability=%d\n%s",
                               chance(random, 50) ? 100 : pick(random, 20, 90),
                               chance(random, 40) ? "rotations=a,b,c,d,e,f\n" : "");
        for (int tile = 0, count = pick(random, 1, 3); tile < count; tile++) {
            g_string_append_printf(text, "[tile]\nx=%d\ny=%d\ntype=%s\n", tile,
                                   tile ? pick(random, 0, 1) : 0,
                                   types[pick(random, 0, G_N_ELEMENTS(types) - 1)]);
            if (chance(random, 80))
                g_string_append_printf(text, "%s=flag%d\n",
                                       flags[pick(random, 0, G_N_ELEMENTS(flags) - 1)],
                                       pick(random, 0, 5));
            if (chance(random, 70))
                g_string_append_printf(text, "[image]\nname=%d.png\nlayer=%d\n[/image]\n",
                                       pick(random, 0, IMAGES - 1), pick(random, -1, 1));
            g_string_append(text, "[/tile]\n");
        }
        g_string_append(text, "[/terrain_graphics]\n");
    }
    return g_string_free(text, FALSE);
}

static void write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *above = g_path_get_dirname(path);
    require(g_mkdir_with_parents(above, 0700) == 0 && g_file_set_contents(path, text, -1, NULL));
}

/* A game of our own, with these rules. */
static fell_assets *make_assets(rule_case *t, const char *rules)
{
    const char *data = scratch_folder();
    write_file(data, "core/terrain.cfg", "[terrain_type]\nid=grass\nstring=Gg\n[/terrain_type]\n");
    write_file(data, "core/terrain-graphics.cfg", rules);
    write_file(data, "core/terrain-graphics/none.cfg", "");
    write_file(data, "core/images/terrain/none", "");
    g_autofree char *images = g_build_filename(data, "core/images/terrain", NULL);
    write_images(t->random, images);
    fell_assets *assets;
    assert_ok(fell_assets_create(NULL, &(fell_assets_desc){.game_data = data}, &assets, NULL));
    assert_ok(fell_assets_art(NULL, assets, &(fell_art_query){0}, &t->art, NULL));
    return assets;
}

TEST(follows_edits_under_random_rules)
{
    static const char *const codes[] = {"Gg", "Ww", "Gs", "Hh", "Gg^Fp", "Hh^Fp", NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 40; round++) {
        g_autofree char *rules = random_rules(random);
        rule_case t = {random, .codes = codes};
        fell_assets *assets = make_assets(&t, rules);
        edit_at_random(&t, 12);
        fell_assets_destroy(assets);
    }
}

static void paint_one(rule_case *t, const char *code, fell_rect area)
{
    t->codes = (const char *const[]){code, NULL};
    paint(t, area, 100);
    t->codes = NULL;
}

/* A rule is tried where its rarest terrain is, and which that is decides who wins a hex. */
TEST(follows_an_edit_that_changes_the_order_far_away)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    rule_case t = {.random = random};
    g_autoptr(fell_assets) assets = make_assets(
        &t, "[terrain_graphics]\n"
            "[tile]\nx=0\ny=0\ntype=Hh,Gs\nset_no_flag=a\n[image]\nname=0.png\n[/image]\n[/tile]\n"
            "[tile]\nx=0\ny=1\ntype=Gs,Gg\nset_no_flag=a\n[image]\nname=1.png\n[/image]\n[/tile]\n"
            "[/terrain_graphics]\n");
    assert_non_null(assets);
    const fell_rect all = {0, 0, 20, 20};
    assert_ok(fell_map_create(
        NULL, &(fell_map_desc){FELL_GRID_HEX, all.width, all.height, 1, .fill = {.terrain = "Ww"}},
        &t.map, NULL));
    paint_one(&t, "Hh", (fell_rect){3, 3, 1, 1});
    paint_one(&t, "Gs", (fell_rect){3, 4, 1, 2});
    assert_ok(fell_terrain_graphics_create(NULL, t.art, fell_map_view(t.map), &t.graphics, NULL));
    g_autofree uint32_t *shown = draw_hexes(t.graphics, all);
    paint_one(&t, "Gg", (fell_rect){15, 15, 2, 1});
    assert_int_equal(follow(&t, shown), 5);
    fell_terrain_graphics_destroy(t.graphics);
    fell_map_destroy(t.map);
}

TEST(follows_edits_under_the_games_rules)
{
    static const char *const codes[] = {
        "Gg",  "Ww",     "Mm", "Ch",     "Xu",  "Gs^Fp",     "Wo", "Kh", "Hh", "Uu",
        "Qxu", "Ww^Bw|", "Re", "Aa^Vha", "Xos", "_off^_usr", "Ql", "Ss", "Ms", NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(fell_assets) assets = NULL;
    assert_ok(fell_assets_create(NULL, &(fell_assets_desc){0}, &assets, NULL));
    if (!fell_assets_have_art(assets)) {
        require(!g_getenv("FELL_NO_SKIP"));
        print_message("SKIPPED: this test needs Wesnoth's data\n");
        return;
    }
    rule_case t = {random, .codes = codes};
    assert_ok(fell_assets_art(NULL, assets, &(fell_art_query){0}, &t.art, NULL));
    for (int round = 0; round < 3; round++)
        edit_at_random(&t, 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_edits_under_random_rules),
        cmocka_unit_test(follows_an_edit_that_changes_the_order_far_away),
        cmocka_unit_test(follows_edits_under_the_games_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
