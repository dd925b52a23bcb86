/* Uses what a reader gave, since a fault may only show then. */
#include "fuzz.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/entry.h>
#include <fellmap/walk.h>

#include <string.h>

enum {
    WINDOW = 16,
    MAX_SMALL_CELLS = 4096,
    TERRAINS_USED = 8,
};

static void read_corners(const fell_view *view, fell_plane plane)
{
    const fell_rect all = fell_view_bounds(view, plane);
    const int32_t width = MIN(all.width, WINDOW);
    const int32_t height = MIN(all.height, WINDOW);
    for (int32_t far = 0; far < 2; far++) {
        const fell_rect area = {far * (all.width - width), far * (all.height - height), width,
                                height};
        uint16_t values[WINDOW * WINDOW];
        if (!fuzz_ok(fell_view_read(view, plane, area, values, (size_t)width, &fuzz_error)))
            continue;
        for (int32_t i = 0; plane == FELL_PLANE_TERRAIN && i < width * height; i++)
            FUZZ_REQUIRE(values[i] < fell_view_palette_size(view));
    }
}

void fuzz_draw(const fell_context *ctx, const fell_view *view, const fell_render_options *options)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    fell_render_options corner = *options;
    corner.region = (fell_rect){0, 0, MIN(all.width, WINDOW), MIN(all.height, WINDOW)};
    fell_renderer *renderer;
    if (!fuzz_ok(fell_renderer_create(ctx, view, &corner, &renderer, &fuzz_error)))
        return;
    const fell_rect picture = fell_renderer_bounds(renderer);
    const fell_rect area = {0, 0, MIN(picture.width, 2 * WINDOW), MIN(picture.height, 2 * WINDOW)};
    uint32_t pixels[4 * WINDOW * WINDOW];
    fuzz_ok(fell_renderer_draw(renderer, area, pixels, (size_t)area.width, &fuzz_error));
    fell_renderer_destroy(renderer);
}

/* Between the corners of the playable area, a path, the regions and sight must agree. */
static void walk(const fell_context *ctx, const fell_view *view, const fell_terrain_set *terrain)
{
    fell_walker *walker;
    const fell_walker_desc desc = {.terrain = terrain, .neighbors = 8};
    if (!fuzz_is_small(view) ||
        !fuzz_ok(fell_walker_create(ctx, view, &desc, &walker, &fuzz_error)))
        return;

    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    const int32_t border = fell_view_border(view);
    const fell_point from = {border, border};
    const fell_point to = {all.width - 1 - border, all.height - 1 - border};
    FUZZ_REQUIRE(fell_walker_can_see(walker, from, to) == fell_walker_can_see(walker, to, from));

    uint32_t regions[MAX_SMALL_CELLS];
    const fell_path_step *steps;
    size_t count;
    fell_walker_find_regions(walker, regions);
    if (fuzz_ok(fell_walker_find_path(walker, from, to, &steps, &count, &fuzz_error))) {
        const uint32_t start = regions[from.y * all.width + from.x];
        FUZZ_REQUIRE(!start || (count > 0) == (start == regions[to.y * all.width + to.x]));
    }
    fuzz_ok(fell_walker_find_reach(walker, from, 5 * FELL_STEP_COST, &steps, &count, &fuzz_error));
    fell_walker_destroy(walker);
}

void fuzz_look_at(const fell_context *ctx, const fell_view *view, const fell_terrain_set *terrain)
{
    for (fell_plane plane = FELL_PLANE_TERRAIN; plane <= FELL_PLANE_LOCKS; plane++)
        if (fell_view_has_plane(view, plane))
            read_corners(view, plane);
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        FUZZ_REQUIRE(at->cell.x >= 0 && at->cell.x < all.width && at->cell.y >= 0 &&
                     at->cell.y < all.height);
    fuzz_draw(ctx, view, &(fell_render_options){.cell = 4, .terrain = terrain});
    walk(ctx, view, terrain);
}

void fuzz_use_terrain(const fell_terrain_set *set)
{
    size_t count;
    const fell_terrain *terrains = fell_terrain_set_list(set, &count);
    for (size_t i = count - MIN(count, TERRAINS_USED); i < count; i++) {
        fell_entry_text storage;
        fell_palette_entry entry = fell_entry_split(terrains[i].id, &storage);
        if (!*entry.terrain)
            entry.terrain = terrains[count - 1 - i].id;
        fell_terrain_set_describe(set, &entry);
        fell_terrain_set_counts_as(set, &entry, "forest");
        const char *movement = fell_terrain_set_movement(set, 0);
        const fell_footing footing =
            fell_terrain_set_footing(set, movement ? movement : "", &entry);
        FUZZ_REQUIRE(footing.cost >= 1 && footing.cost <= FELL_IMPASSABLE);
    }
}

bool fuzz_is_small(const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return (int64_t)all.width * all.height <= MAX_SMALL_CELLS;
}

void fuzz_require_same_cells(const fell_view *a, const fell_view *b)
{
    const fell_rect all = fell_view_bounds(a, FELL_PLANE_TERRAIN);
    const fell_rect other = fell_view_bounds(b, FELL_PLANE_TERRAIN);
    FUZZ_REQUIRE(all.width == other.width && all.height == other.height && fuzz_is_small(a));
    uint16_t cells[2][MAX_SMALL_CELLS];
    for (size_t i = 0; i < 2; i++)
        FUZZ_REQUIRE(fell_view_read(i ? b : a, FELL_PLANE_TERRAIN, all, cells[i], (size_t)all.width,
                                    NULL) == FELL_OK);
    for (int32_t i = 0; i < all.width * all.height; i++) {
        if (i > 0 && cells[0][i] == cells[0][i - 1] && cells[1][i] == cells[1][i - 1])
            continue;
        const fell_palette_entry first = fell_view_palette_entry(a, cells[0][i]);
        const fell_palette_entry second = fell_view_palette_entry(b, cells[1][i]);
        FUZZ_REQUIRE(fell_entry_equal(&first, &second));
    }
}

void fuzz_round_trip(const fell_context *ctx, const fell_view *view, const char *name)
{
    const char *path = fuzz_vacant_path(name);
    if (!fuzz_is_small(view) || !fuzz_ok(fell_view_save(ctx, view, path, NULL, &fuzz_error)))
        return;
    fell_map *again;
    if (fell_map_load(NULL, path, NULL, &again, &fuzz_error) != FELL_OK)
        g_error("what was saved does not load: %s", fuzz_error.message);
    fuzz_require_same_cells(view, fell_map_view(again));
    fell_map_destroy(again);
}

void fuzz_change_land(const fell_context *ctx, fell_map *map)
{
    /* The seeds have a road, a tree and a spring here. */
    static const fell_order orders[] = {
        {FELL_TOOL_RAISE, .area = {6, 8, 4, 3}, .amount = 30, .overrides_locks = true},
        {FELL_TOOL_REMOVE, .area = {9, 4, 1, 6}},
    };
    fell_edit *edit;
    fell_outcome outcome;
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (fuzz_ok(fell_land_plan(ctx, map, &orders[i], &edit, &outcome, &fuzz_error)))
            fell_edit_abort(edit);
    FUZZ_REQUIRE(fell_edit_begin(map, NULL, &edit, NULL) == FELL_OK);
    fuzz_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, 1, 1}, 0, &fuzz_error));
    fuzz_ok(fell_edit_set_location(edit, "1", &(fell_point){0, 0}, &fuzz_error));
    fuzz_ok(fell_edit_commit_in(ctx, edit, &fuzz_error));
}
