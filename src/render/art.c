/* The game style: the host draws each cell's square, and what is inside the outline is kept. */
#include "base/integer.h"
#include "render/renderer.h"

#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    PATCH_SIDE = 96
};

/* `area` and `part` count from the cell's corner. */
static void keep_inside(const fell_renderer *renderer, const uint32_t *patch, fell_rect part,
                        fell_rect area, fell_render_target surface)
{
    for (int32_t y = part.y; y < part.y + part.height; y++, patch += PATCH_SIDE) {
        const fell_pixel_span span = fell_cell_span(renderer, y);
        const int32_t from = fell_max(span.start, part.x);
        const int32_t to = fell_min(span.end, part.x + part.width);
        uint32_t *row = (uint32_t *)surface.pixels + (size_t)(y - area.y) * surface.stride;
        if (from < to)
            memcpy(row + (from - area.x), patch + (from - part.x),
                   (size_t)(to - from) * sizeof *row);
    }
}

static fell_status draw_cell(const fell_renderer *renderer, fell_point cell, fell_rect area,
                             fell_render_target surface, fell_error *err)
{
    const fell_rect inside =
        fell_rect_intersection(area, (fell_rect){0, 0, renderer->cell, renderer->cell});
    uint32_t patch[PATCH_SIDE * PATCH_SIDE];
    for (int32_t y = inside.y; y < inside.y + inside.height; y += PATCH_SIDE) {
        for (int32_t x = inside.x; x < inside.x + inside.width; x += PATCH_SIDE) {
            const fell_rect part =
                fell_rect_intersection(inside, (fell_rect){x, y, PATCH_SIDE, PATCH_SIDE});
            FELL_TRY(renderer->art.draw(renderer->art.source, cell, renderer->cell, part, patch,
                                        PATCH_SIDE, err));
            keep_inside(renderer, patch, part, area, surface);
        }
    }
    return FELL_OK;
}

fell_status fell_draw_art(const fell_renderer *renderer, fell_rect area, fell_render_target surface,
                          fell_error *err)
{
    for (size_t y = 0; renderer->drop > renderer->margin.y && y < (size_t)area.height; y++)
        memset((uint32_t *)surface.pixels + y * surface.stride, 0,
               (size_t)area.width * sizeof(uint32_t));

    const fell_rect cells = fell_cells_under(renderer, area);
    for (int32_t x = cells.x; x < cells.x + cells.width; x++) {
        for (int32_t y = cells.y; y < cells.y + cells.height; y++) {
            const fell_point cell = {(renderer->region.x + x) * renderer->shrink,
                                     (renderer->region.y + y) * renderer->shrink};
            FELL_TRY(draw_cell(renderer, cell,
                               fell_area_from_cell(renderer, area, (fell_point){x, y}), surface,
                               err));
        }
    }
    return FELL_OK;
}
