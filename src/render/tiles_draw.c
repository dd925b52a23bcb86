/*
 * Draws tiles a cell at a time, from the highest opaque one upward. Nothing leaves its cell's
 * outline, so the order of cells does not matter. Where a layer lies on the corners, a cell is
 * drawn as four quarters, each from another of its tiles.
 */
#include "base/integer.h"
#include "render/tiles.h"

#include <fellmap/internal/blend.h>
#include <fellmap/internal/error.h>
#include <fellmap/internal/picture.h>
#include <fellmap/internal/rect.h>

#include <string.h>

enum {
    STRETCH = 256, /* Pixels that are handled at once. */
    COLUMNS = FELL_TILE_PATCH_COLUMNS + 1,
    ROWS = FELL_TILE_PATCH_ROWS + 1,
};

/* The tiles of one layer in a patch. */
typedef struct chosen_layer {
    bool on_corners;
    uint32_t tiles[ROWS][COLUMNS];
} chosen_layer;

typedef struct patch_painter {
    const fell_renderer *renderer;
    fell_render_target surface;
    FELL_ARRAY(chosen_layer) layers;
} patch_painter;

/* The pixels of one tile. */
typedef struct tile_source {
    const fell_icon_sheet *sheet;
    const uint32_t *pixels; /* Its first. NULL if it is only its color. */
    uint32_t color;
    unsigned hidden;
    /* By its color. Hexes do not stack, and one that misses its outline would leave gaps. */
    bool is_backed;
} tile_source;

static tile_source source_of(const fell_renderer *renderer, uint32_t tile)
{
    const fell_tiler *tiler = renderer->tiles->tiler;
    const fell_tile_run *run = fell_tiler_run_of_tile(tiler, tile);
    const fell_icon_sheet *sheet = &renderer->tiles->art[tiler->run_of[tile]].sheet;
    if (!sheet->pixels)
        return (tile_source){.color = run->color};

    const fell_tile_look art = fell_tiler_describe(tiler, tile);
    return (tile_source){
        sheet, sheet->pixels + (size_t)art.icon * (size_t)sheet->width, run->color, art.hidden,
        tiler->grid == FELL_GRID_HEX && !*run->entry.overlay && !renderer->tiles->is_opaque[tile]};
}

/* The icon is stretched over the cell's box, without smoothing. Gives its own pixels if it can, and
 * else `buffer`. */
static const uint32_t *fetch_span(const fell_renderer *renderer, const tile_source *source,
                                  int32_t y, fell_pixel_span span, uint32_t *buffer)
{
    const fell_icon_sheet *sheet = source->sheet;
    if (!source->pixels) {
        for (int32_t x = 0; x < span.end - span.start; x++)
            buffer[x] = source->color;
        return buffer;
    }

    const int64_t row = sheet->height == renderer->cell_height
                            ? y
                            : (2 * (int64_t)y + 1) * sheet->height / (2 * renderer->cell_height);
    const uint32_t *from = source->pixels + row * sheet->count * sheet->width;
    if (sheet->width == renderer->cell && !source->is_backed)
        return from + span.start;
    for (int64_t x = span.start; x < span.end; x++) {
        const uint32_t pixel = from[(2 * x + 1) * sheet->width / (2 * renderer->cell)];
        buffer[x - span.start] = source->is_backed ? fell_color_over(source->color, pixel) : pixel;
    }
    return buffer;
}

/* `pixels` begin with the span. */
static void draw_span(const fell_renderer *renderer, const tile_source *source, bool is_first,
                      int32_t y, fell_pixel_span span, uint32_t *pixels)
{
    uint32_t buffer[STRETCH];
    for (; span.start < span.end; span.start += STRETCH, pixels += STRETCH) {
        const int32_t count = fell_min(span.end - span.start, STRETCH);
        const uint32_t *from = fetch_span(
            renderer, source, y, (fell_pixel_span){span.start, span.start + count}, buffer);
        if (is_first)
            memcpy(pixels, from, (size_t)count * sizeof *pixels);
        else
            for (int32_t i = 0; i < count; i++)
                pixels[i] = fell_color_over(pixels[i], from[i]); // NOLINT: all were fetched.
    }
}

/* The bit of a corner mask for the quarter of a tile that has this pixel. */
static unsigned quarter_at(const fell_renderer *renderer, fell_point pixel)
{
    static const unsigned bits[2][2] = {{8, 1}, {4, 2}};
    return bits[pixel.y >= renderer->cell_height / 2][pixel.x >= renderer->cell / 2];
}

void fell_renderer_draw_tile(const fell_renderer *renderer, uint32_t tile, int32_t y,
                             uint32_t *pixels)
{
    const tile_source source = source_of(renderer, tile);
    const fell_pixel_span inside = fell_cell_span(renderer, y);
    memset(pixels, 0, (size_t)renderer->cell * sizeof *pixels);
    draw_span(renderer, &source, true, y, inside, pixels + inside.start);
    for (int32_t x = 0; x < renderer->cell; x++)
        if (pixels[x] >> 24 == 0 || source.hidden & quarter_at(renderer, (fell_point){x, y}))
            pixels[x] = 0;
}

/* A cell, or a quarter of one. Its rectangles count from the cell's corner. */
typedef struct cell_part {
    fell_point cell;    /* In the patch. */
    fell_point quarter; /* 0 or 1 each way. */
    fell_rect visible, area;
} cell_part;

static uint32_t tile_of(const chosen_layer *layer, const cell_part *part)
{
    const int32_t step = layer->on_corners;
    return layer
        ->tiles[part->cell.y + step * part->quarter.y][part->cell.x + step * part->quarter.x];
}

