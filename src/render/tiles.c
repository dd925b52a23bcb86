/* Numbers the tiles that a map can show. */
#include "render/tiles.h"

#include <fellmap/internal/entry.h>

#include <stdio.h>

static bool find_run(fell_renderer *renderer, fell_palette_entry entry, uint32_t *run)
{
    fell_tiles *tiles = renderer->tiles;
    char key[3 * (FELL_MAX_NAME + 1) + 2];
    const int size = snprintf(key, sizeof key, "%s%c%s%c%s%d", entry.terrain, 0, entry.overlay, 0,
                              entry.texture, entry.underground);
    size_t index;
    if (!FELL_RESERVE(&renderer->allocator, &tiles->runs, 1) ||
        !fell_names_intern(&tiles->keys, &renderer->allocator, key, (size_t)size, &index))
        return false;

    *run = (uint32_t)index;
    if (index < tiles->runs.count)
        return true;

    const fell_terrain_facts facts = fell_terrain_set_describe(tiles->set, &entry);
    const fell_terrain *terrain = *entry.overlay ? facts.overlay : facts.base;
    const fell_icon_sheet *sheet =
        terrain ? fell_terrain_set_sheet(tiles->set, terrain, fell_view_grid(renderer->view))
                : NULL;
    const fell_tile_run *runs = tiles->runs.items;
    const uint32_t first = index ? runs[index - 1].first + runs[index - 1].count : 1;
    const uint32_t tint = terrain ? terrain->color : 0;
    tiles->runs.items[tiles->runs.count++] =
        (fell_tile_run){entry,         terrain,
                        sheet != NULL, *entry.overlay ? tint : facts.color,
                        first,         sheet ? (uint32_t)sheet->count : 1};
    return true;
}

static bool list_runs(fell_renderer *renderer)
{
    fell_tiles *tiles = renderer->tiles;
    size_t count = 0;
    const fell_terrain *terrain = tiles->set ? fell_terrain_set_list(tiles->set, &count) : NULL;
    for (uint32_t run; count > 0; count--, terrain++) {
        const bool is_overlay = terrain->id[0] == '^';
        const fell_palette_entry entry = {is_overlay ? "" : terrain->id,
                                          is_overlay ? terrain->id + 1 : "", "", .background = ""};
        if (fell_terrain_set_sheet(tiles->set, terrain, fell_view_grid(renderer->view)) &&
            !find_run(renderer, entry, &run))
            return false;
    }

    for (size_t i = 0; i < renderer->palette_size; i++) {
        fell_palette_entry ground = fell_view_palette_entry(renderer->view, i);
        const fell_palette_entry overlay = {"", ground.overlay, "", .background = ""};
        ground.overlay = "";
        tiles->used[i][0] = tiles->used[i][1] = FELL_NO_RUN;
        if ((*ground.terrain && !find_run(renderer, ground, &tiles->used[i][0])) ||
            (*overlay.overlay && !find_run(renderer, overlay, &tiles->used[i][1])))
            return false;
    }
    return true;
}

static bool is_opaque(const fell_renderer *renderer, const fell_icon_sheet *sheet)
{
    const bool fits = sheet->width == renderer->cell && sheet->height == renderer->cell_height;
    uint32_t all = UINT32_MAX;
    const uint32_t *row = sheet->pixels;
    for (int32_t y = 0; fits && y < sheet->height; y++) {
        const fell_pixel_span inside = fell_cell_span(renderer, y);
        for (int32_t icon = 0; icon < sheet->count; icon++, row += sheet->width)
            for (int32_t x = inside.start; x < inside.end; x++)
                all &= row[x];
    }
    return fits && all >> 24 == 255;
}

bool fell_tiles_create(fell_renderer *renderer, const fell_render_options *options)
{
    const fell_allocator *allocator = &renderer->allocator;
    fell_tiles *tiles = renderer->tiles = fell_alloc_zeroed(allocator, 1, sizeof *tiles);
    if (!tiles)
        return false;
    tiles->set = options->terrain;
    tiles->seed = options->seed;
    tiles->used = fell_alloc(allocator, renderer->palette_size, sizeof *tiles->used);
    if (!tiles->used || !list_runs(renderer))
        return false;

    const fell_tile_run *last = &tiles->runs.items[tiles->runs.count - 1];
    tiles->art = fell_alloc_zeroed(allocator, tiles->runs.count, sizeof *tiles->art);
    tiles->run_of = fell_alloc(allocator, (size_t)last->first + last->count, sizeof *tiles->run_of);
    if (!tiles->art || !tiles->run_of)
        return false;

    for (uint32_t i = 0; i < tiles->runs.count; i++) {
        const fell_tile_run *run = &tiles->runs.items[i];
        for (uint32_t tile = run->first; tile < run->first + run->count; tile++)
            tiles->run_of[tile] = i;
        if (!run->has_icons)
            continue;
        tiles->art[i].sheet =
            *fell_terrain_set_sheet(tiles->set, run->terrain, fell_view_grid(renderer->view));
        tiles->art[i].is_opaque = is_opaque(renderer, &tiles->art[i].sheet);
    }
    return fell_tiles_draw_stand_ins(renderer, options);
}

void fell_tiles_destroy(fell_tiles *tiles, const fell_allocator *allocator)
{
    if (!tiles)
        return;
    for (size_t i = 0; tiles->art && i < tiles->runs.count; i++)
        fell_free(allocator, tiles->art[i].stand_in);
    fell_names_release(&tiles->keys, allocator);
    fell_free(allocator, tiles->runs.items);
    fell_free(allocator, tiles->art);
    fell_free(allocator, tiles->run_of);
    fell_free(allocator, tiles->used);
    fell_free(allocator, tiles);
}

const fell_tile_run *fell_renderer_tile_runs(const fell_renderer *renderer, size_t *count)
{
    *count = renderer->tiles ? renderer->tiles->runs.count : 0;
    return renderer->tiles ? renderer->tiles->runs.items : NULL;
}
