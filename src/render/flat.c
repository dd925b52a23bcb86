/* One flat color for each cell. A square is a hex with no slant and no drop. */
#include "base/integer.h"
#include "render/renderer.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/rect.h>

#include <string.h>

/* How many cells are read at once. */
enum {
    BLOCK_COLUMNS = 256,
    BLOCK_ROWS = 32,
};

typedef struct block {
    fell_rect cells; /* From the region's corner. */
    uint16_t values[BLOCK_ROWS * BLOCK_COLUMNS];
} block;

static void fill_span(const fell_renderer *renderer, fell_render_target surface, size_t start,
                      size_t count, size_t index)
{
    if (surface.indexed) {
        memset((uint8_t *)surface.pixels + start, (int)index, count);
        return;
    }
    const uint32_t color = renderer->colors[index];
    for (size_t i = start; i < start + count; i++)
        ((uint32_t *)surface.pixels)[i] = color;
}

/* The pixel row, counted from the top of a column's first cell. */
static int32_t depth_in(const fell_renderer *renderer, int32_t column, int32_t y)
{
    return y - ((renderer->region.x + column) & 1 ? 0 : renderer->drop);
}

int32_t fell_inset_at(const fell_renderer *renderer, int32_t depth)
{
    const int64_t cell = renderer->cell_height;
    const int64_t from_middle = 2 * ((depth + cell) % cell) + 1 - cell;
    return (int32_t)((2 * fell_max64(from_middle, -from_middle) * renderer->slant + cell - 1) /
                     (2 * cell));
}

/* Draws every other column of a block in one pixel row, from `first`. */
static void draw_columns(const fell_renderer *renderer, const block *part, int32_t first, int32_t y,
                         fell_rect area, fell_render_target surface)
{
    const int32_t depth = depth_in(renderer, first, y);
    const int32_t row = depth / renderer->cell_height - part->cells.y;
    if (depth < 0 || row < 0 || row >= part->cells.height)
        return;

    const int32_t step = renderer->cell - renderer->slant;
    const int32_t left_inset = fell_inset_at(renderer, depth);
    const int32_t right_inset = fell_inset_at(renderer, depth_in(renderer, first + 1, y));
    const size_t line = (size_t)(y - area.y) * surface.stride;
    for (int32_t column = first; column < part->cells.x + part->cells.width; column += 2) {
        const int32_t left = fell_max(column * step + left_inset - area.x, 0);
        const int32_t right = fell_min((column + 1) * step + right_inset - area.x, area.width);
        if (left < right)
            fill_span(renderer, surface, line + (size_t)left, (size_t)(right - left),
                      part->values[row * BLOCK_COLUMNS + column - part->cells.x]);
    }
}

static void draw_block(const fell_renderer *renderer, const block *part, fell_rect area,
                       fell_render_target surface)
{
    const int32_t end =
        (part->cells.y + part->cells.height) * renderer->cell_height + renderer->drop;
    for (int32_t y = fell_max(part->cells.y * renderer->cell_height, area.y);
         y < fell_min(end, area.y + area.height); y++) {
        draw_columns(renderer, part, part->cells.x, y, area, surface);
        draw_columns(renderer, part, part->cells.x + 1, y, area, surface);
    }
}

/* For one pixel a cell. */
static void copy_block(const fell_renderer *renderer, const block *part, fell_rect area,
                       fell_render_target surface)
{
    const size_t width = (size_t)part->cells.width;
    for (int32_t y = 0; y < part->cells.height; y++) {
        const uint16_t *restrict values = part->values + (size_t)y * BLOCK_COLUMNS;
        const size_t start = (size_t)(part->cells.y + y - area.y) * surface.stride +
                             (size_t)(part->cells.x - area.x);
        if (surface.indexed) {
            uint8_t *restrict indices = (uint8_t *)surface.pixels + start;
            for (size_t x = 0; x < width; x++)
                indices[x] = (uint8_t)values[x];
        } else {
            for (size_t x = 0; x < width; x++)
                ((uint32_t *)surface.pixels)[start + x] = renderer->colors[values[x]];
        }
    }
}

fell_rect fell_cells_under(const fell_renderer *renderer, fell_rect area)
{
    const int32_t step = renderer->cell - renderer->slant;
    const int32_t left = fell_max(area.x - renderer->slant, 0) / step;
    const int32_t top = fell_max(area.y - renderer->drop, 0) / renderer->cell_height;
    const fell_rect under = {left, top, (area.x + area.width - 1) / step + 1 - left,
                             (area.y + area.height - 1) / renderer->cell_height + 1 - top};
    return fell_rect_intersection(
        under, (fell_rect){0, 0, renderer->region.width, renderer->region.height});
}

fell_rect fell_area_from_cell(const fell_renderer *renderer, fell_rect area, fell_point cell)
{
    return fell_rect_moved(area, -cell.x * (renderer->cell - renderer->slant),
                           depth_in(renderer, cell.x, -cell.y * renderer->cell_height));
}

fell_status fell_draw_flat(const fell_renderer *renderer, fell_rect area,
                           fell_render_target surface, fell_error *err)
{
    for (size_t y = 0; renderer->drop > 0 && y < (size_t)area.height; y++)
        fill_span(renderer, surface, y * surface.stride, (size_t)area.width,
                  renderer->palette_size);

    const fell_rect cells = fell_cells_under(renderer, area);
    block part;
    for (int32_t y = cells.y; y < cells.y + cells.height; y += BLOCK_ROWS) {
        for (int32_t x = cells.x; x < cells.x + cells.width; x += BLOCK_COLUMNS) {
            part.cells =
                fell_rect_intersection(cells, (fell_rect){x, y, BLOCK_COLUMNS, BLOCK_ROWS});
            FELL_TRY(fell_view_sample(
                renderer->view, FELL_PLANE_TERRAIN, renderer->shrink,
                fell_rect_moved(part.cells, renderer->region.x, renderer->region.y), part.values,
                BLOCK_COLUMNS, err));
            (renderer->cell == 1 ? copy_block : draw_block)(renderer, &part, area, surface);
        }
    }
    return FELL_OK;
}
