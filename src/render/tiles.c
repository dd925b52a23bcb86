/* Gives a tiler's tiles their pixels, and finds those that hide what is beneath. */
#include "render/tiles.h"

#include "tiling/choice.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/picture.h>

/* A stretched hex may not fill the outline of its cell, so all of its box counts. */
static bool is_icon_opaque(const fell_renderer *renderer, const fell_icon_sheet *sheet,
                           int32_t icon)
{
    const bool fits = sheet->width == renderer->cell && sheet->height == renderer->cell_height;
    uint32_t all = UINT32_MAX;
    for (int32_t y = 0; y < sheet->height && all >> 24 == 255; y++) {
        const uint32_t *row = sheet->pixels + ((size_t)y * (size_t)sheet->count + (size_t)icon) *
                                                  (size_t)sheet->width;
        const fell_pixel_span inside =
            fits ? fell_cell_span(renderer, y) : (fell_pixel_span){0, sheet->width};
        for (int32_t x = inside.start; x < inside.end; x++)
            all &= row[x];
    }
    return all >> 24 == 255;
}

/* Returns whether all of the run's tiles are opaque. */
static bool find_opaque_tiles(const fell_renderer *renderer, size_t index)
{
    const fell_tiles *tiles = renderer->tiles;
    const fell_tile_run *run = &tiles->tiler->runs.items[index];
    const fell_icon_sheet *sheet = &tiles->art[index].sheet;
    if (!sheet->pixels)
        return tiles->is_opaque[run->first] = run->color >> 24 == 255;

    bool all = run->count == (uint32_t)sheet->count;
    for (int32_t icon = 0; icon < sheet->count; icon++)
        all &= tiles->is_opaque[run->first + (uint32_t)icon] =
            is_icon_opaque(renderer, sheet, icon);
    return all;
}

/* Whether each cell has an opaque run among its ground and the bases of that. */
static bool covers_all(const fell_tiler *tiler, const bool *is_run_opaque)
{
    for (size_t value = 0; value < tiler->palette_size; value++) {
        uint32_t run = tiler->used[value][0];
        for (int depth = 1; depth < FELL_MAX_BASES && run != FELL_NO_RUN && !is_run_opaque[run];
             depth++)
            run = tiler->runs.items[run].base;
        if (run == FELL_NO_RUN || !is_run_opaque[run])
            return false;
    }
    return true;
}

static bool prepare(const fell_renderer *renderer, const fell_render_options *options)
{
    const fell_allocator *allocator = &renderer->allocator;
    fell_tiles *tiles = renderer->tiles;
    const fell_tiler *tiler = tiles->tiler;
    tiles->art = fell_alloc_zeroed(allocator, tiler->runs.count, sizeof *tiles->art);
    tiles->is_opaque = fell_alloc_zeroed(allocator, (size_t)fell_tiler_tile_count(tiler) + 1,
                                         sizeof *tiles->is_opaque);
    if (!tiles->art || !tiles->is_opaque || !fell_tiles_draw_stand_ins(renderer, options))
        return false;

    bool *is_run_opaque = fell_alloc(allocator, tiler->runs.count, sizeof *is_run_opaque);
    if (!is_run_opaque)
        return false;
    for (size_t i = 0; i < tiler->runs.count; i++) {
        const fell_tile_run *run = &tiler->runs.items[i];
        if (run->sheet)
            tiles->art[i].sheet = *run->sheet;
        is_run_opaque[i] = run->layer != FELL_NO_LAYER && find_opaque_tiles(renderer, i);
    }
    tiles->covers_all = covers_all(tiler, is_run_opaque);
    fell_free(allocator, is_run_opaque);

    for (size_t i = 0; i < tiler->layer_count; i++)
        tiles->has_corners |= tiler->layers[i].on_corners;
    return true;
}

fell_status fell_tiles_create(const fell_context *ctx, fell_renderer *renderer,
                              const fell_render_options *options, fell_error *err)
{
    renderer->tiles = fell_alloc_zeroed(&renderer->allocator, 1, sizeof *renderer->tiles);
    if (!renderer->tiles)
        return FELL_FAIL_MEMORY(err);
    FELL_TRY(fell_tiler_create(ctx, renderer->view, options->terrain, options->seed,
                               &renderer->tiles->tiler, err));
    return prepare(renderer, options) ? FELL_OK : FELL_FAIL_MEMORY(err);
}

void fell_tiles_destroy(fell_tiles *tiles, const fell_allocator *allocator)
{
    if (!tiles)
        return;
    for (size_t i = 0; tiles->art && i < tiles->tiler->runs.count; i++)
        fell_free(allocator, tiles->art[i].stand_in);
    fell_tiler_destroy(tiles->tiler);
    FELL_FREE_ALL(allocator, tiles->art, tiles->is_opaque, tiles);
}

const fell_tiler *fell_renderer_tiler(const fell_renderer *renderer)
{
    return renderer->tiles ? renderer->tiles->tiler : NULL;
}