/* `shift` leads from a pixel of the cell to that of the tile. */
static void draw_source(const patch_painter *p, const cell_part *part, const tile_source *source,
                        fell_point shift, bool is_first)
{
    const fell_rect visible = part->visible;
    for (int32_t y = visible.y; y < visible.y + visible.height; y++) {
        const fell_pixel_span inside = fell_cell_span(p->renderer, y);
        const int32_t start = fell_max(inside.start, visible.x);
        const int32_t end = fell_min(inside.end, visible.x + visible.width);
        if (start < end)
            draw_span(p->renderer, source, is_first, y + shift.y,
                      (fell_pixel_span){start + shift.x, end + shift.x},
                      (uint32_t *)p->surface.pixels +
                          (size_t)(y - part->area.y) * p->surface.stride + (start - part->area.x));
    }
}

static void draw_part(const patch_painter *p, const cell_part *part)
{
    const fell_renderer *renderer = p->renderer;
    const bool *is_opaque = renderer->tiles->is_opaque;
    size_t first = p->layers.count;
    while (first > 0 && !is_opaque[tile_of(&p->layers.items[first - 1], part)])
        first--;
    if (first == 0)
        draw_source(p, part, &(tile_source){0}, (fell_point){0, 0}, true);

    for (size_t i = first ? first - 1 : 0; i < p->layers.count; i++) {
        const chosen_layer *layer = &p->layers.items[i];
        if (tile_of(layer, part) == 0)
            continue;
        const tile_source source = source_of(renderer, tile_of(layer, part));
        fell_point shift = {0, 0};
        if (layer->on_corners)
            shift =
                (fell_point){renderer->cell / 2 - part->quarter.x * renderer->cell,
                             renderer->cell_height / 2 - part->quarter.y * renderer->cell_height};
        const fell_point corner = {part->visible.x + shift.x, part->visible.y + shift.y};
        if (!(source.hidden & quarter_at(renderer, corner)))
            draw_source(p, part, &source, shift, i + 1 == first);
    }
}

/* `area` counts from the cell's corner. */
static void draw_cell(const patch_painter *p, fell_point cell, fell_rect area)
{
    const fell_point size = {p->renderer->cell, p->renderer->cell_height};
    const bool in_quarters = p->renderer->tiles->has_corners;
    const fell_point split = in_quarters ? (fell_point){(size.x + 1) / 2, (size.y + 1) / 2} : size;
    for (int32_t i = 0; i < (in_quarters ? 4 : 1); i++) {
        const fell_point quarter = {i % 2, i / 2};
        const fell_rect whole = {quarter.x * split.x, quarter.y * split.y,
                                 quarter.x ? size.x - split.x : split.x,
                                 quarter.y ? size.y - split.y : split.y};
        const cell_part part = {cell, quarter, fell_rect_intersection(whole, area), area};
        if (!fell_rect_is_empty(part.visible))
            draw_part(p, &part);
    }
}

static bool choose_layers(patch_painter *p, fell_tile_patch *patch)
{
    p->layers.count = 0;
    for (uint32_t layer = 0; (layer = fell_tile_patch_next_layer(patch, layer)) != FELL_NO_LAYER;
         layer++) {
        if (!FELL_RESERVE(&p->renderer->allocator, &p->layers, 1))
            return false;
        chosen_layer *chosen = &p->layers.items[p->layers.count++];
        const int32_t extra = chosen->on_corners = patch->tiler->layers[layer].on_corners;
        fell_tile_patch_choose(patch, layer,
                               (fell_point){patch->area.width + extra, patch->area.height + extra},
                               (uint32_t *)chosen->tiles, COLUMNS);
    }
    return true;
}

static fell_status draw_patches(patch_painter *p, fell_rect area, fell_error *err)
{
    const fell_renderer *renderer = p->renderer;
    const fell_rect cells = fell_cells_under(renderer, area);
    fell_tile_patch patch = {.tiler = renderer->tiles->tiler};
    for (int32_t y = cells.y; y < cells.y + cells.height; y += FELL_TILE_PATCH_ROWS) {
        for (int32_t x = cells.x; x < cells.x + cells.width; x += FELL_TILE_PATCH_COLUMNS) {
            const fell_rect part = fell_rect_intersection(
                cells, (fell_rect){x, y, FELL_TILE_PATCH_COLUMNS, FELL_TILE_PATCH_ROWS});
            FELL_TRY(fell_tile_patch_read(
                &patch, fell_rect_moved(part, renderer->region.x, renderer->region.y), err));
            if (!choose_layers(p, &patch))
                return FELL_FAIL_MEMORY(err);

            for (fell_point at = {0, 0}; at.y < part.height; at.y++)
                for (at.x = 0; at.x < part.width; at.x++)
                    draw_cell(
                        p, at,
                        fell_area_from_cell(renderer, area, (fell_point){x + at.x, y + at.y}));
        }
    }
    return FELL_OK;
}

fell_status fell_tiles_draw(const fell_renderer *renderer, fell_rect area,
                            fell_render_target surface, fell_error *err)
{
    for (size_t y = 0; renderer->drop > 0 && y < (size_t)area.height; y++)
        memset((uint32_t *)surface.pixels + y * surface.stride, 0,
               (size_t)area.width * sizeof(uint32_t));

    patch_painter painter = {.renderer = renderer, .surface = surface};
    const fell_status status = draw_patches(&painter, area, err);
    fell_free(&renderer->allocator, painter.layers.items);
    return status;
}
