/*
 * Paints random hexes of a map, one at a time, and follows each with the game's art. Prints the
 * seconds of a full render and then the mean seconds of a redraw, both in memory on one thread.
 */
#include <fellmap/internal/assets.h>
#include <fellmap/io.h>

#include <glib.h>
#include <stdio.h>

enum {
    SIDE = 72,
    FULL_RUNS = 5,
    EDITS = 300,
};

static fell_error err;

static void check(fell_status status)
{
    if (status != FELL_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

static void draw_hex(const fell_terrain_graphics *graphics, fell_point cell)
{
    static uint32_t pixels[SIDE * SIDE];
    const fell_cell_art art = fell_terrain_graphics_art(graphics);
    check(art.draw(art.source, cell, SIDE, (fell_rect){0, 0, SIDE, SIDE}, pixels, SIDE, &err));
}

static double time_full(const fell_art *art, const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    g_autoptr(GTimer) timer = g_timer_new();
    fell_terrain_graphics *graphics;
    check(fell_terrain_graphics_create(NULL, art, view, &graphics, &err));
    for (int32_t i = 0; i < all.width * all.height; i++)
        draw_hex(graphics, (fell_point){i % all.width, i / all.width});
    fell_terrain_graphics_destroy(graphics);
    return g_timer_elapsed(timer, NULL);
}

static void change_one_hex(fell_map *map, GRand *random)
{
    const fell_view *view = fell_map_view(map);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const fell_rect hex = {g_rand_int_range(random, 0, all.width),
                           g_rand_int_range(random, 0, all.height), 1, 1};
    const int32_t kinds = (int32_t)fell_view_palette_size(view);
    uint16_t old;
    check(fell_view_read(view, FELL_PLANE_TERRAIN, hex, &old, 1, &err));
    fell_edit *edit;
    check(fell_edit_begin(map, NULL, &edit, &err));
    check(fell_edit_fill(edit, FELL_PLANE_TERRAIN, hex,
                         (uint16_t)((old + g_rand_int_range(random, 1, kinds)) % kinds), &err));
    check(fell_edit_commit(edit, &err));
}

static double time_redraws(const fell_art *art, fell_map *map)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    fell_terrain_graphics *graphics;
    check(fell_terrain_graphics_create(NULL, art, fell_map_view(map), &graphics, &err));
    g_autoptr(GTimer) timer = g_timer_new();
    for (int i = 0; i < EDITS; i++) {
        change_one_hex(map, random);
        const fell_point *changes;
        size_t count;
        check(fell_terrain_graphics_update(NULL, graphics, fell_map_view(map), &changes, &count,
                                           &err));
        while (count-- > 0)
            draw_hex(graphics, changes[count]);
    }
    const double mean = g_timer_elapsed(timer, NULL) / EDITS;
    fell_terrain_graphics_destroy(graphics);
    return mean;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: bench-redraw MAP\n", stderr);
        return 2;
    }
    fell_assets *assets;
    const fell_art *art;
    fell_map *map;
    check(fell_assets_create(NULL, &(fell_assets_desc){0}, &assets, &err));
    check(fell_assets_art(NULL, assets, &(fell_art_query){0}, &art, &err));
    check(fell_map_load(NULL, argv[1], NULL, &map, &err));
    /* The quickest run has its images decoded, while the redraws still meet new ones. */
    double full = G_MAXDOUBLE;
    for (int i = 0; i < FULL_RUNS; i++) {
        const double seconds = time_full(art, fell_map_view(map));
        full = MIN(full, seconds);
    }
    printf("%f %f\n", full, time_redraws(art, map));
    fell_map_destroy(map);
    fell_assets_destroy(assets);
    return 0;
}
