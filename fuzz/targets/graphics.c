/*
 * Graphics rules, applied to a small map and drawn. They are read as the core's or as an add-on's.
 * No include or image is looked for above "game" and "add-ons".
 */
#include "fuzz.h"

static fell_map *make_map(void)
{
    const char *path = fuzz_write("a.map", fuzz_text("Gg, Gg, Ww, Ww, Ww\n"
                                                     "Gg, Hh, Ww, Gg^Fp, Ch\n"
                                                     "Gg, Hh, Gg, 1 Kh, Ch\n"
                                                     "Mm, Mm, Gg^Vh, Ch, Gg\n"));
    fell_map *map;
    FUZZ_REQUIRE(fell_map_load(NULL, path, NULL, &map, NULL) == FELL_OK);
    return map;
}

static void draw(const fell_context *ctx, const fell_art *art, fell_map *map)
{
    fell_terrain_graphics *graphics;
    if (!fuzz_ok(
            fell_terrain_graphics_create(ctx, art, fell_map_view(map), &graphics, &fuzz_error)))
        return;
    const fell_render_options options = {FELL_STYLE_GAME, 12,
                                         .art = fell_terrain_graphics_art(graphics)};
    fuzz_draw(ctx, fell_map_view(map), &options);
    fell_edit *edit;
    FUZZ_REQUIRE(fell_edit_begin(map, NULL, &edit, NULL) == FELL_OK);
    /* The graphics are revised for one hex, and made afresh for more. */
    static const fell_rect areas[] = {{1, 1, 1, 1}, {2, 1, 2, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(areas); i++) {
        fuzz_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, areas[i], 0, &fuzz_error));
        const fell_point *changes;
        size_t count;
        fuzz_ok(fell_terrain_graphics_update(ctx, graphics, fell_edit_view(edit), &changes, &count,
                                             &fuzz_error));
    }
    fell_edit_abort(edit);
    fell_terrain_graphics_destroy(graphics);
}

static void run(const fuzz_input *input)
{
    static const char *data;
    if (!data) {
        data = fuzz_path("game/data");
        fuzz_write("game/data/core/terrain.cfg", fuzz_text(""));
        fuzz_write("game/data/core/terrain-graphics/a.cfg", fuzz_text(""));
        fuzz_write_image("game/data/core/images/terrain/a.png", 72, 72);
        fuzz_write_image("game/data/core/images/terrain/a2.png", 9, 7);
        fuzz_write_image("game/data/core/images/terrain/a-n.png", 90, 100);
    }
    const fuzz_bytes none = fuzz_text("");
    const bool is_core = input->variant == 0;
    fuzz_write("game/data/core/terrain-graphics.cfg", is_core ? input->parts[0] : none);
    fuzz_write_if_any(is_core ? "game/data/core/more/b.cfg" : "add-ons/A/more/b.cfg",
                      input->parts[1]);
    const char *main_file = is_core ? NULL : fuzz_write("add-ons/A/_main.cfg", input->parts[0]);
    fell_assets *assets;
    const fell_assets_desc desc = {.game_data = data};
    FUZZ_REQUIRE(fell_assets_create(input->ctx, &desc, &assets, NULL) == FELL_OK);
    const fell_art *art;
    if (fuzz_ok(fell_assets_art(input->ctx, assets,
                                &(fell_art_query){.path = main_file, .scenario = main_file}, &art,
                                &fuzz_error))) {
        fell_map *map = make_map();
        draw(input->ctx, art, map);
        fell_map_destroy(map);
    }
    fell_assets_destroy(assets);
    fuzz_vacant_path("game/data/core/more/b.cfg");
}

const fuzz_target fuzz_graphics = {"graphics", run, .variants = 2};
