/* Draws tiles. Each stays inside its cell's outline, so the order of cells does not matter. */
#include "base/integer.h"
#include "render/tiles.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    STRETCH = 256 /* Cells, or pixels, that are handled at once. */
};

/* Rounds as Tiled does, so that its pictures of our tiles equal ours. */
static uint32_t lay_over(uint32_t under, uint32_t over)
{
    const uint32_t alpha = over >> 24;
    if (alpha == 0 || alpha == 255 || under == 0)
        return alpha ? over : under;
    uint32_t mixed = 0xFF000000;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const uint32_t share = (over >> shift & 255) * alpha;
        const uint32_t rest = (under >> shift & 255) * (255 - alpha);
        mixed |= (((share + (share >> 8) + 128) >> 8) + (rest + 127) / 255) << shift;
    }
    return mixed;
}

/* The icon is stretched over the cell's box, without smoothing. `pixels` begin with the span. */
static void draw_span(const fell_renderer *renderer, uint32_t tile, int32_t y, fell_pixel_span span,
                      uint32_t *pixels)
{
    const uint32_t index = renderer->tiles->run_of[tile];
    const fell_tile_run *run = &renderer->tiles->runs.items[index];
    const fell_tile_icon *art = &renderer->tiles->art[index];
    const fell_icon_sheet *sheet = &art->sheet;
    const size_t count = (size_t)(span.end - span.start);
    if (!sheet->pixels) {
        for (size_t i = 0; i < count; i++)
            pixels[i] = run->color;
        return;
    }

    const int64_t row = sheet->height == renderer->cell_height
                            ? y
                            : (2 * (int64_t)y + 1) * sheet->height / (2 * renderer->cell_height);
    const uint32_t *from = sheet->pixels + (row * sheet->count + tile - run->first) * sheet->width;
    if (sheet->width == renderer->cell)
        memcpy(pixels, from + span.start, count * sizeof *pixels);
    else
        for (int64_t x = span.start; x < span.end; x++)
            pixels[x - span.start] = from[(2 * x + 1) * sheet->width / (2 * renderer->cell)];
    for (size_t i = 0; !art->is_opaque && !*run->entry.overlay && i < count; i++)
        pixels[i] = lay_over(run->color, pixels[i]); // NOLINT: all were just written.
}

void fell_renderer_draw_tile(const fell_renderer *renderer, uint32_t tile, int32_t y,
                             uint32_t *pixels)
{
    const fell_pixel_span inside = fell_cell_span(renderer, y);
    memset(pixels, 0, (size_t)renderer->cell * sizeof *pixels);
    draw_span(renderer, tile, y, inside, pixels + inside.start);
}

static void draw_overlay(const fell_renderer *renderer, uint32_t tile, int32_t y,
                         fell_pixel_span span, uint32_t *pixels)
{
    uint32_t colors[STRETCH];
    for (; span.start < span.end; span.start += STRETCH, pixels += STRETCH) {
        const fell_pixel_span part = {span.start, fell_min(span.start + STRETCH, span.end)};
        draw_span(renderer, tile, y, part, colors);
        for (int32_t i = 0; i < part.end - part.start; i++)
            pixels[i] = lay_over(pixels[i], colors[i]); // NOLINT: all were just drawn.
    }
}

/* `area` counts from the cell's corner. */
static void draw_cell(const fell_renderer *renderer, uint32_t ground, uint32_t overlay,
                      fell_rect area, fell_render_target surface)
{
    const int32_t end = fell_min(area.y + area.height, renderer->cell_height);
    for (int32_t y = fell_max(area.y, 0); y < end; y++) {
        fell_pixel_span span = fell_cell_span(renderer, y);
        span = (fell_pixel_span){fell_max(span.start, area.x),
                                 fell_min(span.end, area.x + area.width)};
        if (span.start >= span.end)
            continue;
        uint32_t *pixels = (uint32_t *)surface.pixels + (size_t)(y - area.y) * surface.stride +
                           (span.start - area.x);
        if (ground)
            draw_span(renderer, ground, y, span, pixels);
        else
            memset(pixels, 0, (size_t)(span.end - span.start) * sizeof *pixels);
        if (overlay)
            draw_overlay(renderer, overlay, y, span, pixels);
    }
}

fell_status fell_tiles_draw(const fell_renderer *renderer, fell_rect area,
                            fell_render_target surface, fell_error *err)
{
    for (size_t y = 0; renderer->drop > 0 && y < (size_t)area.height; y++)
        memset((uint32_t *)surface.pixels + y * surface.stride, 0,
               (size_t)area.width * sizeof(uint32_t));

    const fell_rect cells = fell_cells_under(renderer, area);
    uint32_t grounds[STRETCH];
    uint32_t overlays[STRETCH];
    for (int32_t y = cells.y; y < cells.y + cells.height; y++) {
        for (int32_t i = 0; i < cells.width; i++) {
            const int32_t x = cells.x + i;
            if (i % STRETCH == 0)
                FELL_TRY(fell_renderer_choose_tiles(
                    renderer, (fell_point){renderer->region.x + x, renderer->region.y + y},
                    (size_t)fell_min(cells.width - i, STRETCH), grounds, overlays, err));
            draw_cell(renderer, grounds[i % STRETCH], overlays[i % STRETCH],
                      fell_area_from_cell(renderer, area, (fell_point){x, y}), surface);
        }
    }
    return FELL_OK;
}
